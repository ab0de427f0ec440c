//! The level's mission and its objectives.

use serde::{Deserialize, Serialize};

use super::{
    definitions::DefinitionReader,
    signal::{MissionSignal, ScriptSignal, Signal, SignalQueue},
};
use crate::{
    assets::Assets,
    script::{Definition, DefinitionKind},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Objective {
    /// The name of its definition.
    pub id: String,
    /// What to show: `Kill Walker`.
    pub title: String,
    pub progress: u32,
    pub count: u32,
    pub is_complete: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MissionState {
    /// The name of its definition, until it is complete.
    pub current: Option<String>,
    pub objectives: Vec<Objective>,
}

impl MissionState {
    pub fn objective(&self, id: &str) -> Option<&Objective> {
        self.objectives.iter().find(|objective| objective.id == id)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum ObjectiveKind {
    Kill,
    Collect,
    /// Only scripts advance it.
    Scripted,
}

fn kind_of(objective: &DefinitionReader) -> ObjectiveKind {
    match objective.text("type") {
        Some("kill") => ObjectiveKind::Kill,
        Some("collect") => ObjectiveKind::Collect,
        _ => ObjectiveKind::Scripted,
    }
}

/// The NPC or item that an objective counts. `None` is any.
fn target_of<'a>(objective: &DefinitionReader<'a>) -> Option<&'a str> {
    objective.text("target").filter(|target| *target != "*")
}

fn title_of(objective: &DefinitionReader) -> String {
    if let Some(title) = objective.text("title") {
        return title.to_owned();
    }
    match kind_of(objective) {
        ObjectiveKind::Kill => format!("Kill {}", target_of(objective).unwrap_or("enemies")),
        ObjectiveKind::Collect => format!("Collect {}", target_of(objective).unwrap_or("items")),
        ObjectiveKind::Scripted => objective.definition.name.replace('_', " "),
    }
}

fn definition_of<'a>(assets: &'a Assets, name: &str, kind: DefinitionKind) -> Option<DefinitionReader<'a>> {
    let definition = assets.scripts().get(name).filter(|found| found.kind == kind)?;
    Some(DefinitionReader::of(assets, definition))
}

/// Whether killing or collecting something of this name advances an objective.
pub fn counts_toward(assets: &Assets, objective: &str, kind: ObjectiveKind, name: &str) -> bool {
    definition_of(assets, objective, DefinitionKind::Objective).is_some_and(|reader| {
        kind_of(&reader) == kind && target_of(&reader).is_none_or(|target| target.eq_ignore_ascii_case(name))
    })
}

impl Objective {
    /// As its definition has it, with no progress.
    fn new(definition: &DefinitionReader) -> Self {
        Self {
            id: definition.definition.name.clone(),
            title: title_of(definition),
            progress: 0,
            count: definition.number_or("count", 1.0).max(1.0) as u32,
            is_complete: false,
        }
    }
}

/// The mission, and what its rules need besides.
pub struct MissionSystem<'s, 'a> {
    pub state: &'s mut MissionState,
    pub assets: &'a Assets,
    pub signals: &'s mut SignalQueue<'a>,
}

impl<'a> MissionSystem<'_, 'a> {
    pub fn receive(&mut self, signal: MissionSignal<'a>) {
        match signal {
            MissionSignal::StartObjective(id) => self.start_objective(id),
            MissionSignal::SetProgress { objective, progress } => self.set_progress(objective, progress),
            MissionSignal::AddProgress { objective } => {
                if let Some(progress) = self.state.objective(objective).map(|found| found.progress) {
                    self.set_progress(objective, progress + 1);
                }
            }
            MissionSignal::Killed(npc) => self.count(ObjectiveKind::Kill, &npc.name),
            MissionSignal::Collected(item) => self.count(ObjectiveKind::Collect, &item.name),
            MissionSignal::ObjectiveCompleted => {
                // The last mission has no exit to end it.
                if self.next_mission().is_none() && self.state.objectives.iter().all(|one| one.is_complete) {
                    self.complete();
                }
            }
            MissionSignal::Leaving(world) => {
                let missions_there = self.assets.scripts().missions_in(&world);
                if self.next_mission().is_some_and(|next| missions_there.contains(&next)) {
                    self.complete();
                }
            }
            MissionSignal::Complete => self.complete(),
        }
    }

    /// Starts the mission that is set in this world, if there is one.
    pub fn start_in(&mut self, world: &str) {
        let Some(mission) = self.assets.scripts().missions_in(world).first().copied() else { return };
        self.state.current = Some(mission.name.clone());
        self.signals.send(Signal::Scripts(ScriptSignal::ClearWorldFlags));
        self.signals.hook(&mission.name, "mission", "start");
        for id in mission.stat_list("objectives") {
            self.signals.send(Signal::Missions(MissionSignal::StartObjective(id)));
        }
    }

    /// After a load, starts the objectives that the mission has gained since the save.
    pub fn start_new_objectives(&mut self, world: &str) {
        let scripts = self.assets.scripts();
        let mission = match &self.state.current {
            Some(name) => scripts.get(name),
            // A mission that is over has left its objectives behind.
            None if self.state.objectives.is_empty() => scripts.missions_in(world).first().copied(),
            None => None,
        };
        let Some(mission) = mission else { return };
        for id in mission.stat_list("objectives") {
            if self.state.objective(id).is_some() || self.objective_definition(id).is_some() {
                self.state.current = Some(mission.name.clone());
                self.signals.send(Signal::Missions(MissionSignal::StartObjective(id)));
            }
        }
    }

    /// After a load, gives an open objective the title and the count that it now has, and at least this progress.
    pub fn refresh_objective(&mut self, index: usize, least_progress: u32) {
        let saved = &self.state.objectives[index];
        let Some(reader) = self.objective_definition(&saved.id).filter(|_| !saved.is_complete) else { return };
        let progress = saved.progress.max(least_progress);
        let objective = &mut self.state.objectives[index];
        *objective = Objective::new(&reader);
        if progress >= objective.count {
            self.set_progress(&reader.definition.name, progress);
        } else {
            objective.progress = progress;
        }
    }

    fn objective_definition(&self, id: &str) -> Option<DefinitionReader<'a>> {
        definition_of(self.assets, id, DefinitionKind::Objective)
    }

    fn start_objective(&mut self, id: &'a str) {
        if self.state.objective(id).is_none()
            && let Some(definition) = self.objective_definition(id)
        {
            self.state.objectives.push(Objective::new(&definition));
            self.signals.hook(id, "objective", "start");
        }
    }

    /// Advances each objective that counts this kill or find.
    fn count(&mut self, kind: ObjectiveKind, name: &str) {
        for objective in &self.state.objectives {
            if counts_toward(self.assets, &objective.id, kind, name)
                && let Some(reader) = self.objective_definition(&objective.id)
            {
                self.signals.send(Signal::Missions(MissionSignal::AddProgress { objective: &reader.definition.name }));
            }
        }
    }

    fn set_progress(&mut self, id: &'a str, progress: u32) {
        let Some(objective) = self.state.objectives.iter_mut().find(|objective| objective.id == id) else { return };
        if objective.is_complete || objective.progress == progress {
            return;
        }
        objective.progress = progress.min(objective.count);
        objective.is_complete = progress >= objective.count;
        self.signals.hook(id, "objective", "progress");
        if objective.is_complete {
            self.signals.message(format!("Objective complete: {}", objective.title));
            self.signals.sound("objective", None);
            self.signals.hook(id, "objective", "complete");
            self.signals.send(Signal::Missions(MissionSignal::ObjectiveCompleted));
        }
    }

    fn next_mission(&self) -> Option<&'a Definition> {
        let mission = definition_of(self.assets, self.state.current.as_ref()?, DefinitionKind::Mission)?;
        self.assets.scripts().get(mission.text("next")?)
    }

    fn complete(&mut self) {
        if let Some(mission) = self.state.current.take() {
            self.signals.message("Mission complete");
            self.signals.hook(mission, "mission", "complete");
        }
    }
}
