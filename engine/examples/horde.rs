//! Times the steps of a game in which hundreds of NPCs chase a player who runs and shoots.
//!
//!     cargo run -p ozone-engine --example horde -- path/to/Rooms/World.ozone

use std::{error::Error, fs, path::Path, time::Instant};

use glam::{DVec3, Vec2};
use ozone_engine::{
    geometry::Aabb,
    sim::{Activity, Buttons, Input, PawnType, STEP_SECONDS, Simulation, settle_body},
    world::{Brush, World, WorldSource},
};

const COUNTS: [usize; 4] = [125, 250, 500, 1000];
const STEPS: usize = 3600;
/// A Walker that hears every shot and does no harm, so that the chase never ends.
const HOUND: &str = "name=Hound\nspeed=3.8\nmaxHealth=65000\nhearRange=65000\ndamage=0\n";

fn bounds_of(world: &World) -> Aabb {
    Aabb::enclosing(world.brushes().map(Brush::bounds))
}

/// The world with a gun at the start, and NPCs strewn over its floor within `radius` of that.
fn populated(file: &Path, empty: &World, count: usize, radius: f64) -> Result<World, Box<dyn Error>> {
    let start = empty.entity_lists().start.ok_or("the world has no playerstart")?.feet;
    let (bounds, mut random) = (bounds_of(empty), fastrand::Rng::with_seed(1));
    let places = (0..1000 * count).map(|_| bounds.min + bounds.size() * DVec3::new(random.f64(), random.f64(), 0.0));
    let places = places.map(|place| place.with_z(start.z)).filter(|place| place.distance(start) <= radius);
    let settled = places.map(|place| settle_body(empty, place, PawnType::SIZE));
    let mut text = fs::read_to_string(file)? + &format!("\npickup pistol_01 {} {} {}\n", start.x, start.y, start.z);
    for spot in settled.filter(|spot| spot.has_ground && !spot.was_lifted).take(count) {
        text += &format!("npc Hound {} {} {}\n", spot.feet.x, spot.feet.y, spot.feet.z);
    }
    let folder = tempfile::tempdir()?;
    let root = folder.path().join("GameData");
    fs::create_dir_all(root.join("PawnDefs"))?;
    fs::write(root.join("PawnDefs/Hound.cfg"), HOUND)?;
    fs::write(root.join("Horde.ozone"), text)?;
    let world = WorldSource::File(root.join("Horde.ozone")).open()?;
    // Definitions are read when they are first wanted, which must be before the folder goes.
    world.assets().scripts();
    Ok(world)
}

/// Plays for a minute, and prints a row of the table.
fn measure(world: &World, count: usize) {
    let (loading, mut game) = (Instant::now(), Simulation::new(world, None));
    game.finish_loading(world);
    let (loading, mut random) = (loading.elapsed().as_secs_f64(), fastrand::Rng::with_seed(2));
    let inland = bounds_of(world).grown(-2.0);
    let (mut times, mut chasing, mut ran, mut yaw) = (Vec::new(), 0, 0.0, game.look().x);
    for _ in 0..STEPS {
        let input = Input { walk: Vec2::Y, look: Vec2::new(yaw, 60.0), buttons: Buttons::FIRE, ..Input::default() };
        let (from, clock) = (game.player().feet(), Instant::now());
        game.step(world, &input);
        times.push(clock.elapsed().as_secs_f64() * 1000.0);
        let feet = game.player().feet();
        ran += feet.distance(from);
        // It turns at a wall, and before the world's edge.
        if !inland.contains(feet.with_z(inland.centre().z)) {
            let inward = inland.centre() - feet;
            yaw = inward.x.atan2(-inward.y).to_degrees() as f32;
        } else if feet.distance(from) < 0.05 {
            yaw = random.f32() * 360.0;
        }
        chasing += game.npcs().filter(|npc| npc.activity == Activity::Chase).count();
    }
    times.sort_by(f64::total_cmp);
    let mean = times.iter().sum::<f64>() / STEPS as f64;
    let (p99, max, each) = (times[STEPS * 99 / 100], times[STEPS - 1], mean * 1000.0 / count as f64);
    let near = game.npcs().filter(|npc| npc.placement.origin.distance(game.player().feet()) < 40.0).count();
    let chasing = chasing.div_ceil(STEPS);
    println!("{count:5} {loading:7.2} {mean:8.3} {p99:7.3} {max:7.3} {each:7.2} {chasing:8} {near:14} {ran:11.0}");
}

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args().nth(1).ok_or("give the path of a world")?;
    let empty = WorldSource::File(file.clone().into()).open()?;
    println!("A quarter of a step is {:.2} ms.", STEP_SECONDS * 250.0);
    for (title, radius) in [("All over the world", f64::INFINITY), ("Within 60 of the start", 60.0)] {
        println!("{title}:\n NPCs  mesh s  mean ms  p99 ms  max ms  µs/NPC  chasing  end within 40  player ran");
        for count in COUNTS {
            measure(&populated(file.as_ref(), &empty, count, radius)?, count);
        }
    }
    Ok(())
}
