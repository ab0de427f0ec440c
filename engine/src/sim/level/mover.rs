//! What never changes of the things that move, break, or come and go.

use std::{ops::Deref, sync::Arc};

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::track::{MoverTrack, TrackPoint};
use crate::{
    geometry::{Aabb, Placement, Polygon, PolygonHit, SpatialIndex, TraceRay},
    sim::{definitions::PawnType, entity::MoverId, slide::STEP_HEIGHT},
    world::{Activation, Brush, Contents, Difficulty, Motion, MoverKeys, MoverSpec, ObjectId, Prop, Shape, World},
};

/// Something that fires is a button if it is no larger than the first, or slides no farther than the second.
const LARGEST_BUTTON: f64 = 2.0;
const BUTTON_TRAVEL: f64 = 1.0;

/// One brush or mesh, where it is written.
#[derive(Debug)]
pub struct MoverPart {
    pub bounds: Aabb,
    /// None if it is not solid.
    faces: Vec<Polygon>,
    stops_shots: bool,
}

impl MoverPart {
    fn new(faces: Vec<Polygon>, is_solid: bool, stops_shots: bool) -> Self {
        let bounds = Aabb::enclosing(faces.iter().map(Polygon::bounds));
        Self { bounds, faces: if is_solid { faces } else { Vec::new() }, stops_shots }
    }

    fn of_brush(brush: &Brush) -> Self {
        let faces = brush.carved().faces().iter().map(|face| face.polygon.clone());
        Self::new(faces.collect(), brush.is_solid(), brush.contents() != Contents::Clip)
    }

    /// Its model's box.
    fn of_prop(prop: &Prop, is_solid: bool) -> Self {
        let bounds = prop.model().bounds();
        let size = (bounds.size() * prop.scale()).max(DVec3::splat(MoverSpec::THINNEST));
        let middle = Placement { origin: prop.to_world(bounds.centre()), ..*prop.placement() };
        let faces = Shape::Box { size, repeats: 1.0 }.polygons().into_iter().map(|face| face.placed(&middle));
        Self::new(faces.collect(), is_solid, true)
    }

    pub fn is_solid(&self) -> bool {
        !self.faces.is_empty()
    }

    /// It may miss a point in a part that has been cut.
    pub fn holds(&self, point: DVec3) -> bool {
        self.is_solid() && self.faces.iter().all(|face| face.plane.distance(point) < 0.0)
    }
}

/// What a mover is to those who work it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoverRole {
    /// It neither slides nor turns.
    Still,
    Button,
    /// It can be stood on, and goes more than a step up or down.
    Lift,
    /// Anything else that goes between two ends.
    Door,
    /// It spins, or follows a path.
    Runner,
}

#[derive(Debug)]
pub struct Mover {
    pub id: ObjectId,
    pub keys: MoverKeys,
    pub role: MoverRole,
    pub track: MoverTrack,
    /// What is drawn of it, where that is written.
    pub props: Vec<Prop>,
    /// The clip that plays as it opens.
    pub clip: Option<String>,
    pub parts: Vec<MoverPart>,
    /// The bounds of its broadest solid part, as written.
    pub deck: Aabb,
    bounds: Aabb,
    /// It never leaves this box.
    pub sweep: Aabb,
    pub longest_step: f64,
    /// Those with its `link`, and itself.
    pub linked: Arc<[MoverId]>,
}

impl Mover {
    fn on(difficulty: Difficulty, world: &World, spec: &MoverSpec, linked: Arc<[MoverId]>) -> Self {
        let brushes = spec.brushes.iter().filter_map(|id| world.brush(*id)).map(MoverPart::of_brush);
        let props = spec.props.iter().map(|prop| MoverPart::of_prop(prop, spec.has_solid_props));
        let parts: Vec<MoverPart> = brushes.chain(props).filter(|part| !part.bounds.is_empty()).collect();
        let point = Aabb::of([spec.pivot]);
        let bounds = parts.iter().map(|part| part.bounds).reduce(|a, b| a.union(&b)).unwrap_or(point);
        let area = |bounds: &Aabb| bounds.size().x * bounds.size().y;
        let solid = parts.iter().filter(|part| part.is_solid()).map(|part| part.bounds);
        let deck = solid.min_by(|a, b| area(b).total_cmp(&area(a))).unwrap_or(point);
        let fires = world.wiring().object(spec.id).is_some_and(|object| !object.outputs.is_empty());
        let is_small = bounds.size().max_element() <= LARGEST_BUTTON;
        let has_room = deck.size().truncate().min_element() >= 1.5 * PawnType::SIZE.x;
        let role = match spec.keys.motion {
            Motion::Still => MoverRole::Still,
            Motion::Spin { .. } | Motion::Follow { .. } => MoverRole::Runner,
            Motion::Slide { travel, .. } if has_room && travel.z.abs() > STEP_HEIGHT => MoverRole::Lift,
            Motion::Slide { travel, .. } if fires && travel.length() <= BUTTON_TRAVEL => MoverRole::Button,
            _ if fires && is_small => MoverRole::Button,
            _ => MoverRole::Door,
        };
        let track = MoverTrack::on(difficulty, world, spec);
        Self {
            id: spec.id,
            keys: spec.keys.clone(),
            role,
            props: world.mover_props(spec),
            clip: spec.door.as_ref().and_then(|door| door.clip.clone()),
            parts,
            deck,
            bounds,
            sweep: track.sweep(bounds),
            longest_step: track.longest_step(bounds),
            track,
            linked,
        }
    }

    pub fn is_solid(&self) -> bool {
        self.parts.iter().any(MoverPart::is_solid)
    }

    pub fn starts_on(&self, any: Activation) -> bool {
        self.keys.activation.intersects(any)
    }

    /// It opens as an NPC comes near.
    pub fn opens_for_npcs(&self) -> bool {
        self.starts_on(Activation::NEAR) && self.keys.motion.opens() && !self.keys.toggles
    }

    /// An NPC that hunts the player works it by hand. A secret door stays a secret.
    pub fn is_worked_by_npcs(&self) -> bool {
        match self.role {
            MoverRole::Lift => self.starts_on(Activation::USE | Activation::TOUCH | Activation::RIDE),
            MoverRole::Door => {
                self.starts_on(Activation::USE | Activation::TOUCH)
                    && !matches!(self.keys.motion, Motion::Slide { via: Some(_), .. })
            }
            _ => false,
        }
    }

    /// Whoever works it can also close it, without a wait.
    pub fn can_be_sent_back(&self) -> bool {
        self.keys.toggles || self.starts_on(Activation::USE)
    }

    pub fn pose_at(&self, openness: f64) -> Placement {
        self.track.pose(TrackPoint { leg: 0, fraction: openness })
    }

    pub fn bounds_at(&self, openness: f64) -> Aabb {
        self.bounds_in(&self.pose_at(openness))
    }

    pub fn bounds_in(&self, pose: &Placement) -> Aabb {
        self.bounds.placed(pose)
    }

    /// Its solid faces that may touch a box.
    pub fn faces_in(&self, pose: Placement, within: Aabb) -> impl Iterator<Item = Polygon> {
        let local = within.placed(&pose.inverse());
        let parts = self.parts.iter().filter(move |part| part.bounds.touches(&local));
        let faces = parts.flat_map(|part| &part.faces).filter(move |face| face.bounds().touches(&local));
        faces.map(move |face| face.clone().placed(&pose))
    }

    /// Where a shot or a look first meets it.
    pub fn trace(&self, pose: &Placement, ray: TraceRay, hits_back: bool) -> Option<PolygonHit> {
        let ray =
            TraceRay { origin: pose.to_local(ray.origin), direction: pose.direction_to_local(ray.direction), ..ray };
        let parts = self.parts.iter().filter(|part| part.stops_shots && ray.crosses(&part.bounds));
        let hit = PolygonHit::nearest(parts.flat_map(|part| &part.faces).filter_map(|face| ray.hit(face, hits_back)))?;
        Some(PolygonHit { normal: pose.rotation * hit.normal, ..hit })
    }
}

/// A level's movers, in the order of the wiring's, indexed by where each can ever be.
#[derive(Debug)]
pub struct MoverList {
    all: Vec<Mover>,
    index: SpatialIndex,
}

impl Deref for MoverList {
    type Target = [Mover];

    fn deref(&self) -> &[Mover] {
        &self.all
    }
}

impl MoverList {
    pub(super) fn on(difficulty: Difficulty, world: &World) -> Self {
        let specs = world.wiring().movers();
        let mut links = FxHashMap::<&str, Vec<MoverId>>::default();
        for (at, spec) in specs.iter().enumerate() {
            if let Some(link) = &spec.keys.link {
                links.entry(link).or_default().push(MoverId(at));
            }
        }
        let links: FxHashMap<&str, Arc<[MoverId]>> = links.into_iter().map(|(link, ids)| (link, ids.into())).collect();
        let mover = |(at, spec): (usize, &MoverSpec)| {
            let linked = spec.keys.link.as_deref().map_or_else(|| [MoverId(at)].into(), |link| links[link].clone());
            Mover::on(difficulty, world, spec, linked)
        };
        let all: Vec<Mover> = specs.iter().enumerate().map(mover).collect();
        Self { index: SpatialIndex::new(all.iter().map(|mover| mover.sweep).enumerate()), all }
    }

    /// Those whose sweeps pass `test`, which every box around a passing one must pass too.
    pub fn matching(&self, test: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = MoverId> {
        self.index.matching(test).map(MoverId)
    }

    /// Those that can ever touch a box.
    pub fn near(&self, bounds: Aabb) -> impl Iterator<Item = MoverId> {
        self.index.touching(bounds).map(MoverId)
    }
}
