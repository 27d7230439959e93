//! The options that choose samples or tips by name.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_io::table::read_names;

/// Which names to keep.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Subset {
    /// Keep only the taxa in FILE, one name a line
    #[arg(long, value_name = "FILE")]
    pub keep: Option<PathBuf>,

    /// Leave out the taxa in FILE
    #[arg(long, value_name = "FILE")]
    pub drop: Option<PathBuf>,

    /// Skip listed names that the input lacks
    #[arg(long, visible_alias = "ignore-missing", hide_short_help = true)]
    pub ignore_absent: bool,
}

/// The lists of a [`Subset`], which note the names that they are asked about.
#[derive(Debug)]
pub struct Lists {
    keep: Option<List>,
    drop: Option<List>,
    ignore_absent: bool,
}

#[derive(Debug)]
struct List {
    file: String,
    /// Each name, and whether it has been asked about.
    met: HashMap<String, AtomicBool>,
}

impl Subset {
    /// Reads the files.
    pub fn read(&self) -> Result<Lists> {
        let read = |path: &Option<PathBuf>| path.as_deref().map(List::read).transpose();
        Ok(Lists {
            keep: read(&self.keep)?,
            drop: read(&self.drop)?,
            ignore_absent: self.ignore_absent,
        })
    }
}

impl Lists {
    /// Whether either list was given.
    pub fn is_given(&self) -> bool {
        self.keep.is_some() || self.drop.is_some()
    }

    /// Whether `name` stays.
    pub fn wants(&self, name: &str) -> bool {
        !self.drops(name) & self.keep.as_ref().is_none_or(|list| list.meet(name))
    }

    /// Whether `name` is listed to be left out.
    pub fn drops(&self, name: &str) -> bool {
        self.drop.as_ref().is_some_and(|list| list.meet(name))
    }

    /// Starts afresh, for a data set that must hold every listed name by itself.
    pub fn forget_met(&self) {
        let marks = self.keep.iter().chain(&self.drop).flat_map(|list| list.met.values());
        marks.for_each(|met| met.store(false, Relaxed));
    }

    /// Refuses a listed name that was never asked about, and so is not in `whole` ("the tree").
    pub fn check_all_met(&self, whole: &str) -> Result<()> {
        for list in self.keep.iter().chain(&self.drop).filter(|_| !self.ignore_absent) {
            let strays = list.met.iter().filter(|(_, met)| !met.load(Relaxed));
            if let Some(name) = strays.map(|(name, _)| name).min() {
                return Err(Error::new(format!("'{name}' of {} is not in {whole}", list.file))
                    .help("--ignore-absent skips such names"));
            }
        }
        Ok(())
    }
}

impl List {
    fn read(path: &Path) -> Result<Self> {
        let names = read_names(Input::open(path)?)?;
        let met = names.into_iter().map(|name| (name, AtomicBool::new(false))).collect();
        Ok(Self { file: path.display().to_string(), met })
    }

    fn meet(&self, name: &str) -> bool {
        self.met.get(name).inspect(|met| met.store(true, Relaxed)).is_some()
    }
}
