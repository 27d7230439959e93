//! Writes benchmark workloads.

fn main() {}
