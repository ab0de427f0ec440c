//! Brushes as a prop, so that they can be drawn wherever they have moved to, and the pieces of a prop that breaks.

use std::sync::{Arc, LazyLock};

use glam::{DMat3, DVec3, Vec2, Vec3, Vec3Swizzles};

use super::{Material, MoverSpec, Pass, World, brush::Brush, face::Face, prop::Prop};
use crate::{
    assets::{Model, ModelPart, ModelVertex},
    geometry::{Aabb, Placement},
};

/// A flat, lopsided lump about a unit long.
static SHARD: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let rim = [[0.6, 0.0, 0.05], [-0.1, 0.05, -0.35], [-0.5, -0.05, -0.05], [-0.15, 0.0, 0.4]].map(Vec3::from);
    let [top, bottom] = [[-0.05, 0.22, 0.05], [0.05, -0.18, -0.05]].map(Vec3::from);
    let sides = (0..4).flat_map(|at| [[rim[at], rim[(at + 1) % 4], top], [rim[(at + 1) % 4], rim[at], bottom]]);
    let corners = sides.flat_map(|[a, b, c]| {
        let normal = (b - a).cross(c - a).normalize();
        [a, b, c].map(|point| ModelVertex::new(point, normal, Vec2::splat(0.25) + point.xz() * 0.25))
    });
    let part = ModelPart { vertices: corners.collect(), indices: (0..24).collect(), ..ModelPart::default() };
    Arc::new(Model::from_y_up(vec![part]).expect("it has eight sound triangles"))
});

impl Prop {
    /// A piece of it, in the material of its largest part.
    pub fn shard(&self, placement: Placement, scale: f64) -> Self {
        let (_, material) = self.parts().max_by_key(|(part, _)| part.indices.len()).expect("a model has a part");
        Self::new(SHARD.clone(), None, placement, scale).with_materials([material].into())
    }
}

impl World {
    /// All that is drawn of a mover, where it is written. Its brushes are one prop.
    pub fn mover_props(&self, mover: &MoverSpec) -> Vec<Prop> {
        let brushes: Vec<&Brush> = mover.brushes.iter().filter_map(|id| self.brush(*id)).collect();
        self.brushes_as_prop(&brushes).into_iter().chain(mover.props.iter().cloned()).collect()
    }

    /// Its origin is at the middle of the brush's bounds. `None` if no face is drawn.
    pub fn brush_as_prop(&self, brush: &Brush) -> Option<Prop> {
        self.brushes_as_prop(&[brush])
    }

    /// It has a part for each material, but one for each blended face, since those are sorted.
    fn brushes_as_prop(&self, brushes: &[&Brush]) -> Option<Prop> {
        let drawn = || brushes.iter().filter(|brush| brush.is_drawn());
        let origin = Aabb::enclosing(drawn().map(|brush| brush.bounds())).centre();
        let mut parts = Vec::<ModelPart>::new();
        let mut materials = Vec::<Material>::new();
        let mut shared = Vec::new();
        for face in drawn().flat_map(|brush| brush.carved().faces()) {
            let material = self.material(face);
            let Some(pass) = material.pass() else { continue };
            let at = shared.iter().copied().find(|at: &usize| materials[*at] == *material).unwrap_or(parts.len());
            if at == parts.len() {
                shared.extend((pass != Pass::Blended).then_some(at));
                materials.push(material.clone());
                parts.push(ModelPart::default());
            }
            self.add_face(&mut parts[at], face, origin);
        }
        let model = Arc::new(Model::from_y_up(parts).ok()?);
        let prop = Prop::new(model, None, Placement { origin, rotation: DMat3::IDENTITY }, 1.0);
        Some(prop.with_materials(materials.into()).of_mover(drawn().next()?.id()))
    }

    /// As a model file would hold it, with Y up.
    fn add_face(&self, part: &mut ModelPart, face: &Face, origin: DVec3) {
        let mapping = self.mapping(face);
        let vertices = face.polygon.points.iter().map(|point| {
            let [position, normal] = [point - origin, mapping.normal(*point)].map(|vector| vector.as_vec3().xzy());
            ModelVertex::new(position, normal, mapping.uv(*point).as_vec2())
        });
        let first = part.vertices.len() as u32;
        let indices = (2..face.polygon.points.len() as u32).flat_map(|corner| [0, corner, corner - 1]);
        part.indices.extend(indices.map(|index| first + index));
        part.vertices.extend(vertices);
    }
}
