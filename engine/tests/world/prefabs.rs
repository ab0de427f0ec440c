use std::sync::Arc;

use fastrand::Rng;
use glam::{DMat3, DVec3, dvec3};
use ozone_engine::{
    audit::{self, AuditOptions},
    document::{Document, Edit},
    prefab::prefab_files,
    world::{Entity, Flags, World},
};

use crate::{
    build,
    inputs::{pick, random_edit, seeds},
    oracle::{LAYOUTS, Scene, Solid},
    point_within, problems,
    site::Site,
};

/// A place for an instance, and the way from the world back into its prefab, worked out here.
fn random_place(random: &mut Rng) -> (String, impl Fn(DVec3) -> DVec3 + use<>) {
    let at = point_within(random, 20.0).round();
    let [yaw, pitch, roll] = [(); 3].map(|()| pick(random, &[0.0, 0.0, 0.0, 90.0, 180.0, 30.0, -72.5_f64]));
    let is_mirrored = random.bool();
    let turn = DMat3::from_rotation_z(-yaw.to_radians())
        * DMat3::from_rotation_x(-pitch.to_radians())
        * DMat3::from_rotation_y(roll.to_radians());
    let mirror = dvec3(if is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0);
    let text = format!("{} {} {} {yaw} pitch={pitch} roll={roll} mirror={}", at.x, at.y, at.z, u8::from(is_mirrored));
    (text, move |point: DVec3| mirror * (turn.transpose() * (point - at)))
}

#[test]
fn a_nested_instance_is_solid_where_its_prefab_is() {
    let mut solid_points = 0;
    for mut random in seeds(40) {
        let layout = pick(&mut random, &LAYOUTS);
        let scene = Scene((0..5).map(|_| Solid::random_near(&mut random, layout, DVec3::ZERO)).collect());
        let body: String = scene.0.iter().map(|solid| solid.line() + "\n").collect();
        let [(inner, into_inner), (outer, into_outer)] = [(); 2].map(|()| random_place(&mut random));
        let text = format!("instance b {outer}\nprefab a\n{body}end\nprefab b\ninstance a {inner}\nend\n");
        let world = build(&text);
        assert_eq!(world.brushes().count(), 5);
        let middle = world.brushes().next().unwrap().bounds().centre();
        for _ in 0..200 {
            let point = middle + point_within(&mut random, 5.0);
            let is_solid = world.brushes().any(|brush| brush.is_solid() && world.is_inside(brush, point));
            let local = into_inner(into_outer(point));
            let around = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|way| local + way * 1e-3);
            let verdicts = Vec::from_iter(around.map(|near| scene.is_solid(near)));
            assert!(verdicts.contains(&is_solid), "at {point} in\n{text}");
            solid_points += usize::from(is_solid);
        }
    }
    assert!(solid_points > 200);
}

fn texts(world: &World) -> Vec<String> {
    world.document().lines().iter().map(|line| line.text().into_owned()).collect()
}

/// Each line's number, and what it makes.
fn objects(world: &World) -> Vec<String> {
    let describe = |id| {
        let brush = world.brush(id).map(|brush| (brush.bounds(), brush.carved().len()));
        format!("{} {brush:?} {:?}", world.document().line_number(id), world.entity(id).map(Entity::bounds))
    };
    world.document().lines().iter().map(|line| describe(line.id())).collect()
}

#[test]
fn any_edits_give_the_world_of_their_text_and_undo_gives_back_the_bytes() {
    const START: &str = "prefab a\r\nadd box 0 0 0\r\nlight point 0 0 3 9 9 9 1 name=l\r\nend\r\nprefab b\r\n\
                         instance a 1 0 0 90\r\nsub box 1 1 0\r\nend\r\ninstance b 0 0 0\r\ninstance a 5 0 0 mirror";
    let new_text = |random: &mut Rng| {
        let (name, x) = (pick(random, &["a", "b", "c", "torch"]), random.i8(-3..3));
        match random.u8(..10) {
            0 => format!("prefab {name}"),
            1 => "end".to_owned(),
            2..5 => format!("instance {name} {x} 0 0 {}", pick(random, &["", "90", "mirror", "name=n"])),
            5 => format!("relay r{} {x} 0 0 target=r0,r1,out", x.abs()),
            _ => format!("{} box {x} 1 0", pick(random, &["add", "sub"])),
        }
    };
    for mut random in seeds(40) {
        let mut world = build(START);
        let (lines, ids) = (texts(&world), Vec::from_iter(world.document().lines().iter().map(|line| line.id())));
        let mut undo = Vec::new();
        for _ in 0..20 {
            let edit = random_edit(&mut random, world.document(), new_text);
            undo.push(world.apply(edit).0.undo);
            let saved = Document::from_bytes(&world.document().to_bytes()).unwrap();
            let fresh = World::new(world.file().to_path_buf(), saved, Arc::clone(world.assets()));
            assert_eq!(texts(&world), texts(&fresh));
            assert_eq!(objects(&world), objects(&fresh));
            assert_eq!(world.problems(), fresh.problems());
        }
        undo.into_iter().rev().for_each(|edit| _ = world.apply(edit));
        assert_eq!(world.document().to_bytes(), START.as_bytes());
        assert_eq!(texts(&world), lines);
        assert!(world.document().lines().iter().map(|line| line.id()).eq(ids));
    }
}

#[test]
fn editing_one_line_of_a_prefab_reads_only_that_line_of_each_instance() {
    let mut world =
        build("prefab p\nbox 0 0 0\nbox 0 0 5\nend\ninstance p 0 0 0\ninstance p 9 0 0\ninstance torch 0 9 0");
    let line = world.document().line_numbered(2).unwrap();
    let (applied, _) = world.apply(Edit::default().replace(line, "box 0 0 1").clone());
    assert_eq!(applied.touched.len(), 3);
    let centres = Vec::from_iter(world.brushes().map(|brush| brush.bounds().centre().to_array()));
    assert_eq!(centres, [[0.0, 0.0, 1.0], [0.0, 0.0, 5.0], [9.0, 0.0, 1.0], [9.0, 0.0, 5.0]]);
}

#[test]
fn each_instance_has_its_own_wires() {
    let world = build(
        "prefab cell\nbox 0 0 0 move=0,0,1 name=bars\nrelay self 0 0 0 target=bars,out,alarm\nend\n\
         prefab wing\ninstance cell 0 0 0 name=first target=done\nrelay done 0 0 0 target=first.bars,out\nend\n\
         instance cell 0 0 0 name=east target=a,b\ninstance cell 10 0.5 0 90\ninstance wing 20 0 0 name=keep\n",
    );
    let objects = world.wiring().objects().iter();
    let wires = Vec::from_iter(objects.map(|it| format!("{} > {}", it.names.join(" "), it.outputs.targets.join(" "))));
    let expected = [
        "east.bars > ",
        "east > east.bars a b alarm",
        "cell@10_0.5_0_90.bars > ",
        "cell@10_0.5_0_90 > cell@10_0.5_0_90.bars alarm",
        "keep.first.bars > ",
        "keep.first > keep.first.bars keep.done alarm",
        "keep.done > keep.first.bars",
    ];
    assert_eq!(wires, expected);
}

#[test]
fn cycles_and_blow_ups_are_refused_and_the_rest_loads() {
    let doubling = |levels: usize| -> String {
        let level = |n: usize| format!("prefab p{n}\n{}end\n", format!("instance p{} 1 0 0\n", n + 1).repeat(9));
        (0..levels).map(level).collect::<String>() + &format!("prefab p{levels}\nbox 0 0 0\nend\ninstance p0 0 0 0\n")
    };
    let cases = [
        ("prefab a\ninstance B 0 0 0\nend\nprefab b\ninstance a 0 0 0\nend\ninstance a 0 0 0\n".into(), "holds itself"),
        (doubling(14), "250000 statements"),
        (doubling(5000), "within each other is 16"),
        (
            format!(
                "prefab a\nsph 0 0 0 1 256\nend\nprefab b\n{}end\ninstance b 0 0 0\n",
                "instance a 0 0 0\n".repeat(99)
            ),
            "MiB",
        ),
        (
            format!(
                "prefab a\nsph 0 0 0 1 24 uv=world\nend\nprefab b\n{}end\ninstance b 0 0 0 30\n",
                "instance a 0 0 0\n".repeat(999)
            ),
            "MiB",
        ),
        (format!("instance torch 0 0 0 name={}\n", "n".repeat(300)), "256 bytes"),
        ("instance ../../../etc/passwd 0 0 0\n".into(), "there is no prefab"),
        ("prefab a\nlevelinfo\nend\n".into(), "cannot hold a `levelinfo`"),
        ("prefab a\nend\nprefab A\nbox 0 0 0\nend\n".into(), "above this one"),
        ("end\n".into(), "has no `prefab`"),
        ("prefab a\n".into(), "has no `end`"),
    ];
    for (text, message) in cases {
        let world = World::from_text(&(text + "box 50 0 0")).unwrap();
        assert!(matches!(&problems(&world)[..], [only] if only.contains(message)), "{:?}", problems(&world));
        assert_eq!(world.brushes().count(), 1, "{message}");
    }
}

#[test]
fn a_block_beats_the_worlds_file_which_beats_the_roots_and_the_bundled_one() {
    let site = Site::new();
    let height = |text: &str| site.open(text).brushes().next().unwrap().bounds().size().z;
    assert_eq!(height("instance pillar 0 0 0"), 0.75);
    site.write("Prefabs/pillar.ozprefab", "\u{feff}box 0 0 0 1 3 1 tex=own.png\r\n").image("Prefabs/own.png", 7);
    assert_eq!(height("instance Pillar 0 0 0"), 3.0);
    assert_eq!(problems(&site.open("instance pillar 0 0 0")), [""; 0]);
    site.write("Worlds/Home/Prefabs/pillar.ozprefab", "prefab pillar\nbox 0 0 0 1 4 1\nend");
    assert_eq!(height("instance pillar 0 0 0"), 4.0);
    assert_eq!(height("instance pillar 0 0 0\nprefab pillar\nbox 0 0 0 1 5 1\nend"), 5.0);
}

#[test]
fn messages_name_the_prefabs_line_once_or_else_the_instances() {
    let site = Site::new();
    site.write("Prefabs/lamp.ozprefab", "# A lamp.\nlight point 0 0 1 9 9 9 1 8 colour=1\nbax\n");
    let world = site.open(
        "instance lamp 0 0 9\ninstance crate 5 0 2\ninstance crate 9 0 2 90\nprefab crate\nbox 0 0 0 tex=gone.png\nend\n\
         box 0 0 -1 40 4 40\ninstance lamp 0 0 -2\nplayerstart 0 9 1 0 typo=1\ninstance crat 0 0 0\n",
    );
    let report = audit::run(&world, &AuditOptions::default());
    let found = Vec::from_iter(report.findings.iter().map(|finding| {
        let problem = &finding.problem;
        let file = problem.file.file_name().unwrap().display();
        format!("{file}:{} {} {}", problem.line, problem.fault.rule, &problem.source[problem.fault.span.clone()])
    }));
    let expected = [
        "World.ozone:5 missing-asset tex=gone.png",
        "World.ozone:8 buried-light instance lamp 0 0 -2",
        "World.ozone:9 unknown-key typo",
        "World.ozone:10 unknown-prefab crat",
        "lamp.ozprefab:2 unknown-key colour",
        "lamp.ozprefab:3 unknown-statement bax",
    ];
    assert_eq!(found, expected);
    assert!(report.findings[1].problem.fault.message.ends_with("lamp.ozprefab:2)"));
    assert!(report.findings[1].fix.is_none());
}

#[test]
fn every_bundled_prefab_can_be_placed_any_way_round() {
    let names = prefab_files(build("").assets());
    assert!(["doorway", "lift", "torch", "stairs"].iter().all(|name| names.contains(*name)));
    for name in names {
        let world = build(&format!("instance {name} 0 0 0\ninstance {name} 30 0 0 45 mirror"));
        assert!(!world.is_empty());
    }
}

#[test]
fn a_prefab_file_keeps_its_spelling_and_cannot_hide_a_cycle_behind_its_case() {
    let site = Site::new();
    site.write("Prefabs/IronGate.ozprefab", "box 0 0 0");
    let world = site.open("instance irongate 0 0 0");
    assert_eq!(world.prefabs().find("irongate", world.assets()).unwrap().name, "IronGate");

    site.write("Prefabs/arch.ozprefab", "box 0 0 0").write("Prefabs/Arch.ozprefab", "instance Arch 1 0 0");
    // A capital sigma has two forms in lower case.
    site.write("Prefabs/ΟΔΟΣ.ozprefab", "instance ΟΔΟΣ 1 0 0");
    for name in ["Arch", "ΟΔΟΣ"] {
        let world = site.open(&format!("instance {name} 0 0 0"));
        assert!(matches!(&problems(&world)[..], [only] if only.ends_with("holds itself")), "{name}");
    }
}

#[test]
fn every_way_into_a_cycle_is_refused_and_sixteen_levels_are_not() {
    let ring = "prefab ring\nbox 0 0 0\ninstance ring 1 0 0\nend\nprefab hall\ninstance ring 0 0 0\nend\n";
    let world = World::from_text(&format!("{ring}instance hall 0 0 0\ninstance ring 0 0 0\ninstance hall 9 0 0"));
    assert_eq!(problems(&world.unwrap()), ["the prefab `ring` holds itself"; 3]);

    let chain = String::from_iter((0..16).map(|n| format!("prefab p{n}\ninstance p{} 1 0 0\nend\n", n + 1)));
    for [first, second] in [["p0", "p1"], ["p1", "p0"]] {
        let text = format!("{chain}prefab p16\nbox 0 0 0\nend\ninstance {first} 0 0 0\ninstance {second} 0 0 0");
        let world = World::from_text(&text).unwrap();
        assert_eq!(problems(&world), ["the limit for prefabs within each other is 16"]);
        assert_eq!(Vec::from_iter(world.brushes().map(|brush| brush.bounds().centre().x)), [15.0]);
    }
}

#[test]
fn a_mirrored_face_does_not_take_a_pan_that_stands_after_its_keys() {
    let flags = (Flags::PAN_U | Flags::PAN_V).bits();
    let world =
        build(&format!("prefab p\nbox 0 0 0 flags={flags} facepx_alpha=0.5 pan=1,2\nend\ninstance p 0 0 0 mirror"));
    let brush = world.brushes().next().unwrap();
    let pans = [DVec3::NEG_X, DVec3::X].map(|normal| brush.mapping(normal).surface.material.pan.to_array());
    assert_eq!(pans, [[0.0, 0.0], [1.0, 2.0]]);
}

#[test]
fn an_empty_prefab_file_is_reported() {
    let world = Site::new().write("Prefabs/lamp.ozprefab", "").open("instance lamp 0 0 0");
    assert_eq!(problems(&world), ["GameData/Prefabs/lamp.ozprefab has no statement"]);
}
