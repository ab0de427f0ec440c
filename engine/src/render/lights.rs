//! The world's lights on the GPU.

use glam::{DVec3, Vec3, Vec4};

use super::{
    light_grid::LightGrid,
    programs::{Features, Unit},
    uniforms::Uniforms,
};
use crate::{
    camera::{Camera, Frustum},
    geometry::{Aabb, SpatialIndex},
    gl::{Buffer, GlError, Gpu, TableFormat, Texture},
    profile_count, profile_scope,
    stamp::Stamp,
    world::{Light, LightShape},
};

/// How many suns the uniform block holds. A shader reads those far faster than the table.
pub const NEAR_SUNS: usize = 4;
pub const TEXELS: usize = 3;

pub struct Lights {
    stamp: Stamp,
    source: Vec<Light>,
    suns: Vec<Light>,
    /// Point and spot lights.
    lamps: Vec<Light>,
    index: SpatialIndex,
    grid: LightGrid,
    /// An unlit light for empty lists, the lamps, and the suns that the uniform block has no room for.
    rows: Vec<Vec4>,
    row_buffer: Buffer,
    tables: [Texture; 2],
    _link_buffer: Buffer,
}

impl Lights {
    pub fn new(gpu: &Gpu, source: &[Light]) -> Result<Self, GlError> {
        let shining = source.iter().filter(|light| light.colour != Vec3::ZERO);
        let (suns, lamps): (Vec<Light>, Vec<Light>) = shining.partition(|light| light.shape == LightShape::Directional);
        let mut rows = vec![Vec4::ZERO; TEXELS];
        rows.extend(lamps.iter().chain(suns.iter().skip(NEAR_SUNS)).flat_map(texels));
        let most_texels = gpu.capacity().table_texels;
        if rows.len() > most_texels - 64 {
            return Err(GlError::Refused(format!("more than {} lights", (most_texels - 64) / TEXELS)));
        }
        let numbered: Vec<_> = (TEXELS as i32..).step_by(TEXELS).zip(&lamps).collect();
        // A shader finds its first link in a float.
        let grid = LightGrid::new(&numbered, most_texels.min(1 << 24));
        let (row_buffer, link_buffer) = (Buffer::new(gpu, 16)?, Buffer::new(gpu, size_of_val(&grid.links[..]))?);
        link_buffer.write(0, &grid.links);
        let everywhere = Aabb::around(DVec3::ZERO, DVec3::splat(1e9));
        Ok(Self {
            stamp: Stamp::new(),
            source: source.to_vec(),
            index: SpatialIndex::new(lamps.iter().map(|lamp| lamp.reach().unwrap_or(everywhere)).enumerate()),
            tables: [
                Texture::table(gpu, TableFormat::FourFloats, &row_buffer)?,
                Texture::table(gpu, TableFormat::TwoInts, &link_buffer)?,
            ],
            suns,
            lamps,
            grid,
            rows,
            row_buffer,
            _link_buffer: link_buffer,
        })
    }

    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    pub fn are(&self, lights: &[Light]) -> bool {
        self.source == lights
    }

    pub fn has_lamps(&self) -> bool {
        !self.lamps.is_empty()
    }

    /// Whether a point or spot light reaches the box and passes `test`, which gets its position and radius.
    pub fn any_lamp(&self, bounds: Aabb, test: impl Fn(DVec3, f64) -> bool) -> bool {
        self.index.touching(bounds).map(|at| &self.lamps[at]).any(|lamp| {
            lamp.radius.is_none_or(|r| bounds.distance_squared(lamp.position) <= r * r && test(lamp.position, r))
        })
    }

    /// What a shader needs for any surface, what it needs more where lamps reach, and how many suns it unrolls.
    pub fn features(&self) -> (Features, Features, usize) {
        let (mut always, mut near_lamps) = (Features::empty(), Features::LAMPS);
        always.set(Features::MORE_SUNS, self.suns.len() > NEAR_SUNS);
        near_lamps.set(Features::SPOTS, self.lamps.iter().any(|lamp| lamp.shape != LightShape::Point));
        (always, near_lamps, if self.source.is_empty() { 1 } else { self.suns.len().min(NEAR_SUNS) })
    }

    /// Sets the colours for this moment and binds the tables. Unless `is_clustered`, every pixel visits every lamp.
    pub fn submit(&mut self, uniforms: &mut Uniforms, camera: &Camera, seconds: f64, is_clustered: bool) {
        profile_scope!("lighting.submit");
        let in_table = self.lamps.iter().chain(self.suns.iter().skip(NEAR_SUNS));
        for (light, row) in in_table.zip(self.rows.chunks_exact_mut(TEXELS).skip(1)) {
            row[1] = light.colour_at(seconds).extend(0.0);
        }
        if self.row_buffer.replace(&self.rows) {
            profile_count!("light.uploads");
            profile_count!("light.submitted", self.rows.len() / TEXELS - 1);
        }
        self.tables[0].bind(Unit::Lights as usize);
        self.tables[1].bind(Unit::LightLists as usize);

        for (at, sun) in self.suns.iter().take(NEAR_SUNS).enumerate() {
            uniforms.sun_directions[at] = sun.toward_sun().as_vec3().extend(0.0);
            uniforms.sun_colours[at] = sun.colour_at(seconds).extend(0.0);
        }
        if self.source.is_empty() {
            // A world without lights is lit from the eye.
            uniforms.sun_directions[0] = (-camera.forward()).as_vec3().extend(0.0);
            uniforms.sun_colours[0] = Vec4::splat(0.4);
        }
        uniforms.first_more_sun = self.lamps.len() as i32 + 1;
        uniforms.more_suns = self.suns.len().saturating_sub(NEAR_SUNS) as i32;

        let LightGrid { origin, cell_size, cells, all_lights, .. } = self.grid;
        if is_clustered {
            uniforms.cell_scale = cell_size.recip() as f32;
            uniforms.cell_offset = ((uniforms.eye.as_dvec3() - origin) / cell_size).as_vec3();
            uniforms.last_cell = (cells - 1).as_vec3();
            uniforms.cell_strides = Vec3::new(1.0, cells.x as f32, (cells.x * cells.y) as f32);
        } else {
            (uniforms.cell_offset, uniforms.last_cell) = (Vec3::X, Vec3::X);
            uniforms.cell_strides = Vec3::X * all_lights as f32;
        }
    }

    pub fn count(&self, frustum: &Frustum) {
        profile_count!("light.total", self.source.len());
        profile_count!("light.visible", self.suns.len() + self.index.matching(|reach| frustum.may_see(reach)).count());
    }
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
    [place.as_vec4(), Vec4::ZERO, cone]
}
