//! The papers' figures and table.
