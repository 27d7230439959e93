//! What every stage of one build shares, and its passes over the windows.

use sneath_error::Result;
use sneath_io::Progress;
use sneath_machine::parallel;

use crate::gauge::Gauge;
use crate::patch::Patch;
use crate::relatives::Base;
use crate::shape::Shape;
use crate::windows::Windows;

/// Roughly the nanoseconds that a window takes.
pub(crate) const STEPS_PER_WINDOW: usize = 100_000;

/// The samples that one thread measures against others at a time.
pub(crate) const BATCH: usize = 256;

/// One build.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub gauge: Gauge<'a>,
    /// Only if the samples are near-identical.
    pub base: Option<Base<'a>>,
    /// The ranks below this keep the splits among them.
    pub pinned: usize,
    pub progress: &'a Progress,
}

impl Job<'_> {
    pub fn is_mostly_pinned(&self) -> bool {
        2 * self.pinned > self.gauge.roster.samples.len()
    }

    /// What `work` finds in each window, on all threads. The sizes are those of [`Windows::new`].
    pub fn survey<T: Send>(
        &self,
        shape: &Shape,
        scale: usize,
        leaves: usize,
        work: impl Fn(Patch) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let windows = Windows::new(shape, self.gauge.roster, self.pinned, scale, leaves);
        let work = |&top: &usize| work(Patch::new(&windows, top));
        parallel::map(windows.tops.iter(), STEPS_PER_WINDOW, work).into_iter().collect()
    }

    /// Lets `work` rearrange each window. All see the tree as it was, so their order is of no
    /// consequence.
    pub fn rework(
        &self,
        shape: &mut Shape,
        scale: usize,
        leaves: usize,
        work: impl Fn(&mut Patch) -> Result<()> + Sync,
    ) -> Result<()> {
        let work = |mut patch| work(&mut patch).map(|()| patch.forks());
        let changes = self.survey(shape, scale, leaves, work)?;
        let mut draft = shape.draft();
        changes
            .into_iter()
            .flatten()
            .for_each(|(fork, children)| draft.set_children(fork, children));
        shape.adopt(&draft);
        Ok(())
    }
}
