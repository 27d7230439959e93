//! Colours that colour-blind readers can tell apart, and shapes for when they run out.

use std::fmt;

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub [u8; 3]);

impl Color {
    pub const INK: Self = Self::hex(0x22_22_22);
    pub const GREY: Self = Self::hex(0x77_77_77);
    pub const FAINT: Self = Self::hex(0xbb_bb_bb);

    const fn hex(value: u32) -> Self {
        let [_, red, green, blue] = value.to_be_bytes();
        Self([red, green, blue])
    }

    /// A ramp of falling lightness, from 0 to 1: stops of the viridis colour map, reversed.
    pub fn ramp(level: f64) -> Self {
        const STOPS: [u32; 5] = [0xfd_e7_25, 0x5e_c9_62, 0x21_91_8c, 0x3b_52_8b, 0x44_01_54];
        let place = level * (STOPS.len() - 1) as f64;
        let below = (place as usize).min(STOPS.len() - 2);
        let (from, to) = (Self::hex(STOPS[below]).0, Self::hex(STOPS[below + 1]).0);
        let share = place - below as f64;
        let mix = |i: usize| f64::from(from[i]) * (1.0 - share) + f64::from(to[i]) * share;
        Self(std::array::from_fn(|i| mix(i).round() as u8))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// Okabe and Ito's palette, without the yellow that fades on white and the black of plain tips.
const COLORS: [u32; 6] = [0x00_72_b2, 0xd5_5e_00, 0x00_9e_73, 0xcc_79_a7, 0xe6_9f_00, 0x56_b4_e9];

/// SVG paths that start at the centre of a marker about nine pixels wide: a disc, a square, two
/// triangles, a diamond and a cross.
const SHAPES: [&str; 6] = [
    "m-4 0a4 4 0 0 0 8 0a4 4 0 0 0-8 0z",
    "m-3.5-3.5h7v7h-7z",
    "m0-4.5l4.5 8h-9z",
    "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
    "m0 4.5l4.5-8h-9z",
    "m-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z",
];

/// How the members of a group are marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marker {
    pub color: Color,
    pub shape: &'static str,
}

impl Marker {
    /// How many groups can have a marker of their own.
    pub const DISTINCT: usize = COLORS.len() * SHAPES.len();

    /// How far a marker reaches from its centre, in pixels.
    pub const RADIUS: f64 = 4.5;

    /// The marker of the group of this rank. Ranks past [`Self::DISTINCT`] share a grey dot.
    pub fn of(rank: usize) -> Self {
        match SHAPES.get(rank / COLORS.len()) {
            Some(shape) => Self { color: Color::hex(COLORS[rank % COLORS.len()]), shape },
            None => Self { color: Color::GREY, shape: "m-2 0a2 2 0 0 0 4 0a2 2 0 0 0-4 0z" },
        }
    }
}
