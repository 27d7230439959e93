//! The Nexus `DISTANCES` block (Maddison, Swofford and Maddison 1997).

use sneath_error::Result;
use sneath_io::Input;
use sneath_io::limits::excerpt;
use sneath_io::nexus::{self, Scanner, Settings, Spellings};

use super::declared::Words;
use crate::Taxa;
use crate::read::builder::Builder;
use crate::read::shape::Shape;
use crate::read::text::{Extent, Lines, Syntax};

/// What the commands before `MATRIX` declare.
pub(super) struct Header {
    size: usize,
    shape: Shape,
    /// The names, if the rows have no labels.
    taxa: Option<Taxa>,
    spellings: Spellings,
    interleaved: bool,
    missing: u8,
}

/// Reads up to the rows of the next matrix.
pub(super) fn header(input: &mut Input, scanner: &mut Scanner) -> Result<Option<Header>> {
    let (mut dimensions, mut format, mut block) = <(Settings, Settings, usize)>::default();
    while let Some(command) = scanner.next_command(input, &["distances"])? {
        if scanner.blocks_begun() != block {
            (dimensions, format, block) =
                (Settings::default(), Settings::default(), scanner.blocks_begun());
        }
        match command.as_str() {
            "dimensions" => dimensions = nexus::settings(input)?,
            "format" => format = nexus::settings(input)?,
            "matrix" => return interpret(input, &dimensions, &format, scanner.taxa()).map(Some),
            _ => nexus::skip_command(input)?,
        }
    }
    Ok(None)
}

fn interpret(
    input: &Input,
    dimensions: &Settings,
    format: &Settings,
    names: &[String],
) -> Result<Header> {
    let switch = |key: &str, default: bool| match format.get(key) {
        Some(value) => !value.eq_ignore_ascii_case("no"),
        None => default && format.get(&format!("no{key}")).is_none(),
    };
    let invalid =
        |key, value: &str| input.error(format!("{key} cannot be {}", excerpt(value.as_bytes())));
    let size = match dimensions.get("ntax") {
        Some(count) => count.parse().map_err(|_| invalid("NTAX", count))?,
        None if names.is_empty() => {
            return Err(input.error("neither NTAX nor TAXLABELS comes before MATRIX"));
        }
        None => names.len(),
    };
    let diagonal = switch("diagonal", true);
    let shape = match format.get("triangle").unwrap_or("lower").to_lowercase().as_str() {
        "lower" => Shape::Lower { diagonal },
        "upper" => Shape::Upper { diagonal },
        "both" => Shape::Square,
        other => return Err(invalid("TRIANGLE", other)),
    };
    let (labelled, interleaved) = (switch("labels", true), switch("interleave", false));
    if !labelled && interleaved {
        return Err(input.error("an interleaved matrix needs LABELS"));
    }
    if !labelled && names.len() != size {
        return Err(input.error(format!("NTAX is {size}, but there are {} TAXLABELS", names.len())));
    }
    let taxa = (!labelled).then(|| Taxa::from_names(names)).transpose();
    let taxa = taxa.map_err(|error| error.at_line(input.line()))?;
    let missing = format.get("missing").and_then(|symbol| symbol.bytes().next()).unwrap_or(b'?');
    Ok(Header { size, shape, taxa, spellings: Spellings::new(names), interleaved, missing })
}

/// Reads the rows and the `;` after them.
pub(super) fn read(input: Input, header: Header, builder: &mut Builder) -> Result<Input> {
    let Header { size, shape, taxa, spellings, interleaved, missing } = header;
    builder.check_size(size).map_err(|error| error.at_line(input.line()))?;
    let mut words =
        Words::new(Lines::new(input, Extent::Until(b';'), Syntax { missing, ..Syntax::WORDS }));
    words.spellings = spellings;
    let labelled = taxa.is_none();
    builder.taxa = taxa.unwrap_or_default();
    let mut input = match interleaved {
        true => words.read_pages(shape, size, builder)?,
        false => words.read_rows(shape, size, labelled, builder)?,
    };
    nexus::skip_command(&mut input)?;
    Ok(input)
}
