use std::fmt::Write;

use ozone_engine::{
    camera::Camera,
    diagnostics::{Switches, System},
    render::{Shading, View},
    world::World,
};

use crate::{Studio, all_worlds, assert_same, camera, counter};

#[test]
fn a_steady_frame_takes_few_calls_and_uploads_and_opens_no_file() {
    let mut studio = Studio::new(160, 90);
    for world in all_worlds() {
        let mut pose = ozone_engine::sim::start_of(&world);
        for frame in 0..3 {
            pose.eye.x += 0.1;
            studio.shoot_with(&world, camera(&pose.to_string()), |view, _| View { seconds: frame.into(), ..view });
        }
        let counts = ["draw.calls", "uniform.upload", "uniform.lookup", "tex.stat"].map(counter);
        // Without indirect draws each model takes its own calls, and the campaign has many.
        let is_campaign = ["Highwater", "Furnace", "Nightshaft", "Apogee"].contains(&world.name().as_str());
        let most = if is_campaign && !studio.headless.gpu().has_indirect_draws() { 60 } else { 40 };
        assert!(counts[0] <= most && counts[1] <= 6 && counts[2..] == [0, 0], "{}: {counts:?}", world.file().display());
    }
}

#[test]
fn opaque_brushes_take_one_call_however_many_there_are_and_props_one_for_each_part() {
    let mut text = String::new();
    for at in 0..900 {
        let (x, y, texture) = (at / 30 * 4 + 80, at % 30 * 4 - 60, ["brick", "stone", "metal"][at as usize % 3]);
        _ = writeln!(text, "add box {x} {y} 0 tex=GameData/Tex/Base/{texture}.png");
        _ = writeln!(text, "Mesh.Static GameData/Models/pine.obj {x} {y} 1 {at} 0.2");
    }
    let (world, mut studio) = (World::from_text(&text).unwrap(), Studio::new(160, 90));
    let parts = world.entity_lists().props[0].1.model().parts().len() as u64;
    studio.shoot_without(&world, camera("0,0,40,90,-15"), &[System::Occlusion]);
    assert!(counter("draw.calls") <= 1 + parts);
    studio.shoot_without(&world, camera("0,0,40,90,-15"), &[System::Occlusion, System::Multidraw]);
    assert_eq!(["draw.calls", "brush.total", "props.drawn"].map(counter), [1 + parts, 900, 900]);
    studio.shoot_without(&world, camera("0,0,40,90,-15"), &[System::Occlusion, System::Multidraw]);
    assert_eq!(counter("uniform.upload"), 0, "nothing has changed");
    studio.shoot_without(&world, camera("0,0,40,90,-15"), &[System::Batching]);
    assert_eq!(counter("draw.calls"), 900 + 900 * parts);
    studio.shoot(&world, camera("0,0,40,270"));
    assert_eq!(["draw.calls", "brush.total", "brush.world", "props.culled"].map(counter), [0, 0, 900, 900]);
}

#[test]
fn a_flat_wire_view_draws_one_of_the_specks_that_cover_the_same_pixels() {
    let text: String = (0..900).map(|at| format!("add box {} {} 0 2 2 2\n", at / 30 * 8 - 116, at % 30 * 8)).collect();
    let (world, mut studio) = (World::from_text(&text).unwrap(), Studio::new(160, 90));
    let camera = Camera::orthographic("0.3,0,0.3,0".parse().unwrap(), 150.0, 1000.0);
    let [(few, picture), (all, reference)] = [&[][..], &[System::Lod]].map(|off| {
        let switches = Switches::all_but(off);
        let picture = studio.shoot_with(&world, camera, |view, _| View { shading: Shading::Wire, switches, ..view });
        (counter("brush.total"), picture)
    });
    assert_eq!((few, all), (30, 900));
    assert_same(&picture, &reference, "specks");
}
