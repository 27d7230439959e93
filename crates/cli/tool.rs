//! What every tool does around its own work: arguments, output, messages and the exit status.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use sneath_error::Result;

use crate::abrupt::{self, FAILURE};
use crate::advice::advised;
use crate::common::Common;
use crate::help::Manual;
use crate::output::Output;
use crate::reporter::Reporter;

/// One filter: its options, its manual and its work.
pub trait Tool: clap::Parser {
    /// The name of the binary.
    const NAME: &str;

    /// The sections of `--help` and the man page that follow the options.
    const MANUAL: Manual;

    /// The options that all tools share.
    fn common(&self) -> &Common;

    /// Whether the tool would wait for standard input although no `-` asks it to.
    fn defaults_to_stdin(&self) -> bool {
        self.common().files.is_empty()
    }

    /// Does the work. Only `ultracheck` has an exit status other than success to return.
    fn run(&self, out: &mut Output, reporter: &Reporter) -> Result<ExitCode>;

    /// The whole command line, from which help, man pages and completions all come.
    fn definition() -> clap::Command {
        let command = Self::command().name(Self::NAME).version(env!("CARGO_PKG_VERSION"));
        command.max_term_width(100).after_long_help(Self::MANUAL.to_string())
    }
}

/// The `main` function of the tool `T`.
pub fn main<T: Tool>() -> ExitCode {
    abrupt::report_as(T::NAME);
    let mut definition = T::definition();
    let matches = definition.try_get_matches_from_mut(std::env::args_os());
    let tool = match matches.and_then(|matches| T::from_arg_matches(&matches)) {
        Ok(tool) => tool,
        Err(help) if !help.use_stderr() => help.exit(),
        // It quotes the arguments, which may hold anything.
        Err(usage) => {
            Reporter::new(T::NAME, false).write(usage.render());
            return ExitCode::from(FAILURE);
        }
    };
    if tool.defaults_to_stdin() && io::stdin().is_terminal() {
        Reporter::new(T::NAME, false).write(definition.render_help());
        return ExitCode::from(FAILURE);
    }
    let reporter = Reporter::new(T::NAME, tool.common().quiet);
    match reporter.showing_progress(|| run(&tool, &reporter)) {
        Ok(status) => status,
        Err(error) if error.io_kind() == Some(io::ErrorKind::BrokenPipe) => ExitCode::SUCCESS,
        Err(error) => {
            reporter.say(advised(error, T::NAME));
            ExitCode::from(FAILURE)
        }
    }
}

fn run<T: Tool>(tool: &T, reporter: &Reporter) -> Result<ExitCode> {
    tool.common().share_machine();
    let mut out = Output::create(tool.common().output.as_deref())?;
    match tool.run(&mut out, reporter) {
        Ok(status) => out.commit().map(|()| status),
        Err(error) => {
            out.abandon(T::NAME);
            Err(error)
        }
    }
}
