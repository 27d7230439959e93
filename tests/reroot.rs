//! `reroot`
