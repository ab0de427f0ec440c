//! What each menu offers.

use std::path::PathBuf;

use ozone_engine::{
    sim::{self, Slot, Tally},
    world::WorldSource,
};

use super::{
    inventory,
    rows::{Deed, Form, Row},
};
use crate::{
    config::{Config, Setting, bindings::Device, table},
    game::Game,
    page::{DANGER, GOOD},
    saves::{SaveListing, SaveSlot, play_time},
    text::spoken,
};

/// What a menu asks of the program.
#[derive(Clone)]
pub enum Order {
    Resume,
    NewGame,
    Start(WorldSource),
    Restart,
    NextLevel,
    ListWorlds,
    ListSaves { to_write: bool },
    ListKeptSaves,
    Save(SaveSlot),
    Load(PathBuf),
    LoadSlot(SaveSlot),
    Handle(sim::Order),
    Title,
    Quit,
}

#[derive(Clone)]
pub enum Sheet {
    /// With what Continue does.
    Title(Option<Order>),
    Pause,
    Worlds(Vec<WorldSource>),
    Saves {
        slots: Vec<SaveListing>,
        to_write: bool,
        /// How many saves other games have displaced.
        kept: usize,
    },
    KeptSaves(Vec<SaveListing>),
    Settings,
    /// One of [`table::GROUPS`].
    Group(usize),
    Bindings(Device),
    Inventory,
    Item(Slot),
    /// With the world that the exit leads to, and whether that is there.
    Tally {
        tally: Tally,
        world: String,
        is_found: bool,
    },
    GameOver(Tally, Option<PathBuf>),
    /// The closing text that is still to be read, and the totals that follow it.
    Epilogue(Vec<String>, Tally),
    Totals(Tally),
    /// A heading, a question, and what yes does.
    Confirm(&'static str, String, Order),
    /// A heading, and why something failed.
    Refusal(&'static str, String),
}

fn order(label: impl Into<String>, order: Order) -> Row {
    Row::new(label, Deed::Order(order))
}

fn open(label: &str, sheet: Sheet) -> Row {
    Row::new(label, Deed::Open(sheet))
}

impl Sheet {
    pub fn ending(epilogue: Vec<String>, totals: Tally) -> Self {
        if epilogue.is_empty() { Self::Totals(totals) } else { Self::Epilogue(epilogue, totals) }
    }

    pub(super) fn form(&self, config: &Config, game: &Game) -> Form {
        let load = || order("Load game", Order::ListSaves { to_write: false });
        match self {
            Self::Title(resumption) => {
                let rows = [
                    order("New game", Order::NewGame),
                    order("Worlds", Order::ListWorlds),
                    load(),
                    open("Settings", Self::Settings),
                    order("Quit", Order::Quit),
                ];
                let resume = resumption.clone().map(|resumption| order("Continue", resumption));
                Form { is_title: true, ..Form::new("Ozone", resume.into_iter().chain(rows)).without_escape() }
            }
            Self::Pause => {
                let lost = "What you have not saved is lost.".to_owned();
                let rows = [
                    order("Resume", Order::Resume),
                    order("Save game", Order::ListSaves { to_write: true }),
                    load(),
                    open("Settings", Self::Settings),
                    open("Restart level", Self::Confirm("Restart", lost.clone(), Order::Restart)),
                    order("Main menu", Order::Title),
                    open("Quit", Self::Confirm("Quit", lost, Order::Quit)),
                ];
                Form::new("Paused", rows)
            }
            Self::Worlds(worlds) => {
                let row = |world: &WorldSource| {
                    let place = if matches!(world, WorldSource::Bundled(_)) { "Built in" } else { "GameData" };
                    order(spoken(&world.name()).as_str(), Order::Start(world.clone())).showing(place)
                };
                Form::new("Worlds", worlds.iter().map(row).chain([Row::back()]))
            }
            Self::Saves { slots, to_write, kept } => {
                let rows = slots.iter().map(|listed| save_row(listed, *to_write));
                let kept = (*kept > 0).then(|| order("Kept saves", Order::ListKeptSaves).showing(kept));
                Form::new(if *to_write { "Save game" } else { "Load game" }, rows.chain(kept).chain([Row::back()]))
            }
            Self::KeptSaves(kept) => {
                let rows = kept.iter().map(|listing| save_row(listing, false));
                let hint = "Saves whose slot another game has taken".into();
                Form { hint, ..Form::new("Kept saves", rows.chain([Row::back()])) }
            }
            Self::Settings => {
                let groups = table::GROUPS.iter().enumerate().map(|(index, (name, _))| open(name, Self::Group(index)));
                let devices = Device::ALL.map(|device| open(device.name(), Self::Bindings(device)));
                Form::new("Settings", groups.chain(devices).chain([Row::back()]))
            }
            Self::Group(index) => {
                let ((name, settings), size) = (&table::GROUPS[*index], config.window_size());
                let resize = Row::new("Window size", Deed::Resize).showing(format!("{} x {}", size.x, size.y));
                let rows = settings.iter().map(|setting| Row::of_setting(*setting, config));
                let rows = settings.contains(&table::FULLSCREEN).then_some(resize).into_iter().chain(rows);
                let rows = rows.chain([Row::new("Restore defaults", Deed::Reset(settings.clone())), Row::back()]);
                let is_overruled =
                    config.look().is_period && settings.iter().any(|setting| setting.key == table::PERIOD);
                let hint = if is_overruled {
                    "Period sets shadows, bloom and grading aside"
                } else {
                    "Left and right change      Esc goes back"
                };
                Form { hint: hint.into(), ..Form::new(name, rows) }
            }
            Self::Bindings(device) => {
                let row = |binding: Setting| {
                    let row = Row { deed: Some(Deed::Bind(*device, binding)), ..Row::of_setting(binding, config) };
                    let is_sticks = *device == Device::Gamepad && binding.key.starts_with("move_");
                    if is_sticks && !config.is_on(binding) { row.showing("Left stick") } else { row }
                };
                let reset = Row::new("Restore defaults", Deed::Reset(device.bindings().collect()));
                Form::new(device.name(), device.bindings().map(row).chain([reset, Row::back()]))
            }
            Self::Inventory => inventory::all(&game.simulation),
            Self::Item(slot) => inventory::one(&game.simulation, *slot),
            Self::Tally { tally, world, is_found } => {
                let (text, choices) = match (spoken(world), is_found) {
                    (next, true) => (String::new(), vec![order(format!("On to {next}"), Order::NextLevel)]),
                    (next, false) => (
                        format!("This exit leads to {next}, which is not installed."),
                        vec![order("Keep exploring", Order::Resume), order("Main menu", Order::Title)],
                    ),
                };
                Form { colour: GOOD, text, ..Form::new("Level complete", score(tally).chain(choices)).without_escape() }
            }
            Self::GameOver(tally, newest) => {
                let load = newest.clone().map(|file| order("Load the last save", Order::Load(file)));
                let rows = score(tally)
                    .chain(load)
                    .chain([order("Restart", Order::Restart), order("Main menu", Order::Title)]);
                Form { colour: DANGER, ..Form::new("Game over", rows).without_escape() }
            }
            Self::Epilogue(paragraphs, totals) => {
                let next = open("Continue", Self::ending(paragraphs[1..].to_vec(), totals.clone()));
                Form { text: paragraphs[0].clone(), ..Form::new("Epilogue", [next]).without_escape() }
            }
            Self::Totals(totals) => {
                let rows = score(totals).skip(1).chain([order("Main menu", Order::Title)]);
                Form { colour: GOOD, ..Form::new("The end", rows).without_escape() }
            }
            Self::Confirm(heading, question, yes) => Form {
                text: question.clone(),
                ..Form::new(heading, [Row::new("Cancel", Deed::Back), order(*heading, yes.clone())])
            },
            Self::Refusal(heading, cause) => {
                Form { colour: DANGER, text: cause.clone(), ..Form::new(heading, [Row::back()]) }
            }
        }
    }
}

fn save_row(SaveListing { slot, file, summary }: &SaveListing, to_write: bool) -> Row {
    let deed = match (summary, to_write) {
        (None, false) => None,
        (None, true) => Some(Deed::Order(Order::Save(*slot))),
        (Some(_), false) => Some(Deed::Order(Order::Load(file.clone()))),
        (Some(summary), true) => {
            Some(Deed::Open(Sheet::Confirm("Overwrite", format!("{}: {summary}", slot.label), Order::Save(*slot))))
        }
    };
    Row::new(slot.label, deed).showing(summary.as_deref().unwrap_or(if to_write { "Empty" } else { "" }))
}

fn score(tally: &Tally) -> impl Iterator<Item = Row> {
    let accuracy = (u64::from(tally.hits) * 100).checked_div(tally.shots.into());
    let share = |part, whole| (whole > 0).then(|| format!("{part} of {whole}"));
    let lines = [
        ("World", Some(spoken(&tally.world).into_string())),
        ("Time", Some(play_time(tally.steps))),
        ("Kills", share(tally.kills, tally.npcs)),
        ("Pickups", share(tally.collected, tally.pickups)),
        ("Secrets", share(tally.discovered, tally.secrets)),
        ("Accuracy", accuracy.map(|share| format!("{share}%"))),
        ("Deaths", Some(tally.deaths.to_string())),
    ];
    lines.into_iter().filter_map(|(label, value)| Some(Row::new(label, None).showing(value?))).chain([Row::default()])
}
