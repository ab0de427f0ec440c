//! Spares llvmpipe from compiling shaders again in the middle of play.
//!
//! Mesa binds no sampler for a buffer texture, so the one from an earlier draw stays in its slot, and llvmpipe compiles
//! a variant for each that it finds there. An empty draw that fills every slot alike leaves it only one.

use glow::HasContext;

use super::{GlError, Gpu, program::link, state::DrawState};

const VERTEX: &str = "#version 330 core
uniform sampler2D first;
void main() { gl_Position = textureLod(first, vec2(0.0), 0.0); }";

const FRAGMENT: &str = "#version 330 core
uniform sampler2D a, b, c, d, e;
out vec4 result;
void main() {
    vec2 at = vec2(0.0);
    result = texture(a, at) + texture(b, at) + texture(c, at) + texture(d, at) + texture(e, at);
}";

/// No texture is ever bound to it.
const UNUSED_UNIT: i32 = 15;

/// It lasts as long as its context.
pub(super) struct SamplerReset(glow::Program);

impl SamplerReset {
    pub fn new(gl: &glow::Context) -> Result<Self, GlError> {
        let program = link(gl, VERTEX, FRAGMENT)?;
        unsafe {
            gl.use_program(Some(program));
            for name in ["first", "a", "b", "c", "d", "e"] {
                gl.uniform_1_i32(gl.get_uniform_location(program, name).as_ref(), UNUSED_UNIT);
            }
            gl.use_program(None);
        }
        Ok(Self(program))
    }

    /// A vertex array must be bound.
    pub fn draw(&self, gpu: &Gpu) {
        gpu.set_state(DrawState::SOLID);
        gpu.use_program(self.0);
        // One vertex makes no triangle.
        unsafe { gpu.glow().draw_arrays(glow::TRIANGLES, 0, 1) };
    }
}
