//! Turns a chunk's faces into triangle fans. It needs no GL, so chunks are meshed on all cores.

mod charts;
mod mesher;
mod unions;

use std::ops::Range;

use glam::{DVec3, Vec3, Vec4};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::groups::{CullGroup, grouped};
use crate::{
    document::LineId,
    geometry::{Aabb, Polygon},
    render::resources::vertex::Vertex,
    world::{Brush, Chunk, FaceMapping, GeometryCache, Material, World},
};

/// Planes are in single precision, so an eye this near to one may be on either side of it.
pub const EDGE_ON_MARGIN: f32 = 0.02;

/// Which ways of drawing use a fan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaceRole {
    Plain,
    /// Inside an opaque brush, or pressed against one.
    Buried,
    /// A union covers it.
    Merged,
    /// Stands for several merged faces.
    Union,
}

/// One face: a triangle fan about its first vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fan {
    /// The normal, and minus the offset.
    pub plane: Vec4,
    pub first: u32,
    pub count: u32,
    pub material: u16,
    pub role: FaceRole,
    /// It starts at its centre, and ends with its second vertex again.
    pub is_centred: bool,
    /// It is one of the pieces into which a face is cut for lighting, so a wire view does not show its edges.
    pub is_piece: bool,
    /// On a face's first piece: how many vertices follow its own, which are that face's outline.
    pub face_corners: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PieceKind {
    Brush,
    /// A large brush with many faces. The batched path draws its sections instead, so that its rooms are culled one by one.
    SplitBrush,
    Section,
    /// A curved brush with fewer slices.
    Coarse,
    Union,
}

/// How a piece hides what is behind it, if that is worth the time that finding it out takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Occluder {
    None,
    /// It fills its bounds.
    Box,
    /// With its fans, whose vertices are in `outlines` from this place on.
    Fans(u32),
}

/// What is culled and sorted as one.
#[derive(Clone, Debug, PartialEq)]
pub struct MeshPiece {
    pub kind: PieceKind,
    /// `None` for a union.
    pub brush: Option<LineId>,
    pub bounds: Aabb,
    pub is_fast: bool,
    pub is_quantum: bool,
    /// The game draws it as a prop, wherever it has moved to.
    pub is_mover: bool,
    /// A `pln`, which has no inside.
    pub is_sheet: bool,
    pub cover: Occluder,
    /// It is drawn where the error that goes unseen lies in this range.
    pub errors: Range<f32>,
    fans: Range<u32>,
}

/// Its vertices and fans name materials by their place in `materials`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChunkMesh {
    pub vertices: Vec<Vertex>,
    pub fans: Vec<Fan>,
    pub pieces: Vec<MeshPiece>,
    /// Only a crowded chunk has more than one.
    pub groups: Vec<CullGroup>,
    pub outlines: Vec<Vec3>,
    /// The shading normals of each fan of a curved brush, by its first vertex.
    curved_normals: FxHashMap<u32, Box<[Vec3]>>,
    pub materials: IndexSet<Material, FxBuildHasher>,
}

impl MeshPiece {
    pub fn fans(&self) -> Range<usize> {
        self.fans.start as usize..self.fans.end as usize
    }

    pub fn is_fixed(&self) -> bool {
        !self.is_quantum && !self.is_mover
    }

    /// Whether it is the one piece that counts as its brush.
    pub fn is_brush(&self) -> bool {
        !matches!(self.kind, PieceKind::Section | PieceKind::Union)
    }
}

impl Fan {
    /// From which of its vertices on they go once round the face.
    pub fn rim_start(&self) -> usize {
        if self.is_centred { 2 } else { 0 }
    }

    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> + use<> {
        let first = self.first;
        (first + 2..first + self.count).map(move |last| [first, last - 1, last])
    }

    pub fn outline(&self) -> impl Iterator<Item = [u32; 2]> + use<> {
        let after = self.first + self.count;
        let Range { start, end } = if self.is_piece {
            after..after + u32::from(self.face_corners)
        } else {
            self.first + u32::from(self.is_centred)..after - u32::from(self.is_centred)
        };
        (start..end).map(move |from| [from, if from + 1 == end { start } else { from + 1 }])
    }
}

impl ChunkMesh {
    pub fn new(world: &World, chunk: &Chunk, has_buried: bool) -> Self {
        let (near, mut mesh) = (GeometryCache::new(world), Self::default());
        let mut mesher = mesher::Mesher::new(world, &near, has_buried);
        mesh.vertices.reserve(chunk.corners());
        world.cells_in(chunk).for_each(|cell| mesher.add_brush(cell, &mut mesh));
        for (like, points) in unions::unions(&near, &mesher.tiles, &mut mesh.fans) {
            let first = mesh.fans.len() as u32;
            mesh.pieces.push(MeshPiece {
                kind: PieceKind::Union,
                brush: None,
                bounds: Aabb::of(points.iter().copied()),
                is_fast: true,
                is_quantum: false,
                is_mover: false,
                is_sheet: false,
                cover: Occluder::None,
                errors: 0.0..f32::INFINITY,
                fans: first..first + 1,
            });
            mesh.add_fan(like.polygon, like.mapping, like.material, &points, FaceRole::Union);
        }
        mesh.groups = grouped(&mut mesh.pieces, |piece| piece.bounds);
        // Shrinking in place would leave the allocator's blocks as large as they are.
        Self { fans: mesh.fans.to_vec(), pieces: mesh.pieces.to_vec(), outlines: mesh.outlines.to_vec(), ..mesh }
    }

    fn add_fan(&mut self, polygon: &Polygon, mapping: FaceMapping, material: u16, points: &[DVec3], role: FaceRole) {
        self.fans.push(Fan {
            plane: polygon.plane.normal.extend(-polygon.plane.offset).as_vec4(),
            first: self.vertices.len() as u32,
            count: points.len() as u32,
            material,
            role,
            is_piece: false,
            face_corners: 0,
            is_centred: points.len() > 2 && points.get(1) == points.last(),
        });
        if mapping.is_curved() && role != FaceRole::Buried {
            let normals = points.iter().map(|point| mapping.normal(*point).as_vec3());
            self.curved_normals.insert(self.vertices.len() as u32, normals.collect());
        }
        let (start, mut repeats) = (self.vertices.len(), None);
        for point in points {
            // Whole repeats are taken off, so that far from the origin a float still has bits left for texels.
            let uv = mapping.uv(*point);
            let uv = uv - *repeats.get_or_insert_with(|| uv.floor());
            self.vertices.push(match self.vertices.get(start).filter(|_| !mapping.is_curved()) {
                Some(first) => Vertex { position: point.as_vec3(), uv: uv.as_vec2(), ..*first },
                None => Vertex::new(*point, uv, mapping.normal(*point), material),
            });
        }
    }

    /// Marks the last fan as a piece of a face, for which a wire view shows this outline instead.
    fn outline_last_fan(&mut self, outline: &[DVec3]) {
        let (Some(fan), Some(last)) = (self.fans.last_mut(), self.vertices.last().copied()) else { return };
        fan.is_piece = true;
        fan.face_corners = outline.len() as u16;
        self.vertices.extend(outline.iter().map(|point| Vertex { position: point.as_vec3(), ..last }));
    }

    /// Makes a piece of the fans from `first` on, unless there are none.
    fn add_piece(&mut self, kind: PieceKind, brush: &Brush, first: usize, bounds: Aabb, is_whole: bool) {
        let fans = &self.fans[first..];
        let Some(first_vertex) = fans.first().map(|fan| fan.first as usize) else { return };
        let is_box = is_whole && brush.is_upright_box();
        let is_few = fans.len() <= 8;
        let is_large = bounds.size().length() * 2.0 > fans.len() as f64;
        // A coarse level with few faces is drawn only where it is a few pixels wide.
        let is_worth_it = if is_few { kind != PieceKind::Coarse } else { is_box || is_large };
        // A box hides as a whole, and any other split brush by its sections.
        let is_left_to_others = kind == if is_box { PieceKind::Section } else { PieceKind::SplitBrush };
        let cover = if !brush.is_sealed || !is_worth_it || is_left_to_others {
            Occluder::None
        } else if is_box {
            Occluder::Box
        } else {
            let start = self.outlines.len() as u32;
            self.outlines.extend(self.vertices[first_vertex..].iter().map(|vertex| vertex.position));
            Occluder::Fans(start)
        };
        self.pieces.push(MeshPiece {
            kind,
            brush: Some(brush.line()),
            bounds,
            is_fast: brush.is_fast(),
            is_quantum: brush.is_quantum(),
            is_mover: brush.is_mover(),
            is_sheet: !brush.shape().has_volume(),
            cover,
            errors: 0.0..f32::INFINITY,
            fans: first as u32..self.fans.len() as u32,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meshes(text: &str) -> Vec<ChunkMesh> {
        let world = World::from_text(text).unwrap();
        world.chunks().values().map(|chunk| ChunkMesh::new(&world, chunk, true)).collect()
    }

    #[test]
    fn a_subdivided_box_occludes_as_a_box_and_shows_only_its_own_edges() {
        let [mesh] = &meshes("box 0 0 0 200 4 200")[..] else { panic!() };
        assert!(mesh.fans.len() > 32);
        assert_eq!(mesh.pieces[0].cover, Occluder::Box);
        let ends = Vec::from_iter(mesh.fans.iter().flat_map(Fan::outline).flatten());
        assert_eq!(ends.len(), 6 * 4 * 2);
        assert!(ends.iter().all(|at| mesh.vertices[*at as usize].position.abs() == Vec3::new(100.0, 100.0, 2.0)));
    }

    #[test]
    fn a_union_ends_at_a_thin_wall_on_the_edge_between_tiles() {
        let tile = |at: i32| format!("box {} {} -1 4 2 4 uv=world\n", at % 4 * 4 + 2, at / 4 * 4 + 2);
        let floor_widths = |extra: &str| {
            let meshes = meshes(&((0..16).map(tile).collect::<String>() + extra));
            let unions = meshes.iter().flat_map(|mesh| &mesh.pieces).filter(|piece| piece.kind == PieceKind::Union);
            Vec::from_iter(unions.filter(|piece| piece.bounds.min.z == 0.0).map(|piece| piece.bounds.size().x))
        };
        assert_eq!(floor_widths("box 8 8 2 0.5 4 14"), [8.0, 8.0]);
        assert_eq!(floor_widths("box 8 8 2 3 4 3"), [16.0]);
    }
}
