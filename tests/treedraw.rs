//! `treedraw`.

use crate::support::{assert_reads_every_form, assert_refuses_every_fault, sh, sh_with};

const TREE: &str = "((A:1,B:2)90:1,(C:1,D:3):1);";
const LAYOUTS: [&str; 3] = ["rectangular", "circular", "unrooted"];

fn draw(options: &str, tree: &str) -> String {
    sh_with(&format!("treedraw {options}"), tree).ok()
}

/// An option that reads `table`, in which `printf` turns escapes into characters.
fn color(table: &str, column: &str) -> String {
    format!("--color <(printf '{table}'){column}")
}

/// The contents of the text elements.
fn texts(svg: &str) -> Vec<&str> {
    let elements = svg.lines().filter_map(|line| line.strip_suffix("</text>"));
    elements.map(|element| element.split_once('>').unwrap().1).collect()
}

fn ladder(tips: usize) -> String {
    let rungs: String = (1..tips).map(|tip| format!(",t{tip}:1)9:1")).collect();
    format!("{}t0:1{rungs};", "(".repeat(tips - 1))
}

#[test]
fn text_is_to_scale_with_supports_and_a_scale_bar() {
    let expected = "     ┌────── A
┌────┤90
│    └─────────── B
│
│    ┌────── C
└────┤
     └──────────────── D

├────┤ 1
";
    assert_eq!(draw("-w 24", TREE), expected);
    assert!(draw("-O ascii", TREE).is_ascii());
    assert!(!draw("--no-supports", TREE).contains("90"));
}

#[test]
fn wide_characters_fit_and_line_up() {
    let matrix = r"<(printf '2\n東京都\nabc 1\n')";
    let picture = draw(&format!("-O ascii -w 40 --heatmap {matrix}"), "(東京都:1,abc:1);");
    let lines: Vec<_> = picture.lines().collect();
    assert_eq!(lines[0], format!("{} 東京都 ..##", "-".repeat(28).replacen('-', "+", 1)));
    assert_eq!(lines[1], format!("{} abc    ##..", "-".repeat(28).replacen('-', "+", 1)));
}

#[test]
fn odd_lengths_are_drawn_as_documented() {
    let negative = sh_with("treedraw", "((A:-1,B:2):1,C:1);");
    assert!(negative.stderr.contains("negative"));
    assert_eq!(negative.ok(), draw("", "((A:0,B:2):1,C:1);"));
    let partial = sh_with("treedraw", "((A:1,B):1,C:1);");
    assert!(partial.stderr.contains("cladogram"));
    assert_eq!(partial.ok(), draw("--cladogram", "((A:5,B:1):1,C:1);"));
    assert_eq!(draw("", "(A:0,B:0);"), "┌─ A\n│\n└─ B\n");
}

#[test]
fn every_layout_draws_every_degenerate_tree() {
    for tree in ["A;", "(A:1);", "(A:0,B:0);", "(((A:1e-300)x:0,B:1e90):0);", "(A,B,C);"] {
        assert!(draw("", tree).contains(" A\n"), "{tree}");
        for layout in LAYOUTS {
            let svg = draw(&format!("-O svg --layout {layout}"), tree);
            assert!(texts(&svg).contains(&"A") && !svg.contains("NaN"), "{tree}: {svg}");
        }
    }
}

#[test]
fn names_stay_text_in_svg() {
    for layout in LAYOUTS {
        let svg = draw(&format!("-O svg --layout {layout}"), "('<b>&':1,('a  b':1,C:1)'<9':1);");
        for text in ["&lt;b&gt;&amp;", "a  b", "&lt;9"] {
            assert!(texts(&svg).contains(&text), "{layout}: {svg}");
        }
    }
}

#[test]
fn several_trees_make_one_document() {
    let svg = draw("-O svg", "(A,B);(C,D);");
    assert_eq!((texts(&svg), svg.matches("<svg").count()), (vec!["A", "B", "C", "D"], 1));
    assert_eq!(draw("", "(A,B);(C,D);"), format!("{}\n{}", draw("", "(A,B);"), draw("", "(C,D);")));
}

#[test]
fn output_is_linear_on_a_deep_ladder() {
    const TIPS: usize = 50_000;
    let tree = ladder(TIPS);
    for options in ["", "-O svg", "-O svg --layout circular", "-O svg --layout unrooted"] {
        let picture = draw(options, &tree);
        assert!(picture.len() < 500 * TIPS && picture.contains("t49999"), "{options}");
    }
}

#[test]
fn an_overview_fits_a_page() {
    for layout in LAYOUTS {
        let svg = draw(&format!("-O svg --overview --layout {layout}"), &ladder(5000));
        let sides = svg.split_once("viewBox=").unwrap().1.split(['"', ' ']).skip(3).take(2);
        assert!(sides.map(|side| side.parse::<u32>().unwrap()).all(|side| side < 1000), "{layout}");
        assert_eq!(texts(&svg), ["1000"], "only the scale bar has a label");
    }
}

#[test]
fn tables_are_read_as_people_save_them() {
    let expected = draw(&color(r"name\tward\nA\tx\nB\tx\nC\ty\nD\t\n", ""), TREE);
    assert!(expected.contains("A [x]\n") && expected.contains(" D\n"), "{expected}");
    assert!(expected.ends_with("ward:\n  x (2)\n  y (1)\n"), "{expected}");
    for (table, column) in [
        (r"Wards;\r\n\r\nname;ward\r\nA; x\r\nB;x\r\n;\r\nC;y\r\nD;\r\nZ;z\r\n", ""),
        (r#""","name","ward"\n"1","A","x"\n"2","B","x"\n"3","C","y"\n"4","D",""\n"#, ""),
        (r"age\tward\nA\t1\tx\nB\t2\tx\nC\t3\ty\nD\t4\t\n", ":ward"),
        (r"ward,age,name\nx,1,A\nx,2,B\ny,3,C\n,4,D\nx,1,A\n", ":Ward"),
    ] {
        assert_eq!(draw(&color(table, column), TREE), expected, "{table}");
    }
    assert!(draw(&color(r"A\tx\nB\ty\n", ""), TREE).contains("A [x]"));
}

#[test]
fn faulty_tables_and_matrices_are_refused() {
    let refused = |options: &str, words: &[&str]| {
        sh_with(&format!("treedraw {options}"), TREE).refused(words);
    };
    refused(&color(r"name\tward\nA\tx\n", ":age"), &["'age'", "'ward'"]);
    refused(&color(r"name\tward\nA\tx\nA\ty\n", ""), &[":3:", "'A'", "twice"]);
    refused(&color(r"name\tward\nZ\tx\n", ""), &["no tip", "'A'"]);
    refused(&color(r"name,ward\nA,x\nB,Lyon, FR\n", ""), &[":3:", "3 cells"]);
    refused(&color(r"name,ward\r\nA,x\r\nB,Lyon, FR\r\n", ""), &[":3:", "3 cells"]);
    refused(&color(r"name\nA\n", ""), &["column of groups"]);
    let cut = r"name\t5\nA\t1\n\ndistclust failed: the output above is incomplete\n";
    refused(&color(cut, ""), &["incomplete"]);
    refused(r"--heatmap <(printf '2\nA\nB 1\n')", &["'C'", "matrix"]);
    refused("--layout circular", &["-O svg"]);
    refused("-o tree.png", &["SVG"]);
    refused("-w 0", &["width"]);
}

#[test]
fn groups_beyond_the_markers_are_named() {
    let table: String = (0..40).map(|tip| format!(r"t{tip}\tg{tip}\n")).collect();
    let svg = draw(&format!("-O svg {}", color(&table, "")), &ladder(40));
    for text in ["t35", "t36 [g36]", "g35 (1)", "4 more groups (4)"] {
        assert!(texts(&svg).contains(&text), "{text}");
    }
}

#[test]
fn a_heat_map_follows_the_tips() {
    let matrix = r"<(printf '4\nC\nZ 99\nA 10 99\nB 5 99 3\n')";
    let picture = draw(&format!("-O ascii --heatmap {matrix}"), "((A,B),C);");
    let cells: Vec<_> = picture.lines().take(3).map(|line| &line[line.len() - 8..]).collect();
    assert_eq!(cells, ["A ..::##", "B ::..++", "C ##++.."]);
    assert!(picture.ends_with("distance: 0 .:+*# 10\n"));
}

#[test]
fn a_name_ending_in_svg_gets_svg() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("tree.svg");
    draw(&format!("-o '{}'", file.display()), TREE);
    assert_eq!(sh(&format!("cat '{}'", file.display())).ok(), draw("-O svg", TREE));
}

#[test]
fn every_form_of_tree_is_read_and_every_fault_refused() {
    let names = |picture: &str| {
        let mut words: Vec<_> = picture.split(|c: char| !c.is_alphabetic()).collect();
        words.sort_unstable();
        words.dedup();
        words.join(" ")
    };
    let tool = "treedraw --no-supports --cladogram";
    assert_reads_every_form(tool, "tree", "expected.nwk", |a, b| names(a) == names(b));
    assert_refuses_every_fault("treedraw", "tree");
}
