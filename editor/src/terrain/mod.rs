//! What the terrain brushes do to a session. Nothing here knows of panes or pointers.

mod scatter;
mod settings;
mod stroke;

use anyhow::{Result, ensure};
use glam::{DVec2, DVec3, UVec2};
use ozone_engine::{
    document::{ArgId, Kind, LineWriter, Value},
    geometry::{Aabb, EPSILON, hull_polygons},
    limits,
    world::Brush,
};

use crate::{
    edit::{POSITION, put, put_triple},
    session::Session,
};
pub use scatter::{clear_props, scatter};
pub use settings::{TerrainBrush, TerrainSettings};
pub use stroke::{Dab, TerrainStroke};

const FIRST_TEXTURE: &str = "GameData/Tex/Base/grass.png";
/// Sculpting may go past it. It sets the size of the steps in which heights are stored.
const NEW_HEIGHT: f64 = 32.0;

/// The line of a flat terrain that covers a rectangle, at the height of its lower corner.
pub fn flat_terrain(area: Aabb, cell_size: f64, edits: &str) -> Result<LineWriter> {
    let most = f64::from(limits::HEIGHTMAP_SIDE - 1);
    let size = area.size().truncate().max(DVec2::splat(cell_size));
    let cells = (size / cell_size).round().min(DVec2::splat(most));
    let mut line = LineWriter::new(Kind::Heightmap);
    line.set_text(ArgId::Texture, FIRST_TEXTURE)?;
    put_triple(&mut line, POSITION, area.centre().with_z(area.min.z))?;
    put(&mut line, ArgId::Scale, 1.0)?;
    put_triple(&mut line, [ArgId::SizeX, ArgId::SizeY, ArgId::Height], size.extend(NEW_HEIGHT))?;
    line.set(None, ArgId::Cells, Value::Vector(cells.extend(0.0)))?.set_text(ArgId::Edits, edits)?;
    Ok(line)
}

/// Takes out every cell of terrain that lies wholly within the hull of the selected brushes, so that no gap opens
/// around them, and puts back what an earlier cut has left open over or under them. Returns how many it takes out.
pub fn cut_holes_for_selection(session: &mut Session) -> Result<usize> {
    let faces = session.selected_brushes().flat_map(|brush| Brush::whole(brush).faces());
    let points: Vec<DVec3> = faces.flat_map(|face| face.polygon.points.iter().copied()).collect();
    let (bounds, sides) = (Aabb::of(points.iter().copied()), hull_polygons(&points, EPSILON));
    ensure!(!sides.is_empty(), "select the brushes of a building or a cave first");
    let is_inside = |point: DVec3| sides.iter().all(|side| side.plane.distance(point) <= EPSILON);
    session.step("Cut holes", |session| {
        let mut count = 0;
        for (line, terrain) in session.world().entity_lists().terrains.clone() {
            let corners =
                |cell: &UVec2| [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|at| terrain.vertex(cell + at));
            let (cells, mut stale): (Vec<_>, Vec<_>) =
                stroke::cells_under(&terrain, bounds).partition(|cell| corners(cell).into_iter().all(is_inside));
            stale.retain(|cell| {
                let mut near = session.world().brushes_touching(Aabb::of(corners(cell)));
                terrain.is_hole(*cell)
                    && corners(cell).iter().all(|corner| bounds.contains(corner.with_z(bounds.min.z)))
                    && near.all(|brush| session.is_selected(brush.line()) || !brush.is_solid())
            });
            if !cells.is_empty() && session.is_selectable(line) {
                let mut stroke = TerrainStroke::begin(session, line)?;
                cells.iter().for_each(|cell| stroke.set_hole(*cell, true));
                stale.iter().for_each(|cell| stroke.set_hole(*cell, false));
                stroke.finish(session)?;
                count += cells.len();
            }
        }
        ensure!(count > 0, "no whole cell of terrain lies inside the selection");
        Ok(count)
    })
}
