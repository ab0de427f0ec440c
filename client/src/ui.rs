//! The canvas as 2D drawing sees it: its scale, its colours, and text and boxes on it.

use glam::{IVec2, UVec2};
use raylib::prelude::{Color, RaylibDraw, Rectangle};
use smallvec::SmallVec;

use crate::{
    config::{Config, table},
    screen::Painter2d,
    text::Text,
};

pub const TEXT: Color = Color::new(236, 232, 220, 255);
pub const DIM: Color = Color::new(160, 168, 176, 255);
pub const FAINT: Color = Color::new(96, 102, 114, 255);
pub const ACCENT: Color = Color::new(255, 200, 90, 255);
pub const CAUTION: Color = Color::new(255, 210, 80, 255);
pub const DANGER: Color = Color::new(255, 100, 90, 255);
pub const GOOD: Color = Color::new(120, 230, 130, 255);
pub const PANEL: Color = Color::new(10, 13, 18, 200);
pub const TRACK: Color = Color::new(44, 49, 60, 230);

/// The same colour with a share of its opacity.
pub fn faded(colour: Color, share: f64) -> Color {
    Color { a: (f64::from(colour.a) * share.clamp(0.0, 1.0)) as u8, ..colour }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Area {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Area {
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width, height }
    }

    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub fn contains(self, point: IVec2) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    pub fn inset(self, x: i32, y: i32) -> Self {
        Self::new(self.x + x, self.y + y, self.width - 2 * x, self.height - 2 * y)
    }

    pub fn fill(self, painter: &mut Painter2d, colour: Color) {
        painter.draw_rectangle(self.x, self.y, self.width, self.height, colour);
    }

    pub fn outline(self, painter: &mut Painter2d, thickness: i32, colour: Color) {
        let bar = Self { height: thickness, ..self };
        let post = Self { width: thickness, ..self };
        for side in
            [bar, post, Self { y: self.bottom() - thickness, ..bar }, Self { x: self.right() - thickness, ..post }]
        {
            side.fill(painter, colour);
        }
    }

    /// A bar that is filled from the left.
    pub fn gauge(self, painter: &mut Painter2d, share: f64, colour: Color) {
        self.fill(painter, TRACK);
        Self { width: (f64::from(self.width) * share.clamp(0.0, 1.0)).ceil() as i32, ..self }.fill(painter, colour);
    }
}

impl From<Area> for Rectangle {
    fn from(Area { x, y, width, height }: Area) -> Self {
        Self::new(x as f32, y as f32, width as f32, height as f32)
    }
}

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// The canvas, and the size of text on it.
#[derive(Clone, Copy)]
pub struct UiCanvas {
    pub size: IVec2,
    /// A multiple of the font's own 10 pixels, which keeps it sharp.
    pub font: i32,
}

impl UiCanvas {
    /// It is never under 320 by 180 units, unless the canvas has fewer pixels than that.
    pub fn new(size: UVec2, config: &Config) -> Self {
        let height = f64::from(size.y.min(size.x * 9 / 16));
        let unit = (height / 360.0 * config.get(table::UI_SCALE)).round().min(height / 180.0).max(1.0) as i32;
        Self { size: size.as_ivec2(), font: 10 * unit }
    }

    /// One pixel of the font.
    pub fn unit(&self) -> i32 {
        self.font / 10
    }

    pub fn line(&self) -> i32 {
        self.font * 11 / 10
    }

    pub fn whole(&self) -> Area {
        Area::new(0, 0, self.size.x, self.size.y)
    }

    pub fn enlarged(self, times: i32) -> Self {
        Self { font: self.font * times, ..self }
    }

    /// With the next smaller font, if there is one.
    pub fn smaller(self) -> Self {
        Self { font: (self.font - 10).max(10), ..self }
    }

    /// Breaks text at spaces, or within a word that is too long, into lines that fit.
    pub fn wrap<'a>(&self, painter: &Painter2d, mut text: &'a str, width: i32) -> SmallVec<[&'a str; 4]> {
        let mut lines = SmallVec::new();
        while !text.is_empty() {
            // No glyph is narrower than a tenth of the font's size.
            let ends =
                text.char_indices().map(|(at, c)| at + c.len_utf8()).take((width * 10 / self.font).max(1) as usize);
            let ends: SmallVec<[usize; 128]> = ends.collect();
            let end =
                ends[ends.partition_point(|end| painter.measure(&text[..*end], self.font) <= width).saturating_sub(1)];
            let end = if end == text.len() { end } else { text[..end].rfind(' ').map_or(end, |space| space + 1) };
            lines.push(&text[..end]);
            text = &text[end..];
        }
        lines
    }

    /// One line with a shadow, half way down the area and cut to its width.
    pub fn write(&self, painter: &mut Painter2d, text: &str, area: Area, align: Align, colour: Color) {
        let mut text: Text = text.chars().filter(|c| !c.is_control()).take(300).collect();
        if painter.measure(&text, self.font) > area.width {
            while text.pop().is_some() && painter.measure(&text, self.font) > area.width - self.font / 2 {}
            text.push_str("..");
        }
        let x = area.x + (area.width - painter.measure(&text, self.font)) * align as i32 / 2;
        let y = area.y + (area.height - self.font) / 2;
        let shadow = self.unit();
        painter.write(&text, x + shadow, y + shadow, self.font, Color::new(0, 0, 0, colour.a));
        painter.write(&text, x, y, self.font, colour);
    }

    /// The same on a dark strip, so that it can be read over a bright world.
    pub fn caption(&self, painter: &mut Painter2d, text: &str, area: Area, align: Align, colour: Color) {
        let width = painter.measure(text, self.font).min(area.width);
        let strip = Area { x: area.x + (area.width - width) * align as i32 / 2, width, ..area };
        strip.inset(-3 * self.unit(), 0).fill(painter, faded(PANEL, 0.7 * f64::from(colour.a) / 255.0));
        self.write(painter, text, area, align, colour);
    }

    pub fn centred(&self, painter: &mut Painter2d, text: &str, y: i32, colour: Color) {
        self.write(painter, text, Area::new(0, y, self.size.x, self.font), Align::Centre, colour);
    }
}
