//! SVG and PDF: visibility, strokes, tones, the plotter option and plates. PDFs are read back with Poppler's tools.

use std::path::Path;
use std::process::Command;

use drypoint::compare::Ink;
use drypoint::strokes::{Marks, Page, Place, Plate, Stroke, VectorOptions};
use drypoint::{Error, Family, Mesh, Model, Picture, Settings, Shot, mesh::shapes};

const PLAIN: VectorOptions = VectorOptions { paper: None, tolerance: 0.1, pen: None };
const PLOTTER: VectorOptions = VectorOptions { pen: Some(0.5), ..PLAIN };
/// The mesh's own faces, with sharp edges.
const FACETS: &str = "as-is=true exact-contours=true";

/// From words such as `lines=contours`.
fn settings(words: &str) -> Settings {
    let pairs = words.split_whitespace().map(|word| word.split_once('=').unwrap());
    pairs.fold(Settings::default().with("method", "object").unwrap(), |all, (name, text)| all.with(name, text).unwrap())
}

fn draw(mesh: Mesh, words: &str, options: VectorOptions) -> Page {
    let settings = settings(words);
    let model = Model::new(mesh, &settings.preparation).unwrap();
    Page::of(&Shot::new(&model, &settings).unwrap(), &options).unwrap()
}

fn built_in(name: &str) -> Mesh {
    (shapes::named(name).unwrap().build)()
}

/// Boxes, each given by its centre and its half sides.
fn boxes(boxes: &[([f64; 3], [f64; 3])]) -> Mesh {
    let (cube, mut positions, mut triangles) = (shapes::cube(), Vec::new(), Vec::new());
    for (centre, half) in boxes {
        triangles.extend(cube.triangles().iter().map(|triangle| triangle.map(|v| v + positions.len() as u32)));
        positions.extend(cube.positions().iter().map(|p| [0, 1, 2].map(|k| centre[k] + half[k].copysign(p[k].into()))));
    }
    Mesh::new(positions, triangles).unwrap()
}

fn svg(page: &Page) -> String {
    let mut text = Vec::new();
    page.write_svg(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn poppler(page: &Page, tool: &str, flags: &[&str], after: &[&str]) -> Vec<u8> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    page.write_pdf(&mut file).unwrap();
    let run = Command::new(tool).args(flags).arg(file.path()).args(after).output().expect("install poppler-utils");
    assert!(run.status.success() && run.stderr.is_empty(), "{}", String::from_utf8_lossy(&run.stderr));
    run.stdout
}

/// The PDF, at one pixel for each of the page's.
fn rasterised(page: &Page) -> Picture {
    let (ppm, size) = (poppler(page, "pdftoppm", &["-r", "96"], &[]), page.size.map(|side| side as u32));
    let header = format!("P6\n{} {}\n255\n", size.x, size.y);
    let mut picture = Picture::filled(size.into(), [255; 4]);
    let colours = ppm.strip_prefix(header.as_bytes()).expect("the page has the picture's size").chunks(3);
    picture.pixels_mut().iter_mut().zip(colours).for_each(|(pixel, colour)| pixel[..3].copy_from_slice(colour));
    picture
}

fn png(mesh: &str, words: &str) -> Picture {
    let model = Model::open(mesh, &settings(words).preparation).unwrap();
    Shot::new(&model, &settings(words)).unwrap().picture().unwrap()
}

fn length(strokes: &[Stroke]) -> f32 {
    strokes.iter().map(Stroke::length).sum()
}

/// The low and high corners of the box around some strokes.
fn bounds<'a>(strokes: impl IntoIterator<Item = &'a Stroke>) -> [Place; 2] {
    let places = strokes.into_iter().flat_map(|stroke| &stroke.points).map(|point| point.place);
    places.fold([Place::repeat(f32::MAX), Place::repeat(f32::MIN)], |[low, high], p| [low.inf(&p), high.sup(&p)])
}

#[test]
fn a_sphere_s_contour_is_one_closed_path() {
    for splits in [1, 3, 5] {
        for words in ["", "as-is=true", FACETS, "projection=orthographic azimuth=0 elevation=0", "azimuth=77 fov=90"] {
            for options in [PLAIN, PLOTTER] {
                let text = svg(&draw(shapes::sphere(splits), &format!("lines=contours {words}"), options));
                assert_eq!([text.matches("<path").count(), text.matches("Z\"").count()], [1, 1], "{splits} {words}");
            }
        }
    }
}

#[test]
fn simplification_keeps_a_circle_within_its_tolerance() {
    let outline = |tolerance| {
        let page =
            draw(shapes::sphere(6), "lines=contours as-is=true frame=sphere", VectorOptions { tolerance, ..PLAIN });
        page.strokes("contours")[0].points.iter().map(|point| point.place.add_scalar(-400.0)).collect::<Vec<_>>()
    };
    let (fine, coarse) = (outline(0.01), outline(1.0));
    assert!(coarse.len() * 4 < fine.len());
    assert!(coarse.windows(2).all(|step| fine[0].norm() - ((step[0] + step[1]) / 2.0).norm() < 1.05));
}

#[test]
fn an_outline_has_no_gap() {
    for (mesh, options) in [("golfball", PLAIN), ("golfball", PLOTTER), ("roundedcube", PLAIN), ("tablecloth", PLOTTER)]
    {
        for view in ["azimuth=41 elevation=12", "projection=orthographic azimuth=0 elevation=0"] {
            let picture = rasterised(&draw(built_in(mesh), &format!("lines=contours,boundaries {view}"), options));
            let mut paper: Vec<bool> = picture.pixels().iter().map(|pixel| pixel[0] > 200).collect();
            let blank = paper.iter().filter(|&&blank| blank).count();
            let mut flood = vec![0usize];
            while let Some(at) = flood.pop() {
                if paper.get_mut(at).is_some_and(std::mem::take) {
                    flood.extend([at + 1, at.wrapping_sub(1), at + 800, at.wrapping_sub(800)]);
                }
            }
            assert!(paper.iter().filter(|&&dry| dry).count() > blank / 6, "{mesh} {view}");
        }
    }
}

#[test]
fn a_line_is_cut_exactly_where_it_passes_behind_a_box() {
    let scene = boxes(&[([0.0, 0.0, -2.0], [4.0, 0.5, 0.5]), ([0.0, 0.0, 2.0], [1.0, 2.0, 0.5])]);
    let words = format!("{FACETS} lines=contours projection=orthographic azimuth=0 elevation=0 hidden=1");
    let page = draw(scene, &words, PLAIN);
    let [low, high] = bounds(page.strokes("contours"));
    let unit = (high.x - low.x) / 8.0;
    assert!((length(page.strokes("contours")) / unit - 26.0).abs() < 0.06);
    let [low, high] = bounds(page.strokes("hidden-contours"));
    assert!((high - low - Place::new(2.0, 1.0) * unit).amax() < 0.3, "{}", high - low);
    let text = svg(&page);
    assert!(text.lines().any(|line| line.contains(r#"id="hidden-contours""#) && line.contains("stroke-dasharray")));
}

#[test]
fn strokes_agree_with_the_picture() {
    let inside = "camera=1,0,0,-1,0,1,0,-0.45,0,0,1,0.1,0,0,0,1 fov=120 lines=c,topographic";
    for (mesh, words) in [
        ("golfball", "lines=ar"),
        ("column", "lines=c,sc,creases"),
        ("tablecloth", "lines=c,ridges,valleys,boundaries zoom=2"),
        ("klein", "lines=c,isophotes levels=4 projection=orthographic"),
        ("torus", "lines=silhouette,parabolic"),
        ("torus", inside),
    ] {
        let page = draw(built_in(mesh), words, PLAIN);
        let (vectors, pixels) = (Ink::of(&rasterised(&page)), Ink::of(&png(mesh, words)));
        assert!(pixels.amount() > 1000.0, "{mesh} {words}");
        assert!(vectors.agreement(&pixels).score() > 0.97, "{mesh} {words}: {:?}", vectors.agreement(&pixels));
    }
}

#[test]
fn tones_agree_with_the_picture() {
    for words in ["style=gray", "style=gray-toon", "style=black-white", "style=inverse", "style=shaded shading=gooch"] {
        let (vectors, pixels) = (rasterised(&draw(built_in("tablecloth"), words, PLAIN)), png("tablecloth", words));
        let differs = |(a, b): &(&[u8; 4], &[u8; 4])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 12);
        let different = vectors.pixels().iter().zip(pixels.pixels()).filter(differs).count();
        assert!(different < 800 * 800 / 25, "{words}: {different}");
    }
}

#[test]
fn the_pdf_has_the_ink_of_the_svg() {
    let page = Page { curve_tolerance: 0.0, ..draw(built_in("golfball"), "lines=c,sc finish=false", PLAIN) };
    let (mut stamped, mut opacity) = (Picture::filled([800; 2], [255; 4]), 1f32);
    for line in svg(&page).lines() {
        let quoted = line.split('"').nth(1).unwrap_or_default();
        if line.starts_with("<g") || line == "</g>" {
            opacity = quoted.parse().unwrap_or(1.0);
        } else if line.starts_with("<path") {
            let numbers: Vec<f32> = quoted.split(['M', 'L', 'Z', ' ', ',']).flat_map(str::parse).collect();
            let mut places: Vec<_> = numbers.chunks(2).map(Place::from_row_slice).collect();
            places.extend(quoted.ends_with('Z').then_some(places[0]));
            for place in
                places.windows(2).flat_map(|step| (0..=99u8).map(|t| step[0].lerp(&step[1], f32::from(t) / 99.0)))
            {
                stamped.row_mut(place.y as u32)[place.x as usize][..3].fill((255.0 * (1.0 - opacity)) as u8);
            }
        }
    }
    let agreement = Ink::of(&rasterised(&page)).agreement(&Ink::of(&stamped));
    assert!(agreement.score() > 0.98, "{agreement:?}");
}

#[test]
fn every_family_that_is_seen_has_its_layer_and_stays_on_the_page() {
    let preparation = settings("as-is=true crease-angle=12").preparation;
    let [cloth, klein] = ["tablecloth", "klein"].map(|name| Model::new(built_in(name), &preparation).unwrap());
    // The tests of solids, sections and parts have the meshes that these need.
    let special = ["tangents", "sections", "materials"];
    for name in Family::ALL.iter().map(|family| family.name()).filter(|name| !special.contains(name)) {
        let settings = settings(&format!("zoom=1.2 detail=10 lines={name}"));
        let model = if name == "intersections" { &klein } else { &cloth };
        let page = Page::of(&Shot::new(model, &settings).unwrap(), &PLAIN).unwrap();
        let text = svg(&page);
        assert!(text.contains(r#"width="211.6666mm" height="211.6666mm" viewBox="0 0 800 800""#));
        assert_eq!(text.matches(&format!("\n<g id=\"{name}\" inkscape:groupmode=\"layer\"")).count(), 1, "{name}");
        let [low, high] = bounds(page.strokes(name));
        assert!(low.min() > -0.01 && high.max() < 800.01, "{name}");
    }
}

#[test]
fn lines_fade_unless_asked_not_to() {
    let fades = |words| svg(&draw(built_in("golfball"), words, PLAIN)).contains("stroke-opacity");
    assert!(fades("lines=sc finish=false") && !fades("lines=sc finish=false fade=false") && !fades("lines=sc"));
}

#[test]
fn a_plotter_gets_plain_strokes_in_a_short_route() {
    let page = draw(built_in("golfball"), "style=gray-toon hidden=0.5 lines=c,sc", PLOTTER);
    let text = svg(&page);
    assert!(["opacity", "dasharray", "<rect", "fill=\"#"].iter().all(|word| !text.contains(word)));
    assert!(
        page.layers.iter().all(|layer| matches!(layer.marks, Marks::Strokes(nib, _) if nib.width == 0.5 * 96.0 / 25.4))
    );
    assert!(page.strokes("hidden-contours").iter().all(|dash| dash.length() < 20.0));
    let strokes = page.strokes("suggestive-contours");
    assert!(strokes.iter().all(|stroke| stroke.length() > 5.0));
    let lifted = strokes.windows(2).map(|pair| (pair[1].points[0].place - pair[0].points.last().unwrap().place).norm());
    // A good tour of n places in a square takes about 0.7 √n sides.
    assert!(strokes.len() > 100 && lifted.sum::<f32>() < 0.7 * 800.0 * (strokes.len() as f32).sqrt());
}

#[test]
fn a_plotter_draws_no_line_twice() {
    let page = draw(shapes::sphere(4), "lines=contours,silhouette,ar", PLOTTER);
    assert!(page.strokes("silhouette").is_empty() && page.strokes("apparent-ridges").is_empty());
    assert_eq!(page.strokes("contours").len(), 1);
}

fn plate(caption: &str, scale: Option<f64>, options: VectorOptions) -> drypoint::Result<Page> {
    let settings = settings(&format!("{FACETS} lines=contours up=z"));
    let model = Model::new(boxes(&[([50.0, 0.0, 9.0], [4.0, 2.0, 3.0])]), &settings.preparation)?;
    Plate { units: "cm".into(), scale, caption: caption.into() }.page(&model, &settings, &options)
}

#[test]
fn a_plate_is_aligned_and_true_to_scale() {
    assert!(svg(&plate("", None, PLAIN).unwrap()).contains("Scale 1:1."));
    let page = plate("", Some(0.5), PLAIN).unwrap();
    assert!(svg(&page).contains(r#"width="297mm" height="210mm""#) && svg(&page).contains("Scale 1:2"));
    let on_paper = |stroke| bounds([stroke]).map(|corner| corner * page.pixel_mm as f32);
    let views: Vec<_> = page.strokes("contours").iter().map(on_paper).collect();
    let sizes: Vec<[f32; 2]> =
        views.iter().map(|[low, high]| (high - low).map(|side| (side * 5.0).round() / 5.0).into()).collect();
    assert_eq!(sizes, [[40.0, 30.0], [20.0, 30.0], [40.0, 30.0], [20.0, 30.0], [40.0, 20.0], [40.0, 20.0]]);
    let [front, right, back, left, top, bottom] = std::array::from_fn(|side| views[side][0]);
    assert!([right, back, left].iter().all(|view| (view.y - front.y).abs() < 0.05) && left.x < front.x);
    assert!([top, bottom].iter().all(|view| (view.x - front.x).abs() < 0.05) && top.y < front.y);
    assert!(svg(&page).contains(">10 cm<"));
    assert!((page.strokes("scale-bar")[0].length() * page.pixel_mm as f32 - 50.0).abs() < 1e-3);
    assert!(matches!(plate("", Some(1.0), PLAIN), Err(Error::BadValue { cause, .. }) if cause.contains("give 1:1.")));
}

#[test]
fn a_pdf_over_200_inches_counts_in_larger_units() {
    let mut page = plate("", None, PLAIN).unwrap();
    page.pixel_mm = 300.0 * 25.4 / f64::from(page.size.x);
    let mut pdf = Vec::new();
    page.write_pdf(&mut pdf).unwrap();
    let pdf = String::from_utf8_lossy(&pdf);
    assert!(pdf.contains("/MediaBox [0 0 10800 ") && pdf.contains("/UserUnit 2\n"));
}

#[test]
fn a_caption_stays_text() {
    let caption = r#"</text><a href="x">&amp; (Ж) \ 漢 ]]>"#;
    let page = plate(&format!("{caption}\u{0}\n"), None, PLAIN).unwrap();
    let escaped = "&lt;/text&gt;&lt;a href=&quot;x&quot;&gt;&amp;amp; (Ж) \\ 漢 ]]&gt;\u{fffd}\u{fffd}<";
    assert_eq!(svg(&page).matches(escaped).count(), 2);
    assert!(String::from_utf8(poppler(&page, "pdftotext", &["-raw"], &["-"])).unwrap().contains(caption));
    assert!(String::from_utf8(poppler(&page, "pdfinfo", &[], &[])).unwrap().contains(caption));
    let plotted = plate(caption, None, PLOTTER).unwrap();
    assert!(!svg(&plotted).contains("<text") && plotted.strokes("labels").len() > caption.len());
}

fn render(folder: &Path, words: &str) -> Option<i32> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_drypoint"));
    // There is no such device, so nothing here may open one.
    command.current_dir(folder).args(["render", "torus", "--gpu", "999"]).args(words.split(' '));
    command.output().unwrap().status.code()
}

#[test]
fn the_program_draws_vectors_without_opengl_and_refuses_what_it_cannot() {
    let folder = tempfile::tempdir().unwrap();
    for words in [
        "-o a.png --plotter",
        "-o a.png --plate --units mm",
        "-o a.svg --plate",
        "-o a.svg --plate --units mm --turntable 3",
        "-o a.svg --map curvature",
        "-o a.svg --tolerance 0",
        "-o a.svg --plotter --pen NaN",
        "-o a.pdf --paper 0x10",
        "-o a.pdf --plate --units mm --paper 20x20",
        "-o a.pdf --plate --units mm --scale 1:0",
    ] {
        assert_eq!(render(folder.path(), words), Some(2), "{words}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    for words in ["-o a.svg --paper 210x297", "-o b.pdf --plate --units in", "-o c.svg --size 1x1 --style gray"] {
        assert_eq!(render(folder.path(), words), Some(0), "{words}");
    }
    assert!(std::fs::read_to_string(folder.path().join("a.svg")).unwrap().contains(r#"width="210mm" height="297mm""#));
}

#[test]
fn a_plates_lettering_shows_on_a_dark_background() {
    for (background, lettering) in [("black", "#ffffff"), ("white", "#000000")] {
        let settings = settings(&format!("background={background}"));
        let model = Model::open("cube", &settings.preparation).unwrap();
        let plate = Plate { units: "cm".into(), scale: None, caption: String::new() };
        let text = svg(&plate.page(&model, &settings, &PLAIN).unwrap());
        for layer in ["labels", "scale-bar"] {
            assert!(
                text.lines().any(|line| line.contains(layer) && line.contains(lettering)),
                "{layer} on {background}"
            );
        }
    }
}

#[test]
fn a_scene_holds_its_paper_and_its_plate() {
    let folder = tempfile::tempdir().unwrap();
    let mut scene = drypoint::Scene::new("torus");
    scene.settings = settings("plate=true units=cm scale=2:1 paper=420x297 caption=auto");
    scene.save(folder.path().join("plate.toml")).unwrap();
    assert_eq!(drypoint::Scene::read(folder.path().join("plate.toml")).unwrap(), scene);
    for output in ["a.svg", "a.png"] {
        assert_eq!(render(folder.path(), &format!("--scene plate.toml -o {output}")), Some(0));
    }
    let text = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert!([r#"width="420mm""#, "Scale 2:1", ">auto<"].iter().all(|part| text.contains(part)));
}
