//! Makes brushes out of others: their hull, a face drawn out, and what cutters leave. Each face of the result shows
//! what showed there before, whether or not the texture lock is on.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use glam::DVec3;
use rustc_hash::FxHashMap;

use super::{
    alignment::lay_tiles,
    face_keys::{FaceKeyTable, FaceToken},
    lock::{MOST_LOCKED_FACES, PARALLEL, SAME_PLANE},
    solid::{corners, with_corners},
    surface::{FaceAttributes, attributes_in, change_attributes, tile_names},
    tile::TextureTile,
};
use crate::{
    assets::Assets,
    document::{Document, LineWriter, Op},
    geometry::Polygon,
    world::{Brush, Flags, ObjectId, UvProjection, World, convex},
};

/// What one of a brush's uncut polygons shows.
#[derive(Clone)]
struct FaceSurface {
    polygon: Polygon,
    attributes: FaceAttributes,
    /// `None` where its keys are to decide.
    tile: Option<TextureTile>,
    is_upright: bool,
}

fn brush_of(line: &LineWriter, assets: &Assets) -> Result<Brush> {
    let brush = Brush::detached(line.text(), assets).context("the brush cannot be read")?;
    ensure!(brush.whole().len() <= MOST_LOCKED_FACES, "the limit for this is {MOST_LOCKED_FACES} faces to a brush");
    Ok(brush)
}

/// In the order of the brush's polygons.
fn surfaces_of(line: &LineWriter, assets: &Assets) -> Result<Vec<FaceSurface>> {
    let brush = brush_of(line, assets)?;
    let tiles = tile_names(assets);
    let whole = attributes_in(line, None, &tiles);
    let mut surfaces = Vec::new();
    for (face, keyed) in brush.whole().faces().iter().zip(FaceKeyTable::of(line).0) {
        let surface = brush.mapping_of_polygon(face.polygon.plane.normal).surface;
        let image = surface.material.image.as_ref();
        let mut attributes = keyed.name.map_or_else(|| whole.clone(), |name| attributes_in(line, Some(name), &tiles));
        // The automatic slot goes by the shape, which may change.
        let slot = assets.tileset().iter().position(|(_, tile)| image.is_some_and(|image| Arc::ptr_eq(image, tile)));
        if let Some(slot) = slot.filter(|_| attributes.texture.is_empty()) {
            attributes.texture.clone_from(&tiles[slot]);
        }
        surfaces.push(FaceSurface {
            polygon: face.polygon.clone(),
            attributes,
            tile: image.and_then(|_| TextureTile::of(&brush, &face.polygon)),
            is_upright: matches!(surface.uv.projection, UvProjection::World { .. }),
        });
    }
    Ok(surfaces)
}

/// The largest face in a polygon's plane, or else the one that faces most nearly its way, bent on to it.
fn continued(surfaces: &[FaceSurface], polygon: &Polygon) -> Option<FaceSurface> {
    let rank = |surface: &&FaceSurface| {
        let plane = surface.polygon.plane;
        let is_in_place = plane.distance(polygon.centre()).abs() < SAME_PLANE;
        (plane.normal.dot(polygon.plane.normal).min(PARALLEL), is_in_place, surface.polygon.area())
    };
    let mut best = surfaces.iter().max_by(|a, b| rank(a).partial_cmp(&rank(b)).expect("polygons are finite"))?.clone();
    let from = best.polygon.plane;
    if from.normal.dot(polygon.plane.normal) < PARALLEL {
        best.tile = best.tile.filter(|_| !best.is_upright).map(|tile| tile.folded(from, polygon.plane));
    }
    Some(best)
}

/// A brush with the keys of `template` and these corners. A face with no surface gets the commonest of the others.
fn build(
    template: &LineWriter,
    points: &[DVec3],
    assets: &Assets,
    surface_for: impl Fn(&Polygon) -> Option<FaceSurface>,
) -> Result<LineWriter> {
    let mut line = template.clone();
    let mut bare = FaceKeyTable::of(&line);
    bare.0.iter_mut().for_each(|face| face.tokens.clear());
    bare.write(&mut line)?;
    let mut line = with_corners(&line, points)?;
    let surfaces = Vec::from_iter(brush_of(&line, assets)?.whole().faces().iter().map(|f| surface_for(&f.polygon)));

    let tiles = tile_names(assets);
    let all = || surfaces.iter().flatten().map(|surface| &surface.attributes);
    if let Some(usual) = all().max_by_key(|one| all().filter(|other| other == one).count()) {
        change_attributes(&mut line, None, &tiles, &|whole| {
            // The whole brush's flags say whether it is solid, and axes need not span the other faces.
            *whole = FaceAttributes { flags: whole.flags, ..usual.clone() };
            if whole.has_axes() {
                whole.align(true);
            }
        })?;
    }
    let whole = attributes_in(&line, None, &tiles);
    let mut table = FaceKeyTable::of(&line);
    for (face, surface) in table.0.iter_mut().zip(&surfaces) {
        let values = surface.iter().flat_map(|surface| surface.attributes.values()).zip(whole.values());
        let differing = values.filter(|(own, shared)| own != shared);
        face.tokens =
            differing.map(|((id, value), _)| FaceToken { id, text: format!("{}={value}", id.name()) }).collect();
    }
    table.write(&mut line)?;

    let wanted = Vec::from_iter(surfaces.iter().map(|surface| surface.as_ref()?.tile));
    let brush = brush_of(&line, assets)?;
    lay_tiles(&mut line, &brush, &wanted)?;
    Ok(line)
}

/// The hull of some points, with the keys of `template` and the surfaces of the `sources` that it was made from.
pub fn hull_around(
    template: &LineWriter,
    points: &[DVec3],
    sources: &[LineWriter],
    assets: &Assets,
) -> Result<LineWriter> {
    let mut surfaces = Vec::new();
    for source in sources {
        surfaces.extend(surfaces_of(source, assets)?);
    }
    build(template, points, assets, |polygon| continued(&surfaces, polygon))
}

/// The prism that one of a brush's polygons sweeps along its normal.
pub fn extruded(line: &LineWriter, polygon: &Polygon, distance: f64, assets: &Assets) -> Result<LineWriter> {
    let far = polygon.points.iter().map(|point| *point + polygon.plane.normal * distance);
    let points = Vec::from_iter(polygon.points.iter().copied().chain(far));
    hull_around(line, &points, std::slice::from_ref(line), assets)
}

/// For each added brush among these lines, the convex brushes that the later cutters leave of it, or `None` if they
/// do not change it. A cutter gets `None` too. All must have a volume.
pub fn baked(lines: &[LineWriter], world: &World) -> Result<Vec<Option<Vec<LineWriter>>>> {
    let text = String::from_iter(lines.iter().flat_map(|line| [line.text(), "\n"]));
    let assets = world.assets();
    let apart = World::new(world.file().to_path_buf(), Document::from_bytes(text.as_bytes())?, assets.clone());
    let mut brushes = Vec::new();
    let mut surfaces = FxHashMap::<ObjectId, Vec<FaceSurface>>::default();
    for (line, written) in lines.iter().zip(apart.document().lines()) {
        let brush = apart.brush(written.id()).context("a brush cannot be read")?;
        surfaces.insert(brush.id(), surfaces_of(line, assets)?);
        brushes.push(brush);
    }

    let budget = apart.clipping_budget();
    let mut meter = budget.meter();
    let mut parts_of = |line: &LineWriter, brush: &Brush| -> Result<Vec<LineWriter>> {
        let pieces =
            convex::pieces(&apart, brush, &mut meter).map_err(|_| anyhow!("that is too much to bake at once"))?;
        // Through glass, the faces between its pieces would show.
        let unseen = (!brush.surface().material.hides_inside()).then(|| {
            let mut surface = FaceSurface { tile: None, ..surfaces[&brush.id()][0].clone() };
            surface.attributes.flags |= Flags::INVISIBLE;
            surface
        });
        let part = |piece: &convex::ConvexPiece| {
            build(line, &corners(piece.iter().map(|side| &side.polygon)), assets, |polygon| {
                let likeness = |side: &&convex::PieceSide| side.polygon.plane.normal.dot(polygon.plane.normal);
                let shown = piece.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?.shows;
                shown.map(|face| surfaces[&face.brush][face.index as usize].clone()).or_else(|| unseen.clone())
            })
        };
        pieces.iter().map(part).collect()
    };
    let bake = |(line, brush): (&LineWriter, &Brush)| {
        (brush.op() == Op::Add && brush.is_cut()).then(|| parts_of(line, brush)).transpose()
    };
    lines.iter().zip(brushes).map(bake).collect()
}
