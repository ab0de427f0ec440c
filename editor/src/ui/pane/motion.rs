//! Plays the motion of movers, with the poses that the game gives them.

use std::{collections::BTreeSet, sync::Arc};

use ozone_engine::{
    document::LineId,
    geometry::Placement,
    sim::MoverTrack,
    stamp::Stamp,
    world::{Motion, MoverSpec, Prop, WireKind},
};

use crate::session::Session;

/// In seconds, at either end of a trip.
const PAUSE: f64 = 0.6;

pub struct MotionPreview {
    world: Stamp,
    selected: Arc<BTreeSet<LineId>>,
    started: f64,
    movers: Vec<PlayedMover>,
    /// What must not be drawn where it is written.
    pub lines: Vec<LineId>,
}

struct PlayedMover {
    track: MoverTrack,
    goes_back: bool,
    props: Vec<Prop>,
}

impl MotionPreview {
    pub fn new(session: &Session, now: f64) -> Self {
        let world = session.world();
        let movers = shown_movers(session);
        let lines = movers.iter().flat_map(|mover| session.lines_of_mover(mover)).collect();
        let played = |mover: &MoverSpec| {
            let props = world.mover_props(mover);
            PlayedMover { track: MoverTrack::of(world, mover), goes_back: mover.keys.motion.opens(), props }
        };
        Self {
            world: world.stamp(),
            selected: session.selection().selected.clone(),
            started: now,
            movers: movers.into_iter().map(played).collect(),
            lines,
        }
    }

    pub fn is_of(&self, session: &Session) -> bool {
        self.world == session.world().stamp() && self.selected == session.selection().selected
    }

    pub fn is_still(&self) -> bool {
        self.movers.is_empty()
    }

    pub fn props_at(&self, now: f64) -> impl Iterator<Item = Prop> {
        self.movers.iter().flat_map(move |mover| {
            let pose = mover.pose_at(now - self.started);
            mover.props.iter().map(move |prop| prop.carried_by(&pose))
        })
    }
}

impl PlayedMover {
    fn pose_at(&self, seconds: f64) -> Placement {
        let trip = self.track.trip_seconds();
        if !self.goes_back {
            return self.track.pose_after(if trip > 0.0 { seconds % trip } else { 0.0 });
        }
        let half = trip + PAUSE;
        let from_home = half - (seconds % (2.0 * half) - half).abs();
        self.track.pose_after((from_home - PAUSE / 2.0).clamp(0.0, trip))
    }
}

/// The selected ones and those that the selection starts. Where that is none, all of them.
fn shown_movers(session: &Session) -> Vec<&MoverSpec> {
    let wiring = session.world().wiring();
    let selected = session.selected_things();
    let wires = selected.iter().filter_map(|line| session.wired(*line)).flat_map(|thing| &thing.wires);
    let signals = wires.filter(|wire| matches!(wire.kind, WireKind::Target | WireKind::Def));
    let started = signals.flat_map(|wire| wiring.ends(wire)).map(|end| end.line);
    let is_shown = |mover: &&MoverSpec| {
        mover.keys.motion != Motion::Still
            && session.world().line_of(mover.id).is_some_and(|line| !session.is_hidden(line))
    };
    let chosen =
        Vec::from_iter(session.movers_among(started.chain(selected.iter().copied())).into_iter().filter(is_shown));
    if chosen.is_empty() { wiring.movers().iter().filter(is_shown).collect() } else { chosen }
}
