//! Soft quads that the CPU places: flares and coronas, and a game's sparks, tracers and marks.

use glam::{DVec3, Vec4};

use super::{
    View,
    painter::Painter,
    programs::{Features, Shader, Stage},
    vertex::SpriteVertex,
    visibility::Visibility,
};
use crate::{
    diagnostics::System,
    geometry::Aabb,
    gl::{Blend, Buffer, Depth, DrawState, GlError, Gpu, Purpose, Span, Stream, VertexArray},
    profile_scope,
    world::{Light, LightShape},
};

pub const SPRITE_STATE: DrawState =
    DrawState { depth: Depth::Test, blend: Blend::Premultiplied, is_two_sided: true, is_decal: true, is_wire: false };

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpriteShape {
    /// Faces the camera.
    Billboard { centre: DVec3, size: f64 },
    /// Runs between two points, and turns about that line to face the camera.
    Streak { from: DVec3, to: DVec3, width: f64 },
    /// Lies flat on a surface.
    Mark { centre: DVec3, normal: DVec3, size: f64 },
    /// Reaches `across` and `up` either way from its centre.
    Sheet { centre: DVec3, across: DVec3, up: DVec3 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    pub shape: SpriteShape,
    /// With its alpha. Over 1 it blooms.
    pub colour: Vec4,
    pub is_additive: bool,
    /// Its alpha falls from the centre to the rim with this power. At 0 it is an even rectangle.
    pub falloff: f32,
}

/// The indices of quads whose corners come in fours.
pub struct Quads(Buffer);

impl Quads {
    const COUNT: usize = 4096;

    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let indices: Vec<u32> =
            (0..Self::COUNT as u32).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner)).collect();
        let buffer = Buffer::new(gpu, size_of_val(&indices[..]))?;
        buffer.write(0, &indices);
        Ok(Self(buffer))
    }

    pub fn indices(&self) -> &Buffer {
        &self.0
    }
}

pub struct Sprites {
    corners: Vec<SpriteVertex>,
    stream: Stream,
    vertices: VertexArray,
}

impl Sprites {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self { corners: Vec::new(), stream: Stream::new(gpu, None)?, vertices: VertexArray::new(gpu)? })
    }

    pub fn draw(
        &mut self,
        painter: &mut Painter,
        quads: &Quads,
        lights: &[Light],
        view: &View,
        visibility: &Visibility,
    ) -> Result<(), GlError> {
        profile_scope!("world.fx");
        let haloes = lights
            .iter()
            .filter(|_| view.shows(System::Fx) && view.shows(System::Lights))
            .flat_map(|light| haloes(light, view));
        let nothing = Sprite {
            shape: SpriteShape::Billboard { centre: DVec3::ZERO, size: 0.0 },
            colour: Vec4::ZERO,
            is_additive: true,
            falloff: 0.0,
        };
        let sprites = view.sprites.iter().copied().chain(haloes).chain(view.is_rehearsal.then_some(nothing));
        self.corners.clear();
        let bounds = |corners: &[SpriteVertex; 4]| Aabb::of(corners.iter().map(|corner| corner.position.as_dvec3()));
        let shows = |corners: &[SpriteVertex; 4]| view.is_rehearsal || visibility.may_see(&bounds(corners).grown(0.1));
        self.corners.extend(sprites.map(|sprite| sprite.corners(view)).filter(shows).flatten());
        self.stream.write(&self.corners)?;
        for (at, corners) in self.corners.chunks(4 * Quads::COUNT).enumerate() {
            self.vertices
                .point(self.stream.buffer(), &SpriteVertex::LAYOUT, at * 4 * Quads::COUNT)
                .index(quads.indices());
            let shader = Shader::new(Stage::Sprite, Features::empty());
            painter.issue(
                shader,
                SPRITE_STATE,
                &self.vertices,
                Span::One(0..corners.len() / 4 * 6, 1),
                Purpose::Effect,
            )?;
        }
        Ok(())
    }
}

fn haloes(light: &Light, view: &View) -> impl Iterator<Item = Sprite> + use<> {
    let halo = |growth: f64, alpha: f32| {
        let size = (0.08 * light.radius.unwrap_or(0.0)).clamp(0.8, 8.0) * growth;
        // Brought forward, so that the fitting around the light does not cut it in half.
        let toward_eye = (view.camera.eye - light.position).clamp_length_max(size) / 2.0;
        let (centre, size) = match light.shape {
            LightShape::Directional => (view.camera.eye + light.toward_sun() * 900.0, size * 160.0),
            _ => (light.position + toward_eye, size),
        };
        let colour = (light.colour_at(view.seconds) / light.intensity.max(1e-6)).extend(alpha.min(255.0) / 255.0);
        Sprite { shape: SpriteShape::Billboard { centre, size }, colour, is_additive: true, falloff: 2.5 }
    };
    [light.has_flare.then(|| halo(1.0, 120.0 + 20.0 * light.intensity)), light.has_corona.then(|| halo(2.5, 70.0))]
        .into_iter()
        .flatten()
}

impl Sprite {
    fn corners(&self, view: &View) -> [SpriteVertex; 4] {
        let axes = view.camera.axes;
        let (centre, across, up) = match self.shape {
            SpriteShape::Billboard { centre, size } => (centre, axes.x_axis * size / 2.0, axes.y_axis * size / 2.0),
            SpriteShape::Streak { from, to, width } => {
                let side = (to - from).cross(from - view.camera.eye).normalize_or(axes.x_axis);
                (from.midpoint(to), side * width / 2.0, (to - from) / 2.0)
            }
            SpriteShape::Mark { centre, normal, size } => {
                let (across, up) = normal.normalize_or(DVec3::Z).any_orthonormal_pair();
                (centre + normal * 0.005, across * size / 2.0, up * size / 2.0)
            }
            SpriteShape::Sheet { centre, across, up } => (centre, across, up),
        };
        let colour =
            (self.colour.truncate() * self.colour.w).extend(if self.is_additive { 0.0 } else { self.colour.w });
        [-across - up, across - up, up - across, across + up].map(|offset| SpriteVertex {
            colour,
            position: (centre + offset).as_vec3(),
            falloff: self.falloff,
        })
    }
}
