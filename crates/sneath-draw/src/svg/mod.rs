//! Trees as SVG, with names as text that can be searched and edited.
//!
//! A picture grows with its tree instead of shrinking its names, so no two names overlap.
//!
//! ```
//! use sneath_draw::svg::{self, Layout, Picture};
//! use sneath_draw::{Figure, Options};
//!
//! let tree = "((A:1,B:2)90:1,C:3);".parse()?;
//! let picture = Picture::new(&Figure::new(&tree, Options::default()), Layout::Circular, None);
//! let mut document = Vec::new();
//! svg::write(&mut document, &[picture])?;
//! assert!(String::from_utf8_lossy(&document).contains(">90</text>"));
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod canvas;
mod keys;
mod labels;
mod radial;
mod rectangular;

use std::io::{self, Write};

use self::canvas::{Canvas, Point};
use crate::Figure;
use crate::palette::Color;

const MARGIN: f64 = 12.0;
const PIXELS_A_STROKE: f64 = 1500.0;
const WIDEST_STROKE: f64 = 8.0;
/// Larger documents declare themselves this large, the most that common renderers take. Being
/// vectors, they lose nothing.
const LARGEST_SIDE: f64 = 32_000.0;

/// The shape of a picture.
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

/// One drawn tree.
#[derive(Debug)]
pub struct Picture {
    /// How many supports were left out for lack of room; never any in the rectangular layout.
    pub crowded_supports: usize,
    body: String,
    stroke_width: f64,
    corner: Point,
    width: f64,
    height: f64,
}

impl Picture {
    /// Draws `figure` with `extent` pixels, or a number that suits it, from root to farthest tip.
    pub fn new(figure: &Figure, layout: Layout, extent: Option<f64>) -> Self {
        let mut canvas = Canvas::default();
        let drawn = match layout {
            Layout::Rectangular => rectangular::draw(&mut canvas, figure, extent),
            Layout::Circular => radial::draw_circular(&mut canvas, figure, extent),
            Layout::Unrooted => radial::draw_unrooted(&mut canvas, figure, extent),
        };
        keys::draw_scale_bar(&mut canvas, figure, drawn.scale);
        keys::draw_legend(&mut canvas, figure);
        // The branches of a huge picture would otherwise vanish when it is seen whole.
        let stroke_width = (drawn.scale / PIXELS_A_STROKE).clamp(1.0, WIDEST_STROKE).floor();
        let corner = canvas.top_left.plus(-MARGIN, -MARGIN);
        let size = canvas.bottom_right.plus(MARGIN - corner.x, MARGIN - corner.y);
        let (width, height) = (size.x.ceil(), size.y.ceil());
        Self {
            crowded_supports: drawn.crowded_supports,
            body: canvas.finish(),
            stroke_width,
            corner,
            width,
            height,
        }
    }
}

/// What a layout reports of its work.
struct Drawn {
    /// Pixels from the root to the farthest tip.
    scale: f64,
    crowded_supports: usize,
}

/// Writes one document that holds `pictures`, each below the last.
pub fn write(out: &mut impl Write, pictures: &[Picture]) -> io::Result<()> {
    let width = pictures.iter().map(|picture| picture.width).fold(1.0, f64::max);
    let height = pictures.iter().map(|picture| picture.height).sum::<f64>().max(1.0);
    let zoom = (LARGEST_SIDE / width.max(height)).min(1.0);
    writeln!(
        out,
        r#"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {width} {height}"
 font-family="Helvetica, Arial, sans-serif" font-size="{}" fill="{}"
 stroke-linecap="round" stroke-linejoin="round" xml:space="preserve">
<rect width="{width}" height="{height}" fill="white"/>"#,
        (width * zoom).ceil(),
        (height * zoom).ceil(),
        canvas::Font::PLAIN.size,
        Color::INK,
    )?;
    let mut top = 0.0;
    for Picture { body, stroke_width, corner, height, .. } in pictures {
        let (x, y) = (-corner.x, top - corner.y);
        writeln!(out, r#"<g transform="translate({x:.0} {y:.0})" stroke-width="{stroke_width}">"#)?;
        writeln!(out, "{body}</g>")?;
        top += height;
    }
    writeln!(out, "</svg>")
}
