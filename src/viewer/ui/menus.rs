//! The menu bar, and the list of shortcuts.

use imgui::Ui;

use super::theme;
use super::widgets::{Widgets, pinned};
use crate::viewer::command::{Command, MENUS};
use crate::viewer::layout::Rect;
use crate::viewer::names::known_models;
use crate::viewer::state::State;

const GESTURES: &[(&str, &str)] = &[
    ("Drag, or arrows", "Turn"),
    ("Right or Shift+drag", "Pan"),
    ("Scroll, or pinch", "Zoom to the pointer"),
    ("Shift+scroll", "Pan"),
    ("Double click", "Centre that point"),
    ("Ctrl+drag", "Move the light"),
    ("Alt+drag", "Move the section"),
    ("Ctrl+click a slider", "Type its value"),
    ("Drop a file", "Open it"),
    ("Esc", "Close, or stop loading"),
];

pub fn bar(widgets: &mut Widgets, state: &State) {
    let ui = widgets.ui;
    let Some(_bar) = ui.begin_main_menu_bar() else { return };
    for (index, (title, actions)) in MENUS.iter().enumerate() {
        ui.menu(title, || {
            for action in *actions {
                let item =
                    ui.menu_item_config(action.label).shortcut(action.key).enabled(state.allows(&action.command));
                if item.selected(state.is_on(&action.command)).build() {
                    widgets.commands.push(action.command.clone());
                }
            }
        });
        if index == 0 {
            ui.menu("Models", || {
                let chosen = known_models(&state.cache)
                    .filter(|(name, about)| ui.menu_item_config(name).shortcut(about).build());
                widgets.commands.extend(chosen.map(|(name, _)| Command::Open(name.into())));
            });
        }
    }
}

pub fn help(ui: &Ui, state: &mut State, area: Rect) {
    if !state.help {
        return;
    }
    let section = |title: &str, rows: &[(&str, &str)], key_ems: f32| {
        ui.text_colored(theme::BRIGHT, title);
        for (key, label) in rows {
            ui.text_disabled(key);
            ui.same_line_with_pos(key_ems * ui.current_font_size());
            ui.text(label.trim_end_matches('…'));
        }
        ui.spacing();
    };
    let menus = |places: std::ops::Range<usize>, key_ems| {
        for (title, actions) in &MENUS[places] {
            section(title, &actions.iter().map(|action| (action.key, action.label)).collect::<Vec<_>>(), key_ems);
        }
    };
    pinned(ui, "Shortcuts", area.at([0.5; 2]), [0.5; 2]).opened(&mut state.help).build(|| {
        let gap = || ui.same_line_with_spacing(0.0, 2.0 * ui.current_font_size());
        ui.group(|| section("Pointer", GESTURES, 9.5));
        gap();
        ui.group(|| menus(0..2, 4.0));
        gap();
        ui.group(|| menus(2..MENUS.len(), 3.5));
    });
}
