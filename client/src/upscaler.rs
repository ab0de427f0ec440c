//! Lets the world be drawn at a lower resolution than the canvas has.

use anyhow::Result;
use ozone_engine::render::{Canvas, Gpu, RenderTarget};

/// It has a target only while the scale is below 1.
#[derive(Default)]
pub struct Upscaler(Option<RenderTarget>);

impl Upscaler {
    /// Returns where the world is to be drawn.
    pub fn begin(&mut self, gpu: &Gpu, canvas: Canvas, scale: f64) -> Result<Canvas> {
        let size = (canvas.size.as_dvec2() * scale).ceil().as_uvec2();
        let kept = self.0.take().filter(|target| target.canvas().size == size);
        if size == canvas.size {
            return Ok(canvas);
        }
        let target = kept.map_or_else(|| RenderTarget::new(gpu, size), Ok)?;
        Ok(self.0.insert(target).canvas())
    }

    /// Brings the world onto the canvas.
    pub fn end(&self, gpu: &Gpu, canvas: Canvas) {
        if let Some(target) = &self.0 {
            ozone_engine::profile_scope!("frame.upscale");
            gpu.stretch(target.canvas(), canvas);
        }
    }
}
