//! What stands before, between and after the trees of a Newick file.
//!
//! Comments and remarks may stand anywhere. PHYLIP and PAML count their trees in a line above them
//! and read no further, so people keep notes below. Those are skipped, but never a tree.

use itertools::Itertools;
use sneath_error::Result;
use sneath_io::Input;
use sneath_io::nexus::comment;
use sneath_io::unfinished::check_not_failed;

use crate::weight::Weight;

/// A longer line is no remark or note.
const LOOKAHEAD: usize = 1 << 16;

/// Walks from one Newick tree to the next.
#[derive(Default)]
pub struct Between {
    /// How many of the counted trees are still to come; after them notes may follow.
    due: Option<u64>,
    /// A lone count may be of the taxa, but of two the second is surely of the trees.
    is_promised: bool,
}

impl Between {
    /// Consumes everything before the next tree's text; false if there is none.
    pub fn skip_to_tree(&mut self, input: &mut Input, weight: &mut Option<Weight>) -> Result<bool> {
        while let Some(next) = skip_comments(input, weight)? {
            let skipped = if next == b'(' { 0 } else { self.skippable_line(input)? };
            if skipped == 0 {
                self.due = self.due.map(|due| due.saturating_sub(1));
                return Ok(true);
            }
            input.advance(skipped);
        }
        match self.due.filter(|&due| due > 0 && self.is_promised) {
            Some(due) => Err(input
                .error(format!("the file lacks {due} of the trees that it counts"))
                .help("correct the count, unless the file was cut short")),
            None => Ok(false),
        }
    }

    /// The length of the line ahead, or 0 if a tree may start there.
    fn skippable_line(&mut self, input: &mut Input) -> Result<usize> {
        let place = input.line();
        let unread = input.peek(LOOKAHEAD)?;
        let length = memchr::memchr(b'\n', unread).unwrap_or(unread.len());
        if length >= LOOKAHEAD {
            return Ok(0);
        }
        let line = unread[..length].trim_ascii_end();
        check_not_failed(line).map_err(|error| error.at_line(place))?;
        if let Some(counts) = counts(line) {
            (self.due, self.is_promised) = (counts.last().copied(), counts.len() == 2);
        } else if line.starts_with(b"//") && !self.is_promised {
            self.due = Some(0);
        }
        let is_note = self.due == Some(0) && !may_hold_tree(line);
        Ok(if is_heading(line) || is_note { length } else { 0 })
    }
}

/// Consumes white space and comments, noting a `weight` among them, and shows the byte after them.
pub fn skip_comments(input: &mut Input, weight: &mut Option<Weight>) -> Result<Option<u8>> {
    loop {
        match (input.skip_space()?, input.line()) {
            (Some(b'['), line) => {
                let found = Weight::before(comment(input)?).map_err(|error| error.at_line(line))?;
                *weight = found.or(*weight);
            }
            (next, _) => return Ok(next),
        }
    }
}

/// Whether a line is blank, a remark after `#` or `//`, or counts.
pub fn is_heading(line: &[u8]) -> bool {
    let is_remark = line.starts_with(b"#") || line.starts_with(b"//");
    (is_remark && !line.trim_ascii_end().ends_with(b";")) || counts(line).is_some()
}

fn counts(line: &[u8]) -> Option<Vec<u64>> {
    str::from_utf8(line).ok()?.split_ascii_whitespace().map(|word| word.parse().ok()).collect()
}

/// A tree that follows other text on its line, or a lone tip.
fn may_hold_tree(line: &[u8]) -> bool {
    let count = |mark| memchr::memchr_iter(mark, line).count();
    let mut insides = line.split(|&byte| byte == b'(').skip(1);
    let has_fork =
        insides.any(|inside| inside.iter().take_while(|&&byte| byte != b')').contains(&b','));
    (has_fork && (count(b';') > 0 || count(b'(') > count(b')')))
        || (line.ends_with(b";") && count(b' ') == 0)
}
