//! Places for the circles of a forest, with no edges that cross and no circles that touch.
//!
//! Each tree hangs from its centre and is built from the leaves inwards. A finished branch is a
//! rigid shape with a convex outline, and a circle sets its branches around itself in a [`fan`]
//! whose outlines are apart. So nothing is tested or mended afterwards, or left to chance.

use std::cmp::Reverse;
use std::f64::consts::PI;

use itertools::Itertools;

use super::fan::{self, Blade};
use super::hull::Hull;
use crate::geometry::{Bounds, Point};

/// The margin around every circle, in pixels, and between two trees.
const MARGIN: f64 = 3.0;
const TREE_MARGIN: f64 = 22.0;
/// The width of the whole picture for a height of 1.
const ASPECT: f64 = 1.3;

/// An edge that should leave at least `gap` between two circles.
pub struct Link {
    pub a: usize,
    pub b: usize,
    pub gap: f64,
}

/// A circle, and all that lies beyond it.
#[derive(Clone, Default)]
struct Branch {
    parent: Option<usize>,
    /// From the parent's centre; the angle is counted from the parent's own direction.
    distance: f64,
    angle: f64,
    circles: usize,
    /// Around its own circle's centre, with the parent towards negative x.
    hull: Hull,
}

struct Forest<'a> {
    radii: &'a [f64],
    neighbours: Vec<Vec<(usize, f64)>>,
    branches: Vec<Branch>,
}

/// The centres of circles of these `radii`. The `links` must form no cycle.
pub fn centres(radii: &[f64], links: &[Link]) -> Vec<Point> {
    let mut forest = Forest {
        radii,
        neighbours: vec![Vec::new(); radii.len()],
        branches: vec![Branch::default(); radii.len()],
    };
    for &Link { a, b, gap } in links {
        forest.neighbours[a].push((b, gap));
        forest.neighbours[b].push((a, gap));
    }
    let mut trees = Vec::new();
    for circle in 0..radii.len() {
        if forest.branches[circle].circles == 0 {
            let order = forest.hang_from_centre(circle);
            order.iter().rev().for_each(|&circle| forest.arrange(circle));
            trees.push((forest.lay_flat(order[0]), order));
        }
    }
    trees.sort_by(|a, b| b.0.height().total_cmp(&a.0.height()));

    let mut centres = vec![Point::ORIGIN; radii.len()];
    for (origin, (_, order)) in shelve(trees.iter().map(|tree| tree.0).collect()).zip(&trees) {
        centres[order[0]] = origin;
        for &circle in &order[1..] {
            let Branch { parent: Some(parent), distance, .. } = forest.branches[circle] else {
                continue;
            };
            forest.branches[circle].angle += forest.branches[parent].angle;
            centres[circle] = centres[parent].toward(forest.branches[circle].angle, distance);
        }
    }
    centres
}

impl Forest<'_> {
    fn children(&self, circle: usize) -> impl Iterator<Item = (usize, f64)> {
        let parent = self.branches[circle].parent;
        self.neighbours[circle].iter().copied().filter(move |&(other, _)| Some(other) != parent)
    }

    /// Hangs a tree from `root`, and lists its circles with parents first.
    fn hang_from(&mut self, root: usize) -> Vec<usize> {
        let (mut order, mut next) = (vec![root], 0);
        self.branches[root].parent = None;
        while let Some(&circle) = order.get(next) {
            let first = order.len();
            order.extend(self.children(circle).map(|(child, _)| child));
            order[first..].iter().for_each(|&child| self.branches[child].parent = Some(circle));
            next += 1;
        }
        for &circle in order.iter().rev() {
            let beyond: usize =
                self.children(circle).map(|(child, _)| self.branches[child].circles).sum();
            self.branches[circle].circles = 1 + beyond;
        }
        order
    }

    /// The centre is the circle with no more than half the tree on any side.
    fn hang_from_centre(&mut self, any: usize) -> Vec<usize> {
        let order = self.hang_from(any);
        let centre = order.iter().rfind(|&&circle| 2 * self.branches[circle].circles > order.len());
        self.hang_from(*centre.unwrap_or(&any))
    }

    /// Sets the finished branches of `circle` around it.
    fn arrange(&mut self, circle: usize) {
        let radius = self.radii[circle];
        let mut blades = Vec::new();
        for (child, gap) in self.children(circle).collect_vec() {
            let Branch { hull, circles, .. } = &mut self.branches[child];
            let distance = radius + (gap + self.radii[child]).max(MARGIN + hull.behind());
            blades.push(Blade {
                circle: child,
                size: *circles,
                hull: std::mem::take(hull),
                distance,
                angle: 0.0,
            });
        }
        blades.sort_by_key(|blade| Reverse((blade.size, blade.distance as u64)));
        fan::spread(&mut blades, self.branches[circle].parent.is_some());
        for Blade { circle, distance, angle, .. } in &blades {
            (self.branches[*circle].distance, self.branches[*circle].angle) = (*distance, *angle);
        }
        let corners =
            blades.iter().flat_map(|blade| blade.hull.placed(blade.distance, blade.angle));
        self.branches[circle].hull = Hull::around(radius + MARGIN, corners);
    }

    /// Turns a finished tree to fit best on a page, and returns the box around it.
    fn lay_flat(&mut self, root: usize) -> Bounds {
        let turned = |step| {
            let (angle, mut bounds) = (f64::from(step) * PI / 24.0, Bounds::default());
            self.branches[root]
                .hull
                .placed(0.0, angle)
                .for_each(|corner| bounds.cover(corner, TREE_MARGIN));
            (angle, bounds)
        };
        let page = |(_, bounds): &(f64, Bounds)| bounds.width().max(ASPECT * bounds.height());
        let (angle, bounds) =
            (0..24).map(turned).min_by(|a, b| page(a).total_cmp(&page(b))).unwrap_or_default();
        self.branches[root].angle = angle;
        bounds
    }
}

/// Where to put the origins of boxes, tallest first, so that they fill rows.
fn shelve(boxes: Vec<Bounds>) -> impl Iterator<Item = Point> {
    let area: f64 = boxes.iter().map(|bounds| bounds.width() * bounds.height()).sum();
    let width = boxes.iter().map(|bounds| bounds.width()).fold((ASPECT * area).sqrt(), f64::max);
    let (mut corner, mut bottom) = (Point::ORIGIN, 0.0_f64);
    boxes.into_iter().map(move |bounds| {
        if corner.x + bounds.width() > width {
            corner = Point { x: 0.0, y: bottom };
        }
        let origin = corner.plus(-bounds.top_left.x, -bounds.top_left.y);
        bottom = bottom.max(corner.y + bounds.height());
        corner.x += bounds.width();
        origin
    })
}
