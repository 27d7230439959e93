//! Diploid genotypes of twelve populations, in three groups of four, as bgzipped VCF.

use std::io::{self, Write};

use rand::RngExt;

use crate::random::{Random, exponential};

const GROUPS: usize = 3;
const POPULATIONS: usize = 12;
/// Wright's F between the ancestor and a group, and between a group and one of its populations.
const DRIFT: [f64; 2] = [0.08, 0.02];
const MISSING: f64 = 0.05;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Calls {
    /// Phased, `GT` alone, and mostly rare alleles.
    Panel,
    /// `GT:AD:DP:GQ`, common alleles, and some missing.
    Called,
}

/// Sample 7 of population B2 is named `B2_7`.
pub fn write(
    out: &mut impl Write,
    calls: Calls,
    (samples, sites): (usize, usize),
    random: &mut Random,
) -> io::Result<()> {
    let mut out = noodles_bgzf::io::Writer::new(out);
    let population = |sample: usize| sample * POPULATIONS / samples;
    writeln!(out, "##fileformat=VCFv4.2\n##contig=<ID=1>")?;
    for key in [
        "GT,Number=1,Type=String",
        "AD,Number=R,Type=Integer",
        "DP,Number=1,Type=Integer",
        "GQ,Number=1,Type=Integer",
    ] {
        writeln!(out, "##FORMAT=<ID={key},Description=\"Simulated\">")?;
    }
    write!(out, "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT")?;
    for sample in 0..samples {
        let (group, number) = (population(sample) / 4, population(sample) % 4);
        write!(out, "\t{}{}_{sample}", char::from(b'A' + group as u8), number + 1)?;
    }
    writeln!(out)?;
    let mut line = Vec::new();
    for site in 1..=sites {
        // Under neutrality an allele's frequency is even on a logarithmic scale.
        let (rarest, format) = match calls {
            Calls::Panel => (0.5 / samples as f64, "GT"),
            Calls::Called => (0.05, "GT:AD:DP:GQ"),
        };
        let ancestral = rarest * (0.5 / rarest).powf(random.random());
        let groups = [(); GROUPS].map(|()| drifted(ancestral, DRIFT[0], random));
        let frequencies: [f64; POPULATIONS] =
            std::array::from_fn(|own| drifted(groups[own / 4], DRIFT[1], random));
        let bases = ["A\tG", "C\tT", "G\tA", "T\tC", "A\tC", "G\tT"][random.random_range(0..6)];
        line.clear();
        write!(line, "1\t{}\t.\t{bases}\t100\tPASS\t.\t{format}", 30 * site)?;
        for sample in 0..samples {
            let limit = (frequencies[population(sample)] * f64::from(u32::MAX)) as u32;
            let [a, b] = [(); 2].map(|()| u8::from(random.random::<u32>() < limit));
            match calls {
                Calls::Panel => line.extend([b'\t', b'0' + a, b'|', b'0' + b]),
                Calls::Called => write_call(&mut line, a.min(b), a.max(b), random)?,
            }
        }
        line.push(b'\n');
        out.write_all(&line)?;
    }
    out.finish().map(drop)
}

/// A frequency after drift, whose variance is F·p(1 − p).
fn drifted(frequency: f64, drift: f64, random: &mut Random) -> f64 {
    // The difference of two exponentials has variance 2. A rare allele moves by no more than itself.
    let spread = (drift * frequency * (1.0 - frequency)).sqrt().min(frequency);
    let noise = (exponential(random) - exponential(random)) / 2_f64.sqrt();
    (frequency + spread * noise).clamp(0.0, 1.0)
}

fn write_call(line: &mut Vec<u8>, a: u8, b: u8, random: &mut Random) -> io::Result<()> {
    if random.random_bool(MISSING) {
        return write!(line, "\t./.:0,0:0:.");
    }
    let depth = 4 + (random.random::<u32>() >> 4).count_ones();
    let alternative = match a + b {
        0 => 0,
        1 => (random.random::<u32>() >> (32 - depth)).count_ones(),
        _ => depth,
    };
    let quality = if a == b { (3 * depth).min(99) } else { 99 };
    write!(line, "\t{a}/{b}:{},{alternative}:{depth}:{quality}", depth - alternative)
}
