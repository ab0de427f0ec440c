//! What is read of a glTF file, and what gets a warning. The renderer's tests check how its materials look.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use ozone_engine::assets::{Assets, DataRoot, Model, VertexColours};
use serde_json::json;

use crate::{gltf_writer::GltfWriter, problems, site::Site};

/// The model, and the warnings of a world that shows it twice.
fn load(file: &GltfWriter) -> (Arc<Model>, Vec<String>) {
    let site = Site::new();
    let world = site
        .image("a.png", 7)
        .write("a.gltf", file.to_string())
        .open("Mesh.Static a.gltf 0 0 0 0\nMesh.Static a.gltf 5 0 0 0");
    (world.assets().model("a.gltf").asset, problems(&world))
}

fn x_at(file: &GltfWriter, seconds: f64) -> f32 {
    let (model, _) = load(file);
    model.rig().unwrap().pose(Some(0), seconds, false).next().unwrap().translation.x
}

#[test]
fn a_texture_transform_scales_then_turns_then_moves_its_own_set_of_uvs() {
    let transform = json!({"offset": [0.5, 0.25], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 3]});
    let mut file = GltfWriter::square(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    file.texture("a.png", json!({})).attribute("TEXCOORD_1", &[[0.0, 0.0]; 4]);
    file.json["extensionsRequired"] = json!(["KHR_texture_transform"]);
    file.json["extensionsUsed"] = json!(["KHR_texture_transform"]);
    for (transform, top_right) in
        [(json!({}), Vec2::X), (transform, Vec2::new(0.5, -1.75)), (json!({"texCoord": 1}), Vec2::ZERO)]
    {
        file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
            json!({"KHR_texture_transform": transform});
        let (model, warnings) = load(&file);
        let corner = model.parts()[0].vertices.iter().find(|vertex| vertex.position == Vec3::new(1.0, 0.0, 1.0));
        assert!(corner.unwrap().uv.abs_diff_eq(top_right, 1e-5) && warnings.is_empty(), "{corner:?} {warnings:?}");
    }
}

#[test]
fn a_colour_that_all_vertices_share_becomes_the_tint() {
    let mut file = GltfWriter::square(json!({}));
    let (plain, _) = load(file.attribute("COLOR_0", &[[1.0, 0.0, 1.0]; 4]));
    assert_eq!(plain.parts()[0].vertex_colours, VertexColours::None);
    assert_eq!(plain.parts()[0].tint.to_array(), [1.0, 0.0, 1.0, 1.0]);
    let (varied, _) = load(file.attribute("COLOR_0", &[[1.0; 3], [1.0; 3], [1.0; 3], [0.0; 3]]));
    assert_eq!(varied.parts()[0].vertex_colours, VertexColours::Rgb);
}

#[test]
fn a_step_is_taken_at_once_and_a_line_or_a_spline_is_followed() {
    let mut file = GltfWriter::square(json!({}));
    file.animate("translation", "STEP", &[0.0, 0.51, 1.0], &[[0.0; 3], [4.0; 3], [4.0; 3]]);
    assert_eq!([0.505, 0.5099, 0.5101].map(|seconds| x_at(&file, seconds)), [0.0, 0.0, 4.0]);
    file.animate("translation", "LINEAR", &[0.0, 1.0], &[[0.0; 3], [4.0; 3]]);
    assert!((x_at(&file, 0.25) - 1.0).abs() < 1e-4);
    // It leaves at 3 a second and arrives at 0. Half way, the Hermite weights are 1/2 and 1/8 of the 2 seconds.
    file.animate("translation", "CUBICSPLINE", &[0.0, 2.0], &[9.0, 0.0, 3.0, 0.0, 4.0, 9.0].map(|x| [x; 3]));
    assert!((x_at(&file, 1.0) - 2.75).abs() < 1e-4);
}

#[test]
fn a_node_that_a_clip_grows_from_nothing_keeps_its_shape() {
    let mut file = GltfWriter::square(json!({}));
    file.json["nodes"][0]["scale"] = json!([0, 0, 0]);
    file.animate("scale", "LINEAR", &[0.0, 1.0], &[[0.0; 3], [2.0; 3]]);
    assert_eq!(load(&file).0.bounds().max.x, 2.0);
}

#[test]
fn morph_targets_take_the_weights_of_their_node_or_else_their_mesh() {
    let mut file = GltfWriter::square(json!({}));
    let offsets = file.floats(&[[4.0, 0.0, 0.0]; 4]);
    file.primitive()["targets"] = json!([{"POSITION": offsets}]);
    assert_eq!(load(&file).0.bounds().max.x, 1.0);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    assert_eq!(load(&file).0.bounds().max.x, 3.0);
    file.json["nodes"][0]["weights"] = json!([1]);
    assert_eq!(load(&file).0.bounds().max.x, 5.0);
}

#[test]
fn a_vertex_with_many_joints_keeps_the_strongest() {
    let mut file = GltfWriter::square(json!({}));
    file.json["nodes"] = json!([{"mesh": 0, "skin": 0}, {}, {}, {}, {}, {}]);
    file.json["skins"] = json!([{"joints": [1, 2, 3, 4, 5]}]);
    for (name, joints) in [("JOINTS_0", [0, 1, 2, 3]), ("JOINTS_1", [4, 0, 0, 0])] {
        let accessor = file.accessor(&joints.repeat(4), json!({"componentType": 5121, "count": 4, "type": "VEC4"}));
        file.primitive()["attributes"][name] = accessor.into();
    }
    file.attribute("WEIGHTS_0", &[[0.2, 0.05, 0.15, 0.1]; 4]).attribute("WEIGHTS_1", &[[0.5, 0.0, 0.0, 0.0]; 4]);
    assert_eq!(load(&file).0.parts()[0].vertices[0].joints, [4, 0, 2, 3]);
}

#[test]
fn what_is_not_drawn_is_named_and_harmless_defaults_are_not() {
    let mut file = GltfWriter::square(json!({
        "pbrMetallicRoughness": {"metallicFactor": 1, "roughnessFactor": 0.5},
        "extensions": {"KHR_materials_specular": {"specularFactor": 0.5}, "KHR_materials_ior": {"ior": 1.45}},
    }));
    file.texture("a.png", json!({"magFilter": 9729, "minFilter": 9987})).attribute("TANGENT", &[[1.0; 4]; 4]);
    file.json["extensionsUsed"] = json!(["KHR_materials_specular", "KHR_materials_ior"]);
    assert_eq!(load(&file).1, [""; 0]);

    file.json["materials"][0]["normalTexture"] = json!({"index": 0});
    file.json["extensionsUsed"] = json!(["KHR_lights_punctual", "KHR_materials_transmission"]);
    file.json["extensionsRequired"] = json!(["KHR_lights_punctual"]);
    file.json["meshes"][0]["primitives"]
        .as_array_mut()
        .unwrap()
        .push(json!({"attributes": {"POSITION": 0}, "mode": 1}));
    file.animate("weights", "LINEAR", &[0.0, 1.0], &[[0.0], [1.0]]);
    let (model, warnings) = load(&file);
    let features = "KHR_materials_transmission, lights, morph target animation, normal maps, points and lines";
    assert_eq!(warnings, [format!("`GameData/a.gltf` is drawn without its {features}")]);
    assert_eq!(model.triangle_count(), 2);
}

#[test]
fn a_missing_image_is_a_warning_of_the_world() {
    let mut file = GltfWriter::square(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    assert_eq!(
        load(file.texture("gone.png", json!({}))).1,
        ["`GameData/a.gltf` names `gone.png`, which is not in the data root"]
    );
}

#[test]
fn no_bundled_model_has_a_warning() {
    let assets = Assets::new(DataRoot::bundled(""));
    let files = assets.root().all_files(|_| true);
    let models = Vec::from_iter(files.iter().filter(|file| file.has_extension("glb")));
    let mut faults = Vec::new();
    for file in &models {
        assets.model(&file.to_string()).report(0..0, &mut faults);
    }
    assert!(models.len() > 20 && faults.is_empty(), "{faults:?}");
}
