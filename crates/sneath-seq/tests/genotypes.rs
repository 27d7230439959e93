//! Genotypes against their definition, site by site.

use std::fmt::Write;

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneath_io::Input;
use sneath_matrix::{DistanceRow, DistanceSource};
use sneath_seq::{
    Alignment, Ambiguous, Deletion, Distances, Genotypes, Model, Options, Undefined, VariantOptions,
};

/// The alleles of a call; none if it is missing.
type Call = Vec<usize>;

#[derive(Clone, Copy)]
struct Workload {
    samples: usize,
    sites: usize,
    ploidies: &'static [usize],
    /// The share of sites with four alleles, and of calls that are missing at half the sites.
    many_alleles: f64,
    missing: f64,
    /// What follows each genotype.
    rest: &'static str,
}

const PANEL: Workload = Workload {
    samples: 131,
    sites: 1300,
    ploidies: &[2],
    many_alleles: 0.0,
    missing: 0.0,
    rest: "",
};
const CALLED: Workload = Workload { many_alleles: 0.1, missing: 0.02, rest: ":12,3:99", ..PANEL };
const WORKLOADS: [Workload; 6] = [
    PANEL,
    CALLED,
    Workload { missing: 0.1, samples: 64, ..PANEL },
    Workload { ploidies: &[1, 2], samples: 70, rest: "", ..CALLED },
    Workload { ploidies: &[1, 2, 3, 4, 6, 23], samples: 9, sites: 300, ..CALLED },
    // Several panels of each kind.
    Workload { samples: 5, sites: 60_000, missing: 0.3, ..PANEL },
];

impl Workload {
    fn generate(&self, seed: u64) -> Vec<Vec<Call>> {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut site = |_| {
            let alleles = if random.random_bool(self.many_alleles) { 4 } else { 2 };
            let (frequency, has_gaps) = (random.random::<f64>().powi(2), random.random());
            let call = |_| match self.ploidies[random.random_range(0..self.ploidies.len())] {
                _ if has_gaps && random.random_bool(self.missing) => Vec::new(),
                ploidy => (0..ploidy)
                    .map(|_| {
                        usize::from(random.random_bool(frequency)) * random.random_range(1..alleles)
                    })
                    .collect(),
            };
            (0..self.samples).map(call).collect()
        };
        (0..self.sites).map(&mut site).collect()
    }

    fn vcf(&self, sites: &[Vec<Call>]) -> String {
        let mut text =
            "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT"
                .to_owned();
        (0..self.samples).for_each(|sample| write!(text, "\ts{sample}").unwrap());
        for (place, calls) in sites.iter().enumerate() {
            let keys = if self.rest.is_empty() { "" } else { ":AD:GQ" };
            write!(text, "\n1\t{}\t.\tA\tC,G,T\t.\tPASS\t.\tGT{keys}", place + 1).unwrap();
            for call in calls {
                match &call[..] {
                    [] => text += ["\t./.", "\t.|1", "\t."][place % 3],
                    _ => {
                        write!(text, "\t{}{}", call.iter().format(["/", "|"][place % 2]), self.rest)
                            .unwrap()
                    }
                }
            }
        }
        text + "\n"
    }
}

fn options(model: Model) -> Options {
    Options { model: Some(model), undefined: Undefined::Value(f64::NAN), ..Options::default() }
}

fn read(text: &str, reading: VariantOptions, options: &Options) -> Genotypes {
    Genotypes::read(Input::from_bytes("test", text).unwrap(), reading, options, None).unwrap()
}

fn distances(text: &str, options: &Options) -> Distances {
    Distances::from_genotypes(read(text, VariantOptions::default(), options), &[]).unwrap()
}

/// The count and the shared sites, from the definition.
fn by_definition<'a>(sites: impl Iterator<Item = &'a Vec<Call>>, i: usize, j: usize) -> (f64, u32) {
    let share = |call: &Call, allele| {
        call.iter().filter(|&&a| a == allele).count() as f64 / call.len() as f64
    };
    let known = sites.filter(|calls| !calls[i].is_empty() && !calls[j].is_empty());
    known.fold((0.0, 0), |(count, shared), calls| {
        let apart: f64 = (0..4).map(|a| (share(&calls[i], a) - share(&calls[j], a)).abs()).sum();
        (count + apart / 2.0, shared + 1)
    })
}

/// Checks some scattered samples, asked for as rows, among themselves, and against others.
#[track_caller]
fn assert_pairs(distances: &Distances, expected: impl Fn(usize, usize) -> (f64, u32)) {
    let all = distances.taxa().len();
    let chosen = (0..all).rev().step_by(1 + all / 12).collect_vec();
    let check = |row: DistanceRow, others: &[usize]| {
        for (place, &other) in others.iter().enumerate().filter(|(_, other)| chosen.contains(other))
        {
            let ((count, shared), found) = (expected(row.sample, other), row.distances[place]);
            let wanted =
                if distances.model() == Model::P { count / f64::from(shared) } else { count };
            assert_eq!(row.sites[place], shared, "{} {other}", row.sample);
            assert!((found - wanted).abs() < 1e-7, "{} {other}: {found}, not {wanted}", row.sample);
        }
    };
    let (space, everyone) = (&mut Default::default(), (0..all).collect_vec());
    distances.between(&chosen, &chosen, space, |row| check(row, &chosen)).unwrap();
    distances.among(&chosen, space, |row| check(row, &chosen[..row.distances.len()])).unwrap();
    DistanceSource::rows(
        distances,
        all.saturating_sub(35)..all,
        |row| 0..row,
        space,
        |row| check(row, &everyone[..row.sample]),
    )
    .unwrap();
}

#[test]
fn distances_are_those_of_the_definition() {
    for (seed, workload) in (0..).zip(WORKLOADS) {
        let sites = workload.generate(seed);
        let text = workload.vcf(&sites);
        // From the table of all pairs, and from the panels.
        for options in [options(Model::P), Options { some_rows: true, ..options(Model::Count) }] {
            assert_pairs(&distances(&text, &options), |i, j| by_definition(sites.iter(), i, j));
        }
    }
}

#[test]
fn a_replicate_is_the_file_of_the_drawn_blocks() {
    for (workload, block) in [(CALLED, 1), (WORKLOADS[4], 7)] {
        let sites = workload.generate(10);
        let options = Options { bootstrap: true, block, ..options(Model::Count) };
        let replicate = distances(&workload.vcf(&sites), &options).replicate(7, 3).unwrap();
        let (mut random, blocks) =
            (ChaCha8Rng::seed_from_u64(7), sites.chunks(block).collect_vec());
        random.set_stream(3);
        let draw = |_| blocks[random.random_range(0..blocks.len() as u32) as usize];
        let drawn = blocks.iter().flat_map(draw).collect_vec();
        assert_pairs(&replicate, |i, j| by_definition(drawn.iter().copied(), i, j));
    }
}

#[test]
fn complete_deletion_follows_the_samples_that_stay() {
    let sites = CALLED.generate(20);
    let (text, options) =
        (CALLED.vcf(&sites), Options { deletion: Deletion::Complete, ..options(Model::P) });
    let wanted = |name: &str| name[1..].parse::<usize>().unwrap() % 70 > 2;
    let reading =
        VariantOptions { selection: Some(std::sync::Arc::new(wanted)), ..Default::default() };
    let mut held = read(&text, VariantOptions { hold_sites: true, ..reading.clone() }, &options);
    let keep = (0..held.taxa().len()).map(|sample| sample % 3 > 0).collect_vec();
    held.retain(&keep).unwrap();
    for genotypes in [held, read(&text, reading.clone(), &options)] {
        let kept: Vec<usize> =
            genotypes.taxa().iter().map(|name| name[1..].parse().unwrap()).collect();
        let whole =
            sites.iter().filter(|calls| kept.iter().all(|&sample| !calls[sample].is_empty()));
        let distances = Distances::from_genotypes(genotypes, &[]).unwrap();
        assert_pairs(&distances, |i, j| by_definition(whole.clone(), kept[i], kept[j]));
    }
    let mut streamed = read(&text, reading, &options);
    streamed.retain(&keep).unwrap();
    assert!(Distances::from_genotypes(streamed, &[]).is_err());
}

/// Enough for several rounds, each folded into the table.
#[test]
fn counts_grow_in_step_with_a_file_that_repeats() {
    const TIMES: usize = 3000;
    let workload = Workload { samples: 3, sites: 400, missing: 0.2, ..PANEL };
    let sites = workload.generate(30);
    let text = workload.vcf(&sites);
    let body = text.splitn(3, '\n').last().unwrap();
    assert_pairs(
        &distances(&(text.clone() + &body.repeat(TIMES - 1)), &options(Model::Count)),
        |i, j| {
            let (count, shared) = by_definition(sites.iter(), i, j);
            (count * TIMES as f64, shared * TIMES as u32)
        },
    );
}

#[test]
fn two_base_codes_are_the_same_genotypes() {
    let workload = Workload { samples: 600, sites: 200, ..CALLED };
    let sites = workload.generate(40);
    let letter =
        |call: &Call| b"NACMGRS?TWY?K"[call.iter().fold(0, |set, allele| set | 1 << allele)];
    let row = |sample: usize| sites.iter().map(|calls| letter(&calls[sample])).collect_vec();
    let (names, rows): (Vec<_>, Vec<_>) =
        (0..600).map(|sample| (format!("s{sample}"), row(sample))).unzip();
    let alignment = Alignment::from_sequences(&names, &rows, None).unwrap();
    let options = Options { ambiguous: Ambiguous::Heterozygous, ..Options::default() };
    assert_pairs(&Distances::new(alignment, &options).unwrap(), |i, j| {
        by_definition(sites.iter(), i, j)
    });
}
