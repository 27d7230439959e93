//! The `nj` tool.
