//! One frame: every list is made, then all are uploaded, then the passes draw them in order.

use std::ops::Range;

use super::{
    culling::{
        faces::FaceFilter,
        props::PropList,
        sky::sky_spans,
        translucent::{TranslucentList, TranslucentSources},
    },
    error::RenderError,
    pane::PaneState,
    passes::{
        brushes::BrushPass,
        depth_maps::{DepthMapPass, DepthPlanner},
        encoder::DrawEncoder,
        light_uniforms::set_light_uniforms,
        overlays::OverlayPass,
        props::{PropBuffers, PropOutput, PropPass},
        translucent::TranslucentPass,
        view_uniforms::view_uniforms,
        warm_up::{self, WarmUp},
    },
    resources::uniforms::UniformBlocks,
    scene::{GpuScene, light::LightRequest},
    strategy::{FrameParams, Strategy},
    view::View,
};
use crate::{
    gl::{Canvas, DrawCommand, DrawList, GlError, Gpu},
    limits, profile_count, profile_scope,
    world::{Emitter, Pass, World},
};

/// What is to be drawn, and how.
pub struct FrameRequest<'a> {
    pub world: &'a World,
    pub view: &'a View<'a>,
    pub canvas: Canvas,
    pub strategy: Strategy,
    pub filter: FaceFilter,
}

/// The lists and buffers that each frame fills afresh. All panes share them.
pub struct FrameRenderer {
    encoder: DrawEncoder,
    uniforms: UniformBlocks,
    /// The multi-draws of props.
    commands: Vec<DrawCommand>,
    command_list: DrawList,
    depth_maps: DepthMapPass,
    props: PropList,
    /// Of the prop list's calls, those that the view draws and that are not blended.
    solid_props: Range<usize>,
    prop_buffers: PropBuffers,
    translucent: TranslucentList,
    translucent_pass: TranslucentPass,
    overlays: OverlayPass,
    /// In play a world is shown first, and its shaders are warmed up over the frames that follow.
    is_warm_up_pending: bool,
}

impl FrameRenderer {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self {
            encoder: DrawEncoder::new(gpu)?,
            uniforms: UniformBlocks::new(gpu)?,
            commands: Vec::new(),
            command_list: DrawList::new(gpu)?,
            depth_maps: DepthMapPass::new(gpu)?,
            props: PropList::new(gpu.capacity().table_texels),
            solid_props: 0..0,
            prop_buffers: PropBuffers::new(gpu)?,
            translucent: TranslucentList::default(),
            translucent_pass: TranslucentPass::new(gpu)?,
            overlays: OverlayPass::default(),
            is_warm_up_pending: false,
        })
    }

    pub fn draw(
        &mut self,
        scene: &mut GpuScene,
        pane: &mut PaneState,
        request: &FrameRequest,
    ) -> Result<(), RenderError> {
        let FrameRequest { world, view, canvas, strategy, filter } = *request;
        let gpu = self.encoder.gpu.clone();
        let was_pending = self.is_warm_up_pending;
        let is_warm_up = was_pending || view.warms_up_shaders && !view.streams_chunks;
        self.is_warm_up_pending |= view.warms_up_shaders;
        if is_warm_up {
            warm_up::add_model_materials(&mut scene.store)?;
        }
        scene.props.set_movers(view, &mut scene.store)?;

        let guard_band = gpu.guard_band(canvas.size);
        self.uniforms.begin(view_uniforms(view, canvas.aspect(), guard_band));
        let target = pane.post.prepare(&gpu, world, view, canvas, self.uniforms.view())?;
        let frame = FrameParams { view, strategy, size: target.size, aspect: canvas.aspect(), guard_band, is_warm_up };
        let emitters = &world.entity_lists().emitters;

        self.props.clear();
        pane.cull_brushes(scene, &frame, filter)?;
        self.refuse_early(scene, pane, &frame)?;
        let may_see = &|bounds: &_| pane.brushes.visibility.may_see_mesh(bounds);
        scene.update_light(&LightRequest { world, view, lines: canvas.size.y, may_see })?;
        pane.list_brushes(scene, &frame, &filter)?;
        self.plan_lighting(scene, pane, &frame, emitters)?;
        self.list(scene, pane, &frame, world);
        self.upload(scene, &frame)?;
        self.draw_passes(scene, pane, &frame, target)?;
        if is_warm_up {
            let depth_map = pane.depth_maps().next().map(|(_, map)| map);
            let warm_up = WarmUp { scene, frame: &frame, target, depth_map, is_one_at_a_time: was_pending };
            self.is_warm_up_pending = !warm_up.run(&mut self.encoder)?;
        }
        Ok(pane.post.resolve(&mut self.encoder, canvas, &frame)?)
    }

    /// A view of too many triangles must not first wait for its light, which is traced through them all.
    fn refuse_early(&mut self, scene: &GpuScene, pane: &PaneState, frame: &FrameParams) -> Result<(), RenderError> {
        let visibility = &pane.brushes.visibility;
        if visibility.props.len() * scene.props.most_triangles > limits::FRAME_TRIANGLES {
            self.props.list_visible(scene, frame, visibility);
            self.props.check_triangle_count()?;
            self.props.clear();
        }
        Ok(())
    }

    /// Plans the depth maps, and tells the shaders of the light.
    fn plan_lighting(
        &mut self,
        scene: &GpuScene,
        pane: &mut PaneState,
        frame: &FrameParams,
        emitters: &[Emitter],
    ) -> Result<(), GlError> {
        profile_scope!("frame.lighting");
        let gpu = &self.encoder.gpu;
        pane.follow_hiding(scene, frame.view);
        self.depth_maps.clear();
        let mut planner = DepthPlanner {
            scene,
            frame,
            uniforms: &mut self.uniforms,
            props: &mut self.props,
            pass: &mut self.depth_maps,
        };
        pane.plan_rain_map(gpu, &mut planner, emitters)?;
        let is_sun_in_view = frame.is_warm_up || !frame.strategy.uses_lean_shaders || pane.may_show_sunlight(scene);
        pane.shadows.plan(gpu, &mut planner, is_sun_in_view)?;
        self.encoder.is_sun_in_view = is_sun_in_view;
        set_light_uniforms(&scene.light, frame.view, &pane.brushes.visibility, self.uniforms.view());
        self.encoder.begin_frame(frame, scene, pane.post.surface_features())
    }

    /// Lists what the view draws besides its opaque brushes and terrain.
    fn list(&mut self, scene: &GpuScene, pane: &PaneState, frame: &FrameParams, world: &World) {
        let (emitters, lights) = (&world.entity_lists().emitters, &world.entity_lists().lights);
        let visibility = &pane.brushes.visibility;
        if self.encoder.is_sky_shown() {
            self.uniforms.view().sky_spans = sky_spans(frame, visibility);
        }
        self.solid_props = self.props.list_visible(scene, frame, visibility);
        profile_count!("light.total", lights.len());
        let faces = pane.brushes.faces.blended();
        self.translucent.list(
            scene,
            frame,
            TranslucentSources { faces, props: &mut self.props, emitters, lights, visibility },
        );
    }

    fn upload(&mut self, scene: &mut GpuScene, frame: &FrameParams) -> Result<(), RenderError> {
        self.commands.clear();
        if frame.strategy.multi_draws_props {
            self.commands.extend(self.props.commands());
        }
        self.command_list.write(&self.commands)?;
        scene.store.materials.upload()?;
        self.prop_buffers.upload(&self.props)?;
        self.depth_maps.upload()?;
        if let Some(image) = frame.view.sprite_sheet {
            self.translucent_pass.sprite_sheet.set(&self.encoder.gpu, image)?;
        }
        self.translucent_pass.upload(&self.translucent, &mut self.uniforms)?;
        Ok(self.uniforms.upload()?)
    }

    /// A new pass takes its place here.
    fn draw_passes(
        &mut self,
        scene: &GpuScene,
        pane: &mut PaneState,
        frame: &FrameParams,
        target: Canvas,
    ) -> Result<(), GlError> {
        let encoder = &mut self.encoder;
        let store = &scene.store;
        let commands = frame.strategy.multi_draws_props.then_some(&self.command_list);
        let mut props = PropPass { store, list: &self.props, buffers: &mut self.prop_buffers, commands };
        for (unit, map) in pane.depth_maps() {
            self.depth_maps.draw(encoder, unit, map, &mut props, &self.uniforms)?;
        }

        self.uniforms.bind_view();
        scene.light.atlas().bind();
        // After the depth maps, or a software rasteriser would go over the picture once more for it.
        encoder.gpu.clear(target, frame.view.background);
        encoder.gpu.draw_with_guard_band(target, frame.guard_band);
        let brushes = BrushPass::new(store, frame, &pane.brushes, &mut pane.brush_buffers);
        // What is held hides a good part of the world, so it comes first.
        let [held, others] = self.props.split_held(self.solid_props.clone());
        for pass in [Pass::Opaque, Pass::Masked] {
            props.draw(encoder, held.clone(), PropOutput::Colour(pass))?;
        }
        let mut draw_props =
            |encoder: &mut DrawEncoder, pass| props.draw(encoder, others.clone(), PropOutput::Colour(pass));
        {
            profile_scope!("world.geometry");
            // The sky is dear to shade, so portals that show it wait until what hides them is drawn.
            let [first, second] =
                if encoder.is_sky_shown() { [Pass::Opaque, Pass::Portal] } else { [Pass::Portal, Pass::Opaque] };
            for pass in [first, second] {
                // Doors and creatures stand in front of the walls, so they come first.
                draw_props(encoder, pass)?;
                if pass == Pass::Opaque {
                    brushes.draw_prepass(encoder)?;
                }
                brushes.draw(encoder, pass)?;
            }
            brushes.draw(encoder, Pass::Masked)?;
        }
        {
            profile_scope!("world.entities");
            brushes.draw_terrain(encoder, &pane.brushes.terrain.runs)?;
            brushes.draw_after_terrain(encoder)?;
            draw_props(encoder, Pass::Masked)?;
        }
        brushes.draw(encoder, Pass::Backdrop)?;
        draw_props(encoder, Pass::Backdrop)?;
        if frame.is_warm_up || self.uniforms.view().sky_spans.iter().any(|span| span.x < span.y) {
            profile_scope!("world.skyPass");
            encoder.draw_sky()?;
        }
        self.translucent_pass.draw(encoder, scene, &self.translucent, &mut props, &self.uniforms)?;
        self.overlays.draw(encoder, frame.view.overlays)?;
        encoder.gpu.draw_into(target);
        Ok(())
    }
}
