//! What each action does, when it can be done, and whether it is on.

use anyhow::{Context, Result, ensure};
use glam::DVec2;
use ozone_engine::document::{Kind, LineId, Op};

use super::Action;
use crate::{
    Editor, Request,
    edit::{catalogue::Piece, shapes::Figure},
    options::{Flag, GRIDS},
    session::{Patch, Session},
    storage::{Intent, Purpose, Question, Storage},
    tools::{Keep, Tool},
    view::Facing,
};

impl Action {
    fn tool(self) -> Option<Tool> {
        Some(match self {
            Self::SelectTool => Tool::Select,
            Self::DrawTool => Tool::Draw,
            Self::RotateTool => Tool::Rotate,
            Self::ScaleTool => Tool::Scale,
            Self::ClipTool => Tool::Clip,
            Self::VertexTool => Tool::Vertex,
            Self::PaintTool => Tool::Paint,
            Self::Place(kind) => Tool::Place(Piece { kind, name: None }),
            _ => return None,
        })
    }
}

impl Editor {
    pub fn is_enabled(&self, action: Action) -> bool {
        use Action::*;
        let session = &self.session;
        let has_brush = || session.selected_brushes().next().is_some();
        match action {
            Undo => session.next_undo().is_some() || self.tools.drag().is_some(),
            Redo => session.next_redo().is_some(),
            Cut | Copy | Duplicate | Repeat | Delete | SelectSimilar | Group | Ungroup | Hide | Isolate | Lock
            | LinkNodes | Nudge(..) | NudgeCopy(..) | Turn(..) | TurnStep(_) | Mirror(_) | Scale(_) | SnapToGrid
            | DropToFloor | Reorder(_) => session.has_selection(),
            Hollow | SelectTouching => has_brush(),
            ApplyTexture | PickTexture | FitTexture | ResetAlignment | ReplaceTexture => {
                has_brush() || !session.marks().faces.is_empty()
            }
            Clip | CycleKeep => self.tools.cut.is_some() && has_brush(),
            ShowAll => !session.marks().hidden.is_empty(),
            _ => true,
        }
    }

    /// `None` for an action that is neither on nor off.
    pub fn is_on(&self, action: Action) -> Option<bool> {
        let pane = &self.panes.all[self.panes.active];
        Some(match action {
            Action::Draw(figure) => self.tools.pen.figure == figure,
            Action::SetOp(op) => self.current_op() == op,
            Action::Grid(index) => self.options.grid == GRIDS[index],
            Action::Layout(layout) => self.panes.layout == layout,
            Action::Face(facing) => pane.facing == facing,
            Action::Shade(shade) => pane.shade == shade,
            Action::Maximise => self.panes.is_maximised,
            Action::LinkPanes => self.panes.is_linked,
            Action::Toggle(flag) => self.options.on(flag),
            Action::Shelf(shelf) => self.options.on(Flag::Shelf) && self.options.shelf == shelf,
            _ => action.tool()? == self.tools.tool,
        })
    }

    /// In the middle of a drag, Undo and Esc cancel it, the grid can change, and anything else ends it first.
    pub fn run(&mut self, action: Action) {
        if self.storage.question.is_some() || matches!(action, Action::Undo | Action::Escape) && self.cancel_drag() {
            return;
        }
        if !matches!(action, Action::Grid(_) | Action::GridStep(_) | Action::Toggle(_)) {
            self.finish_drag();
        }
        self.status.notice = None;
        if self.is_enabled(action) {
            let result = self.dispatch(action);
            self.status.report(result);
        }
    }

    fn dispatch(&mut self, action: Action) -> Result<()> {
        use Action::*;
        let session = &mut self.session;
        match action {
            New => self.intend(Intent::New),
            Open => self.storage.question = Some(Question::Path(Purpose::Open)),
            Save => self.with_storage(Storage::save),
            EarlierVersions => self.storage.offer_versions(),
            SaveAs => self.storage.question = Some(Question::Path(Purpose::Save(None))),
            ReloadArt => self.storage.file.reload_art(session),
            Play | PlayFromStart => self.play(action == Play)?,
            Quit => self.intend(Intent::Quit),
            Undo => session.undo().into_iter().for_each(|name| self.status.say(format!("Undone: {name}"))),
            Redo => session.redo().into_iter().for_each(|name| self.status.say(format!("Redone: {name}"))),
            Copy => self.requests.push(Request::Copy(session.copy())),
            Cut => self.dispatch(Copy).and_then(|()| self.dispatch(Delete))?,
            Paste | PasteInPlace => self.requests.push(Request::Paste { in_place: action == PasteInPlace }),
            Duplicate => self.duplicate()?,
            Repeat => self.repeat()?,
            Delete => session.remove("Delete", &session.selected()),
            Escape if self.tools.cut.take().is_some() => {}
            Escape if self.tools.tool == Tool::Select => session.select([]),
            Escape => self.take_up(Tool::Select),
            SelectAll => session.select_where(|_, _| true),
            SelectInverse => session.select_where(|session, line| !session.is_selected(line)),
            SelectTouching => self.select_touching()?,
            SelectSimilar => {
                let wanted: Vec<_> = session.selected().into_iter().map(|line| likeness(session, line)).collect();
                session.select_where(|session, line| wanted.contains(&likeness(session, line)));
            }
            SelectLine => self.requests.push(Request::Palette(":")),
            Group => self.group(),
            Ungroup => session.set_group(&session.selected(), None),
            Hide => session.set_hidden(&session.selected(), true),
            Isolate => session.isolate(),
            ShowAll => session.show_all(),
            Lock => session.set_locked(&session.selected(), true),
            UnlockAll => session.set_locked(&session.objects().collect::<Vec<_>>(), false),
            Place(kind @ (Kind::LevelInfo | Kind::Weather)) => self.show_level_line(kind)?,
            SelectTool | DrawTool | RotateTool | ScaleTool | ClipTool | VertexTool | PaintTool | Place(_) => {
                self.take_up(action.tool().filter(|tool| *tool != self.tools.tool).unwrap_or_default());
            }
            Draw(figure) => {
                // Whoever has just carved a door and now picks stairs wants solid ones.
                if figure != self.tools.pen.figure && std::mem::take(&mut self.tools.has_drawn) {
                    self.tools.pen.op = Op::Add;
                }
                self.tools.pen.figure = figure;
                self.take_up(Tool::Draw);
            }
            CycleOp => self.cycle_op()?,
            SetOp(op) => self.set_op(op)?,
            Reorder(order) => ensure!(session.reorder(order), "there is no brush to pass that way"),
            Hollow => self.hollow()?,
            Clip => self.clip()?,
            CycleKeep => self.tools.keep = [Keep::Front, Keep::Both, Keep::Behind][self.tools.keep as usize],
            LinkNodes => self.link_nodes()?,
            Nudge(axis, sign) => self.nudge(axis, sign, false)?,
            NudgeCopy(axis, sign) => self.nudge(axis, sign, true)?,
            Turn(axis, degrees) => self.turn(axis, degrees)?,
            TurnStep(sign) => self.turn(2, sign * self.options.angle_step)?,
            Mirror(axis) => self.mirror(axis)?,
            Scale(factor) => self.scale(factor)?,
            SnapToGrid => self.snap_to_grid()?,
            DropToFloor => self.drop_to_floor()?,
            ApplyTexture => session.restyle("Apply texture", &session.selected_patches(), |look| {
                look.texture.clone_from(&self.tools.pen.texture);
            })?,
            PickTexture => self.tools.pen.texture = selected_texture(session)?,
            ReplaceTexture => {
                self.replace_texture(&selected_texture(&self.session)?, &self.tools.pen.texture.clone())?
            }
            FitTexture => session.fit(&session.selected_patches())?,
            ResetAlignment => session.restyle("Reset alignment", &session.selected_patches(), |look| {
                (look.is_world_aligned, look.scale, look.offset) = (true, DVec2::ONE, DVec2::ZERO);
            })?,
            Grid(index) => self.options.grid = GRIDS[index],
            GridStep(step) => {
                let index = GRIDS.partition_point(|size| *size < self.options.grid);
                self.options.grid = GRIDS[index.saturating_add_signed(step).min(GRIDS.len() - 1)];
            }
            SetBookmark(number) => {
                session.set_bookmark(number, self.panes.all[self.panes.main_3d()].pose);
                self.status.say(format!("Bookmark {number} is set, and is saved with the world"));
            }
            GoToBookmark(number) => {
                let pose = session.bookmark(number).with_context(|| format!("bookmark {number} is not set"))?;
                self.panes.all[self.panes.main_3d()].pose = pose;
            }
            Layout(layout) => self.panes.set_layout(layout),
            Face(facing) => self.panes.all[self.panes.active].face(facing),
            Shade(shade) => self.panes.all[self.panes.active].shade = shade,
            CycleView => {
                let (pane, cycle) =
                    (&mut self.panes.all[self.panes.active], [Facing::Top, Facing::Front, Facing::Side]);
                pane.face(cycle.get(pane.facing as usize).copied().unwrap_or(Facing::Perspective));
            }
            Maximise => self.panes.is_maximised ^= true,
            PopOut => self.panes.all[self.panes.active].is_popped_out ^= true,
            LinkPanes => self.panes.is_linked ^= true,
            Frame if session.selection_bounds().is_none() => self.panes.frame(session.level_bounds()),
            Frame => self.frame_selection(),
            ResetCameras => self.panes.reset(session),
            Toggle(flag) => {
                self.options.set(flag, !self.options.on(flag));
                let shows = [(Flag::Level, Flag::Inspector), (Flag::PerfExpanded, Flag::Perf)];
                shows
                    .into_iter()
                    .filter(|(part, _)| *part == flag)
                    .for_each(|(_, whole)| self.options.set(whole, true));
            }
            Shelf(shelf) => {
                self.options.set(Flag::Shelf, self.is_on(action) == Some(false));
                self.options.shelf = shelf;
            }
            Fullscreen => self.requests.push(Request::Fullscreen),
            Palette => self.requests.push(Request::Palette("")),
            Keys => self.requests.push(Request::Keys),
            Fly(_) => {}
        }
        Ok(())
    }

    pub fn take_up(&mut self, tool: Tool) {
        self.finish_drag();
        if self.tools.tool == Tool::Draw && tool != Tool::Draw {
            (self.tools.pen.figure, self.tools.pen.op) = (Figure::Box, Op::Add);
        }
        self.tools.tool = tool;
        self.tools.cut = None;
        self.status.clear();
    }

    pub fn replace_texture(&mut self, old: &str, new: &str) -> Result<()> {
        ensure!(old != new, "choose the new texture first: Ctrl+click one in the browser");
        let count = self.session.replace_texture(old, new)?;
        self.status.say(format!("Replaced {old} with {new} on {count} lines"));
        Ok(())
    }
}

fn selected_texture(session: &Session) -> Result<String> {
    let look = session.selected_patches().first().and_then(|patch| session.look(*patch));
    look.map(|look| look.texture).filter(|texture| !texture.is_empty()).context("the selection has no texture")
}

fn likeness(session: &Session, line: LineId) -> (Option<Kind>, String) {
    match session.markers().get(line) {
        Some(marker) if matches!(marker.kind, Kind::Npc | Kind::Pickup) || marker.is_drawn() => {
            (Some(marker.kind), marker.label.clone())
        }
        Some(marker) => (Some(marker.kind), String::new()),
        None => (None, session.look(Patch { line, facet: None }).map(|look| look.texture).unwrap_or_default()),
    }
}
