//! Faces are cut for lighting under thin walls, and on a grid.

use glam::DVec3;
use ozone_engine::{
    document::Edit,
    geometry::{Aabb, Polygon},
    world::World,
};

use crate::{brush_on, build};

const FLOOR: &str = "box 0 0 -1 40 2 40";

/// The pieces of the first brush's top. They must cover it exactly.
fn top_pieces(world: &World) -> Vec<Polygon> {
    let floor = brush_on(world, 0);
    let polygons = world.drawn(floor).faces().iter().map(|face| face.polygon.clone());
    let pieces = Vec::from_iter(polygons.filter(|polygon| polygon.plane.normal == DVec3::Z));
    let area: f64 = pieces.iter().map(Polygon::area).sum();
    assert!((area / floor.bounds().size().truncate().element_product() - 1.0).abs() < 1e-9);
    pieces
}

fn on_one_piece(pieces: &[Polygon], points: [[f64; 2]; 2]) -> bool {
    let holds = |piece: &Polygon, [x, y]: [f64; 2]| piece.ray_hit(DVec3::new(x, y, 9.0), DVec3::NEG_Z).is_some();
    pieces.iter().any(|piece| holds(piece, points[0]) && holds(piece, points[1]))
}

#[test]
fn a_floor_is_cut_under_the_middle_of_a_thin_wall() {
    for wall in [
        "box 3 0 2 0.5 4 10",
        "box 3 0 1 2 4 3",
        "box 3 0 2 0.5 4 10 35",
        "box 3 0 1 0.5 4 10 move=0,0,4",
        "pln 3 0 2 1 0 0",
        "box 8 0 2 10.5 4 10\nsub box 9 0 2.5 11.5 5 8",
    ] {
        let pieces = top_pieces(&build(&format!("{FLOOR}\n{wall}")));
        assert!(!on_one_piece(&pieces, [[2.99, 0.0], [3.01, 0.0]]), "{wall}");
        assert!(pieces.len() <= 6, "{wall}");
    }
}

#[test]
fn what_is_thick_short_see_through_or_flat_cuts_nothing() {
    for thing in [
        "box 3 0 2 2.5 4 10",
        "box 3 0 1 2 2 2",
        "box 3 0 0.25 2 0.5 3",
        "box 3 0 2 0.5 4 1.5",
        "box 3 0 2 0.5 4 10 flags=128",
        "box 3 0 3 0.5 4 10",
        "box 3 0 0.1 8 0.2 8",
        "cyl 3 0 4 1 1 4",
    ] {
        assert_eq!(top_pieces(&build(&format!("{FLOOR}\n{thing}"))).len(), 1, "{thing}");
    }
    assert_eq!(top_pieces(&build(&format!("{FLOOR} flags=2048\nbox 3 0 2 0.5 4 10"))).len(), 1);
}

#[test]
fn a_wall_cuts_only_the_pieces_that_it_stands_on() {
    let walls: String =
        (0..64).map(|at| format!("box {} {} 1 0.2 2 3 {}\n", at % 8 * 5 - 17, at / 8 * 5 - 17, at * 37)).collect();
    let count = top_pieces(&build(&format!("{FLOOR}\n{walls}"))).len();
    assert!((65..200).contains(&count), "{count}");
}

#[test]
fn a_huge_lit_face_is_cut_on_the_worlds_grid() {
    let count = |line: &str| top_pieces(&build(line)).len();
    assert_eq!([count("box 0 0 0 96 2 96"), count("box 0 0 0 200 2 200 flags=2048")], [1, 1]);
    assert!((64 * 64..=128 * 128).contains(&count("box 0 0 0 20000 2 20000")));
    let pieces = top_pieces(&build("box 10 0 0 200 2 100"));
    assert_eq!(pieces.len(), 4 * 2);
    let cell = |point: DVec3| (point.truncate() / 64.0).floor();
    assert!(pieces.iter().map(|piece| piece.bounds().grown(-0.01)).all(|Aabb { min, max }| cell(min) == cell(max)));
}

#[test]
fn a_floor_is_redone_when_a_wall_on_it_moves_and_not_for_a_crate() {
    let mut world = build("box 0 0 -1 400 2 400\nbox 10 10 2 0.5 4 10\nbox 20 20 1.5 3 3 3");
    let floor_stamp = |world: &World| {
        let floor = brush_on(world, 0).id();
        world.chunks().values().find(|chunk| chunk.brushes().any(|id| id == floor)).unwrap().stamp()
    };
    let [wall, thick] = [1, 2].map(|line| brush_on(&world, line).line());
    let stamp = floor_stamp(&world);
    assert!(!on_one_piece(&top_pieces(&world), [[9.0, 10.0], [11.0, 10.0]]));
    world.apply(Edit::default().replace(thick, "box 64 1.5 1.5 3 3 3").clone());
    assert_eq!(floor_stamp(&world), stamp);
    world.apply(Edit::default().replace(wall, "box 30 10 2 0.5 4 10").clone());
    assert_ne!(floor_stamp(&world), stamp);
    let pieces = top_pieces(&world);
    assert!(on_one_piece(&pieces, [[9.0, 10.0], [11.0, 10.0]]) && !on_one_piece(&pieces, [[29.0, 10.0], [31.0, 10.0]]));
}
