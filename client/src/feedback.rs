//! What has just happened, kept for as long as it shows. Its clock is the simulation's, so a shot is always the same.

use std::collections::VecDeque;

use glam::{DVec3, FloatExt, Vec2};
use ozone_engine::{
    geometry::Aabb,
    sim::{Event, STEP_SECONDS, Simulation},
};

pub const MESSAGE_SECONDS: f64 = 5.0;
pub const BURST_SECONDS: f64 = 0.8;
pub const MARK_SECONDS: f64 = 40.0;
pub const WRECK_SECONDS: f64 = 4.0;
pub const BLAST_SECONDS: f64 = 1.8;
const MOST_WRECKS: usize = 16;
const MOST_MESSAGES: usize = 4;
const MOST_BURSTS: usize = 96;
const MOST_MARKS: usize = 128;

/// Something that happened.
#[derive(Clone, Copy)]
pub struct Timed<T> {
    pub value: T,
    /// The game's time, in seconds.
    pub time: f64,
}

impl<T> Timed<T> {
    fn new(value: T, time: f64) -> Self {
        Self { value, time }
    }

    /// From 1 when it happens to 0 after `seconds`.
    pub fn left(&self, now: f64, seconds: f64) -> f64 {
        (1.0 - (now - self.time) / seconds).clamp(0.0, 1.0)
    }
}

/// Where a shot struck a wall.
#[derive(Clone, Copy)]
pub struct Decal {
    pub centre: DVec3,
    pub normal: DVec3,
}

#[derive(Clone, Copy)]
pub struct HitMarker {
    pub npc: u32,
    pub is_fatal: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BurstKind {
    Sparks,
    Blood,
    /// Blood, and more of it.
    Kill,
    Glitter,
    /// From an NPC's gun.
    Muzzle,
    /// A column of sparks where a body has come or gone.
    Warp,
}

#[derive(Clone, Copy)]
pub struct Burst {
    pub kind: BurstKind,
    pub at: DVec3,
    pub direction: DVec3,
}

/// What has broken, and the height on which its pieces land.
#[derive(Clone, Copy)]
pub struct Wreck {
    pub mover: usize,
    pub bounds: Aabb,
    pub floor: f64,
}

#[derive(Clone, Copy)]
pub struct Fireball {
    pub at: DVec3,
    pub radius: f64,
}

#[derive(Default)]
pub struct Feedback {
    pub wrecks: VecDeque<Timed<Wreck>>,
    pub blasts: VecDeque<Timed<Fireball>>,
    pub messages: VecDeque<Timed<String>>,
    pub bursts: VecDeque<Timed<Burst>>,
    pub marks: VecDeque<Timed<Decal>>,
    /// The player's last shot.
    pub shot: Option<Timed<()>>,
    pub hit: Option<Timed<HitMarker>>,
    /// Where the last harm came from.
    pub hurt: Option<Timed<Option<DVec3>>>,
    pub gain: Option<Timed<()>>,
    pub death: Option<Timed<()>>,
    /// How far the player has walked, before the last step and after it.
    walked: [f64; 2],
    /// From 0 at rest to 1 at a walk, eased.
    pub pace: f64,
    /// Where the player looked a moment ago, which the weapon lags toward.
    pub lagging_look: Option<Vec2>,
    last_place: Option<DVec3>,
}

fn keep<T>(list: &mut VecDeque<Timed<T>>, most: usize, item: Timed<T>) {
    list.push_back(item);
    list.drain(..list.len().saturating_sub(most));
}

/// The shortest turn from one look to another, in degrees.
pub fn turn_between(from: Vec2, to: Vec2) -> Vec2 {
    (to - from + 180.0).rem_euclid(Vec2::splat(360.0)) - 180.0
}

impl Feedback {
    pub fn note(&mut self, event: &Event, simulation: &Simulation) {
        let now = simulation.steps() as f64 * STEP_SECONDS;
        let mut burst =
            |kind, at, direction| keep(&mut self.bursts, MOST_BURSTS, Timed::new(Burst { kind, at, direction }, now));
        match *event {
            Event::Message(ref text) => {
                self.messages.retain(|shown| shown.value != *text);
                keep(&mut self.messages, MOST_MESSAGES, Timed::new(text.clone(), now));
            }
            Event::Shot { is_players: true, .. } => self.shot = Some(Timed::new((), now)),
            Event::Shot { muzzle, direction, .. } => burst(BurstKind::Muzzle, muzzle, direction),
            Event::Impact { at, normal, is_fixed } => {
                burst(BurstKind::Sparks, at, normal);
                if is_fixed {
                    keep(&mut self.marks, MOST_MARKS, Timed::new(Decal { centre: at, normal }, now));
                }
            }
            Event::Hit { npc, at, is_fatal, .. } => {
                let back = (simulation.player().eye() - at).normalize_or(DVec3::Z);
                burst(if is_fatal { BurstKind::Kill } else { BurstKind::Blood }, at, back);
                self.hit = Some(Timed::new(HitMarker { npc, is_fatal }, now));
            }
            Event::Broke { mover, bounds, floor } => {
                keep(&mut self.wrecks, MOST_WRECKS, Timed::new(Wreck { mover, bounds, floor }, now));
            }
            Event::Exploded { at, radius, .. } => {
                keep(&mut self.blasts, MOST_WRECKS, Timed::new(Fireball { at, radius }, now))
            }
            Event::Hurt { from, .. } => self.hurt = Some(Timed::new(from, now)),
            Event::Collected { at, .. } => {
                burst(BurstKind::Glitter, at, DVec3::Z);
                self.gain = Some(Timed::new((), now));
            }
            Event::Warped { feet } => burst(BurstKind::Warp, feet, DVec3::Z),
            Event::Turned(look) => self.lagging_look = Some(look),
            Event::LevelUp(_) => self.gain = Some(Timed::new((), now)),
            Event::Died => self.death = Some(Timed::new((), now)),
            Event::Respawned(_) => {
                self.death = None;
                self.hurt = None;
            }
            _ => {}
        }
    }

    /// After each step.
    pub fn follow(&mut self, simulation: &Simulation) {
        const WALKING_STEP: f64 = 7.5 * STEP_SECONDS;
        /// The share of the way left that each covers in a step.
        const PACE_EASING: f64 = 0.15;
        const LOOK_EASING: f32 = 0.25;
        let player = simulation.player();
        let now = simulation.steps() as f64 * STEP_SECONDS;
        let last_place = self.last_place.replace(player.body.centre);
        let moved = last_place.map_or(0.0, |last| (last + simulation.ride()).distance(player.body.centre));
        let stride = if player.ground.is_some() { moved.min(WALKING_STEP * 2.0) } else { 0.0 };
        self.walked = [self.walked[1], self.walked[1] + stride];
        self.pace = self.pace.lerp(stride / WALKING_STEP, PACE_EASING);
        let lagging = self.lagging_look.get_or_insert(simulation.look());
        *lagging += turn_between(*lagging, simulation.look()) * LOOK_EASING;

        self.messages.retain(|message| message.left(now, MESSAGE_SECONDS) > 0.0);
        self.bursts.retain(|burst| burst.left(now, BURST_SECONDS) > 0.0);
        self.wrecks.retain(|wreck| wreck.left(now, WRECK_SECONDS) > 0.0);
        self.blasts.retain(|blast| blast.left(now, BLAST_SECONDS) > 0.0);
        self.marks.retain(|mark| mark.left(now, MARK_SECONDS) > 0.0);
    }

    /// Sideways and upward, each within 1 at a walk: a figure of eight with a dip for each foot.
    pub fn bob(&self, fraction: f64) -> glam::DVec2 {
        const RADIANS_A_UNIT: f64 = 1.1;
        let phase = self.walked[0].lerp(self.walked[1], fraction) * RADIANS_A_UNIT;
        glam::DVec2::new(phase.sin(), (phase * 2.0).cos()) * self.pace
    }
}
