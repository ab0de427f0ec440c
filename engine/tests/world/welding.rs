use std::collections::HashMap;

use glam::DVec3;
use ozone_engine::geometry::Welder;

use crate::{brush_on, build, csg::scenes, drawn_faces, oracle::Layout, welder_of};

fn triangles(fan: &[DVec3]) -> impl Iterator<Item = [DVec3; 3]> {
    fan.windows(2).skip(1).map(|edge| [fan[0], edge[0], edge[1]])
}

fn edges([a, b, c]: [DVec3; 3]) -> [[DVec3; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

#[test]
fn every_edge_of_a_welded_brush_has_its_exact_twin() {
    for (_, scene, world, _) in scenes(100) {
        for faces in scene.added().map(|added| brush_on(&world, added).carved().faces()) {
            let welder = Welder::new(faces.iter().flat_map(|face| face.polygon.points.clone()).collect());
            let mut balance: HashMap<_, i32> = HashMap::new();
            for fan in faces.iter().map(|face| welder.fan(&face.polygon)) {
                for [from, to] in triangles(&fan).flat_map(edges).map(|e| e.map(|p| p.to_array().map(f64::to_bits))) {
                    *balance.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
                }
            }
            let open = balance.iter().filter(|(_, count)| **count != 0);
            let open: Vec<_> = open.map(|((a, b), _)| [a, b].map(|point| point.map(f64::from_bits))).collect();
            assert!(open.is_empty(), "{open:?}");
        }
    }
}

#[test]
fn no_corner_lies_within_a_welded_outline_edge_and_the_area_stays() {
    for (layout, _, world, _) in scenes(20).filter(|(layout, ..)| *layout != Layout::Free) {
        let welder = welder_of(&world);
        let fans: Vec<_> = drawn_faces(&world).map(|(_, face)| (&face.polygon, welder.fan(&face.polygon))).collect();
        for (polygon, fan) in &fans {
            let areas = || triangles(fan).map(|[a, b, c]| (b - a).cross(c - a).dot(polygon.plane.normal) / 2.0);
            assert!((areas().sum::<f64>() - polygon.area()).abs() < 5e-3);
            assert!(layout != Layout::GridBoxes || areas().all(|area| area > 0.01));
            let is_outline = |[a, b]: &[DVec3; 2]| polygon.edge_planes().any(|e| e.distance(a.midpoint(*b)) > -1e-9);
            let bounds = polygon.bounds().grown(1e-6);
            let near: Vec<DVec3> =
                fans.iter().flat_map(|(p, _)| &p.points).copied().filter(|p| bounds.contains(*p)).collect();
            for [a, b] in triangles(fan).flat_map(edges).filter(is_outline) {
                let is_within =
                    |p: &&DVec3| (*p - a).reject_from(b - a).length() < 1e-9 && (*p - a).dot(*p - b) < -0.01;
                assert_eq!(near.iter().find(is_within), None, "between {a} and {b}");
            }
        }
    }
}

#[test]
fn a_face_with_no_neighbours_corner_stays_two_triangles() {
    let world = build("box 0 0 0\nbox 2 0 0");
    let welder = welder_of(&world);
    assert!(drawn_faces(&world).all(|(_, face)| welder.fan(&face.polygon).len() == 4));
}
