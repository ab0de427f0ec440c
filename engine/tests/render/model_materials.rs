//! The pixels of glTF materials, on a square that fills the picture.

use image::{RgbImage, Rgba, RgbaImage};
use ozone_engine::camera::Camera;
use serde_json::{Value, json};

use crate::{CLEAR_AIR, Studio, gltf_writer::GltfWriter, site::Site};

const SIDE: u32 = 48;
const BLACK: [u8; 3] = [0; 3];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
/// Dim and from behind, so that only what is unlit or emits is bright.
const DARK: &str = "light point 0 -500 0 1 1 1 0.01 1\n";

fn unlit(mut material: Value) -> GltfWriter {
    material["extensions"]["KHR_materials_unlit"] = json!({});
    GltfWriter::square(material)
}

/// `stripes.png` is red and then green along U. `fading.png` is red, with an alpha of 0.2 and then 0.8.
/// Behind the square lies a blue one.
fn shoot(studio: &mut Studio, file: &GltfWriter) -> RgbImage {
    let site = Site::new();
    let pair = |texels: [[u8; 4]; 2]| RgbaImage::from_fn(2, 1, |x, _| Rgba(texels[x as usize]));
    let behind = unlit(json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1]}}));
    site.picture("stripes.png", &pair([[255, 0, 0, 255], [0, 255, 0, 255]]))
        .picture("fading.png", &pair([[255, 0, 0, 51], [255, 0, 0, 204]]))
        .write("behind.gltf", behind.to_string())
        .write("a.gltf", file.to_string());
    let world = site.open(&format!("{CLEAR_AIR}{DARK}Mesh.Static a.gltf 0 0 0 0\nMesh.Static behind.gltf 0 -1 0 0"));
    assert_eq!(world.problems(), []);
    studio.shoot(&world, Camera::orthographic("0,5,0,0".parse().unwrap(), 2.0, 9.0))
}

/// The picture is cut into as many columns as there are colours, and each is checked in its middle.
#[track_caller]
fn assert_columns(picture: &RgbImage, expected: &[[u8; 3]]) {
    let count = expected.len() as u32;
    let found = Vec::from_iter((0..count).map(|column| picture[(SIDE * (2 * column + 1) / (2 * count), SIDE / 2)].0));
    let is_near = found.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 4);
    assert!(is_near, "{found:?} is not {expected:?}");
}

#[test]
fn only_an_unlit_material_shows_in_the_dark() {
    let studio = &mut Studio::new(SIDE, SIDE);
    let material = json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 0.2176, 0, 1]}});
    assert_columns(&shoot(studio, &unlit(material.clone())), &[[255, 128, 0]]);
    assert_columns(&shoot(studio, &GltfWriter::square(material)), &[BLACK]);
}

#[test]
fn vertex_colours_blend_in_linear_light_with_or_without_a_rig() {
    let studio = &mut Studio::new(SIDE, SIDE);
    let mut file = unlit(json!({}));
    file.attribute("COLOR_0", &[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    // 255 times 3/4 and 1/4 to the power of 1/2.2.
    let expected = [[224, 136, 0], [136, 224, 0]];
    assert_columns(&shoot(studio, &file), &expected);
    file.animate("translation", "LINEAR", &[0.0, 1.0], &[[0.0; 3]; 2]);
    assert_columns(&shoot(studio, &file), &expected);
}

#[test]
fn an_image_repeats_clamps_or_mirrors_along_each_axis() {
    const REPEAT: u32 = 10497;
    const CLAMP: u32 = 33071;
    const MIRROR: u32 = 33648;
    let studio = &mut Studio::new(SIDE, SIDE);
    for (sampler, expected) in [
        (json!({}), [RED, GREEN, RED, GREEN]),
        (json!({"wrapS": REPEAT, "wrapT": CLAMP}), [RED, GREEN, RED, GREEN]),
        (json!({"wrapS": CLAMP}), [RED, GREEN, GREEN, GREEN]),
        (json!({"wrapS": MIRROR}), [RED, GREEN, GREEN, RED]),
    ] {
        let mut file = unlit(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
        file.texture("stripes.png", sampler).attribute("TEXCOORD_0", &[[0.0, 0.0], [2.0, 0.0], [0.0, 1.0], [2.0, 1.0]]);
        assert_columns(&shoot(studio, &file), &expected);
    }
}

#[test]
fn alpha_is_ignored_cut_off_or_blended() {
    let studio = &mut Studio::new(SIDE, SIDE);
    for (mut material, factor, expected) in [
        (json!({}), 0.1, [RED, RED]),
        (json!({"alphaMode": "MASK"}), 1.0, [BLUE, RED]),
        (json!({"alphaMode": "MASK"}), 0.5, [BLUE, BLUE]),
        (json!({"alphaMode": "MASK", "alphaCutoff": 0.1}), 1.0, [RED, RED]),
        (json!({"alphaMode": "MASK", "alphaCutoff": 0.9}), 1.0, [BLUE, BLUE]),
        (json!({"alphaMode": "BLEND"}), 1.0, [[51, 0, 204], [204, 0, 51]]),
        (json!({"alphaMode": "BLEND"}), 0.5, [[26, 0, 229], [102, 0, 153]]),
    ] {
        material["pbrMetallicRoughness"] =
            json!({"baseColorTexture": {"index": 0}, "baseColorFactor": [1, 1, 1, factor]});
        assert_columns(&shoot(studio, unlit(material).texture("fading.png", json!({}))), &expected);
    }
    let colours = [0.0, 1.0, 0.0, 1.0].map(|alpha| [1.0, 0.0, 0.0, alpha]);
    assert_columns(&shoot(studio, unlit(json!({"alphaMode": "MASK"})).attribute("COLOR_0", &colours)), &[BLUE, RED]);
    assert_columns(&shoot(studio, unlit(json!({})).attribute("COLOR_0", &colours)), &[RED, RED]);
}

#[test]
fn emission_has_a_factor_a_strength_and_an_image_with_its_own_uvs() {
    let studio = &mut Studio::new(SIDE, SIDE);
    let strength = json!({"KHR_materials_emissive_strength": {"emissiveStrength": 4}});
    for (material, expected) in [
        (json!({"emissiveTexture": {"index": 0}}), [BLACK, BLACK]),
        (json!({"emissiveFactor": [0.2176, 0, 0]}), [[128, 0, 0]; 2]),
        (json!({"emissiveFactor": [0.0544, 0, 0], "extensions": strength}), [[128, 0, 0]; 2]),
        (json!({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}), [RED, GREEN]),
        (json!({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0, "texCoord": 1}}), [GREEN, RED]),
    ] {
        let mut file = GltfWriter::square(material);
        file.texture("stripes.png", json!({}))
            .attribute("TEXCOORD_1", &[[1.0, 0.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
        assert_columns(&shoot(studio, &file), &expected);
    }
}

#[test]
fn a_back_shows_only_if_double_sided_and_a_mirrored_front_stays_the_front() {
    let studio = &mut Studio::new(SIDE, SIDE);
    for (node, is_double_sided, expected) in [
        (json!({"mesh": 0, "rotation": [0, 1, 0, 0]}), false, BLUE),
        (json!({"mesh": 0, "rotation": [0, 1, 0, 0]}), true, RED),
        (json!({"mesh": 0, "scale": [-1, 1, 1]}), false, RED),
        (json!({"mesh": 0, "scale": [1, 1, -1]}), false, BLUE),
    ] {
        let mut file =
            unlit(json!({"doubleSided": is_double_sided, "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}));
        file.json["nodes"][0] = node;
        assert_columns(&shoot(studio, &file), &[expected]);
    }
}
