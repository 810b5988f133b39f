//! Where a setting applies.

/// Something that must hold for a setting to have any effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// Lines are found, which a report of the mesh does not do.
    View,
    /// The view is drawn, and not only written as segments in 3D.
    Painted,
    /// It is drawn in pixels, or by the object method.
    Pixels,
    /// It is drawn as SVG, PDF or DXF.
    Vectors,
    /// It is a plate or a DXF.
    TrueLengths,
    /// It is drawn for a plotter.
    Plotter,
    /// It is not.
    NoPlotter,
    /// It is a plate.
    Plate,
    /// It is not.
    NoPlate,
    /// The model is cut by a section.
    Section,
    /// No matrix gives the camera.
    NoMatrix,
    /// No point gives the eye.
    NoEye,
    /// The projection is a perspective.
    Perspective,
    /// No focal length gives the lens.
    NoFocalLength,
    /// No vertical field of view does.
    NoVerticalFov,
    /// The lens is not cancelled by framing an orthographic view.
    Lens,
    /// The mesh is not repaired.
    NoRepair,
    /// The method is `object`. The others refuse the setting.
    Object,
    /// The method is `hybrid`.
    Hybrid,
    /// The method is `image` or `abstracted`.
    Image,
    /// The method finds each family by its own equations.
    ByFamily,
    /// The method draws lines of any width.
    Widths,
    /// Some line is drawn.
    Lines,
    /// A family that the setting names is drawn.
    NamedFamily,
    /// Something goes by the feature size.
    FeatureSize,
    /// Some line fades.
    Fading,
    /// Some line other than the silhouette is drawn.
    Hideable,
    /// Some line uses the derivative of curvature.
    Derivative,
    /// Contours are drawn.
    Contours,
    /// Suggestive lines are.
    Suggestive,
    /// Suggestive lines or principal highlights are.
    Radial,
    /// Principal highlights are.
    Principal,
    /// Isophotes or topographic lines are.
    Levels,
    /// Something depends on the light.
    Light,
    /// Tone is drawn in marks.
    Marked,
    /// They show the light.
    LitMarks,
    /// Lines are sketched.
    Sketched,
}

/// What is made from the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// A picture, or the viewer's window.
    Pixels,
    /// A picture by each method.
    Comparison,
    /// SVG or PDF.
    Vectors,
    /// DXF.
    Cad,
    /// Segments in 3D.
    Segments,
    /// What was read, repaired and chosen.
    Report,
}
