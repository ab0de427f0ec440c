//! A prefab's summary and menu, an instance's part of the inspector, and the bar that shows while a prefab is open.

use anyhow::Result;
use eframe::egui::{Align, ComboBox, Label, Layout, RichText, Ui};
use ozone_engine::{
    document::{ArgId, Kind, LineId},
    prefab::Prefab,
};

use crate::{
    EditorCommand,
    actions::EditorAction,
    commands::prefabs::PrefabAction,
    edit::catalogue,
    session::Session,
    status::counted,
    ui::{commands::CommandQueue, theme, widgets},
};

/// Where a prefab is kept, and how often it is placed.
pub fn summary(session: &Session, prefab: &Prefab) -> String {
    let count = session.instances_of(&prefab.name).len();
    let place = match prefab.file() {
        Some(path) => format!("From {}", path.display()),
        None if session.prefab_file(&prefab.name).is_some() => "This world's own version of a file".to_owned(),
        None => "Kept in this world".to_owned(),
    };
    format!("{}. {place}", counted(count, "instance"))
}

pub fn tile_menu(ui: &mut Ui, session: &Session, commands: &mut CommandQueue, name: &str) {
    if ui.button("Select its instances").clicked() {
        commands.push(EditorCommand::SelectInstances(name.to_owned()));
    }
    if session.prefab(name).is_some_and(|prefab| prefab.block().is_some()) {
        let label = if session.prefab_file(name).is_some() { "Go back to its file" } else { "Remove it" };
        if ui.button(label).clicked() {
            commands.push(EditorCommand::RemovePrefab(name.to_owned()));
        }
    }
}

/// `lines` are all instances.
pub fn inspector(ui: &mut Ui, session: &mut Session, commands: &mut CommandQueue, lines: &[LineId]) -> Result<()> {
    let prefab = session.selected_prefab().ok();
    let shown = prefab.as_ref().map_or("choose", |prefab| &prefab.name);
    let choice = widgets::row(ui, "Prefab", |ui| {
        let list = |ui: &mut Ui| {
            let names = session.prefab_names().into_iter();
            names.filter(|name| ui.selectable_label(name == shown, name).clicked()).fold(None, |_, name| Some(name))
        };
        ComboBox::from_id_salt("prefab").width(ui.available_width()).selected_text(shown).show_ui(ui, list).inner
    });
    if let Some(name) = choice.flatten() {
        session.change("Swap the prefab", lines, |_, line| Ok(line.set_text(ArgId::Prefab, &name).map(drop)?))?;
    }
    if let Some(prefab) = &prefab {
        if prefab.block().is_some() {
            let id = ui.scope_id().with("prefab name");
            let typed = widgets::row(ui, "Rename it", |ui| widgets::text(ui, id, &prefab.name, None, |field| field));
            typed.map(|name| session.rename_prefab(&prefab.name, &name)).transpose()?;
        }
        ui.label(RichText::new(summary(session, prefab)).small().weak());
    }
    ui.horizontal_wrapped(|ui| {
        use PrefabAction::{MakeUnique, Open, SelectInstances, Unlink};
        for (action, label) in
            [(Open, "Edit"), (SelectInstances, "Select all"), (Unlink, "Unlink"), (MakeUnique, "Make unique")]
        {
            commands.labelled_button(ui, EditorAction::Prefab(action), label);
        }
        commands.labelled_button(ui, EditorAction::SharePrefab, "Share");
    });
    Ok(())
}

pub fn open_bar(ui: &mut Ui, session: &Session, commands: &mut CommandQueue) {
    let prefabs = Vec::from_iter(session.selection().open.iter().filter_map(|open| session.prefab_of(open.line)));
    let path = Vec::from_iter(prefabs.iter().map(|prefab| prefab.name.as_str())).join(" > ");
    ui.horizontal(|ui| {
        ui.label(widgets::glyph(catalogue::about(Kind::Instance).icon, 14.0).color(theme::INSTANCE));
        ui.label(RichText::new(format!("Editing the prefab {path}")).color(theme::INSTANCE));
        commands.labelled_button(ui, EditorAction::Prefab(PrefabAction::Close), "Done");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if !session.has_selected_instance() {
                commands.labelled_button(ui, EditorAction::SharePrefab, "Share as a file");
            }
            let summary = prefabs.last().map(|prefab| summary(session, prefab)).unwrap_or_default();
            let text = format!("{summary}. What you draw or place goes into it. Esc closes it");
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(text).weak()).truncate())
            });
        });
    });
}
