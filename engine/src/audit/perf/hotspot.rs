//! The spot that most lights reach, found by halving space and leaving every cell that cannot beat the best so far.

use glam::DVec3;

use crate::{geometry::Aabb, limits, world::Light};

/// A cell this much smaller than the smallest light that ends in it is judged by its centre.
const FINEST_CELL: f64 = 1.0 / 8.0;
/// In units, however small the lights are.
const SMALLEST_CELL: f64 = 0.01;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Hotspot {
    /// Those that reach everywhere are among them. A spot light counts as its whole sphere.
    pub lights: usize,
    /// `None` if no light has a radius, so that every place is alike.
    pub at: Option<[f64; 3]>,
    /// The search reached its limit, so more lights may overlap elsewhere.
    pub is_lower_bound: bool,
}

#[derive(Clone, Copy)]
struct LightSphere {
    centre: DVec3,
    radius: f64,
}

impl Hotspot {
    pub(super) fn of(lights: &[Light]) -> Self {
        let sphere = |light: &Light| Some(LightSphere { centre: light.position, radius: light.radius? });
        let spheres: Vec<LightSphere> = lights.iter().filter_map(sphere).collect();
        let everywhere = lights.len() - spheres.len();
        let Some(first) = spheres.first() else { return Self { lights: everywhere, ..Self::default() } };
        let mut best = Self { lights: everywhere + 1, at: Some(first.centre.to_array()), is_lower_bound: false };
        // The best spot lies within the box around the centres, since leaving it moves away from them all.
        best.search(Aabb::of(spheres.iter().map(|sphere| sphere.centre)), everywhere, &spheres, &mut 0);
        best
    }

    /// `certain` lights cover the whole cell, and `spheres` may reach it.
    fn search(&mut self, cell: Aabb, mut certain: usize, spheres: &[LightSphere], tests: &mut usize) {
        *tests += spheres.len();
        if *tests > limits::HOTSPOT_TESTS {
            self.is_lower_bound = true;
            return;
        }
        let middle = cell.centre();
        let half = cell.size() / 2.0;
        let mut partial = Vec::new();
        for &LightSphere { centre, radius } in spheres {
            if ((centre - middle).abs() + half).length() < radius {
                certain += 1;
            } else if cell.distance_squared(centre) < radius * radius {
                partial.push(LightSphere { centre, radius });
            }
        }
        let lights = certain + partial.iter().filter(|sphere| sphere.centre.distance(middle) < sphere.radius).count();
        if lights > self.lights {
            self.lights = lights;
            self.at = Some(middle.to_array());
        }
        let smallest = partial.iter().map(|sphere| sphere.radius).fold(f64::INFINITY, f64::min);
        if cell.size().max_element() < (smallest * FINEST_CELL).max(SMALLEST_CELL) {
            return;
        }
        let axis = half.max_position();
        let mut low = cell;
        let mut high = cell;
        low.max[axis] = middle[axis];
        high.min[axis] = middle[axis];
        for part in [low, high] {
            if certain + partial.len() > self.lights {
                self.search(part, certain, &partial, tests);
            }
        }
    }

    /// Whether the light is one of those that are counted.
    pub(super) fn is_reached_by(&self, light: &Light) -> bool {
        light.radius.zip(self.at).is_none_or(|(radius, at)| light.position.distance(at.into()) < radius)
    }
}
