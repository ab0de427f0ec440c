//! How textures lie on faces.

use glam::{DVec2, DVec3, dvec2, dvec3};
use ozone_engine::world::{Brush, Face, FaceMapping, UvMapping, UvProjection, World};

use crate::{brush_on, build, primitives::facing};

const WIDE: &str = "GameData/Tex/Signs/exit.png";
const SQUARE: &str = "GameData/Tex/Base/stone.png";

/// How U and V change along two directions in a face that are square to each other.
fn slopes(mapping: FaceMapping, face: &Face) -> [DVec2; 2] {
    const STEP: f64 = 1e-4;
    let (centre, normal) = (face.polygon.centre(), face.polygon.plane.normal);
    let across = normal.any_orthonormal_vector();
    [across, normal.cross(across)].map(|way| (mapping.uv(centre + way * STEP) - mapping.uv(centre)) / STEP)
}

/// For each face, how many texels a unit holds along U and along V.
fn texels_per_unit(line: &str) -> Vec<DVec2> {
    let world = build(line);
    let of_face = |face: &Face| {
        let (width, height) = world.material(face).image.as_ref().unwrap().pixels().dimensions();
        let [a, b] = slopes(world.mapping(face), face);
        (dvec2(a.x.hypot(b.x) * f64::from(width), a.y.hypot(b.y) * f64::from(height))).round()
    };
    brush_on(&world, 0).whole().faces().iter().map(of_face).collect()
}

#[test]
fn texels_are_square_wherever_the_world_gives_the_mapping() {
    for line in [
        format!("box 0 0 0 5 3 2 25 uv=world tex={WIDE}"),
        format!("cyl 0 0 0 1 2 3 7 uv=world pitch=20 tex={WIDE}"),
        format!("hull 0 0 0 3 0 0 0 4 0 0 0 5 tex={WIDE}"),
        format!("hull 0 0 0 3 0 0 0 4 0 0 0 5 tex={WIDE} faceny_uv=local"),
    ] {
        assert!(texels_per_unit(&line).iter().all(|texels| *texels == DVec2::splat(64.0)), "{line}");
    }
    let mixed = texels_per_unit(&format!("box 0 0 0 uv=world tex={SQUARE} facepx_tex={WIDE}"));
    assert!(mixed.iter().all(|texels| texels.x == texels.y), "{mixed:?}");
}

#[test]
fn a_local_mapping_or_a_scale_still_stretches_the_image() {
    for keys in ["uvScaleU=0.0625 uvScaleV=0.0625", "uv=world uvScaleV=0.25"] {
        let texels = texels_per_unit(&format!("box 0 0 0 4 4 4 tex={WIDE} {keys}"));
        assert_eq!(texels, [dvec2(64.0, 16.0); 6], "{keys}");
    }
}

#[test]
fn a_heightmap_has_square_texels() {
    for (texture, copies) in [(WIDE, dvec2(2.0, 8.0)), (SQUARE, dvec2(2.0, 2.0))] {
        let world = build(&format!("heightmap GameData/Tex/Terrain/valley.png {texture} 0 0 0 1 16 5 16"));
        let terrain = &world.entity_lists().terrains[0].1;
        assert!(terrain.uv(terrain.size() - 1).abs_diff_eq(copies, 1e-9), "{texture}");
    }
}

/// Whether turning from U to V goes the way of the face's own winding. A mirror flips it.
fn handedness(world: &World, face: &Face) -> bool {
    let [a, b] = slopes(world.mapping(face), face);
    a.perp_dot(b) > 0.0
}

#[test]
fn a_cut_shows_its_picture_the_same_way_round_as_a_solid() {
    let shapes = ["box 0 0 0 4 3 2", "cyl 0 0 2 2 2 4 8", "sph 0 0 0 3 8", "pyr 0 0 2 4 3 3"];
    for shape in shapes.iter().flat_map(|shape| [format!("{shape} rot=20"), format!("{shape} uv=world")]) {
        let solid = build(&shape);
        for op in ["sub", "intersect"] {
            let world = build(&format!("box 0 0 0 20 20 20\n{op} {shape}"));
            let faces = brush_on(&world, 0).carved().faces().iter();
            let cut = Vec::from_iter(faces.filter(|face| face.source == brush_on(&world, 1).id()));
            assert_eq!(cut.len(), brush_on(&solid, 0).whole().faces().len());
            for face in cut {
                let nearness = |other: &&Face| other.polygon.plane.normal.dot(face.polygon.plane.normal);
                let faces = brush_on(&solid, 0).whole().faces().iter();
                let alike = faces.max_by(|a, b| nearness(a).total_cmp(&nearness(b))).unwrap();
                assert_eq!(handedness(&world, face), handedness(&solid, alike), "{op} {shape}");
            }
        }
    }
}

#[test]
fn a_rooms_walls_are_mapped_like_a_solids_that_face_the_same_way() {
    let keys = "uvScaleU=0.1 uvScaleV=-0.05 uvOffsetU=0.3";
    let (room, solid) = (build(&format!("sub box 0 0 0 4 3 2 {keys}")), build(&format!("box 0 0 0 4 3 2 {keys}")));
    let point = dvec3(0.3, -0.7, 1.1);
    for normal in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let [inside, outside] = [&room, &solid].map(|world| brush_on(world, 0).mapping(normal).uv(point));
        assert!(inside.abs_diff_eq(outside, 1e-9), "{normal}");
    }
}

#[test]
fn free_axes_project_a_point_in_the_world() {
    let world = build("box 5 5 5 2 2 2 30");
    let projection = UvProjection::Axes { u: dvec3(0.5, 0.5, 0.0), v: dvec3(0.0, 0.0, -2.0) };
    let mapping = UvMapping { scale: dvec2(2.0, 1.0), offset: dvec2(0.25, 0.5), ..UvMapping::unscaled(projection) };
    assert_eq!(facing(&world, DVec3::X).uv_under(&mapping, dvec3(1.0, 2.0, 3.0)), dvec2(3.25, -5.5));
}

#[test]
fn a_detached_brush_is_mapped_as_it_will_be_in_the_world() {
    let line = format!("sub box 1 2 3 4 5 6 30 tex={WIDE} facepy_uv=world");
    let world = build(&line);
    let detached = Brush::detached(&line, world.assets()).unwrap();
    for face in brush_on(&world, 0).whole().faces() {
        let uv = |brush: &Brush| brush.mapping_of_polygon(face.polygon.plane.normal).uv(face.polygon.points[0]);
        assert_eq!(uv(&detached), uv(brush_on(&world, 0)));
    }
    assert!(Brush::detached("npc Walker 0 0 0", world.assets()).is_none());
}
