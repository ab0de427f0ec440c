//! What the rules need of a world and never change.

mod mover;
mod track;

use std::sync::{Arc, Mutex, PoisonError};

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

pub use mover::{Mover, MoverList, MoverRole};
pub use track::{MoverTrack, TrackPoint};

use super::{definitions::DefinitionRegistry, navigation::Navigation};
use crate::{
    assets::Assets,
    geometry::Aabb,
    world::{Brush, NpcSpawn, PathNode, PickupSpawn, Portal, SoundEmitter, SwitchName, Trigger, World},
};

/// How far beyond everything a body has fallen out of the world.
const FALL_LIMIT: f64 = 100.0;
const DEFAULT_RESPAWN_SECONDS: f64 = 5.0;
const LONGEST_RESPAWN_SECONDS: f64 = 60.0;

/// An `emitter` line: a loop that is heard around a place.
#[derive(Clone, Debug, PartialEq)]
pub struct Speaker {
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
    pub position: DVec3,
    pub radius: f64,
    pub next: usize,
}

#[derive(Debug)]
pub struct LevelData {
    pub name: String,
    pub definitions: DefinitionRegistry,
    pub navigation: Navigation,
    pub portals: Vec<Arc<Portal>>,
    pub triggers: Vec<Arc<Trigger>>,
    pub nodes: Vec<PatrolNode>,
    pub movers: MoverList,
    pub npcs: Vec<Arc<NpcSpawn>>,
    pub pickups: Vec<Arc<PickupSpawn>>,
    /// How long the player stays dead.
    pub respawn_seconds: f64,
    pub music: Option<String>,
    pub speakers: Vec<Speaker>,
    /// Beyond this there is nothing to fall onto.
    pub limits: Aabb,
    /// Whether the first light of each name starts on.
    named_lights: FxHashMap<SwitchName, bool>,
    warned_of: Mutex<FxHashSet<String>>,
}

impl LevelData {
    /// A script can make the same mistake in every step, which would fill the disk with its log.
    pub fn warn_once(&self, message: String) {
        if self.warned_of.lock().unwrap_or_else(PoisonError::into_inner).insert(message.clone()) {
            log::warn!("{message}");
        }
    }

    /// `None` if no light has this name.
    pub fn light_starts_on(&self, name: &str) -> Option<bool> {
        self.named_lights.get(&SwitchName::new(name)).copied()
    }

    /// The name itself, for an item that does not exist.
    pub fn item_title<'a>(&'a self, name: &'a str) -> &'a str {
        self.definitions.item(name).map_or(name, |item| &item.title)
    }

    pub fn of(world: &World, start: DVec3) -> Self {
        let assets = world.assets();
        let lists = world.entity_lists();
        let music = ["ogg", "mp3", "wav"].iter().find_map(|extension| {
            assets.find(&format!("GameData/{}/Music/Main.{extension}", assets.root().world_folder()))
        });
        let extents = world.entities().into_iter().filter_map(|(_, entity)| entity.bounds());
        let movers = MoverList::of(world);
        let extents = extents.chain(world.brushes().map(Brush::bounds)).chain(movers.iter().map(|mover| mover.sweep));
        Self {
            name: world.name(),
            named_lights: lists.lights.iter().rev().filter_map(|light| Some((light.switch?, light.is_on))).collect(),
            warned_of: Mutex::default(),
            definitions: DefinitionRegistry::of(assets),
            navigation: Navigation::of(world, &movers),
            portals: lists.portals.clone(),
            triggers: lists.triggers.clone(),
            nodes: patrol_nodes(&lists.path_nodes),
            npcs: lists.npcs.clone(),
            pickups: lists.pickups.clone(),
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
            path,
            position: sound.position,
            radius: sound.radius,
            volume: sound.volume,
            is_music: sound.is_music(),
        })
    }
}

fn patrol_nodes(nodes: &[Arc<PathNode>]) -> Vec<PatrolNode> {
    // Reversed, so that the first of two with one name wins.
    let names = nodes.iter().enumerate().rev().map(|(index, node)| (node.name.as_str(), index));
    let names: FxHashMap<&str, usize> = names.collect();
    let linked = nodes.iter().enumerate().map(|(index, node)| {
        let named = node.next.iter().find_map(|name| names.get(name.as_str()).copied());
        let next = named.unwrap_or(if node.loops { 0 } else { (index + 1) % nodes.len() });
        PatrolNode { position: node.position, radius: node.radius, next }
    });
    linked.collect()
}
