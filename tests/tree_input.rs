//! tree_input
