//! How a line dresses its brush and single faces.

use anyhow::Result;
use glam::{DVec2, DVec3};
use ozone_engine::{
    document::{FaceRef, LineWriter, Op, Side, Value},
    world::{BrushKeys, Flags, SurfaceKeys, upright_uv},
};

use super::{
    solid::{Solid, toward},
    tidy,
    transform::Transform,
};

/// Everything that dresses a surface, with slots turned into the names of their images.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub texture: String,
    pub is_world_aligned: bool,
    pub scale: DVec2,
    pub offset: DVec2,
    pub flags: Flags,
    pub pan: DVec2,
    pub alpha: f64,
    pub cutoff: f64,
    pub glow: DVec3,
    pub glow_scale: f64,
}

impl Look {
    fn of(keys: &SurfaceKeys, texture: String) -> Self {
        let SurfaceKeys { is_world_aligned, flags, pan, alpha, cutoff, glow, glow_scale, .. } = *keys;
        let (scale, offset) = (keys.uv_scale, keys.uv_offset);
        Self { texture, is_world_aligned, scale, offset, flags, pan, alpha, cutoff, glow, glow_scale }
    }

    fn values(&self) -> [(&'static str, Value<'_>); 13] {
        let number = |number| Value::Number(tidy(number));
        [
            ("tex", Value::Text(&self.texture)),
            ("uv", Value::Text(if self.is_world_aligned { "world" } else { "local" })),
            ("uvScaleU", number(self.scale.x)),
            ("uvScaleV", number(self.scale.y)),
            ("uvOffsetU", number(self.offset.x)),
            ("uvOffsetV", number(self.offset.y)),
            ("flags", number(self.flags.bits().into())),
            ("panU", number(self.pan.x)),
            ("panV", number(self.pan.y)),
            ("alpha", number(self.alpha)),
            ("cutoff", number(self.cutoff)),
            ("glow", Value::Vector(self.glow.map(tidy))),
            ("glowScale", number(self.glow_scale)),
        ]
    }
}

/// The name under which a line dresses one polygon: the one that it uses already, or else the plainest.
pub fn face_ref(line: &LineWriter, facet: DVec3) -> FaceRef {
    let facets: Vec<DVec3> = Solid::of(line).iter().flat_map(|s| s.shape.polygons()).map(|p| p.plane.normal).collect();
    let nearest = |direction: DVec3| facets.iter().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
    let means_it = |face: &FaceRef| matches!(face, FaceRef::Toward(direction) if nearest(*direction) == nearest(facet));
    let side = Side::facing(facet);
    let is_alone = facets.iter().filter(|other| Side::facing(**other) == side).count() <= 1;
    let used = line.statement().fields.iter().rev().filter_map(|field| field.face).find(means_it);
    used.unwrap_or(if is_alone { FaceRef::Side(side) } else { toward(facet) })
}

pub fn look_in(line: &LineWriter, face: Option<FaceRef>, tiles: &[String]) -> Look {
    let statement = line.statement();
    let keys = BrushKeys::of(&statement);
    let own = face.and_then(|face| keys.own(face));
    let in_force = own.unwrap_or(&keys.whole);
    let mut look = Look::of(in_force, String::new());
    let slot = in_force.asked_slot(&statement).and_then(|slot| tiles.get(slot - 1));
    look.texture = keys.path(own).map(|(path, _)| (*path).to_owned()).or(slot.cloned()).unwrap_or_default();
    look
}

/// Writes what `change` alters. A face's keys that only repeat the whole brush's are dropped.
pub fn restyle(
    line: &mut LineWriter,
    facet: Option<DVec3>,
    tiles: &[String],
    change: &impl Fn(&mut Look),
) -> Result<()> {
    let mut faces = vec![facet.map(|facet| face_ref(line, facet))];
    if facet.is_none() {
        faces.extend(BrushKeys::of(&line.statement()).faces.iter().map(|(face, _)| Some(*face)));
    }
    let wanted: Vec<Look> = faces.iter().map(|face| look_in(line, *face, tiles)).collect();
    for (face, mut look) in faces.into_iter().zip(wanted) {
        change(&mut look);
        for (index, (name, value)) in look.values().into_iter().enumerate() {
            let holds = |line: &LineWriter| look_in(line, face, tiles).values()[index].1 == value;
            if face.is_some() || !holds(line) {
                let mut plainer = line.clone();
                plainer.unset(face, name);
                if holds(&plainer) {
                    *line = plainer;
                } else if !holds(line) {
                    line.set(face, name, value)?;
                }
            }
        }
    }
    Ok(())
}

/// Transforms a line so that world-aligned textures travel with their faces.
pub fn transform_with_textures(line: &mut LineWriter, transform: Transform) -> Result<()> {
    let before = Solid::of(line).filter(|_| !matches!(transform, Transform::Scale { .. }));
    transform.apply(line)?;
    let Some(Solid { shape, placement, polygons }) = before else { return Ok(()) };
    let inward = if line.statement().op == Op::Sub { -1.0 } else { 1.0 };
    for polygon in polygons {
        let (normal, centre) = (polygon.plane.normal * inward, polygon.centre());
        let slip = upright_uv(normal, centre) - upright_uv(transform.linear() * normal, transform.point(centre));
        let facet = placement.direction_to_local(polygon.plane.normal);
        if !shape.is_curved(facet) {
            restyle(line, Some(facet), &[], &|look| {
                if look.is_world_aligned && slip.map(tidy) != DVec2::ZERO {
                    look.offset = (look.offset + slip * look.scale).map(|offset| tidy(offset).rem_euclid(1.0));
                }
            })?;
        }
    }
    Ok(())
}
