//! Damaged files are read or refused, and never panic.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneath_io::Input;
use sneath_seq::{Alignment, Distances, Model, Options, Reader, Undefined};

const FORMS: [&str; 12] = [
    "#mega\n!Title x;\n!Format DataType=DNA;\n#a ACGT\n#b ..[x]GA\n",
    "x MSF: 4 ..\nName: a Len: 4\nName: b Len: 4\n//\n 1 4\na AC.T\nb ACGA\n",
    "2 4\na 0101\nb 01?0\n1\n(a,b);\nnotes\n",
    "id,14,77\na,A,C\nb,0,T\n",
    ">a x\nACGTAC\nGT\n>b\nAC-TNCGA\n>c\r\nACGTRCGA\r\n",
    ">a\nMKLEF.PQ\n>b\nMKIEFXP*\n",
    "3 8\na         ACGT\nb c       AC-T\nd         ACGA\n\nACGT\nACGT\nACCT\n2 2\na AC\nb AG\n",
    "CLUSTAL W\n\na ACGT 4\nb AC-T 3\n  ** *\n\na ACGT 8\nb ACGA 7\n",
    "# STOCKHOLM 1.0\n#=GF ID x\na AC.T\nb ACGT\n//\n# STOCKHOLM 1.0\na A\n//\n",
    "#NEXUS\nbegin data; dimensions ntax=2 nchar=6; format datatype=dna matchchar=. interleave;\n\
     matrix\n'a b' AC{AG}\nc ..[x]T\n\n'a b' TTT\nc .C.\n;end;\n",
    "#NEXUS\nbegin characters; dimensions nchar=4; matrix a AC\nGT\nb ACGA;end;",
    "FILE\tST\tl1\tl2\tl3\na\t1\t4\tINF-2\tLNF\nb\t2\t4\t3\tabc123\n\"c\"\t3\t-\t2\t7\n",
];

fn measure(text: &[u8]) -> sneath_error::Result<usize> {
    let options = Options { undefined: Undefined::Value(9.0), ..Options::default() };
    let mut data_sets = 0;
    for alignment in Reader::new(Input::from_bytes("damaged", text)?) {
        let matrix = Distances::new(alignment?, &options)?.to_matrix()?;
        assert!(matrix.distances.cells().iter().all(|&d| d >= 0.0 && d.is_finite()));
        data_sets += 1;
    }
    Ok(data_sets)
}

#[test]
fn mutations_are_read_or_refused_by_file_name() {
    const INSERTED: &[u8] = b">\n\r\t ;=[](){}'\"#.,-/0129ACXEz\0\xff";
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for form in FORMS {
        assert!(measure(form.as_bytes()).unwrap() > 0);
        for _ in 0..1000 {
            let mut text = form.as_bytes().to_vec();
            for _ in 0..random.random_range(1..=3) {
                let start = random.random_range(0..=text.len());
                let end = text.len().min(start + random.random_range(0..12));
                let byte = INSERTED[random.random_range(0..INSERTED.len())];
                match random.random_range(0..4) {
                    0 => text.insert(start, byte),
                    1 => drop(text.splice(start..end, [byte])),
                    2 => drop(text.splice(start..start, text[start..end].to_vec())),
                    _ => text.truncate(start),
                }
            }
            let outcome = std::panic::catch_unwind(|| measure(&text));
            let shown = text.escape_ascii();
            match outcome.unwrap_or_else(|_| panic!("{shown}")) {
                Ok(data_sets) => assert!(data_sets > 0, "{shown}"),
                Err(error) => {
                    let named = |start| error.to_string().starts_with(start);
                    assert!(named("damaged:") || named("damaged, data set "), "{shown}: {error}");
                }
            }
        }
    }
}

#[test]
fn the_mark_of_a_failed_tool_is_refused_wherever_it_falls() {
    for form in FORMS {
        for (end, _) in form.match_indices('\n').chain([(form.len(), "")]) {
            let (before, after) = form.split_at(end);
            let text = format!("{before}\nnj failed: the output above is incomplete\n{after}");
            assert!(measure(text.as_bytes()).is_err(), "{text}");
        }
    }
}

/// Long enough for several stripes, and for PHYLIP's form to be chosen before its end is seen.
#[test]
fn long_sequences_in_pieces_are_those_in_memory() {
    let (samples, sites) = (120, 45_011);
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut letter = || b"ACGT-"[random.random_range(0..5)] as char;
    let first: Vec<char> = (0..sites).map(|_| letter()).collect();
    let mut variant = |sample| {
        let changed = |(site, &old)| if (site + 7 * sample) % 97 == 0 { letter() } else { old };
        first.iter().enumerate().map(changed).collect::<String>()
    };
    let rows: Vec<_> = (0..samples).map(&mut variant).collect();
    // Ten letters, and no digit to tell a name from a sequence.
    let name = |sample: usize| {
        format!(
            "Sequence{}{}",
            (b'a' + sample as u8 / 26) as char,
            (b'a' + sample as u8 % 26) as char
        )
    };
    let names: Vec<_> = (0..samples).map(name).collect();
    let counts = |alignment| {
        let options = Options { model: Some(Model::Count), ..Options::default() };
        Distances::new(alignment, &options).unwrap().to_matrix().unwrap()
    };
    let expected = counts(Alignment::from_sequences(&names, &rows, None).unwrap());

    let piece = |sample: usize, start: usize| {
        let piece = &rows[sample][start..sites.min(start + 60)];
        let (left, right) = piece.split_at(10);
        format!("{left} {right}\n")
    };
    let starts = (0..sites).step_by(60);
    let interleaved =
        || itertools::iproduct!(starts.clone(), 0..samples).map(|(at, row)| (row, at));
    let sequential = || itertools::iproduct!(0..samples, starts.clone());
    let named_once = |gap: &'static str| {
        let names = &names;
        move |(row, at): (usize, usize)| {
            if at == 0 { names[row].clone() + gap + &piece(row, at) } else { piece(row, at) }
        }
    };
    let named = |(row, at): (usize, usize)| format!("{} {}", names[row], piece(row, at));
    let header = format!("{samples} {sites}\n");
    for (start, body) in [
        (&*header, interleaved().map(named_once("")).collect::<String>()),
        (&*header, interleaved().map(named_once(" ")).collect()),
        (&*header, sequential().map(named_once("")).collect()),
        ("CLUSTAL W\n", interleaved().map(named).collect()),
    ] {
        let input = Input::from_bytes("long", format!("{start}{body}")).unwrap();
        let found = counts(Reader::new(input).next().unwrap().unwrap());
        assert!(found.taxa == expected.taxa, "{}", &body[..200]);
        assert!(found.distances.cells() == expected.distances.cells(), "{}", &body[..200]);
    }
}
