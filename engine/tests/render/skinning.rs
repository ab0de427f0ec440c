use glam::DVec3;
use ozone_engine::{
    camera::Camera,
    diagnostics::{Switches, System},
    render::View,
};

use crate::{Studio, site::Site};

/// A square on the origin, 1 wide and 2 high, which the clip `Raise` turns a quarter about glTF's Z in a second. In
/// the skinned form a joint does that, and otherwise the mesh's own node.
fn paddle(site: &Site, is_skinned: bool) {
    let half = 0.5_f32.sqrt();
    let corners = [-0.5, 0.0, 0.0, 0.5, 0.0, 0.0, -0.5, 2.0, 0.0, 0.5, 2.0, 0.0];
    let floats = [
        &corners[..],
        &[1.0, 0.0, 0.0, 0.0].repeat(4),
        &[0.0, 1.0],
        &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, half, half],
        &[0.0; 4],
    ]
    .concat();
    site.write("Worlds/Home/paddle.bin", Vec::from_iter(floats.iter().flat_map(|float| float.to_le_bytes())));
    let accessor = |offset: u32, count: u32, kind: &str, component: u32| {
        format!(
            r#"{{"bufferView":0,"byteOffset":{},"count":{count},"type":"{kind}","componentType":{component},"min":[0,0,0],"max":[1,1,1]}}"#,
            offset * 4
        )
    };
    let accessors = [
        (0, 4, "VEC3", 5126),
        (12, 4, "VEC4", 5126),
        (28, 2, "SCALAR", 5126),
        (30, 2, "VEC4", 5126),
        (38, 4, "VEC4", 5121),
    ];
    let accessors =
        accessors.map(|(offset, count, kind, component)| accessor(offset, count, kind, component)).join(",");
    let (skin, attributes, turned) =
        if is_skinned { (r#","skin":0"#, r#","WEIGHTS_0":1,"JOINTS_0":4"#, 1) } else { ("", "", 0) };
    site.write(
        "Worlds/Home/paddle.gltf",
        format!(
            r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0,1]}}],"nodes":[{{"mesh":0{skin}}},{{}}],
            "skins":[{{"joints":[1]}}],"meshes":[{{"primitives":[{{"mode":5,"attributes":{{"POSITION":0{attributes}}}}}]}}],
            "animations":[{{"name":"Raise","samplers":[{{"input":2,"output":3}}],
            "channels":[{{"sampler":0,"target":{{"node":{turned},"path":"rotation"}}}}]}}],
            "accessors":[{accessors}],"bufferViews":[{{"buffer":0,"byteLength":168}}],
            "buffers":[{{"uri":"paddle.bin","byteLength":168}}]}}"#
        ),
    );
}

#[test]
fn a_clip_turns_a_model_on_the_gpu_within_its_bounds() {
    let mut studio = Studio::new(100, 100);
    for is_skinned in [true, false] {
        let site = Site::new();
        paddle(&site, is_skinned);
        let world = site.open("Mesh.Skeletal paddle.gltf 0 0 0 0 anim=raise speed=0.5");
        assert_eq!(world.problems(), []);
        let (bounds, camera) =
            (world.entity_lists().props[0].1.bounds(), Camera::orthographic("0,5,0,0".parse().unwrap(), 5.0, 9.0));
        for (seconds, off, degrees) in
            [(0.0, None, 0.0_f64), (0.7, None, 31.5), (3.9, None, 85.5), (1.0, Some(System::Skinning), 0.0)]
        {
            let switches = Switches::all_but(off.as_slice());
            let picture = studio.shoot_with(&world, camera, |view, _| View { seconds, switches, ..view });
            let lit = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 != [0; 3]);
            let places: Vec<DVec3> =
                lit.map(|(x, y, _)| DVec3::new(f64::from(x) - 49.5, 0.0, 49.5 - f64::from(y)) / 20.0).collect();
            let (middle, (sin, cos)) =
                (places.iter().sum::<DVec3>() / places.len() as f64, degrees.to_radians().sin_cos());
            assert!(
                middle.distance(DVec3::new(-sin, 0.0, cos)) < 0.03 && places.len().abs_diff(800) < 20,
                "{middle} at {seconds} s"
            );
            assert!(places.iter().all(|place| bounds.grown(1e-4).contains(*place)), "{bounds:?} at {seconds} s");
        }
        assert!(site.open("Mesh.Skeletal paddle.gltf 0 0 0 0 anim=Rase").problems()[0].to_string().contains("`Raise`"));
    }
}
