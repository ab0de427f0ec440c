//! Lets a panel show actions and ask for commands without holding the editor.

use eframe::egui::{Button, Context, Response, Ui, vec2};
use lucide_icons::Icon;

use super::{
    theme,
    widgets::{ICON_SIZE, blank_glyph, glyph, icon_button},
};
use crate::{
    ActionState, Editor, EditorCommand,
    actions::{ACTIONS, EditorAction, Keymap},
};

const TOOLBAR_ICON_SIZE: f32 = 16.0;
const TOOLBAR_BUTTON_HEIGHT: f32 = 24.0;

/// The state of every action when it was made, and the commands that have been asked for since.
pub struct CommandQueue {
    /// In the order of [`ACTIONS`].
    states: Vec<ActionState>,
    keymap: Keymap,
    next_undo: Option<&'static str>,
    next_redo: Option<&'static str>,
    queued: Vec<EditorCommand>,
}

impl CommandQueue {
    pub fn new(editor: &Editor) -> Self {
        Self {
            states: ACTIONS.iter().map(|entry| ActionState::of(editor, entry.action)).collect(),
            keymap: editor.keymap.clone(),
            next_undo: editor.session.next_undo(),
            next_redo: editor.session.next_redo(),
            queued: Vec::new(),
        }
    }

    pub fn push(&mut self, command: EditorCommand) {
        self.queued.push(command);
    }

    pub fn run(&mut self, action: EditorAction) {
        self.push(EditorCommand::Run(action));
    }

    /// Carries out what was asked for.
    pub fn finish(self, ctx: &Context, editor: &mut Editor) {
        for command in self.queued {
            let result = editor.execute(command);
            editor.status.report(result);
            ctx.request_repaint();
        }
    }

    pub fn state(&self, action: EditorAction) -> ActionState {
        self.states[action.index()]
    }

    pub fn key_caption(&self, action: EditorAction) -> String {
        self.keymap.caption(action)
    }

    /// Any button as an action's: lit while that is on, dim while it cannot be done, and explained on hover.
    pub fn button(&mut self, ui: &mut Ui, action: EditorAction, button: Button) {
        if self.show_button(ui, action, button).clicked() {
            self.run(action);
        }
    }

    /// With the action's icon, and this text.
    pub fn labelled_button(&mut self, ui: &mut Ui, action: EditorAction, text: &str) {
        let button = action.entry().icon.map_or(Button::new(text), |icon| Button::new((glyph(icon, ICON_SIZE), text)));
        self.button(ui, action, button);
    }

    pub fn icon_buttons(&mut self, ui: &mut Ui, actions: impl IntoIterator<Item = EditorAction>) {
        for action in actions {
            if self.show_icon_button(ui, action).clicked() {
                self.run(action);
            }
        }
    }

    /// Icons that are smaller than the toolbar's, so that the options row is as high with any tool.
    pub fn choices(&mut self, ui: &mut Ui, actions: impl IntoIterator<Item = EditorAction>) {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for action in actions {
                let button = icon_button(action.entry().icon.unwrap_or(Icon::Circle), ICON_SIZE);
                self.button(ui, action, button.frame_when_inactive(self.state(action).is_on));
            }
        });
        ui.separator();
    }

    /// A click runs nothing.
    pub fn show_icon_button(&self, ui: &mut Ui, action: EditorAction) -> Response {
        let button = icon_button(action.entry().icon.unwrap_or(Icon::Circle), TOOLBAR_ICON_SIZE)
            .min_size(vec2(0.0, TOOLBAR_BUTTON_HEIGHT))
            .frame_when_inactive(self.state(action).is_on);
        self.show_button(ui, action, button)
    }

    pub fn menu_item(&mut self, ui: &mut Ui, action: EditorAction) {
        let entry = action.entry();
        let state = self.state(action);
        let step = match action {
            EditorAction::Undo => self.next_undo,
            EditorAction::Redo => self.next_redo,
            _ => None,
        };
        let label = step.map_or(entry.label.clone(), |step| format!("{} {}", entry.label, step.to_lowercase()));
        let icon = match entry.icon {
            icon if state.is_on => glyph(icon.unwrap_or(Icon::Check), ICON_SIZE).color(theme::ACCENT),
            Some(icon) => glyph(icon, ICON_SIZE).color(theme::DIM),
            None => blank_glyph(),
        };
        let button = Button::new((icon, label)).shortcut_text(self.key_caption(action));
        let mut response = ui.add_enabled(state.is_enabled, button);
        if !entry.hint.is_empty() {
            response = response.on_hover_text(entry.hint);
        }
        if response.clicked() {
            self.run(action);
        }
    }

    fn show_button(&self, ui: &mut Ui, action: EditorAction, button: Button) -> Response {
        let explanation = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                ui.strong(&action.entry().label);
                ui.weak(self.key_caption(action));
            });
            for part in action.entry().hint.split(" · ").filter(|part| !part.is_empty()) {
                ui.weak(part);
            }
        };
        let state = self.state(action);
        let response = ui.add_enabled(state.is_enabled, button.selected(state.is_on));
        response.on_hover_ui(explanation).on_disabled_hover_ui(explanation)
    }
}
