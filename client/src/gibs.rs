//! The pieces of creatures that have burst. They bounce off the world, and nothing in the game feels them.

use std::collections::VecDeque;

use glam::DVec3;
use ozone_engine::{
    geometry::{Aabb, TraceRay},
    sim::{Blood, STEP_SECONDS},
    world::{TraceFilter, World},
};

use crate::random::{seeded, stray};

pub const GIB_SECONDS: f64 = 30.0;
const MOST_GIBS: usize = 96;

pub struct Gib {
    pub path: &'static str,
    pub blood: Blood,
    pub scale: f64,
    pub age: f64,
    /// Before the last step and after it.
    pub previous: DVec3,
    pub position: DVec3,
    /// Yaw, pitch and roll in degrees.
    pub angles: DVec3,
    /// `None` once it lies still.
    velocity: Option<DVec3>,
    spin: DVec3,
}

#[derive(Default)]
pub struct Gibs(pub VecDeque<Gib>);

impl Gibs {
    /// A larger body gives more pieces, and larger ones. They fly on at about the velocity `push`.
    pub fn burst(&mut self, bounds: Aabb, push: DVec3, blood: Blood) {
        const MEAT: &str = "GameData/Models/Debris/meat.glb";
        const FASTEST_PUSH: f64 = 9.0;
        let paths: &[&str] = match blood {
            Blood::Red => &[MEAT, "GameData/Models/Debris/bone.glb", MEAT],
            Blood::Green => &[MEAT],
            Blood::Sparks => &["GameData/Models/Debris/scrap.glb"],
        };
        let span = bounds.size().length();
        let mut random = seeded(bounds.centre(), 0.0);
        for &path in paths.iter().cycle().take((span * 3.5).clamp(4.0, 20.0) as usize) {
            let offset = stray(&mut random);
            let position = bounds.centre() + offset * bounds.size() * 0.3;
            let velocity = push.clamp_length_max(FASTEST_PUSH) + offset * 5.0 + DVec3::Z * 9.0;
            self.0.push_back(Gib {
                path,
                blood,
                scale: (0.25 + 0.27 * span).min(2.5) * (1.0 + 0.3 * stray(&mut random).x),
                age: 0.0,
                previous: position,
                position,
                angles: stray(&mut random) * 180.0,
                velocity: Some(velocity),
                spin: stray(&mut random) * 600.0,
            });
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_GIBS));
    }

    pub fn step(&mut self, world: &World) {
        self.0.iter_mut().for_each(|gib| gib.step(world));
        self.0.retain(|gib| gib.age < GIB_SECONDS);
    }
}

impl Gib {
    fn step(&mut self, world: &World) {
        const GRAVITY: f64 = 32.0;
        /// The share of its speed that a bounce leaves it.
        const BOUNCE: f64 = 0.42;
        const RESTING_SPEED: f64 = 1.2;
        const FLOOR_NORMAL: f64 = 0.6;
        const CLEARANCE: f64 = 0.02;
        self.age += STEP_SECONDS;
        self.previous = self.position;
        let Some(velocity) = self.velocity else { return };
        let velocity = velocity - DVec3::Z * GRAVITY * STEP_SECONDS;
        let next = self.position + velocity * STEP_SECONDS;
        self.angles += self.spin * STEP_SECONDS;
        let Some(hit) = world.trace(TraceRay::between(self.position, next), &TraceFilter::SOLID) else {
            self.position = next;
            self.velocity = Some(velocity);
            return;
        };
        let rebound = velocity.reflect(hit.normal) * BOUNCE;
        self.position = hit.point + hit.normal * CLEARANCE;
        self.velocity = Some(rebound).filter(|_| hit.normal.z < FLOOR_NORMAL || rebound.length() > RESTING_SPEED);
        // Each bounce knocks it flatter, so that it does not come to rest on end.
        self.spin *= DVec3::new(BOUNCE, 0.1, 0.1);
        self.angles.y = (self.angles.y % 180.0) * 0.25;
        self.angles.z = (self.angles.z % 180.0) * 0.25;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gibs_stay_inside_a_room_and_come_to_rest_on_its_floor() {
        let world = World::from_text("add box 0 0 3 10 10 10\nsub box 0 0 3 6 6 6\n").unwrap();
        let mut gibs = Gibs::default();
        gibs.burst(Aabb::around(DVec3::Z * 1.2, DVec3::new(0.6, 0.6, 1.2)), DVec3::X * 40.0, Blood::Red);
        (0..(4.0 / STEP_SECONDS) as u32).for_each(|_| gibs.step(&world));
        assert!(gibs.0.len() >= 4);
        for gib in &gibs.0 {
            assert_eq!(gib.velocity, None);
            assert!(gib.position.truncate().abs().max_element() < 3.0 && (0.0..0.05).contains(&gib.position.z));
        }
        (0..(GIB_SECONDS / STEP_SECONDS) as u32).for_each(|_| gibs.step(&world));
        assert!(gibs.0.is_empty());
    }
}
