//! Shadow maps for the brightest sun and the lamps that matter most. They are kept from frame to frame, and only
//! what has changed in them is drawn.

mod lamps;
mod passes;
mod sun;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{
    View,
    painter::Painter,
    programs::{Features, Unit},
    scene::Scene,
    uniforms::Uniforms,
    visibility::Visibility,
};
use crate::{
    camera::Lens,
    diagnostics::System,
    geometry::Aabb,
    gl::{GlError, Gpu, Stream},
    profile_scope,
};
use lamps::LampMaps;
use passes::{Map, Passes};
use sun::Cascades;

pub const SHADER_CONSTANTS: [(&str, f64); 9] = [
    ("CASCADE_SIZE", sun::FINEST_SIZE),
    ("CASCADE_RATIO", sun::RATIO),
    ("CASCADE_TEXELS", sun::TEXELS as f64),
    ("CASCADE_REACH", sun::FINEST_REACH),
    ("LAMP_TEXELS", lamps::TEXELS as f64),
    ("LAMP_SLOTS", lamps::SLOTS as f64),
    ("LAMP_SPREAD", lamps::SPREAD),
    ("LAMP_NEAR", lamps::NEAR),
    ("LAMP_FAR", lamps::FAR),
];

struct Pane {
    id: usize,
    cascades: Option<Cascades>,
    lamps: Option<LampMaps>,
    /// Of all that decides which things cast, beyond the world itself.
    casters: u64,
    /// How many pictures have been drawn without it.
    idle: usize,
}

/// Each pane has its own maps, since they follow its camera.
pub struct Shadows {
    /// This frame's is last.
    panes: Vec<Pane>,
    passes: Passes,
    is_active: bool,
}

impl Shadows {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self { panes: Vec::new(), passes: Passes::new(gpu)?, is_active: false })
    }

    pub fn map_count(&self) -> usize {
        self.panes.iter().map(|pane| usize::from(pane.cascades.is_some()) + usize::from(pane.lamps.is_some())).sum()
    }

    /// Works out what must be redrawn, and adds the uniforms of each pass after the view's own. Returns what
    /// surfaces need everywhere, and near lamps.
    pub fn plan(
        &mut self,
        gpu: &Gpu,
        scene: &mut Scene,
        view: &View,
        visibility: &Visibility,
        uniforms: &mut Vec<Uniforms>,
    ) -> Result<[Features; 2], GlError> {
        const MOST_IDLE: usize = 16;
        profile_scope!("shadow.plan");
        self.panes.retain(|pane| pane.idle < MOST_IDLE);
        for pane in &mut self.panes {
            pane.idle += 1;
            scene.damage.iter().for_each(|bounds| pane.damage(bounds));
        }
        scene.damage.clear();
        self.passes.clear();
        let is_wanted =
            view.look.has_shadows && !view.look.is_period && matches!(view.camera.lens, Lens::Perspective(_));
        self.is_active = is_wanted && view.shows(System::Shadows) && view.shows(System::Lights);
        if !self.is_active {
            return Ok([Features::empty(); 2]);
        }

        let casters =
            FxBuildHasher.hash_one((view.hidden_digest(), view.switches.on(System::Props), view.observer.is_some()));
        let known = self.panes.iter().position(|pane| pane.id == view.pane).map(|at| self.panes.swap_remove(at));
        let mut pane = known.unwrap_or(Pane { id: view.pane, cascades: None, lamps: None, casters, idle: 0 });
        if std::mem::replace(&mut pane.casters, casters) != casters || !view.switches.on(System::Scroll) {
            pane.damage(&scene.bounds);
        }
        pane.idle = 0;

        let mut features = [Features::empty(); 2];
        if let Some(toward_sun) = scene.lights.shadowing_sun() {
            let cascades = pane.cascades.take().map_or_else(|| Cascades::new(gpu), Ok)?;
            pane.cascades.insert(cascades).plan(toward_sun, &mut self.passes, scene, view, uniforms);
            features[0] = Features::SUN_SHADOWS;
        }
        if lamps::fits(gpu) && scene.lights.lamps().iter().any(lamps::can_cast) {
            let lamps = pane.lamps.take().map_or_else(|| LampMaps::new(gpu), Ok)?;
            pane.lamps.insert(lamps).plan(&mut self.passes, scene, view, visibility, uniforms);
            features[1] = Features::LAMP_SHADOWS;
        }
        self.panes.push(pane);
        Ok(features)
    }

    /// Draws what was planned, and binds the maps.
    pub fn draw(&mut self, painter: &mut Painter, scene: &mut Scene, uniforms: &Stream) -> Result<(), GlError> {
        let Some(pane) = self.panes.last().filter(|_| self.is_active) else { return Ok(()) };
        let maps = [
            (Map::Sun, pane.cascades.as_ref().map(Cascades::map), Unit::SunShadows),
            (Map::Lamps, pane.lamps.as_ref().map(LampMaps::map), Unit::LampShadows),
        ];
        self.passes.upload()?;
        for (kind, map, unit) in maps {
            if let Some(map) = map {
                self.passes.draw(kind, map, painter, scene, uniforms)?;
                map.texture().bind(unit as usize);
            }
        }
        Ok(())
    }
}

impl Pane {
    fn damage(&mut self, bounds: &Aabb) {
        self.cascades.iter_mut().for_each(|cascades| cascades.damage(bounds));
        self.lamps.iter_mut().for_each(|lamps| lamps.damage(bounds));
    }
}
