//! Comparing matrices.
