//! The `treesupport` tool.
