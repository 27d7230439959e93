//! matrix_input
