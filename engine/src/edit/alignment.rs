//! Finds and writes the plainest keys that lay a texture where it is wanted.

use anyhow::Result;
use glam::{DMat2, DVec2, DVec3};

use super::{
    WORLD_UV,
    face_keys::{FaceKeyTable, FaceToken},
    rounded, tidy,
    tile::TextureTile,
};
use crate::{
    document::{ArgId, LineWriter, Value},
    geometry::Polygon,
    math,
    world::{Brush, BrushKeys, SurfaceKeys, UvMapping, UvProjection},
};

/// In copies of the image. A smaller slip comes from the rounding of a brush's numbers, and is left.
const UNSEEN_SLIP: f64 = 2e-4;
/// How far plainer keys may put the image from where it is wanted.
const TOLERANCE: f64 = 2e-5;

/// The keys that say where a texture lies.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Alignment {
    is_world_aligned: bool,
    /// They beat `is_world_aligned`, unless they are zero.
    axes: [DVec3; 2],
    degrees: f64,
    scale: DVec2,
    offset: DVec2,
}

impl Alignment {
    fn of(keys: &SurfaceKeys) -> Self {
        Self {
            is_world_aligned: keys.is_world_aligned,
            axes: keys.uv_axes,
            degrees: keys.uv_degrees,
            scale: keys.uv_scale,
            offset: keys.uv_offset,
        }
    }

    fn values(&self) -> [(ArgId, Value<'static>); 8] {
        [
            (ArgId::Uv, Value::Text(if self.is_world_aligned { WORLD_UV } else { "local" })),
            (ArgId::UAxis, Value::Vector(self.axes[0])),
            (ArgId::VAxis, Value::Vector(self.axes[1])),
            (ArgId::UvRot, Value::Number(self.degrees)),
            (ArgId::UvScaleU, Value::Number(self.scale.x)),
            (ArgId::UvScaleV, Value::Number(self.scale.y)),
            (ArgId::UvOffsetU, Value::Number(self.offset.x)),
            (ArgId::UvOffsetV, Value::Number(self.offset.y)),
        ]
    }

    /// It keeps its projection if that can show the tile, and else takes the world's, or axes of its own.
    fn showing(self, tile: TextureTile, brush: &Brush, polygon: &Polygon) -> Self {
        let upright = Self { is_world_aligned: true, axes: [DVec3::ZERO; 2], ..self };
        let along = |round: fn(f64) -> f64| Self {
            axes: tile.gradients().map(|gradient| gradient.normalize().map(round)),
            degrees: 0.0,
            scale: DVec2::ONE,
            ..self
        };
        let mut closest = (f64::INFINITY, self);
        for start in [self, upright, along(tidy), along(rounded::<9>)] {
            for (slip, alignment) in start.attempts(tile, brush, polygon) {
                if slip < TOLERANCE {
                    return alignment;
                } else if slip < closest.0 {
                    closest = (slip, alignment);
                }
            }
        }
        closest.1
    }

    /// Rotations, scales and offsets for this projection, the plainest first, each with how far it is off.
    fn attempts(self, tile: TextureTile, brush: &Brush, polygon: &Polygon) -> Vec<(f64, Self)> {
        let mapping = brush.mapping_of_polygon(polygon.plane.normal);
        let image = mapping.surface.material.image.as_deref();
        let projection = UvProjection::of_keys(self.axes, self.is_world_aligned, image);
        let unscaled = UvMapping::unscaled(projection);
        let Some(base) = TextureTile::sampled(polygon, |point| mapping.uv_under(&unscaled, point)) else {
            return Vec::new();
        };
        let wanted = DMat2::from_cols(tile.uv_along(base.u), tile.uv_along(base.v));
        let aspect = projection.rotation(90.0, image).x_axis.y;
        let row = wanted.row(0) * self.scale.x.signum();
        let angle = math::atan2(-row.y * aspect, row.x).to_degrees();
        let centre = polygon.centre();
        let mut attempts = Vec::new();
        for degrees in [self.degrees, rounded::<2>(angle), tidy(angle)] {
            let rotation = projection.rotation(degrees, image);
            let stretch = wanted * rotation.inverse();
            let exact = DVec2::new(stretch.x_axis.x, stretch.y_axis.y);
            for scale in [self.scale, exact.map(rounded::<4>), exact.map(tidy), exact.map(rounded::<9>)] {
                let slip = |point: DVec3| tile.uv(point) - rotation * base.uv(point) * scale;
                let shift = slip(centre);
                let worst = polygon.points.iter().map(|point| (slip(*point) - shift).length()).fold(0.0, f64::max);
                let offset = shift.map(|offset| plain_fraction(offset.rem_euclid(1.0)));
                attempts.push((worst, Self { degrees, scale, offset, ..self }));
            }
        }
        attempts
    }
}

fn plain_fraction(fraction: f64) -> f64 {
    let short = rounded::<3>(fraction);
    (if (short - fraction).abs() < TOLERANCE { short } else { tidy(fraction) }) % 1.0
}

/// Lays textures on the faces of `brush`, which is what `line` makes. `tiles` has an entry for each of its polygons.
pub fn lay_tiles(line: &mut LineWriter, brush: &Brush, tiles: &[Option<TextureTile>]) -> Result<()> {
    let polygons = || brush.whole().faces().iter().map(|face| &face.polygon);
    let unless_shown = |(polygon, tile): (&Polygon, &Option<TextureTile>)| {
        let is_shown = |tile: &TextureTile| {
            TextureTile::of(brush, polygon).is_some_and(|own| own.distance(tile, polygon) < UNSEEN_SLIP)
        };
        tile.filter(|tile| tile.has_area() && !is_shown(tile))
    };
    let tiles = Vec::from_iter(polygons().zip(tiles).map(unless_shown));
    if tiles.iter().all(Option::is_none) {
        return Ok(());
    }
    let mut table = FaceKeyTable::of(line);
    let old = line.clone();
    let statement = old.statement();
    let keys = BrushKeys::of(&statement);
    let mut wanted = Vec::new();
    for ((face, polygon), tile) in table.0.iter().zip(polygons()).zip(tiles) {
        let own = Alignment::of(face.name.and_then(|name| keys.own(name)).unwrap_or(&keys.whole));
        wanted.push(tile.map_or(own, |tile| own.showing(tile, brush, polygon)).values());
    }
    for (index, (id, mut shared)) in Alignment::of(&keys.whole).values().into_iter().enumerate() {
        let values = Vec::from_iter(wanted.iter().map(|values| values[index].1));
        // A face that is added later would inherit axes that need not span it.
        if let Some(usual) = majority(&values).filter(|usual| *usual != shared && !matches!(usual, Value::Vector(_))) {
            shared = usual;
            line.unset(None, id);
            if line.statement().value(id) != Some(usual) {
                line.set(None, id, usual)?;
            }
        }
        for (face, value) in table.0.iter_mut().zip(values) {
            face.tokens.retain(|token| token.id != id);
            face.tokens.extend((value != shared).then(|| FaceToken { id, text: format!("{}={value}", id.name()) }));
        }
    }
    table.write(line)
}

fn majority<'a>(values: &[Value<'a>]) -> Option<Value<'a>> {
    values.iter().copied().find(|value| 2 * values.iter().filter(|other| *other == value).count() > values.len())
}
