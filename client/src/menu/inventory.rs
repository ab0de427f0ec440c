//! The pages of what the player carries.

use ozone_engine::sim::{self, Attack, EQUIPMENT_SLOTS, Item, ItemKind, ItemType, Simulation, Slot};

use super::{
    page::{MenuCommand, MenuPage},
    rows::{MenuContent, MenuRow, RowAction},
};
use crate::text::display_name;

fn carried(simulation: &Simulation, slot: Slot) -> Option<(&Item, &ItemType)> {
    let item = simulation.inventory().get(slot)?;
    Some((item, simulation.definitions().item(&item.name)?))
}

fn purpose(kind: &ItemKind) -> String {
    match kind {
        ItemKind::Weapon(weapon) => match &weapon.attack {
            Attack::Gun(gun) if gun.pellets > 1 => format!("{} x {} damage", gun.pellets, weapon.damage),
            _ => format!("{} damage", weapon.damage),
        },
        ItemKind::Consumable(Some(effect)) => format!("+{} {:?}", effect.amount, effect.pool).to_lowercase(),
        ItemKind::Worn { defense, .. } => format!("{defense} armour"),
        ItemKind::Key => "Opens a lock".into(),
        _ => String::new(),
    }
}

pub fn all(simulation: &Simulation) -> MenuContent {
    let row = |slot| {
        let (item, kind) = carried(simulation, slot)?;
        let place = match slot {
            Slot::Hotbar(at) => format!("{}  ", at + 1),
            Slot::Equipment(at) => format!("{}: ", display_name(EQUIPMENT_SLOTS[usize::from(at)])),
            Slot::Backpack(_) => String::new(),
        };
        let count = if item.count > 1 { format!(" x{}", item.count) } else { String::new() };
        let label = format!("   {place}{}{count}", display_name(&kind.title));
        Some(MenuRow::new(label, RowAction::Open(MenuPage::Item(slot))).showing(purpose(&kind.kind)))
    };
    let worn = Slot::all().filter(|slot| matches!(slot, Slot::Equipment(_)));
    let groups: [(_, Vec<_>); 3] =
        [("HOTBAR", Slot::hotbar().collect()), ("WORN", worn.collect()), ("BACKPACK", Slot::backpack().collect())];
    let rows = groups.into_iter().flat_map(|(name, slots)| {
        let rows: Vec<MenuRow> = slots.iter().copied().filter_map(row).collect();
        [MenuRow::new(name, None).showing(format!("{} of {}", rows.len(), slots.len()))].into_iter().chain(rows)
    });
    let stats = simulation.player_stats();
    let waiting = simulation.inventory().queued.len();
    let waiting = (waiting > 0).then(|| MenuRow::new("WAITING FOR ROOM", None).showing(waiting));
    MenuContent {
        text: format!("Level {}     {} of {} XP     {} coins", stats.level, stats.xp, stats.xp_needed(), stats.coins),
        ..MenuContent::new("Inventory", rows.chain(waiting).chain([MenuRow::new("Close", RowAction::Back)]))
    }
}

pub fn one(simulation: &Simulation, slot: Slot) -> MenuContent {
    let Some((_, item)) = carried(simulation, slot) else { return MenuContent::new("Empty", [MenuRow::back()]) };
    let row = |label: &str, command| MenuRow::new(label, RowAction::Command(MenuCommand::Inventory(command)));
    let verb = match (&item.kind, slot) {
        (ItemKind::Weapon(_), _) => Some("Take in hand"),
        (ItemKind::Consumable(_), _) => Some("Use"),
        (ItemKind::Worn { .. }, Slot::Equipment(_)) => Some("Take off"),
        (ItemKind::Worn { .. }, _) => Some("Wear"),
        _ => None,
    };
    let is_free = |slot: &Slot| simulation.inventory().get(*slot).is_none();
    let other = match (&item.kind, slot) {
        (_, Slot::Hotbar(_)) => Slot::backpack().find(is_free).map(|free| ("Put in the backpack", free)),
        (ItemKind::Weapon(_) | ItemKind::Consumable(_), _) => {
            Some(("Put on the hotbar", Slot::hotbar().find(is_free).unwrap_or(simulation.inventory().hand())))
        }
        _ => None,
    };
    let rows = [
        verb.map(|verb| row(verb, sim::InventoryCommand::Use(slot))),
        other.map(|(label, other)| row(label, sim::InventoryCommand::Swap(slot, other))),
        Some(row("Drop", sim::InventoryCommand::Drop(slot))),
        Some(MenuRow::back()),
    ];
    MenuContent::new(&display_name(&item.title), rows.into_iter().flatten())
}
