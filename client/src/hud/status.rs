//! The foot of the HUD: pools on the left, the hotbar in the middle, and the weapon on the right.

use ozone_engine::{
    assets::Assets,
    sim::{Gauge, HOTBAR_SLOTS, HeldView, Hero, Simulation},
};
use raylib::prelude::{Color, RaylibDraw};

use super::{Art, Hud, art::paint_number, icon};
use crate::{
    game::Game,
    page::{ACCENT, Align, Area, DANGER, DIM, GOOD, INK, Page, TROUGH, faded},
    scene::Wardrobe,
    screen::Pen,
    text::{spoken, text},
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
    pub(super) fn paint_status(&mut self, pen: &mut Pen, page: Page, game: &Game, wardrobe: &Wardrobe) -> i32 {
        let (unit, simulation, assets) = (page.unit(), &game.simulation, game.world.assets());
        let width = SLOT_WIDTH * HOTBAR_SLOTS as i32 * unit;
        let hotbar = Area::new((page.size.x - width) / 2, page.size.y - (MARGIN + 27) * unit, width, 24 * unit);
        self.paint_hotbar(pen, page, hotbar, game, wardrobe);
        let hero = simulation.hero();
        let experience = Area { y: hotbar.bottom() + unit, height: 2 * unit, ..hotbar.inset(unit, 0) };
        experience.gauge(pen, f64::from(hero.xp) / f64::from(hero.xp_needed()), ACCENT);

        let is_narrow = hotbar.x < (PANEL_WIDTH + 2 * MARGIN) * unit;
        let top = if is_narrow { hotbar.y - 2 * unit } else { page.size.y - MARGIN * unit } - PANEL_HEIGHT * unit;
        let left = Area::new(MARGIN * unit, top, PANEL_WIDTH * unit, PANEL_HEIGHT * unit);
        let right = Area { x: page.size.x - left.right(), ..left };
        [left, right].into_iter().for_each(|panel| Art::PANEL.paint(pen, assets, panel, Color::WHITE));
        paint_pools(pen, page, assets, left.inset(7 * unit, 4 * unit), simulation);
        paint_hand(pen, page, assets, right.inset(7 * unit, 4 * unit), simulation.held(), hero);
        top
    }

    fn paint_hotbar(&mut self, pen: &mut Pen, page: Page, bar: Area, game: &Game, wardrobe: &Wardrobe) {
        let (unit, simulation, assets) = (page.unit(), &game.simulation, game.world.assets());
        let small = Page { font: 10 * (unit / 2).max(1), ..page };
        for (index, item) in (0..).zip(&simulation.inventory().hotbar) {
            let slot = Area { x: bar.x + index * SLOT_WIDTH * unit, width: SLOT_WIDTH * unit, ..bar };
            let is_held = index == i32::from(simulation.inventory().selected);
            let frame = if is_held { Art::CHOSEN_SLOT } else { Art::SLOT };
            frame.paint(pen, assets, slot, faded(Color::WHITE, if is_held || item.is_some() { 1.0 } else { 0.45 }));
            let corner = Area { height: small.font, ..slot.inset(4 * unit, 3 * unit) };
            if let Some((item, kind)) =
                item.as_ref().and_then(|item| Some((item, simulation.stock().item(&item.name)?)))
            {
                let own = kind.icon.as_ref().map(|path| assets.image(path)).filter(|image| !image.is_placeholder());
                let picture = own.as_ref().map(|image| &*image.asset).unwrap_or_else(|| {
                    let model = wardrobe.item(assets, kind, &kind.look_at(simulation.hero().level).model);
                    self.icons.entry(model.stamp()).or_insert_with(|| icon::portrait(&model))
                });
                icon::paint(pen, picture, Area { y: slot.y + 5 * unit, ..slot.inset(3 * unit, 4 * unit) });
                if item.count > 1 {
                    small.write(pen, &text!("x{}", item.count), corner, Align::Right, INK);
                }
            }
            small.write(pen, &text!("{}", index + 1), corner, Align::Left, if item.is_some() { INK } else { DIM });
        }
    }
}

/// Rows of a panel, in units from its top.
fn band(page: Page, panel: Area, top: i32, height: i32) -> Area {
    Area { y: panel.y + top * page.unit(), height: height * page.unit(), ..panel }
}

/// A square of this many units at the left of a row.
fn square(page: Page, row: Area, side: i32) -> Area {
    Area { width: side * page.unit(), ..row.inset(0, (row.height - side * page.unit()) / 2) }
}

fn paint_pools(pen: &mut Pen, page: Page, assets: &Assets, panel: Area, simulation: &Simulation) {
    let (hero, unit) = (simulation.hero(), page.unit());
    let colour = if share(hero.health) <= 0.25 {
        DANGER
    } else if share(hero.health) <= 0.5 {
        ACCENT
    } else {
        GOOD
    };
    let row = band(page, panel, 2, 22);
    Art::HEALTH.paint(pen, assets, square(page, row, 16), Color::WHITE);
    paint_number(pen, assets, hero.health.value.ceil() as u32, row.inset(16 * unit, 0), Align::Left, colour);
    for life in 0..Hero::LIVES {
        let heart = Area::new(panel.right() - 9 * (life as i32 + 1) * unit, panel.y + 2 * unit, 9 * unit, 9 * unit);
        Art::LIFE.paint(pen, assets, heart, if life + hero.deaths < Hero::LIVES { Color::WHITE } else { TROUGH });
    }
    if simulation.defense() > 0.0 {
        let row = band(page, panel, 13, 11);
        let width = paint_number(pen, assets, simulation.defense().round() as u32, row, Align::Right, ARMOUR);
        Art::ARMOUR.paint(
            pen,
            assets,
            square(page, Area { x: row.right() - width - 11 * unit, ..row }, 11),
            Color::WHITE,
        );
    }
    paint_gauge(pen, band(page, panel, 26, 5), share(hero.health), colour);
    let lesser = [
        (hero.stamina, ACCENT),
        (hero.mana, Color::new(80, 130, 255, 255)),
        (hero.energy, Color::new(190, 110, 240, 255)),
    ];
    for (index, (gauge, colour)) in (0..).zip(lesser) {
        paint_gauge(
            pen,
            Area { x: panel.x + index * 31 * unit, width: 28 * unit, ..band(page, panel, 33, 3) },
            share(gauge),
            colour,
        );
    }
}

/// Shaded like a tube.
fn paint_gauge(pen: &mut Pen, bar: Area, share: f64, colour: Color) {
    bar.gauge(pen, share, colour);
    pen.draw_rectangle_gradient_v(bar.x, bar.y, bar.width, bar.height, Color::BLANK, faded(Color::BLACK, 0.55));
}

fn paint_hand(pen: &mut Pen, page: Page, assets: &Assets, panel: Area, held: Option<HeldView>, hero: &Hero) {
    let title = held.as_ref().map_or("Unarmed".into(), |held| spoken(&held.item.title));
    page.write(pen, &title, band(page, panel, 1, 10), Align::Right, if held.is_some() { INK } else { DIM });
    page.write(pen, &text!("Lv {}", hero.level), band(page, panel, 21, 10), Align::Left, ACCENT);
    let Some(HeldView { rounds: Some((rounds, magazine)), reload, .. }) = held else { return };
    let (colour, size) = (if rounds == 0 { DANGER } else { INK }, text!("/{magazine}"));
    page.write(pen, &size, band(page, panel, 21, 10), Align::Right, DIM);
    let before = Area { width: panel.width - pen.measure(&size, page.font) - page.unit(), ..band(page, panel, 11, 22) };
    let width = paint_number(pen, assets, rounds, before, Align::Right, colour);
    Art::ROUNDS.paint(
        pen,
        assets,
        square(page, Area { x: before.right() - width - 15 * page.unit(), ..before }, 14),
        Color::WHITE,
    );
    let (filled, colour) = reload.map_or((f64::from(rounds) / f64::from(magazine), INK), |reload| (reload, ACCENT));
    paint_gauge(pen, band(page, panel, 33, 3), filled, colour);
}
