//! Measures a mesh's dihedral angles, to find where its sharp edges and flat faces are, and whether its
//! facets are a coarse sample of a smooth surface. Lengths are in model space, so nothing depends on the units.

mod bends;
mod coarseness;
mod creases;
mod planes;

use crate::mesh::indexed::Mesh;
use crate::mesh::indices::ends;
use bends::Bends;
use planes::Planes;

/// What a mesh's dihedral angles say about it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Survey {
    /// It is made of planes, cylinders and cones, as a CAD part is.
    pub machined: bool,
    /// Its normals are good enough to refine it by.
    pub even: bool,
    /// The triangles of a machined part's flat faces.
    pub flats: Vec<u32>,
}

impl Mesh {
    /// Marks the creases: the edges that bend by more than `crease_angle` degrees or, with no angle, those that stand
    /// out from the surface around them.
    pub(crate) fn survey(&mut self, crease_angle: Option<f64>) -> Survey {
        let bends = Bends::new(self);
        let machined = bends.looks_machined();
        let planes = machined.then(|| Planes::new(&bends));
        let sharp = match crease_angle {
            Some(degrees) => bends.pairs_above(bends::chord(degrees as f32) + 1e-5),
            None => creases::find(&bends, planes.as_ref()),
        };
        let mut is_sharp = vec![false; 3 * self.triangles.len()];
        sharp.as_flattened().iter().for_each(|&half_edge| is_sharp[half_edge as usize] = true);
        let survey = Survey {
            machined,
            even: !machined || coarseness::is_even(&bends, &is_sharp),
            flats: planes.map_or(Vec::new(), |planes| planes.flat_faces(&bends, &is_sharp)),
        };
        self.creases = sharp.iter().map(|pair| ends(&self.triangles, pair[0])).collect();
        survey
    }
}
