//! One NPC. Times are in seconds.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::{
    geometry::Aabb,
    math,
    sim::{
        collision::Body,
        definitions::{PawnAttack, PawnShape, PawnType},
        entity::{NpcBody, NpcId},
        momentum::Momentum,
        navigation::RouteCrossing,
        time::{STEP_SECONDS, ScriptedClip, count_down},
        variables::Locals,
    },
};

/// As a share of its height.
const EYE_LEVEL: f64 = 0.85;
/// How far ahead of its box a shot's flash shows.
const MUZZLE_GAP: f64 = 0.2;
/// Of a corpse that does not stay.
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct AttackState {
    /// Among its kind's attacks.
    pub index: usize,
    /// By the attack's own clock, which the difficulty and the phase speed up.
    pub seconds: f64,
    pub has_landed: bool,
    /// Of a burst that has begun.
    pub blows_left: u32,
    pub aim: DVec3,
    /// Where a beam along that aim would end.
    pub beam_end: DVec3,
    pub dash: Option<Dash>,
}

/// The level motion of a leap or a charge.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dash {
    pub velocity: DVec3,
    pub seconds_left: f64,
}

/// A flinch or a roar, during which it does nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stagger {
    pub seconds: f64,
    pub length: f64,
    pub is_roar: bool,
}

/// What it remembers of its fight.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FightState {
    /// The NPC that it is after, in place of the player.
    pub enemy: Option<NpcId>,
    /// Its last route ended short of its target.
    pub is_cut_off: bool,
    /// At its last look, another NPC stood in its line of fire.
    pub is_screened: bool,
    pub since_attack: f64,
    /// Until it can attack at all, and until it can use each attack.
    pub pause_left: f64,
    pub cooldowns: Vec<f64>,
    /// The way that it sidesteps, for how long, and for how long it goes round an obstacle.
    pub goes_left: bool,
    pub sidestep_left: f64,
    pub detour_left: f64,
    pub stagger: Option<Stagger>,
    pub recent_damage: f32,
    pub pain_cooldown: f64,
    pub phases_passed: u32,
    /// Those that it has summoned, and that live.
    pub minions: Vec<NpcId>,
    pub is_summoned: bool,
    /// The damage that it has taken beyond its death.
    pub overkill: f32,
    pub corpse_stays: bool,
}

impl FightState {
    pub fn run_timers(&mut self, kind: &PawnType) {
        self.since_attack += STEP_SECONDS;
        let timers = [&mut self.pause_left, &mut self.sidestep_left, &mut self.detour_left, &mut self.pain_cooldown];
        timers.into_iter().chain(&mut self.cooldowns).for_each(|timer| _ = count_down(timer));
        let fading = kind.toughness.pain.map_or(0.0, |pain| pain.damage * STEP_SECONDS as f32 / 2.0);
        self.recent_damage = (self.recent_damage - fading).max(0.0);
        let stagger = self.stagger.map(|stagger| Stagger { seconds: stagger.seconds + STEP_SECONDS, ..stagger });
        self.stagger = stagger.filter(|stagger| stagger.seconds < stagger.length);
    }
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
    #[serde(rename = "sees_player")]
    pub sees_target: bool,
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
    #[serde(default)]
    pub fight: FightState,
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
            sees_target: false,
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
            fight: FightState::default(),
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

    /// From 1.
    pub fn phase(&self) -> u32 {
        self.fight.phases_passed + 1
    }

    pub fn forward(&self) -> DVec3 {
        math::direction((self.yaw - 90.0).to_radians()).extend(0.0)
    }

    /// Whether a point lies within an arc of so many degrees about its front.
    pub fn faces(&self, point: DVec3, arc: f64) -> bool {
        arc >= 360.0 || self.turn_to(point - self.feet).abs() <= arc / 2.0
    }

    /// In degrees.
    fn turn_to(&self, direction: DVec3) -> f64 {
        let wanted = math::atan2(direction.x, -direction.y).to_degrees();
        (wanted - self.yaw + 180.0).rem_euclid(360.0) - 180.0
    }

    /// One step of a turn, at a `speed` in degrees a second.
    pub fn turn_toward(&mut self, direction: DVec3, speed: f64) {
        let most = speed * STEP_SECONDS;
        self.yaw = (self.yaw + self.turn_to(direction).clamp(-most, most)).rem_euclid(360.0);
    }

    /// The point inside it from which an attack's shots start.
    pub fn muzzle_base(&self, attack: &PawnAttack) -> DVec3 {
        let usual = || self.feet.lerp(self.eye(), self.shape.hitbox_scale);
        attack.muzzle_height.map_or_else(usual, |height| self.feet + DVec3::Z * height)
    }

    /// How far ahead of that they are seen to leave it.
    pub fn muzzle_distance(&self, attack: &PawnAttack) -> f64 {
        attack.muzzle_reach.unwrap_or(self.shape.size.x / 2.0 + MUZZLE_GAP)
    }

    pub fn as_body(&self) -> NpcBody<'_> {
        let half_hitbox = self.shape.size / 2.0 * self.shape.hitbox_scale;
        NpcBody {
            id: self.id,
            kind: &self.kind,
            body: self.body(),
            blocks: self.shape.blocks,
            hitbox: Aabb::around(self.feet + DVec3::Z * half_hitbox.z, half_hitbox),
            previous_feet: self.previous.feet,
        }
    }

    /// Throws it, as a jump pad does. One that passes through walls takes no notice.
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
        !self.is_alive() && !self.fight.corpse_stays && self.activity_seconds >= CORPSE_SECONDS
    }

    pub fn vanish(&mut self) {
        self.activity = Activity::Dead;
        self.activity_seconds = CORPSE_SECONDS;
        self.fight.corpse_stays = false;
    }

    pub fn forget_route(&mut self) {
        self.route.clear();
        self.crossing = None;
        self.replan_in = 0.0;
        self.stuck_seconds = 0.0;
    }
}
