//! Where on the screen the sky may show. A software rasteriser pays even for the pixels of it that are hidden.

use glam::{DVec2, Vec2};

use super::visibility::Visibility;
use crate::{
    geometry::Aabb,
    render::{resources::shader_constants::SKY_COLUMNS, strategy::FrameParams},
};

const ROWS: usize = 18;

/// For each column of the screen, the bottom and the top of the sky in it, from -1 to 1.
pub fn sky_spans(frame: &FrameParams, visibility: &Visibility) -> [Vec2; SKY_COLUMNS] {
    let camera = &frame.view.camera;
    let tile_size = 2.0 / DVec2::new(SKY_COLUMNS as f64, ROWS as f64);
    // Whatever hides a point this far off hides the sky behind it.
    let depth = camera.near.midpoint(camera.far);
    std::array::from_fn(|column| {
        let corner_of = |row: usize| DVec2::new(column as f64, row as f64) * tile_size - 1.0;
        let may_show = |row: &usize| {
            let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|step| corner_of(*row) + step * tile_size);
            visibility.may_see(&Aabb::of(corners.map(|corner| camera.unproject(frame.aspect, corner, depth))))
        };
        let Some(first) = (0..ROWS).find(may_show) else { return Vec2::ZERO };
        let last = (first..ROWS).rfind(may_show).unwrap_or(first);
        DVec2::new(corner_of(first).y, corner_of(last + 1).y).as_vec2()
    })
}
