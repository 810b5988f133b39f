//! When a setting applies, what it comes to when it is automatic, and the part of its range that a slider covers.
//!
//! A setting that is not named here shows with all of its range.

use drypoint::program::Look;
use drypoint::settings::{Kind, Output, Paint, Rgb, Setting, Settings, Value};
use drypoint::{Family, FieldReport, Report};

use crate::viewer::navigate;

/// The subdivision slider stops short of this many triangles. More can be typed.
const MOST_TRIANGLES: f64 = 2e7;

/// The settings of the selected pane, and what they have come to.
pub struct Situation<'a> {
    pub settings: &'a Settings,
    pub look: &'a Look,
    pub report: &'a Report,
}

pub fn paint_of(rgb: Rgb) -> Paint {
    Paint::Solid(rgb.iter().fold(0, |bits, channel| bits << 8 | (channel.clamp(0.0, 1.0) * 255.0).round() as u32))
}

impl Situation<'_> {
    pub fn draws(&self, family: Family) -> bool {
        self.look.pens.iter().any(|pen| pen.family == family)
    }

    pub fn applies(&self, setting: &Setting) -> bool {
        setting.why_unused(self.settings, Output::Pixels).or(self.report.why_unused(&setting.name)).is_none()
    }

    /// The value in force, whether it was set or chosen.
    pub fn value(&self, setting: &Setting) -> Option<Value> {
        let (look, name) = (self.look, setting.name.as_str());
        let colour = |rgb| Value::from(String::from(paint_of(rgb)));
        let [azimuth, elevation] = navigate::angles(&self.settings.framing, self.report.up);
        Some(match (name, setting.get(self.settings)) {
            ("azimuth", _) => azimuth.into(),
            ("elevation", _) => elevation.into(),
            (_, Some(value)) => value,
            ("method", _) => look.method.name().into(),
            ("exact-contours", _) => look.criteria.exact_contours.into(),
            ("shading", _) => look.shading.name().into(),
            ("surface", _) => colour(look.surface),
            ("background", _) => colour(look.background?),
            ("light-azimuth", _) => look.light.angles[0].into(),
            ("light-elevation", _) => look.light.angles[1].into(),
            ("tau", _) => look.filter.tau.into(),
            ("fov", _) => (2.0 * (drypoint::program::RTSC_DIAGONAL / 2.0).atan().to_degrees()).into(),
            ("glass", _) => (!self.report.chosen.as_is).into(),
            ("repair", _) => self.report.repairs.is_some().into(),
            // The report names each choice as its setting does.
            _ => {
                let chosen = serde_json::to_value(&self.report.chosen).ok()?;
                let path = format!("/{}", name.replace("smooth-", "smoothing/").replace('-', "_"));
                let field = serde_json::to_value(&self.report.field).ok()?;
                Value::try_from(chosen.pointer(&path).or(field.pointer(&path))?).ok()?
            }
        })
    }

    /// The ends of a slider.
    pub fn span(&self, name: &str, kind: Kind) -> [f64; 2] {
        let (feature_size, triangles) = (self.report.chosen.feature_size, self.report.file.triangles as f64);
        match (name, kind) {
            ("tau", _) => [-7.0, 5.0].map(|offset| feature_size.log2().round() + offset),
            ("feature-size", _) => [feature_size / 20.0, feature_size * 20.0],
            ("explode", _) => [0.0, 3.0],
            ("level", _) => match self.report.field {
                Some(FieldReport::Volume { range, .. }) => range.map(f64::from),
                _ => [0.0, 1.0],
            },
            ("blur", _) => [0.0, 8.0],
            ("bounds", _) => [0.1, 100.0],
            ("lambda", _) => [0.0, 10.0],
            ("threshold", _) => [0.001, 10.0],
            ("width", _) => [0.3, 15.0],
            ("azimuth", _) => [-180.0, 180.0],
            ("focal-length", _) => [12.0, 300.0],
            ("zoom", _) => [0.2, 20.0],
            ("subdivide", _) => [0.0, (MOST_TRIANGLES / triangles).log(4.0).floor().clamp(1.0, 6.0)],
            (_, Kind::Scale(least, most)) => [least.max(most / 1000.0), most],
            (_, Kind::Number(least, most)) => [least, most],
            (_, Kind::Count(least, most)) => [least, most].map(f64::from),
            _ => [0.0, 1.0],
        }
    }
}

#[test]
fn no_row_offers_what_the_method_cannot_draw() {
    let model = drypoint::Model::open("sphere", &Settings::default().preparation).unwrap();
    for (method, offered) in [("auto", true), ("object", true), ("refined", false)] {
        let settings = Settings::default().with("lines", "sc,ph").unwrap().with("method", method).unwrap();
        let look = Look::new(&settings, &model).unwrap();
        let situation = Situation { settings: &settings, look: &look, report: model.report() };
        for name in ["hidden", "untrimmed", "hermite", "highlight-test"] {
            assert_eq!(situation.applies(Setting::named(name).unwrap()), offered, "{name} under {method}");
        }
    }
}
