//! Supports inside comments, where they stand alone or as one `key=value` among others.

use std::ops::Range;

use crate::Support;

/// The keys under which MrBayes, BEAST, NHX, ASTRAL and FigTree keep a support, best first.
const SUPPORT_KEYS: [&str; 8] =
    ["posterior", "prob", "B", "bootstrap", "support", "localPP", "pp1", "label"];

/// The keys under which MrBayes says more of the same support.
const RESTATEMENTS: [&str; 4] = ["prob_stddev", "prob_range", "prob(percent)", "prob+-sd"];

/// The support that `comments` hold.
pub fn support(comments: &str) -> Option<Support<'_>> {
    let ranked = fields(comments).filter_map(|field| ranked_support(comments, field));
    ranked.min_by_key(|&(rank, _)| rank).map(|(_, support)| support)
}

/// `comments` without the fields that hold supports; `None` if there are none.
pub fn without_supports(comments: &str) -> Option<String> {
    let holds_support = |field: &Range<usize>| {
        ranked_support(comments, field.clone()).is_some()
            || RESTATEMENTS.iter().any(|key| comments[field.clone()].starts_with(key))
    };
    let (mut rest, mut from) = (String::new(), 0);
    for field in fields(comments).filter(holds_support) {
        rest.push_str(&comments[from..field.start]);
        // A separator goes with the field: the one before it, or else the one after.
        from = field.end;
        if rest.ends_with([',', ':', ';']) {
            rest.pop();
        } else if !comments[from..].starts_with(['[', ']']) {
            from += 1;
        }
    }
    let emptied = ["[]", "[&]", "[&&NHX]"].into_iter();
    (from > 0).then(|| emptied.fold(rest + &comments[from..], |text, gone| text.replace(gone, "")))
}

/// The support in one field, with the rank of its key. A bare number comes last.
fn ranked_support(comments: &str, field: Range<usize>) -> Option<(usize, Support<'_>)> {
    let unquoted = |text| str::trim_matches(text, [' ', '"', '\'']);
    let is_alone = comments[..field.start].ends_with('[') && comments[field.end..].starts_with(']');
    let field = &comments[field];
    let (rank, text) = match field.split_once('=') {
        Some((key, text)) => {
            let is_key = |known: &&str| known.eq_ignore_ascii_case(unquoted(key));
            (SUPPORT_KEYS.iter().position(is_key)?, text)
        }
        None => (is_alone.then_some(SUPPORT_KEYS.len())?, field),
    };
    Some((rank, Support::parse(unquoted(text))?))
}

/// The pieces between brackets and separators. A `{list}` or a `"string"` is not cut.
fn fields(comments: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut start, mut braces, mut is_quoted) = (0, 0_usize, false);
    comments.bytes().enumerate().filter_map(move |(at, byte)| {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'{' => braces += 1,
            b'}' => braces = braces.saturating_sub(1),
            b'[' | b']' | b'&' | b',' | b':' | b';' if braces == 0 => {
                return Some(std::mem::replace(&mut start, at + 1)..at);
            }
            _ => {}
        }
        None
    })
}
