//! The editor's window, in egui.

mod commands;
mod dialogs;
mod input;
mod input_pacer;
mod keys;
mod library;
mod menus;
mod offscreen;
mod palette;
mod pane;
mod panels;
mod perf;
mod terrain_options;
mod theme;
mod toolbar;
mod versions;
mod widgets;
mod window;

use std::time::Instant;

use anyhow::Result;
use eframe::egui::{CentralPanel, Context, Frame, Panel, Ui, ViewportCommand, vec2};
use ozone_engine::{profile_scope, render::Gpu};

pub use input::Numpad;
pub use offscreen::Offscreen;
pub use window::{WindowJob, run_window};

use commands::CommandQueue;

use crate::{Editor, Request, options::Flag};

/// The size of a benchmark's frame and of a shot.
pub const STANDARD_SIZE: [u32; 2] = [1280, 720];

pub struct Interface {
    pub editor: Editor,
    /// A benchmark draws every pane in every frame, and audits nothing meanwhile.
    pub is_benchmark: bool,
    input: input::InputRouter,
    panes: pane::PaneArea,
    panels: panels::Panels,
    library: library::AssetLibrary,
    palette: palette::Palette,
    keys: keys::KeysWindow,
    dialogs: dialogs::Dialogs,
    perf: perf::PerfOverlay,
    title: String,
    is_closing: bool,
}

impl Interface {
    pub fn new(ctx: &Context, gpu: &Gpu, editor: Editor, numpad: Numpad) -> Result<Self> {
        theme::install(ctx);
        Ok(Self {
            editor,
            is_benchmark: false,
            input: input::InputRouter::new(numpad),
            panes: pane::PaneArea::new(gpu)?,
            panels: Default::default(),
            library: library::AssetLibrary::new(gpu),
            palette: Default::default(),
            keys: Default::default(),
            dialogs: Default::default(),
            perf: Default::default(),
            title: String::new(),
            is_closing: false,
        })
    }

    /// Where a pane's picture was in the last frame, in the points of its window.
    pub fn pane_rect(&self, pane: usize) -> eframe::egui::Rect {
        self.panes.rects[pane]
    }

    pub fn show(&mut self, ui: &mut Ui) {
        profile_scope!("ed.ui");
        let ctx = &ui.ctx().clone();
        let is_blocked = self.editor.storage.question.is_some() || self.palette.is_open() || self.keys.is_open;
        self.input.keys(ctx, &mut self.editor, is_blocked);
        self.show_panels(ui);
        let area = CentralPanel::no_frame().show(ui, |ui| {
            self.panes.show(ui, &mut self.editor, &mut self.input, is_blocked, self.is_benchmark);
        });
        if self.editor.options.on(Flag::Perf) && self.editor.options.on(Flag::PerfExpanded) {
            self.perf.expanded(ui, area.response.rect);
        }

        self.serve_requests(ctx);
        if self.palette.is_open() {
            let mut commands = CommandQueue::new(&self.editor);
            self.palette.show(ctx, &self.editor.session, &self.library.names, &mut commands);
            commands.finish(ctx, &mut self.editor);
        }
        if self.keys.show(ctx, &mut self.editor.keymap, &self.input) {
            let saved = self.editor.save_settings();
            self.editor.status.report(saved);
        }
        if let Some(answer) = self.dialogs.show(ctx, &self.editor.storage, &self.editor.session) {
            self.editor.answer(answer);
        }
        self.input.end_frame(ctx, &mut self.editor);
        self.follow_window(ctx);
        self.tick(ctx);
        if !self.editor.requests.is_empty() {
            ctx.request_repaint();
        }
    }

    /// What must go on when nothing is shown: backups, and not closing on unsaved work.
    fn run_while_hidden(&mut self, ctx: &Context) {
        let window = ctx.input(|input| input.viewport().clone());
        if window.close_requested() && !self.is_closing {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.editor.request_close(crate::storage::CloseIntent::Quit);
            if self.editor.storage.question.is_some() {
                ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
                ctx.send_viewport_cmd(ViewportCommand::Focus);
            }
        }
        if window.visible() == Some(false) {
            self.serve_requests(ctx);
            self.tick(ctx);
        }
    }

    fn tick(&mut self, ctx: &Context) {
        if !self.is_benchmark
            && let Some(wait) = self.editor.tick(Instant::now())
        {
            ctx.request_repaint_after(wait);
        }
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        profile_scope!("ed.panels");
        let mut commands = CommandQueue::new(&self.editor);
        let Editor { session, tools, options, status, live_audit, .. } = &mut self.editor;
        self.library.follow(session.world().assets());
        self.perf.refresh(options.on(Flag::PerfExpanded));
        let bar = Frame::new().fill(theme::BAR).inner_margin(vec2(6.0, 3.0));
        Panel::top("menus").frame(bar).show(ui, |ui| {
            menus::bar(ui, &mut commands, &options.recent);
            toolbar::tools(ui, &mut commands, options.grid);
        });
        Panel::top("options")
            .frame(bar.fill(Default::default()))
            .show(ui, |ui| toolbar::options(ui, &mut commands, tools, options, &self.perf));
        if session.open_instance().is_some() {
            let frame = bar.fill(theme::BAR.lerp_to_gamma(theme::INSTANCE, 0.15));
            Panel::top("prefab").frame(frame).show(ui, |ui| panels::prefabs::open_bar(ui, session, &mut commands));
        }
        Panel::bottom("status")
            .frame(bar)
            .show(ui, |ui| toolbar::status(ui, &mut commands, session, tools.mode(), status, live_audit));
        self.panels.show(ui, &mut self.editor, &mut self.library, &mut commands);
        commands.finish(ui.ctx(), &mut self.editor);
    }

    fn serve_requests(&mut self, ctx: &Context) {
        for request in std::mem::take(&mut self.editor.requests) {
            ctx.request_repaint();
            match request {
                Request::Copy(text) => ctx.copy_text(text),
                Request::Paste { in_place } => self.input.ask_to_paste(ctx, in_place),
                Request::ContextMenu(pointer) => self.panes.menu = Some(pointer),
                Request::Palette(text) => self.palette.open(text),
                Request::Keys => self.keys.is_open = true,
                Request::ShowTexture(texture) => self.panels.show_texture(&texture),
                Request::Fullscreen => {
                    let is_fullscreen = ctx.input(|input| input.viewport().fullscreen == Some(true));
                    ctx.send_viewport_cmd(ViewportCommand::Fullscreen(!is_fullscreen));
                }
                Request::ResetCameras => self.editor.panes.reset(&self.editor.session),
                Request::Quit => self.close(ctx),
            }
        }
    }

    fn close(&mut self, ctx: &Context) {
        self.is_closing = true;
        self.editor.save_settings().unwrap_or_else(|error| log::error!("{error:#}"));
        ctx.send_viewport_cmd(ViewportCommand::Close);
    }

    fn follow_window(&mut self, ctx: &Context) {
        let editor = &mut self.editor;
        let title =
            format!("{}{} - Ozone Editor", editor.storage.file.name(), if editor.is_saved() { "" } else { " *" });
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        let window = ctx.input(|input| input.viewport().clone());
        editor.options.is_window_maximised = window.maximized == Some(true);
        if !editor.options.is_window_maximised && window.fullscreen != Some(true) {
            editor.options.window_size = (ctx.content_rect().size() * ctx.zoom_factor()).into();
        }
        let dropped =
            ctx.input(|input| Vec::from_iter(input.raw.dropped_files.iter().map(|file| file.path().to_owned())));
        if editor.storage.question.is_none() && !dropped.is_empty() {
            editor.drop_files(&dropped);
            ctx.request_repaint();
        }
    }
}
