use glam::DVec3;
use ozone_engine::{
    document::Edit,
    world::{World, WorldSource},
};

use crate::{
    drawn_faces,
    inputs::{EVERY_STATEMENT, mutated, pick, real_worlds, seeds},
    is_buried,
    oracle::{LAYOUTS, Solid},
    problems,
    site::Site,
    welder_of,
};

#[test]
fn bundled_worlds_have_no_problem_and_a_clear_start() {
    for name in ozone_game_data::worlds() {
        let world = WorldSource::Bundled(name).open().unwrap();
        assert_eq!(problems(&world), [""; 0]);
        let eye = world.entity_lists().start.unwrap().feet + 2.0 * DVec3::Z;
        assert!(world.solid_at(eye).is_none());
        assert!(world.atmosphere_at(eye).fog.density < 0.1);
    }
}

#[test]
fn real_worlds_lack_nothing_but_their_art() {
    for source in real_worlds().into_iter().map(WorldSource::File) {
        let world = source.open().unwrap();
        let others = world.problems().into_iter().filter(|problem| problem.fault.rule != "missing-asset");
        assert_eq!(others.map(|problem| problem.to_string()).collect::<Vec<_>>(), [""; 0]);
        if source.name() == "Sektor_01_SilentPines" {
            let drawn = || world.brushes().filter(|brush| brush.is_drawn());
            assert_eq!((drawn().count(), drawn().filter(|brush| brush.is_fast()).count()), (266, 233));
            assert_eq!(world.atmosphere_at(world.entity_lists().start.unwrap().feet).fog.density, 0.0035);
        }
    }
}

#[test]
fn a_world_is_found_by_file_folder_or_name() {
    let site = Site::new();
    site.open("box 0 0 0");
    let find = |name: &std::path::Path| WorldSource::find(name, Some(&site.path("")));
    let file = site.path("Worlds/Home/World.ozone");
    for name in [file.clone(), site.path("Worlds/Home"), "home".into()] {
        assert_eq!(find(&name).unwrap(), WorldSource::File(file.clone()));
    }
    assert_eq!(find("courtyard".as_ref()).unwrap(), WorldSource::default());
    let refusal = find("Cortyard".as_ref()).unwrap_err().to_string();
    assert_eq!(refusal, "there is no world `Cortyard`: did you mean `Courtyard`?");
}

#[test]
fn mutated_worlds_build_into_finite_geometry() {
    for mut random in seeds(150) {
        let mut line = || {
            let layout = pick(&mut random, &LAYOUTS);
            let [solid, other] =
                [Solid::random(&mut random, layout).line(), pick(&mut random, &EVERY_STATEMENT).into()];
            format!("{}\n{}\n", mutated(&mut random, &solid), mutated(&mut random, &other))
        };
        let text: String = (0..10).map(|_| line()).collect();
        println!("{text}");
        let mut world = World::from_text(&text).unwrap();
        world.apply(Edit::default().insert(None, line().lines().next().unwrap()).clone());
        let welder = welder_of(&world);
        for (brush, face) in drawn_faces(&world).filter(|(_, face)| !is_buried(&world, face)) {
            let mapping = world.mapping(face);
            for point in welder.fan(&face.polygon) {
                assert!(brush.bounds().with_cull_margin().contains(point), "{point}");
                assert!(mapping.uv(point).is_finite() && mapping.normal(point).is_normalized(), "{face:?}");
            }
        }
        let scenery = world.entity_lists();
        assert!(world.entities().iter().filter_map(|(_, entity)| entity.bounds()).all(|b| b.size().is_finite()));
        assert!(scenery.lights.iter().all(|light| light.colour_at(1.0).is_finite()));
        assert!(scenery.zones.iter().filter_map(|zone| zone.ambient).all(|ambient| ambient.is_finite()));
    }
}
