//! Advice on pictures.

use sneath_draw::DrawCause;
use sneath_error::Error;
use sneath_io::Kind;
use sneath_matrix::pairs::PartialList;

/// Names the options that get round the trouble.
pub fn advice(error: &Error, tool: &str) -> Option<String> {
    if tool == "treedraw" && error.cause::<PartialList>().is_some() {
        return Some("seqdist --mst writes the pairs of a network".to_owned());
    }
    if let ("treedraw", Some(kind)) = (tool, error.cause::<Kind>()) {
        return match kind {
            Kind::Matrix | Kind::Table => {
                Some("--layout network draws distances, and nj makes a tree of them".to_owned())
            }
            Kind::Tree => Some(
                "--layout network and --heatmap take distances; distconv gives those of a tree"
                    .to_owned(),
            ),
            _ => None,
        };
    }
    let advice = match error.cause::<DrawCause>()? {
        DrawCause::UnclearDates => {
            "write dates as year-month-day, or give --unordered COLUMN to colour them as text"
        }
        DrawCause::TooManySamples => "write SVG, or cut out a part with treeedit",
        _ => return None,
    };
    Some(advice.to_owned())
}
