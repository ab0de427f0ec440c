//! All that can keep a body from falling out of the world, besides the ground that the spawn rule finds.

use glam::DVec3;

use super::context::AuditContext;
use crate::{
    geometry::{Aabb, SpatialIndex},
    script::{Definition, ScriptAction, ScriptStatement},
    sim::{Body, Colliders, SKIN},
    world::{Who, World, Zone, ZoneKind},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Occupant {
    Player,
    Npc,
    /// It does not fall, and needs only a place where the player can be.
    Pickup,
}

/// From worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Support {
    None,
    /// A mover comes under the body, but is elsewhere when the level begins.
    Later,
    Firm,
}

#[derive(Clone, Copy, PartialEq)]
enum VolumeKind {
    /// A solid mover where it starts.
    Mover,
    /// All that a solid mover passes through.
    MoverPath,
    /// Water, a ladder, or a pull that is not downward.
    Zone,
    /// A portal, or a trigger or zone whose script takes the player elsewhere.
    Exit,
    /// A teleporter, a jump pad or wind.
    Device(Who),
}

struct SupportVolume {
    kind: VolumeKind,
    bounds: Aabb,
}

pub struct Supports<'a> {
    world: &'a World,
    /// Nothing lies below this height.
    bottom: f64,
    volumes: Vec<SupportVolume>,
    index: SpatialIndex,
}

impl<'a> Supports<'a> {
    pub fn of(context: &AuditContext<'a>) -> Self {
        let world = context.world;
        let lists = world.entity_lists();
        let is_exit = |name: &str| world.assets().scripts().get(name).is_some_and(takes_player_elsewhere);
        let mut volumes = Vec::new();
        let mut add = |kind, bounds| volumes.push(SupportVolume { kind, bounds });
        for travel in context.travels.iter().filter(|travel| travel.platform.is_some()) {
            add(VolumeKind::Mover, travel.start);
            add(VolumeKind::MoverPath, travel.swept);
        }
        for zone in &lists.zones {
            if stops_a_fall(zone) {
                add(VolumeKind::Zone, zone.bounds);
            } else if is_exit(&zone.name) {
                add(VolumeKind::Exit, zone.bounds);
            }
        }
        for trigger in lists.triggers.iter().filter(|trigger| is_exit(&trigger.def)) {
            add(VolumeKind::Exit, trigger.bounds);
        }
        for portal in &lists.portals {
            add(VolumeKind::Exit, portal.bounds);
        }
        let teleporters = lists.teleporters.iter().map(|teleporter| (teleporter.who, teleporter.bounds));
        for (who, bounds) in teleporters.chain(lists.pushes.iter().map(|push| (push.who, push.bounds))) {
            add(VolumeKind::Device(who), bounds);
        }
        let index = SpatialIndex::new(volumes.iter().map(|volume| volume.bounds).enumerate());
        Self { world, bottom: context.level.limits.min.z, volumes, index }
    }

    /// The best that a body meets if it falls straight down.
    pub fn under(&self, body: &Body, occupant: Occupant) -> Support {
        let fall = DVec3::Z * (self.bottom - body.centre.z).min(0.0);
        let column = body.bounds().union(&body.moved(fall).bounds()).grown(-SKIN);
        // NPCs feel no zone, and pass through quantum brushes.
        let is_npc = occupant == Occupant::Npc;
        let has_quantum_brush = || self.world.brushes_touching(column).any(|b| b.is_solid() && b.is_quantum());
        if Colliders::new(self.world, column).sweep(body, fall).is_some() || !is_npc && has_quantum_brush() {
            return Support::Firm;
        }
        let takes = |who: Who| if is_npc { who.includes_npcs() } else { who.includes_player() };
        let support = |kind| match kind {
            VolumeKind::Mover => Support::Firm,
            VolumeKind::MoverPath if occupant == Occupant::Pickup => Support::Firm,
            VolumeKind::MoverPath => Support::Later,
            VolumeKind::Zone if !is_npc => Support::Firm,
            VolumeKind::Exit if occupant == Occupant::Player => Support::Firm,
            VolumeKind::Device(who) if takes(who) => Support::Firm,
            VolumeKind::Zone | VolumeKind::Exit | VolumeKind::Device(_) => Support::None,
        };
        self.kinds_in(column).map(support).max().unwrap_or(Support::None)
    }

    /// Whether a solid mover starts within the box. The spawn rule stands a body on such a one.
    pub fn has_mover_in(&self, bounds: Aabb) -> bool {
        self.kinds_in(bounds).any(|kind| kind == VolumeKind::Mover)
    }

    fn kinds_in(&self, bounds: Aabb) -> impl Iterator<Item = VolumeKind> {
        self.index.touching(bounds).map(|at| self.volumes[at].kind)
    }
}

fn stops_a_fall(zone: &Zone) -> bool {
    let pulls_down = zone.physics.up == DVec3::Z && zone.physics.gravity > 0.0;
    matches!(zone.kind, ZoneKind::Water | ZoneKind::Ladder) || !pulls_down
}

fn takes_player_elsewhere(script: &Definition) -> bool {
    let mut is_found = false;
    for hook in &script.hooks {
        ScriptStatement::walk(&hook.body, &mut |statement| {
            is_found |= matches!(
                statement.action,
                ScriptAction::Teleport(_) | ScriptAction::ChangeWorld(_) | ScriptAction::EndGame
            );
        });
    }
    is_found
}
