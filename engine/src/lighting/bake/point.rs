//! The light that reaches one point. Each answer depends on the scene and the point alone, so faces that meet agree.

use std::{cell::LazyCell, f32::consts::PI};

use glam::{Vec3, Vec4};
use smallvec::SmallVec;

use super::quality::Quality;
use crate::lighting::{
    lamps::Lamp,
    layers::{Dimmer, DoorSet, LUMA, LayeredLight, LightLayer},
    rays::{AreaLight, LightRay, RayEnd},
    sampling::{HEMISPHERE, SPHERE, about, spread_on_line},
    scene::{BOUNCE_REACH, LightScene},
};

/// How far rays start from a surface, so that they do not meet it.
pub fn lift_at(point: Vec3) -> f32 {
    0.02 + 5e-7 * point.abs().max_element()
}

/// How much of the darkening in corners applies to light that comes straight from lamps.
const DIRECT_OCCLUSION: f32 = 0.5;

/// What a lamp adds to a texel, and in which layer, where `seen` of it is in sight through `doors`.
#[inline]
pub fn direct_term(
    scene: &LightScene,
    lamp: &Lamp,
    strength: f32,
    seen: f32,
    doors: DoorSet,
    openness: f32,
) -> (LightLayer, Vec4) {
    if scene.lamps.is_main_sun(lamp) {
        return (LightLayer { dimmer: Dimmer::SUN, doors }, Vec4::new(strength * seen, seen, 0.0, 0.0));
    }
    let colour = lamp.light.colour * (strength * seen * (1.0 - DIRECT_OCCLUSION * (1.0 - openness)));
    (LightLayer { dimmer: lamp.dimmer, doors }, colour.extend(if lamp.is_sun() { 0.0 } else { colour.dot(LUMA) }))
}

/// A point just off a surface, or in the air, and the way that it faces.
#[derive(Clone, Copy)]
pub struct Receiver<'a> {
    pub scene: &'a LightScene,
    pub point: Vec3,
    pub normal: Vec3,
    /// The indices of objects that cast no shadow on it.
    pub ignored: &'a [u32],
}

impl Receiver<'_> {
    /// All its light, and its openness. Charts find the same by their own, cheaper ways.
    pub fn light(&self, quality: &Quality) -> (LayeredLight, f32) {
        self.light_with(&self.indirect(quality), quality)
    }

    /// The light on several sides of a point in the air. Each gathering ray serves every side that it leaves by.
    pub fn light_on_sides(scene: &LightScene, point: Vec3, normals: [Vec3; 6], quality: &Quality) -> [LayeredLight; 6] {
        let sides = normals.map(|normal| Receiver { scene, point, normal, ignored: &[] });
        if quality.gather_rays == 0 {
            return sides.map(|side| side.light(quality).0);
        }
        let mut gathered: [LayeredLight; 6] = Default::default();
        let mut totals = [0.0; 6];
        for (at, direction) in SPHERE.iter().enumerate() {
            let cosines = normals.map(|normal| normal.dot(*direction).max(0.0));
            totals.iter_mut().zip(cosines).for_each(|(total, cosine)| *total += cosine);
            sides[0].gather(*direction, spread_on_line(at), &mut |layer, colour| {
                for (light, cosine) in gathered.iter_mut().zip(cosines).filter(|(_, cosine)| *cosine > 0.0) {
                    light.add(layer, colour.extend(0.0) * cosine);
                }
            });
        }
        std::array::from_fn(|at| {
            let indirect = sides[at].indirect_from(&gathered[at], totals[at], quality);
            sides[at].light_with(&indirect, quality).0
        })
    }

    fn light_with(&self, indirect: &LayeredLight, quality: &Quality) -> (LayeredLight, f32) {
        let scene = self.scene;
        let openness = self.openness(quality.occlusion_rays);
        let mut light = LayeredLight::default();
        light.add(LightLayer::STEADY, Vec4::ZERO);
        light.add_scaled(indirect, openness);
        let mut floor = scene.settings.minimum;
        for lamp in scene.lamps.reaching(self.point, self.point).chain(&scene.lamps.suns) {
            let strength = lamp.strength(self.point, self.normal);
            // A model has normals of its own, some of which may face the sun.
            if strength <= 0.0 && !scene.lamps.is_main_sun(lamp) {
                continue;
            }
            let rays = quality.shadow_rays.min(4);
            let passages =
                (0..rays).filter_map(|ray| lamp.passage(&scene.occluders, self.point, Some(ray), self.ignored));
            for doors in passages {
                if !lamp.is_fill() {
                    let (layer, term) = direct_term(scene, lamp, strength, 1.0 / rays as f32, doors, openness);
                    light.add(layer, term);
                } else if doors == DoorSet::NONE {
                    floor = floor.max(lamp.light.colour * strength);
                }
            }
        }
        light.0[0].1 = light.0[0].1.max(floor.extend(0.0));
        (light, openness)
    }

    /// From 1 in the open to less in a corner. Doors do not count, or they would leave a stain when they open.
    pub fn openness(&self, rays: usize) -> f32 {
        const DARKEST: f32 = 0.15;
        let settings = &self.scene.settings;
        if rays == 0 || settings.occlusion == 0.0 {
            return 1.0;
        }
        let (frame, reach) = (about(self.normal), settings.occlusion_reach());
        let clearance = |direction: &Vec3| {
            self.scene.occluders.clearance(&LightRay::new(self.point, frame * *direction), reach, self.ignored)
        };
        let open = HEMISPHERE[..rays].iter().map(clearance).sum::<f32>() / (rays as f32 * reach);
        (1.0 - settings.occlusion * (1.0 - open)).max(DARKEST)
    }

    /// What comes from the sky, from glowing surfaces, and by one bounce.
    pub fn indirect(&self, quality: &Quality) -> LayeredLight {
        /// More rays follow while the mean may be wrong by this share of the light.
        const TOLERANCE: f32 = 0.08;
        /// Light that nearly any place has, under which noise does not show.
        const BACKGROUND: f32 = 0.04;
        if quality.gather_rays == 0 {
            return LayeredLight::default();
        }
        let frame = about(self.normal);
        let direct = LazyCell::new(|| self.steady_direct_luma());
        let mut gathered = LayeredLight::default();
        let (mut sum, mut squares, mut count) = (0.0, 0.0, 0);
        while count < quality.most_gather_rays {
            let mut luma = 0.0;
            self.gather(frame * HEMISPHERE[count], spread_on_line(count), &mut |layer, colour| {
                luma += colour.dot(LUMA);
                gathered.add(layer, colour.extend(0.0));
            });
            sum += luma;
            squares += luma * luma;
            count += 1;
            if count % quality.gather_rays == 0 {
                let mean = sum / count as f32;
                let error = ((squares / count as f32 - mean * mean).max(0.0) / count as f32).sqrt();
                let is_smooth = |other_light: f32| error < TOLERANCE * (mean + BACKGROUND + other_light);
                if count == quality.most_gather_rays || is_smooth(0.0) || is_smooth(*direct) {
                    break;
                }
            }
        }
        self.indirect_from(&gathered, count as f32, quality)
    }

    /// `gathered` is a sum over rays, whose weights add up to `total_weight`.
    fn indirect_from(&self, gathered: &LayeredLight, total_weight: f32, quality: &Quality) -> LayeredLight {
        let mut light = LayeredLight::default();
        light.add_scaled(gathered, 1.0 / total_weight);
        self.add_area_lights(quality.gather_rays / 2, &mut light);
        light
    }

    /// Roughly, and without what is switched off or behind a door.
    fn steady_direct_luma(&self) -> f32 {
        let (lamps, occluders) = (&self.scene.lamps, &self.scene.occluders);
        let luma = |lamp: &Lamp| {
            let strength = lamp.strength(self.point, self.normal);
            let is_lit =
                strength > 0.0 && lamp.passage(occluders, self.point, None, self.ignored) == Some(DoorSet::NONE);
            if is_lit { strength * lamp.light.colour.dot(LUMA) } else { 0.0 }
        };
        lamps.reaching(self.point, self.point).chain(&lamps.suns).filter(|lamp| lamp.light.is_on).map(luma).sum()
    }

    /// What one ray brings. `choice`, from 0 to 1, picks among the lights where it lands.
    fn gather(&self, direction: Vec3, choice: f32, add: &mut impl FnMut(LightLayer, Vec3)) {
        let scene = self.scene;
        let occluders = &scene.occluders;
        let ray = LightRay::new(self.point, direction);
        let steady = |doors| LightLayer { dimmer: Dimmer::STEADY, doors };
        match occluders.end_of(&ray, BOUNCE_REACH, self.ignored) {
            RayEnd::Sky { distance } => {
                occluders
                    .doors_on(&ray, distance, self.ignored)
                    .into_iter()
                    .for_each(|doors| add(steady(doors), scene.sky));
            }
            RayEnd::Nothing if direction.z > 0.0 && scene.sky != Vec3::ZERO => {
                // Looking straight up from here tells a large hall from the open air, and keeps far edits from counting.
                let above = occluders.passage_to_sky(&LightRay::new(ray.at(BOUNCE_REACH), Vec3::Z), self.ignored);
                if let Some(doors) =
                    above.and_then(|above| above.union(occluders.doors_on(&ray, BOUNCE_REACH, self.ignored)?))
                {
                    add(steady(doors), scene.sky);
                }
            }
            RayEnd::Surface { distance, normal, albedo, emission, is_back: false } => {
                let Some(doors) = occluders.doors_on(&ray, distance, self.ignored) else { return };
                if emission != Vec3::ZERO {
                    add(steady(doors), emission);
                }
                if scene.settings.bounce > 0.0 {
                    // Back along the ray, since a step along the normal could pass through a wall at a sharp corner.
                    let point = ray.at((distance - lift_at(self.point)).max(0.0));
                    let reflected = scene.settings.reflected(albedo);
                    let landing = Receiver { point, normal, ..*self };
                    let mut bounce = |layer: LightLayer, colour: Vec3| {
                        layer
                            .doors
                            .union(doors)
                            .into_iter()
                            .for_each(|doors| add(LightLayer { doors, ..layer }, colour * reflected));
                    };
                    landing.sample_one(scene.lamps.reaching(point, point), choice, &mut bounce);
                    landing.sample_one(scene.lamps.suns.iter(), choice, &mut bounce);
                }
            }
            RayEnd::Nothing | RayEnd::Surface { .. } => {}
        }
    }

    /// Traces one ray, to a lamp that is chosen by its strength here and stands for them all.
    #[inline]
    fn sample_one<'a>(
        &self,
        lamps: impl Iterator<Item = &'a Lamp>,
        choice: f32,
        add: &mut impl FnMut(LightLayer, Vec3),
    ) {
        let mut total = 0.0;
        let mut candidates = SmallVec::<[(&Lamp, f32); 32]>::new();
        for lamp in lamps.filter(|lamp| lamp.light.adds_light()) {
            let weight = lamp.strength(self.point, self.normal) * lamp.light.colour.element_sum();
            if weight > 0.0 {
                total += weight;
                candidates.push((lamp, total));
            }
        }
        if let Some((lamp, _)) = candidates.iter().find(|(_, running)| *running >= choice * total)
            && let Some(doors) = lamp.passage(&self.scene.occluders, self.point, None, self.ignored)
        {
            add(
                LightLayer { dimmer: lamp.dimmer, doors },
                lamp.light.colour * (total / lamp.light.colour.element_sum()),
            );
        }
    }

    /// Each gets a ray of its own if it gives more than its share of the light. Fainter ones stand for each other.
    fn add_area_lights(&self, rays: usize, light: &mut LayeredLight) {
        let mut found = SmallVec::<[(Vec3, Vec3); 256]>::new();
        self.scene.occluders.area_lights_at(self.point, &mut |area| {
            let offset = area.position - self.point;
            let squared = offset.length_squared();
            let (facing, faced) = (self.normal.dot(offset), -area.normal.dot(offset));
            if facing > 0.0 && faced > 0.0 {
                let form_factor = area.area * facing * faced / (squared * (PI * squared + area.area));
                let fade = (4.0 - 4.0 * squared.sqrt() / AreaLight::FARTHEST).clamp(0.0, 1.0);
                let colour = (area.radiance * form_factor - AreaLight::FAINTEST).max(Vec3::ZERO) * fade;
                found.extend((colour != Vec3::ZERO).then_some((area.position, colour)));
            }
        });
        // The order in which they were found depends on the order of the file.
        found.sort_unstable_by_key(|(position, _)| position.to_array().map(f32::to_bits));
        let share = found.iter().map(|(_, colour)| colour.element_sum()).sum::<f32>() / rays as f32;
        let mut pending = Vec3::ZERO;
        for (at, (position, colour)) in found.iter().enumerate() {
            pending += *colour;
            if pending.element_sum() >= share || found.len() <= rays || at + 1 == found.len() {
                let ray = LightRay::new(self.point, *position - self.point);
                if let Some(doors) = self.scene.occluders.passage(&ray, 1.0, self.ignored) {
                    light.add(LightLayer { dimmer: Dimmer::STEADY, doors }, pending.extend(0.0));
                }
                pending = Vec3::ZERO;
            }
        }
    }
}
