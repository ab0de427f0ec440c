//! Where a light with a `_surface` key stands: over each face that wears that texture, about every 128 units.

use glam::{DVec3, IVec3};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{
    brushes::BrushOutcome,
    contents::BrushContents,
    lights::MapLights,
    map::{MapBrush, MapEntity},
    solid::MapSolid,
    summary::{ImportSummary, Remark},
    units::{self, UNITS},
};
use crate::{
    geometry::{Aabb, Plane, Polygon, SpatialIndex},
    limits,
};

const SPACING: f64 = 128.0 / UNITS;
/// A face is not split to take off a strip narrower than this.
const LEAST_STRIP: f64 = 8.0 / UNITS;
/// A face with a solid this near in front of it is hidden.
const CONTACT: f64 = 0.01;

/// The place of one lamp, and the way that its face looks.
struct SurfaceSpot {
    position: DVec3,
    normal: DVec3,
}

struct LitFace<'a> {
    polygon: &'a Polygon,
    is_liquid: bool,
}

/// The faces that can carry lamps, and the brushes that can hide them.
#[derive(Default)]
pub struct LitSurfaces<'a> {
    by_texture: FxHashMap<&'a str, Vec<LitFace<'a>>>,
    /// Each with whether it is a liquid.
    solids: Vec<(&'a MapSolid, bool)>,
    index: SpatialIndex,
    /// How many more pieces of faces may be looked at.
    allowance: usize,
}

impl<'a> LitSurfaces<'a> {
    pub fn new(brushes: impl Iterator<Item = (&'a MapBrush<'a>, &'a BrushOutcome)>) -> Self {
        let mut surfaces = Self { allowance: limits::SURFACE_LIGHTS, ..Self::default() };
        for (brush, outcome) in brushes {
            let contents = BrushContents::of(brush);
            let BrushOutcome::Kept { solid, is_floor, .. } = outcome else { continue };
            let is_liquid = matches!(contents, BrushContents::Liquid(_));
            surfaces.solids.extend((is_liquid || *is_floor).then_some((solid, is_liquid)));
            for (face, polygon) in &solid.sides {
                surfaces
                    .by_texture
                    .entry(&brush.faces[*face].texture)
                    .or_default()
                    .push(LitFace { polygon, is_liquid });
            }
        }
        surfaces.index = SpatialIndex::new(surfaces.solids.iter().map(|(solid, _)| solid.bounds).enumerate());
        surfaces
    }

    /// One for most light entities, and one for each place of a light with a `_surface`.
    pub fn statements(&mut self, entity: &MapEntity, lights: &MapLights, summary: &mut ImportSummary) -> Vec<String> {
        let aim = lights.aim(entity);
        let Some(texture) = entity.text("_surface") else {
            return vec![lights.statement(entity, units::point(entity.origin()), aim)];
        };
        let Some(spots) = self.spots(entity, texture) else {
            let cause = format!("_surface {texture} (the limit is {} such lights)", limits::SURFACE_LIGHTS);
            summary.remark(Remark::Unreadable, cause);
            return Vec::new();
        };
        let statement = |SurfaceSpot { position, normal }| {
            let aim = entity.is_on("_surface_spotlight").then_some(normal).or(aim);
            lights.statement(entity, position.map(|number| units::rounded(number, 3)), aim)
        };
        spots.into_iter().map(statement).collect()
    }

    /// `None` if the map's lights of this kind pass their limit.
    fn spots(&mut self, light: &MapEntity, texture: &str) -> Option<Vec<SurfaceSpot>> {
        let offset = light.number("_surface_offset").filter(|offset| *offset != 0.0).unwrap_or(2.0) / UNITS;
        // A compiler merges the faces of one plane, so those in one cell share a lamp, on the largest of them.
        let mut largest = IndexMap::<[IVec3; 3], (Polygon, bool)>::new();
        for face in self.by_texture.get(&*texture.to_ascii_lowercase()).into_iter().flatten() {
            let mut pending = vec![face.polygon.clone()];
            while let Some(piece) = pending.pop() {
                if let Some(plane) = splitting_plane(piece.bounds()) {
                    pending.extend(<[_; 2]>::from(piece.split(&plane)).into_iter().flatten());
                    continue;
                }
                self.allowance = self.allowance.checked_sub(1)?;
                let (centre, Plane { normal, offset }) = (piece.centre(), piece.plane);
                if self.is_hidden(centre + normal * CONTACT, face.is_liquid) {
                    continue;
                }
                let cell = [(centre / SPACING).floor(), (normal * 8.0).round(), DVec3::splat(offset).round()];
                let cell = cell.map(|numbers| numbers.as_ivec3());
                if largest.get(&cell).is_none_or(|(other, _)| other.area() < piece.area()) {
                    largest.insert(cell, (piece, face.is_liquid));
                }
            }
        }
        let spots = largest.into_values().flat_map(|(piece, is_liquid)| {
            let normals = [piece.plane.normal].into_iter().chain(is_liquid.then_some(-piece.plane.normal));
            normals.map(move |normal| SurfaceSpot { position: piece.centre() + normal * offset, normal })
        });
        Some(spots.collect())
    }

    /// A liquid hides only the faces of liquids.
    fn is_hidden(&self, point: DVec3, is_of_liquid: bool) -> bool {
        self.index.touching(Aabb::of([point])).map(|at| self.solids[at]).any(|(solid, is_liquid)| {
            (is_of_liquid || !is_liquid) && solid.sides.iter().all(|(_, side)| side.plane.distance(point) < 0.0)
        })
    }
}

/// The line of the grid nearest to the middle of a face, if it cuts it.
fn splitting_plane(bounds: Aabb) -> Option<Plane> {
    let middle = (bounds.centre() / SPACING).round() * SPACING;
    let room = (middle - bounds.min).min(bounds.max - middle);
    (room.max_element() >= LEAST_STRIP).then(|| Plane::through(middle, DVec3::AXES[room.max_position()]))
}
