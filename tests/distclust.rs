//! `distclust`
