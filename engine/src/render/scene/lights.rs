//! The world's lights, and which of them reach what.

use glam::{DVec3, Vec3};

use super::light_grid::{FLASHES, LightGrid};
use crate::{
    geometry::{Aabb, SpatialIndex},
    gl::{GlError, Gpu, GpuBuffer, GpuTexture, TableFormat},
    render::{
        resources::{
            features::TextureUnit,
            shader_constants::{LIGHT_TEXELS, NEAR_SUNS},
        },
        strategy::FrameParams,
    },
    stamp::Stamp,
    world::{Light, LightShape},
};

/// The light table starts with a black light, for empty lists. Then come the flashes, the lamps, and the suns that
/// the uniform block has no room for.
pub const FIRST_FLASH: usize = 1;
pub const FIRST_LAMP: usize = FIRST_FLASH + FLASHES;

pub struct Lights {
    stamp: Stamp,
    source: Vec<Light>,
    /// The one that casts shadows is first.
    suns: Vec<Light>,
    /// Point and spot lights.
    lamps: Vec<Light>,
    /// Over what the lamps reach.
    index: SpatialIndex,
    grid: LightGrid,
    link_table: GpuTexture,
    _link_buffer: GpuBuffer,
}

impl Lights {
    pub fn new(gpu: &Gpu, source: &[Light]) -> Result<Self, GlError> {
        const SPARE_TEXELS: usize = 64;
        /// A shader finds its first link in a float.
        const MOST_LINKS: usize = 1 << f32::MANTISSA_DIGITS;
        let shining = source.iter().filter(|light| light.colour != Vec3::ZERO);
        let (mut suns, lamps): (Vec<Light>, Vec<Light>) =
            shining.partition(|light| light.shape == LightShape::Directional);
        suns.sort_by(|a, b| shadow_strength(b).total_cmp(&shadow_strength(a)));

        let most_texels = gpu.capacity().table_texels;
        let most_lights = (most_texels - SPARE_TEXELS) / LIGHT_TEXELS;
        if FIRST_LAMP + lamps.len() + suns.len().saturating_sub(NEAR_SUNS) > most_lights {
            return Err(GlError::Refused(format!("more than {most_lights} lights")));
        }
        let first_texels = ((FIRST_LAMP * LIGHT_TEXELS) as i32..).step_by(LIGHT_TEXELS);
        let numbered: Vec<_> = first_texels.zip(&lamps).collect();
        let grid = LightGrid::new(&numbered, most_texels.min(MOST_LINKS) - FLASHES);
        let link_buffer = GpuBuffer::new(gpu, size_of_val(&grid.links[..]))?;
        link_buffer.write(0, &grid.links);
        let everywhere = Aabb::around(DVec3::ZERO, DVec3::splat(1e9));
        Ok(Self {
            stamp: Stamp::new(),
            source: source.to_vec(),
            index: SpatialIndex::new(lamps.iter().map(|lamp| lamp.reach().unwrap_or(everywhere)).enumerate()),
            link_table: GpuTexture::table(gpu, TableFormat::TwoInts, &link_buffer)?,
            suns,
            lamps,
            grid,
            _link_buffer: link_buffer,
        })
    }

    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    pub fn are(&self, lights: &[Light]) -> bool {
        self.source == lights
    }

    /// Those that are black too.
    pub fn all(&self) -> &[Light] {
        &self.source
    }

    pub fn suns(&self) -> &[Light] {
        &self.suns
    }

    pub fn lamps(&self) -> &[Light] {
        &self.lamps
    }

    pub fn grid(&self) -> &LightGrid {
        &self.grid
    }

    pub fn bind_grid(&self) {
        self.link_table.bind(TextureUnit::LightLists as usize);
    }

    /// Toward the one sun that casts shadows.
    pub fn shadowing_sun(&self) -> Option<DVec3> {
        self.suns.first().filter(|sun| shadow_strength(sun) > 0.0).map(Light::toward_sun)
    }

    /// Whether something needs the light loop in this frame, even if no lamp of the world reaches it.
    pub fn forces_lamp_loop(&self, frame: &FrameParams, bounds: &Aabb) -> bool {
        let visits_every_lamp = !frame.strategy.clusters_lights && !self.lamps.is_empty();
        let reaches = |flash: &Light| flash.reach().is_none_or(|reach| reach.touches(bounds));
        visits_every_lamp || frame.view.flashes.iter().any(reaches)
    }

    pub fn any_lamp_reaches(&self, bounds: Aabb) -> bool {
        self.any_lamp(bounds, |_, _| true)
    }

    /// Whether a point or spot light reaches the box and passes `test`, which gets its position and radius.
    pub fn any_lamp(&self, bounds: Aabb, test: impl Fn(DVec3, f64) -> bool) -> bool {
        self.index.touching(bounds).map(|at| &self.lamps[at]).any(|lamp| {
            lamp.radius.is_none_or(|r| bounds.distance_squared(lamp.position) <= r * r && test(lamp.position, r))
        })
    }

    /// The suns, and the lamps whose reach passes the test.
    pub fn count_visible(&self, may_see: impl Fn(&Aabb) -> bool + Copy) -> usize {
        self.suns.len() + self.index.matching(may_see).count()
    }
}

/// A sun below the horizon is a fill light, which the ground would put out.
fn shadow_strength(sun: &Light) -> f32 {
    const LEAST_HEIGHT: f64 = 0.05;
    if sun.casts_shadow && sun.toward_sun().z > LEAST_HEIGHT { sun.colour.element_sum() } else { 0.0 }
}
