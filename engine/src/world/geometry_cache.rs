//! What brushes hide of each other. It is worked out when a brush is first drawn, so a large world opens without it.

use std::{collections::BTreeMap, sync::Arc};

use elsa::FrozenMap;
use rustc_hash::FxBuildHasher;

use super::{
    Brush, Contents, CsgOrder, Face, FaceSet, Flags, Material, ObjectId, World,
    face::Subdivision,
    subdivision::{Cuts, WallLine, may_be_wall, wall_lines},
};
use crate::{
    document::Op,
    geometry::{Aabb, EPSILON, Plane, Polygon, Region, Sides, WorkMeter, merge_coplanar, subtract},
};

/// Holds the polygons that are made while part of a world is worked on. They are freed with it, so meshing a whole
/// world leaves none behind.
pub struct GeometryCache<'w> {
    world: &'w World,
    copies: FrozenMap<ObjectId, Box<Brush>, FxBuildHasher>,
}

/// A later brush's face that lies in the plane of the one being trimmed.
struct CoveringFace {
    order: CsgOrder,
    /// Among its own brush's faces.
    place: usize,
    region: Region,
}

impl World {
    /// A brush's carved faces, less what later brushes cover in the same plane.
    pub fn trimmed<'a>(&self, brush: &'a Brush) -> &'a FaceSet {
        GeometryCache::new(self).changed_by_trimming(brush).unwrap_or_else(|| brush.carved())
    }

    /// Its trimmed faces, of which the lit ones are cut under thin walls and, if they are huge, on a grid.
    pub fn drawn<'a>(&self, brush: &'a Brush) -> &'a FaceSet {
        GeometryCache::new(self).subdivision(brush).map_or_else(|| self.trimmed(brush), Subdivision::faces)
    }

    /// As [`GeometryCache::is_buried`], for a single face.
    pub fn is_buried(&self, face: &Face, neighbours: &[&Brush]) -> bool {
        GeometryCache::new(self).is_buried(face, neighbours)
    }
}

impl<'w> GeometryCache<'w> {
    pub fn new(world: &'w World) -> Self {
        Self { world, copies: FrozenMap::default() }
    }

    /// The brush, or a copy whose polygons can be asked for without the world's keeping them.
    fn with_polygons<'a>(&'a self, brush: &'a Brush) -> &'a Brush {
        if brush.has_polygons() {
            return brush;
        }
        self.copies.get(&brush.id()).unwrap_or_else(|| self.copies.insert(brush.id(), Box::new(brush.clone())))
    }

    /// As [`World::drawn`].
    pub fn drawn<'a>(&'a self, brush: &'a Brush) -> &'a FaceSet {
        self.subdivision(brush).map_or_else(|| self.trimmed(brush), Subdivision::faces)
    }

    /// As [`World::trimmed`].
    pub fn trimmed<'a>(&'a self, brush: &'a Brush) -> &'a FaceSet {
        self.changed_by_trimming(brush).unwrap_or_else(|| self.with_polygons(brush).carved())
    }

    /// `None` where the brush is drawn as it is trimmed.
    pub fn subdivision<'a>(&self, brush: &'a Brush) -> Option<&'a Subdivision> {
        brush.subdivision.get_or_init(|| self.subdivide(brush).map(Arc::new)).as_deref()
    }

    /// Where a polygon of this material would first be cut, if it were a face of its own.
    pub fn first_cut(&self, polygon: &Polygon, material: &Material) -> Option<Plane> {
        material.is_lit().then(|| {
            let near = self.world.brushes_touching(polygon.bounds().grown(EPSILON));
            let walls = near.flat_map(|other| self.wall_lines(polygon, other)).collect();
            Cuts::new(polygon, walls).first(polygon)
        })?
    }

    pub(super) fn wall_lines(&self, polygon: &Polygon, brush: &Brush) -> Vec<WallLine> {
        if !may_be_wall(brush) {
            return Vec::new();
        }
        wall_lines(polygon, self.with_polygons(brush), |face| self.world.material(face).is_opaque()).collect()
    }

    /// Past the limit on work, the faces stay as they are.
    fn subdivide(&self, brush: &Brush) -> Option<Subdivision> {
        if !brush.is_drawn() || brush.is_mover() {
            return None;
        }
        if let Some(halves) = brush.halves() {
            let drawn = |half: &Arc<Brush>| match self.subdivision(half) {
                Some(subdivision) => subdivision.faces.clone(),
                None => self.trimmed_cell(half),
            };
            return Some(Subdivision::joined(halves.each_ref().map(drawn)));
        }
        let world = self.world;
        // By the place of the face that they cross.
        let mut walls = BTreeMap::<usize, Vec<WallLine>>::new();
        let near = world.brushes_touching(brush.bounds().grown(EPSILON));
        for other in near.filter(|other| other.id() != brush.id() && may_be_wall(other)) {
            for (at, face) in self.trimmed(brush).touching(other.bounds().grown(EPSILON)) {
                let lines = self.wall_lines(&face.polygon, other);
                if !lines.is_empty() {
                    walls.entry(at).or_default().extend(lines);
                }
            }
        }
        if walls.is_empty() && !Cuts::may_need_grid(brush.bounds()) {
            return None;
        }
        let mut meter = world.trimming.meter();
        let trimmed = self.trimmed(brush).faces();
        let mut pieces = Vec::with_capacity(trimmed.len());
        for (at, face) in trimmed.iter().enumerate() {
            let polygons = if world.material(face).is_lit() {
                Cuts::new(&face.polygon, walls.remove(&at).unwrap_or_default()).apply(&face.polygon, &mut meter).ok()?
            } else {
                vec![face.polygon.clone()]
            };
            pieces.push(Vec::from_iter(polygons.into_iter().map(|polygon| face.piece(polygon))));
        }
        pieces.iter().any(|pieces| pieces.len() > 1).then(|| Subdivision::new(pieces))
    }

    /// Whether it is drawn as its primitive, with nothing carved or trimmed away. It may be subdivided.
    pub fn is_whole(&self, brush: &Brush) -> bool {
        brush.carved.is_none() && self.changed_by_trimming(brush).is_none()
    }

    /// Whether an opaque brush hides the whole face from every eye that is outside of that brush.
    /// A short list of `neighbours` is all that is tried; a long one stands for the whole world.
    pub fn is_buried(&self, face: &Face, neighbours: &[&Brush]) -> bool {
        const FEW_NEIGHBOURS: usize = 32;
        let bounds = face.polygon.bounds();
        let spares = |cutter: &Brush| match cutter.op() {
            Op::Intersect => cutter.encloses(&face.polygon, Sides::Front),
            _ => cutter.inside().clip(&face.polygon, Sides::Front).is_none(),
        };
        let is_around = |outer: &Aabb| outer.grown(EPSILON).encloses(&bounds);
        let covers = |cover: &Brush| {
            cover.is_sealed
                && is_around(&cover.bounds())
                && self.with_polygons(cover).encloses(&face.polygon, Sides::Front)
                && self.world.cutters_of(cover, bounds).all(spares)
        };
        // A block with thousands of rooms has as many faces and as many neighbours.
        let is_covered = if neighbours.len() > FEW_NEIGHBOURS {
            self.world.brushes_matching(is_around).any(covers)
        } else {
            neighbours.iter().copied().any(covers)
        };
        is_covered && !self.world.material(face).flags.contains(Flags::TWO_SIDED)
    }

    pub(super) fn changed_by_trimming<'a>(&self, brush: &'a Brush) -> Option<&'a FaceSet> {
        brush.trimmed.get_or_init(|| brush.is_drawn().then(|| self.trim(brush)).flatten().map(Arc::new)).as_deref()
    }

    fn trimmed_cell(&self, cell: &Brush) -> Arc<FaceSet> {
        self.changed_by_trimming(cell);
        cell.trimmed.get().and_then(Option::as_ref).unwrap_or_else(|| cell.cell_faces()).clone()
    }

    /// Takes from each face what a later brush covers in the same plane. `None` where none does, and where that is
    /// past the limit on work, which leaves the faces to flicker.
    fn trim(&self, brush: &Brush) -> Option<FaceSet> {
        if let Some(halves) = brush.halves() {
            return Some(FaceSet::joined(halves.each_ref().map(|half| self.trimmed_cell(half))));
        }
        let world = self.world;
        // By the place of the covered face.
        let mut covers = BTreeMap::<usize, Vec<CoveringFace>>::new();
        let mut meter = world.trimming.meter();
        let neighbours = world.brushes_touching(brush.bounds().grown(EPSILON));
        let is_liquid = |brush: &Brush| brush.contents() == Contents::Liquid;
        let covers_brush = |other: &&Brush| {
            other.can_cover() && world.is_later(other, brush) && (is_liquid(brush) || !is_liquid(other))
        };
        for later in neighbours.filter(covers_brush) {
            let faces = self.with_polygons(brush).carved().touching(later.bounds().grown(EPSILON));
            for (at, face) in faces.filter(|(_, face)| can_lie_in(later, &face.polygon.plane)) {
                for (cover_at, cover) in
                    self.with_polygons(later).carved().touching(face.polygon.bounds().grown(EPSILON))
                {
                    if cover.polygon.shares_plane(&face.polygon) && self.wins_over(cover, face) {
                        meter.spend(WorkMeter::POLYGON).ok()?;
                        let region = Region::new(cover.polygon.edge_planes(), cover.polygon.bounds());
                        covers.entry(at).or_default().push(CoveringFace {
                            order: world.csg_order(later),
                            place: cover_at,
                            region,
                        });
                    }
                }
            }
        }
        let banks = if is_liquid(brush) { self.banks_of(brush) } else { Vec::new() };
        if covers.is_empty() && banks.is_empty() {
            return None;
        }
        let carved = self.with_polygons(brush).carved().faces();
        let mut faces = Vec::new();
        for (at, face) in carved.iter().enumerate() {
            // In CSG order, since the index's order depends on the edits that built it.
            let mut covers = covers.remove(&at).unwrap_or_default();
            covers.sort_by_key(|cover| (cover.order, cover.place));
            let regions: Vec<_> =
                covers.iter().map(|cover| (&cover.region, Sides::Either)).chain(banks.iter().copied()).collect();
            let parts = merge_coplanar(subtract(face.polygon.clone(), &regions, &mut meter).ok()?);
            faces.extend(parts.into_iter().map(|polygon| face.piece(polygon)));
        }
        (faces != carved).then(|| FaceSet::new(faces))
    }

    /// The other liquids and the opaque solids, within which a liquid has no face.
    fn banks_of<'a>(&'a self, liquid: &'a Brush) -> Vec<(&'a Region, Sides)> {
        let is_bank = |other: &&Brush| match other.contents() {
            Contents::Liquid => other.id() != liquid.id() && other.can_cover() && other.shape().has_volume(),
            _ => other.is_sealed && !other.is_cut(),
        };
        let mut banks: Vec<&Brush> =
            self.world.brushes_touching(liquid.bounds().grown(EPSILON)).filter(is_bank).collect();
        banks.sort_by_key(|bank| self.world.csg_order(bank));
        let sides = |bank: &Brush| if bank.contents() == Contents::Liquid { Sides::Front } else { Sides::Either };
        banks.into_iter().map(|bank| (self.with_polygons(bank).inside(), sides(bank))).collect()
    }

    /// A see-through face takes the place only of its own kind. Over an opaque one it is drawn as a decal.
    fn wins_over(&self, later: &Face, earlier: &Face) -> bool {
        let (later, earlier) = (self.world.material(later), self.world.material(earlier));
        earlier.pass().is_some() && (later.is_opaque() || later.pass() == earlier.pass())
    }
}

/// A face has its solid behind it, so a brush that only stands on a plane has no face in it that faces the same way.
fn can_lie_in(brush: &Brush, plane: &Plane) -> bool {
    let bounds = brush.bounds();
    let deepest = plane.distance(bounds.centre()) - plane.normal.abs().dot(bounds.size()) / 2.0;
    !brush.shape().has_volume() || deepest < -EPSILON
}
