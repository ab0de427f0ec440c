//! A pickup inside a solid or over a void.

use glam::DVec3;
use rayon::prelude::*;

use super::{Finding, Subject, Written};
use crate::{audit::spawn::Spawn, document::Kind, problem::Severity};

pub const PICKUP_SIZE: DVec3 = DVec3::ONE;

pub fn check(subject: &Subject) -> Vec<Finding> {
    let pickups: Vec<&Written> = subject.all(&[Kind::Pickup]).collect();
    let findings = pickups.into_par_iter().filter_map(|pickup| {
        // Its point is its centre. Half sunk into a floor it can still be seen and taken.
        let spawn = Spawn::of(subject, pickup, DVec3::Z * PICKUP_SIZE.z / 2.0, PICKUP_SIZE);
        spawn.over_void(Severity::Warning, "pickup-over-void").or_else(|| spawn.sunk("pickup-in-solid"))
    });
    findings.collect()
}
