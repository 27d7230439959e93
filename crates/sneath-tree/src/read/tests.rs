use std::io::Read;

use itertools::Itertools;
use rand::RngExt;

use super::*;
use crate::testing::*;

const NEWICK: &str =
    "[a;b] (('x;''y':1e-3[&&NHX:a=b],d'Ivoire:[&r=\"[1]\"]2)90/1:3,\r\n\"q;\":4,z);\n(A,B);";
const NEXUS: &str = "#NEXUS\nbegin taxa; taxlabels a 'b c' d; end;\nbegin trees;\n\
    translate 1 a, 2 'b c';\ntree * t [&x=1] = [&U] (1:1,2:2,3:3); tree u=(a,(2,3)1);\nend;\n";

fn texts(input: Input) -> Result<Vec<String>> {
    Reader::new(input).map_ok(|tree| tree.to_string()).collect()
}

fn read(text: impl AsRef<[u8]>) -> Result<Vec<String>> {
    texts(Input::from_bytes("x", text.as_ref())?)
}

/// Gives one byte a read, as the slowest pipe would.
struct Trickle(&'static [u8]);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        (&mut self.0).take(1).read(buffer)
    }
}

#[test]
fn quotes_comments_and_tables_are_read_however_the_bytes_arrive() {
    let newick =
        ["(('x;''y':0.001[&&NHX:a=b],'d''Ivoire'[&r=\"[1]\"]:2)90/1:3,'q;':4,z);", "(A,B);"];
    for (text, expected) in [(NEWICK, newick), (NEXUS, ["(a:1,'b c':2,d:3);", "(a,('b c',d)1);"])] {
        assert_eq!(read(text).unwrap(), expected);
        assert_eq!(texts(Input::new("x", Trickle(text.as_bytes())).unwrap()).unwrap(), expected);
    }
}

#[test]
fn any_names_survive_writing_and_reading() {
    let letters = "ab _'\"()[]:;,={}#&\\é東0".chars().collect_vec();
    for (case, mut rng) in cases(500).enumerate() {
        let mut tree = random_tree(&mut rng, 2 + case % 9, &[0.0, -1.5, 1e-9, 123456.789, 7.0]);
        for node in tree.nodes() {
            let mut letter = || letters[rng.random_range(0..letters.len())];
            tree.set_label(node, &format!("{}{}{node}{}", letter(), letter(), letter()));
        }
        let copy: Tree = tree.to_string().parse().unwrap();
        let facts = |tree: &Tree, node| {
            (tree.label(node).to_owned(), tree.length(node), tree.subtree(node))
        };
        assert!(tree.nodes().all(|node| facts(&copy, node) == facts(&tree, node)), "{tree}");
    }
}

#[test]
fn mutated_text_is_refused_or_read_as_trees_that_round_trip() {
    const BYTES: &[u8] = b"()[]'\",:;= \n\r\t\0a1.-e\xff\xc3";
    let mut outcomes = [0; 2];
    for (mut rng, text) in cases(20_000).zip([NEWICK, NEXUS].into_iter().cycle()) {
        let mut text = text.as_bytes().to_vec();
        for _ in 0..rng.random_range(1..4) {
            let (at, byte) =
                (rng.random_range(0..=text.len()), BYTES[rng.random_range(0..BYTES.len())]);
            let removed = [0, 0, 1, 1, 2, 5, 200][rng.random_range(0..7)];
            text.splice(at..text.len().min(at + removed), rng.random_bool(0.7).then_some(byte));
        }
        let outcome = read(&text);
        outcomes[usize::from(outcome.is_ok())] += 1;
        match outcome {
            Ok(trees) => assert_eq!(read(trees.join("\n")).unwrap(), trees),
            Err(error) => assert!(error.to_string().starts_with("x:"), "{error}"),
        }
    }
    assert!(outcomes.iter().all(|&count| count > 1000));
}

#[test]
fn lines_cut_at_any_width_give_the_same_tree() {
    let tree = "((Alpha_1:0.125,'B, b':1e-7)88.5/90:12.5,(Pinus_nigra:1,d'Ivoire:2)x:1,Epsilon:2);";
    for (width, ending) in (3..tree.len()).cartesian_product(["\n", "\r\n"]) {
        let wrapped = tree.as_bytes().chunks(width).collect_vec().join(ending.as_bytes());
        assert_eq!(read(&wrapped).unwrap(), read(tree).unwrap(), "{width}");
    }
    for lacks_comma in ["(\nAlpha,\nBeta\nGamma\n);", "(A,B\n  C,D);", "(A:1,B:2\nC:3,D:4);"] {
        assert!(read(lacks_comma).is_err(), "{lacks_comma}");
    }
}

#[test]
fn a_lone_tip_may_look_like_a_heading() {
    assert_eq!(read("#12;\n3;\n").unwrap(), ["'#12';", "3;"]);
    for name in ["#NEXUS", "#nexus_1", "#mega", ">x", "//x"] {
        let quoted = format!("'{name}';");
        assert_eq!(read(format!("{name};\n")).unwrap(), [quoted.as_str()]);
        assert_eq!(read(&quoted).unwrap(), [quoted]);
    }
}
