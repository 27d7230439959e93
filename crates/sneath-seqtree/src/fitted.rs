//! A finished shape with its lengths and supports, and the named tree that it makes.

use sneath_matrix::Taxa;
use sneath_tree::{Builder, Tree};

use crate::roster::Roster;
use crate::shape::Shape;

pub(crate) struct Fitted<'a> {
    pub taxa: &'a Taxa,
    pub roster: &'a Roster,
    pub shape: &'a Shape,
    /// By the node below each branch.
    pub lengths: Vec<f64>,
    /// Likewise; empty if no supports are wanted.
    pub chances: Vec<f64>,
}

impl Fitted<'_> {
    /// The support of the branch above `node`, in percent. One of length 0 is arbitrary.
    pub fn support(&self, node: usize) -> String {
        match self.chances.get(node).filter(|chance| !chance.is_nan()) {
            None => String::new(),
            Some(_) if self.lengths[node] == 0.0 => "0".to_owned(),
            Some(chance) => ((100.0 * chance + 1e-6).floor() as u32).to_string(),
        }
    }

    /// The unrooted tree, written from its most central fork.
    pub fn unrooted(&self) -> Tree {
        let (shape, mut builder) = (self.shape, Builder::default());
        let root = builder.node("");
        let half = shape.size() / 4;
        let forks = shape.branches().filter(|&node| shape.children(node).is_some());
        let Some(centre) = forks.rev().find(|&node| shape.tips_below(node) > half) else {
            let length = self.lengths[Shape::CROWN] / 2.0;
            let tips = shape.tips().flat_map(|(_, rank)| self.roster.members(rank));
            let mut names: Vec<&str> = tips.map(|&sample| &self.taxa[sample]).collect();
            names.sort_unstable();
            for name in names {
                let tip = builder.node(name);
                builder.attach(root, tip, Some(length));
            }
            return builder.finish(root);
        };
        let around = shape.children(centre).into_iter().flatten().chain([shape.parent(centre)]);
        self.copy(&mut builder, root, centre, around);
        builder.finish(root)
    }

    /// Copies what lies behind some `neighbours` of the node `from` to below `parent`.
    ///
    /// Samples that are no distance apart become one polytomy. Children are written in the order of
    /// their first names.
    pub fn copy(
        &self,
        builder: &mut Builder,
        parent: usize,
        from: usize,
        neighbours: impl IntoIterator<Item = usize>,
    ) {
        let mut steps: Vec<Step> = Vec::new();
        let mut pending: Vec<_> = neighbours.into_iter().map(|node| (from, node, None)).collect();
        while let Some((from, node, above)) = pending.pop() {
            let branch = from.max(node);
            let step = |name| Step { above, branch, name, is_flat: true, is_tip: false };
            if let Some(rank) = self.shape.rank(node) {
                let names = self.roster.members(rank).iter().map(|&sample| &self.taxa[sample]);
                steps.extend(names.map(|name| Step { is_tip: true, ..step(name) }));
            } else {
                let ahead = self.shape.beyond(from, node).into_iter().flatten();
                pending.extend(ahead.map(|next| (node, next, Some(steps.len()))));
                steps.push(step(""));
            }
        }
        for place in (0..steps.len()).rev() {
            steps[place].is_flat &= self.lengths[steps[place].branch] == 0.0;
            let Step { above: Some(above), name, is_flat, .. } = steps[place] else { continue };
            steps[above].is_flat &= is_flat;
            if steps[above].name.is_empty() || name < steps[above].name {
                steps[above].name = name;
            }
        }
        let (mut made, mut branches) = (Vec::with_capacity(steps.len()), Vec::new());
        for step in &steps {
            let parent = step.above.map_or(parent, |above| made[above]);
            made.push(match step.is_tip {
                true => builder.node(step.name),
                false if step.is_flat => parent,
                false => builder.node(&self.support(step.branch)),
            });
            let own = made[made.len() - 1];
            branches.extend((own != parent).then_some((parent, step.name, own, step.branch)));
        }
        branches.sort_unstable();
        for (parent, _, node, branch) in branches {
            builder.attach(parent, node, Some(self.lengths[branch]));
        }
    }
}

/// A node on the way out from where a copy starts.
#[derive(Clone, Copy)]
struct Step<'a> {
    /// The step before it, unless it is one of the first.
    above: Option<usize>,
    branch: usize,
    /// The first name that lies behind it.
    name: &'a str,
    is_tip: bool,
    /// Whether its branch and all behind it have length 0.
    is_flat: bool,
}
