//! The question before a scene's unsaved changes are dropped.

use super::widgets::Widgets;
use crate::viewer::command::{ANSWERS, Command};
use crate::viewer::names::short_name;
use crate::viewer::state::State;

const TITLE: &str = "Unsaved changes";

pub fn ask(widgets: &mut Widgets, state: &State) {
    let ui = widgets.ui;
    let question = state.awaiting_answer.as_ref().zip(state.document.file());
    if question.is_some() {
        ui.open_popup(TITLE);
    }
    let Some(_dialog) = ui.modal_popup_config(TITLE).always_auto_resize(true).begin_popup() else { return };
    let Some((command, file)) = question else { return ui.close_current_popup() };
    let next = match command {
        Command::Open(path) => format!("opening {}", short_name(path)),
        _ => "quitting".into(),
    };
    let _wrap = ui.push_text_wrap_pos_with_pos(30.0 * ui.current_font_size());
    ui.text(format!("Save the changes to {} before {next}?", short_name(file)));
    ui.spacing();
    for action in ANSWERS {
        if ui.button(format!("{} ({})", action.label, action.key)) {
            widgets.commands.push(action.command.clone());
        }
        ui.same_line();
    }
}
