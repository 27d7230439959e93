//! Advice on trees that do not suit the job.

use sneath_error::Error;
use sneath_tree::Fault;

/// Names the option or the tool that gets round the fault.
pub fn advice(error: &Error, tool: &str) -> Option<String> {
    let advice = match (error.cause::<Fault>()?, tool) {
        (Fault::NoLength, "reroot") => "only an --outgroup can root this tree",
        (Fault::NoLength, "treecompare") => "--metric rf needs none",
        (Fault::NoSupport, _) => "treesupport puts them on a tree",
        (Fault::SameName, _) => "join columns to tell them apart, as in --rename TABLE:species,id",
        (Fault::OtherTaxa, "treecompare") => "--shared uses the names in common",
        (Fault::OtherTaxa, "treesupport") => "treeedit --keep prunes trees to the same tips",
        _ => return None,
    };
    Some(advice.to_owned())
}
