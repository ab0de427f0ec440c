//! Cascades that scroll. Each is a window on an endless grid of texels that is fixed to the world, so shadows do
//! not shimmer; and its map wraps, so when the window steps only the new strip is drawn.

use glam::{DMat3, DVec2, DVec3, IVec2, Vec4};
use smallvec::SmallVec;

use super::passes::{Map, Passes, Patch};
use crate::{
    camera::{Camera, Frustum, Lens},
    geometry::Aabb,
    gl::{DepthMap, GlError, Gpu, Rect},
    profile_count,
    render::{View, props::Casters, scene::Scene, uniforms::Uniforms},
};

const COUNT: usize = 4;
/// The nearest ones also show things that move.
const COUNT_WITH_MOVERS: usize = 3;
pub const TEXELS: i32 = 1024;
/// The width of the first, in units.
pub const FINEST_SIZE: f64 = 24.0;
pub const RATIO: f64 = 3.0;
const STEP: i32 = 32;
/// How far from the eye the first is sure to reach, wherever it has stepped to.
pub const FINEST_REACH: f64 = FINEST_SIZE * (TEXELS / 2 - STEP / 2 - 4) as f64 / TEXELS as f64;

#[derive(Clone, Default)]
struct Cascade {
    /// What its map holds, in texels of the endless grid.
    window: Option<Rect>,
    /// Where casters have changed.
    damage: Option<Rect>,
    /// Where things that move are drawn over a copy of the map, if that copy is up to date elsewhere.
    movers: Option<Rect>,
}

pub struct Cascades {
    map: DepthMap,
    /// Across the light, across it the other way, and along it.
    axes: DMat3,
    /// Along the light. It spans the scene, so that a far tall caster keeps its shadow.
    depth: [f64; 2],
    cascades: [Cascade; COUNT],
}

fn size_of_cascade(level: usize) -> f64 {
    FINEST_SIZE * RATIO.powi(level as i32)
}

impl Cascades {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let map = DepthMap::new(gpu, IVec2::splat(TEXELS), COUNT + COUNT_WITH_MOVERS)?;
        Ok(Self { map, axes: DMat3::ZERO, depth: [0.0; 2], cascades: Default::default() })
    }

    pub fn map(&self) -> &DepthMap {
        &self.map
    }

    pub fn damage(&mut self, bounds: &Aabb) {
        for level in 0..COUNT {
            let hit = self.cascades[level].window.and_then(|window| self.footprint(level, bounds).within(&window));
            self.cascades[level].damage = self.cascades[level].damage.into_iter().chain(hit).reduce(Rect::union);
        }
    }

    pub fn plan(
        &mut self,
        toward_sun: DVec3,
        passes: &mut Passes,
        scene: &mut Scene,
        view: &View,
        uniforms: &mut Vec<Uniforms>,
    ) {
        self.aim(toward_sun, &scene.bounds);
        let eye = self.axes.transpose() * view.camera.eye;
        for level in 0..COUNT {
            let steps = (eye.truncate() / size_of_cascade(level) * f64::from(TEXELS / STEP)).round().as_ivec2();
            let window = Rect::new(steps * STEP - TEXELS / 2, IVec2::splat(TEXELS));
            let Cascade { window: old, damage, movers: old_movers } = self.cascades[level];
            let mut stale = uncovered(window, old);
            profile_count!(
                "shadow.scrolled",
                usize::from(old.is_some_and(|old| old != window && old.within(&window).is_some()))
            );
            if let Some(damage) = damage.and_then(|damage| damage.within(&window)) {
                stale.retain(|strip| strip.within(&damage) != Some(*strip));
                stale.push(damage);
            }
            for (tile, area) in stale.iter().flat_map(|rect| wrapped(*rect)) {
                passes.add(self.patch(level, tile, area, Casters::Still), scene, view, uniforms);
            }

            let moving = scene.props.moving(view).filter(|_| level < COUNT_WITH_MOVERS);
            let movers =
                moving.filter_map(|prop| self.footprint(level, &prop.bounds()).within(&window)).reduce(Rect::union);
            if let Some(movers) = movers {
                stale.extend(old_movers.unwrap_or(window).within(&window));
                stale
                    .iter()
                    .flat_map(|rect| wrapped(*rect))
                    .for_each(|(_, area)| passes.copy(level, COUNT + level, area));
                for (tile, area) in wrapped(movers) {
                    passes.add(self.patch(level, tile, area, Casters::Moving), scene, view, uniforms);
                }
            }
            uniforms[0].cascade_layers[level] = (if movers.is_some() { COUNT + level } else { level }) as f32;
            self.cascades[level] = Cascade { window: Some(window), damage: None, movers };
        }

        // Every cascade's width divides the largest, so whole multiples of that move no texel.
        let phase = eye.truncate().rem_euclid(DVec2::splat(size_of_cascade(COUNT - 1)));
        let [near, far] = self.depth;
        let depth: Vec4 = (self.axes.z_axis.extend(eye.z - near - 0.004) / (far - near)).as_vec4();
        uniforms[0].sun_from_eye =
            [self.axes.x_axis.extend(phase.x).as_vec4(), self.axes.y_axis.extend(phase.y).as_vec4(), depth];
    }

    /// Starts afresh if the sun has moved or the scene has outgrown the depth.
    fn aim(&mut self, toward_sun: DVec3, scene: &Aabb) {
        const SLACK: f64 = 64.0;
        // Upright edges then run along a row of texels, and their shadows are straight.
        let across = toward_sun.cross(DVec3::Z).normalize_or(DVec3::X);
        let axes = DMat3::from_cols(across, across.cross(toward_sun), -toward_sun);
        let span = Aabb::of(scene.corners().map(|corner| axes.transpose() * corner));
        let depth =
            [(span.min.z / SLACK).floor() - 1.0, (span.max.z / SLACK).ceil() + 1.0].map(|slacks| slacks * SLACK);
        if (axes, depth) != (self.axes, self.depth) {
            (self.axes, self.depth, self.cascades) = (axes, depth, Default::default());
        }
    }

    fn footprint(&self, level: usize, bounds: &Aabb) -> Rect {
        let texels = |corner: DVec3| self.axes.transpose() * corner * (f64::from(TEXELS) / size_of_cascade(level));
        let Aabb { min, max } = Aabb::of(bounds.corners().map(texels)).grown(2.0);
        Rect { min: min.truncate().as_ivec2(), max: max.truncate().as_ivec2() }
    }

    /// Each tile of the endless grid has one projection, so a strip gets the very texels that a whole map would.
    fn patch(&self, level: usize, tile: IVec2, area: Rect, casters: Casters) -> Patch {
        let (size, [near, far]) = (size_of_cascade(level), self.depth);
        let eye = self.axes * ((tile.as_dvec2() + 0.5) * size).extend(0.0);
        let camera = Camera { eye, axes: self.axes, lens: Lens::Orthographic(size), near, far };
        let on_screen = |texel: IVec2| texel.as_dvec2() * 2.0 / f64::from(TEXELS) - 1.0;
        let corners =
            Aabb { min: on_screen(area.min - 1).extend(near), max: on_screen(area.max + 1).extend(far) }.corners();
        Patch {
            map: Map::Sun,
            layer: if casters == Casters::Moving { COUNT + level } else { level },
            viewport: Rect::new(IVec2::ZERO, IVec2::splat(TEXELS)),
            area,
            camera,
            volume: Frustum::from_corners(corners.map(|corner| camera.unproject(1.0, corner.truncate(), corner.z))),
            casters,
        }
    }
}

/// The parts of a window that the old one, which is as large, did not cover.
fn uncovered(window: Rect, old: Option<Rect>) -> SmallVec<[Rect; 4]> {
    let Some(kept) = old.and_then(|old| old.within(&window)) else { return [window].into_iter().collect() };
    let Rect { min, max } = window;
    let strips = [
        Rect { min, max: max.with_x(kept.min.x) },
        Rect { min: min.with_x(kept.max.x), max },
        Rect { min: kept.min.with_y(min.y), max: kept.max.with_y(kept.min.y) },
        Rect { min: kept.min.with_y(kept.max.y), max: kept.max.with_y(max.y) },
    ];
    strips.iter().filter_map(|strip| strip.within(&window)).collect()
}

/// Splits a rectangle where the map wraps: each part's tile of the endless grid, and its place in the map.
fn wrapped(rect: Rect) -> impl Iterator<Item = (IVec2, Rect)> {
    let (size, first) = (IVec2::splat(TEXELS), rect.min.div_euclid(IVec2::splat(TEXELS)));
    [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].into_iter().filter_map(move |next| {
        let (tile, origin) = (first + next, (first + next) * TEXELS);
        Some((tile, Rect::new(rect.min - origin, rect.size()).within(&Rect::new(IVec2::ZERO, size))?))
    })
}
