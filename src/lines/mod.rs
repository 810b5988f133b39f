//! Object-space lines: from a surface, a view and thresholds to 3D segments, before any visibility test.
//!
//! [`Shot::lines`](crate::Shot::lines) finds them. Extraction runs on all cores, and its result does not depend on
//! their number.

mod apparent;
mod candidates;
mod criteria;
mod demarcating;
mod edges;
pub(crate) mod equations;
mod extremum;
mod glyphs;
mod levels;
mod materials;
mod ply;
mod principal;
mod radial;
mod ridges;
mod sections;
mod segment;
mod solid;
mod sweep;
mod view_fields;
mod zero_set;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::family::Family;
use crate::mesh::Origin;
use crate::surface::Surface;
pub(crate) use candidates::LineCandidates;
pub(crate) use criteria::{Criteria, Reach, Rule, Sight};
pub(crate) use equations::{GRAZING, SUGGESTIVE_FADE, view_curvature};
pub use ply::write_ply;
pub use segment::{End, Joint, Lines, Segment};
use sweep::Sweep;
pub(crate) use sweep::WELL_HIDDEN;

/// Extracts lines view after view. It keeps its working memory, and the lines that do not depend on the view.
#[derive(Default)]
struct Extractor {
    apparent: apparent::Fields,
    fields: view_fields::ViewFields,
    alignments: Option<principal::Alignments>,
    fixed: HashMap<Family, Arc<Vec<Segment>>>,
    /// Ridges and valleys as they are seen from the back of a two-sided surface.
    from_behind: HashMap<Family, Arc<Vec<Segment>>>,
    /// The surface and criteria that those three hold for.
    fixed_for: Option<(u64, Criteria)>,
}

/// Extractors that are not in use, so that each view of a model can take up the work of an earlier one.
#[derive(Default)]
pub(crate) struct ExtractorPool(Mutex<Vec<Extractor>>);

impl ExtractorPool {
    /// See [`Extractor::extract`].
    pub fn extract(&self, surface: &Surface, sight: &Sight, criteria: &Criteria) -> Vec<Lines> {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut extractor = idle().pop().unwrap_or_default();
        let lines = extractor.extract(surface, sight, criteria);
        idle().push(extractor);
        lines
    }
}

impl Extractor {
    /// The segments of each family in `criteria`, in that order.
    fn extract(&mut self, surface: &Surface, sight: &Sight, criteria: &Criteria) -> Vec<Lines> {
        if !matches!(&self.fixed_for, Some((id, fixed)) if *id == surface.id() && fixed == criteria) {
            self.alignments = None;
            self.fixed.clear();
            self.from_behind.clear();
            self.fixed_for = Some((surface.id(), criteria.clone()));
        }
        self.fields.forget();
        // Within the pool, its threads stay awake from one short pass to the next.
        rayon::scope(|_| {
            let sweep = Sweep::new(surface, sight, criteria);
            criteria
                .rules
                .iter()
                .map(|rule| Lines { family: rule.family, segments: self.family(&sweep, rule) })
                .collect()
        })
    }

    fn family(&mut self, sweep: &Sweep, rule: &Rule) -> Arc<Vec<Segment>> {
        let mut once = |family, extract: &dyn Fn() -> Vec<Segment>| {
            Arc::clone(self.fixed.entry(family).or_insert_with(|| Arc::new(extract())))
        };
        let (surface, family) = (sweep.surface, rule.family);
        let mut segments = match family {
            Family::ApparentRidges => self.apparent.ridges(sweep, rule),
            Family::Contours if surface.conventions.origin == Origin::View => edges::silhouette(sweep, rule),
            Family::Contours if sweep.criteria.exact_contours => edges::contours(sweep, rule),
            Family::Contours => radial::contours(sweep, rule),
            Family::SuggestiveContours | Family::SuggestiveHighlights => {
                radial::suggestive(sweep, rule, self.fields.of(sweep))
            }
            Family::SuggestiveLimit => radial::suggestive_limit(sweep, rule),
            Family::TorsionZeros => radial::torsion_zeros(sweep),
            Family::PrincipalRidges | Family::PrincipalValleys => {
                let alignments = self.alignments.get_or_insert_with(|| principal::Alignments::new(surface));
                principal::highlights(sweep, rule, self.fields.of(sweep), alignments)
            }
            Family::Ridges | Family::Valleys => {
                let outside = once(family, &|| ridges::extract(sweep, rule, family == Family::Ridges));
                // Seen from behind, a valley is a ridge.
                let inside = surface.two_sided().then(|| {
                    let from_behind = || Arc::new(ridges::extract(sweep, rule, family != Family::Ridges));
                    Arc::clone(self.from_behind.entry(family).or_insert_with(from_behind))
                });
                ridges::facing_the_eye(sweep, &outside, inside.as_deref().map(Vec::as_slice))
            }
            Family::Demarcating => return once(family, &|| demarcating::extract(sweep, rule)),
            Family::Silhouette => edges::silhouette(sweep, rule),
            Family::Isophotes => levels::isophotes(sweep),
            Family::Topographic => levels::topographic(sweep),
            Family::Parabolic => return once(family, &|| levels::curvature_zeros(sweep, |k| k.k1 * k.k2)),
            Family::MeanCurvatureZeros => return once(family, &|| levels::curvature_zeros(sweep, |k| k.k1 + k.k2)),
            Family::Creases => edges::creases(sweep),
            Family::Sections => sections::hatching(sweep),
            Family::Tangents => solid::tangents(sweep),
            Family::Boundaries => return once(family, &|| materials::boundaries(surface, rule.trim)),
            Family::Materials => return once(family, &|| materials::changes(surface)),
            Family::Intersections => return once(family, &|| edges::intersections(surface)),
            Family::Wireframe => return once(family, &|| edges::wireframe(surface)),
            Family::Normals | Family::FirstDirections | Family::SecondDirections | Family::AsymptoticDirections => {
                return once(family, &|| glyphs::extract(surface, family));
            }
        };
        solid::drop_false_lines(sweep, family, &mut segments);
        Arc::new(segments)
    }
}
