use glow::HasContext;

use super::{GlError, Gpu};
use crate::profile_count;

/// Its only uniforms are one block and samplers on fixed units, so nothing is looked up or set after linking.
pub struct Program {
    gpu: Gpu,
    pub(super) name: glow::Program,
    pub(super) reads_buffers: bool,
    pub(super) reads_textures: bool,
}

pub(super) fn link(gl: &glow::Context, vertex: &str, fragment: &str) -> Result<glow::Program, GlError> {
    let program = unsafe { gl.create_program() }.map_err(GlError::Refused)?;
    let stages = [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)];
    let attached = stages.into_iter().try_for_each(|(stage, source)| unsafe {
        let shader = gl.create_shader(stage).map_err(GlError::Refused)?;
        gl.shader_source(shader, source);
        gl.compile_shader(shader);
        gl.attach_shader(program, shader);
        // It lives on until the program goes.
        gl.delete_shader(shader);
        if gl.get_shader_compile_status(shader) { Ok(()) } else { Err(GlError::Shader(gl.get_shader_info_log(shader))) }
    });
    let linked = attached.and_then(|()| unsafe {
        gl.link_program(program);
        if gl.get_program_link_status(program) {
            Ok(program)
        } else {
            Err(GlError::Shader(gl.get_program_info_log(program)))
        }
    });
    linked.inspect_err(|_| unsafe { gl.delete_program(program) })
}

impl Program {
    /// Each sampler reads the texture unit of its place in `samplers`.
    pub fn new(gpu: &Gpu, vertex: &str, fragment: &str, samplers: &[&str]) -> Result<Self, GlError> {
        let gl = gpu.glow();
        let name = link(gl, vertex, fragment)?;
        let uniforms = 0..unsafe { gl.get_active_uniforms(name) };
        let types = Vec::from_iter(uniforms.filter_map(|at| Some(unsafe { gl.get_active_uniform(name, at) }?.utype)));
        let textures = [glow::SAMPLER_2D, glow::SAMPLER_2D_ARRAY, glow::SAMPLER_2D_ARRAY_SHADOW];
        let program = Self {
            gpu: gpu.clone(),
            name,
            reads_buffers: types.contains(&glow::SAMPLER_BUFFER),
            reads_textures: types.iter().any(|kind| textures.contains(kind)),
        };
        gpu.use_program(program.name);
        for (unit, sampler) in samplers.iter().enumerate() {
            profile_count!("uniform.lookup");
            if let Some(location) = unsafe { gl.get_uniform_location(program.name, sampler) } {
                profile_count!("uniform.upload");
                unsafe { gl.uniform_1_i32(Some(&location), unit as i32) };
            }
        }
        Ok(program)
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.gpu.forget_bindings();
        unsafe { self.gpu.glow().delete_program(self.name) }
    }
}
