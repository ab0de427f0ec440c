//! A level's wiring on one difficulty, indexed so that a step looks only at what is near or due.

use std::sync::Arc;

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    geometry::{Aabb, SpatialIndex},
    world::{Difficulty, Entity, NpcSpawn, ObjectId, PatrolStart, SwitchName, Who, WiredObject, Wiring, World},
};

/// An object's *place* is its index among the graph's objects.
#[derive(Debug)]
pub struct LevelWiring {
    pub graph: Arc<Wiring>,
    pub difficulty: Difficulty,
    /// The triggers, teleporters, pushes and hurting volumes that work on the player, and those that work on NPCs.
    pub player_volumes: SpatialIndex,
    pub npc_volumes: SpatialIndex,
    pub has_npc_volumes: bool,
    shot_triggers: SpatialIndex,
    /// The places of the level's triggers, which rise.
    pub triggers: Vec<usize>,
    /// The relays and shooters that act as the level starts.
    pub starters: Vec<usize>,
    pub objectives: Vec<usize>,
    /// The triggers and relays that count as secrets.
    pub secrets: Vec<usize>,
    /// One light or emitter for each group that is switched as one.
    pub switches: Vec<(SwitchName, usize)>,
    /// Only those that have wiring, or that are deaf or told where to patrol.
    npcs: FxHashMap<usize, Arc<NpcSpawn>>,
}

impl LevelWiring {
    pub(super) fn of(world: &World, difficulty: Difficulty) -> Self {
        let graph = world.wiring().clone();
        let mut wiring = Self {
            graph: graph.clone(),
            difficulty,
            player_volumes: SpatialIndex::default(),
            npc_volumes: SpatialIndex::default(),
            has_npc_volumes: false,
            shot_triggers: SpatialIndex::default(),
            triggers: Vec::new(),
            starters: Vec::new(),
            objectives: Vec::new(),
            secrets: Vec::new(),
            switches: Vec::new(),
            npcs: FxHashMap::default(),
        };
        let mut volumes: Vec<(usize, Who)> = Vec::new();
        let mut shot_triggers = Vec::new();
        let mut groups = FxHashSet::default();
        for (place, object) in graph.objects().iter().enumerate() {
            let Some(entity) = world.entity(object.id) else { continue };
            let switch = match entity {
                Entity::Light(light) => light.switch,
                Entity::Emitter(emitter) => emitter.switch,
                _ => None,
            };
            let new_group = switch.filter(|name| groups.insert((*name, object.starts_on)));
            wiring.switches.extend(new_group.map(|name| (name, place)));
            wiring.triggers.extend(matches!(entity, Entity::Trigger(_)).then_some(place));
            if !object.difficulties.contains(difficulty) {
                continue;
            }
            wiring.note(place, object, entity);
            match entity {
                Entity::Trigger(trigger) if trigger.health.is_some() => shot_triggers.push((place, trigger.bounds)),
                Entity::Trigger(trigger) => volumes.push((place, trigger.who)),
                Entity::Teleporter(teleporter) => volumes.push((place, teleporter.who)),
                Entity::Push(push) => volumes.push((place, push.who)),
                Entity::Hurt(hurt) => volumes.push((place, hurt.who)),
                _ => {}
            }
        }
        let index = |includes: fn(Who) -> bool| {
            let chosen = volumes.iter().filter(|(_, who)| includes(*who));
            SpatialIndex::new(chosen.map(|(place, _)| (*place, graph.objects()[*place].bounds)))
        };
        wiring.player_volumes = index(Who::includes_player);
        wiring.npc_volumes = index(Who::includes_npcs);
        wiring.has_npc_volumes = volumes.iter().any(|(_, who)| who.includes_npcs());
        wiring.shot_triggers = SpatialIndex::new(shot_triggers);
        wiring
    }

    /// Puts an object on the lists that it belongs to.
    fn note(&mut self, place: usize, object: &WiredObject, entity: &Entity) {
        match entity {
            Entity::Trigger(trigger) if trigger.is_secret => self.secrets.push(place),
            Entity::Relay(relay) => {
                self.secrets.extend(relay.is_secret.then_some(place));
                self.starters.extend(relay.fires_at_start.then_some(place));
            }
            Entity::Shooter(shooter) if shooter.repeat.is_some() => self.starters.push(place),
            Entity::Objective(_) => self.objectives.push(place),
            Entity::Npc(npc) if is_wired(object) || npc.is_deaf || npc.patrol != PatrolStart::Nearest => {
                self.npcs.insert(place, npc.clone());
            }
            _ => {}
        }
    }

    pub fn object(&self, place: usize) -> &WiredObject {
        &self.graph.objects()[place]
    }

    /// Whether the difficulty leaves an object in the game.
    pub fn includes(&self, id: ObjectId) -> bool {
        self.graph.object(id).is_none_or(|object| object.difficulties.contains(self.difficulty))
    }

    /// Whether an object is there when the level starts, and does not wait for a signal.
    pub fn starts_with(&self, id: ObjectId) -> bool {
        self.includes(id) && self.graph.object(id).is_none_or(|object| !object.waits)
    }

    /// The place that an NPC or a pickup must remember, if its line says more than where it stands.
    pub fn origin_of(&self, id: ObjectId) -> Option<usize> {
        self.graph.place_of(id).filter(|place| is_wired(self.object(*place)) || self.npcs.contains_key(place))
    }

    /// The line that placed an NPC.
    pub fn npc(&self, origin: Option<usize>) -> Option<&NpcSpawn> {
        self.npcs.get(&origin?).map(Arc::as_ref)
    }

    /// The triggers that a stretch of a shot's way counts for. It counts as it leaves or ends, and so only once.
    pub fn triggers_shot(&self, from: DVec3, to: DVec3, ends: bool) -> impl Iterator<Item = usize> {
        /// A trigger that is flush with a wall is hit by a shot that ends on that wall.
        const MARGIN: f64 = 0.01;
        self.shot_triggers.touching(Aabb::of([from, to]).grown(MARGIN)).filter(move |place| {
            let bounds = self.object(*place).bounds.grown(MARGIN);
            bounds.touches_segment(from, to) && (ends || !bounds.contains(to))
        })
    }
}

fn is_wired(object: &WiredObject) -> bool {
    !object.names.is_empty() || !object.outputs.is_empty()
}
