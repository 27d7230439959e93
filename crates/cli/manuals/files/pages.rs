//! Man pages.

use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use itertools::Itertools;

use super::Entry;

/// Set with each release. The day of the build would make every build differ.
const RELEASE_DATE: &str = "2027-01-02";
const SOURCE: &str = concat!("sneath ", env!("CARGO_PKG_VERSION"));
const MANUAL: &str = "Sneath Manual";

/// `mandoc -T lint` wants source lines no longer than this.
const LINE_BYTES: usize = 78;

const CONVENTIONS: [(&str, &str); 4] = [
    (
        "Input",
        "A tool reads its files in order, or standard input if there is none or the name is -. \
        Input is a stream of alignments, matrices or trees, and each gives one result. The format \
        is detected from the content, and gzip, zstd and xz are read directly.",
    ),
    (
        "Output",
        "Results go to standard output, and all else to standard error. With -o FILE, the file is \
        replaced only if the run succeeds. A tool that fails after it has begun to write ends its \
        output with a line that the next tool refuses. The bytes written do not depend on the \
        processor or the number of threads.",
    ),
    (
        "Exit status",
        "0 if done; 1 if ultracheck answers no; 2 for bad usage, bad input or a failed write.",
    ),
    (
        "Environment",
        "SNEATH_SIMD chooses the vector instructions instead of the best that the processor has. \
        NO_COLOR turns colour off.",
    ),
];

const PIPELINES: [(&str, &str); 4] = [
    ("A tree of up to a million samples", "seqtree aln.fasta.zst | reroot --minvar > tree.nwk"),
    ("From an alignment to a rooted tree", "seqdist aln.fasta | nj | reroot --midpoint > tree.nwk"),
    (
        "Draw it with bootstrap supports",
        "seqdist --bootstrap 100 aln.fasta | nj | treesupport | reroot | treedraw",
    ),
    (
        "Cluster an outbreak without a matrix",
        "seqdist -m count --mst core.fasta.gz | distclust -t 5,10,20",
    ),
];

/// The page of one tool, in section 1.
pub fn tool(entry: &Entry) -> String {
    let man = Man::new(entry.command.clone());
    let mut generated = Vec::new();
    let rendered = [Man::render_name_section, Man::render_synopsis_section]
        .into_iter()
        .chain([Man::render_description_section, Man::render_options_section])
        .try_for_each(|render| render(&man, &mut generated));
    rendered.expect("a Vec takes every write");

    let mut rest = Roff::new();
    closing_sections(&mut rest, &entry.sections, entry.examples);
    rest.control("SH", ["SEE ALSO"]).text([bold("sneath"), roman("(7)")]);
    page(entry.name, "1", &(String::from_utf8_lossy(&generated).into_owned() + &rest.to_roff()))
}

/// `sneath(7)`: the tools, and what they have in common.
pub fn overview(entries: &[Entry]) -> String {
    let mut roff = Roff::new();
    let summary = env!("CARGO_PKG_DESCRIPTION");
    roff.control("SH", ["NAME"]).text([roman(format!("sneath - {summary}"))]);
    roff.control("SH", ["DESCRIPTION"]).text([roman(
        "Each tool does one step, from sequences to distances to trees, and pipes join them.",
    )]);
    for Entry { name, command, .. } in entries {
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        roff.control("TP", []).text([bold(*name), roman("(1)")]).text([roman(about)]);
    }
    closing_sections(&mut roff, &CONVENTIONS, &PIPELINES);
    page("sneath", "7", &roff.to_roff())
}

fn closing_sections(roff: &mut Roff, sections: &[(&str, &str)], examples: &[(&str, &str)]) {
    for &(heading, text) in sections {
        roff.control("SH", [heading.to_uppercase().as_str()]).text([roman(text)]);
    }
    roff.control("SH", ["EXAMPLES"]);
    for &(what, command) in examples {
        roff.control("TP", []).text([roman(format!("{what}:"))]);
        roff.control("EX", []).text([roman(command)]).control("EE", []);
    }
}

/// Puts a title on `body` and tidies it as `mandoc -T lint` asks.
fn page(name: &str, section: &str, body: &str) -> String {
    let title = name.to_uppercase();
    let mut page = format!(".TH {title} {section} {RELEASE_DATE} \"{SOURCE}\" \"{MANUAL}\"\n");
    // Each generated part defines a string for the apostrophe, which \(aq replaces.
    let lines = body.lines().map(str::trim_end).filter(|line| !line.contains(".ds Aq"));
    for (previous, line, next) in [""].into_iter().chain(lines).chain([""]).tuple_windows() {
        let line = ascii(&line.replace(r"\*(Aq", r"\(aq"));
        let is_redundant_break = line == ".br" && (previous.is_empty() || next.is_empty());
        match (previous, line.as_str()) {
            _ if is_redundant_break => continue,
            (_, "") if next.is_empty() || next.starts_with(".T") || next.starts_with(".S") => {
                continue;
            }
            (_, "") => page.push_str(".sp"),
            (".EX", _) => page.push_str(&line),
            (".TP", _) => page.push_str(&wrap(&line, " \\\n")),
            _ => page.push_str(&wrap(&line, "\n")),
        }
        page.push('\n');
    }
    page
}

/// Not every formatter reads UTF-8.
fn ascii(line: &str) -> String {
    let escape = |c: char| match c.is_ascii() {
        true => c.to_string(),
        false => format!(r"\[u{:04X}]", u32::from(c)),
    };
    line.chars().map(escape).collect()
}

fn wrap(line: &str, line_break: &str) -> String {
    let mut pieces: Vec<String> = Vec::new();
    for word in line.split(' ').filter(|word| !word.is_empty()) {
        match pieces.last_mut() {
            Some(piece) if piece.len() + word.len() < LINE_BYTES => piece.extend([" ", word]),
            // At the start of a line these would begin a request.
            Some(_) if word.starts_with(['.', '\'']) => pieces.push(format!(r"\&{word}")),
            _ => pieces.push(word.to_owned()),
        }
    }
    pieces.join(line_break)
}
