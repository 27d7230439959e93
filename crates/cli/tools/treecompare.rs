//! The `treecompare` tool.
