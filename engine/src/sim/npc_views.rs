//! What there is to draw and to show of the NPCs.

use glam::{DVec3, Vec3};

use super::{
    definitions::PawnType,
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

fn clip_of<'a>(npc: &'a Npc, kind: &'a PawnType) -> ClipPlayback<'a> {
    let clips = &kind.clips;
    let is_still = npc.feet == npc.previous.feet;
    let (name, seconds, loops) = match (npc.activity, npc.attack) {
        (Activity::Dead, _) => (&clips.death, npc.activity_seconds, false),
        (_, Some(attack)) => (&clips.attack, attack.seconds, false),
        (Activity::Patrol, _) if !is_still => (&clips.patrol, npc.activity_seconds, true),
        (Activity::Chase, _) if !is_still => (&clips.chase, npc.activity_seconds, true),
        (Activity::Return, _) if !is_still => (&clips.going_home, npc.activity_seconds, true),
        _ => (&clips.idle, npc.activity_seconds, true),
    };
    scripted(&npc.clip).unwrap_or(ClipPlayback { name, seconds: seconds * clips.speed, loops })
}

impl Simulation {
    /// The living, and corpses for a while.
    pub fn npcs(&self) -> impl Iterator<Item = NpcView<'_>> {
        self.state.npcs.all.iter().filter(|npc| !npc.is_gone()).filter_map(|npc| {
            let kind = self.definitions().pawn(&npc.kind)?;
            let place = |NpcPose { feet, yaw }, step: u64| {
                let phase = |speed| step as f64 * STEP_SECONDS * speed + f64::from(npc.id.0);
                let hover = kind.hover.filter(|_| npc.is_alive());
                let bob = hover.map_or(0.0, |hover| hover.amplitude * math::sin(phase(hover.speed)));
                Placement::new(feet + DVec3::Z * bob, 180.0 - yaw, 0.0, 0.0)
            };
            let winding_up = npc.attack.filter(|attack| !attack.has_landed);
            Some(NpcView {
                id: npc.id.0,
                kind,
                previous: place(npc.previous, self.steps()),
                placement: place(npc.pose(), self.steps() + 1),
                bounds: npc.bounds(),
                activity: npc.activity,
                activity_seconds: npc.activity_seconds,
                clip: clip_of(npc, kind),
                health: npc.health,
                windup: winding_up.map(|attack| (attack.seconds / kind.windup_seconds).min(1.0)),
                seconds_since_hurt: npc.since_hurt,
                size: npc.shape.size,
                clip_share: None,
                muzzle: npc.eye(),
                attack_colour: kind.gun.as_ref().map_or(Vec3::ONE, |gun| gun.colour),
                aim: None,
                phase: 1,
            })
        })
    }

    /// The nearest boss that is in a fight.
    pub fn boss(&self) -> Option<BossView<'_>> {
        let fighting = self.state.npcs.all.iter().filter(|npc| npc.activity == Activity::Chase);
        let bosses = fighting.filter_map(|npc| {
            let kind = self.definitions().pawn(&npc.kind)?;
            let title = kind.boss_title.as_deref()?;
            let view = BossView { title, health: npc.health, max_health: kind.health, phase: 1 };
            Some((npc.feet.distance(self.player().feet()), view))
        });
        bosses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, view)| view)
    }
}
