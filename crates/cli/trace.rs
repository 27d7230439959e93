//! `--trace`: each step of `nj` and `upgma` as a textbook shows it.

use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_infer::Step;
use sneath_io::number::{denoise, significant};
use sneath_matrix::{Farris, Taxa};

/// A trace grows with the cube of the number of taxa.
const MAX_TAXA: usize = 100;

/// Numbers are shown to six digits of the step's largest distance: `denoise` keeps fourteen.
const COARSENING: f64 = 1e8;

/// Words the steps of one tree.
pub struct Trace {
    /// The taxa, then a name for each new node.
    names: Vec<String>,
    taxa: usize,
    prefix: String,
    scale: f64,
}

impl Trace {
    pub fn new(taxa: &Taxa) -> Result<Self> {
        if taxa.len() > MAX_TAXA {
            let message = format!("--trace shows at most {MAX_TAXA} taxa, not {}", taxa.len());
            return Err(Error::new(message).help("`distconv --keep FILE` picks some"));
        }
        let mut prefix = String::from("u");
        while (1..taxa.len()).any(|step| taxa.index_of(&format!("{prefix}{step}")).is_some()) {
            prefix.push('u');
        }
        Ok(Self {
            names: taxa.iter().map(str::to_owned).collect(),
            taxa: taxa.len(),
            prefix,
            scale: 0.0,
        })
    }

    /// A step of neighbour joining.
    pub fn joining(&mut self, step: &Step) -> String {
        let (heading, count) = (self.begin(step), step.nodes.len());
        let d = |i: usize, j: usize| step.distances[i][j];
        let distances = self.table(step, "d", d);
        let [(a, _), (b, _)] = step.joined[..] else {
            return format!(
                "{heading}{distances}  Join what is left at the centre.\n{}",
                self.branches(step)
            );
        };
        if count == 2 {
            return format!("{heading}{distances}  Join the two halfway.\n{}", self.branches(step));
        }
        let r = step
            .distances
            .iter()
            .map(|row| row.iter().sum::<f64>() / (count - 2) as f64)
            .collect_vec();
        let q = |i: usize, j: usize| d(i, j) - r[i] - r[j];
        let means =
            (0..count).map(|i| format!("r({}) = {}", self.name(step, i), self.number(r[i])));
        format!(
            "{heading}{distances}  r is a row's sum over n - 2 = {}:\n  {}\n\n  \
             q(i, j) = d(i, j) - r(i) - r(j):\n{}  The least q is {}: join {} and {} at {}.\n{}",
            count - 2,
            means.format(", "),
            self.table(step, "q", q),
            self.number(q(a, b)),
            self.name(step, a),
            self.name(step, b),
            self.newest(),
            self.branches(step),
        )
    }

    /// A step of a linkage method.
    pub fn merging(&mut self, step: &Step) -> String {
        let heading = self.begin(step);
        let (a, b) = (step.joined[0].0, step.joined[1].0);
        format!(
            "{heading}{}  The least d is {}: join {} and {} at {}, at height {}.\n{}",
            self.table(step, "d", |i, j| step.distances[i][j]),
            self.number(step.distances[a][b]),
            self.name(step, a),
            self.name(step, b),
            self.newest(),
            self.number(step.distances[a][b] / 2.0),
            self.branches(step),
        )
    }

    /// The Farris transform that comes before the steps.
    pub fn transforming(&mut self, farris: &Farris) -> String {
        self.scale = farris.radius;
        let base = &self.names[farris.base];
        let stretch = |(taxon, name)| format!("{name} {}", self.number(farris.stretch(taxon)));
        format!(
            "Farris transform from {base}, with m = {}:\n  \
             each d(i, j) becomes d(i, j) + 2m - d({base}, i) - d({base}, j).\n  \
             That lengthens the tips' branches by: {}.\n  \
             After the last step these are taken off again, and the root is removed.\n\n",
            self.number(farris.radius),
            self.names.iter().enumerate().map(stretch).format(", "),
        )
    }

    /// Names the step's new node, and returns its heading.
    fn begin(&mut self, step: &Step) -> String {
        let number = self.names.len() - self.taxa + 1;
        self.names.push(format!("{}{number}", self.prefix));
        self.scale = step.distances.iter().flatten().fold(0.0, |largest, d| d.abs().max(largest));
        format!("Step {number}: n = {}\n", step.nodes.len())
    }

    fn name(&self, step: &Step, at: usize) -> &str {
        &self.names[step.nodes[at]]
    }

    fn newest(&self) -> &str {
        &self.names[self.names.len() - 1]
    }

    fn number(&self, value: f64) -> String {
        // Whole numbers keep all their digits.
        significant(denoise(value, (self.scale * COARSENING).min(1e12).max(self.scale)))
    }

    fn branches(&self, step: &Step) -> String {
        let branch = |&(at, length): &(usize, f64)| {
            format!("{} to {} = {}", self.name(step, at), self.newest(), self.number(length))
        };
        format!("  Branches: {}\n\n", step.joined.iter().map(branch).format(", "))
    }

    fn table(&self, step: &Step, corner: &str, value: impl Fn(usize, usize) -> f64) -> String {
        let places = 0..step.nodes.len();
        let name = |at| self.name(step, at).to_owned();
        let cell = |i, j| if i == j { "-".to_owned() } else { self.number(value(i, j)) };
        let mut rows = vec![(corner.to_owned(), places.clone().map(name).collect_vec())];
        rows.extend(
            places.clone().map(|i| (name(i), places.clone().map(|j| cell(i, j)).collect())),
        );
        let width = |text: &String| text.chars().count();
        let first = rows.iter().map(|row| width(&row.0)).max().unwrap_or(0);
        let rest = rows.iter().flat_map(|row| &row.1).map(width).max().unwrap_or(0);
        let line = |(label, cells): &(String, Vec<String>)| {
            format!(
                "  {label:first$}{}\n",
                cells.iter().map(|cell| format!("  {cell:>rest$}")).join("")
            )
        };
        rows.iter().map(line).join("") + "\n"
    }
}
