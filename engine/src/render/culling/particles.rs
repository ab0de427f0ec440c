//! Lists the emitters in view. The GPU works out where each particle is, so a frame uploads only the emitters.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::visibility::Visibility;
use crate::{
    diagnostics::System,
    geometry::Aabb,
    profile_count, profile_scope,
    render::{resources::vertex::ParticleBlock, strategy::FrameParams, view::View},
    world::{Emitter, SwitchName},
};

/// Particles to an instance. A software rasteriser starts afresh for each instance.
pub const PARTICLES_A_BLOCK: usize = 32;
/// Weather lies all round the eye, and is ranked among emitters as if it were this far away.
const WEATHER_DISTANCE: f64 = 10.0;

pub struct VisibleEmitter {
    pub emitter: usize,
    pub distance: f64,
    /// How many of its particles are drawn.
    count: usize,
    pub blocks: Range<usize>,
}

#[derive(Default)]
pub struct ParticleList {
    /// From far to near.
    pub visible: Vec<VisibleEmitter>,
    pub blocks: Vec<ParticleBlock>,
}

pub fn shows_particles(view: &View) -> bool {
    view.shows(System::Particles) && view.settings.has_particles
}

/// Where an emitter's particles can be in this view.
pub fn emitter_bounds(emitter: &Emitter, view: &View) -> Aabb {
    if emitter.is_weather {
        Aabb::around(view.camera.eye + emitter.position, emitter.spread.as_dvec3())
    } else {
        emitter.bounds()
    }
}

impl ParticleList {
    /// `light` has what each emitter's colours are multiplied by.
    pub fn list(&mut self, emitters: &[Emitter], light: &[Vec3], frame: &FrameParams, visibility: &Visibility) {
        self.visible.clear();
        self.blocks.clear();
        let view = frame.view;
        if emitters.is_empty() || !shows_particles(view) {
            return;
        }
        profile_scope!("world.particles");
        let is_everywhere = |emitter: &Emitter| emitter.is_weather || frame.is_warm_up;
        for (at, emitter) in emitters.iter().enumerate() {
            let is_on = frame.is_warm_up || SwitchName::is_on(emitter.switch, emitter.is_on, view.light_switches);
            if is_on && (is_everywhere(emitter) || visibility.is_in_frustum(&emitter.bounds())) {
                let distance =
                    if emitter.is_weather { WEATHER_DISTANCE } else { emitter.position.distance(view.camera.eye) };
                let distance = distance.max(1.0);
                self.visible.push(VisibleEmitter { emitter: at, distance, count: emitter.count, blocks: 0..0 });
            }
        }
        thin_out(&mut self.visible, view.settings.most_particles());
        // Occlusion comes after thinning, so that an emitter does not thin out when another comes round a corner.
        let shows = |emitter: &Emitter| is_everywhere(emitter) || visibility.may_see(&emitter.bounds());
        self.visible.retain(|visible| visible.count > 0 && shows(&emitters[visible.emitter]));
        self.visible.sort_unstable_by(|a, b| b.distance.total_cmp(&a.distance).then(a.emitter.cmp(&b.emitter)));
        profile_count!("particle.live", emitters.iter().map(|emitter| emitter.count).sum());
        profile_count!("particle.drawn", self.visible.iter().map(|visible| visible.count).sum());

        for visible in &mut self.visible {
            let start = self.blocks.len();
            for first in (0..visible.count).step_by(PARTICLES_A_BLOCK) {
                self.blocks.push(block(
                    &emitters[visible.emitter],
                    light[visible.emitter],
                    visible.emitter,
                    first..visible.count,
                ));
            }
            visible.blocks = start..self.blocks.len();
        }
    }
}

/// Fits the emitters into the pool. Those within some distance stay whole, and the rest thin out with its square.
fn thin_out(visible: &mut [VisibleEmitter], pool: usize) {
    const BISECTIONS: usize = 32;
    let share = |emitter: &VisibleEmitter, whole_within: f64| {
        (emitter.count as f64 * (whole_within / emitter.distance).powi(2).min(1.0)) as usize
    };
    if visible.iter().map(|emitter| emitter.count).sum::<usize>() <= pool {
        return;
    }
    let mut fits = 1e-6_f64;
    let mut too_far = 1e6;
    for _ in 0..BISECTIONS {
        let middle = (fits * too_far).sqrt();
        if visible.iter().map(|emitter| share(emitter, middle)).sum::<usize>() <= pool {
            fits = middle;
        } else {
            too_far = middle;
        }
    }
    for emitter in visible {
        emitter.count = share(emitter, fits);
    }
}

/// The block draws as many of `particles` as it has room for.
fn block(emitter: &Emitter, light: Vec3, seed: usize, particles: Range<usize>) -> ParticleBlock {
    let wraps = f32::from(emitter.is_weather);
    ParticleBlock {
        origin_and_life: emitter.position.as_vec3().extend(emitter.life),
        spread_and_cone: emitter.spread.extend(emitter.cone),
        velocity_and_gravity: emitter.velocity.extend(emitter.gravity),
        birth: (emitter.colours[0] * light).extend(emitter.sizes[0]),
        death: (emitter.colours[1] * light).extend(emitter.sizes[1]),
        first_end_seed_and_wrap: Vec4::new(particles.start as f32, particles.end as f32, seed as f32, wraps),
    }
}
