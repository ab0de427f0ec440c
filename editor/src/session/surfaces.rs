//! Reading and changing the surfaces of brushes and single faces.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use glam::DVec3;
use ozone_engine::document::{LineId, LineWriter, Side, Type, Value};

use super::{SelectedFace, Session};
use crate::edit::{
    surface::{FaceAttributes, attributes_in, change_attributes, face_ref},
    texture_swap::TextureSwap,
};

/// One face of a brush, or all of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfaceTarget {
    pub line: LineId,
    pub facet: Option<DVec3>,
}

impl From<SelectedFace> for SurfaceTarget {
    fn from(face: SelectedFace) -> Self {
        Self { line: face.line, facet: Some(face.facet) }
    }
}

impl Session {
    /// The selected faces, or else the selected brushes.
    pub fn selected_surfaces(&self) -> Vec<SurfaceTarget> {
        let whole = self.selected_brushes().map(|brush| SurfaceTarget { line: brush.line(), facet: None });
        self.selection().faces.iter().map(|face| SurfaceTarget::from(*face)).chain(whole).collect()
    }

    fn tile_names(&self) -> Vec<String> {
        crate::edit::surface::tile_names(self.world().assets())
    }

    pub fn attributes(&self, target: SurfaceTarget) -> Option<FaceAttributes> {
        let line = self.writer(target.line).filter(|line| line.statement().kind().is_brush())?;
        Some(attributes_in(&line, target.facet.map(|facet| face_ref(&line, facet)), &self.tile_names()))
    }

    pub fn change_attributes(
        &mut self,
        name: &'static str,
        targets: &[SurfaceTarget],
        change: impl Fn(&mut FaceAttributes),
    ) -> Result<()> {
        let tiles = self.tile_names();
        let mut facets = BTreeMap::<LineId, Vec<_>>::new();
        for target in targets {
            facets.entry(target.line).or_default().push(target.facet);
        }
        let lines: Vec<LineId> = facets.keys().copied().collect();
        self.change(name, &lines, |id, line| {
            let is_brush = line.statement().kind().is_brush();
            facets[&id]
                .iter()
                .filter(|_| is_brush)
                .try_for_each(|facet| change_attributes(line, *facet, &tiles, &change))
        })
    }

    pub fn set_texture(&mut self, name: &'static str, targets: &[SurfaceTarget], texture: &str) -> Result<()> {
        let assets = self.world().assets().clone();
        let swap = TextureSwap::to(texture, &assets);
        self.change_attributes(name, targets, |attributes| swap.apply(attributes))
    }

    pub fn faces_of(&self, target: SurfaceTarget) -> Vec<SelectedFace> {
        let Some(brush) = self.world().brush(target.line) else { return Vec::new() };
        let all = brush.shape().polygons().into_iter().map(|polygon| polygon.plane.normal);
        let facets = target.facet.map_or_else(|| all.filter(|f| !brush.shape().is_curved(*f)).collect(), |f| vec![f]);
        facets.into_iter().map(|facet| SelectedFace { line: target.line, facet }).collect()
    }

    /// Of the brushes that are selected or have a selected face, selects the faces that look most nearly that way.
    pub fn select_side(&mut self, side: Side) {
        let lines = BTreeSet::from_iter(self.selected_surfaces().iter().map(|target| target.line));
        let is_on_side = |face: &SelectedFace| {
            let brush = self.world().brush(face.line);
            brush.is_some_and(|brush| Side::facing(brush.placement().rotation * face.facet) == side)
        };
        let faces = lines.into_iter().flat_map(|line| self.faces_of(SurfaceTarget { line, facet: None }));
        let faces = Vec::from_iter(faces.filter(is_on_side));
        if !faces.is_empty() {
            self.select_faces(faces);
        }
    }

    /// Swaps an image for another wherever the world uses it, by name or by slot. Returns how many lines changed.
    pub fn replace_texture(&mut self, old: &str, new: &str) -> Result<usize> {
        let assets = self.world().assets().clone();
        let tiles = self.tile_names();
        let file = |path: &str| assets.find(path).map(|found| found.location);
        let old_file = file(old);
        let is_old = |path: &str| !path.is_empty() && (path == old || old_file.is_some() && file(path) == old_file);
        let lines: Vec<LineId> = self.world().document().written_lines().map(|line| line.id()).collect();
        let swap = TextureSwap::to(new, &assets);
        let change_old_faces = |line: &mut LineWriter, change: &dyn Fn(&mut FaceAttributes)| {
            let statement = line.statement();
            let mut faces = Vec::from_iter(statement.fields.iter().map(|field| field.face));
            faces.dedup();
            let shows_old = |face| is_old(&attributes_in(line, face, &tiles).texture);
            let is_affected = statement.kind().is_brush() && faces.into_iter().chain([None]).any(shows_old);
            drop(statement);
            if !is_affected {
                return Ok(());
            }
            change_attributes(line, None, &tiles, &|attributes| {
                if is_old(&attributes.texture) {
                    change(attributes);
                }
            })
        };
        let mut count = 0;
        self.change("Replace texture", &lines, |_, line| {
            let before = line.clone();
            change_old_faces(line, &|attributes| swap.prepare(attributes))?;
            // A name is replaced where it stands, under whichever key.
            for field in before.statement().fields.iter().filter(|field| field.arg.kind == Type::Image) {
                if matches!(field.value, Value::Text(path) if is_old(path)) {
                    line.set(field.face, field.arg.id, Value::Text(new))?;
                }
            }
            change_old_faces(line, &|attributes| new.clone_into(&mut attributes.texture))?;
            count += usize::from(*line != before);
            Ok(())
        })?;
        Ok(count)
    }
}
