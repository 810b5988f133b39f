//! The user's commands, with their menus and keys.

use std::path::PathBuf;

use drypoint::program::{Layout, Size};

/// What a file is chosen for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Open,
    SaveScene,
    SaveCamera,
    Export,
}

/// What to do with a scene's unsaved changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Save,
    Discard,
    Cancel,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Show the file picker.
    Choose(Purpose),
    /// A mesh, a scene or a camera.
    Open(PathBuf),
    SaveScene(PathBuf),
    SaveCamera(PathBuf),
    Export {
        path: PathBuf,
        size: Size,
        all_panes: bool,
    },
    CopyCommandLine,
    Quit,
    /// Answer the question about unsaved changes.
    Answer(Answer),
    Undo,
    Redo,
    /// Add the picked part to the setting of this name, or take it out.
    Mark(&'static str),
    ShowAll,
    NextMethod,
    NextStyle,
    /// Multiply the detail.
    Detail(f64),
    ResetView,
    /// From this azimuth and elevation.
    LookFrom([f64; 2]),
    /// By these degrees.
    Turn([f64; 2]),
    Orthographic,
    Spin,
    Walk,
    Freeze,
    /// Cut the model through its middle, or make it whole again.
    Section,
    Magnifier,
    Panel,
    Compare,
    FourPanes,
    /// Change to this layout, or from it back to panes.
    Arrange(Layout),
    NextPane,
    Pipeline,
    Fit,
    Help,
    /// Close a message or the help, or stop loading.
    Dismiss,
}

pub struct Action {
    pub label: &'static str,
    pub key: &'static str,
    pub command: Command,
}

const fn action(label: &'static str, key: &'static str, command: Command) -> Action {
    Action { label, key, command }
}

pub const MENUS: &[(&str, &[Action])] = &[
    (
        "File",
        &[
            action("Open…", "Ctrl+O", Command::Choose(Purpose::Open)),
            action("Save scene…", "Ctrl+S", Command::Choose(Purpose::SaveScene)),
            action("Save camera…", "Ctrl+K", Command::Choose(Purpose::SaveCamera)),
            action("Export picture…", "Ctrl+E", Command::Choose(Purpose::Export)),
            action("Copy command line", "Ctrl+C", Command::CopyCommandLine),
            action("Quit", "Q", Command::Quit),
        ],
    ),
    (
        "Edit",
        &[
            action("Undo mesh operation", "Ctrl+Z", Command::Undo),
            action("Redo mesh operation", "Ctrl+Y", Command::Redo),
            action("Next method", "M", Command::NextMethod),
            action("Next style", "S", Command::NextStyle),
            action("More detail", "+", Command::Detail(1.25)),
            action("Less detail", "-", Command::Detail(0.8)),
        ],
    ),
    (
        "View",
        &[
            action("Reset", "R", Command::ResetView),
            action("Front", "1", Command::LookFrom([0.0, 0.0])),
            action("Side", "2", Command::LookFrom([90.0, 0.0])),
            action("Top", "3", Command::LookFrom([0.0, 90.0])),
            action("Orthographic", "O", Command::Orthographic),
            action("Turntable", "Space", Command::Spin),
            action("Walk", "G", Command::Walk),
            action("Freeze the lines", "L", Command::Freeze),
            action("Section", "K", Command::Section),
            action("Magnifier", "Z", Command::Magnifier),
            action("Panel", "Tab", Command::Panel),
        ],
    ),
    (
        "Parts",
        &[
            action("Hide the picked part", "X", Command::Mark("hide")),
            action("Isolate it", "I", Command::Mark("isolate")),
            action("See through it", "T", Command::Mark("see-through")),
            action("Show all", "A", Command::ShowAll),
        ],
    ),
    (
        "Compare",
        &[
            action("Comparison mode", "C", Command::Compare),
            action("Four panes", "4", Command::FourPanes),
            action("Wipe", "W", Command::Arrange(Layout::Wipe)),
            action("Difference", "D", Command::Arrange(Layout::Difference)),
            action("Select the next pane", "N", Command::NextPane),
            action("Fit τ and λ", "F", Command::Fit),
            action("Hybrid pipeline", "P", Command::Pipeline),
        ],
    ),
    ("Help", &[action("Shortcuts", "H", Command::Help)]),
];

pub const ANSWERS: &[Action] = &[
    action("Save", "Enter", Command::Answer(Answer::Save)),
    action("Discard", "D", Command::Answer(Answer::Discard)),
    action("Cancel", "Escape", Command::Answer(Answer::Cancel)),
];

impl Command {
    /// The answer that a key gives.
    pub fn answer_for_key(key: &str) -> Option<Self> {
        ANSWERS.iter().find(|action| action.key == key).map(|action| action.command.clone())
    }

    /// The command for a key, written as the menus write it.
    pub fn for_key(key: &str) -> Option<Self> {
        const STEP: f64 = 15.0;
        match key {
            "Escape" => Some(Self::Dismiss),
            "?" | "F1" => Self::for_key("H"),
            "=" => Self::for_key("+"),
            "Ctrl+Q" => Some(Self::Quit),
            "ArrowLeft" => Some(Self::Turn([-STEP, 0.0])),
            "ArrowRight" => Some(Self::Turn([STEP, 0.0])),
            "ArrowUp" => Some(Self::Turn([0.0, -STEP])),
            "ArrowDown" => Some(Self::Turn([0.0, STEP])),
            _ => MENUS
                .iter()
                .flat_map(|menu| menu.1)
                .find(|action| action.key == key)
                .map(|action| action.command.clone()),
        }
    }

    /// Whether holding its key should repeat it.
    pub fn repeats(&self) -> bool {
        matches!(self, Self::Turn(_) | Self::Detail(_))
    }
}
