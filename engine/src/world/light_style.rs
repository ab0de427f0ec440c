//! How a light changes with time: its effect, its style and its switch.

use glam::Vec3;

use super::difficulty::Difficulties;
use crate::document::{ArgId, Kind, Statement};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Effect {
    #[default]
    None,
    Watery,
    Torch,
    Fire,
    Lamp,
}

impl Effect {
    /// By their numbers in a file.
    pub const ALL: [Self; 5] = [Self::None, Self::Watery, Self::Torch, Self::Fire, Self::Lamp];

    /// What it multiplies a colour by, after so many periods.
    pub(super) fn gain(self, time: f64) -> Vec3 {
        let wave = |rate: f64, phase: f64| libm::sin(rate * time + phase);
        let (tint, gain) = match self {
            Self::None => return Vec3::ONE,
            Self::Watery => ([0.8, 0.9, 1.2], 0.9 + 0.1 * wave(3.0, 0.0)),
            Self::Torch => ([1.0, 0.85, 0.6], 0.85 + 0.15 * wave(17.0, 0.0) * libm::cos(13.0 * time)),
            Self::Fire => {
                // The usual hash of shaders.
                let crackle =
                    (43758.5453 * libm::sin(127.1 * (4.0 * time + (10.0 * time).floor()) + 311.7)).rem_euclid(1.0);
                ([1.4, 0.7, 0.3], 0.7 + 0.3 * wave(5.0, 0.0) * wave(7.3, 1.2) + 0.2 * crackle)
            }
            Self::Lamp => ([1.1, 0.9, 0.7], 0.95 + 0.05 * wave(2.0, 1.5)),
        };
        Vec3::from(tint) * gain as f32
    }
}

/// A loop of letters, as in Quake: `a` is dark, `m` is normal, and `z` is about twice that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightStyle {
    steps: [u8; Self::LONGEST],
    length: u8,
}

impl LightStyle {
    pub const LONGEST: usize = 64;
    pub const STEADY: Self = Self { steps: [0; Self::LONGEST], length: 0 };
    const STEPS_A_SECOND: f64 = 10.0;

    /// `None` unless it is all letters, and not too long.
    pub fn new(letters: &str) -> Option<Self> {
        if letters.len() > Self::LONGEST || !letters.bytes().all(|letter| letter.is_ascii_alphabetic()) {
            return None;
        }
        let mut style = Self { length: letters.len() as u8, ..Self::STEADY };
        for (step, letter) in style.steps.iter_mut().zip(letters.bytes()) {
            *step = letter.to_ascii_lowercase() - b'a';
        }
        Some(style)
    }

    pub fn is_steady(&self) -> bool {
        self.length == 0
    }

    pub fn steps(&self) -> &[u8] {
        &self.steps[..self.length.into()]
    }

    pub(super) fn gain(&self, time: f64) -> f32 {
        let step = ((time * Self::STEPS_A_SECOND + 1e-6) as usize).checked_rem(self.length.into());
        step.map_or(1.0, |step| f32::from(self.steps[step]) / f32::from(b'm' - b'a'))
    }
}

/// The name by which lights or particle emitters are switched, as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SwitchName(pub u64);

impl SwitchName {
    pub fn new(name: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(name.as_bytes()))
    }

    /// For a light or a `ParticleEmitter`. Those that share a name are told apart if the game treats them apart.
    pub(super) fn of(statement: &Statement) -> Option<Self> {
        let name = statement.text(ArgId::Name);
        let difficulties = Difficulties::of(statement);
        let is_light = statement.kind() != Kind::ParticleEmitter;
        match difficulties {
            Difficulties::ALL if name.is_empty() => None,
            Difficulties::ALL if is_light => Some(Self::new(name)),
            // No name can hold a quote.
            _ => Some(Self::new(&format!("{name}\"{difficulties}\"{is_light}"))),
        }
    }

    /// A switch lists `(name, true)` once those of that name that start off are on, and `(name, false)` for the reverse.
    pub fn is_on(name: Option<Self>, starts_on: bool, switches: &[(Self, bool)]) -> bool {
        starts_on != name.is_some_and(|name| switches.contains(&(name, !starts_on)))
    }
}
