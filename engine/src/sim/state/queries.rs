//! Questions that both the rules and the views ask of the state.

use glam::{DMat3, DVec3, Vec2};

use super::{Inventory, State, Travel};
use crate::{
    geometry::Aabb,
    sim::{
        Input, ItemKind, Portal, Stock,
        layout::{Layout, Starter},
        orientation::Orientation,
    },
};

/// The sum of what is worn.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Bonuses {
    pub defense: f32,
    pub health: f32,
    pub mana: f32,
    pub speed: f64,
}

impl Inventory {
    /// Removes the items that are not defined, and the rounds that no longer fit their magazine.
    pub(in crate::sim) fn fit_to(&mut self, stock: &Stock) {
        self.retain(|item| stock.item(&item.name).is_some());
        for item in self.items_mut() {
            let magazine = stock.item(&item.name).and_then(|item| item.weapon()?.magazine);
            item.rounds = item.rounds.min(magazine.unwrap_or(0));
        }
    }

    pub(in crate::sim) fn worn(&self, stock: &Stock) -> Bonuses {
        let mut sum = Bonuses::default();
        for item in self.equipment.iter().flatten().filter_map(|item| stock.item(&item.name)) {
            if let ItemKind::Worn { defense, health, mana, speed, .. } = item.kind {
                (sum.defense, sum.health) = (sum.defense + defense, sum.health + health);
                (sum.mana, sum.speed) = (sum.mana + mana, sum.speed + speed);
            }
        }
        sum
    }
}

impl Travel {
    pub fn portals(&self, layout: &Layout) -> impl Iterator<Item = Portal> {
        let way_back = self.way_back.iter().filter(|way| way.is_armed).map(|way| Portal {
            world: way.world.clone(),
            bounds: way_bounds(way.at),
            arrival: way.feet,
            arrival_yaw: None,
            is_two_way: false,
        });
        layout.portals.iter().cloned().chain(way_back)
    }

    /// In the same order, without copying their names.
    pub fn portal_bounds(&self, layout: &Layout) -> impl Iterator<Item = Aabb> {
        let way_back = self.way_back.iter().filter(|way| way.is_armed).map(|way| way_bounds(way.at));
        layout.portals.iter().map(|portal| portal.bounds).chain(way_back)
    }
}

fn way_bounds(feet: DVec3) -> Aabb {
    Aabb::around(feet + DVec3::Z * 1.5, DVec3::splat(1.5))
}

/// The look with recoil added.
pub fn kicked(look: Vec2, kick: f32) -> Vec2 {
    look.with_y((look.y + kick).min(Input::STEEPEST_PITCH))
}

impl State {
    /// Right, up and forward, where the crosshair is.
    pub fn aim_axes(&self) -> DMat3 {
        Orientation::view_axes(self.player.orientation.frame, kicked(self.look, self.hands.kick[1]))
    }

    /// The mover that the use button would work.
    pub fn faced_mover(&self, layout: &Layout) -> Option<usize> {
        const REACH: f64 = 4.0;
        let (eye, forward) = (self.player.eye(), self.aim_axes().z_axis);
        let movers = layout.movers.iter().zip(&self.movers).enumerate();
        let faced =
            movers.filter(|(_, (mover, _))| mover.starter == Starter::Use).filter_map(|(at, (mover, state))| {
                Some((at, mover.bounds_at(state.openness[1]).grown(0.25).ray_entry(eye, forward)?))
            });
        faced.filter(|(_, distance)| *distance <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
    }
}
