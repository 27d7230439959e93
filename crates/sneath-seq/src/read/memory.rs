//! Alignments from slices in memory.

use sneath_error::{Error, ErrorKind, Origin, Result};
use sneath_machine::parallel::map_ordered;
use sneath_matrix::Taxa;

use super::builder::Builder;
use super::{Dots, Hints};
use crate::DataType;
use crate::alignment::{Alignment, Labels, MAX_SITES};

/// The letters that one thread encodes at a time.
const JOB_LETTERS: usize = 1 << 18;

impl Alignment {
    /// Aligned sequences of letters, or of 0 and 1, with the checks that files get. Their type is
    /// detected unless it is given. Dots are gaps.
    ///
    /// ```
    /// use sneath_seq::{Alignment, DataType};
    ///
    /// let alignment = Alignment::from_sequences(&["a", "b"], &["ACGT", "AC-A"], None)?;
    /// assert_eq!((alignment.sites(), alignment.data_type()), (4, DataType::Dna));
    /// assert!(Alignment::from_sequences(&["a", "b"], &["ACGT", "AC"], None).is_err());
    /// # Ok::<(), sneath_error::Error>(())
    /// ```
    pub fn from_sequences(
        names: &[impl AsRef<str> + Sync],
        sequences: &[impl AsRef<[u8]> + Sync],
        data_type: Option<DataType>,
    ) -> Result<Self> {
        check_counts(names.len(), sequences.len())?;
        let mut builder =
            Builder::new(Hints { data_type, dots: Some(Dots::Gap), ..Hints::default() });
        let (encoder, first) = builder.start_stripe(sequences[0].as_ref());
        let mut names = names.iter().map(|name| name.as_ref().as_bytes());
        let mut push = |encoded: Vec<_>| {
            let mut named = encoded.into_iter().zip(&mut names);
            named.try_for_each(|(encoded, name)| builder.push(name, encoded, |_| None))
        };
        push(vec![first])?;
        let jobs = sequences[1..].chunks(JOB_LETTERS.div_ceil(encoder.sites()));
        map_ordered(
            jobs.map(|job| Ok(job.iter().map(AsRef::as_ref))),
            |job| {
                let mut buffer = Vec::new();
                Ok(job.map(|text| encoder.encode(text, &mut buffer)).collect())
            },
            push,
        )?;
        builder.finish(origin("sequences"))
    }

    /// Allele profiles: for each sample, a number for each locus, with 0 where it has no call.
    /// The loci are named by their places, from 1.
    ///
    /// ```
    /// let profiles = sneath_seq::Alignment::from_profiles(&["a", "b"], &[[1, 7, 2], [1, 0, 3]])?;
    /// assert_eq!(profiles.known_sites(Default::default()), [3, 2]);
    /// # Ok::<(), sneath_error::Error>(())
    /// ```
    pub fn from_profiles(
        names: &[impl AsRef<str>],
        profiles: &[impl AsRef<[u32]>],
    ) -> Result<Self> {
        check_counts(names.len(), profiles.len())?;
        let taxa = Taxa::from_names(names.iter().map(AsRef::as_ref))?;
        let loci = profiles[0].as_ref().len();
        if !(1..=MAX_SITES).contains(&loci) {
            return Err(Error::new(format!("a profile must have 1 to {MAX_SITES} loci")));
        }
        let mut labels = Labels::default();
        labels.loci.extend((1..=loci).map(|locus| locus.to_string().into_bytes().into()));
        let (mut grid, mut symbols) = (super::table::Grid::new(loci), Vec::new());
        for (name, profile) in taxa.iter().zip(profiles) {
            let (found, first) = (profile.as_ref().len(), &taxa[0]);
            if found != loci {
                return Err(Error::new(format!(
                    "'{name}' has {found} loci, but '{first}' has {loci}"
                )));
            }
            symbols.clear();
            symbols.extend(profile.as_ref().iter().map(|&allele| labels.symbol_of_number(allele)));
            grid.push(&symbols);
        }
        let bands = grid.into_bands(false, |symbol| symbol);
        Ok(Self::new(taxa, loci, DataType::Alleles, bands, labels, origin("profiles")))
    }
}

fn check_counts(names: usize, samples: usize) -> Result<()> {
    let message = match (names, samples) {
        (0, 0) => "there is no sample".to_owned(),
        _ if names != samples => format!("there are {names} names for {samples} samples"),
        _ => return Ok(()),
    };
    Err(Error::new(message).because(ErrorKind::Request))
}

fn origin(what: &str) -> Origin {
    Origin { file: what.into(), number: 1 }
}
