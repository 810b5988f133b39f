//! The formats in which one view is drawn.

use std::io::{self, Write};

use serde::Serialize;

use crate::picture::Picture;
use crate::settings::{Framing, Method, Output, Settings};
use crate::shot::Shot;
use crate::strokes::{Page, Plate, VectorOptions};
use crate::{Backend, Model, Result};

/// A file format, with what it needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Pixels.
    Png,
    /// Vectors.
    Svg(VectorOptions),
    /// Likewise.
    Pdf(VectorOptions),
    /// Likewise.
    Dxf(VectorOptions),
}

/// A view that is drawn, and not yet encoded.
pub enum Artwork {
    /// For a PNG file.
    Png(Picture),
    /// For an SVG file.
    Svg(Page),
    /// For a PDF file.
    Pdf(Page),
    /// For a DXF file.
    Dxf(Page),
}

impl Format {
    /// The extension of each format.
    pub const EXTENSIONS: &[&str] = &["png", "svg", "pdf", "dxf"];

    /// The format of files with this extension, as some settings ask for it. All but `svg`, `pdf` and `dxf` are pixels.
    pub fn of(extension: &str, settings: &Settings) -> Self {
        let vectors = [Self::Svg, Self::Pdf, Self::Dxf].map(|format| format((&settings.printing).into()));
        vectors.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension())).unwrap_or(Self::Png)
    }

    /// What kind of output it is.
    #[doc(hidden)]
    pub fn output(self) -> Output {
        match self {
            Self::Png => Output::Pixels,
            Self::Svg(_) | Self::Pdf(_) => Output::Vectors,
            Self::Dxf(_) => Output::Cad,
        }
    }

    /// The extension of its files.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Svg(_) => "svg",
            Self::Pdf(_) => "pdf",
            Self::Dxf(_) => "dxf",
        }
    }

    /// Checks settings for this format. Vectors are always drawn by the object method.
    #[doc(hidden)]
    pub fn adapt(self, mut settings: Settings) -> Result<Settings> {
        if let Self::Svg(options) | Self::Pdf(options) | Self::Dxf(options) = self {
            options.check()?;
            crate::drawing::page::require_flat_tones(settings.drawing.map)?;
            settings.drawing.method = Some(Method::Object);
        }
        settings.check()?;
        if self == Self::Png {
            Picture::require_memory(settings.framing.size, 1)?;
        }
        settings.drawing.method_and_families(settings.preparation.as_is)?;
        Ok(settings)
    }

    /// Draws a shot. Only pixels use the backend, and only vectors keep the title.
    pub fn draw(self, shot: &Shot, title: &str, backend: &mut dyn Backend) -> Result<Artwork> {
        let page = |options| Page::of(shot, &options).map(|page| Page { title: title.to_owned(), ..page });
        match self {
            Self::Png => backend.picture(shot).map(Artwork::Png),
            Self::Svg(options) => page(options).map(Artwork::Svg),
            Self::Pdf(options) => page(options).map(Artwork::Pdf),
            Self::Dxf(options) => page(options).map(Artwork::Dxf),
        }
    }

    /// Draws what some settings describe: their view, or their plate. `title` stands in for a caption that they lack.
    pub fn export(self, model: &Model, settings: &Settings, title: &str, backend: &mut dyn Backend) -> Result<Artwork> {
        let plate = if self == Self::Png { None } else { Plate::of(&settings.printing, model, title)? };
        match (self, plate) {
            (Self::Svg(options), Some(plate)) => plate.page(model, settings, &options).map(Artwork::Svg),
            (Self::Pdf(options), Some(plate)) => plate.page(model, settings, &options).map(Artwork::Pdf),
            (Self::Dxf(options), Some(plate)) => plate.page(model, settings, &options).map(Artwork::Dxf),
            _ => {
                let mut settings = settings.clone();
                if self != Self::Png && settings.framing.size == Framing::default().size {
                    settings.framing.size = settings.printing.shaped(settings.framing.size);
                }
                let shot = Shot::new(model, &settings)?;
                shot.require_model_in_view()?;
                self.draw(&shot, settings.printing.caption.as_deref().unwrap_or(title), backend)
            }
        }
    }
}

impl Artwork {
    /// Whether it shows nothing but its background.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Png(picture) => picture.is_blank(),
            Self::Svg(page) | Self::Pdf(page) | Self::Dxf(page) => page.layers.iter().all(|layer| !layer.shows_model()),
        }
    }

    /// Encodes it.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Png(picture) => picture.write_png(out),
            Self::Svg(page) => page.write_svg(out),
            Self::Pdf(page) => page.write_pdf(out),
            Self::Dxf(page) => page.write_dxf(out),
        }
    }
}
