use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    movers::MoverSpec,
    names::WireKind,
    object::{Wire, WiredObject},
};
use crate::{document::Kind, world::ObjectId};

/// Every object that has a name, fires, listens or moves, and the wires between them.
#[derive(Debug)]
pub struct Wiring {
    objects: Vec<Arc<WiredObject>>,
    places: FxHashMap<ObjectId, usize>,
    by_name: FxHashMap<String, Vec<usize>>,
    movers: Vec<MoverSpec>,
    mover_places: FxHashMap<ObjectId, usize>,
}

impl Wiring {
    /// `mover_places` gives the place in `movers` of each mover and each part.
    pub(super) fn new(
        objects: Vec<Arc<WiredObject>>,
        movers: Vec<MoverSpec>,
        mover_places: FxHashMap<ObjectId, usize>,
    ) -> Self {
        let mut by_name = FxHashMap::<String, Vec<usize>>::default();
        for (place, object) in objects.iter().enumerate() {
            object.names.iter().for_each(|name| by_name.entry(name.clone()).or_default().push(place));
        }
        let places = objects.iter().enumerate().map(|(place, object)| (object.id, place)).collect();
        Self { objects, places, by_name, movers, mover_places }
    }

    /// In file order.
    pub fn objects(&self) -> &[Arc<WiredObject>] {
        &self.objects
    }

    /// Where an object is in [`Self::objects`].
    pub fn place_of(&self, id: ObjectId) -> Option<usize> {
        self.places.get(&id).copied()
    }

    pub fn object(&self, id: ObjectId) -> Option<&WiredObject> {
        Some(&self.objects[self.place_of(id)?])
    }

    /// The places in [`Self::objects`] of all that have this name.
    pub fn places_named(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// All that have this name, in file order.
    pub fn named<'w>(&'w self, name: &str) -> impl Iterator<Item = &'w WiredObject> + Clone + use<'w> {
        self.places_named(name).iter().map(|place| &*self.objects[*place])
    }

    /// Every name that something has, in no useful order.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.by_name.keys().map(String::as_str)
    }

    pub fn wires(&self) -> impl Iterator<Item = &Wire> + Clone {
        self.objects.iter().flat_map(|object| &object.wires)
    }

    /// The objects that a wire leads to: those of its name that are of a kind that it can mean.
    pub fn ends<'w>(&'w self, wire: &Wire) -> impl Iterator<Item = &'w WiredObject> + Clone + use<'w> {
        let kind = wire.kind;
        self.named(&wire.to).filter(move |object| match kind {
            WireKind::Target | WireKind::Remove => true,
            WireKind::Def => self.mover_of(object.id).is_some(),
            WireKind::Destination => object.kind == Kind::Destination,
            WireKind::Follow | WireKind::Patrol | WireKind::Next => object.kind == Kind::PathNode,
            WireKind::PartOf => object.kind == Kind::Mover,
        })
    }

    /// The doors and then the rest, each in file order.
    pub fn movers(&self) -> &[MoverSpec] {
        &self.movers
    }

    /// Where in [`Self::movers`] the mover is that an object is, or is a part of.
    pub fn mover_of(&self, id: ObjectId) -> Option<usize> {
        self.mover_places.get(&id).copied()
    }

    /// The same only for the object that has the mover's keys, and not for a part.
    pub fn mover_rooted_at(&self, id: ObjectId) -> Option<usize> {
        self.mover_of(id).filter(|at| self.movers()[*at].id == id)
    }
}
