//! A brush as a prop, so that it can be drawn wherever it has moved to.

use std::sync::Arc;

use glam::{DMat3, DVec3, Vec3Swizzles};

use super::{World, brush::Brush, face::Face, prop::Prop};
use crate::{
    assets::{Model, ModelPart, ModelVertex},
    geometry::Placement,
};

impl World {
    /// It has a part for each face, with that face's material, and its origin at the middle of the brush's bounds.
    /// `None` if no face is drawn.
    pub fn brush_as_prop(&self, brush: &Brush) -> Option<Prop> {
        let placement = Placement { origin: brush.bounds().centre(), rotation: DMat3::IDENTITY };
        let is_drawn = |face: &&Face| brush.is_drawn() && self.material(face).pass().is_some();
        let faces = brush.carved().faces().iter().filter(is_drawn);
        let model = Model::from_y_up(faces.clone().map(|face| self.face_as_part(face, placement.origin)).collect());
        let materials = faces.map(|face| self.material(face).clone()).collect();
        Some(Prop::new(Arc::new(model.ok()?), None, placement, 1.0).with_materials(materials).of_mover(brush.id()))
    }

    /// As a model file would hold it, with Y up.
    fn face_as_part(&self, face: &Face, origin: DVec3) -> ModelPart {
        let mapping = self.mapping(face);
        let vertices = face.polygon.points.iter().map(|point| {
            let [position, normal] = [point - origin, mapping.normal(*point)].map(|vector| vector.as_vec3().xzy());
            ModelVertex::new(position, normal, mapping.uv(*point).as_vec2())
        });
        let indices = (2..face.polygon.points.len() as u32).flat_map(|corner| [0, corner, corner - 1]);
        ModelPart { vertices: vertices.collect(), indices: indices.collect(), ..ModelPart::default() }
    }
}
