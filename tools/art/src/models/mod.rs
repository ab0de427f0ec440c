//! Low-polygon models in glTF's axes: Y is up, a model faces +Z, and +X is its left.

mod arsenal;
mod atlas;
mod creatures;
mod design;
mod glb;
mod items;
mod joint;
mod mesh;
mod paints;
mod props;
mod skeleton;
mod supplies;
mod surface;
mod tree;
mod weapons;

use design::{ModelDesign, design};
use mesh::Mesh;
use props::{keep, plants, works};
use skeleton::Skeleton;

use crate::recipe::Recipe;

fn recipe(name: String, atlas_side: u32, build: impl Fn(&mut Mesh) -> Option<Skeleton> + Sync + 'static) -> Recipe {
    let path = format!("Models/{name}.glb");
    Recipe::new(path.clone(), move || {
        let mut mesh = Mesh::new();
        let skeleton = build(&mut mesh);
        glb::write(&path, &mesh, atlas_side, skeleton.as_ref())
    })
}

fn design_recipe(folder: &str, design: ModelDesign, turns: Option<&'static [glam::Vec3]>) -> Recipe {
    recipe(format!("{folder}{}", design.name), design.atlas_side, move |mesh| {
        (design.build)(mesh);
        turns.map(works::spin)
    })
}

pub fn recipes() -> impl Iterator<Item = Recipe> {
    const FITTINGS: &[ModelDesign] = &[
        design("door", 128, items::door),
        design("hand", 128, weapons::hand),
        design("forearm", 128, weapons::forearm),
    ];
    let folders = [
        ("Weapons/", weapons::ALL),
        ("Items/", items::ALL),
        ("Items/", supplies::ITEMS),
        ("Projectiles/", supplies::PROJECTILES),
        ("", FITTINGS),
        ("Debris/", creatures::gibs::ALL),
        ("Props/", plants::ALL),
        ("Props/", keep::ALL),
        ("Props/", works::ALL),
    ];
    let still = folders
        .into_iter()
        .flat_map(|(folder, designs)| designs.iter().map(move |design| design_recipe(folder, *design, None)));
    let still = still.chain(arsenal::ALL.map(|weapon| recipe(format!("Weapons/{}", weapon.name), 256, weapon.build)));
    let spinning =
        works::SPINNING.iter().map(|spinning| design_recipe("Props/", spinning.design, Some(spinning.turns)));
    let creatures = creatures::ALL.map(|creature| {
        recipe(format!("Npc/{}", creature.name), creature.atlas_side, move |mesh| Some((creature.build)(mesh)))
    });
    let pine = [
        Recipe::new("Models/pine.obj", || Ok(tree::pine().into())),
        Recipe::new("Models/pine.mtl", || Ok(tree::MATERIALS.into())),
    ];
    still.chain(spinning).chain(creatures).chain(pine)
}
