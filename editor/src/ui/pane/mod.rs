//! The panes: their tiles, headers and pop-out windows.

mod brush_wires;
mod grid;
mod motion;
mod outlines;
mod overlay;
mod renderer;
pub mod slice;
mod wire_proxies;
mod wires;

use anyhow::Result;
use clap::ValueEnum;
use eframe::egui::{
    self, Align, DragAndDrop, Id, Layout, MenuBar, Popup, PopupAnchor, PopupKind, Rect, RichText, Stroke, Ui,
    UiBuilder, ViewportBuilder, ViewportId, vec2,
};
use egui_tiles::{Behavior, Container, Grid, GridLayout, ResizeState, Tile, TileId, Tiles, Tree, UiResponse};
use glam::DVec2;
use lucide_icons::Icon;
use ozone_engine::render::Gpu;

use super::{
    commands::CommandQueue,
    input::{InputRouter, modifiers, to_pane},
    menus, theme, widgets,
};
use crate::{
    Editor, EditorCommand,
    actions::EditorAction,
    edit::catalogue::EntityPreset,
    input::Pointer,
    options::Flag,
    view::{EditorPane, Facing, Panes, Shade},
};
use renderer::{PaneRenderer, PaneScene};

const HEADER_HEIGHT: f32 = 22.0;

/// What can be dragged out of a browser and onto a pane.
#[derive(Clone, Debug, PartialEq)]
pub enum BrowserItem {
    Texture(String),
    Entity(EntityPreset),
}

pub struct PaneArea {
    renderer: PaneRenderer,
    arrows: wires::ArrowCache,
    pub rects: [Rect; 4],
    /// Where the context menu is open.
    pub menu: Option<Pointer>,
}

/// What the strip above a pane's picture needs.
struct PaneHeader<'a> {
    panes: &'a mut Panes,
    commands: &'a mut CommandQueue,
    is_button_held: bool,
}

struct Tiling<'a> {
    header: PaneHeader<'a>,
    pictures: Vec<(usize, Rect)>,
}

impl Behavior<usize> for Tiling<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut usize) -> UiResponse {
        self.pictures.push((*pane, header(ui, &mut self.header, *pane)));
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &usize) -> egui::WidgetText {
        format!("{:?}", self.header.panes.all[*pane].facing).into()
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        2.0
    }

    fn resize_stroke(&self, style: &egui::Style, state: ResizeState) -> Stroke {
        Stroke::new(self.gap_width(style), if state == ResizeState::Idle { theme::CONTROL } else { theme::ACCENT })
    }

    fn min_size(&self) -> f32 {
        120.0
    }
}

impl PaneArea {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            renderer: PaneRenderer::new(gpu)?,
            arrows: Default::default(),
            rects: [Rect::NOTHING; 4],
            menu: None,
        })
    }

    pub fn stream_chunks(&mut self) {
        self.renderer.work_in_the_background();
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        input: &mut InputRouter,
        is_blocked: bool,
        always_redraws: bool,
    ) {
        self.renderer.always_redraws = always_redraws;
        // Before any click: a pane that was painted in two windows in one frame would lose the first picture.
        let popped_out = editor.panes.popped_out();
        let pictures = with_header(ui, editor, tile);
        self.show_pictures(ui, editor, input, &pictures, is_blocked);
        for pane in popped_out {
            let window = ViewportBuilder::default()
                .with_title(format!("Pane {} - Ozone", pane + 1))
                .with_inner_size(editor.options.popped_out_size)
                .with_min_inner_size([320.0, 240.0]);
            ui.ctx().show_viewport_immediate(ViewportId::from_hash_of(pane), window, |ui, _| {
                let ctx = ui.ctx().clone();
                input.keys(&ctx, editor, is_blocked);
                let picture = with_header(ui, editor, |ui, mut parts| header(ui, &mut parts, pane));
                self.show_pictures(ui, editor, input, &[(pane, picture)], is_blocked);
                input.note_focus(&ctx);
                if ctx.input(|input| input.viewport().close_requested()) {
                    editor.panes.all[pane].is_popped_out = false;
                }
            });
        }
    }

    fn show_pictures(
        &mut self,
        ui: &Ui,
        editor: &mut Editor,
        input: &mut InputRouter,
        panes: &[(usize, Rect)],
        is_blocked: bool,
    ) {
        for (pane, rect) in panes {
            self.rects[*pane] = *rect;
            editor.panes.all[*pane].size = to_pane(*rect, rect.max).max(DVec2::ONE);
        }
        input.pointer(ui, editor, panes, is_blocked);
        for (pane, rect) in panes.iter().copied() {
            receive_drop(ui, editor, pane, rect);
            self.context_menu(ui, editor, pane, rect);
        }
        for (pane, rect) in panes.iter().copied() {
            let painter = ui.painter_at(rect);
            let scene = PaneScene {
                session: &editor.session,
                options: &editor.options,
                panes: &editor.panes,
                base: editor.tools.draw_settings.base,
            };
            let drawn = self.renderer.paint(&painter, &scene, pane);
            editor.status.report(drawn);
            slice::paint(&painter, &editor.panes.viewport(pane));
            if editor.options.on(Flag::Wires) {
                self.arrows.paint(&painter, &editor.session, &editor.panes.viewport(pane));
            }
            let camera_3d = editor.panes.all[editor.panes.main_3d()].pose;
            overlay::paint(&painter, &editor.tools, editor.tool_view(pane), pane, camera_3d);
        }
    }

    fn context_menu(&mut self, ui: &Ui, editor: &mut Editor, pane: usize, rect: Rect) {
        let id = Id::unique(("context menu", pane));
        if let Some(pointer) = self.menu.take_if(|pointer| pointer.pane == pane) {
            ui.data_mut(|data| data.insert_temp(id, pointer));
            Popup::open_id(ui.ctx(), id);
        }
        let Some(pointer) = ui.data(|data| data.get_temp::<Pointer>(id)) else { return };
        let anchor = PopupAnchor::Position(rect.min + vec2(pointer.at.x as f32, pointer.at.y as f32));
        Popup::new(id, ui.ctx().clone(), anchor, ui.layer_id())
            .open_memory(None)
            .kind(PopupKind::Menu)
            .layout(Layout::top_down_justified(Align::Min))
            .style(egui::containers::menu::menu_style)
            .show(|ui| {
                let mut commands = CommandQueue::new(editor);
                menus::context(ui, &mut commands, pointer);
                commands.finish(ui.ctx(), editor);
            });
    }
}

fn with_header<T>(ui: &mut Ui, editor: &mut Editor, show: impl FnOnce(&mut Ui, PaneHeader) -> T) -> T {
    let mut commands = CommandQueue::new(editor);
    let is_button_held = editor.tools.capturing_pane().is_some();
    let result = show(ui, PaneHeader { panes: &mut editor.panes, commands: &mut commands, is_button_held });
    commands.finish(ui.ctx(), editor);
    result
}

/// Lays out the docked panes, and returns where their pictures go.
fn tile(ui: &mut Ui, header: PaneHeader) -> Vec<(usize, Rect)> {
    let docked = header.panes.docked();
    if docked.is_empty() {
        ui.painter().rect_filled(ui.max_rect(), 0.0, theme::WELL);
        ui.centered_and_justified(|ui| ui.weak("Every pane is in a window of its own. Close one to bring it back."));
        return Vec::new();
    }
    let mut tiles = Tiles::default();
    let mut grid = Grid::new(docked.iter().map(|pane| tiles.insert_pane(*pane)).collect());
    grid.layout = GridLayout::Columns(header.panes.layout.columns().min(docked.len()));
    [grid.col_shares, grid.row_shares] = header.panes.splits.map(|split| vec![split, 1.0 - split]);
    let root = tiles.insert_container(grid);
    let mut tree = Tree::new(Id::unique("panes"), root, tiles);
    let mut tiling = Tiling { header, pictures: Vec::new() };
    tree.ui(&mut tiling, ui);
    if let Some(Tile::Container(Container::Grid(grid))) = tree.tiles.get(root) {
        for (split, shares) in tiling.header.panes.splits.iter_mut().zip([&grid.col_shares, &grid.row_shares]) {
            if let [first, second] = shares[..] {
                *split = first / (first + second);
            }
        }
    }
    tiling.pictures
}

/// Returns the room that is left for the picture, on whole pixels.
fn header(ui: &mut Ui, PaneHeader { panes, commands, is_button_held }: &mut PaneHeader, pane: usize) -> Rect {
    use egui::emath::GuiRounding;
    let (strip, picture) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().top() + HEADER_HEIGHT);
    ui.painter().rect_filled(strip, 0.0, theme::BAR);
    // The header's buttons are actions, and those go to the active pane.
    if ui.rect_contains_pointer(strip) && !ui.ctx().any_popup_open() && !*is_button_held {
        panes.active = pane;
    }
    let is_active = panes.active == pane;
    if is_active && panes.layout.count() > 1 {
        ui.painter().hline(strip.x_range(), strip.bottom() - 1.0, Stroke::new(1.0, theme::ACCENT));
    }
    let EditorPane { facing, shade, is_popped_out, .. } = panes.all[pane];
    let title = |text: String| {
        (
            RichText::new(text).color(if is_active { theme::TEXT } else { theme::DIM }),
            widgets::glyph(Icon::ChevronDown, 11.0).weak(),
        )
    };
    ui.scope_builder(UiBuilder::new().max_rect(strip.shrink2(vec2(4.0, 1.0))).id_salt(pane), |ui| {
        MenuBar::new().ui(ui, |ui| {
            ui.menu_button(title(format!("{facing:?}")), |ui| {
                for facing in Facing::value_variants().iter() {
                    commands.menu_item(ui, EditorAction::Face(*facing));
                }
            });
            ui.menu_button(title(format!("{shade:?}")), |ui| {
                for shade in Shade::value_variants().iter() {
                    commands.menu_item(ui, EditorAction::Shade(*shade));
                }
            });
            if panes.all[pane].is_flat() {
                slice::controls(ui, panes.slice, commands);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let maximise = (panes.layout.count() > 1 && !is_popped_out).then_some(EditorAction::Maximise);
                for action in maximise.into_iter().chain([EditorAction::PopOut]) {
                    let button = widgets::icon_button(action.entry().icon.unwrap_or(Icon::Square), 12.0);
                    commands.button(ui, action, button);
                }
            });
        });
    });
    picture.round_to_pixels(ui.pixels_per_point())
}

fn receive_drop(ui: &Ui, editor: &mut Editor, pane: usize, rect: Rect) {
    let (position, keys) = ui.input(|i| (i.pointer.interact_pos().filter(|_| i.pointer.any_released()), i.modifiers));
    let Some(position) = position.filter(|position| rect.contains(*position)) else { return };
    let pointer = Pointer { pane, at: to_pane(rect, position), keys: modifiers(keys) };
    let command = match DragAndDrop::take_payload::<BrowserItem>(ui.ctx()).as_deref().cloned() {
        Some(BrowserItem::Entity(preset)) => EditorCommand::Place { preset, at: pointer },
        Some(BrowserItem::Texture(texture)) => EditorCommand::Paint { texture, at: pointer },
        None => return,
    };
    let result = editor.execute(command);
    editor.status.report(result);
}
