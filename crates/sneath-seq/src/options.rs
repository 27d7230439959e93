//! The choices that decide what a distance is.

use sneath_error::{Error, ErrorKind, Result};

use crate::{Alignment, Ambiguous, DataType, Model};

/// The shapes of the gamma distribution that are accepted.
const GAMMA_SHAPES: std::ops::RangeInclusive<f64> = 1e-3..=1e6;

/// Which pairs lose a column in which some sample is missing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Deletion {
    /// Only the pairs of that sample.
    #[default]
    Pairwise,
    /// All of them.
    Complete,
}

/// What becomes of a pair that is saturated or shares too few sites.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Undefined {
    /// An error that names the pair.
    #[default]
    Refuse,
    /// This distance, which may be NaN.
    Value(f64),
}

/// Which way of asking a [`DistanceSource`](sneath_matrix::DistanceSource) is made quick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Access {
    /// Whole rows, as for a matrix.
    #[default]
    Rows,
    /// A few hundred chosen samples at a time, as for a tree without a matrix.
    Chosen,
}

/// How to measure. The default is the usual model with pairwise deletion.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The model, unless it is [`Model::usual`].
    pub model: Option<Model>,
    /// The shape of a gamma distribution of rates among sites.
    pub gamma: Option<f64>,
    /// Which pairs lose a column with missing data.
    pub deletion: Deletion,
    /// What IUPAC codes mean.
    pub ambiguous: Ambiguous,
    /// A pair that shares fewer sites than this, or none, is undefined.
    pub min_overlap: u32,
    /// What becomes of undefined pairs.
    pub undefined: Undefined,
    /// Whether [`DistanceRow::sites`](sneath_matrix::DistanceRow::sites) is wanted. Counts are quicker without.
    pub sites: bool,
    /// Whether [`Distances::replicate`](crate::Distances::replicate) will be called.
    pub bootstrap: bool,
    /// A replicate draws runs of so many neighbouring sites, for those that are linked. 0 is 1.
    pub block: usize,
    /// Whether only some of the rows will be asked for. Genotypes are then held, at two bits a
    /// call, and not counted for all pairs as they are read.
    pub some_rows: bool,
    /// How the distances will be asked for.
    pub access: Access,
    /// The only pairs that will be asked for; by default, all. If an index finds them sooner than
    /// counting every pair, it is made, and whole rows are slow.
    pub wanted: sneath_matrix::pairs::Coverage,
}

impl Options {
    /// The model for `alignment`, if it and the other options suit each other.
    pub(crate) fn checked_model(&self, alignment: &Alignment) -> Result<Model> {
        let data_type = alignment.data_type();
        if alignment.taxa().is_empty() {
            return Err(alignment.error("no sample is left"));
        }
        if self.ambiguous != Ambiguous::Missing && data_type != DataType::Dna {
            let message = format!("only DNA has ambiguity codes, and this is {data_type}");
            return Err(alignment.error(message).because(ErrorKind::Request));
        }
        let data_type = match self.ambiguous {
            Ambiguous::Heterozygous => DataType::Genotypes,
            _ => data_type,
        };
        // A table of bases holds only the variable sites, which no correction suits.
        let is_counted = alignment.is_table() && data_type == DataType::Dna;
        let model =
            self.model.unwrap_or(if is_counted { Model::Count } else { Model::usual(data_type) });
        self.check(model, data_type).map(|()| model).map_err(|error| alignment.origin.blame(error))
    }

    /// Refuses a model that does not suit the data or the other options.
    pub(crate) fn check(&self, model: Model, data_type: DataType) -> Result<()> {
        let choose = |wanted: &dyn Fn(Model) -> bool| match Model::list(|model| {
            model.suits(data_type) && wanted(model)
        }) {
            none if none.is_empty() => format!("no model of {data_type} does"),
            models => format!("choose one of {models}"),
        };
        let error = if !model.suits(data_type) {
            Error::new(format!("{model} is no model of {data_type}, which this is"))
                .help(choose(&|_| true))
        } else if self.gamma.is_some() && !model.takes_gamma() {
            Error::new(format!("{model} does not take gamma rates"))
                .help(choose(&Model::takes_gamma))
        } else if self.gamma.is_some_and(|shape| !GAMMA_SHAPES.contains(&shape)) {
            let (least, most) = GAMMA_SHAPES.into_inner();
            Error::new(format!("the gamma shape must lie between {least} and {most}"))
        } else if self.ambiguous == Ambiguous::Overlap && !model.takes_overlap() {
            Error::new(format!("{model} does not take ambiguity codes that overlap"))
                .help(choose(&Model::takes_overlap))
        } else {
            return Ok(());
        };
        Err(error.because(ErrorKind::Request))
    }
}
