//! The level's sky, fog, ambient light, weather and rules.

use anyhow::Result;
use eframe::egui::Ui;
use ozone_engine::document::{Arg, Kind, LineId, Type};

use super::fields;
use crate::{
    session::Session,
    ui::{library::Library, widgets},
};

struct Section {
    title: &'static str,
    line: Option<LineId>,
    has: fn(&Arg) -> bool,
    /// The button that adds its line, and what that does.
    adder: (&'static str, fn(&mut Session) -> Result<()>),
}

pub fn show(ui: &mut Ui, session: &mut Session, library: &Library) -> Result<()> {
    let lines = session.level_lines();
    let add_info = |session: &mut Session| session.add_level_line(Kind::LevelInfo);
    let sections = [
        Section {
            title: "Sky",
            line: lines.info,
            has: |arg| arg.kind == Type::Image,
            adder: ("Add a sky", Session::add_sky),
        },
        Section {
            title: "Fog and ambient light",
            line: lines.air,
            has: fields::is_air,
            adder: ("Set them for the whole level", Session::add_level_air),
        },
        Section {
            title: "Weather",
            line: lines.weather,
            has: |_| true,
            adder: ("Add weather", |session| session.add_level_line(Kind::Weather)),
        },
        Section {
            title: "Rules",
            line: lines.info,
            has: |arg| arg.kind != Type::Image,
            adder: ("Add rules", add_info),
        },
    ];
    for Section { title, line, has, adder: (label, add) } in sections {
        widgets::heading(ui, title);
        match line {
            Some(line) => ui.push_id(title, |ui| fields::show(ui, session, library, &[line], has)).inner?,
            None if ui.button(label).clicked() => add(session)?,
            None => {}
        }
    }
    Ok(())
}
