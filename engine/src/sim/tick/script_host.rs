//! What scripts are lent.

use super::Tick;
use crate::sim::{
    definitions::Power,
    entity::{NpcId, SpawnLimit},
    inventory::Item,
    scripts::{EntityCounts, ScriptHost, ScriptRuntime, ScriptState, ScriptSystem},
    signal::{PlayerStat, Signal},
    variables::{Locals, ScriptNumber},
};

impl<'a> Tick<'a> {
    pub(super) fn scripts(&mut self) -> ScriptSystem<'_, 'a> {
        ScriptSystem { scripts: self.world.assets().scripts(), level: self.level, files: self.files, host: self }
    }
}

impl<'a> ScriptHost<'a> for Tick<'a> {
    fn state(&mut self) -> &mut ScriptState {
        &mut self.state.scripts
    }

    fn runtime(&mut self) -> &mut ScriptRuntime {
        &mut self.script_runtime
    }

    fn npc_locals(&mut self, npc: NpcId) -> Option<&mut Locals> {
        Some(&mut self.state.npcs.get_mut(npc)?.locals)
    }

    fn player_stat(&self, stat: PlayerStat) -> ScriptNumber {
        let stats = &self.state.player.stats;
        match stat {
            PlayerStat::Pool(pool) => ScriptNumber::Float(stats.gauge(pool).value),
            PlayerStat::PoolSize(pool) => ScriptNumber::Float(stats.gauge(pool).max),
            PlayerStat::Level => ScriptNumber::Integer(stats.level as i32),
            PlayerStat::Xp => ScriptNumber::Integer(stats.xp as i32),
            PlayerStat::Coins => ScriptNumber::Integer(stats.coins as i32),
        }
    }

    fn held_item(&self) -> Option<&Item> {
        self.state.player.inventory.held()
    }

    fn supply(&self, name: &str) -> Option<ScriptNumber> {
        let player = &self.state.player;
        if let Some(power) = name.strip_suffix("_seconds").and_then(Power::named) {
            return Some(ScriptNumber::Float(player.stats.powerup(power)?.seconds as f32));
        }
        if name == "armor" {
            return Some(ScriptNumber::Float(player.stats.armor.points));
        }
        Some(ScriptNumber::Integer(player.inventory.reserve(name, &self.level.rules.combat)? as i32))
    }

    fn objective_progress(&self, id: &str) -> Option<u32> {
        Some(self.state.mission.objective(id)?.progress)
    }

    fn entity_counts(&self) -> EntityCounts {
        EntityCounts { npcs: self.state.npcs.all.len(), movers: self.state.movers.len() }
    }

    fn event_count(&self) -> usize {
        self.events.len()
    }

    fn deliver(&mut self, signal: Signal<'a>) -> Result<(), SpawnLimit> {
        self.deliver_with(|signals| signals.send(signal))
    }
}
