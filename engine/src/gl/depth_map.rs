use glam::IVec2;
use glow::HasContext;

use super::{DRIVER, GlError, Gpu, rect::Rect, state::DrawState, texture::GpuTexture};
use crate::profile_scope;

/// Layers of depth alone, which shaders compare with. They repeat.
pub struct DepthMap {
    gpu: Gpu,
    texture: GpuTexture,
    framebuffers: Vec<glow::Framebuffer>,
}

impl DepthMap {
    pub fn new(gpu: &Gpu, size: IVec2, layers: usize) -> Result<Self, GlError> {
        let gl = gpu.glow();
        let mut map =
            Self { gpu: gpu.clone(), texture: GpuTexture::depth_array(gpu, size, layers)?, framebuffers: Vec::new() };
        for layer in 0..layers as i32 {
            let framebuffer = unsafe { gl.create_framebuffer() }.map_err(GlError::Refused)?;
            map.framebuffers.push(framebuffer);
            unsafe {
                gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
                gl.framebuffer_texture_layer(
                    glow::FRAMEBUFFER,
                    glow::DEPTH_ATTACHMENT,
                    Some(map.texture.name()),
                    0,
                    layer,
                );
                gl.draw_buffer(glow::NONE);
                gl.read_buffer(glow::NONE);
                if gl.check_framebuffer_status(glow::FRAMEBUFFER) != glow::FRAMEBUFFER_COMPLETE {
                    return Err(GlError::Refused("a shadow map".into()));
                }
            }
        }
        gpu.forget_bindings();
        Ok(map)
    }

    pub fn texture(&self) -> &GpuTexture {
        &self.texture
    }

    /// Draws that follow fill `viewport`, but change only `area`.
    pub fn draw_into(&self, layer: usize, viewport: Rect, area: Rect, clears: bool) {
        self.gpu.set_state(DrawState::SOLID);
        self.gpu.set_target(Some(self.framebuffers[layer]), viewport, Some(area));
        if clears {
            profile_scope!(DRIVER);
            unsafe { self.gpu.glow().clear(glow::DEPTH_BUFFER_BIT) }
        }
    }

    pub fn copy(&self, from_layer: usize, to_layer: usize, area @ Rect { min, max }: Rect) {
        let (gl, to) = (self.gpu.glow(), Some(self.framebuffers[to_layer]));
        self.gpu.set_target(to, area, None);
        profile_scope!(DRIVER);
        unsafe {
            // Nothing else reads a framebuffer during a picture.
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffers[from_layer]));
            gl.blit_framebuffer(
                min.x,
                min.y,
                max.x,
                max.y,
                min.x,
                min.y,
                max.x,
                max.y,
                glow::DEPTH_BUFFER_BIT,
                glow::NEAREST,
            );
        }
    }
}

impl Drop for DepthMap {
    fn drop(&mut self) {
        self.gpu.forget_bindings();
        self.framebuffers.iter().for_each(|framebuffer| unsafe { self.gpu.glow().delete_framebuffer(*framebuffer) });
    }
}
