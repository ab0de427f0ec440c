//! Our movers as Quake's doors, buttons, plats, trains and walls.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::{
    classes,
    text::{EntityText, spaced},
    wires::{WireWriter, set_skills},
};
use crate::{
    document::Kind,
    export::{ExportNote, ExportSummary},
    geometry::Aabb,
    quake::{
        ClassRow, USUAL_CRUSH,
        angles::{MapAxes, angles_along},
        extent_along, least_corner,
        spawnflags::*,
        units::{self, UNITS},
    },
    world::{Activation, Motion, MoverKeys, MoverSpec, ObjectId, Outputs, WiredObject, World},
};

/// Of the trigger on a lift.
pub const RIDER_HEIGHT: f64 = 8.0 / UNITS;
/// How far the trigger that opens a named door reaches from it.
const DOOR_REACH: f64 = 2.5;
/// The trigger that takes the shots at a wall is this much larger.
const SHOT_MARGIN: f64 = 1.0 / UNITS;

pub struct MoverWriter<'w, 'a> {
    pub world: &'a World,
    pub wires: &'w mut WireWriter<'a>,
    pub summary: &'w mut ExportSummary,
}

pub struct ExportedMover {
    pub entity: EntityText,
    /// It starts or breaks the mover, where Quake's class cannot do that by itself.
    pub trigger: Option<(EntityText, Aabb)>,
}

/// Of the parts that the map gets, by which Quake measures its travel. A mesh that is not solid is left out.
fn bounds_of(world: &World, mover: &MoverSpec) -> Aabb {
    world.mover_bounds(mover, mover.has_solid_props)
}

/// Quake has boxes that explode, and nothing else that does.
pub fn is_explosive_box(keys: &MoverKeys) -> bool {
    keys.blast.is_some() && keys.motion == Motion::Still
}

/// How far each node of a mover's path must move, as a train puts its least corner there and not its pivot.
pub fn path_offsets(world: &World) -> FxHashMap<ObjectId, DVec3> {
    let mut offsets = FxHashMap::default();
    for mover in world.wiring().movers() {
        let Motion::Follow { first_node } = &mover.keys.motion else { continue };
        let offset = least_corner(bounds_of(world, mover)) - mover.pivot;
        for node in std::iter::successors(world.path_node(first_node), |node| world.node_after(node)) {
            if offsets.contains_key(&node.id) {
                break;
            }
            offsets.insert(node.id, offset);
        }
    }
    offsets
}

impl MoverWriter<'_, '_> {
    /// `kept_class` is the one that it was imported from.
    pub fn write(&mut self, mover: &MoverSpec, object: &WiredObject, kept_class: &str) -> ExportedMover {
        let (keys, bounds) = (&mover.keys, bounds_of(self.world, mover));
        let is_pressed = keys.activation.intersects(Activation::USE | Activation::TOUCH) && !object.outputs.is_empty();
        let is_plain = !keys.is_locked && !keys.toggles && !keys.starts_open;
        let rise = DVec3::Z * bounds.size().z;
        let mut written = match &keys.motion {
            _ if is_explosive_box(keys) => self.explosive_box(object, bounds, kept_class),
            Motion::Follow { first_node } => self.train(keys, object, first_node),
            Motion::Slide { travel, via: Some(via) } => self.secret_door(keys, object, [*via, *travel - *via], bounds),
            Motion::Slide { travel, .. } if self.is_plat(keys, object, *travel) => self.plat(keys, object, -travel.z),
            Motion::Slide { .. } | Motion::Still if is_plain && (is_pressed || kept_class == "func_button") => {
                self.button(keys, object, bounds)
            }
            Motion::Slide { travel, .. } => self.door(keys, object, *travel, bounds),
            Motion::Still if !keys.activation.is_empty() => self.button(keys, object, bounds),
            Motion::Swing { .. } => {
                self.summary.note(ExportNote::Simplified, "swinging mover (it rises)");
                self.door(keys, object, rise, bounds)
            }
            Motion::Spin { .. } | Motion::Still => self.wall(mover, object, bounds),
        };
        if keys.crush > 0.0 {
            written.entity.set_number("dmg", keys.crush.into(), USUAL_CRUSH);
        }
        set_skills(&mut written.entity, object);
        written.trigger.iter_mut().for_each(|(trigger, _)| set_skills(trigger, object));
        written
    }

    /// The id of a `mover` is no reason for a name, unless something uses it.
    fn needs_name(&self, object: &WiredObject) -> bool {
        self.wires.is_mentioned(object) || self.wires.is_from_map && object.names.len() > 1
    }

    fn named(&mut self, mut entity: EntityText, object: &WiredObject, is_named: bool) -> EntityText {
        if is_named || self.needs_name(object) {
            self.wires.set_name(&mut entity, object);
            if object.name().is_none() {
                let place = self.wires.wiring.place_of(object.id).unwrap_or_default();
                entity.set("targetname", self.wires.unused(format!("mover{}", place + 1)));
            }
        }
        entity
    }

    fn door(&mut self, keys: &MoverKeys, object: &WiredObject, travel: DVec3, bounds: Aabb) -> ExportedMover {
        let mut door = sliding("func_door", keys, travel, bounds, [8.0, 100.0, 3.0]);
        let is_gold = |key: &String| ClassRow::giving(Kind::Pickup, key).is_some_and(|row| row.class == "item_key2");
        if let Some(key) = &keys.key {
            door.set_flag(if is_gold(key) { DOOR_GOLD_KEY } else { DOOR_SILVER_KEY }, true);
        }
        door.set_flag(DOOR_STARTS_OPEN, keys.starts_open);
        door.set_flag(DOOR_TOGGLES, keys.toggles);
        door.set_number("sounds", (!keys.is_silent).into(), 0.0);
        door.set_text("message", keys.locked_message.as_deref());
        self.wires.set_outputs(&mut door, &object.outputs);
        if keys.key.is_some() {
            return self.named(door, object, false).into();
        }
        // In Quake a door with a name opens for nothing else, and nor does one that touches it.
        let is_led = keys.link.is_some() && object.kind == Kind::Mover && object.names.len() == 1;
        let waits = keys.is_locked || keys.activation == Activation::RIDE || keys.activation.is_empty() && !is_led;
        let door = self.named(door, object, waits);
        let field = match keys.activation - Activation::SHOT {
            _ if keys.is_locked => None,
            Activation::RIDE => {
                Some(Aabb { min: bounds.min.with_z(bounds.max.z), max: bounds.max + DVec3::Z * RIDER_HEIGHT })
            }
            starters => (!starters.is_empty()).then(|| bounds.grown(DOOR_REACH)),
        };
        let trigger = door.get("targetname").map(|name| EntityText::new("trigger_multiple").with("target", name));
        ExportedMover { entity: door, trigger: trigger.zip(field) }
    }

    fn button(&mut self, keys: &MoverKeys, object: &WiredObject, bounds: Aabb) -> ExportedMover {
        let mut button = sliding("func_button", keys, keys.travel(), bounds, [4.0, 40.0, 1.0]);
        self.wires.set_outputs(&mut button, &object.outputs);
        self.named(button, object, false).into()
    }

    /// Any other lift is a door, since a plat is built where it ends up, and waits if it has a name.
    fn is_plat(&self, keys: &MoverKeys, object: &WiredObject, travel: DVec3) -> bool {
        let is_lowered = keys.starts_open && travel.z < 0.0 && travel == DVec3::Z * travel.z;
        is_lowered && keys.activation == Activation::RIDE && (keys.is_held || !self.wires.is_mentioned(object))
    }

    fn plat(&mut self, keys: &MoverKeys, object: &WiredObject, height: f64) -> ExportedMover {
        let mut plat = EntityText::new("func_plat").with("height", units::rounded(height * UNITS, 3));
        plat.set_number("speed", keys.speed * UNITS, 150.0);
        if keys.is_held { self.named(plat, object, true).into() } else { plat.into() }
    }

    fn train(&mut self, keys: &MoverKeys, object: &WiredObject, first_node: &str) -> ExportedMover {
        let mut train = EntityText::new("func_train").with("target", first_node);
        train.set_number("speed", keys.speed * UNITS, 100.0);
        train.set_number("sounds", (!keys.is_silent).into(), 0.0);
        if keys.starts_running { train.into() } else { self.named(train, object, true).into() }
    }

    fn secret_door(
        &mut self,
        keys: &MoverKeys,
        object: &WiredObject,
        stages: [DVec3; 2],
        bounds: Aabb,
    ) -> ExportedMover {
        let [aside, along] = stages;
        let level = angles_along(along);
        let axes = MapAxes::new(level);
        let (right, up) = (aside.dot(axes.right), aside.dot(axes.up));
        if aside.normalize().dot(axes.forward).abs() > 1e-3 {
            self.summary.note(ExportNote::Simplified, "mover with two stages (at right angles)");
        }
        let is_left = right < -1e-6;
        let side = if is_left { -1.0 } else { 1.0 };
        let mut door = EntityText::new("func_door_secret");
        door.set_angles(level.with_z(libm::atan2(-up * side, right * side).to_degrees()));
        door.set_flag(SECRET_DOOR_LEFT, is_left);
        door.set("t_width", units::rounded(libm::hypot(right, up) * UNITS, 3));
        door.set_number(
            "t_length",
            along.length() * UNITS,
            units::rounded(extent_along(axes.forward, bounds) * UNITS, 4),
        );
        door.set_number("speed", keys.speed * UNITS, 50.0);
        door.set_number("wait", keys.wait.unwrap_or(5.0), 5.0);
        door.set_flag(SECRET_DOOR_ONCE, keys.wait.is_none());
        door.set_text("message", keys.locked_message.as_deref());
        self.wires.set_outputs(&mut door, &object.outputs);
        // A shot is the only way in which a player can open one.
        let mut door = self.named(door, object, keys.activation.is_empty());
        door.set_flag(SECRET_DOOR_SHOOTABLE, !keys.activation.is_empty() && door.get("targetname").is_some());
        door.into()
    }

    fn wall(&mut self, mover: &MoverSpec, object: &WiredObject, bounds: Aabb) -> ExportedMover {
        if mover.keys.motion != Motion::Still {
            self.summary.note(ExportNote::Simplified, "spinning mover (it stands)");
        }
        let first = mover.brushes.first().and_then(|id| self.world.brush(*id));
        let own = first.and_then(|brush| classes::of_brush(brush, false));
        let wall = own.filter(|own| !own.class().starts_with("func_detail")).unwrap_or(EntityText::new("func_wall"));
        let wall = self.named(wall, object, mover.keys.breaks());
        let breaker = mover.keys.health.zip(wall.get("targetname")).map(|(health, name)| {
            let mut trigger = EntityText::new("trigger_once").with("health", health);
            let removes = [name.to_owned()].into_iter().chain(object.outputs.removes.clone()).collect();
            self.wires.set_outputs(&mut trigger, &Outputs { removes, ..object.outputs.clone() });
            (trigger, bounds.grown(SHOT_MARGIN))
        });
        ExportedMover { entity: wall, trigger: breaker }
    }

    fn explosive_box(&mut self, object: &WiredObject, bounds: Aabb, kept_class: &str) -> ExportedMover {
        let class = if kept_class.starts_with("misc_explobox") { kept_class } else { "misc_explobox" };
        let row = ClassRow::named(class, 0).or(ClassRow::named("misc_explobox", 0)).expect("the table has it");
        let origin = spaced(row.origin_for(bounds.centre().with_z(bounds.min.z)), 3);
        self.named(EntityText::new(&row.class).with("origin", origin), object, false).into()
    }
}

impl From<EntityText> for ExportedMover {
    fn from(entity: EntityText) -> Self {
        Self { entity, trigger: None }
    }
}

/// `defaults` are the class's lip, speed and wait.
fn sliding(class: &str, keys: &MoverKeys, travel: DVec3, bounds: Aabb, defaults: [f64; 3]) -> EntityText {
    let [usual_lip, usual_speed, usual_wait] = defaults;
    let direction = travel.normalize_or(DVec3::Z);
    let mut entity = EntityText::new(class);
    entity.set_direction(direction);
    let lip = units::rounded((extent_along(direction, bounds) - travel.length()) * UNITS, 3);
    // Zero would mean the default.
    entity.set_number("lip", if lip == 0.0 { 0.001 } else { lip }, usual_lip);
    entity.set_number("speed", keys.speed * UNITS, usual_speed);
    entity.set_number("wait", keys.wait.unwrap_or(-1.0), usual_wait);
    if keys.activation.contains(Activation::SHOT) {
        entity.set("health", keys.health.unwrap_or(1.0));
    }
    entity
}
