//! Which keys run which action.

use std::sync::Arc;

use ozone_engine::settings::Settings;

use super::{ACTIONS, ActionEntry, Chord, EditorAction, KeyPress};
use crate::{input::Modifiers, view::ScreenDirection};

/// The chords of each action, in the order of the table. It is cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Keymap(Arc<[Vec<Chord>]>);

fn chords(text: &str) -> Result<Vec<Chord>, String> {
    text.split_whitespace().map(str::parse).collect()
}

impl Default for Keymap {
    fn default() -> Self {
        Self(ACTIONS.iter().map(|entry| chords(&entry.default_keys).unwrap_or_default()).collect())
    }
}

impl Keymap {
    pub fn load(settings: &Settings) -> Self {
        let mut keymap = Self::default();
        for entry in ACTIONS.iter() {
            match settings.get::<String>("Keys", &entry.name).map(|text| chords(&text)) {
                Some(Ok(chords)) => _ = keymap.bind(entry.action, chords),
                Some(Err(cause)) => log::warn!("[Keys] {}: {cause}; using the default", entry.name),
                None => {}
            }
        }
        keymap
    }

    /// Only what differs from the defaults, or did.
    pub fn store(&self, settings: &mut Settings) {
        for ((entry, chords), default) in self.iter().zip(Self::default().0.iter()) {
            if chords != default || settings.get::<String>("Keys", &entry.name).is_some() {
                settings.set("Keys", &entry.name, chords.iter().map(Chord::to_string).collect::<Vec<_>>().join(" "));
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static ActionEntry, &[Chord])> {
        ACTIONS.iter().zip(self.0.iter().map(Vec::as_slice))
    }

    /// The first of an action's chords, as a keyboard shows it.
    pub fn caption(&self, action: EditorAction) -> String {
        let chords = self.iter().find(|(entry, _)| entry.action == action).map(|(_, chords)| chords);
        chords.and_then(<[Chord]>::first).map(Chord::caption).unwrap_or_default()
    }

    pub fn action(&self, chord: &Chord) -> Option<EditorAction> {
        self.iter().find(|(_, chords)| chords.iter().any(|own| own.is(chord))).map(|(entry, _)| entry.action)
    }

    /// A chord runs one action. Returns the one that has lost a chord to this, if any.
    pub fn bind(&mut self, action: EditorAction, chords: Vec<Chord>) -> Option<EditorAction> {
        let loser = chords.iter().filter_map(|chord| self.action(chord)).find(|other| *other != action);
        for (entry, own) in ACTIONS.iter().zip(Arc::make_mut(&mut self.0)) {
            own.retain(|chord| !chords.iter().any(|taken| taken.is(chord)));
            if entry.action == action {
                own.clone_from(&chords);
            }
        }
        loser
    }

    /// Flying keys go by their position, whatever modifiers are held.
    pub fn flying_direction(&self, key: KeyPress) -> Option<ScreenDirection> {
        let unmodified = KeyPress { modifiers: Modifiers::default(), ..key };
        if let Some(EditorAction::Fly(direction)) = self.action(&unmodified.chord(true)) {
            Some(direction)
        } else {
            None
        }
    }

    pub fn action_of(&self, key: KeyPress) -> Option<EditorAction> {
        let by_letter = self.action(&key.chord(false));
        let is_moved_sign = key.letter != key.position && key.letter.len() > 1;
        if by_letter.is_some() || !is_moved_sign {
            return by_letter;
        }
        // Some layouts need Shift for a sign that has a key of its own on others.
        let unshifted = KeyPress { modifiers: Modifiers { shift: false, ..key.modifiers }, ..key };
        self.action(&key.chord(true)).or_else(|| self.action(&unshifted.chord(false)))
    }
}
