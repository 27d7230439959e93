//! The `treedraw` binary.

fn main() {}
