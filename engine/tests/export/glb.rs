//! A world as a glTF scene.

use std::fs;

use glam::{DQuat, DVec3};
use ozone_engine::{
    export::ExportFormat,
    geometry::TraceRay,
    world::{TraceFilter, World},
};
use serde_json::Value;
use tempfile::TempDir;

use crate::{ROOM, inputs::seeds, maps, open, point_within};

fn json_of(text: &str) -> Value {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.glb");
    ExportFormat::Glb.write(&World::from_text(text).unwrap(), &path).unwrap();
    serde_json::from_slice(&gltf::Glb::from_slice(&fs::read(path).unwrap()).unwrap().json).unwrap()
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item["name"] == name).expect(name)
}

#[test]
fn placed_as_a_model_it_has_the_worlds_own_surfaces() {
    let lines = "add cyl 3 3 4 1 2 4 12 pitch=20\nMesh.Static GameData/Models/pine.obj -3 -3 0 40 0.5 roll=15\n\
                 heightmap GameData/Tex/Terrain/valley.png GameData/Tex/Base/grass.png 3 -4 0.1 1 6 2 6\n";
    let (folder, world) = (TempDir::new().unwrap(), World::from_text(&format!("{ROOM}{lines}")).unwrap());
    ExportFormat::Glb.write(&world, &folder.path().join("a.glb")).unwrap();
    let again = open(&maps::write(folder.path(), "a.ozone", "Mesh.Static a.glb 0 0 0 0\n"));
    assert_eq!(again.problems().len(), 0);
    let aims = [DVec3::new(3.0, 3.0, 2.0), DVec3::new(-3.0, -3.0, 2.0), DVec3::new(3.0, -4.0, 0.0)];
    for (mut random, aim) in seeds(18).zip(aims.into_iter().cycle()) {
        let origin = DVec3::new(-5.0, 5.0, 6.0);
        let ray =
            TraceRay { origin, direction: (aim + point_within(&mut random, 1.0) - origin).normalize(), reach: 99.0 };
        let [expected, found] = [&world, &again].map(|world| world.trace(ray, &TraceFilter::DRAWN).unwrap());
        assert!(found.point.distance(expected.point) < 1e-3, "{found:?} is not {expected:?}");
    }
    for part in again.entity_lists().props[0].1.model().parts() {
        for triangle in part.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| part.vertices[index as usize]);
            assert!(
                (b.position - a.position).cross(c.position - a.position).dot(a.normal + b.normal + c.normal) >= 0.0
            );
        }
    }
}

#[test]
fn nodes_have_names_and_props_share_a_mesh() {
    let lines = "# editor: group=Plinth\nadd box 0 0 1\nadd box 4 0 1 move=0,0,3 name=gate\nnpc Walker 1 2 0\n\
                 Mesh.Static GameData/Models/pine.obj 0 0 0 0\nMesh.Static GameData/Models/pine.obj 5 0 0 0\n";
    let file = json_of(&format!("{ROOM}{lines}"));
    let node = |name| named(&file["nodes"], name);
    assert!(node("Plinth")["mesh"].is_number() && node("pine")["mesh"] == node("pine 2")["mesh"]);
    assert_eq!(node("gate")["extras"]["move"], serde_json::json!([0.0, 3.0, 0.0]));
    assert_eq!(node("Walker")["translation"], serde_json::json!([1.0, 0.0, 2.0]));
}

#[test]
fn lights_and_the_start_look_the_way_that_they_do_here() {
    let file = json_of("light spot 0 0 0 3 4 -12 255 0 0 1 9 0.9 0.5 name=spot\nplayerstart 0 0 0 90\n");
    let looks_along = |name| {
        let rotation: DQuat = serde_json::from_value(named(&file["nodes"], name)["rotation"].clone()).unwrap();
        rotation * DVec3::NEG_Z
    };
    assert!(looks_along("spot").abs_diff_eq(DVec3::new(3.0, -12.0, 4.0) / 13.0, 1e-9));
    assert!(looks_along("playerstart").abs_diff_eq(DVec3::X, 1e-9));
    let light = named(&file["extensions"]["KHR_lights_punctual"]["lights"], "spot");
    assert_eq!((&light["color"], &light["range"]), (&serde_json::json!([1.0, 0.0, 0.0]), &9.0.into()));
    assert!((light["spot"]["outerConeAngle"].as_f64().unwrap().to_degrees() - 60.0).abs() < 1e-3);
}

#[test]
fn materials_say_how_a_face_is_drawn() {
    let file = json_of(
        "add box 0 0 0 flags=1152 alpha=0.5 tex=GameData/Tex/Base/stone.png\n\
         add box 5 0 0 flags=2048 tex=GameData/Tex/Base/brick.png\n\
         add box 9 0 0 flags=16384 glow=(1,0,0) tex=GameData/Tex/Base/metal.png\n",
    );
    let [glass, unlit, glowing] = ["stone", "brick", "metal"].map(|name| named(&file["materials"], name));
    assert!(glass["alphaMode"] == "BLEND" && glass["doubleSided"] == true);
    assert_eq!(glass["pbrMetallicRoughness"]["baseColorFactor"][3], 0.5);
    assert!(unlit["extensions"]["KHR_materials_unlit"].is_object());
    assert_eq!(glowing["emissiveFactor"], serde_json::json!([1.0, 0.0, 0.0]));
}
