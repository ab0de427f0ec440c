use std::sync::Arc;

use glam::DVec3;

use super::{Flags, Material};
use crate::{
    assets::{Assets, Image, Model, ModelPart},
    document::Statement,
    geometry::{Aabb, Placement},
    problem::Fault,
};

/// A model in its place. Its bounds always follow from where it is drawn.
#[derive(Clone, Debug)]
pub struct Prop {
    model: Arc<Model>,
    /// Replaces the images of all its parts.
    image: Option<Arc<Image>>,
    placement: Placement,
    scale: f64,
    bounds: Aabb,
}

impl Prop {
    pub fn new(model: Arc<Model>, image: Option<Arc<Image>>, placement: Placement, scale: f64) -> Self {
        let bounds = Aabb::of(model.bounds().corners().map(|corner| placement.to_world(corner * scale)));
        Self { model, image, placement, scale, bounds }
    }

    pub(super) fn placed_by(
        statement: &Statement,
        image: Option<Arc<Image>>,
        assets: &Assets,
        faults: &mut Vec<Fault>,
    ) -> Result<Self, Fault> {
        let number = |name| statement.number(name);
        if number("scale") <= 0.0 {
            return Err(Fault::error("mesh-scale", statement.span_of("scale"), "a mesh's scale must be above zero"));
        }
        let model = assets.model(statement.text("path")).report(statement.span_of("path"), faults);
        let placement = Placement::new(statement.position(), number("yaw"), number("pitch"), number("roll"));
        Ok(Self::new(model, image, placement, number("scale")))
    }

    /// The same prop part of the way to its next place, as it is drawn between two simulation steps.
    pub fn toward(&self, next: &Placement, fraction: f64) -> Self {
        Self::new(self.model.clone(), self.image.clone(), self.placement.lerp(next, fraction), self.scale)
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    pub fn image(&self) -> Option<&Arc<Image>> {
        self.image.as_ref()
    }

    pub fn placement(&self) -> &Placement {
        &self.placement
    }

    pub fn scale(&self) -> f64 {
        self.scale
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    pub fn to_world(&self, point: DVec3) -> DVec3 {
        self.placement.to_world(point * self.scale)
    }

    pub fn material(&self, part: &ModelPart) -> Material {
        let mut material = Material::plain(self.image.clone().or_else(|| part.image.clone()), part.tint.truncate());
        material.flags.set(Flags::TWO_SIDED, part.is_two_sided);
        material
    }
}
