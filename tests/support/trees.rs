//! Comparing trees.
