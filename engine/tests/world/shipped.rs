use ozone_engine::world::WorldSource;

#[test]
fn bundled_worlds_have_no_problem() {
    for name in ozone_game_data::worlds() {
        let world = WorldSource::Bundled(name).open().unwrap();
        assert_eq!(world.problems().iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
        let eye = world.scenery().start.unwrap().feet + 2.0 * glam::DVec3::Z;
        assert!(world.solid_at(eye).is_none());
        assert!(world.atmosphere_at(eye).fog.density < 0.1);
    }
}
