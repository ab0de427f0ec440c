//! Cascades that scroll. Each is a window on an endless grid of texels that is fixed to the world, so shadows do
//! not shimmer; and its map wraps, so when the window steps only the new strip is drawn.

use glam::{DMat3, DVec2, DVec3, IVec2};
use smallvec::SmallVec;

use super::{
    caster_layer::{Caster, CasterLayer},
    movable::MovableProps,
    tile_set::TileSet,
};
use crate::{
    camera::{Camera, Frustum, Lens},
    geometry::Aabb,
    gl::{DepthMap, GlError, Gpu, Rect},
    profile_count,
    render::{
        culling::casters::{Blocked, CasterQuery, Casters, ShadowReceivers},
        passes::depth_maps::{DepthPlanner, DepthView},
        resources::{
            features::TextureUnit,
            shader_constants::{CASCADE_RATIO, CASCADE_REACH, CASCADE_SIZE, CASCADE_STEP, CASCADE_TEXELS},
            uniforms::Uniforms,
        },
        strategy::FrameParams,
        view::viewpoint,
    },
};

const COUNT: usize = 4;
/// The nearest ones also show things that can move.
const COUNT_WITH_MOVERS: usize = 3;
/// In units, so that a surface does not shadow itself.
const DEPTH_BIAS: f64 = 0.004;

/// Each layer of a cascade is a copy of the one before, with more drawn over it.
#[derive(Clone, Copy, PartialEq)]
enum CascadeLayer {
    Still,
    /// What can move, and is at rest.
    Resting,
    Moving,
}

impl CascadeLayer {
    /// Its place in the map. Shaders read a cascade's last layer, and those come first.
    fn of(self, level: usize) -> usize {
        match self {
            Self::Still if level < COUNT_WITH_MOVERS => COUNT + level,
            Self::Resting => COUNT + COUNT_WITH_MOVERS + level,
            Self::Still | Self::Moving => level,
        }
    }
}

/// A rectangle of the endless grid that does not wrap.
struct WrappedRect {
    tile: IVec2,
    /// In the map.
    area: Rect,
}

#[derive(Default)]
struct Cascade {
    /// What its map holds, in texels of the endless grid.
    window: Option<Rect>,
    /// Where casters have changed.
    damage: Option<Rect>,
    resting: CasterLayer,
    moving: CasterLayer,
}

impl Cascade {
    fn casters(&mut self, layer: CascadeLayer) -> &mut CasterLayer {
        if layer == CascadeLayer::Resting { &mut self.resting } else { &mut self.moving }
    }
}

pub struct Cascades {
    map: DepthMap,
    /// Across the light, across it the other way, and along it.
    axes: DMat3,
    /// Along the light. It spans the scene, so that a far tall caster keeps its shadow.
    depth: [f64; 2],
    cascades: [Cascade; COUNT],
    movable: MovableProps,
    /// The props that are to be drawn into a layer.
    redrawn: Vec<usize>,
}

fn size_of_cascade(level: usize) -> f64 {
    CASCADE_SIZE * CASCADE_RATIO.powi(level as i32)
}

impl Cascades {
    pub fn new(gpu: &Gpu, is_buffered: bool) -> Result<Self, GlError> {
        let mut map = DepthMap::new(gpu, IVec2::splat(CASCADE_TEXELS), COUNT + 2 * COUNT_WITH_MOVERS)?;
        if is_buffered {
            map.add_buffer(COUNT)?;
        }
        Ok(Self {
            map,
            axes: DMat3::ZERO,
            depth: [0.0; 2],
            cascades: Default::default(),
            movable: MovableProps::default(),
            redrawn: Vec::new(),
        })
    }

    pub fn map(&self) -> &DepthMap {
        &self.map
    }

    pub fn damage(&mut self, bounds: &Aabb) {
        for level in 0..COUNT {
            let hit = self.cascades[level]
                .window
                .and_then(|window| footprint(self.axes, level, bounds).intersection(&window));
            self.cascades[level].damage = self.cascades[level].damage.into_iter().chain(hit).reduce(Rect::union);
        }
    }

    /// Without the sun in view the maps may be stale, since the lightmap masks out all that is read from them.
    pub fn plan(&mut self, toward_sun: DVec3, planner: &mut DepthPlanner, is_sun_in_view: bool) {
        self.aim(toward_sun, &planner.scene.bounds);
        let eye = self.axes.transpose() * planner.frame.view.camera.eye;
        if is_sun_in_view {
            self.plan_layers(eye, planner);
        }
        self.set_uniforms(eye, planner.uniforms.view());
    }

    /// `eye` is in the light's axes. A software rasteriser finishes all its drawing before each copy, so each step is
    /// taken for all cascades together.
    fn plan_layers(&mut self, eye: DVec3, planner: &mut DepthPlanner) {
        use CascadeLayer::{Moving, Resting, Still};
        self.movable.update(&planner.scene.props, planner.frame.view);
        let mut stale: [TileSet; COUNT] = std::array::from_fn(|level| self.plan_still_layer(level, eye, planner));
        for (from, to) in [(Still, Resting), (Resting, Moving)] {
            for (level, stale) in stale.iter_mut().enumerate().take(COUNT_WITH_MOVERS) {
                self.update_casters(level, to, stale, planner);
                stale
                    .areas()
                    .for_each(|area| planner.copy(TextureUnit::SunShadows, from.of(level), to.of(level), area));
            }
            (0..COUNT_WITH_MOVERS).for_each(|level| self.plan_casters(level, to, &stale[level], planner));
        }
        for (level, stale) in stale.iter().enumerate() {
            stale.areas().for_each(|area| planner.publish(TextureUnit::SunShadows, level, area));
        }
    }

    /// Returns the tiles that change.
    fn plan_still_layer(&mut self, level: usize, eye: DVec3, planner: &mut DepthPlanner) -> TileSet {
        let steps =
            (eye.truncate() / size_of_cascade(level) * f64::from(CASCADE_TEXELS / CASCADE_STEP)).round().as_ivec2();
        let window = Rect::new(steps * CASCADE_STEP - CASCADE_TEXELS / 2, IVec2::splat(CASCADE_TEXELS));
        let cascade = &mut self.cascades[level];
        let (old_window, damage) = (cascade.window.replace(window), cascade.damage.take());
        let has_scrolled = old_window.is_some_and(|old| old != window && old.intersection(&window).is_some());
        profile_count!("shadow.scrolled", usize::from(has_scrolled));
        let mut stale = uncovered(window, old_window);
        if let Some(damage) = damage.and_then(|damage| damage.intersection(&window)) {
            stale.retain(|strip| strip.intersection(&damage) != Some(*strip));
            stale.push(damage);
        }
        let mut tiles = TileSet::default();
        stale.iter().for_each(|rect| tiles.insert(*rect));
        for part in stale.into_iter().flat_map(wrapped) {
            planner.draw(self.view_of(level, CascadeLayer::Still, part, Casters::Still));
        }
        tiles
    }

    /// Adds to `stale` the tiles where a caster of the layer has come or gone.
    fn update_casters(&mut self, level: usize, layer: CascadeLayer, stale: &mut TileSet, planner: &DepthPlanner) {
        let props = &planner.scene.props;
        let receivers = self.receivers(level, planner.frame);
        let window = self.cascades[level].window;
        let movable = self.movable.props.iter().filter(|it| it.is_at_rest == (layer == CascadeLayer::Resting));
        // What is at rest is drawn even if its shadow is out of sight, so that turning round draws nothing.
        let movable = movable.filter(|it| it.is_at_rest || receivers.may_be_shaded_by(&props.bounds(it.prop)));
        let casters = movable.filter_map(|it| {
            let footprint = footprint(self.axes, level, &props.bounds(it.prop)).intersection(&window?)?;
            Some(Caster { prop: it.prop, digest: it.digest, footprint })
        });
        self.cascades[level].casters(layer).update(casters, stale);
    }

    /// Beyond the stale tiles, they only draw again what is there.
    fn plan_casters(&mut self, level: usize, layer: CascadeLayer, stale: &TileSet, planner: &mut DepthPlanner) {
        let casters = self.cascades[level].casters(layer);
        let area = casters.touching(stale).map(|caster| caster.footprint).reduce(Rect::union);
        self.redrawn.clear();
        self.redrawn.extend(casters.touching(stale).map(|caster| caster.prop));
        for part in area.into_iter().flat_map(wrapped) {
            planner.draw(self.view_of(level, layer, part, Casters::Listed(&self.redrawn)));
        }
    }

    fn receivers(&self, level: usize, frame: &FrameParams) -> ShadowReceivers {
        let camera = &frame.view.camera;
        ShadowReceivers {
            view: camera.frustum(frame.aspect),
            eye: camera.eye,
            axes: self.axes,
            inner_reach: if level == 0 { 0.0 } else { CASCADE_REACH * CASCADE_RATIO.powi(level as i32 - 1) },
            margin: 4.0 * size_of_cascade(level) / f64::from(CASCADE_TEXELS),
        }
    }

    fn set_uniforms(&self, eye: DVec3, uniforms: &mut Uniforms) {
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

    /// Each tile of the endless grid has one projection, so a strip gets the very texels that a whole map would.
    fn view_of<'a>(&self, level: usize, layer: CascadeLayer, part: WrappedRect, casters: Casters<'a>) -> DepthView<'a> {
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
            layer: layer.of(level),
            viewport: Rect::new(IVec2::ZERO, IVec2::splat(CASCADE_TEXELS)),
            area,
            clears: casters == Casters::Still,
            camera,
            query: CasterQuery { volume, casters, blocked: Blocked::Light(viewpoint(&camera).as_vec4()) },
        }
    }
}

fn footprint(axes: DMat3, level: usize, bounds: &Aabb) -> Rect {
    let to_texels = axes.transpose() * (f64::from(CASCADE_TEXELS) / size_of_cascade(level));
    let Aabb { min, max } = Aabb::around(to_texels * bounds.centre(), to_texels.abs() * bounds.size() / 2.0).grown(2.0);
    Rect { min: min.truncate().as_ivec2(), max: max.truncate().as_ivec2() }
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
