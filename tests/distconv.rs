//! `distconv`
