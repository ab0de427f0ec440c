use serde::{Deserialize, Serialize};

/// The simulation's only source of chance. A save holds its state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SeededRandom(u64);

impl Default for SeededRandom {
    fn default() -> Self {
        Self(1)
    }
}

impl SeededRandom {
    /// From -1 to 1.
    pub fn signed(&mut self) -> f64 {
        let mut generator = fastrand::Rng::with_seed(self.0);
        let value = f64::from(generator.i32(..)) / -f64::from(i32::MIN);
        self.0 = generator.get_seed();
        value
    }
}
