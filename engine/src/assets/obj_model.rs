use std::{cell::RefCell, io, path::Path};

use glam::{Vec2, Vec3};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::{Assets, Location, ModelPart, ModelVertex, obj_checks};
use crate::text;

pub fn read(assets: &Assets, file: &Location) -> Result<Vec<ModelPart>, String> {
    let read_files = RefCell::new(FxHashSet::default());
    let read_materials = |path: &Path| {
        let found = assets.root.find(&path.to_string_lossy(), file.folder()).map(|found| found.location);
        // A file may be named before every object.
        if !read_files.borrow_mut().insert(found.clone()) {
            return Ok(Default::default());
        }
        let text = found.map_or(Err(io::Error::other("it is not in the data root")), |own| read_text(assets, &own));
        // A model without its material file is still worth drawing.
        let text = text.inspect_err(|cause| log::warn!("{file}: `{}` cannot be read: {cause}", path.display()));
        tobj::load_mtl_buf(&mut obj_checks::materials(&text.unwrap_or_default()).as_bytes())
    };
    let text = obj_checks::geometry(&read_text(assets, file).map_err(|error| error.to_string())?)?;
    let (objects, materials) =
        tobj::load_obj_buf(&mut text.as_bytes(), &tobj::GPU_LOAD_OPTIONS, read_materials).map_err(|e| e.to_string())?;
    let materials = materials.unwrap_or_default();

    let mut parts = IndexMap::new();
    for tobj::Model { mesh, .. } in objects {
        let part = parts.entry(mesh.material_id).or_insert_with(|| {
            let material = mesh.material_id.and_then(|index| materials.get(index));
            let image = material.and_then(|m| m.diffuse_texture.as_ref()).map(|name| assets.image_beside(file, name));
            let colour = material.and_then(|m| m.diffuse).filter(|_| image.is_none()).map_or(Vec3::ONE, Vec3::from);
            ModelPart {
                vertices: Vec::new(),
                indices: Vec::new(),
                image,
                tint: colour.extend(1.0),
                is_two_sided: false,
                is_unlit: false,
            }
        });
        let vertex = |(i, position): (usize, &[f32])| {
            let normal = mesh.normals.get(3 * i..3 * i + 3).map_or(Vec3::ZERO, Vec3::from_slice);
            // OBJ counts V from the bottom of the image.
            let uv = mesh.texcoords.get(2 * i..2 * i + 2).map_or(Vec2::ZERO, |uv| Vec2::new(uv[0], 1.0 - uv[1]));
            ModelVertex::new(Vec3::from_slice(position), normal, uv)
        };
        let base = part.vertices.len() as u32;
        part.indices.extend(mesh.indices.iter().map(|index| base + index));
        part.vertices.extend(mesh.positions.chunks_exact(3).enumerate().map(vertex));
    }
    Ok(parts.into_values().collect())
}

/// Some exporters end a file with NUL bytes.
fn read_text(assets: &Assets, file: &Location) -> io::Result<String> {
    let bytes = assets.root.read(file)?;
    let length = bytes.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
    Ok(text::decode(&bytes[..length]).map_err(io::Error::other)?.into_owned())
}
