//! Doors, buttons, plats, trains and walls that come and go, each as a `mover` line.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::{
    angles::MapAxes,
    map::MapEntity,
    names::{MapNames, skills},
    spawnflags::*,
    statement::StatementText,
    units::{UNITS, spaced},
};
use crate::{
    document::ArgId,
    geometry::{Aabb, SpatialIndex},
    world::Difficulties,
};

/// The damage of a mover that gives none. It only nudges, and so does one of ours with no `crush`.
pub const USUAL_CRUSH: f64 = 2.0;
/// Of a plat's height, what stays above the floor when it is down.
const PLAT_LIP: f64 = 8.0 / UNITS;

/// What the doors that touch have between them.
#[derive(Clone, Default)]
struct LinkedDoors {
    /// The number of the first one's entity.
    first: usize,
    count: usize,
    is_named: bool,
    health: Option<f64>,
    spawnflags: u32,
}

pub struct MapMovers<'a> {
    names: &'a MapNames<'a>,
    groups: Vec<LinkedDoors>,
    /// By the number of its entity, a door's place in `groups`.
    group_of: FxHashMap<usize, usize>,
}

/// Where Quake has a box's least coordinates. A train puts this corner on its path.
pub fn least_corner(bounds: Aabb) -> DVec3 {
    bounds.min.with_y(bounds.max.y)
}

impl<'a> MapMovers<'a> {
    /// `brush_entities` are those in play, each with its number and its bounds.
    pub fn new<'e>(
        names: &'a MapNames<'a>,
        brush_entities: impl Iterator<Item = (usize, &'e MapEntity<'e>, Aabb)>,
    ) -> Self {
        /// Rounding must not part leaves that meet.
        const GAP: f64 = 1e-4;
        let links = |entity: &MapEntity| entity.class() == "func_door" && !entity.has_flag(DOOR_UNLINKED);
        let doors = Vec::from_iter(brush_entities.filter(|(_, entity, _)| links(entity)));
        let index = SpatialIndex::new(doors.iter().map(|(_, _, bounds)| *bounds).enumerate());
        let mut movers = Self { names, groups: Vec::new(), group_of: FxHashMap::default() };
        for (start, (first, ..)) in doors.iter().enumerate() {
            if movers.group_of.contains_key(first) {
                continue;
            }
            // As in Quake, each door links only the next one in the file that touches it.
            let mut group = LinkedDoors { first: *first, ..LinkedDoors::default() };
            let mut next = Some(start);
            while let Some(at) = next {
                let (number, door, bounds) = doors[at];
                group.add(door);
                movers.group_of.insert(number, movers.groups.len());
                let is_free = |other: &usize| *other > at && !movers.group_of.contains_key(&doors[*other].0);
                next = index.touching(bounds.grown(GAP)).filter(is_free).min();
            }
            movers.groups.push(group);
        }
        movers
    }

    /// The id and the statement of the mover that an entity's brushes belong to, if they need one.
    pub fn statement(&self, number: usize, entity: &MapEntity, bounds: Aabb) -> Option<(String, String)> {
        let id = self.names.unused(format!("{}_{number}", entity.class().strip_prefix("func_")?));
        let pivot = if entity.class() == "func_train" { least_corner(bounds) } else { bounds.centre() };
        let text = StatementText(format!("mover {id} {}", spaced(pivot)));
        let comes_and_goes = self.names.is_removed(entity) || skills(entity) != Difficulties::ALL;
        let text = match entity.class() {
            "func_door" => self.names.wired(self.door(text, number, entity, bounds), entity),
            "func_door_secret" => self.names.wired(secret_door(text, entity, bounds), entity),
            "func_button" => self.names.firing(button(text, entity, bounds), entity),
            "func_plat" => plat(text, entity, bounds),
            "func_train" => train(text, entity),
            "func_wall" | "func_illusionary" if comes_and_goes => text,
            _ => return None,
        };
        let crush = entity.number("dmg").filter(|damage| *damage > USUAL_CRUSH);
        Some((id, self.names.named(text.number(ArgId::Crush, crush), entity).0))
    }

    fn door(&self, text: StatementText, number: usize, entity: &MapEntity, bounds: Aabb) -> StatementText {
        let mut group = LinkedDoors::default();
        match self.group_of.get(&number) {
            Some(place) => group.clone_from(&self.groups[*place]),
            None => group.add(entity),
        }
        let keys = [(DOOR_GOLD_KEY, "GoldKey"), (DOOR_SILVER_KEY, "SilverKey")];
        let key = keys.into_iter().find(|(flag, _)| group.spawnflags & flag != 0).map(|(_, key)| key);
        let starter = match () {
            () if group.health.is_some() => "shot",
            () if group.is_named && key.is_none() => "trigger",
            () => "near",
        };
        let text = text.vector(ArgId::Move, travel(entity, bounds, 8.0)).number(ArgId::MoveSpeed, speed(entity, 100.0));
        text.number(ArgId::MoveWait, if key.is_some() { 0.0 } else { wait(entity, 3.0) })
            .value(ArgId::MoveOn, starter)
            .number(ArgId::Health, group.health)
            .optional(ArgId::Key, key)
            .optional(ArgId::Link, (group.count > 1).then(|| format!("doors_{}", group.first)))
            .word(ArgId::StartOpen, entity.has_flag(DOOR_STARTS_OPEN))
            .word(ArgId::Toggle, entity.has_flag(DOOR_TOGGLES))
            .word(ArgId::Silent, !entity.is_on("sounds"))
            .quoted(ArgId::LockedMessage, entity.text("message"))
    }
}

impl LinkedDoors {
    fn add(&mut self, door: &MapEntity) {
        self.count += 1;
        self.is_named |= door.text("targetname").is_some();
        self.health = door.positive("health").or(self.health);
        self.spawnflags |= door.spawnflags();
    }
}

fn speed(entity: &MapEntity, default: f64) -> f64 {
    entity.positive("speed").unwrap_or(default) / UNITS
}

/// Quake's -1 and our 0 both mean for good.
fn wait(entity: &MapEntity, default: f64) -> f64 {
    entity.nonzero("wait").unwrap_or(default).max(0.0)
}

/// As Quake measures a box of this size, whose Y runs the other way.
pub fn extent_along(direction: DVec3, bounds: Aabb) -> f64 {
    direction.dot(bounds.size() * DVec3::new(1.0, -1.0, 1.0)).abs()
}

fn travel(entity: &MapEntity, bounds: Aabb, default_lip: f64) -> DVec3 {
    let direction = entity.move_direction();
    direction * (extent_along(direction, bounds) - entity.nonzero("lip").unwrap_or(default_lip) / UNITS)
}

fn secret_door(text: StatementText, entity: &MapEntity, bounds: Aabb) -> StatementText {
    let MapAxes { forward, right, up } = MapAxes::new(entity.angles());
    let aside = match () {
        () if entity.has_flag(SECRET_DOOR_DOWN) => -up,
        () if entity.has_flag(SECRET_DOOR_LEFT) => -right,
        () => right,
    };
    let stage = |direction: DVec3, key: &str| {
        direction * entity.nonzero(key).map_or(extent_along(direction, bounds), |length| length / UNITS)
    };
    let first = stage(aside, "t_width");
    let is_shootable = entity.has_flag(SECRET_DOOR_SHOOTABLE)
        || entity.text("targetname").is_none() && !entity.has_flag(SECRET_DOOR_UNSHOOTABLE);
    text.vector(ArgId::MoveVia, first)
        .vector(ArgId::Move, first + stage(forward, "t_length"))
        .number(ArgId::MoveSpeed, speed(entity, 50.0))
        .number(ArgId::MoveWait, if entity.has_flag(SECRET_DOOR_ONCE) { 0.0 } else { wait(entity, 5.0) })
        .value(ArgId::MoveOn, if is_shootable { "shot" } else { "trigger" })
        .quoted(ArgId::LockedMessage, entity.text("message"))
}

fn button(text: StatementText, entity: &MapEntity, bounds: Aabb) -> StatementText {
    let health = entity.positive("health");
    text.vector(ArgId::Move, travel(entity, bounds, 4.0))
        .number(ArgId::MoveSpeed, speed(entity, 40.0))
        .number(ArgId::MoveWait, wait(entity, 1.0))
        .value(ArgId::MoveOn, if health.is_some() { "shot" } else { "touch,use" })
        .number(ArgId::Health, health)
}

/// It is built raised.
fn plat(text: StatementText, entity: &MapEntity, bounds: Aabb) -> StatementText {
    let height = entity.nonzero("height").map_or(bounds.size().z - PLAT_LIP, |height| height / UNITS);
    text.vector(ArgId::Move, DVec3::NEG_Z * height)
        .number(ArgId::MoveSpeed, speed(entity, 150.0))
        .value(ArgId::MoveOn, "ride")
        .word(ArgId::StartOpen, true)
        .word(ArgId::Held, entity.text("targetname").is_some())
}

fn train(text: StatementText, entity: &MapEntity) -> StatementText {
    text.optional(ArgId::Follow, entity.text("target"))
        .number(ArgId::MoveSpeed, speed(entity, 100.0))
        .optional(ArgId::On, entity.text("targetname").map(|_| 0))
        .word(ArgId::Silent, !entity.is_on("sounds"))
}
