//! The light at random points of random worlds, against the brute-force tracer.

use std::fmt::Write;

use fastrand::Rng;
use glam::DVec3;
use image::{Rgba, RgbaImage};
use ozone_engine::world::World;

use super::{
    is_close,
    tracer::{Cuboid, Source, SurfacePoint, Tracer, random_direction},
    words,
};
use crate::{CLEAR_AIR, Studio, inputs::seeds, point_within, site::Site};

fn random_scene(random: &mut Rng, bounce: f64, sky: DVec3) -> Tracer {
    let albedo = |random: &mut Rng| 0.1 + point_within(random, 0.6).abs();
    let floor = Cuboid { centre: DVec3::Z * -0.5, size: DVec3::new(20.0, 20.0, 1.0), yaw: 0.0, albedo: albedo(random) };
    let mut cuboids = vec![floor];
    cuboids.extend((0..6).map(|_| Cuboid {
        centre: point_within(random, 7.0).with_z(random.f64() * 4.0),
        size: 0.5 + point_within(random, 6.0).abs(),
        yaw: if random.bool() { 0.0 } else { random.f64() * 90.0 },
        albedo: albedo(random),
    }));
    let mut sources = vec![(Source::Sun { toward: point_within(random, 1.0).with_z(1.0) }, albedo(random) * 0.6)];
    while sources.len() < 4 {
        let position = point_within(random, 9.0).with_z(random.f64() * 8.0);
        if cuboids.iter().all(|cuboid| cuboid.distance_to(position) > 2.0) {
            sources.push((Source::Lamp { position, radius: 14.0 + 16.0 * random.f64() }, albedo(random)));
        }
    }
    Tracer { cuboids, sources, sky, bounce }
}

fn world_of(scene: &Tracer) -> World {
    let (site, sky) = (Site::new(), words(scene.sky).replace(' ', ","));
    let mut text = format!("{CLEAR_AIR}levelinfo occlusion=0 bounce={} skyLight={sky}\n", scene.bounce);
    for (at, Cuboid { centre, size, yaw, albedo }) in scene.cuboids.iter().enumerate() {
        let texel = (albedo.powf(1.0 / 2.2).extend(1.0) * 255.0).round().as_u8vec4();
        site.picture(&format!("{at}.png"), &RgbaImage::from_pixel(1, 1, Rgba(texel.into())));
        _ = writeln!(text, "add box {} {} {} {} {yaw} tex=GameData/{at}.png", words(*centre), size.x, size.z, size.y);
    }
    for (source, colour) in &scene.sources {
        let colour = words(colour * 255.0);
        _ = match source {
            Source::Sun { toward } => writeln!(text, "light directional {} {colour} 1 size=0", words(*toward)),
            Source::Lamp { position, radius } => {
                writeln!(text, "light point {} {colour} 1 {radius} size=0", words(*position))
            }
        };
    }
    site.open(&text)
}

/// Where random rays land, but not within a texel and a half of a solid or of the edge of a shadow.
fn plain_points(scene: &Tracer, mut random: Rng) -> impl Iterator<Item = SurfacePoint> {
    let landings = std::iter::repeat_with(move || {
        let origin = point_within(&mut random, 9.0).with_z(random.f64() * 8.0);
        let is_in_air = scene.cuboids.iter().all(|cuboid| cuboid.distance_to(origin) > 0.0);
        scene.trace(origin, random_direction(&mut random), f64::MAX).filter(|_| is_in_air)
    });
    landings.flatten().filter(move |at| {
        let (across, along) = at.normal.any_orthonormal_pair();
        let mut around = (0..81).map(|step| {
            at.point + across * (f64::from(step % 9 - 4) * 0.27) + along * (f64::from(step / 9 - 4) * 0.27)
        });
        scene.cuboids.iter().filter(|cuboid| cuboid.distance_to(at.point) < 0.75).count() == 1
            && around.all(|point| {
                scene.sources.iter().all(|(source, _)| {
                    let faces_away = source.seen_from(at.point).0.dot(at.normal) < -0.01;
                    faces_away || scene.sees(point, source) == scene.sees(at.point, source)
                })
            })
    })
}

#[test]
fn direct_light_is_what_a_brute_force_tracer_finds() {
    let (mut studio, mut shadowed) = (Studio::new(1, 1), 0);
    for mut random in seeds(6) {
        let scene = random_scene(&mut random, 0.0, DVec3::ZERO);
        let world = world_of(&scene);
        for at in plain_points(&scene, random).take(40) {
            let (found, expected) = (studio.light_at(&world, at.point, at.normal), scene.direct(at));
            assert!(is_close(found, expected), "{found:.3} is not {expected:.3} at {}", at.point);
            let is_hidden =
                |source: &Source| source.seen_from(at.point).0.dot(at.normal) > 0.2 && !scene.sees(at.point, source);
            shadowed += usize::from(scene.sources.iter().any(|(source, _)| is_hidden(source)));
        }
    }
    assert!(shadowed > 40, "only {shadowed} points lay in a shadow");
}

/// Indirect light is gathered 2 units apart with few rays. Each point may be off by 0.04 and 30% of it, the mean
/// error by 20%, and the sum by 8%.
#[test]
fn bounce_and_sky_light_are_near_what_a_brute_force_tracer_finds() {
    let mut studio = Studio::new(1, 1);
    let [bounce, sky] = [(1.5, DVec3::ZERO), (0.0, DVec3::new(0.3, 0.4, 0.5))].map(|(bounce, sky)| {
        let (mut total, mut bias, mut errors, mut outliers) = (0.0_f64, 0.0_f64, 0.0_f64, Vec::new());
        for mut random in seeds(4) {
            let scene = random_scene(&mut random, bounce, sky);
            let points = Vec::from_iter(plain_points(&scene, random.fork()).take(25));
            // Direct light is far the greater part, so the picture's own is taken off, and its rounding with it.
            let [all, direct] = [&scene, &Tracer { bounce: 0.0, sky: DVec3::ZERO, ..scene.clone() }]
                .map(world_of)
                .map(|world| Vec::from_iter(points.iter().map(|at| studio.light_at(&world, at.point, at.normal))));
            for (at, (all, direct)) in points.into_iter().zip(all.into_iter().zip(direct)) {
                let found = all - direct;
                let expected = scene.indirect(at, &mut random);
                if (found - expected).abs().cmpgt(0.04 + 0.3 * expected).any() {
                    outliers.push(format!("{found:.3} is not {expected:.3} at {:.2}", at.point));
                }
                total += expected.element_sum();
                bias += (found - expected).element_sum();
                errors += (found - expected).abs().element_sum();
            }
        }
        (bias / total, errors / total, outliers)
    });
    println!("bias, mean error and outliers: {bounce:.3?} for the bounce, and {sky:.3?} for the sky");
    for (bias, error, outliers) in [bounce, sky] {
        assert!(outliers.is_empty() && bias.abs() < 0.08 && error < 0.2);
    }
}
