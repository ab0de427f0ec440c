//! The world's lights on the GPU.

use glam::{DVec3, Vec3, Vec4};

use super::{
    View,
    light_grid::LightGrid,
    programs::{Features, Unit},
    uniforms::Uniforms,
    visibility::Visibility,
};
use crate::{
    diagnostics::System,
    geometry::{Aabb, SpatialIndex},
    gl::{Buffer, GlError, Gpu, Stream, TableFormat, Texture},
    profile_count, profile_scope,
    stamp::Stamp,
    world::{Light, LightShape},
};

/// How many suns the uniform block holds. A shader reads those far faster than the table.
pub const NEAR_SUNS: usize = 4;
pub const TEXELS: usize = 3;
pub const FLASHES: usize = 8;
/// In the table an unlit light, for empty lists, comes first, then the flashes, the lamps, and the suns that the
/// uniform block has no room for.
const FIRST_LAMP: usize = 1 + FLASHES;

/// What a shader needs for any surface, what it needs more where lamps reach, and how many suns it unrolls.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub always: Features,
    pub near_lamps: Features,
    pub suns: usize,
}

pub struct Lights {
    stamp: Stamp,
    source: Vec<Light>,
    suns: Vec<Light>,
    /// Point and spot lights.
    lamps: Vec<Light>,
    index: SpatialIndex,
    grid: LightGrid,
    rows: Vec<Vec4>,
    row_table: Stream,
    link_table: Texture,
    _link_buffer: Buffer,
}

impl Lights {
    pub fn new(gpu: &Gpu, source: &[Light]) -> Result<Self, GlError> {
        let shining = source.iter().filter(|light| light.colour != Vec3::ZERO);
        let (mut suns, lamps): (Vec<Light>, Vec<Light>) =
            shining.partition(|light| light.shape == LightShape::Directional);
        suns.sort_by(|a, b| shadow_strength(b).total_cmp(&shadow_strength(a)));
        let mut rows = vec![Vec4::ZERO; FIRST_LAMP * TEXELS];
        rows.extend(lamps.iter().chain(suns.iter().skip(NEAR_SUNS)).flat_map(texels));
        let most_texels = gpu.capacity().table_texels;
        if rows.len() > most_texels - 64 {
            return Err(GlError::Refused(format!("more than {} lights", (most_texels - 64) / TEXELS)));
        }
        let numbered: Vec<_> = ((FIRST_LAMP * TEXELS) as i32..).step_by(TEXELS).zip(&lamps).collect();
        // A shader finds its first link in a float.
        let grid = LightGrid::new(&numbered, most_texels.min(1 << 24) - FLASHES);
        let link_buffer = Buffer::new(gpu, size_of_val(&grid.links[..]))?;
        link_buffer.write(0, &grid.links);
        let everywhere = Aabb::around(DVec3::ZERO, DVec3::splat(1e9));
        Ok(Self {
            stamp: Stamp::new(),
            source: source.to_vec(),
            index: SpatialIndex::new(lamps.iter().map(|lamp| lamp.reach().unwrap_or(everywhere)).enumerate()),
            row_table: Stream::new(gpu, Some(TableFormat::FourFloats))?,
            link_table: Texture::table(gpu, TableFormat::TwoInts, &link_buffer)?,
            suns,
            lamps,
            grid,
            rows,
            _link_buffer: link_buffer,
        })
    }

    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    pub fn are(&self, lights: &[Light]) -> bool {
        self.source == lights
    }

    pub fn lamps(&self) -> &[Light] {
        &self.lamps
    }

    /// Toward the one sun that casts shadows.
    pub fn shadowing_sun(&self) -> Option<DVec3> {
        self.suns.first().filter(|sun| shadow_strength(sun) > 0.0).map(Light::toward_sun)
    }

    /// Gives a lamp its shadows for this frame, as `shadows.glsl` describes the number.
    pub fn set_shadow(&mut self, lamp: usize, slot: f32) {
        self.rows[(FIRST_LAMP + lamp) * TEXELS + 1].w = slot;
    }

    /// Whether something needs the light loop, given whether a lamp of the world reaches it.
    pub fn is_lamp_lit(&self, view: &View, is_near_lamp: bool, bounds: &Aabb) -> bool {
        let is_flashed = || view.flashes.iter().any(|flash| flash.reach().is_none_or(|reach| reach.touches(bounds)));
        is_near_lamp || !view.switches.on(System::Batching) && !self.lamps.is_empty() || is_flashed()
    }

    /// Whether a point or spot light reaches the box and passes `test`, which gets its position and radius.
    pub fn any_lamp(&self, bounds: Aabb, test: impl Fn(DVec3, f64) -> bool) -> bool {
        self.index.touching(bounds).map(|at| &self.lamps[at]).any(|lamp| {
            lamp.radius.is_none_or(|r| bounds.distance_squared(lamp.position) <= r * r && test(lamp.position, r))
        })
    }

    pub fn needs(&self, [mut always, mut near_lamps]: [Features; 2]) -> Needs {
        always.set(Features::MORE_SUNS, self.suns.len() > NEAR_SUNS);
        near_lamps.set(Features::SPOTS, self.lamps.iter().any(|lamp| lamp.shape != LightShape::Point));
        let suns = if self.source.is_empty() { 1 } else { self.suns.len().min(NEAR_SUNS) };
        Needs { always, near_lamps: near_lamps | Features::LAMPS, suns }
    }

    pub fn upload(&mut self) -> Result<(), GlError> {
        if self.row_table.write(&self.rows)? {
            profile_count!("light.uploads");
            profile_count!("light.submitted", self.rows.len() / TEXELS - FIRST_LAMP);
        }
        Ok(())
    }

    pub fn bind(&self) {
        self.row_table.bind_as_table(Unit::Lights as usize);
        self.link_table.bind(Unit::LightLists as usize);
    }

    /// Sets the colours for this moment. On the direct path every pixel visits every lamp.
    pub fn submit(&mut self, uniforms: &mut Uniforms, view: &View) {
        profile_scope!("lighting.submit");
        let (seconds, flashes) = (view.seconds, &view.flashes[..view.flashes.len().min(FLASHES)]);
        for (flash, row) in flashes.iter().zip(self.rows.chunks_exact_mut(TEXELS).skip(1)) {
            row.copy_from_slice(&texels(flash));
        }
        let in_table = self.lamps.iter().chain(self.suns.iter().skip(NEAR_SUNS));
        for (light, row) in in_table.zip(self.rows.chunks_exact_mut(TEXELS).skip(FIRST_LAMP)) {
            row[1] = light.colour_at(seconds).extend(0.0);
        }
        uniforms.first_flash = if flashes.is_empty() { 0 } else { (self.grid.flashes + flashes.len()) as i32 };

        for (at, sun) in self.suns.iter().take(NEAR_SUNS).enumerate() {
            uniforms.sun_directions[at] = sun.toward_sun().as_vec3().extend(0.0);
            uniforms.sun_colours[at] = sun.colour_at(seconds).extend(0.0);
        }
        if self.source.is_empty() {
            // A world without lights is lit from the eye.
            uniforms.sun_directions[0] = (-view.camera.forward()).as_vec3().extend(0.0);
            uniforms.sun_colours[0] = Vec4::splat(0.4);
        }
        uniforms.first_more_sun = (FIRST_LAMP + self.lamps.len()) as i32;
        uniforms.more_suns = self.suns.len().saturating_sub(NEAR_SUNS) as i32;

        let LightGrid { origin, cell_size, cells, all_lights, .. } = self.grid;
        if view.switches.on(System::Batching) {
            uniforms.cell_scale = cell_size.recip() as f32;
            uniforms.cell_offset = ((uniforms.eye.as_dvec3() - origin) / cell_size).as_vec3();
            uniforms.last_cell = (cells - 1).as_vec3();
            uniforms.cell_strides = Vec3::new(1.0, cells.x as f32, (cells.x * cells.y) as f32);
        } else {
            (uniforms.cell_offset, uniforms.last_cell) = (Vec3::X, Vec3::X);
            uniforms.cell_strides = Vec3::X * all_lights as f32;
        }
    }

    pub fn count(&self, visibility: &Visibility) {
        profile_count!("light.total", self.source.len());
        profile_count!(
            "light.visible",
            self.suns.len() + self.index.matching(|reach| visibility.may_see(reach)).count()
        );
    }
}

/// A sun below the horizon is a fill light, which the ground would put out.
fn shadow_strength(sun: &Light) -> f32 {
    if sun.casts_shadow && sun.toward_sun().z > 0.05 { sun.colour.element_sum() } else { 0.0 }
}

fn texels(light: &Light) -> [Vec4; TEXELS] {
    let place = match light.shape {
        LightShape::Directional => light.toward_sun().extend(0.0),
        _ => light.position.extend(light.radius.map_or(0.0, f64::recip)),
    };
    let cone = match light.shape {
        LightShape::Spot { axis, inner, outer } => axis.as_vec3().extend(-outer) / (inner - outer).max(1e-4),
        _ => Vec4::W,
    };
    [place.as_vec4(), light.colour.extend(0.0), cone]
}
