//! Dressing the world's brushes and single faces.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::{DVec2, DVec3};
use ozone_engine::{
    document::{LineId, Type, Value},
    world::{UvMapping, UvProjection},
};

use super::{FaceId, Session};
use crate::edit::{
    surface::{Look, face_ref, look_in, restyle},
    tidy,
};

/// One face of a brush, or all of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    pub line: LineId,
    pub facet: Option<DVec3>,
}

impl From<FaceId> for Patch {
    fn from(face: FaceId) -> Self {
        Self { line: face.line, facet: Some(face.facet) }
    }
}

impl Session {
    /// The selected faces, or else the selected brushes.
    pub fn selected_patches(&self) -> Vec<Patch> {
        let whole = self.selected_brushes().map(|brush| Patch { line: brush.line(), facet: None });
        self.marks().faces.iter().map(|face| Patch::from(*face)).chain(whole).collect()
    }

    fn tile_names(&self) -> Vec<String> {
        self.world().assets().tileset().iter().map(|(file, _)| format!("oztex/tileset/{}", file.name())).collect()
    }

    pub fn look(&self, patch: Patch) -> Option<Look> {
        let line = self.writer(patch.line).filter(|line| line.statement().kind().is_brush())?;
        Some(look_in(&line, patch.facet.map(|facet| face_ref(&line, facet)), &self.tile_names()))
    }

    pub fn restyle(&mut self, name: &'static str, patches: &[Patch], change: impl Fn(&mut Look)) -> Result<()> {
        let (tiles, mut facets) = (self.tile_names(), BTreeMap::<LineId, Vec<_>>::new());
        patches.iter().for_each(|patch| facets.entry(patch.line).or_default().push(patch.facet));
        let lines: Vec<LineId> = facets.keys().copied().collect();
        self.change(name, &lines, |id, line| {
            let is_brush = line.statement().kind().is_brush();
            facets[&id].iter().filter(|_| is_brush).try_for_each(|facet| restyle(line, *facet, &tiles, &change))
        })
    }

    /// Stretches the texture so that it covers each face once.
    pub fn fit(&mut self, patches: &[Patch]) -> Result<()> {
        let faces: Vec<FaceId> = patches.iter().flat_map(|patch| self.faces_of(*patch)).collect();
        ensure!(!faces.is_empty(), "select a face or a brush with flat sides");
        self.step("Fit texture", |session| {
            for face in faces {
                let (Some(polygon), Some(brush)) = (session.polygon(face), session.world().brush(face.line)) else {
                    continue;
                };
                let mapping = brush.mapping_of_polygon(polygon.plane.normal);
                let upright = UvMapping::unscaled(UvProjection::world(mapping.surface.material.image.as_deref()));
                let uvs = || polygon.points.iter().map(|point| mapping.uv_under(&upright, *point));
                let (low, high) = (uvs().fold(DVec2::MAX, DVec2::min), uvs().fold(DVec2::MIN, DVec2::max));
                session.restyle("Fit texture", &[face.into()], |look| {
                    look.is_world_aligned = true;
                    look.scale = (high - low).recip().map(tidy);
                    look.offset = (-low * look.scale).map(|offset| tidy(offset).rem_euclid(1.0));
                })?;
            }
            Ok(())
        })
    }

    pub fn faces_of(&self, patch: Patch) -> Vec<FaceId> {
        let Some(brush) = self.world().brush(patch.line) else { return Vec::new() };
        let all = brush.shape().polygons().into_iter().map(|polygon| polygon.plane.normal);
        let facets = patch.facet.map_or_else(|| all.filter(|f| !brush.shape().is_curved(*f)).collect(), |f| vec![f]);
        facets.into_iter().map(|facet| FaceId { line: patch.line, facet }).collect()
    }

    /// Swaps an image for another wherever the world uses it, by name or by slot. Returns how many lines changed.
    pub fn replace_texture(&mut self, old: &str, new: &str) -> Result<usize> {
        let (assets, tiles) = (self.world().assets().clone(), self.tile_names());
        let file = |path: &str| assets.find(path).map(|found| found.location);
        let old_file = file(old);
        let is_old = |path: &str| !path.is_empty() && (path == old || old_file.is_some() && file(path) == old_file);
        let lines: Vec<LineId> = self.world().document().lines().iter().map(|line| line.id()).collect();
        let mut count = 0;
        self.change("Replace texture", &lines, |_, line| {
            let before = line.clone();
            let statement = before.statement();
            for field in statement.fields.iter().filter(|field| field.arg.kind == Type::Image) {
                if matches!(field.value, Value::Text(path) if is_old(path)) {
                    line.set(field.face, field.arg.name, Value::Text(new))?;
                }
            }
            let faces = statement.fields.iter().filter_map(|field| field.face.map(Some)).chain([None]);
            let shows_old = |face| is_old(&look_in(line, face, &tiles).texture);
            if statement.kind().is_brush() && { faces }.any(shows_old) {
                restyle(line, None, &tiles, &|look| {
                    look.texture = if is_old(&look.texture) { new } else { &look.texture }.to_owned()
                })?;
            }
            count += usize::from(*line != before);
            Ok(())
        })?;
        Ok(count)
    }
}
