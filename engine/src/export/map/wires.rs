//! The keys by which a map's entities fire, listen and depend on the skill.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::text::EntityText;
use crate::{
    export::{ExportNote, ExportSummary, outline::OutlineItem},
    quake::spawnflags::{MONSTER_AMBUSH, NOT_IN_SKILL},
    world::{Difficulty, Entity, Outputs, PatrolStart, WireKind, WiredObject, Wiring},
};

pub struct WireWriter<'a> {
    pub wiring: &'a Wiring,
    /// The world was imported, so it has Quake's physics, and its wires suit the game that it was made for.
    pub is_from_map: bool,
    /// The names that something signals or removes.
    mentioned: FxHashSet<&'a str>,
    /// Where the relays go that are made up. It must be inside the level.
    relay_place: DVec3,
    pub relays: Vec<EntityText>,
}

impl<'a> WireWriter<'a> {
    pub fn new(wiring: &'a Wiring, is_from_map: bool, relay_place: DVec3) -> Self {
        let wires =
            wiring.wires().filter(|wire| matches!(wire.kind, WireKind::Target | WireKind::Remove | WireKind::Def));
        let mentioned = wires.map(|wire| wire.to.as_str()).collect();
        Self { wiring, is_from_map, mentioned, relay_place, relays: Vec::new() }
    }

    pub fn is_mentioned(&self, object: &WiredObject) -> bool {
        object.names.iter().any(|name| self.mentioned.contains(name.as_str()))
    }

    /// One that the world does not use.
    pub fn unused(&self, mut name: String) -> String {
        while self.mentioned.contains(name.as_str()) || !self.wiring.places_named(&name).is_empty() {
            name.push('_');
        }
        name
    }

    pub fn set_name(&mut self, entity: &mut EntityText, object: &WiredObject) {
        entity.set_text("targetname", object.name());
        // An entity has one name, so a relay passes on what is sent to the other.
        if let [name, id] = &object.names[..]
            && self.mentioned.contains(id.as_str())
        {
            self.add_relay(id, "target", name);
        }
    }

    /// An entity has one `target`, and Quake drops even that after a `killtarget`. So relays do the rest.
    pub fn set_outputs(&mut self, entity: &mut EntityText, outputs: &Outputs) {
        let Outputs { targets, removes, .. } = outputs;
        let has_both = !targets.is_empty() && !removes.is_empty();
        // A door shows its message while it is locked.
        let passes_message = entity.class().starts_with("func_door") && outputs.message.is_some();
        let message = outputs.message.as_deref();
        if targets.len() > 1 || removes.len() > 1 || has_both && !self.is_from_map || passes_message {
            let name = self.unused(format!("relay{}", self.relays.len() + 1));
            removes.iter().for_each(|to| self.add_relay(&name, "killtarget", to));
            targets.iter().for_each(|to| self.add_relay(&name, "target", to));
            message.iter().filter(|_| passes_message).for_each(|text| self.add_relay(&name, "message", text));
            entity.set("target", name);
            entity.set_text("killtarget", None);
        } else {
            entity.set_text("target", targets.first().map(String::as_str));
            entity.set_text("killtarget", removes.first().map(String::as_str));
        }
        entity.set_number("delay", outputs.delay, 0.0);
        if !entity.class().starts_with("func_door") {
            entity.set_text("message", message);
        }
    }

    /// Gives a creature, an item or a sound its wiring.
    pub fn wire_point(
        &mut self,
        point: &mut EntityText,
        item: &OutlineItem,
        entity: &Entity,
        summary: &mut ExportSummary,
    ) {
        let Some(object) = self.wiring.object(item.id) else { return };
        set_skills(point, object);
        if !matches!(entity, Entity::Sound(_)) {
            self.set_name(point, object);
            self.set_outputs(point, &object.outputs);
        }
        if let Entity::Npc(npc) = entity {
            point.set_flag(MONSTER_AMBUSH, npc.is_deaf);
            match &npc.patrol {
                PatrolStart::Named(node) if point.get("target").is_none() => point.set("target", node),
                PatrolStart::Named(_) => summary.note(ExportNote::Simplified, "npc that fires (no patrol)"),
                _ => {}
            }
        }
        if object.waits || !object.starts_on {
            summary.note(ExportNote::Simplified, format!("{} that waits (always there)", item.keyword()));
        }
    }

    fn add_relay(&mut self, name: &str, key: &str, value: &str) {
        let mut relay = EntityText::new("trigger_relay").with("targetname", name).at(self.relay_place);
        relay.set_text(key, Some(value));
        self.relays.push(relay);
    }
}

pub fn set_skills(entity: &mut EntityText, object: &WiredObject) {
    for (skill, flag) in Difficulty::ALL.into_iter().zip(NOT_IN_SKILL) {
        entity.set_flag(flag, !object.difficulties.contains(skill));
    }
}
