//! Builds a world's wiring from its objects, and gathers each mover with its parts.

use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::{graph::Wiring, movers::MoverSpec, object::WiredObject};
use crate::{
    document::Op,
    geometry::Aabb,
    world::{
        Brush, Door, Entity, ObjectId, PathNode, Prop, World,
        mover_keys::{Motion, MoverKeys},
    },
};

impl World {
    /// It is built when it is first asked for, and lasts until an edit changes an entity or a wired brush.
    pub fn wiring(&self) -> &Arc<Wiring> {
        self.wiring.get_or_init(|| {
            let mut objects = Vec::from_iter(self.wired.values().cloned());
            objects.sort_unstable_by_key(|object| self.document().position(object.line));
            let (movers, mover_places) = gather_movers(self, &objects);
            Arc::new(Wiring::new(objects, movers, mover_places))
        })
    }

    /// Of a mover's brushes, and of its props if asked, as they are written. With no parts it is only the pivot.
    pub fn mover_bounds(&self, mover: &MoverSpec, with_props: bool) -> Aabb {
        let brushes = mover.brushes.iter().filter_map(|id| self.brush(*id)).map(Brush::bounds);
        let props = mover.props.iter().filter(|_| with_props).map(Prop::bounds);
        let bounds = Aabb::enclosing(brushes.chain(props));
        if bounds.is_empty() { Aabb::of([mover.pivot]) } else { bounds }
    }

    /// The node that a mover goes to from this one: the first of its `next` that exists, on any difficulty.
    pub fn node_after(&self, node: &PathNode) -> Option<&Arc<PathNode>> {
        node.next.iter().find_map(|name| self.path_node(name))
    }

    /// The first of that name.
    pub fn path_node(&self, name: &str) -> Option<&Arc<PathNode>> {
        self.wiring().named(name).find_map(|object| match self.entity(object.id) {
            Some(Entity::PathNode(node)) => Some(node),
            _ => None,
        })
    }
}

impl MoverSpec {
    fn new(id: ObjectId, keys: MoverKeys, position: DVec3) -> Self {
        Self {
            id,
            pivot: position + keys.pivot_offset,
            keys,
            brushes: Vec::new(),
            cutters: Vec::new(),
            props: Vec::new(),
            has_solid_props: false,
            door: None,
        }
    }

    fn of_door(world: &World, door: &Arc<Door>) -> Self {
        let prop = door.prop(world.assets());
        let mut keys = door.mover.clone();
        if let Motion::Slide { travel, .. } = &mut keys.motion
            && *travel == DVec3::ZERO
        {
            travel.z = prop.model().bounds().size().z.max(Self::THINNEST);
        }
        let mover = Self::new(door.id, keys, door.position);
        Self { props: vec![prop], has_solid_props: true, door: Some(door.clone()), ..mover }
    }

    fn alone(world: &World, id: ObjectId, keys: &MoverKeys) -> Self {
        let position = match world.entity(id) {
            Some(Entity::Prop(prop)) => prop.placement().origin,
            _ => world.brush(id).map_or(DVec3::ZERO, |brush| brush.placement().origin),
        };
        let mut mover = Self { has_solid_props: keys.health.is_some(), ..Self::new(id, keys.clone(), position) };
        mover.add_part(world, id);
        mover
    }

    fn add_part(&mut self, world: &World, id: ObjectId) {
        match (world.brush(id), world.entity(id)) {
            (Some(brush), _) if brush.op() == Op::Add => self.brushes.push(id),
            (Some(_), _) => self.cutters.push(id),
            (_, Some(Entity::Prop(prop))) => self.props.push(prop.clone()),
            _ => {}
        }
    }
}

/// The doors and then the rest, each in file order, and the place in that list of each object and each part.
fn gather_movers(world: &World, objects: &[Arc<WiredObject>]) -> (Vec<MoverSpec>, FxHashMap<ObjectId, usize>) {
    let mut movers = Vec::from_iter(world.entity_lists().doors.iter().map(|door| MoverSpec::of_door(world, door)));
    let mut by_label = FxHashMap::default();
    for object in objects {
        if let Some(Entity::Mover(root)) = world.entity(object.id) {
            by_label.entry(root.label.as_str()).or_insert(movers.len());
            movers.push(MoverSpec::new(root.id, root.keys.clone(), root.position));
        } else if let Some(keys) = object.own_mover() {
            movers.push(MoverSpec::alone(world, object.id, keys));
        }
    }
    let mut places = FxHashMap::from_iter(movers.iter().enumerate().map(|(place, mover)| (mover.id, place)));
    for object in objects {
        let Some(label) = object.part_of() else { continue };
        // Parts whose `mover` line is missing stay where they are.
        let place = *by_label.entry(label).or_insert_with(|| {
            movers.push(MoverSpec::new(object.id, MoverKeys::still(), object.bounds.centre()));
            movers.len() - 1
        });
        movers[place].add_part(world, object.id);
        places.insert(object.id, place);
    }
    (movers, places)
}
