//! The figures, with only the generated models at hand.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use drypoint::program::{Figure, FigureContext, ModelCache, Part, Timing};
use drypoint::settings::Method;
use drypoint::{Family, Model, Renderer, Scene, Shot};

/// Makes one part in `folder`, which is also where it looks for models. Returns what it says of the absent ones.
fn make(name: &str, processor: &str, folder: &Path) -> drypoint::Result<String> {
    let mut context = FigureContext::new(Renderer::headless()?, ModelCache::at(folder));
    Part::named(name)?[0].make(&mut context, &Timing { frames: 1, processor: processor.into() }, folder)?;
    Ok(context.absent().map(ToString::to_string).collect())
}

fn figure(name: &str) -> &'static Figure {
    Figure::all().iter().find(|figure| figure.name() == name).unwrap()
}

fn ridge_methods() -> usize {
    Method::ALL.iter().filter(|method| method.draws(Family::ApparentRidges)).count()
}

/// The numbers in the first line of a Markdown section that starts with `start`.
fn numbers(page: &str, section: &str, start: &str) -> Vec<f64> {
    let line = page.split_once(section).unwrap().1.lines().find(|line| line.starts_with(start)).unwrap();
    line.split('|').filter_map(|cell| cell.trim().parse().ok()).collect()
}

#[test]
fn every_figure_is_declared_and_has_a_name() {
    let numbers = |paper| Figure::all().iter().filter(move |figure| figure.paper == paper).map(|figure| figure.number);
    assert!(numbers("apparent-ridges").eq(1..=11));
    assert!(numbers("highlights").eq((1..=8).chain(10..=13)));
    for (name, parts) in [("figures", 23), ("highlights", 12), ("highlights/3", 1), ("highlights/figure-03", 1)] {
        assert_eq!(Part::named(name).unwrap().len(), parts);
    }
    assert!(Part::named("highlights/9").unwrap_err().to_string().contains("--list"));
}

#[test]
fn a_panels_scene_file_repeats_its_pixels() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(make("highlights/7", "", folder.path()).unwrap(), "");
    let scene = Scene::read(folder.path().join("highlights/figure-07/klein-opaque.toml")).unwrap();
    assert_eq!(scene.mesh, Path::new("klein"));
    let model = Model::open(&scene.mesh, &scene.settings.preparation).unwrap();
    let panel = Renderer::headless().unwrap().picture(&Shot::new(&model, &scene.settings).unwrap()).unwrap();
    let middle_row: Vec<u8> = panel.pixels()[400 * 800..][..800].iter().map(|pixel| pixel[0]).collect();
    assert!(middle_row.iter().any(|&gray| gray < 60), "the row crosses no line");

    let file = fs::read(folder.path().join("highlights/figure-07.png")).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut sheet = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut sheet).unwrap();
    assert!(sheet.windows(800).any(|row| row == middle_row));
}

#[test]
fn absent_models_are_reported_and_the_rest_is_drawn() {
    let folder = tempfile::tempdir().unwrap();
    assert!(make("highlights/1", "", folder.path()).unwrap().contains("david.off: the model is absent"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    assert!(make("apparent-ridges/11", "", folder.path()).unwrap().contains("lucy."));
    let scenes = folder.path().join("apparent-ridges/figure-11");
    assert_eq!(scenes.read_dir().unwrap().count(), 2 * 3);
    assert!(Scene::read(scenes.join("tablecloth-hybrid.toml")).unwrap().settings.drawing.tau.is_some());
}

#[test]
fn the_profiles_marks_satisfy_their_definitions() {
    let settings = figure("highlights/figure-02").grid.rows().unwrap()[0][0].settings.clone();
    let model = Model::open("lobes", &settings.preparation).unwrap();
    let (shot, surface) = (Shot::new(&model, &settings).unwrap(), model.surface());
    let marks = drypoint::program::marks(&shot);
    assert_eq!(marks.iter().map(|mark| mark.0).collect::<BTreeSet<_>>().len(), 5);
    for (family, point) in marks {
        let distance = |vertex: &usize| (surface.positions()[*vertex] - point).norm();
        let nearest = (0..surface.positions().len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
        let (facing, k1) =
            (surface.normals()[nearest].dot(&shot.camera.viewpoint().place), surface.curvatures()[nearest].k1);
        let holds = match family {
            Family::Contours => facing.abs() < 0.05,
            Family::PrincipalRidges => facing > 0.995 && k1 > 1.0,
            Family::PrincipalValleys => facing > 0.995 && k1 < -1.0,
            _ => k1.abs() < 0.4,
        };
        assert!(holds, "{family:?}: n·v = {facing}, k1 = {k1}");
    }
}

#[test]
fn the_claims_are_measured_on_the_models_at_hand() {
    let folder = tempfile::tempdir().unwrap();
    assert!(make("claims", "", folder.path()).unwrap().contains("cow."));
    let page = fs::read_to_string(folder.path().join("claims.md")).unwrap();
    assert!(page.contains("| cow | agreement | absent |"));
    let rim = numbers(&page, "## The weight λ on large faces", "| tablecloth (generated stand-in) | found");
    assert!(rim[0] + 0.2 < rim[3], "{rim:?}");
    let near_ridges = numbers(&page, "## Lines and ridges of intensity", "| golfball");
    assert!(near_ridges[0] > 2.0 * near_ridges[3], "{near_ridges:?}");
}

#[test]
fn each_machine_keeps_its_own_table() {
    let folder = tempfile::tempdir().unwrap();
    let tables = folder.path().join("table-1");
    make("table-1", "=<b>|first", folder.path()).unwrap();
    let mut files = tables.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let first = files.find(|path| path.extension().unwrap() == "csv").unwrap();
    let csv = fs::read_to_string(&first).unwrap();
    assert_eq!(
        csv.lines().filter(|line| line.starts_with("table,golfball,generated stand-in,122882,")).count(),
        ridge_methods()
    );
    assert!(
        csv.lines().next().unwrap().ends_with(",driver_only") && csv.lines().skip(1).all(|row| row.ends_with(",true"))
    );
    assert!(csv.contains(",'=<b>|first,"), "a spreadsheet would run the name");

    make("table-1", "second", folder.path()).unwrap();
    assert_eq!((fs::read_to_string(&first).unwrap(), tables.read_dir().unwrap().count()), (csv, 4));
    let page = fs::read_to_string(folder.path().join("table-1.md")).unwrap();
    assert!(page.contains(r"on =\<b\>\|first") && page.contains("on second") && page.contains("| hippo | absent |"));
    assert!(page.contains("method goes through the driver (`--driver-only`)"));
    assert!(numbers(&page, "## ", "| roundedcube").ends_with(&[1538.0, 202.0, 90.0, 0.5, 600.0, 1100.0, 1.8]));

    fs::write(&first, "not,a\ntable").unwrap();
    assert!(make("table-1", "second", folder.path()).unwrap_err().to_string().contains("not a table of timings"));
    assert_eq!(fs::read_to_string(folder.path().join("table-1.md")).unwrap(), page);
}
