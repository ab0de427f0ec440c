//! Occlusion and lazy culling along random camera paths, each against a renderer that culls nothing.

use std::fmt::Write;

use fastrand::Rng;
use glam::{DVec3, Vec3};
use ozone_engine::{
    camera::{Camera, Pose},
    diagnostics::{Switches, System},
    document::Edit,
    geometry::Placement,
    render::{RenderSettings, View},
    world::{Light, Prop, World},
};

use crate::{
    CLEAR_AIR, Studio, camera, coarsely_lit, counter,
    inputs::{pick, seeds},
    looking_at, point_within, random_pose,
    same_pixels::dressed,
};

/// Walls with slits on a grid of 10 units, some see-through, among props, lamps and emitters.
fn maze(side: i32) -> World {
    let (mut random, mut text) = (Rng::with_seed(1), format!("{CLEAR_AIR}light directional 3 5 9 255 255 255 1\n"));
    for (x, y) in (0..side).flat_map(|x| (0..side).map(move |y| (x * 10, y * 10))) {
        let (turn, slit) = (pick(&mut random, &[0, 0, 90, 90, 33]), pick(&mut random, &[0.02, 0.3, 3.0]));
        let wall = dressed(&mut random, &format!("add box {x} {y} 3 10 6 1 {turn}"));
        // A grate hides nothing, so only the walls without flags may be one.
        let wall = if wall.contains("flags=") { wall.replace("grate", "metal") } else { wall };
        _ = writeln!(text, "add box {x} {y} -0.5 10 1 10\n{wall}\nsub box {x} {y} 2 {slit} 4 2 {turn}");
        let (x, y) = (x + 4, y + 4);
        _ = match random.u8(..8) {
            0 => writeln!(text, "Mesh.Static GameData/Models/pine.obj {x} {y} 0 0 0.3"),
            1 => writeln!(text, "light point {x} {y} 2 255 120 60 1 3 flare=1"),
            2 => writeln!(text, "add box {x} {y} 1 1 2 1 flags=2"),
            _ => Ok(()),
        };
    }
    coarsely_lit(World::from_text(&text).unwrap())
}

/// Mostly small steps and turns, with pauses, whirls and jumps.
fn path(mut random: Rng, reach: f64, length: usize) -> impl Iterator<Item = Camera> {
    let somewhere = move |random: &mut Rng| {
        let eye = DVec3::new(reach, reach, 4.0) + point_within(random, 1.0) * DVec3::new(reach, reach, 3.5);
        Pose { pitch: random.f64() * 30.0 - 15.0, ..random_pose(random, eye) }
    };
    let (mut pose, fov) = (somewhere(&mut random), 50.0 + 50.0 * random.f64());
    (0..length).map(move |_| {
        match random.u8(..10) {
            0 => pose = somewhere(&mut random),
            1 => pose.yaw += 100.0,
            2 => {}
            _ => (pose.eye, pose.yaw) = (pose.eye + point_within(&mut random, 1.0), pose.yaw + 4.0),
        }
        Camera::perspective(pose, fov)
    })
}

/// Returns the sum of each counter along the paths, and the same with nothing culled but by the frustum.
fn walk<const N: usize>(side: i32, settings: RenderSettings, counters: [&str; N]) -> [[u64; N]; 2] {
    let (world, mut studio, mut sums) = (maze(side), Studio::new(320, 180), [[0; N]; 2]);
    let model = world.assets().model("GameData/Models/pine.obj").asset;
    for mut random in seeds(3) {
        for (step, camera) in path(random.fork(), f64::from(side) * 5.0, 14).enumerate() {
            let near = |_| camera.eye.with_z(0.0) + point_within(&mut random, 30.0).with_z(0.0);
            let movers =
                [(); 12].map(near).map(|at| Prop::new(model.clone(), None, Placement::new(at, 0.0, 0.0, 0.0), 0.2));
            let mut shoot = |pane: usize, off: &[System]| {
                let (switches, observer, background) = (Switches::all_but(off), Some(camera.observed()), Vec3::X);
                studio.shoot_with(&world, camera, |view, _| View {
                    pane,
                    switches,
                    settings,
                    observer,
                    background,
                    movers: &movers,
                    ..view
                })
            };
            let mut count =
                |pane: usize| counters.iter().zip(&mut sums[pane]).for_each(|(name, sum)| *sum += counter(name));
            let culled = shoot(0, &[]);
            count(0);
            shoot(1, &[System::Occlusion, System::Lazy, System::Multidraw]);
            count(1);
            let all = shoot(2, &[System::Cull, System::Lazy]);
            assert!(ozone_tests::difference(&culled, &all) < 0.0001, "step {step}, from {}", camera.pose());
        }
    }
    sums
}

#[test]
fn occlusion_hides_most_of_a_maze_and_changes_no_pixel() {
    let settings =
        RenderSettings { prefers_whole_chunks: Some(false), has_post_fx: false, ..RenderSettings::default() };
    let [with, without] = walk(12, settings, ["brush.total", "props.drawn"]);
    assert!(with.iter().zip(without).all(|(with, without)| with * 4 < without * 3), "{with:?} of {without:?}");
}

#[test]
fn whole_chunks_are_culled_again_only_now_and_then_and_change_no_pixel() {
    let settings =
        RenderSettings { prefers_whole_chunks: Some(true), prefers_prepass: Some(true), ..RenderSettings::period() };
    let [[reused, ranges], _] = walk(12, settings, ["cull.reused", "draw.ranges"]);
    assert!(reused >= 10 && ranges > 0, "{reused} {ranges}");
}

#[test]
fn whole_chunks_with_depth_first_and_shadows_look_as_the_direct_path_does() {
    let on_a_gpu =
        RenderSettings { prefers_whole_chunks: Some(true), prefers_prepass: Some(true), ..RenderSettings::default() };
    let plain = RenderSettings { prefers_whole_chunks: Some(false), prefers_prepass: Some(false), ..on_a_gpu };
    let world = maze(12);
    let model = world.assets().model("GameData/Models/pine.obj").asset;
    let mut studio = Studio::new(320, 180);
    let names = ["cull.listed", "draw.prepass", "draw.shadow"];
    let mut sums = [0; 3];
    for camera in seeds(2).flat_map(|random| path(random, 60.0, 8)) {
        let ahead = (camera.eye + camera.forward() * 4.0).with_z(0.0);
        let movers = [Prop::new(model.clone(), None, Placement::new(ahead, 0.0, 0.0, 0.0), 0.2)];
        let mut shoot = |pane, settings, off: &[System]| {
            let switches = Switches::all_but(off);
            studio.shoot_with(&world, camera, |view, _| View { pane, settings, switches, movers: &movers, ..view })
        };
        let direct = shoot(0, plain, &[System::Batching, System::Cull, System::Scroll, System::Lod]);
        let fast = shoot(1, on_a_gpu, &[System::Lod]);
        crate::assert_same(&fast, &direct, camera.pose());
        for (sum, name) in sums.iter_mut().zip(names) {
            *sum += counter(name);
        }
    }
    assert!(sums.iter().all(|sum| *sum > 0), "{names:?} were {sums:?}");
}

#[test]
fn a_gpu_turns_to_occlusion_in_a_crowded_view_and_changes_no_pixel() {
    let settings = RenderSettings { prefers_whole_chunks: Some(true), ..RenderSettings::period() };
    let [[occluded], _] = walk(50, settings, ["cull.occluded"]);
    assert!(occluded > 0);
}

#[test]
fn what_an_edit_lays_bare_shows_at_once_to_a_camera_that_stands_still() {
    for prefers_whole_chunks in [Some(false), Some(true)] {
        let mut world = World::from_text("box 5 0 0 1 50 50\nbox 20 0 0 2 2 2 flags=2048\n").unwrap();
        let (mut studio, settings) =
            (Studio::new(64, 64), RenderSettings { prefers_whole_chunks, ..RenderSettings::period() });
        let mut shoot =
            |world: &World| studio.shoot_with(world, camera("0,0,0,90"), |view, _| View { settings, ..view });
        assert!(shoot(&world) == shoot(&world) && counter("cull.reused") == 1);
        world.apply(Edit::default().remove(world.document().lines()[0].id()).clone());
        let picture = shoot(&world);
        assert!(picture[(32, 32)].0 != [0; 3] && picture[(2, 2)].0 == [0; 3] && counter("cull.reused") == 0);
    }
}

#[test]
fn the_rooms_of_one_carved_block_are_culled_one_by_one() {
    let mut text = format!("{CLEAR_AIR}add box 95 95 3 210 10 210 uv=world tex=GameData/Tex/Base/brick.png\n");
    for (x, y) in (0..10).flat_map(|x| (0..10).map(move |y| (x * 20, y * 20))) {
        _ = writeln!(text, "sub box {x} {y} 3 16 6 16 uv=world tex=GameData/Tex/Base/stone.png");
        _ = writeln!(text, "sub box {} {} 2 5 4 3\nsub box {} {} 2 3 4 5", x + 10, y + x % 7, x - y % 7, y + 10);
    }
    let (world, mut studio, mut sums) = (coarsely_lit(World::from_text(&text).unwrap()), Studio::new(320, 180), [0; 2]);
    // A GPU would draw so few chunks whole.
    let settings = RenderSettings { prefers_whole_chunks: Some(false), ..RenderSettings::period() };
    for camera in seeds(2).flat_map(|random| path(random, 90.0, 12)) {
        let [culled, direct] = [(0, &[][..]), (1, crate::DIRECT)].map(|(at, off)| {
            let picture = studio.shoot_with(&world, camera, |view, _| View {
                settings,
                switches: Switches::all_but(off),
                ..view
            });
            sums[at] += counter("draw.triangles");
            picture
        });
        crate::assert_same(&culled, &direct, camera.pose());
    }
    assert!(sums[0] * 5 < sums[1], "{sums:?}");
}

#[test]
fn a_frame_on_a_known_path_allocates_nothing() {
    let (world, mut studio) = (maze(12), Studio::new(160, 90));
    let (atmosphere, path) = (world.atmosphere_at(DVec3::ZERO), Vec::from_iter(path(Rng::with_seed(1), 60.0, 12)));
    for prefers_whole_chunks in [Some(false), Some(true)] {
        let mut lap = || {
            for camera in &path {
                let view = View {
                    settings: RenderSettings { prefers_whole_chunks, ..RenderSettings::default() },
                    ..View::new(*camera, &atmosphere)
                };
                studio.renderer.draw(&world, &view, studio.target.canvas()).unwrap();
                studio.headless.gpu().finish();
            }
        };
        (0..3).for_each(|_| lap());
        assert_eq!(allocation_counter::measure(lap).count_total, 0);
    }
}

#[test]
fn the_hidden_faces_of_overlapping_brushes_are_left_out_and_no_pixel_changes() {
    let mut studio = Studio::new(320, 180);
    for mut random in seeds(3) {
        let mut text = format!("{CLEAR_AIR}light directional 3 5 9 255 255 255 1\n");
        for _ in 0..60 {
            let ([x, y, z], turn) = (point_within(&mut random, 6.0).round().to_array(), pick(&mut random, &[0, 0, 33]));
            let [width, height, depth] = [(); 3].map(|()| random.u32(1..9));
            _ = writeln!(text, "add box {x} {y} {z} {width} {height} {depth} {turn} uv=world");
        }
        let world = coarsely_lit(World::from_text(&text).unwrap());
        for pane in 0..6 {
            let eye = point_within(&mut random, 1.0).normalize() * 20.0;
            let camera = Camera::perspective(looking_at(eye, DVec3::ZERO), 70.0);
            let [culled, all] = [&[][..], &[System::Spans]].map(Switches::all_but).map(|switches| {
                let picture = studio.shoot_with(&world, camera, |view, _| View { pane, switches, ..view });
                (picture, counter("draw.faces"))
            });
            assert!(ozone_tests::difference(&culled.0, &all.0) < 0.0001, "from {}", camera.pose());
            assert!(culled.1 < all.1 || !studio.headless.gpu().is_software(), "{} of {} faces", culled.1, all.1);
        }
    }
}

#[test]
fn fog_is_left_out_or_found_at_vertices_where_that_changes_no_pixel() {
    let boxes =
        String::from_iter((0..60).map(|at| format!("add box {} {} 0 3 3 3\n", 6 + at / 6 * 5, at % 6 * 5 - 12)));
    let (mut studio, camera) = (Studio::new(320, 180), crate::camera("0,0,9,90,-20"));
    let world = coarsely_lit(World::from_text(&format!("light directional 3 5 9 255 255 255 1\n{boxes}")).unwrap());
    let mut atmosphere = world.atmosphere_at(DVec3::ZERO);
    // The camera stays, so this also shows that no list outlasts a change of fog.
    for (start, density, calls) in [(30.0, 1.0, 2), (1.0, 1.0, 1), (1.0, 0.015, 2), (20.0, 0.015, 3)] {
        atmosphere.fog.start = start;
        atmosphere.fog.end = start + 5.0;
        atmosphere.fog.density = density;
        let [lean, full] = [(0, &[][..]), (1, &[System::Lean])].map(|(pane, off)| {
            let (switches, settings) = (Switches::all_but(off), RenderSettings::period());
            let view = View { pane, switches, settings, ..View::new(camera, &atmosphere) };
            (studio.shoot_with(&world, camera, |_, _| view), counter("draw.calls"))
        });
        crate::assert_same(&lean.0, &full.0, start);
        assert_eq!(lean.1, calls);
    }
}

#[test]
fn each_surface_shows_every_flash_that_reaches_it() {
    let (world, mut studio) = (maze(8), Studio::new(160, 90));
    for mut random in seeds(12) {
        let camera = path(random.fork(), 35.0, 1).next().unwrap();
        let flashes = Vec::from_iter((0..random.usize(1..9)).map(|_| {
            let position = camera.eye + camera.forward() * 12.0 + point_within(&mut random, 12.0);
            Light::point(position, Vec3::splat(2.0), 2.0 + 8.0 * random.f64())
        }));
        let [lean, all] = [&[][..], &[System::Lean]]
            .map(Switches::all_but)
            .map(|switches| studio.shoot_with(&world, camera, |view, _| View { switches, flashes: &flashes, ..view }));
        crate::assert_same(&lean, &all, camera.pose());
    }
}
