//! What each of a script's commands does: it changes the script's own state, or sends a signal.

use super::{ScriptInstance, ScriptSystem, expressions::player_stat_named};
use crate::{
    limits,
    script::{Operand, ScriptAction, Update},
    sim::{
        cutscene::Cutscene,
        definitions::Gun,
        event::{Ending, Event},
        signal::{
            EnvironmentSignal, GameSignal, MissionSignal, MoverSignal, NpcSignal, PickupSignal, PlayerSignal,
            PortalSignal, Signal, WiringSignal,
        },
        variables::ScriptNumber,
    },
};

/// More than this in one step floods whoever shows them.
const MOST_EVENTS: usize = 20_000;
const LONGEST_ENDING: usize = 100;

fn bounded(number: f32) -> f64 {
    f64::from(number).clamp(-limits::COORDINATE, limits::COORDINATE)
}

impl<'a> ScriptSystem<'_, 'a> {
    /// An error is a limit that the script has passed.
    pub(super) fn run_command(&mut self, instance: ScriptInstance<'a>, action: &'a ScriptAction) -> Result<(), String> {
        match action {
            ScriptAction::Var { name, value } => {
                let value = self.evaluate(instance, value);
                self.locals(instance).assign(name, value);
            }
            ScriptAction::Assign { name, update, value } => {
                let value = self.read(instance, name).updated(*update, self.evaluate(instance, value));
                self.locals(instance).assign(name, value);
            }
            ScriptAction::WriteFlag { flag, value } => {
                let value = self.operand(instance, value).as_f64() as i32;
                self.locals(instance).flags.insert(*flag, value);
            }
            ScriptAction::ToggleFlag(flag) => {
                let locals = self.locals(instance);
                locals.flags.insert(*flag, i32::from(locals.flag(*flag) == 0));
            }
            ScriptAction::ReadFlag(flag) => {
                let locals = self.locals(instance);
                locals.assign("result", ScriptNumber::Integer(locals.flag(*flag)));
            }
            ScriptAction::SetWorldFlag { name, value } => {
                let value = self.operand(instance, value).as_f64() as i32;
                self.host.state().world_flags.insert(name.clone(), value);
            }
            ScriptAction::GetWorldFlag(name) => {
                let value = self.host.state().world_flags.get(name).copied().unwrap_or(0);
                self.locals(instance).assign("result", ScriptNumber::Integer(value));
            }
            ScriptAction::Epilogue(text) => self.ending()?.epilogue.push(text.clone()),
            ScriptAction::Credit { role, name } => self.ending()?.credits.push((role.clone(), name.clone())),
            ScriptAction::Objective { id, update, value } => self.update_objective(instance, id, *update, value)?,
            _ => {
                if let Some(signal) = self.signal_for(instance, action) {
                    self.deliver(signal)?;
                }
            }
        }
        if self.host.event_count() > MOST_EVENTS {
            return Err(format!("it raised more than {MOST_EVENTS} events at once"));
        }
        Ok(())
    }

    /// To add to, if there is room.
    fn ending(&mut self) -> Result<&mut Ending, String> {
        let ending = &mut self.host.runtime().ending;
        if ending.epilogue.len() + ending.credits.len() >= LONGEST_ENDING {
            return Err(format!("its ending has more than {LONGEST_ENDING} paragraphs and credits"));
        }
        Ok(ending)
    }

    /// `None` if the command names something that does not exist.
    fn signal_for(&mut self, instance: ScriptInstance<'a>, action: &'a ScriptAction) -> Option<Signal<'a>> {
        let definition = instance.definition;
        let definitions = &self.level.definitions;
        Some(match action {
            ScriptAction::Say(text) | ScriptAction::Msg(text) => Signal::Event(Event::Message(text.clone())),
            ScriptAction::PlaySound(path) => {
                Signal::Event(Event::Sound { path: self.files.sound(definition, path).to_owned(), at: None })
            }
            ScriptAction::EmitEvent { topic, value } => {
                let value = value.as_ref().map_or(0.0, |value| self.operand(instance, value).as_f64());
                Signal::Event(Event::Emitted { topic: topic.clone(), value })
            }
            ScriptAction::PlayClip(name) => match instance.npc {
                Some(npc) => Signal::Npcs(NpcSignal::PlayClip(npc, name)),
                None => Signal::Player(PlayerSignal::PlayClip(name)),
            },

            ScriptAction::PlayerStat { name, update, value } => {
                let stat = self.known(player_stat_named(name), instance, "player stat", name)?;
                let value = self.host.player_stat(stat).updated(*update, self.operand(instance, value));
                Signal::Player(PlayerSignal::SetStat(stat, value.as_f64()))
            }
            ScriptAction::Heal(amount) => {
                Signal::Player(PlayerSignal::LoseHealth(-self.operand(instance, amount).as_f64() as f32))
            }
            ScriptAction::Damage(amount) => {
                Signal::Player(PlayerSignal::LoseHealth(self.operand(instance, amount).as_f64() as f32))
            }
            ScriptAction::GiveXp(amount) => {
                Signal::Player(PlayerSignal::GiveXp(self.operand(instance, amount).as_f64()))
            }
            ScriptAction::GrantItem { name, count } => {
                let item = self.known(definitions.item(name), instance, "item", name)?;
                Signal::Player(PlayerSignal::GiveItem { item, count: *count, rounds: None })
            }
            ScriptAction::Consume => Signal::Player(PlayerSignal::Consume(&definition.name)),
            ScriptAction::Teleport(eye) => Signal::Player(PlayerSignal::Teleport { eye: eye.as_dvec3() }),
            ScriptAction::Camera { pose, seconds } => {
                Signal::Player(PlayerSignal::ShowCutscene(Cutscene { pose: *pose, seconds_left: bounded(*seconds) }))
            }
            ScriptAction::SetCooldown(seconds) => Signal::Player(PlayerSignal::SetCooldown(bounded(*seconds))),
            ScriptAction::SpawnProjectile { speed, damage, lifetime, count, spread } => {
                let gun = Gun {
                    speed: bounded(*speed),
                    lifetime: bounded(*lifetime),
                    pellets: *count,
                    spread: bounded(*spread),
                    ..Gun::default()
                };
                Signal::Player(PlayerSignal::Fire { gun, damage: bounded(*damage) as f32, weapon: &definition.name })
            }

            ScriptAction::SpawnPawn { name, position } => {
                let kind = self.known(definitions.pawn(name), instance, "NPC", name)?;
                Signal::Npcs(NpcSignal::Spawn { kind, feet: position.as_dvec3(), yaw: 0.0, origin: None })
            }
            ScriptAction::AlertNpcs(radius) => Signal::Npcs(NpcSignal::Alert { radius: (*radius).into() }),
            ScriptAction::AreaDamage { radius, damage } => {
                Signal::Npcs(NpcSignal::RadiusDamage { radius: (*radius).into(), amount: bounded(*damage) as f32 })
            }
            ScriptAction::SpawnPickup { name, position, respawn } => {
                let item = self.known(definitions.item(name), instance, "item", name)?;
                let centre = position.as_dvec3();
                Signal::Pickups(PickupSignal::Spawn { item, centre, respawn_seconds: (*respawn).into(), origin: None })
            }
            ScriptAction::OpenDoor(name) => Signal::Movers(MoverSignal::Open(name)),
            ScriptAction::CloseDoor(name) => Signal::Movers(MoverSignal::Close(name)),
            ScriptAction::SwitchLights(name, switch) => {
                let mut named = self.level.wiring.graph.named(name);
                self.known(named.find(|object| object.kind.is_light()), instance, "light", name)?;
                Signal::Wiring(WiringSignal::SwitchLights(name, *switch))
            }
            ScriptAction::Fire { name, delay } => Signal::Wiring(WiringSignal::Send { name, delay: (*delay).into() }),
            ScriptAction::ChangeWorld(world) => Signal::Portals(PortalSignal::ChangeWorld(world)),
            ScriptAction::EndGame => Signal::Game(GameSignal::Win),
            // What is left sets or restores the fog, the ambient light or the sky.
            _ => Signal::Environment(EnvironmentSignal::Command(definition, action)),
        })
    }

    /// The objective starts first, if it is new.
    fn update_objective(
        &mut self,
        instance: ScriptInstance,
        id: &'a str,
        update: Update,
        value: &Operand,
    ) -> Result<(), String> {
        self.deliver(Signal::Missions(MissionSignal::StartObjective(id)))?;
        let Some(old) = self.known(self.host.objective_progress(id), instance, "objective", id) else { return Ok(()) };
        let progress = ScriptNumber::Integer(old as i32).updated(update, self.operand(instance, value));
        self.deliver(Signal::Missions(MissionSignal::SetProgress { objective: id, progress: progress.as_f64() as u32 }))
    }

    fn deliver(&mut self, signal: Signal<'a>) -> Result<(), String> {
        self.host.deliver(signal).map_err(|limit| limit.to_string())
    }

    /// Passes on what a name stands for, and warns if it stands for nothing.
    fn known<T>(&self, found: Option<T>, instance: ScriptInstance, noun: &str, name: &str) -> Option<T> {
        if found.is_none() {
            self.level.warn_once(format!("{}: there is no {noun} `{name}`", instance.definition.file.display()));
        }
        found
    }
}
