//! The `counttrees` tool.
