//! Each point of a face keeps its texel. The oracle follows points by its own arithmetic, and asks the world what it
//! draws there.

use glam::{DAffine3, DVec2, DVec3};
use ozone_editor::{
    EditorCommand,
    actions::EditorAction::*,
    edit::{lock::TextureKeeper, solid, transform::Transform},
    options::Flag,
};
use ozone_engine::{
    assets::Assets,
    document::LineWriter,
    geometry::{Plane, Polygon},
    world::Brush,
};

use crate::{inputs, rig::*};

const BRUSHES: [&str; 12] = [
    "add box 1 -2 2 6 4 2 uv=world tex=wide.png",
    "add box 1 -2 2 2 3 4 uvScaleU=0.0625 uvScaleV=-0.0625 tex=wide.png facepx_tex=a.png facepy_tex=b.png",
    "add box 0 0 1 4 2 3 30 roll=20 tex=a.png facepy_uv=world facepy_tex=wide.png uvScaleU=0.5",
    "sub box 3 0 1 4 4 4 uv=world uvRot=30 tex=wide.png facenx_uvOffsetU=0.3",
    "sub box 3 0 1 4 4 4 tex=a.png",
    "add cyl 0 1 4 2 2 4 7 tex=wide.png facepy_tex=a.png",
    "add cyl 0 1 4 2 2 4 8 uv=world tex=a.png facepx_tex=b.png",
    "add pyr 0 0 4 6 4 4 tex=a.png face(1,0,1)_tex=wide.png",
    "add sph 1 1 1 2 5 uv=world tex=a.png",
    "add hull 0 0 0 4 0 0 0 8 0 4 8 0 0 8 2 4 8 2 tex=wide.png uvScaleV=2 facepy_tex=a.png",
    "add hull 0 0 0 4 0 0 0 8 0 4 8 0 0 8 2 4 8 2 pitch=10 tex=a.png facepx_uAxis=(0,1,0.25) facepx_vAxis=(0,0,-1)",
    "add box 300 -200 40 4 4 4 tex=wide.png uAxis=(1,0.8,0.3) vAxis=(0.2,-0.7,-1)",
];

/// With images of three shapes beside the world.
pub fn with_art(text: &str) -> TestEditor {
    let mut rig = TestEditor::new(text);
    for (name, width, height) in [("a.png", 16, 16), ("b.png", 8, 32), ("wide.png", 64, 16)] {
        image::RgbImage::new(width, height).save(rig.folder.path().join(name)).unwrap();
    }
    rig.run(&[ReloadArt]);
    rig
}

#[derive(Clone, Debug)]
struct FacePoint {
    at: DVec3,
    normal: DVec3,
    image: String,
    uv: DVec2,
}

/// What a brush shows at a point, if that is on one of its faces and clear of the edges.
fn shown(brush: &Brush, at: DVec3) -> Option<FacePoint> {
    let holds = |polygon: &&Polygon| {
        polygon.plane.distance(at).abs() < 1e-4 && polygon.edge_planes().all(|edge| edge.distance(at) < -1e-3)
    };
    let polygon = brush.whole().faces().iter().map(|face| &face.polygon).find(holds)?;
    let mapping = brush.mapping_of_polygon(polygon.plane.normal);
    Some(FacePoint {
        at,
        normal: polygon.plane.normal,
        image: mapping.surface.material.image.as_ref()?.path()?.to_owned(),
        uv: mapping.uv(at),
    })
}

fn face_points(brush: &Brush) -> Vec<FacePoint> {
    let polygons = brush.whole().faces().iter().map(|face| &face.polygon);
    let points = polygons.flat_map(|polygon| polygon.points.iter().map(|corner| corner.lerp(polygon.centre(), 0.3)));
    points.filter_map(|at| shown(brush, at)).collect()
}

#[track_caller]
fn assert_same(sample: &FacePoint, now: &FacePoint, history: &str) {
    let slip = now.uv - sample.uv;
    assert!(now.image == sample.image && slip.abs_diff_eq(slip.round(), 2e-3), "{sample:?} became {now:?}\n{history}");
}

fn moved(transform: Transform, point: DVec3) -> DVec3 {
    match transform {
        Transform::Move(offset) => point + offset,
        Transform::Scale { pivot, factors } => pivot + (point - pivot) * factors,
        Transform::Shear { pivot, axis, slope } => point + slope * (point - pivot)[axis],
        Transform::Turn { pivot, axis, degrees } => {
            // By the format: pitch lifts -Y, roll lowers +X, and yaw takes +X to -Y.
            let [from, to] = [[2, 1], [2, 0], [1, 0]][axis];
            let (sin, cos) = degrees.to_radians().sin_cos();
            let old = point - pivot;
            let mut new = old;
            new[from] = old[from] * cos - old[to] * sin;
            new[to] = old[from] * sin + old[to] * cos;
            pivot + new
        }
    }
}

fn random_vector(random: &mut fastrand::Rng) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| f64::from(random.i32(-12..=12)) / 8.0))
}

fn random_transform(random: &mut fastrand::Rng) -> Transform {
    let pivot = random_vector(random);
    let axis = random.usize(..3);
    let along = DVec3::AXES[axis];
    match random.usize(..7) {
        0 => Transform::Move(pivot),
        1 | 2 => {
            Transform::Turn { pivot, axis, degrees: inputs::pick(random, &[90.0, -90.0, 180.0, 15.0, 45.0, 71.3]) }
        }
        3 => Transform::Scale { pivot, factors: 1.0 - 2.0 * along },
        4 => Transform::Scale { pivot, factors: 1.0 + along * inputs::pick(random, &[-0.25, 0.5]) },
        5 => Transform::Scale { pivot, factors: DVec3::splat(inputs::pick(random, &[0.75, 2.0])) },
        _ => Transform::Shear { pivot, axis, slope: DVec3::AXES[(axis + 1) % 3] * 0.5 },
    }
}

/// Changes the shape, and leaves in place whatever survives.
fn random_reshape(line: &mut LineWriter, textures: TextureKeeper, random: &mut fastrand::Rng) {
    let brush = brush_of(line, textures.assets);
    let polygon = &brush.whole().faces()[random.usize(..brush.whole().len())].polygon;
    let old = line.clone();
    match random.usize(..4) {
        0 => {
            let plane = Plane::through(brush.bounds().centre(), random_vector(random).normalize_or(DVec3::X));
            *line = solid::clipped(&old, plane).unwrap().unwrap_or(old.clone());
            textures.carry(&old, line, DAffine3::IDENTITY).unwrap();
        }
        1 => textures.move_corners(line, &polygon.points[..1], random_vector(random) / 4.0).unwrap(),
        2 if !matches!(brush.shape(), ozone_engine::world::Shape::Cylinder { .. }) => {
            textures.reshape(line, |line| solid::pull(line, polygon.plane, 0.25)).unwrap()
        }
        _ => {
            let corners = solid::BrushGeometry::of(line).unwrap().corners();
            textures.reshape(line, |line| solid::make_hull(line, &corners, glam::DMat3::IDENTITY)).unwrap()
        }
    }
}

fn brush_of(line: &LineWriter, assets: &Assets) -> Brush {
    Brush::detached(line.text(), assets).unwrap()
}

#[test]
fn after_any_run_of_changes_each_surviving_point_shows_the_same_texel() {
    let rig = with_art("");
    let assets = rig.world().assets();
    let textures = TextureKeeper { assets, is_locked: true };
    let mut checked = 0;
    for mut random in inputs::seeds(25) {
        for text in BRUSHES {
            let mut line = LineWriter::edit(text).unwrap();
            let mut followed = face_points(&brush_of(&line, assets));
            let mut history = text.to_owned();
            for _ in 0..8 {
                let transform = (random.usize(..4) > 0).then(|| random_transform(&mut random));
                match transform {
                    Some(transform) => textures.transform(&mut line, transform).unwrap(),
                    None => random_reshape(&mut line, textures, &mut random),
                }
                history += &format!("\n{transform:?}\n{}", line.text());
                let brush = brush_of(&line, assets);
                followed.retain_mut(|sample| {
                    sample.at = transform.map_or(sample.at, |transform| moved(transform, sample.at));
                    let is_on_it = brush.contains(sample.at, 2e-3) && !brush.contains(sample.at, -2e-3);
                    assert!(is_on_it || transform.is_none(), "{sample:?} has left its brush\n{history}");
                    // A new face may happen to pass through the point.
                    let is_its_face =
                        |now: &FacePoint| transform.is_some() || now.normal.abs_diff_eq(sample.normal, 1e-3);
                    let Some(now) = shown(&brush, sample.at).filter(is_its_face) else { return false };
                    assert_same(sample, &now, &history);
                    sample.normal = now.normal;
                    true
                });
                checked += followed.len();
            }
        }
    }
    assert!(checked > 20_000, "{checked}");
}

#[test]
fn without_the_lock_a_primitive_that_becomes_a_hull_keeps_its_picture_and_the_cut_is_not_smeared() {
    let mut rig = with_art("add box 0 0 2 4 4 4 roll=30 uvScaleU=0.0625 uvScaleV=-0.0625 tex=a.png facepy_tex=b.png\n");
    let before = face_points(rig.world().brush(rig.line(0)).unwrap());
    rig.run(&[SelectAll, Toggle(Flag::TextureLock), ClipTool]);
    rig.drag(TOP, [-3.0, -3.0, 0.0], [3.0, 3.0, 0.0], PLAIN);
    rig.run(&[CycleKeep, CycleKeep, Clip]);
    let mut found = 0;
    for brush in rig.world().brushes() {
        for (sample, now) in before.iter().filter_map(|sample| Some((sample, shown(brush, sample.at)?))) {
            assert_same(sample, &now, &rig.text());
            found += 1;
        }
        for polygon in brush.whole().faces().iter().map(|face| &face.polygon) {
            let mapping = brush.mapping(polygon.plane.normal);
            let density = |(a, b): (DVec3, DVec3)| mapping.uv(a).distance(mapping.uv(b)) / a.distance(b);
            assert!(polygon.edges().all(|edge| (density(edge) - 0.25).abs() < 1e-3), "{}", rig.text());
        }
    }
    assert!(found >= 16, "{found}");
}

#[test]
fn a_face_that_a_vertex_drag_tilts_keeps_the_texels_at_its_corners() {
    let mut rig = with_art("add box 0 0 2 4 4 4 uv=world tex=a.png facepy_tex=wide.png facepy_uvOffsetU=0.3\n");
    let corners = [[-2.0, -2.0], [-2.0, 2.0], [2.0, 2.0]].map(DVec2::from);
    let top = rig.world().brush(rig.line(0)).unwrap().mapping(DVec3::Z);
    let before = corners.map(|corner| top.uv(corner.extend(4.0)));
    rig.run(&[SelectAll, VertexTool]);
    rig.drag(FRONT, [2.0, 0.0, 4.0], [2.0, 0.0, 10.0], PLAIN);
    let slope = rig.world().brush(rig.line(0)).unwrap().mapping(DVec3::new(-3.0, 0.0, 2.0).normalize());
    assert_eq!(slope.surface.material.image.as_ref().unwrap().path(), Some("wide.png"));
    for (corner, uv) in corners.into_iter().zip(before) {
        let slip = slope.uv(corner.extend(if corner.x > 0.0 { 10.0 } else { 4.0 })) - uv;
        assert!(slip.abs_diff_eq(slip.round(), 1e-4), "{}", rig.text());
    }
}

#[test]
fn a_mirror_takes_everything_along_and_leaves_primitives_what_they_are() {
    let lines = [
        (
            "add box 8 0 1 2 2 4 facepx_tex=a.png facepy_tex=b.png",
            "add box -8 0 1 2 2 4 facenx_tex=a.png facepy_tex=b.png",
        ),
        ("add box 8 0 1 2 2 4 30", "add box -8 0 1 2 2 4 330"),
        ("add cyl 8 0 4 1 1 4 5", "add cyl -8 0 4 1 1 4 5 180"),
        ("add pln 1 0 0 1 1 0 2", "add pln -1 0 0 -1 1 0 2"),
        ("npc Walker 3 0 0 30", "npc Walker -3 0 0 330"),
        ("playerstart 3 0 0 90", "playerstart -3 0 0 270"),
        ("Mesh.Static m.obj 3 0 0 30 roll=10", "Mesh.Static m.obj -3 0 0 330 roll=-10"),
        ("ParticleEmitter fire 3 0 0 dirX=1 dirY=0", "ParticleEmitter fire -3 0 0 dirX=-1 dirY=0"),
        ("zone gravity 1 1 1 2 2 2 gravity_vector=(1,0,0)", "zone gravity -1 1 1 -2 2 2 gravity_vector=(-1,0,0)"),
        ("light directional 3 1 9 255 255 255 1", "light directional -3 1 9 255 255 255 1"),
    ];
    for (before, after) in lines {
        let mut rig = TestEditor::selecting_unlocked(before);
        rig.execute(EditorCommand::Transform(Transform::Scale {
            pivot: DVec3::ZERO,
            factors: DVec3::new(-1.0, 1.0, 1.0),
        }));
        assert_eq!(rig.text(), after);
    }
}

#[test]
fn the_shear_tool_slides_a_side_and_leaves_the_opposite_one() {
    let mut rig = TestEditor::selecting(CUBE);
    rig.run(&[ShearTool]);
    rig.drag(FRONT, [0.0, 0.0, 4.0], [3.0, 0.0, 4.2], PLAIN);
    assert_near(rig.bounds(), boxed([-2.0, -2.0, 0.0], [5.0, 2.0, 4.0]));
    assert!(is_solid(rig.world(), [4.5, 0.0, 3.9]) && !is_solid(rig.world(), [2.5, 0.0, 0.1]));
    rig.run(&[Undo]);
    rig.drag(VIEW, [2.0, 0.0, 2.0], [2.0, 0.0, 4.0], PLAIN);
    assert_near(rig.bounds(), boxed([-2.0, -2.0, 0.0], [2.0, 2.0, 6.0]));
}

#[test]
fn a_face_halfway_between_two_sides_keeps_its_keys_however_its_corners_are_rounded() {
    let rig = with_art("");
    let assets = rig.world().assets();
    let mut line = LineWriter::edit("add box 3.125 -0.30309 10.062684 4 9 8 45 pitch=30 facepx_tex=a.png").unwrap();
    let shear = Transform::Shear { pivot: DVec3::ZERO, axis: 1, slope: DVec3::Z * 0.5 };
    TextureKeeper { assets, is_locked: true }.transform(&mut line, shear).unwrap();
    assert!(line.text().contains(" face(0.7071,-0.7071,0)_tex=a.png"), "{}", line.text());
}

#[test]
fn the_scale_tool_stretches_a_locked_texture_and_a_side_handle_does_not() {
    for (tool, is_stretched) in [(SelectTool, false), (ScaleTool, true)] {
        let mut rig = with_art("add box 0 0 2 12 4 12 uv=world tex=a.png\n");
        rig.run(&[SelectAll, tool]);
        rig.drag(TOP, [-6.0, 0.0, 2.0], [-10.0, 0.0, 2.0], PLAIN);
        assert_eq!((rig.bounds().size().x, rig.text().contains("uvScale")), (16.0, is_stretched), "{}", rig.text());
    }
}
