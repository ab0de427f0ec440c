//! From a face's texture alignment to the plainest keys that put every texel in the same place.

use glam::{DVec2, DVec3};

use super::{
    map::MapAlignment,
    solid::is_axial,
    units::{self, UNITS, rounded},
};
use crate::{
    document::{ArgId, Value, WORLD_UV_SIZE, upright_axes},
    geometry::{Polygon, sin_cos_degrees},
};

/// How far a plainer form may move the texture, in texels.
const TOLERANCE: f64 = 0.002;

/// A texel's place is `point · axis / scale + offset`, for a point in Quake's coordinates.
#[derive(Clone, Copy)]
pub struct TextureAxes {
    axes: [DVec3; 2],
    scale: DVec2,
    offset: DVec2,
}

impl TextureAxes {
    /// `None` if the texture cannot be projected on the face. `size` is in texels.
    pub fn of(alignment: MapAlignment, face: &Polygon, size: DVec2) -> Option<Self> {
        let normal = units::direction(face.plane.normal);
        let (axes, scale, offset) = match alignment {
            MapAlignment::Standard { offset, degrees, scale } => (standard_axes(normal, degrees), scale, offset),
            MapAlignment::Valve { axes, offset, scale } => (axes, scale, offset),
            MapAlignment::Matrix([u, v]) => {
                let [s, t] = matrix_axes(normal);
                ([(s * u.x + t * u.y) * size.x, (s * v.x + t * v.y) * size.y], DVec2::ONE, DVec2::new(u.z, v.z) * size)
            }
        };
        let scale = scale.map(|scale| if scale == 0.0 { 1.0 } else { scale });
        let is_sane = |number: f64| (1e-6..1e6).contains(&number.abs());
        let spans_face = axes[0].normalize_or_zero().cross(axes[1].normalize_or_zero()).dot(normal).abs() > 1e-6;
        let numbers = [axes[0].length(), axes[1].length(), scale.x, scale.y];
        (spans_face && numbers.into_iter().all(is_sane)).then_some(Self { axes, scale, offset })
    }

    /// What a map compiler gives a face whose own axes are of no use.
    pub fn fallback(face: &Polygon) -> Self {
        Self { axes: standard_axes(face.plane.normal, 0.0), scale: DVec2::ONE, offset: DVec2::ZERO }
    }

    /// Those at their defaults are left out.
    pub fn keys(&self, face: &Polygon, size: DVec2) -> Vec<(ArgId, String)> {
        let axes = self.axes.map(units::direction);
        // Under `uv=world` both directions count in the image's widths.
        let scale = UNITS * WORLD_UV_SIZE / size.x / self.scale;
        let mut keys = Vec::new();
        let (written, scale, degrees) = upright_form(axes, scale, face, size).unwrap_or_else(|| {
            let axes = axes.map(|axis| axis.map(|number| rounded(number, 9)));
            keys.push((ArgId::UAxis, Value::Vector(axes[0]).to_string()));
            keys.push((ArgId::VAxis, Value::Vector(axes[1]).to_string()));
            (axes, scale.map(|number| rounded(number, 9)), 0.0)
        });
        // The offset makes up for all that the other keys leave out, at the face's centre.
        let centre = face.centre();
        let along = |[u, v]: [DVec3; 2]| DVec2::new(u.dot(centre), v.dot(centre));
        let wanted = (along(axes) * UNITS / self.scale + self.offset) / size;
        let projected = along(written) * scale / WORLD_UV_SIZE * size.x / size;
        let offset = (wanted - projected).map(|offset| rounded(offset.rem_euclid(1.0), 6) % 1.0);
        let numbers = [
            (ArgId::UvRot, degrees, 0.0),
            (ArgId::UvScaleU, scale.x, 1.0),
            (ArgId::UvScaleV, scale.y, 1.0),
            (ArgId::UvOffsetU, offset.x, 0.0),
            (ArgId::UvOffsetV, offset.y, 0.0),
        ];
        let set = numbers.into_iter().filter(|(_, number, default)| number != default && number.is_finite());
        keys.extend(set.map(|(id, number, _)| (id, number.to_string())));
        keys
    }
}

/// The axes, scale and rotation with which plain `uv=world` gives the same mapping, if any do.
fn upright_form(axes: [DVec3; 2], scale: DVec2, face: &Polygon, size: DVec2) -> Option<([DVec3; 2], DVec2, f64)> {
    // A slanted face's upright axes would depend on how its corners are rounded.
    if !is_axial(face.plane.normal) {
        return None;
    }
    let normal = face.plane.normal.round();
    let [right, down] = upright_axes(normal);
    let [u, v] = [axes[0] * scale.x, axes[1] * scale.y].map(|axis| axis.reject_from_normalized(normal));
    let degrees = rounded(libm::atan(-u.dot(down) / u.dot(right)).to_degrees(), 2);
    let degrees = if degrees == -90.0 { 90.0 } else { degrees };
    let (sin, cos) = sin_cos_degrees(degrees);
    let turned = [right * cos - down * sin, right * sin + down * cos];
    let scale = DVec2::new(u.dot(turned[0]), v.dot(turned[1])).map(|number| rounded(number, 9));
    let stray = u.distance(turned[0] * scale.x) + v.distance(turned[1] * scale.y);
    let texels = stray * face.bounds().size().length() / WORLD_UV_SIZE * size.x;
    (texels <= TOLERANCE).then_some((turned, scale, degrees))
}

fn standard_axes(normal: DVec3, degrees: f64) -> [DVec3; 2] {
    // With no tolerance: at 45 degrees, the last bit of a face's points decides.
    let size = normal.abs();
    let (a, b) = match size.max_element() {
        largest if size.z >= largest => (DVec3::X, DVec3::Y),
        largest if size.x >= largest => (DVec3::Y, DVec3::Z),
        _ => (DVec3::X, DVec3::Z),
    };
    let (sin, cos) = sin_cos_degrees(degrees);
    [a * cos + b * sin, a * sin - b * cos]
}

/// The directions in a face's plane that a `brushDef`'s matrix starts from.
fn matrix_axes(normal: DVec3) -> [DVec3; 2] {
    let level = normal.truncate();
    let heading = if level.length() < 1e-6 { DVec2::X } else { level.normalize() };
    [heading.perp().extend(0.0), (heading * normal.z).extend(-level.length())]
}
