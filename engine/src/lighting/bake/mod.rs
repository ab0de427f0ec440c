//! Computes the lightmap of a region. The result depends on its arguments alone.

mod point;
mod quality;
mod samples;
mod surface;
mod texels;

use glam::{UVec2, Vec3};
use rustc_hash::FxHashMap;

pub use point::Receiver;
pub use quality::Quality;

use super::{
    chart::Chart,
    lightmap::Lightmap,
    packing::ChartPacking,
    rays::{LightRay, Link},
    region::PropBox,
    scene::LightScene,
};
use crate::world::grid;

/// `None` if it was cancelled.
pub fn bake_charts(
    scene: &LightScene,
    charts: &[Chart],
    packing: &ChartPacking,
    texel: f32,
    quality: Quality,
    is_cancelled: &dyn Fn() -> bool,
) -> Option<Lightmap> {
    let mut lightmap = Lightmap::black(packing.size, texel);
    let mut baker = texels::ChartBaker { scene, quality, is_cancelled, gathered: FxHashMap::default() };
    for (chart, (origin, texel_grid)) in charts.iter().zip(&packing.charts) {
        let light = baker.bake(chart, *texel_grid);
        if is_cancelled() {
            return None;
        }
        let places = || grid(*origin, origin + texel_grid.size()).map(|at| at.y * packing.size.x + at.x);
        places().zip(light.openness).for_each(|(at, openness)| lightmap.set_openness(at, openness));
        light.layers.into_iter().for_each(|(layer, texels)| lightmap.set(layer, places().zip(texels)));
    }
    Some(lightmap.shrunk())
}

pub fn size_for_props(props: &[PropBox]) -> UVec2 {
    UVec2::new(6, props.len() as u32)
}

/// Each side is lit at its own middle, or as near to that as walls allow.
pub fn bake_props(scene: &LightScene, props: &[PropBox], quality: Quality) -> Lightmap {
    /// Of the way from the centre to a side or a wall.
    const SHARE: f32 = 0.8;
    let mut lightmap = Lightmap::black(size_for_props(props), 0.0);
    for (row, prop) in (0..).zip(props) {
        let own = prop.object.map(|id| id.index() as u32);
        let centre = open_point(scene, prop, own.as_slice());
        for side in 0..6 {
            let (normal, distance) = prop.side(side);
            let ray = LightRay::new(centre, normal.as_vec3());
            let point = ray.at(SHARE * scene.occluders.clearance_with_doors(&ray, distance as f32, own.as_slice()));
            let (light, openness) =
                Receiver { scene, point, normal: ray.direction, ignored: own.as_slice() }.light(&quality);
            let at = row * 6 + side as u32;
            lightmap.set_openness(at, openness);
            light.0.into_iter().for_each(|(layer, light)| lightmap.set(layer, [(at, light)].into_iter()));
        }
    }
    lightmap.shrunk()
}

/// A prop's centre or, if it is sunk into the ground or a wall, a point of it that is not.
fn open_point(scene: &LightScene, prop: &PropBox, own: &[u32]) -> Vec3 {
    let centre = prop.placement.origin.as_vec3();
    let toward = |side: usize, share: f64| {
        let (normal, distance) = prop.side(side);
        centre + (normal * (distance * share + 0.05)).as_vec3()
    };
    let above = centre + Vec3::Z * (prop.half_size.max_element() as f32 + 0.1);
    let is_open = |point: &Vec3| {
        !scene.occluders.is_in_solid(*point, Vec3::Z, own)
            && scene.occluders.link(*point, above, own) != Link::FromUnderCover
    };
    let others = [0.5, 1.0].into_iter().flat_map(|share| [4, 0, 1, 2, 3, 5].map(|side| toward(side, share)));
    [centre].into_iter().chain(others).find(is_open).unwrap_or(centre)
}
