//! The `nj` binary.

fn main() {}
