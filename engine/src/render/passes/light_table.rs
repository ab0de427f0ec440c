//! The lights as shaders read them in this frame: a table, and the first suns in the uniform block.

use glam::{Vec3, Vec4};

use super::{encoder::LightFeatures, shadows::ShadowPlan};
use crate::{
    gl::{GlError, Gpu, StreamBuffer, TableFormat},
    profile_count, profile_scope,
    render::{
        resources::{
            features::{Features, TextureUnit},
            shader_constants::{LIGHT_TEXELS, NEAR_SUNS},
            uniforms::Uniforms,
        },
        scene::{
            light_grid::{FLASHES, LightGrid},
            lights::{FIRST_FLASH, FIRST_LAMP, Lights},
        },
        strategy::FrameParams,
        view::View,
    },
    stamp::Stamp,
    world::{Light, LightShape},
};

/// A light's place, its colour with its shadow slot, and its cone.
type LightRow = [Vec4; LIGHT_TEXELS];
const COLOUR: usize = 1;

/// A world without lights is lit from the eye, this brightly.
const HEADLIGHT: f32 = 0.4;

pub struct LightTable {
    /// The lights that the rows are of.
    lights: Option<Stamp>,
    rows: Vec<LightRow>,
    buffer: StreamBuffer,
}

impl LightTable {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self { lights: None, rows: Vec::new(), buffer: StreamBuffer::new(gpu, Some(TableFormat::FourFloats))? })
    }

    /// Sets the colours for this moment. Returns what the surface shaders need for these lights.
    pub fn update(
        &mut self,
        lights: &Lights,
        frame: &FrameParams,
        shadows: &ShadowPlan,
        uniforms: &mut Uniforms,
    ) -> LightFeatures {
        profile_scope!("lighting.submit");
        let view = frame.view;
        let in_table = || lights.lamps().iter().chain(lights.suns().iter().skip(NEAR_SUNS));
        if self.lights.replace(lights.stamp()) != Some(lights.stamp()) {
            self.rows.clear();
            self.rows.resize(FIRST_LAMP, LightRow::default());
            self.rows.extend(in_table().map(row_of));
        }
        let flashes = &view.flashes[..view.flashes.len().min(FLASHES)];
        for (flash, row) in flashes.iter().zip(&mut self.rows[FIRST_FLASH..]) {
            *row = row_of(flash);
        }
        for (light, row) in in_table().zip(&mut self.rows[FIRST_LAMP..]) {
            row[COLOUR] = light.colour_at(view.seconds).extend(0.0);
        }
        for shadow in &shadows.lamps {
            self.rows[FIRST_LAMP + shadow.lamp][COLOUR].w = shadow.slot;
        }
        uniforms.first_flash = if flashes.is_empty() { 0 } else { (lights.grid().flashes + flashes.len()) as i32 };
        set_suns(lights, view, uniforms);
        set_grid(lights.grid(), frame, uniforms);
        features(lights, shadows)
    }

    pub fn upload(&mut self) -> Result<(), GlError> {
        if self.buffer.write(&self.rows)? {
            profile_count!("light.uploads");
            profile_count!("light.submitted", self.rows.len() - FIRST_LAMP);
        }
        Ok(())
    }

    pub fn bind(&self) {
        self.buffer.bind_as_table(TextureUnit::Lights as usize);
    }
}

fn set_suns(lights: &Lights, view: &View, uniforms: &mut Uniforms) {
    for (at, sun) in lights.suns().iter().take(NEAR_SUNS).enumerate() {
        uniforms.sun_directions[at] = sun.toward_sun().as_vec3().extend(0.0);
        uniforms.sun_colours[at] = sun.colour_at(view.seconds).extend(0.0);
    }
    if lights.all().is_empty() {
        uniforms.sun_directions[0] = (-view.camera.forward()).as_vec3().extend(0.0);
        uniforms.sun_colours[0] = Vec4::splat(HEADLIGHT);
    }
    uniforms.first_more_sun = (FIRST_LAMP + lights.lamps().len()) as i32;
    uniforms.more_suns = lights.suns().len().saturating_sub(NEAR_SUNS) as i32;
}

fn set_grid(grid: &LightGrid, frame: &FrameParams, uniforms: &mut Uniforms) {
    if frame.strategy.clusters_lights {
        uniforms.cell_scale = grid.cell_size.recip() as f32;
        uniforms.cell_offset = ((uniforms.eye.as_dvec3() - grid.origin) / grid.cell_size).as_vec3();
        uniforms.last_cell = (grid.cells - 1).as_vec3();
        uniforms.cell_strides = Vec3::new(1.0, grid.cells.x as f32, (grid.cells.x * grid.cells.y) as f32);
    } else {
        // Every pixel lies in cell (1, 0, 0), and the stride leads from there to the list of all lamps.
        uniforms.cell_offset = Vec3::X;
        uniforms.last_cell = Vec3::X;
        uniforms.cell_strides = Vec3::X * grid.all_lights as f32;
    }
}

fn features(lights: &Lights, shadows: &ShadowPlan) -> LightFeatures {
    let mut everywhere = Features::empty();
    everywhere.set(Features::SUN_SHADOWS, shadows.has_sun_map);
    everywhere.set(Features::MORE_SUNS, lights.suns().len() > NEAR_SUNS);
    let mut near_lamps = Features::LAMPS;
    near_lamps.set(Features::LAMP_SHADOWS, shadows.has_lamp_map);
    near_lamps.set(Features::SPOTS, lights.lamps().iter().any(|lamp| lamp.shape != LightShape::Point));
    let suns = if lights.all().is_empty() { 1 } else { lights.suns().len().min(NEAR_SUNS) };
    LightFeatures { everywhere, near_lamps, suns }
}

fn row_of(light: &Light) -> LightRow {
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
