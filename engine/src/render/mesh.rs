//! Turns a chunk's faces into triangle fans. It needs no GL, so chunks are meshed on all cores.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec4};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::vertex::Vertex;
use crate::{
    document::LineId,
    geometry::{Aabb, Points, Polygon, Welder, merge_coplanar},
    world::{Brush, Chunk, Dressing, Face, Material, World},
};

/// Which ways of drawing use a fan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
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
    pub role: Role,
    /// It starts at its centre, and ends with its second vertex again.
    pub is_centred: bool,
    /// A point or spot light may reach it.
    pub is_lamp_lit: bool,
}

/// What is culled and sorted as one: a brush, or a union of faces.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub brush: Option<LineId>,
    pub bounds: Aabb,
    pub is_fast: bool,
    pub is_quantum: bool,
    /// The game draws it as a prop, wherever it has moved to.
    pub is_mover: bool,
    /// A `pln`, which has no inside.
    pub is_sheet: bool,
    /// Its brush hides all that is behind it, and is worth the time that finding that out takes.
    pub is_occluder: bool,
    pub fans: Range<usize>,
}

/// Its vertices and fans name materials by their place in `materials`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChunkMesh {
    pub vertices: Vec<Vertex>,
    pub fans: Vec<Fan>,
    pub pieces: Vec<Piece>,
    pub materials: IndexSet<Material, FxBuildHasher>,
}

#[derive(Clone, Copy)]
struct Dressed<'a> {
    face: &'a Face,
    dressing: Dressing<'a>,
    material: u16,
    role: Role,
    can_merge: bool,
}

impl Piece {
    /// Whether it stays as it is from frame to frame.
    pub fn is_lasting(&self, view: &super::View) -> bool {
        view.observer.is_none() || !self.is_quantum && !self.is_mover
    }
}

impl Fan {
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> + use<> {
        let first = self.first;
        (first + 2..first + self.count).map(move |last| [first, last - 1, last])
    }

    pub fn outline(&self) -> impl Iterator<Item = [u32; 2]> + use<> {
        let (start, end) =
            (self.first + u32::from(self.is_centred), self.first + self.count - u32::from(self.is_centred));
        (start..end).map(move |from| [from, if from + 1 == end { start } else { from + 1 }])
    }
}

impl ChunkMesh {
    pub fn new(world: &World, chunk: &Chunk) -> Self {
        let mut mesh = Self::default();
        let (mut faces, mut corners, mut neighbours) = (Vec::new(), Vec::new(), Vec::new());
        for brush in chunk.brushes().filter_map(|line| world.brush(line)) {
            let near = brush.bounds().grown(Welder::REACH);
            neighbours.clear();
            neighbours.extend(world.brushes_touching(near).filter(|other| other.is_drawn()));
            // The chunk's own brushes each bring their corners once.
            for other in neighbours.iter().filter(|other| other.line() == brush.line() || !chunk.holds(other.line())) {
                let points = other.drawn().touching(near).flat_map(|(_, face)| &face.polygon.points);
                corners.extend(points.filter(|point| near.contains(**point)));
            }
            neighbours.retain(|other| other.line() != brush.line());
            let start = faces.len();
            faces.extend(brush.drawn().faces().iter().filter_map(|face| mesh.dress(world, brush, face, &neighbours)));
            mesh.add_piece(brush, start..faces.len(), &faces);
        }

        let welder = Welder::new(corners);
        let unions = unions(&mut faces, &welder);
        for face in &faces {
            // Nothing shows through a crack in a buried face.
            let polygon = &face.face.polygon;
            let points = if face.role == Role::Buried { polygon.points.clone() } else { welder.fan(polygon) };
            mesh.add_fan(face, &points, face.role);
        }
        for (like, points) in unions {
            let fans = mesh.fans.len()..mesh.fans.len() + 1;
            mesh.pieces.push(Piece {
                brush: None,
                bounds: Aabb::of(points.iter().copied()),
                is_fast: true,
                is_quantum: false,
                is_mover: false,
                is_sheet: false,
                is_occluder: false,
                fans,
            });
            mesh.add_fan(&faces[like], &points, Role::Union);
        }
        mesh
    }

    fn dress<'a>(
        &mut self,
        world: &'a World,
        brush: &Brush,
        face: &'a Face,
        neighbours: &[&Brush],
    ) -> Option<Dressed<'a>> {
        let dressing = world.dressing(face);
        let material = &dressing.surface.material;
        material.pass()?;
        let id =
            self.materials.get_index_of(material).unwrap_or_else(|| self.materials.insert_full(material.clone()).0);
        let role = if world.is_buried(face, neighbours) { Role::Buried } else { Role::Plain };
        let can_merge = role == Role::Plain && material.is_opaque() && !dressing.is_curved() && brush.is_fixed();
        // More materials than an id can name are refused when the mesh is stored.
        Some(Dressed { face, dressing, material: id as u16, role, can_merge })
    }

    fn add_piece(&mut self, brush: &Brush, fans: Range<usize>, faces: &[Dressed]) {
        if !fans.is_empty() {
            let bounds = Aabb::enclosing(faces[fans.clone()].iter().map(|dressed| dressed.face.polygon.bounds()));
            self.pieces.push(Piece {
                brush: Some(brush.line()),
                bounds,
                is_fast: brush.is_fast(),
                is_quantum: brush.is_quantum(),
                is_mover: brush.is_mover(),
                is_sheet: !brush.shape().has_volume(),
                is_occluder: brush.is_sealed && (fans.len() <= 8 || bounds.size().length() * 2.0 > fans.len() as f64),
                fans,
            });
        }
    }

    fn add_fan(&mut self, like: &Dressed, points: &[DVec3], role: Role) {
        let (Dressed { dressing, material, .. }, plane) = (*like, like.face.polygon.plane);
        self.fans.push(Fan {
            plane: plane.normal.extend(-plane.offset).as_vec4(),
            first: self.vertices.len() as u32,
            count: points.len() as u32,
            material,
            role,
            is_centred: points.len() > 2 && points.get(1) == points.last(),
            is_lamp_lit: true,
        });
        // Whole repeats are taken off, so that far from the origin a float still has bits left for texels.
        let repeats = dressing.uv(points[0]).floor();
        let vertex =
            |point: &DVec3| Vertex::new(*point, dressing.uv(*point) - repeats, dressing.normal(*point), material);
        self.vertices.extend(points.iter().map(vertex));
    }
}

/// Joins flat opaque faces whose texture runs on from one to the next, where that makes fewer triangles. Returns
/// each union's fan, with a face that is dressed like it.
fn unions(faces: &mut [Dressed], welder: &Welder) -> Vec<(usize, Points)> {
    let rounded = |number: f64| (number * 65_536.0).round() as i64;
    let mut by_plane: IndexMap<_, Vec<usize>, FxBuildHasher> = IndexMap::default();
    for (at, dressed) in faces.iter().enumerate() {
        if dressed.can_merge {
            let plane = dressed.face.polygon.plane;
            by_plane
                .entry((dressed.material, plane.normal.extend(plane.offset).to_array().map(rounded)))
                .or_default()
                .push(at);
        }
    }
    let mut unions = Vec::new();
    // A union keeps the corners on its outline, so it takes four faces around one corner to save a triangle.
    for coplanar in by_plane.into_values().filter(|coplanar| coplanar.len() >= 4) {
        let Polygon { plane, points } = &faces[coplanar[0]].face.polygon;
        let (origin, (across, along)) = (points[0], plane.normal.any_orthonormal_pair());
        let mut by_mapping: IndexMap<_, Vec<usize>, FxBuildHasher> = IndexMap::default();
        for at in coplanar {
            let uv = |offset: DVec3| faces[at].dressing.uv(origin + offset);
            let phase = uv(DVec3::ZERO).to_array().map(|uv| rounded(uv).rem_euclid(rounded(1.0)));
            let slopes = [across, along].map(|step| DVec2::to_array(&(uv(step * 64.0) - uv(DVec3::ZERO))).map(rounded));
            by_mapping.entry((phase, slopes)).or_default().push(at);
        }
        for group in by_mapping.into_values().filter(|group| group.len() >= 4) {
            let polygons = || group.iter().map(|at| &faces[*at].face.polygon);
            let merged = merge_coplanar(polygons().cloned().collect());
            if merged.len() == group.len() {
                continue;
            }
            let fans: Vec<Points> = merged.iter().map(|polygon| welder.fan(polygon)).collect();
            let before: usize = polygons().map(|polygon| welder.fan(polygon).len() - 2).sum();
            if fans.iter().map(|fan| fan.len() - 2).sum::<usize>() < before {
                group.iter().for_each(|at| faces[*at].role = Role::Merged);
                unions.extend(fans.into_iter().map(|fan| (group[0], fan)));
            }
        }
    }
    unions
}
