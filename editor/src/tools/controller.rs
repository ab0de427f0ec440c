//! Turns presses, moves and releases into clicks and drags, and hands them to a tool or a camera.

use anyhow::Result;
use glam::DVec2;
use ozone_engine::profile_scope;

use super::{
    ButtonState, Drag, Repeatable, Tool, ToolContext, ToolMode, ToolResponse, Toolbox,
    camera::{self, CameraDrag},
    select,
    toolbox::OwnedHandle,
};
use crate::{
    edit::Z_AXIS,
    input::{Button, DRAG_THRESHOLD, Pointer},
    options::EditorOptions,
    request::Request,
    session::Session,
    status::StatusLine,
    view::Panes,
};

pub struct ToolController<'a> {
    pub tools: &'a mut Toolbox,
    pub session: &'a mut Session,
    pub panes: &'a mut Panes,
    pub options: &'a mut EditorOptions,
    pub status: &'a mut StatusLine,
    pub requests: &'a mut Vec<Request>,
}

impl ToolController<'_> {
    /// A second button during a drag is ignored.
    pub fn press(&mut self, button: Button, pointer: Pointer) {
        if self.tools.buttons == ButtonState::Up {
            self.session.commit();
            self.hover(pointer);
            self.tools.buttons = match button {
                Button::Left => ButtonState::Pressed(pointer),
                Button::Right
                    if pointer.keys.shift && self.panes.viewport(pointer.pane).flat_axis() == Some(Z_AXIS) =>
                {
                    let floor = self.context(pointer.pane).view().landing(pointer.at).point;
                    ButtonState::MovingCamera(CameraDrag::standing_on(floor, self.panes, pointer))
                }
                _ => ButtonState::MovingCamera(CameraDrag::new(self.session, self.panes, button, pointer)),
            };
        }
    }

    /// The pointer has moved, or a modifier has changed.
    pub fn hover(&mut self, pointer: Pointer) {
        self.tools.pointer = Some(pointer);
        if let ButtonState::Pressed(start) = self.tools.buttons
            && start.at.distance(pointer.at) >= DRAG_THRESHOLD
        {
            self.status.clear();
            self.tools.buttons = ButtonState::Up;
            let result = self.start_drag(start);
            self.status.report(result);
        }
        let mut buttons = std::mem::take(&mut self.tools.buttons);
        match &mut buttons {
            ButtonState::Up => self.panes.active = pointer.pane,
            ButtonState::Pressed(_) => {}
            ButtonState::Dragging { tool, drag } => {
                profile_scope!("ed.drag");
                drag.now = pointer;
                self.status.clear();
                let result = self.with_tool(*tool, drag.start.pane, |tool, context| tool.drag(context, drag));
                self.status.report(result);
            }
            ButtonState::MovingCamera(camera) => camera.follow(self.panes, pointer),
        }
        self.tools.buttons = buttons;
    }

    pub fn release(&mut self, button: Button, pointer: Pointer) {
        self.hover(pointer);
        match self.tools.buttons {
            ButtonState::Pressed(start) if button == Button::Left => {
                self.tools.buttons = ButtonState::Up;
                self.status.clear();
                let result = self.click(start);
                self.status.report(result);
            }
            ButtonState::Dragging { .. } if button == Button::Left => self.finish_drag(),
            ButtonState::MovingCamera(camera) if camera.button == button => {
                self.tools.buttons = ButtonState::Up;
                if camera.is_right_click() {
                    let start = camera.start;
                    select::select_for_menu(self.session, &self.panes.viewport(start.pane), start.at);
                    self.requests.push(Request::ContextMenu(start));
                }
            }
            _ => {}
        }
    }

    pub fn double_click(&mut self, pointer: Pointer) {
        for index in 0..self.tools.chain.len() {
            self.with_tool(index, pointer.pane, |tool, context| tool.double_click(context, pointer));
        }
    }

    /// The mouse's own motion, which goes on at the edge of the screen.
    pub fn mouse_moved(&mut self, travel: DVec2) {
        if let ButtonState::MovingCamera(camera) = &mut self.tools.buttons {
            camera.turn_by(self.panes, travel);
        }
    }

    /// Positive notches go in.
    pub fn wheel(&mut self, pointer: Pointer, notches: f64) {
        if pointer.keys.ctrl && *self.tools.mode() == ToolMode::Terrain {
            self.options.terrain.resize(notches);
        } else if pointer.keys.ctrl {
            if self.tools.buttons == ButtonState::Up {
                select::drill(&mut self.context(pointer.pane), pointer.at, notches > 0.0);
            }
        } else if self.tools.is_looking() && !self.panes.all[pointer.pane].is_flat() {
            camera::change_flying_speed(self.options, notches);
            self.status.say(format!("Flying speed {:.1}", self.options.flying_speed));
        } else {
            camera::zoom(self.session, self.panes, pointer, notches);
        }
    }

    /// Returns whether any flying key is down.
    pub fn fly(&mut self, seconds: f64, is_fast: bool) -> bool {
        let has_moved = camera::fly(self.panes, &self.tools.flying, self.options.flying_speed * seconds, is_fast);
        if has_moved && let ButtonState::MovingCamera(camera) = &mut self.tools.buttons {
            camera.count_as_drag();
        }
        !self.tools.flying.is_empty()
    }

    /// Keeps what the drag has done. Whatever else wants to change the world does this first.
    pub fn finish_drag(&mut self) {
        if let ButtonState::Dragging { tool, drag } = self.take_left_button() {
            self.with_tool(tool, drag.start.pane, |tool, context| tool.release(context, &drag));
            if let Some(transform) = drag.transform {
                self.tools.repeat.record(self.session, Repeatable::Transform(transform));
            }
        }
        self.session.commit();
    }

    /// Returns whether there was one.
    pub fn cancel_drag(&mut self) -> bool {
        let was_dragging = matches!(self.take_left_button(), ButtonState::Dragging { .. });
        if was_dragging {
            self.session.cancel();
        }
        was_dragging
    }

    /// No release will come for whatever is held.
    pub fn lose_focus(&mut self) {
        self.finish_drag();
        self.tools.buttons = ButtonState::Up;
        self.tools.pointer = None;
        self.tools.flying.clear();
    }

    pub fn set_mode(&mut self, mode: ToolMode) {
        self.finish_drag();
        self.tools.set_mode(mode);
        self.status.clear();
    }

    /// Makes the change that a tool has pending.
    pub fn confirm(&mut self) -> Result<()> {
        let Some(index) = self.tools.chain.iter().position(|tool| tool.has_pending()) else { return Ok(()) };
        self.with_tool(index, self.panes.active, |tool, context| tool.confirm(context))
    }

    pub fn context(&mut self, pane: usize) -> ToolContext<'_> {
        ToolContext {
            session: self.session,
            options: self.options,
            draw_settings: &mut self.tools.draw_settings,
            repeat: &mut self.tools.repeat,
            status: self.status,
            viewport: self.panes.viewport(pane),
        }
    }

    fn with_tool<T>(
        &mut self,
        index: usize,
        pane: usize,
        work: impl FnOnce(&mut dyn Tool, &mut ToolContext) -> T,
    ) -> T {
        let mut chain = std::mem::take(&mut self.tools.chain);
        let result = work(chain[index].as_mut(), &mut self.context(pane));
        self.tools.chain = chain;
        result
    }

    fn handle_at(&self, pointer: Pointer) -> Option<OwnedHandle> {
        let view = self.tools.view(self.session, self.options, self.panes.viewport(pointer.pane));
        self.tools.handle_at(&view, pointer.at)
    }

    /// A camera may go on turning while keys edit.
    fn take_left_button(&mut self) -> ButtonState {
        match self.tools.buttons {
            ButtonState::MovingCamera(_) => ButtonState::Up,
            _ => std::mem::take(&mut self.tools.buttons),
        }
    }

    fn click(&mut self, pointer: Pointer) -> Result<()> {
        let handle = self.handle_at(pointer).map(|owned| owned.handle);
        for index in 0..self.tools.chain.len() {
            match self.with_tool(index, pointer.pane, |tool, context| tool.click(context, pointer, handle.as_ref()))? {
                ToolResponse::Ignored => continue,
                ToolResponse::Taken | ToolResponse::Done => {}
                ToolResponse::Leave => self.tools.set_mode(ToolMode::Select),
            }
            break;
        }
        Ok(())
    }

    fn start_drag(&mut self, start: Pointer) -> Result<()> {
        // With Shift, a face is pulled from behind the arrows and rings.
        let owned = self.handle_at(start).filter(|owned| owned.handle.is_dot() || !start.keys.shift);
        let candidates = owned.as_ref().map_or(0..self.tools.chain.len(), |owned| owned.tool..owned.tool + 1);
        let handle = owned.as_ref().map(|owned| &owned.handle);
        for index in candidates {
            match self.with_tool(index, start.pane, |tool, context| tool.press(context, start, handle))? {
                ToolResponse::Ignored => continue,
                ToolResponse::Taken => {
                    let drag = Drag {
                        start,
                        now: start,
                        lines: self.session.selected(),
                        readout: String::new(),
                        shows_marquee: false,
                        wire: None,
                        transform: None,
                    };
                    self.tools.buttons = ButtonState::Dragging { tool: index, drag: Box::new(drag) };
                }
                ToolResponse::Done => {}
                ToolResponse::Leave => self.tools.set_mode(ToolMode::Select),
            }
            break;
        }
        Ok(())
    }
}
