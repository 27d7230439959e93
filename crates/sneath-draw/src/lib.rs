//! Pictures of phylogenetic trees for terminals and as SVG.
