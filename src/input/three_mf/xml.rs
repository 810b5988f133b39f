//! A walk down an XML document, which sees only the elements that it asks for.

use std::borrow::Cow;

use memchr::memmem::Finder;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::{Namespace, NamespaceResolver, QName, ResolveResult};
use quick_xml::{Reader, XmlVersion};

use crate::input::refusal::{at_line, malformed, undecodable};
use crate::input::text;
use crate::{Error, Result};

pub(super) struct Xml<'a> {
    reader: Reader<&'a [u8]>,
    namespaces: NamespaceResolver,
    declaration: Finder<'static>,
    /// How many elements are open.
    depth: usize,
}

pub(super) struct Element<'a> {
    tag: BytesStart<'a>,
    /// 1 for the root.
    level: u16,
}

/// Hands `parse` the root element, which must be `name` of `namespace`. An error gets the line on which it arose.
pub(super) fn read<T>(
    bytes: &[u8],
    namespace: &str,
    name: &str,
    parse: impl FnOnce(&mut Xml, &Element) -> Result<T>,
) -> Result<T> {
    let text = text::decode(bytes);
    let (reader, declaration) = (Reader::from_str(&text), Finder::new("xmlns"));
    let mut xml = Xml { reader, namespaces: NamespaceResolver::default(), declaration, depth: 0 };
    let parsed = xml.next_below(0, namespace).and_then(|root| match root {
        Some(root) if root.name() == name => parse(&mut xml, &root),
        _ => Err(malformed(format!("it holds no <{name}> of the namespace {namespace}"))),
    });
    parsed.map_err(|error| {
        let read = &text.as_bytes()[..text.len().min(xml.reader.buffer_position() as usize)];
        at_line(1 + memchr::memchr_iter(b'\n', read).count(), error)
    })
}

impl<'a> Xml<'a> {
    /// The next child of `parent` that is in `namespace`. Whatever is left of the previous child is skipped.
    pub fn child(&mut self, parent: &Element, namespace: &str) -> Result<Option<Element<'a>>> {
        self.next_below(parent.level, namespace)
    }

    fn next_below(&mut self, level: u16, namespace: &str) -> Result<Option<Element<'a>>> {
        while self.depth >= usize::from(level) {
            let is_child = self.depth == usize::from(level);
            let tag = match self.reader.read_event().map_err(damaged)? {
                Event::Empty(tag) => tag,
                Event::Start(tag) => {
                    self.depth += 1;
                    tag
                }
                Event::End(_) => {
                    self.depth -= 1;
                    continue;
                }
                Event::Eof if self.depth == 0 => break,
                Event::Eof => return Err(malformed("it ends before its elements are closed")),
                _ => continue,
            };
            if is_child {
                self.namespaces.set_level(level);
                // `push` parses every attribute, which would double the work for each vertex and triangle.
                if self.declaration.find(tag.as_bytes()).is_some() {
                    self.namespaces.push(&tag).map_err(damaged)?;
                }
                if is(self.namespaces.resolve_element(tag.name()).0, namespace) {
                    return Ok(Some(Element { tag, level: level + 1 }));
                }
            }
        }
        Ok(None)
    }

    /// The namespace that a prefix stands for in the latest element.
    pub fn namespace(&self, prefix: &str) -> Result<String> {
        match self.namespaces.resolve_element(QName(&format!("{prefix}:_"))).0 {
            ResolveResult::Bound(Namespace(uri)) => Ok(uri.into()),
            _ => Err(malformed(format!("the prefix {} is not declared", text::quoted(prefix.as_bytes())))),
        }
    }

    /// An attribute of the latest element that is in a namespace.
    pub fn attribute<'e>(&self, element: &'e Element, namespace: &str, name: &str) -> Result<Option<Cow<'e, str>>> {
        element.find(|key| {
            let (bound, local) = self.namespaces.resolve_attribute(key);
            is(bound, namespace) && local.as_ref() == name
        })
    }
}

impl Element<'_> {
    /// Without its prefix.
    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    /// An attribute that has no prefix.
    pub fn attribute(&self, name: &str) -> Result<Option<Cow<'_, str>>> {
        self.find(|key| key.as_ref() == name)
    }

    fn find(&self, is_wanted: impl Fn(QName) -> bool) -> Result<Option<Cow<'_, str>>> {
        for attribute in self.tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(damaged)?;
            if is_wanted(attribute.key) {
                return attribute.normalized_value(XmlVersion::Implicit1_0).map(Some).map_err(damaged);
            }
        }
        Ok(None)
    }

    /// Attributes that must be there, and be numbers.
    #[inline]
    pub fn numbers<const N: usize>(&self, names: [&str; N]) -> Result<[f64; N]> {
        let mut found = [None; N];
        for attribute in self.tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(damaged)?;
            if let Some(place) = names.iter().position(|&name| name == attribute.key.as_ref()) {
                found[place] = Some(text::number(attribute.value.trim_ascii().as_bytes())?);
            }
        }
        match found.iter().position(Option::is_none) {
            Some(place) => Err(malformed(format!("<{}> has no {}", self.name().escape_debug(), names[place]))),
            None => Ok(found.map(Option::unwrap_or_default)),
        }
    }
}

fn is(resolved: ResolveResult, namespace: &str) -> bool {
    matches!(resolved, ResolveResult::Bound(Namespace(uri)) if uri == namespace)
}

#[cold]
fn damaged(error: impl Into<quick_xml::Error>) -> Error {
    undecodable("XML", error.into())
}
