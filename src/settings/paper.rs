//! Sizes of paper, and how a picture lies on one.

/// A pixel of CSS and SVG, at 96 to the inch, in millimetres.
pub(crate) const PIXEL_MM: f64 = 25.4 / 96.0;

/// Upright, in millimetres.
const SIZES: [(&str, [f64; 2]); 10] = [
    ("a0", [841.0, 1189.0]),
    ("a1", [594.0, 841.0]),
    ("a2", [420.0, 594.0]),
    ("a3", [297.0, 420.0]),
    ("a4", [210.0, 297.0]),
    ("a5", [148.0, 210.0]),
    ("a6", [105.0, 148.0]),
    ("letter", [215.9, 279.4]),
    ("legal", [215.9, 355.6]),
    ("tabloid", [279.4, 431.8]),
];

/// The size that a name such as `a4` or `a4-landscape` stands for.
pub(super) fn named(name: &str) -> Option<[f64; 2]> {
    let name = name.to_ascii_lowercase();
    let (name, turn) = name.split_once('-').unwrap_or((&name, "portrait"));
    let &(_, [width, height]) = SIZES.iter().find(|size| size.0 == name)?;
    match turn {
        "portrait" => Some([width, height]),
        "landscape" => Some([height, width]),
        _ => None,
    }
}

/// The size in millimetres of a pixel of a picture that is fitted within a paper's margins. It is not positive if they
/// leave no room.
pub(crate) fn pixel_mm(paper: Option<[f64; 2]>, margin: f64, size: [u32; 2]) -> f64 {
    let fit = |paper: [f64; 2], axis: usize| (paper[axis] - 2.0 * margin) / f64::from(size[axis]);
    paper.map_or(PIXEL_MM, |paper| fit(paper, 0).min(fit(paper, 1)))
}
