//! The triangles of a model that share a material, and that material.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, Vec4};
use rustc_hash::FxHashMap;

use super::image::Image;

const WHITE: [u16; 4] = [u16::MAX; 4];

/// Turns linear light into the values that images hold, or back.
pub const GAMMA: f32 = 2.2;

#[derive(Clone, Copy, Debug)]
pub struct ModelVertex {
    pub position: Vec3,
    /// Zero where the file gives none.
    pub normal: Vec3,
    pub uv: Vec2,
    pub emission_uv: Vec2,
    /// Linear RGBA, which multiplies the image and the tint.
    pub colour: [u16; 4],
    /// The joints that move it, and how much each does. They count only in a model with a rig.
    pub joints: [u8; 4],
    pub weights: [u8; 4],
}

impl ModelVertex {
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv, emission_uv: uv, colour: WHITE, joints: [0; 4], weights: [u8::MAX, 0, 0, 0] }
    }

    pub(super) fn with_linear_colour(self, colour: Vec4) -> Self {
        Self { colour: (colour * f32::from(u16::MAX)).round().as_u16vec4().to_array(), ..self }
    }

    /// Where its joints take it. A model without a rig has none.
    pub fn posed(self, joints: &[Affine3A]) -> Self {
        if joints.is_empty() {
            return self;
        }
        let total: f32 = self.weights.into_iter().map(f32::from).sum();
        let (mut position, mut normal) = (Vec3::ZERO, Vec3::ZERO);
        for (joint, weight) in self.joints.into_iter().zip(self.weights).filter(|(_, weight)| *weight > 0) {
            let (joint, share) = (joints[usize::from(joint)], f32::from(weight) / total);
            position += joint.transform_point3(self.position) * share;
            normal += joint.transform_vector3(self.normal) * share;
        }
        Self { position, normal: normal.normalize_or(self.normal), ..self }
    }

    /// Its colour, in the same space as a tint.
    pub fn tint(&self) -> Vec4 {
        let linear = Vec4::from(self.colour.map(f32::from)) / f32::from(u16::MAX);
        linear.truncate().powf(1.0 / GAMMA).extend(linear.w)
    }
}

/// What an image shows beyond its edges, along one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

impl Wrap {
    /// Brings a texture coordinate to between 0 and 1.
    pub fn apply(self, coordinate: f32) -> f32 {
        match self {
            Self::Repeat => coordinate.rem_euclid(1.0),
            Self::Clamp => coordinate.clamp(0.0, 1.0),
            Self::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
        }
    }
}

/// What is done with the product of the image's, the tint's and the vertices' alpha.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    Opaque,
    Mask { cutoff: f32 },
    Blend,
}

impl AlphaMode {
    /// Cuts out what is more than half transparent.
    pub const CUT_OUT: Self = Self::Mask { cutoff: 0.5 };
}

/// Light that a surface gives off, on top of what it reflects.
#[derive(Clone, Debug, PartialEq)]
pub struct Emission {
    /// In the same space as a tint. It may be above 1.
    pub colour: Vec3,
    pub image: Option<Arc<Image>>,
    pub wrap: [Wrap; 2],
}

/// Which channels of a part's vertex colours vary.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VertexColours {
    None,
    Rgb,
    Rgba,
}

/// The triangles of one material.
#[derive(Debug)]
pub struct ModelPart {
    pub vertices: Vec<ModelVertex>,
    pub indices: Vec<u32>,
    pub image: Option<Arc<Image>>,
    /// Along U and V.
    pub wrap: [Wrap; 2],
    pub tint: Vec4,
    pub alpha_mode: AlphaMode,
    pub emission: Option<Emission>,
    pub is_two_sided: bool,
    pub is_unlit: bool,
    /// Worked out when the model is made.
    pub vertex_colours: VertexColours,
}

impl Default for ModelPart {
    fn default() -> Self {
        Self {
            vertices: Vec::new(),
            indices: Vec::new(),
            image: None,
            wrap: [Wrap::Repeat; 2],
            tint: Vec4::ONE,
            alpha_mode: AlphaMode::CUT_OUT,
            emission: None,
            is_two_sided: false,
            is_unlit: false,
            vertex_colours: VertexColours::None,
        }
    }
}

impl ModelPart {
    /// The cheapest mode that gives the right picture, with the tint's alpha folded into a mask's cutoff.
    /// Holes in a `replacement` for the part's image are cut out even if the part is opaque.
    pub fn effective_alpha_mode(&self, replacement: Option<&Image>) -> AlphaMode {
        /// No alpha reaches it.
        const HIDES_ALL: f32 = 2.0;
        let image = replacement.or(self.image.as_deref());
        let has_vertex_alpha = self.vertex_colours == VertexColours::Rgba;
        let cutoff = match self.alpha_mode {
            AlphaMode::Opaque if replacement.is_none() => return AlphaMode::Opaque,
            AlphaMode::Blend if self.tint.w < 1.0 || has_vertex_alpha || image.is_some_and(Image::is_translucent) => {
                return AlphaMode::Blend;
            }
            AlphaMode::Opaque | AlphaMode::Blend => 0.5,
            AlphaMode::Mask { cutoff } if cutoff > 0.0 => (cutoff / self.tint.w).min(HIDES_ALL),
            AlphaMode::Mask { .. } => return AlphaMode::Opaque,
        };
        let least_alpha = if has_vertex_alpha { 0.0 } else { image.map_or(1.0, Image::least_alpha) };
        if least_alpha < cutoff { AlphaMode::Mask { cutoff } } else { AlphaMode::Opaque }
    }

    /// Checks a part as a model file holds it, Y up and counter-clockwise, and makes it ready to draw.
    pub(super) fn convert_from_y_up(&mut self) -> Result<(), String> {
        self.indices.truncate(self.indices.len() / 3 * 3);
        self.check()?;
        self.tint = self.tint.max(Vec4::ZERO);
        for vertex in &mut self.vertices {
            vertex.position = vertex.position.xzy();
            vertex.normal = vertex.normal.xzy().normalize_or_zero();
        }
        // Swapping two axes is a reflection, which turns each triangle over.
        self.indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        self.fill_in_normals();
        self.drop_unused_vertices();
        self.classify_vertex_colours();
        Ok(())
    }

    fn check(&self) -> Result<(), String> {
        let is_finite = |vertex: &ModelVertex| {
            vertex.position.is_finite() && vertex.uv.is_finite() && vertex.emission_uv.is_finite()
        };
        if self.indices.iter().any(|index| *index as usize >= self.vertices.len()) {
            Err("a triangle names a vertex that it does not have".into())
        } else if !self.vertices.iter().all(is_finite) {
            Err("a vertex is not finite".into())
        } else if !self.tint.is_finite() || self.emission.iter().any(|emission| !emission.colour.is_finite()) {
            Err("a colour is not finite".into())
        } else {
            Ok(())
        }
    }

    /// A triangle without normals is shaded flat, as glTF prescribes.
    fn fill_in_normals(&mut self) {
        for triangle in self.indices.chunks_exact_mut(3) {
            let corners = [0, 1, 2].map(|corner| self.vertices[triangle[corner] as usize]);
            let [a, b, c] = corners.map(|corner| corner.position);
            for (index, corner) in triangle.iter_mut().zip(corners).filter(|(_, corner)| corner.normal == Vec3::ZERO) {
                *index = self.vertices.len() as u32;
                self.vertices.push(ModelVertex { normal: (b - a).cross(c - a).normalize_or(Vec3::Z), ..corner });
            }
        }
    }

    fn drop_unused_vertices(&mut self) {
        let all = std::mem::take(&mut self.vertices);
        let mut new_indices = FxHashMap::default();
        for index in &mut self.indices {
            *index = *new_indices.entry(*index).or_insert_with(|| {
                self.vertices.push(all[*index as usize]);
                self.vertices.len() as u32 - 1
            });
        }
    }

    /// A colour that all vertices share moves into the tint, where it costs nothing to draw.
    fn classify_vertex_colours(&mut self) {
        let first = self.vertices[0];
        if self.vertices.iter().all(|vertex| vertex.colour == first.colour) {
            self.tint *= first.tint();
            self.vertices.iter_mut().for_each(|vertex| vertex.colour = WHITE);
            self.vertex_colours = VertexColours::None;
        } else if self.alpha_mode == AlphaMode::Opaque || self.vertices.iter().all(|v| v.colour[3] == u16::MAX) {
            self.vertices.iter_mut().for_each(|vertex| vertex.colour[3] = u16::MAX);
            self.vertex_colours = VertexColours::Rgb;
        } else {
            self.vertex_colours = VertexColours::Rgba;
        }
    }
}
