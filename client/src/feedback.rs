//! What has just happened, kept for as long as it shows. Its clock is the simulation's, so a shot is always the same.

use std::collections::VecDeque;

use glam::{DVec3, Vec3};
use ozone_engine::{
    geometry::{Aabb, TraceRay},
    sim::{Attack, Blood, Event, Gun, NpcView, STEP_SECONDS, Simulation, SolidPoint, Trail, WeaponStyle},
    world::{TraceFilter, World},
};

use crate::{
    marks::{MarkKind, Marks},
    random::{seeded, stray},
};

pub const MESSAGE_SECONDS: f64 = 5.0;
pub const BURST_SECONDS: f64 = 0.8;
pub const BEAM_SECONDS: f64 = 0.7;
pub const PUFF_SECONDS: f64 = 0.7;
const SHOT_SECONDS: f64 = 1.5;
const RAPID_HIT_SECONDS: f64 = 0.25;
const SHAKE_SECONDS: f64 = 0.45;
pub const WRECK_SECONDS: f64 = 4.0;
pub const BLAST_SECONDS: f64 = 1.8;
const MOST_WRECKS: usize = 16;
const MOST_BLASTS: usize = 16;
const MOST_MESSAGES: usize = 4;
const MOST_BURSTS: usize = 96;
const MOST_SHOTS: usize = 6;
const MOST_LINES: usize = 48;
const MOST_PUFFS: usize = 256;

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

/// The way that a hitscan went.
#[derive(Clone, Copy)]
pub struct ShotLine {
    pub from: DVec3,
    pub to: DVec3,
    pub colour: Vec3,
    pub trail: Trail,
    /// For the player's, where the view model's muzzle was, in the right hand and in the left.
    pub muzzle_sides: Option<[DVec3; 2]>,
}

/// Left behind by a projectile.
#[derive(Clone, Copy)]
pub struct TrailPuff {
    pub at: DVec3,
    pub is_burning: bool,
}

#[derive(Clone, Copy)]
pub struct HitMarker {
    pub npc: u32,
    pub is_fatal: bool,
    /// It came just after another on the same NPC.
    pub is_rapid: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BurstKind {
    /// Each of these has its colour.
    Sparks(Vec3),
    /// Sparks, and dust from a solid.
    Impact(Vec3),
    Blood(Vec3),
    Dust,
    Glitter,
    /// From an NPC's gun, in this colour.
    Muzzle(Vec3),
    /// A column of sparks where a body has come or gone.
    Warp,
}

#[derive(Clone, Copy)]
pub struct Burst {
    pub kind: BurstKind,
    pub at: DVec3,
    pub direction: DVec3,
    /// A bullet's is 1.
    pub size: f64,
}

/// What has broken, and the height on which its pieces land.
#[derive(Clone, Copy)]
pub struct Wreck {
    pub mover: usize,
    pub bounds: Aabb,
    pub floor: f64,
}

#[derive(Clone, Copy)]
pub struct Detonation {
    pub at: DVec3,
    pub radius: f64,
    /// From the surface that it went off on, or zero in the air.
    pub outward: DVec3,
    /// It throws dust and rubble, and no fire.
    pub is_slam: bool,
}

#[derive(Default)]
pub struct Feedback {
    pub wrecks: VecDeque<Timed<Wreck>>,
    pub blasts: VecDeque<Timed<Detonation>>,
    pub messages: VecDeque<Timed<String>>,
    pub bursts: VecDeque<Timed<Burst>>,
    pub marks: Marks,
    pub lines: VecDeque<Timed<ShotLine>>,
    pub puffs: VecDeque<Timed<TrailPuff>>,
    /// The player's last few.
    pub shots: VecDeque<Timed<WeaponStyle>>,
    /// The strongest that lasts, in degrees.
    shake: Option<Timed<f64>>,
    pub hit: Option<Timed<HitMarker>>,
    /// Where the last harm came from.
    pub hurt: Option<Timed<Option<DVec3>>>,
    pub gain: Option<Timed<()>>,
    pub death: Option<Timed<()>>,
}

fn keep<T>(list: &mut VecDeque<Timed<T>>, most: usize, item: Timed<T>) {
    list.push_back(item);
    list.drain(..list.len().saturating_sub(most));
}

/// A machine has none.
pub fn blood_colour(blood: Blood) -> Option<Vec3> {
    match blood {
        Blood::Red => Some(Vec3::new(0.62, 0.03, 0.03)),
        Blood::Green => Some(Vec3::new(0.38, 0.6, 0.06)),
        Blood::Sparks => None,
    }
}

fn solid_along(world: &World, from: DVec3, way: DVec3) -> Option<SolidPoint> {
    let hit = world.trace(TraceRay::between(from, from + way), &TraceFilter::SOLID)?;
    Some(SolidPoint { point: hit.point, normal: hit.normal })
}

/// A model does not fill its box, so a hit near the box's top or side is moved in.
fn on_body(npc: &NpcView, at: DVec3, eye: DVec3) -> DVec3 {
    let feet = npc.placement.origin;
    let sideways = (at - eye).cross(DVec3::Z).normalize_or_zero();
    let at = at - sideways * 0.4 * (at - feet).dot(sideways);
    at.with_z(at.z.min(feet.z + 0.75 * npc.size.z))
}

impl Feedback {
    pub fn note(&mut self, event: &Event, simulation: &Simulation, world: &World) {
        let now = simulation.steps() as f64 * STEP_SECONDS;
        let eye = simulation.player().eye();
        let toward_eye = |at: DVec3| (eye - at).normalize_or(DVec3::Z);
        match *event {
            Event::Message(ref text) => {
                self.messages.retain(|shown| shown.value != *text);
                keep(&mut self.messages, MOST_MESSAGES, Timed::new(text.clone(), now));
            }
            Event::Shot { is_players: true, ref weapon, .. } => {
                if let Some(item) = weapon.as_ref().and_then(|name| simulation.definitions().item(name)) {
                    keep(&mut self.shots, MOST_SHOTS, Timed::new(item.view_model.style, now));
                    self.add_shake(item.view_model.style.shake, now);
                }
            }
            Event::Shot { muzzle, direction, flash: Some(colour), .. } => {
                const FAN_WIDTH: f64 = 2.5;
                let kind = BurstKind::Muzzle(if colour == Gun::TRACER { WeaponStyle::FLAME } else { colour });
                // The shots of a fan share one.
                let last = self.bursts.back().filter(|last| last.time == now && last.value.kind == kind);
                if last.is_none_or(|last| last.value.at.distance(muzzle) > FAN_WIDTH) {
                    self.burst(kind, muzzle, direction, 1.0, now);
                }
            }
            Event::Hitscan { from, to, colour, trail, is_players } => {
                let axes = simulation.camera(1.0, simulation.look(), 1.0).axes;
                let muzzle = |side: f64| eye + axes * DVec3::new(0.25 * side, -0.21, 1.35);
                let muzzle_sides = is_players.then(|| [1.0, -1.0].map(muzzle));
                keep(&mut self.lines, MOST_LINES, Timed::new(ShotLine { from, to, colour, trail, muzzle_sides }, now));
            }
            Event::Impact { at, normal, is_fixed } => {
                let (kind, size) = self.impact_of(at, simulation, now);
                let colour = if let MarkKind::Burn(colour) = kind { colour } else { WeaponStyle::FLAME };
                self.burst(BurstKind::Impact(colour), at, normal, size, now);
                if is_fixed {
                    let width = if kind == MarkKind::Gash { 1.1 } else { 0.36 };
                    self.marks.add(world, kind, SolidPoint { point: at, normal }, width * size, now);
                }
            }
            Event::Hit { npc, at, damage, is_fatal, blood } => {
                let size = (0.6 + f64::from(damage) / 70.0).min(1.6) + if is_fatal { 0.4 } else { 0.0 };
                let at = simulation.npcs().find(|view| view.id == npc).map_or(at, |view| on_body(&view, at, eye));
                self.bleed(world, blood, [at, toward_eye(at)], size, now);
                // The pellets of one shot count as one hit.
                let last = self.hit.filter(|last| last.value.npc == npc && last.left(now, RAPID_HIT_SECONDS) > 0.0);
                let is_rapid = last.is_some_and(|last| last.time < now || last.value.is_rapid);
                self.hit = Some(Timed::new(HitMarker { npc, is_fatal, is_rapid }, now));
            }
            Event::Wounded { at, blood } => self.bleed(world, blood, [at, toward_eye(at)], 0.9, now),
            Event::Burst { bounds, blood, .. } => {
                let at = bounds.centre();
                self.bleed(world, blood, [at, toward_eye(at)], bounds.size().max_element().clamp(1.4, 3.5), now);
            }
            Event::Blocked { at, normal } => {
                self.burst(BurstKind::Sparks(Vec3::new(0.8, 0.85, 1.0)), at, normal, 1.4, now)
            }
            Event::Broke { mover, bounds, floor } => {
                keep(&mut self.wrecks, MOST_WRECKS, Timed::new(Wreck { mover, bounds, floor }, now));
            }
            Event::Exploded { at, radius, surface, is_slam } => {
                let outward = surface.map_or(DVec3::ZERO, |surface| surface.normal);
                let at = surface.filter(|_| is_slam).map_or(at, |ground| ground.point);
                if let Some(surface) = surface.or_else(|| solid_along(world, at, DVec3::NEG_Z * 0.4 * radius)) {
                    let kind = if is_slam { MarkKind::Hole } else { MarkKind::Scorch };
                    self.marks.add(world, kind, surface, (if is_slam { 0.4 } else { 0.6 } * radius).min(8.0), now);
                }
                let shake = 2.2 * (1.0 - at.distance(eye) / (5.0 * radius)).max(0.0).powi(2);
                self.detonate(Detonation { at, radius, outward, is_slam }, shake, now);
            }
            Event::Hurt { from, .. } => self.hurt = Some(Timed::new(from, now)),
            Event::Collected { at, .. } => {
                self.burst(BurstKind::Glitter, at, DVec3::Z, 1.0, now);
                self.gain = Some(Timed::new((), now));
            }
            Event::Warped { feet } => self.burst(BurstKind::Warp, feet, DVec3::Z, 1.0, now),
            Event::LevelUp(_) => self.gain = Some(Timed::new((), now)),
            Event::Died => self.death = Some(Timed::new((), now)),
            Event::Respawned(_) => {
                self.death = None;
                self.hurt = None;
            }
            _ => {}
        }
    }

    /// The view shakes by `shake` degrees.
    pub fn detonate(&mut self, blast: Detonation, shake: f64, now: f64) {
        keep(&mut self.blasts, MOST_BLASTS, Timed::new(blast, now));
        self.add_shake(shake, now);
    }

    pub fn burst(&mut self, kind: BurstKind, at: DVec3, direction: DVec3, size: f64, now: f64) {
        keep(&mut self.bursts, MOST_BURSTS, Timed::new(Burst { kind, at, direction, size }, now));
    }

    /// The mark and the size of an impact, going by the hitscan that ended there or the swing that reached it.
    fn impact_of(&self, at: DVec3, simulation: &Simulation, now: f64) -> (MarkKind, f64) {
        if let Some(line) = self.lines.back().filter(|line| line.time == now && line.value.to == at) {
            let ShotLine { colour, trail, muzzle_sides, .. } = line.value;
            let size = muzzle_sides.and(self.shots.back()).map_or(1.0, |shot| shot.value.impact_size);
            return (if trail == Trail::Rail { MarkKind::Burn(colour) } else { MarkKind::Hole }, size);
        }
        let held = simulation.held().filter(|held| held.seconds_since_attack.is_some_and(|since| since < STEP_SECONDS));
        let blade = held
            .map(|held| held.item)
            .filter(|item| item.weapon().is_some_and(|weapon| matches!(weapon.attack, Attack::Melee { .. })));
        blade.map_or((MarkKind::Hole, 1.0), |item| (MarkKind::Gash, item.view_model.style.impact_size))
    }

    /// It sprays from a wound toward the viewer, and stains the wall behind and the floor below.
    fn bleed(&mut self, world: &World, blood: Blood, [at, toward]: [DVec3; 2], size: f64, now: f64) {
        /// A crowd in a blast leaves no more marks than this in one step.
        const MOST_MARKS_A_STEP: usize = 8;
        let Some(colour) = blood_colour(blood) else {
            return self.burst(BurstKind::Sparks(WeaponStyle::FLAME), at, toward, 1.3 * size, now);
        };
        self.burst(BurstKind::Blood(colour), at, toward, size, now);
        if self.marks.newest_first().nth(MOST_MARKS_A_STEP).is_some_and(|mark| mark.time == now) {
            return;
        }
        let mut random = seeded(at, now);
        for way in [-toward * 6.0, DVec3::NEG_Z * 5.0 - toward] {
            if let Some(surface) = solid_along(world, at, way + stray(&mut random) * 1.5) {
                self.marks.add(world, MarkKind::Blood(colour * 0.75), surface, size * (1.0 + 0.6 * random.f64()), now);
            }
        }
    }

    fn add_shake(&mut self, degrees: f64, now: f64) {
        if degrees > self.shake.map_or(0.0, |shake| shake.value * shake.left(now, SHAKE_SECONDS).powi(2)) {
            self.shake = Some(Timed::new(degrees, now));
        }
    }

    /// Radians about the view's right, up and forward.
    pub fn shake(&self, now: f64) -> DVec3 {
        const RADIANS_A_SECOND: DVec3 = DVec3::new(61.0, 47.0, 37.0);
        self.shake.map_or(DVec3::ZERO, |shake| {
            let swing = (RADIANS_A_SECOND * (now - shake.time)).map(f64::sin) * DVec3::new(0.6, 0.4, 1.0);
            swing * shake.value.to_radians() * shake.left(now, SHAKE_SECONDS).powi(2)
        })
    }

    fn leave_trails(&mut self, simulation: &Simulation, now: f64) {
        /// The least way from one puff to the next.
        const SPACING: f64 = 0.4;
        for shot in
            simulation.projectiles().iter().filter(|shot| matches!(shot.flight.trail, Trail::Smoke | Trail::Fire))
        {
            let steps_apart = (SPACING / (shot.velocity.length() * STEP_SECONDS)).round().clamp(1.0, 8.0);
            if simulation.steps().is_multiple_of(steps_apart as u64) {
                let puff = TrailPuff { at: shot.shown_at(0.0), is_burning: shot.flight.trail == Trail::Fire };
                keep(&mut self.puffs, MOST_PUFFS, Timed::new(puff, now));
            }
        }
    }

    /// After each step.
    pub fn follow(&mut self, simulation: &Simulation) {
        let now = simulation.steps() as f64 * STEP_SECONDS;
        self.messages.retain(|message| message.left(now, MESSAGE_SECONDS) > 0.0);
        self.bursts.retain(|burst| burst.left(now, BURST_SECONDS) > 0.0);
        self.wrecks.retain(|wreck| wreck.left(now, WRECK_SECONDS) > 0.0);
        self.blasts.retain(|blast| blast.left(now, BLAST_SECONDS) > 0.0);
        self.lines.retain(|line| line.left(now, BEAM_SECONDS) > 0.0);
        self.puffs.retain(|puff| puff.left(now, PUFF_SECONDS) > 0.0);
        self.shots.retain(|shot| shot.left(now, SHOT_SECONDS) > 0.0);
        self.marks.forget_faded(now);
        self.leave_trails(simulation, now);
    }
}
