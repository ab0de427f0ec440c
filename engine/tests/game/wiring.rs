//! Signals: what fires, what listens, and what keeps them in bounds.

use ozone_engine::{
    lighting::LightState,
    sim::{Activity, Buttons, Event, Input, Life, Recording, Simulation},
    world::{Difficulty, SwitchName},
};

use crate::{DUMMY, Game, back, entity, forward, holding, still};

/// Around the player's start.
const HERE: &str = "-1 -1 0 1 1 4";
/// A few paces east of it.
const AHEAD: &str = "4 -1 0 5 1 4";

impl Game {
    pub fn on(mut self, difficulty: Difficulty) -> Self {
        self.play = Simulation::on(difficulty, &self.world, None);
        self
    }

    pub fn told(&self, text: &str) -> usize {
        self.messages().iter().filter(|message| **message == text).count()
    }

    fn shining(&self) -> Vec<bool> {
        let switches: Vec<_> = self.play.light_switches().collect();
        let state = LightState { doors: &[], switches: &switches };
        self.world.entity_lists().lights.iter().map(|light| state.gain_of(light, 0.0).x > 0.0).collect()
    }

    fn spraying(&self) -> Vec<bool> {
        let switches: Vec<_> = self.play.light_switches().collect();
        let emitters = self.world.entity_lists().emitters.iter();
        emitters.map(|emitter| SwitchName::is_on(emitter.switch, emitter.is_on, &switches)).collect()
    }

    /// Out of the trigger at the start, and back into it.
    fn reenter(&mut self) -> &mut Self {
        self.hold(back(), 40).hold(forward(), 40)
    }
}

#[test]
fn delays_add_up_to_the_step_and_signals_of_one_step_keep_their_order() {
    let mut game = Game::new(&format!(
        "trigger - {HERE} target=b,a delay=0.5\n\
         relay a 0 0 0 delay=0.1 message=first target=c\nrelay b 0 0 0 delay=0.1 message=zeroth\n\
         relay c 0 0 0 message=second"
    ));
    assert_eq!(game.until(still(), |game| !game.messages().is_empty()), 1 + 30 + 6);
    assert_eq!(game.messages(), ["zeroth", "first", "second"]);
}

#[test]
fn a_trigger_fires_on_each_entry_or_once_or_again_and_again() {
    let mut game = Game::new(&format!(
        "trigger - {HERE} message=each\ntrigger - {HERE} once message=once\ntrigger - {HERE} repeat=0.5 message=again"
    ));
    game.wait(61);
    assert_eq!(["each", "once", "again"].map(|text| game.told(text)), [1, 1, 3]);
    game.reenter();
    assert_eq!(["each", "once"].map(|text| game.told(text)), [2, 1]);
}

#[test]
fn a_plate_feels_the_feet_but_a_scripts_trigger_only_the_eye() {
    let files = [("low.ozls", &*entity("low", "trigger", "on_enter { say \"eye\" }"))];
    let mut game = Game::with(&files, "trigger low -1 -1 0 1 1 0.2\ntrigger - -1 -1 0 1 1 0.2 message=feet");
    assert_eq!(game.wait(5).messages(), ["feet"]);
}

#[test]
fn a_trigger_that_is_off_waits_for_a_signal_and_one_that_is_on_fires_at_it() {
    let mut game = Game::new(&format!(
        "trigger - {HERE} on=0 name=t message=armed\ntrigger - 20 0 0 21 1 1 name=t once message=remote\n\
         relay go 0 0 0 start delay=1 target=t"
    ));
    assert!(game.wait(59).messages().is_empty());
    assert_eq!(game.wait(2).messages(), ["remote", "armed"]);
}

#[test]
fn a_trigger_with_health_counts_each_shot_once_and_is_not_entered() {
    let text = "trigger - -1 -1 0 9 1 4 health=25 message=shot\npickup gun 0 0 1";
    let gun = "entity \"gun\" : weapon { stats {\ndamage = 10\nprojectile_speed = 40\nfire_rate = 0.1\n} }";
    let mut game = Game::with(&[("gun.ozls", gun)], text);
    game.wait(60);
    for expected in [0, 0, 1, 1, 1, 2] {
        assert_eq!(game.press(Buttons::FIRE).wait(40).told("shot"), expected);
    }
}

#[test]
fn a_counter_says_what_is_left_and_fires_on_its_count() {
    let mut game = Game::new(&format!(
        "trigger - {HERE} target=n,quiet\nrelay n 0 0 0 count=3 once secret message=open\n\
         relay quiet 0 0 0 count=2 silent message=even"
    ));
    game.wait(1);
    (0..5).for_each(|_| _ = game.reenter());
    let told =
        ["2 more to go", "1 more to go", "even", "Sequence complete", "You found a secret", "open", "even", "even"];
    assert_eq!(game.messages(), told);
    assert_eq!((game.play.tally().discovered, game.play.tally().secrets), (1, 1));
}

#[test]
fn a_loop_is_stopped_and_named_once_but_a_clock_runs() {
    let mut game = Game::new(&format!(
        "relay a 0 0 0 target=b message=a\nrelay b 0 0 0 target=c\nrelay c 0 0 0 target=a\ntrigger - {HERE} target=a\n\
         relay clock 0 0 0 start delay=0.25 target=clock message=tick"
    ));
    game.wait(10).reenter();
    let named =
        "Wiring: a loop of signals with no delay is stopped: a (line 2) -> b (line 3) -> c (line 4) -> a (line 2)";
    assert_eq!([named, "a", "tick"].map(|text| game.told(text)), [1, 2, 6], "{:?}", game.messages());
}

#[test]
fn two_ways_to_one_relay_are_no_loop() {
    let text =
        "relay a 0 0 0 start target=b,c\nrelay b 0 0 0 target=d\nrelay c 0 0 0 target=d\nrelay d 0 0 0 message=d";
    assert_eq!(Game::new(text).wait(1).messages(), ["d", "d"]);
}

#[test]
fn signals_that_double_are_cut_off_with_a_message() {
    let doubling = (0..60).map(|n| format!("relay r{n} 0 0 0 target=r{next},r{next}\n", next = n + 1));
    let mut game = Game::new(&format!("relay go 0 0 0 start target=r0\n{}", doubling.collect::<String>()));
    assert!(matches!(game.wait(2).messages()[..], [only] if only.contains("100000 signals")));
    let mut game = Game::new("relay r 0 0 0 start delay=0.01 target=r,r");
    assert!(matches!(game.wait(18).messages()[..], [only] if only.contains("10000 signals wait")));
}

#[test]
fn lights_particles_and_sounds_are_switched_each_from_its_own_state() {
    let mut game = Game::new(&format!(
        "light point 0 0 5 255 0 0 1 9 name=x\nlight point 0 0 5 0 255 0 1 9 name=x on=0\n\
         ParticleEmitter fire 0 0 1 name=x on=0\nParticleEmitter fire 0 0 1\nemitter hum 0 0 1 name=x on=0\n\
         trigger - {AHEAD} target=x"
    ));
    let state = |game: &Game| (game.shining(), game.spraying(), game.play.speakers().count());
    assert_eq!(state(game.wait(1)), (vec![true, false], vec![false, true], 0));
    assert_eq!(state(game.hold(forward(), 90)), (vec![false, true], vec![true, true], 1));
    assert_eq!(state(game.hold(back(), 90)), (vec![true, false], vec![false, true], 0));
}

#[test]
fn a_pickup_springs_an_ambush_whose_end_opens_the_exit() {
    let weak = ("PawnDefs/Weak.cfg", "maxHealth=1\nspeed=0\naggroRange=0\nattackRange=0");
    let mut game = Game::with(
        &[weak],
        &format!(
            "pickup pistol_01 3 0 1 respawn=0.1 target=guard message=\"Got\\nyou\"\nnpc Weak 14 0 0 name=guard waits target=exit,prize\n\
             pickup Medkit 0 9 1 name=prize waits\nportal - {HERE} name=exit on=0"
        ),
    );
    let counts = |game: &Game| [game.play.npcs().count(), game.play.pickups().count(), game.play.portals().count()];
    assert_eq!(counts(game.wait(30)), [0, 1, 0]);
    game.until(forward(), |game| game.play.npcs().count() > 0);
    assert!(game.has_heard("teleport") && game.count(|event| matches!(event, Event::Warped { .. })) == 1);
    assert_eq!(game.npc().activity, Activity::Chase);
    assert_eq!(game.wait(30).told("Got\nyou"), 1, "a pickup that comes back does not fire again");
    game.until(holding(Buttons::FIRE), |game| game.play.tally().kills == 1);
    assert!(game.play.pickups().any(|pickup| pickup.item.name == "Medkit") && game.play.portals().count() == 1);
    game.until(back(), |game| game.play.life() == Life::Won);
}

#[test]
fn an_npc_stands_or_patrols_as_told_and_a_signal_wakes_even_a_deaf_one() {
    let blind = ("PawnDefs/Blind.cfg", "speed=4\naggroRange=0\nhearRange=50\nattackRange=0");
    let mut game = Game::with(
        &[blind],
        &format!(
            "npc Blind -9 9 0 patrol=- deaf name=sleeper\nnpc Blind -9 -9 0 patrol=far deaf\n\
             PathNode near -12 -9 0 next=near\nPathNode far 9 -9 0 next=far\ntrigger - {AHEAD} target=sleeper"
        ),
    );
    game.give("pistol_01").wait(60).press(Buttons::FIRE).wait(300);
    assert!(game.play.tally().shots > 0);
    let places = Vec::from_iter(game.play.npcs().map(|npc| npc.placement.origin.x));
    assert!(places[0] == -9.0 && places[1] > -4.0, "{places:?}");
    game.until(forward(), |game| game.npc().activity == Activity::Chase);
}

#[test]
fn anything_can_be_removed_and_stays_so() {
    let mut game = Game::with(
        &[DUMMY],
        &format!(
            "npc Dummy 9 9 0 name=x message=died\nnpc Dummy 9 -9 0 name=x waits\npickup Medkit 0 9 1 respawn=0.1 name=x\n\
             light point 0 0 5 255 0 0 1 9 name=x\nParticleEmitter fire 0 0 1 name=x\nemitter hum 0 0 1 name=x\n\
             portal - {AHEAD} name=x\nhurt {AHEAD} name=x\ntrigger - {AHEAD} name=x message=entered\n\
             relay x 0 0 0 message=relayed\nobjective x 0 0 0\nshooter 9 0 1 -1 0 0 name=x\n\
             add box 7 0 2 1 4 9 removable name=x\ntrigger - {HERE} remove=x target=x"
        ),
    );
    game.hold(forward(), 120);
    assert!(game.feet().x > 9.0 && game.health() == 100.0 && game.messages().is_empty(), "{:?}", game.messages());
    assert_eq!((game.shining(), game.spraying()), (vec![false], vec![false]));
    let play = &game.play;
    let counts = [play.npcs().count(), play.pickups().count(), play.speakers().count(), play.portals().count()];
    assert_eq!((counts, play.listed_objectives(&game.world).count()), ([0; 4], 0));
    assert_eq!((play.tally().npcs, play.tally().kills, play.tally().pickups), (0, 0, 0));
}

#[test]
fn an_objective_is_revealed_counted_and_completed() {
    let mut game = Game::new(&format!(
        "objective goal 0 0 0 title=\"Pace\" count=2 waits message=done\ntrigger - {HERE} target=goal"
    ));
    let listed = |game: &Game| {
        Vec::from_iter(game.play.listed_objectives(&game.world).map(|goal| (goal.progress, goal.is_complete)))
    };
    assert_eq!(listed(&game), []);
    assert_eq!(listed(game.wait(1)), [(0, false)]);
    assert_eq!(listed(game.reenter()), [(1, false)]);
    assert_eq!(listed(game.reenter().reenter()), [(2, true)]);
    assert_eq!(game.messages(), ["New objective: Pace", "Objective complete: Pace", "done"]);
}

#[test]
fn scripts_send_and_hear_the_same_signals() {
    let files = [
        ("brain.ozls", &*entity("brain", "trigger", "on_signal {\nsay \"heard\"\nfire \"now\"\nfire later 0.1\n}")),
        ("hunt.ozls", "entity \"hunt\" : objective { stats {\ncount = 1\n} }"),
    ];
    let text = "relay go 0 0 0 start target=brain\nrelay now 0 0 0 message=now\nrelay later 0 0 0 target=hunt";
    let mut game = Game::with(&files, text);
    assert_eq!(game.wait(5).messages(), ["heard", "now"]);
    assert_eq!(game.wait(1).told("Objective complete: hunt"), 1);
}

#[test]
fn the_difficulty_decides_what_is_there_and_how_much_a_blow_hurts() {
    let text = format!(
        "npc Dummy 9 9 0 difficulty=hard\nnpc Dummy 9 -9 0 difficulty=normal,hard\npickup Medkit 0 9 1 difficulty=easy\n\
         light point 0 0 5 255 0 0 1 9 difficulty=easy\ntrigger - {HERE} secret difficulty=hard\n\
         add box 7 0 2 1 4 9 difficulty=normal\nshooter 0 5 1 0 -1 0 damage=10 repeat=99"
    );
    for (difficulty, npcs, health) in
        [(Difficulty::Easy, 0, 95.0), (Difficulty::Normal, 1, 90.0), (Difficulty::Hard, 2, 85.0)]
    {
        let mut game = Game::with(&[DUMMY], &text).on(difficulty);
        game.play.restart(&game.world);
        game.wait(30).hold(forward(), 120);
        let is_easy = difficulty == Difficulty::Easy;
        assert_eq!((game.play.npcs().count(), game.health()), (npcs, health));
        assert_eq!((game.play.pickups().count(), game.shining()), (is_easy.into(), vec![is_easy]));
        assert_eq!(game.play.tally().secrets, u32::from(difficulty == Difficulty::Hard));
        assert_eq!(game.feet().x < 7.0, difficulty == Difficulty::Normal);
    }
}

#[test]
fn the_difficulty_lasts_into_the_next_level_and_into_a_recording() {
    let next = ("Worlds/Next/World.ozone", "add box 0 0 -0.5 60 1 30\nplayerstart 7 7 0 180");
    let mut game = Game::with(&[next], &format!("portal Next {AHEAD} atStart")).on(Difficulty::Hard);
    game.until(forward(), |game| game.world.name() == "Next");
    assert_eq!((game.play.difficulty(), game.feet().truncate().to_array()), (Difficulty::Hard, [7.0, 7.0]));

    let mut recording = Recording::new("Next", &game.world, None);
    recording.push(Input::default());
    assert!(!recording.to_text().contains("difficulty"));
    recording.difficulty = Difficulty::Hard;
    assert_eq!(Recording::from_text(&recording.to_text()), Ok(recording));
}
