//! One pane and the ways in which its camera moves.

use clap::ValueEnum;
use glam::{DMat3, DVec2, DVec3};
use ozone_engine::{
    camera::{Camera, DEFAULT_FOV, Pose},
    geometry::Aabb,
    limits,
};

use super::Viewport;

/// Degrees for each point that the pointer travels.
const LOOK_SPEED: f64 = 0.25;
/// In degrees, just short of straight up.
const STEEPEST_PITCH: f64 = 89.9;
/// How many points a 2D pane moves for each unit that a 3D one would fly.
const FLAT_FLYING_SCALE: f64 = 30.0;
/// Framing shows at least this many units, and in 2D this much more than the box.
const SMALLEST_FRAME: f64 = 4.0;
const FRAME_SLACK: f64 = 1.25;

/// Units for each point of a 2D pane.
pub const FINEST_ZOOM: f64 = 0.001;
pub const COARSEST_ZOOM: f64 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Facing {
    Perspective,
    Top,
    Front,
    Side,
    Bottom,
    Back,
    Left,
}

impl Facing {
    /// The next of the four usual views.
    pub fn next(self) -> Self {
        match self {
            Self::Perspective => Self::Top,
            Self::Top => Self::Front,
            Self::Front => Self::Side,
            _ => Self::Perspective,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Shade {
    Lit,
    Unlit,
    Wire,
    /// The light alone.
    Light,
}

impl Shade {
    pub fn shows_light(self) -> bool {
        matches!(self, Self::Lit | Self::Light)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct EditorPane {
    pub facing: Facing,
    pub shade: Shade,
    /// The 3D camera, which is kept while the pane is 2D.
    pub pose: Pose,
    /// The 2D camera.
    pub centre: DVec3,
    pub zoom: f64,
    pub size: DVec2,
    pub is_popped_out: bool,
}

impl EditorPane {
    pub fn new(facing: Facing) -> Self {
        let shade = if facing == Facing::Perspective { Shade::Lit } else { Shade::Wire };
        let pose = Pose::default();
        let centre = DVec3::ZERO;
        let size = DVec2::new(400.0, 300.0);
        Self { facing, shade, pose, centre, zoom: 0.1, size, is_popped_out: false }
    }

    pub fn is_flat(&self) -> bool {
        self.facing != Facing::Perspective
    }

    /// A pane that has its usual shading gets that of its new kind: lit for 3D and wire for 2D.
    pub fn face(&mut self, facing: Facing) {
        if self.shade == Self::new(self.facing).shade {
            self.shade = Self::new(facing).shade;
        }
        self.facing = facing;
    }

    /// `reach` is how far from the origin the world goes.
    pub fn viewport(&self, reach: f64) -> Viewport {
        let flat = |yaw, pitch| {
            let pose = Pose { eye: self.centre, yaw, pitch };
            Camera::orthographic(pose, self.zoom * self.size.y, reach + self.centre.abs().max_element())
        };
        let camera = match self.facing {
            Facing::Perspective => Camera::perspective(self.pose, DEFAULT_FOV),
            Facing::Top => flat(0.0, -90.0),
            Facing::Bottom => flat(180.0, 90.0),
            Facing::Front => flat(0.0, 0.0),
            Facing::Back => flat(180.0, 0.0),
            Facing::Side => flat(270.0, 0.0),
            Facing::Left => flat(90.0, 0.0),
        };
        Viewport { camera, size: self.size, slice: None }
    }

    pub fn look(&mut self, travel: DVec2) {
        self.pose.yaw = (self.pose.yaw + travel.x * LOOK_SPEED).rem_euclid(360.0);
        self.pose.pitch = (self.pose.pitch - travel.y * LOOK_SPEED).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
    }

    /// The pivot stays where it is in the pane.
    pub fn orbit(&mut self, pivot: DVec3, travel: DVec2) {
        let local = self.pose.axes().transpose() * (self.pose.eye - pivot);
        self.look(travel);
        self.pose.eye = pivot + self.pose.axes() * local;
    }

    /// What is at `depth` follows the pointer.
    pub fn pan(&mut self, travel: DVec2, depth: f64) {
        let viewport = self.viewport(1.0);
        self.shift(viewport.camera.axes * DVec3::new(-travel.x, travel.y, 0.0) * viewport.scale_at_depth(depth));
    }

    /// `travel` is rightward, upward in the world, and forward.
    pub fn fly(&mut self, travel: DVec3) {
        let axes = self.viewport(1.0).camera.axes;
        if self.is_flat() {
            self.shift(axes * DVec3::new(travel.x, travel.z, 0.0) * self.zoom * FLAT_FLYING_SCALE);
        } else {
            self.shift(DMat3 { y_axis: DVec3::Z, ..axes } * travel);
        }
    }

    pub fn shift(&mut self, offset: DVec3) {
        let point = if self.is_flat() { &mut self.centre } else { &mut self.pose.eye };
        *point = (*point + offset).clamp(DVec3::splat(-limits::COORDINATE), DVec3::splat(limits::COORDINATE));
    }

    /// What is under `at` stays there.
    pub fn zoom_about(&mut self, at: DVec2, factor: f64) {
        let before = self.viewport(1.0).unproject(at, 0.0);
        self.zoom = (self.zoom * factor).clamp(FINEST_ZOOM, COARSEST_ZOOM);
        self.shift(before - self.viewport(1.0).unproject(at, 0.0));
    }

    /// Shows all of a box, without turning.
    pub fn frame(&mut self, bounds: Aabb) {
        let viewport = self.viewport(1.0);
        let size = bounds.size().max(DVec3::splat(SMALLEST_FRAME));
        if self.is_flat() {
            let extent = (viewport.camera.axes.transpose() * size).truncate().abs();
            self.zoom = ((extent / self.size).max_element() * FRAME_SLACK).clamp(FINEST_ZOOM, COARSEST_ZOOM);
            self.centre = bounds.centre();
        } else {
            let narrowest = viewport.scale_at_depth(1.0) * self.size.min_element() / 2.0;
            let distance = size.length() / 2.0 / narrowest.atan().sin();
            self.pose.eye = bounds.centre() - viewport.camera.forward() * distance;
        }
    }
}
