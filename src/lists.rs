//! A list of numbers for each key, all in one array.

pub(crate) struct Lists {
    /// Where each list ends, after a zero. While they are filled, each is where its next item goes.
    ends: Vec<u32>,
    /// Empty while they are counted.
    items: Vec<u32>,
}

impl Lists {
    /// From pairs of a key below `count` and an item. Each list keeps their order.
    pub fn new(count: usize, pairs: impl Iterator<Item = (u32, u32)>) -> Self {
        let pairs: Vec<_> = pairs.collect();
        Self::filled(count, |lists| pairs.iter().for_each(|&(key, item)| lists.put(key as usize, item)))
    }

    /// A counting sort. `fill` is called twice, and must [`put`](Self::put) the same each time.
    #[inline]
    pub fn filled(count: usize, fill: impl Fn(&mut Self)) -> Self {
        let mut lists = Self { ends: vec![0; count + 1], items: Vec::new() };
        for counts in [true, false] {
            fill(&mut lists);
            if counts {
                lists.items = vec![0; to_starts(&mut lists.ends) as usize];
            }
        }
        lists
    }

    #[inline(always)]
    pub fn put(&mut self, key: usize, item: u32) {
        let place = self.ends[key + 1];
        self.ends[key + 1] = place + 1;
        if let Some(slot) = self.items.get_mut(place as usize) {
            *slot = item;
        }
    }

    #[inline]
    pub fn of(&self, key: u32) -> &[u32] {
        &self.items[self.ends[key as usize] as usize..self.ends[key as usize + 1] as usize]
    }

    pub fn keys(&self) -> std::ops::Range<u32> {
        0..self.ends.len() as u32 - 1
    }

    pub fn all(&self) -> impl Iterator<Item = &[u32]> {
        self.keys().map(|key| self.of(key))
    }
}

/// Replaces each count by the sum of those before it, and returns their total.
pub(crate) fn to_starts(counts: &mut [u32]) -> u32 {
    counts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start))
}
