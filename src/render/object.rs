//! Object-space lines: the CPU extracts them, and the driver draws them against the depth of the surface.

use super::frame::Frame;
use super::ink::Palette;
use super::strokes::{self, Strokes};
use super::{Shot, ground};
use crate::Result;
use crate::lines::Lines;

/// The lines of one picture, which all its tiles share.
#[derive(Default)]
pub(super) struct Extraction {
    lines: Option<Vec<Lines>>,
}

impl Extraction {
    pub fn forget_view(&mut self) {
        self.lines = None;
    }

    pub fn lines(&mut self, shot: &Shot) -> &[Lines] {
        self.lines.get_or_insert_with(|| shot.visible_lines())
    }
}

pub(super) fn draw(frame: &Frame, extraction: &mut Extraction) -> Result<()> {
    let shot = frame.shot;
    let strokes = Strokes::new(shot, &frame.tile, extraction.lines(shot));
    ground::draw(frame, Some(strokes::depth_offset(shot)))?;
    for palette in Palette::for_strokes(&shot.look) {
        palette.begin(frame)?;
        strokes.draw(frame, &palette)?;
        palette.lay_down(frame, &strokes.inked)?;
    }
    Ok(())
}
