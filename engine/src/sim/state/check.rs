//! Whether a state from a file is one that the rules could have made in this level.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::{HOTBAR_SLOTS, Hero, Inventory, State};
use crate::{
    limits,
    sim::{Body, Buttons, layout::Layout},
    world::World,
};

fn ensure(holds: bool, cause: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(cause()) }
}

fn within(what: &str, value: impl Into<f64>, range: RangeInclusive<f64>) -> Result<(), String> {
    let value = value.into();
    ensure(range.contains(&value), || format!("{what} is {value}, outside {} to {}", range.start(), range.end()))
}

fn index(what: &str, at: Option<usize>, count: usize) -> Result<(), String> {
    ensure(at.is_none_or(|at| at < count), || format!("it names {what} {}, of {count}", at.unwrap_or_default()))
}

/// No number is so large that sums with it overflow.
fn magnitudes(key: &str, value: &Value) -> Result<(), String> {
    const LARGEST: f64 = 2e9;
    match value {
        _ if ["seed", "variables", "flags", "world_flags", "climate"].contains(&key) => Ok(()),
        Value::Number(number) => within(&format!("`{key}`"), number.as_f64().unwrap_or(f64::MAX), -LARGEST..=LARGEST),
        Value::Array(items) => items.iter().try_for_each(|item| magnitudes(key, item)),
        Value::Object(fields) => fields.iter().try_for_each(|(key, field)| magnitudes(key, field)),
        _ => Ok(()),
    }
}

impl State {
    pub fn check(&self, world: &World, layout: &Layout) -> Result<(), String> {
        // A float that overflowed in reading is written as null, and so does not come back.
        let tree = serde_json::to_value(self).map_err(|error| error.to_string())?;
        magnitudes("state", &tree)?;
        serde_json::from_value::<Self>(tree).map_err(|_| "a number is not finite")?;
        self.check_player()?;
        self.check_actors(layout)?;
        [&self.inventory, &self.checkpoint].into_iter().try_for_each(|inventory| check_inventory(inventory, layout))?;
        self.zones.iter().try_for_each(|zone| index("zone", *zone, world.scenery().zones.len()))?;

        let scripted = self.scripting.memories.keys().chain(&self.scripting.stopped).chain(&self.mission);
        let scripted = scripted.chain(self.objectives.iter().map(|objective| &objective.id)).map(String::as_str);
        let missing = scripted.chain(self.climate.scripts()).find(|name| world.assets().scripts().get(name).is_none());
        missing.map_or(Ok(()), |name| Err(format!("there is no definition `{name}`")))
    }

    fn check_player(&self) -> Result<(), String> {
        let is_sound = [&self.player, &self.previous].iter().all(|player| {
            player.body.half_size == Body::PLAYER_SIZE / 2.0
                && player.body.rotation.is_normalized()
                && player.orientation.is_sound()
                && player.vertical_speed.abs() <= limits::COORDINATE
        });
        ensure(is_sound, || "the player's body is not one that the game makes".into())?;
        ensure(Buttons::from_bits(self.held).is_some(), || "it holds an unknown button".into())?;
        let Hero { health, mana, energy, stamina, level, deaths, .. } = self.hero;
        within("the level", level, 1.0..=Hero::TOP_LEVEL.into())?;
        within("the number of deaths", deaths, 0.0..=Hero::LIVES.into())?;
        [health, mana, energy, stamina].iter().try_for_each(|pool| within("a pool", pool.value, 0.0..=pool.max.into()))
    }

    fn check_actors(&self, layout: &Layout) -> Result<(), String> {
        for (what, saved, own) in [
            ("doors and moving brushes", self.movers.len(), layout.movers.len()),
            ("triggers", self.triggers.len(), layout.triggers.len()),
        ] {
            ensure(saved == own, || format!("it has {saved} {what}, and the world has {own}"))?;
        }
        for (what, saved, placed) in [
            ("the number of NPCs", self.npcs.len(), layout.npcs.len()),
            ("the number of pickups", self.pickups.len(), layout.pickups.len()),
            ("the number of projectiles", self.projectiles.len(), 0),
        ] {
            within(what, saved as f64, 0.0..=(placed + limits::SPAWNED) as f64)?;
        }
        let ids = self.npcs.iter().map(|npc| npc.id).chain([self.next_npc]);
        ensure(ids.is_sorted_by(|a, b| a < b), || "its NPCs' ids do not rise".into())?;
        for npc in &self.npcs {
            ensure(layout.stock.pawn(&npc.kind).is_some(), || format!("there is no NPC `{}`", npc.kind))?;
            index("path node", npc.node, layout.nodes.len())?;
        }
        self.pickups.iter().try_for_each(|pickup| check_item(&pickup.item, layout))?;
        self.movers.iter().flat_map(|mover| mover.openness).try_for_each(|open| within("a door", open, 0.0..=1.0))
    }
}

fn check_item(name: &str, layout: &Layout) -> Result<(), String> {
    ensure(layout.stock.item(name).is_some(), || format!("there is no item `{name}`"))
}

fn check_inventory(inventory: &Inventory, layout: &Layout) -> Result<(), String> {
    index("hotbar slot", Some(inventory.selected.into()), HOTBAR_SLOTS)?;
    inventory.items().try_for_each(|item| {
        check_item(&item.name, layout)?;
        within(&format!("the count of `{}`", item.name), item.count, 1.0..=limits::STACK.into())?;
        let magazine = layout.stock.item(&item.name).and_then(|item| item.weapon()?.magazine).unwrap_or(0);
        within(&format!("the magazine of `{}`", item.name), item.rounds, 0.0..=magazine.into())
    })
}
