//! The panel: the comparison's switches, the presets, and a tab for each group of settings.

use std::sync::Arc;

use drypoint::program::{Layout, Look};
use drypoint::settings::{Group, Setting};
use drypoint::{Family, Report, Result};
use imgui::{Condition, TreeNodeFlags};

use super::controls::{Controls, Edit};
use super::relevance::Situation;
use super::widgets::{Widgets, grouped};
use crate::viewer::command::Command;
use crate::viewer::document::Document;
use crate::viewer::layout::Rect;
use crate::viewer::names::letter;
use crate::viewer::navigate;
use crate::viewer::presets::PRESETS;
use crate::viewer::state::State;

pub fn show(widgets: &mut Widgets, state: &mut State, place: Rect) {
    let window = widgets.ui.window("Panel").no_decoration().movable(false).draw_background(false);
    let window =
        window.position(place.min(), Condition::Always).size(place.size.map(|side| side as f32), Condition::Always);
    if let Some(_open) = window.bring_to_front_on_focus(false).begin() {
        let outcome = contents(widgets, state);
        state.report(outcome);
    }
}

fn contents(widgets: &mut Widgets, state: &mut State) -> Result<()> {
    let Some(model) = state.subject.as_ref().map(|subject| Arc::clone(&subject.model)) else { return Ok(()) };
    comparison(widgets, state);
    if !state.document.shows_pipeline() {
        presets(widgets, &mut state.document)?;
    }
    let (ui, settings) = (widgets.ui, state.document.scene.settings.clone());
    let look = Look::new(&settings, &model)?;
    let situation = Situation { settings: &settings, look: &look, report: model.report() };
    let mut controls = Controls { widgets, situation, edits: Vec::new() };
    ui.spacing();
    if let Some(_tabs) = ui.tab_bar("Groups") {
        for group in [Group::Lines, Group::Style, Group::Camera, Group::Mesh, Group::Parts] {
            let Some(_tab) = ui.tab_item(format!(" {} ", group.title())) else { continue };
            let Some(_page) = ui.child_window("Page").begin() else { continue };
            match group {
                Group::Lines if state.document.shows_pipeline() => {
                    controls.rows(|setting| setting.group == Group::Hybrid && setting.name != "stage");
                }
                Group::Lines => lines(&mut controls),
                Group::Camera => camera(&mut controls, state),
                Group::Parts => super::parts::show(&mut controls, state),
                Group::Mesh => mesh(&mut controls, state, model.report()),
                _ => controls.rows(|setting| matches!(setting.group, Group::Style | Group::Tone)),
            }
        }
    }
    controls.edits.into_iter().try_for_each(|edit| apply(&mut state.document, model.report(), edit))
}

/// Stores a value, and changes whatever would be at odds with it.
fn apply(document: &mut Document, report: &Report, (setting, value): Edit) -> Result<()> {
    match setting.name.as_str() {
        "azimuth" | "elevation" | "up" | "rotate" => {
            let framing = document.framing();
            ([framing.azimuth, framing.elevation], framing.camera) = (navigate::angles(framing, report.up), None);
        }
        "file-camera" => {
            let framing = document.framing();
            (framing.camera, framing.eye, framing.target) = (None, None, None);
        }
        "size" => document.follows_window = value.is_none(),
        _ => {}
    }
    setting.set(&mut document.scene.settings, value)?;
    if setting.name == "method" {
        document.set_method(document.scene.settings.drawing.method);
    }
    Ok(())
}

fn comparison(widgets: &mut Widgets, state: &mut State) {
    let is_on = |command: &Command| state.is_on(command);
    widgets.command_buttons(
        is_on,
        &[
            ("Compare", "Methods side by side, with one camera (C)", Command::Compare),
            ("Pipeline", "The four inner stages of the hybrid method (P)", Command::Pipeline),
            ("Magnifier", "The pixels under the pointer, enlarged (Z)", Command::Magnifier),
        ],
    );
    if !state.document.is_comparing() {
        return;
    }
    widgets.heading("Comparison");
    widgets.command_buttons(
        is_on,
        &[
            ("Panes", "Side by side", Command::Arrange(Layout::Panes)),
            ("Wipe", "One picture, with a divider to drag (W)", Command::Arrange(Layout::Wipe)),
            ("Difference", "Colour the ink that only one pane has (D)", Command::Arrange(Layout::Difference)),
        ],
    );
    widgets.command_buttons(
        is_on,
        &[
            ("Four panes", "Four panes in place of two (4)", Command::FourPanes),
            ("Fit τ and λ", "Bring the hybrid method as close as it comes to the other pane (F)", Command::Fit),
        ],
    );
    let scene = &state.document.scene;
    let labels: Vec<_> = (0..scene.drawings().len()).map(|pane| format!("Edit {}", letter(pane))).collect();
    let about = "The pane that the settings below belong to. A click on a pane selects it too (N).";
    let buttons = labels.iter().enumerate().map(|(pane, label)| (label.as_str(), about, pane == scene.selected()));
    if let Some(pane) = widgets.buttons(labels.len(), buttons) {
        state.document.select(pane);
    }
}

fn presets(widgets: &Widgets, document: &mut Document) -> Result<()> {
    widgets.heading("Presets");
    let current = document.drawing();
    let mut drawings = PRESETS.iter().map(|preset| preset.drawing()).collect::<Result<Vec<_>>>()?;
    for drawing in drawings.iter_mut().filter(|drawing| !drawing.needs_opengl()) {
        (drawing.part_color, drawing.part_surface) = (current.part_color.clone(), current.part_surface.clone());
    }
    drawings.iter_mut().for_each(|drawing| drawing.group_by_part = current.group_by_part);
    let buttons =
        PRESETS.iter().zip(&drawings).map(|(preset, drawing)| (preset.name, preset.about, drawing == current));
    if let Some(pressed) = widgets.buttons(3, buttons) {
        *current = drawings[pressed].clone();
    }
    Ok(())
}

fn lines(controls: &mut Controls) {
    let leads = |name: &str| matches!(name, "method" | "detail");
    controls.rows(|setting| setting.name == "method");
    // Setting τ hides the detail, so τ comes first, where it does not move under the pointer.
    controls.rows(|setting| matches!(setting.group, Group::Hybrid | Group::Image));
    controls.rows(|setting| setting.name == "detail");
    controls.widgets.heading("Families");
    // The families that make drawings come first; the rest are for study.
    let usual = |family| family <= Family::Silhouette;
    controls.families(usual);
    let (ui, method) = (controls.widgets.ui, controls.situation.settings.drawing.method);
    let more = Family::ALL.iter().any(|&family| !usual(family) && method.is_none_or(|method| method.draws(family)));
    if more && ui.collapsing_header("More families", TreeNodeFlags::empty()) {
        controls.families(|family| !usual(family));
    }
    controls.widgets.heading("Options");
    controls.rows(|setting| setting.group == Group::Lines && !leads(&setting.name));
}

fn camera(controls: &mut Controls, state: &mut State) {
    let is_on = |command: &Command| state.is_on(command);
    let views = ["R", "1", "2", "3"].into_iter().filter_map(Command::for_key).zip([
        ("Reset", "The first view (R)"),
        ("Front", "From the front (1)"),
        ("Side", "From the right (2)"),
        ("Top", "From above (3)"),
    ]);
    controls
        .widgets
        .command_buttons(is_on, &views.map(|(command, (label, about))| (label, about, command)).collect::<Vec<_>>());
    controls.widgets.command_buttons(
        is_on,
        &[
            ("Turntable", "Spin the model (Space)", Command::Spin),
            ("Freeze the lines", "Keep this view's lines, and look at them from another (L)", Command::Freeze),
        ],
    );
    file_cameras(controls, state);
    controls.rows(|setting| setting.group == Group::Camera && setting.name != "size");
    controls.widgets.heading("Picture");
    controls.widgets.label("Fill the window", "Otherwise the picture keeps its size, and shrinks only to fit.");
    controls.widgets.ui.checkbox("##follow", &mut state.document.follows_window);
    if !state.document.follows_window {
        controls.rows(|setting| setting.name == "size");
    }
}

fn file_cameras(controls: &mut Controls, state: &State) {
    let names = state.subject.as_ref().map(|subject| subject.model.file_cameras()).unwrap_or_default();
    let (Ok(setting), false) = (Setting::named("file-camera"), names.is_empty()) else { return };
    let numbers: Vec<_> = (1..=names.len()).map(|number| number.to_string()).collect();
    let current = controls.situation.settings.framing.file_camera.as_deref();
    controls.widgets.label("File's camera", setting.help);
    let words: Vec<_> = numbers.iter().map(String::as_str).zip(names).collect();
    let chosen = controls.choice(&words, current.unwrap_or_default());
    if controls.widgets.reset(current.is_some()) || chosen.is_some() {
        controls.edits.push((setting, chosen));
    }
}

fn mesh(controls: &mut Controls, state: &State, report: &Report) {
    controls.rows(|setting| setting.group == Group::Field && setting.name != "read-as");
    controls.rows(|setting| setting.group == Group::Mesh);
    let ui = controls.widgets.ui;
    for (label, about, command) in [
        ("Undo", "Take back the last mesh operation (Ctrl+Z)", Command::Undo),
        ("Redo", "Do it again (Ctrl+Y)", Command::Redo),
    ] {
        let _dim = ui.begin_enabled(state.allows(&command));
        if command == Command::Redo {
            ui.same_line();
        }
        if ui.button(label) {
            controls.widgets.commands.push(command);
        }
        controls.widgets.tip(about);
    }
    controls.widgets.heading("Report");
    for (label, text) in [
        (
            "In the file",
            format!("{} vertices\n{} triangles", grouped(report.file.vertices), grouped(report.file.triangles)),
        ),
        ("Repairs", report.repairs.as_ref().map_or("not tried".into(), ToString::to_string)),
        ("Creases", format!("{} edges", grouped(report.chosen.creases))),
        ("Drawn", format!("{} triangles", grouped(report.chosen.drawn_triangles))),
    ] {
        controls.widgets.label(label, "As `drypoint info` reports it");
        ui.text_wrapped(text);
    }
}
