//! Low-polygon models in glTF's axes: Y is up, a model faces +Z, and +X is its left.

mod clips;
mod creatures;
mod glb;
mod items;
mod mesh;
mod paints;
mod props;
mod skin;
mod tree;
mod weapons;

use glb::Skeleton;
use mesh::Mesh;
use props::{keep, plants, works};

use crate::recipe::Recipe;

/// A model's name, the pixels a side of its own image if it has one, and what builds it.
type Design = (&'static str, u32, fn(&mut Mesh) -> &mut Mesh);

fn recipe(name: String, side: u32, build: impl Fn(&mut Mesh) -> Option<Skeleton> + Sync + 'static) -> Recipe {
    let path = format!("Models/{name}.glb");
    Recipe::new(path.clone(), move || {
        let mut mesh = Mesh::new();
        let skeleton = build(&mut mesh);
        glb::write(&path, &mesh, side, skeleton.as_ref())
    })
}

fn designed(folder: &str, (name, side, build): Design, turns: Option<&'static [glam::Vec3]>) -> Recipe {
    recipe(format!("{folder}{name}"), side, move |mesh| {
        build(mesh);
        turns.map(works::spin)
    })
}

pub fn recipes() -> impl Iterator<Item = Recipe> {
    const FITTINGS: &[Design] = &[("door", 128, items::door), ("hand", 256, weapons::hand)];
    let folders = [
        ("Weapons/", weapons::ALL),
        ("Items/", items::ALL),
        ("", FITTINGS),
        ("Props/", plants::ALL),
        ("Props/", keep::ALL),
        ("Props/", works::ALL),
    ];
    let still = folders
        .into_iter()
        .flat_map(|(folder, designs)| designs.iter().map(move |design| designed(folder, *design, None)));
    let spinning = works::SPINNING.iter().map(|(design, turns)| designed("Props/", *design, Some(turns)));
    let creatures = creatures::ALL
        .map(|(name, build)| recipe(format!("Npc/{name}"), 256, move |mesh| Some(build(mesh).skeleton())));
    let pine = [
        Recipe::new("Models/pine.obj", || Ok(tree::pine().into())),
        Recipe::new("Models/pine.mtl", || Ok(tree::MATERIALS.into())),
    ];
    still.chain(spinning).chain(creatures).chain(pine)
}
