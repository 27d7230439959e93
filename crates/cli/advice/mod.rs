//! What a user can do about an error. The libraries know no option and no tool, so the words for
//! those are added here, by the error's cause: one module for each crate.

mod draw;
mod inference;
mod input;
mod outbreak;
mod samples;
mod seqtree;
mod trees;

use sneath_error::Error;

/// Each takes an error and the name of the tool that met it.
const ADVISERS: &[fn(&Error, &str) -> Option<String>] = &[
    draw::advice,
    input::advice,
    trees::advice,
    outbreak::advice,
    samples::advice,
    seqtree::advice,
    inference::advice,
];

/// `error` with the advice that suits `tool`, if there is any.
pub fn advised(error: Error, tool: &str) -> Error {
    match ADVISERS.iter().find_map(|adviser| adviser(&error, tool)) {
        Some(advice) => error.help(advice),
        None => error,
    }
}
