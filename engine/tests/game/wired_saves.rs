//! Saving in the middle of any signal changes nothing.

use glam::Vec2;
use ozone_engine::{
    sim::{Buttons, Event, Fit, Input, Restored, Save},
    world::{Difficulty, World},
};

use crate::{DUMMY, Game, forward, inputs::pick};

/// A walk to the east meets every kind of wiring.
const COURSE: &str = "pickup pistol_01 1 0 1 target=guard,prize,goal,clock\n\
    npc Weak 9 0 0 name=guard waits target=count,goal message=fallen\npickup Medkit 5 0 1 name=prize waits\n\
    relay clock 0 0 0 delay=0.3 target=clock,lamp,count\nrelay count 0 0 0 count=5 target=closet,darts\n\
    objective goal 0 0 0 count=2 remove=spare delay=0.4\npickup Armor 0 9 1 name=spare\n\
    light point 0 0 5 255 0 0 1 9 name=lamp\nshooter 9 -9 1 0 1 0 repeat=0.4 name=darts on=0\n\
    npc Dummy -20 9 0 difficulty=hard\nteleporter side -22 7 0 -18 11 4 waits name=closet\ndestination side 9 -4 0\n\
    trigger - 3 -2 0 6 2 1 repeat=0.2 message=plate\ntrigger - 20 -2 0 21 2 9 health=30 message=shot\n\
    hurt 6 -1 0 8 1 1 1 interval=0.2\npush 10 -1 0 11 1 0.2 3 0 7\npush 13 -2 0 17 2 4 2 0 0 wind\n\
    teleporter loop 18 -2 0 19 2 9\ndestination loop 0 5 0 90\nteleporter loop -1 4 0 1 6 4";
const WEAK: (&str, &str) = ("PawnDefs/Weak.cfg", "maxHealth=1\nspeed=0\naggroRange=0\nattackRange=0");

fn reloaded(game: &Game, world: &World) -> Restored {
    let file = game.site.path("../saves/quick.save");
    Save::new("Home", &game.world, &game.play).write(&file).unwrap();
    Save::read(&file).unwrap().restore(world).unwrap()
}

#[test]
fn a_save_at_any_moment_of_the_wiring_plays_on_the_same() {
    let [mut unbroken, mut resumed] = [(); 2].map(|()| Game::with(&[DUMMY, WEAK], COURSE).on(Difficulty::Hard));
    for step in 0..260 {
        if step % 5 == 0 {
            let restored = reloaded(&resumed, &resumed.world);
            assert_eq!((restored.fit, restored.events), (Fit::Unchanged, vec![]));
            resumed.play = restored.simulation;
        }
        let input = Input { buttons: if step % 2 == 0 { Buttons::FIRE } else { Buttons::empty() }, ..forward() };
        assert_eq!(resumed.hold(input, 1).play, unbroken.hold(input, 1).play, "at step {step}");
    }
    assert_eq!(resumed.events, unbroken.events);
    assert_eq!(resumed.play.difficulty(), Difficulty::Hard);
    for text in ["fallen", "plate", "shot", "Sequence complete", "Objective complete: goal"] {
        assert!(unbroken.told(text) > 0, "{text}: {:?}", unbroken.messages());
    }
    assert!(unbroken.events.contains(&Event::Turned(Vec2::new(90.0, 0.0))));
    assert!(["jump_pad", "npc_shot", "hurt"].iter().all(|sound| unbroken.has_heard(sound)));
}

#[test]
fn counts_delays_and_ambushes_survive_an_edit_that_moves_their_lines() {
    let text = "trigger - -1 -1 0 1 1 4 once target=guard,count,slow\nnpc Weak 9 0 0 name=guard waits target=count\n\
        relay count 0 0 0 count=2 silent message=both\nrelay slow 0 0 0 delay=1 message=late";
    let mut game = Game::with(&[WEAK], text);
    game.give("pistol_01").wait(30);
    let moved = text.replace("count 0 0 0", "count 20 5 3");
    let mut edited = Game::with(&[WEAK], &format!("relay new 0 0 0 start message=fresh\n{moved}"));
    let restored = reloaded(&game, &edited.world);
    assert_eq!(restored.fit, Fit::Edited);
    (edited.play, edited.events) = (restored.simulation, restored.events);
    edited.wait(40).press(Buttons::FIRE).wait(60);
    assert_eq!(["fresh", "late", "both"].map(|text| edited.told(text)), [1, 1, 1], "{:?}", edited.messages());
    assert_eq!(edited.play.tally().npcs, 1);
}

/// Objects on top of each other, with so few names that most wires lead somewhere and many go round.
fn tangle(random: &mut fastrand::Rng) -> String {
    const LINES: [&str; 15] = [
        "relay NAME AT start FIRES",
        "relay NAME AT count=2 FIRES",
        "objective NAME AT waits FIRES",
        "trigger - BOX name=NAME repeat=0.1 who=all FIRES",
        "teleporter NAME BOX name=NAME FIRES",
        "destination NAME AT",
        "push BOX 3 0 6 name=NAME",
        "hurt BOX 1 interval=0.1 name=NAME",
        "shooter AT 1 0 0 repeat=0.2 name=NAME",
        "npc Weak AT name=NAME FIRES",
        "npc Weak AT name=NAME waits FIRES",
        "pickup Coin AT name=NAME waits FIRES",
        "add box AT 1 1 1 explode=5 name=NAME FIRES",
        "add box AT 1 1 1 move=0,0,0.1 toggle name=NAME FIRES",
        "light point AT 255 255 255 1 5 name=NAME",
    ];
    const FIRES: [&str; 4] = ["target=NAME", "target=NAME,NAME", "target=NAME delay=0.1", "remove=NAME delay=0.5"];
    let mut text = String::new();
    for _ in 0..30 {
        let (x, y) = (random.i32(-4..8), random.i32(-3..3));
        let line = pick(random, &LINES).replace("FIRES", pick(random, &FIRES));
        text += &line.replace("AT", &format!("{x} {y} 1")).replace("BOX", &format!("{x} {y} 0 {} {} 2", x + 1, y + 1));
        text += pick(random, &["\n", "\n", " difficulty=easy,normal\n", " difficulty=hard\n"]);
    }
    while text.contains("NAME") {
        text = text.replacen("NAME", pick(random, &["a", "b", "c", "d", "e", "f"]), 1);
    }
    text
}

#[test]
fn tangled_wiring_plays_the_same_after_a_load() {
    for seed in 0..25 {
        let text = tangle(&mut fastrand::Rng::with_seed(seed));
        let mut game = Game::with(&[WEAK], &text).on(Difficulty::ALL[seed as usize % 3]);
        game.hold(forward(), 10 + seed as usize);
        let mut loaded = reloaded(&game, &game.world).simulation;
        (0..40).for_each(|_| _ = loaded.step(&game.world, &forward()));
        assert!(game.hold(forward(), 40).play == loaded, "{text}");
    }
}
