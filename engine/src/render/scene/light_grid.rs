//! Clusters of lights: a grid over the world in which each cell lists the lights that reach it.
//!
//! It does not depend on the camera, so it costs nothing from frame to frame and serves every pane. The lists are
//! linked, and those with the same tail share it.

use glam::{DVec3, UVec3};
use rustc_hash::FxHashMap;

use crate::{geometry::Aabb, render::resources::shader_constants::LIGHT_TEXELS, world::Light};

/// How many point lights of the moment a frame can have.
pub const FLASHES: usize = 8;

/// The first texel of a light, and the place of the next link. Both are 0 for none.
pub type LightLink = [i32; 2];

pub struct LightGrid {
    pub origin: DVec3,
    pub cell_size: f64,
    /// The outermost cells hold only lights without a radius, and stand for all that lies beyond.
    pub cells: UVec3,
    /// One link for each cell, with X running fastest, and then the rest of every list.
    pub links: Vec<LightLink>,
    /// Where the list of every light starts.
    pub all_lights: usize,
    /// Where the list of the first `n` flashes starts, less `n`.
    pub flashes: usize,
}

impl LightGrid {
    /// `lamps` are the point and spot lights, each with its first texel. There are at most `most_links` links,
    /// and a few for the flashes, which are the lights after the unlit one.
    pub fn new(lamps: &[(i32, &Light)], most_links: usize) -> Self {
        const CELLS_PER_RADIUS: f64 = 5.0;
        const MOST_CELLS: usize = 1 << 20;
        /// How many cells the lights may cover in all, which bounds the time and the number of links.
        const MOST_VISITS: usize = 1 << 23;
        let mut radii: Vec<f64> = lamps.iter().filter_map(|(_, light)| light.radius).collect();
        radii.sort_unstable_by(f64::total_cmp);
        let reach = Aabb::enclosing(lamps.iter().filter_map(|(_, light)| light.reach()));
        let reach = if reach.is_empty() { Aabb::of([DVec3::ZERO]) } else { reach };

        let mut cell_size = radii.get(radii.len() / 2).map_or(1.0, |radius| radius / CELLS_PER_RADIUS).max(0.25);
        loop {
            let cells = (reach.size() / cell_size).floor() + 3.0;
            let visits: f64 = radii.iter().map(|radius| (2.0 * radius / cell_size + 1.0).powi(3)).sum();
            let is_coarsest = cells.max_element() == 3.0;
            if is_coarsest || cells.element_product() <= MOST_CELLS as f64 && visits <= MOST_VISITS as f64 {
                let grid = Self::fill(lamps, reach.min - cell_size, cell_size, cells.as_uvec3());
                if is_coarsest || grid.links.len() <= most_links {
                    return grid;
                }
            }
            cell_size *= 1.25;
        }
    }

    fn fill(lamps: &[(i32, &Light)], origin: DVec3, cell_size: f64, cells: UVec3) -> Self {
        let count = cells.element_product() as usize;
        let mut links = vec![[0, 0]; count];
        let push = |links: &mut Vec<LightLink>, link: LightLink| {
            links.extend((link[0] != 0).then_some(link));
            if link[0] == 0 { 0 } else { links.len() as i32 - 1 }
        };
        let chain = |links: &mut Vec<LightLink>, keep: fn(&Light) -> bool| {
            lamps.iter().filter(|(_, light)| keep(light)).fold([0, 0], |head, (row, _)| [*row, push(links, head)])
        };
        let all = chain(&mut links, |_| true);
        let all_lights = push(&mut links, all) as usize;
        let everywhere = chain(&mut links, |light| light.radius.is_none());
        links[..count].fill(everywhere);

        let mut moved: FxHashMap<LightLink, i32> = FxHashMap::default();
        for (row, light) in lamps {
            let Some(radius) = light.radius else { continue };
            // A pixel's cell is found in single precision.
            let (centre, radius) = ((light.position - origin) / cell_size, radius / cell_size + 0.01);
            let span = |axis: usize, radius: f64| {
                let cell = |at: f64| (at as u32).clamp(1, cells[axis] - 2);
                cell(centre[axis] - radius)..=cell(centre[axis] + radius)
            };
            let narrowed = |axis: usize, cell: u32, radius: f64| {
                let gap = ((f64::from(cell) + 0.5 - centre[axis]).abs() - 0.5).max(0.0);
                (radius * radius - gap * gap).max(0.0).sqrt()
            };
            moved.clear();
            for z in span(2, radius) {
                let radius = narrowed(2, z, radius);
                for y in span(1, radius) {
                    for x in span(0, narrowed(1, y, radius)) {
                        let cell = (x + cells.x * (y + cells.y * z)) as usize;
                        let head = links[cell];
                        links[cell] = [*row, *moved.entry(head).or_insert_with(|| push(&mut links, head))];
                    }
                }
            }
        }
        let flashes = links.len() - 1;
        links.extend(
            (1..=FLASHES).map(|n| [(n * LIGHT_TEXELS) as i32, if n == 1 { 0 } else { (flashes + n - 1) as i32 }]),
        );
        Self { origin, cell_size, cells, links, all_lights, flashes }
    }
}
