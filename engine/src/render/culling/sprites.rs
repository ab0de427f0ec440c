//! Turns the view's sprites and the lights' haloes into quads, and keeps those that may be seen.

use glam::{DVec3, Vec2, Vec4};

use super::visibility::Visibility;
use crate::{
    camera::Camera,
    diagnostics::System,
    geometry::Aabb,
    lighting::LightState,
    render::{
        resources::vertex::SpriteVertex,
        sprite::{Sprite, SpriteShape},
        strategy::FrameParams,
        view::View,
    },
    world::{Light, LightShape},
};

/// They draw no pixel, and have the sprites' shaders compiled.
const WARM_UP_SHAPES: [SpriteShape; 2] = [
    SpriteShape::Billboard { centre: DVec3::ZERO, size: 0.0 },
    SpriteShape::Picture { corners: [DVec3::ZERO; 4], uvs: [Vec2::ZERO; 4], lit_at: None },
];

pub struct SpriteQuad {
    pub centre: DVec3,
    pub is_pictured: bool,
    /// In the order of a triangle strip.
    pub vertices: [SpriteVertex; 4],
}

pub fn visible_sprites(
    lights: &[Light],
    sprites: &[Sprite],
    frame: &FrameParams,
    visibility: &Visibility,
    quads: &mut Vec<SpriteQuad>,
) {
    let view = frame.view;
    let lights = if view.shows(System::Fx) && view.shows(System::Lights) { lights } else { &[] };
    let haloes = lights.iter().filter(|light| light.adds_light()).flat_map(|light| haloes(light, view));
    quads.clear();
    let warm_ups = WARM_UP_SHAPES.into_iter().filter(|_| frame.is_warm_up);
    let warm_ups = warm_ups.map(|shape| Sprite { shape, colour: Vec4::ZERO, is_additive: true, falloff: 0.0 });
    for sprite in sprites.iter().copied().chain(haloes).chain(warm_ups) {
        let quad = SpriteQuad::new(&sprite, &view.camera);
        if frame.is_warm_up || visibility.may_see_mesh(&Aabb::of(quad.outline())) {
            quads.push(quad);
        }
    }
}

/// A light's flare and its corona, if it has them.
fn haloes(light: &Light, view: &View) -> impl Iterator<Item = Sprite> + use<> {
    const SIZE_PER_RADIUS: f64 = 0.08;
    const SMALLEST: f64 = 0.8;
    const LARGEST: f64 = 8.0;
    const CORONA_GROWTH: f64 = 2.5;
    const SUN_DISTANCE: f64 = 900.0;
    const SUN_GROWTH: f64 = 160.0;
    const FALLOFF: f32 = 2.5;
    // The alphas are out of 255.
    const CORONA_ALPHA: f32 = 70.0;
    const FLARE_ALPHA: f32 = 120.0;
    const FLARE_ALPHA_PER_INTENSITY: f32 = 20.0;
    let gain = LightState { doors: &[], switches: view.light_switches }.gain_of(light, view.seconds);
    let halo = |growth: f64, alpha: f32| {
        let size = (SIZE_PER_RADIUS * light.radius.unwrap_or(0.0)).clamp(SMALLEST, LARGEST) * growth;
        let shape = if light.shape == LightShape::Directional {
            let centre = view.camera.eye + light.toward_sun() * SUN_DISTANCE;
            SpriteShape::Billboard { centre, size: size * SUN_GROWTH }
        } else {
            // Brought forward, so that the fitting around the light does not cut it in half.
            let toward_eye = (view.camera.eye - light.position).clamp_length_max(size) / 2.0;
            SpriteShape::Billboard { centre: light.position + toward_eye, size }
        };
        let colour = (light.colour * gain / light.intensity.max(1e-6)).extend(alpha.min(255.0) / 255.0);
        Sprite { shape, colour, is_additive: true, falloff: FALLOFF }
    };
    let flare = light.has_flare.then(|| halo(1.0, FLARE_ALPHA + FLARE_ALPHA_PER_INTENSITY * light.intensity));
    let corona = light.has_corona.then(|| halo(CORONA_GROWTH, CORONA_ALPHA));
    flare.into_iter().chain(corona)
}

impl SpriteQuad {
    fn new(sprite: &Sprite, camera: &Camera) -> Self {
        let axes = camera.axes;
        let alpha = sprite.colour.w;
        let colour = (sprite.colour.truncate() * alpha).extend(if sprite.is_additive { 0.0 } else { alpha }).into();
        let vertex =
            |corner: DVec3, uv| SpriteVertex { colour, position: corner.as_vec3(), falloff: sprite.falloff, uv };
        let (centre, across, up) = match sprite.shape {
            SpriteShape::Billboard { centre, size } => (centre, axes.x_axis * size / 2.0, axes.y_axis * size / 2.0),
            SpriteShape::Streak { from, to, width } => {
                let side = (to - from).cross(from - camera.eye).normalize_or(axes.x_axis);
                (from.midpoint(to), side * width / 2.0, (to - from) / 2.0)
            }
            SpriteShape::Sheet { centre, across, up } => (centre, across, up),
            SpriteShape::Picture { corners, uvs, .. } => {
                let vertices = std::array::from_fn(|at| vertex(corners[at], uvs[at]));
                return Self { centre: corners[0].midpoint(corners[3]), is_pictured: true, vertices };
            }
        };
        let corner = |uv: Vec2| vertex(centre + (across * f64::from(uv.x) + up * f64::from(uv.y)), uv);
        Self {
            centre,
            is_pictured: false,
            vertices: [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0), Vec2::ONE].map(corner),
        }
    }

    /// Its corners, once round.
    pub fn outline(&self) -> [DVec3; 4] {
        [0, 1, 3, 2].map(|corner| self.vertices[corner].position.as_dvec3())
    }
}
