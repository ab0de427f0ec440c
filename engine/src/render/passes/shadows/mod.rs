//! Shadow maps for the brightest sun and the lamps that matter most. They are kept from frame to frame, and only
//! what has changed in them is drawn.

mod lamps;
mod sun;

use super::depth_maps::DepthPlanner;
use crate::{
    diagnostics::System,
    geometry::Aabb,
    gl::{DepthMap, GlError, Gpu},
    profile_scope,
    render::{culling::visibility::Visibility, resources::features::TextureUnit},
};
use lamps::{LampMaps, LampShadow};
use sun::Cascades;

/// Which lights have shadows in this frame.
#[derive(Default)]
pub struct ShadowPlan {
    pub has_sun_map: bool,
    pub has_lamp_map: bool,
    pub lamps: Vec<LampShadow>,
}

/// Those of one pane, since they follow its camera.
#[derive(Default)]
pub struct ShadowMaps {
    cascades: Option<Cascades>,
    lamps: Option<LampMaps>,
    plan: ShadowPlan,
}

impl ShadowMaps {
    pub fn maps(&self) -> impl Iterator<Item = (TextureUnit, &DepthMap)> {
        let sun = self.cascades.iter().map(|cascades| (TextureUnit::SunShadows, cascades.map()));
        sun.chain(self.lamps.iter().map(|lamps| (TextureUnit::LampShadows, lamps.map())))
    }

    /// Notes that casters have come or gone within a box.
    pub fn damage(&mut self, bounds: &Aabb) {
        if let Some(cascades) = &mut self.cascades {
            cascades.damage(bounds);
        }
        if let Some(lamps) = &mut self.lamps {
            lamps.damage(bounds);
        }
    }

    /// Works out what must be redrawn. A map that the frame has no use for is let go.
    pub fn plan(
        &mut self,
        gpu: &Gpu,
        planner: &mut DepthPlanner,
        visibility: &Visibility,
    ) -> Result<&ShadowPlan, GlError> {
        profile_scope!("shadow.plan");
        let view = planner.frame.view;
        let lights = &planner.scene.lights;
        let is_wanted = view.settings.has_shadows && !view.settings.is_period && view.is_perspective();
        let is_on = is_wanted && view.shows(System::Shadows) && view.shows(System::Lights);
        if !view.switches.on(System::Scroll) {
            self.damage(&planner.scene.bounds);
        }

        let kept = self.cascades.take();
        if let Some(toward_sun) = lights.shadowing_sun().filter(|_| is_on) {
            let cascades = kept.map_or_else(|| Cascades::new(gpu), Ok)?;
            self.cascades.insert(cascades).plan(toward_sun, planner);
        }
        let kept = self.lamps.take();
        self.plan.lamps.clear();
        if is_on && lamps::fits(gpu) && lights.lamps().iter().any(lamps::can_cast) {
            let lamps = kept.map_or_else(|| LampMaps::new(gpu), Ok)?;
            self.lamps.insert(lamps).plan(planner, visibility, &mut self.plan.lamps);
        }
        self.plan.has_sun_map = self.cascades.is_some();
        self.plan.has_lamp_map = self.lamps.is_some();
        Ok(&self.plan)
    }
}
