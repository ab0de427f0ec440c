//! The scene's computed light: asks the lighting for what a view needs, and puts it where shaders read it.

mod lightmaps;
mod moving;
mod sunlit;

use std::sync::Arc;

use super::{lit_mesh::LitMesh, props::Props};
use crate::{
    geometry::{Aabb, Placement},
    gl::{GlError, Gpu},
    lighting::{LightCache, LightProgress, LightState, Lighting, ShownLight, Viewer},
    profile_count,
    render::{
        resources::{
            features::Features,
            light_atlas::{AtlasEncoding, LightAtlas},
            sampling::Sampling,
            store::GpuStore,
        },
        view::View,
    },
    world::{Atmosphere, ObjectId, Prop, World},
};
use lightmaps::{LightTargets, Lightmaps};
pub use moving::{MovingLight, sees_sun};
use sunlit::SunlitVertices;

/// What a frame asks of the light.
pub struct LightRequest<'a> {
    pub world: &'a World,
    pub view: &'a View<'a>,
    /// The height of the canvas in pixels.
    pub lines: u32,
    pub may_see: &'a dyn Fn(&Aabb) -> bool,
}

pub struct SceneLight {
    lighting: Lighting,
    pub shown: ShownLight,
    lightmaps: Lightmaps,
    pub moving: MovingLight,
    /// The movers of this frame, and their poses.
    doors: Vec<(ObjectId, Option<Placement>)>,
    /// What surface shaders need for the light of this frame.
    pub features: Features,
}

impl SceneLight {
    pub fn new(
        gpu: &Gpu,
        world: &Arc<World>,
        sampling: Sampling,
        cache: Option<Arc<LightCache>>,
    ) -> Result<Self, GlError> {
        let lighting = Lighting::new(world, cache);
        Ok(Self {
            shown: ShownLight::new(&lighting),
            lighting,
            lightmaps: Lightmaps::new(gpu, sampling)?,
            moving: MovingLight::default(),
            doors: Vec::new(),
            features: Features::empty(),
        })
    }

    /// `meshes` are all that the scene has.
    pub(super) fn follow(&mut self, world: &World, meshes: Vec<&mut LitMesh>) {
        self.lighting.follow(world);
        self.lightmaps.follow(&mut self.lighting, meshes);
    }

    pub(super) fn update(
        &mut self,
        request: &LightRequest,
        store: &mut GpuStore,
        props: &mut Props,
    ) -> Result<(), GlError> {
        let LightRequest { world, view, lines, may_see } = *request;
        self.features = Features::empty();
        if !view.shows_computed_light() {
            self.moving.leave_unlit(world, view);
            return Ok(());
        }
        self.lighting.update(view.pane, Viewer::new(&view.camera, lines), may_see, view.light_wait());
        self.doors.clear();
        self.doors.extend(view.movers.iter().filter_map(Prop::mover_pose).map(|(object, pose)| (object, Some(pose))));
        self.doors.extend(view.removed_movers.iter().map(|object| (*object, None)));
        let state = LightState { doors: &self.doors, switches: view.light_switches };
        self.shown.update(&self.lighting, state, view.seconds, view.light_wait());

        profile_count!("light.visible", self.shown.count_visible(may_see));

        let is_sun_apart = view.shows_sun_shadows() && self.shown.main_sun().is_some();
        self.features = Features::COMPUTED_LIGHT | self.lightmaps.atlas.features();
        self.features.set(Features::SUN_SHADOWS, is_sun_apart);
        self.features.set(Features::HAZE, self.shown.has_haze());
        self.features.set(Features::DISPLAY_SUM, self.shown.settings().is_display_sum);
        self.features.set(Features::HEADLIGHT, !self.shown.has_sources_of_its_own(world));
        if is_sun_apart {
            self.lightmaps.atlas.add_sun_mask()?;
        }
        self.lightmaps.atlas.set_encoding(AtlasEncoding {
            fill: Atmosphere::AMBIENT_SHARE * view.atmosphere.ambient,
            is_display_sum: self.shown.settings().is_display_sum,
        });
        let (lighting, shown) = (&mut self.lighting, &mut self.shown);
        self.lightmaps.update(&mut LightTargets {
            lighting,
            shown,
            store,
            props,
            is_sun_apart,
            wait: view.light_wait(),
        })?;
        self.moving.update((world, view), &mut self.shown, props, may_see, is_sun_apart);
        Ok(())
    }

    pub fn sunlit(&self) -> &SunlitVertices {
        &self.lightmaps.sunlit
    }

    pub fn atlas(&self) -> &LightAtlas {
        &self.lightmaps.atlas
    }

    pub fn progress(&self) -> LightProgress {
        let progress = self.lighting.progress();
        let is_settling = self.lightmaps.is_fading || self.shown.has_drafts();
        LightProgress { is_settling, ..progress }
    }
}
