//! `treecompare`
