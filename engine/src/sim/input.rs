use glam::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Walk,
    Fly,
    /// Flying through solids.
    Noclip,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Buttons: u32 {
        const JUMP = 1 << 0;
        const CROUCH = 1 << 1;
        const SPRINT = 1 << 2;
    }
}

/// All that the player does in one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// Rightward and forward, each from -1 to 1.
    pub walk: Vec2,
    /// Yaw and pitch in degrees, about the player's own up. They are whole angles and not turns, so the view can
    /// follow the mouse between steps.
    pub look: Vec2,
    pub buttons: Buttons,
    pub mode: Mode,
}

impl Input {
    pub const STEEPEST_PITCH: f32 = 89.0;
}
