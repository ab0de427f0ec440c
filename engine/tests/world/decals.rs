//! Marks that are cut to the surfaces under them.

use glam::{DMat3, DVec3, dvec3};
use ozone_engine::{geometry::Polygon, world::DecalProjector};

use crate::build;

/// Its top is at a height of 0, and reaches 5 each way.
const FLOOR: &str = "box 0 0 -1 10 2 10\n";

/// The area that a mark two units wide covers there, from above.
fn covered(text: &str, centre: DVec3) -> f64 {
    let projector = DecalProjector { centre, axes: DMat3::IDENTITY, size: 2.0 };
    build(text).decal(&projector, 12).iter().map(Polygon::area).sum()
}

#[test]
fn a_mark_covers_what_is_under_it_and_hangs_over_no_edge() {
    let cases = [
        ("the middle", "", DVec3::ZERO, 4.0),
        ("an edge", "", dvec3(4.5, 0.0, 0.0), 3.0),
        ("a corner", "", dvec3(5.0, 5.0, 0.0), 1.0),
        ("a joint", "box 10 0 -1 10 2 10", dvec3(4.5, 0.0, 0.0), 4.0),
        ("two floors in one plane", "box 1 0 -1 10 2 10", DVec3::ZERO, 4.0),
        ("a pit", "sub box 0 0 0 1 6 1", DVec3::ZERO, 3.0),
        ("a ledge over a lower floor", "box 10 0 -3 10 2 10", dvec3(5.0, 0.0, 0.0), 2.0),
        ("an unseen solid", "box 10 0 -1 10 2 10 flags=16", dvec3(5.0, 0.0, 0.0), 2.0),
    ];
    for (place, more, centre, area) in cases {
        let found = covered(&format!("{FLOOR}{more}"), centre);
        assert!((found - area).abs() < 1e-6, "{found} at {place}");
    }
}

#[test]
fn a_mark_lies_on_terrain() {
    let world = build("heightmap GameData/Tex/Terrain/valley.png GameData/Tex/Base/grass.png 0 0 0 1 100 0.1 100");
    let down = ozone_engine::geometry::TraceRay::between(DVec3::Z * 50.0, DVec3::Z * -50.0);
    let centre = world.trace(down, &ozone_engine::world::TraceFilter::SOLID).unwrap().point;
    let pieces = world.decal(&DecalProjector { centre, axes: DMat3::IDENTITY, size: 2.0 }, 12);
    assert!((pieces.iter().map(Polygon::area).sum::<f64>() - 4.0).abs() < 0.05);
    assert!(pieces.iter().all(|piece| piece.plane.normal.z > 0.9 && (piece.centre().z - centre.z).abs() < 0.15));
}
