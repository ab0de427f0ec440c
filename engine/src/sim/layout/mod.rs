//! What the rules need of a world and never change.

mod mover;

use std::sync::{Mutex, PoisonError};

use glam::DVec3;
use rustc_hash::FxHashSet;

pub use mover::{Mover, Starter};

use super::{Stock, navigation::Navigation};
use crate::{
    assets::Assets,
    document::{Kind, Statement, parse_line},
    geometry::Aabb,
    world::{Brush, Entity, World},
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

#[derive(Debug)]
pub struct Trigger {
    pub name: String,
    pub bounds: Aabb,
    pub is_once: bool,
    pub is_secret: bool,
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
    pub triggers: Vec<Trigger>,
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
        let (assets, entities) = (world.assets(), world.entities());
        let is_wanted = |entity: &Entity| matches!(entity, Entity::Marker(..) | Entity::Level(_));
        let lines = entities.iter().filter(|(_, entity)| is_wanted(entity));
        let lines: Vec<_> = lines.filter_map(|(id, _)| Some((*id, world.document().line(*id)?.text()))).collect();
        let statements: Vec<_> =
            lines.iter().filter_map(|(id, text)| Some((*id, parse_line(text).statement?))).collect();
        let all = |kind| statements.iter().filter(move |(_, statement)| statement.kind() == kind);
        let placed = |kind, number| {
            let lines = all(kind).map(|(id, statement)| Placed {
                name: statement.text("type").to_owned(),
                position: statement.position(),
                number: statement.number(number),
                origin: format!("{}:{}", world.file().display(), world.document().position(*id).unwrap_or(0) + 1),
            });
            lines.collect()
        };
        let triggers = all(Kind::Trigger).map(|(_, statement)| Trigger {
            name: statement.text("def").to_owned(),
            bounds: Aabb::of(statement.corners()),
            is_once: statement.is_on("once"),
            is_secret: statement.is_on("secret"),
        });
        let doors = all(Kind::Door).map(|(_, statement)| Mover::of_door(assets, statement));
        let respawn = all(Kind::LevelInfo).next_back().map(|(_, statement)| statement.number("respawn"));
        let music = ["ogg", "mp3", "wav"].iter().find_map(|extension| {
            assets.find(&format!("GameData/{}/Music/Main.{extension}", assets.root().world_folder()))
        });
        let extents = entities.iter().filter_map(|(_, entity)| entity.bounds());
        let movers: Vec<Mover> = doors.chain(Mover::of_brushes(world)).collect();
        let extents = extents.chain(world.brushes().map(Brush::bounds)).chain(movers.iter().map(|m| m.bounds_at(1.0)));
        Self {
            name: world.name(),
            warned_of: Mutex::default(),
            stock: Stock::of(assets),
            navigation: Navigation::around(&movers),
            portals: all(Kind::Portal).map(|(_, statement)| Portal::of(statement)).collect(),
            triggers: triggers.collect(),
            nodes: path_nodes(&all(Kind::PathNode).map(|(_, statement)| statement).collect::<Vec<_>>()),
            npcs: placed(Kind::Npc, "yaw"),
            pickups: placed(Kind::Pickup, "respawn"),
            respawn_seconds: respawn.filter(|seconds| *seconds > 0.0).unwrap_or(5.0).min(60.0),
            music: music.map(|found| found.location.to_string()),
            speakers: all(Kind::AudioEmitter).filter_map(|(_, statement)| Speaker::of(assets, statement)).collect(),
            limits: Aabb::enclosing(extents.chain([Aabb::of([start])])).grown(FALL),
            movers,
        }
    }
}

impl Portal {
    fn of(statement: &Statement) -> Self {
        let bounds = Aabb::of(statement.corners());
        let has_spawn = statement.has("sz");
        Self {
            world: statement.text("world").to_owned(),
            bounds,
            arrival: if has_spawn {
                statement.triple(["sx", "sy", "sz"])
            } else {
                bounds.centre().with_z(bounds.min.z)
            },
            arrival_yaw: statement.has("syaw").then(|| statement.number("syaw")),
            is_two_way: statement.is_on("bidir"),
        }
    }
}

impl Speaker {
    /// With no path, a sound is the stock one that its kind names, or a hum, and music is left as it is.
    fn of(assets: &Assets, statement: &Statement) -> Option<Self> {
        let (kind, path) = (statement.text("kind"), statement.text("path"));
        let is_music = kind.eq_ignore_ascii_case("music");
        let mut stock = [kind, "hum"].map(|name| format!("GameData/Sounds/Ambient/{name}.ogg")).into_iter();
        Some(Self {
            path: match path {
                "" if is_music => None,
                "" => stock.find(|path| assets.find(path).is_some()),
                _ => Some(path.to_owned()),
            }?,
            position: statement.position(),
            radius: statement.number("radius").abs(),
            volume: statement.number("volume").clamp(0.0, 1.0),
            is_music,
        })
    }
}

fn path_nodes(statements: &[&Statement]) -> Vec<PathNode> {
    // Reversed, so that the first of two with one name wins.
    let names = statements.iter().enumerate().rev().map(|(at, statement)| (statement.text("name"), at));
    let names: rustc_hash::FxHashMap<&str, usize> = names.collect();
    let nodes = statements.iter().enumerate().map(|(at, statement)| {
        let named = statement.text("next").split(',').find_map(|name| names.get(name.trim()).copied());
        PathNode {
            position: statement.position(),
            radius: Some(statement.number("radius")).filter(|radius| *radius > 0.0).unwrap_or(1.0),
            next: named.unwrap_or(if statement.is_on("loop") { 0 } else { (at + 1) % statements.len() }),
        }
    });
    nodes.collect()
}
