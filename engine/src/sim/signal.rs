//! All that one system can ask of another. A system sends signals to the queue, and the tick delivers them.

use std::borrow::Cow;

use glam::DVec3;
use smallvec::SmallVec;

pub use super::damage::{Damage, DamageKind, Explosion, Volley};
use super::{
    cutscene::Cutscene,
    definitions::{Gun, ItemEffect, ItemType, PawnType, Pool},
    entity::{EntityId, MoverId, NpcId},
    event::Event,
    slot::Slot,
    sounds::built_in_sound,
    tally::TallyEvent,
};
use crate::{
    script::{Definition, LightSwitch, ScriptAction},
    world::ObjectId,
};

/// `'a` is the lifetime of the world and of its definitions.
pub enum Signal<'a> {
    Damage(Damage),
    /// A mover carries or pushes a body, and has made sure that there is room.
    Displace {
        entity: EntityId,
        by: DVec3,
        /// In radians about the body's up.
        turn: f64,
    },
    Body(EntityId, BodySignal),
    Explosion(Explosion),
    Wiring(WiringSignal<'a>),
    Player(PlayerSignal<'a>),
    Npcs(NpcSignal<'a>),
    Movers(MoverSignal<'a>),
    Pickups(PickupSignal<'a>),
    Launch(Volley<'a>),
    Scripts(ScriptSignal<'a>),
    Missions(MissionSignal<'a>),
    Environment(EnvironmentSignal<'a>),
    Portals(PortalSignal<'a>),
    Game(GameSignal),
    TallyEvent(TallyEvent),
    /// For the client. It goes through the queue to keep its place among the events that other signals cause.
    Event(Event),
}

/// The activator is the body that set a chain of signals off, if one did.
pub enum WiringSignal<'a> {
    /// Does what an object's `target`, `remove`, `message` and `sound` say, after its `delay`.
    Fire { object: ObjectId, activator: Option<EntityId> },
    /// Signals everything of this name.
    Send { name: &'a str, delay: f64 },
    /// As `Fire`, even if the object has been removed since. A place is an index among the wiring's objects.
    Outputs { place: usize, is_by_npc: bool },
    /// A signal reaches one object, by one of its names.
    Hear { place: usize, name: &'a str },
    /// All that the last outputs caused has happened.
    Delivered,
    /// The player has shot or struck a trigger.
    Shot { place: usize, damage: f32 },
    /// Every light of this name.
    SwitchLights(&'a str, LightSwitch),
}

/// What a volume or a hit does to a body.
#[derive(Clone, Copy)]
pub enum BodySignal {
    /// Replaces its velocity, which it then keeps until it lands.
    Throw(DVec3),
    /// Likewise, but only off the ground.
    Leap(DVec3),
    /// One step of a wind of this velocity.
    Wind(DVec3),
    /// Adds to the velocity of a body of the player's weight.
    Impulse(DVec3),
    Teleport {
        feet: DVec3,
        yaw: f64,
    },
}

pub enum PlayerSignal<'a> {
    /// From a script, so neither armour nor immunity counts. A negative amount heals.
    LoseHealth(f32),
    ApplyEffect(ItemEffect),
    GiveXp(f64),
    SetStat(PlayerStat, f64),
    /// A gun comes with `rounds`, or else loaded.
    GiveItem {
        item: &'a ItemType,
        count: u32,
        rounds: Option<u32>,
    },
    /// Removes one item of this name.
    TakeItem(&'a str),
    /// Removes the item whose `on_use` is running, or else one of this name.
    Consume(&'a str),
    UseItem(Slot),
    /// The item's `on_use` has run.
    FinishUsing(&'a ItemType),
    DropItem(Slot),
    /// The item has left the inventory, and its hooks have run.
    FinishDropping {
        item: String,
        rounds: u32,
    },
    /// Fires along the view, in the name of the definition `weapon`.
    Fire {
        gun: Gun,
        damage: f32,
        weapon: &'a str,
    },
    SetCooldown(f64),
    PlayClip(&'a str),
    ShowCutscene(Cutscene),
    Teleport {
        eye: DVec3,
    },
    /// The inventory has been put back after a death, and its hooks have run.
    FinishRespawning,
}

/// One of the player's numbers that scripts read and write.
#[derive(Clone, Copy, PartialEq)]
pub enum PlayerStat {
    Pool(Pool),
    PoolSize(Pool),
    Level,
    Xp,
    Coins,
}

pub enum NpcSignal<'a> {
    Spawn {
        kind: &'a PawnType,
        feet: DVec3,
        yaw: f64,
        /// The place of its line in the wiring, if that has more to say of it.
        origin: Option<usize>,
    },
    /// An NPC calls up another.
    Summon {
        by: NpcId,
        kind: &'a PawnType,
        feet: DVec3,
    },
    /// An NPC has noticed the player, and wakes those that see it.
    Cry {
        from: DVec3,
        range: f64,
    },
    /// Sets it on the player.
    Wake {
        origin: usize,
    },
    /// It is gone, and has not died.
    Remove {
        origin: usize,
    },
    /// From a trap, so the player is not to blame.
    Harm {
        npc: NpcId,
        amount: f32,
    },
    Noise(PlayerNoise),
    /// Alerts those near the player, through any wall.
    Alert {
        radius: f64,
    },
    /// Hurts those near the player that no solid shields.
    RadiusDamage {
        radius: f64,
        amount: f32,
    },
    /// A way has opened or closed.
    Replan,
    PlayClip(NpcId, &'a str),
}

#[derive(Clone, Copy)]
pub enum PlayerNoise {
    Footstep,
    Gunshot,
}

/// A name means every mover that has it.
pub enum MoverSignal<'a> {
    /// The player pressed the use button at it.
    Use(MoverId),
    /// Opens a lock that has no key. Any other lock needs the player to have its key.
    Trigger(&'a str),
    /// Needs no key.
    Open(&'a str),
    Close(&'a str),
    /// An NPC wants it at one end of its travel.
    Call {
        mover: MoverId,
        to_open_end: bool,
    },
    /// A shot or a blow has landed on it.
    Hit {
        mover: MoverId,
        damage: f32,
    },
    /// A wire has signalled it, by this name.
    Signal(MoverId, &'a str),
    /// It leaves the game without firing. So does, as the level starts, one that the difficulty leaves out.
    Remove(MoverId),
}

pub enum PickupSignal<'a> {
    Spawn {
        item: &'a ItemType,
        centre: DVec3,
        respawn_seconds: f64,
        /// The place of its line in the wiring, if that has more to say of it.
        origin: Option<usize>,
    },
    Remove {
        origin: usize,
    },
    /// The player has put an item down.
    Drop {
        item: String,
        rounds: u32,
        centre: DVec3,
    },
    /// An NPC has left an item where it died.
    Loot {
        item: &'a ItemType,
        centre: DVec3,
    },
    /// A mover has carried the pickup of this index, or let it drop.
    Move {
        index: usize,
        centre: DVec3,
    },
    /// The player has lost what it found in this level, so that is put back.
    Restore,
}

pub enum ScriptSignal<'a> {
    /// From here on the definition ticks, and it keeps its variables until the level ends.
    Start(&'a str),
    /// Starts a definition, if there is one, and runs its hook for the event `owner.verb`.
    Hook {
        definition: Cow<'a, str>,
        owner: &'static str,
        verb: &'static str,
    },
    /// Runs an NPC's hook for the event `pawn.verb`.
    NpcHook {
        npc: NpcId,
        kind: &'a PawnType,
        verb: &'static str,
    },
    ClearWorldFlags,
}

/// An objective is named by its definition.
pub enum MissionSignal<'a> {
    /// Does nothing if it has started.
    StartObjective(&'a str),
    SetProgress {
        objective: &'a str,
        progress: u32,
    },
    AddProgress {
        objective: &'a str,
    },
    Killed(&'a PawnType),
    Collected(&'a ItemType),
    /// An objective is complete, and its hooks have run.
    ObjectiveCompleted,
    /// The player leaves for this world.
    Leaving(String),
    Complete,
}

pub enum EnvironmentSignal<'a> {
    /// Takes the fog, ambient light, sky and music that a zone's definition gives.
    EnterZone(&'a Definition),
    /// A script's command for the fog, the ambient light or the sky.
    Command(&'a Definition, &'a ScriptAction),
}

pub enum PortalSignal<'a> {
    /// Sends the player to that world's start.
    ChangeWorld(&'a str),
    PlayerRespawned,
}

pub enum GameSignal {
    Lose,
    Win,
    /// The game is won, and the last mission's hooks have run.
    ShowEnding,
}

/// Signals come out in the order sent, but depth first: all that one signal causes comes before the next signal.
#[derive(Default)]
pub struct SignalQueue<'a> {
    /// The first `waiting` are a stack, with the next to deliver on top. Those above were sent since the last pop.
    signals: SmallVec<[Signal<'a>; 16]>,
    waiting: usize,
}

impl<'a> SignalQueue<'a> {
    pub fn send(&mut self, signal: Signal<'a>) {
        self.signals.push(signal);
    }

    /// Marks the signals that wait for an outer delivery to go on, for [`Self::pop_after`].
    pub fn mark(&self) -> usize {
        self.waiting
    }

    /// Whether any signal that was sent since the mark is left.
    pub fn has_any_after(&self, mark: usize) -> bool {
        self.signals.len() > mark
    }

    /// The next of the signals that were sent since the mark.
    pub fn pop_after(&mut self, mark: usize) -> Option<Signal<'a>> {
        if !self.has_any_after(mark) {
            return None;
        }
        self.signals[self.waiting..].reverse();
        self.waiting = self.signals.len() - 1;
        self.signals.pop()
    }

    pub fn event(&mut self, event: Event) {
        self.send(Signal::Event(event));
    }

    pub fn message(&mut self, text: impl Into<String>) {
        self.event(Event::Message(text.into()));
    }

    /// Plays one of the built-in sounds. One with no place is the player's own.
    pub fn sound(&mut self, name: &str, at: Option<DVec3>) {
        self.event(Event::Sound { path: built_in_sound(name), at });
    }

    pub fn sound_file(&mut self, path: &str, at: Option<DVec3>) {
        self.event(Event::Sound { path: path.to_owned(), at });
    }

    pub fn fire(&mut self, object: ObjectId, activator: Option<EntityId>) {
        self.send(Signal::Wiring(WiringSignal::Fire { object, activator }));
    }

    pub fn score(&mut self, score: TallyEvent) {
        self.send(Signal::TallyEvent(score));
    }

    pub fn hook(&mut self, definition: impl Into<Cow<'a, str>>, owner: &'static str, verb: &'static str) {
        self.send(Signal::Scripts(ScriptSignal::Hook { definition: definition.into(), owner, verb }));
    }

    /// One of the player's weapons has hit an NPC.
    pub fn weapon_hit(&mut self, weapon: impl Into<Cow<'a, str>>, damage: Damage) {
        self.send(Signal::Damage(damage));
        self.hook(weapon, "weapon", "hit");
    }

    /// A gun's own, or else the usual one.
    pub fn impact_sound(&mut self, own: Option<&str>, at: DVec3) {
        self.event(Event::Sound { path: own.map_or_else(|| built_in_sound("impact"), Into::into), at: Some(at) });
    }

    /// A shot or a swing has met a solid.
    pub fn impact(&mut self, at: DVec3, normal: DVec3, mover: Option<MoverId>, damage: f32) {
        self.event(Event::Impact { at, normal, is_fixed: mover.is_none() });
        if let Some(mover) = mover {
            self.send(Signal::Movers(MoverSignal::Hit { mover, damage }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn next_message(queue: &mut SignalQueue, mark: usize) -> Option<String> {
        match queue.pop_after(mark)? {
            Signal::Event(Event::Message(text)) => Some(text),
            _ => panic!("only messages were sent"),
        }
    }

    #[test]
    fn what_a_signal_causes_comes_before_the_next_signal() {
        let mut queue = SignalQueue::default();
        let mut delivered = Vec::new();
        queue.message("a");
        queue.message("b");
        while let Some(text) = next_message(&mut queue, 0) {
            if text.len() < 3 && text.starts_with('a') {
                queue.message(format!("{text}1"));
                queue.message(format!("{text}2"));
            }
            delivered.push(text);
        }
        assert_eq!(delivered, ["a", "a1", "a11", "a12", "a2", "a21", "a22", "b"]);
    }

    #[test]
    fn an_inner_delivery_leaves_the_outer_signals_waiting() {
        let mut queue = SignalQueue::default();
        queue.message("hook");
        queue.message("after the hook");
        assert_eq!(next_message(&mut queue, 0).unwrap(), "hook");
        let mark = queue.mark();
        queue.message("command");
        assert_eq!(next_message(&mut queue, mark).unwrap(), "command");
        assert_eq!(next_message(&mut queue, mark), None);
        assert_eq!(next_message(&mut queue, 0).unwrap(), "after the hook");
    }
}
