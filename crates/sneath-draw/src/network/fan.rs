//! Setting the finished branches of one circle around it, so that they cannot meet.
//!
//! Each branch gets a direction, with the large ones spread among the small. Then, smallest first,
//! each is moved out along its direction until it covers the direction of no larger branch, and
//! lies beyond every smaller one that it covers. So an edge passes only between branches, and two
//! branches either share no direction or share no distance. A crowded fan forms tiers.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use itertools::Itertools;

use super::hull::Hull;

/// The angle kept free for the edge to the parent.
const BACK: f64 = PI / 4.0;
/// The most spare angle put between two branches.
const COMFORT: f64 = PI / 4.0;

/// A branch on its way to its place.
pub struct Blade {
    pub circle: usize,
    /// How many circles it has.
    pub size: usize,
    pub hull: Hull,
    /// From the middle of the fan to its own circle. At first, the least that will do.
    pub distance: f64,
    /// The parent is at π.
    pub angle: f64,
}

impl Blade {
    fn wedge(&self) -> Range<f64> {
        let [before, after] = self.hull.wedge(self.distance);
        self.angle - before..self.angle + after
    }
}

/// Places `blades`, which come largest first. Without a parent they may use the whole circle.
pub fn spread(blades: &mut [Blade], has_parent: bool) {
    let mut order = large_among_small(blades.len());
    // Changing sides as the largest leans keeps a long chain from curling up.
    if blades.first().map(Blade::wedge).is_some_and(|wedge| -wedge.start > wedge.end) {
        order.reverse();
    }
    let room = if has_parent { TAU - BACK } else { TAU };
    aim(blades, &order, room, has_parent);

    let mut place_of = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &rank)| place_of[rank] = place);
    for (rank, place) in place_of.into_iter().enumerate().rev() {
        let is_smaller = |other: &&usize| **other > rank;
        let first = place - order[..place].iter().rev().take_while(is_smaller).count();
        let end = place + 1 + order[place + 1..].iter().take_while(is_smaller).count();
        let from = first.checked_sub(1).map_or(-room / 2.0, |before| blades[order[before]].angle);
        let to = order.get(end).map_or(room / 2.0, |&after| blades[after].angle);

        let blade = &mut blades[rank];
        let slim_enough = blade.hull.distance_to_fit([blade.angle - from, to - blade.angle]);
        blade.distance = blade.distance.max(slim_enough);
        let wedge = blade.wedge();
        let overlaps =
            |other: Range<f64>| other.start < wedge.end - 1e-9 && wedge.start < other.end - 1e-9;
        let smaller = order[first..end].iter().filter(is_smaller).map(|&other| &blades[other]);
        let covered = smaller.filter(|other| overlaps(other.wedge()));
        let beyond = covered.map(|other| other.hull.reach(other.distance)).fold(0.0, f64::max);
        let blade = &mut blades[rank];
        blade.distance = blade.distance.max(beyond + blade.hull.behind());
    }
}

/// The ranks below `count` with 0 in the middle, 1 and 2 in the middles of its sides, and so on.
fn large_among_small(count: usize) -> Vec<usize> {
    // Rank r is node r + 1 of a binary heap, and this is its place across that heap.
    let across = |&rank: &usize| (2 * rank as u64 + 3) << (40 - (rank + 1).ilog2());
    (0..count).sorted_by_key(across).collect()
}

/// Gives each blade the angle that it needs and some to spare, or else a share of the `room`.
fn aim(blades: &mut [Blade], order: &[usize], room: f64, has_parent: bool) {
    let mut sides =
        order.iter().map(|&rank| blades[rank].hull.wedge(blades[rank].distance)).collect_vec();
    let total = |sides: &[[f64; 2]]| sides.as_flattened().iter().sum::<f64>();
    if total(&sides) > room {
        // The large can spread over the small, and so need less than their proportion.
        sides.as_flattened_mut().iter_mut().for_each(|side| *side = side.sqrt());
        let share = room / total(&sides);
        sides.as_flattened_mut().iter_mut().for_each(|side| *side *= share);
    }
    let spare = (room - total(&sides)) / blades.len() as f64;
    let spare = if has_parent { spare.min(COMFORT) } else { spare };
    let mut edge = 0.0;
    for (&rank, [before, after]) in order.iter().zip(sides) {
        blades[rank].angle = edge + before;
        edge += before + after + spare;
    }
    // The bulk goes straight ahead, as far as the room allows.
    let weight = |blade: &Blade| (blade.size * blade.size) as f64;
    let bulk = blades.iter().map(|blade| weight(blade) * blade.angle).sum::<f64>()
        / blades.iter().map(weight).sum::<f64>();
    let ahead = bulk.max(edge - spare - room / 2.0).min(room / 2.0);
    blades.iter_mut().for_each(|blade| blade.angle -= ahead);
}
