//! The few ramps that all textures take their colours from. Shadows lean cool and highlights warm.

use glam::{DVec3, U8Vec3};

/// Dark, middle and light.
#[derive(Clone, Copy)]
pub struct Ramp([[u8; 3]; 3]);

pub const STONE: Ramp = Ramp([[38, 36, 42], [134, 126, 114], [216, 206, 182]]);
pub const SLATE: Ramp = Ramp([[22, 26, 36], [88, 98, 112], [178, 186, 190]]);
pub const SAND: Ramp = Ramp([[70, 54, 46], [180, 154, 112], [242, 226, 186]]);
pub const CLAY: Ramp = Ramp([[44, 24, 28], [142, 76, 56], [212, 148, 106]]);
pub const WOOD: Ramp = Ramp([[28, 20, 20], [114, 80, 50], [198, 158, 102]]);
pub const MOSS: Ramp = Ramp([[20, 32, 26], [78, 104, 50], [164, 178, 92]]);
pub const PINE: Ramp = Ramp([[10, 22, 24], [44, 80, 54], [122, 156, 88]]);
pub const WATER: Ramp = Ramp([[12, 34, 54], [46, 108, 126], [186, 226, 218]]);
pub const CRIMSON: Ramp = Ramp([[34, 12, 22], [128, 32, 38], [204, 88, 68]]);
pub const FIRE: Ramp = Ramp([[132, 40, 16], [246, 166, 56], [255, 248, 208]]);

impl Ramp {
    const SHADES: f64 = 24.0;

    /// One of a fixed number of shades, for a `tone` from 0 to 1.
    pub fn shade(self, tone: f64) -> [u8; 3] {
        self.blend((tone * Self::SHADES).round() / Self::SHADES).round().as_u8vec3().to_array()
    }

    pub fn blend(self, tone: f64) -> DVec3 {
        let [dark, middle, light] = self.0.map(|colour| U8Vec3::from(colour).as_dvec3());
        let along = 2.0 * tone.clamp(0.0, 1.0);
        if along < 1.0 { dark.lerp(middle, along) } else { middle.lerp(light, along - 1.0) }
    }
}

pub const SKY: Ramp = Ramp([[52, 76, 134], [122, 142, 182], [244, 196, 150]]);
pub const CLOUD: Ramp = Ramp([[96, 96, 132], [198, 164, 162], [255, 226, 186]]);
pub const HAZE: Ramp = Ramp([[70, 78, 110], [128, 126, 150], [196, 172, 160]]);
