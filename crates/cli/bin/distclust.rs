//! The `distclust` binary.

fn main() {}
