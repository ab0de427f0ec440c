use std::f32::consts::LOG2_E;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Mat4, Vec3, Vec4};

use super::{View, lights::NEAR_SUNS};
use crate::diagnostics::System;

/// All that shaders know of a frame, in one upload. It mirrors the `Frame` block of `common.glsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Uniforms {
    clip_from_eye: Mat4,
    pub eye: Vec3,
    seconds: f32,
    ambient: Vec3,
    glow_gain: f32,
    fog_colour: Vec3,
    fog_start: f32,
    pub cell_offset: Vec3,
    pub cell_scale: f32,
    pub last_cell: Vec3,
    /// As a power of two for each unit.
    fog_density: f32,
    pub cell_strides: Vec3,
    fog_slope: f32,
    screen_right: Vec3,
    pub first_more_sun: i32,
    screen_up: Vec3,
    pub more_suns: i32,
    forward: Vec3,
    unused: f32,
    pub sun_directions: [Vec4; NEAR_SUNS],
    pub sun_colours: [Vec4; NEAR_SUNS],
}

impl Uniforms {
    /// Without its lights.
    pub fn new(view: &View, aspect: f64) -> Self {
        let (camera, fog) = (&view.camera, view.atmosphere.fog);
        let ahead = |screen| camera.unproject(aspect, screen, 1.0);
        Self {
            clip_from_eye: camera.clip_from_eye(aspect).as_mat4(),
            eye: camera.eye.as_vec3(),
            seconds: view.seconds as f32,
            ambient: view.atmosphere.ambient,
            glow_gain: view.switches.on(System::Glow).into(),
            fog_colour: fog.colour,
            fog_start: fog.start,
            fog_density: -fog.density * LOG2_E,
            fog_slope: (fog.end - fog.start).max(0.001).recip(),
            screen_right: (ahead(DVec2::X) - ahead(DVec2::ZERO)).as_vec3(),
            screen_up: (ahead(DVec2::Y) - ahead(DVec2::ZERO)).as_vec3(),
            forward: camera.forward().as_vec3(),
            ..Self::zeroed()
        }
    }
}
