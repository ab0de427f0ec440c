use std::sync::Arc;

use glam::{Affine3A, DMat3, DVec3, Vec3};

use super::{Material, Sway, WindZone, object::ObjectId};
use crate::{
    assets::{Assets, Image, Model, ModelPart},
    document::{ArgId, Kind, Statement},
    geometry::{Aabb, EPSILON, Placement, Polygon, PolygonHit, TraceRay},
    problem::Fault,
};

/// A model in its place. Its bounds always follow from where it is drawn.
#[derive(Clone, Debug)]
pub struct Prop {
    model: Arc<Model>,
    /// Replaces the images of all its parts.
    image: Option<Arc<Image>>,
    /// One for each part, in place of what the model says.
    materials: Option<Arc<[Material]>>,
    placement: Placement,
    scale: f64,
    playback: Playback,
    /// `None` unless wind moves it.
    sway: Option<Sway>,
    is_shadowless: bool,
    is_solid: bool,
    /// For a part of a mover, its object and where it is written.
    mover: Option<Arc<(ObjectId, Placement)>>,
    bounds: Aabb,
    tint: PropTint,
    blob_shadow: Option<f32>,
}

/// Multiplies the colours of a prop, and the light that its parts give. The renderer keeps a material for each value
/// that it has seen, so use few.
#[derive(Clone, Copy, Debug)]
pub struct PropTint {
    pub colour: Vec3,
    pub glow: f32,
}

impl PropTint {
    pub const NONE: Self = Self { colour: Vec3::ONE, glow: 1.0 };
}

/// The clip's time is `start` plus `speed` times the view's.
#[derive(Clone, Copy, Debug, Default)]
struct Playback {
    clip: Option<usize>,
    start: f64,
    speed: f64,
    loops: bool,
}

impl Prop {
    pub fn new(model: Arc<Model>, image: Option<Arc<Image>>, placement: Placement, scale: f64) -> Self {
        Self {
            model,
            image,
            materials: None,
            placement,
            scale,
            playback: Playback::default(),
            sway: None,
            is_shadowless: false,
            is_solid: false,
            mover: None,
            bounds: Aabb::EMPTY,
            tint: PropTint::NONE,
            blob_shadow: None,
        }
        .bounded()
    }

    /// One for each part of its model.
    pub fn with_materials(self, materials: Arc<[Material]>) -> Self {
        Self { materials: Some(materials), ..self }
    }

    pub fn tinted(self, tint: PropTint) -> Self {
        Self { tint, ..self }
    }

    /// While it moves through a world it has a soft shadow of this width below it.
    pub fn with_blob_shadow(self, width: f64) -> Self {
        Self { blob_shadow: Some(width as f32), ..self }
    }

    pub fn blob_shadow(&self) -> Option<f64> {
        self.blob_shadow.map(f64::from)
    }

    fn bounded(self) -> Self {
        Self { bounds: self.bounds_of(self.model.bounds()), ..self }
    }

    /// Where a box of the model can be in the world, however the wind blows.
    pub fn bounds_of(&self, part: Aabb) -> Aabb {
        let lean = (self.sway().lean * self.scale).extend(0.0);
        let Aabb { min, max } = Aabb::of(part.corners().map(|corner| self.to_world(corner)));
        Aabb { min: min.min(min + lean), max: max.max(max + lean) }
    }

    /// The same prop at a moment of one of its model's clips. Without such a clip it is at rest.
    pub fn playing(self, clip: &str, seconds: f64, loops: bool) -> Self {
        let clip = self.model.rig().and_then(|rig| rig.clip(clip));
        Self { playback: Playback { clip, start: seconds, speed: 0.0, loops }, ..self }
    }

    pub(super) fn in_wind(self, zones: &[WindZone]) -> Self {
        Self { sway: self.sway.map(|_| WindZone::sway_at(zones, self.placement.origin)), ..self }.bounded()
    }

    pub(super) fn placed_by(
        statement: &Statement,
        image: Option<Arc<Image>>,
        assets: &Assets,
        faults: &mut Vec<Fault>,
    ) -> Result<Self, Fault> {
        let number = |name: ArgId| statement.number(name);
        if number(ArgId::Scale) <= 0.0 {
            return Err(Fault::error(
                "mesh-scale",
                statement.span_of(ArgId::Scale),
                "a mesh's scale must be above zero",
            ));
        }
        let model = assets.model(statement.text(ArgId::Path));
        // An image that was made for the missing model would not fit its stand-in.
        let image = image.filter(|_| !model.is_placeholder());
        let model = model.report(statement.span_of(ArgId::Path), faults);
        let placement =
            Placement::new(statement.position(), number(ArgId::Yaw), number(ArgId::Pitch), number(ArgId::Roll));
        let playback =
            Playback { clip: clip_of(statement, &model, faults), start: 0.0, speed: number(ArgId::Speed), loops: true };
        let sway = statement.is_on(ArgId::Wind).then(Sway::default);
        let is_shadowless = !statement.is_on(ArgId::Shadow);
        let is_solid = statement.is_on(ArgId::Solid);
        Ok(Self { playback, sway, is_shadowless, is_solid, ..Self::new(model, image, placement, number(ArgId::Scale)) })
    }

    /// The same prop as a mover, which starts where it now is.
    pub(super) fn of_mover(self, object: ObjectId) -> Self {
        Self { mover: Some(Arc::new((object, self.placement))), ..self }
    }

    pub fn mover_id(&self) -> Option<ObjectId> {
        self.mover.as_deref().map(|(object, _)| *object)
    }

    /// For a part of a mover that is not where it is written, its object and the pose that has taken it from there.
    pub fn mover_pose(&self) -> Option<(ObjectId, Placement)> {
        let (object, written) = self.mover.as_deref().filter(|(_, written)| *written != self.placement)?;
        Some((*object, written.inverse().within(&self.placement)))
    }

    /// The same prop as a mover in this pose holds it.
    pub fn carried_by(&self, pose: &Placement) -> Self {
        let is_at_rest = pose.origin == DVec3::ZERO && pose.rotation == DMat3::IDENTITY;
        if is_at_rest { self.clone() } else { self.moved_to(self.placement.within(pose)) }
    }

    /// One that plays a clip has no lasting shape to cast.
    pub fn casts_baked_shadow(&self) -> bool {
        !self.is_shadowless && !self.is_animated()
    }

    /// The same prop in another place.
    pub fn moved_to(&self, placement: Placement) -> Self {
        Self { placement, ..self.clone() }.bounded()
    }

    /// The same prop part of the way to its next place, as it is drawn between two simulation steps.
    pub fn toward(&self, next: &Placement, fraction: f64) -> Self {
        self.moved_to(self.placement.lerp(next, fraction))
    }

    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    pub fn image(&self) -> Option<&Arc<Image>> {
        self.image.as_ref()
    }

    pub fn placement(&self) -> &Placement {
        &self.placement
    }

    pub fn scale(&self) -> f64 {
        self.scale
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    pub fn sway(&self) -> Sway {
        self.sway.unwrap_or_default()
    }

    /// Whether its pose changes with the view's time.
    pub fn is_animated(&self) -> bool {
        self.playback.clip.is_some() && self.playback.speed != 0.0
    }

    /// How far into its clip it is at the view's time.
    pub fn clip_time(&self, seconds: f64) -> f64 {
        self.playback.clip.map_or(0.0, |_| self.playback.start + self.playback.speed * seconds)
    }

    /// Its joints at the view's time, or at rest without one.
    pub fn pose(&self, seconds: Option<f64>) -> impl Iterator<Item = Affine3A> {
        let (clip, time) = (seconds.and(self.playback.clip), self.clip_time(seconds.unwrap_or(0.0)));
        self.model.rig().into_iter().flat_map(move |rig| rig.pose(clip, time, self.playback.loops))
    }

    pub fn is_solid(&self) -> bool {
        self.is_solid
    }

    /// Those of its collision mesh that may touch a box, in the world.
    pub fn solid_triangles(&self, bounds: Aabb) -> impl Iterator<Item = [DVec3; 3]> {
        let within = Aabb { min: bounds.min.max(self.bounds.min), max: bounds.max.min(self.bounds.max) }.grown(EPSILON);
        let local = Aabb::of(within.corners().map(|corner| self.placement.to_local(corner) / self.scale));
        let near = self.model.collision_mesh().matching(move |other| other.touches(&local));
        near.map(|corners| corners.map(|corner| self.to_world(corner)))
    }

    /// Where a ray first meets its collision mesh, from either side.
    pub fn trace_solid(&self, ray: TraceRay) -> Option<PolygonHit> {
        let local = self.local_ray(ray);
        self.first_hit(local, self.model.collision_mesh().matching(|bounds| local.crosses(bounds)))
    }

    /// Where a ray first meets it at rest, from either side.
    pub fn trace(&self, ray: TraceRay) -> Option<PolygonHit> {
        let local = self.local_ray(ray);
        let triangles = self.model.parts().iter().flat_map(|part| {
            let corner = |index: &u32| self.model.rest_position(&part.vertices[*index as usize]).as_dvec3();
            part.indices.chunks_exact(3).map(move |corners| [0, 1, 2].map(|at| corner(&corners[at])))
        });
        self.first_hit(local, triangles.filter(|corners| local.crosses(&Aabb::of(*corners))))
    }

    fn local_ray(&self, ray: TraceRay) -> TraceRay {
        TraceRay {
            origin: self.placement.to_local(ray.origin) / self.scale,
            direction: self.placement.direction_to_local(ray.direction) / self.scale,
            reach: ray.reach,
        }
    }

    fn first_hit(&self, local: TraceRay, triangles: impl Iterator<Item = [DVec3; 3]>) -> Option<PolygonHit> {
        let near = triangles.filter_map(Polygon::new);
        let hit = PolygonHit::nearest(near.filter_map(|triangle| local.hit(&triangle, true)))?;
        Some(PolygonHit { normal: self.placement.rotation * hit.normal, ..hit })
    }

    pub fn to_world(&self, point: DVec3) -> DVec3 {
        self.placement.to_world(point * self.scale)
    }

    /// What its model and its image make of a part.
    pub fn material(&self, part: &ModelPart) -> Material {
        let mut material = Material::of_part(part, self.image.as_ref());
        material.tint *= self.tint.colour;
        material.glow *= self.tint.glow;
        // An unlit part is a flame or a lantern's glass, with a lamp in or beside it.
        Material { is_shadowless: self.is_shadowless || part.is_unlit, ..material }
    }

    /// The parts of its model, each with the material that it is drawn in.
    pub fn parts(&self) -> impl Iterator<Item = (&ModelPart, Material)> {
        self.model.parts().iter().enumerate().map(|(at, part)| match &self.materials {
            Some(materials) => (part, materials[at].clone()),
            None => (part, self.material(part)),
        })
    }
}

/// A skeletal mesh plays the clip that it names, or else its first.
fn clip_of(statement: &Statement, model: &Model, faults: &mut Vec<Fault>) -> Option<usize> {
    if let Some(field) = statement.field(ArgId::Animfile) {
        faults.push(Fault::warning("unsupported", field.span.clone(), "clips are read from the model's own file"));
    }
    let rig = model.rig().filter(|rig| statement.kind() == Kind::SkeletalMesh && !rig.clips.is_empty())?;
    let name = statement.text(ArgId::Anim);
    if !name.is_empty() && rig.clip(name).is_none() {
        let fault =
            Fault::warning("unknown-choice", statement.span_of(ArgId::Anim), format!("the model has no clip `{name}`"));
        faults.push(fault.suggest(name, rig.clips.iter().map(|clip| clip.name.as_str())));
    }
    rig.clip(name).or(Some(0))
}
