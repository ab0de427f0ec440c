use std::sync::{Arc, OnceLock};

use glam::{DMat3, DVec2, DVec3, Vec3};

use super::{
    BrushKeys, Dynamic, Face, FaceSet, Flags, Material, MoverKeys, ObjectId, Shape, Subdivision, Surface, UvMapping,
    UvProjection,
    cell_space::{CellId, CellSplit},
    surface::{SurfaceCache, override_for},
};
use crate::{
    assets::Assets,
    document::{ArgId, FaceRef, Kind, LineId, Op, Side, Statement, parse_line},
    geometry::{Aabb, Placement, Polygon, Region, Sides},
    limits,
    problem::Fault,
};

/// A convex solid, a `pln` or a `skybox`, with what CSG leaves of it. Its polygons are many times its own size, so
/// they are made only when somebody asks for them.
#[derive(Clone)]
pub struct Brush {
    id: ObjectId,
    line: LineId,
    op: Op,
    shape: Shape,
    origin: DVec3,
    rotation: Option<Box<DMat3>>,
    bounds: Aabb,
    flags: Flags,
    contents: Contents,
    is_fast: bool,
    is_mover: bool,
    surface: Arc<Surface>,
    extras: Option<Arc<BrushExtras>>,
    primitive: OnceLock<Arc<UncutGeometry>>,
    /// Only where cutters change it, or it is divided.
    pub(super) carved: Option<Arc<FaceSet>>,
    /// Only where later brushes cover part of it in its own planes. Unset until it is first drawn.
    pub(super) trimmed: OnceLock<Option<Arc<FaceSet>>>,
    /// Only where its faces are cut for lighting. Unset until it is first drawn.
    pub(super) subdivision: OnceLock<Option<Arc<Subdivision>>>,
    /// Only for a much-cut brush, and for its cells.
    pub(super) division: Option<Box<Division>>,
    /// Nothing inside it can be seen from outside.
    pub(crate) is_sealed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Solid,
    /// It is not drawn, and stops only bodies.
    Clip,
    /// It is not solid, and has no face against another liquid or inside a solid.
    Liquid,
}

impl Contents {
    /// With the flags that it implies.
    fn of(statement: &Statement) -> (Self, Flags) {
        let word = if statement.kind().is_brush() { statement.text(ArgId::Contents) } else { "" };
        match () {
            () if word.eq_ignore_ascii_case("clip") => (Self::Clip, Flags::COLLISION_PROXY),
            () if word.eq_ignore_ascii_case("liquid") => (Self::Liquid, Flags::NO_BSP_CUTS),
            () => (Self::Solid, Flags::empty()),
        }
    }
}

/// What few brushes have, kept apart so that the rest stay small.
struct BrushExtras {
    /// A `Toward` here holds the exact normal of its face.
    overrides: Box<[(FaceRef, Surface)]>,
    dynamic: Option<Box<Dynamic>>,
}

/// A node in the tree of a divided brush's cells.
#[derive(Clone)]
pub(super) struct Division {
    pub cell: CellId,
    /// The lower and the upper one, unless it is a leaf.
    pub halves: Option<(CellSplit, [Arc<Brush>; 2])>,
    /// No cutter outside of this has a bearing on it.
    pub reach: Aabb,
    pub is_cut: bool,
    /// What carving all of it costs.
    pub work: usize,
}

struct UncutGeometry {
    faces: FaceSet,
    region: OnceLock<Region>,
}

impl Brush {
    /// The brush that a line would make, outside any world. It tells a tool how a line looks before it is applied.
    pub fn detached(text: &str, assets: &Assets) -> Option<Self> {
        let statement = parse_line(text).statement.filter(|statement| statement.kind().is_brush())?;
        let known = &mut SurfaceCache::default();
        Self::new(ObjectId::DETACHED, LineId::NONE, text, &statement, assets, known, &mut Vec::new()).ok()
    }

    pub(super) fn new(
        id: ObjectId,
        line: LineId,
        text: &str,
        statement: &Statement,
        assets: &Assets,
        known: &mut SurfaceCache,
        faults: &mut Vec<Fault>,
    ) -> Result<Self, Fault> {
        let (shape, placement) = Shape::placed(statement);
        let keys = BrushKeys::of(statement);
        let rings = shape.rings();
        let polygons = (rings.is_none() || !keys.faces.is_empty()).then(|| shape.polygons());
        let bounds = match &rings {
            Some(rings) => Aabb::of(rings.iter().flatten().map(|corner| placement.to_world(*corner))),
            None => Aabb::of(polygons.iter().flatten().flat_map(|p| &p.points).map(|p| placement.to_world(*p))),
        };
        check_shape(statement, &shape, bounds, faults)?;

        let (surface, overrides) = if statement.kind() == Kind::Skybox {
            skybox_surfaces(statement, assets, faults)
        } else {
            let surface = known.of(text, &keys, statement, assets, faults);
            let own_surface = |(face, own): &(FaceRef, _)| {
                let face = exact(*face, polygons.as_deref().unwrap_or_default());
                (face, keys.surface(Some(own), statement, assets, faults))
            };
            (surface, keys.faces.iter().map(own_surface).collect())
        };
        let on_any_face = overrides.iter().fold(Flags::empty(), |all, (_, surface)| all | surface.material.flags);
        let dynamic = statement.kind().is_brush().then(|| Dynamic::of(statement)).flatten().map(Box::new);
        let is_mover = dynamic.is_some();
        let (contents, implied) = Contents::of(statement);
        let flags = surface.material.flags | implied | on_any_face & Flags::QUANTUM;
        let extras = (is_mover || !overrides.is_empty()).then(|| Arc::new(BrushExtras { overrides, dynamic }));
        let mut brush = Self {
            id,
            line,
            op: statement.op,
            shape,
            origin: placement.origin,
            rotation: (placement.rotation != DMat3::IDENTITY).then(|| Box::new(placement.rotation)),
            bounds,
            flags: if is_mover { flags - Flags::QUANTUM } else { flags },
            contents,
            is_mover,
            is_fast: keys.is_fast() && statement.kind().is_brush(),
            surface,
            extras,
            primitive: OnceLock::new(),
            carved: None,
            trimmed: OnceLock::new(),
            subdivision: OnceLock::new(),
            division: None,
            is_sealed: false,
        };
        brush.primitive = polygons.map_or_else(OnceLock::new, |polygons| brush.placed(polygons).into());
        brush.is_sealed = brush.is_sealed_uncut();
        if brush.op != Op::Add && !brush.is_cutter() {
            let cause =
                if brush.shape.has_volume() { "its flags keep this brush out of CSG" } else { "a plane has no volume" };
            let message = format!("{cause}, so it cuts nothing");
            faults.push(Fault::warning("degenerate-brush", statement.keyword_span.clone(), message));
        }
        Ok(brush)
    }

    fn placed(&self, polygons: Vec<Polygon>) -> Arc<UncutGeometry> {
        let placement = self.placement();
        let faces = polygons.into_iter().zip(0..).map(|(polygon, index)| Face {
            polygon: polygon.placed(&placement),
            source: self.id,
            index,
        });
        Arc::new(UncutGeometry { faces: FaceSet::new(faces.collect()), region: OnceLock::new() })
    }

    fn primitive(&self) -> &UncutGeometry {
        self.primitive.get_or_init(|| self.placed(self.shape.polygons()))
    }

    pub(super) fn forget_drawn_faces(&mut self) {
        self.trimmed = OnceLock::new();
        self.subdivision = OnceLock::new();
    }

    /// Whether it is carved in cells, or is one of those.
    pub fn is_divided(&self) -> bool {
        self.division.is_some()
    }

    pub(super) fn as_cell(&self, faces: FaceSet, is_sealed: bool, division: Division) -> Self {
        let (bounds, division) = (faces.bounds(), Some(Box::new(division)));
        let mut cell = Self { bounds, carved: Some(Arc::new(faces)), division, is_sealed, ..self.clone() };
        cell.forget_drawn_faces();
        cell
    }

    pub(super) fn cell_id(&self) -> CellId {
        self.division.as_ref().map_or(CellId::WHOLE, |division| division.cell)
    }

    #[inline]
    pub(super) fn halves(&self) -> Option<&[Arc<Self>; 2]> {
        self.division.as_ref()?.halves.as_ref().map(|(_, halves)| halves)
    }

    pub(super) fn cell_faces(&self) -> &Arc<FaceSet> {
        self.carved.as_ref().expect("a cell is made with its faces")
    }

    pub(super) fn has_polygons(&self) -> bool {
        self.primitive.get().is_some()
    }

    /// The brush as it may be drawn from far away, and how far that can stray from it.
    pub fn coarser(&self) -> Option<(Self, f64)> {
        let (shape, error) = self.shape.coarser().filter(|_| self.overrides().is_empty() && self.carved.is_none())?;
        Some((Self { shape, primitive: OnceLock::new(), ..self.clone() }, error))
    }

    /// A quantum or moving brush comes and goes, so nothing may rely on its being there.
    pub(super) fn can_cover(&self) -> bool {
        self.is_drawn() && self.is_fixed()
    }

    pub(super) fn is_sealed_uncut(&self) -> bool {
        let hides = |face: &Face| self.surface_of(self.facet_of(face.polygon.plane.normal)).material.hides_inside();
        self.can_cover()
            && self.shape.has_volume()
            && if self.overrides().is_empty() {
                self.surface.material.hides_inside()
            } else {
                self.whole().faces().iter().all(hides)
            }
    }

    /// Whether it fills its bounds before any cut.
    pub fn is_upright_box(&self) -> bool {
        let is_upright = |rotation: &DMat3| rotation.to_cols_array().iter().all(|part| part.fract() == 0.0);
        matches!(self.shape, Shape::Box { .. }) && self.rotation.as_deref().is_none_or(is_upright)
    }

    pub fn id(&self) -> ObjectId {
        self.id
    }

    /// The line that makes it.
    pub fn line(&self) -> LineId {
        self.line
    }

    pub fn op(&self) -> Op {
        self.op
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn placement(&self) -> Placement {
        Placement { origin: self.origin, rotation: self.rotation.as_deref().copied().unwrap_or(DMat3::IDENTITY) }
    }

    /// Tight about the turned shape, before any cut.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Those that hold for the whole brush.
    pub fn flags(&self) -> Flags {
        self.flags
    }

    pub fn contents(&self) -> Contents {
        self.contents
    }

    /// Whether the direct path draws it in one call. It has no bearing on how the brush looks.
    pub fn is_fast(&self) -> bool {
        self.is_fast
    }

    /// The parts of one mover cut each other, and so do the fixed brushes.
    pub fn takes_part_in_csg(&self) -> bool {
        (self.is_fixed() || self.part_of().is_some()) && !self.flags.contains(Flags::NO_BSP_CUTS)
    }

    /// It moves, breaks or comes and goes: the simulation places it, and the world knows only where it starts.
    pub fn is_mover(&self) -> bool {
        self.is_mover
    }

    fn dynamic(&self) -> Option<&Dynamic> {
        self.extras.as_ref()?.dynamic.as_deref()
    }

    /// For one that is a mover by itself.
    pub fn mover(&self) -> Option<&MoverKeys> {
        if let Some(Dynamic::Alone(keys)) = self.dynamic() { Some(keys) } else { None }
    }

    /// The id of the `mover` that it belongs to.
    pub fn part_of(&self) -> Option<&str> {
        if let Some(Dynamic::PartOf(mover)) = self.dynamic() { Some(mover) } else { None }
    }

    /// It is always there, and always in the same place.
    pub fn is_fixed(&self) -> bool {
        !self.is_mover && !self.is_quantum()
    }

    /// It is there only while nobody looks at it.
    pub fn is_quantum(&self) -> bool {
        self.flags.contains(Flags::QUANTUM)
    }

    pub fn is_cutter(&self) -> bool {
        self.op != Op::Add && self.takes_part_in_csg() && self.shape.has_volume()
    }

    pub fn is_solid(&self) -> bool {
        self.op == Op::Add && !self.flags.contains(Flags::NO_BSP_CUTS)
    }

    pub fn is_drawn(&self) -> bool {
        self.op == Op::Add && !self.flags.contains(Flags::COLLISION_PROXY)
    }

    /// The primitive's own polygons.
    pub fn whole(&self) -> &FaceSet {
        &self.primitive().faces
    }

    /// The boundary of what cutters leave of it, which is what a body collides with.
    pub fn carved(&self) -> &FaceSet {
        self.carved.as_deref().unwrap_or_else(|| self.whole())
    }

    /// Whether the point is inside the uncut primitive, grown by `margin`.
    pub fn contains(&self, point: DVec3, margin: f64) -> bool {
        self.shape.has_volume() && self.whole().faces().iter().all(|face| face.polygon.plane.distance(point) <= margin)
    }

    /// Whether all of a polygon is inside the uncut primitive.
    pub fn encloses(&self, polygon: &Polygon, sides: Sides) -> bool {
        self.shape.has_volume() && self.inside().encloses(polygon, sides)
    }

    pub fn region(&self) -> Region {
        self.inside().clone()
    }

    pub(super) fn inside(&self) -> &Region {
        self.primitive().region.get_or_init(|| Region::within(self.whole().faces().iter().map(|face| &face.polygon)))
    }

    /// That of the faces which have none of their own.
    pub fn surface(&self) -> &Surface {
        &self.surface
    }

    /// Whether any cutter changes it.
    pub fn is_cut(&self) -> bool {
        self.division.as_ref().map_or(self.carved.is_some(), |division| division.is_cut)
    }

    pub fn surfaces(&self) -> impl Iterator<Item = &Surface> {
        self.overrides().iter().map(|(_, surface)| surface).chain([&*self.surface])
    }

    fn overrides(&self) -> &[(FaceRef, Surface)] {
        self.extras.as_ref().map_or(&[], |extras| &extras.overrides)
    }

    /// The outward normal, before the brush is turned, of the polygon from which a face comes.
    pub(super) fn facet_of(&self, normal: DVec3) -> DVec3 {
        // The walls of a hole face into the brush that cut it.
        self.placement().direction_to_local(if self.op == Op::Sub { -normal } else { normal })
    }

    pub(super) fn surface_of(&self, facet: DVec3) -> &Surface {
        let own = self.extras.as_ref().and_then(|extras| override_for(&extras.overrides, FaceRef::Toward(facet)));
        own.unwrap_or(&self.surface)
    }
}

/// Replaces a direction with the normal of the polygon that is nearest to it.
fn exact(face: FaceRef, polygons: &[Polygon]) -> FaceRef {
    let FaceRef::Toward(direction) = face else { return face };
    let normals = polygons.iter().map(|polygon| polygon.plane.normal);
    normals.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).map_or(face, FaceRef::Toward)
}

fn check_shape(statement: &Statement, shape: &Shape, bounds: Aabb, faults: &mut Vec<Fault>) -> Result<(), Fault> {
    let span = || statement.keyword_span.clone();
    match shape {
        Shape::Hull { .. } if bounds.is_empty() => {
            let fault =
                Fault::error("degenerate-brush", span(), "this hull has no volume: its points lie in one plane");
            return Err(fault.hint("move a point off that plane"));
        }
        _ if bounds.is_empty() => return Err(Fault::error("degenerate-brush", span(), "this brush has no radius")),
        Shape::Skybox { edge } if *edge > limits::COORDINATE => {
            return Err(Fault::error(
                "limit",
                span(),
                format!("the limit for a skybox's edge is {}", limits::COORDINATE),
            ));
        }
        _ => {}
    }
    for name in [ArgId::W, ArgId::H, ArgId::D, ArgId::R] {
        if let Some(field) = statement.field_of(None, name).filter(|_| statement.number(name) <= 0.0) {
            faults.push(Fault::warning(
                "degenerate-brush",
                field.span.clone(),
                format!("`{name}` should be above zero"),
            ));
        }
    }
    Ok(())
}

fn skybox_surfaces(
    statement: &Statement,
    assets: &Assets,
    faults: &mut Vec<Fault>,
) -> (Arc<Surface>, Box<[(FaceRef, Surface)]>) {
    let mut surface = |key: ArgId| {
        let image = assets.image(statement.text(key)).report(statement.span_of(key), faults);
        let material = Material {
            flags: Flags::UNLIT | Flags::TWO_SIDED | Flags::NO_FOG | Flags::NO_BSP_CUTS,
            cutoff: 0.0,
            is_shadowless: true,
            pan: DVec2::new(statement.number(ArgId::PanU), statement.number(ArgId::PanV)).as_vec2(),
            ..Material::plain(Some(image), Vec3::ONE)
        };
        Surface { material, uv: UvMapping::unscaled(UvProjection::Local) }
    };
    let top = (!statement.text(ArgId::TopTex).is_empty()).then(|| (FaceRef::Side(Side::Py), surface(ArgId::TopTex)));
    (Arc::new(surface(ArgId::Texture)), top.into_iter().collect())
}
