//! The level's sky, fog, light, weather and rules.

use anyhow::Result;
use eframe::egui::Ui;
use ozone_engine::document::{Arg, ArgId, Kind, LineId, LineWriter, Type};

use super::{fields, folds};
use crate::{
    session::Session,
    ui::{commands::CommandQueue, library::AssetLibrary, widgets},
};

const SKY_KEYS: [ArgId; 4] = [ArgId::SkyCap, ArgId::SkySide, ArgId::SkyBack, ArgId::SkyFront];

struct FieldGroup {
    title: &'static str,
    line: Option<LineId>,
    has: fn(&Arg) -> bool,
    /// Of the button that adds its line.
    label: &'static str,
    add: fn(&mut Session) -> Result<()>,
}

pub fn show(ui: &mut Ui, session: &mut Session, library: &AssetLibrary, commands: &mut CommandQueue) -> Result<()> {
    let lines = session.level_lines();
    let add_info = |session: &mut Session| session.add_level_line(Kind::LevelInfo);
    let has_sky = |line: &LineId| {
        let is_set = |line: LineWriter| SKY_KEYS.iter().any(|key| !line.statement().text(*key).is_empty());
        session.writer(*line).is_some_and(is_set)
    };
    let groups = [
        FieldGroup {
            title: "Sky",
            line: lines.info.filter(has_sky),
            has: |arg| arg.kind == Type::Image,
            label: "Add a sky",
            add: Session::add_sky,
        },
        FieldGroup {
            title: "Fog and ambient light",
            line: lines.atmosphere,
            has: folds::is_atmosphere,
            label: "Set them for the whole level",
            add: Session::add_level_atmosphere,
        },
        FieldGroup { title: "Light", line: lines.info, has: is_of_light, label: "Adjust the light", add: add_info },
        FieldGroup {
            title: "Weather",
            line: lines.weather,
            has: |_| true,
            label: "Add weather",
            add: |session| session.add_level_line(Kind::Weather),
        },
        FieldGroup {
            title: "Rules",
            line: lines.info,
            has: |arg| arg.kind != Type::Image && !is_of_light(arg),
            label: "Add rules",
            add: add_info,
        },
    ];
    for FieldGroup { title, line, has, label, add } in groups {
        widgets::heading(ui, title);
        match line {
            Some(line) => ui.push_id(title, |ui| fields::show(ui, session, library, commands, &[line], has)).inner?,
            None if ui.button(label).clicked() => add(session)?,
            None => {}
        }
    }
    Ok(())
}

fn is_of_light(arg: &Arg) -> bool {
    matches!(arg.id, ArgId::Bounce | ArgId::Occlusion | ArgId::Texel | ArgId::SkyLight | ArgId::MinLight)
}
