//! The `reroot` binary.

fn main() {}
