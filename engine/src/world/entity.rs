//! Everything in a world that is not a brush.

use std::sync::Arc;

use glam::DVec3;

use super::{Emitter, Light, Prop, Terrain, WindZone, Zone, surface::unsupported_material};
use crate::{
    assets::{Assets, Image},
    document::{ArgId, Kind, LineId, Statement},
    geometry::Aabb,
    problem::Fault,
    stamp::Stamp,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayerStart {
    pub feet: DVec3,
    pub yaw: f64,
}

/// The images that `levelinfo` gives the sky.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LevelSky {
    pub cap: Option<Arc<Image>>,
    pub side: Option<Arc<Image>>,
}

#[derive(Clone, Debug)]
pub enum Entity {
    Light(Light),
    Zone(Zone),
    Prop(Prop),
    Terrain(Arc<Terrain>),
    Start(PlayerStart),
    Level(LevelSky),
    Emitter(Emitter),
    /// `None` is clear skies.
    Weather(Option<Emitter>),
    Wind(WindZone),
    /// A statement that nothing draws or simulates. The bounds are its box or its point, if it has either.
    Marker(Kind, Option<Aabb>),
}

impl Entity {
    pub(super) fn new(statement: &Statement, assets: &Assets, faults: &mut Vec<Fault>) -> Result<Self, Fault> {
        let mut image = |key| {
            let path = statement.text(key);
            (!path.is_empty()).then(|| assets.image(path).report(statement.span_of(key), faults))
        };
        Ok(match statement.kind() {
            Kind::PointLight | Kind::SpotLight | Kind::DirectionalLight => Self::Light(Light::new(statement, assets)),
            Kind::Zone => Self::Zone(Zone::new(statement, faults)),
            Kind::StaticMesh | Kind::SkeletalMesh => {
                let image = image(ArgId::Tex);
                faults.extend(statement.field(ArgId::Material).map(|field| unsupported_material(field.span.clone())));
                Self::Prop(Prop::placed_by(statement, image, assets, faults)?)
            }
            Kind::Heightmap => Self::Terrain(Arc::new(Terrain::new(statement, image(ArgId::Texture), assets, faults)?)),
            Kind::PlayerStart => Self::Start(PlayerStart { feet: statement.position(), yaw: statement.number(ArgId::Yaw) }),
            Kind::LevelInfo => Self::Level(LevelSky { cap: image(ArgId::SkyCap), side: image(ArgId::SkySide) }),
            kind @ (Kind::Portal | Kind::Trigger) => Self::Marker(kind, Some(Aabb::of(statement.corners()))),
            Kind::ParticleEmitter => Self::Emitter(Emitter::new(statement, image(ArgId::Tex))),
            Kind::Weather => Self::Weather(Emitter::weather(statement)),
            Kind::WindZone => Self::Wind(WindZone::new(statement)),
            kind => Self::Marker(kind, Some(Aabb::of([statement.position()]))),
        })
    }

    /// What it takes up, which for a light or a start is a point.
    pub fn bounds(&self) -> Option<Aabb> {
        match self {
            Self::Light(light) => Some(Aabb::of([light.position])),
            Self::Zone(zone) => Some(zone.bounds),
            Self::Prop(prop) => Some(prop.bounds()),
            Self::Terrain(terrain) => Some(terrain.bounds()),
            Self::Start(start) => Some(Aabb::of([start.feet])),
            Self::Emitter(emitter) => Some(Aabb::of([emitter.position])),
            Self::Wind(wind) => Some(wind.bounds),
            Self::Level(_) | Self::Weather(_) => None,
            Self::Marker(_, bounds) => *bounds,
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
    pub props: Vec<(LineId, Prop)>,
    pub terrains: Vec<(LineId, Arc<Terrain>)>,
    /// The weather comes last.
    pub emitters: Vec<Emitter>,
    pub start: Option<PlayerStart>,
    pub sky: LevelSky,
}

impl EntityLists {
    pub(super) fn of<'a>(entities: impl IntoIterator<Item = (LineId, &'a Entity)>) -> Self {
        let (lights, zones, props, terrains, emitters, start, sky) = Default::default();
        let mut entity_lists = Self { stamp: Stamp::new(), lights, zones, props, terrains, emitters, start, sky };
        let (mut weather, mut winds) = (None, Vec::new());
        for (line, entity) in entities {
            match entity {
                Entity::Light(light) => entity_lists.lights.push(*light),
                Entity::Zone(zone) => entity_lists.zones.push(zone.clone()),
                Entity::Prop(prop) => entity_lists.props.push((line, prop.clone())),
                Entity::Terrain(terrain) => entity_lists.terrains.push((line, terrain.clone())),
                Entity::Emitter(emitter) => entity_lists.emitters.push(emitter.clone()),
                Entity::Weather(last) => weather = last.clone(),
                Entity::Wind(wind) => winds.push(*wind),
                Entity::Start(start) => _ = entity_lists.start.get_or_insert(*start),
                Entity::Level(sky) => entity_lists.sky = sky.clone(),
                Entity::Marker(..) => {}
            }
        }
        entity_lists.emitters.extend(weather);
        entity_lists.props.iter_mut().for_each(|(_, prop)| *prop = prop.clone().in_wind(&winds));
        Zone::name_the_unnamed(&mut entity_lists.zones);
        entity_lists
    }
}
