//! The file picker. It asks before it replaces a file.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use drypoint::program::{ModelCache, Size};
use drypoint::{input, limits};
use imgui::{Key, MouseButton, Ui};

use super::theme;
use super::widgets::Widgets;
use crate::viewer::command::{Command, Purpose};
use crate::viewer::files::has_extension;
use crate::viewer::names::{known_models, short_name};
use crate::viewer::state::State;

#[derive(Default)]
pub struct Picker {
    /// Kept from one use to the next.
    folder: PathBuf,
    /// Folders first, marked `true`.
    entries: Vec<(bool, PathBuf)>,
    name: String,
    problem: Option<String>,
    /// An existing file that the user is being asked whether to replace.
    replacing: Option<PathBuf>,
    size: Size,
    all_panes: bool,
    open: bool,
    focus_name: bool,
}

impl Purpose {
    fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a mesh, scene or camera",
            Self::SaveScene => "Save the scene",
            Self::SaveCamera => "Save the camera",
            Self::Export => "Export the picture, as .png, .svg or .pdf",
        }
    }

    /// The first is added to a name that has none.
    fn extensions(self) -> Vec<&'static str> {
        match self {
            Self::Open => [input::EXTENSIONS, &input::field_extensions().collect::<Vec<_>>(), &["toml", "xf"]].concat(),
            Self::SaveScene => vec!["toml"],
            Self::SaveCamera => vec!["xf"],
            Self::Export => vec!["png", "svg", "pdf", "dxf"],
        }
    }

    fn takes(self, path: &Path) -> bool {
        self.extensions().iter().any(|known| has_extension(path, known))
    }
}

impl Picker {
    pub fn show(&mut self, widgets: &mut Widgets, state: &mut State) {
        let (ui, Some(purpose)) = (widgets.ui, state.choosing) else { return self.open = false };
        if !std::mem::replace(&mut self.open, true) {
            self.start(purpose, state);
            ui.open_popup(purpose.title());
        }
        let _dialog = match ui.modal_popup_config(purpose.title()).always_auto_resize(true).begin_popup() {
            Some(dialog) => dialog,
            None => return (self.open, state.choosing) = (false, None),
        };
        let width = (36.0 * ui.current_font_size()).min(0.9 * ui.io().display_size[0]).max(1.0);
        let mut chosen = self.browse(ui, purpose, width);
        if std::mem::take(&mut self.focus_name) {
            ui.set_keyboard_focus_here();
        }
        ui.set_next_item_width(width);
        let field = ui.input_text("##name", &mut self.name).hint("A name or a path");
        let mut entered = field.enter_returns_true(true).auto_select_all(true).build();
        if ui.is_item_edited() {
            (self.replacing, self.problem) = (None, None);
        }
        if purpose == Purpose::Export {
            self.export_options(ui, state);
        }
        if let Some(problem) = &self.problem {
            let _wrap = ui.push_text_wrap_pos_with_pos(width);
            ui.text_colored([1.0, 0.7, 0.4, 1.0], problem);
        }
        // After a click in the list, the field no longer has the keyboard.
        entered |= ui.is_key_pressed_no_repeat(Key::Enter);
        let mut confirmed = None;
        match &self.replacing {
            Some(path) => confirmed = ui.button("Replace it").then(|| path.clone()),
            None => entered |= ui.button(purpose.title().split(' ').next().unwrap_or_default()),
        }
        ui.same_line();
        let cancelled = ui.button("Cancel") || ui.is_key_pressed(Key::Escape);
        if entered && !self.name.is_empty() {
            chosen = Some(self.typed_path(purpose));
        }
        self.focus_name |= entered;
        let path = confirmed.or_else(|| self.accept(purpose, chosen?));
        if cancelled || path.is_some() {
            ui.close_current_popup();
            (self.open, state.choosing) = (false, None);
        }
        widgets.commands.extend(path.map(|path| match purpose {
            Purpose::Open => Command::Open(path),
            Purpose::SaveScene => Command::SaveScene(path),
            Purpose::SaveCamera => Command::SaveCamera(path),
            Purpose::Export => Command::Export { path, size: self.size, all_panes: self.all_panes },
        }));
    }

    fn start(&mut self, purpose: Purpose, state: &State) {
        let scene = &state.document.scene;
        let stem = scene.mesh.file_stem().unwrap_or_default().display();
        self.name =
            if purpose == Purpose::Open { String::new() } else { format!("{stem}.{}", purpose.extensions()[0]) };
        (self.size, self.all_panes, self.focus_name) = (scene.settings.framing.size, false, true);
        // A camera is picked up from beside its mesh.
        let beside_mesh = (purpose == Purpose::SaveCamera || (purpose == Purpose::Open && !self.folder.is_dir()))
            && scene.mesh.is_file();
        let folder = if beside_mesh { scene.mesh.with_file_name("") } else { self.folder.clone() };
        self.enter(purpose, &Path::new(".").join(folder));
    }

    fn enter(&mut self, purpose: Purpose, folder: &Path) {
        self.replacing = None;
        match folder.canonicalize().and_then(|folder| Ok((folder.read_dir()?, folder))) {
            Ok((listing, folder)) => {
                let visible =
                    listing.flatten().map(|entry| entry.path()).filter(|path| !short_name(path).starts_with('.'));
                self.entries = visible
                    .map(|path| (path.is_dir(), path))
                    .filter(|(dir, path)| *dir || purpose.takes(path))
                    .collect();
                self.entries.sort_by_cached_key(|(dir, path)| (!dir, short_name(path).to_lowercase()));
                (self.folder, self.problem) = (folder, None);
            }
            Err(error) => self.problem = Some(format!("{}: {error}", folder.display())),
        }
    }

    /// The folder and its entries. Returns one that the user has opened.
    fn browse(&mut self, ui: &Ui, purpose: Purpose, width: f32) -> Option<PathBuf> {
        let mut chosen = None;
        for (label, place) in [("↑ Up", self.folder.parent().map(Path::to_owned)), ("Home", dirs::home_dir())] {
            chosen = place.and_then(|place| ui.button(label).then_some(place)).or(chosen);
            ui.same_line();
        }
        let folder: Vec<char> = self.folder.display().to_string().chars().collect();
        let cut = folder.len().saturating_sub(48);
        ui.text_disabled(format!("{}{}", if cut > 0 { "…" } else { "" }, String::from_iter(&folder[cut..])));
        let height = (18.0 * ui.current_font_size()).min(0.45 * ui.io().display_size[1]).max(1.0);
        ui.child_window("Entries").size([width, height]).border(true).build(|| {
            for (index, (is_folder, path)) in self.entries.iter().enumerate() {
                let (_id, name, start) = (ui.push_id_usize(index), short_name(path), ui.cursor_pos());
                // The name is drawn apart, since imgui reads `##` in a label as markup.
                if ui
                    .selectable_config("##entry")
                    .selected(name == self.name)
                    .close_popups(false)
                    .allow_double_click(true)
                    .build()
                {
                    if *is_folder || ui.is_mouse_double_clicked(MouseButton::Left) {
                        chosen = Some(path.clone());
                    } else {
                        (self.name, self.replacing, self.problem) = (name.clone(), None, None);
                    }
                }
                ui.set_cursor_pos(start);
                if *is_folder { ui.text_colored(theme::BRIGHT, name + "/") } else { ui.text(name) }
            }
            if self.entries.is_empty() {
                ui.text_disabled(format!("No .{} files here", purpose.extensions().join(", .")));
            }
        });
        chosen
    }

    /// The sides keep the shape of the picture on show, so that the export holds the same view.
    fn export_options(&mut self, ui: &Ui, state: &State) {
        let shown = state.document.scene.settings.framing.size.map(f64::from);
        let mut scale = None;
        for (axis, label) in ["×##width", "pixels##height"].into_iter().enumerate() {
            ui.set_next_item_width(5.0 * ui.current_font_size());
            let mut side = self.size[axis];
            if ui.input_scalar(label, &mut side).build() {
                scale = Some(f64::from(side) / shown[axis]);
            }
            ui.same_line();
        }
        for times in [1, 2, 4] {
            scale = ui.button(format!("{times}×")).then_some(f64::from(times)).or(scale);
            ui.same_line();
        }
        if let Some(scale) = scale {
            let scale = scale.min(f64::from(limits::PICTURE_SIDE) / shown[0].max(shown[1]));
            self.size = shown.map(|side| (side * scale).round().max(1.0) as u32);
        }
        match state.document.layout() {
            Some(_) => _ = ui.checkbox("All panes, labelled", &mut self.all_panes),
            None => ui.new_line(),
        }
    }

    fn typed_path(&self, purpose: Purpose) -> PathBuf {
        let home = self.name.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
        let path = home.unwrap_or_else(|| self.folder.join(&self.name));
        let is_model = purpose == Purpose::Open
            && !path.exists()
            && known_models(&ModelCache::default()).any(|(name, _)| name == self.name);
        if is_model { self.name.clone().into() } else { path }
    }

    /// Enters a folder, or returns the file unless it has the wrong extension or would replace another.
    fn accept(&mut self, purpose: Purpose, mut path: PathBuf) -> Option<PathBuf> {
        if path.is_dir() {
            if self.typed_path(purpose) == path {
                self.name.clear();
            }
            self.enter(purpose, &path);
            return None;
        } else if purpose == Purpose::Open {
            return Some(path);
        }
        if path.extension().is_none_or(OsStr::is_empty) {
            path.set_extension(purpose.extensions()[0]);
        }
        if !purpose.takes(&path) {
            self.problem = Some(format!("End the name in .{}", purpose.extensions().join(" or .")));
        } else if path.symlink_metadata().is_ok() {
            (self.problem, self.replacing) = (Some(format!("{} exists already.", short_name(&path))), Some(path));
        } else {
            return Some(path);
        }
        None
    }
}
