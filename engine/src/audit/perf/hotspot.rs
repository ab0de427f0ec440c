//! The spot that most lights reach, found by halving space and leaving every cell that cannot beat the best so far.

use glam::DVec3;

use crate::{geometry::Aabb, limits, world::Light};

/// A cell this much smaller than the smallest light that ends in it is judged by its centre.
const FINEST_CELL: f64 = 1.0 / 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Hotspot {
    /// Those that reach everywhere are among them. A spot light counts as its whole sphere.
    pub lights: usize,
    /// `None` if no light has a radius, so that every place is alike.
    pub at: Option<[f64; 3]>,
    /// The search reached its limit, so more lights may overlap elsewhere.
    pub is_lower_bound: bool,
}

type Sphere = (DVec3, f64);

impl Hotspot {
    pub(super) fn of(lights: &[Light]) -> Self {
        let spheres: Vec<Sphere> = lights.iter().filter_map(|light| Some((light.position, light.radius?))).collect();
        let everywhere = lights.len() - spheres.len();
        let Some((first, _)) = spheres.first() else { return Self { lights: everywhere, ..Self::default() } };
        let mut best = Self { lights: everywhere + 1, at: Some(first.to_array()), is_lower_bound: false };
        // The nearest point among the centres is nearer to each of them than a point outside is.
        best.search(Aabb::of(spheres.iter().map(|(centre, _)| *centre)), everywhere, &spheres, &mut 0);
        best
    }

    /// `certain` lights cover the whole cell, and `spheres` may reach it.
    fn search(&mut self, cell: Aabb, mut certain: usize, spheres: &[Sphere], tests: &mut usize) {
        *tests += spheres.len();
        if *tests > limits::HOTSPOT_TESTS {
            self.is_lower_bound = true;
            return;
        }
        let (middle, half) = (cell.centre(), cell.size() / 2.0);
        let mut partial = Vec::new();
        for &(centre, radius) in spheres {
            if ((centre - middle).abs() + half).length() < radius {
                certain += 1;
            } else if cell.distance_squared(centre) < radius * radius {
                partial.push((centre, radius));
            }
        }
        let lights = certain + partial.iter().filter(|(centre, radius)| centre.distance(middle) < *radius).count();
        if lights > self.lights {
            (self.lights, self.at) = (lights, Some(middle.to_array()));
        }
        let smallest = partial.iter().map(|(_, radius)| *radius).fold(f64::INFINITY, f64::min);
        if cell.size().max_element() < (smallest * FINEST_CELL).max(0.01) {
            return;
        }
        let (axis, mut low, mut high) = (half.max_position(), cell, cell);
        (low.max[axis], high.min[axis]) = (middle[axis], middle[axis]);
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
