//! One table of actions feeds the menus, the toolbar, tooltips, keys and the command palette.

mod chord;
mod keymap;
mod table;

use lucide_icons::Icon;
use ozone_engine::{
    document::{Kind, Op},
    export::ExportFormat,
};

pub use chord::{Chord, KeyPress};
pub use keymap::Keymap;
pub use table::ACTIONS;

use crate::{
    commands::prefabs::PrefabAction,
    edit::{catalogue::EntityPreset, face_texture::TextureEdit, shapes::BrushShape},
    options::{BrowserTab, Flag},
    session::{ConnectMode, CsgMove, ObjectClass},
    terrain::TerrainBrush,
    tools::ToolMode,
    view::{Facing, PaneLayout, ScreenAxis, ScreenDirection, Shade},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EditorAction {
    New,
    Open,
    Save,
    SaveAs,
    Export(ExportFormat),
    EarlierVersions,
    ReloadArt,
    Play,
    PlayFromStart,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    PasteInPlace,
    Duplicate,
    Repeat,
    Delete,
    Escape,
    SelectAll,
    SelectInverse,
    SelectTouching,
    SelectSimilar,
    SelectSameTexture,
    SelectLine,
    Group,
    Ungroup,
    Hide,
    Isolate,
    ShowAll,
    Lock,
    UnlockAll,
    NewLayer,
    MoveToLayer,
    Filter(ObjectClass),
    Slice,
    /// By this many times its height.
    ShiftSlice(f64),
    Prefab(PrefabAction),
    LinkedDuplicate,
    SharePrefab,
    SelectTool,
    DrawTool,
    RotateTool,
    ScaleTool,
    ShearTool,
    ClipTool,
    VertexTool,
    PaintTool,
    TerrainTool,
    Terrain(TerrainBrush),
    CutTerrain,
    ConnectTool,
    Draw(BrushShape),
    Place(Kind),
    CycleOp,
    SetOp(Op),
    Reorder(CsgMove),
    Hollow,
    Merge,
    Extrude,
    Bake,
    CircleTool,
    Clip,
    CycleKeep,
    LinkNodes,
    MakeDoor,
    MakeLift,
    MakeMover,
    TakeMoverApart,
    PreviewMotion,
    EditScript,
    Nudge(ScreenDirection),
    NudgeCopy(ScreenDirection),
    Turn {
        about: ScreenAxis,
        degrees: f64,
    },
    /// By this many angle steps.
    TurnStep(f64),
    Mirror(ScreenAxis),
    Scale(f64),
    SnapToGrid,
    DropToFloor,
    ApplyTexture,
    PickTexture,
    FitTexture,
    Texture(TextureAction),
    ResetAlignment,
    ReplaceTexture,
    AddTextures,
    Grid(usize),
    GridStep(isize),
    Layout(PaneLayout),
    Face(Facing),
    Shade(Shade),
    CycleView,
    Maximise,
    PopOut,
    LinkPanes,
    Frame,
    ResetCameras,
    SetBookmark(u8),
    GoToBookmark(u8),
    /// For as long as its key is held.
    Fly(ScreenDirection),
    Toggle(Flag),
    BrowserTab(BrowserTab),
    Fullscreen,
    Palette,
    Keys,
}

/// It aligns the textures of the selected faces or brushes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextureAction {
    Edit(TextureEdit),
    /// By a grid step or a texel, as the pane shows it.
    Nudge {
        direction: ScreenDirection,
        by_texel: bool,
    },
    /// By this many angle steps.
    TurnStep(f64),
    /// A copy of the image gets this many grid steps wider (axis 0) or higher (1).
    Grow(usize, f64),
    FitAsOne,
    Wrap,
}

#[derive(Debug)]
pub struct ActionEntry {
    pub action: EditorAction,
    /// Its key in the settings.
    pub name: String,
    /// A menu, or a menu and a submenu as in `Edit/Move`.
    pub menu: &'static str,
    /// Whether a rule stands above it in its menu.
    pub starts_section: bool,
    pub label: String,
    pub icon: Option<Icon>,
    /// Separated by spaces.
    pub default_keys: String,
    pub hint: &'static str,
}

impl EditorAction {
    /// Its place in [`ACTIONS`].
    pub fn index(self) -> usize {
        ACTIONS.iter().position(|entry| entry.action == self).expect("the table lists every action that is shown")
    }

    pub fn entry(self) -> &'static ActionEntry {
        &ACTIONS[self.index()]
    }

    /// The mode that it chooses, if it is a tool's.
    pub fn tool_mode(self) -> Option<ToolMode> {
        Some(match self {
            Self::SelectTool => ToolMode::Select,
            Self::DrawTool => ToolMode::Draw,
            Self::RotateTool => ToolMode::Rotate,
            Self::ScaleTool => ToolMode::Scale,
            Self::ShearTool => ToolMode::Shear,
            Self::CircleTool => ToolMode::Circle,
            Self::ClipTool => ToolMode::Clip,
            Self::VertexTool => ToolMode::Vertex,
            Self::PaintTool => ToolMode::Paint,
            Self::TerrainTool => ToolMode::Terrain,
            Self::ConnectTool => ToolMode::Connect(ConnectMode::Signal),
            Self::Place(kind) => ToolMode::Place(EntityPreset { kind, name: None }),
            _ => return None,
        })
    }
}

/// The entries that have all the words of a query, the closest first.
pub fn search(query: &str) -> Vec<&'static ActionEntry> {
    let query = query.trim().to_lowercase();
    let rank = |entry: &ActionEntry| {
        let label = entry.label.to_lowercase();
        let places =
            [label.clone(), format!("{} {label}", entry.menu), format!("{} {label} {}", entry.menu, entry.hint)];
        let place = places.iter().position(|text| has_words(text, &query))?;
        Some((place, label != query, !label.starts_with(&query)))
    };
    let runnable = ACTIONS.iter().filter(|entry| !matches!(entry.action, EditorAction::Fly(_) | EditorAction::Palette));
    let mut found: Vec<_> = runnable.filter_map(|entry| Some((rank(entry)?, entry))).collect();
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().map(|(_, entry)| entry).collect()
}

/// In any order and any letter case.
pub fn has_words(text: &str, query: &str) -> bool {
    let text = text.to_lowercase();
    query.split_whitespace().all(|word| text.contains(&word.to_lowercase()))
}
