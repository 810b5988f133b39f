//! An OBJ's objects, groups, materials, smoothing groups and normals.

use std::collections::HashMap;
use std::sync::Arc;

use super::statements::statements;
use crate::input::names::{Materials, path};
use crate::input::text::{self, Lines, Words};
use crate::mesh::{Contents, Label, Labels, Shading};

/// A statement that holds for the faces after it.
pub(super) enum Mark {
    Object(String),
    Group(String),
    Material(String),
    Smoothing(Shading),
}

impl Mark {
    /// `rest` is what follows the keyword. A name runs to the end of its line, and may hold blanks and `#`.
    pub fn parse(keyword: &[u8], mut rest: Words) -> Option<Self> {
        let name = || text::decode(rest.0).trim().to_owned();
        Some(match keyword {
            b"o" => Self::Object(name()),
            b"g" => Self::Group(name()),
            b"usemtl" => Self::Material(name()),
            b"s" => Self::Smoothing(Shading::group(match rest.next()? {
                b"on" => 1,
                word => text::number(word).map_or(0, |number| number as u64),
            })),
            _ => return None,
        })
    }
}

/// The labels of `count` triangles. Each mark comes with the number of triangles before it.
pub(super) fn apply(marks: Vec<(usize, Mark)>, count: usize, with_shading: bool) -> (Labels, Contents) {
    let (mut labels, mut contents, mut materials) = (Labels::default(), Contents::default(), Materials::default());
    let (mut object, mut name, mut material) = (Arc::default(), Arc::<str>::default(), String::new());
    let (mut parts, mut shading, mut start) = (HashMap::new(), Shading::default(), 0);
    for (end, mark) in marks.into_iter().map(|(end, mark)| (end, Some(mark))).chain([(count, None)]) {
        if end > start {
            let part = *parts.entry(Arc::clone(&name)).or_insert_with(|| {
                contents.parts.push((*name).into());
                contents.parts.len() as u32 - 1
            });
            let label = Label { part, material: materials.number(&material, false), shading: [shading; 3] };
            labels.append(start, std::iter::repeat_n(label, end - start));
            start = end;
        }
        match mark {
            Some(Mark::Object(own)) => {
                object = path(&Arc::default(), &own);
                name = Arc::clone(&object);
            }
            Some(Mark::Group(own)) => name = path(&object, &own),
            Some(Mark::Material(own)) => material = own,
            Some(Mark::Smoothing(own)) if with_shading => shading = own,
            _ => {}
        }
    }
    (labels, Contents { materials: materials.list, ..contents })
}

/// The normals at the corners of each triangle, with polygons as fans. A bad one is unknown, and no error.
pub(super) fn corner_normals(text: &[u8]) -> Vec<[Shading; 3]> {
    let (mut normals, mut triangles, mut corners) = (Vec::new(), Vec::new(), Vec::new());
    for (_, statement) in statements(Lines::new(text)) {
        let mut words = Words(&statement);
        match words.next() {
            Some(b"vn") => normals.push(words.point().map(Shading::normal).unwrap_or_default()),
            Some(b"f" | b"F" | b"fo") => {
                let index = |corner: &[u8]| {
                    let index = text::number(corner.split(|&byte| byte == b'/').nth(2)?).ok()? as isize;
                    if index < 0 { normals.len().checked_add_signed(index) } else { (index as usize).checked_sub(1) }
                };
                corners.clear();
                corners.extend(words.map(|corner| index(corner).unwrap_or(usize::MAX)));
                triangles.extend(corners.windows(2).skip(1).map(|pair| [corners[0], pair[0], pair[1]]));
            }
            _ => {}
        }
    }
    let normal = |index: usize| normals.get(index).copied().unwrap_or_default();
    triangles.into_iter().map(|corners| corners.map(normal)).collect()
}
