//! Reading and changing the surfaces of brushes and single faces.

use std::collections::BTreeMap;

use anyhow::Result;
use glam::{DVec3, UVec2};
use ozone_engine::{
    assets::TEXTURE_FOLDER,
    document::{LineId, Type, Value},
};

use super::{SelectedFace, Session};
use crate::edit::surface::{FaceAttributes, attributes_in, change_attributes, face_ref};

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

/// An imported map and a dropped WAD each get a folder among the world's own textures.
fn is_of_a_wad(path: &str) -> bool {
    path.split('/').next() == Some(TEXTURE_FOLDER) && path.split('/').count() == 3
}

impl Session {
    /// The selected faces, or else the selected brushes.
    pub fn selected_surfaces(&self) -> Vec<SurfaceTarget> {
        let whole = self.selected_brushes().map(|brush| SurfaceTarget { line: brush.line(), facet: None });
        self.selection().faces.iter().map(|face| SurfaceTarget::from(*face)).chain(whole).collect()
    }

    fn tile_names(&self) -> Vec<String> {
        self.world().assets().tileset().iter().map(|(file, _)| format!("oztex/tileset/{}", file.name())).collect()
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

    /// A texture from a WAD brings its fullbright texels and frames. In place of another such, it keeps the size of
    /// a texel, as it would in Quake.
    pub fn set_texture(&mut self, name: &'static str, targets: &[SurfaceTarget], texture: &str) -> Result<()> {
        let assets = self.world().assets().clone();
        let size = |path: &str| UVec2::from(assets.image(path).asset.pixels().dimensions()).as_dvec2();
        let companion = |suffix: &str| {
            let path = format!("{}~{suffix}.png", texture.strip_suffix(".png")?);
            assets.find(&path).map(|_| path)
        };
        let (fullbright, frames) = (companion("fullbright"), companion("frames"));
        self.change_attributes(name, targets, |attributes| {
            if attributes.texture == texture {
                return;
            }
            let is_flat = attributes.is_world_aligned || attributes.has_axes();
            if is_flat && is_of_a_wad(texture) && is_of_a_wad(&attributes.texture) {
                let ratio = size(&attributes.texture) / size(texture);
                attributes.scale *= ratio.x;
                attributes.offset *= ratio;
            }
            texture.clone_into(&mut attributes.texture);
            for (own, new) in [(&mut attributes.fullbright, &fullbright), (&mut attributes.frames, &frames)] {
                if let Some(new) = new {
                    own.clone_from(new);
                }
            }
        })
    }

    pub fn faces_of(&self, target: SurfaceTarget) -> Vec<SelectedFace> {
        let Some(brush) = self.world().brush(target.line) else { return Vec::new() };
        let all = brush.shape().polygons().into_iter().map(|polygon| polygon.plane.normal);
        let facets = target.facet.map_or_else(|| all.filter(|f| !brush.shape().is_curved(*f)).collect(), |f| vec![f]);
        facets.into_iter().map(|facet| SelectedFace { line: target.line, facet }).collect()
    }

    /// Swaps an image for another wherever the world uses it, by name or by slot. Returns how many lines changed.
    pub fn replace_texture(&mut self, old: &str, new: &str) -> Result<usize> {
        let assets = self.world().assets().clone();
        let tiles = self.tile_names();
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
                    line.set(field.face, field.arg.id, Value::Text(new))?;
                }
            }
            let faces = statement.fields.iter().filter_map(|field| field.face.map(Some)).chain([None]);
            let shows_old = |face| is_old(&attributes_in(line, face, &tiles).texture);
            if statement.kind().is_brush() && { faces }.any(shows_old) {
                change_attributes(line, None, &tiles, &|attributes| {
                    attributes.texture = if is_old(&attributes.texture) { new } else { &attributes.texture }.to_owned()
                })?;
            }
            count += usize::from(*line != before);
            Ok(())
        })?;
        Ok(count)
    }
}
