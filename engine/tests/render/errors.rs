//! A frame that is refused costs nothing that was meshed, and leaves no trace in the next.

use glam::DVec3;
use ozone_engine::{
    diagnostics::{Switches, System, profiler},
    document::Edit,
    render::{RenderError, RenderSettings, Renderer, View},
    world::World,
};

use crate::{Studio, assert_same, camera, counter, site::Site};

impl Studio {
    fn try_shot(&mut self, world: &World, pose: &str) -> Result<(), RenderError> {
        let atmosphere = world.atmosphere_at(DVec3::ZERO);
        let view = View {
            switches: Switches::all_but(&[System::Lod, System::Occlusion]),
            settings: RenderSettings::default(),
            ..View::new(camera(pose), &atmosphere)
        };
        profiler::begin_frame();
        let drawn = self.renderer.draw(world, &view, self.target.canvas());
        profiler::end_frame();
        drawn
    }
}

#[test]
fn a_view_of_too_many_triangles_is_refused_and_keeps_the_scene() {
    let site = Site::new();
    let mut studio = Studio::new(64, 64);
    site.write("big.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n".to_owned() + &"f 1 2 3\n".repeat(50_000));
    let place = |at| format!("Mesh.Static GameData/big.obj {} 0 0 0 1\n", 800.0 + f64::from(at) / 1000.0);
    let yard = "add box 0 0 -3 40 1 40\nadd box -9 0 0 2 2 2\nlight directional 0 2 3 255 255 255 1\n";
    let world = site.open(&(String::from_iter((0..10_001).map(place)) + yard));

    let refusal = studio.try_shot(&world, "0,0,0,90").unwrap_err();
    assert_eq!(refusal.to_string(), "the models in view have more than the limit of 500000000 triangles");
    assert!(counter("chunk.stored") > 0);
    studio.try_shot(&world, "0,0,0,90").unwrap_err();
    assert_eq!(counter("chunk.stored"), 0);
    studio.try_shot(&world, "0,0,0,270").unwrap();
    assert_eq!(counter("chunk.stored"), 0);

    let after_the_refusal = studio.target.read();
    studio.renderer = Renderer::new(studio.headless.gpu()).unwrap();
    studio.try_shot(&world, "0,0,0,270").unwrap();
    assert_same(&after_the_refusal, &studio.target.read(), "the shadows that the refused frames planned");
}

#[test]
fn a_world_of_too_many_materials_is_meshed_once_and_drawn_when_an_edit_makes_it_fit() {
    let mut studio = Studio::new(16, 16);
    let pane = |at: u32| {
        let sides = ["px", "nx", "py", "ny", "pz", "nz"].into_iter().zip(at * 6..);
        let keys = sides.map(|(side, number)| format!(" face{side}_glow={},0,0", f64::from(number) / 1e5));
        format!("add box {} {} 0 flags=16384{}\n", at % 100 * 9, at / 100 * 9, String::from_iter(keys))
    };
    let mut world = World::from_text(&String::from_iter((0..11_000).map(pane))).unwrap();
    for is_first in [true, false] {
        assert!(matches!(studio.try_shot(&world, "0,0,9,0"), Err(RenderError::TooManyMaterials(_))));
        assert_eq!(counter("chunk.stored") > 0, is_first);
        assert!(!studio.renderer.is_loading(), "nothing more will come");
    }
    let mut edit = Edit::default();
    for line in &world.document().lines()[..10_000] {
        edit.remove(line.id());
    }
    world.apply(edit);
    studio.try_shot(&world, "0,0,9,0").unwrap();
}
