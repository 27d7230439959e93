//! Matrices large enough for tiles, blocks and threads.

use itertools::Itertools;
use sneath_matrix::ClosePairs;

use super::*;

fn seeded() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(1)
}

/// A square table with rows in the order of `rows` and each cell as `cell` spells it.
fn table(matrix: &Matrix, rows: &[usize], cell: impl Fn(usize, usize) -> String) -> String {
    let cells = |i: usize| (0..rows.len()).map(|j| cell(i, j)).join("\t");
    let body = rows.iter().map(|&i| format!("{}\t{}\n", &matrix.taxa[i], cells(i))).join("");
    format!("\t{}\n{body}", matrix.taxa.iter().join("\t"))
}

#[test]
fn streams_read_back_in_every_format_and_line_end() {
    let mut random = seeded();
    for (decimals, line_end) in [(0, "\n"), (7, "\r\n"), (10, "\r")] {
        let matrices =
            [1, 2, 400, 3, 32, 33, 97].map(|size| random_matrix(size, decimals, &mut random));
        for (name, format) in Format::NAMED {
            let text =
                matrices.iter().map(|m| written(m, format, Digits::Fixed(decimals as u8))).join("");
            let found = read::<f64>(text.replace('\n', line_end)).unwrap();
            assert_eq!(found.len(), matrices.len(), "{name}");
            found
                .iter()
                .zip(&matrices)
                .for_each(|(found, matrix)| assert_same(found, matrix, name));
            assert_eq!(found[2].decimals, Some(decimals as u8), "{name}");
        }
    }
}

#[test]
fn awkward_names_read_back_in_every_format() {
    let pool = [
        "1",
        "2",
        "0",
        "007",
        "1.5",
        "NA",
        "-",
        "ward 4",
        "a b c",
        "#1",
        "=A1",
        "'=x",
        "'",
        "\"q\"",
        "a,b",
        "a;b",
        "[C] x",
        "(1)",
        "é",
        "exactly_10",
        "Sample_0123",
        "GCF_0000012.1",
        "a",
        "b",
        "distance",
        ">x",
    ];
    let mut random = seeded();
    let mut failures = Vec::new();
    for _ in 0..1000 {
        let mut matrix =
            random_matrix(random.random_range(1..6), random.random_range(0..3), &mut random);
        let taxa = Taxa::from_names(pool.sample(&mut random, matrix.taxa.len())).unwrap();
        matrix = Matrix::new(taxa, matrix.into_parts().distances).unwrap();
        for (_, format) in Format::NAMED {
            let text = written(&matrix, format, Digits::preserving(&matrix.distances));
            match read::<f64>(&text).as_deref() {
                Ok([found]) if found.taxa == matrix.taxa => assert_same(found, &matrix, &text),
                other => failures.push(format!(
                    "{text}{:?}",
                    other.map(<[_]>::len).map_err(ToString::to_string)
                )),
            }
        }
    }
    assert!(
        failures.is_empty(),
        "{} failures:\n{}",
        failures.len(),
        failures.iter().take(25).join("\n\n")
    );
}

#[test]
fn every_phylip_shape_reads_wrapped_or_not() {
    const SIZE: usize = 150;
    let matrix = random_matrix(SIZE, 6, &mut seeded());
    let shapes: [fn(usize) -> std::ops::Range<usize>; 5] =
        [|_| 0..SIZE, |i| 0..i, |i| 0..i + 1, |i| i..SIZE, |i| i + 1..SIZE];
    for (columns, wrap) in shapes.into_iter().cartesian_product([1, 7, SIZE]) {
        let row = |i: usize| {
            let cells =
                columns(i).map(|j| format!("  {:.6}", matrix.distances.get(i, j))).collect_vec();
            format!("{:10}{}\n", &matrix.taxa[i], cells.chunks(wrap).map(<[_]>::concat).join("\n"))
        };
        let found = read(format!("{SIZE}\n{}", (0..SIZE).map(row).join(""))).unwrap();
        assert_same(&found[0], &matrix, &format!("{:?}, wrapped at {wrap}", columns(1)));
        assert_eq!(found[0].decimals, Some(6));
    }
}

#[test]
fn noise_gives_the_same_cell_in_any_row_order() {
    let mut random = seeded();
    let mut matrix = random_matrix(100, 5, &mut random);
    let mut rows = (0..100).collect_vec();
    rows[40..].shuffle(&mut random);
    let noisy = |i: usize, j: usize| {
        let distance = matrix.distances.get(i, j);
        (if (i < j) == (i + j).is_multiple_of(2) && i != j { distance.next_up() } else { distance })
            .to_string()
    };
    let [in_order, shuffled] =
        [&(0..100).collect_vec(), &rows].map(|rows| table(&matrix, rows, noisy));
    assert_same(&read(in_order).unwrap()[0], &matrix, "in order");
    matrix = Matrix::from_fn(
        Taxa::from_names(rows.iter().map(|&i| &matrix.taxa[i])).unwrap(),
        |i, j| matrix.distances.get(rows[i], rows[j]),
    )
    .unwrap();
    assert_same(&read(shuffled).unwrap()[0], &matrix, "shuffled");
}

#[test]
fn one_wrong_cell_is_named_wherever_it_lies() {
    let mut random = seeded();
    let matrix = random_matrix(70, 4, &mut random);
    let rows = (0..70).collect_vec();
    for _ in 0..30 {
        let [a, b] = rows.sample_array(&mut random).unwrap();
        let cell = |i, j| {
            format!("{:.4}", matrix.distances.get(i, j) + f64::from((i, j) == (a, b)) * 1e-4)
        };
        let text = table(&matrix, &rows, cell);
        let pair = format!("'t{}' and 't{}'", a.min(b), a.max(b));
        let held = read::<f32>(&text).unwrap_err().to_string();
        assert!(held.contains(&pair) && held.contains(&format!(":{}:", a.max(b) + 2)), "{held}");
        let streamed = ClosePairs::new(input(&text)).read(0.0, |_, _, _| ()).unwrap_err();
        assert!(streamed.to_string().contains(&pair), "{streamed}");
    }
}

#[test]
fn lines_are_counted_across_blocks() {
    let matrix = random_matrix(500, 7, &mut seeded());
    let text = written(&matrix, Format::Lower, Digits::Fixed(7)).replace("t480\t", "t480\t-");
    for line_end in ["\n", "\r\n", "\r"] {
        let error = read::<f64>(text.replace('\n', line_end)).unwrap_err();
        assert_eq!(error.line(), Some(482), "{error}");
    }
}

#[test]
fn close_pairs_are_those_of_the_matrix() {
    let matrix = random_matrix(80, 1, &mut seeded());
    let is_close = |&(a, b): &(usize, usize)| matrix.distances.get(a, b) <= 0.5;
    let expected = (0..80).tuple_combinations().filter(is_close).collect_vec();
    for (name, format) in Format::NAMED {
        let mut found = Vec::new();
        let mut pairs = ClosePairs::new(input(written(&matrix, format, Digits::Exact)));
        pairs.read(0.5, |a, b, _| found.push((a.min(b), a.max(b)))).unwrap();
        assert_eq!(found.into_iter().sorted().dedup().collect_vec(), expected, "{name}");
    }
}

#[test]
fn a_triangle_that_shrinks_and_grows_again_is_padded_with_zeros() {
    let mut triangle = sneath_matrix::Triangle::<f32>::from_fn(1100, |_, _| 1.0).unwrap();
    triangle.resize(1030).unwrap();
    triangle.resize(1500).unwrap();
    assert!((0..1500).all(|i| triangle.row(i).iter().all(|&cell| cell == f32::from(i < 1030))));
}
