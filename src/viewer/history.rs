//! Undo and redo.

use drypoint::settings::Preparation;

/// The mesh operations that can be undone and redone.
#[derive(Default)]
pub struct History {
    pub past: Vec<Preparation>,
    pub future: Vec<Preparation>,
}

impl History {
    /// Notes that the model has gone from one preparation to another: by an undo, a redo or an edit.
    pub fn record(&mut self, from: Preparation, to: &Preparation) {
        if self.past.pop_if(|last| last == to).is_some() {
            self.future.push(from);
        } else {
            if self.future.pop_if(|next| next == to).is_none() {
                self.future.clear();
            }
            self.past.push(from);
        }
    }
}
