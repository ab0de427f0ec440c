//! Switches that take one system out of the frame to show what it costs. They are never saved.

use std::fmt;

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum)]
#[value(rename_all = "lower")]
pub enum System {
    Lights,
    Particles,
    Props,
    Pawns,
    Fx,
    Skinning,
    Sky,
    Portals,
    Glow,
    Postfx,
    Overlays,
    Grid,
    Hud,
    Cull,
    Batching,
    Buried,
    Merge,
    Occlusion,
    Spans,
    Lod,
    Prepass,
    Shadows,
    Scroll,
    Lazy,
    Multidraw,
    Rings,
    Lean,
    Fetch,
    Lighting,
    Textures,
}

impl System {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    fn bit(self) -> u32 {
        1 << self as u32
    }
}

impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().iter().try_for_each(|value| f.pad(value.get_name()))
    }
}

/// By default every system is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Switches {
    off: u32,
}

impl Switches {
    pub fn all_but(systems: &[System]) -> Self {
        systems.iter().fold(Self::default(), |switches, system| switches.without(*system))
    }

    pub fn on(self, system: System) -> bool {
        self.off & system.bit() == 0
    }

    pub fn set(&mut self, system: System, on: bool) {
        self.off = if on { self.off & !system.bit() } else { self.off | system.bit() };
    }

    #[must_use]
    pub fn without(mut self, system: System) -> Self {
        self.set(system, false);
        self
    }

    /// The systems that are off, as `--bench-disable` takes them.
    pub fn disabled(self) -> String {
        System::all().filter(|system| !self.on(*system)).map(|system| system.to_string()).collect::<Vec<_>>().join(",")
    }
}
