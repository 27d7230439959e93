//! The `ultracheck` binary.

fn main() {}
