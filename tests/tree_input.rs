//! The forms of tree files that are read, and the faults that are refused.

use crate::support::trees::same_unrooted_with_labels;
use crate::support::{assert_reads_every_form, assert_refuses_every_fault, read, sh, sh_with};

#[test]
fn every_form_gives_the_clean_tree() {
    let same = |found: &str, expected: &str| same_unrooted_with_labels(found, expected, 0.0);
    assert!(same(
        &sh("reroot --unroot cases/tree/expected.nwk").ok(),
        &read("cases/tree/expected.nwk")
    ));
    assert_reads_every_form("reroot --unroot", "tree", "expected.nwk", same);
}

#[test]
fn every_fault_is_refused_by_every_tool() {
    for tool in ["reroot", "treesupport --consensus strict", "treecompare cases/tree/expected.nwk"]
    {
        assert_refuses_every_fault(tool, "tree");
    }
}

#[test]
fn forms_mix() {
    let mixed =
        "sed 's/$/\\r/' cases/tree/same/nexus-translate.nex | iconv -t UTF-16 | gzip | reroot";
    assert_eq!(sh(mixed).ok(), sh("reroot cases/tree/expected.nwk").ok());
}

#[test]
fn headings_and_joined_files_are_read() {
    let nexus = "#NEXUS\nbegin trees; translate 1 A, 2 B, 3 C; tree t = (1,2,3); end;\n";
    let renumbered =
        "#nexus\nBEGIN TREES; TRANSLATE 3 A, 1 B, 2 C,; UTREE * 'a=b'=(3,1,2); ENDBLOCK;";
    for text in [
        "  3  2\n\n(A,B,C);\n(A,B,C);\n",
        "# two trees\n(A,B,C);(A,B,C);",
        "\u{feff}(A,B,C);\r\n\u{feff}(A,B,C);\r\n",
        "(\"A\",\"B\",\"C\");\r(A,B,C);\r",
        &format!("{nexus}{renumbered}"),
    ] {
        assert_eq!(sh_with("reroot --unroot", text).ok(), "(A,B,C);\n(A,B,C);\n", "{text}");
    }
}

#[test]
fn refusals_name_the_line_and_the_cause() {
    let long_name = format!("({},B);", "x".repeat(10_001));
    for (text, words) in [
        (&b"(A,B);\r\n(A,\r\nB:x);"[..], &["stdin:3:", "'x'", "'B'"][..]),
        (b"(A:0,5,B:0,25);", &["decimal comma", "'A'"]),
        (b"(A:1,B:2)\n", &["stdin:1:", "no ;"]),
        (b"(A:1 B:2,C:3);", &["'1 B'"]),
        (b"(A:1e200,B:2);", &["limit"]),
        (b"(A,\nZ\xfcrich);", &["stdin:2:", "rich", "UTF-8"]),
        (b"('A\tB',C);", &["control character"]),
        (long_name.as_bytes(), &["10000 bytes"]),
        (b"(A:1,B:1);\nsome words;\n", &["stdin:2:", "'some words;' is not a tree"]),
        (b"#NEXUS\nbegin trees;\ntranslate 1 A, 1 B;", &["stdin:3:", "'1'", "twice"]),
        (b"#NEXUS\nbegin trees; translate 1 A, 2 A; tree t = (1,2); end;", &["duplicate", "'A'"]),
        (b"#NEXUS\nbegin trees; tree t = (A,B);\n", &["ends inside the trees block"]),
    ] {
        sh_with("reroot --unroot", text).refused(words);
    }
}

#[test]
fn the_mark_of_a_failed_tool_is_refused_wherever_it_falls() {
    let mark = "\nnj failed: the output above is incomplete\n";
    let nexus = "#NEXUS\nbegin notes; text a=b; end;\nbegin trees; tree t = [c] (A,B); end;\n";
    for text in ["(A:1,'B b':2[c]);\n(A,B);\n", nexus] {
        for at in 0..=text.len() {
            sh_with("reroot --unroot", format!("{}{mark}{}", &text[..at], &text[at..]))
                .refused(&[]);
        }
    }
}
