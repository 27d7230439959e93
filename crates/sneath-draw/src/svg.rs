//! Trees and networks as SVG, with names as text that can be searched and edited.
//!
//! A picture grows with its tree instead of shrinking its names, so no two names overlap. Without
//! names it is the size of a page, and what is finer than a pixel is merged.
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

use std::io::{self, Write};

use crate::geometry::{Bounds, Point};
use crate::layout::ScaleBar;
use crate::letters::Font;
pub use crate::scene::Layout;
use crate::scene::keys::{self, CLEARANCE};
use crate::scene::{Canvas, Medium, Scene};
use crate::{Annotations, Figure, Network};

const MARGIN: f64 = 12.0;
/// Larger documents declare themselves this large, the most that common renderers take. Being
/// vectors, they lose nothing.
const LARGEST_SIDE: f64 = 32_000.0;

/// One drawn tree or network.
#[derive(Debug)]
pub struct Picture {
    /// How many supports were left out for lack of room: never any in a rectangular picture with
    /// names. In a network, how many distances and names.
    pub crowded_supports: usize,
    body: String,
    bounds: Bounds,
}

impl Picture {
    /// Draws `figure` with `extent` pixels, or a number that suits it, from root to farthest tip.
    pub fn new(figure: &Figure, layout: Layout, extent: Option<f64>) -> Self {
        let scene = Scene::of_tree(figure, layout, Medium::Paper, extent);
        Self::with_keys(&scene, &figure.annotations, figure.depths.scale_bar())
    }

    /// Draws `network`.
    pub fn of_network(network: &Network) -> Self {
        Self::with_keys(&Scene::of_network(network, Medium::Paper), &network.annotations, None)
    }

    /// Sets the legend right of the scene, the scale bar below and the title above.
    fn with_keys(scene: &Scene, annotations: &Annotations, bar: Option<ScaleBar>) -> Self {
        let &Scene { ref canvas, scale, unit, crowded, .. } = scene;
        let mut picture =
            Self { crowded_supports: crowded, body: canvas.elements(), bounds: canvas.bounds };
        let (Bounds { top_left, bottom_right }, clearance) = (canvas.bounds, CLEARANCE * unit);
        picture.add(
            &keys::legend(annotations),
            Point { x: bottom_right.x + clearance, ..top_left },
            unit,
        );
        if let Some(ScaleBar { label, depth }) = bar {
            let bar = keys::scale_bar(depth * scale / unit, &label);
            picture.add(&bar, Point { y: bottom_right.y + clearance, ..top_left }, unit);
        }
        picture.add(&keys::title(annotations), top_left.plus(0.0, -1.25 * clearance), unit);
        let Bounds { top_left, bottom_right } = picture.bounds;
        for corner in [top_left, bottom_right] {
            picture
                .bounds
                .cover(Point { x: corner.x.round(), y: corner.y.round() }, (MARGIN * unit).round());
        }
        picture
    }

    fn add(&mut self, key: &Canvas, at @ Point { x, y }: Point, unit: f64) {
        if key.writings.is_empty() {
            return;
        }
        self.body += &format!(
            "<g transform=\"translate({x:.0} {y:.0})scale({unit:.4})\">\n{}</g>\n",
            key.elements()
        );
        for corner in [key.bounds.top_left, key.bounds.bottom_right] {
            self.bounds.cover(at.plus(corner.x * unit, corner.y * unit), 0.0);
        }
    }
}

/// The attributes from which all elements inherit.
pub(crate) fn style() -> String {
    format!(
        r#"font-family="{}" font-size="{}" fill="{}"
 stroke-linecap="round" stroke-linejoin="round" xml:space="preserve""#,
        Font::FAMILY,
        Font::PLAIN.size,
        Font::PLAIN.color,
    )
}

/// Writes one document that holds `pictures`, each below the last.
pub fn write(out: &mut impl Write, pictures: &[Picture]) -> io::Result<()> {
    let width = pictures.iter().map(|picture| picture.bounds.width()).fold(1.0, f64::max);
    let height = pictures.iter().map(|picture| picture.bounds.height()).sum::<f64>().max(1.0);
    let zoom = (LARGEST_SIDE / width.max(height)).min(1.0);
    writeln!(
        out,
        r#"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" viewBox="0 0 {width} {height}"
 {}>
<rect width="{width}" height="{height}" fill="white"/>"#,
        (width * zoom).ceil(),
        (height * zoom).ceil(),
        style(),
    )?;
    let mut top = 0.0;
    for Picture { body, bounds, .. } in pictures {
        let (x, y) = (-bounds.top_left.x, top - bounds.top_left.y);
        writeln!(out, "<g transform=\"translate({x} {y})\">\n{body}</g>")?;
        top += bounds.height();
    }
    writeln!(out, "</svg>")
}
