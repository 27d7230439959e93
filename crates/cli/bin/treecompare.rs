//! The `treecompare` binary.

fn main() {}
