//! Progress that is counted only if someone is watching.

use sneath_io::Progress;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Meter<'a>(Option<&'a Progress>);

impl<'a> Meter<'a> {
    pub fn new(progress: impl Into<Option<&'a Progress>>) -> Self {
        Self(progress.into())
    }

    pub fn start(self, stage: &'static str, total: u64) {
        self.0.inspect(|progress| progress.start(stage, total));
    }

    pub fn advance(self, units: u64) {
        self.0.inspect(|progress| progress.advance(units));
    }
}
