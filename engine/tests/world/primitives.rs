use std::f64::consts::TAU;

use glam::{DVec3, dvec3};
use ozone_engine::{
    camera::Pose,
    world::{FaceMapping, World},
};

use crate::{assert_near, brush_on, build, carved_volume, problems};

/// The face of the first brush whose normal is nearest a direction.
pub fn facing(world: &World, direction: impl Into<DVec3>) -> FaceMapping<'_> {
    let (faces, direction) = (brush_on(world, 0).whole().faces(), direction.into());
    let nearness = |at: &usize| faces[*at].polygon.plane.normal.dot(direction);
    world.mapping(&faces[(0..faces.len()).max_by(|a, b| nearness(a).total_cmp(&nearness(b))).unwrap()])
}

#[track_caller]
fn assert_uv(world: &World, direction: impl Into<DVec3>, point: impl Into<DVec3>, [u, v]: [f64; 2]) {
    assert_near(facing(world, direction).uv(point.into()).extend(0.0), [u, v, 0.0]);
}

#[test]
fn each_primitive_has_its_bounds() {
    for (line, min, max) in [
        ("box 1 2 3 2 4 6", [0.0, -1.0, 1.0], [2.0, 5.0, 5.0]),
        ("box 0 0 0 2 4 6 90", [-3.0, -1.0, -2.0], [3.0, 1.0, 2.0]),
        ("box 0 0 0 2 2 2 45", [-(2.0_f64.sqrt()), -(2.0_f64.sqrt()), -1.0], [2.0_f64.sqrt(), 2.0_f64.sqrt(), 1.0]),
        ("cyl 1 2 3 1 2 5", [-1.0, 0.0, -2.0], [3.0, 4.0, 3.0]),
        ("cyl 0 0 0 -1 2 5 2", [-2.0, -2.0, -5.0], [2.0, 2.0, 0.0]),
        ("pyr 1 2 3 2 4 6", [0.0, 0.0, -3.0], [2.0, 4.0, 3.0]),
        ("sph 1 2 3 2", [-1.0, 0.0, 1.0], [3.0, 4.0, 5.0]),
        ("pln 1 2 3 0 2 0 4", [-4.0, 6.0, -2.0], [6.0, 6.0, 8.0]),
        ("pln 0 0 1 0 0 0", [-5.0, -5.0, 1.0], [5.0, 5.0, 1.0]),
        ("skybox Tex/Base/sand.png 1 0 0 10 2", [-9.0, -10.0, -10.0], [11.0, 10.0, 10.0]),
        ("skybox Tex/Base/sand.png 0 0 0 0 -1", [-256.0; 3], [256.0; 3]),
    ] {
        let bounds = brush_on(&build(line), 0).bounds();
        assert_near(bounds.min, min);
        assert_near(bounds.max, max);
    }
    assert_near(brush_on(&build("box 0 0 0 100 2 2"), 0).bounds().with_cull_margin().max, [53.0, 4.0, 4.0]);
}

#[test]
fn solids_are_closed_and_face_outward() {
    for (line, faces, volume) in [
        ("box 1 2 3 2 4 6 33 pitch=10", 6, 48.0),
        ("cyl 0 0 0 1 1 3 4", 6, 6.0),
        ("cyl 0 0 0 0 1 3 4", 5, 2.0),
        ("cyl 0 0 0 1 0.00001 3 4", 5, 2.0),
        ("pyr 0 0 0 2 3 4", 5, 8.0),
    ] {
        let world = build(line);
        assert_eq!(brush_on(&world, 0).whole().faces().len(), faces, "{line}");
        assert!((carved_volume(brush_on(&world, 0)) - volume).abs() < 1e-9, "{line}");
    }
}

#[test]
fn yaw_takes_x_to_minus_y_after_pitch_and_roll() {
    let turned = |keys: &str, point| brush_on(&build(&format!("box 0 0 0 {keys}")), 0).placement().to_world(point);
    assert_eq!(turned("rot=90", DVec3::X), DVec3::NEG_Y);
    assert_near(turned("2 2 2 30", dvec3(2.0, 0.0, 1.0)), [3.0_f64.sqrt(), -1.0, 1.0]);
    assert_eq!(turned("pitch=90", DVec3::NEG_Y), DVec3::Z);
    assert_eq!(turned("roll=90", DVec3::X), DVec3::NEG_Z);
    assert_eq!(turned("roll=90 pitch=90 rot=90", DVec3::X), DVec3::NEG_X);
}

#[test]
fn box_uvs_follow_the_table_and_repeat_by_height() {
    let (a, b, c) = (0.1, 0.3, 0.8);
    for (height, repeats) in [(1.0, 16.0), (0.99, 8.0)] {
        let world = build(&format!("box 0 0 0 4 {height} 6 uvScaleU=2 uvOffsetV=0.5"));
        for (normal, [u, v]) in [
            (DVec3::X, [1.0 - b, c]),
            (DVec3::NEG_X, [b, c]),
            (DVec3::Z, [a, 1.0 - b]),
            (DVec3::NEG_Z, [1.0 - a, 1.0 - b]),
            (DVec3::Y, [a, c]),
            (DVec3::NEG_Y, [1.0 - a, c]),
        ] {
            let point = (dvec3(a, b, c) - 0.5) * dvec3(4.0, 6.0, height);
            assert_uv(&world, normal, point, [u * repeats * 2.0, v * repeats + 0.5]);
            assert_eq!(facing(&world, normal).normal(point), normal);
        }
    }
}

#[test]
fn cylinder_uvs_run_once_around_and_its_normals_are_smooth() {
    let world = build("cyl 0 0 0 1 3 4 6");
    let around = |slice: f64| dvec3((slice / 6.0 * TAU).cos(), (slice / 6.0 * TAU).sin(), 0.0);
    for (facet, slice) in (0..6).map(f64::from).flat_map(|facet| [(facet + 0.5, facet), (facet + 0.5, facet + 1.0)]) {
        let (top, bottom) = (around(slice), around(slice) * 3.0 - 4.0 * DVec3::Z);
        assert_uv(&world, around(facet), top, [slice / 6.0, 0.0]);
        assert_uv(&world, around(facet), bottom, [slice / 6.0, 1.0]);
        assert_near(facing(&world, around(facet)).normal(top), (top * 4.0).with_z(2.0).normalize());
        assert_uv(&world, DVec3::Z, top, [0.5 + 0.5 * top.x, 0.5 + 0.5 * top.y]);
        assert_uv(&world, DVec3::NEG_Z, bottom, [0.5 + 0.5 * top.x, 0.5 + 0.5 * top.y]);
    }
    assert_eq!(facing(&world, DVec3::Z).normal(DVec3::X), DVec3::Z);
}

#[test]
fn a_sphere_is_smooth_and_no_facet_straddles_its_seam() {
    let world = build("sph 1 2 3 2 8");
    assert_eq!(brush_on(&world, 0).whole().faces().len(), 64);
    for face in brush_on(&world, 0).whole().faces() {
        let mapping = world.mapping(face);
        for point in &face.polygon.points {
            assert_near(mapping.normal(*point), (point - dvec3(1.0, 2.0, 3.0)) / 2.0);
            assert!(mapping.uv(*point).abs_diff_eq(mapping.uv(face.polygon.centre()), 0.1));
        }
    }
}

#[test]
fn pyramid_uvs_follow_its_corners() {
    let world = build("pyr 0 0 0 2 4 3");
    let corners = [(-1.0, -2.0), (1.0, -2.0), (1.0, 2.0), (-1.0, 2.0)].map(|(x, y)| dvec3(x, y, -3.0));
    for (k, underside) in [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]].into_iter().enumerate() {
        let (corner, next) = (corners[k], corners[(k + 1) % 4]);
        let side = (corner + next).with_z(0.0);
        assert_uv(&world, DVec3::NEG_Z, corner, underside);
        assert_uv(&world, side, corner, [1.0, 1.0]);
        assert_uv(&world, side, next, [0.0, 1.0]);
        assert_uv(&world, side, DVec3::ZERO, [0.5, 0.0]);
    }
}

#[test]
fn a_plane_faces_its_normal_with_u_along_a_and_v_against_b() {
    for (normal, a, b) in [(DVec3::Y, DVec3::X, DVec3::Z), (DVec3::Z, DVec3::Y, DVec3::X)] {
        let world = build(&format!("pln 0 0 0 {} {} {}", normal.x, normal.y, normal.z));
        assert_near(brush_on(&world, 0).whole().faces()[0].polygon.plane.normal, normal);
        assert_uv(&world, normal, 5.0 * (a + b), [1.0, 0.0]);
        assert_uv(&world, normal, -5.0 * b, [0.5, 1.0]);
    }
}

#[test]
fn world_uvs_and_skybox_walls_are_upright_and_unmirrored() {
    let (solid, skybox) = (build("box 3 5 7 9 2 4 uv=world"), build("skybox Tex/Base/sand.png 0 0 0 4"));
    for yaw in [0.0, 90.0, 180.0, 270.0] {
        let [right, up, forward] = Pose { yaw, ..Pose::default() }.axes().to_cols_array_2d().map(DVec3::from);
        for wall in [facing(&solid, -forward), facing(&skybox, forward)] {
            assert_near((wall.uv(right - 2.0 * up) - wall.uv(DVec3::ZERO)).extend(0.0), [0.25, 0.5, 0.0]);
        }
    }
    assert_uv(&solid, DVec3::Z, [4.0, 8.0, 8.0], [1.0, 2.0]);
}

#[test]
fn a_brush_without_a_size_is_reported() {
    for (line, problem, is_kept) in [
        ("box 0 0 0 2 0 2", "`h` should be above zero", true),
        ("pyr 0 0 0 -2", "`w` should be above zero", true),
        ("sph 0 0 0 0", "this brush has no radius", false),
        ("cyl 0 0 0 0 -1", "this brush has no radius", false),
    ] {
        let world = World::from_text(line).unwrap();
        assert_eq!((problems(&world), !world.is_empty()), (vec![problem.to_owned()], is_kept));
    }
}
