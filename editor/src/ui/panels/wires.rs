//! The inspector's fields for names and wires.

use std::collections::BTreeSet;

use eframe::egui::{Button, Label, ScrollArea, Ui};
use lucide_icons::Icon;
use ozone_engine::{
    document::{ArgId, Kind, LineId, list_items},
    script::{Definition, DefinitionKind},
    world::{NAME_ARGS, NameUse, Wire, WireKind, WiredObject},
};

use crate::{
    EditorCommand,
    actions::EditorAction,
    session::{ConnectMode, Session, verb},
    tools::ToolMode,
    ui::{commands::CommandQueue, widgets},
};

/// Of the wires that lead to the selection.
const MOST_LISTED: usize = 12;

pub fn use_of(id: ArgId) -> Option<NameUse> {
    NAME_ARGS.iter().find(|(own, _)| *own == id).map(|(_, usage)| *usage)
}

/// A field for the names that a wire leads to, with a list of those that it can. Returns what was typed.
pub fn field(
    ui: &mut Ui,
    session: &Session,
    commands: &mut CommandQueue,
    lines: &[LineId],
    kind: WireKind,
    current: Option<&str>,
) -> Option<String> {
    if !matches!(kind, WireKind::Def | WireKind::PartOf) {
        let mode = if kind == WireKind::Remove { ConnectMode::Remove } else { ConnectMode::Signal };
        if ui.add(Button::new(widgets::glyph(Icon::Crosshair, 12.0))).on_hover_text("Pick it in a pane").clicked() {
            commands.push(EditorCommand::SetMode(ToolMode::Connect(mode)));
        }
    }
    ui.menu_button(widgets::glyph(Icon::ChevronDown, 12.0), |ui| {
        let listed = Vec::from_iter(list_items(current.unwrap_or_default()));
        let names = names_for(session, lines, kind);
        if names.is_empty() {
            ui.weak("Nothing that it can lead to has a name yet");
        }
        ScrollArea::vertical().max_height(360.0).show(ui, |ui| {
            for name in names {
                let mut is_on = listed.contains(&name);
                if ui.checkbox(&mut is_on, name).changed() {
                    commands.push(EditorCommand::SetWire { lines: lines.to_vec(), kind, name: name.to_owned(), is_on });
                }
            }
        });
    });
    widgets::name_field(ui, current, &[])
}

fn names_for<'a>(session: &'a Session, lines: &[LineId], kind: WireKind) -> BTreeSet<&'a str> {
    let world = session.world();
    let wiring = world.wiring();
    let Some(from) = lines.iter().flat_map(|line| session.with_placed(*line)).find_map(|line| world.object_on(line))
    else {
        return BTreeSet::new();
    };
    let is_reached = |name: &&str| {
        let mut ends = wiring
            .ends(&Wire { from, kind, to: (*name).to_owned() })
            .filter(|end| end.id != from && end.kind != Kind::Zone);
        ends.any(|end| match kind {
            WireKind::Target => !end.is_fixed_scenery() && ![Kind::PathNode, Kind::Destination].contains(&end.kind),
            _ => true,
        })
    };
    let missions = world.assets().scripts().missions_in(&world.name());
    let objectives = Vec::from_iter(missions.iter().flat_map(|mission| mission.stat_list("objectives")));
    let is_run = |script: &&Definition| match kind {
        WireKind::Def => script.kind == DefinitionKind::Trigger,
        _ if script.kind == DefinitionKind::Objective && !objectives.contains(&script.name.as_str()) => false,
        kind => session.reaches_script(kind, &script.name),
    };
    let scripts = world.assets().scripts().all().filter(is_run).map(|script| script.name.as_str());
    wiring.names().filter(is_reached).chain(scripts).collect()
}

/// What leads to a thing, each as a button that goes there, and the commands for its wiring.
pub fn summary(ui: &mut Ui, session: &Session, commands: &mut CommandQueue, line: LineId) {
    let wiring = session.world().wiring();
    let own = Vec::from_iter(session.with_placed(line).filter_map(|line| session.wired(line)));
    let leads_here = |wire: &&Wire| {
        wire.kind != WireKind::PartOf
            && own.iter().any(|own| own.has_name(&wire.to) && wiring.ends(wire).any(|end| end.id == own.id))
            && (own.len() == 1 || own.iter().all(|own| own.id != wire.from))
    };
    for (index, wire) in wiring.wires().filter(leads_here).take(MOST_LISTED + 1).enumerate() {
        let Some(source) = session.world().line_of(wire.from) else { continue };
        widgets::row(ui, if index == 0 { "Wired from" } else { "" }, |ui| {
            let name = match session.wired(source).and_then(WiredObject::name) {
                Some(name) => name.to_owned(),
                None => format!("{}, line {},", session.label(source), session.world().document().line_number(source)),
            };
            let text = format!("{name} {} it", verb(wire.kind));
            if index == MOST_LISTED {
                ui.add(Label::new("and more"));
            } else if ui.add(Button::new(text).truncate()).on_hover_text("Go there").clicked() {
                commands.push(EditorCommand::Reveal(source));
            }
        });
    }
    ui.horizontal(|ui| {
        commands.labelled_button(ui, EditorAction::ConnectTool, "Connect");
        commands.labelled_button(ui, EditorAction::EditScript, "Script");
    });
}
