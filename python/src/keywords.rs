//! Keywords as settings, and the settings' description for docstrings and stubs.

use drypoint::settings::{Kind, Need, Setting, Value};
use drypoint::{Family, Settings};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyInt, PyList, PyString};
use serde_json::json;

use crate::errors::exception;

/// Stores keywords, whose names are the settings' own. Returns those that are not left to be chosen.
pub fn apply(settings: &mut Settings, keywords: &Bound<PyDict>) -> PyResult<Vec<&'static Setting>> {
    let mut given = Vec::new();
    for (name, value) in keywords {
        let setting = Setting::named(name.cast::<PyString>()?.to_cow()?.as_ref()).map_err(exception)?;
        given.push((setting, (!value.is_none()).then(|| value_of(&value)).transpose()?));
    }
    given.iter().try_for_each(|(setting, value)| require_text(setting, value.as_ref()))?;
    let is_set = |value: &Option<Value>| value.as_ref().is_some_and(|value| value.as_str() != Some("auto"));
    let named: Vec<_> = given.iter().filter(|(_, value)| is_set(value)).map(|&(setting, _)| setting).collect();
    settings.make_way_for(&names(&named)).map_err(exception)?;
    given.into_iter().try_for_each(|(setting, value)| store(setting, settings, value)).map_err(exception)?;
    Ok(named)
}

pub fn names(settings: &[&'static Setting]) -> Vec<&'static str> {
    settings.iter().map(|setting| &*setting.name).collect()
}

fn value_of(object: &Bound<PyAny>) -> PyResult<Value> {
    Ok(if let Ok(switch) = object.cast::<PyBool>() {
        switch.is_true().into()
    } else if object.is_instance_of::<PyInt>() {
        // One that overflows is refused by its range.
        object.extract().map(Value::Integer).or_else(|_| object.extract().map(Value::Float))?
    } else if object.is_instance_of::<PyString>() {
        Value::String(object.extract()?)
    } else if let Ok(items) = object.cast::<PyList>() {
        Value::Array(items.iter().map(|item| value_of(&item)).collect::<PyResult<_>>()?)
    } else if let Ok(entries) = object.cast::<PyDict>() {
        let entries = entries.iter().map(|(key, entry)| Ok((key.extract()?, value_of(&entry)?)));
        Value::Table(entries.collect::<PyResult<_>>()?)
    } else {
        Value::Float(object.extract()?)
    })
}

/// Anything can be written as text, so these kinds would refuse nothing.
fn require_text(setting: &Setting, value: Option<&Value>) -> PyResult<()> {
    let wanted = match (setting.kind, value) {
        (_, None | Some(Value::String(_))) | (Kind::Text, Some(Value::Integer(_))) => return Ok(()),
        (Kind::File, _) => "a path; arrays go with Model.from_depth and its like",
        (Kind::Text, _) => "a string",
        _ => return Ok(()),
    };
    Err(PyTypeError::new_err(format!("{} must be {wanted}", setting.name.replace('-', "_"))))
}

/// A value goes by its text on the command line, which has the short forms, unless that would lose some of it.
fn store(setting: &Setting, settings: &mut Settings, value: Option<Value>) -> drypoint::Result<()> {
    let kind = setting.kind;
    match (kind, value) {
        (_, None) => setting.set(settings, None),
        (_, Some(Value::String(text))) => setting.set_text(settings, &text),
        (Kind::Parts, Some(Value::Array(parts))) => {
            setting.set(settings, Some(parts.iter().map(|part| kind.text(part)).collect::<Vec<_>>().into()))
        }
        (Kind::PerFamily(..), Some(Value::Table(entries))) if entries.is_empty() => setting.set(settings, None),
        (Kind::Matrix | Kind::Ratio, value) | (Kind::PerPart(_), value @ Some(Value::Table(_))) => {
            setting.set(settings, value)
        }
        (_, Some(value)) => setting.set_text(settings, &kind.text(&value)),
    }
}

/// Every setting that applies without OpenGL, as JSON.
#[pyfunction]
pub fn describe_settings() -> String {
    let on_cpu = |setting: &&Setting| !setting.needs.iter().any(|need| matches!(need, Need::Hybrid | Need::Image));
    let describe = |setting: &Setting| {
        let choices: Vec<_> = match setting.kind {
            Kind::Choice(_) if setting.name == "method" => choices(setting).into_iter().take(1).collect(),
            _ => choices(setting),
        };
        json!({
            "flag": setting.name,
            "group": setting.group.title(),
            "help": setting.help,
            "type": annotation(setting.kind, &choices),
            "default": setting.default_value(),
            "choices": choices,
            "prepares": setting.prepares(),
            "is_file": matches!(setting.kind, Kind::File),
        })
    };
    Setting::all().iter().filter(on_cpu).map(describe).collect::<serde_json::Value>().to_string()
}

fn choices(setting: &Setting) -> Vec<(&'static str, &'static str)> {
    match setting.kind {
        Kind::Choice(words) | Kind::Choices(words) => words.to_vec(),
        _ if setting.name == "lines" => Family::ALL.iter().map(|family| (family.name(), family.about())).collect(),
        _ => Vec::new(),
    }
}

/// The Python type of a kind's values.
fn annotation(kind: Kind, choices: &[(&str, &str)]) -> String {
    match kind {
        Kind::Switch => "bool".into(),
        Kind::Number(..) | Kind::Scale(..) => "float".into(),
        Kind::Count(..) => "int".into(),
        Kind::Choice(_) => format!("Literal{:?}", choices.iter().map(|(word, _)| word).collect::<Vec<_>>()),
        Kind::Planes => "Sequence[float] | Sequence[str]".into(),
        Kind::Families | Kind::Choices(_) => "Sequence[str]".into(),
        Kind::Parts => "Sequence[str | int] | int".into(),
        Kind::PerFamily(each, _) | Kind::PerPart(each) => format!("Mapping[str, {0}] | {0}", annotation(*each, &[])),
        Kind::Size => "Sequence[int] | int | str".into(),
        Kind::Ratio => "float | str".into(),
        Kind::Paper | Kind::Triple(_) | Kind::Pair(_) | Kind::Numbers => "ArrayLike".into(),
        Kind::File => "PathLike[str] | str".into(),
        Kind::Matrix => "ArrayLike | PathLike[str]".into(),
        // Every kind can be written as on the command line.
        _ => "str".into(),
    }
}
