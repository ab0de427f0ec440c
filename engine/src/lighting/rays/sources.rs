//! The parts of a world from which blocks are made, when a ray first comes near them.

use super::{
    block::{Block, Volume, VolumeShape},
    builder::BlockBuilder,
    heightfield::Heightfield,
};
use crate::{
    stamp::Stamp,
    world::{Brush, ChunkKey, Face, ObjectId, Pass, Prop, Shape, World},
};

/// A brush no larger than this is a lamp's fitting even if it does not glow.
const SMALL_FITTING: f64 = 2.0;
/// Testing a point against this many is quicker than a ray.
const FEW_TRIANGLES: usize = 128;

#[derive(Clone)]
pub enum BlockSource {
    Chunk(ChunkKey),
    /// A heightmap, and one of its tiles.
    Terrain(ObjectId, usize),
    /// In the model's own space, so that all props which look alike share it.
    Model(Box<Prop>),
    MovingBrush(ObjectId),
}

/// Equal for sources that give the same block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum BlockKey {
    Chunk(Stamp),
    Terrain(Stamp, usize),
    Model {
        model: Stamp,
        image: Option<Stamp>,
    },
    /// With the stamp of its chunk.
    MovingBrush(ObjectId, Stamp),
}

impl BlockSource {
    pub fn build(&self, world: &World) -> Block {
        let mut builder = BlockBuilder::default();
        match self {
            Self::Chunk(key) => {
                let brushes = world.cells_in(&world.chunks()[key]);
                brushes.filter(|brush| brush.is_fixed()).for_each(|brush| add_brush(&mut builder, world, brush));
            }
            Self::MovingBrush(id) => {
                world.brush(*id).into_iter().for_each(|brush| add_brush(&mut builder, world, brush))
            }
            Self::Terrain(id, tile) => {
                let terrain = world.terrain(*id).expect("a block goes with its heightmap");
                let [first, last] = terrain.tile_corners(*tile);
                if terrain.material().is_opaque() {
                    let heightfield = Heightfield::new(terrain.clone(), first, last);
                    let material = Some(terrain.tile_material(*tile)).filter(|material| material.is_opaque());
                    return BlockBuilder::of_heightfield(material.unwrap_or(terrain.material()), heightfield);
                }
                let triangles = terrain.triangles_between(first, last);
                let placed =
                    triangles.map(|corners| (corners.map(|at| terrain.vertex(at)), corners.map(|at| terrain.uv(at))));
                builder.add_triangles(terrain.material(), placed);
            }
            Self::Model(prop) => add_model(&mut builder, prop),
        }
        builder.finish()
    }
}

fn add_brush(builder: &mut BlockBuilder, world: &World, brush: &Brush) {
    // It stands for the sky, which is not a lamp.
    if matches!(brush.shape(), Shape::Skybox { .. }) {
        return;
    }
    let (bounds, owner) = (brush.bounds(), brush.id().index() as u32);
    let own = &brush.surface().material;
    let is_plain = brush.is_upright_box() && !brush.is_cut() && !brush.is_divided() && brush.surfaces().count() == 1;
    let is_box = is_plain && own.is_opaque() && own.casts_shadow() && !glows(brush);
    // The faces of one cell enclose nothing. `Occluders` asks the world what is inside a divided brush.
    let mut is_closed = brush.shape().has_volume() && !brush.is_divided();
    let first = builder.primitive_count();
    if is_box {
        builder.add_box(bounds, own, owner);
    } else {
        // A copy makes its polygons without the world's keeping them.
        for face in brush.clone().carved().faces() {
            is_closed &= add_face(builder, world, face, !own.is_shadowless, owner);
        }
    }
    if is_closed {
        let shape = match first..builder.primitive_count() {
            _ if is_box => VolumeShape::Box,
            faces if !brush.is_cut() && faces.len() <= FEW_TRIANGLES => VolumeShape::Convex(faces),
            _ => VolumeShape::Any,
        };
        builder.add_volume(bounds, Volume { owner, shape, is_fitting: is_fitting(brush) });
    }
}

fn glows(brush: &Brush) -> bool {
    brush.surfaces().any(|surface| BlockBuilder::glows(&surface.material))
}

/// Whether a lamp inside it shines out.
pub fn is_fitting(brush: &Brush) -> bool {
    glows(brush) && !brush.is_cut() || brush.bounds().size().max_element() <= SMALL_FITTING
}

/// Returns whether it stops all light.
fn add_face(builder: &mut BlockBuilder, world: &World, face: &Face, may_cast: bool, owner: u32) -> bool {
    let (mapping, material) = (world.mapping(face), world.material(face));
    let stops_light = may_cast && material.casts_shadow() || material.pass() == Some(Pass::Portal);
    builder.add_face(&face.polygon, material, stops_light, owner, |point| mapping.uv(point));
    stops_light && material.pass() != Some(Pass::Masked)
}

fn add_model(builder: &mut BlockBuilder, prop: &Prop) {
    for (part, material) in prop.parts() {
        if material.casts_shadow() {
            let triangles = part.indices.chunks_exact(3).map(|triangle| {
                let vertices = [0, 1, 2].map(|corner| &part.vertices[triangle[corner] as usize]);
                let corners = vertices.map(|vertex| prop.model().rest_position(vertex).as_dvec3());
                (corners, vertices.map(|vertex| vertex.uv.as_dvec2()))
            });
            builder.add_triangles(&material, triangles);
        }
    }
}
