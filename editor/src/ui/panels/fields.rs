//! Fields for a statement's arguments, made from its schema. With several lines, they edit what all have.

use anyhow::Result;
use eframe::egui::{Checkbox, ComboBox, PopupCloseBehavior, Ui};
use glam::DVec3;
use ozone_engine::{
    document::{Arg, ArgId, LineId, LineWriter, Statement, Type, Value, list_items},
    world::NameUse,
};

use super::{
    folds::{self, KeyFold, fold_of, is_atmosphere},
    wires,
};
use crate::{
    EditorCommand,
    actions::EditorAction,
    edit::{CORNERS, DIRECTION, POSITION, TARGET, VELOCITY, names, rounded, tidy},
    session::Session,
    ui::{commands::CommandQueue, library::AssetLibrary, widgets},
};

/// Of a larger selection, the fields show what these first lines agree on.
pub const SAMPLE: usize = 256;

/// Three arguments that share a row.
struct ArgTriple {
    label: &'static str,
    ids: [ArgId; 3],
    is_colour: bool,
}

const fn vector(label: &'static str, ids: [ArgId; 3]) -> ArgTriple {
    ArgTriple { label, ids, is_colour: false }
}

const fn colour(label: &'static str, ids: [ArgId; 3]) -> ArgTriple {
    ArgTriple { label, ids, is_colour: true }
}

const TRIPLES: [ArgTriple; 16] = [
    vector("Position", POSITION),
    vector("Rotation", [ArgId::Rot, ArgId::Pitch, ArgId::Roll]),
    vector("Rotation", [ArgId::Yaw, ArgId::Pitch, ArgId::Roll]),
    vector("Size", [ArgId::W, ArgId::D, ArgId::H]),
    vector("From", CORNERS[0]),
    vector("To", CORNERS[1]),
    vector("Target", TARGET),
    vector("Arrival", [ArgId::Sx, ArgId::Sy, ArgId::Sz]),
    vector("Normal", [ArgId::Nx, ArgId::Ny, ArgId::Nz]),
    vector("Direction", DIRECTION),
    vector("Velocity", VELOCITY),
    vector("Direction", [ArgId::DirX, ArgId::DirY, ArgId::DirZ]),
    colour("Colour", [ArgId::R, ArgId::G, ArgId::B]),
    colour("End colour", [ArgId::REnd, ArgId::GEnd, ArgId::BEnd]),
    colour("Fog", [ArgId::FogR, ArgId::FogG, ArgId::FogB]),
    colour("Ambient", [ArgId::AmbR, ArgId::AmbG, ArgId::AmbB]),
];
const EFFECTS: [&str; 5] = ["none", "watery", "torch", "fire", "lamp"];

/// `fogDensity` as "Fog density".
fn caption(id: ArgId) -> String {
    let name = match id {
        ArgId::Rot => "yaw",
        ArgId::W => "width",
        ArgId::D => "depth",
        ArgId::H => "height",
        ArgId::R => "radius",
        ArgId::RTop => "topRadius",
        ArgId::RBot => "baseRadius",
        ArgId::Def => "script",
        ArgId::Dest => "destination",
        ArgId::Target => "signals",
        ArgId::Remove => "removes",
        ArgId::MoveOn => "startedBy",
        ArgId::On => "startsOn",
        ArgId::LockedMessage => "says",
        ArgId::ExplodeRadius => "blastRadius",
        ArgId::ApplyFog => "fogOn",
        ArgId::ApplyAmbient => "ambientOn",
        ArgId::Bidir => "wayBack",
        ArgId::AmbIntensity => "brightness",
        ArgId::Inner => "innerCone",
        ArgId::Outer => "outerCone",
        id => id.name(),
    };
    let spaced = |c: char| [c.is_uppercase().then_some(' '), Some(if c == '_' { ' ' } else { c.to_ascii_lowercase() })];
    name[..1].to_uppercase() + &name[1..].chars().flat_map(spaced).flatten().collect::<String>()
}

struct Fields<'a> {
    session: &'a mut Session,
    library: &'a AssetLibrary,
    commands: &'a mut CommandQueue,
    lines: &'a [LineId],
    statements: Vec<Statement<'a>>,
}

/// Shows the arguments that pass `is_wanted`. Surface keys have a panel of their own.
pub fn show(
    ui: &mut Ui,
    session: &mut Session,
    library: &AssetLibrary,
    commands: &mut CommandQueue,
    lines: &[LineId],
    is_wanted: impl Fn(&Arg) -> bool,
) -> Result<()> {
    let writers: Vec<LineWriter> = lines.iter().take(SAMPLE).filter_map(|line| session.writer(*line)).collect();
    let statements: Vec<Statement> = writers.iter().map(LineWriter::statement).collect();
    let Some(schema) = statements.first().map(|first| first.schema) else { return Ok(()) };
    let is_shared = |arg: &Arg| statements.iter().all(|s| s.schema.arg(arg.id).is_some_and(|own| own.kind == arg.kind));
    let is_surface = |arg: &Arg| arg.per_face || arg.id == ArgId::TexPath;
    let matters = |arg: &Arg| statements.iter().any(|statement| folds::matters(statement, arg));
    let mut args: Vec<&Arg> =
        schema.args().filter(|arg| !is_surface(arg) && is_shared(arg) && is_wanted(arg) && matters(arg)).collect();
    args.sort_by_key(|arg| fold_of(schema.kind, arg).map(|fold| (fold, folds::rank(arg.id))));
    let mut fields = Fields { session, library, commands, lines, statements };

    let groups = Vec::from_iter(args.chunk_by(|a, b| fold_of(schema.kind, a) == fold_of(schema.kind, b)));
    for own in &groups {
        let fold = fold_of(schema.kind, own[0]);
        let is_in_use = own.iter().any(|arg| folds::rank(arg.id).is_some() && fields.statements[0].has(arg.id));
        let mut rows = |ui: &mut Ui| -> Result<()> {
            own.iter().try_for_each(|arg| fields.row(ui, arg, own))?;
            fields.foot(ui, fold);
            Ok(())
        };
        match fold.filter(|_| groups.len() > 1) {
            Some(fold) => {
                let is_open = is_in_use || folds::is_usual(schema.kind, fold);
                widgets::fold(ui, fold.title(), is_open, rows).unwrap_or(Ok(()))?
            }
            None => rows(ui)?,
        }
    }
    Ok(())
}

impl<'a> Fields<'a> {
    /// `None` if the lines disagree.
    fn shared<T: PartialEq>(&self, read: impl Fn(&Statement<'a>) -> T) -> Option<T> {
        let first = read(&self.statements[0]);
        self.statements.iter().all(|statement| read(statement) == first).then_some(first)
    }

    fn write(&mut self, values: &[(ArgId, Value)]) -> Result<()> {
        self.session.begin("Edit");
        self.session.change("Edit", self.lines, |_, line| {
            for &(name, value) in values {
                let Some(arg) = line.statement().schema.arg(name) else { continue };
                // Some values count only when the whole run that they belong to is written.
                let last = if is_atmosphere(arg) {
                    Some(ArgId::AmbIntensity)
                } else {
                    matches!(name, ArgId::Sx | ArgId::Sy).then_some(ArgId::Sz)
                };
                if let Some(last) = last {
                    line.set_number(last, line.statement().number(last))?;
                }
                match value {
                    Value::Text("") if !arg.positional => line.unset(None, name),
                    value => line.set(None, name, value)?,
                };
            }
            Ok(())
        })
    }

    fn write_number(&mut self, name: ArgId, number: Option<f64>) -> Result<()> {
        number.map_or(Ok(()), |number| self.write(&[(name, Value::Number(number))]))
    }

    fn row(&mut self, ui: &mut Ui, arg: &Arg, all: &[&Arg]) -> Result<()> {
        let is_whole = |names: &[ArgId; 3]| names.iter().all(|name| all.iter().any(|arg| arg.id == *name));
        match TRIPLES.into_iter().find(|triple| triple.ids.contains(&arg.id) && is_whole(&triple.ids)) {
            Some(triple) if triple.ids[0] != arg.id => Ok(()),
            Some(ArgTriple { label, ids: mut names, is_colour }) => {
                if names[1] == ArgId::Pitch {
                    // Each stands under the axis that it turns about.
                    names.rotate_left(1);
                    widgets::captions(ui, &["Pitch (X)", "Roll (Y)", "Yaw (Z)"]);
                }
                let row = ui.push_id(arg.name, |ui| widgets::row(ui, label, |ui| self.triple(ui, names, is_colour)));
                if !is_colour {
                    row.response.on_hover_text(names.map(caption).join(", "));
                }
                row.inner
            }
            None => {
                let is_only_name = arg.id == ArgId::Id && !self.statements[0].has(ArgId::Name);
                let label = caption(if is_only_name { ArgId::Name } else { arg.id });
                let row = ui.push_id(arg.name, |ui| widgets::row(ui, &label, |ui| self.single(ui, arg)));
                if let Some(hint) = folds::hint(arg.id) {
                    row.response.on_hover_text(hint);
                }
                row.inner
            }
        }
    }

    /// What stands under a fold's fields.
    fn foot(&mut self, ui: &mut Ui, fold: Option<KeyFold>) {
        match (fold, self.lines) {
            (Some(KeyFold::Wiring), [line]) => wires::summary(ui, self.session, self.commands, *line),
            (Some(KeyFold::Motion), _) if self.session.mover_at(self.lines[0]).is_some() => {
                self.commands.labelled_button(ui, EditorAction::PreviewMotion, "Preview motion");
            }
            (Some(KeyFold::Motion), _) => {
                ui.horizontal(|ui| {
                    self.commands.labelled_button(ui, EditorAction::MakeDoor, "Make a door");
                    self.commands.labelled_button(ui, EditorAction::MakeLift, "Make a lift");
                });
            }
            _ => {}
        }
    }

    fn name(&mut self, ui: &mut Ui, arg: ArgId, usage: NameUse) -> Result<()> {
        let text = self.shared(|statement| statement.text(arg));
        let typed = match usage {
            NameUse::Wire(kind) => wires::field(ui, self.session, self.commands, self.lines, kind, text),
            NameUse::Own | NameUse::Link => widgets::name_field(ui, text, &[]),
        };
        let Some(typed) = typed else { return Ok(()) };
        if usage == NameUse::Own {
            self.commands.push(EditorCommand::Rename { lines: self.lines.to_vec(), arg, name: typed });
            return Ok(());
        }
        let listed = Vec::from_iter(list_items(&typed).map(str::to_owned));
        self.session.change("Edit", self.lines, |_, line| names::write(line, arg, &listed))
    }

    /// Any of the words. With none, the key goes and its default holds.
    fn choices(&mut self, ui: &mut Ui, arg: ArgId, words: &[&str]) -> Result<()> {
        let text = self.shared(|statement| statement.text(arg));
        let is_listed = |word: &str| list_items(text.unwrap_or_default()).any(|own| own.eq_ignore_ascii_case(word));
        let mut states = Vec::from_iter(words.iter().map(|word| (*word, is_listed(word))));
        let shown = text.unwrap_or("mixed").replace(',', ", ");
        let list = ComboBox::from_id_salt("choices").width(ui.available_width()).truncate().selected_text(shown);
        let mut is_changed = false;
        list.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
            for (word, is_on) in &mut states {
                is_changed |= ui.checkbox(is_on, *word).changed();
            }
        });
        let chosen = Vec::from_iter(states.iter().filter(|(_, is_on)| *is_on).map(|(word, _)| *word));
        if is_changed { self.write(&[(arg, Value::Text(&chosen.join(",")))]) } else { Ok(()) }
    }

    fn triple(&mut self, ui: &mut Ui, names: [ArgId; 3], is_colour: bool) -> Result<()> {
        let mut colour = self.statements[0].triple(names).to_array().map(|channel| channel as u8);
        if is_colour && ui.color_edit_button_srgb(&mut colour).changed() {
            return self.write(&[0, 1, 2].map(|channel| (names[channel], Value::Number(colour[channel].into()))));
        }
        let values = names.map(|name| self.shared(|statement| statement.number(name)));
        let Some((index, number)) =
            widgets::numbers(ui, &values, if is_colour || names[0] == ArgId::Pitch { 1.0 } else { 0.1 })
        else {
            return Ok(());
        };
        self.write_number(names[index], Some(number))
    }

    fn single(&mut self, ui: &mut Ui, arg: &Arg) -> Result<()> {
        let name = arg.id;
        let number = self.shared(|s| s.number(name));
        let text = self.shared(|s| s.text(name));
        match arg.kind {
            _ if let Some(usage) = wires::use_of(name) => self.name(ui, name, usage),
            Type::Choices(words) => self.choices(ui, name, words),
            Type::Switch => {
                let mut is_on = number == Some(1.0);
                let is_changed = ui.add(Checkbox::without_text(&mut is_on).indeterminate(number.is_none())).changed();
                self.write_number(name, is_changed.then_some(f64::from(is_on)))
            }
            Type::Choice(choices) => {
                let words: Vec<&str> = choices.iter().copied().filter(|c| c.len() > 1 && !c.contains('_')).collect();
                choose(ui, text, &words).map_or(Ok(()), |index| self.write(&[(name, Value::Text(words[index]))]))
            }
            Type::Integer if name == ArgId::Effect => {
                let chosen = choose(ui, number.and_then(|number| EFFECTS.get(number as usize).copied()), &EFFECTS);
                self.write_number(name, chosen.map(|index| index as f64))
            }
            Type::Number if matches!(name, ArgId::Inner | ArgId::Outer) => {
                let degrees = number.map(|cosine| rounded::<1>(cosine.clamp(-1.0, 1.0).acos().to_degrees()));
                let changed = widgets::numbers(ui, &[degrees], 0.5);
                self.write_number(name, changed.map(|(_, degrees)| tidy(degrees.to_radians().cos())))
            }
            Type::Vector | Type::Pair => {
                let values = [0, 1, 2].map(|axis| self.shared(|statement| statement.vector(name)[axis]));
                let Some((axis, number)) = widgets::numbers(ui, &values, 0.1) else { return Ok(()) };
                self.session.begin("Edit");
                self.session.change("Edit", self.lines, |_, line| {
                    if line.statement().schema.arg(name).is_some() {
                        let mut vector: DVec3 = line.statement().vector(name);
                        vector[axis] = number;
                        line.set(None, name, Value::Vector(vector))?;
                    }
                    Ok(())
                })
            }
            kind if kind.is_text() => {
                let names = self.library.names.suggestions(self.statements[0].kind(), arg);
                widgets::name_field(ui, text, names).map_or(Ok(()), |text| self.write(&[(name, Value::Text(&text))]))
            }
            kind => {
                let is_whole = matches!(kind, Type::Integer | Type::Segments);
                let speed = match name {
                    ArgId::Yaw | ArgId::Turn | ArgId::TurnSpeed | ArgId::Spin | ArgId::Health => 1.0,
                    ArgId::FogDensity => 0.0002,
                    ArgId::Intensity | ArgId::AmbIntensity | ArgId::Scale => 0.01,
                    _ => 0.1,
                };
                let changed = widgets::numbers(ui, &[number], speed).map(|(_, number)| number);
                self.write_number(name, changed.map(|number| if is_whole { number.round() } else { number }))
            }
        }
    }
}

fn choose(ui: &mut Ui, current: Option<&str>, words: &[&str]) -> Option<usize> {
    let list = ComboBox::from_id_salt("choice").width(ui.available_width()).selected_text(current.unwrap_or("mixed"));
    let rows = |ui: &mut Ui| {
        let clicks: Vec<bool> =
            words.iter().map(|word| ui.selectable_label(current == Some(word), *word).clicked()).collect();
        clicks.iter().position(|is_clicked| *is_clicked)
    };
    list.show_ui(ui, rows).inner.flatten()
}
