use ozone_engine::{
    lighting::LightState,
    sim::{Fit, Save, Simulation},
    world::World,
};

use crate::{Game, back, entity, forward};

const LIGHTS: &str = "light point 0 0 5 255 255 255 1 9 name=hall\n\
    light point 9 0 5 255 255 255 1 9 name=hall\n\
    light point 0 9 5 255 255 255 1 9 name=alarm on=0\n\
    trigger lever -1 -1 0 1 1 4\n";

fn with_lever(hooks: &str) -> Game {
    Game::with(&[("lever.ozls", &entity("lever", "trigger", hooks))], LIGHTS)
}

fn shining(world: &World, simulation: &Simulation) -> Vec<bool> {
    let switches: Vec<_> = simulation.light_switches().collect();
    let state = LightState { doors: &[], switches: &switches };
    world.entity_lists().lights.iter().map(|light| state.gain_of(light, 0.0).x > 0.0).collect()
}

#[track_caller]
fn assert_shining(game: &Game, expected: [bool; 3]) {
    assert_eq!(shining(&game.world, &game.play), expected);
}

#[test]
fn a_script_switches_all_the_lights_of_a_name() {
    let mut game = with_lever("on_enter {\nlight_off hall\nlight_on alarm\n}\non_exit { light_on hall }");
    assert_shining(game.wait(2), [false, false, true]);
    assert_shining(game.hold(back(), 60), [true, true, true]);
}

#[test]
fn a_toggle_goes_from_how_the_lights_start() {
    let mut game = with_lever("on_enter {\ntoggle_light hall\ntoggle_light alarm\n}");
    assert_shining(game.wait(2), [false, false, true]);
    assert_shining(game.hold(back(), 30).hold(forward(), 90), [true, true, false]);
}

#[test]
fn a_name_that_no_light_has_switches_nothing() {
    let mut game = with_lever("on_enter { light_off cellar }");
    assert_shining(game.wait(2), [true, true, false]);
    assert_eq!(game.play.light_switches().count(), 0);
}

#[test]
fn a_save_keeps_the_switches_even_if_the_level_has_changed() {
    let mut game = with_lever("on_enter {\nlight_off hall\nlight_on alarm\n}");
    game.wait(2).hold(back(), 60);
    let file = game.site.path("../saves/quick.save");
    Save::new("Home", &game.world, &game.play).write(&file).unwrap();
    let edited = Game::new(&format!("{LIGHTS}add box 20 20 1"));
    for (world, fit) in [(&game.world, Fit::Unchanged), (&edited.world, Fit::Edited)] {
        let restored = Save::read(&file).unwrap().restore(world).unwrap();
        assert_eq!((restored.fit, shining(world, &restored.simulation)), (fit, vec![false, false, true]));
    }
}
