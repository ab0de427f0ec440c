//! Our triggers, relays, teleporters, pushes, traps, exits and paths as Quake's.

use glam::DVec3;

use super::{
    text::EntityText,
    wires::{WireWriter, set_skills},
};
use crate::{
    export::{ExportNote, ExportSummary},
    geometry::Aabb,
    quake::{
        ARRIVAL_HEIGHT, MapPhysics, PUSH_FACTOR, USUAL_REPEAT,
        spawnflags::*,
        trap_shot,
        units::{self, UNITS},
    },
    world::{Entity, NodeWait, PathNode, PushVolume, Relay, Shooter, Trigger, Who, WiredObject},
};

/// Half the side of a trigger that stands for a point.
const POINT_REACH: DVec3 = DVec3::splat(8.0 / UNITS);

/// Where an entity is.
pub enum DeviceShape {
    Point(DVec3),
    Volume(Aabb),
}

pub struct DeviceWriter<'w, 'a> {
    pub wires: &'w mut WireWriter<'a>,
    pub summary: &'w mut ExportSummary,
    pub object: &'a WiredObject,
    /// The middle of the player at the start.
    pub start: DVec3,
    /// For a path node that a mover follows.
    pub path_offset: DVec3,
    /// For an imported exit, the map that it named.
    pub kept_map: Option<&'w str>,
}

impl DeviceWriter<'_, '_> {
    /// `None` for an entity of another kind, and for a trigger that only runs a script.
    pub fn write(&mut self, entity: &Entity) -> Option<(EntityText, DeviceShape)> {
        use DeviceShape::{Point, Volume};
        let (mut written, shape) = match entity {
            Entity::Trigger(trigger) => (self.trigger(trigger)?, Volume(trigger.bounds)),
            Entity::Relay(relay) => self.relay(relay),
            Entity::Objective(objective) => {
                self.simplified("objective (a counter)");
                (self.firing(counter(objective.count, true)), Point(objective.position))
            }
            Entity::Teleporter(teleporter) => {
                let mut written = EntityText::new("trigger_teleport").with("target", &teleporter.destination);
                written.set_flag(TELEPORT_PLAYERS_ONLY, teleporter.who == Who::Player);
                written.set_flag(TELEPORT_SILENT, teleporter.is_silent);
                // With a name it would work only for a moment.
                written.set_text("targetname", self.object.name().filter(|_| self.object.waits));
                (self.always_on(written), Volume(teleporter.bounds))
            }
            Entity::Destination(destination) => {
                let mut written = self.named(EntityText::new("info_teleport_destination"));
                written.set_number("angle", units::yaw(destination.yaw), 0.0);
                (written, Point(destination.feet - DVec3::Z * ARRIVAL_HEIGHT))
            }
            Entity::Push(push) => (self.push(push), Volume(push.bounds)),
            Entity::Hurt(hurt) => {
                let mut written = self.named(EntityText::new("trigger_hurt"));
                // Quake's hurts once a second.
                written.set_number("dmg", f64::from(hurt.damage) / hurt.interval.max(0.1), 5.0);
                (self.always_on(written), Volume(hurt.bounds))
            }
            Entity::Shooter(shooter) => (self.shooter(shooter), Point(shooter.position)),
            Entity::Portal(portal) => {
                let map = if portal.ends_game() {
                    self.kept_map.unwrap_or("start").to_owned()
                } else {
                    portal.world.to_lowercase()
                };
                let exit = self.named(EntityText::new("trigger_changelevel").with("map", map));
                (self.always_on(exit), Volume(portal.bounds))
            }
            Entity::PathNode(node) => (self.path_corner(node), Point(node.position + self.path_offset)),
            _ => return None,
        };
        set_skills(&mut written, self.object);
        Some((written, shape))
    }

    fn simplified(&mut self, what: impl Into<String>) {
        self.summary.note(ExportNote::Simplified, what);
    }

    fn named(&mut self, mut entity: EntityText) -> EntityText {
        self.wires.set_name(&mut entity, self.object);
        entity
    }

    fn firing(&mut self, mut entity: EntityText) -> EntityText {
        self.wires.set_outputs(&mut entity, &self.object.outputs);
        self.named(entity)
    }

    /// For a class that can be neither switched nor made to fire.
    fn always_on(&mut self, entity: EntityText) -> EntityText {
        if !self.object.starts_on {
            self.simplified(format!("{} (always on)", entity.class()));
        }
        if !self.object.outputs.is_empty() {
            self.simplified(format!("{} (it fires nothing)", entity.class()));
        }
        entity
    }

    fn trigger(&mut self, trigger: &Trigger) -> Option<EntityText> {
        let wiring = self.wires.wiring;
        let mut outputs = self.object.outputs.clone();
        if wiring.named(&trigger.def).any(|object| wiring.mover_of(object.id).is_some()) {
            outputs.targets.insert(0, trigger.def.clone());
        }
        if outputs.is_empty() && !trigger.is_secret && !trigger.def.is_empty() {
            return None;
        }
        let class = match () {
            () if trigger.is_secret => "trigger_secret",
            () if trigger.is_once => "trigger_once",
            () => "trigger_multiple",
        };
        // Until it is signalled, this one is nothing. Then it becomes the class in its `use`.
        let dormant = || EntityText::new("info_notnull").with("use", class);
        let mut written = if self.object.starts_on || trigger.is_secret { EntityText::new(class) } else { dormant() };
        written.set_number("wait", trigger.repeat.unwrap_or(USUAL_REPEAT), USUAL_REPEAT);
        written.set_number("health", trigger.health.unwrap_or_default().into(), 0.0);
        self.wires.set_outputs(&mut written, &outputs);
        Some(self.named(written))
    }

    fn relay(&mut self, relay: &Relay) -> (EntityText, DeviceShape) {
        let (written, shape) = if relay.fires_at_start {
            let class = if self.wires.is_mentioned(self.object) { "trigger_multiple" } else { "trigger_once" };
            self.simplified("relay with start (a trigger at the start)");
            (EntityText::new(class), DeviceShape::Volume(Aabb::around(self.start, POINT_REACH)))
        } else if relay.is_secret {
            let secret = EntityText::new("trigger_secret").with("spawnflags", TRIGGER_UNTOUCHABLE);
            (secret, DeviceShape::Volume(Aabb::around(relay.position, POINT_REACH)))
        } else if relay.count > 1 || relay.is_once {
            if !relay.is_once {
                self.simplified("relay with a count (it fires once)");
            }
            (counter(relay.count, relay.is_silent), DeviceShape::Point(relay.position))
        } else {
            (EntityText::new("trigger_relay"), DeviceShape::Point(relay.position))
        };
        (self.firing(written), shape)
    }

    fn push(&mut self, push: &PushVolume) -> EntityText {
        let is_leap = push.who == Who::Npc;
        let keeps_arc = is_leap || !self.wires.is_from_map && !push.is_wind;
        let velocity = push.velocity * UNITS / if keeps_arc { MapPhysics::USUAL.arc_factor() } else { 1.0 };
        let mut written = EntityText::new(if is_leap { "trigger_monsterjump" } else { "trigger_push" });
        let direction = if is_leap { velocity.with_z(0.0) } else { velocity };
        written.set_direction(direction.normalize_or(DVec3::Z));
        // A trigger whose angles are all zero has no direction.
        if written.get("angle") == Some("0") {
            written.set("angle", 360);
        }
        if is_leap {
            written.set("speed", units::rounded(direction.length(), 2).max(0.01));
            written.set("height", units::rounded(velocity.z, 2).max(0.01));
        } else {
            written.set("speed", units::rounded(velocity.length() / PUSH_FACTOR, 2).max(0.01));
            written.set_flag(PUSH_ONCE, push.is_once);
        }
        if push.is_wind {
            self.simplified("wind (a push)");
        }
        let written = self.named(written);
        self.always_on(written)
    }

    fn shooter(&mut self, shooter: &Shooter) -> EntityText {
        let mut written = EntityText::new(if shooter.repeat.is_some() { "trap_shooter" } else { "trap_spikeshooter" });
        written.set_direction(shooter.direction);
        written.set_number("wait", shooter.repeat.unwrap_or(1.0), 1.0);
        let error = |flag: &u32| (trap_shot(*flag).0 - f64::from(shooter.damage)).abs();
        let nearest = [0, SHOOTER_SUPERSPIKE, SHOOTER_LASER].into_iter().min_by(|a, b| error(a).total_cmp(&error(b)));
        written.set_flag(nearest.unwrap_or_default(), true);
        let written = self.named(written);
        self.always_on(written)
    }

    fn path_corner(&mut self, node: &PathNode) -> EntityText {
        let mut corner = self.named(EntityText::new("path_corner"));
        corner.set_text("target", node.next.first().map(String::as_str));
        corner.set_number("wait", if let NodeWait::Seconds(seconds) = node.wait { seconds } else { -1.0 }, 0.0);
        self.always_on(corner)
    }
}

fn counter(count: u32, is_silent: bool) -> EntityText {
    let mut counter = EntityText::new("trigger_counter");
    counter.set_number("count", count.into(), 2.0);
    counter.set_flag(COUNTER_SILENT, is_silent);
    counter
}
