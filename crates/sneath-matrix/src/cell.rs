//! The number types that a matrix can store.

/// How a distance is stored: `f64`, or `f32` for half the memory. NaN marks a missing one.
pub trait Cell: bytemuck::Pod + PartialOrd + Into<f64> + Send + Sync + std::fmt::Debug {
    /// The gap between 1 and the next storable value.
    const EPSILON: f64;

    /// The nearest storable value.
    fn nearest(value: f64) -> Self;
}

impl Cell for f64 {
    const EPSILON: f64 = f64::EPSILON;

    #[inline(always)]
    fn nearest(value: f64) -> Self {
        value
    }
}

impl Cell for f32 {
    const EPSILON: f64 = f32::EPSILON as f64;

    #[inline(always)]
    fn nearest(value: f64) -> Self {
        value as f32
    }
}
