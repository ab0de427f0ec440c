//! The zones that the player is in, and the fog, sky and music that they and scripts have set.

use super::{
    level_files::LevelFiles,
    movement::Player,
    signal::{EnvironmentSignal, Signal, SignalQueue},
};
use crate::world::{AtmosphereState, World, Zone, ZoneKind};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct EnvironmentState {
    /// The sky zone around the eye, as an index into the world's zones.
    pub sky_zone: Option<usize>,
    /// The player's primary zone, unless that is a sky zone or a sound zone.
    pub body_zone: Option<usize>,
    pub atmosphere: AtmosphereState,
    pub music: Option<String>,
}

/// The zones whose hooks run for a player: the sky zone around its eye, and the one around its body.
pub fn scripted_zones<'a>(world: &'a World, player: &Player) -> [Option<&'a Zone>; 2] {
    let has_hooks = |zone: &&Zone| !matches!(zone.kind, ZoneKind::Sky | ZoneKind::Sound);
    [Zone::smallest(world.sky_zones_at(player.eye())), player.primary_zone(world).filter(has_hooks)]
}

impl EnvironmentState {
    pub fn receive(&mut self, signal: EnvironmentSignal, files: &LevelFiles) {
        match signal {
            EnvironmentSignal::EnterZone(definition) => {
                self.atmosphere.take_keys(definition);
                if let Some(music) = files.music(definition) {
                    self.music = Some(music.to_owned());
                }
            }
            EnvironmentSignal::Command(definition, action) => self.atmosphere.apply(definition, action),
        }
    }

    /// Runs the hooks of the zones that the player has left, and then of those that it has entered.
    pub fn cross_zones<'a>(&mut self, world: &'a World, player: &Player, signals: &mut SignalQueue<'a>) {
        let zones = &world.entity_lists().zones;
        let before = [self.sky_zone, self.body_zone];
        let now = scripted_zones(world, player).map(|zone| zones.element_offset(zone?));
        [self.sky_zone, self.body_zone] = now;

        let changes = before.into_iter().zip(now).filter(|(before, now)| before != now);
        for left in changes.clone().filter_map(|(before, _)| before) {
            signals.hook(&zones[left].name, "zone", "exit");
        }
        for entered in changes.filter_map(|(_, now)| now) {
            if let Some(definition) = world.assets().scripts().get(&zones[entered].name) {
                signals.send(Signal::Environment(EnvironmentSignal::EnterZone(definition)));
                signals.hook(&definition.name, "zone", "enter");
            }
        }
    }
}
