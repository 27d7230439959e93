//! Advice on reading and measuring samples.

use sneath_error::Error;
use sneath_seq::SampleFault;

pub(super) fn advice(error: &Error, tool: &str) -> Option<String> {
    let or_undefined = |remedy: &str| match tool {
        "seqdist" => format!("{remedy}, or set --undefined to na or a number"),
        _ => remedy.to_owned(),
    };
    let advice = match error.cause()? {
        SampleFault::DoubtfulDots => "say which with --dots same|gap",
        SampleFault::DoubtfulLetters => "say which with --type dna|protein",
        SampleFault::StrayLetter => "write N for an unknown base, or give --type protein",
        SampleFault::DoubtfulZeros => {
            "give --type alleles if it is missing. Binary data hold only 0 and 1, and genotypes \
             are read from VCF"
        }
        SampleFault::NameEndsAtBlank => "--full-names takes the whole header as the name",
        SampleFault::SamplesInColumns => "--transpose takes the columns as samples",
        SampleFault::Distances => "nj and upgma read distances and write a tree",
        SampleFault::Heterozygotes => "say which with --ambiguous heterozygous|missing|overlap",
        SampleFault::NoReferenceCalls => "say which with --absent reference|missing",
        SampleFault::AllFiltered => "--keep-filtered uses those that failed a filter",
        SampleFault::NoSnps => "--variants all uses those that are no SNPs",
        SampleFault::Saturated => return Some(or_undefined("check the alignment, use -m p")),
        SampleFault::FewCompleteSites => {
            return Some(or_undefined(
                "use --deletion pairwise, drop poor samples with --max-missing",
            ));
        }
        SampleFault::NoSharedSites => {
            return Some(or_undefined("drop poor samples with --max-missing"));
        }
        SampleFault::FewSharedSites => {
            return Some(or_undefined("drop poor samples with --max-missing, lower --min-overlap"));
        }
        _ => return None,
    };
    Some(advice.to_owned())
}
