//! The pictures that the HUD and the title are made of. A data root can replace them.

use ozone_engine::assets::Assets;
use raylib::prelude::Color;

use crate::{
    screen::Painter2d,
    text::text,
    ui::{Align, Area},
};

/// One of the cells that lie side by side in a picture.
#[derive(Clone, Copy)]
pub struct HudImage {
    path: &'static str,
    cell: u32,
    cells: u32,
}

impl HudImage {
    pub const LOGO: Self = Self { path: "GameData/Tex/Hud/logo.png", cell: 0, cells: 1 };
    pub const PANEL: Self = Self { path: "GameData/Tex/Hud/panel.png", cell: 0, cells: 1 };
    pub const SLOT: Self = Self { path: "GameData/Tex/Hud/slots.png", cell: 0, cells: 2 };
    pub const CHOSEN_SLOT: Self = Self { cell: 1, ..Self::SLOT };
    pub const HEALTH: Self = Self { path: "GameData/Tex/Hud/symbols.png", cell: 0, cells: 4 };
    pub const ARMOUR: Self = Self { cell: 1, ..Self::HEALTH };
    pub const ROUNDS: Self = Self { cell: 2, ..Self::HEALTH };
    pub const LIFE: Self = Self { cell: 3, ..Self::HEALTH };

    pub fn paint(self, painter: &mut Painter2d, assets: &Assets, area: Area, tint: Color) {
        painter.draw_cell(&assets.image(self.path).asset, [self.cell, self.cells], area.into(), tint);
    }
}

/// In large digits as tall as the area. Returns how wide they are.
pub fn paint_number(
    painter: &mut Painter2d,
    assets: &Assets,
    number: u32,
    area: Area,
    align: Align,
    tint: Color,
) -> i32 {
    let digits = text!("{number}");
    let width = area.height * 13 / 20;
    let whole = width * digits.len() as i32;
    for (place, cell) in (0..).zip(digits.chars().filter_map(|digit| digit.to_digit(10))) {
        let x = area.x + (area.width - whole) * align as i32 / 2 + place * width;
        HudImage { path: "GameData/Tex/Hud/digits.png", cell, cells: 10 }.paint(
            painter,
            assets,
            Area { x, width, ..area },
            tint,
        );
    }
    whole
}
