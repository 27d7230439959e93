//! The forms of tree files that are read, and the faults that are refused.

use crate::support::trees::same_unrooted_with_labels;
use crate::support::{
    assert_reads_every_form, assert_refuses_every_fault, files_in, read, sh, sh_with,
};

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
    for tool in [
        "reroot",
        "treeedit",
        "treesupport --consensus strict",
        "treecompare cases/tree/expected.nwk",
    ] {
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

#[test]
fn the_habits_of_other_programs_are_read() {
    for (command, expected) in [
        ("reroot --unroot faults/nexus-link.nex", "(a:1,b:1,c:3);"),
        ("reroot --unroot faults/root-branch-no-length.nwk", "((A:1,B:2):1,C:3,D:8);"),
        ("reroot faults/root-branch-no-length.nwk", "(((A:1,B:2):1,C:3):2.5,D:5.5);"),
        ("treeedit faults/wrapped-newick.nwk", "((Alpha:0.1,Beta:0.2):0.1,(C:1,D:1):1,E:2);"),
        ("treeedit faults/trailing-notes.trees", "((A:1,B:1):1,C:1,D:1);"),
        (
            "distconv faults/root-branch-no-length.nwk | nj | treeedit --stats | cut -f 6",
            "length\n15",
        ),
    ] {
        assert_eq!(sh(command).ok().trim_end(), expected, "{command}");
    }
}

#[test]
fn a_translated_tip_after_a_whole_length_is_no_decimal_comma() {
    let nexus = "#NEXUS\nbegin trees; translate 1 A, 2 B, 3 C; tree t = ((1,2)87.5:0,3); end;\n";
    assert_eq!(sh_with("treeedit", nexus).ok(), "((A,B)87.5:0,C);\n");
}

#[test]
fn notes_are_skipped_but_never_a_tree() {
    for text in [
        "3 1\n(A,B,C);\nFrom Yang (1994), table 2; see also\n(A,B,C);\n// end of file\nA: human",
        "1\n(A,B,C);\nthe best\n\n1\n(A,B,C);\n",
        "# run 1\n(A,B,C);\n# run 2\n(A,B,C);\n//\nnotes\n",
    ] {
        assert_eq!(sh_with("treeedit", text).ok(), "(A,B,C);\n(A,B,C);\n", "{text}");
    }
    for (text, word) in [
        ("3 1\n(A,B,C);\nanother: (A,C,B);\n", "stdin:3:"),
        ("3 2\n(A,B,C);\nnote\n(A,B,C);\n", "stdin:3:"),
        ("3 2\n(A,B,C);\n", "lacks 1 of the trees"),
        ("3 1\n(A,B,C);\nnj failed: the output above is incomplete\n", "cut short"),
    ] {
        sh_with("treeedit", text).refused(&[word]);
    }
}

#[test]
fn a_network_is_refused_by_every_tool_and_a_name_with_a_hash_is_not() {
    for tool in ["distconv", "reroot", "counttrees", "treeedit", "treecompare", "treesupport"] {
        sh(&format!("{tool} faults/network.nwk")).refused(&["network", "#H1"]);
    }
    for network in [
        "((A,(B)x#LGT2),(x#LGT2,C));",
        "((A,B#H1),(#H1,C));",
        "((A,(B)h#1),(h#1,C));",
        "((A:1,(B:1)#H1:1::0.7):1,(#H1:1::0.3,C:1):1);",
        "((A:1,#H1:::0.7):1,((B:1)#H1:::0.3,C:1):1);",
    ] {
        sh_with("treeedit", network).refused(&["network"]);
    }
    for tree in ["(lane#3,run#3,#3);\n", "(a#R1,b#R1,#H1);\n", "((A,B)#1,(C,D)#1,E#1);\n"] {
        assert_eq!(sh_with("treeedit", tree).ok(), tree);
    }
}

#[test]
fn nexus_spellings_are_one_taxon() {
    let trees = "tree a = (Homo_sapiens,Pan,Mus); tree b = ('homo sapiens',PAN,Mus);";
    for blocks in [
        format!("begin trees; {trees} end;"),
        format!("begin taxa; taxlabels Homo_sapiens Pan Mus; end; begin trees; {trees} end;"),
        "begin trees; translate 1 Homo_sapiens, 2 Pan, 3 Mus; tree a = (1,pan,3); end;
         begin trees; translate 3 'Homo sapiens', 2 Pan, 1 MUS; tree b = (3,2,1); end;"
            .to_owned(),
    ] {
        let found = sh_with("treeedit", format!("#NEXUS\n{blocks}")).ok();
        assert_eq!(found, "(Homo_sapiens,Pan,Mus);\n".repeat(2), "{blocks}");
    }
    let unlinked = read("faults/nexus-link.nex").replace("link taxa=X;", "");
    sh_with("treeedit", unlinked).refused(&["LINK"]);
}

#[test]
fn what_is_written_is_quoted_and_commands_no_terminal() {
    let found = sh_with("treeedit", "(k=31,{a},b\\c[\u{1b}2J\u{9b}]);").ok();
    assert_eq!(found, "('k=31','{a}','b\\c'[ 2J ]);\n");
    // 0.1.0 wrote such names, so they are kept, but no terminal gets to obey them.
    let tree = "(A\u{9b}2J,B);\n";
    assert_eq!(sh_with("treeedit", tree).ok(), tree);
    let on_terminal = format!("script -qec \"echo '{tree}' | treeedit\" /dev/null");
    for shown in [sh(&on_terminal).ok(), sh_with("treedraw", tree).ok()] {
        assert!(shown.contains("A\\u{9b}2J") && !shown.contains('\u{9b}'), "{shown}");
    }
    assert_eq!(sh_with("treeedit | counttrees --list", "#NEXUS_1;\n").ok(), "'#NEXUS_1';\n");
}

#[test]
#[cfg(target_os = "linux")]
fn an_endless_name_or_comment_is_refused_in_little_memory() {
    for (start, word) in
        [("(A,B[", "comment"), ("(A,B", "name"), ("(A,'B", "quote"), ("[", "comment")]
    {
        let endless = format!("(printf \"{start}\"; tr '\\0' x < /dev/zero)");
        let command = format!("set +o pipefail; {endless} | (ulimit -v 500000; reroot)");
        sh(&command).refused(&["stdin:1:", word, "limit"]);
    }
}

#[test]
fn a_stream_from_a_killed_tool_is_refused() {
    let killed = "set +o pipefail; timeout -s KILL 0.5 counttrees --random 100000000 20";
    for tool in ["treesupport", "treesupport --consensus strict"] {
        sh(&format!("{killed} | {tool}")).refused(&["stdin"]);
    }
}

#[test]
fn trees_that_the_first_release_wrote_are_read_whole() {
    for file in files_in("released").iter().filter(|file| file.ends_with(".nwk")) {
        let (written, found) = (read(file), sh(&format!("treeedit {file}")).ok());
        // More names are quoted now.
        assert_eq!(found.replace('\'', ""), written.replace('\'', ""), "{file}");
    }
}
