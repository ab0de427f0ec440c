//! The moves that a search tries, each a way of holding the controls.

use glam::{DVec3, Vec2};

use crate::{
    camera::Pose,
    sim::{Buttons, Input, Player},
    world::{World, Zone, ZoneKind},
};

/// What holds the player up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Medium {
    Ground,
    Air,
    Water,
    Ladder,
}

impl Medium {
    pub fn of(world: &World, player: &Player) -> Self {
        let dry = if player.ground.is_some() { Self::Ground } else { Self::Air };
        player.primary_zone(world).and_then(Self::given_by).unwrap_or(dry)
    }

    pub fn given_by(zone: &Zone) -> Option<Self> {
        match zone.kind {
            ZoneKind::Water => Some(Self::Water),
            ZoneKind::Ladder => Some(Self::Ladder),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gait {
    Run,
    Jump,
    SwimUp,
    Sink,
    ClimbUp,
    ClimbDown,
    /// Along a ladder, where forward would climb.
    Sidle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// In degrees about the player's own up. Without one it goes only up or down.
    pub heading: Option<u16>,
    pub gait: Gait,
}

impl Move {
    pub const WAIT: Self = Self { heading: None, gait: Gait::Run };
    pub const HOP: Self = Self { heading: None, gait: Gait::Jump };

    /// All but jumps, which are tried only where they can lead somewhere.
    pub fn all(medium: Medium) -> impl Iterator<Item = Self> {
        let gaits: &[Gait] = match medium {
            Medium::Ground | Medium::Air => &[Gait::Run],
            Medium::Water => &[Gait::SwimUp, Gait::Sink],
            Medium::Ladder => &[Gait::ClimbUp, Gait::ClimbDown, Gait::Sidle],
        };
        let headings = [0, 90, 180, 270, 45, 135, 225, 315].map(Some).into_iter().chain([None]);
        gaits.iter().flat_map(move |&gait| headings.clone().map(move |heading| Self { heading, gait }))
    }

    pub fn jumping(self) -> Self {
        Self { gait: Gait::Jump, ..self }
    }

    /// The input for one of its steps, counted from 0.
    pub fn input(self, step: usize, player: &Player) -> Input {
        let (walk, turn) = match self.gait {
            Gait::ClimbDown => (Vec2::NEG_Y, 180),
            Gait::Sidle => (Vec2::X, 90),
            _ => (Vec2::Y, 0),
        };
        let (walk, yaw) = match (self.heading, self.gait) {
            (Some(heading), _) => (walk, (heading + turn) % 360),
            // Climbing also walks, so to stay on the ladder it turns about at each step.
            (None, Gait::ClimbUp | Gait::ClimbDown) => (walk, if step.is_multiple_of(2) { 0 } else { 180 }),
            (None, _) => (Vec2::ZERO, 0),
        };
        let mut buttons = player.top_speed_buttons();
        buttons.set(Buttons::JUMP, self.gait == Gait::SwimUp || self.gait == Gait::Jump && step == 0);
        buttons.set(Buttons::CROUCH, self.gait == Gait::Sink && player.swims_by_look());
        Input { walk, look: Vec2::new(yaw.into(), 0.0), buttons, ..Input::default() }
    }

    /// Where it heads, square to the player's up.
    pub fn direction(self, player: &Player) -> DVec3 {
        let forward = |yaw: u16| Pose { yaw: yaw.into(), ..Pose::default() }.axes().z_axis;
        player.orientation.frame * self.heading.map_or(DVec3::ZERO, forward)
    }

    /// 1 if it swims or climbs up, and -1 if down.
    pub fn lift(self) -> f64 {
        match self.gait {
            Gait::SwimUp | Gait::ClimbUp => 1.0,
            Gait::Sink | Gait::ClimbDown => -1.0,
            Gait::Run | Gait::Jump | Gait::Sidle => 0.0,
        }
    }
}
