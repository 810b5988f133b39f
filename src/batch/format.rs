//! The formats in which one view is drawn.

use std::io::{self, Write};

use serde::Serialize;

use crate::picture::Picture;
use crate::render::Renderer;
use crate::settings::{Method, Settings};
use crate::shot::Shot;
use crate::strokes::{Page, VectorOptions};
use crate::{Error, Result};

/// A file format, with what it needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Pixels, drawn with OpenGL.
    Png,
    /// Vectors, drawn on the CPU.
    Svg(VectorOptions),
    /// Likewise.
    Pdf(VectorOptions),
}

/// A view that is drawn, and not yet encoded.
pub enum Artwork {
    /// For a PNG file.
    Png(Picture),
    /// For an SVG file.
    Svg(Page),
    /// For a PDF file.
    Pdf(Page),
}

impl Format {
    /// The extension of its files.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Svg(_) => "svg",
            Self::Pdf(_) => "pdf",
        }
    }

    /// Checks settings for this format. Vectors are always drawn by the object method.
    pub fn adapt(self, mut settings: Settings) -> Result<Settings> {
        if let Self::Svg(options) | Self::Pdf(options) = self {
            options.check()?;
            crate::drawing::page::require_flat_tones(settings.drawing.map)?;
            settings.drawing.method = Some(Method::Object);
        }
        settings.check()?;
        settings.drawing.method_and_families(settings.preparation.as_is)?;
        Ok(settings)
    }

    /// Draws a shot. Only PNG needs the renderer, and only vectors keep the title.
    pub fn draw(self, shot: &Shot, title: &str, renderer: Option<&mut Renderer>) -> Result<Artwork> {
        let page = |options| Page::of(shot, &options).map(|page| Page { title: title.to_owned(), ..page });
        match (self, renderer) {
            (Self::Png, Some(renderer)) => renderer.picture(shot).map(Artwork::Png),
            (Self::Png, None) => Err(Error::Graphics("a PNG cannot be drawn without a renderer".into())),
            (Self::Svg(options), _) => page(options).map(Artwork::Svg),
            (Self::Pdf(options), _) => page(options).map(Artwork::Pdf),
        }
    }
}

impl Artwork {
    /// Encodes it.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Png(picture) => picture.write_png(out),
            Self::Svg(page) => page.write_svg(out),
            Self::Pdf(page) => page.write_pdf(out),
        }
    }
}
