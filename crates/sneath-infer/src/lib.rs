//! Trees from distances: neighbour joining, linkage, minimum evolution and tree-likeness.

pub mod clusters;
pub mod evolution;
mod forest;
pub mod incomplete;
pub mod likeness;
