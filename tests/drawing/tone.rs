//! Hatching, stipple and sketching against known answers.

use drypoint::batch::Turntable;
use drypoint::mesh::shapes;
use drypoint::settings::Paint;
use drypoint::strokes::{Marks, Page, Place, Stroke, VectorOptions};
use drypoint::{Mesh, Model, Picture, Shot};

use crate::support::{Point, model, moved, pebble, settings};

const PLOTTER: VectorOptions = VectorOptions { paper: None, tolerance: 0.1, pen: Some(0.4) };

fn shot<'a>(model: &'a Model, words: &str) -> Shot<'a> {
    Shot::new(model, &settings(words)).unwrap()
}

fn page(shot: &Shot) -> Page {
    Page::of(shot, &VectorOptions::default()).unwrap()
}

/// A layer's strokes in the file's coordinates, from an orthographic view.
fn in_space(shot: &Shot, layer: &str) -> Vec<Vec<Point>> {
    let (half, placement) = (shot.camera.half_extent(shot.size), shot.surface.placement());
    let point = |point: &drypoint::strokes::Point| {
        let [x, y] = [0, 1].map(|k| (2.0 * f64::from(point.place[k]) / f64::from(shot.size[k]) - 1.0) * half[k]);
        let seen = Point::new(x, -y, -f64::from(point.depth) / placement.radius);
        placement.to_file(shot.camera.pose.inverse_transform_point(&seen.into()).coords.cast())
    };
    page(shot).strokes(layer).iter().map(|stroke| stroke.points.iter().map(point).collect()).collect()
}

/// The mean, by length, of the degrees between the strokes and a direction, where there is one.
fn degrees_from(strokes: &[Vec<Point>], direction: impl Fn(Point) -> Option<Point>) -> f64 {
    let steps = strokes.iter().flat_map(|stroke| stroke.windows(2)).filter_map(|step| {
        let (run, direction) = (step[1] - step[0], direction((step[0] + step[1]) / 2.0)?);
        Some((run.angle(&direction).min(run.angle(&-direction)).to_degrees(), run.norm()))
    });
    let (sum, length) = steps.fold((0.0, 0.0), |(sum, total), (angle, length)| (sum + angle * length, total + length));
    assert!(length > 10.0, "there are hardly any strokes");
    sum / length
}

/// The share of ink in each square of 16 pixels.
fn blurred(picture: &Picture) -> Vec<f64> {
    let [width, height] = picture.size().map(|side| side as usize);
    let mut squares = vec![0.0; width / 16 * (height / 16)];
    for (index, pixel) in picture.pixels().iter().enumerate() {
        squares[index / width / 16 * (width / 16) + index % width / 16] += (1.0 - f64::from(pixel[0]) / 255.0) / 256.0;
    }
    squares
}

/// Between two pictures' squares, of those that lie wholly on the model.
fn correlation(model: &Model, view: &str, first: &[f64], second: &[f64]) -> f64 {
    let mask = blurred(&shot(model, &format!("{view} lines=none surface=black")).picture().unwrap());
    let centred = |values: &[f64]| {
        let inner: Vec<_> = values.iter().zip(&mask).filter(|(_, mask)| **mask > 0.999).map(|(x, _)| *x).collect();
        let inner = nalgebra::DVector::from(inner);
        inner.add_scalar(-inner.mean()).normalize()
    };
    centred(first).dot(&centred(second))
}

fn ink(model: &Model, words: &str) -> Vec<f64> {
    blurred(&shot(model, &format!("lines=none {words}")).picture().unwrap())
}

/// The heights at which strokes cross a column, from the top.
fn crossings(strokes: &[Stroke], x: f32) -> Vec<f32> {
    let steps = strokes.iter().flat_map(|stroke| stroke.points.windows(2)).map(|step| [step[0].place, step[1].place]);
    let crossing = steps.filter(|[a, b]| (a.x < x) != (b.x < x));
    let mut heights: Vec<_> = crossing.map(|[a, b]| a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x)).collect();
    heights.sort_by(f32::total_cmp);
    heights
}

fn assert_evenly_spaced(heights: &[f32], spacing: f32) {
    // The last strokes before a border are squeezed to fit.
    let heights = &heights[8..heights.len() - 8];
    assert!(heights.len() > 20);
    // The spacing on the surface is rounded by up to 4.5%.
    assert!(
        heights.windows(2).all(|pair| ((pair[1] - pair[0]) / spacing - 1.0).abs() < 0.06),
        "{spacing}: {heights:?}"
    );
}

const DARK: &str = "style=engraving projection=orthographic light-azimuth=120";

#[test]
fn a_cylinder_gets_rings_however_it_lies_and_helices_cross_them() {
    let turn = nalgebra::Rotation3::from_euler_angles(0.4, 0.2, 1.1);
    let (axis, tube) = (turn * Point::y(), moved(&shapes::cylinder(1.0, 3.0, 96, 24), |point| turn * point));
    let tube = model(&tube, "");
    let ring = |point: Point| Some(axis.cross(&point));
    assert!(degrees_from(&in_space(&shot(&tube, DARK), "hatching"), ring) < 1.0);
    assert!((degrees_from(&in_space(&shot(&tube, DARK), "cross-hatching"), ring) - 55.0).abs() < 2.0);
}

#[test]
fn a_torus_gets_its_parallels() {
    let torus = model(&shapes::torus(1.0, 0.4, 128, 64), "");
    let strokes = in_space(&shot(&torus, &format!("{DARK} elevation=40")), "hatching");
    assert!(degrees_from(&strokes, |point| Some(Point::y().cross(&point))) < 1.0);
}

/// The middle line of a bent tube, and its direction.
fn middle(x: f64) -> Point {
    Point::new(x, 0.5 * x.sin(), 0.0)
}

fn along(x: f64) -> Point {
    Point::new(1.0, 0.5 * x.cos(), 0.0).normalize()
}

fn bent_tube() -> Mesh {
    let bent = |point: Point| middle(point.y) + along(point.y).cross(&Point::z()) * point.x + Point::z() * point.z;
    moved(&shapes::cylinder(0.4, 8.0, 48, 160), bent)
}

#[test]
fn a_bent_tube_that_no_turn_makes_gets_strokes_around_it() {
    let tube = model(&bent_tube(), "");
    let foot = |point: Point| (0..9).fold(point.x, |x, _| x + 0.8 * (point - middle(x)).dot(&along(x)));
    assert!(degrees_from(&in_space(&shot(&tube, DARK), "hatching"), |point| Some(along(foot(point)))) > 80.0);
}

#[test]
fn flat_faces_get_straight_rulings_at_the_spacing_that_is_asked_for() {
    // Its longest edges are level.
    let block = model(&moved(&shapes::cube(), |point| point.component_mul(&Point::new(1.5, 1.0, 1.0))), "");
    for (words, spacing) in [("", 4.0), ("spacing=9", 9.0), ("spacing=3 size=1600", 6.0), ("zoom=40", 4.0)] {
        let page = page(&shot(&block, &format!("{DARK} azimuth=0 elevation=0 {words}")));
        let strokes = page.strokes("hatching");
        assert!(
            strokes.iter().all(|line| line.points.iter().all(|p| (p.place.y - line.points[0].place.y).abs() < 0.1))
        );
        assert_evenly_spaced(&crossings(strokes, page.size.x / 2.0), spacing);
    }
}

#[test]
fn a_plotter_gets_strokes_of_its_pen_at_a_spacing_that_follows_it() {
    let tube = model(&shapes::cylinder(1.0, 3.0, 96, 24), "");
    for pen in [0.3, 0.8] {
        let options = VectorOptions { pen: Some(pen), ..PLOTTER };
        let page = Page::of(&shot(&tube, &format!("{DARK} elevation=0")), &options).unwrap();
        let (strokes, width) = (page.strokes("hatching"), (pen / page.pixel_mm) as f32);
        assert!(strokes.iter().flat_map(|stroke| &stroke.points).all(|point| point.width == width));
        assert_evenly_spaced(&crossings(strokes, 400.0), 2.2 * width);
    }
}

#[test]
fn blurred_marks_are_the_shaded_picture() {
    for mesh in [pebble(), shapes::torus(1.0, 0.4, 128, 64)] {
        let model = model(&mesh, "");
        for view in ["light-azimuth=-36 light-elevation=29", "elevation=40 light-azimuth=50 light-elevation=10"] {
            let shaded = ink(&model, &format!("{view} style=shaded"));
            for style in ["engraving", "stipple", "black-white marks=hatching"] {
                let found = correlation(&model, view, &ink(&model, &format!("{view} style={style}")), &shaded);
                assert!(found > 0.85, "{style}, {view}: {found}");
            }
            let plotted = Page::of(&shot(&model, &format!("{view} style=engraving lines=none")), &PLOTTER).unwrap();
            let mut lengths = vec![0.0; 50 * 50];
            for step in ["hatching", "cross-hatching"]
                .iter()
                .flat_map(|name| plotted.strokes(name))
                .flat_map(|s| s.points.windows(2))
            {
                let (from, run) = (step[0].place, step[1].place - step[0].place);
                for place in (0..20).map(|k| (from + run * (k as f32 + 0.5) / 20.0) / 16.0) {
                    lengths[50 * place.y as usize + place.x as usize] += f64::from(run.norm());
                }
            }
            assert!(correlation(&model, view, &lengths, &shaded) > 0.85, "{view}");
        }
    }
}

#[test]
fn highlights_are_white_and_only_deep_shadow_is_crossed() {
    let ball = model(&shapes::sphere(4), "");
    let page = page(&shot(&ball, "style=engraving projection=orthographic light-azimuth=0 light-elevation=0.01"));
    let nearest = |layer| {
        let points = page.strokes(layer).iter().flat_map(|stroke| &stroke.points);
        points.map(|point| (point.place - Place::repeat(400.0)).norm()).fold(f32::MAX, f32::min)
    };
    let radius = nearest("contours");
    assert!((0.42..0.6).contains(&(nearest("hatching") / radius)));
    assert!((0.88..0.98).contains(&(nearest("cross-hatching") / radius)));
}

#[test]
fn dots_keep_apart_and_are_lit_from_the_upper_left() {
    let dots = |mesh: &Mesh, words: &str| -> Vec<Place> {
        let model = model(mesh, "");
        page(&shot(&model, words)).strokes("stipple").iter().map(|dot| dot.points[0].place).collect()
    };
    let on_ball = dots(&shapes::sphere(4), "style=stipple");
    let middle = on_ball.iter().sum::<Place>() / on_ball.len() as f32;
    assert!(middle.x > 450.0 && middle.y > 450.0);

    let even = dots(&shapes::cube(), "style=stipple projection=orthographic azimuth=0 elevation=0 spacing=5");
    let [low, high] = even.iter().fold([even[0]; 2], |[low, high], dot| [low.inf(dot), high.sup(dot)]);
    let lattice = ((high - low).product() / even.len() as f32).sqrt();
    // Of as many dots at random, over half would have a neighbour this near.
    assert!(
        even.len() > 500
            && even.iter().enumerate().all(|(k, a)| even[..k].iter().all(|b| (a - b).norm() > 0.55 * lattice))
    );
}

#[test]
fn marks_stay_put_on_the_surface_through_a_turn() {
    let pebble = model(&pebble(), "");
    for (style, layer) in [("engraving", "hatching"), ("stipple", "stipple")] {
        let words = format!("style={style} projection=orthographic spacing=9 light-frame=model light-azimuth=110");
        let shots = Turntable::new(&pebble, &settings(&words), 36).unwrap().shots;
        let [first, second] = [0, 1].map(|frame| in_space(&shots[frame], layer));
        let pixel = 2.0 * shots[0].camera.half_extent([800; 2]).x * pebble.surface().placement().radius / 800.0;
        let stays = |point: &&Point| {
            second.iter().flat_map(|stroke| stroke.windows(2)).any(|step| {
                let run = step[1] - step[0];
                let t = ((*point - step[0]).dot(&run) / run.norm_squared()).clamp(0.0, 1.0);
                (step[0] + run * t - *point).norm() < 0.7 * pixel
            })
        };
        let points: Vec<_> = first.iter().flatten().step_by(7).collect();
        // The rest turn out of sight, or give way as the surface is foreshortened. By chance, a sixth would stay.
        let share = points.iter().copied().filter(stays).count() as f64 / points.len() as f64;
        assert!(points.len() > 100 && share > 0.8, "{style}: {share}");
    }
}

/// A ball that rests on a floor.
fn ball_on_floor() -> Model {
    let ball = shapes::sphere(4);
    let mut positions: Vec<[f64; 3]> = ball.positions().iter().map(|&point| point.cast().into()).collect();
    let (first, mut triangles) = (positions.len() as u32, ball.triangles().to_vec());
    positions.extend([[-4.0, -1.01, -4.0], [-4.0, -1.01, 4.0], [4.0, -1.01, 4.0], [4.0, -1.01, -4.0]]);
    triangles.extend([[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|corner| first + corner)));
    model(&Mesh::new(positions, triangles).unwrap(), "")
}

#[test]
fn a_shadow_falls_away_from_the_light_and_a_hollow_lies_where_surfaces_meet() {
    let model = ball_on_floor();
    let view = "style=engraving projection=orthographic azimuth=0 light-azimuth=-90 light-elevation=0";
    // The middle of what a setting adds, in squares from the middle of the picture.
    let added = |words: &str, setting: &str| {
        let [without, with] =
            [0, 1].map(|on| ink(&model, &format!("{view} {words} shadows=0 hollows=0 {setting}={on}")));
        let more = with.iter().zip(without).map(|(with, without)| with - without).enumerate();
        let sum: Point =
            more.map(|(k, more)| Point::new((k % 50) as f64 - 24.5, (k / 50) as f64 - 24.5, 1.0) * more).sum();
        assert!(sum.z > 1.0, "{setting} adds {}", sum.z);
        sum.xy() / sum.z
    };
    let shadow = added("elevation=90 light-azimuth=-55", "shadows");
    assert!(shadow.x > 6.0 && shadow.y.abs() < 1.0, "{shadow}");
    let hollow = added("elevation=20", "hollows");
    assert!(hollow.x.abs() < 1.5 && (2.0..9.0).contains(&hollow.y), "{hollow}");
}

#[test]
fn view_dependent_curvature_can_be_the_tone() {
    let pebble = model(&pebble(), "");
    let marks = |light| ink(&pebble, &format!("style=engraving tone=view-curvature hollows=0 light-azimuth={light}"));
    assert_eq!(marks(-60), marks(60));
    assert!(correlation(&pebble, "", &marks(0), &ink(&pebble, "map=view-curvature")) > 0.85);
}

#[test]
fn marks_lie_under_any_lines_on_layers_of_their_own_and_are_white_on_black() {
    let torus = model(&shapes::torus(1.0, 0.4, 64, 32), "");
    let page = page(&shot(&torus, "style=black-white marks=hatching lines=parabolic"));
    let names: Vec<_> = page.layers.iter().map(|layer| layer.name.as_str()).collect();
    assert_eq!(names, ["background", "hatching", "cross-hatching", "parabolic"]);
    assert_eq!(page.layers[0].marks, Marks::Wash([0.0; 3]));
    assert!(matches!(page.layers[1].marks, Marks::Strokes(nib, _) if nib.paint == Paint::WHITE));
    let refusal = Shot::new(&torus, &settings("style=stipple method=refined")).err().unwrap();
    assert!(refusal.to_string().contains("object method"));
}

#[test]
fn a_plotters_pen_goes_on_from_layer_to_layer_and_travels_little() {
    let pebble = model(&pebble(), "");
    let page = Page::of(&shot(&pebble, "style=engraving"), &PLOTTER).unwrap();
    let strokes: Vec<_> = page.layers.iter().flat_map(|layer| page.strokes(&layer.name)).collect();
    let lifted = strokes.windows(2).map(|pair| (pair[0].points.last().unwrap().place - pair[1].points[0].place).norm());
    assert!(lifted.sum::<f32>() < 0.25 * strokes.iter().map(|stroke| stroke.length()).sum::<f32>());
}

#[test]
fn a_sketch_follows_its_seed_and_strays_a_little() {
    let cube = model(&shapes::cube(), "");
    let places = |words: &str| -> Vec<Vec<Place>> {
        let page = page(&shot(&cube, &format!("projection=orthographic azimuth=0 elevation=0 {words}")));
        let strokes = page.layers.iter().flat_map(|layer| page.strokes(&layer.name));
        strokes.map(|stroke| stroke.points.iter().map(|point| point.place).collect()).collect()
    };
    let (plain, sketch) = (places(""), places("style=sketch"));
    assert!(sketch == places("style=sketch") && sketch != places("style=sketch sketch-seed=1"));
    assert!(sketch.len() > plain.len() + 12);
    let half = 400.0 - plain[0][0].min().min(800.0 - plain[0][0].max());
    let off: Vec<_> = sketch.iter().flatten().map(|place| (place - Place::repeat(400.0)).amax() - half).collect();
    assert!(off.iter().all(|off| off.abs() < 20.0) && off.iter().any(|&off| off > 5.0));
}

#[test]
fn a_draft_keeps_the_marks_that_are_at_hand() {
    let tube = model(&shapes::cylinder(1.0, 3.0, 96, 24), "");
    let zoomed = |zoom: f32, hurried: bool| {
        let mut shot = shot(&tube, &format!("{DARK} elevation=0 zoom={zoom}"));
        shot.look.marks.as_mut().unwrap().hurried = hurried;
        crossings(page(&shot).strokes("hatching"), 400.0)
    };
    assert_evenly_spaced(&zoomed(1.0, false), 4.0);
    assert_evenly_spaced(&zoomed(2.0, true), 8.0);
    assert_evenly_spaced(&zoomed(2.0, false), 4.0);
}

#[test]
fn a_cut_face_takes_no_marks() {
    let view = "section=z projection=orthographic azimuth=0 elevation=0 lines=none light-azimuth=120";
    let ball = model(&shapes::sphere(4), view);
    for style in ["engraving", "stipple"] {
        let marks = |words: &str| ink(&ball, &format!("{view} style={style} {words}"))[25 * 50 + 25];
        assert!(marks("") == 0.0 && marks("azimuth=180") > 0.2, "{style}");
    }
}

#[test]
fn a_plotters_light_tone_has_no_bands_where_a_curve_winds_round_a_limb() {
    let tube = model(&bent_tube(), "");
    let words =
        format!("{DARK} light-azimuth=180 light-elevation=0 azimuth=0 elevation=0 roll=90 hollows=0 darkness=0.12");
    let page = Page::of(&shot(&tube, &words), &VectorOptions { pen: Some(0.2), ..PLOTTER }).unwrap();
    let (heights, spacing) = (crossings(page.strokes("hatching"), 400.0), 2.2 * (0.2 / page.pixel_mm) as f32);
    assert!(heights.len() > 20 && heights.windows(3).all(|three| three[2] - three[0] > 3.0 * spacing), "{heights:?}");
}

#[test]
fn marks_do_not_depend_on_the_number_of_threads() {
    for style in ["engraving", "stipple", "sketch"] {
        let drawn = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| page(&shot(&model(&pebble(), ""), &format!("style={style} size=300"))))
        };
        assert!(drawn(1) == drawn(5), "{style}");
    }
}

#[test]
fn vectors_that_hold_only_marks_are_not_blank() {
    let model = crate::support::model(&drypoint::mesh::shapes::sphere(3), "");
    for (style, is_blank) in [("engraving", false), ("stipple", false), ("ink", true)] {
        let settings = crate::support::settings(&format!("style={style} lines=none size=200"));
        let artwork = drypoint::batch::Format::of("svg", &settings).export(&model, &settings, "", &mut drypoint::Cpu);
        assert_eq!(artwork.unwrap().is_blank(), is_blank, "{style}");
    }
}
