//! Hiding all things of a kind. A filter is neither saved nor undone.

use clap::ValueEnum;
use ozone_engine::{
    document::{Kind, LineId, Op},
    world::Contents,
};
use rustc_hash::FxHashSet;

use super::Session;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum ObjectClass {
    Solids,
    Cutters,
    Movers,
    Liquids,
    Clips,
    Terrain,
    Models,
    Lights,
    Enemies,
    Pickups,
    Zones,
    Triggers,
    Paths,
    Effects,
    Instances,
}

impl ObjectClass {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Solids => "Fixed brushes",
            Self::Cutters => "Their outlines go, and their holes stay",
            Self::Movers => "Doors, lifts, buttons and what breaks",
            Self::Liquids => "Brushes of water, slime or lava",
            Self::Clips => "Brushes that are not drawn, and only stop bodies",
            Self::Terrain => "Heightmaps",
            Self::Models => "Props",
            Self::Lights => "Their icons go, and their light stays",
            Self::Enemies => "NPCs",
            Self::Pickups => "Weapons, ammunition, health and keys",
            Self::Zones => "Water, ladders, fog, sound and wind",
            Self::Triggers => "With relays, objectives, exits, teleporters, pads and traps",
            Self::Paths => "Path nodes, destinations and the player's start",
            Self::Effects => "Particles and sound emitters",
            Self::Instances => "All that prefabs place",
        }
    }

    fn of_entity(kind: Kind) -> Self {
        use Kind::*;
        match kind {
            Heightmap => Self::Terrain,
            StaticMesh | SkeletalMesh => Self::Models,
            PointLight | SpotLight | DirectionalLight => Self::Lights,
            Npc => Self::Enemies,
            Pickup => Self::Pickups,
            Zone | WindZone => Self::Zones,
            PathNode | Destination | PlayerStart => Self::Paths,
            ParticleEmitter | AudioEmitter => Self::Effects,
            Door | Mover => Self::Movers,
            _ => Self::Triggers,
        }
    }
}

/// The classes that are hidden.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClassFilter(u32);

impl ClassFilter {
    pub fn hides(self, class: ObjectClass) -> bool {
        self.0 >> class as u32 & 1 == 1
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl Session {
    pub fn filter(&self) -> ClassFilter {
        self.filter
    }

    pub fn toggle_filter(&mut self, class: ObjectClass) {
        self.filter.0 ^= 1 << class as u32;
        let is_gone = |line: &LineId| {
            let mut objects = self.with_placed(*line).filter(|line| self.class_of(*line).is_some()).peekable();
            objects.peek().is_some() && objects.all(|line| self.is_filtered(line))
        };
        let kept = Vec::from_iter(self.selected().into_iter().filter(|line| !is_gone(line)));
        if kept.len() < self.selection.selected.len() {
            self.select(kept);
        }
    }

    pub fn class_of(&self, line: LineId) -> Option<ObjectClass> {
        let Some(brush) = self.world.brush(line) else {
            return self.markers.get(line).map(|marker| ObjectClass::of_entity(marker.kind));
        };
        Some(match brush.contents() {
            _ if brush.op() != Op::Add => ObjectClass::Cutters,
            _ if !brush.is_drawn() => ObjectClass::Clips,
            _ if brush.is_mover() => ObjectClass::Movers,
            Contents::Liquid => ObjectClass::Liquids,
            _ => ObjectClass::Solids,
        })
    }

    pub(super) fn is_filtered(&self, line: LineId) -> bool {
        let is_placed = || self.world.prefabs().origin(line).is_some() && self.owner(line) != Some(line);
        self.filter.count() > 0
            && (self.class_of(line).is_some_and(|class| self.filter.hides(class))
                || self.filter.hides(ObjectClass::Instances) && is_placed())
    }

    /// Every brush and entity that is hidden, by itself, with its instance or by a filter.
    pub fn hidden_objects(&self) -> FxHashSet<LineId> {
        match self.filter.count() {
            0 => self.selection.hidden.iter().flat_map(|line| self.with_placed(*line)).collect(),
            _ => self.objects().filter(|line| self.is_hidden(*line)).collect(),
        }
    }
}
