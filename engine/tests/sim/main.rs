mod courses;
mod inertia;
#[path = "../inputs/mod.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod inputs;
mod movement;
#[path = "../world/oracle.rs"]
#[expect(dead_code, reason = "the world's tests use the rest")]
mod oracle;
mod recordings;
mod spawning;
mod walker;
mod zones;

use fastrand::Rng;
use glam::{DVec3, Vec2};
use ozone_engine::{
    sim::{Buttons, Event, Input, Simulation},
    world::World,
};

const FLOOR: &str = "add box 0 0 -0.5 200 1 200\n";
/// In units a step.
const WALK: f64 = 7.56 / 60.0;

fn point_within(random: &mut Rng, reach: f64) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| (random.f64() * 2.0 - 1.0) * reach))
}

fn heading(yaw: f32) -> Input {
    Input { walk: Vec2::Y, look: Vec2::new(yaw, 0.0), ..Input::default() }
}

fn holding(buttons: Buttons, input: Input) -> Input {
    Input { buttons, ..input }
}

struct Run {
    world: World,
    simulation: Simulation,
    events: Vec<Event>,
}

impl Run {
    /// Starts with the feet at the origin, unless the text has a start.
    fn new(text: &str) -> Self {
        let world = World::from_text(&format!("{text}\nplayerstart 0 0 0")).unwrap();
        assert_eq!(world.problems(), []);
        let mut run = Self { simulation: Simulation::new(&world, None), world, events: Vec::new() };
        run.hold(Input::default(), 1);
        run
    }

    fn on_floor(text: &str) -> Self {
        Self::new(&format!("{FLOOR}{text}"))
    }

    fn feet(&self) -> DVec3 {
        self.simulation.player().feet()
    }

    /// Returns the feet after each step.
    fn hold(&mut self, input: Input, steps: usize) -> Vec<DVec3> {
        let step = |_| {
            self.events.extend(self.simulation.step(&self.world, &input));
            self.feet()
        };
        (0..steps).map(step).collect()
    }

    fn after(&mut self, input: Input, steps: usize) -> DVec3 {
        self.hold(input, steps);
        self.feet()
    }
}

#[track_caller]
fn assert_near(found: DVec3, expected: [f64; 3]) {
    assert!(found.distance(expected.into()) < 0.004, "{found} is not {expected:?}");
}
