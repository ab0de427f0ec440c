//! What each system is lent: its own state to change, and a few things to read.

use super::Tick;
use crate::sim::{
    missions::MissionSystem,
    movers::{MoverSystem, Solids},
    npc::{AiTarget, NpcContext, NpcSystem, Npcs},
    pickups::{self, PickupSystem},
    player::PlayerSystem,
    portals::PortalSystem,
    projectiles::{self, ProjectileSystem},
    wiring::WiringSystem,
};

impl<'a> Tick<'a> {
    pub(super) fn player(&mut self) -> PlayerSystem<'_, 'a> {
        self.player_with_npcs().0
    }

    pub(super) fn player_with_npcs(&mut self) -> (PlayerSystem<'_, 'a>, &Npcs) {
        let system = PlayerSystem {
            player: &mut self.state.player,
            level: self.level,
            solids: Solids::new(self.world, &self.level.movers, &self.state.movers),
            projectile_room: projectiles::room(&self.state.projectiles),
            has_room_for_pickup: pickups::has_room(&self.state.pickups, self.level),
            signals: &mut self.signals,
        };
        (system, &self.state.npcs)
    }

    pub(super) fn npcs(&mut self) -> NpcSystem<'_, 'a> {
        let context = NpcContext {
            target: AiTarget::player(self.state.player.body()),
            wiring: &self.state.wiring,
            level: self.level,
            solids: Solids::new(self.world, &self.level.movers, &self.state.movers),
            player: self.state.player.body(),
            random: &mut self.state.random,
            signals: &mut self.signals,
        };
        NpcSystem { npcs: &mut self.state.npcs, context }
    }

    pub(super) fn movers(&mut self) -> MoverSystem<'_, 'a> {
        self.movers_with_npcs().0
    }

    pub(super) fn movers_with_npcs(&mut self) -> (MoverSystem<'_, 'a>, &Npcs) {
        let system = MoverSystem {
            states: &mut self.state.movers,
            world: self.world,
            level: self.level,
            player: self.state.player.body(),
            inventory: &self.state.player.inventory,
            pickups: &self.state.pickups,
            signals: &mut self.signals,
        };
        (system, &self.state.npcs)
    }

    pub(super) fn projectiles_with_npcs(&mut self) -> (ProjectileSystem<'_, 'a>, &Npcs) {
        let system = ProjectileSystem {
            projectiles: &mut self.state.projectiles,
            level: self.level,
            solids: Solids::new(self.world, &self.level.movers, &self.state.movers),
            player: self.state.player.body(),
            random: &mut self.state.random,
            signals: &mut self.signals,
        };
        (system, &self.state.npcs)
    }

    pub(super) fn wiring(&mut self) -> WiringSystem<'_, 'a> {
        self.wiring_with_npcs().0
    }

    pub(super) fn wiring_with_npcs(&mut self) -> (WiringSystem<'_, 'a>, &Npcs) {
        let system = WiringSystem {
            state: &mut self.state.wiring,
            triggers: &mut self.state.triggers,
            runtime: &mut self.wiring_runtime,
            world: self.world,
            level: self.level,
            solids: Solids::new(self.world, &self.level.movers, &self.state.movers),
            player: self.state.player.body(),
            now: self.state.steps,
            signals: &mut self.signals,
        };
        (system, &self.state.npcs)
    }

    pub(super) fn pickups(&mut self) -> PickupSystem<'_, 'a> {
        PickupSystem {
            pickups: &mut self.state.pickups,
            level: self.level,
            player: &self.state.player,
            signals: &mut self.signals,
        }
    }

    pub(super) fn missions(&mut self) -> MissionSystem<'_, 'a> {
        MissionSystem { state: &mut self.state.mission, assets: self.world.assets(), signals: &mut self.signals }
    }

    pub(super) fn portals(&mut self) -> PortalSystem<'_, 'a> {
        PortalSystem {
            state: &mut self.state.portals,
            level: self.level,
            wiring: &self.state.wiring,
            files: self.files,
            player: self.state.player.body(),
            tally: &self.state.tally,
            signals: &mut self.signals,
        }
    }
}
