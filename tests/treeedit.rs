//! `treeedit`.

use crate::support::{Run, sh, sh_in, sh_with};

const TREE: &str = "(((A:1,B:2)90:1,C:3)40:2,((D:1,'E, e':3)70:0,F:4)80:1);";

/// Runs `treeedit` on [`TREE`], with `file` as the file `f`.
fn edit(options: &str, file: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("f"), file).unwrap();
    sh_in(folder.path(), &format!("treeedit {options}"), TREE)
}

#[test]
fn options_give_these_trees() {
    for (options, file, expected) in [
        ("", "", TREE),
        ("--keep f", "A\r\nB\n\nD\nF\nA", "((A:1,B:2)90:3,(D:1,F:4)80:1);"),
        ("--keep f --ignore-missing", "A\nC\nZ\n", "(A:2,C:3)40;"),
        ("--keep f", "A\n", "A;"),
        ("--drop f", "B\nF\n", "((A:2,C:3)40:2,(D:1,'E, e':3)70:1);"),
        ("--drop f", "", TREE),
        ("--clade C,A", "", "((A:1,B:2)90:1,C:3)40;"),
        ("--clade 'E, e' --clade F --drop f", "F\nA\n", "(D:1,'E, e':3)70;"),
        ("--collapse-support 70", "", "((A:1,B:2)90:3,C:5,((D:1,'E, e':3)70:0,F:4)80:1);"),
        ("--collapse-support 85", "", "((A:1,B:2)90:3,C:5,D:2,'E, e':4,F:5);"),
        ("--collapse-length 0", "", "(((A:1,B:2)90:1,C:3)40:2,(D:1,'E, e':3,F:4)80:1);"),
        (
            "--scale 0.1 --collapse-length 1",
            "",
            "((A:0.2,B:0.3,C:0.3)40:0.2,D:0.2,'E, e':0.4,F:0.5);",
        ),
        ("--strip lengths,supports --ladderize", "", "((C,(A,B)),(F,(D,'E, e')));"),
        ("--list --ladderize --drop f", "A\n", "B\nC\nF\nD\nE, e"),
    ] {
        assert_eq!(edit(options, file).ok().trim_end(), expected, "{options}");
    }
}

#[test]
fn a_table_renames_tips_however_it_is_saved() {
    let expected = "(((B,A),'C (new)'),((D,'E, e'),F));\n";
    for (argument, table) in [
        ("f", "A\tB\nB\tA\nC\tC (new)\n"),
        ("f", "\u{feff}Sample ID;New name\r\nA;B\r\nB;A\r\nC;C (new)\r\nD;\r\nA;B\r\n"),
        ("f", "\"\",\"x\"\n\"A\",\"B\"\n\"B\",\"A\"\n\"C\",\"C (new)\"\n"),
        ("f", "x,y\nA,B\nB,A\nC,C (new)\nD,D\n\"E, e\",\nF,F\n"),
        ("f:z", "x,y,z\nA,1,B\nB,2,A\nC,3,C (new)\n"),
        ("f --ignore-missing", "Z\tz\nA\tB\nB\tA\nC\tC (new)\nY\ty\n"),
    ] {
        let found = edit(&format!("--strip lengths,supports --rename {argument}"), table).ok();
        assert_eq!(found, expected, "{table}");
    }
    let joined = edit("--clade A,C --rename f:genus,id --list", "id,genus\nA,Mus\nB,Mus\nC,\n");
    assert_eq!(joined.ok(), "Mus A\nMus B\nC\n");
    assert_eq!(edit("--clade A,B --rename f --list", "A\tC\nF\tC\n").ok(), "C\nB\n");
}

#[test]
fn refusals_name_the_taxa() {
    for (options, file, words) in [
        ("--keep f", "A\nZ\nY\n", &["stdin:1:", "'Z' and 1 more of f", "--ignore-missing"][..]),
        ("--drop f", "e,_E\n", &["did you mean 'E, e'"]),
        ("--keep f", "", &["no name"]),
        ("--keep f --ignore-missing", "Z\n", &["'Z'"]),
        ("--clade A,B --keep f", "C\n", &["no tip"]),
        ("--clade A,Z", "", &["'Z' of --clade"]),
        ("--rename f", "A\tx\nB\tx\n", &["'A' and 'B'", "'x'"]),
        ("--rename f --ignore-missing", "A\tB\n", &["'A' and 'B'"]),
        ("--rename f", "A\tx\nA\ty\n", &["f:2:", "two names"]),
        ("--rename f", "A\tx\nZ\ty\n", &["'Z'"]),
        ("--rename f", "Z\tx\n", &["'Z'"]),
        ("--rename f", "Z\tx\nA\ty\n", &["'Z'", "f:x"]),
        ("--rename f", "id\tname\nA\t\n", &["no new name"]),
        ("--rename f:w", "x,y\nA,B\n", &["'w'", "'y'"]),
        ("--collapse-support 0.7", "", &["did you mean 70?"]),
        ("--collapse-support high", "", &["80/95"]),
        ("--strip supports | treeedit --collapse-support 70", "", &["treesupport"]),
        ("--strip lengths | treeedit --scale 2", "", &["no length"]),
        ("--scale 0", "", &["above 0"]),
        ("--scale 1e100", "", &["limit"]),
        ("--strip tips", "", &["node-names"]),
        ("--list --stats", "", &["cannot be used"]),
    ] {
        edit(options, file).refused(words);
    }
    let second_lacks_it = sh_with("treeedit --drop <(echo C)", "(A,B,C);\n(A,B,D);\n");
    second_lacks_it.refused(&["stdin:2: tree 2:", "'C'"]);
}

#[test]
fn both_halves_of_a_weak_root_branch_go_and_supports_may_be_comments() {
    let found = sh_with("treeedit --collapse-support 50", "((A:1,B:1)40:1,(C:1,D:1):2);").ok();
    assert_eq!(found, "(A:2,B:2,C:3,D:3);\n");
    let found = sh("treeedit --collapse-support 60 faults/comment-supports.nwk").ok();
    assert_eq!(found, "((A:1,B:1):1[91],C:2,D:2,E:2);\n");
    assert_eq!(sh("treeedit --clade A,B faults/comment-supports.nwk").ok(), "(A:1,B:1);\n");
}

#[test]
fn stats_have_a_row_for_each_tree() {
    let trees = format!("{TREE}\n((A,B,C)9,D,E);\n((A:-1,B:1)5:1,(C:1,D:1)5:1);\nA;\n");
    let expected = "\
        tree tips forks polytomies rooted length height diameter negative_branches supports \
        min_support median_support\n\
        1 6 5 0 yes 18 5 10 0 4 40 75\n\
        2 5 2 1 no NA NA NA 0 1 9 9\n\
        3 4 3 0 yes 4 2 4 1 1 5 5\n\
        4 1 0 0 no 0 0 0 0 0 NA NA\n";
    assert_eq!(sh_with("treeedit --stats", trees).ok(), expected.replace(' ', "\t"));
}

#[test]
fn a_ladder_of_200_000_tips_takes_every_edit() {
    let command = r#"awk -f cases/tree/special/caterpillar.awk | treeedit --clade t1,t150000 \
        --drop <(seq -f t%.0f 2 2 200000) --rename <(seq 200000 | sed 's/.*/t&\tx&/') --scale 2 \
        --ladderize | treeedit --collapse-length 4 --stats | cut -f 2-4,7"#;
    assert_eq!(sh(command).ok(), "tips\tforks\tpolytomies\theight\n75000\t1\t1\t299996\n");
}

#[test]
fn threads_change_no_byte() {
    let trees = sh("counttrees --kind ranked --random 2000 40").ok();
    for options in ["--drop <(echo t7) --collapse-length 2 --ladderize", "--stats"] {
        let run = |threads| sh_with(&format!("treeedit -j{threads} {options}"), &trees).ok();
        assert!(run(1) == run(4));
    }
}
