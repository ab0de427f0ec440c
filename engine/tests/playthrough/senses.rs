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

const LOW_HEALTH: f32 = 50.0;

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

    /// Whether a straight run gets there without leaving the ground or the zone, which may keep it from lava.
    pub fn can_run(self, offset: DVec3) -> bool {
        let (mut player, input) = (*self.player(), self.run(offset, self.look_along(offset)));
        let zone_of = |player: &Player| player.primary_zone(self.world).map(|zone| &zone.name);
        let steps = self.level(offset).length() / (player.top_speed() * STEP_SECONDS);
        let is_safe = (0..steps as u32).all(|_| {
            player.step(self.world, &input);
            player.ground.is_some() && zone_of(&player) == zone_of(self.player())
        });
        let is_shut = self.game.movers().any(|mover| mover.bounds.grown(-0.05).touches(&player.body.bounds()));
        is_safe && !is_shut && self.level(self.player().feet() + offset - player.feet()).length() < 0.4
    }

    pub fn look_along(self, direction: DVec3) -> Vec2 {
        let Some(direction) = direction.try_normalize() else { return self.game.look() };
        let mut camera = self.game.camera(1.0, self.game.look(), 60.0);
        camera.axes.z_axis = self.player().orientation.frame.inverse() * direction;
        let pose = camera.pose();
        Vec2::new(pose.yaw as f32, (pose.pitch as f32).clamp(-Input::STEEPEST_PITCH, Input::STEEPEST_PITCH))
    }

    /// A step toward the end of `offset` and not past it, whichever way it looks.
    pub fn run(self, offset: DVec3, look: Vec2) -> Input {
        let (player, offset) = (self.player(), self.level(offset));
        let pace = (offset.length() / (player.top_speed() * STEP_SECONDS)).min(1.0) as f32;
        let turn = (self.look_along(offset).x - look.x).to_radians();
        Input { walk: Vec2::new(turn.sin(), turn.cos()) * pace, look, buttons: Buttons::SPRINT, ..Input::default() }
    }

    pub fn stand(self) -> Input {
        Input { look: self.game.look(), ..Input::default() }
    }
}
