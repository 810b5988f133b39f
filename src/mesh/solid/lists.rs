//! A list of numbers for each key, all in one array.

pub(super) struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    /// From pairs of a key below `count` and an item. Each list keeps their order.
    pub fn new(count: usize, pairs: impl Iterator<Item = (u32, u32)>) -> Self {
        let (pairs, mut starts): (Vec<_>, _) = (pairs.collect(), vec![0; count + 1]);
        pairs.iter().for_each(|&(key, _)| starts[key as usize] += 1);
        (0..count).for_each(|key| starts[key + 1] += starts[key]);
        let mut items = vec![0; pairs.len()];
        for &(key, item) in pairs.iter().rev() {
            starts[key as usize] -= 1;
            items[starts[key as usize] as usize] = item;
        }
        Self { starts, items }
    }

    #[inline]
    pub fn of(&self, key: u32) -> &[u32] {
        &self.items[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }

    pub fn all(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.starts.len() as u32 - 1).map(|key| self.of(key))
    }
}
