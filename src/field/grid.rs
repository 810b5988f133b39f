//! Values on a lattice.

/// The first axis runs fastest.
pub(super) struct Grid {
    pub size: [usize; 3],
    pub values: Vec<f32>,
}

impl Grid {
    #[inline]
    pub fn at(&self, [x, y, z]: [usize; 3]) -> f32 {
        self.values[(z * self.size[1] + y) * self.size[0] + x]
    }
}

/// Turns rows of `width` values into columns.
pub(super) fn transpose(rows: &[f32], width: usize, columns: &mut [f32]) {
    const BAND: usize = 16;
    let height = rows.len() / width;
    for (start, band) in (0..).step_by(BAND).zip(rows.chunks(BAND * width)) {
        for (x, column) in columns.chunks_exact_mut(height).enumerate() {
            column[start..].iter_mut().zip(band.chunks_exact(width)).for_each(|(to, row)| *to = row[x]);
        }
    }
}
