//! The `treedraw` tool.
