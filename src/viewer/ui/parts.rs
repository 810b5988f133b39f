//! The panel's list of parts, and what can be done to the one that is picked.

use drypoint::settings::{Group, Kind, Setting, Value};
use imgui::ListClipper;

use super::controls::Controls;
use super::widgets::grouped;
use crate::viewer::command::Command;
use crate::viewer::state::State;

/// The rows of the list that show at once.
const ROWS: usize = 8;

pub fn show(controls: &mut Controls, state: &mut State) {
    let (Some(subject), ui) = (&state.subject, controls.widgets.ui) else { return };
    let height = ROWS.min(subject.parts.len()) as f32 * ui.text_line_height_with_spacing() + ui.frame_height();
    if let Some(_list) = ui.child_window("Parts").size([0.0, height]).border(true).begin() {
        for index in ListClipper::new(subject.parts.len() as i32).begin(ui).iter() {
            let (part, _id) = (&subject.parts[index as usize], ui.push_id_int(index));
            if ui.selectable_config("##part").selected(state.picked == Some(index as usize)).build() {
                state.picked = Some(index as usize);
            }
            ui.same_line();
            let text = format!("{}  {}", part.number, part.name);
            if part.triangles == 0 { ui.text_disabled(text) } else { ui.text(text) }
        }
    }
    part_rows(controls, &["explode"], "*");
    controls.rows(|setting| setting.group == Group::Parts);
    let is_on = |command: &Command| state.is_on(command);
    controls.widgets.command_buttons(is_on, &[("Show all", "Nothing hidden or see-through (A)", Command::ShowAll)]);
    let (Some(part), Some(pattern)) = (state.picked.and_then(|part| subject.parts.get(part)), state.picked_pattern())
    else {
        return ui.text_disabled("Click a part, here or in the picture.");
    };
    controls.widgets.heading("Picked");
    ui.text_wrapped(format!("{}, {} triangles", part.name, grouped(part.triangles)));
    controls.widgets.command_buttons(
        is_on,
        &[
            ("Hide", "Leave it out (X)", Command::Mark("hide")),
            ("Isolate", "Leave out all the others (I)", Command::Mark("isolate")),
            ("See through", "Let it hide nothing (T)", Command::Mark("see-through")),
        ],
    );
    part_rows(controls, &["part-color", "part-surface", "explode"], &pattern);
}

/// A row for one pattern's entry in each of some settings.
fn part_rows(controls: &mut Controls, names: &[&str], pattern: &str) {
    let _id = controls.widgets.ui.push_id(pattern);
    for setting in names.iter().flat_map(|name| Setting::named(name)) {
        let (Kind::PerPart(kind), Some(Value::Table(mut table))) =
            (setting.kind, setting.get(controls.situation.settings))
        else {
            continue;
        };
        let set = table.remove(pattern);
        let value = set.clone().or(matches!(kind, Kind::Number(..)).then_some(0.0.into()));
        if controls.situation.applies(setting)
            && let Some(value) = controls.row(setting, *kind, value, false, set.is_some())
        {
            table.extend(value.map(|value| (pattern.to_owned(), value)));
            controls.edits.push((setting, Some(table.into())));
        }
    }
}
