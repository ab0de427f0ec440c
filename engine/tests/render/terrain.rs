use std::fmt::Write;

use glam::{DVec2, DVec3, UVec2};
use image::{RgbImage, Rgba, RgbaImage};
use ozone_engine::{
    camera::Camera,
    diagnostics::{Switches, System},
    document::Edit,
    render::View,
    world::{Flags, PatchSample, TerrainPatch, World, grid},
};

use crate::{
    CLEAR_AIR, DIRECT, DIRECT_LIGHT, Studio, assert_same, camera, coarsely_lit, counter, detail::DetailShots,
    inputs::seeds, point_within, random_pose, site::Site,
};

const SUN: &str = "light directional 3 5 9 255 255 255 1\n";

/// Hills with rough and even parts, 400 units wide and up to 60 high.
fn hills(site: &Site, width: u32, height: u32, more: &str) -> World {
    let grey = |x: u32, y: u32| {
        let DVec2 { x, y } = DVec2::new(x.into(), y.into()) / DVec2::new(width.into(), height.into()) * 200.0;
        let rough = (x / 2.1).sin() * (y / 1.7).sin() * 6.0 * (x / 31.0).sin().max(0.0);
        let grey = (100.0 + (x / 13.0).sin() * (y / 17.0).cos() * 140.0 + rough) as u8;
        Rgba([grey, grey, grey, 255])
    };
    site.picture("hills.png", &RgbaImage::from_fn(width, height, grey));
    let terrain = "heightmap GameData/hills.png GameData/Tex/Base/grass.png 0 0 0 1 400 60 400\n";
    coarsely_lit(site.open(&format!("{CLEAR_AIR}{SUN}{terrain}{more}")))
}

fn above_ground(world: &World, point: DVec3, by: f64) -> DVec3 {
    point.with_z(world.entity_lists().terrains[0].1.height_at(point.truncate()).unwrap_or(0.0) + by)
}

#[test]
fn far_terrain_of_any_size_has_fewer_triangles_and_no_cracks() {
    let mut studio = Studio::new(320, 180);
    for (mut random, (width, height)) in
        seeds(4).zip([(257, 257), (256, 200), (162, 227), (300, 35)].into_iter().cycle())
    {
        let site = Site::new();
        let world = hills(&site, width, height, "");
        let eye = above_ground(&world, point_within(&mut random, 150.0), 2.0);
        let around = random_pose(&mut random, eye);
        let views = [Camera::perspective(ozone_engine::camera::Pose { pitch: 0.0, ..around }, 60.0)];
        for camera in views.into_iter().chain(["-190,-7,90,93,-30", "3,5,160,20,-89"].map(camera)) {
            let shots = DetailShots::take(&mut studio, &world, camera, &[], "lod.tiles");
            assert!(camera.eye == eye || shots.counted > 0 && shots.share < 2.0 / 3.0, "{width}: {}", shots.share);
            assert_eq!(shots.gaps(2), 0, "{width} by {height} from {}", camera.pose());
        }
    }
}

#[test]
fn a_ridge_keeps_its_line_where_cells_are_long_and_twisted() {
    let (site, mut studio) = (Site::new(), Studio::new(320, 180));
    let camera = Camera::perspective("-142.225,134.972,2,205.828,0".parse().unwrap(), 60.0);
    let shots = DetailShots::take(&mut studio, &hills(&site, 300, 35, ""), camera, &[], "lod.tiles");
    assert!(shots.counted > 0);
    assert_eq!(shots.gaps(2), 0);
}

#[test]
fn the_bed_of_an_opaque_lake_is_left_out_and_no_pixel_changes() {
    let (site, mut studio) = (Site::new(), Studio::new(320, 180));
    let world = hills(&site, 65, 65, "add box 0 0 35 390 0.1 390 uv=world\n");
    for (pane, pose) in ["3,5,160,20,-70", "-190,-7,90,93,-30", "40,150,70,340,-20"].into_iter().enumerate() {
        let [culled, all] = [&[][..], &[System::Spans]].map(Switches::all_but).map(|switches| {
            let picture = studio.shoot_with(&world, camera(pose), |view, _| View { pane, switches, ..view });
            (picture, counter("draw.triangles"))
        });
        assert!(ozone_tests::difference(&culled.0, &all.0) < 0.0001, "from {pose}");
        assert!(culled.1 * 3 < all.1 * 2 || !studio.headless.gpu().is_software(), "{} of {}", culled.1, all.1);
    }
}

#[test]
fn hills_hide_what_lies_behind_them_and_nothing_that_shows() {
    let (site, mut things, mut studio) = (Site::new(), String::new(), Studio::new(320, 180));
    for at in 0..200 {
        let (x, y, z) = (at / 14 * 30 - 210, at % 14 * 30 - 200, at % 5 * 12);
        _ = writeln!(things, "add box {x} {y} {z} 4 9 4\nMesh.Static GameData/Models/pine.obj {} {y} {z} 0", x + 9);
    }
    let world = hills(&site, 130, 97, &things);
    let mut drawn = [[0; 3]; 2];
    for (mut random, height) in seeds(24).zip([2.0, 0.05, 2.0, 25.0, 2.0, -3.0].into_iter().cycle()) {
        // Some are underground, and some beyond the edge.
        let eye = above_ground(&world, point_within(&mut random, 215.0), height);
        let camera = Camera::perspective(random_pose(&mut random, eye), 90.0);
        let [culled, all] = [(0, &[System::Lod][..]), (1, &[System::Lod, System::Occlusion])].map(|(at, off)| {
            let picture = studio.shoot_without(&world, camera, off);
            let counts = ["props.drawn", "brush.total", "draw.triangles"].map(counter);
            drawn[at] = [0, 1, 2].map(|kind| drawn[at][kind] + counts[kind]);
            picture
        });
        assert!(ozone_tests::difference(&culled, &all) < 0.0001, "from {}", camera.pose());
    }
    assert!((0..3).all(|kind| drawn[0][kind] * 4 < drawn[1][kind] * 3), "{drawn:?}");
}

/// Two heightmaps, one red and one green, that run through each other.
fn layers(site: &Site) -> World {
    let mut text = format!("{CLEAR_AIR}{SUN}");
    for (name, size, sign, colour) in [("a", 129, 1.0, [255, 0, 0, 255]), ("b", 100, -1.0, [0, 255, 0, 255])] {
        let grey = |x: u32, y: u32| {
            let DVec2 { x, y } = DVec2::new(x.into(), y.into()) / f64::from(size - 1);
            let grey = (128.0 + 90.0 * (5.0 * x).sin() + sign * 9.0 * (19.0 * x).sin() * (14.0 * y).cos()) as u8;
            Rgba([grey, grey, grey, 255])
        };
        site.picture(&format!("{name}.png"), &RgbaImage::from_fn(size, size, grey));
        site.picture(&format!("{name}_colour.png"), &RgbaImage::from_pixel(4, 4, Rgba(colour)));
        _ = writeln!(text, "heightmap GameData/{name}.png GameData/{name}_colour.png 0 0 0 1 200 20 200");
    }
    coarsely_lit(site.open(&text))
}

#[test]
fn the_line_where_two_heightmaps_cross_stays_in_its_place() {
    let (site, mut studio) = (Site::new(), Studio::new(320, 180));
    let shots = DetailShots::take(&mut studio, &layers(&site), camera("-80,3,110,90,-55"), &[], "lod.tiles");
    assert!(shots.counted > 0);
    assert_eq!(shots.strays(2, |[red, green, _]| green > red), 0);
    assert_eq!(shots.gaps(2), 0);
}

#[test]
fn what_one_heightmap_buries_of_another_is_left_out_while_the_eye_is_above_it() {
    let site = Site::new();
    for (name, size, phase) in [("a.png", 70, 0.0), ("b.png", 45, 2.0)] {
        let wave = |at: u32| (f64::from(at) / f64::from(size) * 9.0 + phase).sin();
        site.picture(
            name,
            &RgbaImage::from_fn(size, size, |x, y| Rgba([(128.0 + 60.0 * (wave(x) + wave(y))) as u8; 4])),
        );
    }
    let map =
        |name, texture| format!("heightmap GameData/{name}.png GameData/Tex/Base/{texture}.png 0 0 0 1 100 9 100\n");
    let (world, mut studio) =
        (site.open(&(SUN.to_owned() + &map("a", "grass") + &map("b", "rock"))), Studio::new(320, 180));
    // From above, from beyond the edges, and from between the two.
    for (pose, saves) in [("-45,3,14,90,-20", true), ("-70,3,4,90,0", false), ("-33,-33,5,135,0", false)] {
        let [(few, picture), (all, reference)] =
            [&[System::Lod, System::Occlusion][..], &[System::Lod, System::Occlusion, System::Buried]].map(|off| {
                let picture = studio.shoot_without(&world, camera(pose), off);
                (counter("draw.triangles"), picture)
            });
        assert!(!saves || few * 3 < all * 2, "{few} of {all}");
        assert_same(&picture, &reference, pose);
        assert_same(&picture, &studio.shoot_without(&world, camera(pose), DIRECT), pose);
    }
}

/// Light is traced through an opaque heightmap by its heights, and through one with holes by its triangles.
#[test]
fn hills_cast_the_shadows_that_their_triangles_do() {
    let (site, mut studio) = (Site::new(), Studio::new(320, 180));
    let mut random = fastrand::Rng::with_seed(1);
    site.picture("rough.png", &RgbaImage::from_fn(39, 22, |_, _| Rgba([random.u8(..), 0, 0, 255])));
    let [by_heights, by_triangles, shadowless] = [(255, ""), (0, ""), (255, "shadow=0")].map(|(alpha, keys)| {
        // The ground is too small to reach the texel that may be a hole.
        let texel = |x, y| Rgba([200, 200, 200, if (x, y) == (2, 2) { alpha } else { 255 }]);
        site.picture("grey.png", &RgbaImage::from_fn(4, 4, texel));
        let world = site.open(&format!(
            "{CLEAR_AIR}{DIRECT_LIGHT}light directional 9 4 3 255 255 255 1 {keys}
            light point -5 0 5 255 200 100 2 30 {keys}
            heightmap GameData/rough.png GameData/grey.png 0 0 0 20 2 0.4 1.5"
        ));
        studio.shoot_without(&world, camera("0,0,30,0,-89"), &[System::Lod])
    });
    assert_same(&by_heights, &by_triangles, "shadows");
    assert!(ozone_tests::difference(&by_heights, &shadowless) > 0.1);
}

/// The line of a patch whose samples are a function of the vertex.
fn patch(place: UVec2, sample: impl Fn(DVec2) -> PatchSample) -> String {
    let mut patch = TerrainPatch::blank("a", place);
    grid(place * 32, (place + 1) * 32).for_each(|at| *patch.sample_mut(at) = sample(at.as_dvec2()));
    patch.to_string()
}

/// A red plain of 96 by 96 cells that can be painted green and blue, with images of three sizes.
fn plain(site: &Site, more: &str) -> World {
    for (name, side, colour) in [("r", 4, [255, 0, 0, 255]), ("g", 10, [0, 255, 0, 255]), ("b", 7, [0, 0, 255, 255])] {
        site.picture(&format!("{name}.png"), &RgbaImage::from_pixel(side, side, Rgba(colour)));
    }
    let terrain = "heightmap \"\" r.png 48 48 0 1 96 20 96 cells=96 edits=a texture2=g.png texture4=b.png";
    site.open(&format!("{CLEAR_AIR}levelinfo texel=2\n{SUN}{terrain}\n{more}"))
}

#[test]
fn each_texture_shows_where_it_is_painted_and_two_mix_between() {
    let (site, mut studio) = (Site::new(), Studio::new(180, 180));
    let paint = |at: DVec2| match at.x {
        ..42.0 => [255, 0, 0],
        ..54.0 => [128, 0, 127],
        _ => [0, 0, 255],
    };
    let world = plain(&site, &patch(UVec2::ONE, |at| PatchSample { paint: paint(at), ..Default::default() }));
    let colours =
        [(20, [true, false, false]), (36, [false, true, false]), (48, [false, true, true]), (60, [false, false, true])];
    for (x, channels) in colours {
        let view = camera(&format!("{x},48,30,0,-89"));
        let picture = studio.shoot_without(&world, view, &[System::Lod]);
        assert_eq!(picture[(90, 90)].0.map(|channel| channel > 40), channels, "at {x}");
        assert_same(&picture, &studio.shoot_without(&world, view, DIRECT), x);
    }
}

#[test]
fn a_hole_shows_and_lights_what_is_under_the_ground_from_any_distance() {
    let (site, mut studio) = (Site::new(), Studio::new(320, 180));
    let is_hole = |at: DVec2| at.distance(DVec2::splat(40.0)) < 7.0;
    let hole = patch(UVec2::ONE, |at| PatchSample { is_hole: is_hole(at), ..Default::default() });
    // The far crate is seen through the hole, under ground that would otherwise hide it.
    let cave =
        format!("add box 40 40 -5 16 1 16 tex=g.png\nadd box 80 40 -9 4 6 4 tex=b.png flags={}", Flags::UNLIT.bits());
    let [cut, whole] = [&hole, ""].map(|hole| plain(&site, &format!("{hole}\n{cave}")));
    let showing = |picture: &RgbImage, channel: usize| {
        picture.pixels().filter(|pixel| pixel[channel] > 100 && pixel[0] < 30).count()
    };
    for (pose, channel) in [("40,40,150,0,-89", 1), ("20,40,4,90,-12", 2)] {
        assert!(showing(&studio.shoot(&cut, camera(pose)), channel) > 20, "{pose}");
        assert_eq!(showing(&studio.shoot(&whole, camera(pose)), channel), 0, "{pose}");
    }
}

#[test]
fn a_terrain_that_is_edited_patch_by_patch_looks_like_one_that_is_loaded() {
    let (site, mut studio) = (Site::new(), Studio::new(240, 135));
    let mut world = plain(&site, "heightmap \"\" g.png 48 48 2 1 40 1 40 cells=9\nadd box 60 60 3 3 6 3");
    let (view, mut random) = (camera("10,20,22,120,-28"), fastrand::Rng::with_seed(3));
    for _ in 0..5 {
        studio.shoot(&world, view);
        let (wave, height) = (4.0 + 5.0 * random.f64(), 30_000.0 * random.f64());
        let sample = |at: DVec2| {
            let swell = (at.x / wave).sin() * (at.y / wave).cos();
            PatchSample { offset: (swell * height) as i32, paint: [0, 0, (swell * 400.0) as u8], is_hole: swell < -0.9 }
        };
        let mut edit = Edit::default();
        edit.insert(None, &patch(UVec2::new(random.u32(..3), random.u32(..3)), sample));
        world.apply(edit);
    }
    let loaded = World::new(world.file().to_path_buf(), world.document().clone(), world.assets().clone());
    assert_same(&studio.shoot(&world, view), &Studio::new(240, 135).shoot(&loaded, view), "edited");
}
