//! From a figure or a network to lines, fills and texts at places in pixels. An SVG document and
//! a web page are both made from such a scene, so each layout is written once.

mod branches;
mod canvas;
mod frame;
mod heatmap;
pub mod keys;
mod labels;
mod network;
mod rooted;
mod supports;
#[cfg(test)]
mod tests;
mod unrooted;
mod writing;

pub use self::canvas::Canvas;
pub use self::labels::Spot;
pub use self::writing::Writing;
use crate::Figure;

/// Between a line and its label, in pixels.
const GAP: f64 = 4.0;
/// The least distance between the middles of two names.
const LINE_HEIGHT: f64 = 15.0;
/// Leaves a line for a support between two names.
const SPACED_ROW: f64 = 21.0;
/// The side of a picture that fills a page.
const PAGE: f64 = 800.0;

/// The shape of a tree's picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// The root on the left and a row for each tip. Only this layout shows a heat map.
    #[default]
    Rectangular,
    /// The root in the centre and the names in a ring.
    Circular,
    /// Straight branches that spread at equal angles.
    Unrooted,
}

/// What a scene is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// It is seen as it is drawn, and grows to keep names apart.
    Paper,
    /// It fills a page, and a viewer adds names as it is enlarged.
    Screen,
}

/// A drawn tree or network, without its title and keys.
pub struct Scene {
    pub canvas: Canvas,
    /// Where each tip or circle is.
    pub spots: Vec<Spot>,
    /// Pixels from the root to the farthest tip.
    pub scale: f64,
    /// The pixels that each name has across it.
    pub pitch: f64,
    /// How many times larger than a page it is, and so how much its keys must be enlarged.
    pub unit: f64,
    /// How many supports, or distances and names in a network, found no room.
    pub crowded: usize,
}

impl Scene {
    /// Draws `figure` with `extent` pixels, or a number that suits it, from root to farthest tip.
    pub fn of_tree(figure: &Figure, layout: Layout, medium: Medium, extent: Option<f64>) -> Self {
        let job = Job { figure, medium, extent };
        match layout {
            Layout::Rectangular => rooted::draw_rectangular(job),
            Layout::Circular => rooted::draw_circular(job),
            Layout::Unrooted => unrooted::draw(job),
        }
    }
}

/// What every layout of a tree is given.
#[derive(Clone, Copy)]
struct Job<'a> {
    figure: &'a Figure<'a>,
    medium: Medium,
    extent: Option<f64>,
}

impl Job<'_> {
    /// Whether the names are written now. If not, the picture is the size of a page.
    fn is_named(self) -> bool {
        self.figure.shows_names && self.medium == Medium::Paper
    }

    /// A canvas that is precise enough to keep the tips apart.
    fn canvas(self) -> Canvas {
        Canvas::new(match self.medium {
            Medium::Paper if self.is_named() => 1,
            Medium::Paper => 2,
            Medium::Screen => 4,
        })
    }

    /// The radius of a round picture at which tips that are `wedge` apart have room for their
    /// names, and the radius of its tree.
    fn radii(self, wedge: f64) -> (f64, f64) {
        const USUAL: f64 = 250.0;
        const LEVEL: f64 = 60.0;
        const ROOM_FOR_SUPPORTS: f64 = 1.4;
        let clear = LINE_HEIGHT / wedge;
        let room = if self.figure.shows_supports { ROOM_FOR_SUPPORTS } else { 1.0 };
        let usual = self.figure.depths.width(USUAL, LEVEL).max(clear) * room;
        if self.is_named() {
            (clear, self.extent.unwrap_or(usual))
        } else {
            (0.0, self.extent.unwrap_or(usual.min(PAGE / 2.0)))
        }
    }
}
