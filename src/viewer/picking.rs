//! The part that the user has picked, and the settings that name it.

use drypoint::settings::{Setting, Value};
use drypoint::{Error, Result};

use super::state::State;

impl State {
    /// Picks the part at a place in the picture, or none.
    pub fn pick(&mut self, place: [f32; 2]) {
        let Some(subject) = &self.subject else { return };
        let navigator = super::navigate::Navigator::new(&self.document.scene.settings.framing, &subject.model);
        self.picked = navigator.part_at(place).map(|part| part as usize);
        self.notice = self.picked.map(|part| &subject.parts[part]).map_or(String::new(), |part| {
            format!("Part {}: {}. X hides it, I isolates it, T sees through it.", part.number, part.name)
        });
    }

    /// What stands for the picked part alone: its name, which outlasts a change to the file, or else its number.
    pub fn picked_pattern(&self) -> Option<String> {
        let parts = &self.subject.as_ref()?.parts;
        let part = parts.get(self.picked?)?;
        let segments = |name: &str| format!("/{}/", name.to_lowercase());
        let own = segments(&part.name);
        let is_plain = !part.name.contains([',', '=', '*', '?', '#']) && !["none", "auto"].contains(&&*part.name);
        let is_unique = parts.iter().filter(|other| segments(&other.name).contains(&own)).count() == 1;
        Some(if is_plain && is_unique { part.name.clone() } else { format!("#{}", part.number) })
    }

    /// Whether a list of parts names the picked one.
    pub fn is_marked(&self, setting: &str) -> bool {
        self.picked_pattern().is_some_and(|pattern| self.patterns(setting).contains(&pattern.into()))
    }

    /// Adds the picked part to a list of parts, or takes it out.
    pub fn toggle_mark(&mut self, setting: &str) -> Result<()> {
        let pattern = self.picked_pattern().ok_or_else(|| Error::Setting("click a part first".into()))?;
        let (pattern, mut patterns) = (Value::from(pattern), self.patterns(setting));
        if patterns.extract_if(.., |other| *other == pattern).count() == 0 {
            patterns.push(pattern);
        }
        Setting::named(setting)?.set(&mut self.document.scene.settings, Some(patterns.into()))
    }

    fn patterns(&self, setting: &str) -> Vec<Value> {
        match Setting::named(setting).ok().and_then(|setting| setting.get(&self.document.scene.settings)) {
            Some(Value::Array(patterns)) => patterns,
            _ => Vec::new(),
        }
    }
}
