//! The foot of the HUD: pools on the left, the hotbar in the middle, and the weapon on the right.

use ozone_engine::{
    assets::Assets,
    sim::{Gauge, HOTBAR_SLOTS, HeldView, Magazine, PlayerStats, Simulation},
};
use raylib::prelude::{Color, RaylibDraw};

use super::{Hud, HudImage, art::paint_number, icon};
use crate::{
    game::Game,
    scene::ModelResolver,
    screen::Painter2d,
    text::{display_name, text},
    ui::{ACCENT, Align, Area, DANGER, DIM, GOOD, TEXT, TRACK, UiCanvas, faded},
};

const SLOT_WIDTH: i32 = 30;
const PANEL_WIDTH: i32 = 104;
const PANEL_HEIGHT: i32 = 46;
const MARGIN: i32 = 6;
const ARMOUR: Color = Color::new(130, 190, 255, 255);

fn share(gauge: Gauge) -> f64 {
    f64::from(gauge.value / gauge.max)
}

impl Hud {
    /// Returns where its top is.
    pub(super) fn paint_status(
        &mut self,
        painter: &mut Painter2d,
        ui: UiCanvas,
        game: &Game,
        resolver: &ModelResolver,
    ) -> i32 {
        let unit = ui.unit();
        let simulation = &game.simulation;
        let assets = game.world.assets();
        let width = SLOT_WIDTH * HOTBAR_SLOTS as i32 * unit;
        let hotbar = Area::new((ui.size.x - width) / 2, ui.size.y - (MARGIN + 27) * unit, width, 24 * unit);
        self.paint_hotbar(painter, ui, hotbar, game, resolver);
        let stats = simulation.player_stats();
        let experience = Area { y: hotbar.bottom() + unit, height: 2 * unit, ..hotbar.inset(unit, 0) };
        experience.gauge(painter, f64::from(stats.xp) / f64::from(stats.xp_needed()), ACCENT);

        let is_narrow = hotbar.x < (PANEL_WIDTH + 2 * MARGIN) * unit;
        let top = if is_narrow { hotbar.y - 2 * unit } else { ui.size.y - MARGIN * unit } - PANEL_HEIGHT * unit;
        let left = Area::new(MARGIN * unit, top, PANEL_WIDTH * unit, PANEL_HEIGHT * unit);
        let right = Area { x: ui.size.x - left.right(), ..left };
        [left, right].into_iter().for_each(|panel| HudImage::PANEL.paint(painter, assets, panel, Color::WHITE));
        paint_pools(painter, ui, assets, left.inset(7 * unit, 4 * unit), simulation);
        paint_hand(painter, ui, assets, right.inset(7 * unit, 4 * unit), simulation.held(), stats);
        top
    }

    fn paint_hotbar(
        &mut self,
        painter: &mut Painter2d,
        ui: UiCanvas,
        bar: Area,
        game: &Game,
        resolver: &ModelResolver,
    ) {
        let unit = ui.unit();
        let simulation = &game.simulation;
        let assets = game.world.assets();
        let small = UiCanvas { font: 10 * (unit / 2).max(1), ..ui };
        for (index, item) in (0..).zip(&simulation.inventory().hotbar) {
            let slot = Area { x: bar.x + index * SLOT_WIDTH * unit, width: SLOT_WIDTH * unit, ..bar };
            let is_held = index == i32::from(simulation.inventory().selected);
            let frame = if is_held { HudImage::CHOSEN_SLOT } else { HudImage::SLOT };
            frame.paint(painter, assets, slot, faded(Color::WHITE, if is_held || item.is_some() { 1.0 } else { 0.45 }));
            let corner = Area { height: small.font, ..slot.inset(4 * unit, 3 * unit) };
            if let Some((item, kind)) =
                item.as_ref().and_then(|item| Some((item, simulation.definitions().item(&item.name)?)))
            {
                let own = kind.icon.as_ref().map(|path| assets.image(path)).filter(|image| !image.is_placeholder());
                let picture = own.as_ref().map(|image| &*image.asset).unwrap_or_else(|| {
                    let model = resolver.item(assets, kind, &kind.model_at(simulation.player_stats().level).path);
                    self.icons.entry(model.stamp()).or_insert_with(|| icon::portrait(&model))
                });
                icon::paint(painter, picture, Area { y: slot.y + 5 * unit, ..slot.inset(3 * unit, 4 * unit) });
                if item.count > 1 {
                    small.write(painter, &text!("x{}", item.count), corner, Align::Right, TEXT);
                }
            }
            small.write(painter, &text!("{}", index + 1), corner, Align::Left, if item.is_some() { TEXT } else { DIM });
        }
    }
}

/// Rows of a panel, in units from its top.
fn band(ui: UiCanvas, panel: Area, top: i32, height: i32) -> Area {
    Area { y: panel.y + top * ui.unit(), height: height * ui.unit(), ..panel }
}

/// A square of this many units at the left of a row.
fn square(ui: UiCanvas, row: Area, side: i32) -> Area {
    Area { width: side * ui.unit(), ..row.inset(0, (row.height - side * ui.unit()) / 2) }
}

fn paint_pools(painter: &mut Painter2d, ui: UiCanvas, assets: &Assets, panel: Area, simulation: &Simulation) {
    let stats = simulation.player_stats();
    let unit = ui.unit();
    let colour = if share(stats.health) <= 0.25 {
        DANGER
    } else if share(stats.health) <= 0.5 {
        ACCENT
    } else {
        GOOD
    };
    let row = band(ui, panel, 2, 22);
    HudImage::HEALTH.paint(painter, assets, square(ui, row, 16), Color::WHITE);
    paint_number(painter, assets, stats.health.value.ceil() as u32, row.inset(16 * unit, 0), Align::Left, colour);
    let lives = simulation.rules().lives.unwrap_or(0);
    for life in 0..lives {
        let heart = Area::new(panel.right() - 9 * (life as i32 + 1) * unit, panel.y + 2 * unit, 9 * unit, 9 * unit);
        HudImage::LIFE.paint(painter, assets, heart, if life + stats.deaths < lives { Color::WHITE } else { TRACK });
    }
    if simulation.defense() > 0.0 {
        let row = band(ui, panel, 13, 11);
        let width = paint_number(painter, assets, simulation.defense().round() as u32, row, Align::Right, ARMOUR);
        HudImage::ARMOUR.paint(
            painter,
            assets,
            square(ui, Area { x: row.right() - width - 11 * unit, ..row }, 11),
            Color::WHITE,
        );
    }
    paint_gauge(painter, band(ui, panel, 26, 5), share(stats.health), colour);
    let lesser = [
        (stats.stamina, ACCENT),
        (stats.mana, Color::new(80, 130, 255, 255)),
        (stats.energy, Color::new(190, 110, 240, 255)),
    ];
    for (index, (gauge, colour)) in (0..).zip(lesser) {
        paint_gauge(
            painter,
            Area { x: panel.x + index * 31 * unit, width: 28 * unit, ..band(ui, panel, 33, 3) },
            share(gauge),
            colour,
        );
    }
}

/// Shaded like a tube.
fn paint_gauge(painter: &mut Painter2d, bar: Area, share: f64, colour: Color) {
    bar.gauge(painter, share, colour);
    painter.draw_rectangle_gradient_v(bar.x, bar.y, bar.width, bar.height, Color::BLANK, faded(Color::BLACK, 0.55));
}

fn paint_hand(
    painter: &mut Painter2d,
    ui: UiCanvas,
    assets: &Assets,
    panel: Area,
    held: Option<HeldView>,
    stats: &PlayerStats,
) {
    let title = held.as_ref().map_or("Unarmed".into(), |held| display_name(&held.item.title));
    ui.write(painter, &title, band(ui, panel, 1, 10), Align::Right, if held.is_some() { TEXT } else { DIM });
    ui.write(painter, &text!("Lv {}", stats.level), band(ui, panel, 21, 10), Align::Left, ACCENT);
    let Some(HeldView { magazine: Some(Magazine { rounds, size: magazine }), reload, .. }) = held else { return };
    let colour = if rounds == 0 { DANGER } else { TEXT };
    let size = text!("/{magazine}");
    ui.write(painter, &size, band(ui, panel, 21, 10), Align::Right, DIM);
    let before = Area { width: panel.width - painter.measure(&size, ui.font) - ui.unit(), ..band(ui, panel, 11, 22) };
    let width = paint_number(painter, assets, rounds, before, Align::Right, colour);
    HudImage::ROUNDS.paint(
        painter,
        assets,
        square(ui, Area { x: before.right() - width - 15 * ui.unit(), ..before }, 14),
        Color::WHITE,
    );
    let (filled, colour) = reload.map_or((f64::from(rounds) / f64::from(magazine), TEXT), |reload| (reload, ACCENT));
    paint_gauge(painter, band(ui, panel, 33, 3), filled, colour);
}
