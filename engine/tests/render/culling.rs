//! Nothing visible is culled. What is visible is worked out from the triangles that are really emitted.

use glam::{DMat4, DVec3, DVec4};
use ozone_engine::{
    camera::Camera,
    diagnostics::{Switches, System},
    geometry::{Aabb, Placement},
    render::{View, mesh::ChunkMesh},
    world::{Prop, World},
};

use crate::{
    DIRECT, Studio, all_worlds, assert_same, camera, counter,
    inputs::{pick, seeds},
    places_in, point_within, random_pose,
};

/// The bounds that culling tests, and the triangles.
type Object = (Aabb, Vec<[DVec3; 3]>);

fn objects(world: &World) -> Vec<Object> {
    let mut objects = Vec::new();
    for mesh in world.chunks().values().map(|chunk| ChunkMesh::new(world, chunk, true)) {
        for piece in &mesh.pieces {
            let triangles = mesh.fans[piece.fans()].iter().flat_map(|fan| fan.triangles());
            let triangles = triangles.map(|corners| corners.map(|at| mesh.vertices[at as usize].position.as_dvec3()));
            objects.push((piece.bounds, triangles.collect()));
        }
    }
    for (_, prop) in &world.entity_lists().props {
        let triangles = prop.model().parts().iter().flat_map(|part| {
            let corner = |at: u32| prop.to_world(part.vertices[at as usize].position.as_dvec3());
            part.indices.chunks_exact(3).map(move |corners| [0, 1, 2].map(|at| corner(corners[at])))
        });
        objects.push((prop.bounds(), triangles.collect()));
    }
    objects
}

/// Clips the triangle as GL does, with no help from the frustum under test.
fn is_on_screen(clip_from_world: &DMat4, triangle: &[DVec3; 3]) -> bool {
    let mut outline: Vec<DVec4> = triangle.iter().map(|point| clip_from_world * point.extend(1.0)).collect();
    for (axis, sign) in [0, 1, 2].into_iter().flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let inside = |point: DVec4| point.w + sign * point[axis];
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        let kept = edges.flat_map(|(from, to)| {
            let (a, b) = (inside(*from), inside(*to));
            [(a >= 0.0).then_some(*from), (a * b < 0.0).then(|| from.lerp(*to, a / (a - b)))]
        });
        outline = kept.flatten().collect();
    }
    !outline.is_empty()
}

#[test]
fn a_sweep_of_cameras_aspects_and_fields_of_view_finds_nothing_visible_culled() {
    let (mut unseen, mut culled) = (0, 0);
    for world in all_worlds() {
        let (objects, places) = (objects(&world), places_in(&world));
        for mut random in seeds(40) {
            let eye = pick(&mut random, &places) + point_within(&mut random, 6.0);
            let (pose, aspect) =
                (random_pose(&mut random, eye), pick(&mut random, &[0.3, 1.0, 16.0 / 9.0, 32.0 / 9.0]));
            let camera = match random.u8(..4) {
                0 => Camera::orthographic(pose, 2.0 + random.f64() * 80.0, 200.0),
                _ => Camera::perspective(pose, 20.0 + random.f64() * 130.0),
            };
            let (frustum, clip) =
                (camera.frustum(aspect), camera.clip_from_eye(aspect) * DMat4::from_translation(-eye));
            for (bounds, triangles) in &objects {
                let is_visible = triangles.iter().any(|triangle| is_on_screen(&clip, triangle));
                // Even without the margin.
                assert!(
                    !is_visible || frustum.may_see(&bounds.grown(1e-3)),
                    "{bounds:?} by {camera:?} at aspect {aspect}"
                );
                unseen += usize::from(!is_visible);
                culled += usize::from(!frustum.may_see(&bounds.with_cull_margin()));
            }
        }
    }
    assert!(culled * 10 > unseen * 7, "only {culled} of {unseen} were culled");
}

#[test]
fn a_moving_thing_is_culled_where_it_is_drawn() {
    let (world, mut studio) = (World::from_text("playerstart 0 0 0").unwrap(), Studio::new(64, 64));
    let at = |y| Placement::new(DVec3::new(10.0, y, -3.0), 0.0, 0.0, 0.0);
    let mover = Prop::new(world.assets().model("GameData/Models/pine.obj").asset, None, at(-60.0), 1.0);
    for (fraction, is_in_view) in [(0.0, false), (0.5, true), (1.0, false)] {
        let movers = [mover.toward(&at(60.0), fraction)];
        let picture = studio.shoot_with(&world, camera("0,0,0,90"), |view, _| View { movers: &movers, ..view });
        assert_eq!(
            (counter("props.drawn") == 1, picture.pixels().any(|pixel| pixel.0 != [0; 3])),
            (is_in_view, is_in_view)
        );
    }
}

#[test]
fn a_door_hides_what_is_behind_it_wherever_it_has_moved_to() {
    let crates: String = (0..40).map(|at| format!("add box {} {} 1 0.5 0.5 0.5\n", 20 + at / 5, at % 5 - 2)).collect();
    let world = World::from_text(&format!("add box 5 0 2 0.5 12 12 move=0,0,12\n{crates}")).unwrap();
    let door = world.brush_as_prop(world.brushes().next().unwrap()).unwrap();
    let (mut studio, camera) = (Studio::new(160, 90), camera("0,0,2,90,0"));
    let [shut, ajar, turned, open] = [(0.0, 0.0), (6.0, 0.0), (0.0, 80.0), (20.0, 0.0)].map(|(slide, turn)| {
        let movers = [door.moved_to(Placement::new(door.placement().origin + DVec3::Y * slide, turn, 0.0, 0.0))];
        let mut shoot = |off: &[System]| {
            let (switches, observer) = (Switches::all_but(off), Some(camera.observed()));
            studio.shoot_with(&world, camera, |view, _| View { switches, observer, movers: &movers, ..view })
        };
        let (direct, culled) = (shoot(DIRECT), shoot(&[]));
        assert_same(&direct, &culled, format_args!("slid {slide}, turned {turn}"));
        counter("brush.total")
    });
    assert!(shut == 0 && ajar > 0 && ajar < open && turned < open, "{shut} {ajar} {turned} {open}");
}

#[test]
fn only_the_part_of_a_wide_ground_that_is_in_view_is_drawn() {
    let (world, mut studio) = (World::from_text("add box 0 0 -1 4000 2 4000 uv=world").unwrap(), Studio::new(160, 90));
    let camera = camera("30,30,40,90,-70");
    let direct = studio.shoot_without(&world, camera, DIRECT);
    let all = counter("draw.triangles");
    assert_same(&direct, &studio.shoot(&world, camera), "the ground");
    assert!(counter("draw.triangles") < all / 20, "{} of {all}", counter("draw.triangles"));
}
