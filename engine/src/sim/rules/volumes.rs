//! Zones, triggers and portals.

use super::{Turn, count_down};
use crate::{
    sim::{Event, Portal, state::Departure, stock::Sheet},
    world::{WorldSource, Zone, ZoneKind},
};

/// How far the player must go from the arrival point before the way back opens.
const WAY_BACK_DISTANCE: f64 = 3.5;

impl Turn<'_> {
    pub(super) fn cross_zones(&mut self) {
        let (world, player) = (self.world, self.state.player);
        let all = &world.scenery().zones;
        let has_hooks = |zone: &&Zone| !matches!(zone.kind, ZoneKind::Sky | ZoneKind::Sound);
        let zones = [Zone::smallest(world.sky_zones_at(player.eye())), player.primary_zone(world).filter(has_hooks)];
        let now = zones.map(|zone| all.element_offset(zone?));
        let before = std::mem::replace(&mut self.state.zones, now);
        let changed = || before.into_iter().zip(now).filter(|(before, now)| before != now);
        for left in changed().filter_map(|(before, _)| before) {
            self.fire_hook(&all[left].name, "zone", "exit");
        }
        for entered in changed().filter_map(|(_, now)| now) {
            if let Some(definition) = world.assets().scripts().get(&all[entered].name) {
                self.state.climate.take_keys(definition);
                self.state.music = Sheet::of(world.assets(), definition).path("music").or(self.state.music.take());
                self.fire_hook(&definition.name, "zone", "enter");
            }
        }
    }

    pub(super) fn cross_triggers(&mut self) {
        let (layout, eye, is_alive) = (self.layout, self.state.player.eye(), self.is_alive());
        for (at, trigger) in layout.triggers.iter().enumerate() {
            let (state, is_inside) = (&mut self.state.triggers[at], is_alive && trigger.bounds.contains(eye));
            if is_inside && !state.is_inside && !(trigger.is_once && state.has_fired) {
                let is_discovery = trigger.is_secret && !state.has_fired;
                (state.is_inside, state.has_fired) = (true, true);
                if is_discovery {
                    self.state.tally.discovered += 1;
                    self.tell("You found a secret");
                    self.sound("secret", None);
                }
                self.trigger_movers(&trigger.name);
                self.fire_hook(&trigger.name, "trigger", "enter");
            } else if !is_inside && state.is_inside {
                state.is_inside = false;
                self.fire_hook(&trigger.name, "trigger", "exit");
            }
        }
    }

    pub(super) fn take_portals(&mut self) {
        let can_go = self.is_alive() && self.state.hero.health.value > 0.0;
        let (player, travel) = (self.state.player, &mut self.state.travel);
        if let Some(way_back) = &mut travel.way_back {
            way_back.is_armed |= way_back.at.distance(player.feet()) > WAY_BACK_DISTANCE;
        }
        let is_rested = count_down(&mut travel.rest);
        let touched = travel.portal_bounds(self.layout).position(|bounds| bounds.touches(&player.body.bounds()));
        let touched = touched.and_then(|at| travel.portals(self.layout).nth(at));
        travel.must_step_out &= touched.is_some();
        if let Some(portal) = touched.filter(|_| can_go && is_rested && !travel.must_step_out) {
            travel.must_step_out = true;
            self.depart(&portal.world, Some(&portal));
        }
    }

    /// Ends the level, if there is such a world. With no portal the player goes to its start.
    pub(super) fn depart(&mut self, world: &str, portal: Option<&Portal>) {
        if self.is_leaving() || !self.is_alive() {
            return;
        }
        if WorldSource::in_root(world, self.world.assets().root()).is_none() {
            self.tell(format!("The way leads to {world}, but that world is missing"));
            self.sound("denied", None);
            return self.events.push(Event::DeadEnd { world: world.to_owned(), tally: self.state.tally.clone() });
        }
        self.state.travel.departure = Some(Departure {
            world: world.to_owned(),
            feet: portal.map(|portal| portal.arrival),
            yaw: portal.and_then(|portal| portal.arrival_yaw),
            leaves_way_back: portal.is_some_and(|portal| portal.is_two_way),
        });
        self.sound("portal", None);
        self.leave_mission_for(world);
    }
}
