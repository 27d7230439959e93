//! `counttrees`: numbers of leaves to numbers of trees, or to the trees themselves.

mod leaves;

use std::io::Write;
use std::process::ExitCode;

use clap::ValueEnum;
use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_machine::parallel::map_ordered;
use sneath_tree::count::{self, Counter, Family, Generator};
use sneath_tree::newick;

use crate::Tool;
use crate::common::Common;
use crate::help::{Manual, USUAL_EXIT_STATUS};
use crate::output::Output;
use crate::reporter::Reporter;
use leaves::Leaves;

const MAX_ROWS: u64 = 1_000_000;
const MAX_LISTED: u64 = 100_000_000;

/// Exact counts cost about leaves^1.5 each; this much of it takes about a minute.
const MAX_WORK: f64 = 1e10;

/// Smaller counts are not worth a thread.
const THREADED_LEAVES: u64 = 10_000;

/// Count the possible trees on so many leaves, list them, or draw some at random
///
/// Counts are exact. Those of binary and ranked trees go up to 1,000,000 leaves and the others up
/// to 2,000; --approx has no limit.
#[derive(Debug, clap::Parser)]
#[command(mut_arg("files", |arg| arg.value_name("N").help(ARGUMENTS_HELP)))]
#[command(group = clap::ArgGroup::new("mode").args(["approx", "list", "random"]))]
pub struct Counttrees {
    /// Only rooted trees; counts are then bare numbers
    #[arg(long, conflicts_with = "unrooted")]
    rooted: bool,

    /// Only unrooted trees; counts are then bare numbers
    #[arg(long)]
    unrooted: bool,

    /// binary, multifurcating, ranked or shapes
    ///
    /// multifurcating allows forks of any size. ranked tells binary trees apart by the order of
    /// their forks in time, so they are all rooted. shapes are binary trees without names.
    #[arg(long, default_value = "binary", ignore_case = true, hide_possible_values = true)]
    kind: Kind,

    /// Print five digits, as 8.2008e21, at once for any N
    #[arg(long)]
    approx: bool,

    /// Write every tree, unrooted unless --rooted
    ///
    /// Refused if there are over 100,000,000. Leaves take the names of the input's taxa, or else A
    /// to Z, or t1, t2... Ranked trees have lengths that put their forks at heights 1, 2, 3...
    #[arg(long)]
    list: bool,

    /// Write K trees, each drawn uniformly from those of --list
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..=MAX_LISTED))]
    random: Option<u64>,

    /// Seed for --random
    #[arg(long, value_name = "S", default_value = "1", requires = "random")]
    seed: u64,

    #[command(flatten)]
    common: Common,
}

const ARGUMENTS_HELP: &str =
    "Numbers of leaves, ranges such as 3..20, or files of taxa; none is standard input";

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Kind {
    Binary,
    Multifurcating,
    Ranked,
    Shapes,
}

impl Tool for Counttrees {
    const NAME: &str = "counttrees";

    const MANUAL: Manual = Manual {
        input: "Numbers and ranges, which include both ends. Any other argument is a file, and \
                each matrix, alignment or tree in it stands for its taxa.",
        output: "A tab-separated table with the header `leaves unrooted rooted`; one bare number a \
                 line under --rooted or --unrooted; Newick under --list or --random.",
        exit_status: USUAL_EXIT_STATUS,
        examples: &[
            ("Watch the numbers grow", "counttrees 3..20 50"),
            ("Count the trees of a data set", "counttrees --unrooted --approx < rrna.fasta"),
            ("List the 15 rooted trees of four taxa", "counttrees --list --rooted 4"),
            ("Draw three trees on a matrix's taxa", "counttrees --random 3 --seed 7 rrna.phy"),
        ],
    };

    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, out: &mut Output, _: &Reporter) -> Result<ExitCode> {
        let families = self.families()?;
        let requests = leaves::of_arguments(&self.common.files)?;
        if self.list || self.random.is_some() {
            let family = families.into_iter().flatten().next().expect("one family exists");
            self.write_trees(out, family, &requests)?;
        } else {
            self.write_counts(out, &families, requests.iter().flat_map(Leaves::sizes).collect())?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Counttrees {
    /// The columns asked for; `None` is the unrooted column of ranked trees.
    fn families(&self) -> Result<Vec<Option<Family>>> {
        let kind = match self.kind {
            Kind::Binary => count::Kind::Binary,
            Kind::Multifurcating => count::Kind::Multifurcating,
            Kind::Ranked => count::Kind::Ranked,
            Kind::Shapes => count::Kind::Shapes,
        };
        let [unrooted, rooted] = [false, true].map(|rooted| Family::new(kind, rooted));
        match (self.unrooted, self.rooted) {
            (true, _) if unrooted.is_none() => Err(Error::new("ranked trees are always rooted")),
            (true, _) => Ok(vec![unrooted]),
            (_, true) => Ok(vec![rooted]),
            _ => Ok(vec![unrooted, rooted]),
        }
    }

    fn write_counts(
        &self,
        out: &mut Output,
        columns: &[Option<Family>],
        sizes: Vec<u64>,
    ) -> Result<()> {
        if !self.approx {
            columns.iter().flatten().try_for_each(|&family| check_exact(family, &sizes))?;
        }
        let is_table = columns.len() > 1;
        if is_table {
            writeln!(out, "leaves\tunrooted\trooted")?;
        }
        let mut cells = sizes.iter().copied().cartesian_product(0..columns.len());
        let text = |counter: &mut Counter, (leaves, column): (u64, usize)| {
            let count = match columns[column] {
                None => "NA".to_owned(),
                Some(family) if self.approx => counter.approximate(family, leaves).to_string(),
                Some(family) => counter.exact(family, leaves)?.to_string(),
            };
            Ok(if is_table && column == 0 { format!("{leaves}\t{count}\t") } else { count + "\n" })
        };
        let mut write = |text: String| Ok(out.write_all(text.as_bytes())?);
        if !self.approx && sizes.iter().any(|&leaves| leaves >= THREADED_LEAVES) {
            // Only products get this large, and they share no table.
            return map_ordered(cells.map(Ok), |cell| text(&mut Counter::default(), cell), write);
        }
        let mut counter = Counter::default();
        cells.try_for_each(|cell| write(text(&mut counter, cell)?))
    }

    fn write_trees(&self, out: &mut Output, family: Family, requests: &[Leaves]) -> Result<()> {
        for leaves in requests.iter().flat_map(Leaves::sizes) {
            if self.list {
                check_listable(family, leaves)?;
            } else if let limit = Generator::limit(family)
                && leaves > limit as u64
            {
                return Err(Error::new(format!(
                    "--random draws these trees on up to {limit} leaves"
                )));
            }
        }
        let mut text = Vec::new();
        let mut write = |tree| {
            text.clear();
            newick::write(&mut text, &tree);
            out.write_all(&text)
        };
        for names in requests.iter().flat_map(Leaves::names) {
            let names = names.iter().map(String::as_str).collect_vec();
            let generator = Generator::new(family, &names)?;
            match self.random {
                Some(draws) => {
                    generator.random(self.seed).take(draws as usize).try_for_each(&mut write)?
                }
                None => generator.all().try_for_each(&mut write)?,
            }
        }
        Ok(())
    }
}

fn check_exact(family: Family, sizes: &[u64]) -> Result<()> {
    let (limit, largest) = (family.exact_limit(), sizes.iter().copied().max().unwrap_or(0));
    let work: f64 = sizes.iter().map(|&leaves| leaves as f64 * (leaves as f64).sqrt()).sum();
    let problem = if largest > limit {
        format!("{largest} leaves are too many to count exactly; the limit is {limit}")
    } else if work > MAX_WORK {
        format!("{} exact counts of up to {largest} leaves would take too long", sizes.len())
    } else {
        return Ok(());
    };
    Err(Error::new(problem).help("--approx gives five digits at once"))
}

fn check_listable(family: Family, leaves: u64) -> Result<()> {
    // Every family has outgrown the limit by then.
    const ENOUGH: u64 = 100;
    let mut counter = Counter::default();
    if counter.exact(family, leaves.min(ENOUGH))? <= MAX_LISTED.into() {
        return Ok(());
    }
    let count = counter.approximate(family, leaves);
    Err(Error::new(format!("{leaves} leaves make {count} trees, too many to list")).help(format!(
        "the limit is {MAX_LISTED}; --random K draws some, and --approx counts them"
    )))
}
