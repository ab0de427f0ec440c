//! Leaving a level, by a portal or at a script's word.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{
    entity::{PlayerBody, SweptBox},
    event::Event,
    level::LevelData,
    level_files::LevelFiles,
    signal::{GameSignal, MissionSignal, PortalSignal, Signal, SignalQueue},
    tally::Tally,
    time::count_down,
    wiring::WiringState,
};
use crate::{geometry::Aabb, world::NO_NAME};

/// How far the player must go from the arrival point before the return portal opens.
const RETURN_PORTAL_ARMING_DISTANCE: f64 = 3.5;
const RETURN_PORTAL_HALF_SIZE: f64 = 1.5;

/// A change of level that waits for its world to be loaded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Departure {
    pub world: String,
    /// `None` is that world's own start.
    pub feet: Option<DVec3>,
    /// `None` keeps the view.
    pub yaw: Option<f64>,
    #[serde(rename = "leaves_way_back")]
    pub is_two_way: bool,
}

/// The portal that `bidir` leaves at the arrival point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReturnPortal {
    pub at: DVec3,
    pub is_armed: bool,
    /// Where it leads.
    pub world: String,
    pub feet: DVec3,
}

impl ReturnPortal {
    fn bounds(&self) -> Aabb {
        Aabb::around(self.at + DVec3::Z * RETURN_PORTAL_HALF_SIZE, DVec3::splat(RETURN_PORTAL_HALF_SIZE))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PortalState {
    pub departure: Option<Departure>,
    #[serde(rename = "way_back")]
    pub return_portal: Option<ReturnPortal>,
    /// Seconds until portals work again.
    #[serde(rename = "rest")]
    pub cooldown: f64,
    /// The player arrived in a portal or was turned back at one, and must leave it before it works.
    pub must_step_out: bool,
}

impl PortalState {
    fn open_return_portal(&self) -> Option<&ReturnPortal> {
        self.return_portal.as_ref().filter(|portal| portal.is_armed)
    }

    /// Of the level's portals that are on, and then of the return portal once it is open.
    pub fn bounds(&self, level: &LevelData, wiring: &WiringState) -> impl Iterator<Item = Aabb> {
        let open = level.portals.iter().filter(|portal| wiring.is_object_on(&level.wiring, portal.id));
        open.map(|portal| portal.bounds).chain(self.open_return_portal().map(ReturnPortal::bounds))
    }

    /// Where the first portal that the body meets leads.
    fn touched(&self, level: &LevelData, wiring: &WiringState, body: SweptBox) -> Option<Departure> {
        let mut touched = level.portals.iter().filter(|portal| body.meets(&portal.bounds));
        if let Some(portal) = touched.find(|portal| wiring.is_object_on(&level.wiring, portal.id)) {
            return Some(Departure {
                world: portal.world.clone(),
                feet: (!portal.arrives_at_start).then_some(portal.arrival),
                yaw: portal.arrival_yaw,
                is_two_way: portal.is_two_way,
            });
        }
        let back = self.open_return_portal().filter(|portal| body.meets(&portal.bounds()))?;
        Some(Departure { world: back.world.clone(), feet: Some(back.feet), yaw: None, is_two_way: false })
    }
}

/// The portals, and what their rules need besides.
pub struct PortalSystem<'s, 'a> {
    pub state: &'s mut PortalState,
    pub level: &'a LevelData,
    pub wiring: &'s WiringState,
    pub files: &'a LevelFiles,
    pub player: PlayerBody<'s>,
    pub tally: &'s Tally,
    pub signals: &'s mut SignalQueue<'a>,
}

impl PortalSystem<'_, '_> {
    pub fn receive(&mut self, signal: PortalSignal) {
        match signal {
            PortalSignal::ChangeWorld(world) => {
                self.depart(Departure { world: world.to_owned(), feet: None, yaw: None, is_two_way: false });
            }
            PortalSignal::PlayerRespawned => self.state.must_step_out = true,
        }
    }

    /// A player who `is_dying` has lost its last health in this step, and gets through no portal.
    pub fn update(&mut self, is_dying: bool) {
        let state = &mut *self.state;
        if let Some(back) = &mut state.return_portal {
            back.is_armed |= back.at.distance(self.player.movement.feet()) > RETURN_PORTAL_ARMING_DISTANCE;
        }
        let is_ready = count_down(&mut state.cooldown);
        let Some(departure) = state.touched(self.level, self.wiring, self.player.swept_body()) else {
            state.must_step_out = false;
            return;
        };
        if self.player.is_alive && !is_dying && is_ready && !state.must_step_out {
            state.must_step_out = true;
            self.depart(departure);
        }
    }

    /// Ends the level, if there is such a world.
    fn depart(&mut self, departure: Departure) {
        if self.state.departure.is_some() || !self.player.is_alive {
            return;
        }
        let world = departure.world.clone();
        if world == NO_NAME {
            self.signals.send(Signal::Game(GameSignal::Win));
        } else if self.files.has_world(&world) {
            self.state.departure = Some(departure);
            self.signals.sound("portal", None);
            self.signals.send(Signal::Missions(MissionSignal::Leaving(world)));
        } else {
            self.signals.message(format!("The way leads to {world}, but that world is missing"));
            self.signals.sound("denied", None);
            self.signals.event(Event::DeadEnd { world, tally: self.tally.clone() });
        }
    }
}
