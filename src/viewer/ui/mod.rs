//! The menus, the panel, the dialogs and the pointer.

mod controls;
mod menus;
mod overlays;
mod panel;
mod parts;
mod picker;
mod pointer;
mod relevance;
pub mod theme;
mod unsaved;
mod widgets;

use imgui::Ui;

use super::command::Command;
use super::input::Batch;
use super::layout::{self, Magnifier, Rect, Tile};
use super::state::State;
use picker::Picker;
use pointer::Pointer;
use widgets::Widgets;

/// The panel's width, in heights of the font.
const PANEL_EMS: f32 = 23.0;
/// How many times the magnifier enlarges a pixel.
const MAGNIFIER_POWER: i32 = 6;

/// What the widgets remember between frames.
#[derive(Default)]
pub struct Interface {
    pointer: Pointer,
    picker: Picker,
}

/// Where the pictures go in one frame.
pub struct Screen {
    /// The part of the window that they share.
    area: Rect,
    /// At least one.
    pub tiles: Vec<Tile>,
    pub magnifiers: Vec<Magnifier>,
}

/// The window, less its bars, split into the panel, if there is room for it, and the rest.
fn regions(ui: &Ui, state: &State) -> (Option<Rect>, Rect) {
    let ([width, height], bar) = (ui.io().display_size.map(|side| side as i32), ui.frame_height() as i32);
    let body = Rect { corner: [0, bar], size: [width.max(1), (height - 2 * bar).max(1)] };
    let panel = (PANEL_EMS * ui.current_font_size()) as i32;
    if state.panel && 2 * width > 3 * panel {
        (Some(body.place([panel, body.size[1]], [0.0; 2])), body.place([width - panel, body.size[1]], [1.0, 0.0]))
    } else {
        (None, body)
    }
}

impl Interface {
    /// Lays out all that takes input. Settings are edited in place, and the rest comes back as commands.
    pub fn controls(&mut self, ui: &Ui, state: &mut State, batch: Batch, at_rest: bool) -> Vec<Command> {
        let mut widgets = Widgets { ui, tips: at_rest, commands: batch.commands.clone() };
        menus::bar(&mut widgets, state);
        if let (Some(place), _) = regions(ui, state) {
            panel::show(&mut widgets, state, place);
        }
        self.picker.show(&mut widgets, state);
        unsaved::ask(&mut widgets, state);
        let screen = self.arrange(ui, state);
        menus::help(ui, state, screen.area);
        overlays::error(ui, state, screen.area);
        self.pointer.follow(ui, state, &screen.tiles, &batch);
        if let Some(text) = state.copied.take() {
            ui.set_clipboard_text(text);
        }
        widgets.commands
    }

    /// Starts the work that this frame's edits call for, and places the pictures.
    pub fn arrange(&self, ui: &Ui, state: &mut State) -> Screen {
        // A slider's mesh operation waits until the slider is let go.
        if !ui.is_any_item_active() {
            state.follow_preparation();
        }
        let area = regions(ui, state).1;
        let document = &mut state.document;
        document.link_stages();
        let size = (!document.follows_window).then_some(document.framing().size);
        let mut tiles = layout::arrange(&document.scene, area, size, (2.8 * ui.current_font_size()) as i32);
        document.framing().size = size.unwrap_or(tiles[0].whole.pixels());
        // Two tiles of a wipe share their place, so their close-ups take a corner each.
        let corner = |index: usize| f32::from(index > 0 && tiles[index].whole == tiles[0].whole);
        let magnifier = |index| Magnifier::new(tiles[index], self.pointer.focus, MAGNIFIER_POWER, corner(index));
        let magnifiers = (0..tiles.len()).filter(|_| state.magnifier).map(magnifier).collect();
        if document.framing().lines_camera.is_some() {
            tiles.push(layout::frozen_view(&tiles[tiles.len() - 1], (1.6 * ui.current_font_size()) as i32));
        }
        Screen { area, tiles, magnifiers }
    }

    /// Adds the captions and the status line, once the pictures are drawn and timed.
    pub fn annotate(&self, ui: &Ui, state: &State, screen: &Screen) {
        overlays::status(ui, state, screen.area);
        if state.subject.is_some() {
            overlays::tiles(ui, state, &screen.tiles);
            overlays::magnifiers(ui, &screen.magnifiers);
        }
    }
}
