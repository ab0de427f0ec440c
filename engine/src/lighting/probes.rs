//! Light for what moves. It is blended from the corners of a lattice, each of which is computed when first needed.

use std::ops::Range;

use glam::{IVec3, Vec3, Vec4};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    bake::{Quality, Receiver},
    layers::{Dimmer, Gains, LightLayer, shown_light},
    rays::LightRay,
    region::PropBox,
    scene::LightScene,
    texel::{LightCube, LightTexel},
};
use crate::profile_count;

const SPACING: f32 = 2.0;
/// Keeps the lattice off the round numbers where walls and floors lie.
const ORIGIN: Vec3 = Vec3::new(0.7, 0.7, 1.1);
/// Room for this many is made at once, so that walking about allocates nothing.
const USUAL_PROBES: usize = 3500;
const USUAL_TERMS: usize = 48 * USUAL_PROBES;
const SIDES: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

/// The light on each side, and the share of the main sun that it sees.
type SideSums = [(Vec4, f32); 6];

/// One layer of one side of a probe.
#[derive(Clone, Copy)]
struct ProbeTerm {
    side: usize,
    layer: LightLayer,
    light: Vec4,
}

#[derive(Clone)]
struct Probe {
    terms: Range<usize>,
    is_draft: bool,
    /// The last frame that read it.
    frame: u64,
}

pub struct Probes {
    known: FxHashMap<IVec3, Probe>,
    terms: Vec<ProbeTerm>,
    /// Scratch space for those that are kept.
    kept_terms: Vec<ProbeTerm>,
    frame: u64,
    /// How many this frame has read.
    reads: usize,
    /// How many more it may compute in full. Any others are drafts until a later frame.
    allowance: usize,
    /// Whether it has read a draft.
    pub has_drafts: bool,
}

impl Probes {
    pub fn new() -> Self {
        Self {
            known: FxHashMap::with_capacity_and_hasher(2 * USUAL_PROBES, FxBuildHasher),
            terms: Vec::with_capacity(USUAL_TERMS),
            kept_terms: Vec::with_capacity(USUAL_TERMS),
            frame: 0,
            reads: 0,
            allowance: 0,
            has_drafts: false,
        }
    }

    pub fn clear(&mut self) {
        self.known.clear();
        self.terms.clear();
    }

    pub fn begin_frame(&mut self, allowance: usize) {
        // A crowd may need more than the usual number at once, and must not lose them in every frame.
        if self.known.len() > USUAL_PROBES.max(4 * self.reads) {
            self.drop_unused();
        }
        self.frame += 1;
        self.reads = 0;
        self.allowance = allowance;
        self.has_drafts = false;
    }

    /// Those that the last frame read stay, or the next would have to compute them all at once.
    fn drop_unused(&mut self) {
        self.known.retain(|_, probe| probe.frame == self.frame);
        self.kept_terms.clear();
        for probe in self.known.values_mut() {
            let first = self.kept_terms.len();
            self.kept_terms.extend_from_slice(&self.terms[probe.terms.clone()]);
            probe.terms = first..self.kept_terms.len();
        }
        std::mem::swap(&mut self.terms, &mut self.kept_terms);
    }

    /// A door's sides are each lit from just outside them, since they may face different rooms. One that is buried
    /// takes the light of another, for a ring's inner faces. Anything else is lit at its centre.
    pub fn cube(&mut self, scene: &LightScene, gains: &Gains, body: &PropBox) -> LightCube {
        let own: [_; 6] = std::array::from_fn(|side| {
            let point = open_point_outside(scene, body, side)?;
            Some(self.sample(scene, gains, point))
        });
        let brightness = |sums: &SideSums| sums.iter().map(|(light, sun)| light.element_sum() + sun).sum::<f32>();
        let brightest = own.into_iter().flatten().max_by(|a, b| brightness(a).total_cmp(&brightness(b)));
        let shared = brightest.unwrap_or_else(|| self.sample(scene, gains, body.placement.origin.as_vec3()));
        std::array::from_fn(|side| {
            let ((normal, _), sums) = (body.side(side), own[side].unwrap_or(shared));
            let (mut light, mut sun) = (Vec4::ZERO, 0.0);
            for (axis, (side_light, side_sun)) in SIDES.iter().zip(sums) {
                let share = axis.dot(normal.as_vec3()).max(0.0).powi(2);
                light += side_light * share;
                sun += side_sun * share;
            }
            LightTexel::new(light, u8::MAX, sun)
        })
    }

    /// The light at a point, and the share of the main sun that it sees.
    pub fn mean(&mut self, scene: &LightScene, gains: &Gains, point: Vec3) -> (Vec3, f32) {
        let sums = self.sample(scene, gains, point);
        // Any light falls on at most half of the sides.
        (sums.iter().map(|(light, _)| light.truncate()).sum::<Vec3>() / 3.0, sums[0].1)
    }

    /// Only the corners that the point can see count, so no light comes through a wall or a shut door.
    fn sample(&mut self, scene: &LightScene, gains: &Gains, point: Vec3) -> SideSums {
        let place = (point - ORIGIN) / SPACING;
        let mut sums = [(Vec4::ZERO, 0.0); 6];
        let mut total = 0.0;
        for corner in (0..8).map(|bits| place.floor() + IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2).as_vec3()) {
            let position = ORIGIN + corner * SPACING;
            let doors = scene.occluders.passage(&LightRay::new(point, position - point), 1.0, &[]);
            let weight =
                doors.map_or(0.0, |doors| gains.openness(doors)) * (1.0 - (place - corner).abs()).element_product();
            if weight > 0.0 {
                let probe = self.probe(scene, corner.as_ivec3(), position);
                self.add_to(&mut sums, &probe, gains, weight);
                total += weight;
            }
        }
        if total == 0.0 {
            let own = self.compute(scene, point, true);
            self.add_to(&mut sums, &own, gains, 1.0);
            self.terms.truncate(own.terms.start);
            return sums;
        }
        sums.map(|(light, sun)| (light / total, sun / total))
    }

    fn probe(&mut self, scene: &LightScene, corner: IVec3, position: Vec3) -> Probe {
        let may_refine = self.allowance > 0;
        let known = self.known.get_mut(&corner).filter(|probe| !(probe.is_draft && may_refine)).map(|probe| {
            probe.frame = self.frame;
            probe.clone()
        });
        let probe = known.unwrap_or_else(|| {
            self.allowance = self.allowance.saturating_sub(1);
            let probe = self.compute(scene, position, !may_refine);
            self.known.insert(corner, probe.clone());
            probe
        });
        self.reads += 1;
        self.has_drafts |= probe.is_draft;
        probe
    }

    fn compute(&mut self, scene: &LightScene, point: Vec3, is_draft: bool) -> Probe {
        profile_count!("light.probes");
        let quality = if is_draft { Quality::DRAFT } else { Quality::PROBE };
        let first = self.terms.len();
        for (side, light) in Receiver::light_on_sides(scene, point, SIDES, &quality).into_iter().enumerate() {
            self.terms.extend(light.0.into_iter().map(|(layer, light)| ProbeTerm { side, layer, light }));
        }
        Probe { terms: first..self.terms.len(), is_draft, frame: self.frame }
    }

    fn add_to(&self, sums: &mut SideSums, probe: &Probe, gains: &Gains, weight: f32) {
        for term in &self.terms[probe.terms.clone()] {
            let (light, sun) = &mut sums[term.side];
            if term.layer.dimmer == Dimmer::SUN {
                *sun += term.light.y * gains.openness(term.layer.doors) * weight;
            } else {
                *light += shown_light(term.light, gains.of(&term.layer)) * weight;
            }
        }
    }
}

/// Just outside one side of a mover: at its middle or, if that is in a solid, toward its rim.
fn open_point_outside(scene: &LightScene, body: &PropBox, side: usize) -> Option<Vec3> {
    const GAP: f64 = 0.1;
    const PLACES: [[f64; 2]; 5] = [[0.0, 0.0], [0.85, 0.0], [-0.85, 0.0], [0.0, 0.85], [0.0, -0.85]];
    let own = [body.object?.index() as u32];
    let (normal, distance) = body.side(side);
    let middle = body.placement.origin + normal * (distance + GAP);
    let [across, along] = [2, 4].map(|step| body.side((side + step) % 6)).map(|(way, reach)| way * reach);
    let mut points = PLACES.into_iter().map(|[u, v]| (middle + across * u + along * v).as_vec3());
    points.find(|point| !scene.occluders.is_in_solid(*point, Vec3::Z, &own))
}
