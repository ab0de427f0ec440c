//! A flag without the value that it needs, and a value without its flag. Either does nothing alone.

use glam::DVec3;

use super::{Finding, Written};
use crate::{
    document::{FaceRef, Value},
    problem::{Fault, Severity},
    world::{BrushKeys, Flags, SurfaceKeys},
};

struct Pairing {
    /// Any of them serves, and the first is the one to advise.
    flags: Flags,
    /// The keys that can give the value, the usual one first.
    keys: &'static [&'static str],
    has_value: fn(&SurfaceKeys) -> bool,
}

const PAIRINGS: [Pairing; 5] = [
    Pairing { flags: Flags::PAN_U, keys: &["panU", "pan"], has_value: |keys| keys.pan.x != 0.0 },
    Pairing { flags: Flags::PAN_V, keys: &["panV", "pan"], has_value: |keys| keys.pan.y != 0.0 },
    Pairing { flags: Flags::GLOW, keys: &["glow"], has_value: |keys| keys.glow != DVec3::ZERO },
    Pairing { flags: Flags::MASKED, keys: &["cutoff"], has_value: |keys| keys.cutoff > 0.0 },
    Pairing { flags: Flags::BLENDED, keys: &["alpha"], has_value: |keys| keys.alpha < 1.0 },
];

pub fn check(written: &Written, keys: &BrushKeys, findings: &mut Vec<Finding>) {
    if keys.is_fast() {
        return;
    }
    let faces = || keys.faces.iter().map(|(face, own)| (Some(*face), own));
    for pairing in &PAIRINGS {
        let has_flag = |keys: &SurfaceKeys| keys.flags.intersects(pairing.flags);
        // Half of a pair can be brush-wide, for the faces that give the other half.
        let serves_a_face = faces().any(|(_, own)| has_flag(own) && (pairing.has_value)(own));
        for (face, surface) in (!serves_a_face).then_some((None, &keys.whole)).into_iter().chain(faces()) {
            findings.extend(match (has_flag(surface), (pairing.has_value)(surface)) {
                (true, false) => lone_flag(written, pairing, face, surface),
                (false, true) => lone_value(written, pairing, face, surface),
                _ => None,
            });
        }
    }
}

fn lone_flag(written: &Written, pairing: &Pairing, face: Option<FaceRef>, surface: &SurfaceKeys) -> Option<Finding> {
    let span = written.statement.field_of(face, "flags")?.span.clone();
    let (name, flag) = (surface.flags & pairing.flags).iter_names().next()?;
    if Flags::BLENDED.contains(flag) && !has_only_solid_texels(written) {
        return None;
    }
    // Authors set both pan flags by habit, and mean it when they give one speed.
    let is_moving = PAIRINGS[..2].iter().any(|pan| surface.flags.intersects(pan.flags) && (pan.has_value)(surface));
    let severity = if is_moving && pairing.keys.contains(&"pan") { Severity::Info } else { Severity::Warning };
    let (key, without) = (pairing.keys[0], (surface.flags - flag).bits());
    let fault =
        Fault::new(severity, "flag-without-value", span, format!("the {name} flag does nothing without `{key}`"));
    let finding = written.finding(fault.hint(format!("give {key}=, or write flags={without}")));
    Some(
        finding
            .fixed_by_writing(format!("Clear {name}"), |line| line.set(face, "flags", Value::Number(without.into()))),
    )
}

fn lone_value(written: &Written, pairing: &Pairing, face: Option<FaceRef>, surface: &SurfaceKeys) -> Option<Finding> {
    let span = pairing.keys.iter().find_map(|key| written.statement.field_of(face, key))?.span.clone();
    let (name, flag) = pairing.flags.iter_names().next()?;
    let (key, with) = (pairing.keys[0], (surface.flags | flag).bits());
    let fault = Fault::warning("value-without-flag", span, format!("`{key}` does nothing without the {name} flag"));
    let finding = written.finding(fault.hint(format!("write flags={with}, or remove the value")));
    Some(finding.fixed_by_writing(format!("Set {name}"), |line| line.set(face, "flags", Value::Number(with.into()))))
}

/// A blended face needs no `alpha` if its image has its own, which cannot be told of one that is missing.
fn has_only_solid_texels(written: &Written) -> bool {
    let Written { world, line, .. } = written;
    let faces = world.brush(*line).into_iter().flat_map(|brush| brush.whole().faces());
    let blended = faces.map(|face| world.material(face)).filter(|material| material.flags.intersects(Flags::BLENDED));
    let has_all_its_art = !world.faults(*line).iter().any(|fault| fault.rule.ends_with("-asset"));
    has_all_its_art && blended.filter_map(|material| material.image.as_ref()).all(|image| image.is_solid())
}
