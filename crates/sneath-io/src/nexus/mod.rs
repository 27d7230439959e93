//! The Nexus skeleton that matrices, alignments and trees share: blocks, commands, words and
//! comments (Maddison, Swofford and Maddison 1997).
//!
//! ```
//! use sneath_io::{Input, nexus};
//!
//! let text = "#NEXUS begin taxa; taxlabels a 'b c'; end; begin data; format gap=-; end;";
//! let mut input = Input::from_bytes("x.nex", text)?;
//! let mut scanner = nexus::Scanner::default();
//! assert_eq!(scanner.next_command(&mut input, &["data"])?.as_deref(), Some("format"));
//! assert_eq!(nexus::settings(&mut input)?.get("gap"), Some("-"));
//! assert_eq!(scanner.taxa(), ["a", "b c"]);
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod spellings;
mod words;

use foldhash::HashSet;

pub use self::spellings::Spellings;
pub use self::words::{
    Settings, comment, quoted, settings, skip_command, skip_filler, word, words, write_word,
};
use crate::limits::{MAX_TAXA, checked_name, excerpt};
use crate::{Input, Result};

/// Walks the blocks of a Nexus file and stops at the commands of the wanted ones.
#[derive(Debug, Default)]
pub struct Scanner {
    block: Option<String>,
    blocks_begun: usize,
    /// The `TITLE` of this block.
    title: Option<String>,
    /// The names of each `TAXLABELS` that is still in force, with the title of its block.
    lists: Vec<(Option<String>, Vec<String>)>,
    /// The list that this block has given, or linked to.
    linked: Option<usize>,
}

impl Scanner {
    /// The name, in lower case, of the next command in one of the `wanted` blocks.
    ///
    /// The caller must consume the command's rest, up to and including its `;`.
    pub fn next_command(&mut self, input: &mut Input, wanted: &[&str]) -> Result<Option<String>> {
        while skip_filler(input)?.is_some() {
            let Some(word) = word(input)? else { continue };
            let command = String::from_utf8_lossy(&word).to_lowercase();
            match (self.block.as_deref(), command.as_str()) {
                (None, "#nexus") => self.lists.clear(),
                (None, "begin") => {
                    let name = words(input)?.into_iter().next().unwrap_or_default();
                    self.block = Some(String::from_utf8_lossy(&name).to_lowercase());
                    self.blocks_begun += 1;
                    (self.title, self.linked) = (None, None);
                }
                (None, _) => {
                    let found = excerpt(&word);
                    return Err(input.error(format!("{found} stands outside any Nexus block")));
                }
                (Some(_), "end" | "endblock") => {
                    skip_command(input)?;
                    self.block = None;
                }
                (Some(_), "title") => {
                    self.title = words(input)?.first().map(|title| title_key(title))
                }
                (Some(block), "link") if wanted.contains(&block) => self.link(input)?,
                (Some(_), "taxlabels") => {
                    // Nothing can link to a list without a title once another has come.
                    self.lists.pop_if(|(title, _)| title.is_none());
                    self.linked = Some(self.lists.len());
                    self.lists.push((self.title.clone(), labels(input)?));
                }
                (Some(block), _) if wanted.contains(&block) => return Ok(Some(command)),
                (Some(_), _) => skip_command(input)?,
            }
        }
        match &self.block {
            Some(block) => Err(input.error(format!("the file ends inside the {block} block"))),
            None => Ok(None),
        }
    }

    /// The taxa of the current block: its own, those that it `LINK`s to, or else the latest. There
    /// are none if it could mean several titled `TAXA` blocks that differ.
    pub fn taxa(&self) -> &[String] {
        let Some((title, latest)) = self.lists.last() else { return &[] };
        match self.linked {
            Some(list) => &self.lists[list].1,
            None if title.is_some() && self.lists.iter().any(|(_, names)| names != latest) => &[],
            None => latest,
        }
    }

    /// Whether any taxa have been listed, even if [`taxa`](Self::taxa) cannot say which are meant.
    pub fn has_taxa(&self) -> bool {
        !self.lists.is_empty()
    }

    fn link(&mut self, input: &mut Input) -> Result<()> {
        let settings = settings(input)?;
        let Some(title) = settings.get("taxa").map(str::as_bytes) else { return Ok(()) };
        let key = Some(title_key(title));
        self.linked = self.lists.iter().rposition(|(title, _)| *title == key);
        if self.linked.is_none() && self.lists.len() > 1 {
            return Err(input.error(format!("no TAXA block has the title {}", excerpt(title))));
        }
        Ok(())
    }

    /// How many blocks have begun; settings do not outlive their block.
    pub fn blocks_begun(&self) -> usize {
        self.blocks_begun
    }
}

fn title_key(title: &[u8]) -> String {
    spellings::folded(&String::from_utf8_lossy(title))
}

fn labels(input: &mut Input) -> Result<Vec<String>> {
    let (mut names, mut seen) = (Vec::new(), HashSet::default());
    while let Some(word) = word(input)? {
        let name = checked_name(&word).map_err(|error| error.at_line(input.line()))?.to_owned();
        if names.len() == MAX_TAXA {
            return Err(crate::limits::too_many_taxa().at_line(input.line()));
        }
        if !seen.insert(word) {
            return Err(input.error(format!("duplicate name '{name}' among the TAXLABELS")));
        }
        names.push(name);
    }
    Ok(names)
}
