use std::sync::Arc;

use base64::prelude::*;
use glam::{DVec3, Vec2, Vec3};
use ozone_engine::assets::{Assets, Loaded, Model};
use serde_json::{Value, json};

use crate::{
    assert_near,
    inputs::{mutated, pick, seeds},
    problems,
    site::{Site, mark},
};

/// A triangle that faces up, with its UVs, its indices, its normals and an image marked 7.
fn buffer() -> Vec<u8> {
    let floats = [0.0_f32, 0., 0., 0., 0., 2., 1., 0., 0., 0., 0., 0., 1., 1., 0., 0., 1., 0., 0., 1., 0., 0., 1., 0.];
    let site = Site::new();
    let image = std::fs::read(site.image("a.png", 7).path("a.png")).unwrap();
    let mut bytes = [floats.map(f32::to_le_bytes).concat(), vec![0, 1, 2, 0], image].concat();
    bytes.resize(256, 0);
    bytes
}

fn gltf(uri: Option<&str>) -> Value {
    let view = |offset, length| json!({"buffer": 0, "byteOffset": offset, "byteLength": length});
    let accessor = |view, component, kind| json!({"bufferView": view, "byteOffset": 0, "componentType": component, "count": 3, "type": kind});
    let mut positions = accessor(0, 5126, "VEC3");
    (positions["min"], positions["max"]) = (json!([0, 0, 0]), json!([1, 0, 2]));
    let mut strided = view(0, 36);
    strided["byteStride"] = json!(12);
    let mut normals = accessor(2, 5126, "VEC3");
    normals["sparse"] = json!({
        "count": 1, "indices": {"bufferView": 3, "byteOffset": 0, "componentType": 5121}, "values": {"bufferView": 2},
    });
    json!({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"translation": [0, 5, 0], "children": [1]}, {"mesh": 0, "scale": [1, 1, 1]}],
        "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "NORMAL": 2}, "indices": 3, "material": 0, "mode": 4},
            {"attributes": {"POSITION": 0}, "material": 0},
        ]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "baseColorFactor": [1, 1, 1, 1]}}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 4, "mimeType": "image/png"}],
        "accessors": [positions, accessor(1, 5126, "VEC2"), normals, accessor(3, 5121, "SCALAR")],
        "bufferViews": [strided, view(36, 24), view(60, 36), view(96, 3), view(100, 156)],
        "buffers": [uri.map_or(json!({"byteLength": 256}), |uri| json!({"byteLength": 256, "uri": uri}))],
    })
}

fn glb() -> Vec<u8> {
    let text = format!("{:2000}", gltf(None).to_string());
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + 256), word(text.len()), *b"JSON"].concat();
    [header, text.into_bytes(), [word(256), *b"BIN\0"].concat(), buffer()].concat()
}

const OBJ: &str = "mtllib a.mtl\nusemtl a\nv 0 5 0\nv 0 5 2\nv 1 5 0\nvt 0 1\nvt 0 0\nvt 1 1\nvn 0 1 0\nf 1/1/1 2/2/1 3/3/1\nf -3 -2 -1";

fn load(site: &Site, name: &str, bytes: impl AsRef<[u8]>) -> Loaded<Model> {
    std::fs::write(site.path(name), bytes).unwrap();
    Assets::new(ozone_engine::assets::DataRoot::above(&site.path("")).unwrap()).model(name)
}

fn site() -> Site {
    let site = Site::new();
    site.write("my data.bin", buffer()).write("a.mtl", "newmtl a\nmap_Kd Tex\\A.png").image("tex/a.png", 7);
    site
}

#[track_caller]
fn assert_drawable(model: &Arc<Model>) {
    assert!(model.triangle_count() > 0);
    for part in model.parts() {
        assert!(part.tint.is_finite() && part.tint.min_element() >= 0.0);
        for vertex in part.indices.iter().map(|index| part.vertices[*index as usize]) {
            assert!(
                model.bounds().contains(vertex.position.into())
                    && vertex.uv.is_finite()
                    && vertex.normal.is_normalized()
            );
        }
    }
}

#[test]
fn only_a_black_material_that_emits_is_unlit() {
    let site = site();
    for (base, is_unlit) in [(0, true), (1, false)] {
        let mut file = gltf(Some("my%20data.bin"));
        file["materials"][0] = json!({
            "pbrMetallicRoughness": {"baseColorFactor": [base, base, base, 1]},
            "emissiveTexture": {"index": 0},
            "emissiveFactor": [1, 1, 1],
        });
        let model = load(&site, "a.gltf", file.to_string()).asset;
        let part = &model.parts()[0];
        assert_eq!((part.is_unlit, mark(part.image.as_ref()), part.tint.x), (is_unlit, is_unlit.then_some(7), 1.0));
    }
}

#[test]
fn every_format_gives_the_same_triangle_with_z_up() {
    let site = site();
    let embedded = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(buffer()));
    let [beside, embedded] = ["my%20data.bin", &embedded].map(|uri| gltf(Some(uri)).to_string().into_bytes());
    for (name, bytes) in [("a.gltf", beside), ("b.gltf", embedded), ("c.GLB", glb()), ("d.obj", OBJ.into())] {
        let model = load(&site, name, bytes).asset;
        assert_near(model.bounds().min, [0.0, 0.0, 5.0]);
        assert_near(model.bounds().max, [1.0, 2.0, 5.0]);
        let [part] = model.parts() else { panic!("{name} has several parts") };
        assert_eq!((mark(part.image.as_ref()), model.triangle_count()), (Some(7), 2), "{name}");
        for [a, b, c] in part.indices.chunks(3).map(|t| [0, 1, 2].map(|corner| part.vertices[t[corner] as usize])) {
            assert_eq!(
                [(b.position - a.position).cross(c.position - a.position).normalize(), a.normal],
                [Vec3::Z; 2],
                "{name}"
            );
        }
        assert_eq!(part.vertices.iter().find(|vertex| vertex.position.y == 2.0).unwrap().uv, Vec2::Y, "{name}");
    }
}

#[test]
fn a_mirrored_node_still_faces_outward() {
    let mut mirrored = gltf(Some("my data.bin"));
    mirrored["nodes"][1]["scale"] = json!([-1, 1, 1]);
    let model = load(&site(), "a.gltf", mirrored.to_string()).asset;
    assert_eq!(model.bounds().min.x, -1.0);
    assert!(model.parts()[0].vertices.iter().all(|vertex| vertex.normal == Vec3::Z));
}

#[test]
fn a_wrong_model_is_named_with_its_cause_and_gets_a_placeholder() {
    let site = site();
    site.write("a.fbx", "x")
        .write("b.obj", "v 0 0 0")
        .write("c.gltf", gltf(Some("gone.bin")).to_string())
        .write("d.obj", "v 0 0 nan\nf 1 1 1");
    let world =
        site.open(&["a.fbx", "b.obj", "c.gltf", "d.obj"].map(|name| format!("Mesh.Static {name} 0 0 0 0\n")).concat());
    let causes = [
        "a model must be .glb, .gltf or .obj",
        "it has no triangles",
        "`gone.bin` is missing",
        "a vertex is not finite",
    ];
    assert_eq!(Vec::from_iter(problems(&world).iter().map(|problem| problem.split_once("read: ").unwrap().1)), causes);
    world.entity_lists().props.iter().for_each(|(_, prop)| assert_drawable(prop.model()));
}

#[test]
fn a_cut_off_or_misstated_glb_is_refused() {
    let (site, whole) = (site(), glb());
    for length in (0..40).chain((40..whole.len()).step_by(37)) {
        assert!(load(&site, "a.glb", &whole[..length]).is_placeholder());
    }
    for (at, number) in [8, 12, 2020].into_iter().flat_map(|at| [0, 1, 11, 13, u32::MAX].map(|number| (at, number))) {
        let mut bytes = whole.clone();
        bytes[at..at + 4].copy_from_slice(&number.to_le_bytes());
        assert_drawable(&load(&site, "a.glb", bytes).asset);
    }
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let keys: Vec<String> = match value {
        Value::Object(members) => members.keys().cloned().collect(),
        Value::Array(items) => (0..items.len()).map(|index| index.to_string()).collect(),
        _ => Vec::new(),
    };
    let below = |key: &String| pointers(value.pointer(&format!("/{key}")).unwrap(), &format!("{at}/{key}"));
    keys.iter().flat_map(below).chain([at.to_owned()]).collect()
}

#[test]
fn no_wrong_value_in_a_gltf_panics() {
    let (site, good) = (site(), gltf(Some("my data.bin")));
    let wrong = json!([null, 0, 1, 4, 5, 99, 5125, -1, 1e39, u32::MAX, u64::MAX, "MAT4", [], {}]);
    for (pointer, value) in
        pointers(&good, "").iter().flat_map(|p| wrong.as_array().unwrap().iter().map(move |v| (p, v)))
    {
        println!("{pointer} = {value}");
        let mut bad = good.clone();
        *bad.pointer_mut(pointer).unwrap() = value.clone();
        assert_drawable(&load(&site, "a.gltf", bad.to_string()).asset);
    }
}

#[test]
fn no_mutated_obj_panics() {
    let site = site();
    for mut random in seeds(500) {
        let [obj, mtl] = [OBJ, "newmtl a\nKd 1 1 1"].map(|text| {
            let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
            let at = random.usize(..lines.len());
            lines[at] = mutated(&mut random, &lines[at]).replace("/2", pick(&mut random, &["/2", "/0", "/9", "/"]));
            lines.join("\n")
        });
        println!("{obj}\n{mtl}");
        std::fs::write(site.path("a.mtl"), mtl).unwrap();
        assert_drawable(&load(&site, "a.obj", obj).asset);
    }
}

#[test]
fn a_prop_is_scaled_turned_and_moved_and_its_bounds_hold_at_every_yaw() {
    let site = site();
    let lines = (0..360).map(|yaw| format!("Mesh.Static a.obj 10 20 30 {yaw} 2 pitch={}\n", yaw % 3 * 20));
    let world = site.write("a.obj", OBJ).open(&lines.collect::<String>());
    let props = &world.entity_lists().props;
    assert_near(props[90].1.to_world(DVec3::X), [10.0, 18.0, 30.0]);
    for pair in props.windows(2) {
        for prop in [pair[0].1.clone(), pair[0].1.toward(pair[1].1.placement(), 0.4)] {
            let mut corners =
                prop.model().parts()[0].vertices.iter().map(|vertex| prop.to_world(vertex.position.into()));
            assert!(corners.all(|corner| prop.bounds().grown(1e-9).contains(corner)));
            assert!(prop.bounds().size().max_element() < 4.5);
        }
    }
}
