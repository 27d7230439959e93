//! What an inner node's label and comments mean.
//!
//! Newick has one place for two things. A support belongs to the branch above a node, and a name
//! to the node itself, so they part ways when the root moves. Numbers are taken for supports, and
//! other text for names.
//!
//! ```
//! let tree: sneath_tree::Tree = "((A,B)88.5/90,(C,D)Apes[&posterior=0.97],E);".parse()?;
//! assert_eq!(tree.support(1).unwrap().to_string(), "88.5/90");
//! assert_eq!((tree.support(4).unwrap().least(), tree.node_name(4)), (0.97, "Apes"));
//! # Ok::<(), sneath_error::Error>(())
//! ```

use std::fmt;

use itertools::Itertools;
use sneath_io::number;

use crate::annotation;
use crate::{NodeId, Tree};

/// A branch's support as it was written: one number, or several as in `88.5/90`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Support<'a>(&'a str);

impl<'a> Support<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let is_whole_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let has_value = || Self(text).values().any(|value| value.is_some());
        (is_whole_number || (is_support(text) && has_value())).then_some(Self(text))
    }

    /// The numbers in written order; `None` for a blank such as the first of `-/90`.
    pub fn values(self) -> impl Iterator<Item = Option<f64>> + Clone + 'a {
        self.0.split('/').map(value)
    }

    /// The number, or the least of several.
    pub fn least(self) -> f64 {
        self.values().flatten().fold(f64::INFINITY, f64::min)
    }
}

impl fmt::Display for Support<'_> {
    /// As written, but a long number such as `9.98667e-01` is rounded to three decimals.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |part: &str| match value(part) {
            Some(value) if part.len() > 6 => number::shortest((1e3 * value).round() / 1e3),
            _ => part.to_owned(),
        };
        f.write_str(&self.0.split('/').map(shown).join("/"))
    }
}

impl Tree {
    /// The support of the inner branch above `node`, from its label or else from its comments:
    /// `[91]`, `[&posterior=0.9]`, `[&prob=0.9]`, `[&&NHX:B=91]` and their like.
    pub fn support(&self, node: NodeId) -> Option<Support<'_>> {
        if self.is_tip(node) || node == Self::ROOT {
            return None;
        }
        let label = self.inner_label(node).support;
        Support::parse(label)
            .or_else(|| [label, self.comment(node)].into_iter().find_map(annotation::support))
    }

    /// The label of `node` without any support; empty if nothing else is there.
    pub fn node_name(&self, node: NodeId) -> &str {
        if self.is_tip(node) { self.label(node) } else { self.inner_label(node).name }
    }

    pub(crate) fn inner_label(&self, node: NodeId) -> Label<'_> {
        match self.label(node) {
            name if self.traits.has_numbered_nodes || name.is_empty() => {
                Label { support: "", name }
            }
            text => Label::of(text),
        }
    }

    /// Whether the labels count the inner nodes, root and all, as PAML's do: from 0, from 1 or on
    /// from the tips.
    pub(crate) fn labels_count_nodes(&self) -> bool {
        let inner = self.nodes().filter(|&node| !self.is_tip(node));
        let numbers: Option<Vec<usize>> = inner.map(|node| self.label(node).parse().ok()).collect();
        let Some(mut numbers) = numbers.filter(|numbers| numbers.len() > 2) else { return false };
        numbers.sort_unstable();
        let (first, tips) = (numbers[0], self.nodes.len() - numbers.len());
        [0, 1, tips, tips + 1].contains(&first) && (first..).zip(numbers).all(|(a, b)| a == b)
    }
}

/// An inner label in its two parts, either of which may be empty.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Label<'a> {
    pub support: &'a str,
    pub name: &'a str,
}

impl<'a> Label<'a> {
    /// Both parts stand together in GTDB's `97:g__Bacillus` and IQ-TREE's `Node4/97`.
    fn of(text: &'a str) -> Self {
        if text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Self { support: text, name: "" };
        }
        // ASTRAL quotes a comment as the label.
        let is_annotation = text.starts_with('[') && text.ends_with(']') && text.contains('=');
        if is_support(text) || is_annotation {
            return Self { support: text, name: "" };
        }
        match (text.split_once(':'), text.split_once('/')) {
            (Some((support, name)), _) if Support::parse(support).is_some() => {
                Self { support, name }
            }
            (_, Some((name, support))) if is_iq_tree_name(name) && is_support(support) => {
                Self { support, name }
            }
            _ => Self { support: "", name: text },
        }
    }
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { support, name: "" } => f.write_str(support),
            Self { support, name } if Support::parse(support).is_none() => f.write_str(name),
            Self { support, name } if is_iq_tree_name(name) => write!(f, "{name}/{support}"),
            Self { support, name } => write!(f, "{support}:{name}"),
        }
    }
}

fn is_iq_tree_name(name: &str) -> bool {
    name.strip_prefix("Node").is_some_and(|number| number.parse::<u32>().is_ok())
}

/// Numbers between slashes, and the marks that stand for one that is absent.
fn is_support(text: &str) -> bool {
    let is_blank = |part| matches!(part, "" | "-" | "--" | "*" | "?" | "NA" | "nan" | "NaN");
    text.split('/').all(|part| value(part).is_some() || is_blank(part.trim()))
}

fn value(text: &str) -> Option<f64> {
    number::parse(text.trim().trim_end_matches('%').as_bytes()).filter(|value| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn supports_and_names_are_told_apart_as_programs_write_them() {
        for (written, support, name) in [
            ("91:1", "91", ""),
            ("0.950:1", "0.950", ""),
            ("88.5/90:1", "88.5/90", ""),
            ("-/90:1", "-/90", ""),
            ("91%:1", "91%", ""),
            ("NA:1", "", ""),
            (":1[91]", "91", ""),
            (
                "[&prob=9.98667e-01,prob_stddev=0,prob(percent)=\"100\"]:1[&length_mean=2]",
                "0.999",
                "",
            ),
            ("[&height_95%_HPD={0.1,2},note=\"a,B=3\",posterior=0.5]:1", "0.5", ""),
            (":1[&&NHX:S=human:B=91]", "91", ""),
            ("[&label=91]:1", "91", ""),
            ("[&label=\"Apes\",rate=3]:1[0.1,0.2]", "", ""),
            ("'[q1=0.6;pp1=0.99;pp2=0.01]':1", "0.99", ""),
            ("Node_1:1[55]", "55", "Node_1"),
            ("Node4/88.5/90:1", "88.5/90", "Node4"),
            ("'97:f__Alpha; g__Beta':1", "97", "f__Alpha; g__Beta"),
            ("A/Texas/2020:1", "", "A/Texas/2020"),
            ("'[Clostridium]':1", "", "[Clostridium]"),
            ("inf:1", "", "inf"),
        ] {
            let tree: Tree = format!("((A,B){written},'7'[9],D)100;").parse().unwrap();
            let found = tree.support(1).map(|support| support.to_string()).unwrap_or_default();
            assert_eq!((found.as_str(), tree.node_name(1)), (support, name), "{written}");
            assert_eq!([Tree::ROOT, 4].map(|node| tree.support(node)), [None; 2]);
        }
    }
}
