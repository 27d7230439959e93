//! The `ultracheck` tool.
