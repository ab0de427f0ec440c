//! What is left of each added brush, as a function of the brush and its neighbours alone.
//!
//! The solid is the union, over added brushes, of each one less the later `sub` brushes and within the later
//! `intersect` brushes. So no brush is ever split into pieces, and an edit reaches only what it touches.

use glam::DVec3;

use super::{Brush, CsgOrder, Face, FaceSet, World, cell_space::CellSpace};
use crate::{
    document::Op,
    geometry::{Aabb, EPSILON, OverBudget, Polygon, Region, Sides, SpatialIndex, WorkMeter, merge_coplanar, subtract},
};

/// How much of a cutter's walls belongs to a cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CutterShare {
    All,
    /// What lies within the cell.
    Clipped,
    None,
}

impl World {
    pub fn csg_order(&self, brush: &Brush) -> CsgOrder {
        CsgOrder { line_position: self.document.position(brush.line()), object: brush.id() }
    }

    pub(super) fn is_later(&self, brush: &Brush, than: &Brush) -> bool {
        self.csg_order(brush) > self.csg_order(than)
    }

    /// The cutters that apply to an added brush within `bounds`, in no useful order.
    pub fn cutters_of<'a>(&'a self, brush: &'a Brush, bounds: Aabb) -> impl Iterator<Item = &'a Brush> {
        let subs = self.subs.touching(bounds.grown(EPSILON)).filter_map(|key| self.brushes[key].as_deref());
        let intersects = self.intersects.iter().filter_map(|id| self.brush(*id));
        subs.chain(intersects).filter(move |cutter| {
            brush.takes_part_in_csg() && cutter.part_of() == brush.part_of() && self.is_later(cutter, brush)
        })
    }

    /// Whether what is left of an added brush holds the point.
    pub fn is_inside(&self, brush: &Brush, point: DVec3) -> bool {
        brush.contains(point, 0.0)
            && self.cutters_of(brush, Aabb::of([point])).all(|c| c.contains(point, 0.0) == (c.op() == Op::Intersect))
    }

    /// The solid brush that holds the point, if any does.
    pub fn solid_at(&self, point: DVec3) -> Option<&Brush> {
        self.brushes_touching(Aabb::of([point])).find(|brush| brush.is_solid() && self.is_inside(brush, point))
    }

    /// Where a viewer whose near plane lies within `reach` of the eye may see faces that are buried.
    pub fn buried_in_sight(&self, eye: DVec3, reach: f64) -> Aabb {
        let around = Aabb::around(eye, DVec3::splat(reach));
        let is_near = |brush: &Brush| {
            let mut faces = brush.carved().touching(around);
            self.is_inside(brush, eye) || faces.any(|(_, face)| face.polygon.plane.distance(eye).abs() <= reach)
        };
        let opened = self.brushes_touching(around).filter(|brush| brush.is_sealed && is_near(brush));
        Aabb::enclosing(opened.map(|brush| brush.bounds().grown(EPSILON)))
    }

    /// `None` where the cutters leave the brush whole.
    pub(super) fn carve(&self, brush: &Brush, meter: &mut WorkMeter) -> Result<Option<FaceSet>, OverBudget> {
        let cutters = Vec::from_iter(self.cutters_of(brush, brush.bounds()).map(|cutter| (cutter, CutterShare::All)));
        if cutters.is_empty() {
            return Ok(None);
        }
        let faces = self.carved_faces(brush, cutters, &CellSpace::whole(brush.bounds()), meter)?;
        Ok((faces != brush.whole().faces()).then(|| FaceSet::new(faces)))
    }

    /// Those of one cell. `cutters` are all that can reach them.
    pub(super) fn carved_faces(
        &self,
        brush: &Brush,
        mut cutters: Vec<(&Brush, CutterShare)>,
        space: &CellSpace,
        meter: &mut WorkMeter,
    ) -> Result<Vec<Face>, OverBudget> {
        meter.spend(cutters.len() * WorkMeter::POLYGON)?;
        cutters.sort_by_key(|(cutter, _)| self.csg_order(cutter));
        let stack = Cutters::new(&Vec::from_iter(cutters.iter().map(|(cutter, _)| *cutter)));
        let mut faces = Vec::new();
        let mut keep = |polygon: Option<Polygon>, source: &Face, made_by, meter: &mut WorkMeter| {
            let Some(polygon) = polygon else { return Ok(()) };
            faces.extend(stack.cut(polygon, made_by, meter)?.into_iter().map(|polygon| source.piece(polygon)));
            Ok(())
        };
        let near = space.bounds.grown(EPSILON);
        for face in brush.whole().faces().iter().filter(|face| face.polygon.bounds().touches(&near)) {
            keep(space.clip(face.polygon.clone()), face, None, meter)?;
        }
        if brush.shape().has_volume() {
            let region = brush.inside();
            for (order, (cutter, share)) in cutters.iter().enumerate() {
                let within = match share {
                    CutterShare::All => region.bounds(),
                    CutterShare::Clipped => near,
                    CutterShare::None => continue,
                };
                for (_, face) in cutter.whole().touching(within) {
                    let Some(wall) = region.clip_with(&face.polygon, Sides::Both, meter)? else { continue };
                    let wall = if cutter.op() == Op::Sub { wall.flipped() } else { wall };
                    let wall = if *share == CutterShare::Clipped { space.clip(wall) } else { Some(wall) };
                    keep(wall, face, Some(order), meter)?;
                }
            }
        }
        Ok(faces)
    }

    pub(super) fn is_sealed(&self, brush: &Brush, carved: Option<&FaceSet>) -> bool {
        let hides = |faces: &FaceSet| faces.faces().iter().all(|face| self.material(face).hides_inside());
        carved.map_or_else(
            || brush.is_sealed_uncut(),
            |faces| brush.can_cover() && brush.shape().has_volume() && hides(faces),
        )
    }
}

/// The cutters of one brush, in CSG order.
struct Cutters {
    regions: Vec<Region>,
    intersects: Vec<usize>,
    subs: SpatialIndex,
}

impl Cutters {
    fn new(cutters: &[&Brush]) -> Self {
        let regions: Vec<Region> = cutters.iter().map(|cutter| cutter.region()).collect();
        let (subs, intersects): (Vec<_>, _) = (0..cutters.len()).partition(|order| cutters[*order].op() == Op::Sub);
        let subs = SpatialIndex::new(subs.into_iter().map(|order| (order, regions[order].bounds())));
        Self { regions, intersects, subs }
    }

    /// The parts of a polygon that still have solid behind them after all cuts. `made_by` is the cutter whose wall
    /// it is. A wall also needs solid on both sides before its own cut, or flush and repeated cutters would leave faces.
    fn cut(
        &self,
        mut polygon: Polygon,
        made_by: Option<usize>,
        meter: &mut WorkMeter,
    ) -> Result<Vec<Polygon>, OverBudget> {
        let is_other = |order: &usize| Some(*order) != made_by;
        let sides = |order: usize, before: Sides| if Some(order) < made_by { before } else { Sides::Back };
        for order in self.intersects.iter().copied().filter(is_other) {
            match self.regions[order].clip_with(&polygon, sides(order, Sides::Both), meter)? {
                Some(inside) => polygon = inside,
                None => return Ok(Vec::new()),
            }
        }
        let mut near: Vec<usize> = self.subs.touching(polygon.bounds()).filter(is_other).collect();
        meter.spend(WorkMeter::LOOKUP * near.len())?;
        near.sort_unstable();
        let regions: Vec<_> =
            near.into_iter().map(|order| (&self.regions[order], sides(order, Sides::Either))).collect();
        subtract(polygon, &regions, meter).map(merge_coplanar)
    }
}
