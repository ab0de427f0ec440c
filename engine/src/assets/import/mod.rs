//! Turns model files into [`Model`]s.

mod context;
mod gltf;
mod obj;

use super::{model::Model, root::Location, store::AssetStore};
use crate::limits;
use context::ImportContext;

pub fn read_model(store: &AssetStore, file: &Location) -> Result<Model, String> {
    let mut context = ImportContext::new(store, file);
    let model = if file.has_extension("obj") {
        obj::read(&mut context)?
    } else if file.has_extension("glb") || file.has_extension("gltf") {
        gltf::read(&mut context)?
    } else {
        return Err("a model must be .glb, .gltf or .obj".into());
    };
    if !model.is_within_limits() {
        return Err(format!("the limit for a model's coordinates is {}", limits::MODEL_COORDINATE));
    }
    Ok(model.with_warnings(context.into_warnings()))
}
