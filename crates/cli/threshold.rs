//! A distance that the user gives as a limit.

use std::str::FromStr;

use sneath_io::limits::MAX_DISTANCE;

use crate::values::non_negative;

/// A number, 0 or more, with a hint of what it measures.
#[derive(Clone, Copy, Debug)]
pub struct Threshold {
    pub distance: f64,
    /// Whether it was written as a count of differences would be: `5`, but not `5.0` or `0`.
    pub looks_counted: bool,
}

impl FromStr for Threshold {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let distance = non_negative(text).ok().filter(|&limit| limit < MAX_DISTANCE);
        let distance = distance.ok_or("a threshold is a distance: a number, 0 or more")?;
        let is_digits = text.trim().bytes().all(|byte| byte.is_ascii_digit());
        Ok(Self { distance, looks_counted: is_digits && distance > 0.0 })
    }
}
