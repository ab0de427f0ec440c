//! What there is to draw and to show after a step. A model faces along its own +Y, which is a glTF file's +Z.

use glam::{DVec3, FloatExt, Vec2};

use super::{
    definitions::{DefinitionRegistry, ItemKind, ItemType, ModelRef},
    entity::MoverId,
    inventory::Inventory,
    level::{Mover, MoverRole, Speaker},
    missions::Objective,
    movers::{MoverPhase, MoverState},
    player::{Life, PlayerStats, with_recoil},
    projectiles::Projectile,
    simulation::Simulation,
    tally::Tally,
    time::{Interpolated, ScriptedClip},
};
use crate::{
    camera::{Camera, Pose},
    geometry::{Aabb, Placement},
    world::{Atmosphere, Entity, ObjectId, Prop, Reverb, SwitchName, World, Zone},
};

/// An animation, and how far it has run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipPlayback<'a> {
    pub name: &'a str,
    pub seconds: f64,
    /// One that does not loop holds its last frame.
    pub loops: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct PickupView<'a> {
    pub item: &'a ItemType,
    /// Its place among the level's pickups.
    pub index: usize,
    /// Before the last step and after it.
    pub previous: DVec3,
    pub centre: DVec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ObjectiveView<'a> {
    pub title: &'a str,
    pub progress: u32,
    pub count: u32,
    pub is_complete: bool,
}

/// Something that moves, breaks, or comes and goes.
#[derive(Clone, Debug)]
pub struct MoverView<'a> {
    /// Its place among the wiring's movers, and its object.
    pub index: usize,
    pub id: ObjectId,
    /// What is drawn of it, where that is written.
    pub parts: &'a [Prop],
    /// What takes its parts to their places, before the last step and after it.
    pub previous: Placement,
    pub pose: Placement,
    pub bounds: Aabb,
    pub motion: MoverPhase,
    /// From 0 where it rests to 1 at its other end.
    pub openness: f64,
    pub is_locked: bool,
    pub clip: Option<ClipPlayback<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Magazine {
    pub rounds: u32,
    pub size: u32,
}

/// What the use button would do now, to show beside its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UsePrompt<'a> {
    pub verb: &'a str,
    /// It may be empty.
    pub object: &'a str,
}

/// The item in the player's hand.
#[derive(Clone, Debug)]
pub struct HeldView<'a> {
    pub item: &'a ItemType,
    /// The variant for the player's level.
    pub model: &'a ModelRef,
    pub magazine: Option<Magazine>,
    /// From 0 to 1 while it reloads.
    pub reload: Option<f64>,
    pub seconds_since_attack: Option<f64>,
    pub seconds_since_raised: f64,
    /// The degrees by which recoil lifts the view.
    pub kick: f32,
    /// From 0 at the hip to 1 down the sights.
    pub aim: f32,
    pub clip: Option<ClipPlayback<'a>>,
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

pub(super) fn scripted(clip: &Option<ScriptedClip>) -> Option<ClipPlayback<'_>> {
    clip.as_ref().map(|clip| ClipPlayback { name: &clip.name, seconds: clip.seconds, loops: false })
}

fn verb_for(mover: &Mover, state: &MoverState) -> &'static str {
    let goes_back = state.phase.is_open_or_opening();
    let goes_out = goes_back == mover.keys.starts_open;
    match mover.role {
        MoverRole::Still => "Use",
        MoverRole::Button => "Press",
        MoverRole::Runner if goes_back => "Stop",
        MoverRole::Runner => "Start",
        MoverRole::Lift if goes_out == (mover.keys.travel().z > 0.0) => "Raise",
        MoverRole::Lift => "Lower",
        MoverRole::Door if goes_out => "Open",
        MoverRole::Door => "Close",
    }
}

impl Simulation {
    /// The view at `fraction` of the way through the last step, with recoil and the zoom of aiming.
    pub fn camera(&self, fraction: f64, look: Vec2, fov: f64) -> Camera {
        /// A share of the usual field of view.
        const AIMED_FOV: f64 = 0.7;
        let player = &self.state.player;
        let blend = |value: Interpolated<f32>| value.previous.lerp(value.current, fraction as f32);
        let fov = fov * 1.0.lerp(AIMED_FOV, blend(player.weapon.aim).into());
        let look = with_recoil(look, blend(player.weapon.kick));
        player.previous_movement.camera_toward(&player.movement, fraction, look, fov)
    }

    /// The fixed camera that a script has put in place of the player's.
    pub fn cutscene(&self) -> Option<Pose> {
        self.state.player.cutscene.map(|cutscene| cutscene.pose)
    }

    /// The degrees of recoil that leave the aim alone, and so are not in the [`Self::camera`].
    pub fn view_kick(&self, fraction: f64) -> f64 {
        let kick = self.state.player.weapon.view_kick;
        f64::from(kick.previous).lerp(kick.current.into(), fraction)
    }

    pub fn atmosphere(&self, world: &World) -> Atmosphere {
        let (eye, body) = match self.cutscene() {
            Some(pose) => (pose.eye, Aabb::of([pose.eye])),
            None => (self.player().eye(), self.player().body.bounds()),
        };
        self.state.environment.atmosphere.atmosphere(world, eye, body)
    }

    /// The lights and particle emitters that have been switched, and whether they are now on.
    pub fn light_switches(&self) -> impl Iterator<Item = (SwitchName, bool)> {
        self.state.wiring.switches(&self.level.wiring)
    }

    /// The doors and lifts that a map may show, and whether each is locked. One that only a signal or a shot opens
    /// may be a secret.
    pub fn signposted_movers(&self) -> impl Iterator<Item = (Aabb, bool)> {
        self.movers().filter_map(|view| {
            let mover = &self.level.movers[view.index];
            let is_plain = mover.opens_for_npcs() || mover.is_worked_by_npcs();
            (is_plain || view.is_locked || mover.role == MoverRole::Lift).then_some((view.bounds, view.is_locked))
        })
    }

    pub fn definitions(&self) -> &DefinitionRegistry {
        &self.level.definitions
    }

    pub fn life(&self) -> Life {
        self.state.player.life
    }

    pub fn player_stats(&self) -> &PlayerStats {
        &self.state.player.stats
    }

    pub fn inventory(&self) -> &Inventory {
        &self.state.player.inventory
    }

    /// Of all that is worn.
    pub fn defense(&self) -> f32 {
        self.state.player.inventory.bonuses(self.definitions()).defense
    }

    pub fn objectives(&self) -> &[Objective] {
        &self.state.mission.objectives
    }

    /// The mission's objectives, and then those of the world file that the player knows of.
    pub fn listed_objectives<'a>(&'a self, world: &'a World) -> impl Iterator<Item = ObjectiveView<'a>> {
        let scripted = self.objectives().iter().map(|objective| {
            let Objective { progress, count, is_complete, .. } = *objective;
            ObjectiveView { title: &objective.title, progress, count, is_complete }
        });
        let wiring = &self.level.wiring;
        let wired = wiring.objectives.iter().filter_map(move |place| {
            let object = wiring.object(*place);
            let state = self.state.wiring.of(*place);
            let Entity::Objective(objective) = world.entity(object.id)? else { return None };
            let view = ObjectiveView {
                title: &objective.title,
                progress: state.count.min(objective.count),
                count: objective.count,
                is_complete: state.has_fired,
            };
            (!state.is_removed && (state.has_appeared || !object.waits)).then_some(view)
        });
        scripted.chain(wired)
    }

    /// The level so far.
    pub fn tally(&self) -> &Tally {
        &self.state.tally
    }

    /// Of every level played, with this one.
    pub fn totals(&self) -> Tally {
        self.state.totals()
    }

    /// Those that can be collected now.
    pub fn pickups(&self) -> impl Iterator<Item = PickupView<'_>> {
        let there = self.state.pickups.iter().enumerate().filter(|(_, pickup)| pickup.is_there);
        there.filter_map(|(index, pickup)| {
            let carried = self.state.movers.carried_pickups.iter().find(|(carried, _)| *carried == index);
            let previous = carried.map_or(pickup.centre, |(_, shift)| pickup.centre - *shift);
            let item = self.level.as_given(self.definitions().item(&pickup.item)?);
            Some(PickupView { item, index, previous, centre: pickup.centre })
        })
    }

    pub fn projectiles(&self) -> &[Projectile] {
        &self.state.projectiles
    }

    /// Those that are in the game.
    pub fn movers(&self) -> impl Iterator<Item = MoverView<'_>> {
        (0..self.level.movers.len()).filter(|at| !self.state.movers[*at].is_removed).filter_map(|at| self.mover(at))
    }

    /// How far movers took the player in the last step.
    pub fn ride(&self) -> DVec3 {
        self.state.movers.carried_player
    }

    /// The parts of those that have broken or been removed.
    pub fn removed_mover_parts(&self) -> impl Iterator<Item = &Prop> {
        let movers = self.level.movers.iter().zip(self.state.movers.iter());
        movers.filter(|(_, state)| state.is_removed).flat_map(|(mover, _)| &mover.props)
    }

    /// Even if it has left the game.
    pub fn mover(&self, index: usize) -> Option<MoverView<'_>> {
        let (mover, state) = (self.level.movers.get(index)?, &self.state.movers[index]);
        let openness = state.openness.current;
        let seconds = openness * mover.track.leg_seconds(0);
        let pose = state.pose(mover);
        Some(MoverView {
            index,
            id: mover.id,
            parts: &mover.props,
            previous: state.previous_pose(mover),
            pose,
            bounds: mover.bounds_in(&pose),
            motion: state.phase,
            openness,
            is_locked: state.is_locked,
            clip: mover.clip.as_deref().map(|name| ClipPlayback { name, seconds, loops: false }),
        })
    }

    /// The world's own, and the way back once it is open. Each shows as a translucent sheet.
    pub fn portals(&self) -> impl Iterator<Item = Aabb> {
        self.state.portals.bounds(&self.level, &self.state.wiring)
    }

    pub fn held(&self) -> Option<HeldView<'_>> {
        let held = self.state.player.inventory.held()?;
        let weapon_state = &self.state.player.weapon;
        let item = self.definitions().item(&held.name)?;
        let reload = weapon_state.reload_left.zip(item.weapon());
        Some(HeldView {
            item,
            model: item.model_at(self.state.player.stats.level),
            magazine: item
                .weapon()
                .and_then(|weapon| weapon.magazine)
                .map(|size| Magazine { rounds: held.rounds, size }),
            reload: reload.map(|(left, weapon)| 1.0 - (left / weapon.reload_seconds).min(1.0)),
            seconds_since_attack: weapon_state.since_attack,
            seconds_since_raised: weapon_state.since_raised,
            kick: weapon_state.kick.current + weapon_state.view_kick.current,
            aim: weapon_state.aim.current,
            clip: scripted(&weapon_state.clip),
        })
    }

    pub fn prompt(&self, world: &World) -> Option<UsePrompt<'_>> {
        let forward = self.state.player.aim_axes().z_axis;
        if let Some(MoverId(at)) = self.state.solids(world, &self.level).usable_mover(self.player().eye(), forward) {
            let (mover, state) = (&self.level.movers[at], &self.state.movers[at]);
            let Some(key) = mover.keys.key.as_deref().filter(|_| state.is_locked) else {
                return Some(UsePrompt { verb: verb_for(mover, state), object: "" });
            };
            let verb = if self.inventory().find(key).is_some() { "Unlock with the" } else { "Needs the" };
            return Some(UsePrompt { verb, object: self.level.item_title(key) });
        }
        let held = self.held().filter(|held| matches!(held.item.kind, ItemKind::Consumable(_)))?;
        Some(UsePrompt { verb: "Use", object: &held.item.title })
    }

    pub fn ambience(&self, world: &World) -> Ambience<'_> {
        let eye = self.player().eye();
        let body = self.player().body.bounds();
        let zones = world.entity_lists().zones.iter().filter(|zone| zone.bounds.touches(&body));
        let distance = |speaker: &Speaker| speaker.position.distance(eye);
        let music_speakers =
            self.speakers_on().filter(|speaker| speaker.is_music && distance(speaker) < speaker.radius);
        let nearest = music_speakers.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        Ambience {
            is_underwater: world.is_water_at(eye),
            reverb: Zone::smallest(zones.filter(|zone| zone.reverb.is_some())).and_then(|zone| zone.reverb),
            music: nearest
                .map(|speaker| &*speaker.path)
                .or(self.state.environment.music.as_deref())
                .or(self.level.music.as_deref()),
        }
    }

    fn speakers_on(&self) -> impl Iterator<Item = &Speaker> {
        self.level.speakers.iter().filter(|speaker| self.state.wiring.is_object_on(&self.level.wiring, speaker.id))
    }

    /// The looping sounds.
    pub fn speakers(&self) -> impl Iterator<Item = &Speaker> {
        self.speakers_on().filter(|speaker| !speaker.is_music)
    }
}
