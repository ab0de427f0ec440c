//! The vertices and faces of an OBJ file, gathered by material.

use glam::{Vec2, Vec3};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    syntax::{self, ObjLine},
    triangulate::{area_normal, triangulate},
};
use crate::assets::{
    model::check_triangle_count,
    model_part::{GAMMA, ModelVertex},
};

/// The triangles of one material. V counts from the bottom of the image, as in the file.
pub struct ObjMesh<'a> {
    pub material: &'a str,
    pub vertices: Vec<ModelVertex>,
    pub indices: Vec<u32>,
}

/// Places in the lists of `v`, `vt` and `vn`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FaceCorner {
    position: usize,
    uv: Option<usize>,
    normal: NormalSource,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NormalSource {
    Listed(usize),
    /// The faces of the group that meet at a position share one normal there.
    SmoothingGroup(u32),
    Flat,
}

#[derive(Default)]
struct IndexedCorners {
    corners: IndexSet<FaceCorner, FxBuildHasher>,
    indices: Vec<u32>,
}

#[derive(Default)]
pub struct ObjGeometry<'a> {
    positions: Vec<Vec3>,
    /// One for each position.
    colours: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    /// By position and smoothing group.
    smooth_normals: FxHashMap<(usize, u32), Vec3>,
    /// Zero is none.
    smoothing_group: u32,
    material: &'a str,
    faces: IndexMap<&'a str, IndexedCorners, FxBuildHasher>,
    triangle_count: usize,
}

impl<'a> ObjGeometry<'a> {
    /// Skips a line that says nothing of the geometry.
    pub fn read(&mut self, line: &ObjLine<'a>) -> Result<(), String> {
        match line.keyword {
            "v" | "vt" | "vn" => self.read_vertex_data(line)?,
            "f" => self.read_face(line.rest)?,
            "usemtl" if !syntax::name(line.rest).is_empty() => self.material = syntax::name(line.rest),
            "s" => {
                let group = syntax::name(line.rest);
                self.smoothing_group = group.parse().unwrap_or(u32::from(group == "on"));
            }
            _ => {}
        }
        Ok(())
    }

    fn read_vertex_data(&mut self, line: &ObjLine) -> Result<(), String> {
        const POSITION_AND_COLOUR: usize = 6;
        match (line.keyword, &syntax::numbers(line.rest, POSITION_AND_COLOUR)?[..]) {
            ("v", &[x, y, z, red, green, blue]) => self.add_position(Vec3::new(x, y, z), Vec3::new(red, green, blue)),
            ("v", &[x, y, z, weight]) => self.add_position(Vec3::new(x, y, z) / weight, Vec3::ONE),
            ("v", &[x, y, z, ..]) => self.add_position(Vec3::new(x, y, z), Vec3::ONE),
            ("vt", &[u]) => self.uvs.push(Vec2::new(u, 0.0)),
            ("vt", &[u, v, ..]) => self.uvs.push(Vec2::new(u, v)),
            ("vn", &[x, y, z, ..]) => self.normals.push(Vec3::new(x, y, z)),
            _ => return Err(format!("`{}` has too few numbers", line.keyword)),
        }
        check_triangle_count(self.positions.len().max(self.uvs.len()).max(self.normals.len()) / 3)
    }

    fn add_position(&mut self, position: Vec3, colour: Vec3) {
        self.positions.push(position);
        self.colours.push(colour);
    }

    fn read_face(&mut self, rest: &str) -> Result<(), String> {
        let corner_count = syntax::words(rest).count();
        if corner_count < 3 {
            return Ok(());
        }
        self.triangle_count += corner_count - 2;
        check_triangle_count(self.triangle_count)?;
        let corners: Vec<FaceCorner> = syntax::words(rest).map(|word| self.corner(word)).collect::<Result<_, _>>()?;
        let outline = Vec::from_iter(corners.iter().map(|corner| self.positions[corner.position]));
        let normal = area_normal(&outline);
        for corner in &corners {
            if let NormalSource::SmoothingGroup(group) = corner.normal {
                *self.smooth_normals.entry((corner.position, group)).or_default() += normal;
            }
        }
        let faces = self.faces.entry(self.material).or_default();
        for corner in triangulate(&outline)?.into_iter().flatten() {
            let (index, _) = faces.corners.insert_full(corners[corner]);
            faces.indices.push(index as u32);
        }
        Ok(())
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    fn corner(&self, word: &str) -> Result<FaceCorner, String> {
        let required = |written: &str, list: &str, length: usize| {
            list_index(written, length)
                .ok_or_else(|| format!("`{word:.40}` names a `{list}` that no line above it gives"))
        };
        // Some exporters number UVs and normals that they never wrote.
        let optional = |written: Option<&str>, list: &str, length: usize| {
            let written = written.filter(|written| length > 0 && !["", "0"].contains(written));
            written.map(|written| required(written, list, length)).transpose()
        };
        let mut indices = word.split('/');
        let position = required(indices.next().unwrap_or_default(), "v", self.positions.len())?;
        let uv = optional(indices.next(), "vt", self.uvs.len())?;
        let normal = match optional(indices.next(), "vn", self.normals.len())? {
            Some(index) => NormalSource::Listed(index),
            None if self.smoothing_group == 0 => NormalSource::Flat,
            None => NormalSource::SmoothingGroup(self.smoothing_group),
        };
        Ok(FaceCorner { position, uv, normal })
    }

    pub fn into_meshes(mut self) -> impl Iterator<Item = ObjMesh<'a>> {
        // Colours run from 0 to 1, but some scanners write bytes.
        let are_bytes = self.colours.iter().any(|colour| colour.max_element() >= 2.0);
        let white = if are_bytes { f32::from(u8::MAX) } else { 1.0 };
        std::mem::take(&mut self.faces).into_iter().map(move |(material, faces)| ObjMesh {
            material,
            vertices: faces.corners.iter().map(|corner| self.vertex(corner, white)).collect(),
            indices: faces.indices,
        })
    }

    fn vertex(&self, corner: &FaceCorner, white: f32) -> ModelVertex {
        let normal = match corner.normal {
            NormalSource::Listed(index) => self.normals[index],
            NormalSource::SmoothingGroup(group) => self.smooth_normals[&(corner.position, group)],
            NormalSource::Flat => Vec3::ZERO,
        };
        let uv = corner.uv.map_or(Vec2::Y, |index| self.uvs[index]);
        let vertex = ModelVertex::new(self.positions[corner.position], normal, uv);
        match self.colours[corner.position] {
            Vec3::ONE => vertex,
            colour => vertex.with_linear_colour((colour / white).max(Vec3::ZERO).powf(GAMMA).extend(1.0)),
        }
    }
}

/// Indices count from 1, or back from the end if negative.
fn list_index(written: &str, length: usize) -> Option<usize> {
    let index: isize = written.parse().ok()?;
    let from_start = if index < 0 { length.checked_add_signed(index) } else { index.unsigned_abs().checked_sub(1) };
    from_start.filter(|index| *index < length)
}
