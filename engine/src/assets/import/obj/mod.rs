//! Reads Wavefront OBJ files and their MTL materials.

mod geometry;
mod mtl;
mod syntax;
mod triangulate;

use rustc_hash::FxHashSet;

use super::context::ImportContext;
use crate::assets::model::Model;
use geometry::ObjGeometry;
use mtl::MaterialLibrary;

pub fn read(context: &mut ImportContext) -> Result<Model, String> {
    let text = syntax::read_text(context.store.root(), context.file).map_err(|error| error.to_string())?;
    let mut geometry = ObjGeometry::default();
    let mut library = MaterialLibrary::default();
    let mut library_names = FxHashSet::default();
    for line in syntax::lines(&text) {
        match line.keyword {
            // A library may be named again before every object.
            "mtllib" if library_names.insert(line.rest) => library.load(line.rest, context),
            "l" | "p" => context.not_drawn("points and lines"),
            "curv" | "surf" => context.not_drawn("curves and free-form surfaces"),
            _ => geometry.read(&line).map_err(|cause| format!("line {}: {cause}", line.number))?,
        }
    }
    let parts = geometry.into_meshes().map(|mesh| library.part(mesh, context)).collect::<Result<_, _>>()?;
    Model::from_y_up(parts)
}
