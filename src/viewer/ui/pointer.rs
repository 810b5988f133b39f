//! What the mouse and the trackpad do over the pictures.

use std::sync::Arc;

use drypoint::Model;
use drypoint::program::{Layout, Look};
use imgui::{MouseButton, MouseCursor, Ui};
use nalgebra::{Point3, Vector2};

use crate::viewer::input::Batch;
use crate::viewer::layout::{Rect, Source, Tile};
use crate::viewer::navigate::Navigator;
use crate::viewer::state::State;
use crate::viewer::subject::pixel;

/// Degrees for a drag as long as the font is high.
const TURN_PER_EM: f64 = 6.0;
/// The logarithm of the magnification for one notch of the wheel.
const ZOOM_PER_NOTCH: f64 = 0.15;
/// The share of the picture that one notch pans by.
const PAN_PER_NOTCH: f32 = 0.05;

/// A press that moves no farther than this is a click.
const CLICK_PIXELS: f32 = 3.0;

#[derive(Clone)]
enum Drag {
    /// Around this point.
    Orbit(Point3<f64>),
    /// Keeping this point under the pointer.
    Pan(Point3<f64>),
    Light,
    /// The section's plane, from where this model has it, and from this place.
    Section(Arc<Model>, [f32; 2]),
    Wipe,
}

pub struct Pointer {
    /// With the picture that it began in.
    drag: Option<(Drag, Rect)>,
    /// Where the left button went down, while the pointer has stayed there.
    click: Option<[f32; 2]>,
    /// Where it last was in a picture, in shares of its width and height.
    pub focus: [f32; 2],
}

impl Default for Pointer {
    fn default() -> Self {
        Self { drag: None, click: None, focus: [0.5; 2] }
    }
}

impl Pointer {
    pub fn follow(&mut self, ui: &Ui, state: &mut State, tiles: &[Tile], batch: &Batch) {
        let io = ui.io();
        self.click.take_if(|[x, y]| (io.mouse_pos[0] - *x).hypot(io.mouse_pos[1] - *y) > CLICK_PIXELS);
        if let Some((_, picture)) = self.drag.take_if(|_| !ui.is_any_mouse_down()) {
            self.click.take().into_iter().for_each(|place| state.pick(picture.shares(place)));
        }
        if let Some((drag, picture)) = self.drag.clone() {
            if io.mouse_delta != [0.0; 2] {
                let degrees = io.mouse_delta.map(|pixels| TURN_PER_EM * f64::from(pixels / ui.current_font_size()));
                continue_drag(drag, state, picture.shares(io.mouse_pos), degrees);
            }
            return;
        }
        let Some(tile) = tiles.iter().find(|tile| !io.want_capture_mouse && tile.shown.contains(io.mouse_pos)) else {
            return;
        };
        let place = tile.whole.shares(io.mouse_pos);
        self.focus = place;
        let on_wipe = state.document.layout() == Some(Layout::Wipe)
            && (io.mouse_pos[0] - tiles[1].shown.min()[0]).abs() < ui.current_font_size();
        if on_wipe {
            ui.set_mouse_cursor(Some(MouseCursor::ResizeEW));
        }
        let left = ui.is_mouse_clicked(MouseButton::Left);
        if left || ui.is_mouse_clicked(MouseButton::Right) || ui.is_mouse_clicked(MouseButton::Middle) {
            if let (Source::Pane(pane), false) = (tile.source, on_wipe) {
                state.document.select(pane);
            }
            let cut = state.subject.as_ref().map(|subject| Arc::clone(&subject.model));
            let cut = cut.filter(|model| model.section_normal().is_some());
            let drag = if left && on_wipe {
                Some(Drag::Wipe)
            } else if let Some(model) = cut.filter(|_| left && (io.key_alt || (io.key_ctrl && io.key_shift))) {
                // The view is pinned, or it would be framed anew for each cut.
                Navigator::new(state.document.framing(), &model).store(state.document.framing());
                Some(Drag::Section(model, place))
            } else if left && (io.key_ctrl || io.key_super) {
                Some(Drag::Light)
            } else if ui.is_mouse_double_clicked(MouseButton::Left) {
                state.navigate(|navigator| navigator.pan(navigator.anchor(place), [0.5; 2]));
                None
            } else if left && !io.key_shift {
                state.navigate(|navigator| Drag::Orbit(navigator.pivot()))
            } else {
                state.navigate(|navigator| Drag::Pan(navigator.anchor(place)))
            };
            self.click = matches!(drag, Some(Drag::Orbit(_))).then_some(io.mouse_pos);
            self.drag = drag.map(|drag| (drag, tile.whole));
        }
        let zoom = batch.pinch + ZOOM_PER_NOTCH * batch.scroll[1];
        if io.key_shift && batch.scroll != [0.0; 2] {
            let to = [0, 1].map(|axis| place[axis] + PAN_PER_NOTCH * batch.scroll[axis] as f32);
            state.navigate(|navigator| navigator.pan(navigator.anchor(place), to));
        } else if zoom != 0.0 {
            state.navigate(|navigator| navigator.zoom(navigator.anchor(place), zoom.exp()));
        }
    }
}

/// Follows the pointer to a place in the picture; `degrees` is how far it has just moved.
fn continue_drag(drag: Drag, state: &mut State, place: [f32; 2], degrees: [f64; 2]) {
    match drag {
        Drag::Orbit(pivot) => _ = state.navigate(|navigator| navigator.drag(pivot, degrees)),
        Drag::Pan(anchor) => _ = state.navigate(|navigator| navigator.pan(anchor, place)),
        Drag::Wipe => state.document.comparison().wipe = f64::from(place[0] - 0.5).clamp(-0.5, 0.5),
        Drag::Section(model, start) => {
            let Navigator { camera, size, .. } = Navigator::new(state.document.framing(), &model);
            let moved = Vector2::from_fn(|axis, _| f64::from(place[axis] - start[axis]) * f64::from(size[axis]));
            let normal = camera.pose.rotation * model.section_normal().unwrap_or_default();
            // The plane follows the pointer. One that faces the eye comes nearer as the pointer goes down.
            let way =
                if normal.xy().norm() > 0.3 { Vector2::new(normal.x, -normal.y) } else { Vector2::y() * normal.z };
            let section = model.section_moved(moved.dot(&way) / way.norm_squared() * pixel(&camera, size));
            state.notice = format!("Section: {}", section.as_deref().unwrap_or_default());
            state.document.scene.settings.preparation.section = section;
        }
        Drag::Light => {
            let settings = &mut state.document.scene.settings;
            let Some(Ok(look)) = state.subject.as_ref().map(|subject| Look::new(settings, &subject.model)) else {
                return;
            };
            let azimuth = (look.light.angles[0] + degrees[0] + 180.0).rem_euclid(360.0) - 180.0;
            let elevation = (look.light.angles[1] - degrees[1]).clamp(-90.0, 90.0);
            (settings.drawing.light_azimuth, settings.drawing.light_elevation) = (Some(azimuth), Some(elevation));
            let unlit = look.shading == drypoint::settings::Shading::None;
            let hint = if unlit { ". It shows once the surface has a shading, under Style." } else { "" };
            state.notice = format!("Light: {azimuth:.0}° right, {elevation:.0}° up{hint}");
        }
    }
}
