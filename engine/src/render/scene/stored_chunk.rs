//! One chunk's mesh, once its vertices are on the GPU.

use glam::{DVec3, Vec3};

use super::{
    groups::CullGroup,
    lit_mesh::LitMesh,
    mesh::{ChunkMesh, FaceRole, Fan, MeshPiece, PieceKind},
    meshed_chunk::MeshedChunk,
};
use crate::{
    geometry::Aabb,
    gl::GlError,
    render::{
        error::RenderError,
        resources::{
            arena::Allocation,
            materials::Materials,
            runs::{BatchRun, RunBuilder, RunLighting, shifted},
            store::GpuStore,
        },
    },
    stamp::Stamp,
    world::{Chunk, Pass},
};

/// Its fans name vertices by their place in the arena, and materials by theirs in the table.
pub struct StoredChunk {
    pub stamp: Stamp,
    pub lit: LitMesh,
    vertices: Allocation,
    pub bounds: Aabb,
    pub brush_count: usize,
    pub fans: Vec<Fan>,
    pub pieces: Vec<MeshPiece>,
    pub groups: Vec<CullGroup>,
    /// The corners of the occluders' faces.
    outlines: Vec<Vec3>,
    /// The corners of the blended faces, which are sorted by them, in the order of their vertices.
    blended_corners: Vec<BlendedCorner>,
    /// The places of the pieces with faces that the static indices lack.
    pub dynamic_pieces: Vec<u32>,
    /// Made when the chunk is first drawn whole.
    static_indices: Option<StaticIndices>,
}

struct BlendedCorner {
    vertex: u32,
    position: Vec3,
}

/// The triangles that need no choice or order from frame to frame, ready to draw.
struct StaticIndices {
    allocation: Allocation,
    runs: Vec<BatchRun>,
}

/// Whether a chunk's static indices stand for a face.
pub fn is_static(piece: &MeshPiece, fan: &Fan, materials: &Materials) -> bool {
    piece.is_fixed() && matches!(materials.key_of_material(fan.material).pass, Pass::Opaque | Pass::Masked)
}

impl StoredChunk {
    pub fn new(meshed: MeshedChunk, chunk: &Chunk, store: &mut GpuStore) -> Result<Self, RenderError> {
        let ChunkMesh { mut vertices, mut fans, pieces, groups, outlines, materials, .. } = meshed.mesh;
        let ids = materials.iter().map(|material| store.materials.id(material)).collect::<Result<Vec<_>, _>>()?;
        for vertex in &mut vertices {
            vertex.material = ids[usize::from(vertex.material)];
        }
        let allocation = store.vertices.store_lit(&vertices)?;
        let mut blended_corners = Vec::new();
        for fan in &mut fans {
            let own_vertices = &vertices[fan.first as usize..][..fan.count as usize];
            fan.first += allocation.first as u32;
            fan.material = ids[usize::from(fan.material)];
            if store.materials.key_of_material(fan.material).pass == Pass::Blended {
                let numbered = (fan.first..).zip(own_vertices);
                blended_corners.extend(numbered.map(|(vertex, own)| BlendedCorner { vertex, position: own.position }));
            }
        }
        let is_dynamic =
            |piece: &MeshPiece| fans[piece.fans()].iter().any(|fan| !is_static(piece, fan, &store.materials));
        Ok(Self {
            stamp: chunk.stamp(),
            lit: LitMesh::new(allocation.first, meshed.regions),
            vertices: allocation,
            bounds: Aabb::enclosing(pieces.iter().map(|piece| piece.bounds)),
            brush_count: chunk.brushes().len(),
            dynamic_pieces: (0..pieces.len() as u32).filter(|at| is_dynamic(&pieces[*at as usize])).collect(),
            fans,
            pieces,
            groups,
            outlines,
            blended_corners,
            static_indices: None,
        })
    }

    pub fn free(self, store: &mut GpuStore) {
        if let Some(indices) = self.static_indices {
            store.indices.free(indices.allocation);
        }
        store.vertices.free(self.vertices);
    }

    pub fn indexed_bounds(&self) -> Option<Aabb> {
        (!self.pieces.is_empty()).then(|| self.bounds.with_cull_margin())
    }

    /// Of a face of a piece whose [`Occluder::Fans`](super::mesh::Occluder) has this `start`.
    pub fn occluder_outline(
        &self,
        piece: &MeshPiece,
        start: u32,
        fan: &Fan,
    ) -> impl DoubleEndedIterator<Item = DVec3> + Clone {
        let first = start + fan.first - self.fans[piece.fans().start].first;
        self.outlines[first as usize..][fan.rim_start()..fan.count as usize].iter().map(|point| point.as_dvec3())
    }

    /// Of one of its blended faces.
    pub fn blended_outline(&self, fan: &Fan) -> impl Iterator<Item = DVec3> {
        let start = self.blended_corners.partition_point(|corner| corner.vertex < fan.first);
        let corners = &self.blended_corners[start..][..fan.count as usize];
        corners[fan.rim_start()..].iter().map(|corner| corner.position.as_dvec3())
    }

    /// Empty until [`Self::store_indices`].
    pub fn static_runs(&self) -> &[BatchRun] {
        self.static_indices.as_ref().map_or(&[], |indices| &indices.runs)
    }

    pub(super) fn store_indices(&mut self, store: &mut GpuStore) -> Result<(), GlError> {
        if self.static_indices.is_some() {
            return Ok(());
        }
        let materials = &store.materials;
        let mut builder = RunBuilder::default();
        for piece in self.pieces.iter().filter(|piece| !matches!(piece.kind, PieceKind::Section | PieceKind::Coarse)) {
            for fan in &self.fans[piece.fans()] {
                if matches!(fan.role, FaceRole::Plain | FaceRole::Union) && is_static(piece, fan, materials) {
                    let batch = materials.batch_id(fan.material);
                    builder.bucket(batch, RunLighting::default()).extend(fan.triangles().flatten());
                }
            }
        }
        builder.finish(materials);
        let allocation = store.indices.store(&builder.items)?;
        for run in &mut builder.runs {
            run.range = shifted(&run.range, allocation.first);
        }
        self.static_indices = Some(StaticIndices { allocation, runs: builder.runs });
        Ok(())
    }
}
