//! The ramps that all art takes its colours from. Shadows lean cool and highlights warm.

use glam::{DVec3, U8Vec3};

/// Dark, middle and light.
#[derive(Clone, Copy)]
pub struct Ramp(pub [[u8; 3]; 3]);

// The highland
pub const STONE: Ramp = Ramp([[36, 34, 38], [136, 127, 112], [222, 212, 186]]);
pub const SLATE: Ramp = Ramp([[20, 24, 34], [84, 96, 112], [178, 188, 194]]);
pub const SAND: Ramp = Ramp([[64, 48, 40], [178, 152, 110], [242, 226, 186]]);
pub const EARTH: Ramp = Ramp([[28, 22, 20], [112, 88, 62], [190, 164, 122]]);
pub const WOOD: Ramp = Ramp([[26, 18, 16], [114, 78, 46], [200, 158, 100]]);
pub const MOSS: Ramp = Ramp([[18, 30, 20], [80, 104, 44], [170, 182, 88]]);
pub const PINE: Ramp = Ramp([[8, 22, 22], [44, 82, 52], [136, 164, 84]]);
pub const STRAW: Ramp = Ramp([[46, 38, 20], [150, 132, 62], [232, 214, 136]]);
pub const WATER: Ramp = Ramp([[10, 34, 50], [44, 108, 122], [204, 236, 228]]);
pub const AZURE: Ramp = Ramp([[10, 14, 42], [40, 70, 148], [136, 178, 232]]);
pub const GOLD: Ramp = Ramp([[52, 28, 14], [194, 140, 46], [255, 238, 164]]);

// The foundry
pub const CLAY: Ramp = Ramp([[36, 20, 22], [136, 70, 50], [210, 144, 102]]);
pub const SOOT: Ramp = Ramp([[10, 9, 12], [62, 55, 54], [146, 132, 120]]);
pub const IRON: Ramp = Ramp([[16, 16, 20], [96, 92, 90], [206, 200, 186]]);
pub const RUST: Ramp = Ramp([[30, 16, 12], [122, 64, 32], [206, 132, 66]]);
pub const TOMB: Ramp = Ramp([[18, 24, 24], [102, 110, 96], [192, 196, 168]]);
pub const BONE: Ramp = Ramp([[44, 32, 24], [178, 160, 124], [246, 238, 210]]);
pub const CRIMSON: Ramp = Ramp([[34, 8, 16], [140, 30, 32], [226, 104, 78]]);
pub const FIRE: Ramp = Ramp([[120, 20, 6], [250, 132, 24], [255, 246, 184]]);

// The spire
pub const HULL: Ramp = Ramp([[32, 36, 58], [152, 160, 178], [240, 244, 246]]);
pub const INDIGO: Ramp = Ramp([[8, 8, 20], [56, 60, 96], [150, 162, 204]]);
pub const STEEL: Ramp = Ramp([[14, 16, 24], [102, 112, 128], [222, 230, 236]]);
pub const CYAN: Ramp = Ramp([[4, 34, 70], [36, 190, 230], [228, 255, 255]]);
pub const VIOLET: Ramp = Ramp([[26, 8, 58], [152, 72, 226], [250, 224, 255]]);
pub const LIME: Ramp = Ramp([[8, 40, 14], [92, 206, 56], [236, 255, 190]]);

// Creatures and their leavings
pub const ROT: Ramp = Ramp([[28, 26, 30], [140, 144, 116], [226, 222, 186]]);
pub const SCALES: Ramp = Ramp([[8, 26, 24], [58, 122, 78], [190, 214, 128]]);
pub const HIDE: Ramp = Ramp([[40, 18, 20], [164, 96, 64], [238, 186, 134]]);
pub const BRUISE: Ramp = Ramp([[22, 12, 40], [122, 70, 138], [232, 176, 200]]);
pub const BLOOD: Ramp = Ramp([[50, 4, 12], [216, 32, 40], [255, 204, 176]]);
pub const SAPPHIRE: Ramp = Ramp([[8, 12, 64], [44, 104, 244], [204, 232, 255]]);
pub const HAZARD: Ramp = Ramp([[52, 34, 8], [216, 170, 28], [255, 238, 140]]);
pub const VERDIGRIS: Ramp = Ramp([[6, 30, 26], [32, 140, 104], [170, 236, 196]]);
pub const PALLOR: Ramp = Ramp([[44, 30, 44], [176, 164, 164], [250, 244, 232]]);

pub const WHITE: Ramp = Ramp([[0; 3], [128; 3], [255; 3]]);

impl Ramp {
    /// For a `tone` from 0 to 1. Channels run to 255.
    pub fn blend(self, tone: f64) -> DVec3 {
        let [dark, middle, light] = self.0.map(|colour| U8Vec3::from(colour).as_dvec3());
        let along = 2.0 * tone.clamp(0.0, 1.0);
        if along < 1.0 { dark.lerp(middle, along) } else { middle.lerp(light, along - 1.0) }
    }
}
