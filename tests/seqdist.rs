//! `seqdist`
