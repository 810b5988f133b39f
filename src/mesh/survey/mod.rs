//! Measures a mesh's dihedral angles, to find where its sharp edges and flat faces are, and whether its
//! facets are a coarse sample of a smooth surface. Lengths are in model space, so nothing depends on the units.

mod bends;
mod coarseness;
mod creases;
mod shading;

use crate::mesh::indexed::Mesh;
use crate::mesh::indices::ends;
use crate::mesh::solid::{Facets, Recovered, Shell};
use bends::Bends;
use shading::Verdict;

/// What a mesh's dihedral angles say about it.
#[derive(Default)]
pub(crate) struct Survey {
    /// It is made of planes, cylinders and cones, as a CAD part is.
    pub machined: bool,
    /// It is a free form, whose normals are good enough to refine it by.
    pub even: bool,
    /// The faces of a machined part that is not.
    pub faces: Option<Recovered>,
}

impl Mesh {
    /// Marks the creases: the edges that bend by more than `crease_angle` degrees or, with no angle, those that stand
    /// out from the surface around them.
    pub(crate) fn survey(&mut self, crease_angle: Option<f64>) -> Survey {
        let bends = Bends::new(self);
        let machined = bends.looks_machined();
        let shell = machined.then(|| Shell::new(self, &bends.adjacency));
        let facets = shell.as_ref().map(Facets::new);
        let mut sharp = match crease_angle {
            Some(degrees) => bends.pairs_above(bends::chord(degrees as f32) + 1e-5),
            None => creases::find(&bends, facets.as_ref()),
        };
        let verdict =
            if crease_angle.is_some() { Verdict::Given } else { shading::weigh(&bends, &mut sharp, machined) };
        if machined && verdict == Verdict::Open {
            creases::prolong(&bends, &mut sharp);
        }
        let faces =
            shell.zip(facets).map(|(shell, facets)| Recovered::new(shell, &facets, &sharp, verdict != Verdict::Open));
        let sharp = faces.as_ref().map_or(sharp, Recovered::creases);
        let is_exact = faces.as_ref().is_some_and(Recovered::is_mostly_exact);
        let even = verdict != Verdict::Faceted && (!machined || (!is_exact && coarseness::is_even(&bends, &sharp)));
        self.creases = sharp.iter().map(|pair| ends(&self.triangles, pair[0])).collect();
        self.labels.forget_shading();
        Survey { machined, even, faces: faces.filter(|_| !even) }
    }
}
