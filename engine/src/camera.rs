//! Where a view is from, and what it takes in.

use std::{fmt, str::FromStr};

use glam::{DMat3, DMat4, DVec2, DVec3, dcamera::rh::proj::opengl};

use crate::{
    geometry::{Aabb, Plane, sin_cos_degrees},
    limits, math,
};

pub const DEFAULT_FOV: f64 = 60.0;
const NEAR: f64 = 0.1;
const FAR: f64 = 1000.0;

/// An eye and its heading in degrees, as command lines give it: `x,y,z,yaw[,pitch]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Pose {
    pub eye: DVec3,
    /// 0 looks along -Y, and 90 along +X.
    pub yaw: f64,
    /// Positive looks up.
    pub pitch: f64,
}

impl Pose {
    /// Its columns are right, up and forward.
    pub fn axes(&self) -> DMat3 {
        let (sin_yaw, cos_yaw) = sin_cos_degrees(self.yaw);
        let (sin_pitch, cos_pitch) = sin_cos_degrees(self.pitch);
        let level = DVec3::new(sin_yaw, -cos_yaw, 0.0);
        DMat3::from_cols(
            DVec3::new(cos_yaw, sin_yaw, 0.0),
            DVec3::Z * cos_pitch - level * sin_pitch,
            level * cos_pitch + DVec3::Z * sin_pitch,
        )
    }
}

/// Reads numbers separated by commas, each within the limit for coordinates.
pub fn numbers(text: &str) -> Result<Vec<f64>, String> {
    let number = |part: &str| match part.trim().parse::<f64>() {
        Ok(number) if number.abs() <= limits::COORDINATE => Ok(number),
        Ok(_) => Err(format!("`{part}` is past the limit of {}", limits::COORDINATE)),
        Err(_) => Err(format!("`{part}` is not a number")),
    };
    text.split(',').map(number).collect()
}

impl FromStr for Pose {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match numbers(text)?[..] {
            [x, y, z, yaw] => Ok(Self { eye: DVec3::new(x, y, z), yaw, pitch: 0.0 }),
            [x, y, z, yaw, pitch] => Ok(Self { eye: DVec3::new(x, y, z), yaw, pitch }),
            _ => Err("a camera is x,y,z,yaw or x,y,z,yaw,pitch".into()),
        }
    }
}

impl fmt::Display for Pose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z, yaw, pitch] =
            [self.eye.x, self.eye.y, self.eye.z, self.yaw, self.pitch].map(|n| (n * 1e3).round() / 1e3 + 0.0);
        write!(f, "{x},{y},{z},{yaw},{pitch}")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// With its vertical field of view in degrees.
    Perspective(f64),
    /// With how many units it shows from bottom to top.
    Orthographic(f64),
}

/// The aspect is not part of it: each view brings its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: DVec3,
    /// Its columns are right, up and forward.
    pub axes: DMat3,
    pub lens: Lens,
    pub near: f64,
    pub far: f64,
}

impl Camera {
    pub fn perspective(pose: Pose, fov: f64) -> Self {
        Self { eye: pose.eye, axes: pose.axes(), lens: Lens::Perspective(fov), near: NEAR, far: FAR }
    }

    /// It sees `depth` units in front of the eye and as many behind.
    pub fn orthographic(pose: Pose, height: f64, depth: f64) -> Self {
        Self { eye: pose.eye, axes: pose.axes(), lens: Lens::Orthographic(height), near: -depth, far: depth }
    }

    pub fn forward(&self) -> DVec3 {
        self.axes.z_axis
    }

    /// The point `depth` in front of the eye that appears at `screen`, which runs from -1 to 1 rightward and upward.
    pub fn unproject(&self, aspect: f64, screen: DVec2, depth: f64) -> DVec3 {
        let half_height = match self.lens {
            Lens::Perspective(fov) => depth * math::tan(fov.to_radians() / 2.0),
            Lens::Orthographic(height) => height / 2.0,
        };
        self.eye + self.axes * (screen * DVec2::new(aspect, 1.0) * half_height).extend(depth)
    }

    /// From positions relative to the eye, which keeps them precise far from the origin, to GL's clip space.
    pub fn clip_from_eye(&self, aspect: f64) -> DMat4 {
        let view = DMat4::from_mat3(DMat3::from_cols(self.axes.x_axis, self.axes.y_axis, -self.forward()).transpose());
        let projection = match self.lens {
            Lens::Perspective(fov) => opengl::perspective(fov.to_radians(), aspect, self.near, self.far),
            Lens::Orthographic(height) => {
                let (x, y) = (height * aspect / 2.0, height / 2.0);
                opengl::orthographic(-x, x, -y, y, self.near, self.far)
            }
        };
        projection * view
    }

    /// What counts as looked at, whatever the window's shape and the field of view.
    pub fn observed(&self) -> Frustum {
        Self { lens: Lens::Perspective(DEFAULT_FOV), ..*self }.frustum(16.0 / 9.0)
    }

    /// The heading of its line of sight. Any roll is lost.
    pub fn pose(&self) -> Pose {
        let forward = self.forward();
        let yaw = math::atan2(forward.x, -forward.y);
        let pitch = math::asin(forward.z.clamp(-1.0, 1.0));
        Pose { eye: self.eye, yaw: yaw.to_degrees().rem_euclid(360.0), pitch: pitch.to_degrees() }
    }

    /// Bits 0, 1 and 2 of a corner's index pick right, top and far.
    pub fn corners(&self, aspect: f64) -> [DVec3; 8] {
        let screen = Aabb { min: DVec3::new(-1.0, -1.0, self.near), max: DVec3::new(1.0, 1.0, self.far) };
        screen.corners().map(|corner| self.unproject(aspect, corner.truncate(), corner.z))
    }

    pub fn frustum(&self, aspect: f64) -> Frustum {
        Frustum::from_corners(self.corners(aspect))
    }
}

/// Six planes that face outward, and the box around them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    planes: [Plane; 6],
    bounds: Aabb,
}

impl Frustum {
    /// The corners are in the order of [`Camera::corners`].
    pub fn from_corners(corners: [DVec3; 8]) -> Self {
        const SIDES: [[usize; 4]; 6] =
            [[0, 2, 6, 4], [1, 3, 7, 5], [0, 1, 5, 4], [2, 3, 7, 6], [0, 1, 3, 2], [4, 5, 7, 6]];
        let centre = corners.iter().sum::<DVec3>() / 8.0;
        let planes = SIDES.map(|side| {
            // Both diagonals, so that all four corners count and no side can collapse into a line.
            let [a, b, c, d] = side.map(|corner| corners[corner]);
            let plane = Plane::through(a, (c - a).cross(d - b).normalize_or_zero());
            if plane.distance(centre) > 0.0 { plane.flipped() } else { plane }
        });
        Self { planes, bounds: Aabb::of(corners) }
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Whether all of a box, or of another frustum, is inside.
    pub fn holds(&self, corners: &[DVec3; 8]) -> bool {
        corners.iter().all(|corner| self.planes.iter().all(|plane| plane.distance(*corner) <= 0.0))
    }

    /// False only if none of the box is inside.
    pub fn may_see(&self, bounds: &Aabb) -> bool {
        self.bounds.touches(bounds) && self.planes.iter().all(|plane| distance_outside(plane, bounds) <= 0.0)
    }

    /// The same for all that a box passes through as it moves one way for ever.
    pub fn may_see_swept(&self, bounds: &Aabb, direction: DVec3) -> bool {
        // How far it has moved when it is first inside all planes, and when it leaves one.
        let (mut enters, mut leaves) = (0.0_f64, f64::INFINITY);
        for plane in &self.planes {
            let (outside, speed) = (distance_outside(plane, bounds), plane.normal.dot(direction));
            if speed < 0.0 {
                enters = enters.max(-outside / speed);
            } else if outside > 0.0 {
                return false;
            } else {
                leaves = leaves.min(-outside / speed);
            }
        }
        enters <= leaves
    }
}

/// Of the corner of a box that lies deepest behind a plane.
#[inline]
fn distance_outside(plane: &Plane, bounds: &Aabb) -> f64 {
    plane.distance(DVec3::select(plane.normal.cmpgt(DVec3::ZERO), bounds.min, bounds.max))
}
