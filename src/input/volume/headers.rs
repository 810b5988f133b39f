//! The fields of headers, in text and in bytes.

use std::collections::BTreeMap;
use std::str::FromStr;

use crate::Result;
use crate::input::refusal::malformed;

/// A text header's values, by their names in lower case with no spaces.
#[derive(Default)]
pub(super) struct Fields(BTreeMap<String, String>);

fn key(name: &str) -> String {
    name.to_ascii_lowercase().replace([' ', '\t'], "")
}

impl Fields {
    pub fn insert(&mut self, name: &str, value: &str) {
        self.0.insert(key(name), value.trim().into());
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(&key(name)).map(String::as_str)
    }

    pub fn require(&self, name: &str) -> Result<&str> {
        self.get(name).ok_or_else(|| malformed(format!("its header has no '{name}'")))
    }

    /// The value of a field as one word in lower case, with no spaces.
    pub fn word(&self, name: &str) -> Option<String> {
        self.get(name).map(key)
    }

    /// The `count` numbers of the first of some names that the header has.
    pub fn numbers<T: FromStr>(&self, names: &[&str], count: usize) -> Result<Option<Vec<T>>> {
        let Some((name, value)) = names.iter().find_map(|name| Some((name, self.get(name)?))) else { return Ok(None) };
        let words = value.split([' ', '\t', '(', ')', ',']).filter(|word| !word.is_empty() && *word != "none");
        let numbers: Option<Vec<T>> = words.map(|word| word.parse().ok()).collect();
        let refusal =
            || malformed(format!("its '{name}' should be {count} of the right kind of number, and is '{value:.80}'"));
        numbers.filter(|numbers| numbers.len() == count).map(Some).ok_or_else(refusal)
    }

    /// A whole number that may be left out.
    pub fn integer(&self, name: &str, default: i64) -> Result<i64> {
        Ok(self.numbers(&[name], 1)?.map_or(default, |numbers| numbers[0]))
    }

    /// The array's sides, which are as many as another field says.
    pub fn sides(&self, name: &str, dimensions: &str) -> Result<Vec<usize>> {
        self.require(name).and(self.require(dimensions))?;
        Ok(self.numbers(&[name], self.integer(dimensions, 0)?.max(0) as usize)?.unwrap_or_default())
    }
}

/// A binary header. Each method takes a field's offset.
pub(super) struct Record {
    pub bytes: Vec<u8>,
    pub big_endian: bool,
}

impl Record {
    /// A signed number of 2, 4 or 8 bytes.
    pub fn integer(&self, offset: usize, width: usize) -> i64 {
        let byte = |k: usize| self.bytes[offset + if self.big_endian { k } else { width - 1 - k }];
        (1..width).fold(i64::from(byte(0) as i8), |number, k| number << 8 | i64::from(byte(k)))
    }

    /// A float of 4 or 8 bytes.
    pub fn float(&self, offset: usize, width: usize) -> f64 {
        let bits = self.integer(offset, width);
        if width == 4 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) }
    }

    /// Sides of an array, one after the other.
    pub fn sides(&self, offset: usize, width: usize, count: usize) -> Result<Vec<usize>> {
        let side =
            |side: i64| usize::try_from(side).map_err(|_| malformed(format!("its header gives a side of {side}")));
        (0..count).map(|k| side(self.integer(offset + k * width, width))).collect()
    }
}
