//! Small pieces that the panel and the dialogs share.

use imgui::{Condition, StyleColor, Ui, Window};

use super::theme;
use crate::viewer::command::Command;

/// The share of a row that its label takes.
const LABEL_SHARE: f32 = 0.41;

pub struct Widgets<'a> {
    pub ui: &'a Ui,
    /// Tooltips wait until the pointer rests.
    pub tips: bool,
    /// What the user has asked for in this frame.
    pub commands: Vec<Command>,
}

/// `smooth-normals` as "Smooth normals".
pub fn caption(name: &str) -> String {
    let (first, rest) = name.split_at(name.len().min(1));
    first.to_uppercase() + &rest.replace('-', " ")
}

/// 1234567 as "1,234,567".
pub fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

/// A window that fits its contents, with the point at `pivot` shares of it pinned to `place`.
pub fn pinned<'a>(ui: &'a Ui, name: &'a str, place: [f32; 2], pivot: [f32; 2]) -> Window<'a, 'a, &'a str> {
    ui.window(name).position(place, Condition::Always).position_pivot(pivot).always_auto_resize(true).collapsible(false)
}

impl Widgets<'_> {
    /// Explains the last item.
    pub fn tip(&self, text: &str) {
        if self.tips && self.ui.is_item_hovered() {
            self.ui.tooltip(|| {
                let _wrap = self.ui.push_text_wrap_pos_with_pos(24.0 * self.ui.current_font_size());
                self.ui.text(text);
            });
        }
    }

    pub fn heading(&self, text: &str) {
        self.ui.spacing();
        self.ui.text_disabled(text.to_uppercase());
    }

    /// Starts a row with its label, and leaves room for a control and a square button.
    pub fn label(&self, text: &str, about: &str) {
        let ui = self.ui;
        ui.align_text_to_frame_padding();
        ui.text(text);
        self.tip(about);
        ui.same_line_with_pos((LABEL_SHARE * ui.window_size()[0]).round());
        ui.set_next_item_width(-ui.frame_height_with_spacing());
    }

    /// Ends a row with a button that restores its default, if it has been `changed`.
    pub fn reset(&self, changed: bool) -> bool {
        let ui = self.ui;
        changed && {
            ui.same_line_with_pos(ui.content_region_max()[0] - ui.frame_height());
            let _bare = ui.push_style_color(StyleColor::Button, [0.0; 4]);
            let _tight = ui.push_style_var(imgui::StyleVar::FramePadding([0.0, ui.clone_style().frame_padding[1]]));
            let pressed = ui.button_with_size("↺", [ui.frame_height(); 2]);
            self.tip("Back to the default");
            pressed
        }
    }

    /// Buttons of one width, `columns` to a row. Each has a label, a tooltip and whether it is lit. Returns the one pressed.
    pub fn buttons<'b>(
        &self,
        columns: usize,
        buttons: impl IntoIterator<Item = (&'b str, &'b str, bool)>,
    ) -> Option<usize> {
        let (ui, gap) = (self.ui, self.ui.clone_style().item_spacing[0]);
        let width = ((ui.content_region_avail()[0] + gap) / columns as f32 - gap).floor();
        let mut pressed = None;
        for (index, (label, about, lit)) in buttons.into_iter().enumerate() {
            if index % columns > 0 {
                ui.same_line();
            }
            let roles = [StyleColor::Button, StyleColor::ButtonHovered];
            let light = lit.then(|| roles.map(|role| ui.push_style_color(role, theme::ACCENT)));
            pressed = ui.button_with_size(label, [width, 0.0]).then_some(index).or(pressed);
            drop(light);
            self.tip(about);
        }
        pressed
    }

    /// A row of buttons that send commands.
    pub fn command_buttons(&mut self, is_on: impl Fn(&Command) -> bool, row: &[(&str, &str, Command)]) {
        let pressed =
            self.buttons(row.len(), row.iter().map(|(label, about, command)| (*label, *about, is_on(command))));
        self.commands.extend(pressed.map(|index| row[index].2.clone()));
    }
}
