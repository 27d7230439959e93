//! What the script is told of a picture. `viewer/types.d.ts` describes the same.

use serde::Serialize;

use crate::geometry::{Bounds, Point};
use crate::letters::printable;
use crate::scene::{Scene, Spot, Writing};
use crate::{Annotations, Groups};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Data<'a> {
    /// Whether zooming spreads the rows and leaves the depths alone.
    pub stretches: bool,
    /// Whether a place's lead is a way to its name, and not the radius of a circle.
    pub has_leaders: bool,
    /// For the scale bar; 0 if there is none.
    pub length_of_pixel: f64,
    /// Left, top, width and height.
    bounds: [f64; 4],
    pitch: f64,
    places: Vec<Place>,
    notes: Vec<Note<'a>>,
    names: Vec<String>,
    columns: Vec<Column<'a>>,
}

/// A tip or a circle: x, y, angle, lead, caption and samples.
#[derive(Serialize)]
pub struct Place(f32, f32, f32, f32, String, Vec<usize>);

/// Any other text.
#[derive(Serialize)]
struct Note<'a> {
    text: &'a str,
    at: [f32; 3],
    zooms: [f32; 2],
    size: f64,
    color: String,
    bold: bool,
    centred: bool,
}

#[derive(Serialize)]
struct Column<'a> {
    title: &'a str,
    values: Vec<&'a str>,
    /// For each sample, its place among `values`.
    ranks: Vec<Option<usize>>,
}

impl<'a> Data<'a> {
    pub fn new<'b>(
        scene: &'a Scene,
        annotations: &'a Annotations,
        names: impl Iterator<Item = &'b str>,
        places: Vec<Place>,
    ) -> Self {
        let names: Vec<_> = names.map(|name| printable(name).into_owned()).collect();
        let colored = annotations.tracks.iter().map(|track| &track.groups);
        let column = |groups: &'a Groups| Column {
            title: &groups.title,
            values: groups.ranked.iter().map(|group| group.name.as_str()).collect(),
            ranks: (0..names.len()).map(|sample| groups.rank(sample)).collect(),
        };
        let all = colored.chain(&annotations.labels).chain(&annotations.details);
        let bounds @ Bounds { top_left: Point { x, y }, .. } = scene.canvas.bounds;
        Self {
            stretches: false,
            has_leaders: false,
            length_of_pixel: 0.0,
            bounds: [x, y, bounds.width(), bounds.height()],
            pitch: scene.pitch,
            places,
            notes: scene.canvas.writings.iter().map(Note::new).collect(),
            columns: all.map(column).collect(),
            names,
        }
    }
}

impl Place {
    pub fn new(Spot { at, angle, lead }: Spot, caption: String, samples: Vec<usize>) -> Self {
        Self(at.x as f32, at.y as f32, angle as f32, lead as f32, caption, samples)
    }
}

impl<'a> Note<'a> {
    fn new(Writing { text, font, at, angle, is_centred, zooms }: &'a Writing) -> Self {
        Self {
            text,
            at: [at.x, at.y, *angle].map(|value| value as f32),
            // JSON has no infinity.
            zooms: [zooms.start, zooms.end].map(|zoom| zoom.min(1e9) as f32),
            size: font.size,
            color: font.color.to_string(),
            bold: font.is_bold,
            centred: *is_centred,
        }
    }
}
