//! From a brush's surface keys to the look of each face.

use std::{ops::Range, sync::Arc};

use glam::{DVec2, DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{Flags, Material, UvMapping, UvProjection, image_strip::read_strip};
use crate::{
    assets::{Assets, Image},
    document::{ArgId, FaceRef, Field, Kind, Side, Statement, Value},
    problem::Fault,
};

const BRIGHTEST_GLOW: f64 = 64.0;
const BRIGHTEST_MIN_LIGHT: f64 = 4.0;
const FASTEST_FRAMES: f64 = 60.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub material: Material,
    pub uv: UvMapping,
}

/// The surfaces of the lines read so far. Lines with the same keys share one, which also spares threads the contest
/// for its image.
#[derive(Default)]
pub(super) struct SurfaceCache(FxHashMap<SurfaceContext, FxHashMap<Box<str>, Arc<Surface>>>);

/// What decides a surface besides its keys.
#[derive(PartialEq, Eq, Hash)]
struct SurfaceContext {
    kind: Kind,
    is_slab: bool,
    positional_slot: Option<usize>,
}

impl SurfaceCache {
    /// The look of the whole brush on a line.
    pub(super) fn of(
        &mut self,
        text: &str,
        keys: &BrushKeys,
        statement: &Statement,
        assets: &Assets,
        faults: &mut Vec<Fault>,
    ) -> Arc<Surface> {
        let first_key = statement.fields.iter().find(|field| !field.by_position);
        let written = first_key.map_or("", |field| &text[field.span.start..statement.span.end]);
        let context = SurfaceContext {
            kind: statement.kind(),
            is_slab: is_slab(statement),
            positional_slot: positional_slot(statement).map(|(slot, _)| slot),
        };
        let known = self.0.entry(context).or_default();
        known.get(written).cloned().unwrap_or_else(|| {
            let earlier_faults = faults.len();
            let surface = Arc::new(keys.surface(None, statement, assets, faults));
            // Each line reports its own faults.
            if faults.len() == earlier_faults {
                known.insert(written.into(), surface.clone());
            }
            surface
        })
    }
}

fn is_slab(statement: &Statement) -> bool {
    statement.kind() == Kind::Box && statement.number(ArgId::H).abs() < 1.0
}

/// A value and the token that gave it.
pub type Spanned<T> = Option<(T, Range<usize>)>;

/// The surface keys in force, as written.
#[derive(Clone, Debug, PartialEq)]
pub struct SurfaceKeys<'a> {
    pub flags: Flags,
    pub tex: Spanned<&'a str>,
    pub tex_path: Spanned<&'a str>,
    pub slot: Spanned<usize>,
    pub material: Spanned<&'a str>,
    pub uv_scale: DVec2,
    pub uv_offset: DVec2,
    pub is_world_aligned: bool,
    /// They count only if neither is zero.
    pub uv_axes: [DVec3; 2],
    pub uv_degrees: f64,
    pub pan: DVec2,
    pub alpha: f64,
    pub cutoff: f64,
    pub glow: DVec3,
    pub glow_scale: f64,
    pub fullbright: Spanned<&'a str>,
    pub frames: Spanned<&'a str>,
    pub frames_a_second: f64,
    pub warp: f64,
    pub min_light: f64,
    pub is_shadowless: bool,
}

/// The keys of a whole brush, and of each face that has its own. It needs the text alone.
#[derive(Clone, Debug, PartialEq)]
pub struct BrushKeys<'a> {
    pub whole: SurfaceKeys<'a>,
    pub faces: Vec<(FaceRef, SurfaceKeys<'a>)>,
}

impl<'a> SurfaceKeys<'a> {
    const UNSET: Self = Self {
        flags: Flags::empty(),
        tex: None,
        tex_path: None,
        slot: None,
        material: None,
        uv_scale: DVec2::ONE,
        uv_offset: DVec2::ZERO,
        is_world_aligned: false,
        uv_axes: [DVec3::ZERO; 2],
        uv_degrees: 0.0,
        pan: DVec2::ZERO,
        alpha: 1.0,
        cutoff: 0.0,
        glow: DVec3::ZERO,
        glow_scale: 1.0,
        fullbright: None,
        frames: None,
        frames_a_second: 5.0,
        warp: 0.0,
        min_light: 0.0,
        is_shadowless: false,
    };

    fn take(&mut self, field: &Field<'a>) {
        let named = |text: &'a str| (!text.is_empty()).then(|| (text, field.span.clone()));
        match (field.arg.id, field.value) {
            (ArgId::Flags, Value::Number(mask)) => self.flags = Flags::from_bits_retain(mask as u32),
            (ArgId::Tex, Value::Text(path)) => self.tex = named(path),
            (ArgId::TexPath, Value::Text(path)) => self.tex_path = named(path),
            (ArgId::Material, Value::Text(name)) => self.material = named(name),
            (ArgId::TexSlot, Value::Number(slot)) => self.slot = slot_of(slot, field),
            (ArgId::Uv, Value::Text(mode)) => self.is_world_aligned = mode.eq_ignore_ascii_case("world"),
            (ArgId::UvScaleU, Value::Number(scale)) => self.uv_scale.x = scale,
            (ArgId::UvScaleV, Value::Number(scale)) => self.uv_scale.y = scale,
            (ArgId::UvOffsetU, Value::Number(offset)) => self.uv_offset.x = offset,
            (ArgId::UvOffsetV, Value::Number(offset)) => self.uv_offset.y = offset,
            (ArgId::UAxis, Value::Vector(axis)) => self.uv_axes[0] = axis,
            (ArgId::VAxis, Value::Vector(axis)) => self.uv_axes[1] = axis,
            (ArgId::UvRot, Value::Number(degrees)) => self.uv_degrees = degrees,
            (ArgId::PanU, Value::Number(speed)) => self.pan.x = speed,
            (ArgId::PanV, Value::Number(speed)) => self.pan.y = speed,
            (ArgId::Pan, Value::Vector(speed)) => self.pan = speed.truncate(),
            (ArgId::Alpha, Value::Number(alpha)) => self.alpha = alpha,
            (ArgId::Cutoff, Value::Number(cutoff)) => self.cutoff = cutoff,
            (ArgId::Glow, Value::Vector(glow)) => self.glow = glow,
            (ArgId::Shadow, Value::Number(casts)) => self.is_shadowless = casts == 0.0,
            (ArgId::GlowScale, Value::Number(scale)) => self.glow_scale = scale,
            (ArgId::Fullbright, Value::Text(path)) => self.fullbright = named(path),
            (ArgId::Frames, Value::Text(path)) => self.frames = named(path),
            (ArgId::Fps, Value::Number(rate)) => self.frames_a_second = rate,
            (ArgId::Warp, Value::Number(warp)) => self.warp = warp,
            (ArgId::MinLight, Value::Number(light)) => self.min_light = light,
            _ => {}
        }
    }

    /// The tileset slot that is asked for, by key or by position.
    pub fn asked_slot(&self, statement: &Statement) -> Option<usize> {
        self.slot.clone().or_else(|| positional_slot(statement)).map(|(slot, _)| slot)
    }

    fn uv_mapping(&self, image: Option<&Image>) -> UvMapping {
        let projection = UvProjection::of_keys(self.uv_axes, self.is_world_aligned, image);
        let rotation = projection.rotation(self.uv_degrees, image);
        UvMapping { projection, rotation, scale: self.uv_scale, offset: self.uv_offset }
    }

    fn material(&self, image: Option<Arc<Image>>, tint: Vec3, assets: &Assets, faults: &mut Vec<Fault>) -> Material {
        let [fullbright, frames] =
            [&self.fullbright, &self.frames].map(|path| read_strip(path.as_ref()?, image.as_deref(), assets, faults));
        let has_strip = fullbright.is_some() || frames.is_some();
        let when = |flag| f64::from(self.flags.intersects(flag));
        let mut material = Material {
            image,
            tint: if self.flags.contains(Flags::MODULATED) { tint * tint } else { tint },
            flags: self.flags,
            alpha: if self.flags.intersects(Flags::BLENDED) { self.alpha.clamp(0.0, 1.0) as f32 } else { 1.0 },
            cutoff: (self.cutoff.max(0.0) * when(Flags::MASKED)) as f32,
            glow: (self.glow * self.glow_scale * when(Flags::GLOW))
                .clamp(DVec3::ZERO, DVec3::splat(BRIGHTEST_GLOW))
                .as_vec3(),
            pan: (self.pan * DVec2::new(when(Flags::PAN_U), when(Flags::PAN_V))).as_vec2(),
            fullbright,
            frames,
            frames_a_second: if has_strip { self.frames_a_second.clamp(0.0, FASTEST_FRAMES) as f32 } else { 0.0 },
            warp: self.warp.clamp(0.0, 1.0) as f32,
            min_light: self.min_light.clamp(0.0, BRIGHTEST_MIN_LIGHT) as f32,
            is_shadowless: self.is_shadowless,
        };
        // These flags say for themselves what becomes of the image's alpha.
        if !self.flags.intersects(Flags::MASKED | Flags::BLENDED | Flags::PORTAL) {
            material.mask_holes();
        }
        material
    }
}

fn slot_of(number: f64, field: &Field) -> Spanned<usize> {
    (number >= 1.0).then(|| (number as usize, field.span.clone()))
}

fn positional_slot(statement: &Statement) -> Spanned<usize> {
    statement.field_of(None, ArgId::Slot).and_then(|field| slot_of(statement.number(ArgId::Slot), field))
}

impl<'a> BrushKeys<'a> {
    pub fn of(statement: &Statement<'a>) -> Self {
        let mut keys = Self { whole: SurfaceKeys::UNSET, faces: Vec::new() };
        for field in statement.fields.iter().filter(|field| !field.by_position) {
            let Some(face) = field.face else {
                keys.whole.take(field);
                continue;
            };
            // A face inherits the brush-wide keys that stand before its first own.
            let at = keys.faces.iter().position(|(known, _)| *known == face).unwrap_or_else(|| {
                keys.faces.push((face, keys.whole.clone()));
                keys.faces.len() - 1
            });
            keys.faces[at].1.take(field);
        }
        // A hull has no UVs of its own.
        if statement.kind() == Kind::Hull {
            keys.whole.is_world_aligned = true;
            for (_, own) in &mut keys.faces {
                own.is_world_aligned = true;
            }
        }
        keys
    }

    /// The keys that a face has in place of the whole brush's, if it has any.
    pub fn own(&self, face: FaceRef) -> Option<&SurfaceKeys<'a>> {
        override_for(&self.faces, face)
    }

    /// Whether one draw serves the whole brush: nothing that a shader sees differs from the defaults.
    pub fn is_fast(&self) -> bool {
        let SurfaceKeys { flags, material, pan, alpha, cutoff, glow, glow_scale, .. } = &self.whole;
        self.faces.is_empty()
            && flags.is_empty()
            && material.is_none()
            && (*pan, *alpha, *cutoff, *glow, *glow_scale) == (DVec2::ZERO, 1.0, 0.0, DVec3::ZERO, 1.0)
    }

    /// The image that the whole brush names, or the face whose `own` keys are given. It beats any slot.
    pub fn path<'k>(&'k self, own: Option<&'k SurfaceKeys<'a>>) -> Option<&'k (&'a str, Range<usize>)> {
        let keys = own.unwrap_or(&self.whole);
        keys.tex.as_ref().or(self.whole.tex_path.as_ref().filter(|_| own.is_none() || keys.slot.is_none()))
    }

    /// The look of the whole brush, or of the face whose `own` keys are given.
    pub(super) fn surface(
        &self,
        own: Option<&SurfaceKeys<'a>>,
        statement: &Statement,
        assets: &Assets,
        faults: &mut Vec<Fault>,
    ) -> Surface {
        let keys = own.unwrap_or(&self.whole);
        let (image, tint) = match self.path(own) {
            Some((path, span)) => (Some(assets.image(path).report(span.clone(), faults)), Vec3::ONE),
            None => tileset_image(keys, statement, assets, faults),
        };
        if let Some((_, span)) = &keys.material {
            faults.push(unsupported_material(span.clone()));
        }
        let uv = keys.uv_mapping(image.as_deref());
        Surface { material: keys.material(image, tint, assets, faults), uv }
    }
}

/// Of what a line gives single faces, that which holds for this one. A direction beats a side.
pub(super) fn override_for<T>(overrides: &[(FaceRef, T)], face: FaceRef) -> Option<&T> {
    /// Squared. It absorbs the rounding in a normal that is turned and turned back.
    const SAME_DIRECTION: f64 = 1e-12;
    let last = |is_wanted: &dyn Fn(FaceRef) -> bool| {
        overrides.iter().rev().find(|(face, _)| is_wanted(*face)).map(|(_, value)| value)
    };
    match face {
        FaceRef::Side(_) => last(&|other| other == face),
        FaceRef::Toward(facet) => {
            last(&|other| matches!(other, FaceRef::Toward(toward) if toward.distance_squared(facet) < SAME_DIRECTION))
                .or_else(|| last(&|other| other == FaceRef::Side(Side::facing(facet))))
        }
    }
}

pub(super) fn unsupported_material(span: Range<usize>) -> Fault {
    Fault::warning("unsupported", span, "`.ozmat` materials are not supported").hint("name the image with tex=")
}

fn tileset_image(
    keys: &SurfaceKeys,
    statement: &Statement,
    assets: &Assets,
    faults: &mut Vec<Fault>,
) -> (Option<Arc<Image>>, Vec3) {
    let (automatic, mut tint) = match statement.kind() {
        _ if is_slab(statement) => (Some(1), [200, 200, 200]),
        Kind::Cylinder => (Some(3), [102, 191, 255]),
        Kind::Plane => (Some(1), [80, 80, 80]),
        Kind::Sphere => (None, [200, 122, 255]),
        Kind::Pyramid => (None, [255, 203, 0]),
        _ => (Some(2), [180, 180, 200]),
    };
    let tile = |slot: usize| assets.tileset().get(slot - 1).map(|(_, image)| image.clone());
    let positional = positional_slot(statement);
    for (slot, span) in keys.slot.iter().chain(&positional) {
        if let Some(image) = tile(*slot) {
            return (Some(image), Vec3::ONE);
        }
        let message = format!("the tileset in oztex/tileset has no slot {slot}");
        faults.push(Fault::warning("missing-asset", span.clone(), message));
        if assets.tileset().is_empty() {
            return (Some(assets.image(&format!("oztex/tileset/slot {slot}")).asset), Vec3::ONE);
        }
        tint = [200, 200, 200];
    }
    match automatic.and_then(tile) {
        Some(image) if keys.slot.is_none() && positional.is_none() => (Some(image), Vec3::ONE),
        image => (image, glam::U8Vec3::from_array(tint).as_vec3() / 255.0),
    }
}
