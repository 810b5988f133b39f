//! The forms in which results are written: compact PNG, Markdown, and file names.

use std::io::{self, Write};
use std::path::Path;

use crate::output::{Pending, make_folder};
use crate::{Picture, Result};

/// Writes a file whole or not at all, in a folder that need not exist yet.
pub(super) fn write(path: &Path, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    path.parent().map(make_folder).transpose()?;
    Pending::create(path)?.finish(contents)
}

/// Sheets are large and are kept, so they are worth packing harder than [`Picture::write_png`] does.
pub(super) fn write_png(path: &Path, picture: &Picture) -> Result<()> {
    write(path, |out| {
        let encode = |filter| {
            let mut bytes = Vec::new();
            picture.encode(&mut bytes, false, |encoder| {
                encoder.set_deflate_compression(png::DeflateCompression::Level(7));
                encoder.set_filter(filter);
            })?;
            io::Result::Ok(bytes)
        };
        // Lines on a flat ground pack best unfiltered, and shading does not.
        let (plain, filtered) = rayon::join(|| encode(png::Filter::NoFilter), || encode(png::Filter::Paeth));
        out.write_all(&std::cmp::min_by_key(plain?, filtered?, Vec::len))
    })
}

/// Words as a file name: lower-case letters and digits, joined by hyphens.
pub(super) fn slug(text: &str) -> String {
    let text = text.replace('τ', "tau").replace('λ', "lambda").replace('\'', "").to_ascii_lowercase();
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

/// Text that Markdown shows as it is, on one line.
pub(super) fn escaped(text: &str) -> String {
    let escape = |letter: char| match letter {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '#' | '~' | '$' => format!("\\{letter}"),
        _ if letter.is_control() => " ".into(),
        _ => letter.into(),
    };
    text.chars().map(escape).collect()
}

/// A Markdown table whose first `labels` columns are words and whose others are numbers.
pub(super) fn markdown_table(header: &[String], labels: usize, rows: &[Vec<String>]) -> String {
    let line = |cells: &[String]| cells.iter().fold("|".to_owned(), |line, cell| format!("{line} {} |", escaped(cell)));
    let rule = format!("|{}{}", "---|".repeat(labels), "--:|".repeat(header.len() - labels));
    [line(header), rule].into_iter().chain(rows.iter().map(|row| line(row))).map(|line| line + "\n").collect()
}
