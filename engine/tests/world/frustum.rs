use glam::{DVec3, dvec2};
use ozone_engine::{
    camera::{Camera, Pose},
    geometry::Aabb,
};

use crate::{
    assert_near,
    inputs::{pick, seeds},
    point_within,
};

#[test]
fn yaw_0_looks_along_minus_y_and_rising_yaw_turns_right() {
    for (pose, forward, right) in [
        ("0,0,0,0", DVec3::NEG_Y, DVec3::X),
        ("0,0,0,90", DVec3::X, DVec3::Y),
        ("0,0,0,180", DVec3::Y, DVec3::NEG_X),
        ("0,0,0,-90,90", DVec3::Z, DVec3::NEG_Y),
    ] {
        let axes = pose.parse::<Pose>().unwrap().axes();
        assert_eq!((axes.z_axis, axes.x_axis), (forward, right));
    }
    assert!(["1,2,3", "1,2,3,x", "1,2,3,nan", "1e9,0,0,0"].iter().all(|text| text.parse::<Pose>().is_err()));
}

#[test]
fn the_frustum_holds_just_what_projects_into_clip_space() {
    let mut seen = 0;
    for mut random in seeds(300) {
        let angles = point_within(&mut random, 90.0);
        let pose = Pose {
            eye: point_within(&mut random, 5000.0),
            yaw: 4.0 * angles.x,
            pitch: pick(&mut random, &[angles.y, 90.0]),
        };
        let aspect = pick(&mut random, &[0.2, 1.0, 16.0 / 9.0, 5.0]);
        for camera in
            [Camera::perspective(pose, 90.0 + 0.9 * angles.z), Camera::orthographic(pose, 91.0 + angles.z, 500.0)]
        {
            let (frustum, matrix) = (camera.frustum(aspect), camera.clip_from_eye(aspect));
            assert_near(
                matrix.project_point3(camera.unproject(aspect, dvec2(0.5, -1.0), 7.0) - camera.eye).with_z(0.0),
                [0.5, -1.0, 0.0],
            );
            for _ in 0..100 {
                let reach = pick(&mut random, &[0.3, 50.0, 1200.0]);
                let offset = point_within(&mut random, reach);
                let clip = matrix * offset.extend(1.0);
                let (point, is_visible) = (camera.eye + offset, clip.truncate().abs().max_element() <= clip.w);
                assert_eq!(frustum.may_see(&Aabb::of([point])), is_visible);
                assert!(!is_visible || frustum.may_see(&Aabb::of([point, point + point_within(&mut random, 3000.0)])));
                seen += usize::from(is_visible);
            }
        }
    }
    assert!(seen > 5000);
}
