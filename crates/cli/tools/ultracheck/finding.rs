//! A verdict in names and words.

use itertools::Itertools;
use serde::Serialize;
use sneath_error::Result;
use sneath_infer::likeness::{Condition, Verdict, check, check_tree};
use sneath_io::Progress;
use sneath_io::number::significant;
use sneath_matrix::Matrix;
use sneath_tree::Tree;

/// What is reported of one data set.
#[derive(Debug, Serialize)]
pub struct Finding {
    pub condition: &'static str,
    pub holds: bool,
    pub taxa: usize,
    pub tolerance: f64,
    pub excess: f64,
    pub witness: Vec<String>,
    /// A sentence that lets the reader check a failure by hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Finding {
    pub fn of_matrix(
        matrix: &Matrix,
        condition: Condition,
        tolerance: f64,
        progress: &Progress,
    ) -> Result<Self> {
        let verdict = check(matrix, condition, tolerance, progress)?;
        let name = |taxon: usize| &matrix.taxa[taxon];
        let sum = |pairs: &[[usize; 2]]| sum_in_words(matrix, pairs);
        let fault = match (condition, &verdict.witness[..]) {
            (Condition::Ultrametric, &[a, b, c]) => Some(format!(
                "{} exceeds {} and {}",
                sum(&[[a, b]]),
                sum(&[[a, c]]),
                sum(&[[b, c]])
            )),
            (_, &[a, b, c]) => {
                Some(format!("{} exceeds the detour {}", sum(&[[a, b]]), sum(&[[a, c], [c, b]])))
            }
            (_, &[a, b, c, d]) => {
                let [first, second, third] =
                    [[[a, b], [c, d]], [[a, c], [b, d]], [[a, d], [b, c]]].map(|pairs| sum(&pairs));
                Some(format!("{first} exceeds {second} and {third}"))
            }
            (_, &[a, b]) => Some(format!("{} is negative", sum(&[[a, b]]))),
            _ => None,
        };
        Ok(Self::new(condition, matrix.taxa.len(), tolerance, &verdict, name, fault))
    }

    pub fn of_tree(tree: &Tree, tolerance: f64) -> Result<Self> {
        let verdict = check_tree(tree, tolerance)?;
        let name = |tip: usize| tree.label(tip);
        let mut fault = None;
        if let [far, near] = verdict.witness[..] {
            let depths = tree.depths()?;
            let [to_far, to_near] = [far, near].map(|tip| significant(depths[tip]));
            let (far, near) = (name(far), name(near));
            fault = Some(format!("{far} is {to_far} from the root and {near} only {to_near}"));
        }
        Ok(Self::new(Condition::Ultrametric, tree.tips().count(), tolerance, &verdict, name, fault))
    }

    fn new<'a>(
        condition: Condition,
        taxa: usize,
        tolerance: f64,
        verdict: &Verdict,
        name: impl Fn(usize) -> &'a str,
        fault: Option<String>,
    ) -> Self {
        let condition = match condition {
            Condition::Ultrametric => "ultrametric",
            Condition::Additive => "additive",
        };
        let reason = fault.map(|fault| {
            let [excess, tolerance] = [verdict.excess, tolerance].map(significant);
            format!(
                "not {condition}: {fault}, an excess of {excess} where --tolerance is {tolerance}"
            )
        });
        let witness = verdict.witness.iter().map(|&member| name(member).to_owned()).collect();
        let (holds, excess) = (verdict.holds(), verdict.excess);
        Self { condition, holds, taxa, tolerance, excess, witness, reason }
    }
}

/// `d(A, B) = 3`, or `d(A, B) + d(C, D) = 3 + 4 = 7`.
fn sum_in_words(matrix: &Matrix, pairs: &[[usize; 2]]) -> String {
    let term = |&[i, j]: &[usize; 2]| format!("d({}, {})", &matrix.taxa[i], &matrix.taxa[j]);
    let values = pairs.iter().map(|&[i, j]| matrix.distances.get(i, j));
    let mut sides = vec![pairs.iter().map(term).join(" + ")];
    sides.push(values.clone().map(significant).join(" + "));
    sides.extend((pairs.len() > 1).then(|| significant(values.sum())));
    sides.join(" = ")
}
