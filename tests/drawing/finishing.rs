//! The lines that no flags give, as strokes.

use std::f64::consts::PI;

use drypoint::mesh::shapes;
use drypoint::strokes::{Page, Stroke, VectorOptions};
use drypoint::{Mesh, Model, Shot};

use crate::support::{Point, lathed, model, moved, pebble, settings};

fn page(model: &Model, words: &str) -> Page {
    Page::of(&Shot::new(model, &settings(words)).unwrap(), &VectorOptions::default()).unwrap()
}

fn length(strokes: &[Stroke]) -> f32 {
    strokes.iter().map(Stroke::length).sum()
}

fn with_noise(mesh: &Mesh, deviation: f64) -> Mesh {
    let mut random = fastrand::Rng::with_seed(7);
    moved(mesh, |point| point + Point::from_fn(|_, _| deviation * 12f64.sqrt() * (random.f64() - 0.5)))
}

fn globe(meridians: u32) -> Mesh {
    let angles = (0..=meridians / 2).map(|ring| 2.0 * PI * f64::from(ring) / f64::from(meridians));
    lathed(meridians, &angles.map(|angle| [angle.sin(), -angle.cos()]).collect::<Vec<_>>())
}

#[test]
fn a_ball_has_only_its_outline_however_it_is_meshed() {
    let (fine, mut random) = (shapes::sphere(6), fastrand::Rng::with_seed(1));
    let balls = [
        ("globe of 16", globe(16)),
        ("globe of 40", globe(40)),
        (
            "irregular",
            moved(&shapes::sphere(3), |point| (point + Point::from_fn(|_, _| 0.08 * random.f64())).normalize()),
        ),
        ("noisy", with_noise(&fine, 0.0015)),
        ("rounded", moved(&fine, |point| (point * 300.0).map(f64::round))),
    ];
    for (name, ball) in balls {
        let page = page(&model(&ball, ""), "frame=sphere");
        let families = ["apparent-ridges", "contours", "creases", "intersections"];
        let points = families.iter().flat_map(|family| page.strokes(family)).flat_map(|stroke| &stroke.points);
        let radii: Vec<_> = points.map(|point| (point.place - page.size / 2.0).norm()).collect();
        let [least, most] = [f32::min, f32::max].map(|pick| radii.iter().copied().reduce(pick).unwrap());
        assert!(most - least < 12.0, "{name}: from {least} to {most}");
    }
}

#[test]
fn a_noisy_pot_shows_its_grooves_and_nothing_else() {
    let radius = |y: f64| 55.0 + 30.0 * (y / 55.0 - 0.2).sin() - 1.5 * (-(y - 120.0).powi(2) / 4.0).exp();
    let profile: Vec<_> = (0..200).map(f64::from).map(|y| [radius(y), y]).collect();
    let pot = model(&with_noise(&lathed(400, &profile), 0.15), "");
    assert!((pot.report().chosen.noise / 0.15 - 1.0).abs() < 0.2, "{:?}", pot.report().chosen);
    let page = page(&pot, "elevation=0 projection=orthographic");
    let ridges = page.strokes("apparent-ridges");
    let groove = ridges.iter().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
    assert!(groove.length() > 500.0, "{}", groove.length());
    let height = groove.points[0].place.y;
    assert!(ridges.iter().flat_map(|stroke| &stroke.points).all(|point| (point.place.y - height).abs() < 35.0));
}

#[test]
fn refinement_keeps_every_vertex_of_the_file_and_rounds_a_ball() {
    let coarse = shapes::sphere(2);
    let refined = model(&coarse, "");
    let positions = refined.surface().positions();
    assert!(positions.len() > 10 * coarse.positions().len());
    assert!(coarse.positions().iter().all(|point| positions.iter().any(|own| (own - point).norm() < 1e-5)));
    assert!(positions.iter().all(|point| (point.norm() - coarse.positions()[0].norm()).abs() < 2e-3));
}

#[test]
fn strokes_are_few_opaque_and_tapered() {
    let model = model(&pebble(), "");
    let [raw, finished, even] = ["finish=false", "", "taper=false"].map(|words| page(&model, words));
    let [raw, ridges, even] = [&raw, &finished, &even].map(|page| page.strokes("apparent-ridges"));
    assert!(2 * ridges.len() < raw.len() && length(ridges) > 0.5 * length(raw), "{} of {}", ridges.len(), raw.len());
    assert!(
        ridges.iter().all(|stroke| stroke.length() >= 6.0 && stroke.points.iter().all(|point| point.opacity == 1.0))
    );
    let widest = |stroke: &Stroke| stroke.points.iter().map(|point| point.width).fold(0.0, f32::max);
    let tapers =
        |stroke: &&Stroke| stroke.points[0].width.min(stroke.points.last().unwrap().width) < 0.4 * widest(stroke);
    assert!(2 * ridges.iter().filter(tapers).count() > ridges.len());
    assert!(
        ridges.iter().all(|stroke| widest(stroke) < 2.5)
            && finished.strokes("contours").iter().any(|stroke| widest(stroke) == 2.5)
    );
    assert!(even.iter().flat_map(|stroke| &stroke.points).all(|point| point.width == 2.0));
}

#[test]
fn detail_follows_what_is_seen() {
    let model = model(&pebble(), "");
    let ridges = |words: &str| length(page(&model, words).strokes("apparent-ridges"));
    let usual = ridges("");
    assert!((ridges("size=2400") / 3.0 / usual - 1.0).abs() < 0.02);
    assert!(ridges("size=100") * 8.0 < 0.95 * usual);
    let fixed = format!("zoom=4 feature-size={}", model.report().chosen.feature_size);
    assert!(ridges("zoom=4") > 1.1 * ridges(&fixed));
    let by_detail = [0.1, 0.5, 1.0, 2.0, 4.0].map(|detail| ridges(&format!("detail={detail}")));
    assert!(by_detail[0] == 0.0 && by_detail.is_sorted_by(|a, b| a < b), "{by_detail:?}");
}

#[test]
fn a_turntable_does_not_flicker() {
    let model = model(&pebble(), "");
    let ink = |step: u32| -> f32 {
        let page = page(&model, &format!("frame=sphere azimuth={}", 0.25 * f64::from(step)));
        let steps = page.strokes("apparent-ridges").iter().flat_map(|stroke| stroke.points.windows(2));
        steps.map(|ends| (ends[0].place - ends[1].place).norm() * (ends[0].width + ends[1].width)).sum()
    };
    let inks: Vec<_> = (0..12).map(ink).collect();
    assert!(inks.windows(2).all(|pair| (pair[0] / pair[1] - 1.0).abs() < 0.03), "{inks:?}");
}

#[test]
fn pinholes_are_not_drawn_and_a_real_hole_is() {
    let (whole, mut random) = (pebble().subdivided(1).unwrap(), fastrand::Rng::with_seed(2));
    let positions: Vec<_> = whole.positions().iter().map(|point| point.cast::<f64>().into()).collect();
    let is_in_hole = |triangle: &[u32; 3]| whole.positions()[triangle[0] as usize].normalize().z > 0.98;
    let holed = whole.triangles().iter().copied().filter(|triangle| !is_in_hole(triangle));
    let pierced = holed.clone().filter(|_| random.f32() > 0.002).collect();
    let rims = |triangles, words| {
        length(page(&model(&Mesh::new(positions.clone(), triangles).unwrap(), ""), words).strokes("boundaries"))
    };
    let [hole, with_pinholes, all] =
        [rims(holed.collect(), ""), rims(Vec::clone(&pierced), ""), rims(pierced, "untrimmed=boundaries finish=false")];
    assert!(hole > 300.0 && with_pinholes < 1.3 * hole && all > 2.0 * hole, "{hole}, {with_pinholes}, {all}");
}

#[test]
fn no_line_is_bridged_across_a_thin_bar_in_front() {
    let (rock, bar) = (pebble(), shapes::cube());
    let mut positions: Vec<[f64; 3]> = rock.positions().iter().map(|point| point.cast().into()).collect();
    let mut triangles = rock.triangles().to_vec();
    for x in (-8..=8).map(|place| 0.1 * f64::from(place)) {
        triangles.extend(bar.triangles().iter().map(|triangle| triangle.map(|vertex| vertex + positions.len() as u32)));
        let corners = bar.positions().iter().map(|corner| corner.cast::<f64>().map(f64::signum));
        positions.extend(corners.map(|corner| [x + 0.009 * corner.x, corner.y, 1.1 + 0.01 * corner.z]));
    }
    let model = model(&Mesh::new(positions, triangles).unwrap(), "");
    let page = page(&model, "azimuth=0 elevation=0 projection=orthographic detail=2");
    let lines = || page.strokes("contours").iter().chain(page.strokes("apparent-ridges"));
    let nearest = lines().flat_map(|stroke| &stroke.points).map(|point| point.depth).fold(f32::MAX, f32::min);
    let on_rock: Vec<_> = lines()
        .filter(|stroke| stroke.points[0].depth > nearest + 0.05 && (stroke.points[0].place.x - 400.0).abs() < 150.0)
        .collect();
    let across = |stroke: &Stroke| {
        stroke.points.iter().map(|point| (point.place.x - stroke.points[0].place.x).abs()).fold(0.0, f32::max)
    };
    assert!(on_rock.len() > 20 && on_rock.into_iter().all(|stroke| across(stroke) < 45.0));
}
