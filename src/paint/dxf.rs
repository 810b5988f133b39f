//! DXF of AutoCAD 2007, the first in UTF-8, with a layer for each of the page's and a group for each view.
//!
//! A file is a list of group codes, each with a value. Every table, record and entity has a handle, and names its owner's.

use std::f64::consts::TAU;
use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use nalgebra::Vector2;

use crate::drawing::arcs::{self, Arc};
use crate::drawing::lettering::printable;
use crate::drawing::page::{Fill, Label, Layer, Marks, Measure, Page};
use crate::drawing::stroke::{Nib, Place, Stroke};
use crate::settings::{Rgb, Unit};

/// The only widths that a line may have, in hundredths of a millimetre.
const WEIGHTS: [u8; 23] =
    [5, 9, 13, 15, 18, 20, 25, 30, 35, 40, 50, 53, 60, 70, 80, 90, 100, 106, 120, 140, 158, 200, 211];

/// The height of the lettering's capitals, as a share of its size.
const CAPITALS: f32 = 0.73;

/// The handles that are named before they are written.
const MODEL_SPACE: u32 = 1;
const PAPER_SPACE: u32 = 2;
const ROOT: u32 = 3;
const GROUPS: u32 = 4;
const PLOT_STYLES: u32 = 5;
const PLOT_STYLE: u32 = 6;
/// That of the first view's group. The others follow.
const FIRST_GROUP: u32 = 0x10;

/// Writes group codes and their values.
macro_rules! put {
    ($file:expr, $($code:literal => $value:expr),+) => {{ $($file.put($code, $value);)+ }};
}

struct Dxf<'a> {
    page: &'a Page,
    measure: Measure,
    text: String,
    handle: u32,
    /// The layer that entities go on.
    layer: String,
    /// The group that they are in.
    group: Option<u32>,
}

impl Page {
    /// Writes it as a DXF file. An orthographic view and a plate are in the model's own units, and a perspective is in
    /// millimetres on the paper.
    pub fn write_dxf(&self, out: &mut dyn Write) -> io::Result<()> {
        let on_paper = Measure { pixel: self.pixel_mm, corner: [0.0; 2], unit: Some(Unit::Millimetre) };
        let measure = self.measure.unwrap_or(on_paper);
        let handle = FIRST_GROUP + self.views.len() as u32;
        let mut file = Dxf { page: self, measure, text: String::new(), handle, layer: String::new(), group: None };
        file.section("TABLES", Dxf::tables);
        file.section("BLOCKS", Dxf::blocks);
        let mut groups = Vec::new();
        file.section("ENTITIES", |file| {
            for (view, layers) in self.by_view() {
                let first = file.handle + 1;
                file.group = view.map(|_| FIRST_GROUP + groups.len() as u32);
                layers.iter().for_each(|layer| file.entities(layer));
                groups.extend(view.map(|name| (name, first..file.handle + 1)));
            }
        });
        file.group = None;
        file.section("OBJECTS", |file| file.objects(&groups));
        let body = std::mem::take(&mut file.text);
        file.section("HEADER", Dxf::header);
        file.section("CLASSES", |_| {});
        write!(out, "{}{body}0\nEOF\n", file.text)
    }

    fn dxf_name(&self, layer: &Layer) -> String {
        let part = layer
            .part
            .map(|part| format!("{}-{}-", part + 1, self.parts.get(part as usize).map_or("", String::as_str)));
        let name = printable(&(part.unwrap_or_default() + &layer.name));
        let name: Vec<_> =
            name.replace(['<', '>', '/', '\\', '"', ':', ';', '?', '*', '|', '=', '`', ','], "_").chars().collect();
        // A long name keeps its part's number and its family.
        [&name[..name.len().min(100)], &name[name.len().saturating_sub(100).max(name.len().min(100))..]]
            .concat()
            .into_iter()
            .collect()
    }
}

impl Dxf<'_> {
    fn put(&mut self, code: u16, value: impl Display) {
        let _ = write!(self.text, "{code}\n{value}\n");
    }

    fn section(&mut self, name: &str, contents: impl FnOnce(&mut Self)) {
        put!(self, 0 => "SECTION", 2 => name);
        contents(self);
        self.put(0, "ENDSEC");
    }

    /// Starts something that has a handle: this one, or else the next.
    fn start(&mut self, kind: &str, handle: Option<u32>, owner: u32) -> u32 {
        self.handle += u32::from(handle.is_none());
        let handle = handle.unwrap_or(self.handle);
        put!(self, 0 => kind, 5 => format_args!("{handle:X}"));
        if let Some(group) = self.group {
            put!(self, 102 => "{ACAD_REACTORS", 330 => format_args!("{group:X}"), 102 => "}");
        }
        self.put(330, format_args!("{owner:X}"));
        handle
    }

    /// A length on the page, to a ten-thousandth of a pixel.
    fn length(&self, pixels: f64) -> f64 {
        self.rounded(pixels * self.measure.pixel)
    }

    fn rounded(&self, length: f64) -> f64 {
        let steps = libm::exp10(libm::log10(1e4 / self.measure.pixel).ceil());
        (length * steps).round() / steps + 0.0
    }

    /// Its y runs up.
    fn point(&mut self, code: u16, place: Vector2<f64>) {
        let from_corner = [place.x, f64::from(self.page.size.y) - place.y];
        for (axis, code) in [code, code + 10].into_iter().enumerate() {
            self.put(code, self.rounded(self.measure.corner[axis] + from_corner[axis] * self.measure.pixel));
        }
    }

    fn header(&mut self) {
        let unit = self.measure.unit.map_or(0, |unit| [13, 4, 5, 6, 1, 2][unit as usize]);
        put!(self, 9 => "$ACADVER", 1 => "AC1021", 9 => "$DWGCODEPAGE", 3 => "ANSI_1252", 9 => "$INSUNITS", 70 => unit);
        put!(self, 9 => "$MEASUREMENT", 70 => u8::from(!matches!(unit, 1 | 2)), 9 => "$LWDISPLAY", 290 => 1);
        let (size, seed) = (self.page.size.cast::<f64>(), self.handle + 1);
        for (name, corner) in [("$EXTMIN", Vector2::y() * size.y), ("$EXTMAX", Vector2::x() * size.x)] {
            self.put(9, name);
            self.point(10, corner);
            self.put(30, 0);
        }
        put!(self, 9 => "$HANDSEED", 5 => format_args!("{seed:X}"));
    }

    /// `class` is the word that the table's records have in their subclass.
    fn table<T>(
        &mut self,
        [name, class]: [&str; 2],
        records: &[(String, Option<u32>, T)],
        fields: impl Fn(&mut Self, &T),
    ) {
        self.handle += 1;
        let table = self.handle;
        put!(self, 0 => "TABLE", 2 => name, 5 => format_args!("{table:X}"), 330 => 0, 100 => "AcDbSymbolTable", 70 => records.len());
        if name == "DIMSTYLE" {
            self.put(100, "AcDbDimStyleTable");
        }
        for (record, handle, own) in records {
            self.start(name, *handle, table);
            put!(self, 100 => "AcDbSymbolTableRecord", 100 => format_args!("AcDb{class}TableRecord"), 2 => record, 70 => 0);
            fields(self, own);
        }
        self.put(0, "ENDTAB");
    }

    fn tables(&mut self) {
        let (page, named) = (self.page, |name: &str| vec![(name.to_owned(), None, ())]);
        self.table(["VPORT", "Viewport"], &named("*Active"), |file, ()| {
            let height = file.length(page.size.y.into());
            put!(file, 10 => 0, 20 => 0, 11 => 1, 21 => 1);
            file.point(12, page.size.cast() / 2.0);
            put!(file, 16 => 0, 26 => 0, 36 => 1, 40 => height, 41 => page.size.x / page.size.y);
        });
        let mut types: Vec<_> =
            ["ByBlock", "ByLayer", "Continuous"].map(|name| (name.to_owned(), None, Vec::new())).into();
        for (name, pattern) in page.layers.iter().map(line_type) {
            if types.iter().all(|known| known.0 != name) {
                types.push((name.into(), None, pattern));
            }
        }
        self.table(["LTYPE", "Linetype"], &types, |file, pattern| {
            let lengths: Vec<_> = pattern.iter().map(|&length| file.length(length.into())).collect();
            let total = file.rounded(lengths.iter().sum());
            put!(file, 3 => "", 72 => 65, 73 => lengths.len(), 40 => total);
            for (length, sign) in lengths.into_iter().zip([1.0, -1.0].into_iter().cycle()) {
                put!(file, 49 => sign * length, 74 => 0);
            }
        });
        let drawn = page.layers.iter().filter(|layer| !matches!(layer.marks, Marks::Wash(_)));
        let layers = drawn.map(|layer| (page.dxf_name(layer), None, Some(layer)));
        self.table(
            ["LAYER", "Layer"],
            &[("0".into(), None, None)].into_iter().chain(layers).collect::<Vec<_>>(),
            |file, layer| {
                // Colour 7 is black on paper, and white on a dark screen.
                put!(file, 62 => 7, 6 => layer.map_or("Continuous", |layer| line_type(layer).0));
                match layer.map(|layer| &layer.marks) {
                    Some(Marks::Strokes(nib, _)) => {
                        file.colour(Some(nib.paint.source_colour()).filter(|&colour| colour != [0.0; 3]));
                        file.put(370, file.weight(nib.width));
                    }
                    _ => file.put(370, -3),
                }
                file.put(390, PLOT_STYLE);
            },
        );
        self.table(
            ["STYLE", "TextStyle"],
            &named("Standard"),
            |file, ()| put!(file, 40 => 0, 41 => 1, 3 => "DejaVuSans.ttf"),
        );
        for names in [["VIEW", "View"], ["UCS", "UCS"], ["DIMSTYLE", "DimStyle"]] {
            self.table::<()>(names, &[], |_, ()| {});
        }
        self.table(["APPID", "RegApp"], &named("ACAD"), |_, ()| {});
        let spaces = [("*Model_Space".into(), Some(MODEL_SPACE), ()), ("*Paper_Space".into(), Some(PAPER_SPACE), ())];
        self.table(["BLOCK_RECORD", "Block"], &spaces, |_, ()| {});
    }

    fn blocks(&mut self) {
        for (name, record) in [("*Model_Space", MODEL_SPACE), ("*Paper_Space", PAPER_SPACE)] {
            self.start("BLOCK", None, record);
            put!(self, 100 => "AcDbEntity", 8 => 0, 100 => "AcDbBlockBegin", 2 => name, 70 => 0, 10 => 0, 20 => 0, 30 => 0);
            put!(self, 3 => name, 1 => "");
            self.start("ENDBLK", None, record);
            put!(self, 100 => "AcDbEntity", 8 => 0, 100 => "AcDbBlockEnd");
        }
    }

    /// `groups` has each view's name, and the handles of its entities.
    fn objects(&mut self, groups: &[(&str, std::ops::Range<u32>)]) {
        self.start("DICTIONARY", Some(ROOT), 0);
        put!(self, 100 => "AcDbDictionary", 281 => 1, 3 => "ACAD_GROUP", 350 => GROUPS, 3 => "ACAD_PLOTSTYLENAME", 350 => PLOT_STYLES);
        self.start("ACDBDICTIONARYWDFLT", Some(PLOT_STYLES), ROOT);
        put!(self, 100 => "AcDbDictionary", 281 => 1, 3 => "Normal", 350 => PLOT_STYLE);
        put!(self, 100 => "AcDbDictionaryWithDefault", 340 => PLOT_STYLE);
        self.start("ACDBPLACEHOLDER", Some(PLOT_STYLE), PLOT_STYLES);
        self.start("DICTIONARY", Some(GROUPS), ROOT);
        put!(self, 100 => "AcDbDictionary", 281 => 1);
        let groups = || groups.iter().zip(FIRST_GROUP..).filter(|((_, entities), _)| !entities.is_empty());
        for ((name, _), handle) in groups() {
            put!(self, 3 => name, 350 => format_args!("{handle:X}"));
        }
        for ((name, entities), handle) in groups() {
            self.start("GROUP", Some(handle), GROUPS);
            put!(self, 100 => "AcDbGroup", 300 => name, 70 => 0, 71 => 1);
            entities.clone().for_each(|handle| self.put(340, format_args!("{handle:X}")));
        }
    }

    fn weight(&self, width: f32) -> u8 {
        let miss = |&weight: &u8| (f64::from(weight) - 100.0 * f64::from(width) * self.page.pixel_mm).abs().to_bits();
        WEIGHTS.into_iter().min_by_key(miss).unwrap_or_default()
    }

    fn colour(&mut self, colour: Option<Rgb>) {
        let packed = colour.map(|rgb| rgb.iter().fold(0, |bits, channel| bits << 8 | (255.0 * channel).round() as u32));
        packed.into_iter().for_each(|packed| self.put(420, packed));
    }

    /// Starts an entity, with any weight that is not its layer's.
    fn entity(&mut self, kind: &str, weight: Option<u8>) {
        self.start(kind, None, MODEL_SPACE);
        put!(self, 100 => "AcDbEntity", 8 => self.layer.clone());
        weight.into_iter().for_each(|weight| self.put(370, weight));
    }

    fn entities(&mut self, layer: &Layer) {
        self.layer = self.page.dxf_name(layer);
        match &layer.marks {
            Marks::Wash(_) => {}
            // The lowest tone is the paper, if it is white.
            Marks::Fills(fills) => {
                fills.iter().skip_while(|fill| fill.colour == [1.0; 3]).for_each(|fill| self.hatch(fill))
            }
            Marks::Strokes(nib, strokes) => strokes.iter().for_each(|stroke| self.stroke(nib, stroke)),
            Marks::Labels(labels) => labels.iter().for_each(|label| self.label(label)),
        }
    }

    fn stroke(&mut self, nib: &Nib, stroke: &Stroke) {
        let width = stroke.points.iter().map(|point| point.width).sum::<f32>() / stroke.points.len() as f32;
        let weight = Some(self.weight(width)).filter(|&weight| weight != self.weight(nib.width));
        let (places, mut done) = (stroke.places_from_a_corner(), 0);
        if stroke.length() < 0.01 {
            let (radius, centre) = (f64::from(width) / 2.0, places[0].cast());
            return self.arc(
                Arc { centre, axes: [Vector2::x() * radius, Vector2::y() * radius], start: 0.0, sweep: TAU },
                Some(0),
            );
        }
        for ([first, last], arc) in arcs::find(&places, self.page.curve_tolerance) {
            self.polyline(&places[done..=first], weight);
            self.arc(arc, weight);
            done = last;
        }
        self.polyline(&places[done..], weight);
    }

    fn polyline(&mut self, places: &[Place], weight: Option<u8>) {
        match places {
            [] | [_] => {}
            [from, to] => {
                self.entity("LINE", weight);
                self.put(100, "AcDbLine");
                self.point(10, from.cast());
                self.point(11, to.cast());
            }
            [first, .., last] => {
                let (is_closed, places) = (first == last, &places[usize::from(first == last)..]);
                self.entity("LWPOLYLINE", weight);
                // With 128, dashes run on across the vertices.
                put!(self, 100 => "AcDbPolyline", 90 => places.len(), 70 => 128 + u8::from(is_closed));
                places.iter().for_each(|place| self.point(10, place.cast()));
            }
        }
    }

    fn arc(&mut self, arc: Arc, weight: Option<u8>) {
        // With y up the angles change sign, and an arc always runs anticlockwise.
        let start = (-arc.start - arc.sweep.max(0.0)).rem_euclid(TAU);
        let (end, [major, minor]) = ((start + arc.sweep.abs()) % TAU, arc.radii());
        let [radius, x, y] = [major, arc.axes[0].x, -arc.axes[0].y].map(|length| self.length(length));
        self.entity(
            if !arc.is_circular() {
                "ELLIPSE"
            } else if arc.is_whole() {
                "CIRCLE"
            } else {
                "ARC"
            },
            weight,
        );
        self.put(100, if arc.is_circular() { "AcDbCircle" } else { "AcDbEllipse" });
        self.point(10, arc.centre);
        if !arc.is_circular() {
            let [start, end] = if arc.is_whole() { [0.0, TAU] } else { [start, end] };
            put!(self, 11 => x, 21 => y, 40 => (minor / major).min(1.0), 41 => start, 42 => end);
        } else if arc.is_whole() {
            self.put(40, radius);
        } else {
            put!(self, 40 => radius, 100 => "AcDbArc", 50 => start.to_degrees(), 51 => end.to_degrees());
        }
    }

    fn hatch(&mut self, fill: &Fill) {
        self.entity("HATCH", None);
        self.colour(Some(fill.colour).filter(|&colour| colour != [0.0; 3]));
        put!(self, 100 => "AcDbHatch", 10 => 0, 20 => 0, 30 => 0, 210 => 0, 220 => 0, 230 => 1);
        put!(self, 2 => "SOLID", 70 => 1, 71 => 0, 91 => fill.rings.len());
        for ring in &fill.rings {
            put!(self, 92 => 2, 72 => 0, 73 => 1, 93 => ring.points.len() - 1);
            ring.points[1..].iter().for_each(|point| self.point(10, point.place.cast()));
            self.put(97, 0);
        }
        put!(self, 75 => 0, 76 => 1, 98 => 0);
    }

    fn label(&mut self, label: &Label) {
        // These three start control codes.
        let text = printable(&label.text).replace('^', "^ ").replace("%%", "%%%%%%").replace("\\U+", "\\U+005CU+");
        let height = self.length((CAPITALS * label.size).into());
        self.entity("TEXT", None);
        self.put(100, "AcDbText");
        self.point(10, label.place.cast());
        put!(self, 40 => height, 1 => text, 100 => "AcDbText");
    }
}

/// Its name, and the lengths of its dashes and gaps in pixels.
fn line_type(layer: &Layer) -> (&'static str, Vec<f32>) {
    match layer.marks {
        Marks::Strokes(nib, _) if layer.is_chain => ("CENTER", nib.chain().into()),
        Marks::Strokes(Nib { dashes: Some([dash, gap]), width, .. }, _) => ("HIDDEN", vec![dash + width, gap - width]),
        _ => ("Continuous", Vec::new()),
    }
}
