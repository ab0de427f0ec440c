//! Shadow maps for the main sun. They are kept from frame to frame, and only what has changed in them is drawn.

mod caster_layer;
mod movable;
mod sun;
mod tile_set;

use super::depth_maps::DepthPlanner;
use crate::{
    diagnostics::System,
    geometry::Aabb,
    gl::{DepthMap, GlError, Gpu},
    profile_scope,
    render::resources::features::{Features, TextureUnit},
};
use sun::Cascades;

/// Those of one pane, since they follow its camera.
#[derive(Default)]
pub struct ShadowMaps(Option<Cascades>);

impl ShadowMaps {
    pub fn maps(&self) -> impl Iterator<Item = (TextureUnit, &DepthMap)> {
        self.0.iter().map(|cascades| (TextureUnit::SunShadows, cascades.map()))
    }

    /// Notes that casters have come or gone within a box.
    pub fn damage(&mut self, bounds: &Aabb) {
        if let Some(cascades) = &mut self.0 {
            cascades.damage(bounds);
        }
    }

    /// Works out what must be redrawn. If the frame has no use for the maps, they are let go.
    pub fn plan(&mut self, gpu: &Gpu, planner: &mut DepthPlanner, is_sun_in_view: bool) -> Result<(), GlError> {
        profile_scope!("shadow.plan");
        if !planner.frame.view.switches.on(System::Scroll) {
            self.damage(&planner.scene.bounds);
        }
        let kept = self.0.take();
        let light = &planner.scene.light;
        if let Some(sun) = light.shown.main_sun().filter(|_| light.features.contains(Features::SUN_SHADOWS)) {
            let is_buffered = light.features.contains(Features::LIGHT_BUFFER);
            let kept = kept.filter(|cascades| cascades.map().is_buffered() == is_buffered);
            let cascades = kept.map_or_else(|| Cascades::new(gpu, is_buffered), Ok)?;
            self.0.insert(cascades).plan(sun.toward, planner, is_sun_in_view);
        }
        Ok(())
    }
}
