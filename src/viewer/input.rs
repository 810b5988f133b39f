//! Feeds the window's events to frames in their order.
//!
//! imgui sees only the state of each key and button at the start of a frame. So a frame takes events up to the next
//! press or release and leaves the rest, and nothing is lost or reordered however slow frames are.

use std::collections::VecDeque;

use winit::event::{KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, ModifiersState, NamedKey};

use super::command::Command;

/// A trackpad's pixels that count as one notch of a wheel.
const NOTCH_PIXELS: f64 = 40.0;

/// imgui takes this many frames to move the keyboard's focus.
const FOCUS_FRAMES: u32 = 3;

/// What keys mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Keys {
    Shortcuts,
    /// A text field or the file picker has the keyboard.
    Text,
    /// The question about unsaved changes is open.
    Answers,
}

/// The input of one frame.
#[derive(Default)]
pub struct Batch {
    /// For imgui.
    pub events: Vec<WindowEvent>,
    pub commands: Vec<Command>,
    /// Notches of the wheel, rightward and upward. A trackpad gives fractions.
    pub scroll: [f64; 2],
    /// The logarithm of a pinch's magnification.
    pub pinch: f64,
}

#[derive(Default)]
pub struct Input {
    queue: VecDeque<WindowEvent>,
    modifiers: ModifiersState,
    /// Frames to wait while the keyboard passes to or from a text field.
    pause: u32,
}

impl Input {
    pub fn push(&mut self, event: WindowEvent) {
        self.queue.push_back(event);
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn next_batch(&mut self, keys: Keys) -> Batch {
        let (mut batch, typing) = (Batch::default(), keys == Keys::Text);
        if self.pause > 0 {
            self.pause -= 1;
            return batch;
        }
        while let Some(event) = self.queue.pop_front() {
            // Whether the event ends the batch, and whether it may move the keyboard's focus.
            let (mut last, mut moves_focus) = (false, false);
            match &event {
                // imgui must see the pointer's position a frame before the click.
                WindowEvent::MouseInput { .. } if !batch.events.is_empty() => {
                    self.queue.push_front(event);
                    break;
                }
                WindowEvent::MouseInput { state, .. } => (last, moves_focus) = (true, typing && !state.is_pressed()),
                WindowEvent::KeyboardInput { event: key, is_synthetic, .. } if key.state.is_pressed() && !typing => {
                    let command =
                        self.shortcut(key, keys).filter(|command| !is_synthetic && (!key.repeat || command.repeats()));
                    if let Some(command) = command {
                        self.pause = if matches!(command, Command::Choose(_)) { FOCUS_FRAMES } else { 0 };
                        batch.commands.push(command);
                        break;
                    }
                }
                WindowEvent::KeyboardInput { event: key, .. } => {
                    last = typing && (self.holds_control() || !matches!(key.logical_key, Key::Character(_)));
                    let ends = matches!(key.logical_key, Key::Named(NamedKey::Enter | NamedKey::Escape));
                    moves_focus = typing && ends && !key.state.is_pressed();
                }
                WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
                WindowEvent::MouseWheel { delta, .. } => {
                    let [right, up] = match *delta {
                        MouseScrollDelta::LineDelta(right, up) => [right, up].map(f64::from),
                        MouseScrollDelta::PixelDelta(pixels) => [pixels.x, pixels.y].map(|x| x / NOTCH_PIXELS),
                    };
                    batch.scroll = [batch.scroll[0] + right, batch.scroll[1] + up];
                }
                WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => batch.pinch += delta,
                WindowEvent::DroppedFile(path) => batch.commands.push(Command::Open(path.clone())),
                _ => {}
            }
            batch.events.push(event);
            if last {
                self.pause = if moves_focus { FOCUS_FRAMES } else { 0 };
                break;
            }
        }
        batch
    }

    /// Ctrl, or Command on macOS.
    fn holds_control(&self) -> bool {
        self.modifiers.control_key() || self.modifiers.super_key()
    }

    fn shortcut(&self, key: &KeyEvent, keys: Keys) -> Option<Command> {
        let name = match &key.logical_key {
            _ if self.modifiers.alt_key() => return None,
            Key::Character(text) => text.to_uppercase(),
            Key::Named(name) => format!("{name:?}"),
            _ => return None,
        };
        let name = if self.holds_control() { format!("Ctrl+{name}") } else { name };
        if keys == Keys::Answers { Command::answer_for_key(&name) } else { Command::for_key(&name) }
    }
}
