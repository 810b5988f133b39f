//! One full turn of the camera around the axis that points up.

use std::io::{self, Write};

use crate::camera::orbit;
use crate::model::Model;
use crate::output::Pending;
use crate::parallel::Jobs;
use crate::picture::Picture;
use crate::settings::{Frame, Settings};
use crate::shot::Shot;
use crate::visibility::with_near_plane;
use crate::{Backend, Error, Result};

/// Frames of a GIF are drawn and then encoded side by side, as many as have this many pixels.
const PIXELS_AT_ONCE: usize = 8 << 20;

/// The shots of a turn.
pub struct Turntable<'a> {
    /// In order. The first follows the last.
    pub shots: Vec<Shot<'a>>,
}

impl<'a> Turntable<'a> {
    /// The frames of a GIF, unless a number is given.
    pub const GIF_FRAMES: u32 = 72;
    /// Its frames a second, likewise.
    pub const GIF_RATE: u8 = 20;

    /// Starts from the settings' view, and turns around their target. Unless they place the eye, it frames the
    /// bounding sphere, which holds the model at every angle.
    pub fn new(model: &'a Model, settings: &Settings, frames: u32) -> Result<Self> {
        let mut settings = settings.clone();
        settings.framing.frame = Frame::Sphere;
        let (first, upright) = (Shot::new(model, &settings)?, settings.framing.upright(model.report().up));
        let pivot = settings.framing.aim(first.surface).unwrap_or_default();
        let turned = |frame: u32| {
            let mut shot = first.clone();
            let turn = upright.inverse() * orbit(360.0 * f64::from(frame) / f64::from(frames), 0.0) * upright;
            // The model's centre may swing to and fro, and marks must not change their spacing with it.
            shot.sizing_camera = Some(first.camera);
            shot.camera.turn_model(pivot, turn);
            shot.camera = with_near_plane(shot.camera, shot.size, shot.surface);
            shot
        };
        Ok(Self { shots: (0..frames).map(turned).collect() })
    }

    /// Draws the turn into a GIF that loops, at about `fps` frames a second.
    pub fn save_gif(&self, backend: &mut dyn Backend, fps: f64, file: Pending) -> Result<()> {
        let size = self.shots.first().map(|shot| shot.size.map(u16::try_from));
        let Some([Ok(width), Ok(height)]) = size else {
            return Err(Error::Setting("a GIF needs a frame, with no side over 65535 pixels".into()));
        };
        // A GIF counts hundredths of a second, and viewers slow a frame of fewer than two.
        let delay = ((100.0 / fps).round() as u16).max(2);
        let mut frames = Vec::new();
        let at_once = (PIXELS_AT_ONCE / (usize::from(width) * usize::from(height))).max(1);
        // A frame is held as a picture, as indices, and compressed.
        Picture::require_memory([width, height].map(u32::from), 2 * at_once)?;
        for shots in self.shots.chunks(at_once) {
            let pictures = shots.iter().map(|shot| backend.picture(shot)).collect::<Result<Vec<_>>>()?;
            frames.extend(pictures.into_iter().map_jobs(|picture| compressed(picture, width, height, delay)));
        }
        file.finish(|out| write_gif(out, width, height, &frames).map_err(io::Error::other))
    }
}

fn compressed(mut picture: Picture, width: u16, height: u16, delay: u16) -> gif::Frame<'static> {
    let mut frame = match picture.colour_type() {
        png::ColorType::Grayscale => {
            let grays: Vec<u8> = picture.pixels().iter().map(|pixel| pixel[0]).collect();
            let palette: Vec<u8> = (0..=255).flat_map(|gray| [gray; 3]).collect();
            gif::Frame::from_palette_pixels(width, height, grays, palette, None)
        }
        _ => {
            // A GIF's pixel is either clear or opaque.
            picture.pixels_mut().iter_mut().filter(|pixel| pixel[3] < 128).for_each(|pixel| *pixel = [0; 4]);
            gif::Frame::from_rgba_speed(width, height, picture.pixels_mut().as_flattened_mut(), 10)
        }
    };
    (frame.delay, frame.dispose) = (delay, gif::DisposalMethod::Background);
    frame.make_lzw_pre_encoded();
    frame
}

fn write_gif(
    out: &mut dyn Write,
    width: u16,
    height: u16,
    frames: &[gif::Frame],
) -> std::result::Result<(), gif::EncodingError> {
    let mut encoder = gif::Encoder::new(out, width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    frames.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
    encoder.into_inner().map(drop)
}
