use glam::{DVec3, Vec2};
use ozone_engine::sim::{Buttons, Event, Input, MoverPhase, MoverTrack, Save, UsePrompt};

use crate::{DUMMY, Game, back, forward, still};

/// It is flush with a wall to the east, within reach.
const BUTTON: &str = "add box 3.5 0 2 1 4 8\nadd box 3.1 0 2 0.2 1 1 move=0.1,0,0";
const GATE: &str = "add box 0 10 2 4 4 0.5 move=0,0,4 moveOn=trigger moveWait=0 name=gate";

impl Game {
    pub fn centre_of(&self, mover: usize) -> DVec3 {
        self.play.mover(mover).unwrap().bounds.centre()
    }

    pub fn phase_of(&self, mover: usize) -> MoverPhase {
        self.play.mover(mover).unwrap().motion
    }

    fn verb(&self) -> Option<&str> {
        self.play.prompt(&self.world).map(|prompt| prompt.verb)
    }

    fn shoot(&mut self) -> &mut Self {
        self.give("pistol_01").press(Buttons::FIRE).wait(30)
    }

    /// Plays on, and holds a game that is saved and loaded again and again to the one that is not.
    pub fn assert_saves_change_nothing(&mut self, input: Input, steps: usize) -> &mut Self {
        let file = self.site.path("../saves/quick.save");
        let mut loaded = self.play.clone();
        for step in 0..steps {
            if step % 41 == 0 {
                Save::new("Home", &self.world, &loaded).write(&file).unwrap();
                loaded = Save::read(&file).unwrap().restore(&self.world).unwrap().simulation;
            }
            let before = self.events.len();
            assert_eq!(loaded.step(&self.world, &input), self.hold(input, 1).events[before..], "step {step}");
            assert!(loaded == self.play, "step {step}");
        }
        self
    }
}

#[track_caller]
pub fn assert_near(found: DVec3, expected: [f64; 3], tolerance: f64) {
    assert!(found.abs_diff_eq(expected.into(), tolerance), "{found} is not {expected:?}");
}

#[test]
fn a_mover_of_several_parts_moves_as_one_and_has_its_holes() {
    let mut game = Game::with(
        &[DUMMY],
        "mover gate 6 0 0 move=0,0,5 moveOn=use moveWait=0\nadd box 6 0 2 0.5 4 6 partOf=gate\n\
         sub box 6 0 1.9 1 1.6 1 partOf=gate\nadd box 6 4 2 0.5 4 2 partOf=gate\n\
         Mesh.Static GameData/Models/Props/barrel.glb 6 0 4 0 partOf=gate\nnpc Dummy 12 0 0 patrol=-",
    );
    assert!(game.shoot().npc().health < 1000.0, "the shot goes through the window");
    assert!((game.hold(forward(), 90).feet().x - 5.0).abs() < 0.01);
    game.press(Buttons::USE).assert_saves_change_nothing(still(), 90);
    let gate = game.play.mover(0).unwrap();
    let lowest = Vec::from_iter(gate.parts.iter().map(|part| part.carried_by(&gate.pose).bounds().min.z.round()));
    assert_eq!(lowest, [5.0, 9.0]);
    assert!(game.hold(forward(), 40).feet().x > 8.0);
}

#[test]
fn a_door_swings_about_its_hinge_and_pushes_whoever_is_in_its_way() {
    let door = "add box 3 0 2 0.4 4 4 pivot=(0,2,0) moveOn=use moveWait=0";
    let mut game = Game::new(&format!("{door} turn=-90"));
    game.press(Buttons::USE).assert_saves_change_nothing(still(), 70);
    assert_near(game.centre_of(0), [5.0, 2.0, 2.0], 1e-9);

    let mut game = Game::new(&format!("{door} turn=90"));
    game.hold(forward(), 30).press(Buttons::USE);
    game.until(still(), |game| {
        let in_door = game.play.mover(0).unwrap().pose.to_local(game.play.player().body.centre) - DVec3::X * 3.0;
        assert!(in_door.x.abs() > 0.94 || in_door.y.abs() > 2.74, "{in_door}");
        game.phase_of(0) == MoverPhase::Open
    });
    assert_near(game.centre_of(0), [1.0, 2.0, 2.0], 1e-9);
}

#[test]
fn a_secret_door_goes_back_and_then_aside() {
    let mut game = Game::new("add box 3 0 2 1 4 4 moveVia=2,0,0 move=2,4,0 moveOn=use moveWait=1");
    game.hold(crate::holding(Buttons::USE), 1);
    for (steps, place) in [(30, [5.0, 0.0]), (30, [5.0, 2.0]), (30, [5.0, 4.0]), (120, [5.0, 0.0]), (40, [3.0, 0.0])] {
        assert_near(game.wait(steps).centre_of(0), [place[0], place[1], 2.0], 0.15);
    }
}

#[test]
fn a_toggle_stays_at_either_end_and_one_that_starts_open_is_closed_by_a_start() {
    let plate = "trigger gate 2 -1 0 3 1 4";
    let mut game = Game::new(&format!("{GATE} toggle startOpen\n{plate}"));
    assert_eq!(game.wait(30).centre_of(0).z, 6.0);
    assert_eq!(game.hold(forward(), 50).wait(400).centre_of(0).z, 2.0);
    assert_eq!(game.hold(back(), 50).wait(400).centre_of(0).z, 6.0);
}

#[test]
fn a_held_lift_waits_at_its_far_end_for_a_signal() {
    let mut game = Game::new("add box 0 0 0.25 4 0.5 4 move=0,0,6 held name=lift\ntrigger lift 6 -1 0 7 1 4");
    assert_eq!(game.wait(400).centre_of(0).z, 6.25);
    assert_eq!(game.hold(forward(), 90).wait(120).centre_of(0).z, 0.25);
    assert_eq!(game.hold(back(), 35).wait(120).phase_of(0), MoverPhase::Open);
}

#[test]
fn linked_leaves_start_together_and_toggle_once() {
    let leaves = |keys: &str| {
        format!("add box 3 1 2 0.5 4 2 move=0,2,0 link=a {keys}\nadd box 3 -1 2 0.5 4 2 move=0,-2,0 link=a {keys}\n")
    };
    let used = Game::new(&leaves("moveOn=use key=RedKey"));
    let signalled = Game::new(&(leaves("moveOn=trigger toggle name=gate") + "trigger gate -1 -1 0 1 1 4"));
    for mut game in [used, signalled] {
        game.give("RedKey").press(Buttons::USE).wait(40);
        assert_eq!([game.centre_of(0).y, game.centre_of(1).y], [3.0, -3.0]);
    }
}

#[test]
fn a_train_keeps_its_speed_through_nodes_and_waits_at_its_stops() {
    let mut game = Game::new(
        "add box 20 0 9 2 0.5 2 follow=a moveSpeed=6 name=train\nPathNode a 0 9 5 next=b\n\
         PathNode b 3 0 5 difficulty=hard\nPathNode b 3.05 9 5 next=c\n\
         PathNode c 6 9 5 next=d wait=1\nPathNode d 6 9 8 next=a wait=-1\n\
         trigger train 2 -1 0 3 1 4",
    );
    assert_near(game.centre_of(0), [0.0, 9.0, 5.0], 1e-9);
    assert_near(game.assert_saves_change_nothing(still(), 45).centre_of(0), [4.5, 9.0, 5.0], 1e-9);
    assert_near(game.assert_saves_change_nothing(still(), 70).centre_of(0), [6.0, 9.0, 5.0], 1e-9);
    assert_near(game.wait(600).centre_of(0), [6.0, 9.0, 8.0], 1e-9);
    assert!(game.hold(forward(), 60).centre_of(0).x < 4.0);

    let track = MoverTrack::of(&game.world, &game.world.wiring().movers()[0]);
    assert!((track.trip_seconds() - (9.0 + 45.0_f64.sqrt()) / 6.0).abs() < 1e-9);
    assert_near(track.pose_after(1.25).to_world(DVec3::new(20.0, 0.0, 9.0)), [6.0, 9.0, 6.5], 1e-9);
}

#[test]
fn a_path_that_leads_nowhere_or_has_no_length_does_no_harm() {
    for path in ["", "PathNode a 5 5 5", "PathNode a 5 5 5 next=a", "PathNode a 5 5 5 next=b\nPathNode b 5 5 5 next=a"]
    {
        assert_eq!(Game::new(&format!("add box 5 5 5 1 1 1 follow=a\n{path}")).wait(9).centre_of(0), DVec3::splat(5.0));
    }
}

#[test]
fn a_crusher_hurts_twice_a_second_and_passes_through_the_dead() {
    let crusher = "add box 0 0 5 8 2 8 move=0,0,-4 moveWait=0 crush=30";
    let mut game = Game::with(&[DUMMY], &format!("{crusher}\nnpc Dummy 2 2 0 patrol=-"));
    game.until(still(), |game| game.health() < 100.0);
    assert_eq!(game.assert_saves_change_nothing(still(), 65).health(), 10.0);
    assert!(game.wait(120).events.contains(&Event::Died) && game.npc().health < 1000.0);
    assert!((game.centre_of(0).z - 2.8).abs() < 0.1, "it presses on the NPC");
}

#[test]
fn the_use_button_needs_a_line_of_sight_and_says_what_it_would_do() {
    let door = "add box 3 0 2 0.5 4 3 move=0,0,6 moveOn=use";
    for wall in ["add box 2 0 2 1 4 9", "add box 2.7 0 2 0.05 4 9", "add box 2 0 2 0.5 4 9 removable"] {
        let mut game = Game::new(&format!("{door}\n{wall}"));
        assert_eq!((game.press(Buttons::USE).phase_of(0), game.verb()), (MoverPhase::Closed, None), "{wall}");
    }
    for (text, verb) in [
        (door, "Open"),
        (&format!("{BUTTON} moveOn=use target=a"), "Press"),
        ("add box 3 0 1 2 4 2 move=0,0,5 moveOn=use", "Raise"),
        ("add box 3 0 2 1 1 1 spin=30 on=0 moveOn=use", "Start"),
    ] {
        assert_eq!(Game::new(text).verb(), Some(verb), "{text}");
    }
    let beside = Input { look: Vec2::new(101.0, 0.0), buttons: Buttons::USE, ..still() };
    assert!(Game::new(&format!("{BUTTON} moveOn=use target=a")).hold(beside, 1).has_heard("button"));
}

#[test]
fn a_door_says_which_key_it_wants_and_takes_no_other() {
    for colour in ["Red", "Blue", "Green", "Gold", "Silver"] {
        let mut game = Game::new(&format!("add box 3 0 2 0.5 4 3 move=0,0,6 moveOn=use key={colour}Key"));
        let object = &*format!("{colour} Key");
        assert_eq!(game.give("Key").press(Buttons::USE).messages(), [format!("You need the {object}")]);
        assert_eq!(game.play.prompt(&game.world), Some(UsePrompt { verb: "Needs the", object }));
        assert_eq!(game.give(&format!("{colour}Key")).verb(), Some("Unlock with the"));
        assert!(game.press(Buttons::USE).phase_of(0) == MoverPhase::Opening && game.has("Key"));
    }
    let mut game = Game::new("add box 3 0 2 0.5 4 3 move=0,0,6 moveOn=trigger lockedMessage=\"Find the lever\"");
    assert_eq!(game.hold(forward(), 200).messages(), ["Find the lever"]);
}

#[test]
fn a_button_is_used_touched_or_shot_and_fires_as_it_arrives() {
    type Work = fn(&mut Game) -> &mut Game;
    let works: [(&str, Work); 3] =
        [("use", |game| game.press(Buttons::USE)), ("touch", |game| game.hold(forward(), 40)), ("shot", Game::shoot)];
    for (kind, _) in works {
        for (way, work) in works {
            let mut game = Game::new(&format!("{BUTTON} moveOn={kind} target=gate message=Click\n{GATE}"));
            let is_open = work(&mut game).assert_saves_change_nothing(still(), 20).phase_of(1) != MoverPhase::Closed;
            assert_eq!((is_open, game.messages().len()), (kind == way, usize::from(kind == way)), "{kind} by {way}");
        }
    }
}

#[test]
fn a_brush_breaks_once_it_has_taken_its_health_and_drops_what_lay_on_it() {
    let mut game = Game::with(
        &[DUMMY],
        &format!(
            "add box 6 0 1.5 2 3 6 health=1e-3 target=gate\n{GATE}\nadd box 12 0 1.5 2 3 2 health=1000\n\
             pickup Medkit 6 2 3.5\nnpc Dummy 6 -2 3 patrol=-"
        ),
    );
    game.wait(9).shoot().shoot().wait(30);
    assert_eq!(Vec::from_iter(game.play.movers().map(|mover| mover.index)), [1, 2]);
    assert_eq!(game.count(|event| matches!(event, Event::Broke { mover: 0, floor, .. } if floor.abs() < 1e-9)), 1);
    assert_near(game.play.pickups().next().unwrap().centre, [6.0, 2.0, 0.5], 1e-6);
    assert!(game.npc().placement.origin.z < 0.01 && game.hold(forward(), 90).feet().x > 8.0);
    assert_eq!(game.phase_of(1), MoverPhase::Open);
}

#[test]
fn barrels_go_off_in_a_chain_and_a_wall_shields_from_them() {
    let barrel = |x, y| format!("add box {x} {y} 1.25 1 2.5 1 explode=100 explodeRadius=5 health=1\n");
    let mut game = Game::with(
        &[DUMMY],
        &([(10, 0), (14, 0), (18, 0), (18, 3), (26, 0)].map(|(x, y)| barrel(x, y)).concat()
            + "add box 18 1.5 2 6 4 0.5\nnpc Dummy 7 -2.5 0 patrol=-\nnpc Dummy 16.5 3 0 patrol=-"),
    );
    game.give("pistol_01").press(Buttons::FIRE).assert_saves_change_nothing(still(), 90);
    assert_eq!(game.count(|event| matches!(event, Event::Exploded { .. })), 3);
    assert_eq!(Vec::from_iter(game.play.movers().map(|mover| mover.index)), [3, 4]);
    let wounds = Vec::from_iter(game.play.npcs().map(|npc| (1000.0 - npc.health).round()));
    // The first one's box is 3.2 from the blast.
    assert_eq!((wounds, game.health()), (vec![36.0, 0.0], 100.0));
}

#[test]
fn a_signal_or_the_difficulty_removes_a_dynamic_brush() {
    let wall = "add box 5 0 2 1 4 9";
    for (text, is_gone) in [
        (format!("{wall} removable name=wall"), false),
        (format!("{wall} removable name=wall\ntrigger - 1 -1 0 2 1 4 remove=wall"), true),
        (format!("{wall} difficulty=hard"), true),
    ] {
        let mut game = Game::new(&text);
        assert_eq!(game.assert_saves_change_nothing(forward(), 90).feet().x > 7.0, is_gone, "{text}");
        assert_eq!(game.play.removed_mover_parts().count(), usize::from(is_gone));
    }
}

#[test]
fn linked_leaves_that_share_a_name_still_answer_to_their_own_ids() {
    for target in ["gate", "left", "right"] {
        let leaf = |id: &str, y: i32| {
            let keys = "moveOn=trigger toggle name=gate link=a";
            format!("mover {id} 3 {y} 2 move=0,{},0 {keys}\nadd box 3 {y} 2 0.5 4 2 partOf={id}\n", 2 * y)
        };
        let mut game =
            Game::new(&format!("{}{}relay go 0 0 0 start target={target}", leaf("left", 1), leaf("right", -1)));
        game.wait(40);
        assert_eq!([game.centre_of(0).y, game.centre_of(1).y], [3.0, -3.0], "{target}");
    }
}
