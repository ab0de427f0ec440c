//! Spreads input over frames. In one frame egui sees one click, and a dialog that a key opens takes no text until a
//! later one; without this, on a slow machine, what is typed after Ctrl+K would run as commands.

use std::collections::VecDeque;

use eframe::egui::{Event, Key};

/// A dialog is measured in its first frame and takes the focus in its second.
const FRAMES_TO_OPEN: u8 = 2;

#[derive(Default)]
pub struct InputPacer {
    waiting: VecDeque<Event>,
    rest: u8,
    /// While it is held it repeats, and the repeats must not pile up.
    last_chord: Option<Key>,
}

impl InputPacer {
    /// Leaves in `events` those that this frame is to have. Returns whether it needs another frame.
    pub fn admit(&mut self, events: &mut Vec<Event>) -> bool {
        self.waiting.extend(events.drain(..));
        self.rest = self.rest.saturating_sub(1);
        while self.rest == 0
            && let Some(event) = self.waiting.pop_front_if(|event| can_follow(event, events))
        {
            self.rest = match event {
                Event::PointerButton { pressed: true, .. } => 1,
                Event::PointerButton { .. } | Event::Key { key: Key::Enter | Key::Escape, pressed: true, .. } => {
                    FRAMES_TO_OPEN
                }
                Event::Key { key, pressed: true, modifiers, .. }
                    if modifiers.command && self.last_chord.replace(key) != Some(key) =>
                {
                    FRAMES_TO_OPEN
                }
                Event::Key { pressed: false, .. } => {
                    self.last_chord = None;
                    0
                }
                _ => 0,
            };
            events.push(event);
        }
        self.rest > 0 || !self.waiting.is_empty()
    }
}

/// A drag that begins and ends in one frame is none, and a press is for what the keys before it have brought up.
/// A key goes to the pane that the pointer is in, so it waits for a move before it.
fn can_follow(event: &Event, earlier: &[Event]) -> bool {
    match event {
        Event::PointerButton { pressed: false, .. } => earlier.is_empty(),
        Event::PointerButton { .. } => !earlier.iter().any(|event| matches!(event, Event::Key { .. })),
        Event::Key { pressed: true, .. } => !earlier.iter().any(|event| matches!(event, Event::PointerMoved(_))),
        _ => true,
    }
}
