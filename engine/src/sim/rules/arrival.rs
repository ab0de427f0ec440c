//! The start of a level: who is in it, and what the player brings.

use glam::{DVec3, Vec2};

use super::Turn;
use crate::{
    camera::Pose,
    sim::{
        Activity, EYE_HEIGHT, Hero, Input, Inventory, ItemType, Life, Motion, PawnType, Player, SKIN, Tally,
        entry::{Arrival, Carried},
        layout::Layout,
        settle, settle_body,
        state::{MoverState, Npc, Pickup, State, WayBack},
    },
    world::{Climate, World},
};

const PORTAL_REST_SECONDS: f64 = 3.0;

impl State {
    /// With nobody in the level but the player.
    pub fn new(world: &World, layout: &Layout, start: Pose) -> Self {
        let feet = start.eye - DVec3::Z * EYE_HEIGHT;
        let pitch = (start.pitch as f32).clamp(-Input::STEEPEST_PITCH, Input::STEEPEST_PITCH);
        let (look, player) = (Vec2::new(start.yaw.rem_euclid(360.0) as f32, pitch), Player::new(world, feet));
        let movers = layout.movers.iter().map(|mover| MoverState {
            motion: Motion::Closed,
            openness: [0.0; 2],
            open_seconds: 0.0,
            is_locked: mover.is_locked,
            has_refused: false,
        });
        let secrets = layout.triggers.iter().filter(|trigger| trigger.is_secret).count() as u32;
        Self {
            steps: 0,
            seed: 1,
            start_feet: feet,
            start_look: look,
            previous: player,
            player,
            look,
            held: 0,
            stride: 0.0,
            life: Life::Alive,
            hero: Hero::new(world.assets()),
            hands: Default::default(),
            inventory: Inventory::default(),
            checkpoint: Inventory::default(),
            npcs: Vec::new(),
            next_npc: 0,
            pickups: Vec::new(),
            projectiles: Vec::new(),
            movers: movers.collect(),
            triggers: vec![Default::default(); layout.triggers.len()],
            zones: [None, None],
            climate: Climate::default(),
            music: None,
            scripting: Default::default(),
            mission: None,
            objectives: Vec::new(),
            travel: Default::default(),
            tally: Tally { world: layout.name.clone(), secrets, ..Tally::default() },
            earlier: Tally::default(),
        }
    }

    /// The spawn rule knows no movers, so this stops a body that it dropped through one.
    fn onto_movers(&self, layout: &Layout, placed: DVec3, settled: DVec3) -> DVec3 {
        let movers = layout.movers.iter().zip(&self.movers).filter(|(mover, _)| mover.is_solid);
        let passed = movers.map(|(mover, state)| mover.bounds_at(state.openness[1]));
        let tops = passed.filter(|bounds| bounds.touches_segment(placed, settled)).map(|bounds| bounds.max.z + SKIN);
        settled.with_z(tops.fold(settled.z, f64::max))
    }

    pub(super) fn standing_at(&self, world: &World, layout: &Layout, feet: DVec3) -> Player {
        Player::new(world, self.onto_movers(layout, feet, settle(world, feet).feet))
    }
}

impl Turn<'_> {
    pub fn populate(&mut self) {
        let Layout { stock, npcs, pickups, .. } = self.layout;
        self.appear_as(self.state.standing_at(self.world, self.layout, self.state.start_feet), self.state.look);
        for npc in npcs {
            match stock.pawn(&npc.name) {
                Some(kind) => self.spawn_npc(kind, npc.position, npc.number),
                None => log::warn!("{}: there is no NPC `{}`", npc.origin, npc.name),
            }
        }
        for pickup in pickups {
            match stock.item(&pickup.name) {
                Some(item) => self.spawn_pickup(item, pickup.position, pickup.number),
                None => log::warn!("{}: there is no item `{}`", pickup.origin, pickup.name),
            }
        }
    }

    /// Puts the player into the level as if from outside it.
    pub fn appear_as(&mut self, player: Player, look: Vec2) {
        (self.state.previous, self.state.player, self.state.look) = (player, player, look);
        self.state.climate = Climate::arriving_at(self.world, player.eye());
    }

    pub(super) fn spawn_npc(&mut self, kind: &PawnType, placed: DVec3, yaw: f64) {
        let feet = match kind.hover {
            Some(_) => placed,
            None => self.state.onto_movers(self.layout, placed, settle_body(self.world, placed, PawnType::SIZE).feet),
        };
        let yaw = yaw.rem_euclid(360.0);
        self.state.npcs.push(Npc {
            id: self.state.next_npc,
            kind: kind.name.clone(),
            health: kind.health,
            feet,
            yaw,
            previous: (feet, yaw),
            home: feet,
            fall_speed: 0.0,
            is_on_ground: false,
            activity: Activity::Idle,
            activity_seconds: 0.0,
            swing: None,
            anger: 0.0,
            since_sensed: 0.0,
            sees_player: false,
            since_scream: None,
            since_hurt: None,
            node: None,
            stroll: feet,
            route: Vec::new(),
            replan_in: 0.0,
            stuck: 0.0,
            clip: None,
            memory: Default::default(),
        });
        self.state.next_npc += 1;
        self.state.tally.npcs += 1;
    }

    pub(super) fn spawn_pickup(&mut self, item: &ItemType, centre: DVec3, respawn_seconds: f64) {
        let respawn_seconds = item.respawn_seconds.unwrap_or(respawn_seconds).clamp(0.0, 1e6);
        self.state.pickups.push(Pickup { respawn_seconds, ..Pickup::new(&item.name, centre) });
        self.state.tally.pickups += 1;
    }

    /// Takes over the player of the level before. An item that only that world defines stays behind.
    pub fn inherit(&mut self, carried: &Carried) {
        let (state, stock) = (&mut *self.state, &self.layout.stock);
        state.steps = carried.steps;
        state.seed = carried.seed;
        state.held = carried.held;
        state.inventory = carried.inventory.clone();
        state.inventory.fit_to(stock);
        state.checkpoint = state.inventory.clone();
        state.hero = carried.hero.clone();
        state.hero.refit(carried.worn, state.inventory.worn(stock));
        state.hero.health.value = state.hero.health.max;
        state.earlier = carried.earlier.clone();
        state.scripting.world_flags = carried.world_flags.clone();
    }

    /// Comes out of the portal that the player took.
    pub fn arrive(&mut self, arrival: &Arrival) {
        self.state.travel.rest = PORTAL_REST_SECONDS;
        self.state.travel.must_step_out = true;
        if let Some(feet) = arrival.feet {
            self.appear_as(self.state.standing_at(self.world, self.layout, feet), arrival.look);
        }
        self.state.travel.way_back = arrival.way_back.as_ref().map(|origin| WayBack {
            at: self.state.player.feet(),
            is_armed: false,
            world: origin.world.clone(),
            feet: origin.feet,
        });
    }
}
