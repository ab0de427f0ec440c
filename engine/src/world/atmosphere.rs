//! Fog, ambient light and the sky: what zones and their scripts make of them.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::{Fog, World, Zone, ZoneKind};
use crate::{
    assets::Image,
    geometry::Aabb,
    script::{Definition, ScriptAction},
};

/// The air around a viewer.
#[derive(Clone, Debug, PartialEq)]
pub struct Atmosphere {
    pub fog: Fog,
    pub ambient: Vec3,
    /// The images of the top and of the sides or, if it scrolls, of the back and the front.
    pub sky: Option<[Arc<Image>; 2]>,
    pub is_sky_scrolling: bool,
    pub is_in_sky_zone: bool,
}

impl Atmosphere {
    /// How much of the ambient light a surface in the open gets.
    pub const AMBIENT_SHARE: f32 = 0.33;
}

impl Default for Atmosphere {
    fn default() -> Self {
        let fog = Fog { colour: Vec3::new(0.7, 0.7, 0.8), density: 1.0, start: 10.0, end: 100.0 };
        Self { fog, ambient: Vec3::splat(0.1), sky: None, is_sky_scrolling: false, is_in_sky_zone: false }
    }
}

/// For a definition that gives a fog's colour alone.
const SCRIPTED_FOG_DENSITY: f32 = 0.3;

/// A definition's name, and the path of an image as it writes it. Saves store it as a pair, as they do a fog's colour
/// and density.
type SkyName = (String, String);

/// The fog, ambient light and sky that scripts have set so far.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct AtmosphereState {
    fog: Option<(Vec3, f32)>,
    /// What `restore_fog` goes back to.
    first_fog: Option<(Vec3, f32)>,
    ambient: Option<Vec3>,
    sky: Option<SkyName>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sky_side: Option<SkyName>,
    /// The sky of a level that names none.
    fallback_sky: Option<SkyName>,
}

impl AtmosphereState {
    /// As it is for someone who came from outside, through each sky zone around the point.
    pub fn arriving_at(world: &World, eye: DVec3) -> Self {
        let mut zones: Vec<&Zone> = world.sky_zones_at(eye).collect();
        zones.reverse();
        zones.sort_by(|a, b| b.bounds.volume().total_cmp(&a.bounds.volume()));
        let mut state = Self::default();
        zones.into_iter().for_each(|zone| state.enter(world, &zone.name, |_| {}));
        state
    }

    /// Runs a zone's script. `show` gets the text that it has for the player.
    pub fn enter(&mut self, world: &World, zone: &str, show: impl FnMut(&str)) {
        let Some(definition) = world.assets.scripts().get(zone) else { return };
        self.take_keys(definition);
        self.run(definition, "on_enter", show);
    }

    /// What a zone's definition sets before its hook runs.
    pub fn take_keys(&mut self, definition: &Definition) {
        if let Some(colour) = definition.colour("fog_color") {
            self.set_fog(colour, definition.number("fog_density").unwrap_or(SCRIPTED_FOG_DENSITY));
        }
        self.ambient = definition.colour("ambient_light").or(self.ambient);
        if let Some(path) = definition.text("skybox") {
            self.fallback_sky = Some((definition.name.clone(), path.to_owned()));
        }
    }

    pub fn exit(&mut self, world: &World, zone: &str, show: impl FnMut(&str)) {
        if let Some(definition) = world.assets.scripts().get(zone) {
            self.run(definition, "on_exit", show);
        }
    }

    /// With the numbers of the zones that touch `body` laid over it, the smallest on top.
    pub fn atmosphere(&self, world: &World, eye: DVec3, body: Aabb) -> Atmosphere {
        let default = Atmosphere::default();
        let level = &world.entity_lists.level;
        // Under the original's rules, wading is enough to see the water's fog.
        let is_seen_from_within = |zone: &Zone| zone.kind == ZoneKind::Water && level.rules.is_some();
        let counts = |zone: &&Zone| {
            if is_seen_from_within(zone) { zone.bounds.contains(eye) } else { zone.bounds.touches(&body) }
        };
        let zones = || world.entity_lists.zones.iter().filter(counts);
        let scripted = self.fog.map(|(colour, density)| Fog { colour, density, ..default.fog });
        let named = |name: &Option<SkyName>| name.as_ref().and_then(|name| sky_image(world, name));
        let scripted_sky = named(&self.sky);
        let layers = level.sky_layers.clone().filter(|_| scripted_sky.is_none());
        let cap = scripted_sky.or(level.sky_cap.clone()).or(world.folder_sky.clone());
        let cap = cap.or_else(|| named(&self.fallback_sky));
        let side = named(&self.sky_side).or(level.sky_side.clone());
        Atmosphere {
            fog: Zone::smallest(zones().filter(|zone| zone.fog.is_some()))
                .and_then(|z| z.fog)
                .or(scripted)
                .unwrap_or(default.fog),
            ambient: Zone::smallest(zones().filter(|zone| zone.ambient.is_some()))
                .and_then(|zone| zone.ambient)
                .or(self.ambient)
                .unwrap_or(default.ambient),
            is_sky_scrolling: layers.is_some(),
            sky: layers.or_else(|| cap.map(|cap| Image::sky([cap.clone(), side.unwrap_or(cap)]))),
            is_in_sky_zone: world.sky_zones_at(eye).next().is_some(),
        }
    }

    fn set_fog(&mut self, colour: Vec3, density: f32) {
        self.fog = Some((colour, density.max(0.0)));
        self.first_fog = self.first_fog.or(self.fog);
    }

    /// The definitions whose images it uses.
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.sky.iter().chain(&self.sky_side).chain(&self.fallback_sky).map(|(script, _)| script.as_str())
    }

    /// Carries out an atmosphere command, and ignores any other.
    pub fn apply(&mut self, definition: &Definition, action: &ScriptAction) {
        match action {
            ScriptAction::SetFog { colour, density } => self.set_fog(*colour, *density),
            ScriptAction::SetAmbient(colour) => self.ambient = Some(colour.max(Vec3::ZERO)),
            ScriptAction::SetSkybox(path) => self.sky = Some((definition.name.clone(), path.clone())),
            ScriptAction::SetSkySide(path) => self.sky_side = Some((definition.name.clone(), path.clone())),
            ScriptAction::RestoreFog => self.fog = self.first_fog,
            ScriptAction::RestoreAmbient => self.ambient = None,
            ScriptAction::RestoreSkybox => (self.sky, self.sky_side) = (None, None),
            _ => {}
        }
    }

    fn run(&mut self, definition: &Definition, hook: &str, mut show: impl FnMut(&str)) {
        for statement in definition.hook(hook).unwrap_or_default() {
            match &statement.action {
                ScriptAction::Say(text) | ScriptAction::Msg(text) => show(text),
                ScriptAction::Stop => return,
                action => self.apply(definition, action),
            }
        }
    }
}

/// A script's paths start from its own folder.
fn sky_image(world: &World, (script, path): &SkyName) -> Option<Arc<Image>> {
    Some(world.assets.image_beside(world.assets.scripts().file_of(script)?, path))
}

impl World {
    pub fn is_water_at(&self, point: DVec3) -> bool {
        self.entity_lists.zones.iter().any(|zone| zone.kind == ZoneKind::Water && zone.bounds.contains(point))
    }

    pub fn sky_zones_at(&self, eye: DVec3) -> impl Iterator<Item = &Zone> {
        self.entity_lists.zones.iter().filter(move |zone| zone.kind == ZoneKind::Sky && zone.bounds.contains(eye))
    }

    /// The air at a point, entry scripts included, for a camera that no simulation moves.
    pub fn atmosphere_at(&self, eye: DVec3) -> Atmosphere {
        let mut state = AtmosphereState::arriving_at(self, eye);
        let own = Zone::smallest(self.entity_lists.zones.iter().filter(|zone| zone.bounds.contains(eye)));
        if let Some(zone) = own.filter(|zone| ![ZoneKind::Sky, ZoneKind::Sound].contains(&zone.kind)) {
            state.enter(self, &zone.name, |_| {});
        }
        state.atmosphere(self, eye, Aabb::of([eye]))
    }
}
