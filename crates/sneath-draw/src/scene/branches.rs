//! The lines of a tree: thinner as tips grow in number, and merged where finer than a pixel.

use foldhash::HashSet;
use sneath_tree::NodeId;

use super::canvas::{Canvas, Pen};
use super::{Job, Medium, PAGE};
use crate::clades::Clades;
use crate::colors::Color;
use crate::geometry::Course;

/// On a page, lines are merged past this many tips.
const SEPARATE_TIPS: usize = 20_000;
/// The most lines that merging leaves: under 6 MB of them.
const MOST_LINES: usize = 150_000;
/// A line is left out if so many points along it are all on lines already drawn.
const PROBES: f64 = 12.0;
/// A branch above this share of the tips is drawn more boldly, so that the backbone stands out.
const BACKBONE: f64 = 0.01;

/// Whether what is finer than a pixel is merged.
pub fn merges(job: Job) -> bool {
    job.medium == Medium::Paper && !job.is_named() && job.figure.tip_count() > SEPARATE_TIPS
}

/// Draws the `courses` of each node in a picture whose tips are `pitch` apart and `scale` deep.
pub fn draw<Courses: IntoIterator<Item = Course>>(
    canvas: &mut Canvas,
    job: Job,
    clades: Option<&Clades>,
    (scale, pitch): (f64, f64),
    courses: impl Fn(NodeId) -> Courses,
) {
    let figure = job.figure;
    let fine = (0.7 * pitch).clamp(0.3, 1.3);
    // The backbone of a huge picture would vanish when it is seen whole.
    let bold = fine.max(0.8).max((scale / (2.0 * PAGE)).min(8.0));
    let mut draw = |(node, course)| {
        let share = figure.samples(node).len() as f64 / figure.tip_count() as f64;
        let color = clades.and_then(|clades| clades.color(node)).unwrap_or(Color::INK);
        canvas.line(Pen::line(if share >= BACKBONE { bold } else { fine }, color), course);
    };
    let lines = || {
        let of_node = |node| courses(node).into_iter().map(move |course| (node, course));
        figure.tree.nodes().flat_map(of_node)
    };
    if !merges(job) {
        return lines().for_each(draw);
    }
    let mut pixels = std::iter::successors(Some(0.5), |pixel| Some(pixel * 1.5));
    pixels.find_map(|pixel| visible(lines(), pixel)).into_iter().flatten().for_each(&mut draw);
}

/// The lines that add something to those before them, or `None` if they are too many.
fn visible(
    lines: impl Iterator<Item = (NodeId, Course)>,
    pixel: f64,
) -> Option<Vec<(NodeId, Course)>> {
    let (mut inked, mut kept) = (HashSet::default(), Vec::new());
    for (node, course) in lines {
        let pixels = course.length() / pixel;
        if course.points(pixels.min(PROBES)).any(|point| !inked.contains(&point.square(pixel))) {
            // Twice as many points as pixels miss few of the corners that a slanting line cuts.
            inked.extend(course.points(2.0 * pixels).map(|point| point.square(pixel)));
            kept.push((node, course));
        }
        if kept.len() > MOST_LINES {
            return None;
        }
    }
    Some(kept)
}
