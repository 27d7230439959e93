//! every_tool
