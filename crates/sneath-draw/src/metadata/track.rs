//! Columns in colour. Those of one picture share the colours out, so that no two groups look
//! alike, and the groups that get none are gathered as "other".

use itertools::Itertools;
use sneath_io::dates::is_blank;

use super::groups::Group;
use super::{Groups, Palette};
use crate::colors::{Color, Ramp};

/// An ordered column of up to this many values has a line of the legend for each.
const LISTED_QUANTITIES: usize = 8;
/// The least share of a scale between two of its ticks.
const TICK_SPACING: f64 = 0.2;

/// A column with its colours.
#[derive(Debug)]
pub struct Track {
    pub groups: Groups,
    paint_of_rank: Vec<Paint>,
    ramp: Option<Ramp>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Paint {
    /// A colour with a line in the legend.
    Own(Color),
    /// This share of the way along the track's ramp.
    Graded(f64),
    Other,
    /// The value says that nothing is known.
    Blank,
}

/// A part of a legend.
pub enum Key {
    Swatch(Option<Color>, String),
    /// With values to write along it, each at its share of the way.
    Scale(Ramp, Vec<(f64, String)>),
}

/// Colours `columns`: as `palette` says, then by order, then by size, a column at a time.
pub fn share_colors(columns: Vec<Groups>, palette: &Palette) -> Vec<Track> {
    let mut tracks: Vec<_> =
        columns.into_iter().map(|groups| Track::new(groups, palette)).collect();
    // The first ramp is the richest, and would leave too few colours for groups.
    let has_groups =
        tracks.iter().any(|track| track.groups.ranked.iter().all(|group| group.quantity.is_none()));
    let mut ramps = Ramp::COLUMNS.into_iter().cycle().skip(has_groups.into());
    tracks.iter_mut().for_each(|track| track.grade(&mut ramps));

    let shades = tracks.iter().filter_map(|track| track.ramp).cartesian_product(0..Ramp::LEVELS);
    let own = tracks.iter().flat_map(Track::own_colors).map(|(_, color)| color);
    let taken = own.chain(shades.map(|(ramp, level)| ramp.shade(level))).collect_vec();
    let is_free = |color: &Color| !taken.iter().any(|taken| taken.looks_like(*color));
    let mut free = Color::distinct().filter(is_free).collect_vec().into_iter();
    // Each column's largest group is served before any column's second.
    let claims = tracks.iter().enumerate().map(|(index, track)| {
        (0..track.paint_of_rank.iter().filter(|&&paint| paint == Paint::Other).count())
            .map(move |turn| (turn, index))
    });
    let served = claims.kmerge().take(free.len()).counts_by(|(_, index)| index);
    for (index, track) in tracks.iter_mut().enumerate() {
        let waiting = track.paint_of_rank.iter_mut().filter(|paint| **paint == Paint::Other);
        for (paint, color) in waiting.take(*served.get(&index).unwrap_or(&0)).zip(&mut free) {
            *paint = Paint::Own(color);
        }
    }
    tracks
}

impl Track {
    fn new(groups: Groups, palette: &Palette) -> Self {
        let paint = |Group { name, .. }: &Group| match palette.color(&groups.title, name) {
            Some(color) => Paint::Own(color),
            None if is_blank(name) => Paint::Blank,
            None => Paint::Other,
        };
        Self { paint_of_rank: groups.ranked.iter().map(paint).collect(), groups, ramp: None }
    }

    /// Takes the next of `ramps` if the values have an order and the user gave them no colours.
    fn grade(&mut self, ramps: &mut impl Iterator<Item = Ramp>) {
        let quantities = || self.groups.ranked.iter().map(Group::value);
        let Some((least, most)) = quantities().flatten().minmax().into_option() else { return };
        if least == most || quantities().zip(&self.paint_of_rank).any(is_chosen) {
            return;
        }
        let few = quantities().flatten().take(LISTED_QUANTITIES + 1).sorted_by(f64::total_cmp);
        let few = Some(few.collect_vec()).filter(|few| few.len() <= LISTED_QUANTITIES);
        let Some(ramp) = ramps.next() else { return };
        self.ramp = Some(ramp);
        for (paint, quantity) in self.paint_of_rank.iter_mut().zip(quantities()) {
            let Some(quantity) = quantity else { continue };
            *paint = match &few {
                // Even steps keep a few values apart, however close they are.
                Some(few) => {
                    let step = few.partition_point(|&other| other < quantity);
                    Paint::Own(ramp.shade(step * (Ramp::LEVELS - 1) / (few.len() - 1)))
                }
                None => Paint::Graded((quantity / 2.0 - least / 2.0) / (most / 2.0 - least / 2.0)),
            };
        }
    }

    fn own_colors(&self) -> impl Iterator<Item = (&Group, Color)> {
        self.groups.ranked.iter().zip(&self.paint_of_rank).filter_map(|pair| match pair {
            (group, &Paint::Own(color)) => Some((group, color)),
            _ => None,
        })
    }

    pub fn is_ordered(&self) -> bool {
        self.ramp.is_some()
    }

    pub fn color_of_rank(&self, rank: usize) -> Option<Color> {
        match self.paint_of_rank[rank] {
            Paint::Own(color) => Some(color),
            Paint::Graded(share) => Some(self.ramp?.at(share)),
            Paint::Other => Some(Color::OTHER),
            Paint::Blank => None,
        }
    }

    pub fn color(&self, sample: usize) -> Option<Color> {
        self.color_of_rank(self.groups.rank(sample)?)
    }

    /// The name of a sample's group, if its colour does not tell.
    pub fn name_if_other(&self, sample: usize) -> Option<&str> {
        let rank = self.groups.rank(sample)?;
        (self.paint_of_rank[rank] == Paint::Other).then(|| self.groups.text(sample))
    }

    /// What the colours mean, with the number of samples that have each.
    pub fn legend(&self) -> Vec<Key> {
        let line =
            |color, group: &Group| Key::Swatch(color, format!("{} ({})", group.name, group.size));
        let painted = |wanted| {
            let pairs = self.groups.ranked.iter().zip(&self.paint_of_rank);
            pairs.filter(move |&(_, &paint)| paint == wanted).map(|(group, _)| group)
        };
        let by_quantity = |a: &Group, b: &Group| a.value().partial_cmp(&b.value());
        let own = self.own_colors().sorted_by(|a, b| by_quantity(a.0, b.0).expect("finite"));
        let mut keys = Vec::from_iter(self.scale());
        keys.extend(own.map(|(group, color)| line(Some(color), group)));
        match painted(Paint::Other).collect_vec()[..] {
            [] => {}
            [only] => keys.push(line(Some(Color::OTHER), only)),
            ref groups => {
                let size: usize = groups.iter().map(|group| group.size).sum();
                let text = format!("other: {} groups ({size})", groups.len());
                keys.push(Key::Swatch(Some(Color::OTHER), text));
            }
        }
        keys.extend(painted(Paint::Blank).map(|group| line(None, group)));
        keys
    }

    /// The ramp, with its two ends and some values between them.
    fn scale(&self) -> Option<Key> {
        let graded =
            self.groups.ranked.iter().zip(&self.paint_of_rank).filter_map(|pair| match pair {
                (group, &Paint::Graded(share)) => Some((share, group.quantity?)),
                _ => None,
            });
        let mut ticks: Vec<(f64, String)> = Vec::new();
        for (share, quantity) in graded.sorted_by(|a, b| a.0.total_cmp(&b.0)) {
            let is_clear = ticks.last().is_none_or(|last| share >= last.0 + TICK_SPACING);
            if is_clear && (share == 1.0 || share + TICK_SPACING <= 1.0) {
                ticks.push((share, quantity.text()));
            }
        }
        (!ticks.is_empty()).then_some(Key::Scale(self.ramp?, ticks))
    }
}

fn is_chosen((quantity, paint): (Option<f64>, &Paint)) -> bool {
    quantity.is_some() && matches!(paint, Paint::Own(_))
}
