//! A door or a moving brush: a solid that slides between two places.

use glam::{DMat3, DVec3};

use crate::{
    assets::Assets,
    geometry::{Aabb, Placement, Polygon},
    world::{Activation, Brush, Door, MoverKeys, Prop, Shape, World},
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
    /// It is as solid as its model's box, and rises by its own height unless told otherwise.
    pub(super) fn of_door(assets: &Assets, door: &Door) -> Self {
        const THINNEST: f64 = 0.1;
        let prop = door.prop(assets);
        let placement = *prop.placement();
        let size = prop.model().bounds().size().max(DVec3::splat(THINNEST));
        let centre = prop.model().bounds().centre();
        let middle = Placement { origin: placement.to_world(centre), ..placement };
        let faces = Shape::Box { size, repeats: 1.0 }.polygons().into_iter().map(|face| face.placed(&middle));
        let mover = Self::new(&door.mover, Some(prop), placement, faces.collect());
        Self {
            travel: if mover.travel == DVec3::ZERO { DVec3::Z * size.z } else { mover.travel },
            clip: door.clip.clone(),
            ..mover
        }
    }

    pub(super) fn of_brushes(world: &World) -> Vec<Self> {
        let mut brushes: Vec<&Brush> = world.brushes().filter(|brush| brush.is_mover()).collect();
        brushes.sort_by_key(|brush| world.csg_order(brush));
        let read = |brush: &Brush| {
            let placement = Placement { origin: brush.bounds().centre(), rotation: DMat3::IDENTITY };
            let model = world.brush_as_prop(brush);
            let faces = brush.whole().faces().iter().map(|face| face.polygon.clone()).collect();
            Some(Self { is_solid: brush.is_solid(), ..Self::new(brush.mover()?, model, placement, faces) })
        };
        brushes.into_iter().filter_map(read).collect()
    }

    fn new(keys: &MoverKeys, model: Option<Prop>, placement: Placement, faces: Vec<Polygon>) -> Self {
        Self {
            name: keys.name.clone(),
            model,
            clip: None,
            placement,
            bounds: Aabb::enclosing(faces.iter().map(Polygon::bounds)),
            faces,
            travel: keys.travel,
            speed: keys.speed,
            wait: keys.wait,
            activation: keys.activation,
            is_locked: keys.is_locked,
            key: keys.key.clone(),
            is_solid: true,
        }
    }

    pub fn opens_for_npcs(&self, is_locked: bool) -> bool {
        self.activation == Activation::Near && !is_locked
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
