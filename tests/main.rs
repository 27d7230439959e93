//! The tools as users run them: one module for each, and `support` for what they share.

mod alignment_input;
mod counttrees;
mod distclust;
mod distconv;
mod every_tool;
mod genotypes;
mod interoperation;
mod interoperation_vcf;
mod machine;
mod manual;
mod matrix_input;
mod nj;
mod output;
mod pair_lists;
mod reroot;
mod seqdist;
mod support;
mod tree_input;
mod tree_interoperation;
mod treecompare;
mod treedraw;
mod treeedit;
mod treesupport;
mod ultracheck;
mod upgma;
mod weekly;
