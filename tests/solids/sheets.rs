use drypoint::batch::{Artwork, Format};
use drypoint::strokes::{Marks, Page, Place};
use drypoint::{Cpu, Error, Model};

use crate::support::*;

fn bush() -> Soup {
    tube([5.0, 10.0], [0.0, 30.0], 16)
}

fn middle(page: &Page, view: &str) -> Place {
    page.views.iter().find(|own| own.name == view).unwrap().bounds.iter().sum::<Place>() / 2.0
}

#[test]
fn the_angle_of_projection_places_the_sides() {
    for (first_angle, sign) in [(false, 1.0), (true, -1.0)] {
        let page = plate(&bush(), &format!("plate-views=front,top,right,iso first-angle={first_angle}")).unwrap();
        let [top, right] = ["top", "right"].map(|view| (middle(&page, view) - middle(&page, "front")) * sign);
        assert!(top.x.abs() < 0.01 && top.y < 0.0 && right.y.abs() < 0.01 && right.x > 0.0 && page.views.len() == 4);
    }
}

#[test]
fn each_view_is_a_group_and_the_section_is_traced() {
    let (page, mut svg) = (plate(&bush(), "plate-views=top,section section=z").unwrap(), Vec::new());
    page.write_svg(&mut svg).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    let order = ["top", "top-contours", "top-center-lines", "top-cutting-plane", "section", "section-sections"];
    assert!(order.map(|id| svg.find(&format!(r#"id="{id}""#)).expect(id)).is_sorted());
    assert!(!svg.contains("top-sections") && svg.contains("section A–A"));
    // A cross from above, and the axis in the section.
    assert_eq!(page.strokes("center-lines").len(), 3);
    assert!(plate(&bush(), "plate-views=section").is_err());
}

#[test]
fn one_view_is_true_to_scale_and_advice_names_the_largest() {
    let on_paper = |page: &Page| f64::from(page.strokes("contours")[0].length()) * page.pixel_mm;
    assert_near(on_paper(&plate(&bush(), "plate-views=front scale=2:1").unwrap()), 200.0, 0.3);
    let Err(Error::BadValue { cause, .. }) = plate(&bush(), "plate-views=front scale=50:1") else { panic!("it fits") };
    let largest: f64 = cause.split_once("give ").unwrap().1.split_once(':').unwrap().0.parse().unwrap();
    assert!(plate(&bush(), &format!("plate-views=front scale={largest}:1")).is_ok());
    assert!(plate(&bush(), &format!("plate-views=front scale={}:1", 1.005 * largest)).is_err());
}

#[test]
fn a_picture_takes_the_papers_shape_within_its_margins() {
    let settings = settings(&format!("{FRONT} paper=a4 margin=20 width-mm=contours=0.7"));
    let model = Model::new(mesh(&bush()), &settings.preparation).unwrap();
    let Ok(Artwork::Svg(page)) = Format::of("svg", &settings).export(&model, &settings, "", &mut Cpu) else {
        panic!("no page")
    };
    assert_near(f64::from(page.size.y) * page.pixel_mm, 297.0, 0.01);
    // The bush is 2 by 3, and spans 92% of the 170 mm between the margins.
    assert_near(f64::from(page.strokes("contours")[0].length()) * page.pixel_mm, 5.0 * 0.92 * 170.0, 3.0);
    for page in [page, plate(&bush(), "width-mm=contours=0.7").unwrap()] {
        let contours = page.layers.iter().find(|layer| layer.name == "contours").unwrap();
        assert!(
            matches!(contours.marks, Marks::Strokes(nib, _) if (f64::from(nib.width) * page.pixel_mm - 0.7).abs() < 1e-4)
        );
    }
}
