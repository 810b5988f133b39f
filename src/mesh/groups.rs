//! Gathering triangles into components and corners into fans, by union–find.

use super::indices::{clash, next};

/// Disjoint sets of the numbers below some count. The root of a set is its lowest member.
///
/// Each member also knows whether it is *opposed* to its root, which for triangles means wound the other way.
pub(crate) struct Sets {
    /// Twice the parent, plus one if opposed to it.
    links: Vec<u32>,
}

impl Sets {
    pub fn new(count: usize) -> Self {
        Self { links: (0..count as u32).map(|member| member << 1).collect() }
    }

    /// The number of sets that triangles join `count` vertices into, and that of each vertex.
    pub fn of_vertices(count: usize, triangles: impl Iterator<Item = [u32; 3]>) -> (usize, Vec<u32>) {
        let mut sets = Self::new(count);
        for [a, b, c] in triangles {
            // Most triangles lie within one set, whose members link straight to its root.
            let [p, q, r] = [a, b, c].map(|vertex| sets.links[vertex as usize]);
            if (p != q) | (p != r) {
                sets.join(a, b);
                sets.join(a, c);
            }
        }
        let (count, numbers, _) = sets.numbered();
        (count, numbers)
    }

    /// The root of `member`, and whether they are opposed. Halves the path on the way.
    #[inline]
    fn find(&mut self, mut member: u32) -> (u32, bool) {
        let mut opposed = 0;
        loop {
            let link = self.links[member as usize];
            let shortcut = self.links[link as usize >> 1] ^ (link & 1);
            opposed ^= shortcut & 1;
            if shortcut == link {
                return (link >> 1, opposed == 1);
            }
            self.links[member as usize] = shortcut;
            member = shortcut >> 1;
        }
    }

    pub fn root(&mut self, member: u32) -> u32 {
        self.find(member).0
    }

    #[inline(always)]
    pub fn join(&mut self, a: u32, b: u32) {
        self.relate(a, b, false);
    }

    /// Joins two sets. If they are one already, changes nothing and says whether it agrees about `opposed`.
    #[inline(always)]
    fn relate(&mut self, a: u32, b: u32, opposed: bool) -> bool {
        let ((a, a_opposed), (b, b_opposed)) = (self.find(a), self.find(b));
        let roots_opposed = a_opposed ^ b_opposed ^ opposed;
        if a != b {
            self.links[a.max(b) as usize] = a.min(b) << 1 | u32::from(roots_opposed);
        }
        a != b || !roots_opposed
    }

    /// Numbers the sets in the order of their roots. Returns their count, each member's set, and whether it is opposed.
    pub fn numbered(mut self) -> (usize, Vec<u32>, Vec<bool>) {
        let (mut count, mut opposed) = (0, vec![false; self.links.len()]);
        // A parent is lower than its child, so it has been replaced by its set's number already.
        for member in 0..self.links.len() {
            let (parent, against_parent) = (self.links[member] as usize >> 1, self.links[member] & 1 == 1);
            opposed[member] = opposed[parent] ^ against_parent;
            self.links[member] = if parent == member { count } else { self.links[parent] };
            count += u32::from(parent == member);
        }
        (count as usize, self.links, opposed)
    }
}

/// The groups of triangles that are connected across some of the edges.
pub(super) struct Components {
    pub count: usize,
    pub of_triangle: Vec<u32>,
    /// The triangles that must be reversed to agree with the first of their component.
    pub opposed: Vec<bool>,
    /// Whether every component can be wound consistently.
    pub orientable: bool,
}

impl Components {
    /// Connects `triangles` across `pairs` of half-edges.
    pub fn new(triangles: &[[u32; 3]], pairs: impl Iterator<Item = [u32; 2]>) -> Self {
        let (mut sets, mut clashes) = (Sets::new(triangles.len()), Vec::new());
        // Edges where the winding flips are joined last, so a non-orientable surface keeps its seam where the file has
        // it.
        pairs.for_each(
            |pair| {
                if clash(triangles, pair) { clashes.push(pair) } else { sets.join(pair[0] / 3, pair[1] / 3) }
            },
        );
        let mut orientable = true;
        for [a, b] in clashes {
            orientable &= sets.relate(a / 3, b / 3, true);
        }
        let (count, of_triangle, opposed) = sets.numbered();
        Self { count, of_triangle, opposed, orientable }
    }

    pub fn of_half_edge(&self, half_edge: u32) -> usize {
        self.of_triangle[half_edge as usize / 3] as usize
    }
}

/// Gives each fan its own copy of its vertex, where `may_split` allows, and returns every vertex's original.
///
/// Fans are connected across `pairs` of half-edges. The first fan keeps the vertex's number, and copies come last.
pub(super) fn split_into_fans(
    triangles: &mut [[u32; 3]],
    vertex_count: usize,
    pairs: impl Iterator<Item = [u32; 2]>,
    may_split: impl Fn(u32) -> bool,
) -> Vec<u32> {
    let mut fans = Sets::new(3 * triangles.len());
    for [a, b] in pairs {
        let [at_start, at_end] = if clash(triangles, [a, b]) { [b, next(b)] } else { [next(b), b] };
        fans.join(a, at_start);
        fans.join(next(a), at_end);
    }
    let mut originals: Vec<u32> = (0..vertex_count as u32).collect();
    let mut taken = vec![false; vertex_count];
    let corners = triangles.as_flattened_mut();
    for corner in 0..corners.len() {
        let (first, vertex) = (fans.root(corner as u32) as usize, corners[corner]);
        if first < corner {
            corners[corner] = corners[first];
        } else if std::mem::replace(&mut taken[vertex as usize], true) && may_split(vertex) {
            corners[corner] = originals.len() as u32;
            originals.push(vertex);
        }
    }
    originals
}
