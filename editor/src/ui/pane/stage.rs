//! Draws each pane with the engine's renderer, and again only when its picture would differ.

use std::sync::Arc;

use anyhow::Result;
use eframe::{
    egui::{PaintCallback, Painter},
    egui_glow::CallbackFn,
};
use glam::{IVec2, UVec2, Vec2, Vec3};
use ozone_engine::{
    diagnostics::{Switches, System},
    profile_count, profile_scope,
    render::{Gpu, Look, Renderer, Shading, Target, View},
    stamp::Stamp,
};

use super::{
    grid,
    sketches::{self, Sketches},
    stand_ins::StandIns,
};
use crate::{
    options::{FLAGS, Flag, Options},
    session::{Marks, Session},
    view::{Panes, Shade, Viewport},
};

const BACKGROUND: Vec3 = Vec3::new(0.075, 0.082, 0.098);

/// What the panes show.
pub struct PaneScene<'a> {
    pub session: &'a Session,
    pub options: &'a Options,
    pub panes: &'a Panes,
    /// The height of the 3D grid.
    pub base: f64,
}

/// All that a pane's picture depends on.
#[derive(PartialEq)]
struct Subject {
    viewport: Viewport,
    shade: Shade,
    world: Stamp,
    marks: Marks,
    switches: Switches,
    look: Look,
    pane: usize,
    flags: [bool; FLAGS.len()],
    grid: f64,
    base: f64,
    seconds: f64,
}

pub struct Stage {
    gpu: Gpu,
    renderer: Renderer,
    pictures: [Option<(Target, Option<Subject>)>; 4],
    sketches: Sketches,
    stand_ins: StandIns,
    pub always_redraws: bool,
    /// Whether a pane may show before the far parts of a large world are ready.
    pub loads_in_rings: bool,
}

impl Stage {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (pictures, sketches, stand_ins, always_redraws, loads_in_rings) = Default::default();
        Ok(Self {
            gpu: gpu.clone(),
            renderer: Renderer::new(gpu)?,
            pictures,
            sketches,
            stand_ins,
            always_redraws,
            loads_in_rings,
        })
    }

    /// Fills the painter's clip rectangle.
    pub fn paint(&mut self, painter: &Painter, scene: &PaneScene, pane: usize) -> Result<()> {
        let (rect, options) = (painter.clip_rect(), scene.options);
        let size =
            Vec2::from(<[f32; 2]>::from(rect.size() * painter.pixels_per_point())).round().as_uvec2().max(UVec2::ONE);
        let is_reduced = options.on(Flag::FastPanes) && pane != scene.panes.active && pane != scene.panes.main_3d();
        let is_animated = options.on(Flag::Animate) && scene.panes.all[pane].shade != Shade::Wire;
        if is_animated {
            painter.ctx().request_repaint();
        }
        let switches = Switches::all_but(if is_reduced { &[System::Props, System::Pawns] } else { &[] });
        let subject = Subject {
            viewport: scene.panes.viewport(pane),
            shade: scene.panes.all[pane].shade,
            world: scene.session.world().stamp(),
            marks: scene.session.marks().clone(),
            switches,
            look: Look { is_period: options.is_period(), ..Look::default() },
            pane,
            flags: options.flags,
            grid: options.grid,
            base: scene.base,
            seconds: if is_animated { painter.ctx().input(|input| input.time) } else { 0.0 },
        };
        let (target, shown) = match self.pictures[pane].take().filter(|(target, _)| target.canvas().size == size) {
            Some(picture) => picture,
            None => (Target::new(&self.gpu, size)?, None),
        };
        let is_stale = self.always_redraws || shown.as_ref() != Some(&subject);
        let drawn = if is_stale { self.draw(scene, &subject, &target) } else { Ok(()) };

        let canvas = target.canvas();
        let copy = CallbackFn::new(move |info, painter| {
            let place = info.viewport_in_pixels();
            canvas.copy_to_bound(painter.gl(), IVec2::new(place.left_px, place.from_bottom_px));
        });
        painter.add(PaintCallback { rect, callback: Arc::new(copy) });
        if self.renderer.is_loading() {
            painter.ctx().request_repaint();
        }
        self.pictures[pane] = Some((target, (!self.renderer.is_loading()).then_some(subject)));
        drawn
    }

    fn draw(&mut self, scene: &PaneScene, subject: &Subject, target: &Target) -> Result<()> {
        profile_scope!("ed.pane");
        profile_count!("ed.panesDrawn");
        let (Subject { viewport, shade, .. }, options) = (subject, scene.options);
        let (world, is_flat) = (scene.session.world(), viewport.flat_axis().is_some());
        let mut atmosphere = world.atmosphere_at(viewport.camera.eye);
        if is_flat || !options.on(Flag::Fog) {
            atmosphere.fog.density = 0.0;
        }
        atmosphere.sky = atmosphere.sky.filter(|_| !is_flat);
        if !options.on(Flag::Ambient) {
            atmosphere.ambient = Vec3::ZERO;
        }
        let mut sketches = Vec::new();
        sketches.extend(options.on(Flag::Grid).then(|| Arc::new(grid::sketch(viewport, subject.grid, subject.base))));
        sketches.extend(options.on(Flag::Collision).then(|| Arc::new(sketches::collision(scene.session, viewport))));
        sketches.extend(self.sketches.of(scene.session, options, is_flat || *shade == Shade::Wire));
        let mut hidden = subject.marks.hidden.clone();
        if *shade == Shade::Wire {
            let has_props = subject.switches.on(System::Props);
            sketches.insert(0, Arc::new(self.stand_ins.sketch(world, viewport, has_props, Arc::make_mut(&mut hidden))));
        }
        let has_figures = subject.switches.on(System::Pawns) && !(is_flat && *shade == Shade::Wire);
        let markers = scene.session.markers().all().filter(|marker| has_figures && !hidden.contains(&marker.line));
        let figures: Vec<_> = markers.filter_map(|marker| marker.figure.clone()).collect();
        let view = View {
            movers: &figures,
            seconds: subject.seconds,
            switches: subject.switches,
            // A flat pane is a drawing, in which weather and glare would only hide things.
            settings: if is_flat { Look { has_particles: false, ..Look::period() } } else { subject.look },
            pane: subject.pane,
            shading: [Shading::Lit, Shading::Unlit, Shading::Wire][*shade as usize],
            background: if *shade == Shade::Lit && !is_flat { Vec3::ZERO } else { BACKGROUND },
            hidden: Some(&*hidden).filter(|hidden| !hidden.is_empty()),
            overlays: &sketches,
            streams_chunks: self.loads_in_rings,
            ..View::new(viewport.camera, &atmosphere)
        };
        let drawn = self.renderer.draw(world, &view, target.canvas());
        self.gpu.aim_at_window();
        Ok(drawn?)
    }
}
