//! A brute-force tracer for worlds of turned boxes. It follows the format's reference, and uses nothing of the engine.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DMat3, DVec3};

#[derive(Clone)]
pub struct Cuboid {
    pub centre: DVec3,
    pub size: DVec3,
    /// In degrees.
    pub yaw: f64,
    pub albedo: DVec3,
}

#[derive(Clone)]
pub enum Source {
    Lamp { position: DVec3, radius: f64 },
    Sun { toward: DVec3 },
}

#[derive(Clone)]
pub struct Tracer {
    pub cuboids: Vec<Cuboid>,
    /// Each with its colour.
    pub sources: Vec<(Source, DVec3)>,
    pub sky: DVec3,
    pub bounce: f64,
}

#[derive(Clone, Copy)]
pub struct SurfacePoint {
    pub point: DVec3,
    pub normal: DVec3,
    pub albedo: DVec3,
}

impl Cuboid {
    fn rotation(&self) -> DMat3 {
        DMat3::from_rotation_z(-self.yaw.to_radians())
    }

    pub fn distance_to(&self, point: DVec3) -> f64 {
        ((self.rotation().transpose() * (point - self.centre)).abs() - self.size / 2.0).max(DVec3::ZERO).length()
    }

    /// The distance and the normal where a ray enters it.
    fn entry(&self, origin: DVec3, direction: DVec3) -> Option<(f64, DVec3)> {
        let rotation = self.rotation();
        let (origin, direction) = (rotation.transpose() * (origin - self.centre), rotation.transpose() * direction);
        let [low, high] = [-0.5, 0.5].map(|side| (self.size * side - origin) / direction);
        let (entries, exit) = (low.min(high), low.max(high).min_element());
        let axis = entries.max_position();
        (entries[axis] <= exit && exit > 0.0)
            .then(|| (entries[axis].max(0.0), rotation.col(axis) * -direction[axis].signum()))
    }
}

impl Source {
    /// The direction toward it, its distance, and the share of its light that comes so far.
    pub fn seen_from(&self, point: DVec3) -> (DVec3, f64, f64) {
        match *self {
            Self::Sun { toward } => (toward.normalize(), f64::MAX, 1.0),
            Self::Lamp { position, radius } => {
                let distance = position.distance(point);
                let rim = ((radius - distance) / (0.35 * radius)).clamp(0.0, 1.0);
                let falloff = rim * rim * (3.0 - 2.0 * rim) / (1.0 + 0.07 * distance + 0.017 * distance * distance);
                ((position - point) / distance, distance, falloff)
            }
        }
    }
}

impl Tracer {
    /// The point stands a hair off the surface.
    pub fn trace(&self, origin: DVec3, direction: DVec3, reach: f64) -> Option<SurfacePoint> {
        let entries = self.cuboids.iter().filter_map(|cuboid| Some((cuboid.entry(origin, direction)?, cuboid.albedo)));
        let ((distance, normal), albedo) = entries.min_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
        (distance < reach).then(|| SurfacePoint {
            point: origin + direction * distance + normal * 1e-6,
            normal,
            albedo,
        })
    }

    pub fn sees(&self, point: DVec3, source: &Source) -> bool {
        let (direction, distance, _) = source.seen_from(point);
        self.trace(point, direction, distance).is_none()
    }

    pub fn direct(&self, at: SurfacePoint) -> DVec3 {
        let from_one = |(source, colour): &(Source, DVec3)| {
            let (direction, _, falloff) = source.seen_from(at.point);
            colour * falloff * direction.dot(at.normal).max(0.0)
        };
        self.sources.iter().filter(|(source, _)| self.sees(at.point, source)).map(from_one).sum()
    }

    /// From the sky and by one bounce.
    pub fn indirect(&self, at: SurfacePoint, random: &mut Rng) -> DVec3 {
        const RAYS: u32 = 1500;
        let one_ray = |_| {
            // A normal plus a point of the unit sphere is distributed by the cosine.
            let direction = (at.normal + random_direction(random)).normalize();
            match self.trace(at.point, direction, f64::MAX) {
                Some(hit) => self.direct(hit) * hit.albedo * self.bounce,
                None if direction.z > 0.0 => self.sky,
                None => DVec3::ZERO,
            }
        };
        (0..RAYS).map(one_ray).sum::<DVec3>() / f64::from(RAYS)
    }
}

pub fn random_direction(random: &mut Rng) -> DVec3 {
    let (height, (sin, cos)) = (random.f64() * 2.0 - 1.0, (random.f64() * TAU).sin_cos());
    (DVec3::new(cos, sin, 0.0) * (1.0 - height * height).sqrt()).with_z(height)
}
