//! A control for any setting, made from its description.

use drypoint::settings::{Kind, Paint, Setting, Value};
use drypoint::{Family, Settings, limits};
use imgui::{SliderFlags, StyleColor};

use super::relevance::{Situation, paint_of};
use super::theme;
use super::widgets::{Widgets, caption};

/// A new value for a setting, or `None` for its default.
pub type Edit = (&'static Setting, Option<Value>);

pub struct Controls<'a, 'w> {
    pub widgets: &'a mut Widgets<'w>,
    pub situation: Situation<'a>,
    pub edits: Vec<Edit>,
}

impl Controls<'_, '_> {
    /// A row for each setting that passes `test`, applies, and has a single value.
    pub fn rows(&mut self, test: impl Fn(&Setting) -> bool) {
        for setting in Setting::all() {
            let single = !matches!(
                setting.kind,
                Kind::Families | Kind::PerFamily(..) | Kind::Parts | Kind::PerPart(_) | Kind::Matrix | Kind::File
            ) && (!matches!(setting.kind, Kind::Text) || setting.name == "implicit");
            if single && test(setting) && self.situation.applies(setting) {
                let (value, set) = (self.situation.value(setting), setting.get(self.situation.settings));
                let changed = set != setting.default_value();
                let edit = self.row(setting, setting.kind, value, set.is_none(), changed);
                self.edits.extend(edit.map(|value| (setting, value)));
            }
        }
    }

    /// A switch for each family that passes `test`, and under one that is on, its own settings.
    pub fn families(&mut self, test: impl Fn(Family) -> bool) {
        let (ui, method) = (self.widgets.ui, self.situation.settings.drawing.method);
        for &family in Family::ALL.iter().filter(|&&family| test(family) && method.is_none_or(|m| m.draws(family))) {
            let (_id, mut on) = (ui.push_id(family.name()), self.situation.draws(family));
            let toggled = ui.checkbox(caption(family.name()), &mut on);
            self.widgets.tip(family.about());
            if toggled {
                let drawn = Family::ALL.iter().filter(|&&other| self.situation.draws(other) != (other == family));
                let names = Value::from(drawn.map(|family| family.name()).collect::<Vec<_>>());
                self.edits.extend(Setting::named("lines").map(|lines| (lines, Some(names))));
            } else if on {
                ui.same_line_with_pos(ui.content_region_max()[0] - ui.frame_height());
                let open = ui.tree_node_config("##more").frame_padding(true).push();
                self.widgets.tip("Its threshold, width and colour");
                if open.is_some() {
                    Setting::all().iter().for_each(|setting| self.family_row(setting, family));
                }
            }
        }
    }

    fn family_row(&mut self, setting: &'static Setting, family: Family) {
        let (situation, key) = (&self.situation, family.name());
        let Some(pen) = situation.look.pens.iter().find(|pen| pen.family == family) else { return };
        match (setting.kind, setting.get(situation.settings)) {
            _ if !situation.applies(setting) => {}
            (Kind::PerFamily(kind, has_one), Some(Value::Table(mut table))) if has_one(family) => {
                let set = table.remove(key);
                let value = set.clone().or_else(|| match setting.name.as_str() {
                    "threshold" => family.threshold().map(Value::from),
                    "width" => Some(family.width().into()),
                    _ => Some(String::from(pen.paint).into()),
                });
                if let Some(value) = self.row(setting, *kind, value, false, set.is_some()) {
                    table.extend(value.map(|value| (key.to_owned(), value)));
                    self.edits.push((setting, Some(table.into())));
                }
            }
            (Kind::Families, Some(Value::Array(mut names)))
                if setting.name == "untrimmed" && (family.has_test() || family == Family::Boundaries) =>
            {
                let on = names.contains(&key.into());
                if self.row(setting, Kind::Switch, Some(on.into()), false, false).is_some() {
                    names.retain(|name| name.as_str() != Some(key));
                    names.extend((!on).then(|| key.into()));
                    self.edits.push((setting, Some(names.into())));
                }
            }
            _ => {}
        }
    }

    /// Returns the new value if there is one, which is `None` for the default. An `automatic` value is faint.
    pub fn row(
        &self,
        setting: &Setting,
        kind: Kind,
        value: Option<Value>,
        automatic: bool,
        changed: bool,
    ) -> Option<Option<Value>> {
        let (ui, name) = (self.widgets.ui, setting.name.as_str());
        let _id = ui.push_id(name);
        let note = if automatic { "\nNow chosen automatically." } else { "" };
        let about = format!("{}{note}\n--{name}", setting.help);
        let label = match name {
            "tau" => "Scale τ".into(),
            "lambda" => "Weight λ".into(),
            "fov" => "Field of view".into(),
            "vertical-fov" => "Vertical field".into(),
            "two-point" => "Two-point".into(),
            "part-color" => "Line colour".into(),
            "part-surface" => "Surface colour".into(),
            "hidden" => "Hidden lines".into(),
            _ => caption(name),
        };
        self.widgets.label(&label, &about);
        let group = ui.begin_group();
        let faint = automatic
            .then(|| [StyleColor::Text, StyleColor::CheckMark].map(|role| ui.push_style_color(role, theme::FAINT)));
        let edited = match kind {
            Kind::Switch => {
                let mut on = value.and_then(|value| value.as_bool()).unwrap_or_default();
                ui.checkbox("##on", &mut on).then(|| on.into())
            }
            Kind::Choice(words) => self.choice(words, value.as_ref().and_then(Value::as_str).unwrap_or_default()),
            Kind::Colour(other) => self.colour(other, value.and_then(|value| value.try_into().ok())),
            Kind::Size => {
                let mut sides: [i32; 2] = value.and_then(|value| value.try_into().ok()).unwrap_or_default();
                let entered = ui.input_int2("##size", &mut sides).build();
                entered.then(|| sides.map(|side| side.clamp(1, limits::PICTURE_SIDE as i32)).to_vec().into())
            }
            Kind::Triple(_) => self.numbers(setting, "x, y, z", value.and_then(|value| value.try_into().ok())),
            Kind::Pair(_) => self.numbers(setting, "x, y", value.and_then(|value| value.try_into().ok())),
            Kind::Numbers => match value.and_then(|value| value.try_into::<Vec<f64>>().ok()).as_deref() {
                Some(&[only]) => {
                    self.slider(name, Kind::Number(f64::MIN, f64::MAX), Some(only)).map(|own| vec![own].into())
                }
                several => self.numbers(setting, "", several.map(Vec::from)),
            },
            Kind::Text | Kind::Planes => {
                let mut text = value.as_ref().and_then(Value::as_str).unwrap_or_default().to_owned();
                ui.input_text("##text", &mut text).enter_returns_true(true).build().then(|| text.into())
            }
            _ => self.slider(name, kind, value.and_then(|value| value.try_into().ok())),
        };
        drop((faint, group));
        self.widgets.tip(&about);
        if self.widgets.reset(changed) { Some(None) } else { edited.map(Some) }
    }

    /// Typed as on the command line. Text that does not parse is handed on as it is, to be refused with the reason.
    fn numbers(&self, setting: &Setting, hint: &str, current: Option<Vec<f64>>) -> Option<Value> {
        let mut text = current.iter().flatten().map(|&x| (x as f32).to_string()).collect::<Vec<_>>().join(", ");
        let field = self.widgets.ui.input_text("##numbers", &mut text).hint(hint).auto_select_all(true);
        field.enter_returns_true(true).build().then(|| {
            let parsed = Settings::default().with(&setting.name, &text).ok();
            parsed.and_then(|settings| setting.get(&settings)).unwrap_or(text.into())
        })
    }

    pub fn choice(&self, words: &[(&str, &str)], current: &str) -> Option<Value> {
        let ui = self.widgets.ui;
        let _open = ui.begin_combo("##choice", current)?;
        let _plain = ui.push_style_color(StyleColor::Text, theme::TEXT);
        let column = words.iter().map(|(word, _)| ui.calc_text_size(word)[0]).fold(0.0, f32::max);
        let mut chosen = None;
        for &(word, about) in words {
            if ui.selectable_config(word).selected(word == current).build() {
                chosen = Some(word.into());
            }
            ui.same_line_with_pos(column + 2.0 * ui.current_font_size());
            ui.text_disabled(about);
        }
        chosen
    }

    /// `other` is the paint, if any, that may be chosen instead of a colour.
    fn colour(&self, other: Option<Paint>, current: Option<Paint>) -> Option<Value> {
        let ui = self.widgets.ui;
        let mut rgb = current.and_then(Paint::rgb).unwrap_or([0.5; 3]);
        let mut paint =
            ui.color_edit3_config("##rgb", &mut rgb).inputs(false).tooltip(false).build().then(|| paint_of(rgb));
        if let Some(other) = other {
            let mut on = current == Some(other);
            ui.same_line();
            if ui.checkbox(String::from(other), &mut on) {
                paint = Some(if on {
                    other
                } else if other == Paint::Inverse {
                    Paint::BLACK
                } else {
                    Paint::WHITE
                });
            }
        }
        paint.map(|paint| String::from(paint).into())
    }

    fn slider(&self, name: &str, kind: Kind, current: Option<f64>) -> Option<Value> {
        let [least, most] = self.situation.span(name, kind);
        // Enough decimals for the smallest step that matters.
        let (flags, step, limits) = match kind {
            Kind::Scale(low, high) => (SliderFlags::LOGARITHMIC, least / 5.0, [low, high]),
            Kind::Number(low, high) => (SliderFlags::empty(), (most - least) / 150.0, [low, high]),
            Kind::Count(low, high) => (SliderFlags::empty(), 1.0, [low, high].map(f64::from)),
            _ => return None,
        };
        let format = current.map_or("auto".into(), |_| format!("%.{}f", (-step.log10()).ceil().min(30.0) as usize));
        let mut number = current.unwrap_or(least);
        let slider = self.widgets.ui.slider_config("##number", least, most).flags(flags).display_format(format);
        (slider.build(&mut number) && number.is_finite()).then(|| match number.clamp(limits[0], limits[1]) {
            count if matches!(kind, Kind::Count(..)) => Value::Integer(count.round() as i64),
            number => Value::Float(number),
        })
    }
}
