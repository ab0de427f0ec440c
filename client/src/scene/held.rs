//! The view model: what the player holds, as it bobs, lags, kicks, swings and reloads.

use std::f64::consts::PI;

use glam::{DMat3, DVec3, FloatExt, Vec3};
use ozone_engine::{
    geometry::{Aabb, Placement},
    sim::{Attack, ClipPlayback, HeldView, Life, Power, ViewModel, Weapon, WeaponStyle},
    world::{Prop, PropTint},
};

use super::{SceneBuilder, pictures::SheetCell, playing};
use crate::powers::{is_blinking, power_colour};

/// In the hand's model.
const WRIST: DVec3 = DVec3::new(-0.024, -0.09, -0.045);
/// Rightward, upward and forward of the eye. It is out of view, and the forearm always points at it.
const ELBOW: DVec3 = DVec3::new(0.42, -0.6, 0.0);

/// A pose that a swing passes through, from the one at rest.
struct SwingKey {
    /// Of the swing's length.
    share: f64,
    offset: [f64; 3],
    turn: [f64; 3],
}

/// The blow lands at once, so the cut is quick and the return slow. The blade crosses the view broadside, since the
/// fist would hide one that pointed ahead.
const SWING: [SwingKey; 7] = [
    SwingKey { share: 0.0, offset: [0.05, 0.07, 0.02], turn: [0.0, -5.0, 30.0] },
    SwingKey { share: 0.06, offset: [0.06, 0.1, 0.04], turn: [0.0, -10.0, 36.0] },
    SwingKey { share: 0.18, offset: [-0.1, 0.06, 0.1], turn: [8.0, -22.0, -22.0] },
    SwingKey { share: 0.32, offset: [-0.3, 0.03, 0.1], turn: [8.0, -22.0, -70.0] },
    SwingKey { share: 0.46, offset: [-0.4, -0.06, 0.04], turn: [12.0, -20.0, -95.0] },
    SwingKey { share: 0.72, offset: [-0.14, -0.12, 0.0], turn: [8.0, -15.0, -35.0] },
    SwingKey { share: 1.0, offset: [0.0; 3], turn: [0.0; 3] },
];

/// From 0 to 1 over a swing.
fn swing_share(weapon: &Weapon, seconds: f64) -> f64 {
    (seconds / weapon.interval.clamp(0.05, 0.6)).min(1.0)
}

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

    fn swing(&mut self, share: f64) {
        let Some([from, to]) = SWING.array_windows().find(|[_, to]| share < to.share) else { return };
        let along = f64::inverse_lerp(from.share, to.share, share);
        self.add(1.0 - along, from.offset, from.turn);
        self.add(along, to.offset, to.turn);
    }

    /// Thrown back within a frame or two, it then settles.
    fn kick(&mut self, style: &WeaponStyle, seconds: f64, aim: f64) {
        const RISE_SECONDS: f64 = 0.05;
        let settled = (seconds / style.recovery).min(1.0);
        let share = (0.45 + seconds / RISE_SECONDS).min(1.0) * (1.0 - settled).powi(2) * (1.0 + settled);
        let DVec3 { x: back, y: rise, z: roll } = style.kick;
        self.add(share * (1.0 - 0.6 * aim), [0.0, 0.0012 * rise, -0.01 * back], [0.0, rise, roll]);
    }
}

impl SceneBuilder<'_> {
    fn hand_pose(&self, held: &HeldView) -> HandPose {
        let weapon = held.item.weapon();
        let is_gun = weapon.is_some_and(|weapon| matches!(weapon.attack, Attack::Gun(_)));
        let aim = if is_gun { f64::from(held.aim) } else { 0.0 };
        // A gun is held low enough that its flash leaves the target in view.
        let hip = if is_gun { DVec3::new(0.28, -0.32, 0.6) } else { DVec3::new(0.24, -0.27, 0.56) };
        let offset = hip.lerp(DVec3::new(0.0, -0.195, 0.6), aim);
        let mut hand_pose = HandPose { offset, turn: DVec3::new(2.0, 0.0, 0.0) * (1.0 - aim) };
        let motion = &self.game.view_motion;
        let looseness = 1.0.lerp(0.2, aim);
        let bob = motion.bob(self.fraction) * looseness;
        hand_pose.add(1.0, [0.014 * bob.x, 0.008 * bob.y + 0.002 * looseness * (self.now * 1.7).sin(), 0.0], [0.0; 3]);
        let look = self.game.simulation.look();
        let lag = motion.weapon_lag(look).clamp_length_max(14.0).as_dvec2() * looseness;
        hand_pose.add(1.0, [-0.002 * lag.x, -0.002 * lag.y, 0.0], [0.4 * lag.x, -0.4 * lag.y, 0.0]);
        hand_pose.add((1.0 - held.seconds_since_raised / 0.25).max(0.0).powi(2), [0.0, -0.25, 0.0], [0.0, -40.0, 0.0]);
        if let Some(reload) = held.reload {
            let jiggle = 1.0 + 0.08 * (reload * 5.0 * PI).sin();
            hand_pose.add(((PI * reload).sin() * 2.5).min(1.0) * jiggle, [-0.04, -0.07, -0.03], [28.0, 24.0, 30.0]);
        }
        if let Some((weapon, seconds)) = weapon.zip(held.seconds_since_attack) {
            if is_gun {
                hand_pose.kick(&held.item.view_model.style, seconds, aim);
            } else {
                hand_pose.swing(swing_share(weapon, seconds));
            }
        }
        hand_pose
    }

    pub(super) fn held(&mut self) {
        let simulation = &self.game.simulation;
        let assets = self.game.world.assets();
        let Some(held) = simulation.held().filter(|_| simulation.life() == Life::Alive) else { return };
        let HandPose { offset, turn } = self.hand_pose(&held);
        let axes = self.camera.axes;
        let side = self.hand_side();
        // A model faces along its +Y, and has +X on its left.
        let upright = DMat3::from_cols(-axes.x_axis, axes.z_axis, axes.y_axis);
        let fist = Placement {
            origin: self.camera.eye + axes * offset.with_x(offset.x * side),
            rotation: upright * Placement::new(DVec3::ZERO, turn.x * side, -turn.y, -turn.z * side).rotation,
        };
        self.arm(fist);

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
        let attack = weapon.zip(held.seconds_since_attack);
        let firing = attack
            .filter(|(weapon, seconds)| *seconds < weapon.interval)
            .map(|(weapon, seconds)| ClipPlayback { name: "Fire", seconds: seconds / weapon.interval, loops: false });
        let prop = self.prop(model, texture, Placement { origin, rotation }, scale);
        self.scene.held.push(playing(prop.tinted(self.power_tint()), held.clip.or(firing)));
        if let Some(Attack::Gun(_)) = weapon.map(|weapon| &weapon.attack) {
            let turned = Aabb::of(bounds.corners().map(|corner| fist.rotation.transpose() * rotation * corner));
            self.muzzle(fist.to_world(DVec3::new(0.0, turned.max.y + 0.03, 0.1) * scale), fist.rotation.y_axis);
        } else if let Some((weapon, seconds)) = attack {
            self.slash(swing_share(weapon, seconds));
        }
    }

    /// A power-up shows on the weapon, and blinks there as it runs out.
    fn power_tint(&self) -> PropTint {
        let lit = self.game.simulation.powerups().filter(|powerup| !is_blinking(powerup.seconds_left));
        let colour =
            lit.filter(|powerup| powerup.power != Power::Breath).last().map(|powerup| power_colour(powerup.power));
        colour.map_or(PropTint::NONE, |colour| PropTint { colour: colour * 1.15 + 0.08, glow: 1.0 })
    }

    fn arm(&mut self, fist: Placement) {
        let axes = self.camera.axes;
        let wrist = fist.to_world(WRIST);
        let elbow = self.camera.eye + axes * ELBOW.with_x(ELBOW.x * self.hand_side());
        let forward = (wrist - elbow).normalize_or(axes.z_axis);
        let across = fist.rotation.x_axis.reject_from_normalized(forward).normalize_or(axes.y_axis);
        let forearm = Placement { origin: wrist, rotation: DMat3::from_cols(across, forward, across.cross(forward)) };
        for (path, placement) in [("GameData/Models/hand.glb", fist), ("GameData/Models/forearm.glb", forearm)] {
            self.scene.held.push(Prop::new(self.game.world.assets().model(path).asset, None, placement, 1.0));
        }
    }

    /// The arc that a blade leaves in the air.
    fn slash(&mut self, share: f64) {
        let (axes, side) = (self.camera.axes, self.hand_side());
        let alpha = 0.55 * (1.0 - (share - 0.28).abs() / 0.17);
        let centre = self.camera.eye + axes * DVec3::new(side * (0.2 - 0.7 * share), 0.0, 0.6);
        let [across, up] = [DVec3::new(0.42 * side, 0.08, 0.0), DVec3::Y * 0.13].map(|way| axes * way);
        self.sheet(SheetCell::SLASH.shining(Vec3::ONE, alpha), centre, across, up);
    }
}
