//! The window. eframe runs it; the wrapper here sees the two things that eframe hides: which keys are on the numeric
//! pad, and where a frame begins and ends.

use std::{cell::RefCell, rc::Rc};

use anyhow::{Context, Result, anyhow};
use eframe::{EframeWinitApplication, NativeOptions, UserEvent, egui};
use ozone_engine::{
    diagnostics::{Bench, profiler},
    render::Gpu,
};
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::{KeyCode::*, PhysicalKey},
    window::WindowId,
};

use super::{Interface, Numpad, STANDARD_SIZE, input_pacer::InputPacer, theme};
use crate::Editor;

/// What the window is for.
pub enum WindowJob<'a> {
    Edit,
    Benchmark(&'a mut Bench),
    /// Work that needs only its GL context.
    WithGpu(GpuWork<'a>),
}

type GpuWork<'a> = Box<dyn FnOnce(&Gpu, Editor) -> Result<()> + 'a>;

struct App {
    /// `None` once there is nothing left to do but close.
    interface: Option<Interface>,
    pacer: InputPacer,
    /// eframe hides the window until its first frame, and X11 ignores a hidden window's wish to be maximised.
    is_maximise_pending: bool,
}

impl eframe::App for App {
    /// eframe calls nothing else while the window is minimised or covered.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if let Some(interface) = &mut self.interface {
            interface.run_while_hidden(ctx);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let Some(interface) = &mut self.interface else { return ui.send_viewport_cmd(egui::ViewportCommand::Close) };
        if std::mem::take(&mut self.is_maximise_pending) {
            ui.send_viewport_cmd(egui::ViewportCommand::Maximized(true));
        }
        interface.show(ui);
        if interface.is_benchmark {
            ui.request_repaint();
        }
    }

    fn raw_input_hook(&mut self, ctx: &egui::Context, input: &mut egui::RawInput) {
        if input.viewport_id == egui::ViewportId::ROOT && self.pacer.admit(&mut input.events) {
            ctx.request_repaint();
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }

    /// Its GL objects go while there is a context.
    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.interface = None;
    }
}

/// `waker` is given the context to wake. Returns the name of the GPU.
pub fn run_window(editor: Editor, job: WindowJob, waker: impl FnOnce(&egui::Context)) -> Result<String> {
    let mut builder = EventLoop::<UserEvent>::with_user_event();
    // That menu would take Cmd+H, and quit on Cmd+Q without asking about unsaved work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(|error| {
        anyhow!("cannot open a window: {error}. Without a display, --headless serves --shot and --bench")
    })?;
    let (bench, work) = match job {
        WindowJob::Edit => (None, None),
        WindowJob::Benchmark(bench) => (Some(bench), None),
        WindowJob::WithGpu(work) => (None, Some(work)),
    };
    let is_benchmark = bench.is_some();
    let is_maximised = editor.options.is_window_maximised && !is_benchmark && work.is_none();
    let window = egui::ViewportBuilder::default()
        .with_app_id("ozone-editor")
        .with_min_inner_size([960.0, 500.0])
        .with_maximized(is_maximised)
        .with_inner_size(if is_benchmark { STANDARD_SIZE.map(|side| side as f32) } else { editor.options.window_size });
    let mut options = NativeOptions { viewport: window, dithering: false, ..NativeOptions::default() };
    options.glow_options.vsync = !is_benchmark;

    let numpad = Numpad::default();
    let outcome = Rc::new(RefCell::new(Err(anyhow!("the window has no OpenGL 3.3"))));
    let create = |context: &eframe::CreationContext| {
        let gpu = Gpu::new(context.get_proc_address.as_deref().context("the window has no OpenGL context")?)?;
        waker(&context.egui_ctx);
        let interface = match work {
            Some(work) => work(&gpu, editor).map(|()| None)?,
            None => {
                let mut interface =
                    Interface { is_benchmark, ..Interface::new(&context.egui_ctx, &gpu, editor, numpad.clone())? };
                if !is_benchmark {
                    interface.panes.stream_chunks();
                }
                Some(interface)
            }
        };
        anyhow::Ok((interface, gpu.name()))
    };
    let creator = Box::new(|context: &eframe::CreationContext| {
        let (interface, result) =
            create(context).map_or_else(|error| (None, Err(error)), |(interface, gpu)| (interface, Ok(gpu)));
        *outcome.borrow_mut() = result;
        Ok(Box::new(App { interface, pacer: InputPacer::default(), is_maximise_pending: is_maximised })
            as Box<dyn eframe::App>)
    });
    let eframe = eframe::create_native("Ozone Editor", options, creator, &event_loop);
    event_loop.run_app(&mut EventLoopHook { eframe, numpad: numpad.clone(), bench })?;
    outcome.replace(Ok(String::new()))
}

struct EventLoopHook<'a> {
    eframe: EframeWinitApplication<'a>,
    numpad: Numpad,
    bench: Option<&'a mut Bench>,
}

impl ApplicationHandler<UserEvent> for EventLoopHook<'_> {
    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        if let WindowEvent::KeyboardInput { event, .. } = &event {
            let pad = [Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9];
            let row = [Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
            let is = |code| event.physical_key == PhysicalKey::Code(code);
            self.numpad.update(|was| std::array::from_fn(|digit| is(pad[digit]) || was[digit] && !is(row[digit])));
        }
        if event != WindowEvent::RedrawRequested || event_loop.exiting() {
            return self.eframe.window_event(event_loop, window, event);
        }
        profiler::begin_frame();
        self.eframe.window_event(event_loop, window, event);
        profiler::end_frame();
        if self.bench.as_mut().is_some_and(|bench| bench.frame_done()) {
            event_loop.exit();
        }
    }

    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.resumed(event_loop);
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        self.eframe.new_events(event_loop, cause);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        self.eframe.user_event(event_loop, event);
    }

    fn device_event(&mut self, event_loop: &ActiveEventLoop, device: DeviceId, event: DeviceEvent) {
        self.eframe.device_event(event_loop, device, event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.about_to_wait(event_loop);
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.eframe.exiting(event_loop);
    }
}
