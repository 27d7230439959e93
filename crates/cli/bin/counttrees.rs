//! The `counttrees` binary.

fn main() {}
