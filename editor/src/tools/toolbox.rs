//! The modes that the user chooses among, and the chain of tools behind each.

use std::collections::BTreeSet;

use glam::DVec2;

use super::{
    Drag, PendingOutline, RepeatHistory, Tool, ToolPreview, ToolView, camera::CameraDrag, circle::CircleTool,
    clip::ClipTool, connect::ConnectTool, draw::DrawTool, extrude::ExtrudeTool, face_stroke::FaceStrokeTool,
    handles::Handle, light::LightTool, mover::MoverTool, paint::PaintTool, place::PlaceTool, pull_face::PullFaceTool,
    rotate::RotateTool, scale::ScaleTool, select::SelectTool, shear::ShearTool, terrain::TerrainTool,
    translate::TranslateTool, vertex::VertexTool,
};
use crate::{
    edit::{catalogue::EntityPreset, shapes::DrawSettings},
    input::Pointer,
    options::EditorOptions,
    session::{ConnectMode, Session},
    view::{ScreenDirection, Viewport},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ToolMode {
    #[default]
    Select,
    Draw,
    Rotate,
    Scale,
    Shear,
    Circle,
    Clip,
    Vertex,
    Paint,
    Terrain,
    Connect(ConnectMode),
    Place(EntityPreset),
}

impl ToolMode {
    /// Whether choosing a texture is for the tool's next use, and so leaves the selection as it is.
    pub fn uses_current_texture(&self) -> bool {
        matches!(self, Self::Draw | Self::Paint | Self::Terrain)
    }

    /// Its tools, in the order in which they are offered input.
    fn chain(&self) -> Vec<Box<dyn Tool>> {
        let with_the_usual = |tool: Box<dyn Tool>| -> Vec<Box<dyn Tool>> {
            vec![
                tool,
                Box::<ExtrudeTool>::default(),
                Box::<PullFaceTool>::default(),
                Box::<TranslateTool>::default(),
                Box::new(SelectTool),
            ]
        };
        match self {
            Self::Select => vec![
                Box::<FaceStrokeTool>::default(),
                Box::<ExtrudeTool>::default(),
                Box::<PullFaceTool>::default(),
                Box::new(TranslateTool::with_gizmo()),
                Box::new(ScaleTool::sides_only()),
                Box::<LightTool>::default(),
                Box::<MoverTool>::default(),
                Box::new(ConnectTool::plug_only()),
                Box::new(DrawTool::only_without_selection()),
                Box::new(SelectTool),
            ],
            Self::Draw => vec![
                Box::<ExtrudeTool>::default(),
                Box::<PullFaceTool>::default(),
                Box::<LightTool>::default(),
                Box::<DrawTool>::default(),
                Box::<TranslateTool>::default(),
                Box::new(SelectTool),
            ],
            Self::Rotate => with_the_usual(Box::<RotateTool>::default()),
            Self::Scale => with_the_usual(Box::<ScaleTool>::default()),
            Self::Shear => with_the_usual(Box::<ShearTool>::default()),
            Self::Circle => vec![Box::new(CircleTool)],
            Self::Clip => with_the_usual(Box::<ClipTool>::default()),
            Self::Vertex => with_the_usual(Box::<VertexTool>::default()),
            Self::Paint => vec![Box::new(PaintTool)],
            Self::Terrain => vec![Box::<TerrainTool>::default()],
            Self::Connect(mode) => vec![Box::new(ConnectTool::new(*mode))],
            Self::Place(preset) => vec![Box::new(PlaceTool { preset: preset.clone() })],
        }
    }
}

/// What the pointer's buttons are doing.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ButtonState {
    #[default]
    Up,
    /// Not yet a click or a drag.
    Pressed(Pointer),
    Dragging {
        /// The place in the chain of the tool that took it.
        tool: usize,
        drag: Box<Drag>,
    },
    MovingCamera(CameraDrag),
}

pub struct Toolbox {
    mode: ToolMode,
    pub(super) chain: Vec<Box<dyn Tool>>,
    pub draw_settings: DrawSettings,
    pub repeat: RepeatHistory,
    pub buttons: ButtonState,
    pub pointer: Option<Pointer>,
    /// The flying keys that are down.
    pub flying: BTreeSet<ScreenDirection>,
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            mode: ToolMode::Select,
            chain: ToolMode::Select.chain(),
            draw_settings: DrawSettings::default(),
            repeat: RepeatHistory::default(),
            buttons: ButtonState::Up,
            pointer: None,
            flying: BTreeSet::new(),
        }
    }
}

/// A handle, with the place in the chain of the tool that made it.
pub struct OwnedHandle {
    pub tool: usize,
    pub handle: Handle,
}

impl Toolbox {
    pub fn mode(&self) -> &ToolMode {
        &self.mode
    }

    /// No drag may be in progress.
    pub(super) fn set_mode(&mut self, mode: ToolMode) {
        if self.mode == ToolMode::Draw && mode != ToolMode::Draw {
            self.draw_settings.reset_to_solid_box();
        }
        self.chain = mode.chain();
        self.mode = mode;
    }

    pub fn view<'a>(&'a self, session: &'a Session, options: &'a EditorOptions, viewport: Viewport) -> ToolView<'a> {
        ToolView { session, options, draw_settings: &self.draw_settings, viewport }
    }

    pub fn drag(&self) -> Option<&Drag> {
        if let ButtonState::Dragging { drag, .. } = &self.buttons { Some(drag) } else { None }
    }

    /// The pane in which a button went down, for as long as it is held.
    pub fn capturing_pane(&self) -> Option<usize> {
        match &self.buttons {
            ButtonState::Up => None,
            ButtonState::Pressed(start) => Some(start.pane),
            ButtonState::Dragging { drag, .. } => Some(drag.start.pane),
            ButtonState::MovingCamera(camera) => Some(camera.start.pane),
        }
    }

    /// Whether the pointer turns a camera, and so should be hidden and held.
    pub fn is_looking(&self) -> bool {
        matches!(&self.buttons, ButtonState::MovingCamera(camera) if camera.is_looking())
    }

    pub fn handles(&self, view: &ToolView) -> Vec<Handle> {
        self.owned_handles(view).into_iter().map(|owned| owned.handle).collect()
    }

    pub fn handle_at(&self, view: &ToolView, at: DVec2) -> Option<OwnedHandle> {
        let near = self.owned_handles(view).into_iter().filter(|owned| owned.handle.is_near(at));
        near.min_by(|a, b| a.handle.compare_for_grab(&b.handle, &view.viewport, at))
    }

    fn owned_handles(&self, view: &ToolView) -> Vec<OwnedHandle> {
        let mut handles = Vec::new();
        if let Some(selection) = view.session.selection_bounds().filter(|_| view.session.has_selection()) {
            for (index, tool) in self.chain.iter().enumerate() {
                let own = tool.handles(view, selection);
                handles.extend(own.into_iter().map(|handle| OwnedHandle { tool: index, handle }));
            }
        }
        handles
    }

    pub fn preview(&self, view: &ToolView, at: Pointer) -> Option<ToolPreview> {
        self.chain.iter().find_map(|tool| tool.preview(view, at))
    }

    /// Whether the pointer's place should show what a press there would do.
    pub fn shows_preview(&self) -> bool {
        match self.buttons {
            ButtonState::Up | ButtonState::Pressed(_) => true,
            ButtonState::Dragging { tool, .. } => self.chain[tool].previews_while_dragging(),
            ButtonState::MovingCamera(_) => false,
        }
    }

    pub fn pending(&self, view: &ToolView) -> Option<PendingOutline> {
        self.chain.iter().find_map(|tool| tool.pending(view))
    }

    pub fn has_pending(&self) -> bool {
        self.chain.iter().any(|tool| tool.has_pending())
    }

    pub fn dismiss_pending(&mut self) {
        for tool in &mut self.chain {
            tool.dismiss();
        }
    }
}
