//! Genotypes beside PLINK 1.9 and bcftools.
//!
//! These need Debian's `plink1.9` and `bcftools`: `cargo test -- --ignored`.

use crate::support::matrices::assert_same_matrix;
use crate::support::{data, sh_in};

/// Runs `script` in a scratch folder that holds `calls.vcf.gz` and `mixed.vcf`.
fn with_calls(script: &str) -> String {
    let scratch = tempfile::tempdir().unwrap();
    for file in ["../../examples/data/calls.vcf.gz", "genotypes/mixed.vcf"] {
        std::fs::copy(data(file), scratch.path().join(data(file).file_name().unwrap())).unwrap();
    }
    sh_in(scratch.path(), script, "").ok()
}

#[test]
#[ignore = "needs PLINK 1.9"]
fn p_is_one_less_plinks_identity_by_state() {
    let plink = "plink1.9 --silent --vcf calls.vcf.gz --double-id";
    let theirs = with_calls(&format!(
        "{plink} --distance square 1-ibs flat-missing
         cut -f 2 plink.mdist.id > names
         printf '\\t'; paste -s names; paste names plink.mdist"
    ));
    assert_same_matrix(&with_calls("seqdist -O tsv calls.vcf.gz"), &theirs, 1e-6);
    let rewritten = with_calls(&format!("{plink} --recode vcf-iid; seqdist -O tsv plink.vcf"));
    assert_same_matrix(&rewritten, &theirs, 1e-6);
}

#[test]
#[ignore = "needs bcftools"]
fn every_form_that_bcftools_writes_is_read() {
    for file in ["calls.vcf.gz", "mixed.vcf"] {
        let seqdist = "seqdist --variants all -O long";
        let expected = with_calls(&format!("{seqdist} {file}"));
        for form in ["b", "u", "z", "v"] {
            let piped = with_calls(&format!("bcftools view -O {form} {file} | {seqdist}"));
            assert_eq!(piped, expected, "{file} as {form}");
        }
    }
}

#[test]
#[ignore = "needs bcftools"]
fn merged_single_samples_need_absent_calls_explained() {
    let merge = r#"for name in A1_0 B1_12 C1_24; do
                       bcftools view -s $name calls.vcf.gz | bcftools view -i 'GT="alt"' -Oz -o $name.gz
                       bcftools index $name.gz
                   done
                   bcftools merge ?1_*.gz -o merged.vcf"#;
    let refusal = with_calls(&format!("{merge}\nseqdist merged.vcf 2>&1 || true"));
    assert!(refusal.contains("--absent"), "{refusal}");
    let seqdist = "seqdist -m count -O lower --absent reference";
    let joint = with_calls(&format!("bcftools view -s A1_0,B1_12,C1_24 calls.vcf.gz | {seqdist}"));
    assert_eq!(with_calls(&format!("{merge}\n{seqdist} merged.vcf")), joint);
}
