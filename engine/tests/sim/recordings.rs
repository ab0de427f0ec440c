use glam::Vec2;
use ozone_engine::{
    camera::Pose,
    sim::{Buttons, Clock, Input, Mode, Recording, Simulation},
    world::WorldSource,
};

use crate::inputs::{mutated, pick, seeds};

const VERSION_1: &str = "ozone-recording 1
world Courtyard
checksum 0000002a
start 1,2,3.5,90,-10
walk 2,0,1,90.25,-10,5
noclip 1,-1,0,0,89,0
end
";

#[test]
fn a_recording_of_version_1_is_read_and_written_as_it_was() {
    let recording = Recording::from_text(VERSION_1).unwrap();
    assert_eq!(recording.to_text(), VERSION_1);
    assert_eq!(
        Recording::from_text(&format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n\r\n"))),
        Ok(recording.clone())
    );
    let first = Input {
        walk: Vec2::Y,
        look: Vec2::new(90.25, -10.0),
        buttons: Buttons::JUMP | Buttons::SPRINT,
        ..Input::default()
    };
    let last = Input { walk: Vec2::NEG_X, look: Vec2::new(0.0, 89.0), mode: Mode::Noclip, ..Input::default() };
    assert_eq!(Vec::from_iter(recording.into_inputs()), [first, first, last]);
}

#[test]
fn a_damaged_recording_is_refused_with_its_line() {
    for (from, to, line, cause) in [
        ("recording 1", "recording 3", 1, "version 3"),
        ("ozone-", "", 1, "starts with"),
        ("90.25", "nan", 5, "past the limit"),
        ("walk 2", "walk 99999999", 5, "limit for a recording"),
        ("noclip", "swim", 6, "not known"),
        ("end\n", "", 6, "cut off"),
    ] {
        let error = Recording::from_text(&VERSION_1.replace(from, to)).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{error}");
    }
    let is_refused = |mut random| Recording::from_text(&mutated(&mut random, &VERSION_1.replace(',', " , "))).is_err();
    assert!(seeds(500).map(is_refused).filter(|is_refused| *is_refused).count() > 100);
}

#[test]
fn one_recording_gives_one_path_at_30_60_and_500_frames_a_second() {
    let (world, mut random) = (WorldSource::default().open().unwrap(), fastrand::Rng::with_seed(7));
    let (mut recording, mut live, mut path) =
        (Recording::new("Courtyard", &world, None::<Pose>), Simulation::new(&world, None), Vec::new());
    let mut input = Input::default();
    for _ in 0..1200 {
        input.look = Vec2::new((input.look.x + random.f32() * 3.0) % 360.0, random.f32());
        (input.walk.y, input.buttons) = (pick(&mut random, &[1.0, 0.7]), Buttons::from_bits_truncate(random.u32(..)));
        recording.push(input);
        live.step(&world, &input);
        path.push(live.player().eye());
    }
    for fps in [30.0, 60.0, 500.0] {
        let mut inputs = Recording::from_text(&recording.to_text()).unwrap().into_inputs();
        let (mut clock, mut simulation, mut replayed, mut frames) =
            (Clock::default(), Simulation::new(&world, None), Vec::new(), 0.0_f64);
        while replayed.len() < path.len() {
            for input in inputs.by_ref().take(clock.advance(1.0 / fps)) {
                simulation.step(&world, &input);
                replayed.push(simulation.player().eye());
            }
            frames += 1.0;
        }
        assert!(replayed == path && (frames / fps - 20.0).abs() < 0.01, "at {fps} frames a second");
    }
}

#[test]
fn a_long_frame_runs_four_steps_and_drops_the_rest() {
    let mut clock = Clock::default();
    assert_eq!([1.0, 0.0, 0.01, 0.01].map(|seconds| clock.advance(seconds)), [4, 0, 0, 1]);
}
