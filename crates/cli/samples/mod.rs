//! From the files of samples to their distances, for the tools that read samples.

mod arguments;

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use sneath_error::{Error, Result};
use sneath_io::Input;
use sneath_seq::{Alignment, Distances, Options, Reader, Selection};

pub use arguments::SampleOptions;

use crate::common::Common;
use crate::reporter::Reporter;
use crate::subset::Lists;

/// The poor samples that a warning names.
const NAMED_IN_WARNING: usize = 10;

impl SampleOptions {
    /// The distances of each data set of the input, or those to it from the samples in `query`.
    /// `wanted` holds the choices that are the tool's own.
    pub fn distances(
        &self,
        common: &Common,
        query: Option<&Path>,
        wanted: Options,
        reporter: &Reporter,
    ) -> Result<impl Iterator<Item = Result<Distances>>> {
        let options = Options {
            model: self.model,
            gamma: self.gamma,
            deletion: self.deletion.unwrap_or_default(),
            ambiguous: self.ambiguous.unwrap_or_default(),
            min_overlap: self.min_overlap,
            ..wanted
        };
        let lists = Arc::new(self.subset.read()?);
        let queries = query.map(|path| self.read_queries(path, &lists, reporter)).transpose()?;
        let wanted = Arc::clone(&lists);
        let selection =
            lists.is_given().then(|| Arc::new(move |name: &str| wanted.wants(name)) as _);
        let mut alignments = common.data_sets(move |input| self.reader(input, selection.clone()));
        let mut next = move || {
            let Some(mut alignment) = alignments.next().transpose()? else { return Ok(None) };
            if self.pool {
                alignment = alignments.try_fold(alignment, |pool, more| pool.pooled(&more?))?;
            }
            lists.check_all_met("the input")?;
            let alignment = self.screen(alignment, reporter)?;
            match &queries {
                Some(queries) => Distances::from_queries(queries, alignment, &options).map(Some),
                None => Distances::new(alignment, &options).map(Some),
            }
        };
        Ok(std::iter::from_fn(move || next().transpose()))
    }

    fn reader(&self, input: Input, selection: Option<Selection>) -> Reader {
        let reader = Reader::new(input).data_type(self.data_type).dots(self.dots);
        reader.full_names(self.full_names).transpose(self.transpose).select(selection)
    }

    fn read_queries(
        &self,
        path: &Path,
        lists: &Arc<Lists>,
        reporter: &Reporter,
    ) -> Result<Alignment> {
        let lists = Arc::clone(lists);
        let reader =
            self.reader(Input::open(path)?, Some(Arc::new(move |name| !lists.drops(name))));
        let alignments: Vec<_> = reader.take(2).try_collect()?;
        let only = alignments.into_iter().exactly_one().map_err(|_| {
            Error::new("--query takes one alignment").in_file(&path.display().to_string())
        })?;
        self.screen(only, reporter)
    }

    /// Drops samples with too much missing, or warns of them.
    fn screen(&self, mut alignment: Alignment, reporter: &Reporter) -> Result<Alignment> {
        if alignment.taxa().is_empty() {
            return Err(alignment.error("--keep and --drop leave no sample"));
        }
        if self.ambiguous.is_none() {
            alignment.check_for_heterozygotes()?;
        }
        let known = alignment.known_sites(self.ambiguous.unwrap_or_default());
        let sites = alignment.sites();
        let samples = || alignment.taxa().iter().zip(known.iter().map(|&known| known as usize));
        if let Some(limit) = self.max_missing {
            let is_kept = |known| (sites - known) as f64 / sites as f64 <= limit;
            for (name, known) in samples().filter(|&(_, known)| !is_kept(known)) {
                let lacking = sites - known;
                reporter
                    .note(format_args!("dropped '{name}', which lacks {lacking} of {sites} sites"));
            }
            let keep = samples().map(|(_, known)| is_kept(known)).collect_vec();
            alignment.retain(&keep).map_err(|error| error.help("raise --max-missing"))?;
            return Ok(alignment);
        }
        let median = *known.to_vec().select_nth_unstable(known.len() / 2).1 as usize;
        let poor = samples().filter(|&(_, known)| 2 * known < median).collect_vec();
        if !poor.is_empty() {
            let named = poor.iter().take(NAMED_IN_WARNING);
            let mut names = named.map(|(name, known)| format!("'{name}' ({known})")).join(", ");
            if poor.len() > NAMED_IN_WARNING {
                names += &format!(" and {} more", poor.len() - NAMED_IN_WARNING);
            }
            let message = format!("under half the median of {median} known sites: {names}");
            reporter.warn(alignment.error(message).help("--max-missing drops such samples"));
        }
        Ok(alignment)
    }
}
