use std::f32::consts::LOG2_E;

use bytemuck::Zeroable;
use glam::{DVec2, Mat4, Vec2, Vec4};

use crate::{
    diagnostics::System,
    gl::CLIP_PLANES,
    render::{resources::uniforms::Uniforms, view::View},
};

/// With the vertex snap on, vertices lie on a screen of this many lines.
const SNAP_LINES: f32 = 240.0;
const CLIP_SPACE_HEIGHT: f32 = 2.0;
/// The share of its lean by which foliage waves.
const GUST: f32 = 0.3;

/// Without the lights, shadows and post effects, which their passes fill in.
pub fn view_uniforms(view: &View, aspect: f64, guard_band: u32) -> Uniforms {
    let guard_band = guard_band as f32;
    let (camera, fog) = (&view.camera, view.atmosphere.fog);
    let ahead = |screen| camera.unproject(aspect, screen, 1.0);
    Uniforms {
        clip_from_eye: Mat4::from_scale(Vec2::splat(guard_band.recip()).extend(1.0))
            * camera.clip_from_eye(aspect).as_mat4(),
        guard_band,
        eye: camera.eye.as_vec3(),
        seconds: view.seconds as f32,
        ambient: view.atmosphere.ambient,
        glow_gain: view.switches.on(System::Glow).into(),
        fog_colour: fog.colour,
        fog_start: fog.start,
        fog_density: -fog.density * LOG2_E,
        fog_slope: fog.ramp_length().recip() as f32,
        screen_right: (ahead(DVec2::X) - ahead(DVec2::ZERO)).as_vec3(),
        screen_up: (ahead(DVec2::Y) - ahead(DVec2::ZERO)).as_vec3(),
        forward: camera.forward().as_vec3(),
        snap_grid: Vec2::new(aspect as f32, 1.0)
            * if view.settings.has_vertex_snap { guard_band * SNAP_LINES / CLIP_SPACE_HEIGHT } else { 0.0 },
        clip_planes: [Vec4::W; CLIP_PLANES],
        gust: GUST,
        exposure: 1.0,
        saturation: 1.0,
        contrast: 1.0,
        ..Uniforms::zeroed()
    }
}
