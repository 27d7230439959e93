//! Flat clusters at distance thresholds.
