//! An NPC working a door, riding a lift or stepping into a teleporter.

use glam::DVec3;

use super::{
    NpcContext,
    state::{Activity, Npc},
};
use crate::{
    geometry::Aabb,
    sim::{
        entity::MoverId,
        level::MoverRole,
        movers::{MoverPhase, PosedMover},
        navigation::{Conveyance, RouteCrossing},
        signal::{MoverSignal, Signal},
        slide::STEP_HEIGHT,
        time::STEP_SECONDS,
    },
};

/// It gives up after this long.
const TELEPORTER_SECONDS: f64 = 3.0;
const LIFT_SECONDS: f64 = 30.0;
const ARRIVAL_RADIUS: f64 = 0.4;
const ARMS_REACH: f64 = 0.5;

/// What it does in one step of a crossing.
pub enum CrossingStep {
    WalkTo(DVec3),
    Wait,
    Done,
}

/// One that patrols leaves shut doors alone, so that those who are kept behind them stay there.
pub fn works_doors(npc: &Npc) -> bool {
    matches!(npc.activity, Activity::Chase | Activity::Return)
}

pub fn open_doors_in_reach(npc: &Npc, context: &mut NpcContext) {
    let is_door = |posed: &PosedMover| posed.mover.role == MoverRole::Door && posed.mover.is_worked_by_npcs();
    for door in context.solids.movers_touching(npc.bounds().grown(ARMS_REACH)).filter(is_door) {
        context.signals.send(Signal::Movers(MoverSignal::Call { mover: door.id, to_open_end: true }));
    }
}

/// Whether it can take an NPC now, or will when it is called.
pub fn is_working(conveyance: Conveyance, context: &NpcContext) -> bool {
    match conveyance {
        Conveyance::Teleporter(index) => {
            let teleporter = context.solids.world.entity_lists().teleporters.get(index);
            let wiring = &context.level.wiring;
            teleporter.is_some_and(|one| wiring.starts_with(one.id) && context.wiring.is_object_on(wiring, one.id))
        }
        Conveyance::Lift { mover, from_open_end } => context.solids.posed(MoverId(mover)).is_some_and(|lift| {
            let comes_back = lift.mover.keys.wait.is_some() || lift.mover.can_be_sent_back();
            lift.state.is_free() && (comes_back || !from_open_end && lift.state.phase == MoverPhase::Closed)
        }),
    }
}

/// For an NPC that has reached the crossing's entry.
pub fn cross(npc: &mut Npc, mut crossing: RouteCrossing, context: &mut NpcContext) -> CrossingStep {
    crossing.seconds += STEP_SECONDS;
    let step = match crossing.by {
        Conveyance::Teleporter(index) => enter_teleporter(npc, &crossing, index, context),
        Conveyance::Lift { mover, from_open_end } => match context.solids.posed(MoverId(mover)) {
            Some(lift) if crossing.seconds < LIFT_SECONDS => ride(npc, &mut crossing, lift, from_open_end, context),
            _ => CrossingStep::Done,
        },
    };
    // It does not lose the trail for the time that this takes.
    npc.since_sensed = 0.0;
    npc.crossing = Some(crossing);
    step
}

fn enter_teleporter(npc: &Npc, crossing: &RouteCrossing, index: usize, context: &NpcContext) -> CrossingStep {
    let teleporter = context.solids.world.entity_lists().teleporters.get(index);
    let is_near = |bounds: &Aabb| bounds.grown(npc.shape.size.z).touches(&npc.bounds());
    match teleporter.map(|teleporter| teleporter.bounds).filter(is_near) {
        Some(bounds) if crossing.seconds < TELEPORTER_SECONDS => CrossingStep::WalkTo(bounds.centre()),
        _ => CrossingStep::Done,
    }
}

fn ride(
    npc: &Npc,
    crossing: &mut RouteCrossing,
    lift: PosedMover,
    from_open_end: bool,
    context: &mut NpcContext,
) -> CrossingStep {
    let deck = lift.mover.deck.placed(&lift.pose);
    let is_at = |open_end: bool| lift.state.phase == if open_end { MoverPhase::Open } else { MoverPhase::Closed };
    let is_level_with = |height: f64| (npc.feet.z - height).abs() <= 1.5 * STEP_HEIGHT;
    let room = (deck.size() / 2.0 - (npc.feet - deck.centre()).abs()).truncate().min_element();
    let is_aboard = room > 0.0 && is_level_with(deck.max.z);
    let mut call =
        |to_open_end| context.signals.send(Signal::Movers(MoverSignal::Call { mover: lift.id, to_open_end }));

    if crossing.has_boarded && (is_at(!from_open_end) || !is_aboard) {
        let is_off = (crossing.exit - npc.feet).truncate().length() <= ARRIVAL_RADIUS || room < -npc.shape.size.x / 2.0;
        if is_off || !is_level_with(crossing.exit.z) { CrossingStep::Done } else { CrossingStep::WalkTo(crossing.exit) }
    } else if is_aboard && room > (0.6 * npc.shape.size.x).min(0.4 * deck.size().truncate().min_element()) {
        crossing.has_boarded = true;
        call(!from_open_end);
        CrossingStep::Wait
    } else if is_aboard || is_at(from_open_end) {
        CrossingStep::WalkTo(deck.centre())
    } else {
        call(from_open_end);
        // It keeps out from under the lift.
        if room > -npc.shape.size.x * 0.6 { CrossingStep::WalkTo(crossing.entry) } else { CrossingStep::Wait }
    }
}
