//! Scenes are judged by the paths that they write, with no use of their own index of obstacles.

use std::f64::consts::{PI, TAU};

use foldhash::HashSet;
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneath_tree::Tree;

use super::{Layout, Medium, Scene, Writing};
use crate::geometry::{Course, Point};
use crate::{Figure, Options};

const LAYOUTS: [Layout; 3] = [Layout::Rectangular, Layout::Circular, Layout::Unrooted];

fn random_tree(seed: u64, tips: usize) -> Tree {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut parts = (0..tips).map(|tip| format!("tip{tip}")).collect_vec();
    while parts.len() > 1 {
        let mut branch = || {
            let part = parts.swap_remove(random.random_range(0..parts.len()));
            format!("{part}:{:.3}", random.random_range(0.0_f64..1.0).powi(3))
        };
        let joined = format!("({},{})100", branch(), branch());
        parts.push(joined);
    }
    format!("{};", parts[0]).parse().unwrap()
}

/// Points at most `step` apart along every line of a scene.
fn ink(scene: &Scene, step: f64) -> Vec<Point> {
    let (mut points, mut from) = (Vec::new(), Point::ORIGIN);
    for element in scene.canvas.shapes().lines() {
        let path = element.rsplit('"').nth(1).unwrap();
        for (command, numbers) in
            path.matches(['M', 'L', 'A']).zip(path.split(['M', 'L', 'A']).skip(1))
        {
            let numbers = numbers.split(' ').map(|number| number.parse().unwrap()).collect_vec();
            let [.., x, y] = numbers[..] else { unreachable!() };
            let (to, centre) = (Point { x, y }, Point::ORIGIN);
            let turn = (centre.direction(to) - centre.direction(from) + PI).rem_euclid(TAU) - PI;
            let start = centre.direction(from);
            let course = match command {
                "M" => Course::Straight(to, to),
                "L" => Course::Straight(from, to),
                _ => Course::Arc { centre, radius: numbers[0], from: start, to: start + turn },
            };
            points.extend(course.points(course.length() / step));
            from = to;
        }
    }
    points
}

/// Whether a point is within the box of a text's capitals.
fn covers(writing: &Writing, Point { x, y }: Point) -> bool {
    let (x, y, (sin, cos)) = (x - writing.at.x, y - writing.at.y, writing.angle.sin_cos());
    (y * cos - x * sin).abs() < 0.36 * writing.font.size
        && (0.0..writing.font.width(&writing.text)).contains(&(x * cos + y * sin))
}

#[test]
fn supports_touch_no_line_and_no_text() {
    for (seed, layout, hide_names) in itertools::iproduct!(0..4, LAYOUTS, [false, true]) {
        let tree = random_tree(seed, [5, 20, 60, 120][seed as usize]);
        let figure = Figure::new(&tree, Options { hide_names, ..Options::default() });
        let scene = Scene::of_tree(&figure, layout, Medium::Paper, None);
        let (writings, ink) = (&scene.canvas.writings, ink(&scene, 2.0));
        let supports = writings.iter().filter(|writing| writing.text == "100").collect_vec();
        assert!(
            !supports.is_empty() && supports.len() + scene.crowded == figure.supports().count()
        );
        assert!(scene.crowded == 0 || hide_names || layout != Layout::Rectangular);
        for support in supports {
            let others = writings.iter().filter(|&other| !std::ptr::eq(other, support));
            let letters = others
                .map(Writing::ends)
                .flat_map(|[from, to]| Course::Straight(from, to).points(20.0));
            let mut near = ink
                .iter()
                .copied()
                .chain(letters)
                .filter(|point| point.distance(support.at) < 30.0);
            assert!(
                !near.any(|point| covers(support, point)),
                "seed {seed}, {layout:?}: {support:?}"
            );
        }
    }
}

#[test]
fn merging_loses_nothing_that_can_be_seen() {
    let tree = random_tree(1, 30_000);
    let figure = Figure::new(&tree, Options { overview: true, ..Options::default() });
    for layout in LAYOUTS {
        let [merged, whole] = [Medium::Paper, Medium::Screen]
            .map(|medium| Scene::of_tree(&figure, layout, medium, None));
        let lines = |scene: &Scene| scene.canvas.shapes().matches('M').count();
        assert!(lines(&merged) < lines(&whole) * 2 / 3, "{layout:?}");
        let inked: HashSet<_> =
            ink(&merged, 0.5).into_iter().map(|point| point.square(1.0)).collect();
        let is_near_ink = |(x, y)| {
            (x - 1..=x + 1).cartesian_product(y - 1..=y + 1).any(|square| inked.contains(&square))
        };
        assert!(
            ink(&whole, 2.0).into_iter().all(|point| is_near_ink(point.square(1.0))),
            "{layout:?}"
        );
    }
}
