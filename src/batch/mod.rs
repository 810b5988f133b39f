//! Many meshes from many views.
