//! The `distconv` binary.

fn main() {}
