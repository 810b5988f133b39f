//! Pictures laid out in a grid, with labels and a caption.

use ab_glyph::{Font, FontRef, PxScale, ScaleFont, point};

use crate::drawing::lettering::FONT;
use crate::picture::Picture;

/// One picture of a sheet.
#[derive(Clone, Debug)]
pub struct Panel {
    /// The picture.
    pub picture: Picture,
    /// A few words beneath it.
    pub title: String,
    /// Smaller print beneath those.
    pub note: String,
}

/// Lays panels out by rows on white, with the caption beneath. Text that is too long wraps.
pub fn compose(panels: &[Panel], columns: usize, caption: &str) -> Picture {
    let cell = [0, 1].map(|axis| panels.iter().map(|panel| panel.picture.size()[axis]).max().unwrap_or(1));
    let columns = columns.clamp(1, panels.len().max(1));
    let em = (cell[0] as f32 * 0.032).max(12.0);
    let (title, note, gap) = (Typeface::new(em, 0), Typeface::new(0.8 * em, 80), (0.5 * em) as u32);
    let width = columns as u32 * (cell[0] + gap) + gap;

    let mut texts = Vec::new();
    let mut places = Vec::new();
    let mut top = gap;
    for row in panels.chunks(columns) {
        let mut bottom = top;
        for (column, panel) in (0..).zip(row) {
            let (left, mut y) = (gap + column * (cell[0] + gap), top + cell[1] + gap / 2);
            places.push([left, top]);
            for (face, text) in [(&title, &panel.title), (&note, &panel.note)] {
                for line in face.wrap(text, cell[0] as f32) {
                    texts.push((face, left as f32 + 0.5 * (cell[0] as f32 - face.width(&line)), y, line));
                    y += face.leading();
                }
            }
            bottom = bottom.max(y);
        }
        top = bottom + gap;
    }
    for line in title.wrap(caption, width.saturating_sub(4 * gap) as f32) {
        texts.push((&title, 2.0 * gap as f32, top, line));
        top += title.leading();
    }

    let mut sheet = Picture::filled([width, top + gap], [255; 4]);
    panels.iter().zip(places).for_each(|(panel, place)| sheet.paste(&panel.picture, place));
    texts.iter().for_each(|(face, x, y, line)| face.write(&mut sheet, line, [*x, *y as f32]));
    sheet
}

/// The font at one size and in one shade of gray.
pub(crate) struct Typeface {
    font: ab_glyph::PxScaleFont<&'static FontRef<'static>>,
    shade: u8,
}

impl Typeface {
    /// `height` is in pixels, and a `shade` of 0 is black.
    pub fn new(height: f32, shade: u8) -> Self {
        Self { font: FONT.as_scaled(PxScale::from(height)), shade }
    }

    /// The width of one line, in pixels.
    pub fn width(&self, line: &str) -> f32 {
        line.chars().map(|letter| self.font.h_advance(self.font.glyph_id(letter))).sum()
    }

    /// Writes one line with its top left corner at `[left, top]`.
    pub fn write(&self, picture: &mut Picture, line: &str, [mut left, top]: [f32; 2]) {
        let [width, height] = picture.size();
        for letter in line.chars() {
            let mut glyph = self.font.scaled_glyph(letter);
            glyph.position = point(left, (top + self.font.ascent()).round());
            left += self.font.h_advance(glyph.id);
            let Some(outline) = self.font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, coverage| {
                let (x, y) = (x.wrapping_add_signed(corner.x as i32), y.wrapping_add_signed(corner.y as i32));
                if x < width && y < height {
                    for channel in &mut picture.row_mut(y)[x as usize][..3] {
                        *channel = (f32::from(*channel)
                            + (f32::from(self.shade) - f32::from(*channel)) * coverage.min(1.0))
                            as u8;
                    }
                }
            });
        }
    }

    fn leading(&self) -> u32 {
        (1.2 * self.font.height()) as u32
    }

    fn wrap(&self, text: &str, width: f32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for paragraph in text.lines() {
            let first = lines.len();
            for word in paragraph.split_whitespace() {
                match lines[first..].last_mut() {
                    Some(line) if self.width(&format!("{line} {word}")) <= width => *line += &format!(" {word}"),
                    _ => lines.push(word.to_owned()),
                }
            }
        }
        lines
    }
}

#[test]
fn a_sheet_narrower_than_its_margins_has_a_word_on_each_line() {
    let panels = [Panel { picture: Picture::filled([1, 1], [255; 4]), title: String::new(), note: String::new() }];
    let size = |caption| compose(&panels, 1, caption).size();
    assert_eq!(size("two words"), size("two\nwords"));
}
