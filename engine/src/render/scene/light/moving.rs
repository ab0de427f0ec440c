//! Light for what a frame adds to the world: creatures, movers, what the viewer holds, particles and sprites.

use glam::{DVec3, Vec3, Vec4};

use crate::{
    geometry::{Aabb, TraceRay},
    lighting::{LightCube, PropBox, ShownLight},
    profile_scope,
    render::{
        resources::shader_constants::HEADLIGHT_STRENGTH,
        scene::props::Props,
        sprite::{Sprite, SpriteShape},
        view::View,
    },
    world::{Atmosphere, Emitter, Prop, TraceFilter, World},
};

#[derive(Default)]
pub struct MovingLight {
    /// The view's, lit, and then the shadows at creatures' feet.
    pub sprites: Vec<Sprite>,
    /// What each of the world's emitters' colours are multiplied by.
    pub emitters: Vec<Vec3>,
    /// Whether the main sun reaches any of them that may be seen.
    pub is_sun_in_view: bool,
}

impl MovingLight {
    /// For a picture without computed light.
    pub fn leave_unlit(&mut self, world: &World, view: &View) {
        self.is_sun_in_view = false;
        self.sprites.clear();
        self.sprites.extend(view.sprites);
        self.emitters.clear();
        self.emitters.resize(world.entity_lists().emitters.len(), Vec3::ONE);
    }

    /// `has_sun_shadows` says whether shadow maps already give creatures the sun's shadow.
    pub fn update(
        &mut self,
        (world, view): (&World, &View),
        shown: &mut ShownLight,
        props: &mut Props,
        may_see: impl Fn(&Aabb) -> bool,
        has_sun_shadows: bool,
    ) {
        profile_scope!("light.moving");
        self.leave_unlit(world, view);
        let headlight = if shown.has_sources_of_its_own(world) { 0.0 } else { HEADLIGHT_STRENGTH };
        let fill = Atmosphere::AMBIENT_SHARE * view.atmosphere.ambient + headlight;
        for sprite in self.sprites.iter_mut().filter(|sprite| !sprite.is_additive) {
            let point = match sprite.shape {
                SpriteShape::Billboard { centre, .. } => centre,
                SpriteShape::Picture { lit_at: Some(point), corners, .. } if may_see(&Aabb::of(corners).grown(0.1)) => {
                    point
                }
                SpriteShape::Streak { .. } | SpriteShape::Sheet { .. } | SpriteShape::Picture { .. } => continue,
            };
            sprite.colour *= brightness(shown.mean_light(point) + fill, shown).extend(1.0);
        }
        for (emitter, gain) in world.entity_lists().emitters.iter().zip(&mut self.emitters) {
            if emitter.is_lit && (emitter.is_weather || may_see(&emitter.bounds())) {
                *gain = brightness(emitter_light(emitter, shown) + fill, shown);
            }
        }
        for at in props.movers() {
            let placed = &mut props.placed[at];
            if may_see(&placed.prop.bounds().grown(BLOB_REACH)) {
                placed.light = shown.cube(&PropBox::new(&placed.prop, placed.prop.mover_id()));
                self.is_sun_in_view |= sees_sun(&placed.light);
                self.sprites.extend(blob_shadow(world, &placed.prop, &placed.light, has_sun_shadows));
            }
        }
        for at in props.held() {
            // It may reach into a wall, and the eye never does.
            let mut body = PropBox::new(&props.placed[at].prop, None);
            body.placement.origin = view.camera.eye;
            props.placed[at].light = shown.cube(&body);
            self.is_sun_in_view |= sees_sun(&props.placed[at].light);
        }
    }
}

pub fn sees_sun(light: &LightCube) -> bool {
    light.iter().any(|side| side.masks[0] > 0)
}

fn emitter_light(emitter: &Emitter, shown: &mut ShownLight) -> Vec3 {
    /// One often lies on a floor or in a vent, so it is lit where its particles have flown this far.
    const FLIGHT: f32 = 0.5;
    if emitter.is_weather {
        return shown.open_air_light();
    }
    shown.mean_light(emitter.position + (emitter.velocity.normalize_or(Vec3::Z) * FLIGHT).as_dvec3())
}

/// What a colour is multiplied by in this light. It is never brighter than it was written.
fn brightness(light: Vec3, shown: &ShownLight) -> Vec3 {
    shown.settings().displayed(light.clamp(Vec3::ZERO, Vec3::ONE))
}

/// How far below a creature its shadow may fall.
const BLOB_REACH: f64 = 2.0;

/// Lightmaps know nothing of what moves, so a creature gets a soft dark spot.
fn blob_shadow(world: &World, prop: &Prop, light: &LightCube, has_sun_shadows: bool) -> Option<Sprite> {
    const DARKNESS: f32 = 0.75;
    const ABOVE_FEET: f64 = 0.5;
    /// How far it lies off the ground.
    const LIFT: f64 = 0.025;
    const UP: usize = 4;
    let is_creature = prop.model().rig().is_some() && prop.mover_id().is_none();
    if !is_creature {
        return None;
    }
    let feet = prop.placement().origin;
    let hit = world
        .trace(TraceRay::between(feet + DVec3::Z * ABOVE_FEET, feet - DVec3::Z * BLOB_REACH), &TraceFilter::SOLID)?;
    let in_sunlight = if has_sun_shadows { f32::from(light[UP].masks[0]) / 255.0 } else { 0.0 };
    let nearness = (1.0 - (feet.z - hit.point.z) / BLOB_REACH).min(1.0) as f32;
    let size =
        prop.blob_shadow().unwrap_or_else(|| (prop.model().bounds().size().z * prop.scale()).clamp(1.2, 6.0) * 0.85);
    let alpha = DARKNESS * nearness * (1.0 - in_sunlight);
    let (across, up) = hit.normal.normalize_or(DVec3::Z).any_orthonormal_pair();
    let centre = hit.point + hit.normal * LIFT;
    (alpha > 0.0).then_some(Sprite {
        shape: SpriteShape::Sheet { centre, across: across * size / 2.0, up: up * size / 2.0 },
        colour: Vec4::W * alpha,
        is_additive: false,
        falloff: 0.8,
    })
}
