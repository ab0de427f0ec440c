//! Particles that are thrown from a point. Each one's place follows from its age, so nothing is simulated.

use glam::DVec3;

use crate::random::{seeded, stray};

/// From 0 to nearly 1, fast at first. It is two thirds of the way after `seconds`.
pub fn eased(age: f64, seconds: f64) -> f64 {
    1.0 - (-age / seconds).exp()
}

pub struct Particle {
    pub position: DVec3,
    pub velocity: DVec3,
    /// From 0 to 1, and the same all its life.
    pub pick: f64,
}

#[derive(Clone, Copy)]
pub struct Spray {
    pub at: DVec3,
    /// Most go this way.
    pub direction: DVec3,
    /// When it began, in the game's seconds.
    pub time: f64,
    pub now: f64,
}

impl Spray {
    pub fn age(self) -> f64 {
        (self.now - self.time).max(0.0)
    }

    /// From 1 at its start to 0 after `seconds`.
    pub fn left(self, seconds: f64) -> f64 {
        (1.0 - self.age() / seconds).max(0.0)
    }

    pub fn pick(self) -> f64 {
        seeded(self.at, self.time).f64()
    }

    pub fn particles(self, count: usize, speed: f64, gravity: f64) -> impl Iterator<Item = Particle> {
        let mut random = seeded(self.at, self.time + speed);
        let pull = DVec3::NEG_Z * gravity;
        // They have a head start, or the first frame would show nothing.
        let age = self.age() + 0.015;
        (0..count).map(move |_| {
            let thrown = (self.direction * 0.7 + stray(&mut random) * 0.8 + DVec3::Z * 0.3) * speed;
            let position = self.at + thrown * age + pull * age * age / 2.0;
            Particle { position, velocity: thrown + pull * age, pick: random.f64() }
        })
    }
}
