//! Texture lock: the faces of a brush that is moved or reshaped keep their texels.

use anyhow::Result;
use glam::{DAffine3, DVec2, DVec3};

use super::{alignment::lay_tiles, face_keys::FaceKeyTable, solid, tile::TextureTile, transform::Transform};
use crate::{
    assets::Assets,
    document::{ArgId, Kind, LineWriter, Statement},
    geometry::{EPSILON, Plane, Polygon},
    world::{Brush, Shape, UvMapping, UvProjection},
};

/// A line could not hold keys for more faces.
pub const MOST_LOCKED_FACES: usize = 600;
/// The cosine between the normals of parallel faces.
pub(super) const PARALLEL: f64 = 0.99999;
pub(super) const SAME_PLANE: f64 = 0.002;
/// Free axes smear a texture when the cosine between their plane and the face's is below this.
const SMEARED: f64 = 0.5;

/// Changes brushes, and keeps their textures in place if the lock is on.
///
/// Without the lock it still saves those that the change would spoil: a primitive's own mapping when that becomes a
/// hull, and free axes that come to lie across their face.
#[derive(Clone, Copy)]
pub struct TextureKeeper<'a> {
    pub assets: &'a Assets,
    pub is_locked: bool,
}

/// A face as it was, put where the change has taken it.
struct FormerFace {
    index: usize,
    plane: Plane,
    tile: TextureTile,
    corners: Vec<(DVec3, DVec2)>,
    mapping: UvMapping,
    has_image: bool,
}

impl TextureKeeper<'_> {
    pub fn transform(self, line: &mut LineWriter, transform: Transform) -> Result<()> {
        let is_rigid = matches!(transform, Transform::Move(_) | Transform::Turn { .. });
        if is_rigid && !(self.is_locked && may_slip(&line.statement())) {
            return transform.apply(line);
        }
        let old = line.clone();
        transform.apply(line)?;
        self.carry(&old, line, transform.affine())
    }

    /// For a change that moves no point of a face within that face, such as a clip or a pull.
    pub fn reshape(self, line: &mut LineWriter, reshape: impl FnOnce(&mut LineWriter) -> Result<()>) -> Result<()> {
        let old = line.clone();
        reshape(line)?;
        self.carry(&old, line, DAffine3::IDENTITY)
    }

    /// A face that stays in its plane keeps its texels in place. One that tilts keeps them at its corners.
    pub fn move_corners(self, line: &mut LineWriter, grabbed: &[DVec3], offset: DVec3) -> Result<()> {
        let old = line.clone();
        solid::move_corners(line, grabbed, offset)?;
        let is_grabbed = |corner: DVec3| grabbed.iter().any(|point| point.abs_diff_eq(corner, EPSILON));
        self.follow(&old, line, DAffine3::IDENTITY, Some(&|corner| corner + offset * f64::from(is_grabbed(corner))))
    }

    /// Each face of `to` shows what the parallel face of `from` showed before `change`. Any other continues the nearest.
    pub fn carry(self, from: &LineWriter, to: &mut LineWriter, change: DAffine3) -> Result<()> {
        self.follow(from, to, change, None)
    }

    fn follow(
        self,
        from: &LineWriter,
        to: &mut LineWriter,
        change: DAffine3,
        move_corner: Option<&dyn Fn(DVec3) -> DVec3>,
    ) -> Result<()> {
        if change == DAffine3::IDENTITY && from == to {
            return Ok(());
        }
        let brush_of = |line: &LineWriter| {
            Brush::detached(line.text(), self.assets).filter(|brush| brush.whole().len() <= MOST_LOCKED_FACES)
        };
        let Some((before, mut after)) = brush_of(from).zip(brush_of(to)) else { return Ok(()) };
        let former = former_faces(&before, change, move_corner);
        let polygons = Vec::from_iter(after.whole().faces().iter().map(|face| face.polygon.clone()));
        let sources = Vec::from_iter(polygons.iter().map(|own| source_of(own, &former, move_corner.is_some())));

        // A face that has tilted far is known by its corners, and not by its normal.
        if let Some(old_keys) = move_corner.and_then(|_| FaceKeyTable::if_any(from)) {
            let mut keys = FaceKeyTable::of(to);
            for (face, source) in keys.0.iter_mut().zip(&sources) {
                if let Some((former, _)) = source {
                    face.tokens.clone_from(&old_keys.0[former.index].tokens);
                }
            }
            keys.write(to)?;
            after = brush_of(to).unwrap_or(after);
        }

        let is_hull = matches!(after.shape(), Shape::Hull { .. });
        let is_lost = |face: &FormerFace| is_hull && face.has_image && face.mapping.projection == UvProjection::Local;
        let tile_for = |(polygon, source): (&Polygon, Option<(&FormerFace, TextureTile)>)| {
            let own = after.mapping_of_polygon(polygon.plane.normal);
            let is_smeared = matches!(own.surface.uv.projection, UvProjection::Axes { u, v }
                if u.cross(v).normalize_or_zero().dot(polygon.plane.normal).abs() < SMEARED);
            if let Some((face, tile)) = source {
                // A cylinder that is made wider has no flat face on which a texture could stay.
                let has_swollen = own.is_curved() && change == DAffine3::IDENTITY;
                return (self.is_locked && !has_swollen || is_lost(face) || is_smeared).then_some(tile);
            }
            let nearest = nearest(&former, polygon.plane.normal)?;
            let is_upright = |mapping: &UvMapping| matches!(mapping.projection, UvProjection::World { .. });
            let suits = is_upright(&nearest.mapping)
                && is_upright(&own.surface.uv)
                && nearest.mapping.scale.abs() == own.surface.uv.scale.abs();
            (is_hull && nearest.has_image && !suits).then(|| nearest.tile.folded(nearest.plane, polygon.plane))
        };
        let tiles = Vec::from_iter(polygons.iter().zip(sources).map(tile_for));
        lay_tiles(to, &after, &tiles)
    }
}

/// Whether any of its textures is fixed in the world.
pub(crate) fn may_slip(statement: &Statement) -> bool {
    statement.kind() == Kind::Hull
        || statement.fields.iter().any(|field| matches!(field.arg.id, ArgId::Uv | ArgId::UAxis))
}

fn former_faces(brush: &Brush, change: DAffine3, move_corner: Option<&dyn Fn(DVec3) -> DVec3>) -> Vec<FormerFace> {
    let normal_map = change.matrix3.inverse().transpose();
    let former = |(index, polygon): (usize, &Polygon)| {
        let tile = TextureTile::of(brush, polygon)?;
        let surface = brush.mapping_of_polygon(polygon.plane.normal).surface;
        let corners = move_corner.iter().flat_map(|moved| polygon.points.iter().map(|at| (moved(*at), tile.uv(*at))));
        let normal = (normal_map * polygon.plane.normal).normalize();
        Some(FormerFace {
            index,
            plane: Plane::through(change.transform_point3(polygon.centre()), normal),
            tile: tile.copy_at(polygon.centre()).transformed(change),
            corners: corners.collect(),
            mapping: surface.uv,
            has_image: surface.material.image.is_some(),
        })
    };
    brush.whole().faces().iter().map(|face| &face.polygon).enumerate().filter_map(former).collect()
}

fn nearest(faces: &[FormerFace], normal: DVec3) -> Option<&FormerFace> {
    faces.iter().max_by(|a, b| a.plane.normal.dot(normal).total_cmp(&b.plane.normal.dot(normal)))
}

/// The face that a polygon was, and where its texture now lies. `None` for a new face.
fn source_of<'a>(
    polygon: &Polygon,
    faces: &'a [FormerFace],
    by_corners: bool,
) -> Option<(&'a FormerFace, TextureTile)> {
    let normal = polygon.plane.normal;
    let parallel = nearest(faces, normal).filter(|face| face.plane.normal.dot(normal) > PARALLEL);
    let is_in_place = parallel.is_some_and(|face| face.plane.distance(polygon.centre()).abs() < SAME_PLANE);
    let by_its_corners = || {
        let shared = |face: &'a FormerFace| {
            face.corners
                .iter()
                .copied()
                .filter(|(at, _)| polygon.points.iter().any(|own| own.abs_diff_eq(*at, EPSILON)))
        };
        let face = faces.iter().max_by_key(|face| shared(face).count()).filter(|face| shared(face).count() >= 3)?;
        Some((face, TextureTile::through(shared(face), normal)?))
    };
    let tilted = if by_corners && !is_in_place { by_its_corners() } else { None };
    tilted.or(parallel.map(|face| (face, face.tile)))
}
