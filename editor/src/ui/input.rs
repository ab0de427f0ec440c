//! Turns egui's events into the editor's. They are taken in order, so a click shorter than a frame still counts.

use std::{cell::Cell, rc::Rc};

use eframe::egui::{
    self, Context, CursorGrab, CursorIcon, Event, Key, MouseWheelUnit, PointerButton, Pos2, Rect, Ui, ViewportCommand,
    ViewportId, ViewportIdSet,
};
use glam::DVec2;

use crate::{
    Editor, EditorCommand,
    actions::{EditorAction, KeyPress},
    input::{Button, Modifiers, Pointer},
    tools::ButtonState,
};

/// In seconds. A stall must not send the camera far.
const LONGEST_FRAME: f32 = 0.1;
/// A touchpad's points to one notch of a wheel.
const NOTCH: f64 = 50.0;

/// For each digit, whether it was last pressed on the numeric pad. egui does not say, so the window does.
pub type Numpad = Rc<Cell<[bool; 10]>>;

pub struct InputRouter {
    numpad: Numpad,
    /// The windows in which the last frame's keys went to a field or a menu.
    busy: ViewportIdSet,
    pastes_in_place: Option<bool>,
    /// It runs once the field has handed over its text.
    after_typing: Option<EditorAction>,
    grabbed: Option<(ViewportId, Pos2)>,
}

pub fn modifiers(held: egui::Modifiers) -> Modifiers {
    Modifiers { ctrl: held.command || held.ctrl, shift: held.shift, alt: held.alt }
}

pub fn to_pane(rect: Rect, position: Pos2) -> DVec2 {
    DVec2::new(f64::from(position.x - rect.left()), f64::from(position.y - rect.top()))
}

impl InputRouter {
    pub fn new(numpad: Numpad) -> Self {
        Self { numpad, busy: ViewportIdSet::default(), pastes_in_place: None, after_typing: None, grabbed: None }
    }

    /// The key of an event and whether it went down. egui reports the clipboard's chords as what they usually do.
    pub fn key_of(&self, event: &Event, held: egui::Modifiers) -> Option<(KeyPress<'static>, bool)> {
        const PAD: [&str; 10] = [
            "Numpad0", "Numpad1", "Numpad2", "Numpad3", "Numpad4", "Numpad5", "Numpad6", "Numpad7", "Numpad8",
            "Numpad9",
        ];
        let (letter, position, held, is_down) = match *event {
            Event::Key { key, physical_key, pressed, modifiers, .. } => {
                (key, physical_key.unwrap_or(key), modifiers, pressed)
            }
            Event::Copy => (Key::C, Key::C, held | egui::Modifiers::COMMAND, true),
            Event::Cut => (Key::X, Key::X, held | egui::Modifiers::COMMAND, true),
            Event::Paste(_) => (Key::V, Key::V, held | egui::Modifiers::COMMAND, true),
            _ => return None,
        };
        let on_pad = position.name().parse::<usize>().ok().filter(|digit| self.numpad.get()[*digit]);
        let position = on_pad.map_or(position.name(), |digit| PAD[digit]);
        let is_modifier = ["Shift", "Control", "Alt", "Super"].iter().any(|name| position.starts_with(name));
        (!is_modifier).then_some((KeyPress { letter: letter.name(), position, modifiers: modifiers(held) }, is_down))
    }

    pub fn keys(&mut self, ctx: &Context, editor: &mut Editor, is_blocked: bool) {
        let is_typing = self.busy.contains(&ctx.viewport_id());
        let (events, mut held) = ctx.input(|input| (input.events.clone(), input.modifiers));
        if is_blocked || is_typing {
            editor.tools.flying.clear();
        }
        for event in events.iter().filter(|_| !is_blocked) {
            match (event, self.key_of(event, held)) {
                (Event::ModifiersChanged(now), _) => held = *now,
                (Event::Paste(text), _) if self.pastes_in_place.is_some() && !ctx.text_edit_focused() => {
                    let at = editor.tools.pointer.filter(|_| self.pastes_in_place == Some(false));
                    self.pastes_in_place = None;
                    let result = editor.execute(EditorCommand::Paste { text: text.clone(), at });
                    editor.status.report(result);
                }
                (_, Some((key, is_down))) if !is_typing => editor.key(key, is_down),
                (_, Some((key, true))) if key.modifiers.ctrl => {
                    // These mean nothing to a field, and are wanted most right after typing in one.
                    let action = editor.keymap.action(&key.chord(false));
                    if let Some(
                        action @ (EditorAction::Save | EditorAction::Play | EditorAction::Quit | EditorAction::Palette),
                    ) = action
                    {
                        ctx.memory_mut(|memory| memory.stop_text_input());
                        self.after_typing = Some(action);
                    }
                }
                _ => {}
            }
        }
    }

    pub fn ask_to_paste(&mut self, ctx: &Context, in_place: bool) {
        self.pastes_in_place = Some(in_place);
        ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
    }

    /// `panes` are those of this window, each with its picture's place.
    pub fn pointer(&mut self, ui: &Ui, editor: &mut Editor, panes: &[(usize, Rect)], is_blocked: bool) {
        let ctx = ui.ctx();
        let (events, now) = ctx.input(|input| (input.events.clone(), input.modifiers));
        let is_covered = is_blocked || self.busy.contains(&ctx.viewport_id()) && ctx.any_popup_open();
        let is_ours = |pane: usize| panes.iter().any(|(own, _)| *own == pane);
        let locate = |editor: &Editor, position: Pos2, keys: Modifiers| {
            // The rim belongs to the splitters.
            let is_free = || !is_covered && ctx.layer_id_at(position).is_none_or(|layer| layer == ui.layer_id());
            let (pane, rect) = panes.iter().find(|(pane, rect)| match editor.tools.capturing_pane() {
                Some(holder) => holder == *pane,
                None => rect.shrink(3.0).contains(position) && is_free(),
            })?;
            Some(Pointer { pane: *pane, at: to_pane(*rect, position), keys })
        };
        let mut keys = editor.tools.pointer.map_or(modifiers(now), |pointer| pointer.keys);
        for (index, event) in events.iter().enumerate() {
            match *event {
                Event::PointerMoved(_) if matches!(events.get(index + 1), Some(Event::PointerMoved(_))) => {}
                Event::PointerMoved(position) => match locate(editor, position, keys) {
                    Some(pointer) => editor.controller().hover(pointer),
                    // The context menu acts where the pointer was.
                    None if is_covered => {}
                    None => _ = editor.tools.pointer.take_if(|pointer| is_ours(pointer.pane)),
                },
                Event::ModifiersChanged(held) => {
                    keys = modifiers(held);
                    if let Some(pointer) = editor.tools.pointer.filter(|pointer| is_ours(pointer.pane)) {
                        editor.controller().hover(Pointer { keys, ..pointer });
                    }
                }
                Event::PointerButton { pos, button, pressed, modifiers: held } => {
                    keys = modifiers(held);
                    match (locate(editor, pos, keys), button_of(button)) {
                        (Some(pointer), Some(button)) if pressed => editor.controller().press(button, pointer),
                        (Some(pointer), Some(button)) => {
                            let is_click = matches!(editor.tools.buttons, ButtonState::Pressed(_));
                            editor.controller().release(button, pointer);
                            if is_click
                                && ctx.input(|input| input.pointer.button_double_clicked(PointerButton::Primary))
                            {
                                editor.controller().double_click(pointer);
                            }
                        }
                        _ => {}
                    }
                }
                Event::MouseMoved(travel) if editor.tools.capturing_pane().is_some_and(is_ours) => {
                    editor.controller().mouse_moved(DVec2::new(travel.x.into(), travel.y.into()));
                }
                Event::MouseWheel { unit, delta, modifiers: held, .. } if !is_covered => {
                    let notches = f64::from(delta.y) / if unit == MouseWheelUnit::Point { NOTCH } else { 1.0 };
                    if let Some(pointer) = editor.tools.pointer.filter(|p| is_ours(p.pane) && notches != 0.0) {
                        editor.controller().wheel(Pointer { keys: modifiers(held), ..pointer }, notches);
                    }
                }
                // A press in another of our windows takes the focus from this one, and must not end itself.
                Event::WindowFocused(false) if editor.tools.capturing_pane().is_none_or(is_ours) => {
                    editor.controller().lose_focus()
                }
                _ => {}
            }
        }
        if is_blocked && editor.tools.capturing_pane().is_some_and(is_ours) {
            editor.controller().lose_focus();
        }
        self.hold_cursor(ctx, editor.tools.is_looking() && editor.tools.capturing_pane().is_some_and(is_ours));
    }

    /// While looking, the cursor is hidden and kept in the window. It comes back where it was.
    fn hold_cursor(&mut self, ctx: &Context, is_looking: bool) {
        let own = self.grabbed.filter(|(window, _)| *window == ctx.viewport_id());
        match (is_looking, own, ctx.input(|input| input.pointer.press_origin())) {
            (true, None, Some(origin)) => {
                ctx.send_viewport_cmd(ViewportCommand::CursorGrab(look_grab()));
                self.grabbed = Some((ctx.viewport_id(), origin));
            }
            (false, Some((_, origin)), _) => {
                ctx.send_viewport_cmd(ViewportCommand::CursorPosition(origin));
                ctx.send_viewport_cmd(ViewportCommand::CursorGrab(CursorGrab::None));
                self.grabbed = None;
            }
            _ => {}
        }
        if is_looking {
            ctx.set_cursor_icon(CursorIcon::None);
        }
    }

    /// Call last in each window's frame.
    pub fn note_focus(&mut self, ctx: &Context) {
        if ctx.text_edit_focused() || ctx.any_popup_open() {
            self.busy.insert(ctx.viewport_id());
        } else {
            self.busy.remove(&ctx.viewport_id());
        }
    }

    pub fn end_frame(&mut self, ctx: &Context, editor: &mut Editor) {
        self.note_focus(ctx);
        let is_down = ctx.input(|input| input.pointer.any_down());
        let seconds = ctx.input(|input| input.stable_dt.min(LONGEST_FRAME));
        let is_fast = ctx.input(|input| input.modifiers.shift);
        // A drag across a field is one step, like one across a pane.
        if !is_down && editor.tools.drag().is_none() {
            editor.session.commit();
        }
        if let Some(action) = self.after_typing.take() {
            editor.run(action);
        }
        if editor.controller().fly(seconds.into(), is_fast) {
            ctx.request_repaint();
        }
    }
}

/// macOS cannot confine the cursor, Wayland cannot put it back afterwards, and X11 cannot lock it.
fn look_grab() -> CursorGrab {
    let is_wayland = std::env::var_os("WAYLAND_DISPLAY").is_some_and(|display| !display.is_empty());
    if cfg!(target_os = "macos") || cfg!(unix) && is_wayland { CursorGrab::Locked } else { CursorGrab::Confined }
}

fn button_of(button: PointerButton) -> Option<Button> {
    match button {
        PointerButton::Primary => Some(Button::Left),
        PointerButton::Secondary => Some(Button::Right),
        PointerButton::Middle => Some(Button::Middle),
        _ => None,
    }
}
