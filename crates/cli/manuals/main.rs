//! Writes man pages and shell completions.

fn main() {}
