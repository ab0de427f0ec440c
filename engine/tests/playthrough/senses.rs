//! What the bot can tell from where it stands, and the input that looks or walks somewhere.

use glam::{DVec3, Vec2};
use ozone_engine::{
    geometry::Aabb,
    sim::{
        Body, Buttons, Colliders, Input, ItemEffect, ItemKind, ItemType, MoverView, Player, Pool, STEP_SECONDS,
        Simulation, Slot,
    },
    world::{World, ZoneKind},
};

const LOW_HEALTH: f32 = 76.0;
/// How hard it counts on braking, in units a second, each second.
const BRAKING: f64 = 110.0;

#[derive(Clone, Copy)]
pub struct Senses<'a> {
    pub world: &'a World,
    pub game: &'a Simulation,
}

pub fn heals(item: &ItemType) -> bool {
    let (ItemKind::Instant(effect) | ItemKind::Consumable(Some(effect))) = item.kind else { return false };
    matches!(effect, ItemEffect { pool: Pool::Health, .. })
}

impl<'a> Senses<'a> {
    pub fn player(self) -> &'a Player {
        self.game.player()
    }

    pub fn is_hurt(self) -> bool {
        self.game.player_stats().health.value < LOW_HEALTH
    }

    pub fn is_in(self, kind: ZoneKind) -> bool {
        self.player().primary_zone(self.world).is_some_and(|zone| zone.kind == kind)
    }

    /// The mover that it stands on.
    pub fn lift(self) -> Option<MoverView<'a>> {
        let below = self.player().feet() - self.player().orientation.up * 0.1;
        self.game.movers().find(|mover| mover.bounds.contains(below))
    }

    pub fn hotbar(self) -> impl Iterator<Item = (Slot, &'a ItemType)> {
        Slot::hotbar()
            .filter_map(|slot| Some((slot, self.game.definitions().item(&self.game.inventory().get(slot)?.name)?)))
    }

    /// What is left of an offset once its part along the player's up is taken away.
    pub fn level(self, offset: DVec3) -> DVec3 {
        offset.reject_from_normalized(self.player().orientation.up)
    }

    /// Whether a shot would get there, with a little room to spare.
    pub fn can_see(self, point: DVec3) -> bool {
        /// One box around a long line would hold much of the world.
        const PIECE: f64 = 4.0;
        let eye = self.player().eye();
        let pieces = (eye.distance(point) / PIECE).ceil();
        let run = (point - eye) / pieces;
        let is_clear = |from: DVec3| {
            let probe = Body { centre: from, ..Body::upright(from, DVec3::splat(0.3)) };
            Colliders::new(self.world, Aabb::of([from, from + run]).grown(0.3)).sweep(&probe, run).is_none()
        };
        !self.game.movers().any(|mover| mover.bounds.touches_segment(eye, point))
            && (0..pieces as u32).all(|piece| is_clear(eye + run * f64::from(piece)))
    }

    /// Whether a living NPC is on the line from its middle, or within its own width of that.
    pub fn has_npc_on_the_way(self, offset: DVec3) -> bool {
        let from = self.player().body.centre;
        let mut living = self.game.npcs().filter(|npc| npc.health > 0.0);
        living.any(|npc| {
            npc.bounds.grown(0.6).touches_segment(from, from + offset) && offset.dot(npc.bounds.centre() - from) > 0.0
        })
    }

    /// Whether a straight run gets there without leaving the ground, or meeting lava, a pad or a teleporter.
    pub fn can_run(self, offset: DVec3) -> bool {
        let (mut player, look) = (*self.player(), self.look_along(self.level(offset)));
        let end = player.feet() + offset;
        let zone_of = |player: &Player| {
            let zone =
                player.primary_zone(self.world).filter(|zone| ![ZoneKind::Sky, ZoneKind::Reverb].contains(&zone.kind));
            zone.map(|zone| &zone.name)
        };
        let lists = self.world.entity_lists();
        let volumes = lists.hurts.iter().map(|it| it.bounds).chain(lists.pushes.iter().map(|it| it.bounds));
        let volumes = volumes.chain(lists.teleporters.iter().map(|it| it.bounds)).chain(self.game.portals());
        let movers = self.game.movers().map(|mover| mover.bounds.grown(-0.05));
        let way = Aabb::of([player.feet(), end]).grown(6.0);
        let own = player.body.bounds();
        let avoided = Vec::from_iter(volumes.chain(movers).filter(|it| it.touches(&way) && !it.touches(&own)));
        for _ in 0..20 + (offset.length() / (player.top_speed() * STEP_SECONDS)) as u32 {
            let left = self.level(end - player.feet());
            if left.length() < 0.2 {
                return true;
            }
            player.step(self.world, &self.steer(&player, left, look, false));
            let is_trapped = avoided.iter().any(|bounds| bounds.touches(&player.body.bounds()));
            if player.ground.is_none() || is_trapped || zone_of(&player) != zone_of(self.player()) {
                return false;
            }
        }
        false
    }

    /// The degrees by which recoil has moved the aim off the look.
    pub fn recoil(self) -> Vec2 {
        let aim = self.game.camera(1.0, self.game.look(), 60.0).axes.z_axis;
        Vec2::Y * (self.look_along(aim).y - self.game.look().y)
    }

    pub fn look_along(self, direction: DVec3) -> Vec2 {
        let Some(direction) = direction.try_normalize() else { return self.game.look() };
        let mut camera = self.game.camera(1.0, self.game.look(), 60.0);
        camera.axes.z_axis = self.player().orientation.frame.inverse() * direction;
        let pose = camera.pose();
        Vec2::new(pose.yaw as f32, (pose.pitch as f32).clamp(-Input::STEEPEST_PITCH, Input::STEEPEST_PITCH))
    }

    /// A step toward the end of `offset`, braking so as to stop there, whichever way it looks.
    pub fn run(self, offset: DVec3, look: Vec2) -> Input {
        self.steer(self.player(), self.level(offset), look, false)
    }

    /// Runs, swims or climbs straight toward the end of `offset`. One that `passes` does not brake for it.
    pub fn head_for(self, offset: DVec3, passes: bool) -> Input {
        let (player, level) = (self.player(), self.level(offset));
        let rise = offset.dot(player.orientation.up);
        if self.is_in(ZoneKind::Ladder) && rise.abs() > 0.3 {
            // Forward climbs, so it goes down backward.
            let way = rise.signum();
            return Input { walk: Vec2::Y * way as f32, look: self.look_along(level * way), ..Input::default() };
        }
        let mut input = self.steer(player, level, self.look_along(level), passes);
        if player.swims_by_look() && self.world.is_water_at(player.body.centre) {
            input.walk = input.walk.normalize_or_zero() * (level.length() as f32).min(1.0);
            input.buttons.set(Buttons::JUMP, rise > 0.1);
            input.buttons.set(Buttons::CROUCH, rise < -0.4 && player.ground.is_none());
        } else if !player.swims_by_look() {
            input.buttons.set(Buttons::JUMP, self.is_in(ZoneKind::Water) && rise >= 0.0);
        }
        input
    }

    /// With inertia, it asks for the change that gives it the velocity that it wants.
    fn steer(self, player: &Player, offset: DVec3, look: Vec2, passes: bool) -> Input {
        let (rules, top) = (player.rules(), player.top_speed());
        let mut wish = (offset / STEP_SECONDS).clamp_length_max(top);
        if rules.has_inertia() {
            let wanted = if passes { wish } else { wish.clamp_length_max((2.0 * BRAKING * offset.length()).sqrt()) };
            let velocity = self.level(player.velocity());
            let friction = if player.ground.is_some() { rules.friction * STEP_SECONDS } else { 0.0 };
            let speed = (velocity.length() - velocity.length().max(rules.stop_speed) * friction).max(0.0);
            let coasting = velocity.clamp_length_max(speed);
            let (way, change) = ((wanted - coasting).normalize_or_zero(), wanted.distance(coasting));
            wish = way * (change + coasting.dot(way)).max(change / (rules.acceleration * STEP_SECONDS)).min(top);
        }
        let turn = (self.look_along(wish).x - look.x).to_radians();
        let walk = Vec2::new(turn.sin(), turn.cos()) * (wish.length() / top) as f32;
        Input { walk, look, buttons: player.top_speed_buttons(), ..Input::default() }
    }

    /// It brakes, if it is on the ground.
    pub fn stand(self) -> Input {
        let look = self.game.look();
        if self.player().ground.is_some() { self.run(DVec3::ZERO, look) } else { Input { look, ..Input::default() } }
    }

    /// With a button down in every other step.
    pub fn tapping(self, button: Buttons, mut input: Input) -> Input {
        input.buttons.set(button, self.game.steps().is_multiple_of(2));
        input
    }
}
