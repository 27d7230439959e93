//! `upgma`
