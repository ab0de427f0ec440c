use ozone_engine::{
    camera::Camera,
    document::Edit,
    render::{Renderer, View},
    world::World,
};

use crate::{CLEAR_AIR, Studio, assert_same, camera, counter};

const SIDE: u64 = 135;

/// Too large to mesh at once, and 1,350 units wide.
fn pillars() -> World {
    let pillar = |at| format!("box {} {} 2 3 {} 3\n", at / SIDE * 10, at % SIDE * 10, 4 + at % 7);
    World::from_text(&(CLEAR_AIR.to_owned() + &String::from_iter((0..SIDE * SIDE).map(pillar)))).unwrap()
}

fn in_rings(studio: &mut Studio, world: &World, camera: Camera) -> image::RgbImage {
    studio.shoot_with(world, camera, |view, _| View { streams_chunks: true, ..view })
}

fn drawn_whole(studio: &mut Studio, world: &World, camera: Camera) -> image::RgbImage {
    let loading = std::mem::replace(&mut studio.renderer, Renderer::new(studio.headless.gpu()).unwrap());
    let picture = studio.shoot(world, camera);
    studio.renderer = loading;
    picture
}

#[test]
fn the_surroundings_are_in_every_frame_even_after_a_jump() {
    let (world, mut studio) = (pillars(), Studio::new(160, 90));
    for (frame, pose) in ["5,5,20,40,-80", "1005,1005,20,40,-80"].into_iter().enumerate() {
        let picture = in_rings(&mut studio, &world, camera(pose));
        assert!(frame > 0 || studio.renderer.is_loading() && counter("brush.world") < SIDE * SIDE / 10);
        assert_same(&picture, &drawn_whole(&mut studio, &world, camera(pose)), pose);
    }
}

#[test]
fn the_rest_arrives_with_the_edits_that_were_made_meanwhile() {
    let (mut world, mut studio, camera) = (pillars(), Studio::new(320, 180), camera("-20,-20,60,135,-15"));
    in_rings(&mut studio, &world, camera);
    let [near, far] = [20 * SIDE + 20, 40 * SIDE + 40].map(|at| world.document().lines()[at as usize].id());
    world.apply(Edit::default().remove(near).replace(far, "box 400 400 20 30 40 30").clone());
    let mut picture = in_rings(&mut studio, &world, camera);
    while studio.renderer.is_loading() {
        picture = in_rings(&mut studio, &world, camera);
    }
    assert_eq!(counter("brush.world"), SIDE * SIDE - 1);
    assert_same(&picture, &drawn_whole(&mut studio, &world, camera), "once loaded");
}

#[test]
fn loading_ends_after_a_return_to_an_earlier_copy_of_the_world() {
    let (world, mut studio, far) = (pillars(), Studio::new(160, 90), camera("1005,1005,20,40,-80"));
    let mut edited = world.clone();
    edited.apply(Edit::default().insert(None, "box 5 5 2 1 1 1").clone());
    in_rings(&mut studio, &world, camera("5,5,20,40,-80"));
    in_rings(&mut studio, &edited, far);
    let has_ended = (0..2000).any(|_| {
        in_rings(&mut studio, &world, far);
        !studio.renderer.is_loading()
    });
    assert!(has_ended);
    assert_eq!(counter("brush.world"), SIDE * SIDE);
}

#[test]
fn a_large_world_shows_its_buried_faces_to_an_eye_inside_a_brush() {
    let (mut world, mut studio) = (pillars(), Studio::new(160, 90));
    let nest = ["box 500 500 30 9 9 9", "box 503 500 30 1 1 1 flags=2048"];
    world.apply(Edit::default().insert(None, nest[0]).insert(None, nest[1]).clone());
    studio.shoot(&world, camera("480,500,30,90"));
    let inside = studio.shoot(&world, camera("499,500,30,90"));
    assert!(counter("chunk.stored") <= 4 && inside[(80, 45)].0 != [0; 3]);
    assert_same(&inside, &studio.shoot_without(&world, camera("499,500,30,90"), crate::DIRECT), "from inside");
}
