use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::place::{Link, centres};
use crate::geometry::Capsule;

/// Forests from stars to chains, with circles and gaps of very different sizes.
fn random_forest(seed: u64, circles: usize) -> (Vec<f64>, Vec<Link>) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let radii = (0..circles).map(|_| 8.0 / random.random_range(0.01_f64..1.0).sqrt()).collect();
    let mut links = Vec::new();
    for b in 1..circles {
        let a = match seed % 5 {
            0 => random.random_range(0..b),
            1 => random.random_range(0..b.min(3)),
            2 => random.random_range(b.saturating_sub(3)..b),
            3 => (b - 1) / 2,
            _ => random.random_range(0..b) / 10 * 10,
        };
        if seed.is_multiple_of(2) || random.random_range(0..20) > 0 {
            links.push(Link { a, b, gap: random.random_range(20.0..120.0) });
        }
    }
    (radii, links)
}

#[test]
fn nothing_crosses_or_touches() {
    for (seed, circles) in (0..100).zip([1, 2, 3, 7, 30, 90, 400].into_iter().cycle()) {
        let (radii, links) = random_forest(seed, circles);
        let at = centres(&radii, &links);
        assert!(at.iter().all(|centre| (centre.x + centre.y).is_finite()));
        let line = |link: &Link| Capsule { from: at[link.a], to: at[link.b], radius: 1.0 };
        for (a, b) in (0..circles).tuple_combinations() {
            assert!(at[a].distance(at[b]) > radii[a] + radii[b] + 2.0, "seed {seed}: {a}, {b}");
        }
        for (first, second) in links.iter().tuple_combinations() {
            let meet = ![first.a, first.b, second.a, second.b].iter().all_unique();
            assert!(meet || !line(first).overlaps(line(second)), "seed {seed}");
        }
        for link @ &Link { a, b, gap } in &links {
            assert!(at[a].distance(at[b]) > radii[a] + radii[b] + gap - 1e-6, "seed {seed}");
            let mut others = (0..circles).filter(|&other| other != a && other != b);
            assert!(
                !others.any(|c| line(link).overlaps(Capsule::disc(at[c], radii[c]))),
                "seed {seed}"
            );
        }
    }
}
