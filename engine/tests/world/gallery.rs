use ozone_engine::{
    document::{Kind, Op, Schema, parse_line},
    world::{Effect, Flags, World, WorldSource, ZoneKind},
};

fn gallery() -> World {
    WorldSource::Bundled("Gallery").open().unwrap()
}

#[track_caller]
fn assert_labelled(world: &World, name: &str) {
    let label = format!("GameData/Tex/Gallery/{}.png", name.to_lowercase().replace(['.', ' '], "_"));
    assert!(world.document().lines().iter().any(|line| line.text().contains(&label)), "{name} has no label");
    assert!(!world.assets().image(&label).is_placeholder(), "{label}");
}

#[test]
fn it_shows_and_labels_every_primitive_and_kind_of_csg() {
    let world = gallery();
    let others = [Kind::Skybox, Kind::Heightmap, Kind::StaticMesh, Kind::SkeletalMesh];
    for schema in Schema::ALL.iter().filter(|schema| schema.kind.is_brush() || others.contains(&schema.kind)) {
        let is_one = |text: &str| parse_line(text).statement.is_some_and(|found| found.kind() == schema.kind);
        assert!(world.document().lines().iter().any(|line| is_one(&line.text())), "{}", schema.keyword);
        assert_labelled(&world, schema.keyword);
    }
    for op in [Op::Sub, Op::Intersect] {
        assert!(world.brushes().any(|brush| brush.op() == op));
        assert_labelled(&world, op.keyword());
    }
}

#[test]
fn it_shows_and_labels_every_flag() {
    let world = gallery();
    let faces = world.brushes().flat_map(|brush| brush.whole().faces());
    let shown: Flags = faces.map(|face| world.material(face).flags).collect();
    assert_eq!(Flags::all() - shown, Flags::empty());
    Flags::all().iter_names().for_each(|(name, _)| assert_labelled(&world, name));
}

#[test]
fn it_shows_and_labels_every_light_effect_and_kind_of_zone() {
    let world = gallery();
    for effect in Effect::ALL {
        assert!(world.entity_lists().lights.iter().any(|light| light.effect == effect), "{effect:?}");
        assert_labelled(&world, &format!("{effect:?}").replace("None", "steady"));
    }
    for (_, kind) in ZoneKind::NAMES {
        assert!(world.entity_lists().zones.iter().any(|zone| zone.kind == kind), "{kind:?}");
        assert_labelled(&world, &format!("{} zone", kind.name()));
    }
}
