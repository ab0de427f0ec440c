//! A flag without the value that it needs, and a value without its flag. Either does nothing alone.

use glam::DVec3;

use super::{Finding, SourceLine};
use crate::{
    document::{ArgId, FaceRef, Value},
    problem::{Fault, Severity},
    world::{BrushKeys, Flags, SurfaceKeys},
};

struct FlagPairing {
    /// Any of them serves, and the first is the one to advise.
    flags: Flags,
    /// The keys that can give the value, the usual one first.
    keys: &'static [ArgId],
    has_value: fn(&SurfaceKeys) -> bool,
}

const PAN_U: FlagPairing =
    FlagPairing { flags: Flags::PAN_U, keys: &[ArgId::PanU, ArgId::Pan], has_value: |keys| keys.pan.x != 0.0 };
const PAN_V: FlagPairing =
    FlagPairing { flags: Flags::PAN_V, keys: &[ArgId::PanV, ArgId::Pan], has_value: |keys| keys.pan.y != 0.0 };
const PAIRINGS: [FlagPairing; 5] = [
    PAN_U,
    PAN_V,
    FlagPairing { flags: Flags::GLOW, keys: &[ArgId::Glow], has_value: |keys| keys.glow != DVec3::ZERO },
    FlagPairing { flags: Flags::MASKED, keys: &[ArgId::Cutoff], has_value: |keys| keys.cutoff > 0.0 },
    FlagPairing { flags: Flags::BLENDED, keys: &[ArgId::Alpha], has_value: |keys| keys.alpha < 1.0 },
];

pub fn check(parsed: &SourceLine, keys: &BrushKeys, findings: &mut Vec<Finding>) {
    if keys.is_fast() {
        return;
    }
    let faces = || keys.faces.iter().map(|(face, own)| (Some(*face), own));
    for pairing in &PAIRINGS {
        let has_flag = |keys: &SurfaceKeys| keys.flags.intersects(pairing.flags);
        // Half of a pair can be brush-wide, for the faces that give the other half.
        let serves_a_face = faces().any(|(_, own)| has_flag(own) && (pairing.has_value)(own));
        let whole = (!serves_a_face).then_some((None, &keys.whole));
        for (face, surface) in whole.into_iter().chain(faces()) {
            findings.extend(match (has_flag(surface), (pairing.has_value)(surface)) {
                (true, false) => lone_flag(parsed, pairing, face, surface),
                (false, true) => lone_value(parsed, pairing, face, surface),
                _ => None,
            });
        }
    }
}

fn lone_flag(
    parsed: &SourceLine,
    pairing: &FlagPairing,
    face: Option<FaceRef>,
    surface: &SurfaceKeys,
) -> Option<Finding> {
    let span = parsed.statement.field_of(face, ArgId::Flags)?.span.clone();
    let (name, flag) = (surface.flags & pairing.flags).iter_names().next()?;
    if Flags::BLENDED.contains(flag) && !has_only_solid_texels(parsed) {
        return None;
    }
    // Authors set both pan flags by habit, and mean it when they give one speed.
    let is_moving = [PAN_U, PAN_V].iter().any(|pan| surface.flags.intersects(pan.flags) && (pan.has_value)(surface));
    let severity = if is_moving && pairing.keys.contains(&ArgId::Pan) { Severity::Info } else { Severity::Warning };
    let key = pairing.keys[0];
    let without = (surface.flags - flag).bits();
    let fault =
        Fault::new(severity, "flag-without-value", span, format!("the {name} flag does nothing without `{key}`"));
    let finding = parsed.finding(fault.hint(format!("give {key}=, or write flags={without}")));
    Some(
        finding.fixed_by_writing(format!("Clear {name}"), |line| {
            line.set(face, ArgId::Flags, Value::Number(without.into()))
        }),
    )
}

fn lone_value(
    parsed: &SourceLine,
    pairing: &FlagPairing,
    face: Option<FaceRef>,
    surface: &SurfaceKeys,
) -> Option<Finding> {
    let span = pairing.keys.iter().find_map(|key| parsed.statement.field_of(face, *key))?.span.clone();
    let (name, flag) = pairing.flags.iter_names().next()?;
    let key = pairing.keys[0];
    let with = (surface.flags | flag).bits();
    let fault = Fault::warning("value-without-flag", span, format!("`{key}` does nothing without the {name} flag"));
    let finding = parsed.finding(fault.hint(format!("write flags={with}, or remove the value")));
    Some(
        finding
            .fixed_by_writing(format!("Set {name}"), |line| line.set(face, ArgId::Flags, Value::Number(with.into()))),
    )
}

/// A blended face needs no `alpha` if its image has its own, which cannot be told of one that is missing.
fn has_only_solid_texels(parsed: &SourceLine) -> bool {
    let SourceLine { world, line, .. } = parsed;
    let faces = world.brush(*line).into_iter().flat_map(|brush| brush.whole().faces());
    let blended = faces.map(|face| world.material(face)).filter(|material| material.flags.intersects(Flags::BLENDED));
    let has_all_its_art = !world.faults(*line).iter().any(|fault| fault.rule.ends_with("-asset"));
    has_all_its_art && blended.filter_map(|material| material.image.as_ref()).all(|image| image.is_solid())
}
