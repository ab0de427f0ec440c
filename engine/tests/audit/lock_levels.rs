//! Levels of rooms, locks and keys, each made from a graph that says whether it can be finished.

use std::fmt::Write;

use fastrand::Rng;

const SIDE: usize = 3;
const ROOMS: usize = SIDE * SIDE;
const ROOM_PITCH: f64 = 22.0;
/// A place is a room's floor, or from `ROOMS` on the ledge in its corner, which is too high to jump onto.
const LEDGE_HEIGHT: f64 = 6.0;
/// Any number of doors may want the first, of which the level has only one.
const KEYS: [&str; 4] = ["Key", "RedKey", "BlueKey", "GoldKey"];

#[derive(Clone)]
enum Gate {
    Open,
    /// One of `KEYS`.
    Key(usize),
    /// The player must have been at all of these places.
    Switches(Vec<usize>),
}

struct Passage {
    ends: [usize; 2],
    gate: Gate,
}

pub struct LockLevel {
    pub text: String,
    passages: Vec<Passage>,
    /// Where each of `KEYS` lies.
    keys: [Option<usize>; KEYS.len()],
    exit: usize,
}

/// A point of a place, from the middle of its room's floor.
fn point(room: usize, [x, y, z]: [f64; 3]) -> String {
    format!("{} {} {z}", (room % SIDE) as f64 * ROOM_PITCH + x, (room / SIDE) as f64 * ROOM_PITCH + y)
}

/// Where a thing lies at a place.
fn spot(place: usize, along: f64, [x, y, z]: [f64; 3]) -> String {
    match place.checked_sub(ROOMS) {
        Some(room) => point(room, [6.8 + x, 7.0 + y, LEDGE_HEIGHT + z]),
        None => point(place, [along + x, -6.5 + y, z]),
    }
}

fn volume(place: usize, along: f64) -> String {
    format!("{} {}", spot(place, along, [-0.5, -0.5, 0.0]), spot(place, along, [0.5, 0.5, 2.0]))
}

impl LockLevel {
    pub fn new(random: &mut Rng) -> Self {
        let text = format!("add box 22 22 6 70 20 70\nplayerstart {}\n", point(0, [0.0; 3]));
        let mut level = Self { text, passages: Vec::new(), keys: [None; KEYS.len()], exit: 0 };
        for room in 0..ROOMS {
            level.line(format!("sub box {} 16 12 16", point(room, [0.0, 0.0, 6.0])));
        }
        // Things mostly lie where the level has got to so far, or few levels could be finished.
        let mut places = vec![0];
        while places.iter().filter(|place| **place < ROOMS).count() < ROOMS {
            let from = random.usize(..ROOMS);
            let to = if random.bool() { from + 1 } else { from + SIDE };
            if to >= ROOMS || to == from + 1 && to % SIDE == 0 || places.contains(&from) == places.contains(&to) {
                continue;
            }
            let new = if places.contains(&from) { to } else { from };
            level.add_corridor(random, [from, to], &places, new);
            places.push(new);
            if random.u8(..3) == 0 {
                level.add_ledge(random, new, &places);
                places.push(ROOMS + new);
            }
        }
        if random.bool() {
            level.add_teleporters(random, &places);
        }
        level.exit = places[places.len() - 1 - random.usize(..3)];
        level.line(format!("portal - {}", volume(level.exit, 6.0)));
        level
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "{line}").unwrap();
    }

    /// One of the places so far, or now and then one that may lie beyond the lock.
    fn hiding_place(random: &mut Rng, places: &[usize], beyond: usize) -> usize {
        match random.u8(..12) {
            0 => beyond,
            1 => random.usize(..ROOMS),
            _ => places[random.usize(..places.len())],
        }
    }

    /// Things that signal `name` once the player has been at them all.
    fn add_switches(&mut self, random: &mut Rng, name: &str, places: &[usize], beyond: usize) -> Gate {
        let count = if random.u8(..3) == 0 { random.usize(2..4) } else { 1 };
        self.line(format!("relay to_{name} 0 0 5 count={count} once target={name}"));
        let switches = Vec::from_iter((0..count).map(|_| Self::hiding_place(random, places, beyond)));
        for &place in &switches {
            let along = -2.0 - f64::from(random.u8(..40)) / 8.0;
            let button =
                format!("add box {} 0.6 0.6 0.6 move=0,0,-0.2 moveWait=0", spot(place, along, [0.0, 0.0, 0.3]));
            self.line(match random.u8(..4) {
                0 if count == 1 && place < ROOMS => format!("{button} moveOn=use target=to_{name}"),
                0 | 1 => format!("{button} moveOn=touch target=to_{name}"),
                2 => format!("pickup Coin {} target=to_{name}", spot(place, along, [0.0, 0.0, 0.6])),
                _ => format!("trigger - {} once target=to_{name}", volume(place, along)),
            });
        }
        Gate::Switches(switches)
    }

    fn add_corridor(&mut self, random: &mut Rng, ends: [usize; 2], places: &[usize], beyond: usize) {
        let is_along_x = ends[1] == ends[0] + 1;
        let middle = point(ends[0], if is_along_x { [11.0, 0.0, 2.0] } else { [0.0, 11.0, 2.0] });
        let size = |length: f64| if is_along_x { format!("{length} 4 3") } else { format!("3 4 {length}") };
        self.line(format!("sub box {middle} {}", size(7.0)));
        let door = format!("add box {middle} {} move=0,0,4 moveWait=0", size(0.5));
        let name = format!("door{}", self.passages.len());
        let key = random.usize(..KEYS.len());
        let gate = match random.u8(..5) {
            0 | 1 if key == 0 || self.keys[key].is_none() => {
                self.line(format!("{door} key={}", KEYS[key]));
                if self.keys[key].is_none() {
                    let place = Self::hiding_place(random, places, beyond);
                    self.keys[key] = Some(place);
                    self.line(format!("pickup {} {}", KEYS[key], spot(place, 3.0, [0.0, 0.0, 0.6])));
                }
                Gate::Key(key)
            }
            2 | 3 => {
                self.line(format!("{door} moveOn=trigger name={name}"));
                self.add_switches(random, &name, places, beyond)
            }
            _ => Gate::Open,
        };
        self.passages.push(Passage { ends, gate });
    }

    fn add_ledge(&mut self, random: &mut Rng, room: usize, places: &[usize]) {
        self.line(format!("add box {} 4 {LEDGE_HEIGHT} 3", point(room, [6.0, 6.5, LEDGE_HEIGHT / 2.0])));
        let name = format!("way_up{room}");
        let is_switched = random.bool();
        let (keys, way) = if random.bool() {
            ("locked=1", format!("add box {} 3 0.5 3 move=0,0,5.75 moveOn=ride", point(room, [6.0, 3.5, 0.0])))
        } else {
            ("on=0", format!("push {} {} 0 0 17", point(room, [5.5, 3.0, 0.0]), point(room, [6.5, 4.0, 0.3])))
        };
        self.line(if is_switched { format!("{way} {keys} name={name}") } else { way });
        let gate = if is_switched { self.add_switches(random, &name, places, ROOMS + room) } else { Gate::Open };
        self.passages.push(Passage { ends: [room, ROOMS + room], gate });
    }

    /// One there and one back, which come on together.
    fn add_teleporters(&mut self, random: &mut Rng, places: &[usize]) {
        let ends = [random.usize(..ROOMS / 2), random.usize(ROOMS / 2..ROOMS)];
        for (from, to) in [(ends[0], ends[1]), (ends[1], ends[0])] {
            let corners = [[-7.5, 6.5, 0.0], [-6.5, 7.5, 3.0]].map(|corner| point(from, corner));
            self.line(format!("teleporter room{to} {} name=gates on=0", corners.join(" ")));
            self.line(format!("destination room{to} {}", point(to, [-3.0, 3.0, 0.0])));
        }
        let gate = self.add_switches(random, "gates", places, ends[1]);
        self.passages.push(Passage { ends, gate });
    }

    pub fn can_be_finished(&self) -> bool {
        self.can_finish_after(&[])
    }

    /// Tries each door that a key can be spent on next, with these passages unlocked already.
    fn can_finish_after(&self, unlocked: &[usize]) -> bool {
        let mut reached = vec![0];
        let is_passable = |index: usize, reached: &[usize]| match &self.passages[index].gate {
            Gate::Open => true,
            Gate::Key(_) => unlocked.contains(&index),
            Gate::Switches(places) => places.iter().all(|place| reached.contains(place)),
        };
        let leads_on = |index: usize, reached: &[usize]| {
            self.passages[index].ends.iter().filter(|end| reached.contains(end)).count() == 1
        };
        let all = 0..self.passages.len();
        while let Some(index) = all.clone().find(|at| leads_on(*at, &reached) && is_passable(*at, &reached)) {
            reached.extend(self.passages[index].ends);
        }
        let is_spent = |key| unlocked.iter().any(|at| matches!(self.passages[*at].gate, Gate::Key(it) if it == key));
        let can_unlock = |index: &usize| match self.passages[*index].gate {
            Gate::Key(key) => !is_spent(key) && self.keys[key].is_some_and(|place| reached.contains(&place)),
            _ => false,
        };
        let mut choices = all.filter(|index| leads_on(*index, &reached)).filter(can_unlock);
        reached.contains(&self.exit) || choices.any(|index| self.can_finish_after(&[unlocked, &[index]].concat()))
    }
}
