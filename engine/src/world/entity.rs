//! Everything in a world that is not a brush.

use std::sync::{Arc, OnceLock};

use glam::DVec3;

use super::{
    Door, Emitter, Light, NpcSpawn, ObjectId, PathNode, Physics, PickupSpawn, Portal, Prop, SoundEmitter, Terrain,
    TerrainPatch, Trigger, WindZone, Zone,
    devices::{Destination, HurtVolume, MoverRoot, PushVolume, Relay, Shooter, Teleporter, WiredObjective},
    light_settings::LightSettings,
    mover_keys::Dynamic,
    rule_set,
    surface::unsupported_material,
    zone::PhysicsKeys,
};
use crate::{
    assets::{Assets, Image},
    document::{ArgId, Kind, LineId, Statement},
    geometry::{Aabb, SpatialIndex},
    problem::Fault,
    script::Definition,
    stamp::Stamp,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayerStart {
    pub feet: DVec3,
    pub yaw: f64,
}

/// What `levelinfo` says of the whole level.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LevelInfo {
    pub sky_cap: Option<Arc<Image>>,
    pub sky_side: Option<Arc<Image>>,
    /// The back and the front of a sky that scrolls.
    pub sky_layers: Option<[Arc<Image>; 2]>,
    /// How long a dead player waits. `None` leaves it to the game.
    pub respawn_seconds: Option<f64>,
    /// `None` is the original engine's.
    pub rules: Option<Arc<Definition>>,
    pub light: LightSettings,
}

#[derive(Clone, Debug)]
pub enum Entity {
    Light(Light),
    Zone(Zone),
    Prop(Prop),
    Terrain(Arc<Terrain>),
    TerrainPatch(Arc<TerrainPatch>),
    Start(PlayerStart),
    Level(LevelInfo),
    Emitter(Emitter),
    /// `None` is clear skies.
    Weather(Option<Emitter>),
    Wind(WindZone),
    Npc(Arc<NpcSpawn>),
    Pickup(Arc<PickupSpawn>),
    Door(Arc<Door>),
    Trigger(Arc<Trigger>),
    Portal(Arc<Portal>),
    PathNode(Arc<PathNode>),
    Sound(Arc<SoundEmitter>),
    Mover(Arc<MoverRoot>),
    Relay(Arc<Relay>),
    Objective(Arc<WiredObjective>),
    Teleporter(Arc<Teleporter>),
    Destination(Arc<Destination>),
    Push(Arc<PushVolume>),
    Hurt(Arc<HurtVolume>),
    Shooter(Arc<Shooter>),
}

impl Entity {
    pub(super) fn new(
        id: ObjectId,
        statement: &Statement,
        assets: &Assets,
        faults: &mut Vec<Fault>,
    ) -> Result<Self, Fault> {
        let mut image = |key: ArgId| {
            let path = statement.text(key);
            (!path.is_empty()).then(|| assets.image(path).report(statement.span_of(key), faults))
        };
        Ok(match statement.kind() {
            Kind::PointLight | Kind::SpotLight | Kind::DirectionalLight => {
                Self::Light(Light::new(statement, assets, faults))
            }
            Kind::Zone => Self::Zone(Zone::new(statement, faults)),
            Kind::StaticMesh | Kind::SkeletalMesh => {
                let image = image(ArgId::Tex);
                faults.extend(statement.field(ArgId::Material).map(|field| unsupported_material(field.span.clone())));
                let prop = Prop::placed_by(statement, image, assets, faults)?;
                Self::Prop(if Dynamic::of(statement).is_some() { prop.of_mover(id) } else { prop })
            }
            Kind::Heightmap => Self::Terrain(Arc::new(Terrain::new(statement, assets, faults)?)),
            Kind::TerrainPatch => Self::TerrainPatch(Arc::new(TerrainPatch::new(statement)?)),
            Kind::PlayerStart => {
                Self::Start(PlayerStart { feet: statement.position(), yaw: statement.number(ArgId::Yaw) })
            }
            Kind::LevelInfo => Self::Level(LevelInfo {
                sky_cap: image(ArgId::SkyCap),
                sky_side: image(ArgId::SkySide),
                sky_layers: match [ArgId::SkyBack, ArgId::SkyFront].map(&mut image) {
                    [Some(back), Some(front)] => Some([back, front]),
                    [Some(only), None] | [None, Some(only)] => Some([only.clone(), only]),
                    [None, None] => None,
                },
                respawn_seconds: Some(statement.number(ArgId::Respawn)).filter(|seconds| *seconds > 0.0),
                rules: rule_set::read(statement, assets.scripts(), faults),
                light: LightSettings::new(statement),
            }),
            Kind::ParticleEmitter => Self::Emitter(Emitter::new(statement, image(ArgId::Tex))),
            Kind::Weather => Self::Weather(Emitter::weather(statement)),
            Kind::WindZone => Self::Wind(WindZone::new(statement)),
            Kind::Npc => Self::Npc(Arc::new(NpcSpawn::new(id, statement))),
            Kind::Pickup => Self::Pickup(Arc::new(PickupSpawn::new(id, statement))),
            Kind::Door => Self::Door(Arc::new(Door::new(id, statement))),
            Kind::Trigger => Self::Trigger(Arc::new(Trigger::new(id, statement))),
            Kind::Portal => Self::Portal(Arc::new(Portal::new(id, statement))),
            Kind::PathNode => Self::PathNode(Arc::new(PathNode::new(id, statement))),
            Kind::AudioEmitter => Self::Sound(Arc::new(SoundEmitter::new(id, statement))),
            Kind::Mover => Self::Mover(Arc::new(MoverRoot::new(id, statement))),
            Kind::Relay => Self::Relay(Arc::new(Relay::new(id, statement))),
            Kind::Objective => Self::Objective(Arc::new(WiredObjective::new(id, statement))),
            Kind::Teleporter => Self::Teleporter(Arc::new(Teleporter::new(id, statement))),
            Kind::Destination => Self::Destination(Arc::new(Destination::new(id, statement))),
            Kind::Push => Self::Push(Arc::new(PushVolume::new(id, statement))),
            Kind::Hurt => Self::Hurt(Arc::new(HurtVolume::new(id, statement))),
            Kind::Shooter => Self::Shooter(Arc::new(Shooter::new(id, statement))),
            Kind::Box | Kind::Cylinder | Kind::Sphere | Kind::Pyramid | Kind::Plane | Kind::Hull | Kind::Skybox => {
                unreachable!("these are read as brushes")
            }
            Kind::Prefab | Kind::End | Kind::Instance => unreachable!("these are expanded before they are read"),
        })
    }

    /// What it takes up, which for a light or a start is a point.
    pub fn bounds(&self) -> Option<Aabb> {
        match self {
            Self::Light(light) => Some(Aabb::of([light.position])),
            Self::Zone(zone) => Some(zone.bounds),
            Self::Prop(prop) => Some(prop.bounds()),
            Self::Terrain(terrain) => Some(terrain.bounds()),
            Self::TerrainPatch(_) => None,
            Self::Start(start) => Some(Aabb::of([start.feet])),
            Self::Emitter(emitter) => Some(Aabb::of([emitter.position])),
            Self::Wind(wind) => Some(wind.bounds),
            Self::Level(_) | Self::Weather(_) => None,
            Self::Npc(npc) => Some(Aabb::of([npc.feet])),
            Self::Pickup(pickup) => Some(Aabb::of([pickup.position])),
            Self::Door(door) => Some(Aabb::of([door.position])),
            Self::Trigger(trigger) => Some(trigger.bounds),
            Self::Portal(portal) => Some(portal.bounds),
            Self::PathNode(node) => Some(Aabb::of([node.position])),
            Self::Sound(sound) => Some(Aabb::of([sound.position])),
            Self::Mover(mover) => Some(Aabb::of([mover.position])),
            Self::Relay(relay) => Some(Aabb::of([relay.position])),
            Self::Objective(objective) => Some(Aabb::of([objective.position])),
            Self::Teleporter(teleporter) => Some(teleporter.bounds),
            Self::Destination(destination) => Some(Aabb::of([destination.feet])),
            Self::Push(push) => Some(push.bounds),
            Self::Hurt(hurt) => Some(hurt.bounds),
            Self::Shooter(shooter) => Some(Aabb::of([shooter.position])),
        }
    }
}

/// The entities by kind, each list in file order.
#[derive(Debug)]
pub struct EntityLists {
    pub stamp: Stamp,
    pub lights: Vec<Light>,
    /// Each has its name, given or automatic.
    pub zones: Vec<Zone>,
    /// The fixed ones.
    pub props: Vec<(LineId, Prop)>,
    /// Those that a mover draws, where they are written.
    pub dynamic_props: Vec<(LineId, Prop)>,
    pub terrains: Vec<(LineId, Arc<Terrain>)>,
    pub terrain_patches: Vec<(LineId, Arc<TerrainPatch>)>,
    /// The weather comes last.
    pub emitters: Vec<Emitter>,
    pub start: Option<PlayerStart>,
    pub level: LevelInfo,
    /// What holds outside every zone.
    pub physics: Physics,
    pub npcs: Vec<Arc<NpcSpawn>>,
    pub pickups: Vec<Arc<PickupSpawn>>,
    pub doors: Vec<Arc<Door>>,
    pub triggers: Vec<Arc<Trigger>>,
    pub portals: Vec<Arc<Portal>>,
    pub path_nodes: Vec<Arc<PathNode>>,
    pub sound_emitters: Vec<Arc<SoundEmitter>>,
    pub relays: Vec<Arc<Relay>>,
    pub objectives: Vec<Arc<WiredObjective>>,
    pub teleporters: Vec<Arc<Teleporter>>,
    pub destinations: Vec<Arc<Destination>>,
    pub pushes: Vec<Arc<PushVolume>>,
    pub hurts: Vec<Arc<HurtVolume>>,
    pub shooters: Vec<Arc<Shooter>>,
    /// By place in `props`. It is built when it is first searched.
    prop_index: OnceLock<SpatialIndex>,
    /// The same for the solid ones alone.
    solid_prop_index: OnceLock<SpatialIndex>,
}

impl EntityLists {
    pub(super) fn empty() -> Self {
        Self {
            stamp: Stamp::new(),
            lights: Vec::new(),
            zones: Vec::new(),
            props: Vec::new(),
            dynamic_props: Vec::new(),
            terrains: Vec::new(),
            terrain_patches: Vec::new(),
            emitters: Vec::new(),
            start: None,
            level: LevelInfo::default(),
            physics: Physics::default(),
            npcs: Vec::new(),
            pickups: Vec::new(),
            doors: Vec::new(),
            triggers: Vec::new(),
            portals: Vec::new(),
            path_nodes: Vec::new(),
            sound_emitters: Vec::new(),
            relays: Vec::new(),
            objectives: Vec::new(),
            teleporters: Vec::new(),
            destinations: Vec::new(),
            pushes: Vec::new(),
            hurts: Vec::new(),
            shooters: Vec::new(),
            prop_index: OnceLock::new(),
            solid_prop_index: OnceLock::new(),
        }
    }

    pub(super) fn of<'a>(entities: impl IntoIterator<Item = (LineId, &'a Entity)>) -> Self {
        let mut lists = Self::empty();
        let mut weather = None;
        let mut winds = Vec::new();
        for (line, entity) in entities {
            match entity {
                Entity::Light(light) => lists.lights.push(*light),
                Entity::Zone(zone) => lists.zones.push(zone.clone()),
                Entity::Prop(prop) if prop.mover_id().is_some() => lists.dynamic_props.push((line, prop.clone())),
                Entity::Prop(prop) => lists.props.push((line, prop.clone())),
                Entity::Terrain(terrain) => lists.terrains.push((line, terrain.clone())),
                Entity::TerrainPatch(patch) => lists.terrain_patches.push((line, patch.clone())),
                Entity::Emitter(emitter) => lists.emitters.push(emitter.clone()),
                Entity::Weather(last) => weather = last.clone(),
                Entity::Wind(wind) => winds.push(*wind),
                Entity::Start(start) => lists.start = lists.start.or(Some(*start)),
                Entity::Level(level) => lists.level = level.clone(),
                Entity::Npc(npc) => lists.npcs.push(npc.clone()),
                Entity::Pickup(pickup) => lists.pickups.push(pickup.clone()),
                Entity::Door(door) => lists.doors.push(door.clone()),
                Entity::Trigger(trigger) => lists.triggers.push(trigger.clone()),
                Entity::Portal(portal) => lists.portals.push(portal.clone()),
                Entity::PathNode(node) => lists.path_nodes.push(node.clone()),
                Entity::Sound(sound) => lists.sound_emitters.push(sound.clone()),
                Entity::Relay(relay) => lists.relays.push(relay.clone()),
                Entity::Objective(objective) => lists.objectives.push(objective.clone()),
                Entity::Teleporter(teleporter) => lists.teleporters.push(teleporter.clone()),
                Entity::Destination(destination) => lists.destinations.push(destination.clone()),
                Entity::Push(push) => lists.pushes.push(push.clone()),
                Entity::Hurt(hurt) => lists.hurts.push(hurt.clone()),
                Entity::Shooter(shooter) => lists.shooters.push(shooter.clone()),
                Entity::Mover(_) => {}
            }
        }
        lists.emitters.extend(weather);
        for (_, prop) in &mut lists.props {
            *prop = prop.clone().in_wind(&winds);
        }
        if let Some(rules) = &lists.level.rules {
            lists.physics = PhysicsKeys::default().under(Some(rules));
            lists.zones.iter_mut().for_each(|zone| zone.take_defaults_from(rules));
        }
        Zone::name_the_unnamed(&mut lists.zones);
        lists
    }

    /// The props whose bounds pass `test`, which every box around a passing one must pass too.
    pub fn props_matching(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = &(LineId, Prop)> {
        let build = || SpatialIndex::new(self.props.iter().map(|(_, prop)| prop.bounds()).enumerate());
        self.prop_index.get_or_init(build).matching(test).map(|at| &self.props[at])
    }

    /// The same for those that are solid.
    pub fn solid_props_matching(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = &(LineId, Prop)> {
        let solid = self.props.iter().enumerate().filter(|(_, (_, prop))| prop.is_solid());
        let build = || SpatialIndex::new(solid.map(|(at, (_, prop))| (at, prop.bounds())));
        self.solid_prop_index.get_or_init(build).matching(test).map(|at| &self.props[at])
    }

    /// The triangles of solid props that may touch a box. Either side of one stops a body.
    pub fn prop_triangles_near(&self, bounds: Aabb) -> impl Iterator<Item = [DVec3; 3]> {
        let props = self.solid_props_matching(move |other| other.touches(&bounds));
        props.flat_map(move |(_, prop)| prop.solid_triangles(bounds))
    }
}
