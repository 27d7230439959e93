//! `treedraw`: tree to picture.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueEnum;
use itertools::Itertools;
use sneath_draw::svg::{self, Picture};
use sneath_draw::{Figure, Heatmap, Options, Table, text};
use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_io::limits::excerpt;
use sneath_matrix::Matrix;
use sneath_tree::{Reader, Tree};

use crate::Tool;
use crate::common::Common;
use crate::help::{Manual, USUAL_EXIT_STATUS};
use crate::output::Output;
use crate::reporter::Reporter;

/// Draw trees in the terminal or as SVG
#[derive(Debug, clap::Parser)]
pub struct Treedraw {
    /// unicode, ascii or svg [default: by -o, or unicode]
    ///
    /// The default is svg if the name given to -o ends in .svg, and otherwise unicode.
    #[arg(short = 'O', long = "output-format", alias = "format", value_name = "FORMAT")]
    #[arg(ignore_case = true, hide_possible_values = true)]
    format: Option<Format>,

    /// rectangular (default), circular or unrooted
    ///
    /// The circular and unrooted layouts need SVG. They leave out a support that has no room,
    /// and say so; the rectangular layout has room for all.
    #[arg(long, default_value = "rectangular", hide_default_value = true)]
    #[arg(ignore_case = true, hide_possible_values = true)]
    layout: Layout,

    /// Ignore branch lengths and line the tips up
    #[arg(long)]
    cladogram: bool,

    /// Leave out supports and other inner labels
    #[arg(long)]
    no_supports: bool,

    /// Leave out all labels, and fit the SVG on a page
    ///
    /// This shows the shape and the colours of a tree with too many tips to name.
    #[arg(long)]
    overview: bool,

    /// Colour the tips by a column of a table
    ///
    /// The table is delimited text, such as the output of distclust, with a column of tip names.
    /// COLUMN is a heading; the default is the column after the names. In SVG, six colours that
    /// colour-blind readers can tell apart and six shapes mark the 36 largest groups, and any
    /// others are named after their tips. Text names every tip's group, and is coloured on a
    /// terminal unless NO_COLOR is set.
    #[arg(long, alias = "colour", value_name = "TABLE[:COLUMN]")]
    color: Option<String>,

    /// Show a distance matrix beside the tips
    ///
    /// Its rows and columns follow the tips. Past 100 tips, or half the width of a text picture,
    /// each column is the mean of several. It needs the rectangular layout.
    #[arg(long, value_name = "MATRIX")]
    heatmap: Option<PathBuf>,

    /// Columns of text, or SVG pixels from root to tips
    ///
    /// Text fits the terminal, or 80 columns in a file or a pipe. Names are never cut, so very
    /// long ones may run over.
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(20..))]
    width: Option<u16>,

    #[command(flatten)]
    common: Common,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Format {
    #[value(alias = "text")]
    Unicode,
    Ascii,
    Svg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Layout {
    Rectangular,
    Circular,
    Unrooted,
}

impl Tool for Treedraw {
    const NAME: &str = "treedraw";
    const MANUAL: Manual = Manual {
        input: "Trees in Newick or Nexus. A tree in which some branch has no length is drawn as a \
            cladogram, and a negative length is drawn as zero.",
        output: "A picture of each tree, with its supports and a scale bar. Text shows the \
            branches to the nearest column, so use --cladogram to see the order of very short \
            ones. SVG is one document with the trees below each other; it grows to keep the names \
            apart, and they stay text.",
        exit_status: USUAL_EXIT_STATUS,
        examples: &[
            ("Look at a tree", "reroot --midpoint rrna.nwk | treedraw"),
            (
                "A figure with supports",
                "treesupport replicates.nwk | reroot -g Methanococcus | treedraw -o tree.svg",
            ),
            (
                "Colour an outbreak by its clusters",
                "seqdist -m count outbreak.fasta | nj | treedraw --color clusters.tsv \
                --layout circular -o outbreak.svg",
            ),
            ("Show the distances too", "treedraw --heatmap rrna.phy rrna.nwk -o heatmap.svg"),
        ],
    };

    fn common(&self) -> &Common {
        &self.common
    }

    fn run(&self, out: &mut Output, reporter: &Reporter) -> Result<ExitCode> {
        let format = self.format()?;
        let annotations = Annotations::read(self)?;
        let options = Options {
            cladogram: self.cladogram,
            hide_supports: self.no_supports,
            overview: self.overview,
        };
        let mut pictures = Vec::new();
        for (index, source) in self.common.data_sets(Reader::sources).enumerate() {
            let tree = source?.parse()?;
            let mut figure = Figure::new(&tree, options);
            annotations.add_to(&mut figure, &tree, reporter)?;
            self.warn_of_lengths(&tree, &figure, reporter);
            if format == Format::Svg {
                pictures.push(self.picture(&figure, reporter));
            } else {
                out.write_all(if index > 0 { b"\n" } else { b"" })?;
                text::write(out, &figure, self.style(format))?;
            }
        }
        if format == Format::Svg {
            svg::write(out, &pictures)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Treedraw {
    /// The format to write, if the other options suit it.
    fn format(&self) -> Result<Format> {
        let extension = self.common.output.as_deref().and_then(Path::extension);
        let named =
            |wanted: &str| extension.is_some_and(|found| found.eq_ignore_ascii_case(wanted));
        let usual = if named("svg") { Format::Svg } else { Format::Unicode };
        let format = self.format.unwrap_or(usual);
        if self.format.is_none() && ["png", "pdf", "jpg", "jpeg", "eps"].into_iter().any(named) {
            let error = Error::new("pictures are written as text or SVG only");
            Err(error.help("write FILE.svg, and convert it with rsvg-convert or Inkscape"))
        } else if self.layout != Layout::Rectangular && format != Format::Svg {
            Err(Error::new("text has the rectangular layout only").help("add -O svg"))
        } else if self.layout != Layout::Rectangular && self.heatmap.is_some() {
            Err(Error::new("--heatmap needs the rectangular layout"))
        } else {
            Ok(format)
        }
    }

    fn style(&self, format: Format) -> text::Style {
        let to_stdout = self.common.output.as_deref().is_none_or(|path| path == Path::new("-"));
        let on_terminal = to_stdout && io::stdout().is_terminal();
        let terminal = terminal_size::terminal_size_of(io::stdout()).filter(|_| on_terminal);
        let width = self.width.or(terminal.map(|(width, _)| width.0));
        text::Style {
            width: width.map_or(text::Style::default().width, usize::from),
            ascii: format == Format::Ascii,
            escapes: on_terminal && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty()),
        }
    }

    fn picture(&self, figure: &Figure, reporter: &Reporter) -> Picture {
        let layout = match self.layout {
            Layout::Rectangular => svg::Layout::Rectangular,
            Layout::Circular => svg::Layout::Circular,
            Layout::Unrooted => svg::Layout::Unrooted,
        };
        let picture = Picture::new(figure, layout, self.width.map(f64::from));
        if let crowded @ 1.. = picture.crowded_supports {
            reporter.warn(format_args!(
                "supports left out for lack of room: {crowded}; \
                a larger --width or the rectangular layout has more"
            ));
        }
        picture
    }

    fn warn_of_lengths(&self, tree: &Tree, figure: &Figure, reporter: &Reporter) {
        let lengths = || tree.branches().filter_map(|(node, _)| tree.length(node));
        if figure.is_to_scale() {
            if let negative @ 1.. = lengths().filter(|&length| length < 0.0).count() {
                reporter.warn(format_args!("negative lengths drawn as zero: {negative}"));
            }
        } else if !self.cladogram && lengths().next().is_some() {
            reporter.warn("some branches have no length, so the tree is drawn as a cladogram");
        }
    }
}

/// What is drawn beside every tree.
struct Annotations<'a> {
    /// With the heading of the column to colour by.
    table: Option<(Table, Option<&'a str>)>,
    /// With the name of its file.
    matrix: Option<(Matrix, String)>,
}

impl<'a> Annotations<'a> {
    fn read(options: &'a Treedraw) -> Result<Self> {
        let table = options.color.as_deref().map(|wanted| {
            let (path, heading) = split_column(wanted);
            Table::read(Input::open(path)?).map(|table| (table, heading))
        });
        let matrix = options.heatmap.as_deref().map(read_matrix);
        Ok(Self { table: table.transpose()?, matrix: matrix.transpose()? })
    }

    fn add_to(&'a self, figure: &mut Figure<'a>, tree: &Tree, reporter: &Reporter) -> Result<()> {
        const SHOWN: usize = 3;
        if let Some((table, heading)) = &self.table {
            let unlisted = figure.groups.insert(table.groups(tree, *heading)?).unlisted();
            if let count @ 1.. = unlisted.len() {
                let some = unlisted.iter().take(SHOWN).map(|n| excerpt(n.as_bytes())).join(", ");
                let more = if count > SHOWN { ", …" } else { "" };
                reporter.warn(format_args!("tips not in the colour table: {count} ({some}{more})"));
            }
        }
        if let Some((matrix, file)) = &self.matrix {
            figure.heatmap = Some(Heatmap::new(tree, matrix).map_err(|e| e.in_file(file))?);
        }
        Ok(())
    }
}

/// Parts `TABLE[:COLUMN]`. Either may hold colons, so the table is the longest start that exists.
fn split_column(wanted: &str) -> (&str, Option<&str>) {
    let splits = wanted.rmatch_indices(':').map(|(at, _)| (&wanted[..at], Some(&wanted[at + 1..])));
    let mut readings = std::iter::once((wanted, None)).chain(splits);
    readings.find(|(path, _)| *path == "-" || Path::new(path).exists()).unwrap_or((wanted, None))
}

/// The first matrix of a file, with the file's name.
fn read_matrix(path: &Path) -> Result<(Matrix, String)> {
    let input = Input::open(path)?;
    let file = input.name().to_owned();
    let mut matrices = sneath_matrix::Reader::new(input).accept_missing(true);
    let matrix = matrices.next().expect("a reader gives a matrix or an error")?;
    if matrices.next().transpose()?.is_some() {
        return Err(Error::new("--heatmap takes one matrix, but there are more").in_file(&file));
    }
    Ok((matrix, file))
}
