//! The light of one chart, texel by texel.

use glam::{IVec2, IVec3, Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::{
    point::{Receiver, direct_term},
    quality::Quality,
    samples::{SampleState, Samples},
    surface::ChartSurface,
};
use crate::lighting::{
    chart::{Chart, TexelGrid},
    lamps::Lamp,
    layers::{DoorSet, LayeredLight, LightLayer},
    rays::Link,
    sampling::spread,
    scene::LightScene,
};

/// Row by row. The steady layer comes first.
pub struct ChartLight {
    pub layers: Vec<(LightLayer, Vec<Vec4>)>,
    pub openness: Vec<f32>,
}

impl ChartLight {
    #[inline]
    fn add(&mut self, layer: LightLayer, at: usize, light: Vec4) {
        let place = self.layers.iter().position(|(known, _)| *known == layer).unwrap_or_else(|| {
            self.layers.push((layer, vec![Vec4::ZERO; self.openness.len()]));
            self.layers.len() - 1
        });
        self.layers[place].1[at] += light;
    }
}

/// Lights the charts of one region, which share the points where indirect light is gathered.
pub struct ChartBaker<'a> {
    pub scene: &'a LightScene,
    pub quality: Quality,
    /// Says when the work is no longer wanted.
    pub is_cancelled: &'a dyn Fn() -> bool,
    /// By point and normal, each rounded.
    pub gathered: FxHashMap<(IVec3, IVec3, bool), LayeredLight>,
}

/// One chart, while it is being lit.
struct Work<'a> {
    surface: ChartSurface<'a>,
    samples: Samples,
    /// What casts no shadow on it.
    ignored: &'a [u32],
    /// What does not count as a wall on it.
    own: &'a [u32],
    light: ChartLight,
}

impl ChartBaker<'_> {
    pub fn bake(&mut self, chart: &Chart, grid: TexelGrid) -> ChartLight {
        let scene = self.scene;
        let own = chart.own_object();
        // Hills do shadow themselves.
        let ignored = own.filter(|_| matches!(chart, Chart::Face(_)));
        let surface = ChartSurface::new(chart, grid, &scene.occluders);
        let darkens_corners = self.quality.occlusion_rays > 0 && scene.settings.occlusion > 0.0;
        let samples = Samples::new(scene, &surface, own.as_slice(), darkens_corners);
        let openness = samples.all.iter().map(|sample| {
            let receiver = Receiver { scene, point: sample.point, normal: sample.normal, ignored: own.as_slice() };
            if sample.is_near_wall && sample.is_lit() { receiver.openness(self.quality.occlusion_rays) } else { 1.0 }
        });
        let steady = (LightLayer::STEADY, vec![Vec4::ZERO; samples.all.len()]);
        let light = ChartLight { layers: vec![steady], openness: openness.collect() };
        let mut work = Work { surface, samples, ignored: ignored.as_slice(), own: own.as_slice(), light };

        if self.quality.gather_rays > 0 {
            self.add_indirect(&mut work);
        }
        let (low, high) = work.samples.corners();
        let lamps = scene.lamps.reaching(low, high).chain(&scene.lamps.suns);
        let mut seen = Vec::new();
        for lamp in lamps.clone().filter(|lamp| !lamp.is_fill() && !(self.is_cancelled)()) {
            self.add_direct(&mut work, lamp, &mut seen);
        }
        for lamp in lamps.filter(|lamp| lamp.is_fill()) {
            self.raise_to(&mut work, lamp);
        }
        let minimum = scene.settings.minimum.extend(0.0);
        work.light.layers[0].1.iter_mut().for_each(|texel| *texel = texel.max(minimum));
        apply_limits(&work.samples, &mut work.light);
        work.light
    }

    /// Traces one ray for each texel, and more where its neighbours' end differently. `seen` is scratch space.
    fn add_direct(&self, work: &mut Work, lamp: &Lamp, seen: &mut Vec<(f32, Option<DoorSet>)>) {
        let Work { surface, samples, ignored, light, .. } = work;
        let (occluders, rays) = (&self.scene.occluders, self.quality.shadow_rays);
        // Each of four neighbours aims at another side of the lamp, so they disagree throughout a soft edge.
        let aim = |at: usize| (samples.place(at) & 1).dot(IVec2::new(1, 2)) as usize;
        // Starting from all over the texel smooths the edge of a small lamp's shadow, and keeps the first rays from all
        // meeting the bars of a grate that has the texels' own spacing.
        let start = |at: usize, ray: usize| {
            let sample = &samples.all[at];
            if ray == 0 || sample.is_at_wall {
                return sample.point;
            }
            surface.point(samples.place(at).as_vec2() + spread(ray as u32).as_vec2() - 0.5)
        };
        seen.clear();
        seen.extend(samples.all.iter().enumerate().map(|(at, sample)| {
            let strength = if sample.is_lit() { lamp.strength(sample.point, sample.normal) } else { 0.0 };
            let passage = (strength > 0.0).then(|| {
                let ray = (rays > 1).then(|| aim(at));
                lamp.passage(occluders, start(at, ray.unwrap_or(0)), ray, ignored)
            });
            (strength, passage.flatten())
        }));
        let is_even =
            seen.iter().filter(|(strength, _)| *strength > 0.0).map(|(_, passage)| passage).is_sorted_by(|a, b| a == b);
        for (at, (strength, passage)) in seen.iter().copied().enumerate().filter(|(_, (strength, _))| *strength > 0.0) {
            let openness = light.openness[at];
            let mut add = |share: f32, doors: DoorSet| {
                let (layer, term) = direct_term(self.scene, lamp, strength, share, doors, openness);
                light.add(layer, at, term);
            };
            let differs = |(_, other): (usize, usize)| seen[other].0 > 0.0 && seen[other].1 != passage;
            if rays == 1 || is_even || !samples.neighbours(at).any(differs) {
                passage.into_iter().for_each(|doors| add(1.0, doors));
                continue;
            }
            for ray in 0..rays {
                lamp.passage(occluders, start(at, ray), Some(ray), ignored)
                    .into_iter()
                    .for_each(|doors| add(1.0 / rays as f32, doors));
            }
        }
    }

    fn raise_to(&self, work: &mut Work, lamp: &Lamp) {
        for (sample, texel) in work.samples.all.iter().zip(&mut work.light.layers[0].1) {
            let strength = if sample.is_lit() { lamp.strength(sample.point, sample.normal) } else { 0.0 };
            if strength > 0.0
                && lamp.passage(&self.scene.occluders, sample.point, None, work.ignored) == Some(DoorSet::NONE)
            {
                *texel = texel.max((lamp.light.colour * strength).extend(0.0));
            }
        }
    }

    /// Indirect light changes slowly, so it is gathered on a coarser grid, once for each room that meets a corner.
    fn add_indirect(&mut self, work: &mut Work) {
        let [u, v] = work.surface.grid.axes;
        let start = Vec2::new(u.gather_start as f32, v.gather_start as f32);
        let step = Vec2::new(u.gather_step as f32, v.gather_step as f32);
        let cells = (((work.samples.size - 1).as_vec2() - start) / step - 1e-3).ceil().as_ivec2().max(IVec2::ONE);
        let rooms = work.samples.rooms();
        let mut corners: Vec<smallvec::SmallVec<[(u32, LayeredLight); 1]>> =
            vec![Default::default(); (cells + 1).element_product() as usize];
        for at in 0..work.samples.all.len() {
            if !work.samples.all[at].is_lit()
                || work.samples.all[at].is_underground
                || at % 64 == 0 && (self.is_cancelled)()
            {
                continue;
            }
            let place = (work.samples.place(at).as_vec2() - start) / step;
            let cell = place.as_ivec2().min(cells - 1);
            let within = place - cell.as_vec2();
            for side in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
                let weight = (1.0 - (within - side.as_vec2()).abs()).element_product() * work.light.openness[at];
                if weight < 1e-4 {
                    continue;
                }
                let corner = cell + side;
                let known = &mut corners[(corner.y * (cells.x + 1) + corner.x) as usize];
                let found = known.iter().position(|(room, _)| *room == rooms[at]).unwrap_or_else(|| {
                    known.push((rooms[at], self.gather_near(work, &rooms, at, start + corner.as_vec2() * step)));
                    known.len() - 1
                });
                for (layer, light) in &known[found].1.0 {
                    work.light.add(*layer, at, *light * weight);
                }
            }
        }
    }

    /// At a corner of the coarse grid, or as near to it as the room of sample `of` comes.
    fn gather_near(&mut self, work: &Work, rooms: &[u32], of: usize, corner: Vec2) -> LayeredLight {
        const POINTS_A_UNIT: f32 = 512.0;
        const NORMAL_STEPS: f32 = 1024.0;
        let samples = &work.samples;
        let distance = |at: usize| samples.place(at).as_vec2().distance_squared(corner);
        let is_in_room =
            |at: &usize| samples.all[*at].is_lit() && !samples.all[*at].is_underground && rooms[*at] == rooms[of];
        let mut nearest = samples
            .index(corner.round().as_ivec2().clamp(IVec2::ZERO, samples.size - 1))
            .filter(is_in_room)
            .unwrap_or(of);
        while let Some(nearer) = samples
            .neighbours(nearest)
            .map(|(_, other)| other)
            .filter(is_in_room)
            .find(|other| distance(*other) < distance(nearest))
        {
            nearest = nearer;
        }
        let sample = &samples.all[nearest];
        let exact = work.surface.point(corner);
        let is_reached =
            exact == sample.point || self.scene.occluders.link(sample.point, exact, work.own) == Link::Clear;
        let (point, normal) =
            if is_reached { (exact, work.surface.normal(corner)) } else { (sample.point, sample.normal) };

        // Rounding makes the result the same whichever chart asks first.
        let (point, normal) = ((point * POINTS_A_UNIT).round(), (normal * NORMAL_STEPS).round());
        let receiver = Receiver {
            scene: self.scene,
            point: point / POINTS_A_UNIT,
            normal: normal.normalize(),
            ignored: work.ignored,
        };
        let key = (point.as_ivec3(), normal.as_ivec3(), work.ignored.is_empty());
        self.gathered.entry(key).or_insert_with(|| receiver.indirect(&self.quality)).clone()
    }
}

fn apply_limits(samples: &Samples, light: &mut ChartLight) {
    fn apply<T: Copy>(samples: &Samples, texels: &mut [T], min: impl Fn(T, T) -> T) {
        let limited = samples.all.iter().enumerate().filter(|(_, sample)| sample.limits != 0);
        let least = limited.filter_map(|(at, sample)| {
            let limits = samples.neighbours(at).filter(|(side, _)| sample.limits & 1 << side != 0);
            let own = (sample.state == SampleState::Open).then_some(texels[at]);
            Some((at, limits.map(|(_, other)| texels[other]).chain(own).reduce(&min)?))
        });
        for (at, texel) in least.collect::<Vec<_>>() {
            texels[at] = texel;
        }
        // A crevice may show between four samples that are all in solids, some with no lit neighbour.
        for (at, sample) in samples.all.iter().enumerate() {
            if sample.state == SampleState::InSolid && sample.limits == 0 {
                let filled = samples.neighbours(at).filter(|(_, other)| samples.all[*other].limits != 0);
                texels[at] = filled.map(|(_, other)| texels[other]).reduce(&min).unwrap_or(texels[at]);
            }
        }
    }
    light.layers.iter_mut().for_each(|(_, texels)| apply(samples, texels, Vec4::min));
    apply(samples, &mut light.openness, f32::min);
}
