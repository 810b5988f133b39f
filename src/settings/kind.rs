//! The kinds of value that settings take: how each is written, and what is in range.

use toml::Value;

use super::paint::Paint;
use super::{paper, planes, xf};
use crate::family::Family;
use crate::limits::{LABELS, PICTURE_SIDE};

/// The values that a setting takes.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// On or off.
    Switch,
    /// A number from the first to the second.
    Number(f64, f64),
    /// The same, for a number that is best varied by ratios.
    Scale(f64, f64),
    /// A whole number from the first to the second.
    Count(u32, u32),
    /// One of these words, each with its meaning.
    Choice(&'static [(&'static str, &'static str)]),
    /// A list of such words.
    Choices(&'static [(&'static str, &'static str)]),
    /// The planes of a section, as text.
    Planes,
    /// A list of families.
    Families,
    /// A table from families, of those that pass the filter, to values.
    PerFamily(&'static Kind, fn(Family) -> bool),
    /// A list of names or patterns of parts.
    Parts,
    /// A table from such patterns to values.
    PerPart(&'static Kind),
    /// A colour, or this paint that is not one.
    Colour(Option<Paint>),
    /// A width and a height in pixels.
    Size,
    /// A width and a height in millimetres.
    Paper,
    /// A number that is written as a ratio, such as 1:2.
    Ratio,
    /// Three numbers, for x, y and z, each no farther from 0 than this.
    Triple(f64),
    /// Two numbers, for x and y, likewise.
    Pair(f64),
    /// One or more finite numbers.
    Numbers,
    /// A file's path. In a scene file, a relative one starts from the scene's folder.
    File,
    /// Any text.
    Text,
    /// An `.xf` matrix.
    Matrix,
}

type Outcome<T> = Result<T, String>;

impl Kind {
    /// Stands for a value in the help.
    #[doc(hidden)]
    pub fn placeholder(self) -> &'static str {
        match self {
            Self::Switch => "",
            Self::Number(..) | Self::Scale(..) => "X",
            Self::Count(..) => "N",
            Self::Choice(_) => "NAME",
            Self::Families | Self::Choices(_) => "A,B",
            Self::Planes => "PLANE",
            Self::PerFamily(..) => "[FAMILY=]VALUE,...",
            Self::Parts => "PART,...",
            Self::PerPart(_) => "[PART=]VALUE,...",
            Self::Colour(_) => "COLOR",
            Self::Size => "WxH",
            Self::Paper => "NAME|WxH",
            Self::Ratio => "A:B",
            Self::Triple(_) => "X,Y,Z",
            Self::Pair(_) => "X,Y",
            Self::Numbers => "V,...",
            Self::File => "FILE",
            Self::Text => "TEXT",
            Self::Matrix => "FILE.xf",
        }
    }

    /// A value as it is written on the command line.
    pub fn text(self, value: &Value) -> String {
        match value {
            Value::String(word) => word.clone(),
            Value::Float(number) if matches!(self, Self::Ratio) => format!("{number}:1"),
            Value::Float(number) => number.to_string(),
            Value::Array(items) if items.is_empty() => "none".into(),
            Value::Array(items) => {
                let items: Vec<_> = items.iter().map(|item| self.text(item)).collect();
                items.join(if matches!(self, Self::Size | Self::Paper) { "x" } else { "," })
            }
            Value::Table(entries) => {
                entries.iter().map(|(key, entry)| format!("{key}={}", self.text(entry))).collect::<Vec<_>>().join(",")
            }
            other => other.to_string(),
        }
    }

    /// Only the syntax; `check` judges the value.
    pub(super) fn parse(self, text: &str) -> Outcome<Value> {
        let text = if matches!(self, Self::Text | Self::File) { text } else { text.trim() };
        let refuse = || self.refusal(text);
        let pair = |between: &[char]| {
            let (first, second) = text.split_once(between)?;
            Some([first.trim().parse::<f64>().ok()?, second.trim().parse().ok()?])
        };
        Ok(match self {
            Self::Switch => Value::Boolean(text.parse().map_err(|_| refuse())?),
            Self::Number(..) | Self::Scale(..) => Value::Float(text.parse().map_err(|_| refuse())?),
            Self::Count(..) => Value::Integer(text.parse().map_err(|_| refuse())?),
            Self::Choice(_) | Self::Colour(_) | Self::Matrix | Self::Text | Self::File => text.into(),
            Self::Planes => text.into(),
            Self::Choices(_) => text.split(',').map(str::trim).filter(|_| text != "none").collect::<Vec<_>>().into(),
            Self::Paper => paper::named(text).or_else(|| pair(&['x', 'X', '×'])).ok_or_else(refuse)?.to_vec().into(),
            Self::Ratio => pair(&[':']).map(|[drawn, real]| drawn / real).ok_or_else(refuse)?.into(),
            Self::Triple(_) | Self::Pair(_) | Self::Numbers => {
                let numbers = text.split(',').map(|number| number.trim().parse::<f64>().map_err(|_| refuse()));
                numbers.collect::<Outcome<Vec<_>>>()?.into()
            }
            Self::Families => {
                let mut names = Vec::new();
                for name in text.split([',', '+']).filter(|&name| name != "none") {
                    names.extend(families(name)?.iter().map(|family| family.name()));
                }
                names.into()
            }
            Self::PerFamily(kind, has_one) => {
                let mut table = toml::Table::new();
                for entry in text.split(',') {
                    let (chosen, text) = match entry.split_once('=') {
                        Some((name, text)) => (families(name)?.to_vec(), text),
                        None => (Family::ALL.iter().copied().filter(|&family| has_one(family)).collect(), entry),
                    };
                    let value = kind.parse(text)?;
                    table.extend(chosen.iter().map(|family| (family.name().to_owned(), value.clone())));
                }
                table.into()
            }
            Self::Parts => text.split(',').map(str::trim).filter(|_| text != "none").collect::<Vec<_>>().into(),
            Self::PerPart(kind) => {
                let entries = text.split(',').map(|entry| entry.rsplit_once('=').unwrap_or(("*", entry)));
                let entries = entries.map(|(pattern, text)| Ok((pattern.trim().to_owned(), kind.parse(text)?)));
                entries.collect::<Outcome<toml::Table>>()?.into()
            }
            Self::Size => {
                let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
                [width, height]
                    .iter()
                    .map(|side| side.parse::<i64>().map_err(|_| refuse()))
                    .collect::<Outcome<Vec<_>>>()?
                    .into()
            }
        })
    }

    pub(super) fn check(self, value: &Value) -> Outcome<()> {
        let whole_in = |value: &Value, least: u32, most: u32| {
            value.as_integer().is_some_and(|count| (least.into()..=most.into()).contains(&count))
        };
        let all_within =
            |numbers: &[Value], most: f64| numbers.iter().all(|number| Self::Number(-most, most).check(number).is_ok());
        let holds = match (self, value) {
            (Self::Switch, Value::Boolean(_)) => true,
            (Self::Number(least, most) | Self::Scale(least, most), _) => {
                value.clone().try_into().is_ok_and(|number: f64| (least..=most).contains(&number))
            }
            (Self::Text | Self::File, Value::String(_)) => true,
            (Self::Ratio, _) => Self::Scale(1e-12, 1e12).check(value).is_ok(),
            // Readers of PDF stop at 200 inches.
            (Self::Paper, Value::Array(sides)) => {
                sides.len() == 2 && sides.iter().all(|side| Self::Number(10.0, 5000.0).check(side).is_ok())
            }
            (Self::Triple(most), Value::Array(numbers)) => numbers.len() == 3 && all_within(numbers, most),
            (Self::Pair(most), Value::Array(numbers)) => numbers.len() == 2 && all_within(numbers, most),
            (Self::Numbers, Value::Array(numbers)) => {
                (1..=LABELS).contains(&numbers.len()) && all_within(numbers, 1e38)
            }
            (Self::Count(least, most), _) => whole_in(value, least, most),
            (Self::Choice(words), Value::String(word)) => words.iter().any(|(choice, _)| choice == word),
            (Self::Choices(words), Value::Array(chosen)) => {
                return chosen.iter().try_for_each(|word| Self::Choice(words).check(word));
            }
            (Self::Planes, Value::String(text)) => planes::parse(text).is_some(),
            (Self::Families, Value::Array(names)) => {
                return names.iter().try_for_each(|name| families(&self.text(name)).map(drop));
            }
            (Self::PerFamily(kind, has_one), Value::Table(entries)) => {
                return entries.iter().try_for_each(|(name, entry)| {
                    match families(name)?.iter().all(|&f| has_one(f)) {
                        true => kind.check(entry),
                        false => Err(format!("{name} has none")),
                    }
                });
            }
            (Self::Parts, Value::Array(names)) => {
                names.iter().all(|name| name.as_str().is_some_and(|name| !name.is_empty()))
            }
            (Self::PerPart(kind), Value::Table(entries)) => {
                return entries.values().try_for_each(|entry| kind.check(entry));
            }
            (Self::Colour(other), Value::String(word)) => {
                let paint = Paint::try_from(word.clone())?;
                paint.rgb().is_some() || Some(paint) == other
            }
            (Self::Size, Value::Array(sides)) => {
                sides.len() == 2 && sides.iter().all(|side| whole_in(side, 1, PICTURE_SIDE))
            }
            (Self::Matrix, _) => {
                return xf::check(&value.clone().try_into().map_err(|_| self.refusal(&self.text(value)))?);
            }
            _ => false,
        };
        if holds { Ok(()) } else { Err(self.refusal(&self.text(value))) }
    }

    fn refusal(self, text: &str) -> String {
        let wanted = match self {
            Self::Switch => "true or false".into(),
            Self::Number(least, most) | Self::Scale(least, most) => format!("a number from {least:?} to {most:?}"),
            Self::Count(least, most) => format!("a whole number from {least} to {most}"),
            Self::Choice(words) => {
                format!("one of {}", words.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(", "))
            }
            Self::Choices(_) => "a list of names".into(),
            Self::Planes => "a plane such as x=5, -z=0, y or 1,1,0,5, or up to three that are not parallel".into(),
            Self::Families => "a list of families".into(),
            Self::PerFamily(..) => "a table of families and values".into(),
            Self::Parts => "a list of names of parts".into(),
            Self::PerPart(_) => "a table of parts and values".into(),
            Self::Colour(_) => "a colour that fits here; write #RRGGBB".into(),
            Self::Size => format!("a size such as 800x600, with sides from 1 to {PICTURE_SIDE}"),
            Self::Paper => {
                "a0 to a6, letter, legal or tabloid, each with -landscape or without, or a size in millimetres such as \
                210x297, with sides from 10 to 5000"
                    .into()
            }
            Self::Ratio => "a ratio such as 1:2 or 5:1".into(),
            Self::Triple(f64::MAX) => "three finite numbers such as 1,-2,0.5".into(),
            Self::Triple(most) => format!("three numbers such as 0,90,0, each from -{most} to {most}"),
            Self::Pair(most) => format!("two numbers such as 0.1,0, each from -{most} to {most}"),
            Self::Numbers => "a list of finite numbers, such as 300 or -500,300".into(),
            Self::File => "a file's path".into(),
            Self::Text => "text".into(),
            Self::Matrix => "four rows of four numbers".into(),
        };
        format!("'{text}' is not {wanted}")
    }
}

fn families(name: &str) -> Outcome<&'static [Family]> {
    Family::named(name.trim()).ok_or_else(|| {
        let names =
            Family::ALL.iter().map(|family| family.name()).chain(Family::ALIASES.iter().map(|(alias, _)| *alias));
        format!("'{name}' is not a family; choose from {}", names.collect::<Vec<_>>().join(", "))
    })
}
