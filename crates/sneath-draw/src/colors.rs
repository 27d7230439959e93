//! Colours, judged in the Oklab space, in which equal distances look about equally different.

use std::fmt;

use color::{Oklab, OpaqueColor, Srgb};

/// Colours nearer than this in Oklab are hard to match to a legend.
const ALIKE: f32 = 0.09;

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Color(pub [u8; 3]);

impl Color {
    pub const INK: Self = Self::hex(0x22_22_22);
    pub const GREY: Self = Self::hex(0x66_66_66);
    pub const FAINT: Self = Self::hex(0xbb_bb_bb);
    pub const WHITE: Self = Self::hex(0xff_ff_ff);
    /// Of the groups that are too small to have a colour of their own.
    pub const OTHER: Self = Self::hex(0xb4_b4_b4);

    /// No two look alike. The first six are Okabe and Ito's, for colour-blind readers.
    pub fn distinct() -> impl Iterator<Item = Self> {
        #[rustfmt::skip]
        const COLORS: [u32; 18] = [
            0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x6a3d9a, 0x8c510a, 0x9bd14a,
            0xd9117f, 0x14591d, 0xf5e11b, 0x7d0b2e, 0x4fe8d4, 0x14206e, 0x9d6bff, 0x858a00, 0xffb8c2,
        ];
        COLORS.into_iter().map(Self::hex)
    }

    const fn hex(value: u32) -> Self {
        let [_, red, green, blue] = value.to_be_bytes();
        Self([red, green, blue])
    }

    /// Reads a colour as CSS writes it, or six hexadecimal digits. One that is partly transparent
    /// is taken as it looks on white.
    pub fn parse(text: &str) -> Option<Self> {
        let bare = || color::parse_color(&format!("#{text}")).ok().filter(|_| text.len() == 6);
        let parsed = color::parse_color(text).ok().or_else(bare)?;
        let [red, green, blue, alpha] = parsed.to_alpha_color::<Srgb>().to_rgba8().to_u8_array();
        Some(Self::WHITE.mixed(Self([red, green, blue]), f64::from(alpha) / 255.0))
    }

    /// `share` of the way to `other`.
    pub fn mixed(self, other: Self, share: f64) -> Self {
        let mix = |i: usize| f64::from(self.0[i]) * (1.0 - share) + f64::from(other.0[i]) * share;
        Self(std::array::from_fn(|i| mix(i).round() as u8))
    }

    pub fn looks_like(self, other: Self) -> bool {
        self.oklab().difference(other.oklab()) < ALIKE
    }

    /// Darkened, if need be, to be read on white.
    pub fn as_text(self) -> Self {
        let [red, green, blue, _] =
            self.oklab().map_lightness(|lightness| lightness.min(0.58)).to_rgba8().to_u8_array();
        Self([red, green, blue])
    }

    /// The colour in which to write on this one.
    pub fn contrast(self) -> Self {
        if self.oklab().components[0] > 0.64 { Self::INK } else { Self::WHITE }
    }

    fn oklab(self) -> OpaqueColor<Oklab> {
        let [red, green, blue] = self.0;
        OpaqueColor::from_rgb8(red, green, blue).convert()
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// An ordered scale of falling lightness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ramp([u32; 5]);

#[rustfmt::skip]
impl Ramp {
    /// How many shades are used, so that neighbours of about one value can be drawn as one.
    pub const LEVELS: usize = 32;
    /// Stops of the viridis colour map, reversed.
    pub const DISTANCES: Self = Self([0xfde725, 0x5ec962, 0x21918c, 0x3b528b, 0x440154]);
    /// For the ordered columns of one picture, in turn: flame, violet, earth and sea.
    pub const COLUMNS: [Self; 4] = [
        Self([0xfdd49a, 0xf8805f, 0xc43c75, 0x721f81, 0x1d1147]),
        Self([0xecdff9, 0xc3a0f2, 0x9563d9, 0x622fa3, 0x2a0852]),
        Self([0xece0b8, 0xc9b068, 0x9a7b32, 0x664a18, 0x33230a]),
        Self([0xc7e9b4, 0x6cc6bb, 0x239bc0, 0x225ea8, 0x0c2466]),
    ];
}

impl Ramp {
    /// The shade `share` of the way along.
    pub fn at(self, share: f64) -> Color {
        self.shade(level(share, Self::LEVELS))
    }

    /// The shade of one of the [`Self::LEVELS`].
    pub fn shade(self, level: usize) -> Color {
        let place = (level * (self.0.len() - 1)) as f64 / (Self::LEVELS - 1) as f64;
        let below = (place as usize).min(self.0.len() - 2);
        Color::hex(self.0[below]).mixed(Color::hex(self.0[below + 1]), place - below as f64)
    }
}

/// Which of `levels` equal steps from 0 to 1 holds `share`.
pub fn level(share: f64, levels: usize) -> usize {
    ((share * levels as f64) as usize).min(levels - 1)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn no_two_colours_look_alike() {
        let colors: Vec<_> =
            Color::distinct().chain([Color::OTHER, Color::INK, Color::WHITE]).collect();
        let alike = colors.iter().tuple_combinations().filter(|(a, b)| a.looks_like(**b));
        assert_eq!(alike.map(|(a, b)| format!("{a} {b}")).join(", "), "");
        assert!(Color::hex(0x00_72_b2).looks_like(Color::hex(0x1f_77_b4)));
    }

    #[test]
    fn ramps_darken_at_every_level() {
        for ramp in Ramp::COLUMNS.into_iter().chain([Ramp::DISTANCES]) {
            let lightness = (0..Ramp::LEVELS).map(|level| ramp.shade(level).oklab().components[0]);
            assert!(lightness.tuple_windows().all(|(before, after)| before > after), "{ramp:?}");
        }
    }

    #[test]
    fn colours_are_read_as_people_write_them() {
        for text in ["#FF0000", "#f00", "ff0000", "Red", "rgb(255, 0, 0)", "#FF0000FF"] {
            assert_eq!(Color::parse(text), Some(Color([255, 0, 0])), "{text}");
        }
        assert_eq!(["bad", "colour", "", "red\"/>"].map(Color::parse), [None; 4]);
    }
}
