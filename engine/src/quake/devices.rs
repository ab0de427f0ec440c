//! Triggers, teleporters, pushes, traps, exits and paths, each as one statement.

use std::path::Path;

use glam::DVec3;

use super::{
    map::MapEntity,
    names::{MapNames, with_skills},
    physics::MapPhysics,
    spawnflags::*,
    statement::StatementText,
    units::{self, UNITS, rounded, spaced},
    zones::corners,
};
use crate::{document::ArgId, geometry::Aabb, world::NO_NAME};

/// From the origin of an `info_teleport_destination` up to the feet of who arrives.
pub const ARRIVAL_HEIGHT: f64 = 3.0 / UNITS;
/// A `trigger_push` gives this many times its `speed`.
pub const PUSH_FACTOR: f64 = 10.0;
/// The seconds after which a `trigger_multiple` fires again, unless it says otherwise.
pub const USUAL_REPEAT: f64 = 0.2;
/// For a trigger's `sounds`, from 1.
const TRIGGER_SOUNDS: [&str; 3] = ["secret", "menu_select", "door_unlock"];

pub struct MapDevices<'a> {
    pub names: &'a MapNames<'a>,
    pub physics: MapPhysics,
    /// The map's own.
    pub file: &'a Path,
}

impl MapDevices<'_> {
    /// `bounds` are those of its brushes, if it has any. Quake too feels only the box around them.
    pub fn statement(&self, entity: &MapEntity, bounds: Option<Aabb>) -> Option<String> {
        let place = bounds.map_or(units::point(entity.origin()), |bounds| bounds.centre());
        let name = entity.text("targetname");
        let text = match entity.class() {
            "trigger_relay" => self.relay(entity, place)?,
            "trigger_counter" => {
                let count = entity.positive("count").unwrap_or(2.0).ceil();
                let text = self.relay(entity, place)?.number(ArgId::Count, count);
                text.word(ArgId::Once, true).word(ArgId::Silent, entity.has_flag(COUNTER_SILENT))
            }
            "info_teleport_destination" => {
                let (feet, yaw) = (spaced(place + DVec3::Z * ARRIVAL_HEIGHT), units::yaw(entity.angles().y));
                with_skills(StatementText(format!("destination {} {feet} {}", name?, rounded(yaw, 3))), entity)
            }
            "path_corner" => {
                let text = StatementText(format!("PathNode {} {}", name?, spaced(place)));
                let wait = entity.nonzero("wait").map(|wait| if wait < 0.0 { -1.0 } else { wait });
                with_skills(text.optional(ArgId::Next, entity.text("target")).number(ArgId::Wait, wait), entity)
            }
            "trap_spikeshooter" | "trap_shooter" => self.names.named(shooter(entity, place), entity),
            _ => self.volume(entity, bounds?)?,
        };
        Some(text.0)
    }

    fn relay(&self, entity: &MapEntity, place: DVec3) -> Option<StatementText> {
        let text = StatementText(format!("relay {} {}", entity.text("targetname")?, spaced(place)));
        Some(with_skills(self.names.firing(text, entity), entity))
    }

    fn volume(&self, entity: &MapEntity, bounds: Aabb) -> Option<StatementText> {
        let corners = corners(bounds);
        let push = |velocity: DVec3| StatementText(format!("push {corners}  {}", spaced(velocity / UNITS)));
        let text = match entity.class() {
            "trigger_once" | "trigger_multiple" | "trigger_secret" => {
                return self.trigger(entity, entity.class(), bounds);
            }
            // A known trick: it becomes the class in its `use` when it is signalled.
            "info_notnull" => {
                let class = entity.text("use").filter(|class| ["trigger_once", "trigger_multiple"].contains(class))?;
                return Some(self.trigger(entity, class, bounds)?.value(ArgId::On, 0));
            }
            "trigger_teleport" => StatementText(format!("teleporter {} {corners}", entity.text("target")?))
                .optional(ArgId::Who, entity.has_flag(TELEPORT_PLAYERS_ONLY).then_some("player"))
                .word(ArgId::Silent, entity.has_flag(TELEPORT_SILENT))
                .word(ArgId::Waits, entity.text("targetname").is_some()),
            "trigger_push" => push(entity.move_direction() * entity.nonzero("speed").unwrap_or(1000.0) * PUSH_FACTOR)
                .word(ArgId::Once, entity.has_flag(PUSH_ONCE)),
            "trigger_monsterjump" => {
                let [speed, height] = ["speed", "height"].map(|key| entity.nonzero(key).unwrap_or(200.0));
                let leap = (entity.move_direction() * speed).with_z(height);
                // NPCs fall by our own gravity in every level.
                push(leap * self.physics.arc_factor()).value(ArgId::Who, "npc").word(ArgId::Silent, true)
            }
            "trigger_hurt" => StatementText(format!("hurt {corners}  {}", entity.positive("dmg").unwrap_or(5.0))),
            "trigger_changelevel" => {
                let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
                let is_beside = |map: &&str| self.file.with_file_name(format!("{map}.map")).is_file();
                let map =
                    entity.text("map").filter(|map| map.chars().all(is_plain)).filter(is_beside).unwrap_or(NO_NAME);
                StatementText(format!("portal {map} {corners}")).word(ArgId::AtStart, true)
            }
            _ => return None,
        };
        Some(self.names.named(text, entity))
    }

    fn trigger(&self, entity: &MapEntity, class: &str, bounds: Aabb) -> Option<StatementText> {
        let is_secret = class == "trigger_secret";
        let wait = entity.nonzero("wait");
        let is_once = class != "trigger_multiple" || wait.is_some_and(|wait| wait < 0.0);
        let health = entity.positive("health");
        let text = if entity.has_flag(TRIGGER_UNTOUCHABLE) && health.is_none() {
            self.relay(entity, bounds.centre())?
        } else {
            // A message alone would be repeated five times a second.
            let repeat = wait.or(entity.text("target").map(|_| USUAL_REPEAT)).filter(|_| !is_once);
            let text = StatementText(format!("trigger {NO_NAME} {}", corners(bounds)));
            let text = text.number(ArgId::Repeat, repeat).number(ArgId::Health, health);
            self.names.named(self.names.firing(text, entity), entity)
        };
        let sound = entity.number("sounds").and_then(|number| TRIGGER_SOUNDS.get((number as usize).checked_sub(1)?));
        let sound = sound.filter(|_| !is_secret).map(|name| format!("GameData/Sounds/{name}.wav"));
        Some(text.optional(ArgId::Sound, sound).word(ArgId::Once, is_once).word(ArgId::Secret, is_secret))
    }
}

/// The damage and the speed, in Quake's units, of what a trap with these flags shoots.
pub fn trap_shot(spawnflags: u32) -> (f64, f64) {
    match spawnflags {
        _ if spawnflags & SHOOTER_LASER != 0 => (15.0, 600.0),
        _ if spawnflags & SHOOTER_SUPERSPIKE != 0 => (18.0, 500.0),
        _ => (9.0, 500.0),
    }
}

fn shooter(entity: &MapEntity, place: DVec3) -> StatementText {
    let (damage, speed) = trap_shot(entity.spawnflags());
    let repeat = (entity.class() == "trap_shooter").then(|| entity.positive("wait").unwrap_or(1.0));
    StatementText(format!("shooter {}  {}", spaced(place), spaced(entity.move_direction())))
        .number(ArgId::Damage, damage)
        .number(ArgId::Speed, speed / UNITS)
        .number(ArgId::Repeat, repeat)
}
