//! A door or a moving brush: a solid that slides between two places.

use glam::{DMat3, DVec3};

use crate::{
    geometry::{Aabb, Placement, Polygon},
    world::{Activation, Brush, MoverKeys, MoverSpec, Prop, Shape, World},
};

#[derive(Debug)]
pub struct Mover {
    pub name: String,
    /// `None` if no face of it is drawn.
    pub model: Option<Prop>,
    /// The clip that plays as it opens.
    pub clip: Option<String>,
    /// These three are as it stands when closed.
    placement: Placement,
    faces: Vec<Polygon>,
    bounds: Aabb,
    pub travel: DVec3,
    pub speed: f64,
    /// The seconds for which it stays open. `None` is for good.
    pub wait: Option<f64>,
    pub activation: Activation,
    /// The item that unlocks it.
    pub key: Option<String>,
    pub is_locked: bool,
    pub is_solid: bool,
}

impl Mover {
    pub(super) fn of(world: &World, spec: &MoverSpec) -> Self {
        let brushes = || spec.brushes.iter().filter_map(|id| world.brush(*id));
        let solid = brushes().flat_map(|brush| brush.carved().faces()).map(|face| face.polygon.clone());
        let boxes = spec.props.iter().filter(|_| spec.has_solid_props).flat_map(|prop| {
            let size = (prop.model().bounds().size() * prop.scale()).max(DVec3::splat(MoverSpec::THINNEST));
            let middle = Placement { origin: prop.to_world(prop.model().bounds().centre()), ..*prop.placement() };
            Shape::Box { size, repeats: 1.0 }.polygons().into_iter().map(move |face| face.placed(&middle))
        });
        let model = spec.props.first().cloned().or_else(|| world.brush_as_prop(brushes().next()?));
        let centre = brushes().next().map_or(spec.pivot, |brush| brush.bounds().centre());
        let upright = Placement { origin: centre, rotation: DMat3::IDENTITY };
        let placement = model.as_ref().map_or(upright, |model| *model.placement());
        Self {
            clip: spec.door.as_ref().and_then(|door| door.clip.clone()),
            is_solid: brushes().all(Brush::is_solid),
            ..Self::new(&spec.keys, model, placement, solid.chain(boxes).collect())
        }
    }

    fn new(keys: &MoverKeys, model: Option<Prop>, placement: Placement, faces: Vec<Polygon>) -> Self {
        Self {
            name: keys.name.clone(),
            model,
            clip: None,
            placement,
            bounds: Aabb::enclosing(faces.iter().map(Polygon::bounds)),
            faces,
            travel: keys.travel(),
            speed: keys.speed,
            wait: keys.wait,
            activation: keys.activation,
            is_locked: keys.is_locked,
            key: keys.key.clone(),
            is_solid: true,
        }
    }

    pub fn opens_for_npcs(&self, is_locked: bool) -> bool {
        self.activation.contains(Activation::NEAR) && !is_locked
    }

    pub fn placement_at(&self, openness: f64) -> Placement {
        Placement { origin: self.placement.origin + self.travel * openness, ..self.placement }
    }

    pub fn bounds_at(&self, openness: f64) -> Aabb {
        Aabb { min: self.bounds.min + self.travel * openness, max: self.bounds.max + self.travel * openness }
    }

    /// None if it is not solid.
    pub fn faces_at(&self, openness: f64) -> impl Iterator<Item = Polygon> {
        let shift = Placement { origin: self.travel * openness, rotation: DMat3::IDENTITY };
        self.faces.iter().filter(|_| self.is_solid).map(move |face| face.clone().placed(&shift))
    }
}
