//! Integers as glTF allows them: `36`, `36.0` or `3.6e1`.

use std::collections::HashMap;

use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error};

/// For `#[serde(deserialize_with = "whole")]`, on an integer or a collection of them.
pub(super) fn whole<'de, D: Deserializer<'de>, T: Whole>(deserializer: D) -> Result<T, D::Error> {
    T::of(Deserialize::deserialize(deserializer)?).map_err(|x| Error::custom(format!("{x} is not a count or an index")))
}

pub(super) trait Whole: Sized {
    type Written: DeserializeOwned;

    /// The error is the first number that is negative or has a fraction.
    fn of(written: Self::Written) -> Result<Self, f64>;
}

impl Whole for usize {
    type Written = f64;

    fn of(number: f64) -> Result<Self, f64> {
        if number >= 0.0 && number.fract() == 0.0 { Ok(number as usize) } else { Err(number) }
    }
}

impl Whole for Option<usize> {
    type Written = Option<f64>;

    fn of(number: Self::Written) -> Result<Self, f64> {
        number.map(usize::of).transpose()
    }
}

impl Whole for Vec<usize> {
    type Written = Vec<f64>;

    fn of(numbers: Self::Written) -> Result<Self, f64> {
        numbers.into_iter().map(usize::of).collect()
    }
}

impl Whole for HashMap<String, usize> {
    type Written = HashMap<String, f64>;

    fn of(numbers: Self::Written) -> Result<Self, f64> {
        numbers.into_iter().map(|(name, number)| Ok((name, usize::of(number)?))).collect()
    }
}
