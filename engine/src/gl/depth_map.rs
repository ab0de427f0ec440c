use glam::IVec2;
use glow::{HasContext, PixelPackData};

use super::{
    DRIVER, GlError, Gpu,
    buffer::GpuBuffer,
    rect::Rect,
    state::DrawState,
    texel_buffer::ROW_PADDING,
    texture::{GpuTexture, TableFormat},
};
use crate::profile_scope;

/// Layers of depth alone, which shaders compare with. They repeat.
pub struct DepthMap {
    gpu: Gpu,
    texture: GpuTexture,
    size: IVec2,
    framebuffers: Vec<glow::Framebuffer>,
    /// If it has one, shaders read this copy of its layers and compare for themselves.
    buffer: Option<(GpuBuffer, GpuTexture)>,
}

impl DepthMap {
    pub fn new(gpu: &Gpu, size: IVec2, layers: usize) -> Result<Self, GlError> {
        let gl = gpu.glow();
        let mut map = Self {
            gpu: gpu.clone(),
            texture: GpuTexture::depth_array(gpu, size, layers)?,
            size,
            framebuffers: Vec::new(),
            buffer: None,
        };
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

    /// For this many of its first layers.
    pub fn add_buffer(&mut self, layers: usize) -> Result<(), GlError> {
        let texels = (self.stride() * self.size.y) as usize * layers;
        let buffer = GpuBuffer::new(&self.gpu, texels * size_of::<u32>())?;
        let table = GpuTexture::table(&self.gpu, TableFormat::FourBytes, &buffer)?;
        self.buffer = Some((buffer, table));
        Ok(())
    }

    /// How far apart the rows start in its buffer.
    fn stride(&self) -> i32 {
        self.size.x + ROW_PADDING as i32
    }

    pub fn is_buffered(&self) -> bool {
        self.buffer.is_some()
    }

    pub fn bind(&self, unit: usize) {
        self.buffer.as_ref().map_or(&self.texture, |(_, table)| table).bind(unit);
    }

    /// Copies a part of a layer into the buffer, if there is one.
    pub fn publish(&self, layer: usize, area: Rect) {
        let Some((buffer, _)) = &self.buffer else { return };
        let (gl, IVec2 { x, y }, size) = (self.gpu.glow(), area.min, area.size());
        let first = (layer as i32 * self.size.y + y) * self.stride() + x;
        let into = PixelPackData::BufferOffset(first as u32 * size_of::<u32>() as u32);
        profile_scope!(DRIVER);
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffers[layer]));
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, Some(buffer.name));
            gl.pixel_store_i32(glow::PACK_ROW_LENGTH, self.stride());
            gl.read_pixels(x, y, size.x, size.y, glow::DEPTH_COMPONENT, glow::UNSIGNED_INT, into);
            gl.pixel_store_i32(glow::PACK_ROW_LENGTH, 0);
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
        }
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
