//! One line, read.

use std::{fmt, ops::Range};

use glam::DVec3;

use super::{Arg, ArgId, Kind, Schema, Value, value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Op {
    #[default]
    Add,
    Sub,
    Intersect,
}

impl Op {
    pub(super) const WORDS: [(&str, Op); 4] =
        [("add", Self::Add), ("sub", Self::Sub), ("intersect", Self::Intersect), ("deresc", Self::Sub)];

    pub fn keyword(self) -> &'static str {
        Self::WORDS[self as usize].0
    }
}

/// A side of a brush before it is turned. The names use the original renderer's axes, in which Y is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Px,
    Nx,
    /// The top.
    Py,
    Ny,
    Pz,
    Nz,
}

impl Side {
    pub const ALL: [Self; 6] = [Self::Px, Self::Nx, Self::Py, Self::Ny, Self::Pz, Self::Nz];

    pub fn name(self) -> &'static str {
        ["px", "nx", "py", "ny", "pz", "nz"][self as usize]
    }

    fn alias(self) -> &'static str {
        ["+x", "-x", "+y", "-y", "+z", "-z"][self as usize]
    }

    pub fn normal(self) -> DVec3 {
        [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z, DVec3::Y, DVec3::NEG_Y][self as usize]
    }

    /// The side of the normal's largest component. Ties go to X, then to the vertical.
    pub fn facing(normal: DVec3) -> Self {
        /// Rounding in a turned brush must not decide a tie.
        const TIE: f64 = 1e-9;
        let best = normal.abs().max_element() - TIE;
        Self::ALL.into_iter().find(|side| side.normal().dot(normal) >= best).unwrap_or(Self::Py)
    }
}

/// The faces that a `face..._key` token applies to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaceRef {
    Side(Side),
    /// The one face whose outward normal, before the brush is turned, is nearest this direction.
    Toward(DVec3),
}

impl FaceRef {
    pub(super) fn read(text: &str) -> Option<Self> {
        let named = |side: &Side| [side.name(), side.alias()].iter().any(|name| name.eq_ignore_ascii_case(text));
        let toward = || value::vector(text, &[3], "").ok().filter(|direction| *direction != DVec3::ZERO);
        Side::ALL.into_iter().find(named).map(Self::Side).or_else(|| toward().map(Self::Toward))
    }
}

impl fmt::Display for FaceRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Side(side) => f.write_str(side.name()),
            Self::Toward(direction) => Value::Vector(direction).fmt(f),
        }
    }
}

/// A value that the line gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Field<'a> {
    pub arg: &'static Arg,
    pub face: Option<FaceRef>,
    pub value: Value<'a>,
    pub by_position: bool,
    /// The whole token.
    pub span: Range<usize>,
}

/// The getters give an argument's default where the line omits it.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement<'a> {
    pub schema: &'static Schema,
    pub op: Op,
    pub op_span: Option<Range<usize>>,
    pub keyword_span: Range<usize>,
    /// From the first token to the last, without the comment.
    pub span: Range<usize>,
    /// In the line's order.
    pub fields: Vec<Field<'a>>,
    /// A hull's coordinates.
    pub coordinates: Vec<(f64, Range<usize>)>,
}

impl<'a> Statement<'a> {
    pub fn kind(&self) -> Kind {
        self.schema.kind
    }

    /// The token that decides an argument: the last with its key, or else the one in its place.
    pub fn field_of(&self, face: Option<FaceRef>, id: ArgId) -> Option<&Field<'a>> {
        self.fields.iter().filter(|field| field.arg.id == id && field.face == face).max_by_key(|f| !f.by_position)
    }

    pub fn field(&self, id: ArgId) -> Option<&Field<'a>> {
        debug_assert!(self.schema.arg(id).is_some(), "`{}` has no `{id}`", self.schema.keyword);
        self.field_of(None, id)
    }

    pub fn has(&self, id: ArgId) -> bool {
        self.field(id).is_some()
    }

    /// The argument's token, or the keyword where the line omits it.
    pub fn span_of(&self, id: ArgId) -> Range<usize> {
        self.field(id).map_or(&self.keyword_span, |field| &field.span).clone()
    }

    pub fn value(&self, id: ArgId) -> Option<Value<'a>> {
        self.field(id).map(|field| field.value).or_else(|| self.schema.arg(id).map(|arg| arg.default))
    }

    pub fn number(&self, id: ArgId) -> f64 {
        if let Some(Value::Number(number)) = self.value(id) { number } else { 0.0 }
    }

    pub fn is_on(&self, id: ArgId) -> bool {
        self.number(id) != 0.0
    }

    pub fn text(&self, id: ArgId) -> &'a str {
        if let Some(Value::Text(text)) = self.value(id) { text } else { "" }
    }

    /// `None` where the text is empty.
    pub fn given_text(&self, id: ArgId) -> Option<&'a str> {
        Some(self.text(id)).filter(|text| !text.is_empty())
    }

    /// Text for the player, in which `\n` breaks the line.
    pub fn message(&self, id: ArgId) -> Option<String> {
        self.given_text(id).map(|text| text.replace("\\n", "\n"))
    }

    /// The items of a list of names or choices.
    pub fn list(&self, id: ArgId) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        value::list_items(self.text(id))
    }

    pub fn vector(&self, id: ArgId) -> DVec3 {
        if let Some(Value::Vector(vector)) = self.value(id) { vector } else { DVec3::ZERO }
    }

    pub fn triple(&self, ids: [ArgId; 3]) -> DVec3 {
        DVec3::from_array(ids.map(|id| self.number(id)))
    }

    pub fn position(&self) -> DVec3 {
        self.triple([ArgId::X, ArgId::Y, ArgId::Z])
    }

    /// The two corners of a zone, portal or trigger, as written.
    pub fn corners(&self) -> [DVec3; 2] {
        [self.triple([ArgId::X1, ArgId::Y1, ArgId::Z1]), self.triple([ArgId::X2, ArgId::Y2, ArgId::Z2])]
    }

    /// A hull's points.
    pub fn points(&self) -> Vec<DVec3> {
        self.coordinates.chunks_exact(3).map(|point| DVec3::new(point[0].0, point[1].0, point[2].0)).collect()
    }
}
