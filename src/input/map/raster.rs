//! Pictures of numbers: PNG, OpenEXR and `.npy`.

use std::io::Cursor;
use std::path::Path;

use exr::prelude::{ReadChannels, ReadLayers};

use crate::field::{Samples, Scalar, require_size};
use crate::input::refusal::{cut_off, refusal, undecodable, unsupported};
use crate::input::stream::{Stream, require_no_bomb};
use crate::input::{file, foreign, npy};
use crate::settings::Reading;
use crate::{Result, limits, memory};

/// Pixels of one channel or three, row by row from the top.
pub(super) struct Raster {
    pub size: [usize; 2],
    pub channels: usize,
    pub samples: Samples,
    /// Where its alpha is over a half, if it has one.
    pub opaque: Option<Vec<bool>>,
}

impl Raster {
    /// `reading` chooses among the channels of an EXR.
    pub fn read(path: &Path, reading: Option<Reading>) -> Result<Self> {
        let bytes = || {
            file::load(path)
                .and_then(|bytes| foreign::placeholder(&bytes).map_or(Ok(bytes), |cause| Err(refusal(cause))))
        };
        match &*file::extension(path) {
            "png" => png(&bytes()?),
            "exr" => exr(&bytes()?, reading),
            "npy" => array(Stream::open(path)?),
            _ => Err(file::size(path)
                .err()
                .unwrap_or(unsupported("it is not a map that is read; save it as .png, .exr or .npy"))),
        }
    }

    /// From interleaved channels, of which a second or a fourth is alpha. A gray picture in three channels has one.
    fn interleaved(size: [usize; 2], channels: usize, samples: Samples) -> Self {
        let opaque = channels.is_multiple_of(2).then(|| {
            let half = samples.white().unwrap_or(1.0) / 2.0;
            samples.picked(channels, &[channels - 1]).to_vec().into_iter().map(|alpha| alpha > half).collect()
        });
        let kept: &[usize] = if channels < 3 || samples.is_gray(channels) { &[0] } else { &[0, 1, 2] };
        let samples = if kept.len() == channels { samples } else { samples.picked(channels, kept) };
        Self { size, channels: kept.len(), samples, opaque }
    }
}

fn require_room(size: [usize; 2], pixel_bytes: usize, file_size: usize) -> Result<()> {
    require_size(&size, limits::MAP_PIXELS)?;
    let bytes = (size[0] * size[1]) as u64 * pixel_bytes as u64;
    require_no_bomb(bytes, file_size as u64)?;
    memory::require(2 * bytes, "reading it")
}

fn png(bytes: &[u8]) -> Result<Raster> {
    let damaged = |error| match error {
        png::DecodingError::IoError(_) => cut_off("in its pixels"),
        other => undecodable("PNG data", other),
    };
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let size =
        decoder.read_header_info().map(|info| [info.width, info.height].map(|side| side as usize)).map_err(damaged)?;
    require_room(size, 8, bytes.len())?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let info = reader.next_frame(&mut pixels).map_err(damaged)?;
    pixels.truncate(info.buffer_size());
    let scalar = if info.bit_depth == png::BitDepth::Sixteen { Scalar::U16 } else { Scalar::U8 };
    Ok(Raster::interleaved(size, info.color_type.samples(), Samples::of_bytes(pixels, scalar, true)))
}

/// Takes the channels that are named for depth or for normals, and otherwise the colours or the only channel.
fn exr(bytes: &[u8], reading: Option<Reading>) -> Result<Raster> {
    let damaged = |error| match error {
        exr::error::Error::NotSupported(what) => unsupported(&format!("it uses {what}; save it with ZIP compression")),
        other => undecodable("EXR data", other),
    };
    let headers = exr::meta::MetaData::read_from_buffered(bytes, false).map_err(damaged)?.headers;
    let channels: usize = headers.iter().map(|header| header.channels.list.len()).sum();
    headers
        .iter()
        .try_for_each(|header| require_room([header.layer_size.0, header.layer_size.1], 4 * channels, bytes.len()))?;
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().all_layers();
    let image = reader.all_attributes().from_buffered(Cursor::new(bytes)).map_err(damaged)?;
    let mut named = Vec::new();
    for layer in &image.layer_data {
        let prefix = layer.attributes.layer_name.as_ref().map_or(String::new(), |name| format!("{name}."));
        let whole = layer.channel_data.list.iter().filter(|channel| channel.sample_data.len() == layer.size.area());
        named.extend(
            whole.map(|channel| (format!("{prefix}{}", channel.name).to_lowercase(), layer.size, &channel.sample_data)),
        );
    }
    let find = |test: &dyn Fn(&str) -> bool| named.iter().find(|channel| test(&channel.0));
    let triple = |group: &dyn Fn(&str) -> bool| {
        [["x", "y", "z"], ["r", "g", "b"]].into_iter().find_map(|letters| {
            let is = |name: &str, letter: &str| name.strip_suffix(letter).is_some_and(group);
            letters.into_iter().map(|letter| find(&|name| is(name, letter))).collect::<Option<Vec<_>>>()
        })
    };
    let normals = || {
        triple(&|group| group.contains("normal") || group == "n.")
            .filter(|_| reading.is_none_or(|own| own == Reading::Normals))
    };
    let depth = || {
        let is_depth = |name: &str| name.contains("depth") || (name == "z" && find(&|name| name == "x").is_none());
        find(&is_depth).filter(|_| reading != Some(Reading::Normals)).map(|channel| vec![channel])
    };
    let only = || find(&|name| name != "a").filter(|_| named.len() <= 2).map(|channel| vec![channel]);
    let chosen = depth().or_else(normals).or_else(|| triple(&str::is_empty)).or_else(only);
    let chosen = chosen.filter(|chosen| chosen.iter().all(|channel| channel.1 == chosen[0].1)).ok_or_else(|| {
        let names = named.iter().take(20).map(|channel| &*channel.0).collect::<Vec<_>>().join(", ");
        unsupported(&format!("none of its channels ({names}) is known to hold the map; save that alone"))
    })?;
    let size = chosen[0].1;
    let pixel = |pixel: usize| chosen.iter().map(move |channel| channel.2.value_by_flat_index(pixel).to_f32());
    let values: Vec<_> = (0..size.area()).flat_map(pixel).collect();
    Ok(Raster::interleaved([size.0, size.1], chosen.len(), Samples::of(&values)))
}

/// An array of rows and columns, with any channels last or first.
fn array(mut stream: Stream) -> Result<Raster> {
    let npy::Header { layout, is_row_major } = npy::header(&mut stream)?;
    let shape = &layout.shape;
    let stride = |axis: usize| if is_row_major { &shape[axis + 1..] } else { &shape[..axis] }.iter().product::<usize>();
    let (rows, channels) = match shape[..] {
        [_, _] => (0, None),
        [_, _, 3 | 4] => (0, Some(2)),
        [3, _, _] => (1, Some(0)),
        _ => {
            return Err(unsupported(&format!(
                "its shape, {shape:?}, is not that of a map; save rows and columns, of 1 or 3 numbers"
            )));
        }
    };
    let (size, count) = ([shape[rows + 1], shape[rows]], channels.map_or(1, |axis| shape[axis]));
    require_size(&size, limits::MAP_PIXELS)?;
    let mut samples = stream.samples(&layout)?;
    if !is_row_major || rows == 1 {
        let [down, across, deep] = [stride(rows), stride(rows + 1), channels.map_or(0, stride)];
        let pixels = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| y * down + x * across));
        samples = samples.gathered(pixels.flat_map(|pixel| (0..count).map(move |channel| pixel + channel * deep)));
    }
    Ok(Raster::interleaved(size, count, samples))
}
