//! What may follow a counted data set: PAML users' notes, or trees. Never more sequence.

use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_io::limits::excerpt;
use sneath_io::unfinished::check_not_failed;

use super::Header;
use super::reading::Reading;
use crate::alphabet::GAPS;
use crate::read::form::Form;
use crate::read::text::{first_word, is_blank, is_letters, parse_count, peek_filled_line};

/// Once the notes have begun, a shorter run of residues is taken for a word.
const SHORTEST_RUN: usize = 10;
/// How far past a line its successor is looked for.
const LOOKAHEAD: usize = 256;

/// Consumes all before the next data set.
pub(super) fn skip(input: &mut Input, reading: &Reading) -> Result<()> {
    let Header { taxa, sites, .. } = reading.header;
    let mut shortest = 1;
    while let Some((line, text)) = peek_filled_line(input)? {
        let length = text.len();
        let (text, after) = input.peek(length + LOOKAHEAD)?.split_at(length);
        let (first, rest) = first_word(text);
        let counts = [first, first_word(rest).0].map(|word| parse_count(word).is_some());
        // PHYLIP puts the number of trees above them, and PAML that of taxa too.
        let counts_trees = counts[0] && after.trim_ascii_start().starts_with(b"(");
        if !counts_trees && (counts == [true; 2] || Form::of_title(text).is_some()) {
            break;
        }
        check_not_failed(text).map_err(|error| error.at_line(line))?;
        let is_sequence = |text| is_sequence(text, reading, shortest);
        if !counts_trees && [text, rest, (reading.rule)(text).1].into_iter().any(is_sequence) {
            let text = excerpt(text.trim_ascii());
            return Err(Error::new(format!(
                "the header promises {taxa} sequences of {sites} sites, but {text} follows them"
            ))
            .at_line(line));
        }
        shortest = sites.min(SHORTEST_RUN);
        input.advance(length);
    }
    Ok(())
}

/// Whether `text` is a run of this alignment's characters, or one word as long as a sequence.
fn is_sequence(text: &[u8], reading: &Reading, shortest: usize) -> bool {
    let states = || text.iter().filter(|&&byte| !is_blank(byte));
    let is_known = |&byte: &u8| reading.alphabet[usize::from(byte)] || b"ACGTN".contains(&byte);
    let mut residues = states().filter(|byte| !GAPS.contains(byte)).peekable();
    let is_run =
        residues.peek().is_some() && residues.all(is_known) && states().count() >= shortest;
    let is_one_case =
        !text.iter().any(u8::is_ascii_lowercase) || !text.iter().any(u8::is_ascii_uppercase);
    let (word, rest) = first_word(text);
    is_run
        || (rest.is_empty()
            && word.len() == reading.header.sites
            && is_letters(word)
            && is_one_case)
}
