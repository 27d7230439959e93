//! `treesupport`
