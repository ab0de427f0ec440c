use std::fmt::Write;

use glam::{DVec3, Vec3};
use ozone_engine::{
    camera::Camera,
    diagnostics::{Switches, System},
    render::{RenderSettings, Renderer, View},
    world::World,
};

use crate::{
    CLEAR_AIR, DIRECT, Studio, all_worlds, assert_same, camera, coarsely_lit, counter,
    inputs::{pick, random_edit, seeds},
    looking_at,
    oracle::{LAYOUTS, MIDDLE, Scene, Solid},
    places_in, point_within, random_pose,
};

pub fn dressed(random: &mut fastrand::Rng, line: &str) -> String {
    let texture = pick(random, &["brick", "stone", "metal", "grate"]);
    let keys = ["", "", "", "uv=world", "flags=128 alpha=0.6", "flags=1024", "facepy_flags=32", "flags=2048"];
    format!("{line} uvScaleU=0.13 uvScaleV=0.13 tex=GameData/Tex/Base/{texture}.png {}", pick(random, &keys))
}

fn lamp(random: &mut fastrand::Rng) -> String {
    let (DVec3 { x, y, z }, radius) = (MIDDLE + point_within(random, 8.0), pick(random, &[0, 3, 6, 9, 30]));
    match random.u8(..6) {
        0 => format!("light spot {x} {y} {z} -12 -12 -12 255 200 100 1 {radius} 0.9 0.7"),
        1 => format!("light directional {} {} {} 60 60 90 0.5", x + 12.0, y + 12.0, z + 12.0),
        _ => format!("light point {x} {y} {z} {} {} 200 0.6 {radius} {}", random.u8(..), random.u8(..), random.u8(..5)),
    }
}

#[test]
fn bundled_and_real_worlds_look_the_same_batched_direct_and_unculled() {
    let mut studio = Studio::new(320, 180);
    for world in all_worlds() {
        let places = places_in(&world);
        for mut random in seeds(5) {
            let eye = pick(&mut random, &places) + point_within(&mut random, 1.0);
            // Underground, heightmaps may lie exactly in one another, and then no picture is the right one.
            let ground =
                world.entity_lists().terrains.iter().filter_map(|(_, terrain)| terrain.height_at(eye.truncate()));
            let is_layered = world.entity_lists().terrains.len() > 1;
            let eye = eye.with_z(ground.filter(|_| is_layered).fold(eye.z, |z, ground| z.max(ground + 1.0)));
            let pose = random_pose(&mut random, eye);
            let camera = Camera::perspective(pose, pick(&mut random, &[40.0, 60.0, 110.0]));
            let what = format!("{} from {pose}", world.file().display());
            let fast = studio.shoot_without(&world, camera, &[System::Lod]);
            assert_same(&fast, &studio.shoot_without(&world, camera, &[System::Lod, System::Cull]), &what);
            assert_same(&fast, &studio.shoot_without(&world, camera, DIRECT), &what);
            let unlean = studio.shoot_without(&world, camera, &[System::Lod, System::Lean, System::Multidraw]);
            assert_same(&fast, &unlean, &what);
            let settings = RenderSettings { prefers_whole_chunks: Some(true), ..RenderSettings::period() };
            let switches = Switches::all_but(&[System::Lod]);
            assert_same(
                &fast,
                &studio.shoot_with(&world, camera, |view, _| View { settings, switches, ..view }),
                &what,
            );
        }
    }
}

#[test]
fn bundled_and_real_worlds_look_the_same_as_a_gpu_draws_them_and_direct() {
    let plain = RenderSettings { prefers_prepass: Some(false), ..RenderSettings::default() };
    let on_a_gpu = RenderSettings { prefers_whole_chunks: Some(true), prefers_prepass: Some(true), ..plain };
    let mut studio = Studio::new(320, 180);
    for world in all_worlds() {
        let camera = Camera::perspective(ozone_engine::sim::start_of(&world), 60.0);
        let [fast, direct] = [(on_a_gpu, &[System::Lod][..]), (plain, DIRECT)].map(|(settings, off)| {
            studio.shoot_with(&world, camera, |view, _| View { settings, switches: Switches::all_but(off), ..view })
        });
        assert_same(&fast, &direct, world.file().display());
    }
}

#[test]
fn random_carved_scenes_look_the_same_batched_and_direct_from_outside_and_within() {
    let mut studio = Studio::new(320, 240);
    for mut random in seeds(24) {
        let layout = pick(&mut random, &LAYOUTS);
        let mut lines: Vec<String> =
            Scene::random(&mut random, layout).0.iter().map(|s| dressed(&mut random, &s.line())).collect();
        // On the grid, the back of a two-sided face can lie in another face, and then no picture is the right one.
        if lines.iter().any(|line| !line[..line.find("uvScaleU").unwrap()].contains('.')) {
            lines.iter_mut().for_each(|line| *line = line.replace("flags=1024", ""));
        }
        lines.extend((0..random.usize(..14)).map(|_| lamp(&mut random)));
        let world = World::from_text(&lines.join("\n")).unwrap();
        for reach in [2.0, 6.0, 12.0] {
            let pose = looking_at(MIDDLE + point_within(&mut random, reach), MIDDLE);
            let camera = if reach == 6.0 {
                Camera::orthographic(pose, 12.0, pick(&mut random, &[3.0, 50.0]))
            } else {
                Camera::perspective(pose, 70.0)
            };
            let what = format!("{camera:?} in\n{}", lines.join("\n"));
            assert_same(&studio.shoot(&world, camera), &studio.shoot_without(&world, camera, DIRECT), what);
        }
    }
}

#[test]
fn dropping_buried_faces_and_merging_tiles_save_triangles_and_change_no_pixel() {
    let mut text = format!("{CLEAR_AIR}light point 10 10 5 255 255 255 2 30\n");
    for (x, y) in (0..20).flat_map(|x| (0..20).map(move |y| (x, y))) {
        _ = writeln!(text, "add box {x} {y} 0 1 1 1 uv=world tex=GameData/Tex/Base/cobbles.png");
    }
    let (world, camera, mut studio) =
        (World::from_text(&text).unwrap(), camera("-3.1,-2.3,7.2,133,-33"), Studio::new(640, 360));
    let direct = studio.shoot_without(&world, camera, DIRECT);
    let triangles = [&[System::Buried, System::Merge][..], &[System::Merge], &[]].map(|off| {
        assert_same(&studio.shoot_without(&world, camera, off), &direct, format!("without {off:?}"));
        counter("draw.triangles")
    });
    assert!(triangles[1] * 2 < triangles[0] && triangles[2] * 2 < triangles[1], "{triangles:?}");
}

#[test]
fn an_edited_world_is_drawn_as_a_fresh_one_and_reuses_its_arena() {
    let mut studio = Studio::new(160, 120);
    let (mut random, camera) =
        (fastrand::Rng::with_seed(3), Camera::perspective(looking_at(DVec3::splat(-4.0), MIDDLE), 60.0));
    let mut world = World::from_text(&Scene::random(&mut random, LAYOUTS[1]).text()).unwrap();
    let line = |random: &mut fastrand::Rng| match Solid::random(random, LAYOUTS[1]).line() {
        line if line.starts_with("intersect") => lamp(random),
        line => dressed(random, &line),
    };
    for _ in 0..40 {
        world.apply(random_edit(&mut random, world.document(), line));
        studio.shoot(&world, camera);
    }
    let (edited, mut edit) = (studio.shoot(&world, camera), random_edit(&mut random, world.document(), line));
    let sizes: Vec<usize> = (0..200)
        .map(|_| {
            edit = world.apply(std::mem::take(&mut edit)).0.undo;
            studio.renderer.load(&world).unwrap();
            studio.renderer.arena_bytes()
        })
        .collect();
    assert_eq!(sizes[10], sizes[199]);

    studio.renderer = Renderer::new(studio.headless.gpu()).unwrap();
    let fresh = World::from_text(&String::from_utf8(world.document().to_bytes()).unwrap()).unwrap();
    assert_same(&edited, &studio.shoot(&fresh, camera), "after edits");
}

#[test]
fn a_sealed_carved_room_shows_none_of_the_magenta_behind_it() {
    let mut studio = Studio::new(400, 300);
    for mut random in seeds(8) {
        // Two blocks that meet in the room, so that seams between brushes are in sight too.
        let mut text =
            "add box -22 -12 -12 20 40 40\nadd box -2 -11 -12 20 38 42\nsub box -12 -12 -12 11 7 9 17\n".to_owned();
        for _ in 0..12 {
            let layout = pick(&mut random, &LAYOUTS);
            let mut solid = Solid::random(&mut random, layout);
            solid.op = pick(&mut random, &["add", "sub", "sub"]);
            text += &(solid.line() + "\n");
        }
        let world = coarsely_lit(World::from_text(&(text.clone() + "sub sph -12 -12 -12 4.5 9")).unwrap());
        for _ in 0..16 {
            let eye = MIDDLE + point_within(&mut random, 2.0);
            let camera = Camera::perspective(random_pose(&mut random, eye), 100.0);
            let picture =
                studio.shoot_with(&world, camera, |view, _| View { background: Vec3::new(1.0, 0.0, 1.0), ..view });
            assert_eq!(
                picture.pixels().filter(|pixel| pixel.0 == [255, 0, 255]).count(),
                0,
                "{} in\n{text}",
                camera.pose()
            );
        }
    }
}
