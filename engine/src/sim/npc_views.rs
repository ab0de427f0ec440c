//! What there is to draw and to show of the NPCs.

use glam::{DVec3, Vec3};

use super::{
    definitions::{PawnAttack, PawnAttackKind, PawnType},
    npc::{Activity, Npc, NpcPose},
    simulation::Simulation,
    time::STEP_SECONDS,
    views::{ClipPlayback, scripted},
};
use crate::{
    geometry::{Aabb, Placement},
    math,
};

#[derive(Clone, Debug)]
pub struct NpcView<'a> {
    /// It stays the same for as long as the level lasts.
    pub id: u32,
    pub kind: &'a PawnType,
    /// Of its feet, before the last step and after it.
    pub previous: Placement,
    pub placement: Placement,
    pub bounds: Aabb,
    pub activity: Activity,
    pub activity_seconds: f64,
    pub clip: ClipPlayback<'a>,
    pub health: f32,
    /// From 0 to 1 while it winds up for an attack.
    pub windup: Option<f64>,
    pub seconds_since_hurt: Option<f64>,
    pub size: DVec3,
    /// How much of the clip has played, from 0 to 1. Where there is one, it counts in place of the clip's seconds.
    pub clip_share: Option<f64>,
    /// Where its attack leaves it, and in what colour that shows.
    pub muzzle: DVec3,
    pub attack_colour: Vec3,
    pub aim: Option<AimLine>,
    /// While it winds up for a slam: the middle of that on the ground, and its radius.
    pub slam: Option<(DVec3, f64)>,
    /// From 1.
    pub phase: u32,
}

/// Where a beam will go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AimLine {
    pub from: DVec3,
    pub to: DVec3,
    /// It no longer follows its target, and is about to fire.
    pub is_locked: bool,
    pub colour: Vec3,
}

/// For a boss's health bar.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BossView<'a> {
    pub title: &'a str,
    pub health: f32,
    pub max_health: f32,
    /// From 1.
    pub phase: u32,
}

/// A charge plays its walk this much faster.
const CHARGING_CLIP_SPEED: f64 = 2.0;
/// The share of an attack's clip that is played again for each shot of a burst.
const RECOIL_SHARE: f64 = 0.1;
/// One whose motion is less than this much along its facing is strafing.
const STRAFING_COSINE: f64 = 0.6;

/// The blow is in the middle of the clip, and its halves are stretched over the wind-up and the recovery.
fn share_of(attack: &PawnAttack, seconds: f64) -> f64 {
    if seconds < attack.windup {
        0.5 * seconds / attack.windup
    } else if seconds < attack.last_blow() {
        0.5 + RECOIL_SHARE * ((seconds - attack.windup) / attack.burst_interval).fract()
    } else {
        0.5 + 0.5 * ((seconds - attack.last_blow()) / attack.recovery.max(STEP_SECONDS)).min(1.0)
    }
}

/// With the share of it that has played, for one that is stretched to fit.
fn clip_of<'a>(npc: &'a Npc, kind: &'a PawnType) -> (ClipPlayback<'a>, Option<f64>) {
    if let Some(clip) = scripted(&npc.clip) {
        return (clip, None);
    }
    let clips = &kind.clips;
    let once = |name, seconds: f64| ClipPlayback { name, seconds: seconds * clips.speed, loops: false };
    let looped = |name| ClipPlayback { loops: true, ..once(name, npc.activity_seconds) };
    if let Some(stagger) = npc.fight.stagger {
        let name = if stagger.is_roar { &clips.roar } else { &clips.pain };
        return (once(name, stagger.seconds), Some(stagger.seconds / stagger.length.max(STEP_SECONDS)));
    }
    if let Some((state, attack)) = npc.attack.and_then(|state| Some((state, kind.attacks.get(state.index)?))) {
        if state.dash.is_some() && matches!(attack.kind, PawnAttackKind::Charge { .. }) {
            return (
                ClipPlayback { seconds: npc.activity_seconds * CHARGING_CLIP_SPEED, ..looped(&clips.chase) },
                None,
            );
        }
        return (once(&attack.clip, state.seconds), npc.shape.blocks.then(|| share_of(attack, state.seconds)));
    }
    let motion = npc.feet - npc.previous.feet;
    let is_sideways = || motion.with_z(0.0).normalize_or_zero().dot(npc.forward()).abs() < STRAFING_COSINE;
    let clip = match npc.activity {
        Activity::Dead => once(&clips.death, npc.activity_seconds),
        Activity::Idle => looped(&clips.idle),
        _ if motion == DVec3::ZERO => looped(&clips.idle),
        Activity::Patrol => looped(&clips.patrol),
        Activity::Chase if is_sideways() => looped(&clips.strafe),
        Activity::Chase => looped(&clips.chase),
        Activity::Return => looped(&clips.going_home),
    };
    (clip, None)
}

impl Simulation {
    /// The living, and corpses.
    pub fn npcs(&self) -> impl Iterator<Item = NpcView<'_>> {
        self.state.npcs.all.iter().filter(|npc| !npc.is_gone()).filter_map(|npc| {
            let kind = self.definitions().pawn(&npc.kind)?;
            let place = |NpcPose { feet, yaw }, step: u64| {
                let phase = |speed| step as f64 * STEP_SECONDS * speed + f64::from(npc.id.0);
                let hover = kind.hover.filter(|_| npc.is_alive());
                let bob = hover.map_or(0.0, |hover| hover.amplitude * math::sin(phase(hover.speed)));
                Placement::new(feet + DVec3::Z * bob, 180.0 - yaw, 0.0, 0.0)
            };
            let (clip, clip_share) = clip_of(npc, kind);
            let attack = npc.attack.and_then(|state| kind.attacks.get(state.index)).unwrap_or(&kind.attacks[0]);
            let winding_up = npc.attack.filter(|attack| !attack.has_landed);
            let muzzle = npc.muzzle_base(attack) + npc.forward() * npc.muzzle_distance(attack);
            let is_beam = attack.gun().is_some_and(|gun| gun.hitscan.is_some());
            let aim = winding_up.filter(|_| is_beam).map(|state| AimLine {
                from: muzzle,
                to: state.beam_end,
                is_locked: state.seconds >= attack.windup - attack.lock,
                colour: attack.colour,
            });
            let slam = winding_up.and_then(|_| match attack.kind {
                PawnAttackKind::Slam { radius, reach } => Some((npc.feet + npc.forward() * reach, radius)),
                _ => None,
            });
            Some(NpcView {
                id: npc.id.0,
                kind,
                previous: place(npc.previous, self.steps()),
                placement: place(npc.pose(), self.steps() + 1),
                bounds: npc.bounds(),
                activity: npc.activity,
                activity_seconds: npc.activity_seconds,
                clip,
                health: npc.health,
                windup: winding_up.map(|state| (state.seconds / attack.windup).min(1.0)),
                seconds_since_hurt: npc.since_hurt,
                size: npc.shape.size,
                clip_share,
                muzzle,
                attack_colour: attack.colour,
                aim,
                slam,
                phase: npc.phase(),
            })
        })
    }

    /// The nearest boss that is in a fight.
    pub fn boss(&self) -> Option<BossView<'_>> {
        let fighting = self.state.npcs.all.iter().filter(|npc| npc.activity == Activity::Chase);
        let bosses = fighting.filter_map(|npc| {
            let kind = self.definitions().pawn(&npc.kind)?;
            let title = kind.boss_title.as_deref()?;
            let view = BossView { title, health: npc.health, max_health: kind.health, phase: npc.phase() };
            Some((npc.feet.distance(self.player().feet()), view))
        });
        bosses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, view)| view)
    }
}
