//! Changing what the nodes carry, and not the tree's shape.

use sneath_error::{Error, ErrorKind, Result};
use sneath_io::limits::checked_name;

use crate::annotation::without_supports;
use crate::label::Label;
use crate::tree::{MAX_LENGTH, check_text, store};
use crate::{Fault, NodeId, Tree};

/// Something that a tree can do without.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The branches' lengths.
    Lengths,
    /// Supports, in labels and in comments.
    Supports,
    /// All that is written in brackets, the tree's weight too.
    Comments,
    /// The names of inner nodes.
    NodeNames,
}

impl Tree {
    /// Multiplies every length by `factor`.
    pub fn scale(&mut self, factor: f64) -> Result<()> {
        let mut scaled = self.nodes().filter_map(|node| self.length(node)).map(|l| l * factor);
        if !scaled.all(|length| length.abs() <= MAX_LENGTH) {
            let message = format!("a scaled length would be over {MAX_LENGTH:e}, the limit");
            return Err(Error::new(message).because(ErrorKind::Limit));
        }
        self.nodes.iter_mut().for_each(|node| node.length *= factor);
        Ok(())
    }

    /// Removes `detail` from every node.
    pub fn strip(&mut self, detail: Detail) {
        for node in self.nodes() {
            match detail {
                Detail::Lengths => self.set_length(node, None),
                Detail::Comments => self.nodes[node].comment = 0..0,
                _ if self.is_tip(node) => {}
                Detail::NodeNames => self.shorten_label(node, |label| label.support),
                Detail::Supports => {
                    self.shorten_label(node, |label| label.name);
                    if let Some(rest) = without_supports(self.comment(node)) {
                        self.nodes[node].comment = store(&mut self.text, &rest);
                    }
                }
            }
        }
        if detail == Detail::Comments {
            self.traits.weight = None;
        }
    }

    fn shorten_label(&mut self, node: NodeId, part: impl Fn(Label<'_>) -> &str) {
        let kept = part(self.inner_label(node));
        if kept.len() < self.label(node).len() {
            self.set_label(node, &String::from(kept));
        }
    }

    /// The tree with its tips, in written order, called by `new_names`; `None` leaves a name as it
    /// is. A name that is unfit, or that two tips would share, is refused.
    pub fn renamed<'a>(
        mut self,
        new_names: impl IntoIterator<Item = Option<&'a str>>,
    ) -> Result<Self> {
        let old: Vec<_> = self.tips().map(|tip| (tip, self.nodes[tip].label.clone())).collect();
        for (&(tip, _), name) in old.iter().zip(new_names) {
            let Some(name) = name else { continue };
            check_text(self.text.len() + name.len())?;
            self.set_label(tip, checked_name(name.as_bytes())?);
        }
        let Some(name) = self.repeated_name() else { return Ok(self) };
        let alike = old.iter().filter(|(tip, _)| self.label(*tip) == name).take(2);
        let old_names = itertools::join(alike.map(|(_, label)| self.slice(label)), "' and '");
        let error = Error::new(format!("'{old_names}' would both be called '{name}'"));
        Err(error.because(Fault::SameName).help("each tip needs its own name"))
    }
}
