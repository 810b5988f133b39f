//! Closing cracks with no width: T-junctions, where a vertex of one face lies on an edge of the next, as booleans leave.
//!
//! Faces that were tessellated apart leave wider ones, each side with its own chords of one curve. A crack is zipped up from a vertex that its two sides share.

use std::collections::BTreeMap;

use super::seams::{GAP, GAP_SHARE};
use super::state::UnderRepair;
use crate::mesh::groups::Sets;
use crate::mesh::indices::{NONE, ends};

/// The most rim edges at one vertex that are tried against each other.
const LARGEST_JUNCTION: usize = 16;

/// The widest crack, as a length and as a share of the distance to the nearest vertex along it.
#[derive(Clone, Copy)]
struct Width {
    length: f64,
    share: f64,
}

const ROUNDING: Width = Width { length: GAP, share: GAP_SHARE as f64 };
/// Under a pixel of an 800-pixel picture, and the angle between a curve and a chord across 20° of it.
const CHORDS: Width = Width { length: 2e-3, share: 0.18 };

/// What is still open of a rim's half-edge.
#[derive(Clone, Copy)]
struct OpenEdge {
    half_edge: u32,
    ends: [u32; 2],
}

/// A list of edges for each vertex.
struct EdgeLists {
    newest: Vec<u32>,
    /// Each with the one before it at its vertex.
    entries: Vec<[u32; 2]>,
}

impl EdgeLists {
    fn add(&mut self, vertex: u32, edge: usize) {
        self.entries
            .push([edge as u32, std::mem::replace(&mut self.newest[vertex as usize], self.entries.len() as u32)]);
    }

    fn of(&self, vertex: u32) -> impl Iterator<Item = usize> + Clone {
        let first = self.entries.get(self.newest[vertex as usize] as usize);
        std::iter::successors(first, |entry| self.entries.get(entry[1] as usize)).map(|entry| entry[0] as usize)
    }
}

impl UnderRepair {
    pub(super) fn close_cracks(&mut self) {
        for width in [ROUNDING, CHORDS] {
            if self.adjacency.is_open() {
                self.zip(width);
            }
        }
    }

    fn zip(&mut self, width: Width) {
        let mut same = Sets::new(self.mesh.positions.len());
        let junctions = self.t_junctions(width, &mut same);
        let mut by_triangle = BTreeMap::<_, Vec<_>>::new();
        for (&half_edge, vertices) in &junctions {
            by_triangle
                .entry(half_edge as usize / 3)
                .or_default()
                .push((ends(&self.mesh.triangles, half_edge), vertices));
            self.repairs.t_junctions += vertices.len();
        }
        for (index, edges) in by_triangle {
            let mut pieces = vec![self.mesh.triangles[index]];
            for ([from, to], vertices) in edges {
                let mut stops = [&[from][..], vertices, &[to]].concat();
                let distance = |vertex: &u32| (self.mesh.point(*vertex) - self.mesh.point(from)).norm();
                stops.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
                stops.dedup();
                let Some(holder) = pieces.iter().position(|piece| piece.contains(&from) && piece.contains(&to)) else {
                    continue;
                };
                let apex = pieces.swap_remove(holder).into_iter().fold(from ^ to, |apex, vertex| apex ^ vertex);
                pieces.extend(stops.windows(2).map(|stop| [stop[0], stop[1], apex]));
            }
            self.mesh.triangles[index] = pieces[0];
            self.mesh.triangles.extend(&pieces[1..]);
            self.mesh.labels.split(index, pieces.len() - 1);
        }
        let numbers: Vec<_> = (0..self.mesh.positions.len() as u32).map(|vertex| same.root(vertex)).collect();
        let merged = self.mesh.merge_vertices(&numbers);
        self.repairs.welded_vertices += merged;
        if !junctions.is_empty() || merged > 0 {
            self.repairs.degenerate_triangles += self.mesh.drop_collapsed_triangles();
            self.reconnect();
            // Faces that lay partly on each other may now have pieces in common.
            self.drop_duplicates();
        }
    }

    /// The vertices that lie on each rim's half-edge, between its ends. Those that lie at an end are the `same`.
    fn t_junctions(&self, width: Width, same: &mut Sets) -> BTreeMap<u32, Vec<u32>> {
        let open_edge = |half_edge| Some(OpenEdge { half_edge, ends: ends(&self.mesh.triangles, half_edge) });
        let (mut junctions, mut edges) =
            (BTreeMap::<_, Vec<_>>::new(), self.adjacency.rims().map(open_edge).collect::<Vec<_>>());
        let mut at_vertex = EdgeLists {
            newest: vec![NONE; if edges.is_empty() { 0 } else { self.mesh.positions.len() }],
            entries: Vec::new(),
        };
        for (index, edge) in edges.iter().flatten().enumerate() {
            edge.ends.into_iter().for_each(|vertex| at_vertex.add(vertex, index));
        }
        let mut pending: Vec<u32> =
            (0..).zip(&at_vertex.newest).filter(|(_, newest)| **newest != NONE).map(|(vertex, _)| vertex).collect();
        while let Some(vertex) = pending.pop() {
            let leaving = |index: usize| {
                let edge = edges[index].filter(|edge| edge.ends.contains(&vertex))?;
                Some((index, edge.half_edge, edge.ends[0] ^ edge.ends[1] ^ vertex))
            };
            let overlap = {
                let open = at_vertex.of(vertex).take(LARGEST_JUNCTION).filter_map(leaving);
                let mut pairs = open.clone().flat_map(|short| open.clone().map(move |long| (short, long)));
                pairs.find(|(short, long)| {
                    short.1 / 3 != long.1 / 3 && self.lies_between(short.2, [vertex, long.2], width)
                })
            };
            let Some(((short, _, near), (long, half_edge, far))) = overlap else { continue };
            edges[short] = None;
            let meet = self.is_at(near, [vertex, far], width);
            edges[long] = (!meet).then_some(OpenEdge { half_edge, ends: [near, far] });
            if meet && near != far {
                same.join(near, far);
                for index in at_vertex.of(far).take(LARGEST_JUNCTION).collect::<Vec<_>>() {
                    edges[index]
                        .iter_mut()
                        .flat_map(|edge| &mut edge.ends)
                        .filter(|end| **end == far)
                        .for_each(|end| *end = near);
                    edges[index].take_if(|edge| edge.ends[0] == edge.ends[1]);
                    at_vertex.add(near, index);
                }
            } else if !meet {
                junctions.entry(half_edge).or_default().push(near);
                at_vertex.add(near, long);
            }
            pending.extend([vertex, near]);
        }
        junctions
    }

    /// Whether a vertex is as good as the second of two others.
    fn is_at(&self, vertex: u32, [from, to]: [u32; 2], width: Width) -> bool {
        let [gap, length] = [vertex, from].map(|other| (self.mesh.point(other) - self.mesh.point(to)).norm());
        gap <= width.length.min(0.2 * width.share * length)
    }

    /// Whether a vertex is that, or lies on the line between the two.
    fn lies_between(&self, vertex: u32, [from, to]: [u32; 2], width: Width) -> bool {
        let (offset, run) =
            (self.mesh.point(vertex) - self.mesh.point(from), self.mesh.point(to) - self.mesh.point(from));
        let (length, along) = (run.norm(), offset.dot(&run) / run.norm());
        let gap = width.length.min(width.share * along.min(length - along));
        self.is_at(vertex, [from, to], width) || offset.cross(&run).norm() < gap * length
    }
}
