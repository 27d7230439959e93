//! The part of a tool's manual that is not about one option.

use std::fmt;

/// The exit statuses of every tool but `ultracheck`.
pub const USUAL_EXIT_STATUS: &str = "0 if done; 2 for bad usage, bad input or a failed write.";

/// The closing sections of `--help` and of the man page. Text is wrapped where it is shown.
#[derive(Debug)]
pub struct Manual {
    /// What the tool reads.
    pub input: &'static str,
    /// What it writes.
    pub output: &'static str,
    /// What its exit statuses mean.
    pub exit_status: &'static str,
    /// What each example does, and its command. A test runs them all in `examples/data`.
    pub examples: &'static [(&'static str, &'static str)],
}

impl Manual {
    /// The headings and text of the sections before the examples.
    pub fn sections(&self) -> [(&'static str, &'static str); 3] {
        [("Input", self.input), ("Output", self.output), ("Exit status", self.exit_status)]
    }
}

impl fmt::Display for Manual {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (heading, text) in self.sections() {
            writeln!(f, "{heading}:\n  {text}\n")?;
        }
        write!(f, "Examples:")?;
        self.examples.iter().try_for_each(|(what, command)| write!(f, "\n  {what}:\n    {command}"))
    }
}
