//! The one drawing that pixels and vectors are painted from.

use drypoint::mesh::shapes;
use drypoint::strokes::{Marks, Page, Stroke, VectorOptions};
use drypoint::{Error, Mesh, Model, Picture, Shot, ViewError};
use nalgebra::Rotation3;

use crate::support::{Point, model, moved, settings};

fn picture(model: &Model, words: &str) -> Picture {
    Shot::new(model, &settings(words)).unwrap().picture().unwrap()
}

fn page(model: &Model, words: &str) -> Page {
    Page::of(&Shot::new(model, &settings(words)).unwrap(), &VectorOptions::default()).unwrap()
}

fn length(page: &Page) -> f32 {
    page.layers.iter().flat_map(|layer| page.strokes(&layer.name)).map(Stroke::length).sum()
}

fn joined(parts: &[Mesh]) -> Mesh {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for part in parts {
        triangles.extend(part.triangles().iter().map(|triangle| triangle.map(|v| v + positions.len() as u32)));
        positions.extend(part.positions().iter().map(|&point| <[f64; 3]>::from(part.placement().to_file(point))));
    }
    Mesh::new(positions, triangles).unwrap()
}

/// A cube from −`half` to `half`.
fn cube(half: f64) -> Mesh {
    moved(&shapes::cube(), |point| point.map(|coordinate| half.copysign(coordinate)))
}

#[test]
fn no_line_shows_through_a_wall_however_thin() {
    for gap in [1e-2, 1e-3, 3e-5] {
        let nested = model(
            &joined(&[cube(1.0), cube(1.0 - gap), moved(&cube(0.3), |p| p + Point::z() * (0.7 - 2.0 * gap))]),
            "",
        );
        for view in ["", "azimuth=80 elevation=5", "projection=orthographic azimuth=-50 elevation=40"] {
            let words = format!("lines=creases {view}");
            let [alone, full] = [&model(&cube(1.0), ""), &nested].map(|model| length(&page(model, &words)));
            assert!((alone - full).abs() < 1.0, "{gap} {view}: {full} against {alone}");
        }
    }
}

#[test]
fn each_stretch_of_line_is_drawn_once() {
    // In an elevation, a cylinder is a rectangle. Each of its rims runs along a side twice, as a crease and a contour.
    let cylinder = Model::open("cylinder", &settings("").preparation).unwrap();
    let page = page(&cylinder, "projection=orthographic azimuth=0 elevation=0 hidden=1");
    let places = || page.layers.iter().flat_map(|layer| page.strokes(&layer.name)).flat_map(|stroke| &stroke.points);
    let side = |axis: usize| {
        let along = || places().map(|point| point.place[axis]);
        along().fold(0.0, f32::max) - along().fold(800.0, f32::min)
    };
    assert!((length(&page) / (2.0 * (side(0) + side(1))) - 1.0).abs() < 0.005, "{}", length(&page));
    assert!(page.layers.iter().all(|layer| !matches!(&layer.marks, Marks::Strokes(_, strokes) if strokes.is_empty())));
}

#[test]
fn a_silhouette_is_made_of_closed_paths() {
    for shape in shapes::BUILT_IN {
        let model = Model::open(shape.name, &settings("").preparation).unwrap();
        for view in ["", "azimuth=100 elevation=50", "projection=orthographic azimuth=0 elevation=0"] {
            let page = page(&model, &format!("lines=silhouette {view}"));
            let strokes = page.strokes("silhouette");
            assert!(!strokes.is_empty() && strokes.iter().all(Stroke::is_closed), "{} {view}", shape.name);
        }
    }
}

#[test]
fn a_turned_stack_of_sheets_shows_only_its_near_edges() {
    let (count, turn) = (4000, Rotation3::from_euler_angles(0.3, 0.5, 0.2));
    let corners = |sheet: u32| {
        [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
            .map(|[x, y]| (turn * Point::new(x, y, f64::from(sheet) / 4e3)).into())
    };
    let triangles = (0..count).flat_map(|sheet| [[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|k| 4 * sheet + k)));
    let stack = model(&Mesh::new((0..count).flat_map(corners).collect(), triangles.collect()).unwrap(), "");
    // The edges fill two sides of a cube, and the nearest sheet leaves the third blank.
    let (drawn, solid) = (picture(&stack, "size=200 finish=false"), picture(&stack, "size=200 surface=black"));
    let [ink, whole] =
        [drawn, solid].map(|picture| picture.pixels().iter().filter(|pixel| pixel[0] < 128).count() as f32);
    assert!((0.2..0.7).contains(&(ink / whole)), "{ink} of {whole}");
}

#[test]
fn strokes_carry_depth_strength_and_width() {
    let ball = model(&shapes::sphere(4), "as-is");
    let outline = page(&ball, "lines=c width=4 camera=1,0,0,0,0,1,0,0,0,0,1,-5,0,0,0,1");
    // From five radii away, a unit sphere's contour lies at a depth of 5 − 1/5.
    let points = &outline.strokes("contours")[0].points;
    assert!(points.iter().all(|point| (point.depth - 4.8).abs() < 0.02 && point.width == 4.0));
    assert_eq!(outline.layers[1].family, Some(drypoint::Family::Contours));

    let ridges =
        page(&Model::open("golfball", &settings("").preparation).unwrap(), "lines=ar threshold=0.2 finish=false");
    let mut errors: Vec<_> = (ridges.strokes("apparent-ridges").iter().flat_map(|stroke| &stroke.points))
        .map(|point| (point.opacity - (1.0 - 0.2 / point.strength).max(0.0)).abs())
        .collect();
    errors.sort_by(f32::total_cmp);
    assert!(errors[errors.len() * 9 / 10] < 1e-3);
}

#[test]
fn hidden_lines_are_dashed_in_pixels() {
    let cube = model(&cube(1.0), "");
    let [plain, hidden] = ["width=2.5", "width=2.5 hidden=1"].map(|words| picture(&cube, words));
    let ink = |picture: &Picture| picture.pixels().iter().map(|pixel| f32::from(255 - pixel[0]) / 255.0).sum::<f32>();
    let page = page(&cube, "hidden=1");
    let dashed: f32 = page
        .layers
        .iter()
        .filter(|layer| layer.name.starts_with("hidden"))
        .flat_map(|layer| page.strokes(&layer.name))
        .map(Stroke::length)
        .sum();
    // Lines are 1.5 pixels wide, and dashes take three fifths of their length.
    let share = (ink(&hidden) - ink(&plain)) / (1.5 * dashed);
    assert!(dashed > 900.0 && (0.55..0.65).contains(&share), "{share}");
}

#[test]
fn pixels_do_not_depend_on_the_number_of_threads() {
    let by = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            picture(&Model::open("tablecloth", &settings("").preparation).unwrap(), "style=gray-toon hidden=0.4")
        })
    };
    assert!(by(1) == by(7));
}

#[test]
fn a_camera_too_far_away_is_refused() {
    let ball = model(&shapes::sphere(2), "");
    for setting in ["camera", "lines-camera"] {
        let from =
            |distance| Shot::new(&ball, &settings(&format!("{setting}=1,0,0,0,0,1,0,0,0,0,1,-{distance},0,0,0,1")));
        assert!(matches!(from("1e17"), Err(Error::View(ViewError::TooFar(_)))));
        assert_eq!(from("1e9").unwrap().picture().unwrap().size(), [800; 2]);
    }
}

/// A closed cone of so many slivers, with a fan for its base.
fn cone(count: u32) -> Mesh {
    let rim = (0..count).map(|k| (std::f64::consts::TAU * f64::from(k) / f64::from(count)).sin_cos());
    let positions = rim.map(|(sin, cos)| [sin, 0.0, cos]).chain([[0.0, 1.5, 0.0], [0.0; 3]]);
    let sides = |k: u32| [[k, (k + 1) % count, count], [(k + 1) % count, k, count + 1]];
    Mesh::new(positions.collect(), (0..count).flat_map(sides).collect()).unwrap()
}

#[test]
fn a_crowd_of_slivers_hides_what_a_few_do_and_has_no_lines_of_its_own() {
    let rod = moved(&cube(1.0), |point| point.component_mul(&Point::new(2.0, 0.02, 0.02)) + Point::new(0.0, 0.5, -1.5));
    let [few, crowd] = [500, 100_000].map(|count| page(&model(&joined(&[cone(count), rod.clone()]), ""), "azimuth=5"));
    assert!(crowd.strokes("apparent-ridges").is_empty());
    assert!((length(&few) - length(&crowd)).abs() < 4.0, "{} against {}", length(&crowd), length(&few));
}

fn intersections(parts: &[Mesh]) -> f64 {
    let model = model(&joined(parts), "subdivide=0 denoise=0");
    f64::from(crate::support::length(&crate::support::segments(&model, "lines=intersections")))
        * model.surface().placement().radius
}

#[test]
fn two_balls_cross_in_a_circle() {
    let ball = |shift: f64, turn: f64| {
        moved(&shapes::sphere(5), |point| Rotation3::from_euler_angles(turn, turn, 0.0) * point + Point::x() * shift)
    };
    // Unit spheres whose centres are 1.2 apart meet at a radius of 0.8.
    assert!((intersections(&[ball(0.0, 0.0), ball(1.2, 0.3)]) / std::f64::consts::TAU - 0.8).abs() < 2e-3);
    assert_eq!(intersections(&[ball(0.0, 0.0), ball(2.1, 0.3)]), 0.0);
    // Two meshes of one sphere cross all over it.
    assert_eq!(intersections(&[ball(0.0, 0.0), ball(0.0, 0.3)]), 0.0);
}

#[test]
fn a_post_meets_the_ground_by_default_and_flush_boxes_add_nothing() {
    let scaled =
        |half: [f64; 3], x: f64| moved(&cube(1.0), |point| point.component_mul(&Point::from(half)) + Point::x() * x);
    let parts = [scaled([3.0, 0.2, 3.0], 0.0), scaled([0.5, 2.0, 0.25], 1.0)];
    assert!((intersections(&parts) - 6.0).abs() < 1e-4);
    assert_eq!(page(&model(&joined(&parts), ""), "").strokes("intersections").len(), 1);
    assert!(intersections(&[scaled([1.0; 3], 0.0), scaled([0.5, 1.0, 1.0], 1.5)]) < 1e-4);
}

#[test]
fn a_klein_bottle_passes_through_itself_and_a_fan_is_pierced_like_any_face() {
    assert!(!page(&Model::open("klein", &settings("").preparation).unwrap(), "").strokes("intersections").is_empty());
    let post = moved(&cube(1.0), |point| point.component_mul(&Point::new(0.05, 0.1, 0.05)) + Point::x() * 0.3);
    assert!((intersections(&[cone(20_000), post]) - 0.4).abs() < 2e-3);
}

#[test]
fn an_edge_that_recedes_far_is_cut_exactly_near_the_eye() {
    let block = |half: [f64; 3], at: [f64; 3]| {
        moved(&cube(1.0), |point| point.component_mul(&Point::from(half)) + Point::from(at))
    };
    let post = block([0.02, 0.5, 0.02], [0.3, 0.0, -1.0]);
    for end in [1.0, -1.0] {
        let rail =
            moved(&block([0.05, 0.05, 250.0], [0.0; 3]), |p| Point::new(p.x * end + 0.6, p.y - 0.3, p.z * end - 251.0));
        let page = page(
            &model(&joined(&[rail, post.clone()]), ""),
            "lines=creases fov=90 camera=1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1",
        );
        // The post's near face spans these columns, and no line may cross it between its ends.
        let column = |x: f32| 400.0 + 400.0 * std::f32::consts::SQRT_2 * x / 0.98;
        let steps = || {
            page.strokes("creases")
                .iter()
                .flat_map(|stroke| stroke.points.windows(2))
                .map(|step| [step[0].place, step[1].place])
        };
        let crossings = |x: f32| {
            let rows = steps()
                .filter(|[a, b]| (a.x < x) != (b.x < x))
                .map(|[a, b]| a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x));
            rows.filter(|row| (410.0..660.0).contains(row)).count()
        };
        assert_eq!(crossings(column(0.3)), 0);
        assert!(crossings(column(0.32) + 1.0) >= 3 && crossings(column(0.27) - 2.0) >= 3);
    }
}

#[test]
fn a_crack_with_no_width_is_no_boundary() {
    // Two sheets whose vertices along their common side interleave.
    let sheet = |side: f64, stops: &[f64]| {
        let positions = stops.iter().map(|&y| [0.0, y, 0.0]).chain([[side, 0.5, 0.0]]).collect();
        Mesh::new(positions, (1..stops.len() as u32).map(|k| [k - 1, k, stops.len() as u32]).collect()).unwrap()
    };
    let cracked = model(
        &joined(&[sheet(0.5, &[0.0, 0.2, 0.5, 0.9, 1.0]), sheet(-0.5, &[0.0, 0.3, 0.4, 0.7, 1.0])]),
        "subdivide=0",
    );
    let rim = f64::from(crate::support::length(&crate::support::segments(&cracked, "lines=boundaries")));
    assert!((rim * cracked.surface().placement().radius - 8f64.sqrt()).abs() < 1e-4, "{rim}");
    assert_eq!(cracked.report().repairs.as_ref().unwrap().t_junctions, 6);
}

#[test]
fn hidden_contours_show_the_walls_of_a_bore() {
    // Seen from the side, a torus hides the two concave contours beside its hole.
    let page = page(
        &model(&shapes::torus(1.0, 0.4, 64, 32), ""),
        "lines=c hidden=1 projection=orthographic azimuth=0 elevation=0",
    );
    let middle_row = |stroke: &&Stroke| stroke.points.iter().any(|point| (point.place.y - 400.0).abs() < 30.0);
    let columns = page.strokes("hidden-contours").iter().filter(middle_row).flat_map(|stroke| &stroke.points);
    let nearest = columns.map(|point| (point.place.x - 400.0).abs()).fold(400.0, f32::min);
    assert!((nearest - 368.0 * 0.6 / 1.4).abs() < 3.0, "{nearest}");
}
