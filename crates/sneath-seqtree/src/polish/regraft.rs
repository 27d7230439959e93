//! Trying the long branches of a window elsewhere.
//!
//! Distances misplace a long branch by several steps, and each step back may be for the worse. So
//! its subtree is cut off and offered to the branches around, for as far as they look promising.

use itertools::Itertools;
use sneath_error::Result;

use super::columns::{End, Message, Outcomes};
use super::gossip::Gossip;
use crate::patch::{Regraft, Role};

/// A branch with more changes a site than this is long.
const LONG: f32 = 0.05;
/// In the logarithm of the likelihood: what a move must gain, and by how much a place may fall
/// short of the best before nothing beyond it is tried.
const LEAST_GAIN: f64 = 0.3;
const HOPELESS: f64 = 6.0;
const MOST_STEPS: usize = 10;

/// The search for one subtree's best place.
#[derive(Default)]
struct Search {
    outcomes: Outcomes,
    halves: [Message; 2],
    /// By the steps taken: what the tree behind says without the subtree.
    behind: Vec<Message>,
}

/// Moves the subtrees that are likelier elsewhere, if their ways do not meet. Returns how many.
pub(super) fn regraft_long_branches<const STATES: usize>(
    gossip: &mut Gossip<STATES>,
) -> Result<usize> {
    let patch = &*gossip.patch;
    let joints =
        patch.with_role(Role::Fork).flat_map(|fork| patch.around(fork).map(|next| (fork, next)));
    let is_long = |&(fork, next): &(usize, usize)| {
        gossip.changes_between(fork, next) > LONG
            && !gossip.has_saturated_branch(fork)
            && patch.may_move(fork, next)
    };
    let joints = joints.filter(is_long).collect_vec();
    if joints.is_empty() {
        return Ok(0);
    }
    let mut pending = vec![gossip.patch.top];
    while let Some(node) = pending.pop() {
        gossip.lower(node);
        pending.extend(
            gossip.patch.nodes[node]
                .children
                .into_iter()
                .flatten()
                .filter(|_| gossip.patch.nodes[node].role == Role::Fork),
        );
    }
    let mut search = Search::default();
    let mut moves = joints
        .into_iter()
        .filter_map(|(fork, subtree)| search.best(gossip, fork, subtree))
        .collect_vec();
    moves.sort_by(|a, b| b.0.total_cmp(&a.0));
    gossip.patch.regraft(moves.into_iter().map(|(_, regraft)| regraft))
}

impl Search {
    /// The best move of `subtree`, which hangs from `fork`, with its gain.
    fn best<const STATES: usize>(
        &mut self,
        gossip: &Gossip<STATES>,
        fork: usize,
        subtree: usize,
    ) -> Option<(f64, Regraft)> {
        let Self { outcomes, halves, behind } = self;
        let (patch, fitter, columns) = (&*gossip.patch, &gossip.fitter, &gossip.fitter.columns);
        let (stem, length) = (gossip.end(fork, subtree), gossip.length_between(fork, subtree));
        let mut weigh = |place: End| {
            let fit = fitter.fit([place, stem], length, outcomes);
            fitter.weight(fit, outcomes, true)
        };
        let staying = weigh(gossip.end(subtree, fork));
        let sides = patch.beyond(subtree, fork)?;
        let joined: f32 = sides.iter().map(|&side| gossip.length_between(fork, side)).sum();
        let (mut gain, mut best) = (LEAST_GAIN, None);
        behind.resize_with(MOST_STEPS + 1, Vec::new);
        for [start, other] in [sides, [sides[1], sides[0]]] {
            let steps = |from, node, depth| {
                let ahead =
                    patch.beyond(from, node).filter(|_| patch.nodes[node].role == Role::Fork);
                ahead.into_iter().flat_map(move |[a, b]| [(node, a, b, depth), (node, b, a, depth)])
            };
            columns.carry(gossip.end(fork, other), joined, &mut behind[0]);
            let (mut pending, mut way) = (steps(fork, start, 0).collect_vec(), Vec::new());
            while let Some((near, far, aside, depth)) = pending.pop() {
                way.truncate(depth);
                way.push(near);
                let (passed, next) = behind.split_at_mut(depth + 1);
                let near_end = End::Fork(&passed[depth], gossip.message(aside, near));
                let length = gossip.length_between(near, far);
                columns.carry(near_end, length / 2.0, &mut halves[0]);
                columns.carry(gossip.end(near, far), length / 2.0, &mut halves[1]);
                let found = weigh(End::Fork(&halves[0], &halves[1])) - staying;
                if found > gain {
                    let way = way.iter().copied().chain([far]).collect();
                    (gain, best) = (found, Some(Regraft { fork, subtree, way }));
                }
                if found > gain - HOPELESS && next.len() > 1 && patch.nodes[far].role == Role::Fork
                {
                    columns.carry(near_end, length, &mut next[0]);
                    pending.extend(steps(near, far, depth + 1));
                }
            }
        }
        Some((gain, best?))
    }
}
