//! Verdicts and delta scores as a table or as JSON.

use std::io::{self, Write};

use serde::Serialize;
use sneath_error::Result;
use sneath_infer::likeness::{Condition, Deltas};
use sneath_io::number::significant;
use sneath_matrix::Taxa;

use super::finding::Finding;
use crate::output::Output;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Tsv,
    Json,
}

/// Writes each data set's result as it comes, and a table's header before the first.
#[derive(Debug)]
pub struct Report {
    format: Format,
    condition: Condition,
    started: bool,
}

#[derive(Serialize)]
struct Scores<'a> {
    delta: f64,
    exact: bool,
    quartets: u128,
    taxa: Vec<Score<'a>>,
}

#[derive(Serialize)]
struct Score<'a> {
    taxon: &'a str,
    delta: f64,
    quartets: u128,
}

impl Report {
    pub fn new(format: Format, condition: Condition) -> Self {
        Self { format, condition, started: false }
    }

    pub fn verdict(&mut self, out: &mut Output, finding: &Finding) -> Result<()> {
        let mut header = vec!["condition", "holds", "taxa", "tolerance", "excess"];
        header.extend(["witness1", "witness2", "witness3"]);
        header.extend((self.condition == Condition::Additive).then_some("witness4"));
        let mut row = vec![
            finding.condition.to_owned(),
            (if finding.holds { "yes" } else { "no" }).to_owned(),
            finding.taxa.to_string(),
            significant(finding.tolerance),
            significant(finding.excess),
        ];
        row.extend_from_slice(&finding.witness);
        self.write(out, finding, &header, [row])
    }

    pub fn deltas(&mut self, out: &mut Output, taxa: &Taxa, deltas: &Deltas) -> Result<()> {
        let Deltas { overall, exact, .. } = *deltas;
        let each = u128::from(deltas.quartets);
        // Among all quartets, each is counted for its four taxa; a sampled one, for one.
        let quartets = each * taxa.len() as u128 / if exact { 4 } else { 1 };
        let score = |(taxon, &delta)| Score { taxon, delta, quartets: each };
        let taxa = taxa.iter().zip(&deltas.by_taxon).map(score).collect();
        let scores = Scores { delta: overall, exact, quartets, taxa };
        let all = Score { taxon: "(all)", delta: overall, quartets };
        let rows = scores.taxa.iter().chain([&all]).map(|Score { taxon, delta, quartets }| {
            vec![taxon.to_string(), significant(*delta), quartets.to_string()]
        });
        self.write(out, &scores, &["taxon", "delta", "quartets"], rows)
    }

    fn write(
        &mut self,
        out: &mut Output,
        object: &impl Serialize,
        header: &[&str],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Result<()> {
        if self.format == Format::Json {
            serde_json::to_writer(&mut *out, object).map_err(io::Error::from)?;
            return Ok(writeln!(out)?);
        }
        let mut table = out.table();
        if !std::mem::replace(&mut self.started, true) {
            table.write_record(header)?;
        }
        rows.into_iter().try_for_each(|row| table.write_record(row))?;
        Ok(table.flush()?)
    }
}
