//! The enemies. Each has a colour and an outline of its own, so that it is known at a glance.

mod animation;
mod archon;
mod biped;
mod bulwark;
mod drone;
mod forgemaster;
pub mod gibs;
mod grenadier;
mod marksman;
mod mite;
mod original;
mod parts;
mod pose;
mod raider;
mod stalker;
mod trooper;

use super::{mesh::Mesh, skeleton::Skeleton};

#[derive(Clone, Copy)]
pub struct CreatureDesign {
    pub name: &'static str,
    /// Pixels a side of its image.
    pub atlas_side: u32,
    pub build: fn(&mut Mesh) -> Skeleton,
}

const fn creature(name: &'static str, atlas_side: u32, build: fn(&mut Mesh) -> Skeleton) -> CreatureDesign {
    CreatureDesign { name, atlas_side, build }
}

pub const ALL: [CreatureDesign; 15] = [
    creature("Walker", 256, |mesh| original::walker::build(mesh).skeleton()),
    creature("Skaarj", 256, |mesh| original::skaarj::build(mesh).skeleton()),
    creature("Brute", 256, |mesh| original::brute::build(mesh).skeleton()),
    creature("Floater", 256, |mesh| original::floater::build(mesh).skeleton()),
    creature("Gunner", 256, |mesh| original::gunner::build(mesh).skeleton()),
    creature("Raider", 256, raider::build),
    creature("Stalker", 256, stalker::build),
    creature("Trooper", 256, trooper::build),
    creature("Grenadier", 256, grenadier::build),
    creature("Drone", 128, drone::build),
    creature("Bulwark", 256, bulwark::build),
    creature("Mite", 128, mite::build),
    creature("Marksman", 256, marksman::build),
    creature("Forgemaster", 384, forgemaster::build),
    creature("Archon", 256, archon::build),
];
