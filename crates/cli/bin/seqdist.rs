//! The `seqdist` binary.

fn main() {}
