mod campaign;
mod combat;
mod doors;
mod edited_saves;
mod enemies;
mod flow;
mod gallery;
#[path = "../inputs/mod.rs"]
#[expect(dead_code, reason = "other tests use the rest")]
mod inputs;
mod items;
mod lights;
mod movers;
mod riding;
mod roster;
mod saves;
mod scripts;
#[path = "../world/site.rs"]
#[expect(dead_code, reason = "the world's tests use the rest")]
mod site;
mod volumes;
mod weapons;
mod wired_saves;
mod wiring;

use glam::{DVec3, Vec2};
use ozone_engine::{
    sim::{Buttons, Event, Input, InventoryCommand, NpcView, Simulation},
    world::{World, WorldSource},
};

use self::site::Site;

/// One tile of the navigation mesh would hold it, were it not across the origin.
const FLOOR: &str = "add box 0 0 -0.5 60 1 30\n";
/// The player starts facing this way, which is +X.
const EAST: Vec2 = Vec2::new(90.0, 0.0);
/// An NPC that stands still and notices nothing.
const DUMMY: (&str, &str) = ("PawnDefs/Dummy.cfg", "maxHealth=1000\nspeed=0\naggroRange=0\nattackRange=0");

fn still() -> Input {
    Input { look: EAST, ..Input::default() }
}

fn forward() -> Input {
    Input { walk: Vec2::Y, ..still() }
}

fn back() -> Input {
    Input { walk: Vec2::NEG_Y, ..still() }
}

fn holding(buttons: Buttons) -> Input {
    Input { buttons, ..still() }
}

/// A definition with nothing but hooks.
fn entity(name: &str, kind: &str, hooks: &str) -> String {
    format!("entity \"{name}\" : {kind} {{\nactions {{\n{hooks}\n}}\n}}")
}

struct Game {
    site: Site,
    world: World,
    play: Simulation,
    events: Vec<Event>,
}

impl Game {
    /// The player starts at the origin, on a floor.
    fn new(text: &str) -> Self {
        Self::with(&[], text)
    }

    /// With files in its data root, by their paths from there.
    fn with(files: &[(&str, &str)], text: &str) -> Self {
        let site = Site::new();
        files.iter().for_each(|(path, text)| _ = site.write(path, text));
        let world = site.open(&format!("{FLOOR}{text}\nplayerstart 0 0 0 90"));
        assert_eq!(world.problems(), []);
        Self { play: Simulation::new(&world, None), site, world, events: Vec::new() }
    }

    /// Follows each change of level, as a client does.
    fn hold(&mut self, input: Input, steps: usize) -> &mut Self {
        for _ in 0..steps {
            self.events.extend(self.play.step(&self.world, &input));
            if let Some(name) = self.play.destination() {
                self.world = WorldSource::in_root(name, self.world.assets().root()).unwrap().open().unwrap();
                self.play.arrive(&self.world);
            }
        }
        self
    }

    fn wait(&mut self, steps: usize) -> &mut Self {
        self.hold(still(), steps)
    }

    fn press(&mut self, buttons: Buttons) -> &mut Self {
        self.hold(holding(buttons), 1).wait(1)
    }

    fn order(&mut self, order: InventoryCommand) -> &mut Self {
        self.hold(Input { command: Some(order), ..still() }, 1)
    }

    fn give(&mut self, name: &str) -> &mut Self {
        self.play.summon(&self.world, name).unwrap();
        self
    }

    /// How many steps it takes.
    #[track_caller]
    fn until(&mut self, input: Input, is_done: impl Fn(&Self) -> bool) -> usize {
        (1..=3600).find(|_| is_done(self.hold(input, 1))).expect("it has not happened within a minute")
    }

    fn feet(&self) -> DVec3 {
        self.play.player().feet()
    }

    fn health(&self) -> f32 {
        self.play.player_stats().health.value
    }

    fn npc(&self) -> NpcView<'_> {
        self.play.npcs().next().unwrap()
    }

    fn held(&self) -> Option<&str> {
        self.play.inventory().held().map(|item| item.name.as_str())
    }

    fn has(&self, item: &str) -> bool {
        self.play.inventory().find(item).is_some()
    }

    fn count(&self, is_it: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| is_it(event)).count()
    }

    fn messages(&self) -> Vec<&str> {
        self.events
            .iter()
            .filter_map(|event| if let Event::Message(text) = event { Some(&**text) } else { None })
            .collect()
    }

    fn has_heard(&self, name: &str) -> bool {
        self.count(|event| matches!(event, Event::Sound { path, .. } if path.ends_with(&format!("/{name}.wav")))) > 0
    }
}
