//! Trees from distances: neighbour joining, linkage, minimum evolution and tree-likeness.
