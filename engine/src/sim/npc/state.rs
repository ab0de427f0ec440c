//! One NPC. Times are in seconds.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::{
    geometry::Aabb,
    sim::{
        collision::Body,
        definitions::{PawnShape, PawnType},
        entity::{NpcBody, NpcId},
        momentum::Momentum,
        navigation::RouteCrossing,
        time::ScriptedClip,
        variables::Locals,
    },
};

/// As a share of its height.
const EYE_LEVEL: f64 = 0.85;
const CORPSE_SECONDS: f64 = 8.0;

/// The states of its AI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activity {
    Idle,
    Patrol,
    Chase,
    Return,
    Dead,
}

/// An attack, from the start of its wind-up to the end of its recovery.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AttackState {
    pub seconds: f64,
    pub has_landed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(DVec3, f64)", into = "(DVec3, f64)")]
pub struct NpcPose {
    pub feet: DVec3,
    pub yaw: f64,
}

impl From<(DVec3, f64)> for NpcPose {
    fn from((feet, yaw): (DVec3, f64)) -> Self {
        Self { feet, yaw }
    }
}

impl From<NpcPose> for (DVec3, f64) {
    fn from(pose: NpcPose) -> Self {
        (pose.feet, pose.yaw)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Npc {
    pub id: NpcId,
    /// The name of its [`PawnType`].
    pub kind: String,
    /// Its kind's, for the systems that read no definitions.
    #[serde(default, skip_serializing_if = "PawnShape::is_default")]
    pub shape: PawnShape,
    pub health: f32,
    pub feet: DVec3,
    /// As the player's: 0 faces -Y, and 90 faces +X.
    pub yaw: f64,
    /// Before the last step.
    pub previous: NpcPose,
    pub home: DVec3,
    pub fall_speed: f64,
    pub is_on_ground: bool,
    #[serde(default, skip_serializing_if = "Momentum::is_zero")]
    pub momentum: Momentum,
    /// How far movers have taken it in this step, until it makes its own move.
    #[serde(skip)]
    pub carried: DVec3,
    pub activity: Activity,
    pub activity_seconds: f64,
    #[serde(rename = "swing")]
    pub attack: Option<AttackState>,
    /// While this timer runs, no distance ends a chase.
    #[serde(rename = "anger")]
    pub alert_left: f64,
    pub since_sensed: f64,
    pub sees_player: bool,
    pub since_scream: Option<f64>,
    pub since_hurt: Option<f64>,
    /// The path node that it patrols toward.
    pub node: Option<usize>,
    /// Where it patrols to in a level without path nodes.
    #[serde(rename = "stroll")]
    pub wander_goal: DVec3,
    /// The corners ahead, the nearest last.
    pub route: Vec<DVec3>,
    /// The lift or teleporter at the end of the route.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crossing: Option<RouteCrossing>,
    pub replan_in: f64,
    /// How long it has tried to walk and got nowhere.
    #[serde(rename = "stuck")]
    pub stuck_seconds: f64,
    pub clip: Option<ScriptedClip>,
    #[serde(rename = "memory")]
    pub locals: Locals,
    /// The place of its line in the wiring, if that has more to say of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<usize>,
}

impl Npc {
    pub fn new(id: NpcId, kind: &PawnType, feet: DVec3, yaw: f64) -> Self {
        Self {
            id,
            kind: kind.name.clone(),
            shape: kind.shape,
            health: kind.health,
            feet,
            yaw,
            previous: NpcPose { feet, yaw },
            home: feet,
            fall_speed: 0.0,
            is_on_ground: false,
            momentum: Momentum::default(),
            carried: DVec3::ZERO,
            activity: Activity::Idle,
            activity_seconds: 0.0,
            attack: None,
            alert_left: 0.0,
            since_sensed: 0.0,
            sees_player: false,
            since_scream: None,
            since_hurt: None,
            node: None,
            wander_goal: feet,
            route: Vec::new(),
            crossing: None,
            replan_in: 0.0,
            stuck_seconds: 0.0,
            clip: None,
            locals: Locals::default(),
            origin: None,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.activity != Activity::Dead
    }

    pub fn pose(&self) -> NpcPose {
        NpcPose { feet: self.feet, yaw: self.yaw }
    }

    pub fn body(&self) -> Body {
        Body::upright(self.feet, self.shape.size)
    }

    pub fn centre(&self) -> DVec3 {
        self.body().centre
    }

    pub fn eye(&self) -> DVec3 {
        self.feet + DVec3::Z * self.shape.size.z * EYE_LEVEL
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.centre(), self.shape.size / 2.0)
    }

    pub fn as_body(&self) -> NpcBody<'_> {
        let half_hitbox = self.shape.size / 2.0 * self.shape.hitbox_scale;
        NpcBody {
            id: self.id,
            kind: &self.kind,
            body: self.body(),
            blocks: self.shape.blocks,
            hitbox: Aabb::around(self.feet + DVec3::Z * half_hitbox.z, half_hitbox),
            feet: self.feet,
            previous_feet: self.previous.feet,
        }
    }

    /// Throws it, as a jump pad does. One that hovers takes no notice.
    pub fn set_velocity(&mut self, velocity: DVec3) {
        self.fall_speed = 0.0;
        self.momentum = Momentum::default();
        self.add_velocity(velocity);
    }

    pub fn add_velocity(&mut self, change: DVec3) {
        self.fall_speed = (self.fall_speed - change.z).max(-Momentum::FASTEST);
        self.momentum.add(change.with_z(0.0));
    }

    /// A mover shifts it, and turns it from +X toward +Y by some radians.
    pub fn carry(&mut self, shift: DVec3, turn: f64) {
        self.feet += shift;
        self.carried += shift;
        self.yaw = (self.yaw + turn.to_degrees()).rem_euclid(360.0);
    }

    /// A teleporter puts it here, which becomes its home.
    pub fn arrive_at(&mut self, feet: DVec3, yaw: f64) {
        self.feet = feet;
        self.yaw = yaw.rem_euclid(360.0);
        self.previous = self.pose();
        self.home = feet;
        self.wander_goal = feet;
        self.node = None;
        self.is_on_ground = false;
        self.set_velocity(DVec3::ZERO);
        self.forget_route();
    }

    /// Nothing of it is left, and it is taken off the list when the NPCs have next had their turn.
    pub fn is_gone(&self) -> bool {
        !self.is_alive() && self.activity_seconds >= CORPSE_SECONDS
    }

    pub fn vanish(&mut self) {
        self.activity = Activity::Dead;
        self.activity_seconds = CORPSE_SECONDS;
    }

    pub fn forget_route(&mut self) {
        self.route.clear();
        self.crossing = None;
        self.replan_in = 0.0;
        self.stuck_seconds = 0.0;
    }
}
