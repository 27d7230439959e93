//! The `treesupport` binary.

fn main() {}
