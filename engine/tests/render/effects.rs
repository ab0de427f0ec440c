use std::path::Path;

use glam::{DVec3, IVec3, Vec3, Vec4};
use image::RgbImage;
use ozone_engine::{
    diagnostics::{Switches, System},
    geometry::Placement,
    render::{RenderSettings, Sprite, SpriteShape, View},
    world::{Light, Prop, World, WorldSource},
};
use ozone_tests::{difference, read_image};

use crate::{CLEAR_AIR, Studio, assert_same, camera, coarsely_lit, counter};

const YARD: &str = "add box 0 0 -0.5 60 1 60 uv=world tex=GameData/Tex/Base/cobbles.png
add box 14 0 3 1 6 24 uv=world tex=GameData/Tex/Base/brick.png
add cyl 8 -3 4 0.6 0.6 4 12 uv=world tex=GameData/Tex/Base/stone.png
light directional -3 -4 4 255 240 220 0.7
zone sky -99 -99 -99 99 99 99 1 120 130 160 0.004 10 100 200 210 255 0.25
levelinfo 0 8 5 0 10 50 0 GameData/Tex/Base/water.png
";
const AHEAD: &str = "0,0,2.5,90,-3";

impl Studio {
    fn looking(&mut self, world: &World, settings: RenderSettings, seconds: f64) -> RgbImage {
        self.shoot_with(world, camera(AHEAD), |view, _| View { settings, seconds, ..view })
    }
}

fn yard(text: &str) -> World {
    World::from_text(&format!("{YARD}{text}")).unwrap()
}

/// `OZONE_BLESS=1` writes the references anew. Look at them before committing.
#[test]
fn each_effect_matches_its_reference_picture() {
    let (full, mut studio) = (RenderSettings::default(), Studio::new(240, 135));
    let bare = studio.looking(&yard(""), RenderSettings::period(), 0.0);
    let glowing = "add sph 7 2 3 0.8 flags=16384 glow=1,0.5,0.1 glowScale=2.5";
    for (name, text, settings) in [
        ("shadows", "light point 6 -5 3 255 170 90 3 16", full),
        ("bloom", glowing, full),
        ("grading", "", RenderSettings { exposure: 1.6, saturation: 0.3, contrast: 1.2, vignette: 0.8, ..full }),
        (
            "retro",
            "",
            RenderSettings { is_pixelated: true, has_dither: true, has_vertex_snap: true, ..RenderSettings::period() },
        ),
        ("underwater", "zone water -5 -5 0 5 5 5 1", RenderSettings::period()),
        ("crt", "zone crt -5 -5 0 5 5 5 1", RenderSettings::period()),
        ("flare", "light point 7 2 3 255 200 90 1 25 flare=1 corona=1", RenderSettings::period()),
        ("fire", "ParticleEmitter fire 6 1 0 90 1.2 2.5 14 1.2 0.3 dirY=0 dirZ=1 radius=0.3", RenderSettings::period()),
        ("snow", "particles snow 2000 1 240 245 255 0.5 0.2", full),
        ("portal", "add box 13 4 3 1 4 5 flags=32768\nadd box 40 -20 9 9 30 9 flags=8", RenderSettings::period()),
        ("wind", "Mesh.Static GameData/Models/pine.obj 10 3 0 0 0.6 wind=1\nWindZone 0 0 -1 20 9 9 0 1 0 7", full),
    ] {
        let picture = studio.looking(&yard(text), settings, 3.0);
        assert!(difference(&picture, &bare) > 0.01, "{name} changes nothing");
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/render/references/{name}.png"));
        if std::env::var_os("OZONE_BLESS").is_some() {
            picture.save(&file).unwrap();
        }
        // Drivers choose mipmaps and round edges differently, so each is first blurred.
        let [ours, reference] = [picture, read_image(&file)].map(|picture| image::imageops::blur(&picture, 2.0));
        assert!(difference(&ours, &reference) < 0.01, "{name}");
    }
}

#[test]
fn what_is_off_runs_no_pass_and_has_no_target() {
    let world =
        yard("light point 6 -5 3 255 170 90 3 16\nParticleEmitter fire 6 1 0 2000\nsph 7 2 3 flags=16384 glow=2,2,2");
    let full = RenderSettings::default();
    let plain = RenderSettings { has_shadows: false, bloom: 0.0, has_particles: false, ..full };
    for (settings, off, shadows, post, particles, targets) in [
        (full, &[][..], true, 6, 2000, 5),
        (full, &[System::Shadows, System::Postfx, System::Particles], false, 0, 0, 0),
        (plain, &[], false, 0, 0, 0),
        (RenderSettings { exposure: 2.0, ..plain }, &[], false, 1, 0, 1),
        (RenderSettings { exposure: 2.0, bloom: 1.0, has_post_fx: false, ..plain }, &[], false, 0, 0, 0),
        (RenderSettings { exposure: 2.0, ..RenderSettings::period() }, &[], false, 0, 800, 0),
    ] {
        let mut studio = Studio::new(64, 36);
        studio.shoot_with(&world, camera(AHEAD), |view, _| View { settings, switches: Switches::all_but(off), ..view });
        let found = (
            counter("draw.shadow") > 0,
            counter("draw.post"),
            counter("particle.drawn"),
            studio.renderer.target_count(),
        );
        assert_eq!(found, (shadows, post, particles, targets), "{settings:?} without {off:?}");
        assert_eq!(counter("draw.effect") > 0, particles > 0);
    }
}

#[test]
fn depth_first_and_a_warm_up_change_no_pixel_and_after_one_no_shader_is_compiled() {
    let (world, mut studio) = (coarsely_lit(WorldSource::default().open().unwrap()), Studio::new(320, 180));
    let (settings, start) =
        (RenderSettings { prefers_prepass: Some(true), ..RenderSettings::default() }, camera("7,17,2,342"));
    let warmed_up = studio.shoot_with(&world, start, |view, _| View { settings, warms_up_shaders: true, ..view });
    let first = studio.shoot_with(&world, start, |view, _| View { settings, ..view });
    assert!(counter("draw.prepass") == 1 && warmed_up == first);
    let switches = Switches::all_but(&[System::Prepass]);
    assert_same(&first, &studio.shoot_with(&world, start, |view, _| View { settings, switches, ..view }), "without it");
    assert_eq!(counter("draw.prepass"), 0);

    let flashes = [Light::point(start.eye, Vec3::ONE, 90.0)];
    let shape = SpriteShape::Billboard { centre: start.eye + start.forward(), size: 0.2 };
    let sprites = [Sprite { shape, colour: Vec4::ONE, is_additive: true, falloff: 2.0 }];
    for pose in crate::places_in(&world).into_iter().step_by(3).map(|eye| format!("{},{},{},100", eye.x, eye.y, eye.z))
    {
        studio.shoot_with(&world, camera(&pose), |view, _| View {
            settings,
            flashes: &flashes,
            sprites: &sprites,
            ..view
        });
        assert_eq!(counter("uniform.lookup"), 0, "from {pose}");
    }
}

#[test]
fn past_the_pool_far_emitters_thin_out_first_and_unseen_ones_are_culled() {
    let emitter = |x: f64, y: f64, rate: u32, colour: &str| {
        format!("ParticleEmitter dust {x} {y} 2.5 {rate} 2 0 0 0.3 0.3 {colour} {colour} 0 1 lit=0\n")
    };
    let (near, mut studio) = (emitter(4.0, -2.0, 250, "255 0 0"), Studio::new(96, 54));
    let alone =
        studio.looking(&World::from_text(&format!("{CLEAR_AIR}{near}")).unwrap(), RenderSettings::period(), 1.0);
    let text =
        format!("{CLEAR_AIR}{near}{}{}", emitter(90.0, 40.0, 35_000, "0 255 0"), emitter(-50.0, 0.0, 450, "0 0 255"));
    let world = World::from_text(&text).unwrap();
    let crowded = studio.looking(&world, RenderSettings::period(), 1.0);
    assert!(counter("particle.live") == 71_400 && (795..=800).contains(&counter("particle.drawn")));
    assert!(
        crowded.pixels().zip(alone.pixels()).all(|(a, b)| a[0] == b[0]) && crowded.pixels().any(|pixel| pixel[1] > 0)
    );
    studio.looking(&world, RenderSettings::default(), 1.0);
    assert_eq!((counter("particle.drawn"), counter("draw.effect")), (70_500, 1));
}

#[test]
fn particles_stay_within_the_bounds_that_cull_them() {
    let mut studio = Studio::new(96, 96);
    for tail in ["9 40 1 1 gravity=-9 dirZ=1", "3 180 0.5 2 radius=2", "6 5 1 1 gravity=4 yaw=200"] {
        let world = World::from_text(&format!("{CLEAR_AIR}ParticleEmitter a 0 0 0 400 1.5 {tail}")).unwrap();
        let bounds = world.entity_lists().emitters[0].bounds();
        let camera = ozone_engine::camera::Camera::orthographic("0,0,0,90".parse().unwrap(), 96.0, 99.0);
        let picture = studio.shoot_with(&world, camera, |view, _| View { seconds: 5.0, ..view });
        let lit = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 != [0; 3]);
        let places: Vec<DVec3> =
            lit.map(|(x, y, _)| DVec3::new(0.0, f64::from(x) - 47.5, 47.5 - f64::from(y))).collect();
        assert!(places.len() > 8 && places.iter().all(|place| bounds.contains(*place)), "{tail}");
    }
}

#[test]
fn a_flash_lights_as_a_lamp_does_and_what_is_held_is_never_in_a_wall() {
    let mut studio = Studio::new(160, 90);
    // The flash is worked out at each pixel, so the lamp needs fine texels to match it.
    let corner = "add box 8 0 -0.5 16 1 16\nadd box 14 0 3 1 6 16\nlight point 11 5 2 0 0 255 1 9
        zone sky -99 -99 -99 99 99 99 1 120 130 160 0.004 10 100 200 210 255 0.25
        levelinfo bounce=0 occlusion=0 texel=0.25\n";
    let lamp = World::from_text(&format!("{corner}light point 9 1 2 255 0 0 2 12")).unwrap();
    let (lamp, unlit) = (studio.shoot(&lamp, camera(AHEAD)), World::from_text(corner).unwrap());
    let flashes = [Light::point(DVec3::new(9.0, 1.0, 2.0), Vec3::X * 2.0, 12.0)];
    assert_same(
        &lamp,
        &studio.shoot_with(&unlit, camera(AHEAD), |view, _| View { flashes: &flashes, ..view }),
        "a flash",
    );

    let world = yard("add box 1.5 0 2 1 9 9");
    let props = [Prop::new(
        world.assets().model("GameData/Models/pine.obj").asset,
        None,
        Placement::new(DVec3::X * 4.0, 0.0, 0.0, 0.0),
        0.3,
    )];
    let wall = studio.shoot(&world, camera(AHEAD));
    assert_eq!(studio.shoot_with(&world, camera(AHEAD), |view, _| View { movers: &props, ..view }), wall);
    assert!(
        difference(&studio.shoot_with(&world, camera(AHEAD), |view, _| View { held: &props, ..view }), &wall) > 0.01
    );
}

#[test]
fn bloom_spreads_a_glows_hue_around_it_and_changes_nothing_where_nothing_is_bright() {
    let (full, mut studio) =
        (RenderSettings { has_shadows: false, ..RenderSettings::default() }, Studio::new(480, 270));
    let mut with_and_without = |extra: &str| {
        let world = World::from_text(&format!("{CLEAR_AIR}add box 12 0 0 1 60 60 flags=4096\n{extra}")).unwrap();
        [RenderSettings { bloom: 0.0, ..full }, full].map(|settings| studio.looking(&world, settings, 0.0))
    };
    let [without, with] = with_and_without("");
    assert!(with == without && counter("draw.post") == 1);

    let [without, with] = with_and_without("add sph 10 0 2.5 0.6 flags=16384 glow=0,0.2,1 glowScale=3");
    let added = |x, y| IVec3::from(with[(x, y)].0.map(i32::from)) - IVec3::from(without[(x, y)].0.map(i32::from));
    let (_, row, _) = without.enumerate_pixels().max_by_key(|(_, _, pixel)| pixel[2]).unwrap();
    let rim = (0..480).rfind(|x| without[(*x, row - 10)][2] == 255).unwrap();
    let halo = Vec::from_iter((rim + 2..480).map(|x| added(x, row - 10)));
    assert!(halo[0].z > 40 && halo[0].z > 2 * halo[0].x, "{}", halo[0]);
    // Its faint outskirts end with no step at the edge of a square.
    let mut outskirts = halo.windows(2).filter(|pair| pair[0].z < 30);
    assert!(outskirts.all(|pair| (-1..=3).contains(&(pair[0].z - pair[1].z))), "{halo:?}");
    assert_eq!(halo.last(), Some(&IVec3::ZERO));
}

#[test]
fn a_flash_looks_the_same_in_any_place_of_the_list() {
    let (world, mut studio) = (yard(""), Studio::new(160, 90));
    let dark = Light::point(DVec3::new(9.0, 0.0, 2.0), Vec3::ZERO, 9.0);
    let [none, first, second, third, last] = [None, Some(0), Some(1), Some(2), Some(7)].map(|place| {
        let mut flashes = vec![dark; place.unwrap_or(0)];
        flashes.extend(place.map(|_| Light::point(DVec3::new(11.0, 2.0, 1.0), Vec3::new(2.0, 1.0, 0.2), 7.0)));
        studio.shoot_with(&world, camera(AHEAD), |view, _| View { flashes: &flashes, ..view })
    });
    assert!(difference(&none, &first) > 0.03);
    [second, third, last].iter().for_each(|later| assert_same(&first, later, "a later place"));
}

#[test]
fn each_number_of_flashes_lights_as_the_shader_for_all_does() {
    let world = World::from_text(&format!("{CLEAR_AIR}add box 0 0 -1 40 2 40\nlight point 0 0 9 9 9 9 1 30")).unwrap();
    let mut studio = Studio::new(48, 48);
    let flash = |at: u32, colour| Light::point(DVec3::new(f64::from(at) * 2.0 - 5.0, 0.0, 1.0), colour, 4.0);
    let mut shoot = |lit: u32, count: u32| {
        let flashes = Vec::from_iter((0..count).map(|at| flash(at % 6, if at < lit { Vec3::ONE } else { Vec3::ZERO })));
        studio.shoot_with(&world, camera("0,0,14,0,-90"), |view, _| View { flashes: &flashes, ..view })
    };
    for count in 1..=5 {
        let picture = shoot(count, count);
        assert_same(&picture, &shoot(count, 8), count);
        assert!(ozone_tests::difference(&picture, &shoot(count - 1, 8)) > 0.005, "flash {count} shows");
    }
}
