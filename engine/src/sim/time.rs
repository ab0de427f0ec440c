//! The fixed step, and values that change with it.

use serde::{Deserialize, Serialize};

pub const STEP_SECONDS: f64 = 1.0 / 60.0;
/// A timer has run out when it is this near to zero, since sixtieths do not add up exactly.
pub const TIMER_EPSILON: f64 = 1e-9;

/// Takes a step off a timer, and says whether it has run out.
pub fn count_down(seconds: &mut f64) -> bool {
    let left = *seconds - STEP_SECONDS;
    *seconds = if left > TIMER_EPSILON { left } else { 0.0 };
    *seconds == 0.0
}

/// Adds a step to the time since something, if that has happened.
pub fn count_up(since: &mut Option<f64>) {
    if let Some(seconds) = since {
        *seconds += STEP_SECONDS;
    }
}

/// A value before the last step and after it. Drawing blends the two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[T; 2]", into = "[T; 2]")]
pub struct Interpolated<T: Copy> {
    pub previous: T,
    pub current: T,
}

impl<T: Copy> Interpolated<T> {
    pub fn step_to(&mut self, next: T) {
        self.previous = self.current;
        self.current = next;
    }
}

impl<T: Copy> From<[T; 2]> for Interpolated<T> {
    fn from([previous, current]: [T; 2]) -> Self {
        Self { previous, current }
    }
}

impl<T: Copy> From<Interpolated<T>> for [T; 2] {
    fn from(value: Interpolated<T>) -> Self {
        [value.previous, value.current]
    }
}

/// An animation that a script's `play_clip` has started.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(String, f64)", into = "(String, f64)")]
pub struct ScriptedClip {
    pub name: String,
    pub seconds: f64,
}

impl ScriptedClip {
    const LENGTH_SECONDS: f64 = 1.0;

    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), seconds: 0.0 }
    }

    /// Runs it for a step, and removes it at its end.
    pub fn advance(playing: &mut Option<Self>) {
        if let Some(clip) = playing {
            clip.seconds += STEP_SECONDS;
            if clip.seconds > Self::LENGTH_SECONDS {
                *playing = None;
            }
        }
    }
}

impl From<(String, f64)> for ScriptedClip {
    fn from((name, seconds): (String, f64)) -> Self {
        Self { name, seconds }
    }
}

impl From<ScriptedClip> for (String, f64) {
    fn from(clip: ScriptedClip) -> Self {
        (clip.name, clip.seconds)
    }
}
