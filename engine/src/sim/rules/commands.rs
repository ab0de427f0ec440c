//! What each of a script's commands does.

use super::{Turn, hooks::Script};
use crate::{
    limits,
    script::Action,
    sim::{Event, Gun, Motion, state::Number, stock::Sheet},
};

/// More than this in one step floods whoever shows them.
const MOST_EVENTS: usize = 20_000;
const MOST_PARAGRAPHS: usize = 100;

fn bounded(number: f32) -> f64 {
    f64::from(number).clamp(-limits::COORDINATE, limits::COORDINATE)
}

impl<'a> Turn<'a> {
    /// An error is a limit that the script has passed.
    pub(super) fn command(&mut self, script: Script<'a>, action: &Action) -> Result<(), String> {
        let (definition, layout) = (script.definition, self.layout);
        let unknown =
            |noun, name| layout.warn_once(format!("{}: there is no {noun} `{name}`", definition.file.display()));
        match action {
            Action::Var { name, value } => {
                let value = self.evaluate(script, value);
                self.assign(script, name, value);
            }
            Action::Assign { name, update, value } => {
                let value = self.read(script, name).updated(*update, self.evaluate(script, value));
                self.assign(script, name, value);
            }
            Action::WriteFlag { flag, value } => {
                let value = self.operand(script, value).real() as i32;
                self.memory(script).flags.insert(*flag, value);
            }
            Action::ToggleFlag(flag) => {
                let value = i32::from(self.flag(script, *flag) == 0);
                self.memory(script).flags.insert(*flag, value);
            }
            Action::ReadFlag(flag) => {
                let value = self.flag(script, *flag);
                self.assign(script, "result", Number::Integer(value));
            }
            Action::SetWorldFlag { name, value } => {
                let value = self.operand(script, value).real() as i32;
                self.state.scripting.world_flags.insert(name.clone(), value);
            }
            Action::GetWorldFlag(name) => {
                let value = self.state.scripting.world_flags.get(name).copied().unwrap_or(0);
                self.assign(script, "result", Number::Integer(value));
            }
            Action::Say(text) | Action::Msg(text) => self.tell(text),
            Action::PlaySound(path) => self.play(&Sheet::of(self.world.assets(), definition).rooted(path), None),
            Action::PlayClip(name) => {
                let clip = script.npc.map_or(&mut self.state.hands.clip, |at| &mut self.state.npcs[at].clip);
                *clip = Some((name.clone(), 0.0));
            }
            Action::EmitEvent { topic, value } => {
                let value = value.as_ref().map_or(0.0, |value| self.operand(script, value).real());
                self.events.push(Event::Emitted { topic: topic.clone(), value });
            }
            Action::PlayerStat { name, update, value } => match self.player_stat(name) {
                Some(old) => {
                    let value = old.updated(*update, self.operand(script, value));
                    self.set_player_stat(name, value.real());
                }
                None => unknown("player stat", name),
            },
            Action::Heal(amount) | Action::Damage(amount) => {
                let amount = self.operand(script, amount).real() as f32;
                self.hurt(if matches!(action, Action::Heal(_)) { -amount } else { amount }, None);
            }
            Action::GiveXp(amount) => {
                let amount = self.operand(script, amount).real();
                self.give_xp(amount);
            }
            Action::SpawnPawn { name, position } => {
                self.room_for("NPCs", self.state.npcs.len(), layout.npcs.len())?;
                match layout.stock.pawn(name) {
                    Some(kind) => self.spawn_npc(kind, position.as_dvec3(), 0.0),
                    None => unknown("NPC", name),
                }
            }
            Action::SpawnPickup { name, position, respawn } => {
                self.room_for("pickups", self.state.pickups.len(), layout.pickups.len())?;
                match layout.stock.item(name) {
                    Some(item) => self.spawn_pickup(item, position.as_dvec3(), (*respawn).into()),
                    None => unknown("item", name),
                }
            }
            Action::GrantItem { name, count } => match layout.stock.item(name) {
                Some(item) => self.grant(item, *count, None),
                None => unknown("item", name),
            },
            Action::Objective { id, update, value } => match self.objective(id) {
                Some(at) => {
                    let old = Number::Integer(self.state.objectives[at].progress as i32);
                    let progress = old.updated(*update, self.operand(script, value));
                    self.set_progress(at, progress.real() as u32);
                }
                None => unknown("objective", id),
            },
            Action::Teleport(eye) => self.teleport(eye.as_dvec3()),
            Action::ChangeWorld(world) => self.depart(world, None),
            Action::Epilogue(text) if self.epilogue.len() < MOST_PARAGRAPHS => self.epilogue.push(text.clone()),
            Action::Epilogue(_) => return Err(format!("its epilogue has more than {MOST_PARAGRAPHS} paragraphs")),
            Action::EndGame => self.end_game(),
            Action::OpenDoor(name) => self.command_movers(name, Motion::Opening),
            Action::CloseDoor(name) => self.command_movers(name, Motion::Closing),
            Action::AlertNpcs(radius) => self.alert_npcs((*radius).into()),
            Action::AreaDamage { radius, damage } => self.blast((*radius).into(), bounded(*damage) as f32),
            Action::SpawnProjectile { speed, damage, lifetime, count, spread } => {
                let [speed, damage, lifetime, spread] = [*speed, *damage, *lifetime, *spread].map(bounded);
                let gun = Gun { speed, lifetime, pellets: *count, spread, colour: Gun::TRACER };
                self.fire_along_view(&gun, damage as f32, &definition.name)?;
            }
            Action::SetCooldown(seconds) => self.state.hands.cooldown = bounded(*seconds),
            Action::Consume => self.consume(&definition.name),
            atmospheric => self.state.climate.apply(definition, atmospheric),
        }
        let is_calm = self.events.len() <= MOST_EVENTS;
        is_calm.then_some(()).ok_or_else(|| format!("it raised more than {MOST_EVENTS} events at once"))
    }

    fn assign(&mut self, script: Script, name: &str, value: Number) {
        let variables = &mut self.memory(script).variables;
        match variables.get_mut(name) {
            Some(known) => *known = value,
            None => _ = variables.insert(name.to_owned(), value),
        }
    }
}
