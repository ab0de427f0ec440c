//! Every statement that can be placed: what to call it, how it shows, and what a new one starts as.

use anyhow::Result;
use glam::DVec3;
use lucide_icons::Icon;
use ozone_engine::{
    document::{ArgId, Kind, LineWriter, Statement},
    geometry::Aabb,
    sim::Body,
};

use super::{CORNERS, FLOOR_NORMAL_Z, POSITION, transform::Transform};

pub const DEFAULT_TEXTURE: &str = "GameData/Tex/Base/stone.png";
pub const BODY: DVec3 = Body::PLAYER_SIZE;

pub struct KindInfo {
    pub title: &'static str,
    pub icon: Icon,
    pub colour: [u8; 3],
    pub hint: &'static str,
    /// A new one, as it stands on a floor at the origin.
    template: &'static str,
}

#[rustfmt::skip]
pub fn about(kind: Kind) -> KindInfo {
    const GREY: [u8; 3] = [176, 184, 198];
    const YELLOW: [u8; 3] = [255, 222, 130];
    const TEAL: [u8; 3] = [110, 214, 200];
    // Orange is the selection's.
    const LIME: [u8; 3] = [176, 232, 70];
    const VIOLET: [u8; 3] = [200, 150, 255];
    let info = |title, icon, colour, hint, template| KindInfo { title, icon, colour, hint, template };
    match kind {
        Kind::Box => info("Box", Icon::Box, GREY, "", ""),
        Kind::Cylinder => info("Cylinder", Icon::Cylinder, GREY, "", ""),
        Kind::Sphere => info("Sphere", Icon::Globe, GREY, "", ""),
        Kind::Pyramid => info("Pyramid", Icon::Pyramid, GREY, "", ""),
        Kind::Plane => info("Plane", Icon::Square, GREY, "", ""),
        Kind::Hull => info("Hull", Icon::Gem, GREY, "", ""),
        Kind::Skybox => info("Skybox", Icon::Cloud, GREY, "A painted cube around the level", "skybox GameData/Tex/Sky/evening_side.png 0 0 0 512"),
        Kind::Heightmap => info("Terrain", Icon::Mountain, [140, 200, 120], "Ground shaped by a grey image", "heightmap GameData/Tex/Terrain/valley.png GameData/Tex/Base/grass.png 0 0 0 1 100 16 100"),
        Kind::TerrainPatch => info("Terrain patch", Icon::Mountain, [140, 200, 120], "", ""),
        Kind::PlayerStart => info("Player start", Icon::PersonStanding, [110, 226, 130], "Where the game begins", "playerstart 0 0 0 0"),
        Kind::Pickup => info("Pickup", Icon::Gift, [120, 190, 255], "Health, ammunition, a key or a weapon", "pickup HealthVial 0 0 0.5"),
        Kind::Npc => info("Enemy", Icon::Skull, [255, 110, 100], "An NPC that patrols and attacks", "npc Walker 0 0 0"),
        Kind::PointLight => info("Point light", Icon::Lightbulb, YELLOW, "Shines all around", "light point 0 0 2.5 255 228 190 1.2 16"),
        Kind::SpotLight => info("Spot light", Icon::Flashlight, YELLOW, "Shines in a cone", "light spot 0 0 4 0 0 0 255 244 220 2 16 0.9 0.8"),
        Kind::DirectionalLight => info("Sun", Icon::Sun, YELLOW, "Shines from where it is toward the origin", "light directional 0 0 12 255 240 214 0.8"),
        Kind::Zone => info("Zone", Icon::SquareDashed, TEAL, "Water, a ladder, gravity, sound or fog within a box", "zone water -2 -2 0 2 2 4 name=zone1"),
        Kind::Portal => info("Exit", Icon::LogOut, VIOLET, "A portal to another world", "portal Courtyard -1 -1 0 1 1 4 3 16 0"),
        Kind::Trigger => info("Trigger", Icon::Zap, LIME, "Fires, or runs a script, when the player enters", "trigger - -2 -2 0 2 2 4"),
        Kind::StaticMesh => info("Model", Icon::TreePine, GREY, "A model. Tick `solid` to make it stop bodies and shots", "Mesh.Static GameData/Models/pine.obj 0 0 0 0"),
        Kind::SkeletalMesh => info("Animated model", Icon::Bone, GREY, "A model with a skeleton", "Mesh.Skeletal GameData/Models/Npc/Brute.glb 0 0 0 0"),
        Kind::ParticleEmitter => info("Particles", Icon::Sparkles, LIME, "Fire, smoke or sparks", "ParticleEmitter fire 0 0 0.5 dirY=0 dirZ=1"),
        Kind::PathNode => info("Path node", Icon::Waypoints, [255, 150, 200], "A patrol point; each new one follows the selected one", "PathNode node1 0 0 0.5"),
        Kind::WindZone => info("Wind", Icon::Wind, TEAL, "Sways the models in a box", "WindZone -4 -4 0 4 4 8 1 0 0 1"),
        Kind::AudioEmitter => info("Sound emitter", Icon::Volume2, TEAL, "Marks a source of sound or music", "emitter sound 0 0 1"),
        Kind::Door => info("Door", Icon::DoorClosed, [150, 170, 230], "A model that slides open, perhaps with a key", "door GameData/Models/door.glb 0 0 0 0"),
        Kind::Mover => info("Mover", Icon::Move3d, [150, 170, 230], "Moves the brushes and models that are its parts", "mover mover1 0 0 1"),
        Kind::Relay => info("Relay", Icon::Split, LIME, "Passes a signal on, later or after a count, or shows a message", "relay relay1 0 0 1"),
        Kind::Objective => info("Objective", Icon::Flag, LIME, "A goal that signals complete", "objective objective1 0 0 1 title=\"Find the exit\""),
        Kind::Teleporter => info("Teleporter", Icon::Orbit, VIOLET, "Sends bodies to a destination", "teleporter destination1 -1 -1 0 1 1 4"),
        Kind::Destination => info("Destination", Icon::MapPin, VIOLET, "Where a teleporter's travellers arrive", "destination destination1 0 0 0 0"),
        Kind::Push => info("Jump pad", Icon::ChevronsUp, [110, 226, 130], "Throws bodies, or blows them along", "push -1 -1 0 1 1 0.5 0 0 18"),
        Kind::Hurt => info("Hurting volume", Icon::Flame, [255, 110, 100], "Hurts the bodies inside it", "hurt -2 -2 0 2 2 1 5"),
        Kind::Shooter => info("Shooting trap", Icon::Crosshair, [255, 110, 100], "Shoots when signalled, or again and again", "shooter 0 0 1.5 0 -1 0 repeat=1"),
        Kind::Prefab => info("Prefab", Icon::Package, TEAL, "", ""),
        Kind::End => info("End of a prefab", Icon::Package, TEAL, "", ""),
        Kind::Instance => info("Instance", Icon::Component, TEAL, "A linked copy of a prefab", "instance torch 0 0 0"),
        Kind::LevelInfo => info("Level rules", Icon::Settings2, GREY, "The sky and the rules of the game", "levelinfo 0 8 5 0 10 50 0"),
        Kind::Weather => info("Weather", Icon::CloudSnow, GREY, "Snow or rain around the player", "particles snow 80 1 255 255 255 0 0"),
    }
}

/// Whether the Place menu has it. Brushes are drawn, and prefabs have a browser.
pub fn is_placeable(kind: Kind) -> bool {
    !kind.is_brush() && !matches!(kind, Kind::Prefab | Kind::End | Kind::Instance | Kind::TerrainPatch)
}

pub fn is_volume(kind: Kind) -> bool {
    kind.schema().arg(CORNERS[0][0]).is_some()
}

/// Whether it belongs on the ground, so that dragging it in 3D slides it over what is under the pointer.
pub fn stands(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, PlayerStart | Npc | Pickup | PathNode | StaticMesh | SkeletalMesh | Door | Destination)
}

/// How far above the ground one that stands has its position.
pub fn lift(kind: Kind) -> f64 {
    template(kind).map_or(0.0, |line| line.statement().number(ArgId::Z))
}

pub fn template(kind: Kind) -> Result<LineWriter> {
    Ok(LineWriter::edit(about(kind).template)?)
}

/// A file's name without its folders and extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Its name, or else what it is.
pub fn label(statement: &Statement) -> String {
    let given =
        |key: ArgId| statement.schema.arg(key).map(|_| statement.text(key)).filter(|text| !["", "-"].contains(text));
    let name = [ArgId::Name, ArgId::Id, ArgId::Type, ArgId::Def, ArgId::World, ArgId::Kind, ArgId::Prefab]
        .into_iter()
        .find_map(given);
    name.or(given(ArgId::Path).map(stem)).unwrap_or(about(statement.kind()).title).to_owned()
}

/// Something to place: a kind of statement, and the type or model that it names first.
#[derive(Clone, Debug, PartialEq)]
pub struct EntityPreset {
    pub kind: Kind,
    pub name: Option<String>,
}

impl EntityPreset {
    pub fn named(kind: Kind, name: &str) -> Self {
        Self { kind, name: Some(name.to_owned()) }
    }

    pub fn title(&self) -> &str {
        self.name.as_deref().map_or(about(self.kind).title, stem)
    }

    /// Its line, resting against a surface with that normal.
    pub fn at(&self, point: DVec3, normal: DVec3) -> Result<LineWriter> {
        let mut line = template(self.kind)?;
        if let (Some(name), Some(first)) = (&self.name, self.kind.schema().args().next()) {
            line.set_text(first.id, name)?;
        }
        if self.kind == Kind::Instance {
            // On a wall, its +Y points out.
            let yaw = normal.x.atan2(normal.y).to_degrees().round().rem_euclid(360.0);
            if normal.z == 0.0 && yaw != 0.0 {
                line.set_number(ArgId::Yaw, yaw)?;
            }
            Transform::Move(point).apply(&mut line)?;
            return Ok(line);
        }
        let statement = line.statement();
        let body = match self.kind {
            kind if kind.is_body() => Aabb::around(DVec3::Z * BODY.z / 2.0, BODY / 2.0),
            kind if is_volume(kind) => Aabb::of(statement.corners()),
            kind if kind.schema().arg(POSITION[0]).is_some() => Aabb::around(statement.position(), DVec3::ONE),
            _ => return Ok(line),
        };
        let axis = DVec3::AXES[normal.abs().max_position()];
        let clear = axis * normal.signum() * body.size() / 2.0 - body.centre();
        Transform::Move(if normal.z > FLOOR_NORMAL_Z { point } else { point + clear }).apply(&mut line)?;
        Ok(line)
    }
}
