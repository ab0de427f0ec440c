//! The level's mission and its objectives, and the end of the game.

use super::Turn;
use crate::{
    script::{Definition, DefinitionKind},
    sim::{Event, Life, Objective, stock::Sheet},
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Deed {
    Kill,
    Collect,
}

/// What an objective counts. `None` leaves it to scripts.
fn deed_of(sheet: &Sheet) -> Option<Deed> {
    match sheet.text("type")? {
        "kill" => Some(Deed::Kill),
        "collect" => Some(Deed::Collect),
        _ => None,
    }
}

/// `None` is any.
fn target_of<'a>(sheet: &Sheet<'a>) -> Option<&'a str> {
    sheet.text("target").filter(|target| *target != "*")
}

impl<'a> Turn<'a> {
    fn sheet(&self, name: &str, kind: DefinitionKind) -> Option<Sheet<'a>> {
        let assets = self.world.assets();
        assets.scripts().get(name).filter(|found| found.kind == kind).map(|found| Sheet::of(assets, found))
    }

    fn start_level_scripts(&mut self) {
        let (layout, carried) = (self.layout, self.state.inventory.clone());
        let names = layout.triggers.iter().map(|trigger| &trigger.name).chain(carried.items().map(|item| &item.name));
        names.map(String::as_str).chain(["Player"]).for_each(|name| self.start_script(name));
    }

    /// Starts the scripts that run from the first step, and the mission that is set in this world.
    pub(super) fn begin_level(&mut self) {
        self.start_level_scripts();
        let Some(mission) = self.world.assets().scripts().missions_in(&self.layout.name).first().copied() else {
            return;
        };
        self.state.mission = Some(mission.name.clone());
        self.state.scripting.world_flags.clear();
        self.fire_hook(&mission.name, "mission", "start");
        for id in mission.stat_list("objectives") {
            self.objective(id);
        }
    }

    /// After a load, takes up the scripts and objectives that were added or changed since the save.
    pub fn catch_up(&mut self) {
        if self.state.tally.steps == 0 {
            return;
        }
        self.start_level_scripts();
        let known = self.state.objectives.len();
        self.add_missing_objectives();
        for at in 0..self.state.objectives.len() {
            let saved = &self.state.objectives[at];
            let Some(defined) = self.defined_objective(&saved.id).filter(|_| !saved.is_complete) else { continue };
            let progress = if at < known { saved.progress } else { saved.progress.max(self.already_done(&saved.id)) };
            if progress >= defined.count {
                self.state.objectives[at] = defined;
                self.set_progress(at, progress);
            } else {
                self.state.objectives[at] = Objective { progress, ..defined };
            }
        }
    }

    fn add_missing_objectives(&mut self) {
        let scripts = self.world.assets().scripts();
        let mission = match &self.state.mission {
            Some(name) => scripts.get(name),
            // A mission that is over has left its objectives behind.
            None if self.state.objectives.is_empty() => scripts.missions_in(&self.layout.name).first().copied(),
            None => None,
        };
        let Some(mission) = mission else { return };
        for id in mission.stat_list("objectives") {
            if self.objective(id).is_some() {
                self.state.mission = Some(mission.name.clone());
            }
        }
    }

    /// How much of a new objective was done before it existed. What is dead or taken cannot be had again.
    fn already_done(&self, id: &str) -> u32 {
        let Some(sheet) = self.sheet(id, DefinitionKind::Objective) else { return 0 };
        let is_target = |name: &str| target_of(&sheet).is_none_or(|target| target.eq_ignore_ascii_case(name));
        let done = match deed_of(&sheet) {
            Some(Deed::Collect) => {
                self.state.pickups.iter().filter(|pickup| pickup.was_ever_taken && is_target(&pickup.item)).count()
            }
            Some(Deed::Kill) => {
                let placed = self.layout.npcs.iter().filter(|npc| is_target(&npc.name)).count();
                let living = self.state.npcs.iter().filter(|npc| npc.is_alive() && is_target(&npc.kind)).count();
                placed.saturating_sub(living)
            }
            None => 0,
        };
        done as u32
    }

    /// Its place in the list, which it joins if it is new.
    pub(super) fn objective(&mut self, id: &str) -> Option<usize> {
        if let Some(at) = self.state.objectives.iter().position(|objective| objective.id == id) {
            return Some(at);
        }
        let at = self.state.objectives.len();
        self.state.objectives.push(self.defined_objective(id)?);
        self.fire_hook(id, "objective", "start");
        Some(at)
    }

    /// As its definition has it, with no progress.
    fn defined_objective(&self, id: &str) -> Option<Objective> {
        let sheet = self.sheet(id, DefinitionKind::Objective)?;
        let title = sheet.text("title").map_or_else(
            || match (deed_of(&sheet), target_of(&sheet)) {
                (Some(Deed::Kill), target) => format!("Kill {}", target.unwrap_or("enemies")),
                (Some(Deed::Collect), target) => format!("Collect {}", target.unwrap_or("items")),
                (None, _) => id.replace('_', " "),
            },
            Into::into,
        );
        let count = sheet.amount("count", 1.0).max(1.0) as u32;
        Some(Objective { id: id.to_owned(), title, progress: 0, count, is_complete: false })
    }

    pub(super) fn count_toward_objectives(&mut self, deed: Deed, name: &str) {
        for at in 0..self.state.objectives.len() {
            let objective = &self.state.objectives[at];
            let counts = self.sheet(&objective.id, DefinitionKind::Objective).is_some_and(|sheet| {
                deed_of(&sheet) == Some(deed) && target_of(&sheet).is_none_or(|own| own.eq_ignore_ascii_case(name))
            });
            if counts {
                self.set_progress(at, objective.progress + 1);
            }
        }
    }

    pub(super) fn set_progress(&mut self, at: usize, progress: u32) {
        let objective = &mut self.state.objectives[at];
        if objective.is_complete || objective.progress == progress {
            return;
        }
        (objective.progress, objective.is_complete) = (progress.min(objective.count), progress >= objective.count);
        let Objective { id, title, is_complete, .. } = objective.clone();
        self.fire_hook(&id, "objective", "progress");
        if is_complete {
            self.tell(format!("Objective complete: {title}"));
            self.sound("objective", None);
            self.fire_hook(&id, "objective", "complete");
            // The last mission has no exit to end it.
            if self.next_mission().is_none() && self.state.objectives.iter().all(|objective| objective.is_complete) {
                self.complete_mission();
            }
        }
    }

    fn next_mission(&self) -> Option<&'a Definition> {
        let mission = self.sheet(self.state.mission.as_ref()?, DefinitionKind::Mission)?;
        self.world.assets().scripts().get(mission.text("next")?)
    }

    pub(super) fn leave_mission_for(&mut self, world: &str) {
        let there = self.world.assets().scripts().missions_in(world);
        if self.next_mission().is_some_and(|next| there.contains(&next)) {
            self.complete_mission();
        }
    }

    /// One who has just died wins too, or a last shot that lands late would leave a game that cannot end.
    pub(super) fn end_game(&mut self) {
        if !self.state.life.is_final() && !self.is_leaving() {
            self.state.life = Life::Won;
            self.complete_mission();
            let (tally, epilogue) = (self.state.tally.clone(), std::mem::take(&mut self.epilogue));
            self.events.push(Event::Ended { epilogue, totals: self.state.earlier.plus(&tally), tally });
        }
    }

    fn complete_mission(&mut self) {
        if let Some(mission) = self.state.mission.take() {
            self.tell("Mission complete");
            self.fire_hook(&mission, "mission", "complete");
        }
    }
}
