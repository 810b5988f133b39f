//! Solids in millimetres, and measures of their drawings in the same.

use std::f64::consts::{FRAC_PI_2, TAU};

use drypoint::strokes::{Page, Plate, VectorOptions};
use drypoint::{Mesh, Model, Settings, Shot};

pub type Soup = Vec<[[f64; 3]; 3]>;

pub const FRONT: &str = "projection=orthographic azimuth=0 elevation=0";
pub const TOP: &str = "projection=orthographic azimuth=0 elevation=90";

/// A closed profile of radii and heights, which runs anticlockwise, turned about y.
pub fn lathe(profile: &[[f64; 2]], sides: u32) -> Soup {
    let at = |[radius, height]: [f64; 2], step: u32| {
        let (sine, cosine) = (TAU * f64::from(step % sides) / f64::from(sides)).sin_cos();
        [radius * cosine, height, -radius * sine]
    };
    let steps = profile.iter().zip(profile.iter().cycle().skip(1));
    let quads = steps.flat_map(|(&a, &b)| (0..sides).map(move |k| [at(a, k), at(a, k + 1), at(b, k + 1), at(b, k)]));
    quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}

pub fn tube([inner, outer]: [f64; 2], [low, high]: [f64; 2], sides: u32) -> Soup {
    lathe(&[[inner, low], [outer, low], [outer, high], [inner, high]], sides)
}

/// A drum of radius 20 and height 20, whose top edge has a round of so many facets. With one it is a bevel.
pub fn drum(radius: f64, facets: u32) -> Soup {
    let round = (0..=facets).map(|step| (FRAC_PI_2 * f64::from(step) / f64::from(facets)).sin_cos());
    let round = round.map(|(sine, cosine)| [20.0 - radius + radius * cosine, 20.0 - radius + radius * sine]);
    lathe(&[[0.0, 0.0], [20.0, 0.0]].into_iter().chain(round).chain([[0.0, 20.0]]).collect::<Vec<_>>(), 24)
}

pub fn mesh(soup: &[[[f64; 3]; 3]]) -> Mesh {
    Mesh::new(soup.concat(), (0..soup.len() as u32).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]).collect()).unwrap()
}

/// From words such as `lines=contours`, in the technical style unless they name another.
pub fn settings(words: &str) -> Settings {
    let pairs = ["style=technical", "units=mm"].into_iter().chain(words.split_whitespace());
    pairs
        .map(|word| word.split_once('=').unwrap())
        .fold(Settings::default(), |all, (name, text)| all.with(name, text).unwrap())
}

pub fn draw(soup: &[[[f64; 3]; 3]], words: &str) -> Page {
    let settings = settings(words);
    let model = Model::new(mesh(soup), &settings.preparation).unwrap();
    Page::of(&Shot::new(&model, &settings).unwrap(), &VectorOptions::from(&settings.printing)).unwrap()
}

pub fn plate(soup: &[[[f64; 3]; 3]], words: &str) -> drypoint::Result<Page> {
    let settings = settings(&format!("plate=true {words}"));
    let model = Model::new(mesh(soup), &settings.preparation)?;
    Plate::of(&settings.printing, &model, "")?.unwrap().page(&model, &settings, &(&settings.printing).into())
}

/// A layer's strokes in an orthographic view, in the model's coordinates.
pub fn lines(page: &Page, layer: &str) -> Vec<Vec<[f64; 2]>> {
    let measure = page.measure.unwrap();
    let true_place = |point: &drypoint::strokes::Point| {
        let from_corner = [point.place.x, page.size.y - point.place.y];
        [0, 1].map(|axis| measure.corner[axis] + f64::from(from_corner[axis]) * measure.pixel)
    };
    page.strokes(layer).iter().map(|stroke| stroke.points.iter().map(true_place).collect()).collect()
}

pub fn length(page: &Page, layer: &str) -> f64 {
    page.strokes(layer).iter().map(|stroke| f64::from(stroke.length())).sum::<f64>() * page.measure.unwrap().pixel
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}
