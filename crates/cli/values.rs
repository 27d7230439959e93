//! Parsers for the option values that several tools take.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sneath_infer::linkage::Linkage;

/// Reads the name of one of `choices`.
pub fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name)).try_map(move |wanted| {
        let named = choices.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&wanted));
        named.map(|(_, choice)| choice).ok_or("no such choice")
    })
}

/// Reads the name of a linkage.
pub fn linkage() -> impl TypedValueParser<Value = Linkage> {
    one_of(Linkage::ALL.map(|linkage| (linkage.name(), linkage)))
}

/// Reads a finite number that is 0 or more; -0 is 0.
pub fn non_negative(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number));
    number.map(f64::abs).ok_or("expected a number, 0 or more")
}
