//! Directions as the user sees them in a pane.

use glam::DVec3;

use super::Viewport;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScreenAxis {
    Right,
    /// Up the screen in 2D, and level in 3D.
    Forward,
    /// Out of the screen in 2D.
    Up,
}

impl ScreenAxis {
    /// The world's axis that runs most nearly this way, with its sign.
    pub fn in_world(self, viewport: &Viewport) -> DVec3 {
        let camera = &viewport.camera;
        let right = DVec3::AXES[camera.axes.x_axis.abs().max_position()] * camera.axes.x_axis.signum();
        let is_flat = viewport.flat_axis().is_some();
        match self {
            Self::Right => right,
            Self::Forward if is_flat => camera.axes.y_axis,
            Self::Forward => right.cross(DVec3::Z),
            Self::Up if is_flat => -camera.forward(),
            Self::Up => DVec3::Z,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ScreenDirection {
    Forward,
    Back,
    Left,
    Right,
    Up,
    Down,
}

impl ScreenDirection {
    pub fn in_world(self, viewport: &Viewport) -> DVec3 {
        match self {
            Self::Forward => ScreenAxis::Forward.in_world(viewport),
            Self::Back => -ScreenAxis::Forward.in_world(viewport),
            Self::Left => -ScreenAxis::Right.in_world(viewport),
            Self::Right => ScreenAxis::Right.in_world(viewport),
            Self::Up => ScreenAxis::Up.in_world(viewport),
            Self::Down => -ScreenAxis::Up.in_world(viewport),
        }
    }

    /// With x to the right, y up and z forward.
    pub fn in_camera(self) -> DVec3 {
        match self {
            Self::Forward => DVec3::Z,
            Self::Back => DVec3::NEG_Z,
            Self::Left => DVec3::NEG_X,
            Self::Right => DVec3::X,
            Self::Up => DVec3::Y,
            Self::Down => DVec3::NEG_Y,
        }
    }
}
