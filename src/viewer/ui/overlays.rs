//! What is written on and beneath the pictures: labels, frames, the wipe, the status line and errors.

use drypoint::scene::Layout;
use imgui::{DrawListMut, StyleColor, Ui};

use super::theme;
use super::widgets::{grouped, pinned};
use crate::viewer::layout::{self, Loupe, Rect, Source, Tile};
use crate::viewer::state::State;

/// The colours of [`drypoint::compare::Ink::difference`], lightened to be read on a dark label.
const ONLY_FIRST: [f32; 4] = theme::BRIGHT;
const ONLY_RIVAL: [f32; 4] = [1.0, 0.6, 0.3, 1.0];

/// A pane's name.
pub fn letter(pane: usize) -> char {
    char::from(b'A' + pane as u8)
}

/// Lines of text on a dark plate, in the corner of `within` at these shares.
fn plate(ui: &Ui, list: &DrawListMut, within: Rect, corner: [f32; 2], lines: &[(String, [f32; 4])]) {
    let (em, leading) = (ui.current_font_size(), (1.2 * ui.current_font_size()).round());
    let width = lines.iter().map(|(text, _)| ui.calc_text_size(text)[0]).fold(0.0, f32::max);
    let size = [width + em, leading * lines.len() as f32 + 0.5 * em].map(|side| side as i32);
    let place = within.inset(em as i32 / 2).place(size, corner);
    list.with_clip_rect_intersect(within.min(), within.max(), || {
        list.add_rect(place.min(), place.max(), theme::RAISED).filled(true).rounding(0.3 * em).build();
        for (row, (text, colour)) in lines.iter().enumerate() {
            let [left, top] = place.min();
            list.add_text([left + 0.5 * em, top + 0.33 * em + leading * row as f32], *colour, text);
        }
    });
}

/// A pane's frame time, and how it stands against the first pane.
fn figures(state: &State, index: usize) -> String {
    let (pane, first) = (state.panes.pane(index), state.panes.pane(0));
    let mut text = format!("{:.1} ms", pane.frame_ms);
    if index > 0 {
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
    let title = |pane: usize| format!("{}   {}", letter(pane), state.panes.pane(pane).title);
    for tile in tiles {
        match (tile.source, document.layout()) {
            (Source::Frozen, _) => {
                list.add_rect(tile.whole.min(), tile.whole.max(), theme::ACCENT).thickness(em / 10.0).build();
                let below = Rect {
                    corner: [tile.whole.corner[0] - tile.whole.size[0], tile.whole.max()[1] as i32],
                    size: [2 * tile.whole.size[0] + em as i32 / 2, 3 * em as i32],
                };
                plate(ui, &list, below, [1.0, 0.0], &[("The lines' own view".into(), theme::TEXT)]);
            }
            (Source::Difference, _) => {
                let rival = layout::rival(&document.scene);
                let line = |pane, colour| (format!("Only {}   ({})", title(pane), figures(state, pane)), colour);
                let lines = [line(0, ONLY_FIRST), line(rival, ONLY_RIVAL), ("Gray: both".into(), theme::FAINT)];
                plate(ui, &list, tile.shown, [0.0; 2], &lines);
            }
            (Source::Pane(pane), Some(_)) if document.shows_pipeline() => {
                let stage = document.scene.drawings()[pane].stage;
                let about = drypoint::settings::Stage::WORDS[stage as usize].1;
                plate(ui, &list, tile.shown, [0.0; 2], &[(about.into(), theme::TEXT)]);
            }
            (Source::Pane(pane), Some(layout)) => {
                let selected = pane == document.scene.selected();
                let lines = [
                    (title(pane), if selected { theme::BRIGHT } else { theme::TEXT }),
                    (figures(state, pane), theme::FAINT),
                ];
                let right = layout == Layout::Wipe && pane > 0;
                plate(ui, &list, tile.shown, [f32::from(right), 0.0], &lines);
                if right {
                    divider(&list, tile.shown, em);
                } else if selected && layout == Layout::Panes {
                    let frame = tile.shown.inset(1);
                    list.add_rect(frame.min(), frame.max(), theme::ACCENT).thickness(em / 6.0).build();
                }
            }
            (Source::Pane(_), None) => {}
        }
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

pub fn loupes(ui: &Ui, loupes: &[Loupe]) {
    let list = ui.get_background_draw_list();
    for frame in loupes.iter().flat_map(|loupe| [loupe.from, loupe.to]) {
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
        Some(_) if pane.coarse => format!("a stand-in of {} triangles", grouped(pane.triangles)),
        Some(_) => format!("{} triangles   {:.1} ms", grouped(pane.triangles), pane.frame_ms),
    };
    let split = (width - ui.calc_text_size(&facts)[0] - 0.7 * em).max(0.0);
    list.add_text([split, baseline], theme::FAINT, &facts);
    let progress = state.progress();
    let (text, colour) = progress.as_ref().map_or((&state.notice, theme::FAINT), |text| (text, theme::BRIGHT));
    list.with_clip_rect_intersect([0.0, top], [(split - em).max(0.0), height], || {
        list.add_text([0.7 * em, baseline], colour, text)
    });
    if let Some(text) = progress {
        // The steps give no fraction, so the bar only shows that they run.
        let start = (ui.time() % 1.6 / 1.6) as f32 * 1.25 - 0.25;
        list.add_rect([start * width, top], [(start + 0.25) * width, top + em / 6.0], theme::BRIGHT)
            .filled(true)
            .build();
        if state.is_loading() {
            plate(ui, &list, area, [0.5; 2], &[(text, theme::TEXT)]);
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
