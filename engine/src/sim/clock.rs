use super::time::STEP_SECONDS;

/// Turns frame times into whole simulation steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// In steps.
    owed: f64,
}

impl Clock {
    /// Beyond this the game slows down, so that one long frame does not cause the next.
    const MOST_STEPS: f64 = 4.0;

    /// How many steps a frame of this length runs.
    pub fn advance(&mut self, seconds: f64) -> usize {
        self.owed += seconds / STEP_SECONDS;
        let steps = self.owed.floor();
        self.owed -= steps;
        steps.min(Self::MOST_STEPS) as usize
    }

    /// How far the frame is between the last two steps.
    pub fn fraction(&self) -> f64 {
        self.owed
    }
}
