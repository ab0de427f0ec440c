//! Whether a state from a file is one that the rules could have made in this level.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::Value;

use super::GameState;
use crate::{
    limits,
    sim::{Body, Buttons, HOTBAR_SLOTS, Inventory, PlayerStats, definitions::Rules, level::LevelData},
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
        _ if ["seed", "variables", "flags", "world_flags", "climate", "stopped_scripts"].contains(&key) => Ok(()),
        Value::Number(number) => within(&format!("`{key}`"), number.as_f64().unwrap_or(f64::MAX), -LARGEST..=LARGEST),
        Value::Array(items) => items.iter().try_for_each(|item| magnitudes(key, item)),
        Value::Object(fields) => fields.iter().try_for_each(|(key, field)| magnitudes(key, field)),
        _ => Ok(()),
    }
}

pub fn check_magnitudes(value: &impl Serialize) -> Result<(), String> {
    magnitudes("save", &serde_json::to_value(value).map_err(|error| error.to_string())?)
}

impl GameState {
    /// What must hold in any level.
    pub fn check_values(&self) -> Result<(), String> {
        // A float that overflowed in reading is written as null, and so does not come back.
        let tree = serde_json::to_value(self).map_err(|error| error.to_string())?;
        magnitudes("state", &tree)?;
        serde_json::from_value::<Self>(tree).map_err(|_| "a number is not finite")?;
        self.check_player()?;
        self.player.inventory.check()?;
        self.player.checkpoint.check()?;
        let ids = self.npcs.all.iter().map(|npc| npc.id).chain([self.npcs.next_id]);
        ensure(ids.is_sorted_by(|a, b| a < b), || "its NPCs' ids do not rise".into())?;
        ensure(self.npcs.all.iter().all(|npc| npc.shape.is_sound()), || "an NPC has a size that none can have".into())?;
        self.movers
            .iter()
            .flat_map(|mover| [mover.openness.previous, mover.openness.current])
            .try_for_each(|open| within("a door", open, 0.0..=1.0))
    }

    /// That its counts and indices are those of this level.
    pub fn check(&self, world: &World, level: &LevelData) -> Result<(), String> {
        self.check_actors(level)?;
        ensure(self.wiring.fits(&level.wiring), || "its signals are for other objects than the world has".into())?;
        self.origins().try_for_each(|place| index("wired object", Some(place), level.wiring.graph.objects().len()))?;
        [self.environment.sky_zone, self.environment.body_zone]
            .iter()
            .try_for_each(|zone| index("zone", *zone, world.entity_lists().zones.len()))
    }

    fn check_player(&self) -> Result<(), String> {
        let is_sound = [&self.player.movement, &self.player.previous_movement].iter().all(|player| {
            [Body::PLAYER_SIZE, Body::PLAYER_SIZE.with_z(Body::CROUCHED_HEIGHT)]
                .contains(&(player.body.half_size * 2.0))
                && player.body.rotation.is_normalized()
                && player.orientation.is_normalized()
                && player.vertical_speed.abs() <= limits::COORDINATE
        });
        ensure(is_sound, || "the player's body is not one that the game makes".into())?;
        ensure(Buttons::from_bits(self.player.buttons.bits()).is_some(), || "it holds an unknown button".into())?;
        self.player.stats.check()
    }

    fn check_actors(&self, level: &LevelData) -> Result<(), String> {
        for (what, saved, own) in [
            ("doors and moving brushes", self.movers.len(), level.movers.len()),
            ("triggers", self.triggers.len(), level.triggers.len()),
        ] {
            ensure(saved == own, || format!("it has {saved} {what}, and the world has {own}"))?;
        }
        for (what, saved, most) in [
            ("the number of NPCs", self.npcs.all.len(), level.most_npcs),
            ("the number of pickups", self.pickups.len(), level.most_pickups),
            ("the number of projectiles", self.projectiles.len(), limits::SPAWNED),
        ] {
            within(what, saved as f64, 0.0..=most as f64)?;
        }
        let is_suited = self.movers.iter().zip(level.movers.iter()).all(|(state, mover)| state.suits(mover));
        ensure(is_suited, || "a mover is beyond the end of its path".into())?;
        self.npcs.all.iter().try_for_each(|npc| index("path node", npc.node, level.nodes.len()))
    }
}

impl PlayerStats {
    pub(in crate::sim) fn check(&self) -> Result<(), String> {
        within("the level", self.level, 1.0..=Self::TOP_LEVEL.into())?;
        within("the number of deaths", self.deaths, 0.0..=Rules::MOST_LIVES.into())?;
        let pools = [self.health, self.mana, self.energy, self.stamina];
        within("the armour", self.armor.points, 0.0..=limits::COORDINATE)?;
        within("the armour's absorption", self.armor.absorption, 0.0..=1.0)?;
        // An item with a `limit` fills a pool past its size.
        pools.iter().try_for_each(|pool| within("a pool", pool.value, 0.0..=limits::COORDINATE.max(pool.max.into())))
    }
}

impl Inventory {
    pub(in crate::sim) fn check(&self) -> Result<(), String> {
        index("hotbar slot", Some(self.selected.into()), HOTBAR_SLOTS)?;
        let counts = 1.0..=limits::STACK.into();
        self.items().try_for_each(|item| within(&format!("the count of `{}`", item.name), item.count, counts.clone()))
    }
}
