//! Balanced minimum evolution.
