//! Technical drawings of solids whose true lines are known: faces, sections, sheets and DXF.

mod faces;
mod output;
mod sections;
mod sheets;
mod support;
