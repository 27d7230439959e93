//! `reroot`.

use crate::support::trees::{depths, same_rooted, same_rooted_with_labels, same_unrooted};
use crate::support::{read, rows, sh, sh_with};

#[test]
fn reference_rootings() {
    let mut checked = 0;
    for row in rows(&read("reference/index.tsv")) {
        let option = match row[1].split(' ').collect::<Vec<_>>()[..] {
            [method, "rooting"] => format!("--{method}"),
            ["rooted", "on", "outgroup", names, ..] => format!("-g {names}"),
            _ => continue,
        };
        let found = sh(&format!("reroot {option} reference/{}", row[0])).ok();
        let expected = read(&format!("reference/{}", row[2]));
        assert!(same_rooted_with_labels(&found, &expected, 1e-10), "{row:?}: {found}");
        checked += 1;
    }
    assert_eq!(checked, 9);
}

#[test]
fn special_cases() {
    for row in rows(&read("cases/tree/special.tsv")) {
        let [file, command, outcome, value] = &row[..] else { panic!("{row:?}") };
        let option = match command.strip_prefix("reroot (").map(|rest| rest.trim_end_matches(')')) {
            Some(option) if !file.ends_with(".awk") => option,
            _ => continue,
        };
        let run = sh(&format!("reroot --{option} cases/tree/special/{file}"));
        if outcome.starts_with("refused") || outcome.contains("non-zero exit") {
            run.refused(&[file]);
            continue;
        }
        let found = run.ok();
        assert_eq!(sh_with(&format!("reroot --{option}"), &found).ok(), found, "{file} twice");
        if let Some(expected) = value.strip_prefix("depths ") {
            let depths = depths(&found).into_iter().map(|(name, depth)| format!("{name} {depth}"));
            assert_eq!(depths.collect::<Vec<_>>().join(", "), expected);
        } else if file.starts_with("one-tip") {
            assert_eq!(found, "Solo;\n");
        } else if value.is_empty() {
            assert!(same_unrooted(&found, &read(&format!("cases/tree/special/{file}")), 0.0));
        } else {
            let expected = value.replace("); (", ");\n(");
            assert_eq!(found.lines().count(), expected.lines().count());
            let same = |(found, expected)| same_rooted_with_labels(found, expected, 0.0);
            assert!(found.lines().zip(expected.lines()).all(same), "{file}: {found}");
        }
    }
}

#[test]
fn options_give_these_trees() {
    let tree = "((A:1,B:2)90:1,(C:1,(D:1,'E, e':3)70:2)80:1,F:4);";
    for (options, expected) in [
        ("-g 'D' -g 'E, e' --drop-outgroup", "(C:1,((A:1,B:2)90:1,F:4)80:1)70;"),
        (
            "-g 'A, B,X' --ignore-missing",
            "((A:1,B:2)90:0.5,((C:1,(D:1,'E, e':3)70:2)80:1,F:4)90:0.5);",
        ),
        (
            "--outgroup-file <(printf 'A\\r\\n\\nB\\nF') --drop-outgroup",
            "(C:1,(D:1,'E, e':3)70:2)80;",
        ),
        ("--unroot --ladderize", "(F:4,(A:1,B:2)90:1,(C:1,(D:1,'E, e':3)70:2)80:1);"),
        ("-g C | reroot --unroot", "(C:1,(D:1,'E, e':3)70:2,((A:1,B:2)90:1,F:4)80:1);"),
    ] {
        assert_eq!(sh_with(&format!("reroot {options}"), tree).ok().trim_end(), expected);
    }
    let all = sh_with("reroot --all", "((A,B),C);").ok();
    assert_eq!(all, "((A,B),C);\n(A,(B,C));\n(B,(A,C));\n");
    let polytomy = sh_with("reroot -g A,C", "(A:1,B:1,C:1,D:1);").ok();
    assert!(same_rooted(&polytomy, "((A:1,C:1):0,(B:1,D:1):0);", 0.0));
}

#[test]
fn comments_stay_with_their_branch_or_tip() {
    let brackets = sh("reroot -g D cases/tree/special/supports-in-brackets.nwk").ok();
    assert_eq!(brackets, "(D:0.5,(E:3,(C:1,((A:1,B:2):1[90],F:4):1[80]):2[70]):0.5);\n");
    let tree = "((A[&h=1]:2,B:2[&&NHX:S=b])[&p=1]:1,C:1,D:1)[whole\ntree];";
    let expected = "(A[&h=1]:1,(B:2[&&NHX:S=b],(C:1,D:1)[&p=1]:1):1)[whole tree];\n";
    assert_eq!(sh_with("reroot -g A", tree).ok(), expected);
}

#[test]
fn refusals_name_the_taxa() {
    for (command, words) in [
        ("-g Oak,Elm outgroup-not-monophyletic.nwk", &["monophyletic", "'Beech'", "'Willow'"][..]),
        ("-g Oak,Birch outgroup-not-monophyletic.nwk", &["'Birch'", "--ignore-missing"]),
        ("-g Birch --ignore-missing outgroup-not-monophyletic.nwk", &["'Birch'"]),
        ("-g plot_4 names-spaces.nwk", &["did you mean 'plot 4'"]),
        ("-g C several-trees.nwk", &["several-trees.nwk:2: tree 3:", "'C'"]),
        ("--mad some-lengths.nwk", &["'B' has no length"]),
        ("-g '' two-tips.nwk", &["outgroup"]),
        ("--outgroup-file /dev/null two-tips.nwk", &["no name"]),
        ("--mad --minvar two-tips.nwk", &["cannot be used"]),
        ("--drop-outgroup two-tips.nwk", &["--outgroup"]),
        ("--mad --drop-outgroup two-tips.nwk", &["outgroup"]),
    ] {
        sh(&format!("cd cases/tree/special; reroot {command}")).refused(words);
    }
}

#[test]
fn a_ladder_of_200_000_tips_is_rooted_in_its_middle() {
    let ladder = sh("awk -f cases/tree/special/caterpillar.awk").ok();
    let rooted = sh_with("reroot --ladderize", &ladder).ok();
    assert_eq!(rooted.matches('t').count(), 200_000);
    let depths = rooted.parse::<sneath_tree::Tree>().unwrap().depths().unwrap();
    assert_eq!(depths.into_iter().reduce(f64::max), Some(100_000.0));
    for options in ["--minvar", "-g t1", "--unroot"] {
        assert_eq!(
            sh_with(&format!("reroot {options}"), &ladder).ok().matches('t').count(),
            200_000
        );
    }
}

#[test]
fn mad_gives_the_same_bytes_for_any_threads_and_vectors() {
    let tree =
        sh("counttrees --kind ranked --random 1 1500 | sed -E 's/t([0-9]+):/t\\1:\\1./g'").ok();
    let expected = sh_with("reroot --mad -j1", &tree).ok();
    for command in ["reroot --mad -j3", "SNEATH_SIMD=portable reroot --mad"] {
        assert_eq!(sh_with(command, &tree).ok(), expected);
    }
}

#[test]
fn a_root_within_rounding_of_a_node_lies_on_it() {
    let tree = "(((a:-0.166666666667,b:0.166666666667):0.125,c:-0.125):0.125,d:-0.125,e:0.125);";
    let rooted = sh_with("reroot --minvar", tree).ok();
    assert!(!rooted.contains("e-"), "{rooted}");
}

#[test]
fn names_of_nodes_stay_on_them() {
    let expected = "(A:0.5,(B:1,(C:1,((D:1,E:1)Node_3:1,F:1)Node_4:1)Node_2:1)Node_1:0.5);\n";
    assert_eq!(sh("reroot -g A faults/node-names.nwk").ok(), expected);
    for (tree, expected) in [
        ("(((A,B)Node3/90,C)Node2/80,D,E)Node1;", "(A,(B,(C,(D,E)Node1/80)Node2/90)Node3);"),
        ("(((A,B)'90:x',C)80,D,E);", "(A,(B,(C,(D,E)80)90)x);"),
        ("(((A,B)8,C)7,D,E)6;", "(A,(B,(C,(D,E)6)7)8);"),
        ("(((A,B)98,C)99,D,E)100;", "(A,(B,(C,(D,E)99)98));"),
    ] {
        assert_eq!(sh_with("reroot -g A", tree).ok().trim_end(), expected);
    }
    assert_eq!(sh_with("reroot --unroot", "((A,B)x,(C,D)y)z;").ok(), "(A,B,(C,D)y)x;\n");
}

#[test]
fn a_root_among_tied_ones_stays_where_it_was_put() {
    for method in ["--minvar", "--mad", "--midpoint"] {
        let once = sh(&format!("reroot {method} faults/twice.nwk")).ok();
        assert_eq!(sh_with(&format!("reroot {method}"), &once).ok(), once);
    }
}

#[test]
fn a_stray_in_the_outgroup_is_named_and_its_neighbours_are_not() {
    let tree = "(((o1,o2),(o3,(o4,i0))),(i1,i2),((i3,(i4,stray)),(i5,i6)));";
    let message = sh_with("reroot -g o1,o2,o3,o4,i0,stray", tree).refused(&["'stray'"]);
    assert!(!message.contains("'i") && !message.contains("'o"), "{message}");
    let message = sh_with("reroot -g o1,o2,o3,o4,stray", tree).refused(&["'stray'", "'i0'"]);
    assert_eq!(message.matches('\'').count(), 4, "{message}");
}
