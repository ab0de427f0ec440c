//! Where each chart of a region lies in the region's lightmap.

use std::cmp::Reverse;

use glam::{DVec2, UVec2};

use super::{
    chart::{Chart, TexelGrid},
    lightmap::Lightmap,
    shelves::ShelfPacker,
    texel::LightTexel,
};
use crate::world::grid;

pub struct ChartPacking {
    pub size: UVec2,
    /// For each chart, the place of its first texel, and its grid.
    pub(super) charts: Vec<(UVec2, TexelGrid)>,
}

impl ChartPacking {
    /// In shelves, the tallest first.
    pub fn new(charts: &[Chart], texel: f32) -> Self {
        let mut charts = Vec::from_iter(charts.iter().map(|chart| (UVec2::ZERO, TexelGrid::new(chart, texel.into()))));
        let sizes = || charts.iter().map(|(_, grid)| grid.size());
        let square_side = sizes().map(UVec2::element_product).sum::<u32>().isqrt();
        let width = sizes().map(|size| size.x).fold(square_side + square_side / 8, u32::max);
        let mut order = Vec::from_iter(&mut charts);
        order.sort_by_key(|(_, grid)| Reverse((grid.size().y, grid.size().x)));
        let mut shelves = ShelfPacker::new(width);
        for (origin, grid) in order {
            *origin = shelves.place(grid.size());
        }
        Self { size: shelves.size(), charts }
    }

    /// Gives each vertex of the charts its place in the lightmap, in texels from the corner.
    pub fn for_each_vertex(&self, charts: &[Chart], mut visit: impl FnMut(u32, DVec2)) {
        /// Keeps filtering from taking in any of the next chart.
        const INSET: DVec2 = DVec2::splat(1.0 / 32.0);
        for (chart, (origin, grid)) in charts.iter().zip(&self.charts) {
            let last = (grid.size() - 1).as_dvec2() - INSET;
            chart.for_each_vertex(|vertex, point| {
                visit(vertex, origin.as_dvec2() + 0.5 + grid.coordinate(point).clamp(INSET, last))
            });
        }
    }

    /// For each chart, whether the main sun reaches any of its texels.
    pub fn sunlit_charts(&self, lightmap: &Lightmap) -> impl Iterator<Item = bool> {
        let mut is_sunlit = vec![false; lightmap.texel_count()];
        lightmap.sunlit_texels().for_each(|at| is_sunlit[at] = true);
        self.charts.iter().map(move |(origin, texels)| {
            let row =
                |y: u32| &is_sunlit[((origin.y + y) * self.size.x + origin.x) as usize..][..texels.size().x as usize];
            (0..texels.size().y).any(|y| row(y).contains(&true))
        })
    }

    /// Texels that were packed as `old` is, as they look when packed like this.
    pub fn resample(&self, old: &Self, texels: &[LightTexel]) -> Vec<LightTexel> {
        let mut resampled = vec![LightTexel::UNLIT; self.size.element_product() as usize];
        for ((origin, new_grid), (old_origin, old_grid)) in self.charts.iter().zip(&old.charts) {
            let last = old_grid.size() - 1;
            for at in grid(UVec2::ZERO, new_grid.size()) {
                let place = new_grid.coordinate_in(old_grid, at.as_dvec2()).clamp(DVec2::ZERO, last.as_dvec2());
                let cell = place.as_uvec2().min(last - 1);
                let share = ((place - cell.as_dvec2()) * 256.0).as_u16vec2();
                let row = |down: u32| {
                    let first = ((old_origin.y + cell.y + down) * old.size.x + old_origin.x + cell.x) as usize;
                    texels[first].toward(texels[first + 1], share.x)
                };
                resampled[((origin.y + at.y) * self.size.x + origin.x + at.x) as usize] =
                    row(0).toward(row(1), share.y);
            }
        }
        resampled
    }
}
