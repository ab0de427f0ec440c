//! What each menu offers.

use ozone_engine::{
    sim::{Ending, Tally},
    world::{Difficulty, WorldSource},
};

use super::{
    inventory,
    page::{MenuCommand, MenuPage},
    rows::{MenuContent, MenuRow, RowAction},
};
use crate::{
    config::{Config, Setting, bindings::Device, table},
    game::Game,
    saves::{SaveListing, play_time},
    text::display_name,
    ui::{DANGER, GOOD},
};

fn command(label: impl Into<String>, command: MenuCommand) -> MenuRow {
    MenuRow::new(label, RowAction::Command(command))
}

fn open(label: &str, page: MenuPage) -> MenuRow {
    MenuRow::new(label, RowAction::Open(page))
}

impl MenuPage {
    pub(super) fn content(&self, config: &Config, game: &Game) -> MenuContent {
        let load = || command("Load game", MenuCommand::ListSaves { to_write: false });
        match self {
            Self::Title(resumption) => {
                let rows = [
                    open("New game", Self::NewGame(game.simulation.difficulty())),
                    command("Worlds", MenuCommand::ListWorlds),
                    load(),
                    open("Settings", Self::Settings),
                    command("Quit", MenuCommand::Quit),
                ];
                let resume = resumption.clone().map(|resumption| command("Continue", resumption));
                MenuContent {
                    is_title: true,
                    ..MenuContent::new("Ozone", resume.into_iter().chain(rows)).without_escape()
                }
            }
            Self::NewGame(_) => {
                let rows = [
                    command("Easy", MenuCommand::NewGame(Difficulty::Easy)).showing("Attacks hurt less"),
                    command("Normal", MenuCommand::NewGame(Difficulty::Normal)),
                    command("Hard", MenuCommand::NewGame(Difficulty::Hard)).showing("Attacks hurt more"),
                    MenuRow::back(),
                ];
                MenuContent::new("New game", rows)
            }
            Self::Pause => {
                let lost = "What you have not saved is lost.".to_owned();
                let rows = [
                    command("Resume", MenuCommand::Resume),
                    command("Save game", MenuCommand::ListSaves { to_write: true }),
                    load(),
                    open("Settings", Self::Settings),
                    open("Restart level", Self::Confirm("Restart", lost.clone(), MenuCommand::Restart)),
                    command("Main menu", MenuCommand::Title),
                    open("Quit", Self::Confirm("Quit", lost, MenuCommand::Quit)),
                ];
                MenuContent::new("Paused", rows)
            }
            Self::Worlds(worlds) => {
                let row = |world: &WorldSource| {
                    let place = if matches!(world, WorldSource::Bundled(_)) { "Built in" } else { "GameData" };
                    command(display_name(&world.name()).as_str(), MenuCommand::Start(world.clone())).showing(place)
                };
                MenuContent::new("Worlds", worlds.iter().map(row).chain([MenuRow::back()]))
            }
            Self::Saves { slots, to_write, kept } => {
                let rows = slots.iter().map(|listed| save_row(listed, *to_write));
                let kept = (*kept > 0).then(|| command("Kept saves", MenuCommand::ListKeptSaves).showing(kept));
                MenuContent::new(
                    if *to_write { "Save game" } else { "Load game" },
                    rows.chain(kept).chain([MenuRow::back()]),
                )
            }
            Self::KeptSaves(kept) => {
                let rows = kept.iter().map(|listing| save_row(listing, false));
                let hint = "Saves whose slot another game has taken".into();
                MenuContent { hint, ..MenuContent::new("Kept saves", rows.chain([MenuRow::back()])) }
            }
            Self::Settings => {
                let groups = table::GROUPS.iter().enumerate().map(|(index, (name, _))| open(name, Self::Group(index)));
                let devices = Device::ALL.map(|device| open(device.name(), Self::Bindings(device)));
                MenuContent::new("Settings", groups.chain(devices).chain([MenuRow::back()]))
            }
            Self::Group(index) => {
                let (name, settings) = &table::GROUPS[*index];
                let size = config.window_size();
                let resize = MenuRow::new("Window size", RowAction::Resize).showing(format!("{} x {}", size.x, size.y));
                let rows = settings.iter().map(|setting| MenuRow::of_setting(*setting, config));
                let rows = settings.contains(&table::FULLSCREEN).then_some(resize).into_iter().chain(rows);
                let rows =
                    rows.chain([MenuRow::new("Restore defaults", RowAction::Reset(settings.clone())), MenuRow::back()]);
                let is_overruled = config.render_settings().is_period && settings.contains(&table::PERIOD);
                let hint = if is_overruled {
                    "Period sets shadows, bloom and grading aside"
                } else {
                    "Left and right change      Esc goes back"
                };
                MenuContent { hint: hint.into(), ..MenuContent::new(name, rows) }
            }
            Self::Bindings(device) => {
                let row = |binding: Setting| {
                    let row = MenuRow {
                        action: Some(RowAction::Bind(*device, binding)),
                        ..MenuRow::of_setting(binding, config)
                    };
                    let is_sticks = *device == Device::Gamepad && binding.key.starts_with("move_");
                    if is_sticks && !config.is_on(binding) { row.showing("Left stick") } else { row }
                };
                let reset = MenuRow::new("Restore defaults", RowAction::Reset(device.bindings().collect()));
                MenuContent::new(device.name(), device.bindings().map(row).chain([reset, MenuRow::back()]))
            }
            Self::Inventory => inventory::all(&game.simulation),
            Self::Item(slot) => inventory::one(&game.simulation, *slot),
            Self::Tally { tally, world, is_found } => {
                let (text, choices) = match (display_name(world), is_found) {
                    (next, true) => (String::new(), vec![command(format!("On to {next}"), MenuCommand::NextLevel)]),
                    (next, false) => (
                        format!("This exit leads to {next}, which is not installed."),
                        vec![command("Keep exploring", MenuCommand::Resume), command("Main menu", MenuCommand::Title)],
                    ),
                };
                MenuContent {
                    colour: GOOD,
                    text,
                    ..MenuContent::new("Level complete", score(tally).chain(choices)).without_escape()
                }
            }
            Self::GameOver(tally, newest) => {
                let load = newest.clone().map(|file| command("Load the last save", MenuCommand::Load(file)));
                let rows = score(tally)
                    .chain(load)
                    .chain([command("Restart", MenuCommand::Restart), command("Main menu", MenuCommand::Title)]);
                MenuContent { colour: DANGER, ..MenuContent::new("Game over", rows).without_escape() }
            }
            Self::Ending(ending, totals) => ending_page(ending, totals),
            Self::Confirm(heading, question, yes) => MenuContent {
                text: question.clone(),
                ..MenuContent::new(heading, [MenuRow::new("Cancel", RowAction::Back), command(*heading, yes.clone())])
            },
            Self::Failure(heading, cause) => {
                MenuContent { colour: DANGER, text: cause.clone(), ..MenuContent::new(heading, [MenuRow::back()]) }
            }
        }
    }
}

/// A paragraph of the epilogue, or else a page of credits, or else the totals.
fn ending_page(ending: &Ending, totals: &Tally) -> MenuContent {
    const CREDITS_ON_A_PAGE: usize = 8;
    let mut rest = ending.clone();
    let next = |rest| open("Continue", MenuPage::Ending(rest, totals.clone()));
    let content = if !rest.epilogue.is_empty() {
        let text = rest.epilogue.remove(0);
        MenuContent { text, ..MenuContent::new("Epilogue", [next(rest)]) }
    } else if !rest.credits.is_empty() {
        let shown = rest.credits.drain(..CREDITS_ON_A_PAGE.min(rest.credits.len()));
        let rows = Vec::from_iter(shown.map(|(role, name)| MenuRow::new(role, None).showing(name)));
        MenuContent::new("Credits", rows.into_iter().chain([MenuRow::default(), next(rest)]))
    } else {
        let rows = score(totals).skip(1).chain([command("Main menu", MenuCommand::Title)]);
        MenuContent { colour: GOOD, ..MenuContent::new("The end", rows) }
    };
    content.without_escape()
}

fn save_row(SaveListing { slot, file, summary }: &SaveListing, to_write: bool) -> MenuRow {
    let action = match (summary, to_write) {
        (None, false) => None,
        (None, true) => Some(RowAction::Command(MenuCommand::Save(*slot))),
        (Some(_), false) => Some(RowAction::Command(MenuCommand::Load(file.clone()))),
        (Some(summary), true) => Some(RowAction::Open(MenuPage::Confirm(
            "Overwrite",
            format!("{}: {summary}", slot.label),
            MenuCommand::Save(*slot),
        ))),
    };
    MenuRow::new(slot.label, action).showing(summary.as_deref().unwrap_or(if to_write { "Empty" } else { "" }))
}

fn score(tally: &Tally) -> impl Iterator<Item = MenuRow> {
    let accuracy = (u64::from(tally.hits) * 100).checked_div(tally.shots.into());
    let share = |part, whole| (whole > 0).then(|| format!("{part} of {whole}"));
    let lines = [
        ("World", Some(display_name(&tally.world).into_string())),
        ("Time", Some(play_time(tally.steps))),
        ("Kills", share(tally.kills, tally.npcs)),
        ("Pickups", share(tally.collected, tally.pickups)),
        ("Secrets", share(tally.discovered, tally.secrets)),
        ("Accuracy", accuracy.map(|share| format!("{share}%"))),
        ("Deaths", Some(tally.deaths.to_string())),
    ];
    lines
        .into_iter()
        .filter_map(|(label, value)| Some(MenuRow::new(label, None).showing(value?)))
        .chain([MenuRow::default()])
}
