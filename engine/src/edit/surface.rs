//! The texture, alignment and flags that a line gives its brush and single faces.

use anyhow::Result;
use glam::{DVec2, DVec3};

use super::{
    WORLD_UV,
    face_keys::{is_between_sides, toward},
    lock::TextureKeeper,
    solid::BrushGeometry,
    tidy,
    transform::Transform,
};
use crate::{
    assets::Assets,
    document::{ArgId, FaceRef, LineWriter, Side, Statement, Value},
    world::{BrushKeys, Flags, SurfaceKeys},
};

/// All the attributes of a surface, with slots turned into the names of their images.
#[derive(Clone, Debug, PartialEq)]
pub struct FaceAttributes {
    pub texture: String,
    pub is_world_aligned: bool,
    /// They beat `is_world_aligned`, unless they are zero.
    pub axes: [DVec3; 2],
    pub degrees: f64,
    pub scale: DVec2,
    pub offset: DVec2,
    pub flags: Flags,
    pub pan: DVec2,
    pub alpha: f64,
    pub cutoff: f64,
    pub glow: DVec3,
    pub glow_scale: f64,
    /// Images that belong with the texture, or empty.
    pub fullbright: String,
    pub frames: String,
    pub frames_a_second: f64,
    pub warp: f64,
    pub min_light: f64,
}

impl FaceAttributes {
    fn of(keys: &SurfaceKeys, texture: String) -> Self {
        let SurfaceKeys { is_world_aligned, flags, pan, alpha, cutoff, glow, glow_scale, .. } = *keys;
        let scale = keys.uv_scale;
        let offset = keys.uv_offset;
        let axes = keys.uv_axes;
        let degrees = keys.uv_degrees;
        let path = |key: &Option<(&str, _)>| key.as_ref().map_or_else(String::new, |(path, _)| (*path).to_owned());
        Self {
            texture,
            is_world_aligned,
            axes,
            degrees,
            scale,
            offset,
            flags,
            pan,
            alpha,
            cutoff,
            glow,
            glow_scale,
            fullbright: path(&keys.fullbright),
            frames: path(&keys.frames),
            frames_a_second: keys.frames_a_second,
            warp: keys.warp,
            min_light: keys.min_light,
        }
    }

    pub fn has_axes(&self) -> bool {
        !self.axes.contains(&DVec3::ZERO)
    }

    /// Upright in the world, or else stretched with the brush.
    pub fn align(&mut self, to_world: bool) {
        self.is_world_aligned = to_world;
        self.axes = [DVec3::ZERO; 2];
        self.degrees = 0.0;
    }

    /// Those of the old texture would be drawn over a new one.
    fn drop_stale_images(&mut self, before: &Self) {
        for (image, old) in [(&mut self.fullbright, &before.fullbright), (&mut self.frames, &before.frames)] {
            if self.texture != before.texture && image == old {
                image.clear();
            }
        }
    }

    pub(super) fn values(&self) -> [(ArgId, Value<'_>); 21] {
        let number = |number| Value::Number(tidy(number));
        [
            (ArgId::Tex, Value::Text(&self.texture)),
            (ArgId::Uv, Value::Text(if self.is_world_aligned { WORLD_UV } else { "local" })),
            (ArgId::UAxis, Value::Vector(self.axes[0])),
            (ArgId::VAxis, Value::Vector(self.axes[1])),
            (ArgId::UvRot, number(self.degrees)),
            (ArgId::UvScaleU, number(self.scale.x)),
            (ArgId::UvScaleV, number(self.scale.y)),
            (ArgId::UvOffsetU, number(self.offset.x)),
            (ArgId::UvOffsetV, number(self.offset.y)),
            (ArgId::Flags, number(self.flags.bits().into())),
            (ArgId::PanU, number(self.pan.x)),
            (ArgId::PanV, number(self.pan.y)),
            (ArgId::Alpha, number(self.alpha)),
            (ArgId::Cutoff, number(self.cutoff)),
            (ArgId::Glow, Value::Vector(self.glow.map(tidy))),
            (ArgId::GlowScale, number(self.glow_scale)),
            (ArgId::Fullbright, Value::Text(&self.fullbright)),
            (ArgId::Frames, Value::Text(&self.frames)),
            (ArgId::Fps, number(self.frames_a_second)),
            (ArgId::Warp, number(self.warp)),
            (ArgId::MinLight, number(self.min_light)),
        ]
    }
}

/// The name under which a line gives keys to one polygon: the one that it uses already, or else the plainest.
pub fn face_ref(line: &LineWriter, facet: DVec3) -> FaceRef {
    let facets: Vec<DVec3> =
        BrushGeometry::of(line).iter().flat_map(|s| s.shape.polygons()).map(|p| p.plane.normal).collect();
    let nearest = |direction: DVec3| facets.iter().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
    let means_it = |face: &FaceRef| matches!(face, FaceRef::Toward(direction) if nearest(*direction) == nearest(facet));
    let side = Side::facing(facet);
    let is_alone = facets.iter().filter(|other| Side::facing(**other) == side).count() <= 1;
    let used = line.statement().fields.iter().rev().filter_map(|field| field.face).find(means_it);
    used.unwrap_or(if is_alone && !is_between_sides(facet) { FaceRef::Side(side) } else { toward(facet) })
}

/// The images of the tileset's slots, by name.
pub fn tile_names(assets: &Assets) -> Vec<String> {
    assets.tileset().iter().map(|(file, _)| format!("oztex/tileset/{}", file.name())).collect()
}

pub fn attributes_in(line: &LineWriter, face: Option<FaceRef>, tiles: &[String]) -> FaceAttributes {
    let statement = line.statement();
    attributes_of(&statement, &BrushKeys::of(&statement), face, tiles)
}

fn attributes_of(statement: &Statement, keys: &BrushKeys, face: Option<FaceRef>, tiles: &[String]) -> FaceAttributes {
    let own = face.and_then(|face| keys.own(face));
    let in_force = own.unwrap_or(&keys.whole);
    let mut attributes = FaceAttributes::of(in_force, String::new());
    let slot = in_force.asked_slot(statement).and_then(|slot| tiles.get(slot - 1));
    attributes.texture = keys.path(own).map(|(path, _)| (*path).to_owned()).or(slot.cloned()).unwrap_or_default();
    attributes
}

/// Writes what `change` alters. A face's keys that only repeat the whole brush's are dropped.
pub fn change_attributes(
    line: &mut LineWriter,
    facet: Option<DVec3>,
    tiles: &[String],
    change: &impl Fn(&mut FaceAttributes),
) -> Result<()> {
    let mut faces = vec![facet.map(|facet| face_ref(line, facet))];
    if facet.is_none() {
        faces.extend(BrushKeys::of(&line.statement()).faces.iter().map(|(face, _)| Some(*face)));
    }
    let old = line.clone();
    let statement = old.statement();
    let keys = BrushKeys::of(&statement);
    let mut changed_for_all = Vec::new();
    for face in faces {
        let before = attributes_of(&statement, &keys, face, tiles);
        let mut attributes = before.clone();
        change(&mut attributes);
        attributes.drop_stale_images(&before);
        let values = attributes.values();
        let mut changed = Vec::from_iter((0..values.len()).filter(|index| values[*index] != before.values()[*index]));
        if face.is_none() {
            changed_for_all.clone_from(&changed);
        } else if !changed.is_empty() && keys.faces.iter().all(|(known, _)| Some(*known) != face) {
            // With its first key of its own, a face loses those of its side.
            changed.extend(0..values.len());
        } else {
            changed.extend(changed_for_all.iter().filter(|index| values[**index] == before.values()[**index]));
        }
        for index in changed {
            let (name, value) = values[index];
            let holds = |line: &LineWriter| attributes_in(line, face, tiles).values()[index].1 == value;
            let mut plainer = line.clone();
            plainer.unset(face, name);
            if holds(&plainer) {
                *line = plainer;
            } else if !holds(line) {
                line.set(face, name, value)?;
            }
        }
    }
    Ok(())
}

/// Transforms a line under texture lock.
pub fn transform_with_textures(line: &mut LineWriter, transform: Transform, assets: &Assets) -> Result<()> {
    TextureKeeper { assets, is_locked: true }.transform(line, transform)
}
