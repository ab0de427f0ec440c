use glam::{DVec3, Vec2, Vec3, vec2, vec3};
use ozone_engine::world::{Flags, Material, Pass, World};

use crate::{
    brush_on, build,
    primitives::facing,
    problems,
    site::{Site, mark},
};

fn top_of(line: &str) -> Material {
    facing(&build(line), DVec3::Z).surface.material.clone()
}

fn look(world: &World, direction: DVec3) -> (Option<u8>, [u8; 3]) {
    let material = &facing(world, direction).surface.material;
    (mark(material.image.as_ref()), (material.tint * 255.0).round().as_u8vec3().to_array())
}

/// Each slot's image is marked with its number.
fn site_with_tileset() -> Site {
    let site = Site::new();
    for (name, mark) in [("B.png", 1), ("a10.png", 2), ("a2.png", 3), ("c.PNG", 4), ("a.bmp", 99)] {
        site.image(&format!("Worlds/Home/oztex/tileset/{name}"), mark);
    }
    site.write("Worlds/Home/oztex/tileset/A.png", "not an image").image("tex.png", 10).image("path.png", 20);
    site
}

#[test]
fn a_face_takes_the_first_texture_that_applies() {
    let site = site_with_tileset();
    for (keys, top, side) in [
        ("", 2, 2),
        ("4", 4, 4),
        ("4 texSlot=3", 3, 3),
        ("4 texSlot=3 texPath=path.png", 20, 20),
        ("4 tex=tex.png texPath=path.png texSlot=3", 10, 10),
        ("4 tex=tex.png facepy_texSlot=1", 10, 10),
        ("4 tex=tex.png facepy_tex= facepy_texSlot=1", 1, 10),
        ("4 texPath=path.png facepy_texSlot=1", 1, 20),
        ("4 texSlot=3 texPath=path.png facepy_alpha=1", 3, 20),
        ("4 facepy_alpha=1 texPath=path.png", 20, 20),
        ("4 facepy_alpha=1 tex=tex.png", 4, 10),
    ] {
        let world = site.open(&format!("box 0 0 0 2 2 2 0 {keys}"));
        assert_eq!(
            [DVec3::Z, DVec3::X].map(|way| look(&world, way)),
            [top, side].map(|m| (Some(m), [255; 3])),
            "{keys}"
        );
    }
}

#[test]
fn each_primitive_has_an_automatic_slot_or_else_a_tint() {
    let site = site_with_tileset();
    for (line, slot, tint) in [
        ("box 0 0 0 2 0.5 2", Some(1), [200, 200, 200]),
        ("box 0 0 0 2 1 2", Some(2), [180, 180, 200]),
        ("cyl 0 0 0", Some(3), [102, 191, 255]),
        ("pln 0 0 0", Some(1), [80, 80, 80]),
        ("sph 0 0 0", None, [200, 122, 255]),
        ("pyr 0 0 0", None, [255, 203, 0]),
    ] {
        assert_eq!(look(&build(line), DVec3::Z), (None, tint), "{line}");
        assert_eq!(look(&site.open(line), DVec3::Z), (slot, if slot.is_some() { [255; 3] } else { tint }), "{line}");
        assert_eq!(look(&site.open(&format!("{line} tex=tex.png")), DVec3::Z), (Some(10), [255; 3]));
    }
    let world = site.open("box 0 0 0 2 2 2 0 5");
    assert_eq!(look(&world, DVec3::Z), (Some(2), [200; 3]));
    assert_eq!(problems(&world), ["the tileset in oztex/tileset has no slot 5"]);
}

#[test]
fn a_brush_is_fast_unless_a_shader_value_or_a_face_differs() {
    let is_fast = |keys: &str| brush_on(&World::from_text(&format!("box 0 0 0 {keys}")).unwrap(), 0).is_fast();
    for keys in "tex=a texPath=a texSlot=2 uvScaleU=3 uvOffsetV=1 uv=world pitch=5 flags=0 alpha=1 pan=0".split(' ') {
        assert!(is_fast(keys), "{keys}");
    }
    for keys in "flags=4 material=m panU=1 panV=1 alpha=0.9 cutoff=0.1 glow=0,0,1 glowScale=2 facepx_alpha=1".split(' ')
    {
        assert!(!is_fast(keys), "{keys}");
    }
}

#[test]
fn a_face_inherits_what_stands_before_its_first_key() {
    let world = build("box 0 0 0 2 2 2 90 flags=1024 uvScaleU=2 facepx_uvOffsetU=5 uvScaleV=3 facepx_flags=2048");
    let keys =
        |way| Some(facing(&world, way).surface).map(|s| (s.uv.scale.to_array(), s.uv.offset.x, s.material.flags));
    // The brush is turned, and its faces with it.
    assert_eq!(keys(DVec3::NEG_Y), Some(([2.0, 1.0], 5.0, Flags::UNLIT)));
    assert_eq!(keys(DVec3::X), Some(([2.0, 3.0], 0.0, Flags::TWO_SIDED)));
}

#[test]
fn a_direction_dresses_the_one_face_nearest_it_and_beats_a_side() {
    let world = build("cyl 0 0 0 1 1 2 16 33 face(9,1,0)_flags=2048 facepx_flags=1024");
    let faces = brush_on(&world, 0).whole().faces();
    let wearing = |flags| faces.iter().filter(|face| world.material(face).flags == flags).count();
    assert_eq!([Flags::UNLIT, Flags::TWO_SIDED, Flags::empty()].map(wearing), [1, 3, 14]);
    assert_eq!(world.material(&faces[0]).flags, Flags::UNLIT);
}

#[test]
fn values_do_nothing_without_their_flag() {
    let values = |material: Material| (material.alpha, material.cutoff, material.glow, material.pan);
    let line = "box 0 0 0 alpha=0.5 cutoff=0.25 glow=1,0,0 glowScale=2 pan=3,4";
    assert_eq!(values(top_of(line)), (1.0, 0.0, Vec3::ZERO, Vec2::ZERO));
    let flags = (Flags::TRANSLUCENT | Flags::MASKED | Flags::GLOW | Flags::PAN_V).bits();
    assert_eq!(values(top_of(&format!("{line} flags={flags}"))), (0.5, 0.25, vec3(2.0, 0.0, 0.0), vec2(0.0, 4.0)));
}

#[test]
fn flags_choose_the_pass() {
    for (keys, pass) in [
        ("flags=64", Some(Pass::Opaque)),
        ("flags=64 cutoff=0.5", Some(Pass::Masked)),
        ("tex=Tex/Base/grate.png", Some(Pass::Masked)),
        ("flags=256", Some(Pass::Blended)),
        ("flags=8", Some(Pass::Backdrop)),
        ("flags=32904", Some(Pass::Portal)),
        ("flags=32", None),
    ] {
        assert_eq!(top_of(&format!("box 0 0 0 {keys}")).pass(), pass, "{keys}");
    }
}

#[test]
fn only_quantum_spreads_from_a_face_to_its_brush() {
    let world = build("box 0 0 0 facepx_flags=268435474");
    assert_eq!(brush_on(&world, 0).flags(), Flags::QUANTUM);
}

#[test]
fn an_inherited_fault_is_reported_once() {
    let world = World::from_text("box 0 0 0 material=m tex=gone.png facepx_alpha=1 facepy_alpha=1").unwrap();
    assert_eq!(world.faults(brush_on(&world, 0).line()).len(), 2);
}

#[test]
fn a_grate_keeps_its_holes_whatever_else_its_brush_has() {
    let pass = |keys: &str| top_of(&format!("box 0 0 0 tex=Tex/Base/grate.png {keys}")).pass();
    let look = |keys: &str| Material { image: None, ..top_of(&format!("box 0 0 0 tex=Tex/Base/grate.png {keys}")) };
    assert_eq!(look("").cutoff, 0.5);
    for keys in ["facepx_uvOffsetU=0.5", "facepy_uvOffsetU=0.5", "alpha=0.5", "panU=1", "glowScale=2"] {
        assert_eq!(look(keys), look(""), "{keys}");
    }
    for keys in ["flags=1024", "flags=2048", "flags=262144 panU=1", "flags=64 cutoff=0.1"] {
        assert_eq!(pass(keys), Some(Pass::Masked), "{keys}");
    }
    assert_eq!([pass("flags=64"), pass("flags=128")], [Some(Pass::Opaque), Some(Pass::Blended)]);
    assert_eq!(top_of("box 0 0 0 tex=Tex/Base/grate.png flags=128").cutoff, 0.0);
    assert_eq!(top_of("box 0 0 0 tex=Tex/Base/stone.png facepy_uvOffsetU=0.5").pass(), Some(Pass::Opaque));
}
