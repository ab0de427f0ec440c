//! What `uv=world` means.

use glam::DVec3;

/// How wide one copy of a texture is.
pub const WORLD_UV_SIZE: f64 = 4.0;

/// To the viewer's right, and down the face.
pub fn upright_axes(normal: DVec3) -> [DVec3; 2] {
    let is_level = normal.truncate().length_squared() < 1e-12;
    let right = if is_level { DVec3::X } else { DVec3::new(normal.y, -normal.x, 0.0).normalize() };
    [right, normal.cross(right)]
}
