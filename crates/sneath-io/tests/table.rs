//! Headed tables as spreadsheets, R, pandas and people write them.

use sneath_error::Result;
use sneath_io::Input;
use sneath_io::table::{Row, Table};

fn read(text: &str) -> Result<Table> {
    Table::read(Input::from_bytes("t", text)?)
}

/// The header and rows, as `a|b/c|d`.
fn cells(text: &str) -> String {
    let table = read(text).unwrap();
    let joined = |row: &Row| String::from_utf8(Vec::from_iter(row.cells()).join(&b'|')).unwrap();
    Vec::from_iter([&table.header].into_iter().chain(&table.rows).map(joined)).join("/")
}

#[test]
fn every_way_of_saving_gives_the_same_cells() {
    for text in [
        "id\tx\ty\na\t1\t2\nb\t3\t4",
        "\u{feff}id;x;y\r\na;1;2\r\n;;\r\nb;3;4\r\n",
        "Survey,,,\r,,,\rid,x,y,\ra,1,2,\rb,3,4,\r",
        "# made today, by hand\nid, \"x\", y\n a , 1, 2\n# a remark\n\"b\",3,4\n",
        "  id  x  y \n  a   1  2 \n\n  b   3  4\n",
        "id,x,y\na,1,2,\nid,x,y\nb,3,4,\n",
    ] {
        assert_eq!(cells(text), "id|x|y/a|1|2/b|3|4", "{text:?}");
    }
}

#[test]
fn a_corner_is_supplied_only_where_r_left_it_out() {
    for (text, expected) in [
        ("\"x\"\t\"y\"\n\"a\"\t1\t2\n", "|x|y/a|1|2"),
        ("\"x\" \"y\"\n\"a\" \"\" 2\n", "|x|y/a||2"),
        ("\"x\"\n\"a\"\t1\n", "|x/a|1"),
        (",x\na,1\n", "|x/a|1"),
        ("Title\nid,x\na,1\n", "id|x/a|1"),
        ("# id\tx\na\t1\n", "# id|x/a|1"),
        ("id,x\n'=a,1\nb\nc", "id|x/=a|1/b/c"),
    ] {
        assert_eq!(cells(text), expected, "{text:?}");
    }
}

#[test]
fn lines_are_counted_through_quotes_and_across_buffers() {
    for end in ["\n", "\r\n", "\r"] {
        let row = |number| format!("{number},\"x{end}y\"{end}{end}");
        let text = format!("id,note{end}") + &String::from_iter((0..80_000).map(row));
        let rows = read(&text).unwrap().rows;
        assert_eq!(rows.len(), 80_000);
        assert!(rows.iter().all(|row| row.line() == 2 + 3 * row.whole_number(0).unwrap()));
    }
}

#[test]
fn faults_are_named_with_their_line() {
    let long_cell = format!("id,x\na,{}\n", "y".repeat(1_000_001));
    for (text, message) in [
        ("id,x\na,1\nb,2,3\n", "t:3: 'b' has 3 cells, but the header has 2"),
        ("id,x\na,\"5 inch\nb,2\n", "t:2: a quote is never closed"),
        ("id,x,y\na,1,2\nb,3", "t:3: the input ends in the middle of a line"),
        ("id x\na 1\nnj failed: the output above is incomplete\n", "t:3: the input is cut short"),
        ("a\nb\n", "t: the table has no row of two or more cells"),
        (&long_cell, "t:2: a cell is over 1 MB long"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn columns_are_found_by_heading() {
    let header = read("id,Ward,st,ST\n").unwrap().header;
    assert_eq!(["ward", "ST"].map(|name| header.column(name).unwrap()), [1, 3]);
    let errors = ["bed", "St"].map(|name| header.column(name).unwrap_err().to_string());
    assert_eq!(errors[0], "t:1: there is no column 'bed' among 'id', 'Ward', 'st', 'ST'");
    assert_eq!(errors[1], "t:1: more than one column is headed 'St'");
}
