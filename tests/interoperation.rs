//! interoperation
