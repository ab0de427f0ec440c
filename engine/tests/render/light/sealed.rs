//! No light enters a sealed room, however it is built and however coarse its texels are.

use std::fmt::Write;

use fastrand::Rng;
use glam::{DVec2, DVec3, Vec3};
use image::{Rgba, RgbaImage};
use ozone_engine::{
    camera::Camera,
    geometry::Placement,
    render::View,
    world::{Prop, World},
};

use super::{FLOOR, close_to, light_of, profiles, site, tracer::random_direction, words};
use crate::{CLEAR_AIR, Studio, inputs::seeds, looking_at, point_within, random_pose};

const WALL: f64 = 0.25;
/// Half the size of a room's inside.
const HALF: DVec3 = DVec3::new(3.1, 2.4, 1.7);
const SIDE: u32 = 48;
/// Black and thick, so that only haze can show in it.
const FOG: &str = "zone sky -2000 -2000 -2000 2000 2000 2000 1 0 0 0 0.3 0 9 0 0 0 0\n";

struct Room {
    placement: Placement,
    /// The keys that turn a brush as the room is turned.
    turn: String,
}

impl Room {
    fn new(centre: DVec3, [yaw, pitch, roll]: [f64; 3]) -> Self {
        Self {
            placement: Placement::new(centre, yaw, pitch, roll),
            turn: format!("rot={yaw} pitch={pitch} roll={roll}"),
        }
    }

    /// The first of every few is upright.
    fn floating(random: &mut Rng, at: usize) -> Self {
        Self::new(point_within(random, 2.0), [(); 3].map(|()| random.f64() * 90.0 * (at % 4).min(1) as f64))
    }

    /// Its floor is at 0.
    fn standing(random: &mut Rng, at: usize) -> Self {
        Self::new(point_within(random, 2.0).with_z(HALF.z), [random.f64() * 90.0 * (at % 4).min(1) as f64, 0.0, 0.0])
    }

    fn brush(&self, op: &str, centre: DVec3, half: DVec3) -> String {
        let (centre, size) = (words(self.placement.to_world(centre)), half * 2.0);
        format!("{op} box {centre} {} {} {} {}\n", size.x, size.z, size.y, self.turn)
    }

    fn carved(&self) -> String {
        self.brush("add", DVec3::ZERO, HALF + WALL) + &self.brush("sub", DVec3::ZERO, HALF)
    }

    /// Slabs that meet without overlapping. The floor is the sixth.
    fn slabs(&self, count: usize) -> String {
        let slab = |side: usize| {
            let (axis, sign) = (side / 2, if side.is_multiple_of(2) { 1.0 } else { -1.0 });
            let mut half = HALF + DVec3::from([0, 1, 2].map(|other| if other < axis { WALL } else { 0.0 }));
            half[axis] = WALL / 2.0;
            self.brush("add", DVec3::AXES[axis] * sign * (HALF[axis] + WALL / 2.0), half)
        };
        (0..count).map(slab).collect()
    }

    /// Lamps all round it, some of them against its walls, or for a count of 0 a sun.
    fn lights(&self, random: &mut Rng, count: usize) -> String {
        if count == 0 {
            return format!("light directional {} 255 255 255 2\n", words(point_within(random, 2.0).with_z(1.0)));
        }
        let mut text = String::new();
        for at in 0..count {
            let direction = random_direction(random);
            let direction = direction.with_z(direction.z.abs() - 0.2);
            let on_wall = direction / (direction.abs() / (HALF + WALL)).max_element();
            let position = words(self.placement.to_world(on_wall * [1.6, 1.02][at % 2]));
            _ = writeln!(text, "light point {position} 255 255 255 4 {}", if count > 8 { 6 } else { 30 });
        }
        text
    }

    /// Three from inside, and three from so far that texels are 1, 2 and 4 wide, with their near planes in the room.
    fn cameras(&self, random: &mut Rng) -> Vec<Camera> {
        const FAR: f64 = 300.0;
        let centre = self.placement.origin;
        let mut cameras = Vec::from_iter((0..3).map(|_| Camera::perspective(random_pose(random, centre), 120.0)));
        cameras.extend([8.0, 16.0, 32.0].map(|width: f64| {
            let direction = random_direction(random);
            let pose = looking_at(centre + direction.with_z(direction.z.abs() + 0.5).normalize() * FAR, centre);
            Camera { near: FAR, ..Camera::perspective(pose, (width / FAR).to_degrees()) }
        }));
        cameras
    }

    /// Says how it leaks, for each picture in which it does.
    fn leaks(&self, studio: &mut Studio, random: &mut Rng, world: &World, movers: &[Prop]) -> Vec<String> {
        let (mut leaks, mut is_lit_outside) = (Vec::new(), false);
        for (camera, settings) in self.cameras(random).into_iter().flat_map(|at| profiles().map(|of| (at, of))) {
            let picture =
                studio.shoot_with(world, camera, |view, _| View { settings, movers, background: Vec3::X, ..view });
            let starts_inside = |x: u32, y: u32| {
                let screen = (DVec2::new(x.into(), y.into()) + 0.5) / f64::from(SIDE) * 2.0 - 1.0;
                let start = camera.unproject(1.0, screen * DVec2::new(1.0, -1.0), camera.near);
                // Clear of the walls, and above any ground.
                self.placement.to_local(start).abs().cmplt(HALF - DVec3::new(0.05, 0.05, 0.5)).all()
            };
            let inside = picture.enumerate_pixels().filter(|(x, y, _)| starts_inside(*x, *y));
            let brightest = inside.map(|(.., pixel)| pixel.0).max_by_key(|pixel| pixel.iter().max().copied()).unwrap();
            if brightest != [0; 3] {
                leaks.push(format!("{brightest:?} through {:?}, period {}", camera.lens, settings.is_period));
            }
        }
        for side in [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z] {
            let camera = close_to(self.placement.to_world(side * (HALF + WALL)), self.placement.rotation * side);
            is_lit_outside = is_lit_outside || studio.light_picture(world, camera)[(0, 0)][1] > 30;
        }
        assert!(is_lit_outside);
        leaks
    }
}

/// `build` gives a room and the text of its world, which is then lit by a sun, and by 1, 8 and 200 lamps.
fn assert_black(build: impl Fn(&mut Rng, usize) -> (Room, String)) {
    let (site, mut studio, mut leaks) = (site(), Studio::new(SIDE, SIDE), Vec::new());
    let ripple = |x: u32, y: u32| Rgba([((x * 7 + y * 13) % 5 * 60) as u8; 4]);
    site.picture("ripples.png", &RgbaImage::from_fn(9, 9, ripple));
    for (at, mut random) in seeds(5).enumerate() {
        let (room, text) = build(&mut random, at);
        let lamps = [8, 0, 1, 200, 0][at % 5];
        let air = if at % 5 == 2 { FOG } else { CLEAR_AIR };
        let world = site.open(&format!("{air}{text}{}", room.lights(&mut random, lamps)));
        let cube = world.assets().model("GameData/cube.obj").asset;
        let beside_wall = room.placement.to_world(DVec3::new(0.3 - HALF.x, 0.0, 0.0));
        let mut movers = vec![Prop::new(cube, None, Placement { origin: beside_wall, ..room.placement }, 0.5)];
        movers.extend(doors(&world, DVec3::ZERO));
        let found = room.leaks(&mut studio, &mut random, &world, &movers);
        leaks.extend(found.iter().map(|leak| format!("seed {at}, {lamps} lamps: {leak}")));
    }
    assert!(leaks.is_empty(), "{leaks:#?}");
}

/// Each so far from where it starts.
fn doors(world: &World, displacement: DVec3) -> Vec<Prop> {
    let shut = world.brushes().filter(|brush| brush.is_mover()).filter_map(|brush| world.brush_as_prop(brush));
    shut.map(|door| door.moved_to(Placement { origin: door.placement().origin + displacement, ..*door.placement() }))
        .collect()
}

/// A doorway in the +X wall, and a door that just fills it.
fn doorway(room: &Room) -> String {
    let (centre, half) = (DVec3::new(HALF.x + WALL / 2.0, 0.0, 1.5 - HALF.z), DVec3::new(WALL / 2.0, 1.0, 1.5));
    room.brush("sub", centre, half) + room.brush("add", centre, half).trim_end() + " move=0,0,3\n"
}

#[test]
fn a_carved_room_is_black() {
    assert_black(|random, at| {
        let room = Room::floating(random, at);
        let text = room.carved();
        (room, text)
    });
}

#[test]
fn a_room_of_slabs_is_black_and_so_is_a_prop_in_it() {
    assert_black(|random, at| {
        let room = Room::floating(random, at);
        let prop = words(room.placement.to_world(DVec3::Y * (HALF.y - 0.45)));
        let text = format!("{}Mesh.Static GameData/cube.obj {prop} 0 0.5\n", room.slabs(6));
        (room, text)
    });
}

#[test]
fn a_room_that_stands_on_a_larger_floor_is_black() {
    assert_black(|random, at| {
        let room = Room::standing(random, at);
        let text = FLOOR.to_owned() + &room.slabs(5);
        (room, text)
    });
}

#[test]
fn a_room_that_is_sunk_into_a_heightmap_is_black() {
    assert_black(|random, at| {
        let room = Room::standing(random, at);
        let text = room.slabs(5) + "heightmap GameData/ripples.png GameData/white.png 0 0 0.1 1 24 0.4 24\n";
        (room, text)
    });
}

#[test]
fn a_room_behind_a_shut_door_is_black() {
    assert_black(|random, at| {
        let room = Room::standing(random, at);
        let lamp = words(room.placement.to_world(DVec3::X * (HALF.x + 2.0)));
        let text = format!("{FLOOR}{}{}light point {lamp} 255 255 255 3 20\n", room.slabs(5), doorway(&room));
        (room, text)
    });
}

#[test]
fn light_comes_through_a_door_as_it_opens_and_nothing_is_traced_again() {
    let (room, mut studio) = (Room::new(DVec3::Z * HALF.z, [0.0; 3]), Studio::new(1, 1));
    let text = format!("{CLEAR_AIR}light point 6 0 2.5 255 255 255 2 20\n{FLOOR}{}{}", room.slabs(5), doorway(&room));
    let world = World::from_text(&text).unwrap();
    let without_door = World::from_text(text.trim_end().rsplit_once('\n').unwrap().0).unwrap();
    // In the lamp's sight, and where only a bounce reaches.
    for point in [DVec3::X, DVec3::new(1.5, 2.0, 2.0 * HALF.z)] {
        let camera = close_to(point, if point.z > 0.0 { DVec3::NEG_Z } else { DVec3::Z });
        let open = light_of(studio.light_picture(&without_door, camera)[(0, 0)]).x;
        assert!(open > 0.01);
        for share in [0.0, 0.25, 0.5, 1.0, 0.0] {
            let movers = doors(&world, DVec3::Z * 3.0 * share);
            let shading = ozone_engine::render::Shading::Light;
            let picture = studio.shoot_with(&world, camera, |view, _| View { shading, movers: &movers, ..view });
            let found = light_of(picture[(0, 0)]).x / open;
            assert!((found - share).abs() <= 0.15 * share, "{found} of the light at {point}, with {share} open");
            assert!(share == 0.0 || crate::counter("light.computed") == 0);
        }
    }
}

#[test]
fn light_comes_through_a_door_of_many_leaves_that_has_swung_open_or_is_gone() {
    let (room, mut studio) = (Room::new(DVec3::Z * HALF.z, [0.0; 3]), Studio::new(1, 1));
    let (centre, half) = (DVec3::new(HALF.x + WALL / 2.0, 0.0, 1.5 - HALF.z), DVec3::new(WALL / 2.0, 1.0, 1.5));
    let lamp = "light point 6 0 2.5 255 255 255 2 20";
    let open = format!("{CLEAR_AIR}{lamp}\n{FLOOR}{}{}", room.slabs(5), room.brush("sub", centre, half));
    // Light stops at a third door, so three layers must count as one.
    let layer = |at: f64| room.brush("add", centre + DVec3::X * at * WALL / 3.0, half.with_x(WALL / 6.0));
    let layers = [-1.0, 0.0, 1.0].map(|at| format!("{} partOf=door\n", layer(at).trim_end())).concat();
    let world = World::from_text(&format!("{open}mover door {} 1 0 turn=90\n{layers}", HALF.x + WALL)).unwrap();
    let camera = close_to(DVec3::X, DVec3::Z);
    let full = light_of(studio.light_picture(&World::from_text(&open).unwrap(), camera)[(0, 0)]).x;
    let door = &world.wiring().movers()[0];
    let shut = world.mover_props(door);
    let swung = [shut[0].carried_by(&ozone_engine::sim::MoverTrack::of(&world, door).pose_after(1.0))];
    let gone = [shut[0].mover_id().unwrap()];
    for (movers, removed_movers, share) in [(&shut[..], &[][..], 0.0), (&swung, &[], 1.0), (&[], &gone, 1.0)] {
        let shading = ozone_engine::render::Shading::Light;
        let picture = studio.shoot_with(&world, camera, |view, _| View { shading, movers, removed_movers, ..view });
        let found = light_of(picture[(0, 0)]).x / full;
        assert!((found - share).abs() <= 0.15 * share, "{found} of the light, for {share}");
    }
}
