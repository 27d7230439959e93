//! Standard error: messages, warnings and the progress bar.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use sneath_error::printable;
use sneath_io::Progress;

const BAR_DELAY: Duration = Duration::from_secs(1);
const BAR_INTERVAL: Duration = Duration::from_millis(100);

/// Speaks for one tool on standard error.
#[derive(Debug)]
pub struct Reporter {
    /// Library calls count their work here, and the bar shows it.
    pub progress: Progress,
    tool: &'static str,
    quiet: bool,
    bar: OnceLock<ProgressBar>,
}

impl Reporter {
    pub(crate) fn new(tool: &'static str, quiet: bool) -> Self {
        Self { progress: Progress::default(), tool, quiet, bar: OnceLock::new() }
    }

    /// Writes `text`, with any character that could command a terminal spelt out.
    pub fn write(&self, text: impl Display) {
        let text = printable(&text.to_string(), &['\n', '\t']);
        // There is nowhere to report a failure to write to standard error.
        let write = || drop(io::stderr().write_all(text.as_bytes()));
        self.bar.get().map_or_else(write, |bar| bar.suspend(write));
    }

    /// Writes `TOOL: message`, even under `--quiet`.
    pub fn say(&self, message: impl Display) {
        self.write(format_args!("{}: {message}\n", self.tool));
    }

    /// Writes `TOOL: message`, unless `--quiet`.
    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            self.say(message);
        }
    }

    /// Writes `TOOL: warning: message`, unless `--quiet`.
    pub fn warn(&self, message: impl Display) {
        self.note(format_args!("warning: {message}"));
    }

    /// Runs `work`, with a bar if it takes over a second and a person is watching.
    pub(crate) fn showing_progress<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.quiet || !io::stderr().is_terminal() {
            return work();
        }
        std::thread::scope(|scope| {
            let (_working, finished) = mpsc::channel::<()>();
            // If this thread cannot be started, there is no bar.
            let _drawing = std::thread::Builder::new().spawn_scoped(scope, move || {
                let mut wait = BAR_DELAY;
                while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                    self.draw();
                    wait = BAR_INTERVAL;
                }
                self.bar.get().inspect(|bar| bar.finish_and_clear());
            });
            work()
        })
    }

    fn draw(&self) {
        let (stage, done, total) = self.progress.state();
        // A filter that waits for its input leaves the line to the one that is working.
        if done == total {
            self.bar.get().inspect(|bar| bar.finish_and_clear());
            return;
        }
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("{prefix}: {msg} {wide_bar} {percent:>3}%");
            ProgressBar::new(total)
                .with_prefix(self.tool)
                .with_style(style.expect("a valid template"))
        });
        if bar.is_finished() {
            bar.reset();
        }
        bar.set_message(stage);
        bar.set_length(total);
        bar.set_position(done);
    }
}
