//! Draws each pane with the engine's renderer, and again only when its picture would differ.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use eframe::{
    egui::{Align2, FontId, PaintCallback, Painter, Stroke, vec2},
    egui_glow::CallbackFn,
};
use glam::{IVec2, UVec2, Vec2, Vec3};
use ozone_engine::{
    diagnostics::{Switches, System},
    lighting::{LightCache, LightProgress},
    profile_count, profile_scope,
    render::{Gpu, RenderSettings, RenderTarget, Renderer, Shading, View},
    stamp::Stamp,
};

use super::{
    brush_wires, grid,
    motion::MotionPreview,
    outlines::{self, OutlineCache},
    wire_proxies::WireProxies,
};
use crate::{
    edit::Z_AXIS,
    options::{EditorOptions, FLAGS, Flag},
    session::{ClassFilter, SelectionState, Session},
    ui::theme,
    view::{Panes, Shade, Viewport},
};

const BACKGROUND: Vec3 = Vec3::new(0.075, 0.082, 0.098);
/// While light is computed, a pane is redrawn only this often, which leaves the processor to that.
const LIGHT_REDRAW: Duration = Duration::from_millis(80);

/// What the panes show.
pub struct PaneScene<'a> {
    pub session: &'a Session,
    pub options: &'a EditorOptions,
    pub panes: &'a Panes,
    /// The height of the 3D grid.
    pub base: f64,
}

/// All that a pane's picture depends on.
#[derive(PartialEq)]
struct PictureKey {
    viewport: Viewport,
    shade: Shade,
    world: Stamp,
    selection: SelectionState,
    filter: ClassFilter,
    switches: Switches,
    settings: RenderSettings,
    pane: usize,
    flags: [bool; FLAGS.len()],
    grid: f64,
    base: f64,
    seconds: f64,
    /// The time, while motion is previewed.
    preview_time: Option<f64>,
}

struct PanePicture {
    target: RenderTarget,
    /// `None` until it has been drawn in full.
    shown: Option<PictureKey>,
}

pub struct PaneRenderer {
    gpu: Gpu,
    renderer: Renderer,
    pictures: [Option<PanePicture>; 4],
    outlines: OutlineCache,
    wire_proxies: WireProxies,
    preview: Option<MotionPreview>,
    pub always_redraws: bool,
    /// Whether a pane may show before the far parts of a large world are ready, and before its light is final.
    streams_chunks: bool,
}

impl PaneRenderer {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            gpu: gpu.clone(),
            renderer: Renderer::new(gpu)?,
            pictures: Default::default(),
            outlines: OutlineCache::default(),
            wire_proxies: WireProxies::default(),
            preview: None,
            always_redraws: false,
            streams_chunks: false,
        })
    }

    /// For a window, where a person is waiting.
    pub fn work_in_the_background(&mut self) {
        self.streams_chunks = true;
        self.renderer.set_light_cache(LightCache::of_user());
    }

    /// Fills the painter's clip rectangle.
    pub fn paint(&mut self, painter: &Painter, scene: &PaneScene, pane: usize) -> Result<()> {
        let rect = painter.clip_rect();
        let options = scene.options;
        let size =
            Vec2::from(<[f32; 2]>::from(rect.size() * painter.pixels_per_point())).round().as_uvec2().max(UVec2::ONE);
        let is_reduced = options.on(Flag::FastPanes) && pane != scene.panes.active && pane != scene.panes.main_3d();
        let is_animated = options.on(Flag::Animate) && scene.panes.all[pane].shade != Shade::Wire;
        let now = painter.ctx().input(|input| input.time);
        self.preview.take_if(|preview| !options.previews_motion || !preview.is_of(scene.session));
        let is_moving = options.previews_motion
            && !self.preview.get_or_insert_with(|| MotionPreview::new(scene.session, now)).is_still();
        if is_animated || is_moving {
            painter.ctx().request_repaint();
        }
        let switches = Switches::all_but(if is_reduced { &[System::Props, System::Pawns] } else { &[] });
        let key = PictureKey {
            viewport: scene.panes.viewport(pane),
            shade: scene.panes.all[pane].shade,
            world: scene.session.world().stamp(),
            selection: scene.session.selection().clone(),
            filter: scene.session.filter(),
            switches,
            settings: RenderSettings { is_period: options.is_period(), ..RenderSettings::default() },
            pane,
            flags: options.flags,
            grid: options.grid,
            base: scene.base,
            seconds: if is_animated { now } else { 0.0 },
            preview_time: is_moving.then_some(now),
        };
        let PanePicture { target, shown } =
            match self.pictures[pane].take().filter(|old| old.target.canvas().size == size) {
                Some(picture) => picture,
                None => PanePicture { target: RenderTarget::new(&self.gpu, size)?, shown: None },
            };
        let is_stale = self.always_redraws || shown.as_ref() != Some(&key);
        let drawn = if is_stale { self.draw(scene, &key, &target) } else { Ok(()) };

        let canvas = target.canvas();
        let copy = CallbackFn::new(move |info, painter| {
            let place = info.viewport_in_pixels();
            canvas.copy_to_bound(painter.gl(), IVec2::new(place.left_px, place.from_bottom_px));
        });
        painter.add(PaintCallback { rect, callback: Arc::new(copy) });
        let light = Some(self.renderer.light_progress())
            .filter(|light| is_stale && key.shade.shows_light() && !light.is_final());
        if self.renderer.is_loading() {
            painter.ctx().request_repaint();
        } else if light.is_some() {
            painter.ctx().request_repaint_after(LIGHT_REDRAW);
        }
        light.into_iter().for_each(|light| paint_progress(painter, light));
        let is_whole = !self.renderer.is_loading() && light.is_none();
        self.pictures[pane] = Some(PanePicture { target, shown: is_whole.then_some(key) });
        drawn
    }

    fn draw(&mut self, scene: &PaneScene, key: &PictureKey, target: &RenderTarget) -> Result<()> {
        profile_scope!("ed.pane");
        profile_count!("ed.panesDrawn");
        let PictureKey { viewport, shade, .. } = key;
        let options = scene.options;
        let world = scene.session.world();
        let is_flat = viewport.flat_axis().is_some();
        let mut atmosphere = world.atmosphere_at(viewport.camera.eye);
        if is_flat || !options.on(Flag::Fog) {
            atmosphere.fog.density = 0.0;
        }
        atmosphere.sky = atmosphere.sky.filter(|_| !is_flat);
        if !options.on(Flag::Ambient) {
            atmosphere.ambient = Vec3::ZERO;
        }
        let mut overlays = Vec::new();
        overlays.extend(options.on(Flag::Grid).then(|| Arc::new(grid::mesh(viewport, key.grid, key.base))));
        overlays.extend(options.on(Flag::Collision).then(|| Arc::new(outlines::collision(scene.session, viewport))));
        let mut hidden = scene.session.hidden_objects();
        if viewport.slice.is_some() && viewport.flat_axis() == Some(Z_AXIS) {
            let markers = scene.session.markers().all().map(|marker| marker.line);
            hidden.extend(markers.filter(|line| viewport.slices_away(scene.session, *line)));
        }
        let mut models = Vec::new();
        if let Some((preview, now)) = self.preview.as_ref().zip(key.preview_time) {
            hidden.extend(&preview.lines);
            models.extend(preview.props_at(now));
        }
        if *shade == Shade::Wire {
            let has_props = key.switches.on(System::Props);
            overlays.insert(0, Arc::new(self.wire_proxies.mesh(world, viewport, has_props, &mut hidden)));
            overlays.push(Arc::new(brush_wires::mesh(scene.session, viewport, &hidden)));
        }
        overlays.extend(self.outlines.of(scene.session, options, viewport, *shade));
        let has_models = key.switches.on(System::Pawns) && !(is_flat && *shade == Shade::Wire);
        let markers = scene.session.markers().all().filter(|marker| has_models && !hidden.contains(&marker.line));
        models.extend(markers.filter_map(|marker| marker.model.clone()));
        let dynamic_props = world.entity_lists().dynamic_props.iter().filter(|(line, _)| !hidden.contains(line));
        models.extend(dynamic_props.filter(|_| key.switches.on(System::Props)).map(|(_, prop)| prop.clone()));
        let view = View {
            movers: &models,
            seconds: key.seconds,
            switches: key.switches,
            // A flat pane is a drawing, in which weather and glare would only hide things.
            settings: if is_flat {
                RenderSettings { has_particles: false, ..RenderSettings::period() }
            } else {
                key.settings
            },
            pane: key.pane,
            shading: match shade {
                Shade::Lit => Shading::Lit,
                Shade::Unlit => Shading::Unlit,
                Shade::Wire => Shading::Wire,
                Shade::Light => Shading::Light,
            },
            background: if *shade == Shade::Lit && !is_flat { Vec3::ZERO } else { BACKGROUND },
            hidden: Some(&hidden).filter(|hidden| !hidden.is_empty()),
            shows_brushes: *shade != Shade::Wire,
            overlays: &overlays,
            streams_chunks: self.streams_chunks,
            ..View::new(if *shade == Shade::Wire { viewport.camera } else { viewport.sliced_camera() }, &atmosphere)
        };
        let drawn = self.renderer.draw(world, &view, target.canvas());
        self.gpu.aim_at_window();
        Ok(drawn?)
    }
}

/// A word and a thin line along the foot of the pane.
fn paint_progress(painter: &Painter, light: LightProgress) {
    if light.left > 0 {
        let rect = painter.clip_rect();
        let done = 1.0 - light.left as f32 / light.total as f32;
        painter.hline(
            rect.left()..=rect.left() + rect.width() * done,
            rect.bottom() - 1.0,
            Stroke::new(2.0, theme::ACCENT),
        );
        painter.text(
            rect.right_bottom() - vec2(6.0, 5.0),
            Align2::RIGHT_BOTTOM,
            "Lighting",
            FontId::proportional(11.0),
            theme::TEXT,
        );
    }
}
