use glam::{DVec3, dvec3};
use ozone_engine::{
    geometry::{Aabb, Placement},
    world::World,
};

use crate::{
    brush_on, build, carved_volume,
    inputs::{pick, seeds},
    point_within, problems,
};

fn hull(points: &[DVec3]) -> String {
    points.iter().fold("hull".into(), |line, point| format!("{line} {} {} {}", point.x, point.y, point.z))
}

#[test]
fn inner_repeated_and_coplanar_points_leave_a_box_six_quads() {
    for mut random in seeds(200) {
        let mut points = Aabb::around(DVec3::ZERO, DVec3::splat(2.0)).corners().to_vec();
        points.extend((0..random.u8(..40)).map(|_| point_within(&mut random, 2.49).round()));
        random.shuffle(&mut points);
        let [yaw, pitch] = [(); 2].map(|()| pick(&mut random, &[0.0, 0.0, 17.0, 45.0]));
        let placement = Placement::new(dvec3(100.0, -7.0, 3.0), yaw, pitch, 0.0);
        let line = hull(&Vec::from_iter(points.iter().map(|point| placement.to_world(*point))));
        let world = build(&line);
        let corners: Vec<usize> = brush_on(&world, 0).whole().faces().iter().map(|f| f.polygon.points.len()).collect();
        assert_eq!(corners, [4; 6], "{line}");
        assert!((carved_volume(brush_on(&world, 0)) - 64.0).abs() < 1e-9);
    }
}

#[test]
fn a_hull_is_closed_convex_and_holds_all_its_points() {
    for mut random in seeds(300) {
        let stretch = DVec3::from_array([(); 3].map(|()| pick(&mut random, &[0.05, 1.0, 1.0, 300.0])));
        let (placement, decimals) =
            (Placement::new(DVec3::ZERO, 30.0, 10.0, 0.0), pick(&mut random, &[1e2, 1e3, 1e4, 1e6]));
        let mut points = Aabb::around(DVec3::ZERO, DVec3::ONE).corners().to_vec();
        points.extend((0..random.u8(..30)).map(|_| point_within(&mut random, 2.49).round() / 2.0));
        points
            .iter_mut()
            .for_each(|point| *point = (placement.to_world(*point * stretch) * decimals).round() / decimals);
        println!("{}", hull(&points));
        let world = build(&hull(&points));
        let brush = brush_on(&world, 0);
        assert!(points.iter().all(|point| brush.contains(*point, 1e-3)));
        let polygons = || brush.whole().faces().iter().map(|face| &face.polygon);
        let gap: DVec3 = polygons().map(|polygon| polygon.plane.normal * polygon.area()).sum();
        assert!(gap.length() < 1e-3 * stretch.max_element(), "{gap}");
        assert!(polygons().all(|polygon| polygon.points.iter().all(|p| polygon.plane.distance(*p).abs() <= 1e-4)));
    }
}

#[test]
fn a_hull_of_the_most_points_is_built_and_carves() {
    let mut random = fastrand::Rng::with_seed(1);
    let points: Vec<DVec3> = (0..1024).map(|_| point_within(&mut random, 1.0).normalize() * 10.0).collect();
    let world = build(&format!("box 0 0 0 30 30 30\nsub {}", hull(&points)));
    let ball = carved_volume(brush_on(&world, 1));
    assert!((4100.0..4189.0).contains(&ball), "{ball}");
    assert!((carved_volume(brush_on(&world, 0)) + ball - 27_000.0).abs() < 0.01);
}

#[test]
fn points_with_no_volume_are_an_error() {
    for mut random in seeds(300) {
        let flatten = pick(&mut random, &[DVec3::ZERO, DVec3::X, dvec3(1.0, 1.0, 0.0), dvec3(1.0, 1.0, 1e-5)]);
        let placement =
            Placement::new(DVec3::splat(50.0), pick(&mut random, &[0.0, 33.0]), pick(&mut random, &[0.0, 71.0]), 0.0);
        let points: Vec<_> = (0..random.u8(4..20))
            .map(|_| placement.to_world(point_within(&mut random, 5.0).round() * flatten))
            .collect();
        let world = World::from_text(&hull(&points)).unwrap();
        assert_eq!(problems(&world), ["this hull has no volume: its points lie in one plane"]);
        assert!(world.is_empty());
    }
}
