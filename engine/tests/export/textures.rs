//! Each face of an exported map shows the same texels in the same places.

use std::{collections::BTreeMap, fs};

use fastrand::Rng;
use glam::{DVec2, DVec3};
use ozone_engine::world::World;
use tempfile::TempDir;

use crate::{
    ROOM, WrittenMap,
    inputs::{pick, seeds},
    map_reader::{self, ReadFace, ReadTexture},
    maps, open, point_within, to_quake,
};

fn wad_of(map: &WrittenMap) -> BTreeMap<String, ReadTexture> {
    map_reader::read_wad(&fs::read(map.folder.path().join(map.one("worldspawn").key("wad"))).unwrap())
}

/// The face through which a point on the surface is seen.
fn face_at(map: &WrittenMap, point: DVec3, normal: DVec3) -> &ReadFace {
    let (point, normal) = (to_quake(point), to_quake(normal).normalize());
    let mut brushes = map.entities.iter().flat_map(|entity| &entity.brushes);
    let brush = brushes.rfind(|brush| brush.distance(point - normal * 0.01) < 0.0).unwrap();
    brush.0.iter().find(|face| face.normal().dot(normal) > 0.9999 && face.distance(point).abs() < 0.01).unwrap()
}

#[track_caller]
fn assert_same_texel(found: DVec2, expected: DVec2, size: DVec2) {
    let apart = found - expected;
    assert!((apart - (apart / size).round() * size).abs().max_element() < 0.02, "{found} is not {expected}");
}

#[test]
fn every_kind_of_mapping_is_kept() {
    let text = "add box 0 0 0 4 3 2 30 tex=GameData/Tex/Base/stone.png uvScaleU=0.1 uvOffsetV=0.3\n\
                sub cyl 0 0 2 0.7 0.7 4 8 tex=GameData/Tex/Base/brick.png\n\
                add pyr 20 0 4 6 6 4 tex=GameData/Tex/Base/metal.png\n\
                add box 400 -300 0 4 4 4 pitch=20 uv=world uvRot=33 uvScaleV=-2 tex=GameData/Tex/Base/tiles.png\n\
                add box 40 0 0 4 4 4 uAxis=(1,2,0.5) vAxis=(0.3,-1,-2) tex=GameData/Tex/Base/planks.png\n";
    let world = World::from_text(text).unwrap();
    let map = WrittenMap::of(&world);
    let wad = wad_of(&map);
    for face in world.brushes().filter(|brush| brush.is_drawn()).flat_map(|brush| brush.carved().faces()) {
        let point = face.polygon.centre().lerp(face.polygon.points[0], 0.37).lerp(face.polygon.points[1], 0.11);
        let written = face_at(&map, point, face.polygon.plane.normal);
        let size = wad[&written.texture].size;
        assert_same_texel(written.texel(to_quake(point)), world.mapping(face).uv(point) * size, size);
    }
}

#[test]
fn two_rooms_keep_their_own_floors() {
    let rooms = "add box 0 0 2 30 8 12\n\
                 sub box -6 0 2 12 4 8 uv=world tex=GameData/Tex/Base/tiles.png\n\
                 sub box 6 0 2 12 4 8 uv=world tex=GameData/Tex/Base/planks.png\n";
    let map = WrittenMap::of_text(rooms);
    assert_eq!([-5.0, 5.0].map(|x| &face_at(&map, DVec3::X * x, DVec3::Z).texture), ["tiles", "planks"]);
}

/// A box with a corner cut off, whose faces have any alignment.
fn random_brush(random: &mut Rng, place: i32) -> String {
    let min = (point_within(random, 50.0) + DVec3::X * f64::from(place) * 400.0).round();
    let max = min + (point_within(random, 40.0) + 90.0).round();
    let mut planes = maps::box_planes(min.into(), max.into()).to_vec();
    let cut = (point_within(random, 30.0) + 70.0).round();
    planes.push([max - DVec3::X * cut.x, max - DVec3::Z * cut.z, max - DVec3::Y * cut.y].map(Into::into));
    let face = |points| {
        let [u, v] =
            [(); 2].map(|()| point_within(random, 1.0)).map(|DVec3 { x, y, z }| format!("{x:.3} {y:.3} {z:.3}"));
        let [texture, scale] = [pick(random, &["stone", "wide"]), pick(random, &["1 1", "0.5 -2", "1.3 0.25"])];
        maps::face(points, &format!("{texture} [ {u} {} ] [ {v} 7.5 ] 0 {scale}", random.i32(-200..200)))
    };
    format!("{{\n{}}}\n", String::from_iter(planes.into_iter().map(face)))
}

#[test]
fn a_map_comes_back_from_a_world_with_the_same_planes_and_texels() {
    for mut random in seeds(6) {
        let brushes: String = (0..8).map(|place| random_brush(&mut random, place)).collect();
        let text = maps::entity("worldspawn", &[("wad", "art.wad")], &brushes);
        let (world, map) = WrittenMap::of_map(&text);
        let (wad, before) = (wad_of(&map), map_reader::read(&text));
        assert_eq!(map.one("worldspawn").brushes.len(), 8);
        let pairs = before[0].brushes.iter().zip(&map.one("worldspawn").brushes);
        for ((before, after), ours) in pairs.zip(world.brushes()) {
            assert_eq!(after.0.len(), before.0.len());
            for polygon in ours.whole().faces().iter().map(|face| &face.polygon) {
                let corners = || polygon.points.iter().copied().map(to_quake);
                let is_it = |face: &&ReadFace| corners().all(|corner| face.distance(corner).abs() < 1e-3);
                let [before, after] = [before, after].map(|brush| brush.0.iter().find(is_it).unwrap());
                assert_eq!(after.texture, before.texture);
                assert!(after.points.iter().all(|point| *point == point.round()), "{after:?}");
                // A hull's corners are rounded, so only whole ones fix a steep plane exactly.
                if corners().all(|corner| corner.abs_diff_eq(corner.round(), 1e-6)) {
                    assert!(after.points.iter().all(|point| before.distance(*point).abs() < 1e-9));
                }
                corners().for_each(|at| assert_same_texel(after.texel(at), before.texel(at), wad[&after.texture].size));
            }
        }
    }
}

#[test]
fn imported_textures_keep_their_names_and_indices() {
    let brush = |(at, (name, ..)): (i32, &maps::WadEntry)| maps::cuboid([at * 99, 0, 0], [at * 99 + 64, 64, 64], name);
    let (_, map) = WrittenMap::of_map(&maps::level(&String::from_iter((0..).zip(&maps::ART).map(brush))));
    let wad = wad_of(&map);
    for (name, [width, height], halves) in maps::ART {
        let expected = Vec::from_iter((0..width * height).map(|at| halves[usize::from(at % width >= width / 2)]));
        assert!(wad[&name.to_lowercase()].indices == expected, "{name}");
    }
}

#[test]
fn frames_and_fullbright_texels_come_back() {
    let art: [maps::WadEntry; 3] =
        [("+0lamp", [16, 16], [5, 230]), ("+1lamp", [16, 16], [6, 7]), ("+2lamp", [16, 16], [250, 8])];
    let folder = TempDir::new().unwrap();
    let file = maps::write_map(folder.path(), maps::level(&maps::cuboid([0, 0, 0], [9, 9, 9], "+1lamp")));
    maps::write(folder.path(), "art.wad", maps::wad(&art, None));
    let map = WrittenMap::in_folder(&open(&file), folder);
    assert_eq!(map.one("worldspawn").brushes[1].0[0].texture, "+1lamp");
    let wad = wad_of(&map);
    assert_eq!(art.map(|(name, ..)| [0, 15].map(|at| wad[name].indices[at])), art.map(|(.., halves)| halves));
}

#[test]
fn a_name_means_to_quake_only_what_the_face_is() {
    let names = ["skylight", "clip", "a very long name indeed", "a very long name too", "\u{e9}t\u{e9}"];
    let line = |(at, name)| format!("add box {at}0 0 0 2 2 2 tex=\"{name}.png\"\n");
    let others =
        "add box 0 9 0 2 2 2 flags=32768\nadd box 0 19 0 2 2 2 contents=liquid tex=GameData/Tex/Base/stone.png\n";
    let map = WrittenMap::of_text(&(String::from_iter(names.iter().enumerate().map(line)) + others));
    let used = Vec::from_iter(map.one("worldspawn").brushes.iter().map(|brush| brush.0[0].texture.as_str()));
    assert_eq!(used, ["_skylight", "_clip", "a_very_long_nam", "a_very_long_n_2", "_t_", "sky", "*stone"]);
    assert!(used.iter().all(|name| wad_of(&map).contains_key(*name)));
}

#[test]
fn lit_textures_use_no_fullbright_colour() {
    assert!(wad_of(&WrittenMap::of_text(ROOM)).values().flat_map(|texture| &texture.indices).all(|index| *index < 224));
}
