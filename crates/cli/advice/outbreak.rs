//! Advice on lists of pairs and on clusters.

use sneath_error::Error;
use sneath_infer::clusters::NoThresholdColumn;
use sneath_matrix::pairs::PartialList;

pub(super) fn advice(error: &Error, tool: &str) -> Option<String> {
    if error.cause() == Some(&NoThresholdColumn) {
        return Some("name each threshold's column, as in -t 7=COLUMN".to_owned());
    }
    let PartialList(coverage) = error.cause()?;
    let advice = match tool {
        "distclust" if coverage.keeps_spanning_tree() && coverage.within.is_some() => {
            "seqdist --max-dist D answers single and complete linkage up to D, --mst alone \
             answers single linkage at every threshold, and a matrix answers all"
        }
        "distclust" => "seqdist --mst answers single linkage, and a matrix every linkage",
        _ => "seqdist writes all pairs if it has no --max-dist, --nearest, --query or --mst",
    };
    Some(advice.to_owned())
}
