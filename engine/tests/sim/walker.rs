//! A random player is never inside a solid, and never passes through one.

use fastrand::Rng;
use glam::{DVec3, Vec2};
use ozone_engine::{
    camera::Pose,
    geometry::Aabb,
    sim::{Body, Buttons, Colliders, Event, Input, Mode, Simulation},
    world::{Brush, Entity, World, WorldSource},
};

use crate::{
    inputs::{pick, real_worlds, seeds},
    oracle::{LAYOUTS, MIDDLE, Scene},
    point_within,
};

/// Its corners, the middles of its edges and sides, and its centre, all a hair inside.
fn samples(body: &Body) -> impl Iterator<Item = DVec3> {
    let lattice = (0..27).map(|at| DVec3::new(f64::from(at % 3), f64::from(at / 3 % 3), f64::from(at / 9)) - 1.0);
    lattice.map(move |point| body.centre + body.rotation * (point * (body.half_size - 0.004)))
}

/// Returns how far it went.
fn wander(world: &World, start: Option<Pose>, steps: usize, random: &mut Rng, is_solid: impl Fn(DVec3) -> bool) -> f64 {
    let (mut simulation, mut input, mut distance) = (Simulation::new(world, start), Input::default(), 0.0);
    for step in 0..steps {
        if random.u8(..20) == 0 || step == 0 {
            input = Input {
                walk: Vec2::new(pick(random, &[0.0, 0.0, 1.0, -1.0]), pick(random, &[1.0, 1.0, 1.0, 0.0, -1.0])),
                look: Vec2::new(
                    pick(random, &[0.0, 90.0, 45.0, 180.0]) + random.f32() * pick(random, &[0.0, 360.0, 0.01]),
                    random.f32() * 178.0 - 89.0,
                ),
                buttons: Buttons::from_bits_truncate(random.u32(..) & random.u32(..) | 4),
                mode: if random.u8(..8) == 0 { Mode::Fly } else { Mode::Walk },
                command: None,
            };
        }
        let from = simulation.player().body.centre;
        let events = simulation.step(world, &input);
        let has_jumped = events.iter().any(|event| matches!(event, Event::Respawned(_) | Event::Turned(_)));
        let body = simulation.player().body;
        let place = || format!("{} at step {step}, from {from} to {body:?}", world.file().display());
        assert!(!samples(&body).any(&is_solid), "inside a solid: {}", place());
        assert!(Colliders::new(world, body.bounds()).is_free(&body), "touching a solid: {}", place());
        // No step is this long, unless a script has teleported the player.
        if !has_jumped && from.distance(body.centre) < 10.0 {
            let path = Aabb::of([from, body.centre]);
            let brushes = world.brushes_touching(path).filter(|brush| is_firm(brush));
            let mut faces = brushes.flat_map(|brush| brush.carved().touching(path));
            let crosses =
                faces.any(|(_, face)| face.polygon.ray_hit(from, body.centre - from).is_some_and(|at| at <= 1.0));
            assert!(!crosses, "through a face: {}", place());
            distance += from.distance(body.centre);
        }
    }
    distance
}

/// A mover is not where it is written.
fn is_firm(brush: &Brush) -> bool {
    brush.is_solid() && !brush.is_quantum() && !brush.is_mover()
}

#[test]
fn in_bundled_and_real_worlds() {
    const WALKS: u64 = 4;
    let bundled = ozone_game_data::worlds().map(WorldSource::Bundled);
    for source in bundled.chain(real_worlds().into_iter().map(WorldSource::File)) {
        let world = source.open().unwrap();
        let entities = world.entities().into_iter().filter(|(_, entity)| !matches!(entity, Entity::Terrain(_)));
        let places: Vec<DVec3> = entities.filter_map(|(_, entity)| Some(entity.bounds()?.centre())).collect();
        let is_solid =
            |point| world.brushes_touching(Aabb::of([point])).any(|b| is_firm(b) && world.is_inside(b, point));
        let walk = |(index, mut random): (usize, Rng)| {
            let start = (index > 0).then(|| Pose { eye: pick(&mut random, &places), ..Pose::default() });
            wander(&world, start, 1500, &mut random, is_solid)
        };
        let distance: f64 = seeds(WALKS).enumerate().map(walk).sum();
        assert!(distance > 100.0 * WALKS as f64, "{}: it went only {distance}", source.name());
    }
}

#[test]
fn in_random_carved_scenes_under_any_gravity() {
    let mut distance = 0.0;
    for mut random in seeds(45) {
        let layout = pick(&mut random, &LAYOUTS);
        let scene = Scene::random(&mut random, layout);
        let DVec3 { x, y, z } = point_within(&mut random, 1.0);
        let pull = pick(&mut random, &["", "gravity=-18", "gravity=3000", "SLANT"])
            .replace("SLANT", &format!("gravity_vector=({x},{y},{z})"));
        // Walls that nothing cuts keep the walker among the shapes.
        let walls = [DVec3::X, DVec3::Y, DVec3::Z].map(|axis| [axis, -axis]).concat().into_iter().map(|axis| {
            let (centre, size) = (MIDDLE + axis * 9.0, 20.0 - axis.abs() * 18.0);
            format!("add box {} {} {} {} {} {}\n", centre.x, centre.y, centre.z, size.x, size.z, size.y)
        });
        let text = format!("{}{}zone gravity -12 -30 -30 9 9 9 1 {pull}", scene.text(), walls.collect::<String>());
        let start = Pose { eye: MIDDLE + DVec3::Z * 6.5, ..Pose::default() };
        distance +=
            wander(&World::from_text(&text).unwrap(), Some(start), 500, &mut random, |point| scene.is_solid(point));
    }
    assert!(distance > 2000.0, "it went only {distance}");
}

#[test]
fn a_swept_box_stops_where_the_oracle_has_solid() {
    let mut hits = 0;
    for mut random in seeds(90) {
        let layout = pick(&mut random, &LAYOUTS);
        let scene = Scene::random(&mut random, layout);
        let world = World::from_text(&scene.text()).unwrap();
        let surroundings = Colliders::new(&world, Aabb::around(MIDDLE, DVec3::splat(40.0)));
        for _ in 0..30 {
            let centre = MIDDLE + point_within(&mut random, 1.0).normalize() * 16.0;
            let (body, motion) = (
                Body { centre, ..Body::upright(centre, DVec3::splat(0.02)) },
                (MIDDLE + point_within(&mut random, 3.0) - centre) * 2.0,
            );
            let hit = surroundings.sweep(&body, motion);
            let travelled = hit.map_or(1.0, |hit| hit.fraction);
            assert!(
                (0..=400).all(|at| !scene.is_solid(centre + motion * travelled * f64::from(at) / 400.0)),
                "{}",
                scene.text()
            );
            if let Some(hit) = hit {
                let behind = centre + motion * travelled - hit.normal * 0.015;
                let is_real = (0..20_000).any(|_| scene.is_solid(behind + point_within(&mut random, 0.03)));
                assert!(is_real, "nothing is at {behind} in\n{}", scene.text());
                hits += 1;
            }
        }
    }
    assert!(hits > 300);
}
