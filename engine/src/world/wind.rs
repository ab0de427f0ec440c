use glam::{DVec2, DVec3};

use crate::{
    document::{ArgId, Statement},
    geometry::Aabb,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WindZone {
    pub bounds: Aabb,
    direction: DVec2,
    strength: f64,
    frequency: f64,
}

/// How the top of a model leans.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sway {
    /// At its farthest, in the model's units.
    pub lean: DVec2,
    /// In radians a second.
    pub frequency: f64,
}

impl WindZone {
    pub(super) fn new(statement: &Statement) -> Self {
        Self {
            bounds: Aabb::of(statement.corners()),
            direction: DVec2::new(statement.number(ArgId::Dx), statement.number(ArgId::Dy)).normalize_or_zero(),
            strength: statement.number(ArgId::Strength),
            frequency: statement.number(ArgId::Freq),
        }
    }

    /// The mean of the zones around a point, each counting by its strength.
    pub(super) fn sway_at(zones: &[Self], point: DVec3) -> Sway {
        let around = || zones.iter().filter(|zone| zone.strength > 0.0 && zone.bounds.contains(point));
        let strength: f64 = around().map(|zone| zone.strength).sum();
        let direction = around().map(|zone| zone.direction * zone.strength).sum::<DVec2>().normalize_or_zero();
        let frequency = around().map(|zone| zone.frequency * zone.strength / strength).sum();
        // Real worlds give strengths of 0.3 and of 7, and at neither should a tree lie down.
        Sway { lean: direction * 2.0 * strength / (1.0 + strength), frequency }
    }
}
