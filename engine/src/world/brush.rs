use std::sync::{Arc, OnceLock};

use glam::{DMat3, DVec2, DVec3, Vec3};

use super::{BrushKeys, Face, Flags, Material, Shape, FaceSet, Surface, shape::upright_uv, surface::SurfaceCache};
use crate::{
    assets::Assets,
    document::{ArgId, FaceRef, Kind, LineId, Op, Side, Statement},
    geometry::{Aabb, Placement, Polygon, Region, Sides},
    limits,
    problem::Fault,
};

/// A convex solid, a `pln` or a `skybox`, with what CSG leaves of it. Its polygons are many times its own size, so
/// they are made only when somebody asks for them.
#[derive(Clone)]
pub struct Brush {
    line: LineId,
    op: Op,
    shape: Shape,
    origin: DVec3,
    rotation: Option<Box<DMat3>>,
    bounds: Aabb,
    flags: Flags,
    is_fast: bool,
    is_mover: bool,
    surface: Arc<Surface>,
    /// A `Toward` here holds the exact normal of its face.
    overrides: Box<[(FaceRef, Surface)]>,
    primitive: OnceLock<Arc<UncutGeometry>>,
    /// Only where cutters change it.
    pub(super) carved: Option<Arc<FaceSet>>,
    /// Only where later brushes cover part of it in its own planes. Unset until it is first drawn.
    pub(super) trimmed: OnceLock<Option<Arc<FaceSet>>>,
    /// Nothing inside it can be seen from outside.
    pub(crate) is_sealed: bool,
}

struct UncutGeometry {
    faces: FaceSet,
    region: OnceLock<Region>,
}

impl Brush {
    pub(super) fn new(
        (line, text): (LineId, &str),
        statement: &Statement,
        assets: &Assets,
        known: &mut SurfaceCache,
        faults: &mut Vec<Fault>,
    ) -> Result<Self, Fault> {
        let (shape, placement) = Shape::placed(statement);
        let (keys, rings) = (BrushKeys::of(statement), shape.rings());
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
            let dress = |(face, own): &(FaceRef, _)| {
                let face = exact(*face, polygons.as_deref().unwrap_or_default());
                (face, keys.surface(Some(own), statement, assets, faults))
            };
            (surface, keys.faces.iter().map(dress).collect())
        };
        let on_any_face = overrides.iter().fold(Flags::empty(), |all, (_, surface)| all | surface.material.flags);
        let is_mover =
            statement.kind().is_brush() && statement.op == Op::Add && statement.vector(ArgId::Move) != DVec3::ZERO;
        let flags = surface.material.flags | on_any_face & Flags::QUANTUM;
        let mut brush = Self {
            line,
            op: statement.op,
            shape,
            origin: placement.origin,
            rotation: (placement.rotation != DMat3::IDENTITY).then(|| Box::new(placement.rotation)),
            bounds,
            flags: if is_mover { flags - Flags::QUANTUM } else { flags },
            is_mover,
            is_fast: keys.is_fast() && statement.kind().is_brush(),
            surface,
            overrides,
            primitive: OnceLock::new(),
            carved: None,
            trimmed: OnceLock::new(),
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
        let faces = polygons.into_iter().map(|polygon| Face { polygon: polygon.placed(&placement), source: self.line });
        Arc::new(UncutGeometry { faces: FaceSet::new(faces.collect()), region: OnceLock::new() })
    }

    fn primitive(&self) -> &UncutGeometry {
        self.primitive.get_or_init(|| self.placed(self.shape.polygons()))
    }

    pub(super) fn has_polygons(&self) -> bool {
        self.primitive.get().is_some()
    }

    /// The brush as it may be drawn from far away, and how far that can stray from it.
    pub fn coarser(&self) -> Option<(Self, f64)> {
        let (shape, error) = self.shape.coarser().filter(|_| self.overrides.is_empty() && self.carved.is_none())?;
        Some((Self { shape, primitive: OnceLock::new(), ..self.clone() }, error))
    }

    /// A quantum or moving brush comes and goes, so nothing may rely on its being there.
    pub(super) fn can_cover(&self) -> bool {
        self.is_drawn() && self.is_fixed()
    }

    pub(super) fn is_sealed_uncut(&self) -> bool {
        let hides = |face: &Face| self.mapping(face.polygon.plane.normal).surface.material.hides_inside();
        self.can_cover()
            && self.shape.has_volume()
            && if self.overrides.is_empty() {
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

    pub fn is_fast(&self) -> bool {
        self.is_fast
    }

    pub fn takes_part_in_csg(&self) -> bool {
        self.is_fixed() && !self.flags.contains(Flags::NO_BSP_CUTS)
    }

    /// It has a `move` key: the simulation places it, and the world knows only where it starts.
    pub fn is_mover(&self) -> bool {
        self.is_mover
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

    pub fn surfaces(&self) -> impl Iterator<Item = &Surface> {
        self.overrides.iter().map(|(_, surface)| surface).chain([&*self.surface])
    }

    /// How a face that comes from this brush is dressed. `normal` is the way that it faces in the world.
    pub fn mapping(&self, normal: DVec3) -> FaceMapping<'_> {
        // The walls of a hole face into the brush that cut it.
        let facet = self.placement().direction_to_local(if self.op == Op::Sub { -normal } else { normal });
        let own = |wanted: &dyn Fn(FaceRef) -> bool| self.overrides.iter().rev().find(|(face, _)| wanted(*face));
        let own = own(&|face| matches!(face, FaceRef::Toward(direction) if direction.distance_squared(facet) < 1e-12))
            .or_else(|| own(&|face| face == FaceRef::Side(Side::facing(facet))));
        FaceMapping { brush: self, surface: own.map_or(&*self.surface, |(_, surface)| surface), facet, normal }
    }
}

/// The surface of one face, and its UV and shading normal at any point.
#[derive(Clone, Copy)]
pub struct FaceMapping<'a> {
    brush: &'a Brush,
    pub surface: &'a Surface,
    /// The outward normal of the source brush's polygon, before the brush is turned.
    pub facet: DVec3,
    normal: DVec3,
}

impl FaceMapping<'_> {
    pub fn is_curved(&self) -> bool {
        self.brush.shape.is_curved(self.facet)
    }

    pub fn uv(&self, point: DVec3) -> DVec2 {
        let generated = if self.surface.is_world_aligned {
            upright_uv(self.normal, point)
        } else {
            self.brush.shape.uv(self.facet, self.brush.placement().to_local(point))
        };
        generated * self.surface.uv_scale + self.surface.uv_offset
    }

    pub fn normal(&self, point: DVec3) -> DVec3 {
        if !self.is_curved() {
            return self.normal;
        }
        let (Brush { shape, op, .. }, placement) = (self.brush, self.brush.placement());
        let outward = placement.rotation * shape.normal(self.facet, placement.to_local(point));
        if *op == Op::Sub { -outward } else { outward }
    }
}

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
            pan: DVec2::new(statement.number(ArgId::PanU), statement.number(ArgId::PanV)).as_vec2(),
            ..Material::plain(Some(image), Vec3::ONE)
        };
        Surface { material, uv_scale: DVec2::ONE, uv_offset: DVec2::ZERO, is_world_aligned: false }
    };
    let top = (!statement.text(ArgId::TopTex).is_empty()).then(|| (FaceRef::Side(Side::Py), surface(ArgId::TopTex)));
    (Arc::new(surface(ArgId::Texture)), top.into_iter().collect())
}
