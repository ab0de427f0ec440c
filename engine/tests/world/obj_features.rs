//! OBJ and MTL files as modellers export them.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use image::{Rgba, RgbaImage};
use ozone_engine::assets::{AlphaMode, Model, VertexColours, Wrap};

use crate::{
    problems,
    site::{Site, mark},
};

const TRIANGLE: &str = "v 0 0 0\nv 0 0 1\nv 1 0 0\nvt 1 1\nf 1/1 2/1 3/1\n";

/// The model, and the warnings of a world that shows it.
fn load(site: &Site, obj: &str) -> (Arc<Model>, Vec<String>) {
    let world = site.write("a.obj", obj).open("Mesh.Static a.obj 0 0 0 0");
    (world.assets().model("a.obj").asset, problems(&world))
}

fn with_material(lines: &str) -> (Arc<Model>, Vec<String>) {
    let site = Site::new();
    let half_black = RgbaImage::from_fn(2, 1, |x, _| Rgba([255 * x as u8, 0, 0, 255]));
    site.image("a.png", 7).picture("mask.png", &half_black).write("a.mtl", format!("newmtl a\n{lines}"));
    load(&site, &format!("mtllib a.mtl\nusemtl a\n{TRIANGLE}"))
}

#[test]
fn a_concave_face_covers_its_outline_and_no_more_from_any_first_corner() {
    let ell = "v 0 0 0\nv 0 0 3\nv 1 0 3\nv 1 0 1\nv 3 0 1\nv 3 0 0\n";
    for first in 0..6 {
        let corners = Vec::from_iter((0..6).map(|corner| ((first + corner) % 6 + 1).to_string())).join(" ");
        let (model, _) = load(&Site::new(), &format!("{ell}f {corners}"));
        let part = &model.parts()[0];
        let upward_area = |triangle: &[u32]| {
            let [a, b, c] = [0, 1, 2].map(|corner| part.vertices[triangle[corner] as usize].position);
            (b - a).cross(c - a).z / 2.0
        };
        let areas = Vec::from_iter(part.indices.chunks(3).map(upward_area));
        assert!(areas.iter().all(|area| *area >= 0.0) && areas.iter().sum::<f32>() == 5.0, "{corners}: {areas:?}");
    }
}

#[test]
fn faces_without_normals_are_smooth_only_within_a_smoothing_group() {
    for (first, second, is_smooth) in [("1", "1", true), ("1", "2", false), ("off", "off", false), ("0", "0", false)] {
        let roof = format!("v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\ns {first}\nf 1 2 3\ns {second}\nf 2 1 4");
        let (model, _) = load(&Site::new(), &roof);
        let mut ridge = model.parts()[0].vertices.iter().filter(|vertex| vertex.position.z == 1.0);
        assert!(ridge.all(|vertex| (vertex.normal == Vec3::Z) == is_smooth), "{roof}");
    }
}

#[test]
fn colours_may_follow_a_position_as_fractions_or_bytes() {
    for full in [1, 255] {
        let (model, _) = load(&Site::new(), &format!("v 0 0 0 {full} 0 0\nv 0 0 1 0 {full} 0\nv 1 0 0\nf 1 2 3"));
        let tints = Vec::from_iter(model.parts()[0].vertices.iter().map(|vertex| vertex.tint().truncate()));
        assert_eq!(tints, [Vec3::X, Vec3::ONE, Vec3::Y]);
    }
    assert_eq!(load(&Site::new(), TRIANGLE).0.parts()[0].vertex_colours, VertexColours::None);
}

#[test]
fn a_material_may_be_translucent_or_cut_out() {
    for (lines, mode, alpha) in [
        ("d 1.0\nTr 0", AlphaMode::Opaque, 1.0),
        ("Tr 1", AlphaMode::Opaque, 1.0),
        ("d 0.25", AlphaMode::Blend, 0.25),
        ("Tr 0.25", AlphaMode::Blend, 0.75),
        ("map_Kd a.png\nmap_d a.png", AlphaMode::Opaque, 1.0),
        ("map_Kd a.png\nmap_d -imfchan l mask.png", AlphaMode::CUT_OUT, 1.0),
    ] {
        let (model, warnings) = with_material(lines);
        let part = &model.parts()[0];
        assert_eq!((part.effective_alpha_mode(None), part.tint.w, warnings.len()), (mode, alpha, 0), "{lines}");
    }
    let (model, _) = with_material("map_Kd a.png\nmap_d mask.png");
    assert_eq!(model.parts()[0].image.as_ref().unwrap().pixels().as_raw(), &[7, 0, 0, 0, 7, 0, 0, 255]);
}

#[test]
fn a_material_may_emit_and_its_image_may_be_scaled_moved_and_clamped() {
    let (model, _) = with_material("Ke 1 0.5 0\nmap_Ke a.png\nmap_Kd -o 0.5 0.25 0 -s 2 3 1 -clamp on a.png");
    let part = &model.parts()[0];
    let emission = part.emission.as_ref().unwrap();
    assert_eq!((emission.colour, mark(emission.image.as_ref())), (Vec3::new(1.0, 0.5, 0.0), Some(7)));
    assert_eq!((part.vertices[0].uv, part.vertices[0].emission_uv), (Vec2::new(2.5, -2.25), Vec2::X));
    assert_eq!(part.wrap, [Wrap::Clamp; 2]);
}

#[test]
fn images_are_found_beside_their_library_even_by_a_path_of_another_machine() {
    let site = Site::new();
    site.write("first.mtl", "newmtl other").image("Parts/wood.png", 7);
    for path in ["wood.png", r"C:\Users\Artist\My Textures\wood.png"] {
        site.write("Parts/second.mtl", format!("newmtl a\nmap_Kd {path}"));
        let (model, warnings) = load(&site, &format!("mtllib first.mtl Parts/second.mtl\nusemtl a\n{TRIANGLE}"));
        assert_eq!((mark(model.parts()[0].image.as_ref()), warnings.len()), (Some(7), 0), "{path}");
    }
}

#[test]
fn what_is_missing_or_not_drawn_is_named_and_defaults_are_not() {
    let (model, warnings) =
        with_material("Ns 250\nKa 1 1 1\nKd 0.8 0.8 0.8\nKs 0.5 0.5 0.5\nKe 0 0 0\nNi 1.45\nd 1\nillum 2");
    assert!(warnings.is_empty() && model.parts()[0].emission.is_none(), "{warnings:?}");
    assert_eq!(with_material("map_Bump -bm 1 a.png").1, ["`GameData/a.obj` is drawn without its normal maps"]);
    assert_eq!(
        with_material("map_Kd gone.png").1,
        ["`GameData/a.obj` names `gone.png`, which is not in the data root"]
    );
    let warnings = |lines: &str| load(Site::new().write("a.mtl", "newmtl a"), &format!("{lines}\n{TRIANGLE}")).1;
    assert_eq!(
        warnings("mtllib gone.mtl\nusemtl a"),
        ["`GameData/a.obj` names `gone.mtl`, which is not in the data root"]
    );
    assert!(warnings("mtllib a.mtl\nusemtl b")[0].contains("the material `b`"));
    assert_eq!(warnings("mtllib a.mtl\nusemtl (null)"), [""; 0]);
    assert_eq!(warnings("l 1 2"), ["`GameData/a.obj` is drawn without its points and lines"]);
}
