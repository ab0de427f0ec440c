//! The menu bar and the panes' context menu, both read from the table of actions.

use std::path::PathBuf;

use eframe::egui::{Align, Button, Layout, MenuBar, RichText, Ui};
use ozone_engine::world::WorldSource;

use super::{
    commands::CommandQueue,
    theme,
    widgets::{self, blank_glyph},
};
use crate::{
    EditorCommand,
    actions::{ACTIONS, EditorAction},
    commands::prefabs::PrefabAction,
    edit::catalogue::EntityPreset,
    input::Pointer,
    storage::CloseIntent,
};

pub fn bar(ui: &mut Ui, commands: &mut CommandQueue, recent: &[PathBuf]) {
    MenuBar::new().ui(ui, |ui| {
        for menu in
            ["File", "Edit", "Select", "Build", "Surface", "Terrain", "Place", "Prefab", "Wiring", "View", "Help"]
        {
            ui.menu_button(menu, |ui| items(ui, commands, recent, menu));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let text = RichText::new(format!("Find a command   {}", commands.key_caption(EditorAction::Palette)));
            let button = Button::new((widgets::glyph(lucide_icons::Icon::Search, 13.0), text.color(theme::DIM)));
            commands.button(ui, EditorAction::Palette, button);
        });
    });
}

fn items(ui: &mut Ui, commands: &mut CommandQueue, recent: &[PathBuf], menu: &str) {
    let mut last = None;
    for entry in ACTIONS.iter().filter(|entry| entry.menu.starts_with(menu)) {
        let previous = last.replace(entry.menu);
        match entry.menu[menu.len()..].strip_prefix('/') {
            Some(submenu) if previous != Some(entry.menu) => {
                ui.menu_button((blank_glyph(), submenu), |ui| items(ui, commands, recent, entry.menu));
            }
            Some(_) => {}
            None => {
                if entry.starts_section && previous.is_some() {
                    ui.separator();
                }
                commands.menu_item(ui, entry.action);
            }
        }
        if entry.action == EditorAction::Open {
            let recent = recent.iter().cloned().map(WorldSource::File).collect();
            worlds(ui, commands, "Open recent", recent);
            worlds(ui, commands, "Open a bundled world", ozone_game_data::worlds().map(WorldSource::Bundled).collect());
        }
    }
}

fn worlds(ui: &mut Ui, commands: &mut CommandQueue, title: &str, worlds: Vec<WorldSource>) {
    ui.add_enabled_ui(!worlds.is_empty(), |ui| {
        ui.menu_button((blank_glyph(), title), |ui| {
            for world in worlds {
                if ui.button(world.name()).on_hover_text(world.display_path().display().to_string()).clicked() {
                    commands.push(EditorCommand::RequestClose(CloseIntent::Open(world)));
                }
            }
        })
    });
}

/// What was right-clicked is selected already.
pub fn context(ui: &mut Ui, commands: &mut CommandQueue, pointer: Pointer) {
    use EditorAction::*;
    ui.menu_button((blank_glyph(), "Place here"), |ui| {
        for entry in ACTIONS.iter() {
            if let (Place(kind), Some(icon)) = (entry.action, entry.icon)
                && ui.button((widgets::glyph(icon, 13.0), &entry.label)).clicked()
            {
                commands.push(EditorCommand::Place { preset: EntityPreset { kind, name: None }, at: pointer });
            }
        }
    });
    let sections: [&[EditorAction]; 6] = [
        &[Cut, Copy, Paste, Duplicate, Delete],
        &[CycleOp, Hollow, Merge, Extrude, Bake, CircleTool, DropToFloor, ApplyTexture, PickTexture, FitTexture],
        &[ConnectTool, MakeDoor, MakeLift, MakeMover, EditScript],
        &[
            Prefab(PrefabAction::Make),
            Prefab(PrefabAction::Open),
            Prefab(PrefabAction::Close),
            Prefab(PrefabAction::Unlink),
        ],
        &[Group, Ungroup, Hide, Isolate, ShowAll, Lock],
        &[Frame, Play],
    ];
    for section in sections {
        let possible: Vec<EditorAction> =
            section.iter().copied().filter(|action| commands.state(*action).is_enabled).collect();
        ui.separator();
        for action in possible {
            commands.menu_item(ui, action);
        }
    }
}
