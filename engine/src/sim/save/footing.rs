//! Whether a saved body can still stand where it stood.

use glam::{DVec2, DVec3};

use crate::{
    geometry::Aabb,
    sim::{
        Body, Colliders, Mode, Player,
        level::LevelData,
        movers::{MoverState, Solids},
        settle_body,
        spawn::nearest_free,
        state::GameState,
    },
    world::{World, ZoneKind},
};

/// A body is moved this far at most. Farther off may be the roof, or a pit.
const NUDGE: f64 = 3.0;
/// Ground this near is still underfoot.
const UNDERFOOT: f64 = 0.1;
const LONGEST_FALL: f64 = 500.0;
/// A player in the air may be jumping a gap, and is safe with ground this far to a side.
const JUMPS: [f64; 3] = [0.0, 4.0, 8.0];

/// The solids of a level, with its doors and lifts as they stand.
pub struct GroundProbe<'a> {
    pub world: &'a World,
    pub level: &'a LevelData,
    pub movers: &'a [MoverState],
}

impl GroundProbe<'_> {
    pub fn solids(&self) -> Solids<'_> {
        Solids::new(self.world, &self.level.movers, self.movers)
    }

    fn colliders(&self, bounds: Aabb) -> Colliders<'_> {
        Colliders::new(self.world, bounds).with(&self.solids().mover_faces(bounds, None))
    }

    pub fn is_free(&self, body: &Body) -> bool {
        self.colliders(body.bounds()).is_free(body) && !self.solids().is_in_mover(body.centre)
    }

    /// The body on the ground that lies within `depth` of it.
    fn landed(&self, body: Body, up: DVec3, depth: f64) -> Option<Body> {
        let fall = -up * depth;
        let hit = self.colliders(body.bounds().union(&body.moved(fall).bounds())).sweep(&body, fall)?;
        Some(body.moved(fall * hit.fraction))
    }

    /// The body itself if it stands as it is, or else the nearest place to stand, if that is close by.
    pub fn standing(&self, body: Body, up: DVec3) -> Option<Body> {
        if self.is_free(&body) && self.landed(body, up, UNDERFOOT).is_some() {
            return Some(body);
        }
        let beside = (1..=6).flat_map(|sixth| around(NUDGE * f64::from(sixth) / 6.0)).map(|shift| body.moved(shift));
        // A place to the side is only for getting out of a door, or it would be sought at the brink of a new pit.
        let is_in_mover = !self.is_free(&body) && Colliders::new(self.world, body.bounds()).is_free(&body);
        let places = [nearest_free(self.world, body)].into_iter().chain(beside.filter(|_| is_in_mover));
        let mut near = places.filter(|place| place.centre.distance(body.centre) <= NUDGE && self.is_free(place));
        near.find_map(|place| self.landed(place, up, NUDGE))
    }

    /// Where the player can go on from. `None` if that is nowhere near.
    pub fn place_for(&self, player: &Player) -> Option<Body> {
        let body = player.body;
        let up = player.orientation.up;
        if player.mode() == Mode::Noclip {
            return Some(body);
        }
        let is_afloat = player.mode() == Mode::Fly
            || player.primary_zone(self.world).is_some_and(|zone| {
                matches!(zone.kind, ZoneKind::Water | ZoneKind::Ladder) || zone.physics.gravity == 0.0
            });
        let can_land = || {
            let mut places = JUMPS.into_iter().flat_map(around).map(|shift| body.moved(shift));
            places.any(|place| self.landed(place, up, LONGEST_FALL).is_some())
        };
        if self.is_free(&body) && (is_afloat || player.ground.is_none() && can_land()) {
            return Some(body);
        }
        let lifted = lifted_onto_terrain(self.world, player.feet(), Body::PLAYER_SIZE);
        self.standing(lifted.map_or(body, |feet| body.moved(feet - player.feet())), up)
    }
}

/// Eight level shifts of one length.
fn around(distance: f64) -> impl Iterator<Item = DVec3> {
    let sides = [DVec2::X, DVec2::Y, DVec2::ONE.normalize(), DVec2::new(1.0, -1.0).normalize()];
    sides.into_iter().flat_map(move |side| [side, -side].map(|side| (side * distance).extend(0.0)))
}

/// `None` unless a heightmap has risen over these feet.
fn lifted_onto_terrain(world: &World, feet: DVec3, size: DVec3) -> Option<DVec3> {
    let mut terrains = world.entity_lists().terrains.iter();
    let is_under =
        terrains.any(|(_, terrain)| terrain.height_at(feet.truncate()).is_some_and(|z| z > feet.z + UNDERFOOT));
    let settled = is_under.then(|| settle_body(world, feet, size))?;
    settled.was_lifted.then_some(settled.feet)
}

/// A heightmap can change while the world's text does not.
pub fn is_buried(world: &World, state: &GameState) -> bool {
    let player = &state.player.movement;
    player.mode() == Mode::Walk
        && player.ground.is_some()
        && lifted_onto_terrain(world, player.feet(), Body::PLAYER_SIZE).is_some()
}
