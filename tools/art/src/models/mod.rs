//! Low-polygon models in glTF's axes: Y is up, a model faces +Z, and +X is its left.

mod clips;
mod creatures;
mod glb;
mod items;
mod mesh;
mod weapons;

use anyhow::Result;

use mesh::Mesh;

/// Each file's path below `Models`, and its bytes.
pub fn all() -> Result<Vec<(String, Vec<u8>)>> {
    let atlas = crate::encode::png(mesh::atlas())?;
    let mut files = Vec::new();
    for (name, creature) in creatures::ALL {
        let (mesh, rig) = creature();
        files.push((format!("Npc/{name}.glb"), glb::write(&mesh, Some(&rig), &atlas)));
    }
    for (folder, models) in [("Weapons/", weapons::ALL), ("Items/", items::ALL), ("", items::FITTINGS)] {
        for (name, build) in models {
            let mut mesh = Mesh::default();
            build(&mut mesh);
            files.push((format!("{folder}{name}.glb"), glb::write(&mesh, None, &atlas)));
        }
    }
    Ok(files)
}
