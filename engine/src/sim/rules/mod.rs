//! What happens in a step. Each file adds one subject's rules to [`Turn`].

mod arrival;

use super::{Event, Input, Mode, layout::Layout, state::State};
use crate::world::{World, Zone, ZoneKind};

/// The game while it is being changed.
pub struct Turn<'a> {
    world: &'a World,
    layout: &'a Layout,
    state: &'a mut State,
    pub events: Vec<Event>,
}

impl<'a> Turn<'a> {
    pub fn new(world: &'a World, layout: &'a Layout, state: &'a mut State) -> Self {
        Self { world, layout, state, events: Vec::new() }
    }

    pub fn summon(&mut self, name: &str) -> Result<(), String> {
        let kind = self.layout.stock.pawn(name).ok_or(format!("there is no NPC `{name}`"))?;
        self.spawn_npc(kind, self.state.player.feet() + self.state.aim_axes().z_axis * 5.0, 0.0);
        Ok(())
    }

    pub fn step(&mut self, input: &Input) {
        let world = self.world;
        self.state.previous = self.state.player;
        self.state.player.step(world, input);
        self.state.steps += 1;
        if input.mode == Mode::Walk && !self.layout.limits.contains(self.state.player.body.centre) {
            self.state.player = self.state.standing_at(world, self.layout, self.state.start_feet);
            self.state.previous = self.state.player;
            self.events.push(Event::Respawned(self.state.start_look));
        }
        let (player, all) = (&self.state.player, &world.scenery().zones);
        let has_hooks = |zone: &&Zone| !matches!(zone.kind, ZoneKind::Sky | ZoneKind::Sound);
        let zones = [Zone::smallest(world.sky_zones_at(player.eye())), player.primary_zone(world).filter(has_hooks)];
        for (was, now) in self.state.zones.iter_mut().zip(zones.map(|zone| all.element_offset(zone?))) {
            if *was != now {
                let mut show = |text: &str| self.events.push(Event::Message(text.to_owned()));
                was.iter().for_each(|left| self.state.climate.exit(world, &all[*left].name, &mut show));
                now.iter().for_each(|entered| self.state.climate.enter(world, &all[*entered].name, &mut show));
                *was = now;
            }
        }
    }
}
