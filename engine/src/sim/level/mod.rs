//! What the rules need of a world and never change.

mod mover;
mod track;
mod wiring;

use std::sync::{Arc, Mutex, PoisonError};

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

pub use mover::{Mover, MoverList, MoverRole};
pub use track::{MoverTrack, TrackPoint};
pub use wiring::LevelWiring;

use super::{
    definitions::{DefinitionRegistry, EnemyRules, ItemType, Rules},
    navigation::NavMeshes,
};
use crate::{
    assets::Assets,
    geometry::Aabb,
    limits,
    world::{
        Brush, Difficulty, Motion, NpcSpawn, ObjectId, PathNode, PickupSpawn, Portal, SoundEmitter, Trigger, World,
    },
};

/// How far beyond everything a body has fallen out of the world.
pub const FALL_LIMIT: f64 = 100.0;
const DEFAULT_RESPAWN_SECONDS: f64 = 5.0;
const LONGEST_RESPAWN_SECONDS: f64 = 60.0;

/// An `emitter` line: a loop that is heard around a place.
#[derive(Clone, Debug, PartialEq)]
pub struct Speaker {
    pub id: ObjectId,
    /// For `Assets::find`.
    pub path: String,
    pub position: DVec3,
    pub radius: f64,
    /// From 0 to 1.
    pub volume: f64,
    /// It takes the place of the level's music instead.
    pub is_music: bool,
}

/// A path node, with the one after it found.
#[derive(Debug)]
pub struct PatrolNode {
    pub name: String,
    pub position: DVec3,
    pub radius: f64,
    pub next: usize,
}

#[derive(Debug)]
pub struct LevelData {
    pub name: String,
    pub rules: Rules,
    pub enemies: EnemyRules,
    pub definitions: DefinitionRegistry,
    pub navigation: NavMeshes,
    pub portals: Vec<Arc<Portal>>,
    pub triggers: Vec<Arc<Trigger>>,
    pub nodes: Vec<PatrolNode>,
    pub movers: MoverList,
    /// These two have those that are there at the start.
    pub npcs: Vec<Arc<NpcSpawn>>,
    pub pickups: Vec<Arc<PickupSpawn>>,
    /// How many of each there can be at once.
    pub most_npcs: usize,
    pub most_pickups: usize,
    pub wiring: LevelWiring,
    /// How long the player stays dead.
    pub respawn_seconds: f64,
    pub music: Option<String>,
    pub speakers: Vec<Speaker>,
    /// Beyond this there is nothing to fall onto.
    pub limits: Aabb,
    warned_of: Mutex<FxHashSet<String>>,
}

impl LevelData {
    /// A script can make the same mistake in every step, which would fill the disk with its log. Says if it is new.
    pub fn warn_once(&self, message: String) -> bool {
        let is_new = self.warned_of.lock().unwrap_or_else(PoisonError::into_inner).insert(message.clone());
        if is_new {
            log::warn!("{message}");
        }
        is_new
    }

    /// The name itself, for an item that does not exist.
    pub fn item_title<'a>(&'a self, name: &'a str) -> &'a str {
        self.definitions.item(name).map_or(name, |item| &item.title)
    }

    /// What the rules give in place of an item.
    pub fn replacement_for(&self, name: &str) -> Option<&ItemType> {
        let mut replacements = self.rules.combat.replacements.iter();
        self.definitions.item(replacements.find(|(old, _)| old.eq_ignore_ascii_case(name))?.1)
    }

    /// The item itself, unless the rules replace it.
    pub fn as_given<'a>(&'a self, item: &'a ItemType) -> &'a ItemType {
        self.replacement_for(&item.name).unwrap_or(item)
    }

    pub fn of(world: &World, start: DVec3) -> Self {
        Self::on(Difficulty::Normal, world, start)
    }

    pub fn on(difficulty: Difficulty, world: &World, start: DVec3) -> Self {
        let wiring = LevelWiring::of(world, difficulty);
        let assets = world.assets();
        let lists = world.entity_lists();
        let music = ["ogg", "mp3", "wav"].iter().find_map(|extension| {
            assets.find(&format!("GameData/{}/Music/Main.{extension}", assets.root().world_folder()))
        });
        let extents = world.entities().into_iter().filter_map(|(_, entity)| entity.bounds());
        let definitions = DefinitionRegistry::of(assets);
        let movers = MoverList::on(difficulty, world);
        let extents = extents.chain(world.brushes().map(Brush::bounds)).chain(movers.iter().map(|mover| mover.sweep));
        Self {
            name: world.name(),
            warned_of: Mutex::default(),
            rules: Rules::of(world),
            enemies: EnemyRules::of(world, difficulty),
            navigation: NavMeshes::of(world, &movers, &definitions),
            definitions,
            portals: lists.portals.clone(),
            triggers: lists.triggers.clone(),
            nodes: patrol_nodes(&patrolled(world, &wiring)),
            npcs: lists.npcs.iter().filter(|npc| wiring.starts_with(npc.id)).cloned().collect(),
            pickups: lists.pickups.iter().filter(|pickup| wiring.starts_with(pickup.id)).cloned().collect(),
            most_npcs: lists.npcs.len() + limits::SPAWNED,
            most_pickups: lists.pickups.len() + limits::SPAWNED,
            wiring,
            respawn_seconds: lists
                .level
                .respawn_seconds
                .unwrap_or(DEFAULT_RESPAWN_SECONDS)
                .min(LONGEST_RESPAWN_SECONDS),
            music: music.map(|found| found.location.to_string()),
            speakers: lists.sound_emitters.iter().filter_map(|sound| Speaker::of(assets, sound)).collect(),
            limits: Aabb::enclosing(extents.chain([Aabb::of([start])])).grown(FALL_LIMIT),
            movers,
        }
    }
}

impl Speaker {
    /// With no path, a sound is the built-in one that its kind names, or a hum, and music is left as it is.
    fn of(assets: &Assets, sound: &SoundEmitter) -> Option<Self> {
        let mut built_in =
            [sound.kind.as_str(), "hum"].map(|name| format!("GameData/Sounds/Ambient/{name}.ogg")).into_iter();
        let path = match &sound.path {
            Some(path) => path.clone(),
            None if sound.is_music() => return None,
            None => built_in.find(|path| assets.find(path).is_some())?,
        };
        Some(Self {
            id: sound.id,
            path,
            position: sound.position,
            radius: sound.radius,
            volume: sound.volume,
            is_music: sound.is_music(),
        })
    }
}

/// The path nodes that are in the game, and that no mover follows.
fn patrolled(world: &World, wiring: &LevelWiring) -> Vec<Arc<PathNode>> {
    let mut followed = FxHashSet::default();
    for mover in wiring.graph.movers() {
        let Motion::Follow { first_node } = &mover.keys.motion else { continue };
        let mut next = world.path_node(first_node);
        while let Some(node) = next.filter(|node| followed.insert(node.id)) {
            next = world.node_after(node);
        }
    }
    let nodes = world.entity_lists().path_nodes.iter();
    nodes.filter(|node| wiring.includes(node.id) && !followed.contains(&node.id)).cloned().collect()
}

fn patrol_nodes(nodes: &[Arc<PathNode>]) -> Vec<PatrolNode> {
    // Reversed, so that the first of two with one name wins.
    let names = nodes.iter().enumerate().rev().map(|(index, node)| (node.name.as_str(), index));
    let names: FxHashMap<&str, usize> = names.collect();
    let linked = nodes.iter().enumerate().map(|(index, node)| {
        let named = node.next.iter().find_map(|name| names.get(name.as_str()).copied());
        let next = named.unwrap_or(if node.loops { 0 } else { (index + 1) % nodes.len() });
        PatrolNode { name: node.name.clone(), position: node.position, radius: node.radius, next }
    });
    linked.collect()
}
