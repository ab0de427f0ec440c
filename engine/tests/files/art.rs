//! Images and models that are unusual, cut off, or far larger unpacked than their files.

use std::{fs, io::Cursor};

use glam::Vec2;
use image::{ImageFormat, Rgb, RgbImage};
use ozone_engine::{
    assets::{Assets, DataRoot, Model},
    limits, logging,
};
use serde_json::{Value, json};

use crate::{
    assert_says,
    cap::capped,
    inputs::is_long,
    site::{Site, mark},
};

pub fn assets(site: &Site) -> Assets {
    Assets::new(DataRoot::above(&site.path("")).unwrap())
}

pub fn encoded(extension: &str, width: u32, height: u32) -> Vec<u8> {
    let (image, mut bytes) =
        (RgbImage::from_fn(width, height, |x, y| Rgb([x as u8, y as u8, 9])), Cursor::new(Vec::new()));
    image.write_to(&mut bytes, ImageFormat::from_extension(extension).unwrap()).unwrap();
    bytes.into_inner()
}

/// Why the file gets a placeholder. Empty if it does not.
fn refusal(site: &Site, name: &str, bytes: impl AsRef<[u8]>) -> [String; 1] {
    let (assets, mut faults) = (assets(site.write(name, bytes)), Vec::new());
    if name.ends_with(".obj") || name.ends_with(".gltf") {
        assets.model(name).report(0..0, &mut faults);
    } else {
        assets.image(name).report(0..0, &mut faults);
    }
    [faults.pop().map(|fault| fault.message).unwrap_or_default()]
}

#[test]
fn an_image_of_any_format_is_refused_just_past_the_limit_and_when_cut_off() {
    capped(20, 256, || {
        let site = Site::new();
        logging::start(None);
        for extension in ["png", "jpg", "bmp", "tga"] {
            let name = format!("a.{extension}");
            assert_eq!(refusal(&site, &name, encoded(extension, 8192, 1)), [""]);
            assert_eq!(logging::take_recent(), []);
            for (width, height) in [(8193, 1), (1, 8193)] {
                assert_says(&refusal(&site, &name, encoded(extension, width, height)), "8192 pixels a side");
            }
            let whole = encoded(extension, 64, 64);
            for length in [0, 1, 8, 20, 60, whole.len() / 2, whole.len() * 9 / 10] {
                let [refused] = refusal(&site, &name, &whole[..length]);
                let logged = logging::take_recent().into_iter().any(|(_, line)| line.contains("`a.jpg` is cut off"));
                assert!(refused.contains("cannot be read") || logged, "{length} bytes of {name}");
            }
        }
        let mut boastful = encoded("tga", 1, 1);
        boastful[12..16].fill(0xFF);
        assert_says(&refusal(&site, "a.tga", boastful), "8192 pixels a side");
    });
}

#[test]
fn small_files_cannot_unpack_to_more_than_the_limit() {
    if !is_long() {
        return;
    }
    capped(120, 3072, || {
        let site = Site::new();
        image::GrayImage::new(8192, 8192).save(site.write("0.png", "").path("0.png")).unwrap();
        (1..200).for_each(|number| _ = fs::copy(site.path("0.png"), site.path(&format!("{number}.png"))).unwrap());
        let (assets, mut faults) = (assets(&site), Vec::new());
        (0..200).for_each(|number| _ = assets.image(&format!("{number}.png")).report(0..0, &mut faults));
        assert_eq!(faults.len(), 200 - 8);
        assert_says(
            &[&faults[0].message],
            "`8.png` cannot be read: the limit for a world's images and models is 2 GiB",
        );
    });
}

#[test]
fn very_many_missing_files_share_a_placeholder() {
    capped(60, 512, || {
        let assets = Assets::new(DataRoot::bundled(""));
        for number in 0..100_000 {
            assert!(assets.image(&format!("{number}.png")).is_placeholder());
            assert!(assets.model(&format!("{number}.glb")).is_placeholder());
        }
    });
}

/// Position, UV and image of each corner.
fn corners(model: &Model) -> Vec<([f32; 3], Vec2, Option<u8>)> {
    let corners = model.parts().iter().flat_map(|part| {
        part.indices
            .iter()
            .map(|at| part.vertices[*at as usize])
            .map(|v| (v.position.into(), v.uv, mark(part.image.as_ref())))
    });
    corners.collect()
}

#[test]
fn each_form_of_an_obj_file_is_the_same_model() {
    const OBJ: &str = "v 0 0 0\nv 0 0 2\nv 1 0 0\nv 1 0 2\nmtllib my own.mtl\nusemtl a\nvt 0.25 0\nvt 0.5 1\n\
        f 3 2 4\nf 1/1 2/2 3/1\n";
    const MTL: &str = "newmtl a\nKd 1 1 1\nmap_Kd my wall.png\n";
    let site = Site::new();
    site.image("my wall.png", 7);
    let read =
        |obj: &str, mtl: &str| corners(&assets(site.write("a.obj", obj).write("my own.mtl", mtl)).model("a.obj").asset);
    let clean = read(OBJ, MTL);
    let mapped = [([0.0, 0.0, 0.0], [0.25, 1.0]), ([1.0, 0.0, 0.0], [0.25, 1.0]), ([0.0, 2.0, 0.0], [0.5, 0.0])];
    assert_eq!(clean[3..], mapped.map(|(position, uv)| (position, Vec2::from(uv), Some(7))));
    let forms: [fn(&str) -> String; 12] = [
        |text| format!("\u{feff}{text}\0\0"),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replace('\n', " # note\n  "),
        |text| format!("# from C:\\Art\\\n{text}"),
        |text| text.replace("mtl a", "mtl\ta").replace("lib ", "lib\t").replace(" 0", "\t0"),
        |text| text.replace("f 3 2", "f 3 \\\n2"),
        |text| text.replace("vt 0.25 0", "vt 0.25").replace("v 0 0 2", "v 0 0 2 1 0 0").replace("v 1 0 0", "v 2 0 0 2"),
        |text| text.replace("f 1/1 2/2 3/1", "g more\nf -4/-2/ -3/-1/ -2/-2/"),
        |text| text.replace("my wall.png", "-s 1 1 1 -clamp on \"my wall.png\""),
        |text| text.replace("Kd 1 1 1", "Kd spectral sun.rfl\nillum x\nKd 1"),
        |text| text.replace("usemtl", &format!("{}usemtl", "mtllib my own.mtl\nusemtl\n".repeat(3))),
    ];
    for form in forms {
        assert_eq!(read(&form(OBJ), &form(MTL)), clean, "{}", form(OBJ));
    }
    for (from, to, cause) in [
        ("v 1 0 2", "v 1,5 0 2", "line 4: `1,5` is not a number"),
        ("v 1 0 2", "v 1 0", "line 4: `v` has too few numbers"),
        ("v 1 0 2", "v 1 0 16777218", "coordinates is 16777216"),
        ("f 3 2 4", "f 3 2 5", "line 9: `5` names a `v` that no line above it gives"),
        ("2/2", "2/-9", "line 10: `2/-9` names a `vt`"),
    ] {
        assert_says(&refusal(&site, "a.obj", OBJ.replace(from, to)), cause);
    }
}

/// A triangle whose second set of UVs has the image, from a buffer of a million floats.
fn triangle(site: &Site) -> Value {
    let mut floats = vec![0.0_f32, 0., 0., 0., 0., 1., 1., 0., 0., 0.5, 0.5, 0.5, 0.5, 0.5, 0.5];
    floats.resize(1 << 20, 0.0);
    site.write("a.bin", bytemuck::cast_slice(&floats)).image("a.png", 7);
    let accessor = |offset, count, kind| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": kind, "min": [0, 0, 0], "max": [1, 0, 1]});
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "a.png"}],
        "accessors": [
            accessor(0, 3, "VEC3"), accessor(60, 3, "VEC2"), accessor(36, 3, "VEC2"),
            accessor(60, 300_000, "SCALAR"), accessor(60, 300_000, "VEC3"), accessor(0, 1, "VEC3"),
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 4 << 20}],
        "buffers": [{"byteLength": 4 << 20, "uri": "a.bin"}],
    })
}

#[test]
fn a_gltf_file_is_read_as_its_standard_says_or_refused() {
    let site = Site::new();
    let good = triangle(&site);
    let read = |text: String| corners(&assets(site.write("a.gltf", text)).model("a.gltf").asset);
    assert_eq!(read(format!("\u{feff}{good}"))[0], ([0.0; 3], Vec2::splat(0.5), Some(7)));
    assert_eq!(read(good.to_string().replace("a.png", "data:image/webp;base64,AAAA")).len(), 3);

    let mut compressed = good.clone();
    compressed["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert_says(&refusal(&site, "a.gltf", compressed.to_string()), "needs the extension KHR_draco");
    let mut short_of_uvs = good.clone();
    short_of_uvs["accessors"][2]["byteOffset"] = json!((4 << 20) - 8);
    assert_says(&refusal(&site, "a.gltf", short_of_uvs.to_string()), "accessor 2 is empty, out of range");
    assert_says(&refusal(site.write("a.bin", [0; 40]), "a.gltf", good.to_string()), "buffer 0 is cut off");
}

#[test]
fn a_model_that_multiplies_its_data_is_refused() {
    capped(60, 1024, || {
        let site = Site::new();
        let good = triangle(&site);
        let many = |item: Value, count: usize| Value::Array(vec![item; count]);
        let channel = json!({"sampler": 0, "target": {"node": 0, "path": "scale"}});
        let cases = [
            (json!({"buffers": many(good["buffers"][0].clone(), 65)}), "buffers is 256 MiB"),
            (json!({"nodes": [{"mesh": 0, "children": [0]}]}), "two parents"),
            (json!({"nodes": [{"mesh": 0, "skin": 0}], "skins": [{"joints": many(json!(0), 257)}]}), "256 joints"),
            (
                json!({"animations": [{"samplers": [{"input": 3, "output": 4}], "channels": many(channel, 9000)}]}),
                "4000000 samples",
            ),
            (
                json!({
                    "scenes": [{"nodes": Vec::from_iter(0..30_000)}],
                    "nodes": many(json!({"mesh": 0}), 30_000),
                    "meshes": [{"primitives": many(json!({"attributes": {"POSITION": 5}}), 30_000)}],
                }),
                "4000000 triangles",
            ),
        ];
        for (changes, cause) in cases {
            let mut bad = good.clone();
            bad.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
            assert_says(&refusal(&site, "a.gltf", bad.to_string()), cause);
        }
        let fan = format!("v 0 0 0\nf{}", " 1".repeat(limits::MODEL_TRIANGLES + 3));
        assert_says(&refusal(&site, "a.obj", fan), "4000000 triangles");
    });
}
