//! `ultracheck`
