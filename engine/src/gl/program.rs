use glow::HasContext;

use super::{GlError, Gpu};
use crate::profile_count;

/// Its only uniforms are one block and samplers on fixed units, so nothing is looked up or set after linking.
pub struct Program {
    gpu: Gpu,
    pub(super) name: glow::Program,
}

impl Program {
    /// Each sampler reads the texture unit of its place in `samplers`.
    pub fn new(gpu: &Gpu, vertex: &str, fragment: &str, samplers: &[&str]) -> Result<Self, GlError> {
        let gl = gpu.glow();
        let program = Self { gpu: gpu.clone(), name: unsafe { gl.create_program() }.map_err(GlError::Refused)? };
        for (stage, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
            unsafe {
                let shader = gl.create_shader(stage).map_err(GlError::Refused)?;
                gl.shader_source(shader, source);
                gl.compile_shader(shader);
                gl.attach_shader(program.name, shader);
                // It lives on until the program goes.
                gl.delete_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    return Err(GlError::Shader(gl.get_shader_info_log(shader)));
                }
            }
        }
        unsafe {
            gl.link_program(program.name);
            if !gl.get_program_link_status(program.name) {
                return Err(GlError::Shader(gl.get_program_info_log(program.name)));
            }
        }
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
