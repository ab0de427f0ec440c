//! The map of what the player has seen, drawn over the game and turning with the view.

use std::collections::HashMap;

use glam::{DVec2, DVec3};
use ozone_engine::{
    camera::Camera,
    geometry::Aabb,
    sim::ItemKind,
    stamp::Stamp,
    world::{MapCell, MapTile},
};
use raylib::prelude::{Color, RaylibDraw, Vector2};

use crate::{
    game::Game,
    screen::Painter2d,
    text::text,
    ui::{ACCENT, DANGER, DIM, GOOD, TEXT, UiCanvas, faded},
};

/// The world units that the screen's height shows, at each zoom.
const SPANS: [f64; 4] = [60.0, 100.0, 170.0, 280.0];
const FIRST_ZOOM: usize = 1;
/// A floor this far above the feet is another storey, and would hide the player's own.
const NEXT_STOREY: f64 = 4.5;
/// Floors darken down to this far below the feet.
const DEEPEST: f64 = 16.0;
const FLOOR: Color = Color::new(74, 98, 122, 255);
const DEEP_FLOOR: Color = Color::new(20, 27, 38, 255);
const DOOR: Color = Color::new(110, 200, 255, 255);

pub struct Automap {
    pub is_open: bool,
    zoom: usize,
    /// Of this version of the world.
    tiles: HashMap<MapCell, MapTile>,
    world: Option<Stamp>,
    /// Those on the screen. It is kept so that a frame allocates nothing.
    shown_cells: Vec<MapCell>,
}

impl Default for Automap {
    fn default() -> Self {
        Self { is_open: false, zoom: FIRST_ZOOM, tiles: HashMap::new(), world: None, shown_cells: Vec::new() }
    }
}

/// From the world to the screen, on which the player is in the middle and looks up.
struct MapProjection {
    feet: DVec3,
    middle: DVec2,
    /// The world's directions of the screen's right and down, times the pixels in a unit.
    right: DVec2,
    down: DVec2,
}

impl MapProjection {
    fn of(&self, point: DVec3) -> Vector2 {
        let offset = (point - self.feet).truncate();
        let pixel = (self.middle + DVec2::new(offset.dot(self.right), offset.dot(self.down))).as_vec2();
        Vector2::new(pixel.x, pixel.y)
    }
}

/// raylib draws only those that go round one way.
fn paint_triangle(painter: &mut Painter2d, [a, b, c]: [Vector2; 3], colour: Color) {
    let is_clockwise = (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
    if is_clockwise { painter.draw_triangle(a, c, b, colour) } else { painter.draw_triangle(a, b, c, colour) }
}

impl Automap {
    pub fn zoom_out(&mut self, steps: isize) {
        self.zoom = self.zoom.saturating_add_signed(steps).min(SPANS.len() - 1);
    }

    pub fn paint(&mut self, painter: &mut Painter2d, ui: UiCanvas, game: &Game, camera: &Camera) {
        if self.world != Some(game.world.stamp()) {
            self.world = Some(game.world.stamp());
            self.tiles.clear();
        }
        let size = ui.size.as_dvec2();
        let scale = size.y / SPANS[self.zoom];
        // The view's right is level however steeply it looks.
        let right = camera.axes.x_axis.truncate().normalize_or(DVec2::X);
        let feet = game.simulation.player().feet();
        let map = MapProjection { feet, middle: size / 2.0, right: right * scale, down: right.perp() * scale };
        let reach = size.length() / 2.0 / scale;
        let shown = Aabb::around(feet, DVec3::new(reach, reach, f64::MAX));
        let cells = &mut self.shown_cells;
        cells.clear();
        cells.extend(game.explored.cells().filter(|cell| cell.bounds().touches(&shown)));
        for cell in &*cells {
            self.tiles.entry(*cell).or_insert_with(|| cell.tile(&game.world));
        }

        ui.whole().fill(painter, Color::new(4, 6, 10, 215));
        let line = ui.unit() as f32;
        for storey in cells.chunk_by(|a, b| a.bounds().min.z == b.bounds().min.z) {
            let tiles = storey.iter().map(|cell| &self.tiles[cell]);
            for floor in tiles.clone().flat_map(|tile| &tile.floors) {
                let height = floor.centre().z - feet.z;
                let colour =
                    DEEP_FLOOR.lerp(FLOOR, ((height + DEEPEST) / (DEEPEST + NEXT_STOREY)).max(0.0).powi(2) as f32);
                let colour = if height > NEXT_STOREY { faded(FLOOR, 0.2) } else { colour };
                for pair in floor.points[1..].windows(2) {
                    paint_triangle(painter, [floor.points[0], pair[0], pair[1]].map(|point| map.of(point)), colour);
                }
            }
            let is_near = (storey[0].bounds().centre().z - feet.z).abs() < NEXT_STOREY;
            for [from, to] in tiles.flat_map(|tile| &tile.walls) {
                painter.draw_line_ex(map.of(*from), map.of(*to), line, if is_near { TEXT } else { faded(DIM, 0.55) });
            }
        }
        paint_landmarks(painter, ui, game, &map, shown);
        let [x, y] = map.middle.as_vec2().to_array();
        let arrow = [(0.0, -7.0), (-4.5, 5.0), (4.5, 5.0)].map(|(dx, dy)| Vector2::new(x + dx * line, y + dy * line));
        paint_triangle(painter, arrow, ACCENT);
        paint_legend(painter, ui, game);
    }
}

/// Doors, lifts, exits and keys, once the floor beside them has been seen.
fn paint_landmarks(painter: &mut Painter2d, ui: UiCanvas, game: &Game, map: &MapProjection, shown: Aabb) {
    let simulation = &game.simulation;
    let movers =
        simulation.signposted_movers().map(|(bounds, is_locked)| (bounds, if is_locked { DANGER } else { DOOR }));
    let exits = simulation.portals().map(|bounds| (bounds, GOOD));
    let keys = simulation.pickups().filter(|pickup| pickup.item.kind == ItemKind::Key);
    let keys = keys.map(|key| (Aabb::around(key.centre, DVec3::splat(0.7)), ACCENT));
    for (bounds, colour) in movers.chain(exits).chain(keys) {
        if bounds.touches(&shown) && game.explored.has_any_in(bounds.grown(0.5)) {
            let Aabb { min, max } = bounds;
            let corners = [min, min.with_x(max.x), max, min.with_y(max.y), min].map(|corner| map.of(corner));
            corners.windows(2).for_each(|ends| painter.draw_line_ex(ends[0], ends[1], 1.5 * ui.unit() as f32, colour));
        }
    }
}

fn paint_legend(painter: &mut Painter2d, ui: UiCanvas, game: &Game) {
    let tally = game.simulation.tally();
    let lines = [
        (text!("Kills {}/{}", tally.kills, tally.npcs), TEXT),
        (text!("Secrets {}/{}", tally.discovered, tally.secrets), TEXT),
        ("Door or lift".into(), DOOR),
        ("Locked".into(), DANGER),
        ("Key".into(), ACCENT),
        ("Exit".into(), GOOD),
        ("The wheel zooms".into(), DIM),
    ];
    for (row, (text, colour)) in (0..).zip(lines) {
        painter.write(&text, ui.font, ui.font / 2 + row * ui.line(), ui.font, colour);
    }
}
