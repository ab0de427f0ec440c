//! Skies. Each face of the sky's cube shows the middle 70% of its image, and one image serves all four sides, so
//! everything low in a sky repeats every quarter turn.

use glam::{DVec2, DVec3, dvec2};
use image::{Rgba, RgbaImage};
use noise::{NoiseFn, Perlin};

use crate::{
    encode,
    field::{cell_random, smoothstep},
    paint::{SPAN, TexPoint, palette::*},
    recipe::Recipe,
};

const PIXELS: u32 = 720;
const SHOWN: f64 = 0.7;

#[derive(Clone, Copy)]
struct SkyDesign {
    name: &'static str,
    /// From the zenith to the horizon.
    air: Ramp,
    cloud: Ramp,
    /// From -1 for a clear sky to 1.
    overcast: f64,
    /// A night has stars above and a sea of cloud below. A day has mountains.
    land: Option<Ramp>,
}

const SKIES: [SkyDesign; 4] = [
    SkyDesign {
        name: "evening",
        air: Ramp([[44, 62, 122], [126, 132, 176], [246, 186, 140]]),
        cloud: Ramp([[78, 74, 112], [186, 140, 148], [255, 214, 168]]),
        overcast: -0.08,
        land: Some(Ramp([[52, 56, 90], [112, 106, 136], [236, 190, 170]])),
    },
    SkyDesign {
        name: "highland",
        air: Ramp([[50, 96, 170], [122, 164, 206], [238, 216, 180]]),
        cloud: Ramp([[112, 122, 154], [208, 198, 196], [255, 246, 220]]),
        overcast: -0.06,
        land: Some(Ramp([[58, 80, 106], [122, 136, 154], [250, 234, 208]])),
    },
    SkyDesign {
        name: "ember",
        air: Ramp([[16, 10, 16], [62, 22, 20], [168, 62, 24]]),
        cloud: Ramp([[20, 14, 18], [74, 32, 26], [226, 102, 38]]),
        overcast: 0.22,
        land: Some(Ramp([[10, 8, 12], [34, 18, 20], [122, 50, 28]])),
    },
    SkyDesign {
        name: "night",
        air: Ramp([[4, 5, 16], [12, 14, 40], [40, 48, 96]]),
        cloud: Ramp([[12, 14, 36], [38, 44, 86], [126, 140, 196]]),
        overcast: 0.3,
        land: None,
    },
];

pub fn recipes() -> impl Iterator<Item = Recipe> {
    SKIES.into_iter().flat_map(|sky| {
        let recipe = |face: &str, toward: fn(DVec2) -> DVec3| {
            Recipe::new(format!("Tex/Sky/{}_{face}.png", sky.name), move || {
                encode::paletted_png(&sky.face(toward), 256)
            })
        };
        [recipe("cap", |at| at.extend(1.0)), recipe("side", |at| DVec3::new(-at.x, 1.0, -at.y))]
    })
}

struct MountainRange {
    height: f64,
    peaks: i32,
    /// How much haze lies before it, from 0 to 1.
    distance: f64,
}

/// From far to near.
const RANGES: [MountainRange; 3] = [
    MountainRange { height: 0.2, peaks: 3, distance: 0.3 },
    MountainRange { height: 0.125, peaks: 4, distance: 0.25 },
    MountainRange { height: 0.06, peaks: 5, distance: 0.12 },
];

/// A line of sight.
struct SkyRay<'a> {
    perlin: &'a Perlin,
    direction: DVec3,
    /// Its heading, four times over.
    wound: DVec2,
}

impl SkyRay<'_> {
    /// Noise on a level sheet, `reach` from the point above the eye. Only near that point is it free of the repeat.
    fn noise(&self, reach: f64, octaves: i32, seed: f64) -> f64 {
        let octaves = |point: DVec3| {
            let octave =
                |at: i32| self.perlin.get((point * 2.1f64.powi(at) + seed + 0.37).to_array()) * 0.54f64.powi(at);
            (0..octaves).map(octave).sum::<f64>()
        };
        let repeating = || octaves((self.wound * reach / 4.0).extend(reach * 0.97));
        let free = || octaves((self.direction.truncate().normalize_or_zero() * reach).extend(9.1));
        match smoothstep(0.72, 0.93, self.direction.z) {
            0.0 => repeating(),
            1.0 => free(),
            share => (free() * share + repeating() * (1.0 - share)) / share.hypot(1.0 - share),
        }
    }
}

impl SkyDesign {
    /// `toward` gets points that run from -1 to 1 over the part that is shown.
    fn face(&self, toward: fn(DVec2) -> DVec3) -> RgbaImage {
        let perlin = Perlin::new(self.name.len() as u32);
        let margin = (f64::from(PIXELS) * (1.0 - SHOWN) / 2.0).round() as u32;
        let side = PIXELS - 2 * margin;
        let shown = RgbaImage::from_fn(side, side, |x, y| {
            let pixel = dvec2(x.into(), y.into());
            let direction = toward((pixel + 0.5) / f64::from(side) * 2.0 - 1.0).normalize();
            let ray =
                SkyRay { perlin: &perlin, direction, wound: DVec2::from_angle(4.0 * direction.truncate().to_angle()) };
            let colour = self.land.map_or_else(|| self.night(&ray, pixel), |land| self.day(&ray, land));
            Rgba((colour + 0.8 * cell_random(pixel.as_ivec2(), 92)).extend(255.0).round().as_u8vec4().to_array())
        });
        let within = |at: u32| at.saturating_sub(margin).min(side - 1);
        RgbaImage::from_fn(PIXELS, PIXELS, |x, y| shown[(within(x), within(y))])
    }

    fn air(&self, ray: &SkyRay) -> DVec3 {
        self.air.blend(1.12 * (1.0 - ray.direction.z.abs()).powf(2.0))
    }

    /// A bank of cloud over `behind`, drawn as a stack of sheets that shrink and brighten with height.
    fn clouds(&self, ray: &SkyRay, behind: DVec3) -> DVec3 {
        let rise = ray.direction.z.abs();
        let is_below = ray.direction.z < 0.0;
        let reach = 1.7 * ray.direction.truncate().length() / (rise + 0.16);
        let sheets = (0..6).rev().map(|sheet| f64::from(sheet) / 5.0).fold(behind, |behind, depth| {
            let height = if is_below { 1.0 - depth } else { depth };
            let density = ray.noise(reach * (1.0 + 0.085 * depth), 5, 0.0) + self.overcast - 0.26 * height * height;
            let tone =
                if is_below { 0.1 + 0.55 * height + 0.25 * density } else { 0.66 + 0.45 * height - 0.75 * density };
            behind.lerp(self.cloud.blend(tone), 0.8 * smoothstep(0.0, 0.2, density))
        });
        behind.lerp(sheets, smoothstep(0.0, 0.24, rise))
    }

    fn day(&self, ray: &SkyRay, land: Ramp) -> DVec3 {
        let rise = ray.direction.z;
        let haze = self.air.blend(0.9).lerp(land.blend(0.5), 0.45);
        let above = if rise > 0.0 { self.clouds(ray, self.air(ray)) } else { haze };
        if !(-0.1..0.3).contains(&rise) {
            return above;
        }
        let around = ray.wound.to_angle() / std::f64::consts::TAU * SPAN;
        RANGES.into_iter().fold(above, |behind, MountainRange { height, peaks, distance }| {
            let at = TexPoint::new(dvec2(around, -rise * 90.0), self.name).reseeded(peaks);
            let ridges = |at: TexPoint| {
                [1, 2, 5, 11].map(|by| at.perlin(peaks * by, peaks * by).abs() / f64::from(by)).iter().sum::<f64>()
            };
            let crest = height * (1.15 - 0.6 * ridges(at.to(dvec2(around, 0.0)))) - rise;
            let sunlit = (ridges(at.moved(-0.3, 0.0)) - ridges(at.moved(0.3, 0.0))) * 12.0 / f64::from(peaks);
            let snow = smoothstep(0.14, 0.148, rise + 0.02 * at.streaks(30, 14) - 0.02 * ridges(at));
            let slope =
                land.blend(0.22 + 0.16 * sunlit.clamp(-1.0, 1.0) + snow * (0.62 + 0.25 * sunlit.clamp(-1.0, 1.0)));
            let mist = distance + (1.0 - distance) * smoothstep(height * 0.7, -0.1, rise);
            behind.lerp(slope.lerp(haze, mist), smoothstep(0.0, 0.003, crest))
        })
    }

    fn night(&self, ray: &SkyRay, pixel: DVec2) -> DVec3 {
        let rise = ray.direction.z;
        if rise < 0.0 {
            return self.clouds(ray, self.air(ray));
        }
        let reach = 2.2 * rise.acos();
        let clear = smoothstep(0.02, 0.3, rise);
        let gas = smoothstep(-0.2, 1.0, ray.noise(reach, 6, 3.0));
        let rift = smoothstep(0.22, 0.0, ray.noise(0.8 * reach, 6, 7.0).abs()).powi(3) * smoothstep(0.1, 0.6, gas);
        let nebula = VIOLET.blend(0.5 * gas) * gas * 0.8 + CYAN.blend(0.4 + 0.4 * rift) * rift * 0.6;
        let star = TexPoint::new(pixel / 4.0, self.name).cells(48, 48);
        let size = star.at.random(0).abs().powi(9);
        let twinkle = smoothstep(0.7 + 0.9 * size, 0.0, star.offset.length() * 4.0) * (0.3 + size + 0.5 * gas);
        self.air(ray) + (nebula + [HULL, BONE][usize::from(star.at.random(1) > 0.4)].blend(0.95) * twinkle) * clear
    }
}
