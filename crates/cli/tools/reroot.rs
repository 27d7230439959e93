//! The `reroot` tool.
