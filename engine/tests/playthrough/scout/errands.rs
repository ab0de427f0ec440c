//! What is worth going to: exits, keys, weapons, health, and whatever is wired to a door, a lift or a teleporter.

use glam::DVec3;
use ozone_engine::{
    geometry::{Aabb, TraceRay},
    sim::{EYE_HEIGHT, ItemKind, Simulation},
    world::{Activation, Entity, ObjectId, TraceFilter, WireKind, WiredObject, World},
};
use rustc_hash::FxHashSet;

use super::{
    DIFFICULTY,
    ground::{Footing, Ground, Stance},
};
use crate::senses::heals;

const LOW_HEALTH: f32 = 50.0;
const USE_RANGE: f64 = 3.0;
const SHOT_RANGE: f64 = 28.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    Touch,
    Use,
    Shoot,
}

#[derive(Clone, Copy, Debug)]
pub struct Errand {
    pub object: ObjectId,
    pub deed: Deed,
    pub bounds: Aabb,
    /// It may do something new a second time.
    pub repeats: bool,
    /// A wall that gives way to a shot, which mostly hides only a secret.
    pub is_long_shot: bool,
}

/// Whether its firing, at once or through others, changes where the player can go.
fn leads_somewhere(world: &World, object: &WiredObject, seen: &mut FxHashSet<ObjectId>) -> bool {
    let wiring = world.wiring();
    let wires =
        object.wires.iter().filter(|wire| matches!(wire.kind, WireKind::Target | WireKind::Remove | WireKind::Def));
    wires.flat_map(|wire| wiring.ends(wire)).any(|end| match world.entity(end.id) {
        _ if wiring.mover_of(end.id).is_some() => true,
        Some(Entity::Portal(_) | Entity::Pickup(_) | Entity::Push(_) | Entity::Hurt(_)) => true,
        Some(Entity::Teleporter(_)) => !end.waits,
        _ => seen.insert(end.id) && leads_somewhere(world, end, seen),
    })
}

/// Those that there are now.
pub fn errands(world: &World, game: &Simulation) -> Vec<Errand> {
    let wiring = world.wiring();
    let errand = |object: &WiredObject| {
        let matters = leads_somewhere(world, object, &mut FxHashSet::default());
        let touch =
            |bounds, repeats| Errand { object: object.id, deed: Deed::Touch, bounds, repeats, is_long_shot: false };
        if let Some(index) = wiring.mover_of(object.id).filter(|index| wiring.movers()[*index].id == object.id) {
            let (keys, mover) = (&wiring.movers()[index].keys, game.movers().find(|mover| mover.index == index)?);
            let deed = match keys.activation {
                on if on.contains(Activation::USE) => Deed::Use,
                on if on.contains(Activation::SHOT) => Deed::Shoot,
                on if matters && !on.is_empty() => Deed::Touch,
                _ if keys.breaks() && keys.blast.is_none() => Deed::Shoot,
                _ => return None,
            };
            let repeats = keys.wait.is_some() || keys.toggles;
            let errand = Errand { deed, is_long_shot: !matters, ..touch(mover.bounds, repeats) };
            return (mover.openness == 0.0 || keys.toggles).then_some(errand);
        }
        match world.entity(object.id)? {
            Entity::Portal(portal) => game.portals().any(|it| it == portal.bounds).then(|| touch(portal.bounds, true)),
            Entity::Trigger(trigger) if matters && trigger.who.includes_player() => {
                let deed = if trigger.health.is_some() { Deed::Shoot } else { Deed::Touch };
                Some(Errand { deed, ..touch(trigger.bounds, !trigger.is_once) })
            }
            Entity::Pickup(pickup) => {
                let there = game.pickups().find(|it| it.centre.truncate() == pickup.position.truncate())?;
                let is_new_weapon = there.item.weapon().is_some() && game.inventory().find(&there.item.name).is_none();
                let is_help = is_new_weapon || heals(there.item) && game.player_stats().health.value < LOW_HEALTH;
                let has_enemies = game.npcs().any(|npc| npc.health > 0.0);
                (matters || there.item.kind == ItemKind::Key || is_help && has_enemies)
                    .then(|| touch(Aabb::around(there.centre, DVec3::splat(0.5)), false))
            }
            // One that has been switched on is not among those that paths lead through.
            Entity::Teleporter(teleporter) if !object.starts_on => Some(touch(teleporter.bounds, true)),
            _ => None,
        }
    };
    wiring.objects().iter().filter(|it| it.difficulties.contains(DIFFICULTY)).filter_map(|it| errand(it)).collect()
}

impl Errand {
    /// Only a body that touches this box can do it.
    pub fn range(&self) -> Aabb {
        self.bounds.grown(match self.deed {
            Deed::Touch => 0.0,
            Deed::Use => USE_RANGE,
            Deed::Shoot => SHOT_RANGE,
        })
    }

    /// The point to go at or aim at, if it can be done from a stance that is within its range.
    pub fn aim_from(&self, ground: &Ground, stance: &Stance) -> Option<DVec3> {
        let eye = stance.feet() + DVec3::Z * EYE_HEIGHT;
        let inner = Aabb::around(self.bounds.centre(), (self.bounds.size() / 2.0 - 0.3).max(DVec3::ZERO));
        let nearest = eye.clamp(inner.min, inner.max);
        let (range, spacing) = match self.deed {
            Deed::Touch => return Some(nearest),
            Deed::Use => (USE_RANGE, 1),
            Deed::Shoot => (SHOT_RANGE, 4),
        };
        if stance.footing == Footing::None
            || stance.is_contested
            || stance.column.x % spacing != 0
            || stance.column.y % spacing != 0
        {
            return None;
        }
        let is_seen = |point: &DVec3| {
            let Some(entry) = self.bounds.grown(0.02).ray_entry(eye, *point - eye) else { return false };
            let entry = eye.lerp(*point, entry);
            let ray = TraceRay::between(eye, entry);
            entry.distance(eye) < range
                && ground.world.trace(ray, &TraceFilter::SOLID).is_none()
                && ground.field.obstacle_faces(Aabb::of([eye, entry])).all(|face| ray.hit(face, true).is_none())
        };
        [self.bounds.centre(), nearest].into_iter().find(is_seen)
    }
}
