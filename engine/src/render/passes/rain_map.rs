//! Rain occlusion: a depth map of what lies above the ground about the eye, so that no weather falls under a roof.

use glam::{DMat3, DVec3, IVec2};

use super::depth_maps::{DepthPlanner, DepthView};
use crate::{
    camera::{Camera, Lens},
    geometry::Aabb,
    gl::{DepthMap, GlError, Gpu, Rect},
    render::{
        culling::{
            casters::{Blocked, CasterQuery, Casters},
            props::moving_props,
        },
        resources::{features::TextureUnit, shader_constants::RAIN_MAP_SIZE},
    },
    world::{Emitter, Prop},
};

const TEXELS: i32 = 256;
/// It follows the eye in steps of this many units. They are whole texels, so a roof's edge never moves.
const STEP: f64 = 8.0;
/// What lies higher above the eye counts as sky, as the lid of a sky box must.
const ABOVE_EYE: f64 = 128.0;
const BELOW_EYE: f64 = 32.0;
/// A narrower moving thing, such as a creature, is not worth redrawing the map for.
const NARROWEST_MOVING_ROOF: f64 = 2.0;

const STILL_LAYER: usize = 0;
const MOVING_LAYER: usize = 1;

/// Motes that rise do not come from the sky.
pub fn is_precipitation(emitter: &Emitter) -> bool {
    emitter.is_weather && emitter.count > 0 && (emitter.velocity.z < 0.0 || emitter.gravity < 0.0)
}

pub struct RainMap {
    map: DepthMap,
    /// What drew the still layer, or `None` if that must be drawn.
    camera: Option<Camera>,
    is_moving_layer_clear: bool,
}

impl RainMap {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let map = DepthMap::new(gpu, IVec2::splat(TEXELS), MOVING_LAYER + 1)?;
        Ok(Self { map, camera: None, is_moving_layer_clear: false })
    }

    pub fn map(&self) -> &DepthMap {
        &self.map
    }

    pub fn damage(&mut self, bounds: &Aabb) {
        self.camera.take_if(|camera| camera.frustum(1.0).may_see(bounds));
    }

    pub fn plan(&mut self, planner: &mut DepthPlanner) {
        let view = planner.frame.view;
        let camera = Camera {
            eye: (view.camera.eye / STEP).round() * STEP + DVec3::Z * ABOVE_EYE,
            axes: DMat3::from_cols(DVec3::X, DVec3::Y, DVec3::NEG_Z),
            lens: Lens::Orthographic(RAIN_MAP_SIZE),
            near: 0.0,
            far: ABOVE_EYE + BELOW_EYE,
        };
        planner.uniforms.view().rain_map_top = (camera.eye - view.camera.eye).extend(camera.far.recip()).as_vec4();
        let volume = camera.frustum(1.0);
        let layer = |layer, casters| {
            let area = Rect::new(IVec2::ZERO, IVec2::splat(TEXELS));
            let query = CasterQuery { volume, casters, blocked: Blocked::Rain };
            DepthView { map: TextureUnit::RainMap, layer, viewport: area, area, clears: true, camera, query }
        };
        if self.camera.replace(camera) != Some(camera) {
            planner.draw(layer(STILL_LAYER, Casters::Still));
        }

        let is_roof = |prop: &Prop| {
            prop.model().bounds().size().truncate().min_element() * prop.scale() >= NARROWEST_MOVING_ROOF
                && volume.may_see(&prop.bounds())
        };
        let props = &planner.scene.props;
        if moving_props(props, view).any(|at| is_roof(&props.placed[at].prop)) {
            planner.draw(layer(MOVING_LAYER, Casters::Moving));
            self.is_moving_layer_clear = false;
        } else if !self.is_moving_layer_clear {
            planner.draw(layer(MOVING_LAYER, Casters::Nothing));
            self.is_moving_layer_clear = true;
        }
    }
}
