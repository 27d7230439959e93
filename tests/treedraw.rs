//! `treedraw`
