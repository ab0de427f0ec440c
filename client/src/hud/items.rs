//! The pictures of what the player carries: the hotbar or the weapons owned, keys, and running power-ups.

use ozone_engine::sim::{HOTBAR_SLOTS, Item, ItemKind, ItemType, Simulation};
use raylib::prelude::Color;

use super::{Hud, HudImage, art::paint_number, icon};
use crate::{
    game::Game,
    powers::is_blinking,
    scene::ModelResolver,
    screen::Painter2d,
    text::text,
    ui::{ACCENT, Align, Area, DANGER, DIM, PANEL, TEXT, UiCanvas, faded},
};

pub const SLOT_WIDTH: i32 = 30;
pub const SLOT_HEIGHT: i32 = 24;

/// All of the hotbar where items are arranged on it, and otherwise the weapons that have been found.
pub fn shown_slots(simulation: &Simulation) -> impl Iterator<Item = usize> {
    let shows_all = simulation.rules().combat.has_backpack;
    (0..HOTBAR_SLOTS).filter(move |index| shows_all || simulation.inventory().hotbar[*index].is_some())
}

impl Hud {
    fn paint_icon(
        &mut self,
        painter: &mut Painter2d,
        area: Area,
        item: &ItemType,
        game: &Game,
        resolver: &ModelResolver,
    ) {
        let assets = game.world.assets();
        let own = item.icon.as_ref().map(|path| assets.image(path)).filter(|image| !image.is_placeholder());
        let picture = own.as_ref().map(|image| &*image.asset).unwrap_or_else(|| {
            let model = resolver.item(assets, item, &item.model_at(game.simulation.player_stats().level).path);
            self.icons.entry(model.stamp()).or_insert_with(|| icon::portrait(&model))
        });
        icon::paint(painter, picture, area);
    }

    pub(super) fn paint_hotbar(
        &mut self,
        painter: &mut Painter2d,
        ui: UiCanvas,
        bar: Area,
        game: &Game,
        resolver: &ModelResolver,
    ) {
        let unit = ui.unit();
        let simulation = &game.simulation;
        let inventory = simulation.inventory();
        let small = UiCanvas { font: 10 * (unit / 2).max(1), ..ui };
        for (place, index) in (0..).zip(shown_slots(simulation)) {
            let item = inventory.hotbar[index].as_ref();
            let slot = Area { x: bar.x + place * SLOT_WIDTH * unit, width: SLOT_WIDTH * unit, ..bar };
            let is_held = index == usize::from(inventory.selected);
            let frame = if is_held { HudImage::CHOSEN_SLOT } else { HudImage::SLOT };
            let opacity = if is_held || item.is_some() { 1.0 } else { 0.45 };
            frame.paint(painter, game.world.assets(), slot, faded(Color::WHITE, opacity));
            let corner = Area { height: small.font, ..slot.inset(4 * unit, 3 * unit) };
            if let Some((item, kind)) = item.and_then(|item| Some((item, simulation.definitions().item(&item.name)?))) {
                let picture = Area { y: slot.y + 5 * unit, ..slot.inset(3 * unit, 4 * unit) };
                self.paint_icon(painter, picture, kind, game, resolver);
                if item.count > 1 {
                    small.write(painter, &text!("x{}", item.count), corner, Align::Right, TEXT);
                }
                if let Some(ammo) = simulation.ammo_for(kind) {
                    if ammo.is_dry {
                        slot.inset(2 * unit, 2 * unit).fill(painter, PANEL);
                    }
                    let gauge = Area { y: slot.bottom() - 4 * unit, height: 2 * unit, ..slot.inset(4 * unit, 0) };
                    gauge.gauge(painter, f64::from(ammo.amount) / f64::from(ammo.limit), ACCENT);
                }
            }
            small.write(painter, &text!("{}", index + 1), corner, Align::Left, if item.is_some() { TEXT } else { DIM });
        }
    }

    /// In a row over a panel.
    pub(super) fn paint_keys(
        &mut self,
        painter: &mut Painter2d,
        ui: UiCanvas,
        panel: Area,
        game: &Game,
        resolver: &ModelResolver,
    ) {
        let unit = ui.unit();
        let simulation = &game.simulation;
        let key_of = |item: &Item| simulation.definitions().item(&item.name).filter(|kind| kind.kind == ItemKind::Key);
        for (place, key) in (0..).zip(simulation.inventory().items().filter_map(key_of)) {
            let x = panel.x + place * SLOT_WIDTH * unit;
            let slot = Area::new(x, panel.y - (SLOT_HEIGHT + 2) * unit, SLOT_WIDTH * unit, SLOT_HEIGHT * unit);
            HudImage::SLOT.paint(painter, game.world.assets(), slot, Color::WHITE);
            self.paint_icon(painter, slot.inset(3 * unit, 3 * unit), key, game, resolver);
        }
    }

    /// In a column over a panel, each with the seconds that it has left.
    pub(super) fn paint_powerups(
        &mut self,
        painter: &mut Painter2d,
        ui: UiCanvas,
        panel: Area,
        game: &Game,
        resolver: &ModelResolver,
    ) {
        const WIDTH: i32 = 56;
        let unit = ui.unit();
        let assets = game.world.assets();
        for (place, powerup) in (1..).zip(game.simulation.powerups()) {
            let y = panel.y - place * (SLOT_HEIGHT + 2) * unit;
            let row = Area::new(panel.right() - WIDTH * unit, y, WIDTH * unit, SLOT_HEIGHT * unit);
            HudImage::PANEL.paint(painter, assets, row, Color::WHITE);
            let inside = row.inset(5 * unit, 3 * unit);
            self.paint_icon(painter, Area { width: inside.height, ..inside }, powerup.item, game, resolver);
            let seconds = powerup.seconds_left;
            let colour = if is_blinking(seconds) { DANGER } else { TEXT };
            paint_number(painter, assets, seconds.ceil() as u32, inside.inset(0, unit), Align::Right, colour);
        }
    }
}
