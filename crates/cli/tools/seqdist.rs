//! The `seqdist` tool.
