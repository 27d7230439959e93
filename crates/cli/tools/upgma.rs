//! The `upgma` tool.
