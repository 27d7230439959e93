//! How well distances fit a tree.
