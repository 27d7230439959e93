//! `counttrees`
