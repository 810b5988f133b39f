//! An OBJ's lines as statements.

use std::borrow::Cow;

use crate::input::text::{self, Line, Lines};

/// Each statement and its first line, with continued lines joined. A comment may end in a backslash and join nothing.
pub(super) fn statements(mut lines: Lines<'_>) -> impl Iterator<Item = (usize, Cow<'_, [u8]>)> {
    std::iter::from_fn(move || {
        let Line { text, number } = lines.next()?;
        let mut statement = Cow::Borrowed(text);
        if text::continued(text).is_some() && !text.contains(&b'#') {
            while let Some(length) = text::continued(&statement).map(<[u8]>::len) {
                let joined = statement.to_mut();
                joined.truncate(length);
                joined.push(b' ');
                joined.extend(lines.next().map_or(&[][..], |line| line.text));
            }
        }
        Some((number, statement))
    })
}
