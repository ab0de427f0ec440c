//! What the rules need of a world and never change.

mod mover;

use std::sync::{Arc, Mutex, PoisonError};

use glam::DVec3;
use rustc_hash::FxHashSet;

pub use mover::Mover;

pub use crate::world::Activation as Starter;

use super::{Stock, navigation::Navigation};
use crate::{
    assets::Assets,
    geometry::Aabb,
    world::{self, Brush, SoundEmitter, Trigger, World},
};

/// How far beyond everything a body has fallen out of the world.
const FALL: f64 = 100.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Portal {
    pub world: String,
    pub bounds: Aabb,
    /// Where the feet land in the other world.
    pub arrival: DVec3,
    /// Which way the player faces there. `None` keeps the view.
    pub arrival_yaw: Option<f64>,
    pub is_two_way: bool,
}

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

#[derive(Debug)]
pub struct PathNode {
    pub position: DVec3,
    pub radius: f64,
    pub next: usize,
}

/// An `npc` or a `pickup` line.
#[derive(Debug)]
pub struct Placed {
    pub name: String,
    pub position: DVec3,
    /// An NPC's yaw, or a pickup's respawn time.
    pub number: f64,
    /// `file:line`.
    pub origin: String,
}

#[derive(Debug)]
pub struct Layout {
    pub name: String,
    pub stock: Stock,
    pub navigation: Navigation,
    pub portals: Vec<Portal>,
    pub triggers: Vec<Arc<Trigger>>,
    pub nodes: Vec<PathNode>,
    /// The doors, and then the brushes, each in file order.
    pub movers: Vec<Mover>,
    pub npcs: Vec<Placed>,
    pub pickups: Vec<Placed>,
    pub respawn_seconds: f64,
    pub music: Option<String>,
    pub speakers: Vec<Speaker>,
    /// Beyond this there is nothing to fall onto.
    pub limits: Aabb,
    warned_of: Mutex<FxHashSet<String>>,
}

impl Layout {
    /// A script can make the same mistake in every step, which would fill the disk with its log.
    pub fn warn_once(&self, message: String) {
        if self.warned_of.lock().unwrap_or_else(PoisonError::into_inner).insert(message.clone()) {
            log::warn!("{message}");
        }
    }

    pub fn of(world: &World, start: DVec3) -> Self {
        let assets = world.assets();
        let lists = world.entity_lists();
        let origin = |id| {
            let position = world.line_of(id).and_then(|line| world.document().position(line));
            format!("{}:{}", world.file().display(), position.unwrap_or(0) + 1)
        };
        let npcs = lists.npcs.iter().map(|npc| Placed {
            name: npc.kind.clone(),
            position: npc.feet,
            number: npc.yaw,
            origin: origin(npc.id),
        });
        let pickups = lists.pickups.iter().map(|pickup| Placed {
            name: pickup.item.clone(),
            position: pickup.position,
            number: pickup.respawn_seconds,
            origin: origin(pickup.id),
        });
        let doors = lists.doors.iter().map(|door| Mover::of_door(assets, door));
        let music = ["ogg", "mp3", "wav"].iter().find_map(|extension| {
            assets.find(&format!("GameData/{}/Music/Main.{extension}", assets.root().world_folder()))
        });
        let extents = world.entities().into_iter().filter_map(|(_, entity)| entity.bounds());
        let movers: Vec<Mover> = doors.chain(Mover::of_brushes(world)).collect();
        let extents = extents.chain(world.brushes().map(Brush::bounds)).chain(movers.iter().map(|m| m.bounds_at(1.0)));
        Self {
            name: world.name(),
            warned_of: Mutex::default(),
            stock: Stock::of(assets),
            navigation: Navigation::around(&movers),
            portals: lists.portals.iter().map(|portal| Portal::of(portal)).collect(),
            triggers: lists.triggers.clone(),
            nodes: path_nodes(&lists.path_nodes),
            npcs: npcs.collect(),
            pickups: pickups.collect(),
            respawn_seconds: lists.level.respawn_seconds.unwrap_or(5.0).min(60.0),
            music: music.map(|found| found.location.to_string()),
            speakers: lists.sound_emitters.iter().filter_map(|sound| Speaker::of(assets, sound)).collect(),
            limits: Aabb::enclosing(extents.chain([Aabb::of([start])])).grown(FALL),
            movers,
        }
    }
}

impl Portal {
    fn of(portal: &world::Portal) -> Self {
        let world::Portal { bounds, arrival, arrival_yaw, is_two_way, .. } = *portal;
        Self { world: portal.world.clone(), bounds, arrival, arrival_yaw, is_two_way }
    }
}

impl Speaker {
    /// With no path, a sound is the stock one that its kind names, or a hum, and music is left as it is.
    fn of(assets: &Assets, sound: &SoundEmitter) -> Option<Self> {
        let mut stock =
            [sound.kind.as_str(), "hum"].map(|name| format!("GameData/Sounds/Ambient/{name}.ogg")).into_iter();
        let path = match &sound.path {
            Some(path) => path.clone(),
            None if sound.is_music() => return None,
            None => stock.find(|path| assets.find(path).is_some())?,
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

fn path_nodes(nodes: &[Arc<world::PathNode>]) -> Vec<PathNode> {
    // Reversed, so that the first of two with one name wins.
    let names = nodes.iter().enumerate().rev().map(|(at, node)| (node.name.as_str(), at));
    let names: rustc_hash::FxHashMap<&str, usize> = names.collect();
    let linked = nodes.iter().enumerate().map(|(at, node)| {
        let named = node.next.iter().find_map(|name| names.get(name.as_str()).copied());
        let next = named.unwrap_or(if node.loops { 0 } else { (at + 1) % nodes.len() });
        PathNode { position: node.position, radius: node.radius, next }
    });
    linked.collect()
}
