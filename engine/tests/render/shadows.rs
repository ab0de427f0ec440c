use std::fmt::Write;

use glam::{DVec2, DVec3, Vec3};
use image::RgbImage;
use ozone_engine::{
    camera::{Camera, Pose},
    diagnostics::{Switches, System},
    document::Edit,
    geometry::Placement,
    render::{RenderSettings, Renderer, View},
    world::{Prop, World, WorldSource},
};

use crate::{CLEAR_AIR, DIRECT_LIGHT, Studio, assert_same, camera, coarsely_lit, counter, point_within};

const GROUND: &str = "add box 0 0 -1 90 2 90\n";
const SUN: &str = "light directional 1 0 1 255 255 255 1 size=0\n";
const ABOVE: &str = "0,0,9,0,-90";

fn world(text: &str) -> World {
    World::from_text(&format!("{CLEAR_AIR}{DIRECT_LIGHT}{GROUND}{text}")).unwrap()
}

impl Studio {
    fn shadowed(&mut self, world: &World, camera: Camera, movers: &[Prop], off: &[System]) -> RgbImage {
        let (settings, switches) =
            (RenderSettings { has_post_fx: false, ..RenderSettings::default() }, Switches::all_but(off));
        self.shoot_with(world, camera, |view, _| View { settings, switches, movers, ..view })
    }

    /// The share of the picture that the shadows of `light` darken.
    fn shade(&mut self, light: &str, things: &str, pose: &str) -> f64 {
        let [plain, shadowed] = ["shadow=0", ""]
            .map(|key| self.shadowed(&world(&format!("{} {key}\n{things}", light.trim_end())), camera(pose), &[], &[]));
        ozone_tests::difference(&plain, &shadowed)
    }
}

#[test]
fn the_suns_shadow_falls_sharply_where_rays_say_and_lets_nothing_through() {
    let (sun, toward_sun) = ("light directional 3 2 4 255 255 255 1", DVec3::new(3.0, 2.0, 4.0));
    let (mut studio, camera) = (Studio::new(128, 128), camera(ABOVE));
    let worlds = ["shadow=0", ""].map(|key| world(&format!("add box 0 0 1 2 2 3 25 {key}\n{sun}")));
    let [plain, shadowed] = worlds.each_ref().map(|world| studio.shadowed(world, camera, &[], &[]));
    let block = worlds[1].brushes().last().unwrap().whole().faces();
    let meets_block = |from: DVec3, along: DVec3| block.iter().any(|face| face.polygon.ray_hit(from, along).is_some());
    let mut dark = 0;
    for (x, y, pixel) in shadowed.enumerate_pixels() {
        let screen = (DVec2::new(x.into(), y.into()) - 63.5) / DVec2::new(64.0, -64.0);
        let ray = camera.unproject(1.0, screen, 1.0) - camera.eye;
        let ground = camera.eye - ray * camera.eye.z / ray.z;
        let around = [DVec3::X, DVec3::Y, DVec3::NEG_X, DVec3::NEG_Y].map(|side| ground + side * 0.2);
        let left = f64::from(pixel[0]) / f64::from(plain[(x, y)][0]);
        match around.iter().filter(|at| meets_block(**at, toward_sun)).count() {
            _ if meets_block(camera.eye, ray) => {}
            0 => assert!(left > 0.99, "{ground} is dark: {left}"),
            4 => {
                assert_eq!(left, 0.0, "at {ground}");
                dark += 1;
            }
            _ => {}
        }
    }
    assert!(dark > 100);
}

#[test]
fn a_creatures_shadow_is_its_outline_as_the_sun_sees_it() {
    const SIDE: u32 = 256;
    let mut studio = Studio::new(SIDE, SIDE);
    let (ground, nothing) = (world(SUN), World::from_text("").unwrap());
    let model = ground.assets().model("GameData/Models/Npc/Trooper.glb").asset;
    let movers = [Prop::new(model, None, Placement::new(DVec3::new(9.0, 0.0, 7.5), 40.0, 0.0, 0.0), 1.0)];
    let above = Camera::perspective("0,0,5,0,-90".parse().unwrap(), 90.0);
    let [lit, shaded] = [&[][..], &movers].map(|movers| studio.shadowed(&ground, above, movers, &[System::Lod]));
    let dark = lit.pixels().zip(shaded.pixels()).filter(|(lit, shaded)| shaded[0] < lit[0] / 4 * 3).count();

    let from_the_sun = Camera::orthographic("9,0,9,270,-45".parse().unwrap(), 10.0, 50.0);
    let seen =
        studio.shoot_with(&nothing, from_the_sun, |view, _| View { movers: &movers, background: Vec3::Y, ..view });
    let covered = seen.pixels().filter(|pixel| pixel.0 != [0, 255, 0]).count();
    // Both pictures are 10 units wide, and the ground lies at 45 degrees to the light.
    let share = dark as f64 / (covered as f64 * std::f64::consts::SQRT_2);
    assert!(covered > 500 && (share - 1.0).abs() < 0.03, "{dark} are dark, and {covered} covered");
}

#[test]
fn no_surface_shadows_itself_at_any_slant_or_distance() {
    let mut studio = Studio::new(160, 120);
    for light in
        ["directional 9 4 1 255 255 255 4", "directional 1 2 9 255 255 255 1", "point 9 3 1.5 255 255 255 9 90"]
    {
        for pose in ["0,0,2,80,-12", "0,0,60,200,-20"] {
            let shade = studio.shade(&format!("light {light}"), "add box 0 0 -1 1500 2 1500", pose);
            assert_eq!(shade, 0.0, "{light} from {pose}");
        }
    }
}

#[test]
fn what_casts_is_what_is_opaque_however_far_away() {
    let mut studio = Studio::new(48, 48);
    let mut under_roof = |keys: &str| studio.shade(SUN, &format!("add box 600 0 600 30 1 30 {keys}"), ABOVE);
    assert_eq!([under_roof(""), under_roof("flags=2048")], [1.0; 2]);
    // From here, its bars are as far apart as the texels.
    let under_grate = under_roof("uv=world tex=GameData/Tex/Base/grate.png");
    assert!((0.1..0.95).contains(&under_grate), "{under_grate}");
    for keys in ["flags=8", "flags=16", "flags=32", "flags=128", "flags=32768", "shadow=0"] {
        assert_eq!(under_roof(keys), 0.0, "{keys}");
    }
    assert_eq!(studio.shade("light point 0 0 12 255 255 255 3 40", "add box 0 0 12", ABOVE), 0.0, "in its fitting");
}

#[test]
fn scrolled_cascades_match_whole_ones_and_draw_a_sliver_of_their_texels() {
    let (world, mut studio) = (coarsely_lit(WorldSource::default().open().unwrap()), Studio::new(240, 135));
    let (mut scrolls, mut texels) = (0, 0);
    let at = |step: i32| {
        Camera::perspective(
            Pose {
                eye: DVec3::new(20.0, 22.0, 9.0) - DVec3::new(0.37, 0.21, 0.05) * f64::from(step),
                yaw: 320.0,
                pitch: -25.0,
            },
            70.0,
        )
    };
    studio.shadowed(&world, at(0), &[], &[]);
    for step in 1..=60 {
        let scrolled = studio.shadowed(&world, at(step), &[], &[]);
        (scrolls, texels) = (scrolls + counter("shadow.scrolled"), texels + counter("shadow.texels"));
        if step % 20 == 0 {
            assert_same(&scrolled, &studio.shadowed(&world, at(step), &[], &[System::Scroll]), step);
        }
    }
    assert!(scrolls > 30 && texels / 60 * 20 < counter("shadow.texels"), "{scrolls} scrolls drew {texels} texels");
}

#[test]
fn maps_are_redrawn_only_where_something_changes() {
    let mut text = format!("{SUN}light point 4 0 5 255 255 255 2 15\nadd box 1 1 2\n");
    (1..4).for_each(|at| _ = writeln!(text, "add box {} 0 1", at * 500));
    let (mut world, mut studio, camera) = (world(&text), Studio::new(96, 96), camera(ABOVE));
    let pine = world.assets().model("GameData/Models/pine.obj").asset;
    let tree = |y| [Prop::new(pine.clone(), None, Placement::new(DVec3::new(0.0, y, 0.0), 0.0, 0.0, 0.0), 0.3)];
    let empty = studio.shadowed(&world, camera, &[], &[]);
    studio.shadowed(&world, camera, &[], &[]);
    assert_eq!(["shadow.texels", "draw.shadow"].map(counter), [0, 0]);

    for y in [-3.0, 3.0] {
        let [with, without] = [&[][..], &[System::Shadows]].map(|off| studio.shadowed(&world, camera, &tree(y), off));
        let bare = studio.shadowed(&world, camera, &[], &[System::Shadows]);
        assert!(ozone_tests::difference(&with, &empty) > ozone_tests::difference(&without, &bare) + 0.005);
    }
    studio.shadowed(&world, camera, &[], &[]);
    for y in [-3.0, 3.0] {
        studio.shadowed(&world, camera, &tree(y), &[]);
        assert!(counter("shadow.texels") == 0 && counter("draw.shadow") > 0, "what stands still is not drawn again");
    }
    assert_eq!(studio.shadowed(&world, camera, &[], &[]), empty, "it leaves no trail");

    let [near, far] = [5, 8].map(|at| world.document().lines()[at].id());
    world.apply(Edit::default().replace(far, "add box 1501 0 1").clone());
    studio.shadowed(&world, camera, &[], &[]);
    assert_eq!(counter("shadow.texels"), 0);
    world.apply(Edit::default().replace(near, "add box -1 -2 2").clone());
    let edited = studio.shadowed(&world, camera, &[], &[]);
    studio.renderer = Renderer::new(studio.headless.gpu()).unwrap();
    assert_same(&edited, &studio.shadowed(&world, camera, &[], &[]), "after an edit");
}

#[test]
fn only_what_the_sun_reaches_reads_its_shadow_maps() {
    let hall = "add box 300 0 5 30 10 30\nsub box 300 0 5 28 8 28\nlight point 300 0 5 255 255 255 1 30\n";
    let (world, mut studio) = (world(&format!("{SUN}{hall}add box 0 0 2 4 4 4")), Studio::new(160, 90));
    studio.shadowed(&world, camera("295,0,4,90,0"), &[], &[]);
    assert_eq!((counter("draw.sunlit"), counter("draw.shadow")), (0, 0));

    let outside = camera("-9,7,5,50,-20");
    let lean = studio.shadowed(&world, outside, &[], &[]);
    assert_eq!((counter("draw.sunlit"), counter("draw.calls")), (1, 2));
    assert_same(&lean, &studio.shadowed(&world, outside, &[], &[System::Lean]), "with one shader for all");
}

#[test]
fn a_moving_thing_out_of_view_casts_its_shadow_into_every_cascade_that_has_movers() {
    let (world, mut studio) = (world(&format!("{SUN}add box 0 60 -1 90 2 90")), Studio::new(320, 180));
    let model = world.assets().model("GameData/Models/pine.obj").asset;
    for distance in [6.0, 11.0, 20.0, 34.0, 50.0] {
        // The sun is at 45 degrees, so this is far up and to the side of its shadow.
        let place = Placement::new(DVec3::new(60.0, distance, 60.0), 0.0, 0.0, 0.0);
        let movers = [Prop::new(model.clone(), None, place, 1.0)];
        let camera = camera("0,0,5,180,-20");
        assert!(!camera.frustum(16.0 / 9.0).may_see(&movers[0].bounds()));
        let [without, with] = [&[][..], &movers].map(|movers| studio.shadowed(&world, camera, movers, &[]));
        assert!(ozone_tests::difference(&without, &with) > 0.0005, "at {distance}");
    }
}

#[test]
fn a_mover_at_rest_is_not_drawn_again_and_none_leaves_a_trail() {
    let (world, mut studio) = (world(SUN), Studio::new(128, 128));
    let pine = world.assets().model("GameData/Models/pine.obj").asset;
    let tree = |at: DVec3| Prop::new(pine.clone(), None, Placement::new(at.with_z(0.0), 0.0, 0.0, 0.0), 0.3);
    let mut random = fastrand::Rng::with_seed(1);
    let mut trees = Vec::from_iter((0..8).map(|_| tree(point_within(&mut random, 16.0))));
    let mut afresh = Renderer::new(studio.headless.gpu()).unwrap();
    for step in 0..12 {
        // Some move, one may go, and the cascades scroll.
        for _ in 0..random.usize(0..3) {
            let at = random.usize(..trees.len());
            trees[at] = tree(point_within(&mut random, 16.0));
        }
        let shown = &trees[random.usize(0..2)..];
        let camera = camera(&format!("{},0,30,0,-90", f64::from(step) * 0.4));
        let kept = studio.shadowed(&world, camera, shown, &[]);
        std::mem::swap(&mut studio.renderer, &mut afresh);
        assert_same(&kept, &studio.shadowed(&world, camera, shown, &[System::Scroll]), step);
        std::mem::swap(&mut studio.renderer, &mut afresh);
    }
    let calls = [(); 3].map(|()| {
        studio.shadowed(&world, camera(ABOVE), &trees, &[]);
        counter("draw.shadow")
    });
    assert!(calls[0] > 0 && calls[2] == 0, "{calls:?}");
}
