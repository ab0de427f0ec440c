mod colours;
mod counters;
mod culling;
mod detail;
mod effects;
mod errors;
mod filtering;
#[path = "../world/gltf_writer.rs"]
mod gltf_writer;
#[path = "../inputs/mod.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod inputs;
mod light;
mod model_materials;
#[path = "../world/oracle.rs"]
#[expect(dead_code, reason = "the world's tests use the rest")]
mod oracle;
mod paths;
mod same_pixels;
mod sampling;
mod shadows;
#[path = "../world/site.rs"]
#[expect(dead_code, reason = "the world's tests use the rest")]
mod site;
mod skinning;
mod streaming;
mod terrain;
mod textures;
mod translucency;
mod weather;

use fastrand::Rng;
use glam::{DVec3, UVec2};
use image::RgbImage;
use ozone_engine::{
    camera::{Camera, Pose},
    diagnostics::{Switches, System, profiler},
    document::Edit,
    render::{Headless, RenderTarget, Renderer, View},
    world::{World, WorldSource},
};

const DIRECT: &[System] = &[System::Batching, System::Cull];

/// No fog and no ambient light.
const CLEAR_AIR: &str = "zone sky -2000 -2000 -2000 2000 2000 2000 1 0 0 0 0 0 1 0 0 0 0\n";

/// No bounce, no sky light and no dark corners.
const DIRECT_LIGHT: &str = "levelinfo bounce=0 occlusion=0 skyLight=0,0,0\n";

fn point_within(random: &mut Rng, reach: f64) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| (random.f64() * 2.0 - 1.0) * reach))
}

fn random_pose(random: &mut Rng, eye: DVec3) -> Pose {
    Pose { eye, yaw: random.f64() * 360.0, pitch: random.f64() * 120.0 - 70.0 }
}

fn looking_at(eye: DVec3, target: DVec3) -> Pose {
    let ahead = (target - eye).normalize();
    Pose { eye, yaw: ahead.x.atan2(-ahead.y).to_degrees(), pitch: ahead.z.asin().to_degrees() }
}

fn camera(pose: &str) -> Camera {
    Camera::perspective(pose.parse().unwrap(), 60.0)
}

fn all_worlds() -> impl Iterator<Item = World> {
    let bundled = ozone_game_data::worlds().map(WorldSource::Bundled);
    bundled
        .chain(inputs::real_worlds().into_iter().map(WorldSource::File))
        .map(|source| coarsely_lit(source.open().unwrap()))
}

/// For tests of other things than light. It still has lightmaps, which take a moment and not a minute to compute.
fn coarsely_lit(mut world: World) -> World {
    // Naming a sky light would end the light from the eye, in a world that has no other.
    let sky = if world.entity_lists().lights.is_empty() { "" } else { "skyLight=0,0,0" };
    let keyed = |text: &str| format!("{} texel=8 bounce=0 occlusion=0 {sky}", text.split(" #").next().unwrap());
    let mut edit = Edit::default();
    match world.document().lines().iter().rfind(|line| line.text().starts_with("levelinfo")) {
        Some(line) => edit.replace(line.id(), &keyed(&line.text())),
        None => edit.insert(None, &keyed("levelinfo")),
    };
    world.apply(edit);
    world
}

/// Where its author put things, which is where people will look from.
fn places_in(world: &World) -> Vec<DVec3> {
    world.entities().into_iter().filter_map(|(_, entity)| Some(entity.bounds()?.centre() + DVec3::Z)).collect()
}

struct Studio {
    renderer: Renderer,
    target: RenderTarget,
    headless: Headless,
}

impl Studio {
    fn new(width: u32, height: u32) -> Self {
        let headless = Headless::new().unwrap();
        let (renderer, target) =
            (Renderer::new(headless.gpu()), RenderTarget::new(headless.gpu(), UVec2::new(width, height)));
        Self { renderer: renderer.unwrap(), target: target.unwrap(), headless }
    }

    /// One frame of the profiler, with `change` made to the plain view.
    fn shoot_with<'a>(
        &mut self,
        world: &World,
        camera: Camera,
        change: impl for<'v> FnOnce(View<'v>, &'v &'a ()) -> View<'v>,
    ) -> RgbImage {
        let atmosphere = world.atmosphere_at(camera.eye);
        let view = change(View::new(camera, &atmosphere), &&());
        profiler::begin_frame();
        self.renderer.draw(world, &view, self.target.canvas()).unwrap();
        profiler::end_frame();
        self.target.read()
    }

    fn shoot_without(&mut self, world: &World, camera: Camera, systems: &[System]) -> RgbImage {
        self.shoot_with(world, camera, |view, _| View { switches: Switches::all_but(systems), ..view })
    }

    fn shoot(&mut self, world: &World, camera: Camera) -> RgbImage {
        self.shoot_without(world, camera, &[])
    }
}

fn counter(name: &str) -> u64 {
    profiler::with(|profiler| profiler.last_counter(name))
}

/// 99.9% of the pixels are within 3 on every channel.
#[track_caller]
fn assert_same(a: &RgbImage, b: &RgbImage, what: impl std::fmt::Display) {
    let share = ozone_tests::difference(a, b);
    if share > 0.001 {
        let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
        [("a.png", a), ("b.png", b)].iter().for_each(|(name, picture)| picture.save(folder.join(name)).unwrap());
        panic!("{:.2}% of the pixels differ, see {}: {what}", share * 100.0, folder.display());
    }
}
