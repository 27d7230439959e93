//! The distributions that the simulation draws from.

use rand::RngExt;

/// The one source of randomness.
pub type Random = rand_chacha::ChaCha8Rng;

/// Exponential with mean 1.
pub fn exponential(random: &mut Random) -> f64 {
    -(1.0 - random.random::<f64>()).ln()
}

/// Gamma with mean 1 and a whole `shape`.
pub fn gamma(shape: u32, random: &mut Random) -> f64 {
    (0..shape).map(|_| exponential(random)).sum::<f64>() / f64::from(shape)
}

/// Poisson, in time proportional to `mean`.
pub fn poisson(mean: f64, random: &mut Random) -> usize {
    let mut time = 0.0;
    let arrivals = std::iter::repeat_with(|| {
        time += exponential(random);
        time
    });
    arrivals.take_while(|&time| time < mean).count()
}

/// Draws indices in proportion to their weights.
pub struct Weighted {
    cumulative: Vec<f64>,
}

impl Weighted {
    pub fn new(weights: impl IntoIterator<Item = f64>) -> Self {
        let running = weights.into_iter().scan(0.0, |sum, weight| {
            *sum += weight;
            Some(*sum)
        });
        Self { cumulative: running.collect() }
    }

    pub fn draw(&self, random: &mut Random) -> usize {
        let point = random.random::<f64>() * self.cumulative[self.cumulative.len() - 1];
        self.cumulative.partition_point(|&sum| sum < point)
    }
}
