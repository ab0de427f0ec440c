//! Puts the editor's questions to the user.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, channel},
    time::{Duration, Instant},
};

use eframe::egui::{
    Button, Context, Id, Key, Modal, ScrollArea, TextEdit, Ui,
    text::{CCursor, CCursorRange},
    vec2,
};
use ozone_engine::world::{WORLD_FILE, WorldSource};

use super::{theme, widgets};
use crate::{
    Editor,
    storage::{Answer, Purpose, Question},
};

/// The system's dialog gives the same answer for "cancelled" and for "there is none", but nobody cancels this fast.
const FASTEST_CANCEL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Dialogs {
    path: Option<PathPrompt>,
}

/// A typed path, which waits behind the system's dialog and serves where there is none.
struct PathPrompt {
    text: String,
    is_new: bool,
    worlds: Vec<WorldSource>,
    system: Receiver<Answer>,
}

impl Dialogs {
    pub fn show(&mut self, ctx: &Context, editor: &mut Editor) {
        self.path.take_if(|_| !matches!(editor.question, Some(Question::Path(_))));
        let Some(question) = editor.question.clone() else { return };
        let modal = Modal::new(Id::unique("question")).show(ctx, |ui| {
            ui.set_width(460.0);
            ui.spacing_mut().item_spacing.y = 8.0;
            self.ask(ui, editor, &question)
        });
        if let Some(answer) = modal.inner.clone().or(modal.should_close().then_some(Answer::Cancel)) {
            self.path = None;
            ctx.memory_mut(|memory| memory.stop_text_input());
            editor.answer(answer);
            ctx.request_repaint();
        }
    }

    fn ask(&mut self, ui: &mut Ui, editor: &Editor, question: &Question) -> Option<Answer> {
        use Answer::{Cancel, No, Yes};
        let name = editor.file.name();
        let (title, text, choices) = match question {
            Question::Path(purpose) => {
                let prompt = self.path.get_or_insert_with(|| PathPrompt::new(ui.ctx(), editor, purpose));
                return prompt.show(ui, purpose);
            }
            Question::Unsaved(_) => (
                format!("Save the changes to {name}?"),
                "They are lost if you don't.".to_owned(),
                vec![("Save", Yes), ("Don't save", No), ("Cancel", Cancel)],
            ),
            Question::ChangedOutside => (
                format!("{name} has changed on disk"),
                "Reloading loses your edits. If you keep them, your next save replaces the file.".to_owned(),
                vec![("Keep my edits", No), ("Reload", Yes)],
            ),
            Question::Recover(backups) => {
                let world = backups[0].source.as_ref().map_or("An untitled world".into(), WorldSource::name);
                let minutes = backups[0].made.elapsed().unwrap_or_default().as_secs() / 60;
                let age = if minutes < 120 { format!("{minutes} min") } else { format!("{} hours", minutes / 60) };
                let text = format!("{world} had unsaved changes when the editor stopped, {age} ago.");
                ("Recover unsaved work?".into(), text, vec![("Recover", Yes), ("Discard", No), ("Later", Cancel)])
            }
            Question::Overwrite(path, _) => (
                "Replace the file?".into(),
                format!("{} exists already.", path.display()),
                vec![("Cancel", Cancel), ("Replace", Yes)],
            ),
            Question::Failure(cause) => ("That did not work".into(), cause.clone(), vec![("OK", Cancel)]),
        };
        ui.heading(title);
        ui.label(text);
        buttons(ui, choices)
    }
}

/// Enter presses the first.
fn buttons(ui: &mut Ui, choices: Vec<(&str, Answer)>) -> Option<Answer> {
    let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
    let row = |ui: &mut Ui| {
        let mut default = None;
        let mut clicked = None;
        for (index, (label, answer)) in choices.into_iter().enumerate() {
            let response = ui.add(Button::new(label).selected(index == 0).min_size(vec2(90.0, 26.0)));
            default = default.or((index == 0 && is_entered).then(|| answer.clone()));
            clicked = clicked.or(response.clicked().then_some(answer));
        }
        clicked.or(default)
    };
    ui.horizontal(row).inner
}

impl PathPrompt {
    fn new(ctx: &Context, editor: &Editor, purpose: &Purpose) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let fresh = || here.join("GameData/Worlds").join(editor.file.name()).join(WORLD_FILE);
        let path = editor.file.path().map_or_else(fresh, PathBuf::from);
        let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let text = if *purpose == Purpose::Open { folder.join("") } else { path.clone() }.display().to_string();
        let dialog = rfd::FileDialog::new().add_filter("OZONE world", &["ozone"]).set_directory(folder);
        let (is_opening, ctx, (sender, system)) = (*purpose == Purpose::Open, ctx.clone(), channel());
        std::thread::spawn(move || {
            let began = Instant::now();
            let path = if is_opening { dialog.pick_file() } else { dialog.set_file_name(WORLD_FILE).save_file() };
            let answer = path.map(Answer::Chosen).or((began.elapsed() > FASTEST_CANCEL).then_some(Answer::Cancel));
            answer.into_iter().for_each(|answer| _ = sender.send(answer));
            ctx.request_repaint();
        });
        let worlds =
            if is_opening { WorldSource::all(editor.session.world().assets().root().disk()) } else { Vec::new() };
        Self { text, is_new: true, worlds, system }
    }

    fn show(&mut self, ui: &mut Ui, purpose: &Purpose) -> Option<Answer> {
        let (title, verb, hint) = match purpose {
            Purpose::Open => ("Open a world", "Open", "A .ozone file, a world's folder, or a world's name"),
            Purpose::Save(_) => ("Save the world as", "Save", "A .ozone file, or a folder for its World.ozone"),
        };
        ui.heading(title);
        ui.colored_label(theme::DIM, hint);
        let mut field =
            TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).margin(vec2(6.0, 4.0)).show(ui);
        if self.is_new && !ui.is_sizing_pass() {
            // All of it is selected, so typing replaces it.
            field
                .state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(self.text.chars().count()))));
            field.state.store(ui.ctx(), field.response.id);
            field.response.request_focus();
            self.is_new = false;
        }
        let mut answer = self.system.try_recv().ok();
        ScrollArea::vertical().max_height(220.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for world in &self.worlds {
                if ui.selectable_label(false, (widgets::glyph(lucide_icons::Icon::Map, 13.0), world.name())).clicked() {
                    answer = Some(Answer::Typed(world.name().into()));
                }
            }
        });
        let typed = self.text.trim();
        let at_home = typed.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let typed =
            if typed.is_empty() { Answer::Cancel } else { Answer::Typed(at_home.unwrap_or_else(|| typed.into())) };
        answer.or(buttons(ui, vec![(verb, typed), ("Cancel", Answer::Cancel)]))
    }
}
