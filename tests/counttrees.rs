//! `counttrees`.

use itertools::Itertools;

use crate::support::trees::splits;
use crate::support::{files_in, read, rows, sh};

#[test]
fn reference_counts() {
    let table = rows(&read("reference/expected/counts.tsv"));
    let column = |column: usize| table.iter().map(|row| &row[column]).join("\n") + "\n";
    let options = [
        "--rooted",
        "--unrooted",
        "--rooted --kind multifurcating",
        "--unrooted --kind multifurcating",
        "--rooted --kind ranked",
        "--rooted --kind shapes",
    ];
    for (number, options) in (1..).zip(options) {
        let found = sh(&format!("counttrees {options} {}", column(0).replace('\n', " "))).ok();
        assert_eq!(found, column(number), "{options}");
    }
}

#[test]
fn tables_and_approximations() {
    for (arguments, expected) in [
        ("3..4 7", "3\t1\t3\n4\t3\t15\n7\t945\t10395\n"),
        ("--kind ranked 5", "5\tNA\t180\n"),
        ("--kind shapes 10", "10\t11\t98\n"),
        ("--approx 20", "20\t2.2164e20\t8.2008e21\n"),
    ] {
        let found = sh(&format!("counttrees {arguments}")).ok();
        assert_eq!(found, format!("leaves\tunrooted\trooted\n{expected}"));
    }
}

#[test]
fn a_large_count_has_the_right_residue_and_size() {
    const PRIME: u64 = 1_000_000_007;
    let count = sh("counttrees --rooted 20000").ok();
    let digits = count.trim_end().bytes().map(|digit| u64::from(digit - b'0'));
    let residue = digits.fold(0, |residue, digit| (10 * residue + digit) % PRIME);
    assert_eq!(residue, (2..=20_000).fold(1, |product, k| product * (2 * k - 3) % PRIME));
    let approximate = sh("counttrees --rooted --approx 20000").ok();
    assert!(approximate.ends_with(&format!("e{}\n", count.len() - 2)), "{approximate}");
}

#[test]
fn the_taxa_of_every_form_of_input_are_counted() {
    for (kind, taxa) in [("matrix", 6), ("alignment", 6), ("tree", 7)] {
        let files = files_in(&format!("cases/{kind}/same"));
        let found = sh(&format!("counttrees {} - < {}", files.join(" "), files[0])).ok();
        let leaves = rows(&found).into_iter().map(|row| row[0].parse::<usize>().unwrap());
        assert_eq!(leaves.collect_vec(), vec![taxa; files.len() + 1]);
    }
    assert_eq!(sh("counttrees --rooted < cases/tree/special/several-trees.nwk").ok(), "3\n3\n3\n");
}

#[test]
fn lists_and_draws_use_the_names_of_the_input() {
    let listed = sh("counttrees --list < reference/input/example5.tsv").ok();
    assert_eq!(listed.lines().count(), 15);
    assert!(listed.lines().map(|tree| splits(tree).into_keys().collect_vec()).all_unique());
    let draw =
        |seed| sh(&format!("counttrees --random 9 --seed {seed} reference/input/example5.tsv"));
    let drawn = draw(7).ok();
    assert_eq!(drawn.lines().filter(|tree| listed.lines().contains(tree)).count(), 9);
    assert!(drawn == draw(7).ok() && drawn != draw(8).ok());
    assert_eq!(
        sh("counttrees --list --rooted 1..3").ok(),
        "A;\n(A,B);\n((A,C),B);\n(A,(B,C));\n((A,B),C);\n"
    );
}

#[test]
fn too_much_and_nonsense_are_refused_at_once() {
    for (arguments, word) in [
        ("1000001", "--approx"),
        ("--kind shapes 2001", "--approx"),
        ("1..900000", "--approx"),
        ("--list 4 12", "--approx"),
        ("--list 18446744073709551615", "--approx"),
        ("--approx 1..18446744073709551615", "limit"),
        ("--random 1 99999999999", "up to"),
        ("99999999999999999999", "--approx"),
        ("0", "at least one"),
        ("9..3", "backwards"),
        ("3-9", "3..20"),
        ("--kind ranked --unrooted 4", "rooted"),
        ("", "no input"),
    ] {
        sh(&format!("ulimit -v 2000000; counttrees {arguments}")).refused(&[word]);
    }
}
