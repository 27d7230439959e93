//! `seqdist`

use itertools::Itertools;

use crate::support::matrices::{Table, assert_same_matrix};
use crate::support::{read, rows, sh, sh_with};

const MAMMALS: &str = "reference/input/mammals8.fasta";
const WOODMICE: &str = "reference/input/woodmouse.fasta";
const SATURATED: &str = "reference/input/saturated.fasta";

/// Variants of a real sequence, enough for several blocks of rows and two tiles.
fn many_samples() -> String {
    let text = read(WOODMICE);
    let first: String = text.lines().skip(1).take_while(|line| !line.starts_with('>')).collect();
    let variant = |sample: usize| {
        let mut letters = first.as_bytes()[..400].to_vec();
        for level in 0..6 {
            letters[(sample >> level) * (17 + 2 * level) % 400] = b"ACGT"[(sample / 3 + level) % 4];
        }
        letters[sample % 380..][..sample % 20].fill(b'N');
        format!(">s{}\n{}\n", sample * 7 % 600, letters.escape_ascii())
    };
    (0..600).map(variant).collect()
}

#[test]
fn every_reference_distance_is_matched() {
    let mut checked = 0;
    for row in rows(&read("reference/index.tsv")) {
        let is_ours = row[0].ends_with(".fasta") || row[0].ends_with("profiles.tsv");
        // Rates are continuous here, never in categories.
        if !is_ours || row[1].contains("discrete gamma") {
            continue;
        }
        let words = row[2].split(['.', '-']).collect_vec();
        let options = words[2..].iter().filter_map(|&word| match word {
            "gamma" => Some("--gamma 0.5"),
            "disjoint" => Some("--ambiguous overlap"),
            "complete" => Some("--deletion complete"),
            _ => None,
        });
        let (model, options, input) = (words[1], options.format(" "), &row[0]);
        let command = format!(
            "seqdist -m {model} {options} --undefined na --precision 13 -O tsv reference/{input}"
        );
        let expected = Table::parse(&read(&format!("reference/{}", row[2])));
        let difference =
            Table::parse(&sh(&command).ok()).difference(&expected, row[4].parse().unwrap());
        assert_eq!(difference, None, "{command}");
        checked += 1;
    }
    assert!(checked > 55);
}

#[test]
fn identical_sequences_are_zero_apart_but_for_logdet() {
    let models = "count p jc69 k2p f81 t92 f84 tn93 paralinear".split(' ');
    for (model, file) in models.cartesian_product(["identical", "identical-one-base"]) {
        let pairs = sh(&format!(
            "seqdist -m {model} --precision 20 -O long cases/alignment/special/{file}.fasta"
        ));
        assert!(rows(&pairs.ok()).iter().all(|pair| pair[2] == format!("{:.20}", 0.0)), "{model}");
    }
    let logdet =
        Table::parse(&sh("seqdist -m logdet -O tsv cases/alignment/special/identical.fasta").ok());
    assert_eq!((logdet.get("s1", "s1"), logdet.get("s1", "s2")), (0.0, 0.020411));
}

#[test]
fn the_default_model_and_decimals_follow_the_data() {
    assert_eq!(sh("seqdist cases/alignment/special/one-sequence.fasta").ok().lines().count(), 2);
    for (file, model) in
        [("mammals8.fasta", "JC"), ("chloroplast8.fasta", "lg"), ("profiles.tsv", "snp")]
    {
        let run = |options| sh(&format!("seqdist {options} reference/input/{file}")).ok();
        assert_eq!(run(String::new()), run(format!("-m {model}")));
    }
    for (sites, distance) in [(1000, "0.001000"), (1001, "0.0009990"), (5_000_000, "0.0000002000")]
    {
        let text = format!(">a\nC{0}\n>b\nG{0}\n", "A".repeat(sites - 1));
        assert_eq!(sh_with("seqdist -m p -O lower", text).ok(), format!("2\na\nb\t{distance}\n"));
    }
}

#[test]
fn undefined_pairs_are_refused_or_replaced() {
    sh(&format!("seqdist {SATURATED}")).refused(&[
        "'base'",
        "'diff18'",
        "saturated",
        "--undefined",
    ]);
    sh(&format!("seqdist -m count {SATURATED}")).refused(&["'left'", "'right'", "no site"]);
    sh(&format!("seqdist -m p --min-overlap 13 {SATURATED}")).refused(&["12 sites", "13"]);
    sh(&format!("seqdist -m p --deletion complete {SATURATED}")).refused(&["--deletion pairwise"]);
    sh_with("seqdist", ">a\nWWWWWWEE\n>b\nDDDDDDWW\n").refused(&["saturated", "lg"]);
    let table =
        Table::parse(&sh(&format!("seqdist -m count --undefined 99.5 -O tsv {SATURATED}")).ok());
    assert_eq!((table.get("left", "right"), table.get("base", "diff18")), (99.5, 18.0));
}

#[test]
fn poor_samples_are_warned_of_or_dropped() {
    let file = "cases/alignment/special/mostly-n.fasta";
    assert!(sh(&format!("seqdist {file}")).stderr.contains("'poor' (7)"));
    let run = sh(&format!("seqdist -m count -O lower --max-missing 0.5 {file}"));
    assert!(run.stderr.contains("dropped 'poor'"));
    assert_eq!(run.ok(), "2\ngood1\ngood2\t5\n");
    let first_dropped = sh_with(
        "seqdist -q -m count -O lower --max-missing 0.25",
        ">a\nNNNA\n>b\nACG-\n>c\nTCGA\n",
    );
    assert_eq!(first_dropped.ok(), "2\nb\nc\t1\n");
    sh_with("seqdist --max-missing 0", ">a\nAN\n").refused(&["no sample is left"]);
}

#[test]
fn options_that_make_no_sense_are_refused() {
    for options in [
        "--gamma 0",
        "--gamma nan",
        "--gamma -1",
        "--gamma 1 -m logdet",
        "-m k2p --ambiguous overlap",
        "-m lg",
        "--max-missing 2",
        "--max-dist inf",
        "--nearest 0",
        "--undefined -1",
        "--shard 0/2",
        "--shard 3/2",
        "--max-dist 1 -O tsv",
        "--bootstrap 1 --nearest 1",
        "--mst --nearest 1",
        "--mst --shard 1/2",
        "--mst -O tsv",
        "--type alleles",
    ] {
        sh(&format!("seqdist {options} {MAMMALS}")).refused(&[]);
    }
    sh(&format!("seqdist --shard 1/2 {MAMMALS} {MAMMALS}")).refused(&["--shard"]);
    sh(&format!("seqdist --query {WOODMICE} {MAMMALS}")).refused(&["965", "sites"]);
}

#[test]
fn bytes_do_not_depend_on_threads_or_vector_level() {
    let samples = many_samples();
    // Five blocks of rows, so that several threads have work.
    let amino = |letter| if letter == 'A' { 'L' } else { letter };
    let proteins: String =
        samples.split_inclusive('\n').take(2 * 80).collect::<String>().chars().map(amino).collect();
    for (options, input) in
        [("-m tn93 --gamma 0.5 --bootstrap 1", &samples), ("-m lg --gamma 0.5", &proteins)]
    {
        let run = |level, threads| {
            let command = format!(
                "SNEATH_SIMD={level} seqdist -j {threads} {options} -O lower --precision 13 | cksum"
            );
            sh_with(&command, input).ok()
        };
        let expected = run("best", 1);
        for (level, _) in sneath_machine::simd::levels() {
            assert_eq!(run(level, 3), expected, "{level} {options}");
        }
    }
}

#[test]
fn a_replicate_depends_on_the_seed_and_its_number() {
    let run = |options| sh(&format!("seqdist {options} {MAMMALS}")).ok();
    let five = run("--bootstrap 5");
    assert!(five.starts_with(&run("")) && five.starts_with(&run("--bootstrap 2 --seed 1")));
    assert_eq!(five.split("    8\n").skip(1).unique().count(), 6);
    assert_ne!(five, run("--bootstrap 5 --seed 2"));
}

#[test]
fn nexus_replicates_share_one_block_of_taxa() {
    let text = sh(&format!("seqdist -b 2 -O nexus {MAMMALS}")).ok();
    let count = |word| text.matches(word).count();
    assert_eq!(["#NEXUS", "BEGIN TAXA", "BEGIN DISTANCES"].map(count), [1, 1, 3]);
    assert_eq!(sh_with("nj", text).ok(), sh(&format!("seqdist -b 2 {MAMMALS} | nj")).ok());
}

#[test]
fn shards_join_into_the_whole() {
    let samples = many_samples();
    for (options, input, parts) in [
        ("-O lower", &samples, 3),
        ("--max-dist 3", &samples, 3),
        ("-O nexus", &read(MAMMALS), 11),
        ("-O long", &read(MAMMALS), 2),
        ("--bootstrap 4", &read(MAMMALS), 7),
    ] {
        let run = |shard: &str| sh_with(&format!("seqdist -m count {options} {shard}"), input).ok();
        let shards = (1..=parts).map(|part| run(&format!("--shard {part}/{parts}"))).collect_vec();
        assert!(shards.concat() == run(""), "{options}");
        if options == "-O lower" {
            assert!(shards.iter().all(|shard| shard.len() * 10 < shards[0].len() * 11));
        }
    }
}

#[test]
fn close_pairs_are_the_filtered_matrix() {
    let samples = many_samples();
    let run = |options| {
        rows(&sh_with(&format!("seqdist -m count {options} | cut -f 1-4"), &samples).ok())
    };
    let all = run("-O long");
    let distance = |pair: &Vec<String>| pair[2].parse::<u32>().unwrap();
    let close = all.iter().filter(|pair| distance(pair) <= 2).collect_vec();
    let (lonely, found): (Vec<_>, Vec<_>) =
        run("--max-dist 2").into_iter().partition(|p| p[0] == p[1]);
    assert!(found.iter().eq(close.iter().copied()) && !found.is_empty() && !lonely.is_empty());
    let named =
        close.iter().flat_map(|pair| &pair[..2]).unique().chain(lonely.iter().map(|p| &p[0]));
    assert_eq!((named.clone().count(), named.unique().count()), (600, 600));

    for nearest in run("--nearest 3").chunks(3).step_by(40) {
        let name = &nearest[0][0];
        let other = |pair: &Vec<String>| pair[usize::from(pair[0] == *name)].clone();
        let own = all.iter().filter(|pair| pair[..2].contains(name));
        let expected = own.map(|pair| (distance(pair), other(pair))).sorted().take(3);
        assert!(nearest.iter().map(|pair| (distance(pair), other(pair))).eq(expected), "{name}");
    }
}

#[test]
fn queries_are_rows_of_the_joint_matrix() {
    let joint = Table::parse(&sh(&format!("seqdist -m tn93 -O tsv {MAMMALS}")).ok());
    let records = |test| format!("<(awk '/^>/ {{ n++ }} n {test}' {MAMMALS})");
    let command = format!("seqdist -m tn93 -O tsv --query {} {}", records("<= 3"), records("> 3"));
    let found = Table::parse(&sh(&command).ok());
    assert_eq!((found.rows.len(), found.columns.len()), (3, 5));
    for (row, column) in found.rows.iter().cartesian_product(&found.columns) {
        assert_eq!(found.get(row, column), joint.get(row, column));
    }

    let profiles = "reference/input/profiles.tsv";
    let against_itself = sh(&format!("seqdist -O tsv --query {profiles} {profiles}")).ok();
    assert_same_matrix(&against_itself, &read("reference/expected/profiles.count.tsv"), 0.0);
    let queries = r"<(printf 'id,y,x\nq,h2,h1\nfar,h8,h9\n')";
    let close =
        sh_with(&format!("seqdist --max-dist 0 --query {queries}"), "id,x,y\nr,h2,h1\nq,h1,h2\n");
    let close = rows(&close.ok()).iter().map(|pair| pair[..4].join(" ")).collect_vec();
    assert_eq!(close, ["q q 0 2", "far NA NA NA"]);
}
