use std::{hash::BuildHasher, ops::Range, sync::Arc};

use glam::{DVec3, DVec4, Vec3};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{overlay_mesh::OverlayMesh, settings::RenderSettings, sprite::Sprite};
use crate::{
    assets::Image,
    camera::{Camera, Frustum, Lens},
    diagnostics::{Switches, System},
    document::LineId,
    geometry::Aabb,
    lighting::LightWait,
    world::{Atmosphere, Light, ObjectId, Pass, Prop, SwitchName},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shading {
    /// The game's picture.
    #[default]
    Lit,
    /// The light alone, on plain grey.
    Light,
    /// Textures without lights, fog or sky.
    Unlit,
    Wire,
}

/// What to draw of a world, and from where.
#[derive(Clone)]
pub struct View<'a> {
    pub camera: Camera,
    pub atmosphere: &'a Atmosphere,
    /// Drives flicker and panning.
    pub seconds: f64,
    pub switches: Switches,
    pub shading: Shading,
    pub settings: RenderSettings,
    /// Views that take turns each give their own number, so that each keeps its draw lists and shadow maps.
    pub pane: usize,
    /// Shows where there is no sky.
    pub background: Vec3,
    /// Brushes, props and heightmaps to leave out.
    pub hidden: Option<&'a FxHashSet<LineId>>,
    /// A wire pane of the editor draws them itself.
    pub shows_brushes: bool,
    /// Quantum brushes within it are not drawn.
    pub observer: Option<Frustum>,
    /// Things that are not in the document, each where it is to be drawn in this frame.
    pub movers: &'a [Prop],
    /// The [`Prop::mover_id`]s of what has left the game, and so lets light through.
    pub removed_movers: &'a [ObjectId],
    /// What the viewer holds. Walls never cut it, and it casts no shadow.
    pub held: &'a [Prop],
    /// Point lights of the moment. The first eight count, and they are cheapest from near to far.
    pub flashes: &'a [Light],
    /// The lights that have been switched, and whether they are now on.
    pub light_switches: &'a [(SwitchName, bool)],
    pub sprites: &'a [Sprite],
    /// What the sprites that are pictures show parts of.
    pub sprite_sheet: Option<&'a Image>,
    /// Also tries every shader that later frames may need, so that none of them stutters. Its picture is as usual.
    pub warms_up_shaders: bool,
    /// The far parts of a large world may be missing, and light may be unfinished. Later frames bring the rest.
    pub streams_chunks: bool,
    /// Drawn last, in this order.
    pub overlays: &'a [Arc<OverlayMesh>],
}

impl<'a> View<'a> {
    /// In the Period profile, with nothing added to the world.
    pub fn new(camera: Camera, atmosphere: &'a Atmosphere) -> Self {
        Self {
            camera,
            atmosphere,
            seconds: 0.0,
            switches: Switches::default(),
            shading: Shading::Lit,
            settings: RenderSettings::period(),
            pane: 0,
            background: Vec3::ZERO,
            hidden: None,
            shows_brushes: true,
            observer: None,
            movers: &[],
            removed_movers: &[],
            held: &[],
            flashes: &[],
            light_switches: &[],
            sprites: &[],
            sprite_sheet: None,
            warms_up_shaders: false,
            streams_chunks: false,
            overlays: &[],
        }
    }

    /// For the systems that only the lit picture has.
    pub(super) fn shows(&self, system: System) -> bool {
        self.shading == Shading::Lit && self.switches.on(system)
    }

    pub(super) fn shows_computed_light(&self) -> bool {
        matches!(self.shading, Shading::Lit | Shading::Light)
            && self.switches.on(System::Lights)
            && self.switches.on(System::Lighting)
    }

    /// `None` if models are to stay at rest.
    pub(super) fn animation_time(&self) -> Option<f64> {
        self.switches.on(System::Skinning).then_some(self.seconds)
    }

    pub(super) fn light_wait(&self) -> LightWait {
        if self.streams_chunks { LightWait::Draft } else { LightWait::Final }
    }

    pub(super) fn shows_sun_shadows(&self) -> bool {
        self.settings.has_shadows
            && !self.settings.is_period
            && self.is_perspective()
            && self.switches.on(System::Shadows)
    }

    pub(super) fn is_multisampled(&self) -> bool {
        self.settings.has_msaa && self.shows(System::Postfx)
    }

    pub(super) fn shows_pass(&self, pass: Pass) -> bool {
        match pass {
            Pass::Portal => self.switches.on(System::Portals),
            Pass::Backdrop => self.atmosphere.is_in_sky_zone || self.shading != Shading::Lit,
            Pass::Opaque | Pass::Masked | Pass::Blended => true,
        }
    }

    pub(super) fn is_perspective(&self) -> bool {
        matches!(self.camera.lens, Lens::Perspective(_))
    }

    /// How far in front of the eye a box starts and ends.
    pub(super) fn depths_of(&self, bounds: &Aabb) -> Range<f64> {
        let forward = self.camera.forward();
        let middle = forward.dot(bounds.centre() - self.camera.eye);
        let reach = forward.abs().dot(bounds.size()) / 2.0;
        middle - reach..middle + reach
    }

    /// A key that orders boxes by the depth at which they start. Those that reach past the eye come first, by their
    /// distance.
    pub(super) fn near_to_far(&self, bounds: &Aabb) -> u32 {
        let depth = self.depths_of(bounds).start;
        let is_around_eye = depth <= 0.0 && self.is_perspective();
        sort_key(if is_around_eye { -1.0 / (1.0 + bounds.distance_squared(self.camera.eye)) } else { depth })
    }

    /// From the eye or, in a flat view, along the line of sight.
    pub(super) fn distance_to(&self, point: DVec3) -> f64 {
        let offset = point - self.camera.eye;
        if self.is_perspective() { offset.length() } else { offset.dot(self.camera.forward()) }
    }

    pub(super) fn hides_anything(&self) -> bool {
        !self.shows_brushes || self.hidden.is_some_and(|hidden| !hidden.is_empty())
    }

    pub(super) fn hidden_digest(&self) -> u64 {
        // Each is mixed first, since the hash alone is linear and would give 1 and 4 the digest of 2 and 3.
        let hashes = self.hidden.into_iter().flatten().map(|line| FxBuildHasher.hash_one((line, 1)));
        hashes.fold(u64::from(!self.shows_brushes), |all, hash| all.wrapping_add(hash.wrapping_mul(hash.swap_bytes())))
    }

    pub(super) fn hides(&self, line: Option<LineId>) -> bool {
        self.hidden.zip(line).is_some_and(|(hidden, line)| hidden.contains(&line))
    }
}

/// Where a camera sees from, as a homogeneous point. A plane that faces it gives this a positive distance.
pub(super) fn viewpoint(camera: &Camera) -> DVec4 {
    match camera.lens {
        Lens::Perspective(_) => camera.eye.extend(1.0),
        Lens::Orthographic(_) => (-camera.forward()).extend(0.0),
    }
}

/// An integer that sorts as the number does.
pub(super) fn sort_key(number: f64) -> u32 {
    let bits = (number as f32).to_bits();
    if bits >> 31 == 1 { !bits } else { bits | 1 << 31 }
}
