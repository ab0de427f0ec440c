//! Plays each exhibit of the Gallery's wing for wiring, twice at once: straight through, and through many saves.

use std::sync::LazyLock;

use glam::{DVec3, Vec2};
use ozone_engine::{
    camera::Pose,
    sim::{Buttons, Event, Input, MoverView, Save, Simulation},
    world::{Difficulty, SwitchName, World, WorldSource},
};
use tempfile::TempDir;

/// Shorter than anything that an exhibit does, but for a button's press.
const STEPS_BETWEEN_SAVES: u64 = 29;

static GALLERY: LazyLock<World> = LazyLock::new(|| WorldSource::Bundled("Gallery").open().unwrap());

/// A place is given by its depth into the bay, its offset along the hall, and its height.
struct Visit {
    play: Simulation,
    resumed: Simulation,
    folder: TempDir,
    events: Vec<Event>,
    /// On the floor, under the bay's label.
    mouth: DVec3,
    inward: DVec3,
    across: DVec3,
}

impl Visit {
    fn to(label: &str) -> Self {
        Self::on(Difficulty::Normal, label)
    }

    fn on(difficulty: Difficulty, label: &str) -> Self {
        let image = format!("/Gallery/{label}.png");
        let line = GALLERY.document().lines().iter().find(|line| line.text().contains(&image)).unwrap();
        let sign = GALLERY.brush(line.id()).unwrap().bounds().centre().round();
        let (inward, across) =
            if sign.x == 0.0 { (DVec3::Y, DVec3::X) } else { (DVec3::X * sign.x.signum(), DVec3::Y) };
        let mouth = sign.with_z(0.0);
        let start = Pose { eye: (mouth - inward * 2.0).with_z(2.0), yaw: 0.0, pitch: 0.0 };
        let [play, resumed] = [(); 2].map(|()| Simulation::on(difficulty, &GALLERY, Some(start)));
        Self { play, resumed, folder: TempDir::new().unwrap(), events: Vec::new(), mouth, inward, across }
    }

    fn step(&mut self, input: Input) {
        if self.play.steps().is_multiple_of(STEPS_BETWEEN_SAVES) {
            let file = self.folder.path().join("quick.save");
            Save::new("Gallery", &GALLERY, &self.resumed).write(&file).unwrap();
            self.resumed = Save::read(&file).unwrap().restore(&GALLERY).unwrap().simulation;
        }
        let events = self.play.step(&GALLERY, &input);
        assert_eq!(self.resumed.step(&GALLERY, &input), events, "at step {}", self.play.steps());
        assert!(self.resumed == self.play, "loading has changed step {}", self.play.steps());
        self.events.extend(events);
    }

    fn place(&self, [depth, offset, height]: [f64; 3]) -> DVec3 {
        self.mouth + self.inward * depth + self.across * offset + DVec3::Z * height
    }

    fn feet(&self) -> DVec3 {
        let from_mouth = self.play.player().feet() - self.mouth;
        DVec3::new(from_mouth.dot(self.inward), from_mouth.dot(self.across), from_mouth.z)
    }

    fn facing(&self, point: DVec3) -> Input {
        // A mover that turns takes the view round with it.
        let way = self.play.player().orientation.frame.inverse() * (point - self.play.player().eye());
        let look = [libm::atan2(way.x, -way.y), libm::atan2(way.z, way.truncate().length())];
        Input { look: Vec2::from(look.map(|angle| angle.to_degrees() as f32)), ..Input::default() }
    }

    /// Whether it gets there in so many steps.
    fn gets_to(&mut self, depth: f64, offset: f64, steps: usize) -> bool {
        (0..steps).any(|_| {
            let goal = self.place([depth, offset, self.play.player().eye().z]);
            self.step(Input { walk: Vec2::Y, ..self.facing(goal) });
            self.play.player().feet().truncate().distance(goal.truncate()) < 0.2
        })
    }

    #[track_caller]
    fn walk(&mut self, depth: f64, offset: f64) -> &mut Self {
        assert!(self.gets_to(depth, offset, 300), "stuck at {}", self.feet());
        self
    }

    fn wait(&mut self, steps: usize) -> &mut Self {
        (0..steps).for_each(|_| self.step(Input { look: self.play.look(), ..Input::default() }));
        self
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&Self) -> bool) -> usize {
        (1..=900).find(|_| is_done(self.wait(1))).expect("it has not happened within 15 seconds")
    }

    fn press(&mut self, buttons: Buttons, place: [f64; 3]) -> &mut Self {
        self.step(Input { buttons, ..self.facing(self.place(place)) });
        self.wait(25)
    }

    fn press_post(&mut self) -> &mut Self {
        self.walk(-0.5, -2.0).press(Buttons::USE, [1.2, -2.7, 2.0])
    }

    fn take_pistol(&mut self) -> &mut Self {
        self.walk(0.3, 2.2).wait(30)
    }

    fn coins(&self) -> u32 {
        self.play.player_stats().coins
    }

    fn health(&self) -> f32 {
        self.play.player_stats().health.value
    }

    fn is_lit(&self, name: &str) -> bool {
        self.play.light_switches().any(|switch| switch == (SwitchName::new(name), true))
    }

    fn mover(&self, name: &str) -> MoverView<'_> {
        let object = GALLERY.wiring().named(name).next().unwrap();
        self.play.movers().find(|mover| mover.id == object.id).unwrap()
    }

    fn is_in_bay(&self, point: DVec3) -> bool {
        (point - self.mouth).dot(self.inward) > 0.0 && (point - self.mouth).dot(self.across).abs() < 3.5
    }

    fn items(&self) -> Vec<&str> {
        let here = self.play.pickups().filter(|pickup| self.is_in_bay(pickup.centre));
        here.map(|pickup| pickup.item.name.as_str()).collect()
    }

    fn told(&self, words: &str) -> usize {
        self.count(|event| matches!(event, Event::Message(text) if text.to_lowercase().contains(words)))
    }

    fn count(&self, is_it: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| is_it(event)).count()
    }
}

#[test]
fn buttons_are_used_touched_and_shot() {
    let mut visit = Visit::to("buttons");
    let lamps = |visit: &Visit| ["red_lamp", "green_lamp", "blue_lamp"].map(|name| visit.is_lit(name));
    assert_eq!(lamps(visit.take_pistol()), [false; 3]);
    assert_eq!(lamps(visit.press(Buttons::FIRE, [5.7, 2.3, 2.0])), [false, false, true]);
    assert_eq!(lamps(visit.walk(0.3, -2.3).walk(4.0, -2.3).press(Buttons::USE, [5.7, -2.3, 2.0])), [true, false, true]);
    assert_eq!(lamps(visit.walk(3.0, 0.0)), [true; 3]);
}

#[test]
fn one_trigger_fires_once_and_the_other_repeats() {
    let mut visit = Visit::to("trigger");
    assert_eq!(visit.items(), [""; 0]);
    assert_eq!(visit.walk(2.0, -1.9).items(), ["Coin"]);
    assert_eq!(visit.walk(0.0, -1.9).walk(2.0, -1.9).told("happens once"), 1);
    visit.walk(2.0, 1.9).wait(120);
    assert_eq!(visit.count(|event| matches!(event, Event::Sound { path, .. } if path.ends_with("bell.wav"))), 3);
    assert!(visit.is_lit("blinker"));
}

#[test]
fn three_plates_lift_the_cage_after_a_second() {
    let mut visit = Visit::to("relay");
    visit.walk(0.5, -2.4).walk(2.6, -2.4).walk(2.6, 0.0).wait(90);
    assert_eq!((visit.told("more to go"), visit.mover("cage").openness), (2, 0.0));
    let delay = visit.walk(2.6, 1.0).until(|visit| visit.mover("cage").openness > 0.0);
    assert!((55..70).contains(&delay), "{delay}");
    assert_eq!(visit.wait(60).walk(5.8, 0.0).coins(), 1);
}

#[test]
fn each_piston_starts_the_next_and_the_last_lets_off_steam() {
    let mut visit = Visit::to("target");
    let is_steaming = |visit: &Visit| visit.play.speakers().any(|speaker| visit.is_in_bay(speaker.position));
    visit.press_post();
    for (piston, next) in [("piston_1", "piston_2"), ("piston_2", "piston_3")] {
        visit.until(|visit| visit.mover(piston).openness > 0.9);
        assert!(visit.mover(next).openness == 0.0 && !is_steaming(&visit));
    }
    visit.until(is_steaming);
    assert_eq!(visit.until(|visit| !is_steaming(visit)), 180);
}

#[test]
fn the_coin_brings_in_a_guard_whose_death_brings_a_reward() {
    let mut visit = Visit::to("waits");
    assert_eq!(visit.take_pistol().play.npcs().count(), 0);
    assert_eq!(visit.walk(2.8, 0.0).walk(0.0, 0.0).play.npcs().count(), 1);
    for _ in 0..300 {
        let Some(guard) = visit.play.npcs().find(|guard| guard.health > 0.0) else { break };
        assert!(!visit.items().contains(&"Medkit"));
        visit.step(Input { buttons: Buttons::FIRE, ..visit.facing(guard.bounds.centre()) });
    }
    assert!(visit.wait(2).items().contains(&"Medkit") && visit.told("left you something") == 1);
}

#[test]
fn the_field_hurts_until_it_is_removed() {
    let mut visit = Visit::to("hurt");
    let health = visit.walk(3.5, 0.0).walk(0.0, 0.0).health();
    assert!(health < 100.0);
    let movers = visit.play.movers().count();
    visit.press_post().walk(0.0, 0.0).walk(6.0, 0.0);
    assert_eq!((visit.health(), visit.coins(), visit.play.movers().count()), (health, 1, movers - 1));
}

#[test]
fn each_door_wants_its_own_key() {
    let mut visit = Visit::to("key");
    assert!(!visit.gets_to(5.0, 0.0, 90) && visit.told("red") == 1);
    visit.walk(1.5, -2.0).walk(2.0, 0.0).walk(5.5, 0.0);
    assert!(!visit.gets_to(9.0, 0.0, 60) && visit.told("blue") == 1);
    assert_eq!(visit.walk(5.6, 2.0).walk(5.6, 0.0).walk(9.0, 0.0).coins(), 1);
}

#[test]
fn each_difficulty_has_its_own_things() {
    for (difficulty, items) in Difficulty::ALL.into_iter().zip([&["Medkit"][..], &["HealthVial"], &[]]) {
        let mut visit = Visit::on(difficulty, "difficulty");
        assert_eq!(visit.wait(31).items(), items);
        let movers = visit.play.movers().filter(|mover| visit.is_in_bay(mover.bounds.centre()));
        assert_eq!(movers.count(), if difficulty == Difficulty::Hard { 2 } else { 1 });
    }
}

#[test]
fn the_gate_swings_open_and_stays_until_it_is_used_again() {
    let mut visit = Visit::to("mover");
    assert!(!visit.gets_to(8.0, 0.5, 90));
    visit.press(Buttons::USE, [4.6, 0.0, 1.5]).wait(240);
    assert_eq!(visit.walk(8.5, 1.0).coins(), 1);
    visit.walk(3.0, 0.5).press(Buttons::USE, [5.5, -1.4, 1.5]).until(|visit| visit.mover("gate").openness == 0.0);
}

#[test]
fn the_turntable_carries_its_rider_until_it_is_switched_off() {
    let mut visit = Visit::to("spin");
    let from_axis = |visit: &Visit| visit.feet().truncate() - glam::DVec2::new(6.0, 0.0);
    let before = from_axis(visit.walk(4.0, 0.0));
    let after = from_axis(visit.wait(180));
    assert!(before.dot(after).abs() < 0.1 && (before.length() - after.length()).abs() < 0.05, "{before} {after}");
    visit.gets_to(0.0, 0.0, 120);
    let pose = visit.press_post().mover("gear").pose;
    assert_eq!(visit.wait(30).mover("gear").pose, pose);
}

#[test]
fn the_platform_takes_its_rider_to_the_ledge() {
    let mut visit = Visit::to("follow");
    visit.walk(2.6, 0.0).until(|visit| visit.feet().z > 4.99);
    assert!(visit.feet().x > 5.0);
    assert_eq!(visit.walk(8.3, 0.0).coins(), 1);
}

#[test]
fn the_lift_goes_up_and_the_ladder_down() {
    let mut visit = Visit::to("lift");
    visit.walk(5.5, -1.9).until(|visit| visit.feet().z > 4.99);
    assert_eq!(visit.walk(8.5, -1.0).walk(8.5, 2.0).coins(), 1);
    let mut fastest: f64 = 0.0;
    for _ in 0..100 {
        visit.step(Input { walk: Vec2::NEG_Y, ..visit.facing(visit.place([20.0, 2.0, 4.0])) });
        fastest = fastest.max(-visit.play.player().vertical_speed);
    }
    // A fall from there would reach 13.
    assert!(visit.feet().z < 0.1 && fastest < 8.0, "{} at {fastest}", visit.feet());
}

#[test]
fn the_press_comes_down_again_and_again_and_crushes() {
    let mut visit = Visit::to("crush");
    visit.until(|visit| visit.mover("press").openness == 1.0);
    visit.until(|visit| visit.mover("press").openness == 0.0);
    assert_eq!(visit.walk(5.0, 0.0).health(), 100.0);
    visit.until(|visit| visit.health() < 100.0);
    assert_eq!(visit.health(), 80.0);
}

#[test]
fn the_secret_door_hides_a_secret() {
    let mut visit = Visit::to("movevia");
    assert!(!visit.gets_to(8.5, -1.5, 90));
    visit.press(Buttons::USE, [4.0, -1.5, 2.0]).wait(120).walk(8.5, -1.5);
    assert_eq!((visit.coins(), visit.play.tally().discovered), (1, 1));
}

#[test]
fn the_crate_breaks_and_the_drums_set_each_other_off() {
    let mut visit = Visit::to("health");
    visit.take_pistol().walk(-1.0, 0.0).press(Buttons::FIRE, [3.0, -2.0, 1.0]);
    assert!(!visit.items().contains(&"Coin"));
    assert!(visit.press(Buttons::FIRE, [3.0, -2.0, 1.0]).items().contains(&"Coin"));
    visit.press(Buttons::FIRE, [7.8, 0.2, 1.2]).press(Buttons::FIRE, [7.8, 0.2, 1.2]).wait(60);
    assert_eq!(visit.count(|event| matches!(event, Event::Exploded { .. })), 3);
    assert!(!visit.play.movers().any(|mover| visit.is_in_bay(mover.bounds.centre())));
}

#[test]
fn the_teleporter_and_the_jump_pad_lead_to_their_ledges() {
    for label in ["teleporter", "push"] {
        let mut visit = Visit::to(label);
        visit.walk(1.5, 0.0).gets_to(3.0, 0.0, 12);
        assert!((visit.wait(90).feet().z - 5.0).abs() < 0.01, "{label}: {}", visit.feet());
        assert_eq!(visit.walk(8.5, 0.0).coins(), 1);
    }
}

#[test]
fn the_wind_blows_the_player_back_until_it_is_switched_off() {
    let mut visit = Visit::to("wind");
    assert!(visit.walk(5.0, 0.0).wait(60).feet().x < 2.6);
    assert!(visit.press_post().walk(0.0, 0.0).walk(5.0, 0.0).wait(60).feet().x > 4.7);
}

#[test]
fn the_trap_shoots_while_the_player_is_on_its_stripes() {
    let mut visit = Visit::to("shooter");
    assert_eq!(visit.walk(1.0, 0.0).wait(60).health(), 100.0);
    assert!(visit.walk(4.0, 0.0).wait(90).health() <= 90.0);
}

#[test]
fn the_walker_goes_its_round_through_both_teleporters() {
    let mut visit = Visit::to("patrol");
    visit.press_post();
    for side in [1.0, -1.0] {
        visit.until(|visit| (visit.play.npcs().next().unwrap().bounds.centre().y - visit.mouth.y) * side > 0.5);
    }
}

#[test]
fn both_buttons_complete_the_objective_and_open_the_exit() {
    let mut visit = Visit::to("objective");
    assert_eq!(visit.wait(2).play.listed_objectives(&GALLERY).count(), 1);
    visit.walk(-2.0, -4.0).press(Buttons::USE, [-0.3, -4.5, 2.0]).walk(-2.0, 0.0).gets_to(2.0, 0.0, 60);
    assert_eq!(visit.play.destination(), None);
    assert!(visit.walk(-2.0, 0.0).walk(-2.0, 4.0).press(Buttons::USE, [-0.3, 4.5, 2.0]).is_lit("exit_lamp"));
    visit.walk(-2.0, 0.0);
    for _ in 0..60 {
        visit.play.step(&GALLERY, &Input { walk: Vec2::Y, ..visit.facing(visit.place([9.0, 0.0, 2.0])) });
    }
    assert_eq!(visit.play.destination(), Some("Courtyard"));
}
