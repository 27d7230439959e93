//! The `TREES` blocks of a Nexus file.

use std::sync::Arc;

use foldhash::HashMap;
use sneath_error::{Error, Result};
use sneath_io::limits::{checked_name, excerpt};
use sneath_io::{Input, nexus};

/// Walks from one `TREE` command to the next.
#[derive(Default)]
pub struct TreesBlocks {
    scanner: nexus::Scanner,
    /// The block that `translation` belongs to.
    block: usize,
    translation: Arc<Translation>,
}

impl TreesBlocks {
    /// Consumes everything before the next tree's Newick text; false if there is none.
    pub fn skip_to_tree(&mut self, input: &mut Input) -> Result<bool> {
        while let Some(command) = self.scanner.next_command(input, &["trees"])? {
            if self.block != self.scanner.blocks_begun() {
                self.block = self.scanner.blocks_begun();
                self.translation = Arc::new(Translation::new(self.scanner.taxa(), Vec::new()));
            }
            match command.as_str() {
                "translate" => {
                    let pairs = translate_command(input)?;
                    self.translation = Arc::new(Translation::new(self.scanner.taxa(), pairs));
                }
                "tree" | "utree" => return skip_tree_name(input).map(|()| true),
                _ => nexus::skip_command(input)?,
            }
        }
        Ok(false)
    }

    /// How the current block names its tips.
    pub fn translation(&self) -> Option<Arc<Translation>> {
        Some(self.translation.clone()).filter(|translation| !translation.0.is_empty())
    }
}

/// The taxon that each word in a tree stands for.
#[derive(Debug, Default)]
pub struct Translation(HashMap<String, String>);

impl Translation {
    /// A word is a key of the table, or else a taxon's name, or else its place in the taxa block.
    fn new(taxa: &[String], table: Vec<(String, String)>) -> Self {
        let places = (1..).zip(taxa).map(|(place, name)| (place.to_string(), name.clone()));
        let names = taxa.iter().chain(table.iter().map(|(_, name)| name));
        let mut meanings: HashMap<_, _> =
            places.chain(names.map(|name| (name.clone(), name.clone()))).collect();
        meanings.extend(table);
        Self(meanings)
    }

    pub fn name<'a>(&'a self, word: &'a str) -> Result<&'a str> {
        match self.0.get(word) {
            Some(name) => Ok(name),
            None if word.bytes().all(|byte| byte.is_ascii_digit()) => Err(Error::new(format!(
                "tip {} is in neither the translate table nor the taxa block",
                excerpt(word.as_bytes())
            ))),
            None => Ok(word),
        }
    }
}

fn translate_command(input: &mut Input) -> Result<Vec<(String, String)>> {
    let mut table = HashMap::default();
    while let Some(key) = nexus::word(input)? {
        let line = input.line();
        let place = |error: Error| error.at_line(line);
        let fault = |what| place(Error::new(format!("the translate key {} {what}", excerpt(&key))));
        let name = nexus::word(input)?.ok_or_else(|| fault("has no name"))?;
        let [key, name] = [&key, &name].map(|word| checked_name(word).map(str::to_owned));
        if table.insert(key.map_err(place)?, name.map_err(place)?).is_some() {
            return Err(fault("is given twice"));
        }
        match nexus::word(input)?.as_deref() {
            None => break,
            Some(b",") => {}
            Some(_) => {
                let error = fault("is not followed by one name and a comma");
                return Err(error.help("put a name that holds a blank or = in single quotes"));
            }
        }
    }
    Ok(table.into_iter().collect())
}

fn skip_tree_name(input: &mut Input) -> Result<()> {
    let line = input.line();
    while let Some(word) = nexus::word(input)? {
        if word == b"=" {
            return nexus::skip_filler(input).map(drop);
        }
    }
    Err(input.error_at(line, "a TREE command has no = before its tree"))
}
