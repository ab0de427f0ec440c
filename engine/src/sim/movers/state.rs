use std::ops::Deref;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::{
    geometry::Placement,
    sim::{
        entity::MoverId,
        level::{Mover, MoverRole, TrackPoint},
        time::Interpolated,
    },
    world::NodeWait,
};

/// "Closed" is where a mover rests. One that spins or follows a path is `Opening` while it runs, `Open` while it
/// waits at a node for a time, and `Closed` while it stands until it is started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum MoverPhase {
    #[default]
    Closed,
    Opening,
    Open,
    Closing,
}

impl MoverPhase {
    pub fn is_open_or_opening(self) -> bool {
        matches!(self, Self::Open | Self::Opening)
    }

    pub fn is_moving(self) -> bool {
        matches!(self, Self::Opening | Self::Closing)
    }

    /// For one that arrives at a node. It runs on through a wait of no time.
    pub(super) fn at_stop(wait: NodeWait) -> Self {
        match wait {
            NodeWait::Seconds(seconds) if seconds > 0.0 => Self::Open,
            NodeWait::Seconds(_) => Self::Opening,
            NodeWait::UntilSignalled => Self::Closed,
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MoverState {
    #[serde(rename = "motion")]
    pub phase: MoverPhase,
    /// With `leg`, its [`TrackPoint`].
    pub openness: Interpolated<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub leg: Interpolated<usize>,
    pub open_seconds: f64,
    pub is_locked: bool,
    /// The player has been told that it is locked, and has not left since.
    pub has_refused: bool,
    /// It sensed the player in the last step.
    #[serde(default, skip_serializing_if = "is_default")]
    pub senses_player: bool,
    /// It heeds nothing but a signal.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_held: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_removed: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage: f32,
    /// The seconds until it can crush again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub crush_in: f64,
    /// The seconds until it explodes, once a blast has set it off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fuse: Option<f64>,
}

impl MoverState {
    /// As the level starts.
    pub fn first(mover: &Mover) -> Self {
        let keys = &mover.keys;
        let mut state = Self { is_locked: keys.is_locked, ..Self::default() };
        if keys.is_held && keys.motion.opens() {
            state.is_held = true;
            state.put_open();
        } else if mover.role == MoverRole::Runner && keys.starts_running && !keys.is_locked {
            let first_stop = mover.track.stops().first();
            state.phase = first_stop.map_or(MoverPhase::Opening, |stop| MoverPhase::at_stop(stop.wait));
        }
        state
    }

    pub fn put_open(&mut self) {
        self.phase = MoverPhase::Open;
        self.openness = Interpolated { previous: 1.0, current: 1.0 };
    }

    /// Whether it is a state that this mover can be in.
    pub fn suits(&self, mover: &Mover) -> bool {
        self.leg.previous.max(self.leg.current) < mover.track.leg_count()
    }

    pub fn point(&self) -> TrackPoint {
        TrackPoint { leg: self.leg.current, fraction: self.openness.current }
    }

    pub fn pose(&self, mover: &Mover) -> Placement {
        mover.track.pose(self.point())
    }

    pub fn previous_pose(&self, mover: &Mover) -> Placement {
        mover.track.pose(TrackPoint { leg: self.leg.previous, fraction: self.openness.previous })
    }

    /// Neither a lock nor anything else keeps a body from starting it.
    pub fn is_free(&self) -> bool {
        !(self.is_locked || self.is_held || self.is_removed)
    }

    /// A button that is down takes no press, unless it toggles.
    pub(super) fn heeds_use(&self, mover: &Mover) -> bool {
        let is_one_way = matches!(mover.role, MoverRole::Button | MoverRole::Still) && !mover.keys.toggles;
        !(self.is_held || is_one_way && self.phase != MoverPhase::Closed)
    }

    /// How long it stays in the `Open` phase. `None` is until it is started.
    pub(super) fn wait(&self, mover: &Mover) -> Option<f64> {
        if mover.role != MoverRole::Runner {
            return mover.keys.wait.filter(|_| !mover.keys.toggles && !self.is_held);
        }
        match mover.track.stops().get(self.leg.current).map(|stop| stop.wait) {
            Some(NodeWait::Seconds(seconds)) => Some(seconds),
            _ => Some(0.0),
        }
    }

    /// Whether a step can change it though nobody is near.
    fn is_busy(&self, mover: &Mover) -> bool {
        let is_waiting = self.phase == MoverPhase::Open && self.wait(mover).is_some();
        let has_timer = is_waiting || self.crush_in > 0.0 || self.fuse.is_some();
        !self.is_removed && (self.phase.is_moving() || has_timer || self.has_refused || self.senses_player)
    }
}

/// A state for each of the level's movers. A step looks only at those that are active.
#[derive(Clone, Debug)]
pub struct MoverStates {
    all: Vec<MoverState>,
    /// In order. It may also hold idle ones, until the next step begins.
    active: Vec<MoverId>,
    /// For drawing: how far the last step took pickups, by their indices, and the player.
    pub carried_pickups: Vec<(usize, DVec3)>,
    pub carried_player: DVec3,
}

impl PartialEq for MoverStates {
    fn eq(&self, other: &Self) -> bool {
        self.all == other.all
    }
}

impl Deref for MoverStates {
    type Target = [MoverState];

    fn deref(&self) -> &[MoverState] {
        &self.all
    }
}

impl FromIterator<MoverState> for MoverStates {
    fn from_iter<T: IntoIterator<Item = MoverState>>(states: T) -> Self {
        let all = Vec::from_iter(states);
        Self {
            active: (0..all.len()).map(MoverId).collect(),
            all,
            carried_pickups: Vec::new(),
            carried_player: DVec3::ZERO,
        }
    }
}

impl MoverStates {
    /// The only way to change one, so that none is changed and then forgotten.
    pub(super) fn wake(&mut self, id: MoverId) -> &mut MoverState {
        if let Err(place) = self.active.binary_search(&id) {
            self.active.insert(place, id);
        }
        &mut self.all[id.0]
    }

    pub fn active(&self) -> &[MoverId] {
        &self.active
    }

    /// Remembers where each is, and lets the idle ones sleep.
    pub fn begin_step(&mut self, movers: &[Mover]) {
        self.carried_pickups.clear();
        self.carried_player = DVec3::ZERO;
        self.active.retain(|id| {
            let state = &mut self.all[id.0];
            state.openness.previous = state.openness.current;
            state.leg.previous = state.leg.current;
            state.is_busy(&movers[id.0])
        });
    }
}
