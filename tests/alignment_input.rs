//! The forms of alignments and allele profiles that `seqdist` reads, and those it refuses.

use crate::support::matrices::Table;
use crate::support::{
    assert_reads_every_form, assert_refuses_every_fault, read, rows, sh, sh_with,
};

const THREE: &str = "3\na\nb\t1\nc\t3\t2\n";

fn counts(options: &str, text: &str) -> String {
    sh_with(&format!("seqdist -m count -O lower {options}"), text).ok()
}

#[test]
fn every_form_gives_the_clean_result() {
    assert_reads_every_form("seqdist -O long", "alignment", "expected.fasta", |a, b| a == b);
}

#[test]
fn every_fault_is_refused() {
    assert_refuses_every_fault("seqdist", "alignment");
}

#[test]
fn special_cases_give_their_listed_distances() {
    let mut checked = 0;
    for case in rows(&read("cases/alignment/special.tsv")) {
        let model = match case[1].as_str() {
            "seqdist (p-distance)" => "p",
            "seqdist (JC69)" => "jc69",
            "seqdist (K80)" => "K80",
            "seqdist (count)" => "count",
            _ => continue,
        };
        let dots = if case[0].starts_with("dots") { "--dots same" } else { "" };
        let command = format!(
            "seqdist -m {model} {dots} --precision 9 -O tsv cases/alignment/special/{}",
            case[0]
        );
        let output = sh(&command).ok().replace("\n\t", "\n\n\t");
        let tables: Vec<Table> = output.split("\n\n").map(Table::parse).collect();
        for (place, listed) in case[3].split(", ").enumerate() {
            let (table, (pair, value)) = match listed.split_once(' ') {
                Some(named) => (&tables[0], named),
                None => (&tables[place], ("s1-s2", listed)),
            };
            let name = |name| match ["first", "second", "third"].iter().position(|&n| n == name) {
                Some(place) => table.rows[place].as_str(),
                None => name,
            };
            let (a, b) = pair.split_once('-').unwrap();
            assert_eq!(table.get(name(a), name(b)), value.parse::<f64>().unwrap(), "{command}");
            checked += 1;
        }
    }
    assert!(checked > 50);
}

#[test]
fn names_are_kept_whole() {
    for (file, names) in [
        ("names-spaces-strict.phy", ["M. erminea", "M. vison", "Lutra 2"]),
        ("names-spaces.nex", ["Mustela erminea", "Mustela_erminea", "ranger's otter"]),
        ("names-like-bases.phy", ["CAT", "GNAT", "TAG"]),
    ] {
        assert_eq!(
            Table::parse(&sh(&format!("seqdist -O tsv cases/alignment/special/{file}")).ok()).rows,
            names
        );
    }
    for kind in ["like-values", "punctuation", "non-ascii", "300-characters", "equals-hash"] {
        let file = format!("cases/alignment/special/names-{kind}.fasta");
        let text = read(&file);
        let names: Vec<_> = text.lines().filter_map(|line| line.strip_prefix('>')).collect();
        assert_eq!(Table::parse(&sh(&format!("seqdist -O tsv {file}")).ok()).rows, names);
    }
}

#[test]
fn rarer_dialects_are_read() {
    for text in [
        ">a\rACGTACGT\r>b\rACGTACGA\r>c\rACGTAGCA\r",
        "> a x>y\nACGT ACGT\n>b\tcomment\nACGTACGA\n>c\nACGTAGCA",
        "3 8 I\na ACGT\nb ACGT\nc ACGT\n\na ACGT\nb ACGA\nc AGCA\n",
        "3 8\na\nACGTACGT\nb\nACGTACGA\nc\nACGTAGCA\n",
        "#NEXUS\nbegin data; dimensions ntax=3 nchar=9; format datatype=rna missing=0;\n\
         matrix a ACGU[note]\nACGU0\nb ACGUACGA{AG}\nc ACGUAGCAC;end;",
        "FILE\tl1\tl2\tl3\tl4\na\t1\t1\tf9\tLNF\nb\tINF-1\t1\tf8\t4\nc\t2\t3\tf8\t0\n",
        "Typing run\n#Name;ST;l1;l2;l3\r\n\r\na;5;1.0;1;1\r\nb;6;1;1;2\r\nc;7;2;2;2\r\n",
        "\"l1\"\t\"l2\"\t\"l3\"\n\"a\"\t1\t1\t1\n\"b\"\t1\t1\t2\n\"c\"\t2\t2\t2\n",
    ] {
        assert_eq!(counts("", text), THREE, "{text}");
    }
}

#[test]
fn dots_that_may_repeat_the_first_sequence_need_an_option() {
    let text = ">a\nACGTAC\n>b\n..TACA\n";
    sh_with("seqdist", text).refused(&["'a'", "--dots same|gap"]);
    assert!(sh_with("seqdist -m count --dots same -O long", text).ok().ends_with("a\tb\t4\t6\n"));
    assert!(sh_with("seqdist -m count --dots gap -O long", text).ok().ends_with("a\tb\t4\t4\n"));
}

#[test]
fn a_doubtful_type_is_never_guessed() {
    let stray = format!(">a\n{0}\nA\n>b\n{0}\nE\n", "ACGT".repeat(20));
    sh_with("seqdist", &stray).refused(&["stdin:6:", "'b'", "'E'", "81", "--type protein"]);
    assert_eq!(counts("--type protein", &stray), "2\na\nb\t1\n");
    sh_with("seqdist", ">a\nMKVHDRW\n>b\nMKVHDRY\n").refused(&["--type dna|protein"]);
    sh("seqdist --type dna cases/alignment/special/protein.fasta").refused(&["no nucleotide"]);
    sh("seqdist -m jc69 cases/alignment/special/protein.fasta").refused(&["protein", "lg"]);
}

#[test]
fn faults_are_named_with_their_place() {
    let many: String =
        (0..3000).map(|name| format!(">s{name}\r\n{}\r\n", "ACGT".repeat(30))).collect();
    for (text, words) in [
        (&*format!("{many}>late\r\nAC\r\nG7\r\n"), &["stdin:6003:", "late", "'7'"][..]),
        (">a\nACGT\n>b\nACG\n", &["stdin:3:", "align"]),
        ("2 4\na AC\nC CA\nG T\nC ACG\n", &["promises"]),
        ("2 3\na A\nC C\nG T\nT G\n", &["sequential", "interleaved"]),
        ("2 1\na A\nb A\n2 1\na A\nb -\n", &["data set 2", "'a'", "'b'"]),
        ("# STOCKHOLM 1.0\na ACGT\nb ACGT\n", &["//"]),
        ("#NEXUS\nbegin data; format transpose; end;", &["stdin:2:", "TRANSPOSE"]),
        ("id\tl1\tl2\na\t1\t2\nb\t1\n", &["stdin:3:", "'b'", "cells"]),
        ("id\tl1\tl2\r\na\t1\t2\r\nb\t1\r\n", &["stdin:3:", "'b'", "cells"]),
        ("id\tl1\tl2\ra\t1\t2\rb\t1\r", &["stdin:3:", "'b'", "cells"]),
        ("id\tl1\tl2\n\na\t1\t2\n\nb\t1\n\n", &["stdin:5:", "'b'", "cells"]),
        ("id,l1,l2,host\na,1,2,cow\nb,1,2,pig\n", &["'host'", "words"]),
        ("id,l1,l2\na,1,2\nb,1,#REF!\n", &["stdin:3:", "#REF!"]),
        ("a\t4\t7\nb\t4\t8\nc\t5\t8\n", &["header"]),
        ("\ta\tb\na\t0\t3\nb\t3\t0\n", &["distances", "nj"]),
    ] {
        sh_with("seqdist", text).refused(words);
    }
}

#[test]
fn tables_that_are_not_headed_profiles_are_refused() {
    for (table, word) in [
        ("s1\tINF-1\tINF-2\tLNF\ns2\t1\t2\t4\ns3\t2\t2\t4\n", "header"),
        ("a.fa\tecoli\t10\tadk(10)\tfumC(11)\nb.fa\tecoli\t11\tadk(10)\tfumC(4)\n", "header"),
        ("s1\tACGTACGT\ns2\tACGTACGA\ns3\tTTTTTTTT\n", "FASTA"),
        ("#OTU ID\tS1\tS2\tS3\notu1\t10\t0\t2\notu2\t1\t5\t3\n", "abundances"),
        ("##fileformat=VCFv4.2\n#CHROM\tPOS\tID\n1\t5\t.\n", "VCF"),
        ("#mega\n!Format DataType=DNA;\n#a\nACGT\n", "FASTA"),
    ] {
        sh_with("seqdist", table).refused(&[word]);
    }
}

#[test]
fn hierarchical_clusters_are_not_loci() {
    let table = "Name\tHC0\tHC2\tadk\tfumC\ns1\t7\t7\t1\t2\ns2\t8\t9\t1\t3\n";
    assert!(sh_with("seqdist -O long", table).ok().ends_with("s1\ts2\t1\t2\n"));
}
