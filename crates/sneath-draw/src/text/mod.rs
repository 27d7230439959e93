//! Trees as lines of text, for terminals.

mod branches;

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write};

use sneath_tree::NodeId;
use unicode_width::UnicodeWidthStr;

use self::branches::Sweep;
use crate::colors::Color;
use crate::heatmap::Cells;
use crate::letters::printable;
use crate::metadata::Key;
use crate::{Figure, layout};

/// Names are never cut, so a tree is not squeezed below this many columns to make room for them.
const NARROWEST_TREE: f64 = 16.0;
const COLUMNS_A_LEVEL: f64 = 5.0;
/// Up to this many tips, a blank row parts each from the next.
const SPACED_TIPS: usize = 12;

/// How to draw.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// The columns to fit into.
    pub width: usize,
    /// Draw with `+ - |` only.
    pub ascii: bool,
    /// Colour the groups with terminal escapes. Their names are shown in any case.
    pub escapes: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self { width: 80, ascii: false, escapes: false }
    }
}

struct Alphabet {
    /// By the directions in which lines leave a cell.
    lines: [char; 16],
    shades: [char; 5],
}

const UNICODE: Alphabet = Alphabet {
    lines: [' ', '─', '─', '─', '│', '┘', '└', '┴', '│', '┐', '┌', '┬', '│', '┤', '├', '┼'],
    shades: ['·', '░', '▒', '▓', '█'],
};
const ASCII: Alphabet = Alphabet {
    lines: [' ', '-', '-', '-', '|', '+', '+', '+', '|', '+', '+', '+', '|', '+', '+', '+'],
    shades: ['.', ':', '+', '*', '#'],
};

/// Draws `figure`, a row or two for each tip.
pub fn write(out: &mut impl Write, figure: &Figure, style: Style) -> io::Result<()> {
    let alphabet = if style.ascii { &ASCII } else { &UNICODE };
    let cells = figure
        .heatmap
        .as_ref()
        .map(|heatmap| heatmap.cells(usize::MAX, style.width.div_ceil(2).max(1)));
    let page = Page { figure, style, alphabet, cells };
    if !figure.annotations.title.is_empty() {
        writeln!(out, "{}\n", printable(&figure.annotations.title))?;
    }
    let scale = page.scale();
    page.write_tree(out, scale)?;
    page.write_keys(out, scale)
}

struct Page<'a> {
    figure: &'a Figure<'a>,
    style: Style,
    alphabet: &'static Alphabet,
    cells: Option<Cells>,
}

impl Page<'_> {
    /// The columns from the root to the farthest tip: as many as let every label fit.
    fn scale(&self) -> f64 {
        let beside = self.cells.as_ref().map_or(0, |cells| 1 + cells.columns * self.cell_width());
        let room = self.style.width.saturating_sub(beside) as f64;
        let depths = self.figure.depths.of_node.iter().enumerate();
        let fitting = depths
            .filter(|&(_, &depth)| depth > 0.0)
            .map(|(node, depth)| (room - self.width_from(node) as f64) / depth);
        self.figure.depths.width(fitting.fold(room, f64::min).max(NARROWEST_TREE), COLUMNS_A_LEVEL)
    }

    /// Two characters make a cell about square, where there is room.
    fn cell_width(&self) -> usize {
        let columns = self.cells.as_ref().map_or(0, |cells| cells.columns);
        if 4 * columns <= self.style.width { 2 } else { 1 }
    }

    /// The columns that `node` and its label take.
    fn width_from(&self, node: NodeId) -> usize {
        if self.figure.tree.is_tip(node) {
            "+- ".len() + self.words(node).map(|(word, _)| word.width()).sum::<usize>()
        } else {
            "+".len() + self.figure.label(node).width()
        }
    }

    /// What follows a tip, with its colours: the name, the labels and the groups.
    fn words(&self, tip: NodeId) -> impl Iterator<Item = (Cow<'_, str>, Option<Color>)> {
        let (annotations, sample) = (&self.figure.annotations, self.figure.samples(tip).start);
        let name = annotations.caption(self.figure.label(tip), sample);
        let color = annotations.tracks.first().and_then(|track| track.color(sample));
        let known =
            annotations.tracks.iter().filter(move |track| track.groups.rank(sample).is_some());
        let groups = known.map(move |track| {
            (format!(" [{}]", track.groups.text(sample)).into(), track.color(sample))
        });
        [(name, color)].into_iter().chain(groups)
    }

    fn write_tree(&self, out: &mut impl Write, scale: f64) -> io::Result<()> {
        let Figure { tree, depths, shows_supports, .. } = self.figure;
        let is_small = self.cells.is_none() && tree.tips().nth(SPACED_TIPS).is_none();
        let spaced = *shows_supports || is_small;
        let rows_a_tip = if spaced { 2.0 } else { 1.0 };
        let rows = layout::rows(tree, spaced).into_iter().map(|row| (row * rows_a_tip) as u32);
        let columns: Vec<_> = depths.of_node.iter().map(|d| (d * scale).round() as usize).collect();
        let end = |node: NodeId| columns[node] + self.width_from(node);
        let last_end = self.cells.as_ref().and_then(|_| tree.nodes().map(end).max()).unwrap_or(0);

        let mut sweep = Sweep::new(tree, rows.collect(), &columns);
        let (mut line, mut tips_drawn) = (String::new(), 0);
        while let Some((cells, node)) = sweep.next_row() {
            line.clear();
            line.extend(cells.iter().map(|&cell| self.alphabet.lines[usize::from(cell)]));
            if tree.is_tip(node) {
                line.push(' ');
                self.words(node)
                    .for_each(|(word, color)| self.push_colored(&mut line, color, &word));
                if let Some(cells) = &self.cells {
                    line.extend(std::iter::repeat_n(' ', last_end + 1 - end(node)));
                    self.push_shades(&mut line, cells, tips_drawn);
                }
                tips_drawn += 1;
            } else {
                line.push_str(&self.figure.label(node));
            }
            line.push('\n');
            out.write_all(line.as_bytes())?;
        }
        Ok(())
    }

    fn push_colored(&self, line: &mut String, color: Option<Color>, text: &str) {
        let Some(color) = color.filter(|_| self.style.escapes) else { return line.push_str(text) };
        // The nearest of the 6 x 6 x 6 colours that nearly every terminal has.
        let [red, green, blue] = color.0.map(|value| value.saturating_sub(35) / 40);
        let _ = write!(line, "\x1b[38;5;{}m{text}\x1b[0m", 16 + 36 * red + 6 * green + blue);
    }

    fn push_shades(&self, line: &mut String, cells: &Cells, row: usize) {
        let shades = self.alphabet.shades;
        for level in cells.levels(row, shades.len()) {
            let shade = level.map_or('?', |level| shades[level]);
            line.extend(std::iter::repeat_n(shade, self.cell_width()));
        }
    }

    /// The scale bar, the key to the heat map and the legend.
    fn write_keys(&self, out: &mut impl Write, scale: f64) -> io::Result<()> {
        use branches::{DOWN, LEFT, RIGHT, UP};
        let mut keys = Vec::new();
        if let Some(bar) = self.figure.depths.scale_bar() {
            let [start, line, end] = [UP | DOWN | RIGHT, LEFT | RIGHT, UP | DOWN | LEFT]
                .map(|cell| self.alphabet.lines[usize::from(cell)].to_string());
            let between = ((bar.depth * scale).round() as usize).saturating_sub(1);
            keys.push(format!("{start}{}{end} {}", line.repeat(between), bar.label));
        }
        if let Some((heatmap, cells)) = self.figure.heatmap.as_ref().zip(self.cells.as_ref()) {
            let shades = String::from_iter(self.alphabet.shades);
            keys.push(format!("distance: 0 {shades} {}", heatmap.largest()));
            keys.extend(cells.caveat());
        }
        for track in &self.figure.annotations.tracks {
            let title = &track.groups.title;
            keys.extend((!title.is_empty()).then(|| format!("{title}:")));
            keys.extend(track.legend().into_iter().map(|key| self.legend_line(key)));
        }
        if keys.is_empty() { Ok(()) } else { writeln!(out, "\n{}", keys.join("\n")) }
    }

    fn legend_line(&self, key: Key) -> String {
        let mut line = "  ".to_owned();
        match key {
            Key::Swatch(color, text) => self.push_colored(&mut line, color, &text),
            Key::Scale(ramp, ticks) => {
                for (share, text) in ticks {
                    line.push_str(if share > 0.0 { " < " } else { "" });
                    self.push_colored(&mut line, Some(ramp.at(share)), &text);
                }
            }
        }
        line
    }
}
