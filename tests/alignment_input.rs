//! alignment_input
