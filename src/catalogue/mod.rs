//! The papers' meshes.
