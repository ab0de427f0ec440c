//! How NPCs get where they want to go: routes, keeping apart, and walking.

use std::cell::Cell;

use glam::{DVec2, DVec3, IVec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Turn;
use crate::{
    geometry::Aabb,
    profile_count,
    sim::{
        Activity, Motion, PawnType, SKIN, STEP_SECONDS, Surroundings,
        navigation::{Barrier, Route},
        slide::{Mover, STEP_HEIGHT},
        state::Npc,
    },
    world::World,
};

const GRAVITY: f64 = 18.0;
const TERMINAL_SPEED: f64 = 40.0;
const TURN_DEGREES_A_STEP: f64 = 9.0;
/// Once a step's searches have looked at this many patches, the other NPCs wait their turn.
const VISITS_A_STEP: usize = 1000;
/// A long route is stale before its end.
const MOST_CORNERS: usize = 16;
const CORNER_RADIUS: f64 = 0.4;
/// NPCs that are nearer to each other than this push apart, at up to this speed.
const ELBOW_ROOM: f64 = 1.2;
const PUSH_SPEED: f64 = 4.0;

/// Where the living NPCs stood as the step began, by square.
pub(super) struct Crowd(Squares);

type Squares = FxHashMap<IVec2, SmallVec<[(u32, DVec3); Crowd::MOST_IN_A_SQUARE]>>;

thread_local! {
    /// The last step's, which keeps its room.
    static SPARE: Cell<Squares> = Cell::default();
}

impl Drop for Crowd {
    fn drop(&mut self) {
        SPARE.set(std::mem::take(&mut self.0));
    }
}

impl Crowd {
    /// Enough to push a heap apart, and it keeps the cost linear however dense the heap is.
    const MOST_IN_A_SQUARE: usize = 8;

    fn square(point: DVec3) -> IVec2 {
        (point.truncate() / (2.0 * ELBOW_ROOM)).floor().as_ivec2()
    }

    pub fn of(npcs: &[Npc]) -> Self {
        let mut squares = SPARE.take();
        squares.clear();
        for npc in npcs.iter().filter(|npc| npc.is_alive()) {
            let square = squares.entry(Self::square(npc.feet)).or_default();
            square.extend((square.len() < Self::MOST_IN_A_SQUARE).then_some((npc.id, npc.feet)));
        }
        Self(squares)
    }

    /// At most 1 long.
    fn push(&self, npc: &Npc) -> DVec3 {
        let (corner, mut push) = (Self::square(npc.feet - ELBOW_ROOM), DVec2::ZERO);
        for offset in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            for (id, feet) in self.0.get(&(corner + offset)).map_or(&[][..], |square| square) {
                let away = (npc.feet - feet).truncate();
                if *id != npc.id && away.length() < ELBOW_ROOM && (npc.feet.z - feet.z).abs() < PawnType::SIZE.z {
                    let direction = away.try_normalize().unwrap_or_else(|| DVec2::from_angle(npc.id.into()));
                    push += direction * (1.0 - away.length() / ELBOW_ROOM) * 2.0;
                }
            }
        }
        push.clamp_length_max(1.0).extend(0.0)
    }
}

impl Npc {
    pub(super) fn forget_route(&mut self) {
        self.route.clear();
        (self.replan_in, self.stuck) = (0.0, 0.0);
    }
}

/// Whether level ground lies under `feet` and nothing in `path` rises above it. Most steps are like this, and they
/// need no sweep.
fn is_open_floor(world: &World, path: Aabb, feet: DVec3) -> bool {
    let (path, above) = (path.grown(2.0 * SKIN), feet + DVec3::Z * SKIN);
    let mut has_floor = false;
    for brush in world.brushes_touching(path).filter(|brush| brush.is_solid() && brush.is_fixed()) {
        if brush.bounds().max.z > above.z {
            return false;
        }
        let mut tops = brush.carved().faces().iter().filter(|face| face.polygon.plane.normal.z > 1.0 - 1e-9);
        has_floor =
            has_floor || tops.any(|top| top.polygon.ray_hit(above, DVec3::NEG_Z).is_some_and(|d| d < 2.0 * SKIN));
    }
    has_floor && world.scenery().terrains.iter().all(|(_, terrain)| terrain.triangles_near(path).next().is_none())
}

impl Turn<'_> {
    /// The level direction to go in for a goal, or zero if there is no way on.
    pub(super) fn heading(&mut self, at: usize, kind: &PawnType, goal: DVec3) -> DVec3 {
        if kind.hover.is_none() && self.state.npcs[at].replan_in == 0.0 && self.path_visits < VISITS_A_STEP {
            self.plan(at, kind, goal);
        }
        let npc = &mut self.state.npcs[at];
        let toward = |place: DVec3| (place - npc.feet).with_z(0.0);
        let radius = CORNER_RADIUS.max(kind.speed * STEP_SECONDS);
        while npc.route.pop_if(|corner| toward(*corner).length() <= radius).is_some() {}
        // Only the sight of the player takes it off the mesh, over a ledge if need be.
        let may_go_straight = kind.hover.is_some() || npc.activity == Activity::Chase && npc.sees_player;
        let is_last_leg = npc.route.len() == 1 && npc.route[0].distance(goal) < 4.0;
        let next =
            if may_go_straight && (npc.route.is_empty() || is_last_leg) { Some(&goal) } else { npc.route.last() };
        let heading = next.map(|next| toward(*next)).filter(|way| way.length() > radius);
        if heading.is_none() {
            npc.stuck += STEP_SECONDS;
        }
        heading.map_or(DVec3::ZERO, DVec3::normalize)
    }

    fn route(&mut self, from: DVec3, to: DVec3) -> Option<Route> {
        /// Finding the two ends costs about as much as this many visits.
        const SETTING_OUT: usize = 30;
        profile_count!("sim.paths");
        let is_shut = |barrier: &Barrier| {
            let (mover, state) = (&self.layout.movers[barrier.mover], &self.state.movers[barrier.mover]);
            let is_open =
                mover.opens_for_npcs(state.is_locked) || matches!(state.motion, Motion::Open | Motion::Opening);
            is_open == barrier.is_open_end
        };
        let route = self.layout.navigation.route(self.world, from, to, &is_shut);
        self.path_visits += SETTING_OUT + route.as_ref().map_or(0, |route| route.visits);
        route
    }

    /// The ground just beyond the edge of a low perch, if a way from there leads much nearer to the goal.
    fn landing(&mut self, edge: DVec3, goal: DVec3) -> Option<DVec3> {
        const HIGHEST_HOP: f64 = 2.5;
        let toward = (goal - edge).truncate().normalize_or(DVec2::X);
        let ways = [toward, toward.perp(), -toward.perp(), -toward];
        ways.into_iter().find_map(|way| {
            let above = edge + (way * 2.0).extend(STEP_HEIGHT);
            let below = above - DVec3::Z * (STEP_HEIGHT + HIGHEST_HOP);
            let ground = above.lerp(below, self.cast(above, below)?.fraction);
            let is_drop = ground.z < edge.z - STEP_HEIGHT && self.is_clear(edge.with_z(above.z), above);
            let end = is_drop.then(|| self.route(ground, goal)?.corners.pop())??;
            (end.distance(goal) < edge.distance(goal) / 2.0).then_some(ground)
        })
    }

    fn plan(&mut self, at: usize, kind: &PawnType, goal: DVec3) {
        let Npc { feet, node, .. } = self.state.npcs[at];
        let corners = self.route(feet, goal).map(|route| {
            let edge = route.corners.last().copied().filter(|_| node.is_some() && !route.reaches_goal);
            route.corners.into_iter().chain(edge.and_then(|edge| self.landing(edge, goal))).collect()
        });
        let npc = &mut self.state.npcs[at];
        npc.route = corners.unwrap_or(vec![goal]);
        npc.route.truncate(MOST_CORNERS);
        let length: f64 =
            npc.route.iter().scan(npc.feet, |from, to| Some(std::mem::replace(from, *to).distance(*to))).sum();
        npc.route.reverse();
        // A far goal's moving changes little of the way there.
        let fresh_for = if npc.activity == Activity::Chase { 0.5 + npc.feet.distance(goal) / 25.0 } else { 8.0 };
        npc.replan_in = fresh_for.min(length / kind.speed.max(0.1)).max(0.5);
    }

    pub(super) fn face(&mut self, at: usize, direction: DVec3) {
        let (npc, wanted) = (&mut self.state.npcs[at], direction.x.atan2(-direction.y).to_degrees());
        let turn = (wanted - npc.yaw + 180.0).rem_euclid(360.0) - 180.0;
        npc.yaw = (npc.yaw + turn.clamp(-TURN_DEGREES_A_STEP, TURN_DEGREES_A_STEP)).rem_euclid(360.0);
    }

    /// Goes at a velocity, as far as its neighbours and the solids let it.
    pub(super) fn steer(&mut self, at: usize, kind: &PawnType, velocity: DVec3, crowd: &Crowd) {
        let before = self.state.npcs[at].feet;
        let pushed = velocity + crowd.push(&self.state.npcs[at]) * PUSH_SPEED;
        let wish = pushed.clamp_length_max(kind.speed) * STEP_SECONDS;
        if kind.hover.is_some() {
            self.state.npcs[at].feet += wish;
        } else {
            self.move_npc(at, wish);
        }
        if velocity != DVec3::ZERO {
            self.face(at, velocity);
            let npc = &mut self.state.npcs[at];
            let is_held_up = (npc.feet - before).dot(velocity) < 0.2 * velocity.length_squared() * STEP_SECONDS;
            npc.stuck = if is_held_up { npc.stuck + STEP_SECONDS } else { 0.0 };
        }
    }

    /// Walks as the player does, and falls.
    pub(super) fn move_npc(&mut self, at: usize, wish: DVec3) {
        let npc = &self.state.npcs[at];
        let (body, fall_speed) = (npc.body(), (npc.fall_speed + GRAVITY * STEP_SECONDS).min(TERMINAL_SPEED));
        // Room for the steepest slope, and for a step up or down.
        let (own, rise) = (npc.bounds(), wish.length() * 6.0 + STEP_HEIGHT + 0.1);
        let reach = DVec3::splat(wish.length() + 0.1).with_z(rise);
        let bounds =
            Aabb { min: own.min - reach - fall_speed * STEP_SECONDS, max: own.max + reach + fall_speed * STEP_SECONDS };
        let movers = self.mover_faces(bounds, None);
        let npc = &mut self.state.npcs[at];
        if npc.is_on_ground && movers.is_empty() {
            let path = own.union(&Aabb { min: own.min + wish, max: own.max + wish });
            if wish == DVec3::ZERO && npc.feet == npc.previous.0 || is_open_floor(self.world, path, npc.feet + wish) {
                npc.feet += wish;
                return;
            }
        }
        let surroundings = Surroundings::new(self.world, bounds).with(&movers);
        let mut mover = Mover { surroundings: &surroundings, body, up: DVec3::Z };
        if wish != DVec3::ZERO {
            mover.walk(wish);
        }
        npc.is_on_ground = npc.is_on_ground && mover.find_ground(STEP_HEIGHT).is_some()
            || mover.slide(DVec3::NEG_Z * fall_speed * STEP_SECONDS, Mover::is_ground).is_some();
        npc.fall_speed = if npc.is_on_ground { 0.0 } else { fall_speed };
        npc.feet += mover.body.centre - body.centre;
    }
}
