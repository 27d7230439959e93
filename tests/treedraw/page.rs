//! `-O html`, as text and in a browser.

use itertools::Itertools;
use serde_json::Value;

use super::{LAYOUTS, TREE, color, draw, ladder};
use crate::support::{sh_in, sh_with};

/// Would end the page's data and add elements, if it did not stay text.
const MARKUP: &str = "</script><img/src=x><b>";

#[test]
fn a_page_holds_only_the_columns_asked_for() {
    let table = r"<(printf 'name\tward\tpatient\nA\teast\tSmith\n')";
    let page = draw(&format!("-O html --color {table}:ward"), TREE);
    assert!(page.contains("east") && !page.contains("Smith"));
    assert!(draw(&format!("-O html --hover {table}"), TREE).contains("Smith"));
}

#[test]
fn a_page_refers_to_nothing_and_keeps_names_as_text() {
    let options = format!("-O html --title '{MARKUP}' {}", color(&format!(r"A\t{MARKUP}\n"), ""));
    let page = draw(&options, &format!("(A,'{MARKUP}');(A,B);"));
    assert_eq!((page.matches("<template>").count(), page.matches("</script>").count()), (2, 3));
    assert!(!page.contains("<img") && page.contains("default-src 'none'"));
    assert!(!page.replace("http://www.w3.org/2000/svg", "").contains("://"));
}

#[test]
fn a_page_has_a_limit() {
    sh_with("treedraw -O html", ladder(200_001)).refused(&["200000", "SVG"]);
}

/// Opens a page in Chromium, has the probe look for `wanted`, and returns what it saw.
fn explore(page: &str, wanted: &str) -> Value {
    let scratch = tempfile::tempdir().unwrap();
    let probe = include_str!("../../crates/sneath-draw/viewer/probe.js");
    let page =
        page.replace("</body>", &format!("<script>{probe}probe({wanted:?})</script></body>"));
    let script = r#"cat > page.html
        flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
            --disable-background-networking --disable-component-update --user-data-dir="$PWD/profile")
        ((EUID)) || flags+=(--no-sandbox)
        timeout 300 chromium "${flags[@]}" --window-size=1200,800 --virtual-time-budget=10000 \
            --dump-dom "file://$PWD/page.html""#;
    let dom = sh_in(scratch.path(), script, page).ok();
    let seen = dom.split_once("<body>").and_then(|(_, body)| body.split_once("</body>")).unwrap().0;
    assert!(seen.starts_with('{'), "the probe did not finish");
    serde_json::from_str(seen).unwrap()
}

fn shows(seen: &Value, stage: &str, start: &str) -> bool {
    seen[stage].as_array().unwrap().iter().any(|text| text.as_str().unwrap().starts_with(start))
}

/// Checks what every page must do for the sample `t1234`, which is in the ward [`MARKUP`].
#[track_caller]
fn assert_explorable(options: &str, input: &str) {
    let table = color(&format!(r"name\tward\nt1234\t{MARKUP}\n"), "");
    let seen = explore(&draw(&format!("-O html {options} {table}"), input), "T1234");
    let context = format!("{options}: {seen}");
    assert!(!shows(&seen, "opened", "t") && seen["fitted"] == seen["opened"], "{context}");
    assert!(
        ["zoomed", "visited", "saved"].iter().all(|stage| shows(&seen, stage, "t1234")),
        "{context}"
    );
    assert!(seen["found"].as_str().unwrap().starts_with("1 found"), "{context}");
    assert_eq!(seen["card"], format!("t1234\nward: {MARKUP}"), "{context}");
    assert!(
        seen["dragged"] == 40 && seen["elements"] == 0 && shows(&seen, "saved", MARKUP),
        "{context}"
    );
}

#[test]
#[ignore = "needs Chromium"]
fn interoperation_with_chromium_zoom_search_hover_and_save() {
    let clade = |first: usize| {
        format!("({}):1", (first..first + 50).map(|tip| format!("t{tip}:1")).join(","))
    };
    let tree = format!("({});", (0..3000).step_by(50).map(clade).join(","));
    for layout in LAYOUTS {
        assert_explorable(&format!("--layout {layout}"), &tree);
    }
    let pairs = (1..3000).map(|tip| format!("t{}\tt{tip}\t3\n", (tip - 1) / 4)).join("");
    assert_explorable("--layout network", &pairs);
}
