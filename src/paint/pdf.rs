//! PDF, with each layer as optional content. Text is set in fonts that hold just its own letters.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::types::{BlendMode, LineCapStyle, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref, Str, TextStr};

use super::coats::coats;
use crate::drawing::curves::Curve;
use crate::drawing::lettering;
use crate::drawing::page::{Label, Marks, Page};
use crate::drawing::stroke::{Nib, Place, Stroke};
use crate::settings::Paint;

const POINTS_PER_MM: f64 = 72.0 / 25.4;
/// Readers crop a page whose side is longer, in its own units.
const LONGEST_SIDE: f64 = 14_400.0;
/// The size of a font in the units of its letters.
const EM: f32 = 1000.0;

impl Page {
    /// Writes it as a PDF file of one page.
    pub fn write_pdf(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut document = Document { pdf: Pdf::new(), next: Ref::new(1), resources: Vec::new() };
        let [catalog, tree, page, contents, info] = [(); 5].map(|()| document.next.bump());
        let pixel_points = self.pixel_mm * POINTS_PER_MM;
        let points_per_unit = (f64::from(self.size.max()) * pixel_points / LONGEST_SIDE).ceil();
        let unit = pixel_points / points_per_unit;
        let [width, height] = self.size.map(|side| (f64::from(side) * unit) as f32).into();
        let (mut content, round) = (Content::new(), self.rounding());
        content.transform([unit as f32, 0.0, 0.0, -unit as f32, 0.0, height]);
        let mut groups = Vec::new();
        for layer in &self.with_chains_cut().layers {
            let (group, name) = document.resource("Properties");
            groups.push(group);
            document
                .pdf
                .indirect(group)
                .dict()
                .pair(Name(b"Type"), Name(b"OCG"))
                .pair(Name(b"Name"), TextStr(&layer.name));
            content.begin_marked_content_with_properties(Name(b"OC")).properties_named(Name(name.as_bytes()));
            content.save_state();
            match &layer.marks {
                &Marks::Wash([red, green, blue]) => {
                    content.set_fill_rgb(red, green, blue).rect(0.0, 0.0, self.size.x, self.size.y).fill_nonzero();
                }
                Marks::Fills(fills) => {
                    for fill in fills {
                        content.set_fill_rgb(fill.colour[0], fill.colour[1], fill.colour[2]);
                        trace(&mut content, &fill.rings, 0.0, &round).fill_even_odd();
                    }
                }
                Marks::Strokes(nib, strokes) => {
                    document.strokes(&mut content, nib, strokes, self.curve_tolerance, &round)
                }
                Marks::Labels(labels) => {
                    let [red, green, blue] = self.label_paint().rgb().unwrap_or_default();
                    content.set_fill_rgb(red, green, blue);
                    labels.iter().for_each(|label| document.label(&mut content, label));
                }
            }
            content.restore_state().end_marked_content();
        }

        let Document { mut pdf, mut resources, .. } = document;
        let mut compressor = ZlibEncoder::new(Vec::new(), Compression::new(3));
        compressor.write_all(&content.finish())?;
        pdf.stream(contents, &compressor.finish()?).filter(Filter::FlateDecode);
        resources.sort();
        {
            let mut page = pdf.page(page);
            page.parent(tree).media_box(Rect::new(0.0, 0.0, width, height)).contents(contents);
            page.user_unit(points_per_unit as f32);
            let mut by_kind = page.resources();
            for alike in resources.chunk_by(|a, b| a.0 == b.0) {
                let named = alike.iter().map(|(_, name, id)| (Name(name.as_bytes()), *id));
                by_kind.insert(Name(alike[0].0.as_bytes())).dict().pairs(named);
            }
        }
        {
            let mut catalog = pdf.catalog(catalog);
            let mut optional = catalog.pages(tree).insert(Name(b"OCProperties")).dict();
            optional.insert(Name(b"OCGs")).array().items(groups.iter().copied());
            optional.insert(Name(b"D")).dict().insert(Name(b"Order")).array().items(groups);
        }
        pdf.pages(tree).kids([page]).count(1);
        pdf.document_info(info).title(TextStr(&lettering::printable(&self.title))).producer(TextStr("drypoint"));
        out.write_all(&pdf.finish())
    }
}

struct Document {
    pdf: Pdf,
    next: Ref,
    /// What the page refers to: its kind, its name and its object.
    resources: Vec<(&'static str, String, Ref)>,
}

impl Document {
    fn resource(&mut self, kind: &'static str) -> (Ref, String) {
        let id = self.next.bump();
        let name = format!("R{}", id.get());
        self.resources.push((kind, name.clone(), id));
        (id, name)
    }

    fn strokes(
        &mut self,
        content: &mut Content,
        nib: &Nib,
        strokes: &[Stroke],
        tolerance: f32,
        round: &impl Fn(f32) -> f32,
    ) {
        let [red, green, blue] = nib.paint.source_colour();
        content.set_stroke_rgb(red, green, blue).set_fill_rgb(red, green, blue).set_line_join(LineJoinStyle::RoundJoin);
        content.set_dash_pattern(nib.dashes.into_iter().flatten(), 0.0);
        let blend = if nib.paint == Paint::Inverse { BlendMode::Difference } else { BlendMode::Normal };
        for coat in coats(nib, strokes) {
            let (state, name) = self.resource("ExtGState");
            self.pdf
                .ext_graphics(state)
                .stroking_alpha(coat.opacity)
                .non_stroking_alpha(coat.opacity)
                .blend_mode(blend);
            content.set_parameters(Name(name.as_bytes())).set_line_width(coat.width.unwrap_or(nib.width));
            content.set_line_cap(if coat.round_caps { LineCapStyle::RoundCap } else { LineCapStyle::ButtCap });
            let paint = if coat.width.is_some() { Content::stroke } else { Content::fill_nonzero };
            coat.paths.chunks(1).for_each(|path| _ = paint(trace(content, path, tolerance, round)));
        }
    }

    fn label(&mut self, content: &mut Content, label: &Label) {
        content.begin_text().set_text_matrix([1.0, 0.0, 0.0, -1.0, label.place.x, label.place.y]);
        // A code is one byte.
        for letters in lettering::printable(&label.text).chars().collect::<Vec<_>>().chunks(256) {
            let (font, codes) = (self.font(letters), (0..=u8::MAX).take(letters.len()).collect::<Vec<_>>());
            content.set_font(Name(font.as_bytes()), label.size).show(Str(&codes));
        }
        content.end_text();
    }

    /// Adds a font in which code `i` draws the letter `i`, and is read back as it. Returns its name.
    fn font(&mut self, letters: &[char]) -> String {
        let ((id, name), to_unicode) = (self.resource("Font"), self.next.bump());
        let system = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"UCS"), supplement: 0 };
        let (mut meanings, mut shapes) = (UnicodeCmap::<u8>::new(Name(b"Letters"), system), Vec::new());
        let advance = |&letter: &char| EM * lettering::advance(letter);
        for (code, letter) in (0..=u8::MAX).zip(letters) {
            let (shape, mut content) = (self.next.bump(), Content::new());
            content.start_color_glyph(advance(letter));
            let rings = lettering::glyph(*letter);
            if !rings.is_empty() {
                trace(&mut content, &rings, 0.0, &|length| (EM * length).round()).fill_nonzero();
            }
            self.pdf.stream(shape, &content.finish());
            meanings.pair(code, *letter);
            shapes.push((format!("letter{code}"), shape));
        }
        self.pdf.stream(to_unicode, &meanings.finish());
        let shapes = shapes.iter().map(|(name, shape)| (Name(name.as_bytes()), *shape));
        let mut font = self.pdf.type3_font(id);
        font.bbox(Rect::new(-EM, -EM, 2.0 * EM, 2.0 * EM)).matrix([EM.recip(), 0.0, 0.0, EM.recip(), 0.0, 0.0]);
        font.first_char(0).last_char((letters.len() - 1) as u8).widths(letters.iter().map(advance));
        font.to_unicode(to_unicode).char_procs().pairs(shapes.clone());
        font.encoding_custom().differences().consecutive(0, shapes.map(|(name, _)| name));
        name
    }
}

fn trace<'a>(
    content: &'a mut Content,
    parts: &[Stroke],
    tolerance: f32,
    round: &impl Fn(f32) -> f32,
) -> &'a mut Content {
    for part in parts {
        let (start, curves) = part.curves(tolerance);
        content.move_to(round(start.x), round(start.y));
        let cubic = |content: &mut Content, places: [Place; 3]| {
            let [a, b, end] = places.map(|place| place.map(round));
            content.cubic_to(a.x, a.y, b.x, b.y, end.x, end.y);
        };
        for curve in curves {
            match curve {
                Curve::Line(end) => _ = content.line_to(round(end.x), round(end.y)),
                Curve::Cubic(places) => cubic(content, places),
                Curve::Arc(arc) => arc.quarters().for_each(|quarter| cubic(content, quarter.cubic())),
            }
        }
        if part.is_closed() {
            content.close_path();
        }
    }
    content
}
