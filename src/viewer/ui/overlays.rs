//! What is written on and beneath the pictures: labels, frames, the wipe, the status line and errors.

use drypoint::program::Layout;
use drypoint::settings::Stage;
use imgui::{DrawListMut, StyleColor, Ui};

use super::theme;
use super::widgets::{grouped, pinned};
use crate::viewer::layout::{self, Magnifier, Rect, Source, Tile};
use crate::viewer::names::letter;
use crate::viewer::state::State;

/// The colours of [`drypoint::compare::Ink::difference`], lightened to be read on the dark.
const ONLY_FIRST: [f32; 4] = theme::BRIGHT;
const ONLY_RIVAL: [f32; 4] = [1.0, 0.6, 0.3, 1.0];

/// Those of `hybrid_stage.frag`, for 0°, 45°, 90° and 135°.
const DIRECTION_COLOURS: [[f32; 3]; 4] = [[0.84, 0.37, 0.0], [0.94, 0.89, 0.26], [0.0, 0.45, 0.7], [0.0, 0.62, 0.45]];

/// Lines of text from the top left of `within`, cut off at its edges.
fn write(ui: &Ui, list: &DrawListMut, within: Rect, lines: &[(&str, [f32; 4])]) {
    let (em, [left, top]) = (ui.current_font_size(), within.min());
    list.with_clip_rect_intersect(within.min(), within.max(), || {
        for (row, (text, colour)) in lines.iter().enumerate() {
            list.add_text([left + 0.5 * em, top + (0.3 + 1.2 * row as f32) * em], *colour, text);
        }
    });
}

/// One line of text on a filled rectangle.
fn plate(ui: &Ui, list: &DrawListMut, place: Rect, colour: [f32; 4], text: &str) {
    list.add_rect(place.min(), place.max(), colour).filled(true).build();
    write(ui, list, place, &[(text, theme::TEXT)]);
}

/// A pane's frame time, and its ratio to the first pane's and its agreement with that.
fn measurements(state: &State, index: usize) -> String {
    let (pane, first) = (state.panes.pane(index), state.panes.pane(0));
    let mut text = format!("{:.1} ms", pane.frame_ms);
    if index > 0 && !pane.shown.coarse {
        let ratio = first.frame_ms / pane.frame_ms;
        text += &if ratio >= 1.0 {
            format!(", {ratio:.2}× faster than A")
        } else {
            format!(", {:.2}× slower than A", 1.0 / ratio)
        };
    }
    text + &pane.agreement.map_or(String::new(), |score| format!(", agreement {score:.3}"))
}

pub fn tiles(ui: &Ui, state: &State, tiles: &[Tile]) {
    let (list, em, document) = (ui.get_background_draw_list(), ui.current_font_size(), &state.document);
    let outline = |frame: Rect| list.add_rect(frame.min(), frame.max(), theme::ACCENT).thickness(em / 7.0).build();
    let caption = |place, prefix: &str, pane: usize, colour| {
        let title = format!("{prefix}{}   {}", letter(pane), state.panes.pane(pane).shown.title);
        write(ui, &list, place, &[(&title, colour), (&measurements(state, pane), theme::FAINT)]);
    };
    for tile in tiles {
        match (tile.source, document.layout()) {
            (Source::Frozen, _) => {
                outline(tile.whole.inset(1));
                plate(ui, &list, tile.caption, theme::ACCENT, "Frozen view");
            }
            (Source::Difference, _) => {
                let [left, right] = tile.caption.halves();
                caption(left, "Only in ", 0, ONLY_FIRST);
                caption(right, "Only in ", layout::rival(&document.scene), ONLY_RIVAL);
            }
            (Source::Pane(pane), Some(_)) if document.shows_pipeline() => {
                let stage = document.scene.drawings()[pane].stage;
                let (name, about) = Stage::WORDS[stage as usize];
                if stage == Stage::Directions {
                    legend(&list, tile.shown, em);
                }
                write(
                    ui,
                    &list,
                    tile.caption,
                    &[(&format!("{}   {name}", pane + 1), theme::TEXT), (about, theme::FAINT)],
                );
            }
            (Source::Pane(pane), Some(layout)) => {
                let selected = pane == document.scene.selected();
                caption(tile.caption, "", pane, if selected { theme::BRIGHT } else { theme::TEXT });
                if layout == Layout::Wipe && pane > 0 {
                    divider(&list, tile.shown, em);
                } else if layout == Layout::Panes && selected {
                    outline(tile.shown.inset(1));
                }
            }
            (Source::Pane(_), None) => {}
        }
    }
}

/// A stroke along each of the four directions, in its colour, at the bottom left of a pane.
fn legend(list: &DrawListMut, pane: Rect, em: f32) {
    let [left, bottom] = pane.at([0.0, 1.0]);
    for (index, colour) in DIRECTION_COLOURS.into_iter().enumerate() {
        let ((sin, cos), x, y) =
            ((45.0 * index as f32).to_radians().sin_cos(), left + (1.2 + 1.8 * index as f32) * em, bottom - 1.2 * em);
        let [from, to] = [-0.7 * em, 0.7 * em].map(|reach| [x + reach * cos, y - reach * sin]);
        list.add_line(from, to, colour).thickness(em / 3.0).build();
    }
}

/// The wipe's line and handle, along the left edge of `side`.
fn divider(list: &DrawListMut, side: Rect, em: f32) {
    let [x, y] = side.at([0.0, 0.5]);
    list.add_line(side.min(), side.at([0.0, 1.0]), theme::ACCENT).thickness(em / 8.0).build();
    list.add_circle([x, y], em, theme::ACCENT).filled(true).build();
    for way in [-em, em] {
        let (tip, base) = (x + 0.7 * way, x + 0.2 * way);
        list.add_triangle([tip, y], [base, y + 0.35 * way], [base, y - 0.35 * way], theme::TEXT).filled(true).build();
    }
}

pub fn magnifiers(ui: &Ui, magnifiers: &[Magnifier]) {
    let list = ui.get_background_draw_list();
    for frame in magnifiers.iter().flat_map(|magnifier| [magnifier.from, magnifier.to]) {
        list.add_rect(frame.min(), frame.max(), theme::ACCENT).thickness(ui.current_font_size() / 10.0).build();
    }
}

/// The bottom line: progress or the last notice, and the size and cost of the picture.
pub fn status(ui: &Ui, state: &State, area: Rect) {
    let (list, em, [width, height]) = (ui.get_background_draw_list(), ui.current_font_size(), ui.io().display_size);
    let (top, pane) = (height - ui.frame_height(), state.panes.pane(state.document.scene.selected()));
    let baseline = top + (ui.frame_height() - em) / 2.0;
    let facts = match &state.subject {
        None => String::new(),
        Some(_) if pane.shown.coarse => format!("simplified to {} triangles", grouped(pane.shown.triangles)),
        Some(_) => format!("{} triangles   {:.1} ms", grouped(pane.shown.triangles), pane.frame_ms),
    };
    let split = (width - ui.calc_text_size(&facts)[0] - 0.7 * em).max(0.0);
    list.add_text([split, baseline], theme::FAINT, &facts);
    let progress = state.progress();
    let (text, colour) = progress.as_ref().map_or((&state.notice, theme::FAINT), |text| (text, theme::BRIGHT));
    list.with_clip_rect_intersect([0.0, top], [(split - em).max(0.0), height], || {
        list.add_text([0.7 * em, baseline], colour, text)
    });
    if let Some(text) = progress {
        // The steps report no progress, so the bar is indeterminate.
        let start = (ui.time() % 1.6 / 1.6) as f32 * 1.25 - 0.25;
        list.add_rect([start * width, top], [(start + 0.25) * width, top + em / 6.0], theme::BRIGHT)
            .filled(true)
            .build();
        if state.is_loading() {
            // In whole ems, so that it does not tremble as the seconds change.
            let size = [(ui.calc_text_size(&text)[0] / em + 1.0).ceil() * em, 1.6 * em].map(|side| side as i32);
            plate(ui, &list, area.place(size, [0.5; 2]), theme::ACCENT, &text);
        }
    }
}

pub fn error(ui: &Ui, state: &mut State, area: Rect) {
    let Some(message) = &state.error else { return };
    let (_red, em) = (ui.push_style_color(StyleColor::WindowBg, theme::ALARM), ui.current_font_size());
    let dismissed =
        pinned(ui, "Error", area.at([0.5, 0.97]), [0.5, 1.0]).title_bar(false).focus_on_appearing(false).build(|| {
            let _wrap = ui.push_text_wrap_pos_with_pos((0.8 * area.size[0] as f32).clamp(8.0 * em, 42.0 * em));
            // A parser may quote a whole line of a file, however long.
            ui.text(message.chars().take(1000).collect::<String>());
            ui.button("Dismiss (Esc)")
        });
    state.error.take_if(|_| dismissed == Some(true));
}
