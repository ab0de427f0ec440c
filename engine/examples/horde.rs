//! Times the steps of a game in which hundreds of enemies fight a player who runs and shoots, and each other.
//!
//!     cargo run --release -p ozone-engine --example horde [-- path/to/World.ozone]
//!
//! With no world it makes a pillared hall that grows with the crowd.

use std::{error::Error, fmt::Write, fs, time::Instant};

use glam::{DVec3, Vec2};
use ozone_engine::{
    geometry::Aabb,
    sim::{Activity, Body, Buttons, Event, Input, STEP_SECONDS, Simulation, settle_body},
    world::{Brush, World, WorldSource},
};

const COUNTS: [usize; 4] = [125, 250, 500, 1000];
const STEPS: usize = 1800;
const ROSTER: [&str; 8] = ["Raider", "Stalker", "Trooper", "Grenadier", "Drone", "Bulwark", "Mite", "Marksman"];
/// Nobody dies or loses the trail, so that the whole crowd fights to the end.
const TIRELESS: &str = "maxHealth=65000\naggroRange=65000\nhearRange=65000\nsearch_time=65000\n";
const PLAYER: &str = "entity \"Player\" : upgrade { stats { max_health = 65000 } }";
const RULES: &str =
    "entity \"horde\" : rules { stats {\nextends = \"ozone\"\nammo_types = none\ndamage_normal = 0.01\n} }";
const FLOOR_FOR_EACH: f64 = 24.0;
const PILLAR_SPACING: usize = 16;

fn bounds_of(world: &World) -> Aabb {
    Aabb::enclosing(world.brushes().map(Brush::bounds))
}

fn hall(count: usize) -> String {
    let half = ((count as f64 * FLOOR_FOR_EACH).sqrt() / 2.0) as i32;
    let (inner, outer) = (2 * half, 2 * half + 4);
    let mut text = format!("add box 0 0 6 {outer} 16 {outer}\nsub box 0 0 6 {inner} 12 {inner}\nplayerstart 1 1 0\n");
    let lines = || (8 - half..half).step_by(PILLAR_SPACING);
    for (x, y) in lines().flat_map(|x| lines().map(move |y| (x, y))) {
        _ = writeln!(text, "add box {x} {y} 6 2 12 2");
    }
    text
}

/// The world with the roster strewn over its floor.
fn populated(text: &str, count: usize) -> Result<World, Box<dyn Error>> {
    let empty = World::from_text(text)?;
    let start = empty.entity_lists().start.ok_or("the world has no playerstart")?.feet;
    let (bounds, mut random) = (bounds_of(&empty), fastrand::Rng::with_seed(1));
    let places = (0..1000 * count).map(|_| bounds.min + bounds.size() * DVec3::new(random.f64(), random.f64(), 0.0));
    let settled = places.map(|place| settle_body(&empty, place.with_z(start.z + 0.1), Body::PLAYER_SIZE));
    let spots = settled.filter(|spot| spot.has_ground && !spot.was_lifted).take(count);
    let mut text = format!("{text}\nlevelinfo rules=horde\n");
    for (spot, kind) in spots.zip(ROSTER.iter().cycle()) {
        _ = writeln!(text, "npc {kind} {} {} {}", spot.feet.x, spot.feet.y, spot.feet.z);
    }
    let folder = tempfile::tempdir()?;
    let root = folder.path().join("GameData");
    fs::create_dir_all(root.join("PawnDefs"))?;
    for kind in ROSTER {
        let stock = ozone_game_data::file(&format!("Defs/PawnDefs/{kind}.cfg")).ok_or("the roster is bundled")?;
        let stock = str::from_utf8(stock)?;
        let (own, attacks) = stock.split_at(stock.find("[attack").ok_or("each has an attack")?);
        fs::write(root.join(format!("PawnDefs/{kind}.cfg")), [own, TIRELESS, attacks].concat())?;
    }
    fs::write(root.join("horde.ozls"), [PLAYER, RULES].join("\n"))?;
    fs::write(root.join("Horde.ozone"), text)?;
    let world = WorldSource::File(root.join("Horde.ozone")).open()?;
    // Definitions are read when they are first wanted, which must be before the folder goes.
    world.assets().scripts();
    Ok(world)
}

/// Plays for half a minute, and prints a row of the table.
fn measure(world: &World, count: usize) {
    let start = Instant::now();
    let mut game = Simulation::new(world, None);
    game.finish_loading(world);
    let loading = start.elapsed().as_secs_f64();
    let mut random = fastrand::Rng::with_seed(2);
    let inland = bounds_of(world).grown(-2.0);
    let mut yaw = game.look().x;
    let mut times = Vec::new();
    let mut fighting = 0;
    let mut shots = 0;
    let mut wounds = 0;
    for _ in 0..STEPS {
        let input = Input { walk: Vec2::Y, look: Vec2::new(yaw, 0.0), buttons: Buttons::FIRE, ..Input::default() };
        let (from, clock) = (game.player().feet(), Instant::now());
        let events = game.step(world, &input);
        times.push(clock.elapsed().as_secs_f64() * 1000.0);
        let feet = game.player().feet();
        // It turns at whatever stops it, and before the world's edge.
        if !inland.contains(feet.with_z(inland.centre().z)) {
            let inward = inland.centre() - feet;
            yaw = inward.x.atan2(-inward.y).to_degrees() as f32;
        } else if feet.distance(from) < 0.02 {
            yaw = random.f32() * 360.0;
        }
        fighting += game.npcs().filter(|npc| npc.activity == Activity::Chase).count();
        shots += events.iter().filter(|event| matches!(event, Event::Shot { is_players: false, .. })).count();
        wounds += events.iter().filter(|event| matches!(event, Event::Wounded { .. })).count();
    }
    times.sort_by(f64::total_cmp);
    let mean = times.iter().sum::<f64>() / STEPS as f64;
    let [median, p99, max] = [STEPS / 2, STEPS * 99 / 100, STEPS - 1].map(|rank| times[rank]);
    let (each, fighting) = (mean * 1000.0 / count as f64, fighting.div_ceil(STEPS));
    print!("{count:5} {loading:7.2} {mean:8.3} {median:7.3} {p99:7.3} {max:7.3}");
    println!(" {each:7.2} {fighting:9} {shots:6} {wounds:7}");
}

fn main() -> Result<(), Box<dyn Error>> {
    let given = std::env::args().nth(1).map(fs::read_to_string).transpose()?;
    println!("A quarter of a step is {:.2} ms.", STEP_SECONDS * 250.0);
    println!(" NPCs  mesh s  mean ms  median  p99 ms  max ms  µs/NPC  fighting  shots  wounds");
    for count in COUNTS {
        measure(&populated(&given.clone().unwrap_or_else(|| hall(count)), count)?, count);
    }
    Ok(())
}
