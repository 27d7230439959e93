//! Evolutionary distances from alignments and allele profiles.
