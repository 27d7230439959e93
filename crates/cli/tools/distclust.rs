//! The `distclust` tool.
