use glam::{DVec2, DVec3, Vec2};
use ozone_engine::{
    sim::{EYE_HEIGHT, Input, Simulation},
    world::WorldSource,
};

/// Walks from the start, without a jump, to where the feet are at each stop in turn.
fn tour(stops: &[[f64; 3]]) {
    let world = WorldSource::default().open().unwrap();
    let mut simulation = Simulation::new(&world, None);
    for stop in stops.iter().copied().map(DVec3::from) {
        let rest = |simulation: &Simulation| stop - simulation.player().eye() + EYE_HEIGHT * DVec3::Z;
        let has_arrived = (0..900).any(|_| {
            let yaw = DVec2::NEG_Y.angle_to(rest(&simulation).truncate()).to_degrees() as f32;
            simulation.step(&world, &Input { walk: Vec2::Y, look: Vec2::new(yaw, 0.0), ..Input::default() });
            rest(&simulation).length() < 0.3
        });
        assert!(has_arrived, "{} short of {stop}", rest(&simulation));
    }
}

#[test]
fn the_ramp_and_the_stairs_lead_to_a_walk_round_all_four_walls() {
    let way_up = [[-18.0, 18.0, 0.0], [-18.0, 0.0, 4.0], [-18.0, -14.0, 8.0]];
    let round = [[-18.0, -21.5], [20.8, -21.5], [21.0, 21.0], [-21.0, 21.0], [-21.0, -20.0]].map(|[x, y]| [x, y, 8.0]);
    tour(&[&way_up[..], &round].concat());
}

#[test]
fn the_ladder_leads_onto_the_wall() {
    tour(&[[12.0, 4.0, 0.0], [22.0, 4.0, 8.0]]);
}

#[test]
fn the_pool_has_a_way_in_and_a_way_out() {
    tour(&[[-3.0, 12.0, 0.0], [-3.0, 3.0, -3.5], [10.0, 3.0, 0.0]]);
}

#[test]
fn the_hall_and_the_gate_are_open() {
    tour(&[[8.0, -5.0, 0.0], [7.0, -5.0, 0.0], [7.0, -14.0, 0.0]]);
    tour(&[[0.0, 16.0, 0.0], [0.0, 47.0, -0.85], [0.0, 16.0, 0.0]]);
}
