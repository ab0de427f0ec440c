//! Once play is stuck, finds the locks that matter and says why each stays shut.

use rustc_hash::FxHashSet;

use super::{
    Verdict,
    progress::{MechanismState, Progress},
    puzzle::{Puzzle, Role},
};

/// A longer chain of causes is cut short.
const MOST_CAUSES: usize = 4;

pub struct Blame<'a> {
    puzzle: &'a Puzzle<'a>,
    /// Where play was stuck, and where it ended once every lock was forced.
    stuck: Vec<MechanismState>,
    forced: Vec<MechanismState>,
    /// In the order in which they were forced.
    locks: Vec<usize>,
}

impl<'a> Blame<'a> {
    /// Forces one lock after another, for as long as the explorer can tell what that leads to.
    pub fn new(puzzle: &'a Puzzle<'a>, mut progress: Progress<'a>) -> Self {
        let stuck = progress.states.clone();
        let mut candidates = Vec::from_iter((0..stuck.len()).filter(|place| puzzle.mechanisms[*place].is_lock()));
        // One that something is meant to open is likelier to be the way on than one that is only scenery.
        candidates.sort_by_cached_key(|place| !puzzle.has_opener(*place));
        let mut locks = Vec::new();
        let mut can_tell = true;
        loop {
            let count = locks.len();
            candidates.retain(|&place| {
                let state = progress.states[place];
                let is_shut = state.is_met && !state.is_working && !progress.is_removed(place);
                if is_shut {
                    locks.push(place);
                    can_tell = can_tell && progress.force(place).is_some();
                }
                !is_shut
            });
            if locks.len() == count {
                return Self { puzzle, stuck, forced: progress.states, locks };
            }
        }
    }

    pub fn verdicts(&self) -> Vec<Verdict> {
        let mechanisms = &self.puzzle.mechanisms;
        let lost = (0..mechanisms.len()).filter(|place| mechanisms[*place].is_goal() && !self.stuck[*place].is_done);
        let mut verdicts = Vec::new();
        // For each lock, the goal that matters most of those behind it.
        let mut guarded = vec![None; mechanisms.len()];
        for goal in lost {
            let is_exit = matches!(mechanisms[goal].role, Role::Exit);
            if !self.forced[goal].is_done && !self.locks.contains(&goal) {
                verdicts.push(Verdict::Unreachable { place: goal, noun: mechanisms[goal].noun() });
            }
            for lock in std::iter::successors(self.forced[goal].done_behind, |lock| self.forced[*lock].met_behind) {
                if guarded[lock].is_none() || is_exit {
                    guarded[lock] = Some(goal);
                }
            }
        }
        for &lock in &self.locks {
            let mechanism = &mechanisms[lock];
            let has_signal_behind = self.stuck[lock].signals == 0
                && self.puzzle.senders_to(lock).any(|sender| {
                    let state = self.forced[sender];
                    state.done_behind == Some(lock) && mechanisms[sender].group != mechanism.group
                });
            let is_plain = self.stuck[lock].is_met && (mechanism.key().is_some() || has_signal_behind);
            if guarded[lock].is_some() || is_plain || mechanism.is_goal() {
                verdicts.push(Verdict::Locked {
                    place: lock,
                    message: self.message(lock, guarded[lock]),
                    cause: self.cause(lock),
                });
            }
        }
        verdicts
    }

    fn message(&self, lock: usize, goal: Option<usize>) -> String {
        let mechanism = &self.puzzle.mechanisms[lock];
        let noun = mechanism.noun();
        let fault = match mechanism.role {
            Role::Mover { .. } if noun == "door" => "never opens",
            Role::Mover { .. } => "never moves",
            Role::Pickup { .. } => "never appears",
            _ => "is never switched on",
        };
        match goal.filter(|goal| *goal != lock).map(|goal| &self.puzzle.mechanisms[goal].role) {
            Some(Role::Exit) => format!("this {noun} {fault}, and the player cannot get to the exit"),
            Some(_) => format!("this {noun} {fault}, and the player cannot get to a key"),
            None => format!("this {noun} {fault}"),
        }
    }

    /// As in "the button on line 7".
    fn name_of(&self, place: usize) -> String {
        format!("the {} on line {}", self.puzzle.mechanisms[place].noun(), self.puzzle.line_number(place))
    }

    /// Follows what a lock waits for, and what that waits for, to the first thing that the player cannot do.
    fn cause(&self, lock: usize) -> String {
        let mut seen = FxHashSet::from_iter([lock]);
        let mut clauses = Vec::new();
        let mut place = Some(lock);
        while let Some(waiting) = place {
            let (words, next) = self.awaited_by(waiting, lock, &seen);
            clauses.push(words + &next.map(|next| self.name_of(next)).unwrap_or_default());
            seen.extend(next);
            place = next;
        }
        if clauses.len() > MOST_CAUSES {
            clauses.drain(1..clauses.len() - 2);
            clauses[1].insert_str(0, " waits for others, the last of which");
        }
        format!("it{}", clauses.join(", which"))
    }

    /// The words for what holds a mechanism back, and the other mechanism that they lead up to.
    fn awaited_by(&self, place: usize, lock: usize, seen: &FxHashSet<usize>) -> (String, Option<usize>) {
        let (mechanism, state) = (&self.puzzle.mechanisms[place], self.stuck[place]);
        let object = mechanism.object;
        let is_for_the_player = match mechanism.role {
            Role::Mover { keys, .. } => !keys.activation.is_empty() && !keys.is_locked && !keys.is_held,
            Role::Counter { .. } | Role::Npc | Role::Inert => false,
            _ => state.is_working,
        };
        let is_wired_only = matches!(mechanism.role, Role::Trigger { .. }) && !object.names.is_empty();
        let sender =
            self.puzzle.senders_to(place).find(|sender| !self.stuck[*sender].is_done && !seen.contains(sender));
        if is_for_the_player && !(is_wired_only && sender.is_some()) {
            return (self.whereabouts(place, lock), None);
        }
        if let Some(key) = mechanism.key().filter(|key| !self.pickups_of(key).any(|at| self.stuck[at].is_done))
            && !self.puzzle.context.scripts.given_items.contains(&key)
        {
            let written = mechanism.keys().and_then(|keys| keys.key.as_deref()).unwrap_or_default();
            return match self.pickups_of(&key).next() {
                None => (format!(" needs a `{written}`, and the level has none"), None),
                Some(pickup) if seen.contains(&pickup) => (" needs that very key".into(), None),
                pickup => (" needs ".into(), pickup),
            };
        }
        match (&mechanism.role, sender) {
            (Role::Counter { count, .. }, _) if *count > 1 && state.signals > 0 => {
                let words = format!(" gets only {} of its {count} signals", state.signals);
                (if sender.is_some() { words + " without " } else { words }, sender)
            }
            (_, Some(_)) => (" waits for ".into(), sender),
            _ if self.puzzle.senders_to(place).next().is_some() => {
                (" waits for a signal that it has to cause".into(), None)
            }
            _ if mechanism.key().is_some() && !state.is_tried => (self.whereabouts(place, lock), None),
            _ => (" waits for a signal, and nothing sends one".into(), None),
        }
    }

    fn pickups_of(&self, key: &str) -> impl Iterator<Item = usize> {
        let is_key = move |role: &Role| matches!(role, Role::Pickup { item, .. } if item == key);
        self.puzzle.mechanisms.iter().enumerate().filter(move |(_, it)| is_key(&it.role)).map(|(place, _)| place)
    }

    fn whereabouts(&self, place: usize, lock: usize) -> String {
        match self.forced[place].tried_behind {
            Some(other) if other == lock => format!(" lies beyond this very {}", self.puzzle.mechanisms[lock].noun()),
            Some(other) => format!(" lies beyond {}", self.name_of(other)),
            None => " is out of the player's reach".into(),
        }
    }
}
