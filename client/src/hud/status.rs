//! The foot of the HUD: health on the left, the hotbar in the middle, and the weapon on the right. It shows only what
//! the rule set uses.

use ozone_engine::{
    assets::Assets,
    sim::{AmmoView, Gauge, HeldView, Magazine, Simulation},
};
use raylib::prelude::{Color, RaylibDraw};

use super::{
    Hud, HudImage,
    art::paint_number,
    items::{SLOT_HEIGHT, SLOT_WIDTH, shown_slots},
};
use crate::{
    game::Game,
    scene::ModelResolver,
    screen::Painter2d,
    text::{display_name, text},
    ui::{ACCENT, Align, Area, DANGER, DIM, FAINT, GOOD, TEXT, TRACK, UiCanvas, faded},
};

const PANEL_WIDTH: i32 = 104;
const PANEL_HEIGHT: i32 = 46;
/// Of a panel that holds one number and its gauge.
const METER_WIDTH: i32 = 78;
const METER_HEIGHT: i32 = 38;
const MARGIN: i32 = 6;
const ARMOUR: Color = Color::new(130, 190, 255, 255);
/// The armour that fills its gauge.
const FULL_ARMOUR: f32 = 200.0;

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
        let rules = &simulation.rules().combat;
        let assets = game.world.assets();
        let width = SLOT_WIDTH * shown_slots(simulation).count() as i32 * unit;
        let rise = MARGIN + SLOT_HEIGHT + if rules.has_levels { 3 } else { 0 };
        let hotbar = Area::new((ui.size.x - width) / 2, ui.size.y - rise * unit, width, SLOT_HEIGHT * unit);
        self.paint_hotbar(painter, ui, hotbar, game, resolver);
        if rules.has_levels {
            let stats = simulation.player_stats();
            let experience = Area { y: hotbar.bottom() + unit, height: 2 * unit, ..hotbar.inset(unit, 0) };
            experience.gauge(painter, f64::from(stats.xp) / f64::from(stats.xp_needed()), ACCENT);
        }

        let has_meters = !rules.shows_pools && simulation.rules().lives.is_none();
        let left_width = if has_meters { 2 * METER_WIDTH + 2 } else { PANEL_WIDTH };
        let is_narrow = hotbar.x < (left_width + 2 * MARGIN) * unit;
        let bottom = if is_narrow { hotbar.y - 2 * unit } else { ui.size.y - MARGIN * unit };
        let panel = |x, width, height| Area::new(x, bottom - height * unit, width * unit, height * unit);
        let left = panel(MARGIN * unit, left_width, if has_meters { METER_HEIGHT } else { PANEL_HEIGHT });
        let right = panel(ui.size.x - (MARGIN + PANEL_WIDTH) * unit, PANEL_WIDTH, PANEL_HEIGHT);
        if has_meters {
            paint_meters(painter, ui, assets, left, simulation);
        } else {
            HudImage::PANEL.paint(painter, assets, left, Color::WHITE);
            paint_pools(painter, ui, assets, left.inset(7 * unit, 4 * unit), simulation);
        }
        HudImage::PANEL.paint(painter, assets, right, Color::WHITE);
        paint_hand(painter, ui, assets, right.inset(7 * unit, 4 * unit), simulation);
        if !rules.has_backpack {
            self.paint_keys(painter, ui, left, game, resolver);
        }
        self.paint_powerups(painter, ui, right, game, resolver);
        right.y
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

fn health_colour(health: Gauge) -> Color {
    match share(health) {
        ..=0.25 => DANGER,
        ..=0.5 => ACCENT,
        ..=1.0 => GOOD,
        _ => TEXT,
    }
}

/// Both kinds: what is worn, and what wears out.
fn armour_of(simulation: &Simulation) -> f32 {
    simulation.defense().round() + simulation.player_stats().armor.points.ceil()
}

/// Health and armour side by side, under rules that have nothing else to show there.
fn paint_meters(painter: &mut Painter2d, ui: UiCanvas, assets: &Assets, area: Area, simulation: &Simulation) {
    let unit = ui.unit();
    let health = simulation.player_stats().health;
    let armour = Gauge { value: armour_of(simulation), max: FULL_ARMOUR };
    let width = METER_WIDTH * unit;
    for (x, symbol, gauge, colour) in [
        (area.x, HudImage::HEALTH, health, health_colour(health)),
        (area.right() - width, HudImage::ARMOUR, armour, if armour.value > 0.0 { ARMOUR } else { FAINT }),
    ] {
        let panel = Area { x, width, ..area };
        HudImage::PANEL.paint(painter, assets, panel, Color::WHITE);
        let inside = panel.inset(7 * unit, 4 * unit);
        let row = band(ui, inside, 2, 22);
        symbol.paint(painter, assets, square(ui, row, 16), Color::WHITE);
        paint_number(painter, assets, gauge.value.ceil() as u32, row, Align::Right, colour);
        paint_gauge(painter, band(ui, inside, 25, 3), share(gauge), colour);
    }
}

fn paint_pools(painter: &mut Painter2d, ui: UiCanvas, assets: &Assets, panel: Area, simulation: &Simulation) {
    let stats = simulation.player_stats();
    let unit = ui.unit();
    let colour = health_colour(stats.health);
    let row = band(ui, panel, 2, 22);
    HudImage::HEALTH.paint(painter, assets, square(ui, row, 16), Color::WHITE);
    paint_number(painter, assets, stats.health.value.ceil() as u32, row.inset(16 * unit, 0), Align::Left, colour);
    let lives = simulation.rules().lives.unwrap_or(0);
    for life in 0..lives {
        let heart = Area::new(panel.right() - 9 * (life as i32 + 1) * unit, panel.y + 2 * unit, 9 * unit, 9 * unit);
        HudImage::LIFE.paint(painter, assets, heart, if life + stats.deaths < lives { Color::WHITE } else { TRACK });
    }
    if armour_of(simulation) > 0.0 {
        let row = band(ui, panel, 13, 11);
        let width = paint_number(painter, assets, armour_of(simulation) as u32, row, Align::Right, ARMOUR);
        HudImage::ARMOUR.paint(
            painter,
            assets,
            square(ui, Area { x: row.right() - width - 11 * unit, ..row }, 11),
            Color::WHITE,
        );
    }
    paint_gauge(painter, band(ui, panel, 26, 5), share(stats.health), colour);
    if !simulation.rules().combat.shows_pools {
        return;
    }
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

fn paint_hand(painter: &mut Painter2d, ui: UiCanvas, assets: &Assets, panel: Area, simulation: &Simulation) {
    let held = simulation.held();
    let title = held.as_ref().map_or("Unarmed".into(), |held| display_name(&held.item.title));
    ui.write(painter, &title, band(ui, panel, 1, 10), Align::Right, if held.is_some() { TEXT } else { DIM });
    if simulation.rules().combat.has_levels {
        let level = text!("Lv {}", simulation.player_stats().level);
        ui.write(painter, &level, band(ui, panel, 21, 10), Align::Left, ACCENT);
    }
    let Some(HeldView { item, magazine, reload, .. }) = held else { return };
    // The rounds that can be fired, what they are a share of, and the small number after them.
    let (rounds, most, beside) = match (magazine, simulation.ammo_for(item)) {
        (Some(Magazine { rounds, size }), ammo) => (rounds, size, ammo.map_or(size, |ammo| ammo.amount)),
        (None, Some(AmmoView { amount, limit, .. })) => (amount, limit, limit),
        (None, None) => return,
    };
    let colour = if rounds == 0 { DANGER } else { TEXT };
    let beside = text!("/{beside}");
    ui.write(painter, &beside, band(ui, panel, 21, 10), Align::Right, DIM);
    let before = Area { width: panel.width - painter.measure(&beside, ui.font) - ui.unit(), ..band(ui, panel, 11, 22) };
    let width = paint_number(painter, assets, rounds, before, Align::Right, colour);
    HudImage::ROUNDS.paint(
        painter,
        assets,
        square(ui, Area { x: before.right() - width - 15 * ui.unit(), ..before }, 14),
        Color::WHITE,
    );
    let (filled, colour) = reload.map_or((f64::from(rounds) / f64::from(most), TEXT), |reload| (reload, ACCENT));
    paint_gauge(painter, band(ui, panel, 33, 3), filled, colour);
}
