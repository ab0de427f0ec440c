//! The keys that a line gives to single faces, polygon by polygon, so that they can follow a brush that changes shape.

use std::fmt::Write;

use anyhow::Result;
use glam::{DMat3, DVec3};

use super::rounded;
use crate::{
    document::{ArgId, FaceRef, LineWriter, Side},
    world::Shape,
};

/// The cosine between the normals of a face and of what it has become.
const SAME_FACE: f64 = 0.8;
/// A normal this near a tie between two sides could change sides when its corners are rounded.
const NEAR_TIE: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub struct FaceToken {
    pub id: ArgId,
    /// `key=value`, as it is spelt.
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct KeyedFace {
    /// Outward, before the brush is turned.
    facet: DVec3,
    /// Outward, in the world.
    normal: DVec3,
    /// Under which the line gave it keys.
    pub name: Option<FaceRef>,
    /// All in which it differs from the whole brush.
    pub tokens: Vec<FaceToken>,
}

/// An entry for each of a brush's polygons, in their order.
#[derive(Clone, Debug)]
pub struct FaceKeyTable(pub Vec<KeyedFace>);

impl FaceKeyTable {
    pub fn of(line: &LineWriter) -> Self {
        let (shape, placement) = Shape::placed(&line.statement());
        let facets = shape.polygons().into_iter().map(|polygon| polygon.plane.normal);
        let bare = |facet| KeyedFace { facet, normal: placement.rotation * facet, name: None, tokens: Vec::new() };
        let mut faces: Vec<KeyedFace> = facets.map(bare).collect();
        let mut groups = tokens_by_name(line);
        // A direction beats a side.
        groups.sort_by_key(|(name, _)| matches!(name, FaceRef::Toward(_)));
        for (name, tokens) in groups {
            let give = |face: &mut KeyedFace| {
                face.name = Some(name);
                face.tokens.clone_from(&tokens);
            };
            match name {
                FaceRef::Side(side) => faces.iter_mut().filter(|face| Side::facing(face.facet) == side).for_each(give),
                FaceRef::Toward(way) => {
                    if let Some(face) = faces.iter_mut().max_by(|a, b| a.facet.dot(way).total_cmp(&b.facet.dot(way))) {
                        give(face);
                    }
                }
            }
        }
        Self(faces)
    }

    /// `None` if no face has keys, which is quick to tell.
    pub fn if_any(line: &LineWriter) -> Option<Self> {
        line.statement().fields.iter().any(|field| field.face.is_some()).then(|| Self::of(line))
    }

    /// Gives each face of a changed brush the keys of the face that it was. `normal_map` says where normals have gone.
    pub fn hand_to(&self, line: &mut LineWriter, normal_map: DMat3) -> Result<()> {
        let old = Vec::from_iter(self.0.iter().map(|face| ((normal_map * face.normal).normalize(), &face.tokens)));
        let mut table = Self::of(line);
        for face in &mut table.0 {
            let likenesses = old.iter().map(|(normal, tokens)| (normal.dot(face.normal), *tokens));
            let nearest = likenesses.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(cosine, _)| *cosine > SAME_FACE);
            face.tokens = nearest.map(|(_, tokens)| tokens.clone()).unwrap_or_default();
        }
        table.write(line)
    }

    /// Replaces all of a line's keys for single faces, unless they say this already.
    pub fn write(&self, line: &mut LineWriter) -> Result<()> {
        if Self::of(line).0.iter().map(|face| &face.tokens).eq(self.0.iter().map(|face| &face.tokens)) {
            return Ok(());
        }
        let old = line.text();
        let statement = line.statement();
        let mut text = String::new();
        let mut copied = 0;
        for field in statement.fields.iter().filter(|field| field.face.is_some()) {
            text += old[copied..field.span.start].trim_end();
            copied = field.span.end;
        }
        text += &old[copied..statement.span.end];
        let whole_sides = Side::ALL.map(|side| self.agrees_on(side));
        let mut is_written = [false; 6];
        for face in self.0.iter().filter(|face| !face.tokens.is_empty()) {
            let side = Side::facing(face.facet);
            let name = if !whole_sides[side as usize] {
                self.direction_of(face.facet)
            } else if is_written[side as usize] {
                continue;
            } else {
                is_written[side as usize] = true;
                FaceRef::Side(side)
            };
            face.tokens.iter().try_for_each(|token| write!(text, " face{name}_{}", token.text))?;
        }
        *line = LineWriter::edit(&(text + &old[statement.span.end..]))?;
        Ok(())
    }

    /// Whether all the faces that a side's name may reach have the same keys.
    fn agrees_on(&self, side: Side) -> bool {
        let faces = Vec::from_iter(self.0.iter().filter(|face| may_be_on(side, face.facet)));
        faces.iter().all(|face| face.tokens == faces[0].tokens && !is_between_sides(face.facet))
    }

    /// With enough decimals to mean no other face.
    fn direction_of(&self, facet: DVec3) -> FaceRef {
        let is_crowded = self.0.iter().any(|other| other.facet != facet && other.facet.abs_diff_eq(facet, 1e-3));
        if is_crowded { FaceRef::Toward(facet.map(rounded::<9>)) } else { toward(facet) }
    }
}

fn may_be_on(side: Side, facet: DVec3) -> bool {
    facet.dot(side.normal()) > facet.abs().max_element() - NEAR_TIE
}

/// A side's name is not safe for such a face.
pub fn is_between_sides(facet: DVec3) -> bool {
    Side::ALL.into_iter().filter(|side| may_be_on(*side, facet)).count() > 1
}

pub fn toward(normal: DVec3) -> FaceRef {
    FaceRef::Toward(normal.map(rounded::<4>))
}

/// A face does not inherit a key of the whole brush that stands after its own, so it gets a token for the earlier value.
fn tokens_by_name(line: &LineWriter) -> Vec<(FaceRef, Vec<FaceToken>)> {
    let mut groups: Vec<(FaceRef, Vec<FaceToken>)> = Vec::new();
    let mut whole: Vec<FaceToken> = Vec::new();
    for field in line.statement().fields.iter().filter(|field| field.arg.per_face) {
        let id = field.arg.id;
        let written = &line.text()[field.span.clone()];
        let Some(name) = field.face else {
            let unset = || FaceToken { id, text: format!("{}={}", field.arg.name, field.arg.token(field.arg.default)) };
            for (_, tokens) in groups.iter_mut().filter(|(_, tokens)| tokens.iter().all(|token| token.id != id)) {
                tokens.insert(0, whole.iter().rfind(|token| token.id == id).cloned().unwrap_or_else(unset));
            }
            whole.push(FaceToken { id, text: written.to_owned() });
            continue;
        };
        let at = groups.iter().rposition(|(own, _)| *own == name).unwrap_or_else(|| {
            groups.push((name, Vec::new()));
            groups.len() - 1
        });
        let text = written.split_once('_').map_or(written, |(_, key_and_value)| key_and_value).to_owned();
        groups[at].1.retain(|token| token.id != id);
        groups[at].1.push(FaceToken { id, text });
    }
    groups
}
