//! Draws the whole editor into a picture, with no window.

use anyhow::{Result, anyhow};
use eframe::{
    egui::{Context, Event, FullOutput, RawInput, Rect, ViewportId, pos2},
    egui_glow::Painter,
};
use glam::UVec2;
use image::RgbImage;
use ozone_engine::{
    diagnostics::profiler,
    profile_scope,
    render::{Gpu, RenderTarget},
};

use super::{Interface, Numpad, STANDARD_SIZE};
use crate::Editor;

pub struct Offscreen {
    pub interface: Interface,
    pub ctx: Context,
    /// Pixels to a point.
    pub scale: f32,
    painter: Painter,
    target: RenderTarget,
    gpu: Gpu,
    frames: u32,
}

impl Offscreen {
    pub fn new(gpu: &Gpu, editor: Editor) -> Result<Self> {
        let ctx = Context::default();
        Ok(Self {
            interface: Interface::new(&ctx, gpu, editor, Numpad::default())?,
            ctx,
            scale: 1.0,
            painter: Painter::new(gpu.glow().clone(), "", None, false).map_err(|error| anyhow!("{error}"))?,
            target: RenderTarget::new(gpu, STANDARD_SIZE.into())?,
            gpu: gpu.clone(),
            frames: 0,
        })
    }

    pub fn frame(&mut self, events: Vec<Event>) -> Result<()> {
        self.inspect_frame(events, |_| {})
    }

    /// `inspect` sees, and may change, what the frame is about to paint, and what it asks of its window.
    pub fn inspect_frame(&mut self, events: Vec<Event>, inspect: impl FnOnce(&mut FullOutput)) -> Result<()> {
        profiler::begin_frame();
        let size = (UVec2::from(STANDARD_SIZE).as_vec2() * self.scale).as_uvec2();
        if self.target.canvas().size != size {
            self.target = RenderTarget::new(&self.gpu, size)?;
        }
        self.frames += 1;
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_max(pos2(0.0, 0.0), STANDARD_SIZE.map(|side| side as f32).into())),
            time: Some(f64::from(self.frames) / 60.0),
            events,
            ..RawInput::default()
        };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(self.scale);
        let mut output = self.ctx.run_ui(input, |ui| self.interface.show(ui));
        inspect(&mut output);
        {
            profile_scope!("ed.paint");
            let shapes = self.ctx.tessellate(std::mem::take(&mut output.shapes), self.scale);
            self.gpu.aim_at(self.target.canvas());
            self.painter.clear(size.into(), super::theme::PANEL.to_normalized_gamma_f32());
            self.painter.paint_and_update_textures(size.into(), self.scale, &shapes, &mut output.textures_delta);
        }
        self.gpu.finish();
        profiler::end_frame();
        Ok(())
    }

    /// Draws until the panels have their sizes, the audit is in and the thumbnails are made.
    pub fn settle(&mut self) -> Result<()> {
        let editor = &mut self.interface.editor;
        editor.live_audit.wait(&mut editor.session);
        for _ in 0..32 {
            self.frame(Vec::new())?;
            if !self.ctx.has_requested_repaint() {
                break;
            }
        }
        Ok(())
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn picture(&self) -> RgbImage {
        self.target.read()
    }
}

impl Drop for Offscreen {
    fn drop(&mut self) {
        self.painter.destroy();
    }
}
