//! Asks the driver what objects there are, to find leaks whoever made them.

use std::num::NonZeroU32;

use glow::HasContext;

use super::Gpu;

/// GL lists nothing, so names are tried until this many in a row are unused.
const WIDEST_GAP: u32 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Census {
    /// Buffers, textures, framebuffers, renderbuffers and programs.
    pub objects: usize,
    /// The arenas are most of these.
    pub buffer_bytes: usize,
}

fn names(exists: impl Fn(NonZeroU32) -> bool) -> Vec<NonZeroU32> {
    let after = |last: u32| (last + 1..last + WIDEST_GAP).filter_map(NonZeroU32::new).find(|name| exists(*name));
    std::iter::successors(after(0), |last| after(last.get())).collect()
}

impl Gpu {
    /// It takes several milliseconds.
    pub fn census(&self) -> Census {
        let gl = self.glow();
        let buffers = names(|name| unsafe { gl.is_buffer(glow::NativeBuffer(name)) });
        let others = [
            names(|name| unsafe { gl.is_texture(glow::NativeTexture(name)) }),
            names(|name| unsafe { gl.is_framebuffer(glow::NativeFramebuffer(name)) }),
            names(|name| unsafe { gl.is_renderbuffer(glow::NativeRenderbuffer(name)) }),
            names(|name| unsafe { gl.is_program(glow::NativeProgram(name)) }),
        ];
        let sizes = buffers.iter().map(|name| unsafe {
            gl.bind_buffer(glow::COPY_READ_BUFFER, Some(glow::NativeBuffer(*name)));
            gl.get_buffer_parameter_i32(glow::COPY_READ_BUFFER, glow::BUFFER_SIZE) as usize
        });
        Census { buffer_bytes: sizes.sum(), objects: buffers.len() + others.iter().map(Vec::len).sum::<usize>() }
    }
}
