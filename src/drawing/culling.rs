//! Occlusion culling. Most edges of an assembly lie deep inside it, and a depth map rules those out far faster than
//! exact visibility does.

use std::sync::Arc;

use crate::lines::{Lines, Segment};
use crate::parallel::Jobs;
use crate::shot::Shot;
use crate::visibility::{DepthMap, Projector};

/// A depth map spends as long on this many triangles, or on this many pixels, as it saves on a segment.
const TRIANGLES: usize = 8;
const PIXELS: usize = 64;

/// Drops edges that are buried, if there are enough for that to pay. Lines of the smooth surface may sink behind its
/// facets, and so all stay.
pub(super) fn drop_buried(shot: &Shot, projector: &Projector, lines: &mut [Lines]) {
    let (look, [width, height]) = (&shot.look, shot.size.map(|side| side as usize));
    let edges: Vec<_> = lines.iter_mut().filter(|lines| look.criteria.is_exact(lines.family)).collect();
    let segments: usize = edges.iter().map(|lines| lines.segments.len()).sum();
    let pays = segments > shot.surface.triangles().len() / TRIANGLES + (width * height).max(800 * 800) / PIXELS;
    if !pays || look.hidden > 0.0 || look.finishing.is_none() {
        return;
    }
    let depths = DepthMap::new(shot.surface, *projector).eroded();
    let may_show = |segment: &&Segment| !depths.buries(segment.ends.map(|end| end.position));
    for lines in edges {
        lines.segments =
            Arc::new(lines.segments.chunks(1024).flat_map_jobs(|job| job.iter().filter(may_show).copied().collect()));
    }
}
