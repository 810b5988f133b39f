//! SVG, with each layer as one of Inkscape's. It has no images, masks, clip paths or transforms.

use std::io::{self, Write};

use super::coats::coats;
use crate::drawing::curves::Curve;
use crate::drawing::lettering::{FONT_FAMILY, printable};
use crate::drawing::page::{Layer, Marks, Page};
use crate::drawing::stroke::{Nib, Place, Stroke};
use crate::parallel::Jobs;
use crate::settings::{Paint, Rgb};

impl Page {
    /// Writes it as an SVG file.
    pub fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        let (round, [width, height]): (_, [f32; 2]) = (self.rounding(), self.size.into());
        // Rounding up would give a rasteriser one more row and column.
        let [width_mm, height_mm] =
            [width, height].map(|side| (f64::from(side) * self.pixel_mm * 1e4 + 0.25).floor() / 1e4);
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" width="{width_mm}mm" height="{height_mm}mm" viewBox="0 0 {width} {height}">"#
        )?;
        if !self.title.is_empty() {
            writeln!(out, "<title>{}</title>", escaped(&self.title))?;
        }
        for (view, layers) in self.with_chains_cut().by_view() {
            let Some(name) = view.map(escaped) else {
                self.write_layers(out, "", &layers, &round)?;
                continue;
            };
            writeln!(out, r#"<g id="{name}" inkscape:label="{name}">"#)?;
            self.write_layers(out, &format!("{name}-"), &layers, &round)?;
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</svg>")
    }

    /// The ids start with `view`. Within a view, they are plain groups, so that it can be moved as one.
    fn write_layers(
        &self,
        out: &mut dyn Write,
        view: &str,
        layers: &[Layer],
        round: &(impl Fn(f32) -> f32 + Sync),
    ) -> io::Result<()> {
        let ([width, height], mode) =
            ([self.size.x, self.size.y], if view.is_empty() { r#" inkscape:groupmode="layer""# } else { "" });
        for (index, layer) in layers.iter().enumerate() {
            let (name, part_at) = (escaped(&layer.name), |index: usize| layers.get(index)?.part);
            let prefix = layer.part.map_or(String::new(), |part| format!("part-{}-", part + 1));
            if let Some(part) = layer.part.filter(|&part| part_at(index.wrapping_sub(1)) != Some(part)) {
                let label = escaped(self.parts.get(part as usize).map_or("", String::as_str));
                writeln!(out, r#"<g id="{view}part-{}"{mode} inkscape:label="{label}">"#, part + 1)?;
            }
            write!(out, r#"<g id="{view}{prefix}{name}"{mode} inkscape:label="{name}""#)?;
            match &layer.marks {
                Marks::Wash(colour) => {
                    writeln!(out, r#"><rect width="{width}" height="{height}" fill="{}"/>"#, hex(*colour))?
                }
                Marks::Fills(fills) => {
                    writeln!(out, r#" fill-rule="evenodd">"#)?;
                    for fill in fills {
                        write_path(out, &format!(r#" fill="{}""#, hex(fill.colour)), &fill.rings, 0.0, round)?;
                    }
                }
                Marks::Strokes(nib, strokes) => write_strokes(out, nib, strokes, self.curve_tolerance, round)?,
                Marks::Labels(labels) => {
                    let fill = hex(self.label_paint().rgb().unwrap_or_default());
                    writeln!(out, r#" fill="{fill}" font-family="{FONT_FAMILY}, sans-serif" xml:space="preserve">"#)?;
                    for label in labels {
                        let [x, y, size] = [label.place.x, label.place.y, label.size].map(round);
                        writeln!(out, r#"<text x="{x}" y="{y}" font-size="{size}">{}</text>"#, escaped(&label.text))?;
                    }
                }
            }
            writeln!(out, "</g>")?;
            if layer.part.is_some() && layer.part != part_at(index + 1) {
                writeln!(out, "</g>")?;
            }
        }
        Ok(())
    }
}

/// Ends the layer's opening tag, and writes its paths.
fn write_strokes(
    out: &mut dyn Write,
    nib: &Nib,
    strokes: &[Stroke],
    tolerance: f32,
    round: &(impl Fn(f32) -> f32 + Sync),
) -> io::Result<()> {
    write!(out, r#" fill="none" stroke="{}" stroke-width="{}""#, hex(nib.paint.source_colour()), nib.width)?;
    if let Some([dash, gap]) = nib.dashes {
        write!(out, r#" stroke-dasharray="{dash} {gap}""#)?;
    }
    if nib.paint == Paint::Inverse {
        write!(out, r#" style="mix-blend-mode:difference""#)?;
    }
    writeln!(out, r#" stroke-linejoin="round" stroke-linecap="round">"#)?;
    for coat in coats(nib, strokes) {
        let is_plain = coat.round_caps && coat.opacity == 1.0 && coat.width == Some(nib.width);
        match coat.width {
            _ if is_plain => {}
            None => writeln!(
                out,
                r#"<g stroke="none" fill="{}" fill-opacity="{:.3}">"#,
                hex(nib.paint.source_colour()),
                coat.opacity
            )?,
            Some(width) => {
                let cap = if coat.round_caps { "round" } else { "butt" };
                let width = if width == nib.width { String::new() } else { format!(r#" stroke-width="{width}""#) };
                writeln!(out, r#"<g stroke-opacity="{:.3}" stroke-linecap="{cap}"{width}>"#, coat.opacity)?;
            }
        }
        let text = |paths: &[Stroke]| {
            let mut text = Vec::new();
            paths.chunks(1).try_for_each(|path| write_path(&mut text, "", path, tolerance, round)).map(|()| text)
        };
        for text in coat.paths.chunks(64).map_jobs(text) {
            out.write_all(&text?)?;
        }
        if !is_plain {
            writeln!(out, "</g>")?;
        }
    }
    Ok(())
}

fn write_path(
    out: &mut dyn Write,
    attributes: &str,
    parts: &[Stroke],
    tolerance: f32,
    round: &impl Fn(f32) -> f32,
) -> io::Result<()> {
    let paths: Vec<_> = parts.iter().map(|part| part.curves(tolerance)).collect();
    if let [(_, curves)] = &paths[..]
        && let [Curve::Arc(arc)] = curves[..]
        && arc.is_whole()
        && arc.is_circular()
    {
        let [x, y, radius] = [arc.centre.x, arc.centre.y, arc.radii()[0]].map(|length| round(length as f32));
        return writeln!(out, r#"<circle{attributes} cx="{x}" cy="{y}" r="{radius}"/>"#);
    }
    write!(out, r#"<path{attributes} d=""#)?;
    // A command that repeats is not named again.
    let mut last = ' ';
    let mut command = |out: &mut dyn Write, name: char, before: &str, places: &[Place]| {
        places.iter().try_for_each(|place| {
            let lead = if std::mem::replace(&mut last, name) == name && name != 'M' { ' ' } else { name };
            write!(out, "{lead}{before}{},{}", round(place.x), round(place.y))
        })
    };
    for (part, (start, curves)) in parts.iter().zip(paths) {
        command(out, 'M', "", &[start])?;
        for curve in curves {
            match curve {
                Curve::Line(end) => command(out, 'L', "", &[end])?,
                Curve::Cubic(places) => command(out, 'C', "", &places)?,
                Curve::Arc(arc) => {
                    let ([major, minor], way) =
                        (arc.radii().map(|radius| round(radius as f32)), u8::from(arc.sweep > 0.0));
                    let tilt = round(libm::atan2(arc.axes[0].y, arc.axes[0].x).to_degrees() as f32);
                    let ends: Vec<_> = arc.quarters().map(|quarter| quarter.at(1.0)).collect();
                    command(out, 'A', &format!("{major},{minor} {tilt} 0 {way} "), &ends)?
                }
            }
        }
        if part.is_closed() {
            write!(out, "Z")?;
        }
    }
    writeln!(out, r#""/>"#)
}

fn hex(colour: Rgb) -> String {
    let [red, green, blue] = colour.map(|channel| (255.0 * channel).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
