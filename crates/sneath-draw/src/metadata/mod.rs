//! What is known of the samples: from a [`Table`] to [`Groups`], and from those to colours.

mod groups;
mod order;
mod palette;
mod table;
mod track;

use std::borrow::Cow;

pub use self::groups::Groups;
pub use self::palette::Palette;
pub use self::table::{Matched, Table};
pub(crate) use self::track::{Key, Track};

/// All that a tree or a network shows besides its own shape and names.
#[derive(Debug, Default)]
pub struct Annotations {
    /// Written above the picture.
    pub title: String,
    /// Columns of text beside the names.
    pub labels: Vec<Groups>,
    /// Further columns, which only a web page shows.
    pub details: Vec<Groups>,
    pub(crate) tracks: Vec<Track>,
}

impl Annotations {
    /// Shows each of `columns` in colour, as a strip or a ring. The first also colours the
    /// branches. Values that `palette` lacks get colours that look like no other in the picture.
    pub fn color_by(&mut self, columns: Vec<Groups>, palette: &Palette) {
        self.tracks = track::share_colors(columns, palette);
    }

    /// `name`, and the labels of its sample.
    pub(crate) fn caption<'a>(&self, mut name: Cow<'a, str>, sample: usize) -> Cow<'a, str> {
        let labels = self.labels.iter().map(|column| column.text(sample));
        for label in labels.filter(|label| !label.is_empty()) {
            name =
                if name.is_empty() { label.to_owned() } else { format!("{name}  {label}") }.into();
        }
        name
    }
}
