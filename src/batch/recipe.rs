//! What all the drawings of a data set have in common: the program's version, the settings and the format.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::conflict::Conflict;
use super::plan::{PROGRAM, Plan};
use crate::settings::Setting;
use crate::strokes::VectorOptions;

/// It is kept as it was stored, so that any version's can be compared.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Recipe {
    pub program: String,
    /// The flags of the settings that differ from their defaults, and of those that vary.
    pub settings: Vec<String>,
    /// The format's name, or an object with its options under its name.
    pub format: Value,
}

impl Recipe {
    pub fn of(plan: &Plan) -> Self {
        let recipe = Self { program: PROGRAM.into(), settings: plan.settings.flags(), format: json!(plan.format) };
        recipe.varying(plan.vary.iter().map(ToString::to_string), plan.seed)
    }

    /// With some variations, each written as `NAME=VALUES`. The seed counts only if there are any.
    pub fn varying(mut self, variations: impl ExactSizeIterator<Item = String>, seed: u64) -> Self {
        self.settings.extend((variations.len() > 0).then(|| format!("--seed={seed}")));
        self.settings.extend(variations.map(|variation| format!("--vary {variation}")));
        self
    }

    /// What has changed since `old`, key by key. A key that one of them lacks has its default there.
    pub fn differences(&self, old: &Self) -> Vec<Conflict> {
        let (before, now) = (old.values(), self.values());
        let names: BTreeSet<_> = before.keys().chain(now.keys()).collect();
        let settings = names.into_iter().filter_map(|&name| {
            let [old, new] = [&before, &now].map(|values| values.get(name).cloned().unwrap_or_else(|| default(name)));
            (old != new).then(|| Conflict::Setting { name: name.into(), old, new })
        });
        let version = (old.program != self.program).then(|| Conflict::Version(old.program.clone()));
        version.into_iter().chain(settings).collect()
    }

    fn values(&self) -> BTreeMap<&str, String> {
        let mut values = BTreeMap::new();
        for flag in self.settings.iter().map(|flag| flag.trim_start_matches('-')) {
            let switch = || flag.strip_prefix("no-").map_or((flag, "true"), |name| (name, "false"));
            let (name, value) = flag.split_once('=').unwrap_or_else(switch);
            values.insert(name, value.to_owned());
        }
        match self.format.as_object().and_then(|format| format.iter().next()) {
            Some((name, options)) => {
                values.insert("format", name.clone());
                values.extend(options.as_object().into_iter().flatten().map(|(key, value)| (&**key, text(value))));
            }
            None => _ = values.insert("format", text(&self.format)),
        }
        values
    }
}

const UNSET: &str = "unset";

fn default(name: &str) -> String {
    match (json!(VectorOptions::default()).get(name), Setting::named(name)) {
        (Some(option), _) => text(option),
        (None, Ok(setting)) => {
            let value = setting.default_value().map(|value| setting.kind.text(&value));
            value.filter(|text| !text.is_empty()).unwrap_or(UNSET.into())
        }
        (None, Err(_)) => UNSET.into(),
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => UNSET.into(),
        Value::String(word) => word.clone(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Settings;
    use crate::batch::Format;

    #[test]
    fn a_key_that_was_not_stored_has_its_default() {
        let old = Recipe { program: PROGRAM.into(), settings: vec!["--no-fade".into()], format: json!({"svg": {}}) };
        let differences = |fade, options| {
            let plan =
                Plan { format: Format::Svg(options), ..Plan::new(Settings::default().with("fade", fade).unwrap()) };
            Recipe::of(&plan).differences(&old).iter().map(Conflict::to_string).collect::<Vec<_>>()
        };
        assert_eq!(differences("false", VectorOptions::default()), [""; 0]);
        assert_eq!(
            differences("true", VectorOptions { pen: Some(0.5), ..VectorOptions::default() }),
            ["fade was false, and is now true", "pen was unset, and is now 0.5"]
        );
    }
}
