//! The choice of vector instructions, made once at run time.

use std::sync::LazyLock;

use fearless_simd::Level;

/// The environment variable that picks a level by name instead of the best one.
pub const LEVEL_VARIABLE: &str = "SNEATH_SIMD";

/// The level that kernels run at: the best this CPU has, unless [`LEVEL_VARIABLE`] names another
/// of [`levels`].
#[inline]
pub fn level() -> Level {
    static CHOSEN: LazyLock<Level> = LazyLock::new(|| {
        let wanted = std::env::var(LEVEL_VARIABLE).unwrap_or_default();
        let named = levels().into_iter().find(|(name, _)| *name == wanted);
        named.map_or_else(Level::new, |(_, level)| level)
    });
    *CHOSEN
}

/// Every level that this CPU can run, by name, the slowest first.
pub fn levels() -> Vec<(&'static str, Level)> {
    let candidates = [
        ("portable", Some(Level::fallback())),
        #[cfg(target_arch = "x86_64")]
        ("sse2", Level::new().as_sse2().map(Level::Sse2)),
        #[cfg(target_arch = "x86_64")]
        ("sse4.2", Level::new().as_sse4_2().map(Level::Sse4_2)),
        #[cfg(target_arch = "x86_64")]
        ("avx2", Level::new().as_avx2().map(Level::Avx2)),
        #[cfg(target_arch = "x86_64")]
        ("avx512", Level::new().as_avx512().map(Level::Avx512)),
        #[cfg(target_arch = "aarch64")]
        ("neon", Level::new().as_neon().map(Level::Neon)),
    ];
    candidates.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}
