//! The foot of the HUD: pools on the left, the hotbar in the middle, and the weapon on the right.

use ozone_engine::sim::{Gauge, HOTBAR_SLOTS, HeldView, Hero, Simulation};
use raylib::prelude::Color;

use super::Hud;
use crate::{
    game::Game,
    page::{ACCENT, Align, Area, DANGER, DIM, GOOD, INK, PANEL, Page, TROUGH, faded, spoken},
    scene::Wardrobe,
    screen::Pen,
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
        let (unit, simulation) = (page.unit(), &game.simulation);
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
        [left, right].into_iter().for_each(|panel| panel.fill(pen, faded(PANEL, 0.8)));
        paint_pools(pen, page, left.inset(5 * unit, 3 * unit), simulation);
        paint_hand(pen, page, right.inset(5 * unit, 3 * unit), simulation.held(), hero);
        top
    }

    fn paint_hotbar(&mut self, pen: &mut Pen, page: Page, bar: Area, game: &Game, wardrobe: &Wardrobe) {
        let (unit, simulation) = (page.unit(), &game.simulation);
        let small = Page { font: 10 * (unit / 2).max(1), ..page };
        for (index, item) in (0..).zip(&simulation.inventory().hotbar) {
            let slot = Area { x: bar.x + index * SLOT_WIDTH * unit, width: SLOT_WIDTH * unit, ..bar }.inset(unit, 0);
            let is_held = index == i32::from(simulation.inventory().selected);
            slot.fill(pen, faded(PANEL, if item.is_some() { 1.0 } else { 0.5 }));
            slot.outline(pen, unit, if is_held { ACCENT } else { faded(TROUGH, 0.8) });
            let corner = Area { height: small.font, ..slot.inset(2 * unit, 2 * unit) };
            if let Some((item, kind)) =
                item.as_ref().and_then(|item| Some((item, simulation.stock().item(&item.name)?)))
            {
                let assets = game.world.assets();
                let image = kind.icon.as_ref().map(|path| assets.image(path)).filter(|image| !image.is_placeholder());
                let icon = match image.map(|image| image.asset) {
                    Some(image) => self.icons.entry(image.stamp()).or_insert_with(|| super::Icon::of_image(&image)),
                    None => {
                        let model = wardrobe.item(assets, kind, kind.look_at(simulation.hero().level));
                        self.icons.entry(model.stamp()).or_insert_with(|| super::Icon::of(&model))
                    }
                };
                icon.paint(pen, Area { y: slot.y + 5 * unit, ..slot.inset(2 * unit, 4 * unit) });
                if item.count > 1 {
                    small.write(pen, &format!("x{}", item.count), corner, Align::Right, INK);
                }
            }
            small.write(pen, &(index + 1).to_string(), corner, Align::Left, if item.is_some() { INK } else { DIM });
        }
    }
}

/// Rows of a panel, in units from its top.
fn band(page: Page, panel: Area, top: i32, height: i32) -> Area {
    Area { y: panel.y + top * page.unit(), height: height * page.unit(), ..panel }
}

fn paint_pools(pen: &mut Pen, page: Page, panel: Area, simulation: &Simulation) {
    let (hero, unit) = (simulation.hero(), page.unit());
    let colour = if share(hero.health) <= 0.25 {
        DANGER
    } else if share(hero.health) <= 0.5 {
        ACCENT
    } else {
        GOOD
    };
    page.write(pen, "Health", band(page, panel, 0, 10), Align::Left, INK);
    page.enlarged(2).write(pen, &hero.health.value.ceil().to_string(), band(page, panel, 10, 20), Align::Left, colour);
    for life in 0..Hero::LIVES {
        let pip = Area::new(panel.right() - (6 + 8 * life as i32) * unit, panel.y + 2 * unit, 6 * unit, 6 * unit);
        pip.fill(pen, if life + hero.deaths < Hero::LIVES { DANGER } else { TROUGH });
    }
    if simulation.defense() > 0.0 {
        page.write(pen, &format!("Arm {}", simulation.defense()), band(page, panel, 17, 10), Align::Right, ARMOUR);
    }
    band(page, panel, 30, 4).gauge(pen, share(hero.health), colour);
    let lesser = [
        (hero.stamina, ACCENT),
        (hero.mana, Color::new(80, 130, 255, 255)),
        (hero.energy, Color::new(190, 110, 240, 255)),
    ];
    for (index, (gauge, colour)) in (0..).zip(lesser) {
        Area { x: panel.x + index * 32 * unit, width: 30 * unit, ..band(page, panel, 36, 3) }.gauge(
            pen,
            share(gauge),
            colour,
        );
    }
}

fn paint_hand(pen: &mut Pen, page: Page, panel: Area, held: Option<HeldView>, hero: &Hero) {
    let title = held.as_ref().map_or("Unarmed".into(), |held| spoken(&held.item.title));
    page.write(pen, &title, band(page, panel, 0, 10), Align::Right, if held.is_some() { INK } else { DIM });
    page.write(pen, &format!("Lv {}", hero.level), band(page, panel, 17, 10), Align::Left, ACCENT);
    let Some(HeldView { rounds: Some((rounds, magazine)), reload, .. }) = held else { return };
    let (colour, size) = (if rounds == 0 { DANGER } else { INK }, format!("/{magazine}"));
    page.write(pen, &size, band(page, panel, 17, 10), Align::Right, INK);
    let before =
        Area { width: panel.width - pen.measure(&size, page.font) - 2 * page.unit(), ..band(page, panel, 10, 20) };
    page.enlarged(2).write(pen, &rounds.to_string(), before, Align::Right, colour);
    let (filled, colour) = reload.map_or((f64::from(rounds) / f64::from(magazine), INK), |reload| (reload, ACCENT));
    band(page, panel, 30, 4).gauge(pen, filled, colour);
}
