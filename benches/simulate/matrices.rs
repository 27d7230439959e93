//! Distance matrices, streamed as tab-separated PHYLIP lower triangles with six decimals.

use std::io::{self, Write};

use rand::RngExt;
use rand::seq::SliceRandom;
use sneath_io::number;
use sneath_tree::{NodeId, Tree};

use crate::random::Random;
use crate::trees::{UNITS, name};

/// The distances among the originals of `write_duplicates` are off by up to this share.
const NOISE: f64 = 0.05;

/// Writes the path lengths between `tips`.
pub fn write_path_lengths(out: &mut impl Write, tree: &Tree, tips: &[NodeId]) -> io::Result<()> {
    write(out, tips.len(), |row| path_lengths(tree, tips[row], &tips[..row]))
}

/// Writes distances that are uniform between 0 and 1.
pub fn write_noise(out: &mut impl Write, taxa: usize, random: &mut Random) -> io::Result<()> {
    write(out, taxa, |row| (0..row).map(|_| random.random()).collect())
}

/// Writes noisy path lengths between `tips`, and between random copies of them up to `taxa`.
pub fn write_duplicates(
    out: &mut impl Write,
    tree: &Tree,
    tips: &[NodeId],
    taxa: usize,
    random: &mut Random,
) -> io::Result<()> {
    let mut distinct: Vec<_> =
        (0..tips.len()).map(|row| path_lengths(tree, tips[row], &tips[..=row])).collect();
    for distance in distinct.iter_mut().flatten() {
        *distance *= 1.0 + random.random_range(-NOISE..NOISE);
    }
    let mut originals: Vec<_> = (0..tips.len()).collect();
    originals.resize_with(taxa, || random.random_range(0..tips.len()));
    originals.shuffle(random);
    write(out, taxa, |row| {
        let a = originals[row];
        originals[..row].iter().map(|&b| distinct[a.max(b)][a.min(b)]).collect()
    })
}

fn path_lengths(tree: &Tree, from: NodeId, to: &[NodeId]) -> Vec<f64> {
    let length = |node| tree.length(node).unwrap_or(0.0);
    let mut distances = vec![0.0; tree.nodes().len()];
    let mut node = from;
    while let Some(parent) = tree.parent(node) {
        distances[parent] = distances[node] + length(node);
        node = parent;
    }
    for node in tree.nodes().filter(|&node| !tree.subtree(node).contains(&from)) {
        distances[node] = distances[tree.parent(node).unwrap_or(Tree::ROOT)] + length(node);
    }
    to.iter().map(|&tip| distances[tip]).collect()
}

fn write(
    out: &mut impl Write,
    taxa: usize,
    mut row: impl FnMut(usize) -> Vec<f64>,
) -> io::Result<()> {
    writeln!(out, "{taxa}")?;
    for index in 0..taxa {
        let mut text = name(index, taxa).into_bytes();
        for distance in row(index) {
            let units = (distance * UNITS).round() as u64;
            text.push(b'\t');
            number::write_integer(&mut text, units / UNITS as u64);
            // The added leading 1 keeps the zeros after it, and gives way to the point.
            let point = text.len();
            number::write_integer(&mut text, units % UNITS as u64 + UNITS as u64);
            text[point] = b'.';
        }
        text.push(b'\n');
        out.write_all(&text)?;
    }
    Ok(())
}
