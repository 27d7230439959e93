//! The `upgma` binary.

fn main() {}
