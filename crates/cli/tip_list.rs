//! Names that a user gives, and the tips of a tree that they stand for.

use std::path::Path;

use sneath_error::{Error, ErrorKind, Result};
use sneath_io::Input;
use sneath_io::nexus::Spellings;
use sneath_io::table::read_names;
use sneath_machine::parallel;
use sneath_matrix::Taxa;
use sneath_tree::{NodeId, Tree};

/// A lookup in a long list waits for memory, for about this many nanoseconds.
const LOOKUP_STEPS: usize = 100;

/// The nodes that a thread looks up at a time.
const RUN_NODES: usize = 1 << 14;

/// Names, and where they were given.
#[derive(Debug)]
pub struct TipList {
    /// An option or a file, for messages.
    pub source: String,
    pub names: Taxa,
}

impl TipList {
    /// Reads a file of one name a line.
    pub fn read(path: &Path) -> Result<Self> {
        let input = Input::open(path)?;
        Self::new(input.name().to_owned(), read_names(input)?)
    }

    /// Takes the values of `option`. Commas part the names, unless a whole value is a tip.
    pub fn typed(option: &str, values: &[String], tree: &Tree) -> Result<Self> {
        let names = values.iter().flat_map(|value| match tree.names().any(|name| name == value) {
            true => vec![value.as_str()],
            false => value.split(',').map(str::trim).filter(|name| !name.is_empty()).collect(),
        });
        Self::new(option.to_owned(), names)
    }

    fn new(source: String, listed: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let mut names = Taxa::default();
        for name in listed {
            names.find_or_push(name.as_ref().as_bytes()).map_err(|error| error.in_file(&source))?;
        }
        Ok(Self { source, names })
    }

    /// The tip of each name that `tree` has, in written order, with the name's number. One that it
    /// lacks is refused unless `is_excused` accepts its number.
    pub fn find(
        &self,
        tree: &Tree,
        is_excused: impl Fn(usize) -> bool,
    ) -> Result<Vec<(NodeId, usize)>> {
        let numbered = |tip| Some((tip, self.names.index_of(tree.label(tip))?));
        let runs =
            parallel::map(tree.nodes().step_by(RUN_NODES), RUN_NODES * LOOKUP_STEPS, |start| {
                let nodes = tree.nodes().skip(start).take(RUN_NODES);
                nodes.filter(|&node| tree.is_tip(node)).filter_map(numbered).collect::<Vec<_>>()
            });
        let found = runs.concat();
        if found.len() == self.names.len() {
            return Ok(found);
        }
        let mut is_found = vec![false; self.names.len()];
        found.iter().for_each(|&(_, number)| is_found[number] = true);
        let mut absent = (0..is_found.len()).filter(|&name| !is_found[name] && !is_excused(name));
        match absent.next() {
            Some(name) => Err(self.absent(name, absent.count(), tree, !found.is_empty())),
            None => Ok(found),
        }
    }

    /// As [`find`](Self::find), for a list of which at least one name must be there.
    pub fn find_some(&self, tree: &Tree, ignore_missing: bool) -> Result<Vec<NodeId>> {
        let tips = self.find(tree, |_| ignore_missing)?;
        match self.names.len().checked_sub(1) {
            None => Err(unsuited(format!("{} holds no name", self.source))),
            Some(more) if tips.is_empty() => Err(self.absent(0, more, tree, false)),
            Some(_) => Ok(tips.into_iter().map(|(tip, _)| tip).collect()),
        }
    }

    fn absent(&self, name: usize, more: usize, tree: &Tree, others_are_found: bool) -> Error {
        let (name, source) = (&self.names[name], &self.source);
        let error = unsuited(match more {
            0 => format!("'{name}' of {source} is not in the tree"),
            _ => format!("'{name}' and {more} more of {source} are not in the tree"),
        });
        let spellings = Spellings::new([name]);
        match tree.names().find(|tip| spellings.declared(tip) == name) {
            Some(tip) => error.help(format!("did you mean '{tip}'?")),
            None if others_are_found => {
                error.help("--ignore-missing uses the names that are there")
            }
            None => error.help("treeedit --list prints its tips"),
        }
    }
}

/// The error for options that do not suit a tree.
pub fn unsuited(message: impl Into<String>) -> Error {
    Error::new(message).because(ErrorKind::Request)
}
