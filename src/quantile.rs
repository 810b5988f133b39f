//! The value that a share of some others lie below.

/// `None` if there are none. `share` is under 1.
pub(crate) fn quantile<T: Copy + Into<f64>>(values: impl IntoIterator<Item = T>, share: f64) -> Option<T> {
    let mut values: Vec<T> = values.into_iter().collect();
    let place = (share * values.len() as f64) as usize;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(place, |&a, &b| a.into().total_cmp(&b.into())).1)
}

/// Of two in the middle, the greater.
pub(crate) fn median<T: Copy + Into<f64>>(values: impl IntoIterator<Item = T>) -> Option<T> {
    quantile(values, 0.5)
}

#[test]
fn a_quantile_is_one_of_the_values() {
    let values = [7.0f32, 1.0, 9.0, 3.0];
    assert_eq!([0.0, 0.3, 0.99].map(|share| quantile(values, share)), [1.0, 3.0, 9.0].map(Some));
    assert_eq!((median(values), median::<f32>([])), (Some(7.0), None));
}
