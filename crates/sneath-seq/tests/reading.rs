//! Damaged files are read or refused, and never panic.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneath_io::Input;
use sneath_seq::{Distances, Options, Reader, Undefined};

const FORMS: [&str; 8] = [
    ">a x\nACGTAC\nGT\n>b\nAC-TNCGA\n>c\r\nACGTRCGA\r\n",
    ">a\nMKLEF.PQ\n>b\nMKIEFXP*\n",
    "3 8\na         ACGT\nb c       AC-T\nd         ACGA\n\nACGT\nACGT\nACCT\n2 2\na AC\nb AG\n",
    "CLUSTAL W\n\na ACGT 4\nb AC-T 3\n  ** *\n\na ACGT 8\nb ACGA 7\n",
    "# STOCKHOLM 1.0\n#=GF ID x\na AC.T\nb ACGT\n//\n# STOCKHOLM 1.0\na A\n//\n",
    "#NEXUS\nbegin data; dimensions ntax=2 nchar=6; format datatype=dna matchchar=. interleave;\n\
     matrix\n'a b' AC{AG}\nc ..[x]T\n\n'a b' TTT\nc .C.\n;end;\n",
    "#NEXUS\nbegin characters; dimensions nchar=4; matrix a AC\nGT\nb ACGA;end;",
    "FILE\tST\tl1\tl2\tl3\na\t1\t4\tINF-2\tLNF\nb\t2\t4\t3\tabc1\n\"c\"\t3\t-\t2\t7\n",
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
