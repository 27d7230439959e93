//! `distconv`.

use crate::support::matrices::{Table, assert_same_matrix};
use crate::support::{read, sh, sh_with};

const THREE: &str = "3\nc\na 0.25\nb 1 12.5\n";

#[test]
fn each_format_is_laid_out_as_documented() {
    for (format, text) in [
        (
            "phylip",
            "    3\nc          0.00 0.25 1.00\na          0.25 0.00 12.50\nb          1.00 12.50 0.00\n",
        ),
        ("lower", "3\nc\na\t0.25\nb\t1.00\t12.50\n"),
        ("tsv", "\tc\ta\tb\nc\t0.00\t0.25\t1.00\na\t0.25\t0.00\t12.50\nb\t1.00\t12.50\t0.00\n"),
        ("csv", ",c,a,b\nc,0.00,0.25,1.00\na,0.25,0.00,12.50\nb,1.00,12.50,0.00\n"),
        ("long", "a\tb\tdistance\nc\ta\t0.25\nc\tb\t1.00\na\tb\t12.50\n"),
    ] {
        assert_eq!(sh_with(&format!("distconv -O {format}"), THREE).ok(), text);
    }
    assert_eq!(sh_with("distconv -O lower --precision 0", THREE).ok(), "3\nc\na\t0\nb\t1\t12\n");
    let spaced = sh_with("distconv", "2\nward 4\nb\t1\n").ok();
    assert_eq!(spaced, "    2\nward 4    \t0\t1\nb         \t1\t0\n");
}

#[test]
fn values_come_out_unchanged() {
    for file in ["large-counts.tsv", "tiny-distances.tsv"]
        .map(|name| format!("cases/matrix/special/{name}"))
    {
        assert_same_matrix(&sh(&format!("distconv -O tsv {file}")).ok(), &read(&file), 0.0);
    }
    let precise = "3\na\nb\t0.30000000000000004\nc\t1e-20\t7\n";
    assert_eq!(sh_with("distconv -O lower", precise).ok(), precise);
}

#[test]
fn csv_keeps_formulas_as_text_and_reads_them_back() {
    let lower = "3\n=1+1\n'@x\t1\n'y\t2\t3\n";
    let csv = sh_with("distconv -O csv", lower).ok();
    assert!(csv.starts_with(",'=1+1,''@x,'y\n'=1+1,0,"), "{csv}");
    assert_eq!(sh_with("distconv -O lower", csv).ok(), lower);
}

#[test]
fn a_tree_gives_its_path_lengths() {
    let found = sh("distconv -O tsv reference/input/mammals20.nwk").ok();
    assert_same_matrix(&found, &read("reference/expected/mammals20.patristic.tsv"), 1e-10);
    for tree in ["(a:0.1,b:0.2);", "#NEXUS\nbegin trees; tree t = (a:0.1,b:0.2); end;"] {
        assert_eq!(sh_with("distconv -O lower", tree).ok(), "2\na\nb\t0.3\n");
    }
    sh_with("distconv", "(a:1,b:1);(a,b:1);").refused(&["data set 2", "length"]);
}

#[test]
fn the_farris_transform_matches_the_worked_example() {
    let expected = read("reference/expected/example5.farris.tsv");
    for option in ["--farris=a", "--farris"] {
        assert_same_matrix(
            &sh(&format!("distconv {option} -O tsv reference/input/example5.tsv")).ok(),
            &expected,
            0.0,
        );
    }
    sh("distconv --farris=z reference/input/example5.tsv").refused(&["example5.tsv", "'z'"]);
}

#[test]
fn taxa_are_kept_dropped_and_ordered() {
    let run = |options: &str| sh_with(&format!("distconv -O lower {options}"), THREE);
    assert_eq!(run("--sort").ok(), "3\na\nb\t12.50\nc\t0.25\t1.00\n");
    assert_eq!(run(r"--keep <(printf 'b\r\n\nc\n')").ok(), "2\nc\nb\t1\n");
    assert_eq!(run("--drop <(echo c)").ok(), "2\na\nb\t12.5\n");
    assert_eq!(run("--drop <(echo a) --order <(echo '(b,x,c);')").ok(), "2\nb\nc\t1\n");
    assert_eq!(run(r"--keep <(printf 'x\na') --ignore-absent").ok(), "1\na\n");
    run("--drop <(echo x)").refused(&["'x'", "--ignore-absent"]);
    sh_with("distconv --drop <(echo c)", format!("{THREE}2\na\nb 1\n")).refused(&["data set 2"]);
    run("--order <(echo '(b,c);')").refused(&["'a' is not a tip"]);
    run("--ignore-absent --drop <(echo nj failed: the output above is incomplete)")
        .refused(&["cut short"]);
    run("--keep /dev/null").refused(&["no taxon is left"]);
}

#[test]
fn dropping_a_taxon_drops_its_holes() {
    let file = "cases/matrix/refuse/nan.phy";
    assert!(!sh(&format!("distconv --drop <(echo citro-3) {file}")).ok().contains("NA"));
    sh(&format!("distconv --drop <(echo Kpneu.7) {file}")).refused(&["Ypestis", "citro-3"]);
}

#[test]
fn similarities_become_distances() {
    for (maximum, file, scale) in [
        (100, "similarity-percent.tsv", 100.0),
        (100, "similarity-long.tsv", 100.0),
        (1, "similarity-fraction.phy", 1.0),
    ] {
        let found =
            sh(&format!("distconv -O tsv --similarity {maximum} cases/matrix/refuse/{file}")).ok();
        let mut expected = Table::parse(&read("cases/matrix/expected.tsv"));
        expected.values.iter_mut().flatten().for_each(|distance| *distance *= scale);
        assert_eq!(Table::parse(&found).difference(&expected, 1e-12), None);
    }
    let both_ways = "a\tb\t98.7\nb\ta\t98.4\n";
    assert_eq!(sh_with("distconv -O lower --similarity 100", both_ways).ok(), "2\na\nb\t1.45\n");
    sh_with("distconv --similarity 1", both_ways).refused(&["98.7", "maximum"]);
    sh("distconv --similarity 100 cases/matrix/refuse/similarity-fraction.phy")
        .refused(&["itself"]);
    sh_with("distconv", "Ref\tQuery\tANI\na\tb\t98.7\n").refused(&["--similarity"]);
    sh("distconv --similarity nan").refused(&["positive"]);
}

#[test]
fn two_directions_are_joined_by_rule() {
    for (rule, distance) in [("mean", 0.4257), ("min", 0.2414), ("max", 0.61)] {
        let found =
            sh(&format!("distconv -O tsv --symmetrize {rule} cases/matrix/refuse/asymmetric.tsv"));
        assert_eq!(Table::parse(&found.ok()).get("citro-3", "Ecoli_K12"), distance);
    }
}

#[test]
fn holes_pass_through_every_format_on_request() {
    for file in ["nan.phy", "na.csv", "minus-one.phy", "empty-cell.tsv", "long-missing-pair.tsv"] {
        let through = ["nexus", "long", "lower", "csv", "phylip", "tsv"];
        let through = through.map(|format| format!(" | distconv --missing -O {format}")).concat();
        let found = sh(&format!("cat cases/matrix/refuse/{file}{through}")).ok();
        assert_eq!(found.matches("\tNA").count(), 2, "{file}");
    }
}

#[test]
fn the_mean_of_three_values_is_the_same_in_any_order() {
    for [x, y, z] in [[1, 2, 9], [9, 2, 1], [1, 9, 2]] {
        let pairs = format!("a,b,{x}\nb,a,{y}\na,b,{z}\n");
        assert_eq!(sh_with("distconv -O lower --symmetrize mean", pairs).ok(), "2\na\nb\t4\n");
    }
}

#[test]
fn an_identity_of_0_is_a_hole() {
    let triangle = "3\na\nb\t98.50\nc\t0.00\t97.00\n";
    sh_with("distconv --similarity 100", triangle).refused(&["'a' and 'c'", "--missing"]);
    let found = sh_with("distconv -O lower --similarity 100 --missing", triangle).ok();
    assert_eq!(found, "3\na\nb\t1.5\nc\tNA\t3.0\n");
    assert_eq!(sh_with("distconv -O lower --similarity 1", "a,b,0\n").ok(), "2\na\nb\t1\n");
}

#[test]
fn nexus_names_the_same_taxa_once() {
    let nexus = sh_with("distconv -O nexus", THREE.repeat(2)).ok();
    let counts =
        ["#NEXUS", "BEGIN TAXA", "BEGIN DISTANCES"].map(|word| nexus.matches(word).count());
    assert_eq!(counts, [1, 1, 2]);
    assert_eq!(sh_with("distconv", nexus).ok(), sh_with("distconv", THREE.repeat(2)).ok());
}

#[test]
fn one_far_tip_leaves_short_paths_their_digits() {
    let tree = "((A:1.5e-7,B:1.5e-7):1e-7,C:2e-7,E:9999999);";
    let table = Table::parse(&sh_with("distconv -O tsv", tree).ok());
    assert_eq!((table.get("A", "B"), table.get("A", "C")), (3e-7, 4.5e-7));
}
