//! All that the renderer keeps for one camera from frame to frame.

use super::{
    culling::{brushes::VisibleBrushes, faces::FaceFilter, particles::shows_particles},
    passes::{
        brushes::BrushBuffers,
        depth_maps::DepthPlanner,
        post::PostPass,
        rain_map::{RainMap, is_precipitation},
        shadows::ShadowMaps,
    },
    resources::features::TextureUnit,
    scene::{GpuScene, light::sees_sun},
    strategy::FrameParams,
    view::View,
};
use crate::{
    diagnostics::System,
    geometry::Aabb,
    gl::{DepthMap, GlError, Gpu},
    world::Emitter,
};

/// All that decides which things are in the depth maps, beyond the world itself.
#[derive(Clone, Copy, PartialEq)]
struct CasterKey {
    hidden: u64,
    has_props: bool,
    has_observer: bool,
    has_levels_of_detail: bool,
}

pub struct PaneState {
    pub id: usize,
    /// How many pictures have been drawn without it.
    pub idle: usize,
    pub brushes: VisibleBrushes,
    pub brush_buffers: BrushBuffers,
    casters: Option<CasterKey>,
    pub shadows: ShadowMaps,
    rain_map: Option<RainMap>,
    pub post: PostPass,
}

impl PaneState {
    pub fn new(gpu: &Gpu, id: usize) -> Result<Self, GlError> {
        Ok(Self {
            id,
            idle: 0,
            brushes: VisibleBrushes::default(),
            brush_buffers: BrushBuffers::new(gpu)?,
            casters: None,
            shadows: ShadowMaps::default(),
            rain_map: None,
            post: PostPass::default(),
        })
    }

    /// Each with the unit that shaders read it from.
    pub fn depth_maps(&self) -> impl Iterator<Item = (TextureUnit, &DepthMap)> {
        self.shadows.maps().chain(self.rain_map.iter().map(|rain| (TextureUnit::RainMap, rain.map())))
    }

    /// Notes that things which stand still have come or gone within a box.
    pub fn damage(&mut self, bounds: &Aabb) {
        self.shadows.damage(bounds);
        if let Some(rain_map) = &mut self.rain_map {
            rain_map.damage(bounds);
        }
    }

    /// Has the depth maps drawn again if the view shows other things of the world than the last one did.
    pub fn follow_hiding(&mut self, scene: &GpuScene, view: &View) {
        let casters = CasterKey {
            hidden: view.hidden_digest(),
            has_props: view.switches.on(System::Props),
            has_observer: view.observer.is_some(),
            has_levels_of_detail: view.switches.on(System::Lod) && view.switches.on(System::Batching),
        };
        if self.casters.replace(casters) != Some(casters) {
            self.damage(&scene.bounds);
        }
    }

    /// Culls, and has the scene finish the chunks that were found.
    pub fn cull_brushes(
        &mut self,
        scene: &mut GpuScene,
        frame: &FrameParams,
        filter: FaceFilter,
    ) -> Result<(), GlError> {
        let brushes = &mut self.brushes;
        brushes.cull(scene, frame, filter);
        if brushes.draws_whole_chunks && !brushes.whole_chunks.is_listed() {
            for chunk in brushes.whole_chunks.places() {
                scene.index_chunk(*chunk)?;
            }
            brushes.whole_chunks.list(scene);
            self.brush_buffers.chunk_commands.write(&brushes.whole_chunks.commands.items)?;
        }
        Ok(())
    }

    /// Lists and uploads the faces of what was found, and the terrain, once the scene has their light.
    pub fn list_brushes(&mut self, scene: &GpuScene, frame: &FrameParams, filter: &FaceFilter) -> Result<(), GlError> {
        if self.brushes.list_faces(scene, frame, filter) {
            self.brush_buffers.face_indices.write(&self.brushes.faces.indices.items)?;
        }
        self.brushes.count(scene);
        Ok(())
    }

    /// Whether anything that was listed may be in the sun. Indoors nothing is, but for a shaft of sunlight.
    pub fn may_show_sunlight(&self, scene: &GpuScene) -> bool {
        let VisibleBrushes { faces, terrain, visibility, draws_whole_chunks, .. } = &self.brushes;
        faces.has_sunlit
            || *draws_whole_chunks
            || !terrain.runs.is_empty()
            || scene.light.moving.is_sun_in_view
            || visibility.props.iter().any(|at| sees_sun(&scene.props.placed[*at].light))
    }

    /// It has a rain map only while rain or snow falls.
    pub fn plan_rain_map(
        &mut self,
        gpu: &Gpu,
        planner: &mut DepthPlanner,
        emitters: &[Emitter],
    ) -> Result<(), GlError> {
        let kept = self.rain_map.take();
        if shows_particles(planner.frame.view) && emitters.iter().any(is_precipitation) {
            let rain_map = kept.map_or_else(|| RainMap::new(gpu), Ok)?;
            self.rain_map.insert(rain_map).plan(planner);
        }
        Ok(())
    }
}
