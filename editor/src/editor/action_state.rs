//! When an action can be done, and whether it is on.

use super::Editor;
use crate::{
    actions::{EditorAction, TextureAction},
    commands::brushes,
    options::GRIDS,
    tools::ToolMode,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ActionState {
    pub is_enabled: bool,
    /// Whether it is the tool, the choice or the switch that is in force.
    pub is_on: bool,
}

impl ActionState {
    pub fn of(editor: &Editor, action: EditorAction) -> Self {
        Self { is_enabled: is_enabled(editor, action), is_on: is_on(editor, action) }
    }
}

fn is_enabled(Editor { session, tools, panes, .. }: &Editor, action: EditorAction) -> bool {
    use EditorAction::*;
    match action {
        Undo => session.next_undo().is_some() || tools.drag().is_some(),
        Redo => session.next_redo().is_some(),
        Cut
        | Copy
        | Duplicate
        | Repeat
        | CircleTool
        | Delete
        | SelectSimilar
        | Group
        | Ungroup
        | Hide
        | Isolate
        | Lock
        | MoveToLayer
        | LinkedDuplicate
        | LinkNodes
        | MakeDoor
        | MakeLift
        | MakeMover
        | TakeMoverApart
        | EditScript
        | Nudge(_)
        | NudgeCopy(_)
        | Turn { .. }
        | TurnStep(_)
        | Mirror(_)
        | Scale(_)
        | SnapToGrid
        | DropToFloor
        | Reorder(_) => session.has_selection(),
        Merge => session.has_selected_brush() || !session.selection().faces.is_empty(),
        Extrude => !session.selection().faces.is_empty(),
        Hollow | Bake | CutTerrain | SelectTouching => session.has_selected_brush(),
        Texture(TextureAction::Wrap) => session.selection().faces.len() > 1,
        ApplyTexture | PickTexture | FitTexture | Texture(_) | SelectSameTexture | ResetAlignment | ReplaceTexture => {
            session.has_selected_brush() || !session.selection().faces.is_empty()
        }
        Clip | CycleKeep => tools.has_pending() && session.has_selected_brush(),
        ShowAll => !session.selection().hidden.is_empty() || session.filter().count() > 0,
        ShiftSlice(_) => panes.slice.is_some(),
        Prefab(action) => action.is_enabled(session),
        SharePrefab => session.selected_prefab().is_ok_and(|prefab| prefab.block().is_some()),
        _ => true,
    }
}

fn is_on(Editor { session, tools, panes, options, .. }: &Editor, action: EditorAction) -> bool {
    let pane = &panes.all[panes.active];
    match action {
        EditorAction::Draw(shape) => tools.draw_settings.shape == shape,
        EditorAction::Terrain(brush) => *tools.mode() == ToolMode::Terrain && options.terrain.brush == brush,
        EditorAction::SetOp(op) => brushes::current_op(session, tools) == Some(op),
        EditorAction::Grid(index) => options.grid == GRIDS[index],
        EditorAction::Layout(layout) => panes.layout == layout,
        EditorAction::Face(facing) => pane.facing == facing,
        EditorAction::Shade(shade) => pane.shade == shade,
        EditorAction::ConnectTool => matches!(tools.mode(), ToolMode::Connect(_)),
        EditorAction::PreviewMotion => options.previews_motion,
        EditorAction::Filter(class) => !session.filter().hides(class),
        EditorAction::Slice => panes.slice.is_some(),
        EditorAction::Maximise => panes.is_maximised,
        EditorAction::LinkPanes => panes.is_linked,
        EditorAction::Toggle(flag) => options.on(flag),
        EditorAction::BrowserTab(browser_tab) => options.shows_tab(browser_tab),
        _ => action.tool_mode().as_ref() == Some(tools.mode()),
    }
}
