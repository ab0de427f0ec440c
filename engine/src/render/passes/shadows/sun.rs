//! Cascades that scroll. Each is a window on an endless grid of texels that is fixed to the world, so shadows do
//! not shimmer; and its map wraps, so when the window steps only the new strip is drawn.

use glam::{DMat3, DVec2, DVec3, IVec2};
use smallvec::SmallVec;

use crate::{
    camera::{Camera, Frustum, Lens},
    geometry::Aabb,
    gl::{DepthMap, GlError, Gpu, Rect},
    profile_count,
    render::{
        culling::{
            casters::{Blocked, CasterQuery, Casters, ShadowReceivers},
            props::moving_props,
        },
        passes::depth_maps::{DepthPlanner, DepthView},
        resources::{
            features::TextureUnit,
            shader_constants::{CASCADE_RATIO, CASCADE_REACH, CASCADE_SIZE, CASCADE_STEP, CASCADE_TEXELS},
            uniforms::Uniforms,
        },
        view::viewpoint,
    },
};

const COUNT: usize = 4;
/// The nearest ones also show things that move, in layers that follow those of the still ones.
const COUNT_WITH_MOVERS: usize = 3;
/// In units, so that a surface does not shadow itself.
const DEPTH_BIAS: f64 = 0.004;

/// A rectangle of the endless grid that does not wrap.
struct WrappedRect {
    tile: IVec2,
    /// In the map.
    area: Rect,
}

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
    CASCADE_SIZE * CASCADE_RATIO.powi(level as i32)
}

impl Cascades {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let map = DepthMap::new(gpu, IVec2::splat(CASCADE_TEXELS), COUNT + COUNT_WITH_MOVERS)?;
        Ok(Self { map, axes: DMat3::ZERO, depth: [0.0; 2], cascades: Default::default() })
    }

    pub fn map(&self) -> &DepthMap {
        &self.map
    }

    pub fn damage(&mut self, bounds: &Aabb) {
        for level in 0..COUNT {
            let hit =
                self.cascades[level].window.and_then(|window| self.footprint(level, bounds).intersection(&window));
            self.cascades[level].damage = self.cascades[level].damage.into_iter().chain(hit).reduce(Rect::union);
        }
    }

    /// Without the sun in view the maps may be stale, since the lightmap masks out all that is read from them.
    pub fn plan(&mut self, toward_sun: DVec3, planner: &mut DepthPlanner, is_sun_in_view: bool) {
        self.aim(toward_sun, &planner.scene.bounds);
        let eye = self.axes.transpose() * planner.frame.view.camera.eye;
        for level in (0..COUNT).filter(|_| is_sun_in_view) {
            self.plan_cascade(level, eye, planner);
        }
        self.set_uniforms(eye, planner.uniforms.view());
    }

    /// `eye` is in the light's axes.
    fn plan_cascade(&mut self, level: usize, eye: DVec3, planner: &mut DepthPlanner) {
        let steps =
            (eye.truncate() / size_of_cascade(level) * f64::from(CASCADE_TEXELS / CASCADE_STEP)).round().as_ivec2();
        let window = Rect::new(steps * CASCADE_STEP - CASCADE_TEXELS / 2, IVec2::splat(CASCADE_TEXELS));
        let old = self.cascades[level].clone();
        let has_scrolled = old.window.is_some_and(|old| old != window && old.intersection(&window).is_some());
        profile_count!("shadow.scrolled", usize::from(has_scrolled));
        let mut stale = uncovered(window, old.window);
        if let Some(damage) = old.damage.and_then(|damage| damage.intersection(&window)) {
            stale.retain(|strip| strip.intersection(&damage) != Some(*strip));
            stale.push(damage);
        }
        for part in stale.iter().flat_map(|rect| wrapped(*rect)) {
            planner.draw(self.view_of(level, part, Casters::Still));
        }

        let moving = moving_props(&planner.scene.props, planner.frame.view).filter(|_| level < COUNT_WITH_MOVERS);
        let camera = &planner.frame.view.camera;
        let receivers = ShadowReceivers {
            view: camera.frustum(planner.frame.aspect),
            eye: camera.eye,
            axes: self.axes,
            inner_reach: if level == 0 { 0.0 } else { CASCADE_REACH * CASCADE_RATIO.powi(level as i32 - 1) },
            margin: 4.0 * size_of_cascade(level) / f64::from(CASCADE_TEXELS),
        };
        let moving = moving.filter(|prop| receivers.may_be_shaded_by(&prop.bounds()));
        let movers =
            moving.filter_map(|prop| self.footprint(level, &prop.bounds()).intersection(&window)).reduce(Rect::union);
        if let Some(movers) = movers {
            stale.extend(old.movers.unwrap_or(window).intersection(&window));
            for part in stale.iter().flat_map(|rect| wrapped(*rect)) {
                planner.copy(TextureUnit::SunShadows, level, COUNT + level, part.area);
            }
            for part in wrapped(movers) {
                let mut view = self.view_of(level, part, Casters::Moving);
                view.query.receivers = Some(receivers);
                planner.draw(view);
            }
        }
        self.cascades[level] = Cascade { window: Some(window), damage: None, movers };
    }

    fn set_uniforms(&self, eye: DVec3, uniforms: &mut Uniforms) {
        for (level, cascade) in self.cascades.iter().enumerate() {
            uniforms.cascade_layers[level] = (if cascade.movers.is_some() { COUNT + level } else { level }) as f32;
        }
        // Every cascade's width divides the largest, so whole multiples of that move no texel.
        let phase = eye.truncate().rem_euclid(DVec2::splat(size_of_cascade(COUNT - 1)));
        let [near, far] = self.depth;
        uniforms.cascade_origin_and_depth_scale =
            phase.extend(eye.z - near - DEPTH_BIAS).extend((far - near).recip()).as_vec4();
        uniforms.sun_axes = [0, 1, 2].map(|axis| self.axes.col(axis).extend(0.0).as_vec4());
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
        if axes != self.axes || depth != self.depth {
            self.axes = axes;
            self.depth = depth;
            self.cascades = Default::default();
        }
    }

    fn footprint(&self, level: usize, bounds: &Aabb) -> Rect {
        let texels =
            |corner: DVec3| self.axes.transpose() * corner * (f64::from(CASCADE_TEXELS) / size_of_cascade(level));
        let Aabb { min, max } = Aabb::of(bounds.corners().map(texels)).grown(2.0);
        Rect { min: min.truncate().as_ivec2(), max: max.truncate().as_ivec2() }
    }

    /// Each tile of the endless grid has one projection, so a strip gets the very texels that a whole map would.
    fn view_of(&self, level: usize, part: WrappedRect, casters: Casters) -> DepthView {
        let WrappedRect { tile, area } = part;
        let size = size_of_cascade(level);
        let [near, far] = self.depth;
        let eye = self.axes * ((tile.as_dvec2() + 0.5) * size).extend(0.0);
        let camera = Camera { eye, axes: self.axes, lens: Lens::Orthographic(size), near, far };
        let on_screen = |texel: IVec2| texel.as_dvec2() * 2.0 / f64::from(CASCADE_TEXELS) - 1.0;
        let corners =
            Aabb { min: on_screen(area.min - 1).extend(near), max: on_screen(area.max + 1).extend(far) }.corners();
        let volume = Frustum::from_corners(corners.map(|corner| camera.unproject(1.0, corner.truncate(), corner.z)));
        DepthView {
            map: TextureUnit::SunShadows,
            layer: if casters == Casters::Moving { COUNT + level } else { level },
            viewport: Rect::new(IVec2::ZERO, IVec2::splat(CASCADE_TEXELS)),
            area,
            clears: casters == Casters::Still,
            camera,
            query: CasterQuery {
                volume,
                casters,
                blocked: Blocked::Light(viewpoint(&camera).as_vec4()),
                receivers: None,
            },
        }
    }
}

/// The parts of a window that the old one, which is as large, did not cover.
fn uncovered(window: Rect, old: Option<Rect>) -> SmallVec<[Rect; 4]> {
    let Some(kept) = old.and_then(|old| old.intersection(&window)) else { return [window].into_iter().collect() };
    let Rect { min, max } = window;
    let strips = [
        Rect { min, max: max.with_x(kept.min.x) },
        Rect { min: min.with_x(kept.max.x), max },
        Rect { min: kept.min.with_y(min.y), max: kept.max.with_y(kept.min.y) },
        Rect { min: kept.min.with_y(kept.max.y), max: kept.max.with_y(max.y) },
    ];
    strips.iter().filter_map(|strip| strip.intersection(&window)).collect()
}

/// Splits a rectangle where the map wraps.
fn wrapped(rect: Rect) -> impl Iterator<Item = WrappedRect> {
    let map = Rect::new(IVec2::ZERO, IVec2::splat(CASCADE_TEXELS));
    let first = rect.min.div_euclid(map.size());
    [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].into_iter().filter_map(move |next| {
        let tile = first + next;
        let area = Rect::new(rect.min - tile * CASCADE_TEXELS, rect.size()).intersection(&map)?;
        Some(WrappedRect { tile, area })
    })
}
