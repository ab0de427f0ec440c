//! A level on one difficulty, as mechanisms and the course that they stand in.

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::{
    audit::context::AuditContext,
    geometry::Aabb,
    reach::{Aid, ReachCourse, ReachTarget},
    sim::{
        AIM_MARGIN, ItemKind, OPEN_DISTANCE, PICKUP_SIZE, Player, RESTING_HEIGHT, TOUCH_DISTANCE, USE_DISTANCE,
        level::MoverRole, settle,
    },
    world::{Activation, Difficulty, Entity, MoverKeys, WireKind, WiredObject, Wiring},
};

/// How near the player must come to start a mover, with a little to spare.
const OPEN_REACH: f64 = OPEN_DISTANCE + 0.1;
const USE_REACH: f64 = USE_DISTANCE + 0.3;
/// A pickup this little above a mover may ride on it.
const RIDING_HEIGHT: f64 = RESTING_HEIGHT + 0.5;

/// A number of signals or of items that has no end.
pub const ENDLESS: u32 = u32::MAX;

pub enum Role<'a> {
    /// It does nothing that changes where the player can go, or is not there on this difficulty.
    Inert,
    Trigger {
        is_once: bool,
    },
    /// `item` is in lower case.
    Pickup {
        item: String,
        returns: bool,
        is_key: bool,
    },
    Npc,
    Counter {
        count: u32,
        is_once: bool,
        fires_at_start: bool,
    },
    Mover {
        keys: &'a MoverKeys,
        obstacle: usize,
        aid: Option<usize>,
        nodes: Vec<usize>,
        kind: MoverRole,
    },
    Teleporter {
        arrivals: Vec<DVec3>,
        takes_npcs: bool,
    },
    Pad {
        aid: usize,
    },
    Exit,
}

/// Why a target matters to a mechanism.
#[derive(Clone, Copy)]
pub enum Encounter {
    /// From there the player can work it.
    Works,
    /// From there the player would gain by it, or is stopped by it.
    Meets,
}

pub struct Mechanism<'a> {
    pub object: &'a WiredObject,
    pub role: Role<'a>,
    /// A shot or an NPC can work it, wherever the player is.
    pub is_worked_from_afar: bool,
    /// The movers that start together share this, which is the first of them.
    pub group: usize,
}

impl Mechanism<'_> {
    pub fn keys(&self) -> Option<&MoverKeys> {
        if let Role::Mover { keys, .. } = self.role { Some(keys) } else { None }
    }

    /// The item that unlocks it, in lower case.
    pub fn key(&self) -> Option<String> {
        self.keys()?.key.as_deref().map(str::to_lowercase)
    }

    pub fn is_goal(&self) -> bool {
        matches!(self.role, Role::Exit | Role::Pickup { is_key: true, .. })
    }

    /// Whether it may keep the player from somewhere for as long as it does not work.
    pub fn is_lock(&self) -> bool {
        self.is_goal() || matches!(self.role, Role::Mover { .. } | Role::Teleporter { .. } | Role::Pad { .. })
    }

    pub fn noun(&self) -> &'static str {
        match &self.role {
            Role::Mover { kind: MoverRole::Button, .. } => "button",
            Role::Mover { kind: MoverRole::Lift, .. } => "lift",
            Role::Mover { kind: MoverRole::Door, .. } => "door",
            Role::Mover { .. } => "mover",
            Role::Trigger { .. } => "trigger",
            Role::Pickup { is_key: true, .. } => "key",
            Role::Pickup { .. } => "pickup",
            Role::Npc => "NPC",
            Role::Counter { count: 1, .. } => "relay",
            Role::Counter { .. } => "counter",
            Role::Teleporter { .. } => "teleporter",
            Role::Pad { .. } => "pad",
            Role::Exit => "exit",
            Role::Inert => self.object.kind.schema().keyword,
        }
    }
}

pub struct Puzzle<'a> {
    pub context: &'a AuditContext<'a>,
    pub wiring: &'a Wiring,
    pub difficulty: Difficulty,
    pub course: ReachCourse,
    /// One for each of the wiring's objects.
    pub mechanisms: Vec<Mechanism<'a>>,
    /// For each of the course's targets, the mechanism that it belongs to.
    pub owners: Vec<(usize, Encounter)>,
    /// The movers of each group.
    pub groups: FxHashMap<usize, Vec<usize>>,
    /// The movers that each item unlocks.
    pub locks: FxHashMap<String, Vec<usize>>,
    /// For each name, the mechanisms that signal it, start it or remove it.
    pub senders: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Puzzle<'a> {
    pub fn new(context: &'a AuditContext<'a>, difficulty: Difficulty) -> Self {
        let wiring = context.world.wiring();
        let sprint_speed = Player::new(context.world, DVec3::ZERO).top_speed();
        let mut puzzle = Self {
            context,
            wiring,
            difficulty,
            course: ReachCourse { sprint_speed, ..ReachCourse::default() },
            mechanisms: Vec::new(),
            owners: Vec::new(),
            groups: FxHashMap::default(),
            locks: FxHashMap::default(),
            senders: FxHashMap::default(),
        };
        let present = |object: &WiredObject| object.difficulties.contains(difficulty);
        for mover in wiring.movers() {
            if let Some((key, place)) = mover.keys.key.as_deref().zip(wiring.place_of(mover.id)) {
                puzzle.locks.entry(key.to_lowercase()).or_default().push(place);
            }
        }
        for (place, object) in wiring.objects().iter().enumerate() {
            puzzle.mechanisms.push(Mechanism { object, role: Role::Inert, is_worked_from_afar: false, group: place });
            if present(object) {
                puzzle.mechanisms[place].role = puzzle.role_of(place, object);
                let sends = |kind| matches!(kind, WireKind::Target | WireKind::Def | WireKind::Remove);
                for wire in object.wires.iter().filter(|wire| sends(wire.kind)) {
                    puzzle.senders.entry(&wire.to).or_default().push(place);
                }
            }
        }
        puzzle.group_movers();
        puzzle
    }

    /// Those that send something to a mechanism, or to a mover that starts with it.
    pub fn senders_to(&self, place: usize) -> impl Iterator<Item = usize> {
        let group = self.groups.get(&self.mechanisms[place].group).cloned().unwrap_or(vec![place]);
        let names = group.into_iter().flat_map(|member| &self.mechanisms[member].object.names);
        names.filter_map(|name| self.senders.get(name.as_str())).flatten().copied()
    }

    /// Whether it is a lock with a key, or one that something is wired to open.
    pub fn has_opener(&self, place: usize) -> bool {
        let mechanism = &self.mechanisms[place];
        mechanism.key().is_some() || mechanism.keys().is_some() && self.senders_to(place).next().is_some()
    }

    pub fn line_number(&self, place: usize) -> usize {
        self.context.line_number(self.mechanisms[place].object.line)
    }

    fn add_target(&mut self, place: usize, contact: Encounter, bounds: Aabb, must_see: Option<Aabb>) {
        self.course.targets.push(ReachTarget { bounds, must_see });
        self.owners.push((place, contact));
    }

    fn add_volume(&mut self, place: usize, bounds: Aabb) {
        self.add_target(place, Encounter::Works, bounds, None);
    }

    fn add_aid(&mut self, aid: Aid) -> usize {
        self.course.aids.push(aid);
        self.course.aids.len() - 1
    }

    fn role_of(&mut self, place: usize, object: &'a WiredObject) -> Role<'a> {
        let world = self.context.world;
        if self.wiring.mover_of(object.id).is_some() {
            return self.wiring.mover_rooted_at(object.id).map_or(Role::Inert, |index| self.mover_role(place, index));
        }
        let has_npcs = !world.entity_lists().npcs.is_empty();
        let fires = !object.outputs.targets.is_empty() || !object.outputs.removes.is_empty();
        match world.entity(object.id) {
            Some(Entity::Trigger(trigger)) if !object.wires.is_empty() => {
                self.mechanisms[place].is_worked_from_afar =
                    trigger.health.is_some() || has_npcs && trigger.who.includes_npcs();
                self.add_volume(place, trigger.bounds);
                Role::Trigger { is_once: trigger.is_once }
            }
            Some(Entity::Pickup(pickup)) => {
                let (item, definition) =
                    (pickup.item.to_lowercase(), self.context.level.definitions.item(&pickup.item));
                let is_key = self.locks.contains_key(&item) || definition.is_some_and(|it| it.kind == ItemKind::Key);
                if !is_key && !fires {
                    return Role::Inert;
                }
                self.add_volume(place, self.reach_of_pickup(pickup.position));
                let seconds = definition.and_then(|item| item.respawn_seconds).unwrap_or(pickup.respawn_seconds);
                Role::Pickup { item, returns: seconds > 0.0, is_key }
            }
            Some(Entity::Npc(_)) if fires => Role::Npc,
            Some(Entity::Relay(relay)) => {
                Role::Counter { count: relay.count, is_once: relay.is_once, fires_at_start: relay.fires_at_start }
            }
            Some(Entity::Objective(goal)) => Role::Counter { count: goal.count, is_once: true, fires_at_start: false },
            Some(Entity::Teleporter(teleporter)) => {
                let mut arrivals = Vec::new();
                if teleporter.who.includes_player() {
                    self.add_volume(place, teleporter.bounds);
                    for end in self.wiring.named(&teleporter.destination) {
                        if let Some(Entity::Destination(destination)) = world.entity(end.id)
                            && end.difficulties.contains(self.difficulty)
                        {
                            arrivals.push(destination.feet);
                        }
                    }
                }
                Role::Teleporter { arrivals, takes_npcs: has_npcs && teleporter.who.includes_npcs() }
            }
            Some(Entity::Push(push)) if push.who.includes_player() => {
                let pad = Aid::volume(push.bounds, push.velocity.z.max(0.0), push.velocity.truncate().length());
                self.add_volume(place, push.bounds);
                Role::Pad { aid: self.add_aid(if push.is_wind { Aid::unpredictable(push.bounds) } else { pad }) }
            }
            Some(Entity::Portal(portal)) => {
                self.add_volume(place, portal.bounds);
                Role::Exit
            }
            _ => Role::Inert,
        }
    }

    /// All the places where it may come to lie.
    fn reach_of_pickup(&self, position: DVec3) -> Aabb {
        let bounds = Aabb::around(position, PICKUP_SIZE / 2.0);
        let below = Aabb { min: bounds.min - DVec3::Z * RIDING_HEIGHT, ..bounds };
        let carriers = self.context.travels_through(below).filter(|travel| travel.swept != travel.start);
        let above = PICKUP_SIZE + DVec3::Z * RIDING_HEIGHT;
        let carried =
            carriers.map(|it| Aabb { min: it.swept.min - PICKUP_SIZE.with_z(0.0), max: it.swept.max + above });
        Aabb::enclosing(carried.chain([bounds]))
    }

    fn mover_role(&mut self, place: usize, index: usize) -> Role<'a> {
        let (keys, travel) = (&self.wiring.movers()[index].keys, &self.context.travels[index]);
        let starts_on = |activation| keys.activation.intersects(activation);
        let has_npcs = !self.context.world.entity_lists().npcs.is_empty();
        self.mechanisms[place].is_worked_from_afar =
            starts_on(Activation::SHOT) || starts_on(Activation::NEAR) && has_npcs && !keys.is_locked;
        if !travel.start.is_empty() {
            self.add_target(place, Encounter::Meets, travel.swept.grown(TOUCH_DISTANCE), None);
            if starts_on(Activation::NEAR) {
                self.add_volume(place, travel.swept.grown(OPEN_REACH));
            } else if starts_on(Activation::TOUCH | Activation::RIDE) {
                self.add_volume(place, travel.start.grown(TOUCH_DISTANCE));
            }
            if starts_on(Activation::USE) {
                let target = travel.start.grown(AIM_MARGIN);
                self.add_target(place, Encounter::Works, travel.start.grown(USE_REACH), Some(target));
            }
        }
        self.course.obstacles.push(travel.faces.clone());
        Role::Mover {
            keys,
            kind: self.context.level.movers[index].role,
            obstacle: self.course.obstacles.len() - 1,
            aid: travel.platform.map(|platform| self.add_aid(platform)),
            nodes: travel.nodes.iter().filter_map(|node| self.wiring.place_of(*node)).collect(),
        }
    }

    /// Joins the movers of one `link`, and the locked ones of one name, since a key frees all of those.
    fn group_movers(&mut self) {
        let mut firsts = FxHashMap::default();
        for place in 0..self.mechanisms.len() {
            let Role::Mover { keys, .. } = self.mechanisms[place].role else { continue };
            self.groups.insert(place, vec![place]);
            let has_lock = |object: &WiredObject| {
                self.wiring.mover_of(object.id).is_some_and(|index| self.wiring.movers()[index].keys.key.is_some())
            };
            let is_freed = firsts.contains_key(&("name", &*keys.name)) || self.wiring.named(&keys.name).any(has_lock);
            let name = Some(("name", &*keys.name)).filter(|_| is_freed);
            for label in name.into_iter().chain(keys.link.as_deref().map(|link| ("link", link))) {
                let first = *firsts.entry(label).or_insert(place);
                let (a, b) = (self.mechanisms[first].group, self.mechanisms[place].group);
                if a != b {
                    let joining = self.groups.remove(&a.max(b)).unwrap_or_default();
                    joining.iter().for_each(|member| self.mechanisms[*member].group = a.min(b));
                    self.groups.entry(a.min(b)).or_default().extend(joining);
                }
            }
        }
    }

    /// Where the feet may be once they are put somewhere: there, or where the spawn rule moves them.
    pub fn arrival(&self, feet: DVec3) -> [DVec3; 2] {
        let settled = settle(self.context.world, feet);
        let is_over_mover = self.context.travels_through(Aabb::of([feet, settled.feet])).next().is_some();
        match (settled.was_lifted, is_over_mover) {
            (true, _) => [settled.feet; 2],
            (false, true) => [feet; 2],
            (false, false) => [feet, settled.feet],
        }
    }
}
