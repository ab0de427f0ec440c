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
use ozone_engine::{
    export::{ExportFormat, ExportSummary},
    world::{WORLD_FILE, WorldSource},
};

use super::{
    theme,
    versions::{VersionList, age},
    widgets,
};
use crate::{
    commands::textures::TEXTURE_EXTENSIONS,
    session::Session,
    storage::{Answer, PathPurpose, Storage, StorageQuestion, WorldFile},
};

/// The system's dialog gives the same answer for "cancelled" and for "there is none", but nobody cancels this fast.
const FASTEST_CANCEL: Duration = Duration::from_secs(1);

const WIDTH: f32 = 460.0;
const VERSIONS_WIDTH: f32 = 620.0;

#[derive(Default)]
pub struct Dialogs {
    path: Option<PathPrompt>,
    versions: VersionList,
}

/// A typed path, which waits behind the system's dialog and serves where there is none.
struct PathPrompt {
    text: String,
    is_new: bool,
    worlds: Vec<WorldSource>,
    system: Receiver<Answer>,
}

impl Dialogs {
    /// Shows the question, if there is one. Returns the answer once it is given.
    pub fn show(&mut self, ctx: &Context, storage: &Storage, session: &Session) -> Option<Answer> {
        self.path.take_if(|_| !matches!(storage.question, Some(StorageQuestion::Path(_))));
        let question = storage.question.as_ref()?;
        let width = if matches!(question, StorageQuestion::Versions(_)) { VERSIONS_WIDTH } else { WIDTH };
        let modal = Modal::new(Id::unique(("question", std::mem::discriminant(question)))).show(ctx, |ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing.y = 8.0;
            self.ask(ui, question, &storage.file, session)
        });
        let answer = modal.inner.clone().or(modal.should_close().then_some(Answer::Cancel))?;
        *self = Self::default();
        ctx.memory_mut(|memory| memory.stop_text_input());
        ctx.request_repaint();
        Some(answer)
    }

    fn ask(&mut self, ui: &mut Ui, question: &StorageQuestion, file: &WorldFile, session: &Session) -> Option<Answer> {
        use Answer::{Cancel, No, Yes};
        match question {
            StorageQuestion::Path(purpose) => {
                let prompt = self.path.get_or_insert_with(|| PathPrompt::new(ui.ctx(), file, session, purpose));
                prompt.show(ui, purpose)
            }
            StorageQuestion::Unsaved(_) => {
                ui.heading(format!("Save the changes to {}?", file.name()));
                ui.label("If you don't, they go to File > Earlier versions.");
                buttons(ui, vec![("Save", Yes), ("Don't save", No), ("Cancel", Cancel)])
            }
            StorageQuestion::ChangedOutside => {
                ui.heading(format!("{} has changed on disk", file.name()));
                ui.label("The file has changes that the editor lacks, and you have edits that the file lacks.");
                ui.weak("If you keep your edits, your next save replaces the file. Loading it can be undone. Either way, the other text goes to File > Earlier versions.");
                buttons(ui, vec![("Keep my edits", No), ("Load the file", Yes), ("Decide later", Cancel)])
            }
            StorageQuestion::Recover(backups) => {
                let world = backups[0].origin.source.as_ref().map_or("An untitled world".into(), WorldSource::name);
                ui.heading("Recover unsaved work?");
                ui.label(format!("{world} had unsaved changes when the editor stopped, {}.", age(backups[0].made)));
                ui.weak("If you discard them, they go to File > Earlier versions.");
                buttons(ui, vec![("Recover", Yes), ("Discard", No), ("Later", Cancel)])
            }
            StorageQuestion::Overwrite(path, _) => {
                ui.heading("Replace the file?");
                ui.label(format!("{} exists already.", path.display()));
                ui.weak("If you replace it, its text goes to File > Earlier versions.");
                buttons(ui, vec![("Cancel", Cancel), ("Replace", Yes)])
            }
            StorageQuestion::OverwriteExport(path, _) => {
                ui.heading("Replace the file?");
                ui.label(format!("{} exists already.", path.display()));
                ui.weak("No copy of it is kept.");
                buttons(ui, vec![("Cancel", Cancel), ("Replace", Yes)])
            }
            StorageQuestion::OverwritePrefab(_, paths) => {
                ui.heading("Replace the shared prefab?");
                paths.iter().for_each(|path| _ = ui.label(path.display().to_string()));
                ui.weak("Every world that places it follows. Its old text goes to File > Earlier versions.");
                buttons(ui, vec![("Cancel", Cancel), ("Replace", Yes)])
            }
            StorageQuestion::Exported(summary) => {
                ui.heading("Exported");
                ScrollArea::vertical().max_height(320.0).show(ui, |ui| show_summary(ui, summary));
                buttons(ui, vec![("OK", Cancel)])
            }
            StorageQuestion::Versions(versions) => match self.versions.show(ui, versions, file.source(), session) {
                Some(version) => buttons(ui, vec![("Restore", Answer::Restore(version.clone())), ("Close", Cancel)]),
                None => buttons(ui, vec![("Close", Cancel)]),
            },
            StorageQuestion::Failure(cause) => {
                ui.heading("That did not work");
                ui.label(cause);
                buttons(ui, vec![("OK", Cancel)])
            }
        }
    }
}

fn show_summary(ui: &mut Ui, summary: &ExportSummary) {
    for line in summary.to_string().lines() {
        ui.label(line.trim_start());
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
    fn new(ctx: &Context, file: &WorldFile, session: &Session, purpose: &PathPurpose) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let fresh = || here.join("GameData/Worlds").join(file.name()).join(WORLD_FILE);
        let own = file.path().map_or_else(fresh, PathBuf::from);
        let folder = own.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let (kinds, extensions, name) = match purpose {
            PathPurpose::Open => ("OZONE world or Quake map", vec!["ozone", "map", "MAP"], String::new()),
            PathPurpose::Textures => ("Image or WAD", TEXTURE_EXTENSIONS.to_vec(), String::new()),
            PathPurpose::Save(_) => ("OZONE world", vec!["ozone"], WORLD_FILE.to_owned()),
            PathPurpose::Export(format) => {
                // It must not suggest the map that was imported.
                let suffix = if file.map_file().is_some() { "_export" } else { "" };
                (format.title(), vec![format.extension()], format!("{}{suffix}.{}", file.name(), format.extension()))
            }
        };
        let path = if matches!(purpose, PathPurpose::Save(_)) { own.clone() } else { folder.join(&name) };
        let text = path.display().to_string();
        let is_opening = *purpose == PathPurpose::Open;
        let is_read = is_opening || *purpose == PathPurpose::Textures;
        let dialog = rfd::FileDialog::new().add_filter(kinds, &extensions).set_directory(folder);
        let ctx = ctx.clone();
        let (sender, system) = channel();
        std::thread::spawn(move || {
            let began = Instant::now();
            let path = if is_read { dialog.pick_file() } else { dialog.set_file_name(name).save_file() };
            let answer = path.map(Answer::Chosen).or((began.elapsed() > FASTEST_CANCEL).then_some(Answer::Cancel));
            if let Some(answer) = answer {
                _ = sender.send(answer);
            }
            ctx.request_repaint();
        });
        let worlds = if is_opening { WorldSource::all(session.world().assets().root().disk()) } else { Vec::new() };
        Self { text, is_new: true, worlds, system }
    }

    fn show(&mut self, ui: &mut Ui, purpose: &PathPurpose) -> Option<Answer> {
        let (title, verb, hint) = match purpose {
            PathPurpose::Open => ("Open a world", "Open", "A .ozone or .map file, a world's folder, or a world's name"),
            PathPurpose::Textures => ("Add textures", "Add", "An image or a WAD, which is copied beside the world"),
            PathPurpose::Save(_) => ("Save the world as", "Save", "A .ozone file, or a folder for its World.ozone"),
            PathPurpose::Export(ExportFormat::Map) => {
                ("Export as a Quake map", "Export", "A .map file. Its textures go into a WAD beside it")
            }
            PathPurpose::Export(ExportFormat::Glb) => ("Export as glTF", "Export", "A .glb file"),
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
