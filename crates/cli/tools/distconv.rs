//! The `distconv` tool.
