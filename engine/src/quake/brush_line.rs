//! Writes a brush as one statement: what most of its faces share, and then where each differs.

use std::fmt::Write;

use glam::DVec3;

use super::{
    solid::{MapSolid, is_axial},
    units::{rounded, spaced},
};
use crate::document::{ArgId, FaceRef, Flags, Kind, Side};

/// The keys of one face that are not at their defaults, each with its value as it is written.
pub type FaceKeys = Vec<(ArgId, String)>;

/// `faces` has an entry for each side of the solid, which is `None` if that is not drawn. `whole` holds the keys that
/// only a whole brush takes, and `flags` are those that every face has.
pub fn brush_line(solid: &MapSolid, faces: &[Option<FaceKeys>], flags: Flags, whole: &[(ArgId, String)]) -> String {
    let mut line = shape(solid);
    let drawn: Vec<&FaceKeys> = faces.iter().flatten().collect();
    let mut shared = shared_keys(&drawn);
    if drawn.is_empty() && !flags.is_empty() {
        shared.push((ArgId::Flags, flags.bits().to_string()));
    } else if !drawn.is_empty() && solid.is_box() {
        line += " uv=world";
    }
    for (id, value) in whole.iter().chain(&shared) {
        _ = write!(line, " {id}={value}");
    }
    if drawn.is_empty() {
        return line;
    }
    let normals: Vec<DVec3> = solid.sides.iter().map(|(_, side)| side.plane.normal).collect();
    for (normal, keys) in normals.iter().zip(faces) {
        let own = match keys {
            Some(keys) => differences(keys, &shared),
            None => vec![(ArgId::Flags, (flags | Flags::INVISIBLE).bits().to_string())],
        };
        if !own.is_empty() {
            let face = face_ref(*normal, &normals).to_string();
            own.iter().for_each(|(id, value)| _ = write!(line, " face{face}_{id}={value}"));
        }
    }
    line
}

fn shape(solid: &MapSolid) -> String {
    if solid.is_box() {
        let size = solid.bounds.size();
        return format!("add box {}  {}", spaced(solid.bounds.centre()), spaced(DVec3::new(size.x, size.z, size.y)));
    }
    format!("add hull {}", Vec::from_iter(solid.corners.iter().copied().map(spaced)).join("  "))
}

fn value_in(keys: &FaceKeys, id: ArgId) -> Option<&String> {
    keys.iter().find(|(own, _)| *own == id).map(|(_, value)| value)
}

/// For each key, the value that most faces have, unless more of them have none.
fn shared_keys(faces: &[&FaceKeys]) -> FaceKeys {
    let mut ids = Vec::new();
    for (id, _) in faces.iter().copied().flatten() {
        // A face that an editor adds later would inherit axes that need not span it.
        if !ids.contains(id) && ![ArgId::UAxis, ArgId::VAxis].contains(id) {
            ids.push(*id);
        }
    }
    let commonest = |id: ArgId| {
        let mut values: Vec<Option<&String>> = faces.iter().map(|keys| value_in(keys, id)).collect();
        values.sort_unstable();
        let longest_run = values.chunk_by(|a, b| a == b).rev().max_by_key(|run| run.len())?;
        Some((id, longest_run[0]?.clone()))
    };
    ids.into_iter().filter_map(commonest).collect()
}

fn differences(keys: &FaceKeys, shared: &FaceKeys) -> FaceKeys {
    let changed = keys.iter().filter(|(id, value)| value_in(shared, *id) != Some(value)).cloned();
    let lacking = shared.iter().filter(|(id, _)| value_in(keys, *id).is_none());
    let reset = lacking.filter_map(|(id, _)| Some((*id, Kind::Hull.schema().arg(*id)?.default.to_string())));
    changed.chain(reset).collect()
}

/// The shortest name that can mean no other face, even after its corners are rounded.
fn face_ref(normal: DVec3, all: &[DVec3]) -> FaceRef {
    let others = || all.iter().filter(|other| **other != normal);
    if is_axial(normal) && others().all(|other| other.dot(normal) < other.abs().max_element() - 0.01) {
        return FaceRef::Side(Side::facing(normal));
    }
    let nearest_other = others().map(|other| other.distance(normal)).fold(1.0, f64::min);
    let decimals = if nearest_other > 0.05 { 2 } else { 8 };
    FaceRef::Toward(normal.map(|number| rounded(number, decimals)))
}
