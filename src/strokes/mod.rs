//! Vector drawings: chaining, visibility, SVG and PDF.
