//! The view model: what the player holds, as it bobs, lags, kicks, swings and reloads.

use std::f64::consts::PI;

use glam::{DMat3, DVec3, FloatExt, Vec3};
use ozone_engine::{
    geometry::{Aabb, Placement},
    render::SpriteShape,
    sim::{Attack, Gun, HeldView, Life, ViewModel, Weapon},
    world::{Light, Prop},
};

use super::{SceneBuilder, effects::FIRE, playing};
use crate::{config::table, feedback::turn_between};

/// Where the fist is and how it is turned, for a right hand.
struct HandPose {
    /// Rightward, upward and forward of the eye.
    offset: DVec3,
    /// Degrees leftward, upward and clockwise.
    turn: DVec3,
}

impl HandPose {
    fn add(&mut self, share: f64, offset: [f64; 3], turn: [f64; 3]) {
        self.offset += DVec3::from(offset) * share;
        self.turn += DVec3::from(turn) * share;
    }

    fn attack(&mut self, weapon: &Weapon, seconds: f64, aim: f64) {
        if let Attack::Melee { .. } = weapon.attack {
            // The blow lands at once, so the cut is quick and the return slow.
            let share = (seconds / weapon.interval.clamp(0.05, 0.6)).min(1.0);
            self.add((PI * share.powf(0.45)).sin(), [-0.42, 0.06, 0.2], [45.0, -50.0, -65.0]);
        } else {
            let kick = (-seconds * 13.0).exp() * f64::from(weapon.recoil).min(5.0) * (1.0 - 0.6 * aim);
            self.add(kick, [0.002, 0.002, -0.028], [0.0, 3.4, -0.8]);
        }
    }
}

impl SceneBuilder<'_> {
    fn hand_pose(&self, held: &HeldView) -> HandPose {
        let weapon = held.item.weapon();
        let is_gun = weapon.is_some_and(|weapon| matches!(weapon.attack, Attack::Gun(_)));
        let aim = if is_gun { f64::from(held.aim) } else { 0.0 };
        let offset = DVec3::new(0.24, -0.27, 0.56).lerp(DVec3::new(0.0, -0.195, 0.6), aim);
        let mut hand_pose = HandPose { offset, turn: DVec3::new(3.0, 1.5, 0.0) * (1.0 - aim) };
        let feedback = &self.game.feedback;
        let looseness = 1.0.lerp(0.2, aim);
        let bob = feedback.bob(self.fraction) * looseness;
        hand_pose.add(1.0, [0.014 * bob.x, 0.008 * bob.y + 0.002 * looseness * (self.now * 1.7).sin(), 0.0], [0.0; 3]);
        let look = self.game.simulation.look();
        let lag =
            turn_between(feedback.lagging_look.unwrap_or(look), look).clamp_length_max(14.0).as_dvec2() * looseness;
        hand_pose.add(1.0, [-0.002 * lag.x, -0.002 * lag.y, 0.0], [0.4 * lag.x, -0.4 * lag.y, 0.0]);
        hand_pose.add((1.0 - held.seconds_since_raised / 0.25).max(0.0).powi(2), [0.0, -0.25, 0.0], [0.0, -40.0, 0.0]);
        if let Some(reload) = held.reload {
            let jiggle = 1.0 + 0.08 * (reload * 5.0 * PI).sin();
            hand_pose.add(((PI * reload).sin() * 2.5).min(1.0) * jiggle, [-0.04, -0.07, -0.03], [28.0, 24.0, 30.0]);
        }
        if let Some((weapon, seconds)) = weapon.zip(held.seconds_since_attack) {
            hand_pose.attack(weapon, seconds, aim);
        }
        hand_pose
    }

    pub(super) fn held(&mut self) {
        let simulation = &self.game.simulation;
        let assets = self.game.world.assets();
        let Some(held) = simulation.held().filter(|_| simulation.life() == Life::Alive) else { return };
        let HandPose { offset, turn } = self.hand_pose(&held);
        let axes = self.camera.axes;
        let side = if self.config.is_on(table::HAND) { -1.0 } else { 1.0 };
        // A model faces along its +Y, and has +X on its left.
        let upright = DMat3::from_cols(-axes.x_axis, axes.z_axis, axes.y_axis);
        let fist = Placement {
            origin: self.camera.eye + axes * offset.with_x(offset.x * side),
            rotation: upright * Placement::new(DVec3::ZERO, turn.x * side, -turn.y, -turn.z * side).rotation,
        };
        self.scene.held.push(Prop::new(assets.model("GameData/Models/hand.glb").asset, None, fist, 1.0));

        let (path, texture) = held.item.view_model.over(held.model);
        let model = self.resolver.item(assets, held.item, path);
        // What was measured for a missing model does not suit the one that stands in for it.
        let fitting = Some(&held.item.view_model).filter(|_| !assets.model(path).is_placeholder());
        let fist = fitting.map_or(fist, |ViewModel { offset, .. }| Placement {
            origin: fist.to_world(DVec3::new(-offset.x * side, offset.z, offset.y)),
            ..fist
        });
        let turn = fitting.map_or(DVec3::ZERO, |fitting| fitting.rotation);
        let rotation = fist.rotation * Placement::new(DVec3::ZERO, turn.y, -turn.x, turn.z).rotation;
        let bounds = model.bounds();
        let weapon = held.item.weapon();
        // Models come in any size, and one that is not a weapon sits on top of the fist.
        let length = match weapon.map(|weapon| &weapon.attack) {
            Some(Attack::Gun(_)) => 1.1,
            Some(Attack::Melee { .. }) => 0.62,
            None => 0.17,
        };
        let scale =
            fitting.and_then(|fitting| fitting.scale).unwrap_or((length / bounds.size().max_element()).min(1.0));
        let origin =
            fist.to_world(if weapon.is_some() { DVec3::ZERO } else { DVec3::Z * (0.03 - bounds.min.z * scale) });
        self.scene.held.push(playing(self.prop(model, texture, Placement { origin, rotation }, scale), held.clip));
        if let Some(Attack::Gun(gun)) = weapon.map(|weapon| &weapon.attack) {
            let turned = Aabb::of(bounds.corners().map(|corner| fist.rotation.transpose() * rotation * corner));
            self.muzzle_flash(fist.to_world(DVec3::new(0.0, turned.max.y + 0.05, 0.1) * scale), gun);
        }
    }

    fn muzzle_flash(&mut self, muzzle: DVec3, gun: &Gun) {
        const FLASH_SECONDS: f64 = 0.08;
        let Some(shot) = self.game.feedback.shot else { return };
        let left = shot.left(self.now, FLASH_SECONDS);
        if left == 0.0 {
            return;
        }
        let colour: Vec3 = if gun.colour == Gun::TRACER { FIRE } else { gun.colour };
        let size = if gun.pellets > 1 { 0.2 } else { 0.13 };
        self.scene.flashes.push(Light::point(muzzle + self.camera.axes.y_axis * 0.3, colour * 1.2 * left as f32, 10.0));
        self.glow(muzzle, size * 2.0, colour * 2.0, left.sqrt());
        for ray in 0..3 {
            let (sin, cos) = (shot.time * 97.0 + f64::from(ray) * PI / 3.0).sin_cos();
            let reach = self.camera.axes * DVec3::new(cos, sin, 0.0) * size;
            self.shine(
                SpriteShape::Streak { from: muzzle - reach, to: muzzle + reach, width: size / 4.0 },
                colour * 2.0,
                left,
                1.0,
            );
        }
    }
}
