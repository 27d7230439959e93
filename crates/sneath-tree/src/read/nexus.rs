//! The `TREES` blocks of a Nexus file.

use std::sync::Arc;

use foldhash::HashMap;
use sneath_error::{Error, Result};
use sneath_io::limits::{checked_name, excerpt};
use sneath_io::nexus::Spellings;
use sneath_io::{Input, nexus};

use super::Source;
use super::between::skip_comments;
use crate::weight::Weight;

/// Walks from one `TREE` command to the next.
#[derive(Default)]
pub struct TreesBlocks {
    scanner: nexus::Scanner,
    /// The block that `table` belongs to.
    block: usize,
    table: Vec<(String, String)>,
    /// Where no block lists the taxa, they are spelt as in the first tree.
    first_names: Vec<String>,
    /// That tree, which is parsed for them only if a second comes.
    first: Option<Source>,
    /// What all these say, once a tree has needed it.
    translation: Option<Arc<Translation>>,
}

impl TreesBlocks {
    /// Consumes everything before the next tree's Newick text; false if there is none.
    pub fn skip_to_tree(&mut self, input: &mut Input, weight: &mut Option<Weight>) -> Result<bool> {
        while let Some(command) = self.scanner.next_command(input, &["trees"])? {
            if self.block != self.scanner.blocks_begun() {
                self.block = self.scanner.blocks_begun();
                (self.table, self.translation) = (Vec::new(), None);
            }
            match command.as_str() {
                "translate" => (self.table, self.translation) = (translate_command(input)?, None),
                "tree" | "utree" => return skip_tree_name(input, weight).map(|()| true),
                _ => nexus::skip_command(input)?,
            }
        }
        Ok(false)
    }

    /// Tells the tree that was found last how its block names the tips.
    pub fn translate(&mut self, source: &mut Source) {
        if let Some(first) = self.first.take().and_then(|first| first.parse().ok()) {
            (self.first_names, self.translation) = (first.names().map(Into::into).collect(), None);
        }
        let translation = self.translation.take().unwrap_or_else(|| self.translation().into());
        let is_needed = translation.has_lists || !translation.meanings.is_empty();
        source.translation = is_needed.then(|| translation.clone());
        self.translation = Some(translation);
        if source.number == 1 && self.scanner.taxa().is_empty() {
            self.first = Some(source.clone());
        }
    }

    /// A word is a key of the table, or else a taxon's name, or else its place in the taxa block.
    fn translation(&self) -> Translation {
        let (taxa, translated) = (self.scanner.taxa(), self.table.iter().map(|(_, name)| name));
        let declared = [taxa, &self.first_names].into_iter().find(|names| !names.is_empty());
        let spellings = declared.map_or_else(|| Spellings::new(translated.clone()), Spellings::new);
        let has_lists = !self.table.is_empty() || self.scanner.has_taxa();
        let listed = if has_lists { taxa } else { &self.first_names };
        let places = (1..).zip(taxa).map(|(place, name)| (place.to_string(), name));
        let names = listed.iter().chain(translated).map(|name| (name.clone(), name));
        let keys = self.table.iter().map(|(key, name)| (key.clone(), name));
        let words = places.chain(names).chain(keys);
        let meanings = words.map(|(word, name)| (word, spellings.declared(name).into())).collect();
        Translation { meanings, spellings, has_lists }
    }
}

/// The taxon that each word in a tree stands for.
#[derive(Debug)]
pub struct Translation {
    meanings: HashMap<String, String>,
    spellings: Spellings,
    has_lists: bool,
}

impl Translation {
    /// Whether a number stands for a listed taxon, and is not itself a name.
    pub fn has_lists(&self) -> bool {
        self.has_lists
    }

    pub fn name<'a>(&'a self, word: &'a str) -> Result<&'a str> {
        match self.meanings.get(word) {
            Some(name) => Ok(name),
            None if self.has_lists && word.bytes().all(|byte| byte.is_ascii_digit()) => {
                let word = excerpt(word.as_bytes());
                let message =
                    format!("tip {word} is in neither the translate table nor the taxa block");
                Err(Error::new(message).help("with several taxa blocks, LINK TAXA must name one"))
            }
            None => Ok(self.spellings.declared(word)),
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

/// A weight may stand on either side of the `=`.
fn skip_tree_name(input: &mut Input, weight: &mut Option<Weight>) -> Result<()> {
    let line = input.line();
    loop {
        skip_comments(input, weight)?;
        match nexus::word(input)?.as_deref() {
            Some(b"=") => return skip_comments(input, weight).map(drop),
            Some(_) => {}
            None => return Err(input.error_at(line, "a TREE command has no = before its tree")),
        }
    }
}
