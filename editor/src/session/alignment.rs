//! Laying textures on the faces of brushes.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use ozone_engine::{document::LineId, world::Brush};
use rustc_hash::FxHashMap;

use super::{SelectedFace, Session, surfaces::SurfaceTarget};
use crate::edit::{
    alignment::lay_tiles,
    face_texture::{FaceTexture, TextureEdit},
    surface::FaceAttributes,
    tidy,
    tile::TextureTile,
    wrap::wrap_all,
};

impl Session {
    pub fn face_texture(&self, face: SelectedFace) -> Option<FaceTexture> {
        Some(FaceTexture::of(self.world().brush(face.line)?, self.polygon(face)?))
    }

    /// The selected faces, or else the flat faces of the selected brushes.
    pub fn faces_to_align(&self) -> impl Iterator<Item = SelectedFace> {
        self.selected_surfaces().into_iter().flat_map(|target| self.faces_of(target))
    }

    pub fn lay_tiles(
        &mut self,
        name: &'static str,
        tiles: impl IntoIterator<Item = (SelectedFace, TextureTile)>,
    ) -> Result<()> {
        let mut by_line = BTreeMap::<LineId, Vec<_>>::new();
        for (face, tile) in tiles {
            by_line.entry(face.line).or_default().push((face.facet, tile));
        }
        let assets = self.world().assets().clone();
        self.change(name, &Vec::from_iter(by_line.keys().copied()), |id, line| {
            let Some(brush) = Brush::detached(line.text(), &assets) else { return Ok(()) };
            let faces = brush.whole().faces();
            let mut tiles = vec![None; faces.len()];
            for (facet, tile) in &by_line[&id] {
                let likeness =
                    |index: &usize| faces[*index].polygon.plane.normal.dot(brush.placement().rotation * facet);
                if let Some(index) = (0..faces.len()).max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
                    tiles[index] = Some(*tile);
                }
            }
            lay_tiles(line, &brush, &tiles)
        })
    }

    /// Edits the selection's textures. With `as_one`, faces that lie in one plane count as a single face.
    pub fn edit_textures(&mut self, edit: TextureEdit, as_one: bool) -> Result<()> {
        let faces = Vec::from_iter(self.faces_to_align().filter_map(|face| Some((face, self.face_texture(face)?))));
        ensure!(!faces.is_empty(), "select a face or a brush with flat sides");
        let plane_of =
            |texture: &FaceTexture| (texture.normal().extend(texture.polygon.plane.offset) * 1e3).round().as_i64vec4();
        let mut planes = FxHashMap::<_, (&FaceTexture, Vec<DVec3>)>::default();
        for (_, texture) in faces.iter().filter(|_| as_one) {
            planes.entry(plane_of(texture)).or_insert((texture, Vec::new())).1.extend(&texture.polygon.points);
        }
        let edited = |texture: &FaceTexture| match planes.get(&plane_of(texture)) {
            Some((first, outline)) if edit == TextureEdit::Fit => first.edited(edit, outline),
            Some((_, outline)) => texture.edited(edit, outline),
            None => texture.edited(edit, &texture.polygon.points),
        };
        self.lay_tiles("Align texture", faces.iter().map(|(face, texture)| (*face, edited(texture))))
    }

    /// Gives each face axes of its own, along an edge.
    pub fn align_to_faces(&mut self) -> Result<()> {
        let faces = Vec::from_iter(self.faces_to_align().filter_map(|face| Some((face, self.face_texture(face)?))));
        self.step("Align texture", |session| {
            for (face, texture) in faces {
                let tile = texture.along_edge(texture.first_edge());
                let axes = [tile.u, tile.v].map(|edge| edge.normalize().map(tidy));
                session.change_attributes("Align texture", &[face.into()], |own| {
                    own.axes = axes;
                    own.degrees = 0.0;
                })?;
                session.lay_tiles("Align texture", [(face, tile)])?;
            }
            Ok(())
        })
    }

    /// The other faces take the first one's look, and continue its texture.
    pub fn wrap_texture(&mut self, faces: &[SelectedFace]) -> Result<()> {
        ensure!(faces.len() > 1, "select the face to start from, and then with Ctrl+Shift the faces to wrap");
        let mut textures: Vec<FaceTexture> =
            faces.iter().map(|face| self.face_texture(*face)).collect::<Option<_>>().context("a face has gone")?;
        let look = self.attributes(faces[0].into()).context("the first face cannot be read")?;
        wrap_all(&mut textures);
        let targets = Vec::from_iter(faces[1..].iter().map(|face| SurfaceTarget::from(*face)));
        self.step("Wrap texture", |session| {
            session.change_attributes("Wrap texture", &targets, |own| {
                let FaceAttributes { is_world_aligned, axes, degrees, scale, offset, .. } = *own;
                *own = FaceAttributes { is_world_aligned, axes, degrees, scale, offset, ..look.clone() };
            })?;
            session.lay_tiles("Wrap texture", faces.iter().copied().zip(textures.iter().map(|own| own.tile)).skip(1))
        })
    }
}
