//! Adds brushes to a mesh, each welded to its neighbours and with its buried faces marked.

use glam::DVec3;

use super::{ChunkMesh, FaceRole, PieceKind, unions::MergeCandidate};
use crate::{
    geometry::{Aabb, Welder},
    world::{Brush, Face, FaceSet, GeometryCache, Material, World},
};

pub struct Mesher<'a> {
    world: &'a World,
    near: &'a GeometryCache<'a>,
    has_buried: bool,
    /// Of the brush being added.
    neighbours: Vec<&'a Brush>,
    pub tiles: Vec<MergeCandidate<'a>>,
    last_material: Option<(&'a Material, u16)>,
}

impl<'a> Mesher<'a> {
    pub fn new(world: &'a World, near: &'a GeometryCache<'a>, has_buried: bool) -> Self {
        Self { world, near, has_buried, neighbours: Vec::new(), tiles: Vec::new(), last_material: None }
    }

    /// `brush` may be one cell of a divided brush.
    pub fn add_brush(&mut self, brush: &'a Brush, mesh: &mut ChunkMesh) {
        const SECTION_FACES: usize = 16;
        const SMALLEST_SPLIT: f64 = 24.0;
        let others = self.world.brushes_touching(brush.bounds().grown(Welder::REACH));
        self.neighbours.clear();
        self.neighbours.extend(others.filter(|other| other.is_drawn() && other.line() != brush.line()));
        let faces = self.near.trimmed(brush);
        let subdivision = self.near.subdivision(brush);
        let is_whole = self.near.is_whole(brush);
        let mut corners = self.corners_on(faces, brush.bounds());
        let meets_others = !corners.is_empty();
        corners.extend(self.corners_of_other_cells(brush));
        if subdivision.is_some() {
            // Its own pieces close the cuts, so what stands on one needs no welding, and can move without remeshing it.
            corners.retain(|corner| is_on_edge(faces, *corner));
        }
        let welder = (meets_others || !is_whole || subdivision.is_some()).then(|| {
            corners.extend(self.near.drawn(brush).faces().iter().flat_map(|face| &face.polygon.points));
            Welder::new(corners)
        });

        // Such as the ground under a town.
        let has_many_pieces = subdivision.is_some_and(|it| it.faces().len() > 16 * SECTION_FACES);
        let is_split = (has_many_pieces || !is_whole && faces.faces().len() > 2 * SECTION_FACES)
            && brush.is_sealed
            && brush.bounds().size().max_element() > SMALLEST_SPLIT;
        let (first, mut bounds) = (mesh.fans.len(), Aabb::EMPTY);
        let mut end_section = |mesh: &mut ChunkMesh, first: &mut usize, own_bounds: &mut Aabb| {
            if is_split {
                mesh.add_piece(PieceKind::Section, brush, *first, *own_bounds, is_whole);
            }
            bounds = bounds.union(own_bounds);
            *first = mesh.fans.len();
            *own_bounds = Aabb::EMPTY;
        };
        let mut places = 0..;
        for section in faces.faces().chunk_by(|a, b| a.source == b.source).flat_map(|run| run.chunks(SECTION_FACES)) {
            let (mut first, mut own_bounds) = (mesh.fans.len(), Aabb::EMPTY);
            for (face, at) in section.iter().zip(&mut places) {
                let (polygon, mapping) = (&face.polygon, self.world.mapping(face));
                let Some(material) = self.material_id(&mapping.surface.material, mesh) else { continue };
                if has_many_pieces {
                    end_section(mesh, &mut first, &mut own_bounds);
                }
                own_bounds = own_bounds.union(&polygon.bounds());
                let Some(role) = self.role_of(face) else { continue };
                let pieces = subdivision.map_or(&[][..], |subdivision| subdivision.pieces_of(at));
                if let Some(welder) = welder.as_ref().filter(|_| pieces.len() > 1) {
                    for (index, piece) in pieces.iter().enumerate() {
                        // The first piece keeps the bounds of the whole face, since a wire view draws that with it.
                        if has_many_pieces && index % SECTION_FACES == 1 {
                            end_section(mesh, &mut first, &mut own_bounds);
                        }
                        own_bounds = own_bounds.union(&piece.polygon.bounds());
                        mesh.add_fan(polygon, mapping, material, &welder.fan(&piece.polygon), role);
                        mesh.outline_last_fan(if index == 0 { &polygon.points } else { &[] });
                    }
                    continue;
                }
                // Nothing shows through a crack in a buried face.
                let welded = welder.as_ref().filter(|_| role == FaceRole::Plain).map(|welder| welder.fan(polygon));
                mesh.add_fan(polygon, mapping, material, welded.as_ref().unwrap_or(&polygon.points), role);
                let can_merge = brush.is_fixed() && mapping.surface.material.is_opaque() && !mapping.is_curved();
                if let Some(points) = welded.filter(|_| meets_others && can_merge) {
                    self.tiles.push(MergeCandidate { polygon, mapping, fan: mesh.fans.len() - 1, material, points });
                }
            }
            end_section(mesh, &mut first, &mut own_bounds);
        }
        mesh.add_piece(if is_split { PieceKind::SplitBrush } else { PieceKind::Brush }, brush, first, bounds, is_whole);
        // With fewer slices, a brush that is welded to others would part from them.
        if welder.is_none() && mesh.fans.len() > first {
            self.add_coarser(brush, bounds, 0.0, mesh);
        }
    }

    /// All levels of a brush have the same bounds, so they agree on which of them is drawn.
    fn add_coarser(&mut self, finer: &Brush, bounds: Aabb, finer_error: f64, mesh: &mut ChunkMesh) {
        let (Some((brush, error)), Some((_, material))) = (finer.coarser(), self.last_material) else { return };
        let (first, at, error) = (mesh.fans.len(), mesh.pieces.len(), finer_error + error);
        for face in brush.whole().faces() {
            let (polygon, Some(role)) = (&face.polygon, self.role_of(face)) else { continue };
            mesh.add_fan(polygon, brush.mapping(polygon.plane.normal), material, &polygon.points, role);
        }
        mesh.add_piece(PieceKind::Coarse, &brush, first, bounds, true);
        if let [finer, coarse] = &mut mesh.pieces[at - 1..] {
            finer.errors.end = error as f32;
            coarse.errors.start = error as f32;
            self.add_coarser(&brush, bounds, error, mesh);
        }
    }

    /// The neighbours' corners near the faces, or none if none of them lies on one of its edges.
    fn corners_on(&self, faces: &FaceSet, bounds: Aabb) -> Vec<DVec3> {
        let (near, mut corners) = (bounds.grown(Welder::REACH), Vec::new());
        let is_at_edge = |other: &Aabb| faces.has_edge_in(other.grown(Welder::REACH));
        let neighbours = self.neighbours.iter().filter(|other| is_at_edge(&other.bounds()));
        for other in neighbours.flat_map(|other| other.cells_matching(is_at_edge)) {
            let points = self.near.drawn(other).touching(near).flat_map(|(_, face)| &face.polygon.points);
            corners.extend(points.filter(|point| near.contains(**point)));
        }
        if corners.iter().any(|corner| is_on_edge(faces, *corner)) { corners } else { Vec::new() }
    }

    /// Those near a cell, of the other cells of its brush.
    fn corners_of_other_cells(&self, cell: &'a Brush) -> Vec<DVec3> {
        let Some(brush) = self.world.brush(cell.id()).filter(|_| cell.is_divided()) else { return Vec::new() };
        let near = cell.bounds().grown(Welder::REACH);
        let others = brush.cells_matching(|other| other.touches(&near)).filter(|other| !std::ptr::eq(*other, cell));
        let faces = others.flat_map(|other| self.near.drawn(other).faces());
        faces.flat_map(|face| &face.polygon.points).copied().filter(|point| near.contains(*point)).collect()
    }

    /// `None` for a face that is left out.
    fn role_of(&self, face: &Face) -> Option<FaceRole> {
        if self.near.is_buried(face, &self.neighbours) {
            self.has_buried.then_some(FaceRole::Buried)
        } else {
            Some(FaceRole::Plain)
        }
    }

    /// `None` for one that is not drawn. More materials than an id can name are refused when the mesh is stored.
    fn material_id(&mut self, material: &'a Material, mesh: &mut ChunkMesh) -> Option<u16> {
        if !self.last_material.is_some_and(|(last, _)| std::ptr::eq(last, material)) {
            material.pass()?;
            let known = mesh.materials.get_index_of(material);
            let id = known.unwrap_or_else(|| mesh.materials.insert_full(material.clone()).0);
            self.last_material = Some((material, id as u16));
        }
        self.last_material.map(|(_, id)| id)
    }
}

fn is_on_edge(faces: &FaceSet, corner: DVec3) -> bool {
    faces.has_edge_in(Aabb::around(corner, DVec3::splat(Welder::REACH)))
}
