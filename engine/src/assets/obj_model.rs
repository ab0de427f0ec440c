use glam::{Vec2, Vec3};

use super::{Assets, Location, ModelPart, ModelVertex};

pub fn read(assets: &Assets, file: &Location, bytes: &[u8]) -> Result<Vec<ModelPart>, String> {
    let read_materials = |path: &std::path::Path| {
        let found = assets.root.find(&path.to_string_lossy(), file.folder());
        let bytes = found.and_then(|found| assets.root.read(&found.location).ok());
        tobj::load_mtl_buf(&mut diffuse_lines(&bytes.ok_or(tobj::LoadError::OpenFileFailed)?).as_bytes())
    };
    let text = String::from_utf8_lossy(bytes);
    let (objects, materials) =
        tobj::load_obj_buf(&mut text.as_bytes(), &tobj::GPU_LOAD_OPTIONS, read_materials).map_err(|e| e.to_string())?;
    // A model without its material file is still worth drawing.
    let materials = materials.unwrap_or_default();

    let part = |mesh: tobj::Mesh| {
        let material = mesh.material_id.and_then(|index| materials.get(index));
        let image = material.and_then(|m| m.diffuse_texture.as_ref()).map(|name| assets.image_beside(file, name));
        let colour = material.and_then(|m| m.diffuse).filter(|_| image.is_none()).map_or(Vec3::ONE, Vec3::from);
        let vertex = |(i, position): (usize, &[f32])| {
            let normal = mesh.normals.get(3 * i..3 * i + 3).map_or(Vec3::ZERO, Vec3::from_slice);
            // OBJ counts V from the bottom of the image.
            let uv = mesh.texcoords.get(2 * i..2 * i + 2).map_or(Vec2::ZERO, |uv| Vec2::new(uv[0], 1.0 - uv[1]));
            ModelVertex::new(Vec3::from_slice(position), normal, uv)
        };
        let vertices = mesh.positions.chunks_exact(3).enumerate().map(vertex).collect();
        ModelPart {
            vertices,
            indices: mesh.indices,
            image,
            tint: colour.extend(1.0),
            is_two_sided: false,
            is_unlit: false,
        }
    };
    Ok(objects.into_iter().map(|object| part(object.mesh)).collect())
}

/// The lines of a material file that have a use here. The library panics on a colour of under three numbers.
fn diffuse_lines(bytes: &[u8]) -> String {
    let is_used = |line: &&str| {
        matches!(Vec::from_iter(line.split_whitespace())[..], ["newmtl" | "map_Kd", ..] | ["Kd", _, _, _, ..])
    };
    String::from_utf8_lossy(bytes).split_inclusive('\n').filter(is_used).collect()
}
