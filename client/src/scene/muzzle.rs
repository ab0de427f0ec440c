//! What leaves the player's weapon: its flash, its smoke and its spent cases.

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};
use ozone_engine::{
    sim::{FlashShape, WeaponStyle},
    world::Light,
};

use super::{SceneBuilder, particles::eased, pictures::SheetCell};
use crate::random::seeded;

const FLASH_SECONDS: f64 = 0.07;
/// They are drawn at this share of their distance and size, which looks the same and keeps them out of walls.
const NEARNESS: f64 = 0.5;

impl SceneBuilder<'_> {
    /// The muzzle is at `muzzle` and points along `bore`.
    pub(super) fn muzzle(&mut self, muzzle: DVec3, bore: DVec3) {
        for shot in self.game.feedback.shots.iter().rev() {
            let (style, age) = (&shot.value, (self.now - shot.time).max(0.0));
            let pick = seeded(DVec3::ZERO, shot.time).f64();
            let left = shot.left(self.now, FLASH_SECONDS);
            if left > 0.0 && style.flash != FlashShape::None {
                let strength = (0.7 + 0.4 * style.flash_size) * left;
                let light = muzzle + self.camera.axes.y_axis * 0.3;
                self.scene.flashes.push(Light::point(light, style.flash_colour * strength as f32, 10.0));
            }
            let near = self.camera.eye.lerp(muzzle, NEARNESS);
            let unit = NEARNESS * style.flash_size;
            self.flash(style, near, bore * unit, age, pick);
            if !matches!(style.flash, FlashShape::None | FlashShape::Rings) {
                let (seconds, thickness) = if style.flash == FlashShape::Star { (0.3, 0.25) } else { (0.45, 0.55) };
                let spread = eased(age, 0.12);
                let centre = near + (bore * 0.3 * spread + DVec3::Z * 0.2 * age) * unit;
                let smoke = SheetCell::smoke(pick).lit(Vec3::splat(0.8), thickness * shot.left(self.now, seconds));
                self.billboard(smoke, centre, (0.1 + 0.3 * spread) * unit, pick * TAU + age);
            }
            if let Some(colour) = style.casing_colour {
                self.casing(colour, age - style.casing_delay, pick);
            }
        }
    }

    /// The length of `bore` is the flash's scale.
    fn flash(&mut self, style: &WeaponStyle, muzzle: DVec3, bore: DVec3, age: f64, pick: f64) {
        let unit = bore.length();
        let left = (1.0 - age / FLASH_SECONDS).max(0.0);
        let colour = style.flash_colour;
        match style.flash {
            FlashShape::Star if left > 0.0 => {
                let size = unit * (0.36 + 0.1 * pick) * (1.25 - 0.25 * left);
                self.billboard(SheetCell::STAR.unlit(colour * 1.3, 1.3 * left), muzzle + bore * 0.1, size, pick * TAU);
                let core = colour * 1.2 + 0.5;
                self.streak(SheetCell::FLAME.shining(core, left), muzzle, muzzle + bore * 0.9, 0.4 * size);
                self.billboard(
                    SheetCell::STAR.shining(core, left),
                    muzzle + bore * 0.04,
                    0.65 * size,
                    pick * TAU + 0.6,
                );
            }
            FlashShape::Fireball if age < 0.18 => {
                let fire = SheetCell::fireball(age / 0.18).unlit(Vec3::splat(1.1), 2.0 - age / 0.09);
                let spread = eased(age, 0.06);
                self.billboard(fire, muzzle + bore * (0.1 + 0.4 * spread), unit * (0.34 + 0.16 * spread), pick * TAU);
                self.billboard(SheetCell::STAR.shining(colour * 2.0, left), muzzle, unit * 0.5, pick * TAU);
            }
            FlashShape::Rings => {
                for ring in [0.0, 1.0, 2.0] {
                    let spread = eased(age + 0.02, 0.1);
                    let picture = SheetCell::RING.shining(colour * 1.6, 1.0 - age / (0.16 + 0.05 * ring));
                    self.billboard(picture, muzzle + bore * 0.4 * ring, unit * (0.1 + 0.35 * spread), ring);
                }
                self.billboard(SheetCell::GLINT.shining(colour * 2.0 + 0.6, left), muzzle, unit * 0.7, 0.3);
            }
            FlashShape::Smoke => {
                self.billboard(SheetCell::STAR.shining(colour * 1.5, left), muzzle, unit * 0.26, pick * TAU);
            }
            FlashShape::Star | FlashShape::Fireball | FlashShape::None => {}
        }
    }

    /// It tumbles out of the view, to the side of the hand.
    fn casing(&mut self, colour: Vec3, age: f64, pick: f64) {
        const PORT: DVec3 = DVec3::new(0.31, -0.2, 0.78);
        if !(0.0..0.5).contains(&age) {
            return;
        }
        let offset = PORT + DVec3::new(1.1 + 0.5 * pick, 1.1 + 0.5 * pick - 4.0 * age, 0.1) * age;
        let centre = self.camera.eye + self.camera.axes * offset.with_x(offset.x * self.hand_side()) * NEARNESS;
        self.billboard(SheetCell::CASING.lit(colour, 1.0), centre, 0.07 * NEARNESS, 1.0 + age * (14.0 + 10.0 * pick));
    }
}
