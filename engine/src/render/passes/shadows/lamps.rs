//! Six views for each of the point and spot lights that matter most, in one atlas.

use std::hash::{Hash, Hasher};

use glam::{DMat3, DVec3, IVec2};
use rustc_hash::FxHasher;

use crate::{
    camera::{Camera, Frustum, Lens},
    geometry::Aabb,
    gl::{DepthMap, GlError, Gpu, Rect},
    profile_count,
    render::{
        culling::{
            casters::{Blocked, CasterQuery, Casters},
            props::{is_worth_a_lamps_redraw, moving_props},
            visibility::Visibility,
        },
        passes::depth_maps::{DepthPlanner, DepthView},
        resources::{
            features::TextureUnit,
            shader_constants::{LAMP_FAR, LAMP_NEAR, LAMP_SLOTS, LAMP_SPREAD, LAMP_TEXELS},
        },
        view::viewpoint,
    },
    world::Light,
};

pub struct LampShadow {
    pub lamp: usize,
    /// As `shadows.glsl` describes it.
    pub slot: f32,
}

struct LampSlot {
    position: DVec3,
    radius: f64,
    /// For each view, a digest of the moving things that it shows, or `None` if it must be drawn.
    views: [Option<u64>; 6],
}

pub struct LampMaps {
    map: DepthMap,
    slots: [Option<LampSlot>; LAMP_SLOTS],
    /// Each lamp's importance and its place among the lamps.
    ranking: Vec<(f64, usize)>,
}

/// OpenGL promises only 1024 texels a side.
pub fn fits(gpu: &Gpu) -> bool {
    gpu.capacity().texture_side as usize >= LAMP_TEXELS as usize * LAMP_SLOTS.max(6)
}

pub fn can_cast(lamp: &Light) -> bool {
    lamp.casts_shadow
}

fn radius_of(lamp: &Light) -> f64 {
    lamp.radius.unwrap_or(LAMP_FAR).clamp(2.0 * LAMP_NEAR, LAMP_FAR)
}

/// It changes smoothly as the camera moves and turns, so that shadows can fade where they would pop.
fn importance(lamp: &Light, camera: &Camera) -> f64 {
    let (to_lamp, radius) = (lamp.position - camera.eye, radius_of(lamp).min(30.0));
    let ahead =
        (1.5 + (1.6 * to_lamp.dot(camera.forward()) - to_lamp.length()).min(0.0) / radius / 1.5).clamp(0.0, 1.0);
    let nearness = radius * radius / (to_lamp.length_squared() + radius * radius / 4.0);
    f64::from(lamp.colour.max_element().min(2.0)) * ahead * nearness
}

impl LampMaps {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let map = DepthMap::new(gpu, IVec2::new(6, LAMP_SLOTS as i32) * LAMP_TEXELS, 1)?;
        Ok(Self { map, slots: Default::default(), ranking: Vec::new() })
    }

    pub fn map(&self) -> &DepthMap {
        &self.map
    }

    pub fn damage(&mut self, bounds: &Aabb) {
        for slot in
            self.slots.iter_mut().flatten().filter(|slot| bounds.distance_squared(slot.position) <= slot.radius.powi(2))
        {
            slot.views = [None; 6];
        }
    }

    pub fn plan(&mut self, planner: &mut DepthPlanner, visibility: &Visibility, shadows: &mut Vec<LampShadow>) {
        /// Below this a lamp is a speck on the screen.
        const LEAST: f64 = 0.02;
        let scene = planner.scene;
        let view = planner.frame.view;
        let lamps = scene.lights.lamps().iter().enumerate().filter(|(_, lamp)| can_cast(lamp));
        self.ranking.clear();
        self.ranking
            .extend(lamps.map(|(at, lamp)| (importance(lamp, &view.camera), at)).filter(|(score, _)| *score > LEAST));
        self.ranking.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let first_left_out = self.ranking.get(LAMP_SLOTS).map_or(LEAST, |(score, _)| *score);
        self.ranking.truncate(LAMP_SLOTS);

        let holds = |slot: &Option<LampSlot>, lamp: &Light| {
            slot.as_ref().is_some_and(|s| (s.position, s.radius) == (lamp.position, radius_of(lamp)))
        };
        for (score, at) in self.ranking.iter().copied() {
            let lamp = scene.lights.lamps()[at];
            let is_spare = |slot: &Option<LampSlot>| {
                self.ranking.iter().all(|(_, other)| !holds(slot, &scene.lights.lamps()[*other]))
            };
            let own = self.slots.iter().position(|slot| holds(slot, &lamp));
            let Some(row) = own
                .or_else(|| self.slots.iter().position(Option::is_none))
                .or_else(|| self.slots.iter().position(is_spare))
            else {
                continue;
            };
            let kept = self.slots[row].take().filter(|_| own.is_some());
            let slot = self.slots[row].insert(kept.unwrap_or(LampSlot {
                position: lamp.position,
                radius: radius_of(&lamp),
                views: [None; 6],
            }));
            for side in 0..6 {
                // A view that lights nothing in sight can wait.
                if visibility.may_see(&slot.volume(side).bounds().with_cull_margin()) {
                    slot.refresh(row, side, planner);
                }
            }
            let darkness = ((score / first_left_out - 1.0) * 2.0).min(0.999);
            shadows.push(LampShadow { lamp: at, slot: row as f32 + darkness as f32 });
        }
    }
}

impl LampSlot {
    fn camera(&self, side: usize) -> Camera {
        let [along, right, up] = [0, 1, 2].map(|step| DVec3::AXES[(side / 2 + step) % 3]);
        let axes = DMat3::from_cols(right, up, if side.is_multiple_of(2) { along } else { -along });
        Camera {
            eye: self.position,
            axes,
            lens: Lens::Perspective(2.0 * LAMP_SPREAD.atan().to_degrees()),
            near: LAMP_NEAR,
            far: LAMP_FAR,
        }
    }

    fn volume(&self, side: usize) -> Frustum {
        Camera { far: self.radius, ..self.camera(side) }.frustum(1.0)
    }

    fn refresh(&mut self, row: usize, side: usize, planner: &mut DepthPlanner) {
        let view = planner.frame.view;
        let (camera, volume) = (self.camera(side), self.volume(side));
        let mut digest = FxHasher::default();
        for prop in moving_props(&planner.scene.props, view)
            .filter(|prop| is_worth_a_lamps_redraw(prop, view) && volume.may_see(&prop.bounds()))
        {
            let (placement, clip_time) = (prop.placement(), prop.clip_time(view.seconds));
            let numbers = placement.rotation.to_cols_array().into_iter().chain(placement.origin.to_array());
            numbers.chain([prop.scale(), clip_time]).for_each(|number| number.to_bits().hash(&mut digest));
            prop.model().stamp().hash(&mut digest);
        }
        if self.views[side].replace(digest.finish()) != Some(digest.finish()) {
            profile_count!("shadow.lampViews");
            let area = Rect::new(IVec2::new(side as i32, row as i32) * LAMP_TEXELS, IVec2::splat(LAMP_TEXELS));
            let query =
                CasterQuery { volume, casters: Casters::All, blocked: Blocked::Light(viewpoint(&camera).as_vec4()) };
            planner.draw(DepthView {
                map: TextureUnit::LampShadows,
                layer: 0,
                viewport: area,
                area,
                clears: true,
                camera,
                query,
            });
        }
    }
}
