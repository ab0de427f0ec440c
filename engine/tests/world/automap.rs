use glam::DVec3;
use ozone_engine::world::{Explored, World};

#[test]
fn the_map_has_the_whole_room_that_was_seen_and_none_of_the_sealed_one() {
    let world = World::from_text("add box 20 0 3 80 10 40\nsub box 0 0 3 18 6 10\nsub box 30 0 3 18 6 10").unwrap();
    let mut explored = Explored::default();
    (0..120).for_each(|step| explored.look_from(&world, DVec3::new(1.0, 1.0, 2.0), step, |_, _| true));
    let tiles: Vec<_> = explored.cells().map(|cell| cell.tile(&world)).collect();
    let area: f64 = tiles.iter().flat_map(|tile| &tile.floors).map(|floor| floor.area()).sum();
    let walls = tiles.iter().flat_map(|tile| &tile.walls);
    let length: f64 = walls.map(|[from, to]| (*to - *from).truncate().length()).sum();
    assert!((area - 180.0).abs() < 1e-6 && (length - 56.0).abs() < 1e-6, "{area} {length}");
}

#[test]
fn the_map_has_none_of_the_ground_behind_a_wall_that_is_seen_over() {
    let world = World::from_text("add box 0 0 -0.5 100 1 100\nadd box 10 0 2 2 4 100").unwrap();
    let mut explored = Explored::default();
    (0..600).for_each(|step| explored.look_from(&world, DVec3::Z * 2.0, step, |_, _| true));
    assert!(explored.cells().count() > 100 && explored.cells().all(|cell| cell.bounds().min.x < 11.0));
}
