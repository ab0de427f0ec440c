//! Which keys run which action.

use ozone_engine::settings::Settings;

use super::{ACTIONS, Action, Chord, Entry, KeyPress};
use crate::{Editor, tools::Modifiers};

/// The chords of each action, in the order of the table.
#[derive(Clone, Debug, PartialEq)]
pub struct Keymap(Vec<Vec<Chord>>);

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
        for ((entry, chords), default) in self.iter().zip(Self::default().0) {
            if chords != default || settings.get::<String>("Keys", &entry.name).is_some() {
                settings.set("Keys", &entry.name, chords.iter().map(Chord::to_string).collect::<Vec<_>>().join(" "));
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static Entry, &[Chord])> {
        ACTIONS.iter().zip(self.0.iter().map(Vec::as_slice))
    }

    /// The first of an action's chords, as a keyboard shows it.
    pub fn caption(&self, action: Action) -> String {
        let chords = self.iter().find(|(entry, _)| entry.action == action).map(|(_, chords)| chords);
        chords.and_then(<[Chord]>::first).map(Chord::caption).unwrap_or_default()
    }

    pub fn action(&self, chord: &Chord) -> Option<Action> {
        self.iter().find(|(_, chords)| chords.iter().any(|own| own.is(chord))).map(|(entry, _)| entry.action)
    }

    /// A chord runs one action. Returns the one that has lost a chord to this, if any.
    pub fn bind(&mut self, action: Action, chords: Vec<Chord>) -> Option<Action> {
        let loser = chords.iter().filter_map(|chord| self.action(chord)).find(|other| *other != action);
        for (entry, own) in ACTIONS.iter().zip(&mut self.0) {
            own.retain(|chord| !chords.iter().any(|taken| taken.is(chord)));
            if entry.action == action {
                own.clone_from(&chords);
            }
        }
        loser
    }
}

impl Editor {
    pub fn key(&mut self, key: KeyPress, is_down: bool) {
        let unmodified = KeyPress { modifiers: Modifiers::default(), ..key };
        match self.keymap.action(&unmodified.chord(true)) {
            Some(Action::Fly(way)) if !is_down => _ = self.tools.flying.remove(&way),
            Some(Action::Fly(way)) if !key.modifiers.ctrl => _ = self.tools.flying.insert(way),
            _ if is_down => {
                // Some layouts need Shift for a sign that has a key of its own on others.
                let unshifted = KeyPress { modifiers: Modifiers { shift: false, ..key.modifiers }, ..key };
                let is_sign = key.letter != key.position && key.letter.len() > 1;
                let chords =
                    [Some(key.chord(false)), is_sign.then(|| key.chord(true)), is_sign.then(|| unshifted.chord(false))];
                chords
                    .iter()
                    .flatten()
                    .find_map(|chord| self.keymap.action(chord))
                    .into_iter()
                    .for_each(|a| self.run(a));
            }
            _ => {}
        }
    }
}
