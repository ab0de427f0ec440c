//! How a weapon's attack looks. None of it changes what happens in the game.

use glam::{DVec3, Vec3};

use super::{DefinitionReader, gun::Gun};

/// Of sizes and strengths, as a multiple of the usual.
const LARGEST_SCALE: f64 = 4.0;
const LARGEST_KICK: f64 = 90.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlashShape {
    /// Petals of flame about a tongue of it.
    Star,
    /// A ball of fire, and smoke.
    Fireball,
    /// Rings that widen along the shot.
    Rings,
    /// Smoke alone.
    Smoke,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeaponStyle {
    /// How far the model is thrown: hundredths of a unit back, and degrees upward and clockwise.
    pub kick: DVec3,
    /// Seconds until it is back.
    pub recovery: f64,
    /// Degrees by which a shot shakes the view.
    pub shake: f64,
    pub flash: FlashShape,
    pub flash_size: f64,
    pub flash_colour: Vec3,
    /// Of the spent case that it throws out, if it does.
    pub casing_colour: Option<Vec3>,
    /// Seconds from the shot until it does.
    pub casing_delay: f64,
    /// Of the sparks and the mark where a hitscan or a swing meets a solid.
    pub impact_size: f64,
}

impl WeaponStyle {
    pub const FLAME: Vec3 = Vec3::new(1.0, 0.62, 0.22);

    pub(super) fn read(reader: &DefinitionReader) -> Self {
        let scale = |key, usual| reader.number_or(key, usual).min(LARGEST_SCALE);
        let gun = Gun::read(reader);
        let usual_kick = DVec3::new(2.8, 3.4, -0.8) * reader.number_or("recoil", 2.0).min(5.0);
        let flash = match reader.text("flash").map(str::to_lowercase).as_deref() {
            Some("fireball") => FlashShape::Fireball,
            Some("rings") => FlashShape::Rings,
            Some("smoke") => FlashShape::Smoke,
            Some("none") => FlashShape::None,
            _ => FlashShape::Star,
        };
        Self {
            kick: reader
                .vector("viewmodel_kick")
                .map_or(usual_kick, |kick| kick.as_dvec3().clamp_length_max(LARGEST_KICK)),
            recovery: reader.number_or("viewmodel_recovery", 0.22).max(0.01),
            shake: scale("view_shake", 0.0),
            flash,
            flash_size: scale("flash_size", if gun.pellets > 1 { 1.5 } else { 1.0 }),
            flash_colour: reader.colour("flash_color").unwrap_or(if gun.colour == Gun::TRACER {
                Self::FLAME
            } else {
                gun.colour
            }),
            casing_colour: reader.colour("casing_color"),
            casing_delay: reader.number_or("casing_delay", 0.0),
            impact_size: scale("impact_size", 1.0),
        }
    }
}
