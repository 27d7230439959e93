//! Putting the samples of one alignment below those of another.

use sneath_error::Result;
use sneath_io::limits::excerpt;

use super::{Alignment, Band, FIRST_LABEL, Residues, Word};
use crate::DataType;
use crate::alphabet::{ABSENT, MISSING, Symbol};

impl Alignment {
    /// Adds the samples of `more`, in time that does not grow with those already here. The loci of
    /// tables are matched by name.
    ///
    /// ```
    /// use sneath_seq::Alignment;
    ///
    /// let old = Alignment::from_sequences(&["a", "b"], &["ACGT", "ACGA"], None)?;
    /// let all = old.pooled(Alignment::from_sequences(&["c"], &["TCGA"], None)?)?;
    /// assert_eq!(all.taxa().len(), 3);
    /// # Ok::<(), sneath_error::Error>(())
    /// ```
    pub fn pooled(mut self, mut more: Self) -> Result<Self> {
        self.reconcile(&mut more)?;
        self.append_rows(&more)?;
        for name in more.taxa.iter() {
            if self.taxa.index_of(name).is_some() {
                let message = format!("duplicate name '{name}': an earlier data set has it too");
                return Err(more.error(message).help("each sample needs its own"));
            }
            self.taxa.push(name.as_bytes()).map_err(|error| more.origin.blame(error))?;
        }
        Ok(self)
    }

    /// Gives `more` and this one type and one layout, if they can have them.
    pub(crate) fn reconcile(&mut self, more: &mut Self) -> Result<()> {
        match (self.data_type, more.data_type) {
            // A few profiles may hold no allele but 1, and so have passed for binary.
            (DataType::Alleles, DataType::Binary) if more.is_table() => more.make_alleles(),
            (DataType::Binary, DataType::Alleles) if self.is_table() => self.make_alleles(),
            (ours, theirs) if ours != theirs => {
                let file = &self.origin.file;
                return Err(more.error(format!("this is {theirs}, but {file} is {ours}")));
            }
            _ if self.is_table() != more.is_table() => {
                self.pack_table();
                more.pack_table();
            }
            _ => {}
        }
        Ok(())
    }

    /// Puts the rows of `more`, once reconciled, below these. Its names are not added.
    pub(crate) fn append_rows(&mut self, more: &Self) -> Result<()> {
        self.known = Default::default();
        if self.is_table() {
            return self.append_table(more);
        }
        if more.sites != self.sites {
            let (theirs, ours, file) = (more.sites, self.sites, &self.origin.file);
            let message =
                format!("the sequences have {theirs} sites, but those of {file} have {ours}");
            return Err(more.error(message).help("align both to the same reference"));
        }
        for bands in self.bands.iter_mut().zip(&more.bands) {
            if let (Band::Residues(ours), Band::Residues(theirs)) = bands {
                let words = (self.taxa.len()..).zip(theirs.words(more.taxa.len()));
                words.for_each(|(sample, word)| ours.set(sample, word));
            }
        }
        Ok(())
    }

    fn append_table(&mut self, more: &Self) -> Result<()> {
        if let Some(locus) = self.labels.loci.symmetric_difference(&more.labels.loci).next() {
            let (locus, file) = (excerpt(locus), &self.origin.file);
            let message = format!("the locus {locus} is in only one of this file and {file}");
            return Err(more.error(message).help("call both with the same scheme"));
        }
        let renamed: Vec<Symbol> = more.labels.alleles().map(|l| self.labels.symbol(l)).collect();
        let rename = |&allele: &Symbol| {
            allele.checked_sub(FIRST_LABEL).map_or(allele, |label| renamed[label as usize])
        };
        let theirs: Vec<_> = more.bands.iter().flat_map(Band::loci).collect();
        let places = self.labels.loci.iter().flat_map(|name| more.labels.loci.get_index_of(name));
        for (ours, place) in self.bands.iter_mut().flat_map(Band::loci_mut).zip(places) {
            ours.extend(theirs[place].iter().map(rename));
        }
        Ok(())
    }

    fn make_alleles(&mut self) {
        (self.data_type, self.known) = (DataType::Alleles, Default::default());
        let calls = self.bands.iter_mut().flat_map(Band::loci_mut).flatten();
        calls.filter(|call| **call == ABSENT).for_each(|call| *call = MISSING);
    }

    /// Turns a table of bases, or of 0 and 1, into bit planes. Its loci lose their names.
    pub(crate) fn pack_table(&mut self) {
        if !self.is_table() || self.data_type == DataType::Alleles {
            return;
        }
        for band in &mut self.bands {
            let mut words = vec![Word::default(); band.loci()[0].len()];
            for (column, locus) in band.loci().iter().enumerate() {
                for (Word(planes), &symbol) in words.iter_mut().zip(locus) {
                    for (bit, plane) in planes.iter_mut().enumerate() {
                        *plane |= u64::from(symbol >> bit & 1) << column;
                    }
                }
            }
            *band = Band::Residues(Residues::from_words(words.into_iter()));
        }
        self.labels = Default::default();
    }
}
