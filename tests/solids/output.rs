use std::collections::{BTreeMap, BTreeSet};

use drypoint::strokes::Page;

use crate::support::*;

/// Each thing in a DXF file: its kind, and the last value of each of its group codes.
fn things(page: &Page) -> Vec<(String, BTreeMap<u16, String>)> {
    let (mut bytes, mut things) = (Vec::new(), Vec::<(_, BTreeMap<_, _>)>::new());
    page.write_dxf(&mut bytes).unwrap();
    for pair in String::from_utf8(bytes).unwrap().lines().collect::<Vec<_>>().chunks(2) {
        match pair[0].parse().unwrap() {
            0 => things.push((pair[1].to_owned(), BTreeMap::new())),
            code => _ = things.last_mut().unwrap().1.insert(code, pair[1].to_owned()),
        }
    }
    things
}

fn numbers<const N: usize>(page: &Page, kind: &str, codes: [u16; N]) -> Vec<[f64; N]> {
    let own = things(page).into_iter().filter(|thing| thing.0 == kind);
    own.map(|(_, values)| codes.map(|code| values[&code].parse().unwrap())).collect()
}

fn svg(page: &Page) -> String {
    let mut text = Vec::new();
    page.write_svg(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn holes_are_circles_in_the_models_units() {
    let page = draw(&tube([3.0, 20.0], [0.0, 9.0], 12), TOP);
    let mut circles = numbers(&page, "CIRCLE", [10, 20, 40]);
    circles.sort_by(|a, b| b[2].total_cmp(&a[2]));
    assert_eq!((circles.len(), svg(&page).matches("<circle").count()), (2, 2));
    for (found, expected) in circles.concat().into_iter().zip([0.0, 0.0, 20.0, 0.0, 0.0, 3.0]) {
        assert_near(found, expected, 1e-3);
    }
    assert!(numbers(&draw(&tube([3.0, 20.0], [0.0, 9.0], 6), TOP), "CIRCLE", []).is_empty());
}

#[test]
fn rounds_are_arcs_and_tilted_circles_are_ellipses() {
    let page = draw(&drum(6.0, 5), FRONT);
    let arcs = numbers(&page, "ARC", [10, 20, 40, 50, 51]);
    assert!(arcs.len() == 2 && svg(&page).contains('A'), "{arcs:?}");
    for [x, y, radius, start, end] in arcs {
        [(x.abs(), 14.0), (y, 14.0), (radius, 6.0)]
            .into_iter()
            .for_each(|(found, expected)| assert_near(found, expected, 0.05));
        assert_near((end - start).rem_euclid(360.0), 90.0, 10.0);
        assert_near((start + 45.0).to_radians().cos(), 0.707f64.copysign(x), 0.1);
    }
    let tilted = draw(&tube([8.0, 20.0], [0.0, 30.0], 16), "projection=orthographic elevation=30");
    let ellipses = numbers(&tilted, "ELLIPSE", [11, 21, 40]);
    assert!(ellipses.len() >= 3, "{ellipses:?}");
    for [x, y, ratio] in ellipses {
        assert!([8.0, 20.0].iter().any(|radius| (x.hypot(y) - radius).abs() < 0.05) && (ratio - 0.5).abs() < 0.005);
    }
}

#[test]
fn a_dxf_declares_all_that_it_refers_to() {
    let page =
        plate(&tube([5.0, 10.0], [0.0, 30.0], 16), "hidden=1 section=z section-fill=solid caption=50%%\u{7}^").unwrap();
    let things = things(&page);
    let named =
        |kind: &str| things.iter().filter(|thing| thing.0 == kind).map(|thing| &*thing.1[&2]).collect::<BTreeSet<_>>();
    let handles: Vec<_> = things.iter().filter_map(|thing| thing.1.get(&5)).map(String::as_str).chain(["0"]).collect();
    assert_eq!(handles.iter().collect::<BTreeSet<_>>().len(), handles.len());
    for (kind, values) in &things {
        assert!(values.get(&330).is_none_or(|owner| handles.contains(&&**owner)), "{kind}");
        assert!(values.get(&8).is_none_or(|layer| named("LAYER").contains(&**layer)), "{kind}");
        assert!(values.get(&6).is_none_or(|line_type| named("LTYPE").contains(&**line_type)), "{kind}");
    }
    assert!(named("LTYPE").is_superset(&["HIDDEN", "CENTER"].into()));
    assert_eq!((numbers(&page, "GROUP", []).len(), numbers(&page, "HATCH", []).len()), (7, 1));
    assert!(
        numbers(&page, "CIRCLE", [40]).iter().all(|[radius]| (radius - 5.0).abs().min((radius - 10.0).abs()) < 0.01)
    );
    assert!(things.iter().any(|thing| thing.1.get(&1).is_some_and(|text| text == "50%%%%%%\u{fffd}^ ")));
}
