//! One web page that needs no network: zoom, pan, search by name, metadata on hover, save as SVG.
//!
//! The page holds the shapes of each picture as SVG and its texts as JSON. The script in `viewer/`
//! moves the shapes, and writes the texts that have room.
//!
//! ```
//! use sneath_draw::html::{self, View};
//! use sneath_draw::{Figure, Options, svg::Layout};
//!
//! let tree = "((A:1,B:2)90:1,C:3);".parse()?;
//! let view = View::new(&Figure::new(&tree, Options::default()), Layout::Rectangular, None)?;
//! let mut page = Vec::new();
//! html::write(&mut page, &[view])?;
//! assert!(page.starts_with(b"<!DOCTYPE html>"));
//! # Ok::<(), sneath_error::Error>(())
//! ```

mod data;

use std::io::{self, Write};

use sneath_error::{Error, Result};

use self::data::{Data, Place};
use crate::letters::{escaped, printable};
use crate::scene::{Layout, Medium, Scene, keys};
use crate::{Annotations, DrawCause, Figure, Network, svg};

/// The most samples in a view. A page keeps every one, where an SVG can merge them.
pub const MAX_SAMPLES: usize = 200_000;

const HEAD: &str = include_str!("../../viewer/head.html");
const SCRIPTS: [&str; 5] = [
    include_str!("../../viewer/camera.js"),
    include_str!("../../viewer/texts.js"),
    include_str!("../../viewer/save.js"),
    include_str!("../../viewer/viewer.js"),
    include_str!("../../viewer/controls.js"),
];

/// One tree or network of a page.
#[derive(Debug)]
pub struct View {
    title: String,
    shapes: String,
    legend: String,
    json: String,
}

impl View {
    /// Draws `figure` with `extent` pixels, or a number that suits it, from root to farthest tip.
    pub fn new(figure: &Figure, layout: Layout, extent: Option<f64>) -> Result<Self> {
        check_size(figure.tip_count())?;
        let scene = Scene::of_tree(figure, layout, Medium::Screen, extent);
        let place = |(sample, tip): (usize, _)| {
            Place::new(
                scene.spots[sample],
                figure.annotations.caption(figure.label(tip), sample).into(),
                vec![sample],
            )
        };
        let places = figure.tree.tips().enumerate().map(place).collect();
        let mut data = Data::new(&scene, &figure.annotations, figure.tree.names(), places);
        data.stretches = layout == Layout::Rectangular;
        data.has_leaders = true;
        data.length_of_pixel = figure.depths.length().map_or(0.0, |length| length / scene.scale);
        Ok(Self::of(&scene, &figure.annotations, &data))
    }

    /// Draws `network`.
    pub fn of_network(network: &Network) -> Result<Self> {
        check_size(network.taxa.len())?;
        let scene = Scene::of_network(network, Medium::Screen);
        let place = |(&spot, samples): (_, &Vec<usize>)| {
            let caption = network.options.shows_names().then(|| network.caption(samples));
            Place::new(spot, caption.unwrap_or_default(), samples.clone())
        };
        let places = scene.spots.iter().zip(&network.members).map(place).collect();
        let data = Data::new(&scene, &network.annotations, network.taxa.iter(), places);
        Ok(Self::of(&scene, &network.annotations, &data))
    }

    fn of(scene: &Scene, annotations: &Annotations, data: &Data) -> Self {
        let json = serde_json::to_string(data).expect("lists, numbers and texts are JSON");
        Self {
            title: escaped(&printable(&annotations.title)).into_owned(),
            shapes: scene.canvas.shapes(),
            legend: keys::legend(annotations).elements(),
            // Without this sign, no name can end the script element or start a comment in it.
            json: json.replace('<', "\\u003c"),
        }
    }
}

fn check_size(samples: usize) -> Result<()> {
    if samples <= MAX_SAMPLES {
        return Ok(());
    }
    let message =
        format!("a web page holds at most {MAX_SAMPLES} samples, but there are {samples}");
    Err(Error::new(message).because(DrawCause::TooManySamples))
}

/// Writes one page, with a menu of `views` if there are several.
pub fn write(out: &mut impl Write, views: &[View]) -> io::Result<()> {
    let title = views.first().map(|view| view.title.as_str()).filter(|title| !title.is_empty());
    out.write_all(HEAD.replace("TITLE", title.unwrap_or("Tree")).as_bytes())?;
    for View { title, shapes, legend, json } in views {
        writeln!(
            out,
            r#"<template><svg xmlns="http://www.w3.org/2000/svg" {}>
<rect width="100%" height="100%" fill="white"/>
<g class="shapes">
{shapes}</g>
<g class="marks"></g><g class="texts"></g>
<g class="keys"><rect fill="white" fill-opacity="0.9"/><g class="legend">
{legend}</g></g>
<text class="title" x="16" y="26" font-size="18" font-weight="bold">{title}</text>
</svg><script type="application/json">{json}</script></template>"#,
            svg::style(),
        )?;
    }
    writeln!(out, "<script>\n{}</script>\n</body>\n</html>", SCRIPTS.concat())
}
