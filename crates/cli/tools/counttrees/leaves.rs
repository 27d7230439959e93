//! The arguments of `counttrees`: numbers, ranges, and files whose taxa are counted.

use std::io::ErrorKind;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_io::{Input, Kind};

use super::MAX_ROWS;

/// The leaves that one argument or data set stands for.
pub enum Leaves {
    Numbers(RangeInclusive<u64>),
    Taxa(Vec<String>),
}

impl Leaves {
    pub fn sizes(&self) -> RangeInclusive<u64> {
        match self {
            Self::Numbers(range) => range.clone(),
            Self::Taxa(names) => names.len() as u64..=names.len() as u64,
        }
    }

    /// The names for each of the [`sizes`](Self::sizes).
    pub fn names(&self) -> impl Iterator<Item = Vec<String>> {
        self.sizes().map(move |leaves| match self {
            Self::Taxa(names) => names.clone(),
            _ if leaves <= 26 => ('A'..='Z').take(leaves as usize).map(String::from).collect(),
            _ => (1..=leaves).map(|leaf| format!("t{leaf}")).collect(),
        })
    }
}

pub fn of_arguments(arguments: &[PathBuf]) -> Result<Vec<Leaves>> {
    let stdin = arguments.is_empty().then_some(Path::new("-"));
    let mut all = Vec::new();
    for argument in arguments.iter().map(PathBuf::as_path).chain(stdin) {
        match argument.to_str().and_then(numbers) {
            Some(range) => all.push(Leaves::Numbers(range?)),
            None => all.extend(taxa(open(argument)?)?),
        }
    }
    if all.iter().flat_map(Leaves::sizes).nth(MAX_ROWS as usize).is_some() {
        return Err(Error::new(format!("the ranges hold over {MAX_ROWS} numbers, the limit")));
    }
    Ok(all)
}

/// `None` unless `text` is digits, or digits on both sides of `..`.
fn numbers(text: &str) -> Option<Result<RangeInclusive<u64>>> {
    let ends: [&str; 2] = text.split_once("..").unwrap_or((text, text)).into();
    if ends.iter().any(|end| end.is_empty() || !end.bytes().all(|byte| byte.is_ascii_digit())) {
        return None;
    }
    let problem = match ends.map(str::parse::<u64>) {
        [Ok(0), _] => "a tree has at least one leaf".to_owned(),
        [Ok(first), Ok(last)] if first <= last => return Some(Ok(first..=last)),
        [Ok(_), Ok(_)] => "the range runs backwards".to_owned(),
        _ => format!("even --approx stops at {} leaves", u64::MAX),
    };
    Some(Err(Error::new(format!("{text}: {problem}"))))
}

fn open(path: &Path) -> Result<Input> {
    Input::open(path).map_err(|error| match error.io_kind() {
        Some(ErrorKind::NotFound) => error.help("numbers are written as 20, and ranges as 3..20"),
        _ => error,
    })
}

fn taxa(mut input: Input) -> Result<Vec<Leaves>> {
    fn named<'a>(names: impl Iterator<Item = &'a str>) -> Leaves {
        Leaves::Taxa(names.map(str::to_owned).collect())
    }
    // A Nexus file of several kinds has the same taxa in each, but may hold many trees.
    let kind = Kind::preferring(&mut input, [Kind::Alignment, Kind::Matrix, Kind::Tree])?;
    match kind {
        Kind::Tree | Kind::Nexus => {
            sneath_tree::Reader::new(input).map_ok(|tree| named(tree.names())).collect()
        }
        Kind::Alignment => {
            sneath_seq::Reader::new(input).map_ok(|data| named(data.taxa().iter())).collect()
        }
        Kind::Matrix | Kind::Table | Kind::Unknown => {
            let matrices = sneath_matrix::Reader::<f32>::new(input).accept_missing(true);
            matrices.map_ok(|matrix| named(matrix.taxa.iter())).collect()
        }
        _ => Err(kind.mismatch(&input, "a matrix, an alignment or a tree")),
    }
}
