//! What there is to show of the player's ammunition and power-ups.

use super::{
    definitions::{ItemType, Power},
    simulation::Simulation,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AmmoView<'a> {
    pub kind: &'a str,
    pub amount: u32,
    pub limit: u32,
    /// There is too little for one attack.
    pub is_dry: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct PowerupView<'a> {
    pub item: &'a ItemType,
    pub power: Power,
    pub seconds_left: f64,
}

impl Simulation {
    /// What the player has for a weapon. `None` if that never runs out.
    pub fn ammo_for(&self, item: &ItemType) -> Option<AmmoView<'_>> {
        let cost = item.weapon()?.ammo.as_ref()?;
        let kind = self.level.rules.combat.ammo_type(&cost.kind)?;
        let amount = self.inventory().ammo_of(&kind.name);
        Some(AmmoView { kind: &kind.name, amount, limit: kind.limit, is_dry: amount < cost.amount })
    }

    /// Whether picking it up would give the player anything.
    pub fn needs(&self, item: &ItemType) -> bool {
        self.state.player.needs(item, &self.level)
    }

    /// Those that are running, the oldest first.
    pub fn powerups(&self) -> impl Iterator<Item = PowerupView<'_>> {
        self.player_stats().powerups.iter().filter_map(|active| {
            let item = self.definitions().item(&active.item)?;
            Some(PowerupView { item, power: active.left.power, seconds_left: active.left.seconds })
        })
    }
}
