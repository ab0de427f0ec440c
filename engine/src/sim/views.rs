//! What there is to draw and to show after a step. A model faces along its own +Y, which is a glTF file's +Z.

use std::sync::Arc;

use glam::DVec3;

use super::{
    Activity, Hero, Inventory, ItemKind, ItemType, Life, Motion, Objective, PawnType, Projectile, STEP_SECONDS,
    Simulation, Speaker, Stock, Tally, state::Npc,
};
use crate::{
    assets::Model,
    geometry::{Aabb, Placement},
    world::{Reverb, World, Zone, ZoneKind},
};

/// An animation, and how far it has run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clip<'a> {
    pub name: &'a str,
    pub seconds: f64,
    /// One that does not loop holds its last frame.
    pub loops: bool,
}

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
    pub clip: Clip<'a>,
    pub health: f32,
    /// From 0 to 1 while it signals an attack that has not landed.
    pub windup: Option<f64>,
    pub seconds_since_hurt: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct PickupView<'a> {
    pub item: &'a ItemType,
    pub centre: DVec3,
}

/// A door or a moving brush.
#[derive(Clone, Debug)]
pub struct MoverView<'a> {
    /// At a scale of 1. `None` if no face of it is drawn.
    pub model: Option<&'a Arc<Model>>,
    pub previous: Placement,
    pub placement: Placement,
    pub bounds: Aabb,
    pub motion: Motion,
    /// From 0 when closed to 1 when open.
    pub openness: f64,
    pub is_locked: bool,
    pub clip: Option<Clip<'a>>,
}

/// The item in the player's hand.
#[derive(Clone, Debug)]
pub struct HeldView<'a> {
    pub item: &'a ItemType,
    /// The variant for the player's level.
    pub look: &'a super::Look,
    /// The rounds left and the size of the magazine, if it has one.
    pub rounds: Option<(u32, u32)>,
    /// From 0 to 1 while it reloads.
    pub reload: Option<f64>,
    pub seconds_since_attack: Option<f64>,
    pub seconds_since_raised: f64,
    /// The degrees by which recoil lifts the view, which the camera already has.
    pub kick: f32,
    /// From 0 at the hip to 1 down the sights.
    pub aim: f32,
    pub clip: Option<Clip<'a>>,
}

/// What the zones around the player do to sound.
#[derive(Clone, Debug, PartialEq)]
pub struct Ambience<'a> {
    /// The eye is in a water zone.
    pub is_underwater: bool,
    pub reverb: Option<Reverb>,
    /// A path for `Assets::find`.
    pub music: Option<&'a str>,
}

fn scripted(clip: &Option<(String, f64)>) -> Option<Clip<'_>> {
    clip.as_ref().map(|(name, seconds)| Clip { name, seconds: *seconds, loops: false })
}

fn clip_of<'a>(npc: &'a Npc, kind: &'a PawnType) -> Clip<'a> {
    let (clips, is_still) = (&kind.clips, npc.feet == npc.previous.0);
    let (name, seconds, loops) = match (npc.activity, npc.swing) {
        (Activity::Dead, _) => (&clips.death, npc.activity_seconds, false),
        (_, Some(swing)) => (&clips.attack, swing.seconds, false),
        (Activity::Patrol, _) if !is_still => (&clips.patrol, npc.activity_seconds, true),
        (Activity::Chase, _) if !is_still => (&clips.chase, npc.activity_seconds, true),
        (Activity::Return, _) if !is_still => (&clips.going_home, npc.activity_seconds, true),
        _ => (&clips.idle, npc.activity_seconds, true),
    };
    scripted(&npc.clip).unwrap_or(Clip { name, seconds: seconds * clips.speed, loops })
}

impl Simulation {
    pub fn stock(&self) -> &Stock {
        &self.layout.stock
    }

    pub fn life(&self) -> Life {
        self.state.life
    }

    pub fn hero(&self) -> &Hero {
        &self.state.hero
    }

    pub fn inventory(&self) -> &Inventory {
        &self.state.inventory
    }

    /// Of all that is worn.
    pub fn defense(&self) -> f32 {
        self.state.inventory.worn(self.stock()).defense
    }

    pub fn objectives(&self) -> &[Objective] {
        &self.state.objectives
    }

    /// The level so far.
    pub fn tally(&self) -> &Tally {
        &self.state.tally
    }

    /// The living, and corpses for a while.
    pub fn npcs(&self) -> impl Iterator<Item = NpcView<'_>> {
        self.state.npcs.iter().filter_map(|npc| {
            let kind = self.stock().pawn(&npc.kind)?;
            let place = |(feet, yaw): (DVec3, f64), step: u64| {
                let phase = |speed| step as f64 * STEP_SECONDS * speed + f64::from(npc.id);
                let hover = kind.hover.filter(|_| npc.is_alive());
                let bob = hover.map_or(0.0, |(height, speed)| height * phase(speed).sin());
                Placement::new(feet + DVec3::Z * bob, 180.0 - yaw, 0.0, 0.0)
            };
            let signal = npc.swing.filter(|swing| !swing.has_landed);
            Some(NpcView {
                id: npc.id,
                kind,
                previous: place(npc.previous, self.steps()),
                placement: place((npc.feet, npc.yaw), self.steps() + 1),
                bounds: npc.bounds(),
                activity: npc.activity,
                activity_seconds: npc.activity_seconds,
                clip: clip_of(npc, kind),
                health: npc.health,
                windup: signal.map(|swing| (swing.seconds / kind.windup_seconds).min(1.0)),
                seconds_since_hurt: npc.since_hurt,
            })
        })
    }

    /// Those that can be collected now.
    pub fn pickups(&self) -> impl Iterator<Item = PickupView<'_>> {
        let there = self.state.pickups.iter().filter(|pickup| pickup.is_there);
        there.filter_map(|pickup| Some(PickupView { item: self.stock().item(&pickup.item)?, centre: pickup.centre }))
    }

    pub fn projectiles(&self) -> &[Projectile] {
        &self.state.projectiles
    }

    pub fn movers(&self) -> impl Iterator<Item = MoverView<'_>> {
        self.layout.movers.iter().zip(&self.state.movers).map(|(mover, state)| {
            let [before, openness] = state.openness;
            let seconds = openness * mover.travel.length() / mover.speed;
            MoverView {
                model: mover.model.as_ref(),
                previous: mover.placement_at(before),
                placement: mover.placement_at(openness),
                bounds: mover.bounds_at(openness),
                motion: state.motion,
                openness,
                is_locked: state.is_locked,
                clip: mover.clip.as_deref().map(|name| Clip { name, seconds, loops: false }),
            }
        })
    }

    /// The world's own, and the way back once it is open. Each shows as a translucent sheet.
    pub fn portals(&self) -> impl Iterator<Item = Aabb> {
        self.state.travel.portal_bounds(&self.layout)
    }

    pub fn held(&self) -> Option<HeldView<'_>> {
        let (held, hands) = (self.state.inventory.held()?, &self.state.hands);
        let item = self.stock().item(&held.name)?;
        let reload = hands.reload_left.zip(item.weapon());
        Some(HeldView {
            item,
            look: item.look_at(self.state.hero.level),
            rounds: item.weapon().and_then(|weapon| weapon.magazine).map(|magazine| (held.rounds, magazine)),
            reload: reload.map(|(left, weapon)| 1.0 - (left / weapon.reload_seconds).min(1.0)),
            seconds_since_attack: hands.since_attack,
            seconds_since_raised: hands.since_raised,
            kick: hands.kick[1],
            aim: hands.aim[1],
            clip: scripted(&hands.clip),
        })
    }

    /// What the use button would do now, to show beside its key.
    /// It is a verb and its object, which may be empty.
    pub fn prompt(&self) -> Option<(&str, &str)> {
        if let Some(at) = self.state.faced_mover(&self.layout) {
            let closes = matches!(self.state.movers[at].motion, Motion::Open | Motion::Opening);
            return Some((if closes { "Close" } else { "Open" }, ""));
        }
        let held = self.held().filter(|held| matches!(held.item.kind, ItemKind::Consumable(_)))?;
        Some(("Use", &held.item.title))
    }

    pub fn ambience(&self, world: &World) -> Ambience<'_> {
        let (eye, body) = (self.player().eye(), self.player().body.bounds());
        let zones = || world.scenery().zones.iter().filter(|zone| zone.bounds.touches(&body));
        let distance = |speaker: &Speaker| speaker.position.distance(eye);
        let bands =
            self.layout.speakers.iter().filter(|speaker| speaker.is_music && distance(speaker) < speaker.radius);
        let nearest = bands.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        Ambience {
            is_underwater: zones().any(|zone| zone.kind == ZoneKind::Water && zone.bounds.contains(eye)),
            reverb: Zone::smallest(zones().filter(|zone| zone.reverb.is_some())).and_then(|zone| zone.reverb),
            music: nearest
                .map(|speaker| &*speaker.path)
                .or(self.state.music.as_deref())
                .or(self.layout.music.as_deref()),
        }
    }

    /// The looping sounds.
    pub fn speakers(&self) -> impl Iterator<Item = &Speaker> {
        self.layout.speakers.iter().filter(|speaker| !speaker.is_music)
    }
}
