//! On a software rasteriser the shaders do their own sampling. The driver's samplers, which a GPU uses, are the oracle.

use ozone_engine::{
    diagnostics::{Switches, System},
    render::{RenderSettings, View},
    world::WorldSource,
};

use crate::{Studio, camera, coarsely_lit};

#[test]
fn shaders_read_images_lightmaps_and_shadow_maps_as_the_driver_does() {
    /// The driver picks one mipmap for each four pixels, so the two differ along the line where it changes.
    const MOST_DIFFERENT: f64 = 0.002;
    let (world, mut studio) = (coarsely_lit(WorldSource::default().open().unwrap()), Studio::new(640, 360));
    let settings = RenderSettings { has_post_fx: false, ..RenderSettings::default() };
    let poses = ["30.8,52.8,4.8,55,-4", "20,22,9,320,-25", "-30,70,9,40,-5"];
    let [own, drivers] = [&[][..], &[System::Fetch]].map(Switches::all_but).map(|switches| {
        poses.map(|pose| studio.shoot_with(&world, camera(pose), |view, _| View { settings, switches, ..view }))
    });
    for ((own, drivers), pose) in own.iter().zip(&drivers).zip(poses) {
        let share = ozone_tests::difference(own, drivers);
        assert!(share < MOST_DIFFERENT, "{share} of the pixels differ from {pose}");
    }
}
