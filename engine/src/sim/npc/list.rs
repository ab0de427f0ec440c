//! All the NPCs of a level, and finding them by id or by place.

use glam::DVec3;

use super::{
    grid::{NearNpcs, NpcGrid},
    state::Npc,
    target::AiTarget,
};
use crate::{
    geometry::Aabb,
    sim::{
        damage::Volley,
        entity::{EntityId, NpcBody, NpcId},
        level::LevelData,
    },
    world::World,
};

/// No more corpses than this stay, and the oldest go first.
const MOST_CORPSES: usize = 256;
/// A prime, so that the NPC that goes first jumps about the whole list.
const TURN_ORDER_STRIDE: u64 = 7919;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Npcs {
    /// By rising id, with corpses.
    pub all: Vec<Npc>,
    pub next_id: NpcId,
    grid: NpcGrid,
}

impl Npcs {
    pub fn new(all: Vec<Npc>, next_id: NpcId) -> Self {
        Self { all, next_id, grid: NpcGrid::default() }
    }

    fn index_of(&self, id: NpcId) -> Option<usize> {
        self.all.binary_search_by_key(&id, |npc| npc.id).ok()
    }

    pub fn get(&self, id: NpcId) -> Option<&Npc> {
        self.index_of(id).map(|index| &self.all[index])
    }

    pub fn get_mut(&mut self, id: NpcId) -> Option<&mut Npc> {
        self.index_of(id).map(|index| &mut self.all[index])
    }

    /// Of the living.
    pub fn bodies(&self) -> impl Iterator<Item = NpcBody<'_>> {
        self.all.iter().filter(|npc| npc.is_alive()).map(Npc::as_body)
    }

    /// Of the living that touch a box, and of some more.
    pub fn bodies_near(&self, bounds: Aabb) -> impl Iterator<Item = NpcBody<'_>> {
        self.living(self.grid.near(bounds, usize::MAX)).map(Npc::as_body)
    }

    /// Of the living that a hitscan can hit, and of some more. Other shots hit nothing as they are launched.
    pub fn bodies_in_reach_of<'s>(&'s self, volley: &Volley) -> impl Iterator<Item = NpcBody<'s>> + use<'s> {
        let Volley { gun, from, axes, .. } = volley;
        let indices = match gun.hitscan {
            None => NearNpcs::new(),
            Some(range) if gun.cone == 0.0 && gun.spread == 0.0 => self.grid.along(*from, *from + axes.z_axis * range),
            Some(range) => self.grid.near(Aabb::around(*from, DVec3::splat(range)), usize::MAX),
        };
        self.living(indices).map(Npc::as_body)
    }

    /// Whether a body that blocks stands between an NPC and its target.
    pub(super) fn screens(&self, npc: &Npc, target: &AiTarget) -> bool {
        let (from, to) = (npc.centre(), target.centre);
        let is_bystander = |other: &&Npc| other.id != npc.id && EntityId::Npc(other.id) != target.entity;
        let mut bystanders = self.living(self.grid.along(from, to)).filter(is_bystander);
        bystanders.any(|other| other.shape.blocks && other.bounds().touches_segment(from, to))
    }

    /// The living and the dead near a box, by their places in the list. There are no more than `most`.
    pub(super) fn near(&self, bounds: Aabb, most: usize) -> impl Iterator<Item = usize> + use<> {
        self.grid.near(bounds, most).into_iter().map(|index| index as usize)
    }

    pub(super) fn add(&mut self, npc: Npc) {
        self.grid.push(&npc);
        self.all.push(npc);
        self.next_id.0 += 1;
    }

    fn living(&self, indices: NearNpcs) -> impl Iterator<Item = &Npc> {
        indices.into_iter().filter_map(|index| self.all.get(index as usize)).filter(|npc| npc.is_alive())
    }

    pub fn remember_poses(&mut self) {
        for npc in &mut self.all {
            npc.previous = npc.pose();
        }
        self.grid.fill(&self.all);
    }

    pub fn remove_old_corpses(&mut self) {
        let stays = |npc: &Npc| npc.fight.corpse_stays;
        if self.all.iter().filter(|npc| stays(npc)).count() > MOST_CORPSES {
            let corpses = self.all.iter_mut().filter(|npc| stays(npc));
            corpses.max_by(|a, b| a.activity_seconds.total_cmp(&b.activity_seconds)).into_iter().for_each(Npc::vanish);
        }
        self.all.retain(|npc| !npc.is_gone());
        self.grid.fill(&self.all);
    }

    /// The indices in the order in which they act. It changes with each step, since the last may find the time for
    /// path searches used up.
    pub fn turn_order(&self, step: u64) -> impl Iterator<Item = usize> + use<> {
        let count = self.all.len();
        let first = step.wrapping_mul(TURN_ORDER_STRIDE).checked_rem(count as u64).unwrap_or(0) as usize;
        (first..count).chain(0..first)
    }

    /// Starts on the navigation mesh that they will need, nearest to the player first.
    pub fn prepare_paths(&self, world: &World, level: &LevelData, player_feet: DVec3) {
        let placed = world.entity_lists().npcs.iter();
        let placed = placed.filter_map(|npc| Some((level.definitions.pawn(&npc.kind)?.shape, npc.feet)));
        let everyone = Vec::from_iter(self.all.iter().map(|npc| (npc.shape, npc.feet)).chain(placed));
        for mesh in level.navigation.iter() {
            let users = everyone.iter().filter(|(shape, _)| mesh.suits(shape));
            let mut places: Vec<DVec3> = users.map(|(_, feet)| *feet).collect();
            if !places.is_empty() {
                places.extend(level.nodes.iter().map(|node| node.position));
                places.sort_by_key(|place| place.distance(player_feet) as u64);
                mesh.prepare(world, places);
            }
        }
    }
}
