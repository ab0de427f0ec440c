//! Where an NPC of its own size will set foot: not over a pit, and not in what hurts.

use glam::DVec3;

use super::{NpcContext, state::Npc};
use crate::{
    document::Kind,
    geometry::Aabb,
    sim::{collision::Body, slide::STEP_HEIGHT},
};

/// It looks for ground this many times its half width ahead. Its box spans a gap that the farthest look crosses.
const LOOKS_AHEAD: [f64; 3] = [0.9, 0.5, 1.6];
/// Feet that rest on the rim of a hurting volume are not in it.
const RIM: f64 = 0.05;

/// Whether a hurting volume that is on touches a box.
pub fn is_hazardous(bounds: Aabb, context: &NpcContext) -> bool {
    let wiring = &context.level.wiring;
    let bounds = Aabb { min: bounds.min + DVec3::Z * RIM, ..bounds };
    let mut volumes = wiring.player_volumes.touching(bounds).chain(wiring.npc_volumes.touching(bounds));
    volumes.any(|place| wiring.object(place).kind == Kind::Hurt && context.wiring.is_on(wiring, place))
}

/// Whether going there takes it into a hurting volume. One that is in one already may go anywhere.
pub fn enters_hazard(npc: &Npc, way: Aabb, context: &NpcContext) -> bool {
    is_hazardous(way, context) && !is_hazardous(npc.bounds(), context)
}

/// The ground within `depth` under a place.
pub fn ground_under(place: DVec3, depth: f64, context: &NpcContext) -> Option<DVec3> {
    let (above, below) = (place + DVec3::Z * STEP_HEIGHT / 2.0, place - DVec3::Z * depth);
    Some(above.lerp(below, context.solids.trace(above, below)?.fraction))
}

/// The same, if it can come down there unhurt.
pub fn safe_ground(npc: &Npc, place: DVec3, depth: f64, context: &NpcContext) -> Option<DVec3> {
    let ground = ground_under(place, depth, context)?;
    let way = Body::upright(ground, npc.shape.size).bounds().union(&Aabb::of([place]));
    (!enters_hazard(npc, way, context)).then_some(ground)
}

/// Whether it can walk that way, and drop by no more than `depth`.
pub fn is_safe_ahead(npc: &Npc, motion: DVec3, depth: f64, context: &NpcContext) -> bool {
    let half_width = npc.shape.size.x / 2.0;
    let direction = motion.normalize_or_zero();
    let ground = LOOKS_AHEAD.into_iter().find_map(|share| {
        let place = npc.feet + direction * half_width * share;
        ground_under(place, if share > 1.0 { STEP_HEIGHT } else { depth }, context)
    });
    ground.is_some_and(|ground| {
        let own = npc.bounds();
        let way = Aabb { min: (own.min + motion).with_z(ground.z.min(own.min.z)), max: own.max + motion };
        !enters_hazard(npc, way, context)
    })
}
