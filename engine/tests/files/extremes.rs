//! Worlds and scripts that ask for too much. Each is played, or refused by the name of a limit.

use std::fs::File;

use fastrand::Rng;
use glam::{DVec3, Vec2, Vec3};
use ozone_engine::{
    audit::{self, AuditOptions},
    document::Edit,
    limits,
    settings::Settings,
    sim::Recording,
    world::{World, WorldSource},
};

use crate::{FLOOR, assert_says, cap::capped, findings, fuzz::Screen, inputs::is_long, scripted, site::Site, stand};

const PILED: &str = "the limit for brushes on one spot is 512";

/// Loads, audits, plays and draws a floor with these lines on it. Returns the findings.
fn survive(count: usize, mut line: impl FnMut(usize, &mut Rng) -> String) -> Vec<String> {
    let mut random = Rng::with_seed(1);
    let lines: String = (0..count).map(|number| line(number, &mut random) + "\n").collect();
    println!("{}", lines.lines().next_back().unwrap());
    let world = World::from_text(&format!("{FLOOR}{lines}")).unwrap();
    let found = findings(&world);
    let game = stand(&world, 10).0;
    Screen::new().draw(&world, &game);
    found
}

/// The slowest cases take their full count only in the long run.
fn halved_if_quick(count: usize) -> usize {
    if is_long() { count } else { count / 2 }
}

fn near(random: &mut Rng) -> String {
    format!("{} {} {}", 6.0 + random.f32(), random.f32(), 2.0 + random.f32())
}

#[test]
fn ten_thousand_lights_on_one_spot() {
    capped(40, 1024, || {
        assert_says(&survive(10_000, |_, _| "light point 6 0 3 255 255 255 1 9".into()), "10000");
        assert_says(&survive(10_000, |_, random| format!("light point {} 255 255 255 1 9", near(random))), "10000");
        // Each just fails to reach the middle.
        survive(10_000, |_, random| {
            let direction = Vec3::from_array([(); 3].map(|()| random.f32() - 0.5)).normalize() * 20.0;
            format!("light point {} {} {} 255 255 255 1 19.9", direction.x, direction.y, direction.z)
        });
        survive(10_000, |n, random| {
            format!("light point {} {} 3 9 9 9 1 {}", random.f32() * 99.0, random.f32() * 99.0, [0.01, 40.0][n % 2])
        });
    });
}

fn turned(random: &mut Rng) -> String {
    format!("rot={} pitch={}", random.f32() * 360.0, random.f32() * 360.0)
}

#[test]
fn ten_thousand_equal_boxes_on_one_spot() {
    capped(40, 1024, || assert_says(&survive(10_000, |_, _| "box 6 0 2 4 4 4".into()), PILED));
}

#[test]
fn ten_thousand_shifted_boxes_on_one_spot() {
    capped(40, 1024, || {
        assert_says(&survive(10_000, |_, random| format!("box {} {} 2 4 4 4", random.f32(), random.f32())), PILED)
    });
}

#[test]
fn ten_thousand_turned_boxes_on_one_spot() {
    capped(40, 1024, || {
        assert_says(&survive(10_000, |_, random| format!("box 0 0 2 4 4 4 {}", turned(random))), PILED)
    });
}

#[test]
fn ten_thousand_turned_cutters_on_one_spot() {
    capped(40, 1024, || {
        assert_says(&survive(10_000, |_, random| format!("sub box 6 0 0 4 4 4 {}", turned(random))), PILED)
    });
}

#[test]
fn ten_thousand_brushes_that_cut_and_fill_in_turn() {
    capped(40, 1024, || {
        survive(10_000, |n, random| format!("{} box {} 4 4 4 {}", ["add", "sub"][n % 2], near(random), turned(random)));
    });
}

#[test]
fn ten_thousand_intersections() {
    capped(40, 1024, || {
        survive(10_000, |n, random| match n {
            ..5000 => format!("box {} {} 1", n % 70 * 3, n / 70 * 3),
            _ => format!("intersect box 0 0 0 900 900 900 {}", turned(random)),
        });
    });
}

#[test]
fn a_lattice_of_planks_in_one_plane() {
    capped(60, 1536, || {
        survive(halved_if_quick(1500), |n, _| {
            let at = n as f64 * 0.02 - 30.0;
            if n % 2 == 0 { format!("box {at} 0 -3 0.01 1 70") } else { format!("box 0 {at} -3 70 1 0.01") }
        });
    });
}

#[test]
fn a_lattice_of_cutters() {
    capped(40, 1024, || {
        let pit = "sub box 9 9 0 6 9 6\nlight point 9 9 -0.5 9 9 9 1\npickup Key 9 9 -0.5\nbox 9 9 -9";
        let found = survive(4000, |n, _| {
            let at = n as f64 * 0.015 - 30.0;
            match n {
                3999 => pit.into(),
                _ if n % 2 == 0 => format!("sub box {at} 0 0 0.01 4 70"),
                _ => format!("sub box 0 {at} 0 70 4 0.01"),
            }
        });
        assert_says(&found, "World.ozone:1:1: error: cutting this brush passes the limit on the work of CSG");
        assert_eq!(found[1..], [""; 0], "the cutters and what stands in the pit are not at fault");
    });
}

/// The line and the message of each refusal.
fn refusals(world: &World) -> Vec<String> {
    let problems = world.problems().into_iter().filter(|problem| problem.fault.rule == "limit");
    problems.map(|problem| format!("{}: {}", problem.line, problem.fault.message)).collect()
}

#[test]
fn a_world_just_past_a_limit_loses_its_last_line_until_an_edit_makes_room() {
    capped(60, 1024, || {
        let site = Site::new();
        site.picture("hills.png", &image::RgbaImage::new(2049, 2049));
        type Line = fn(usize) -> String;
        let cases: [(usize, Line, &str); 6] = [
            (1024, |_| "WindZone 0 0 0 1 1 1 1 0 0 1".into(), "the limit for a world is 1024 wind zones"),
            (1024, |_| "heightmap a.png a.png 0 0 0 1 9 1".into(), "the limit for a world is 1024 heightmaps"),
            (
                512,
                |n| format!("box -7 3 100 4 4 4 {n}"),
                "the limit for brushes on one spot is 512, and as many lie at -8 4 100",
            ),
            (
                61,
                |n| format!("sph {} 0 0 1 256", n * 3),
                "the limit for brushes of over 256 faces is 4000000 faces in all",
            ),
            (
                125_000,
                |n| format!("sph {} {} 0 1 16", n % 400 * 3, n / 400 * 3),
                "the limit for a world's brushes is 32000000 faces in all",
            ),
            (
                4,
                |_| "heightmap hills.png a.png 0 0 0 1 9 1".into(),
                "the limit for a world is 17000000 pixels of heightmaps",
            ),
        ];
        for (most, line, cause) in cases {
            let lines = |count| String::from_iter((0..count).map(|n| line(n) + "\n"));
            let (mut world, refused) = (site.open(&lines(most)), [format!("{}: {cause}", most + 1)]);
            assert_eq!(refusals(&world), [""; 0]);
            world.apply(Edit::default().insert(None, &line(most)).clone());
            assert_eq!(refusals(&world), refused);
            assert_eq!(refusals(&site.open(&lines(most + 1))), refused);
            let first = world.document().lines()[0].id();
            world.apply(Edit::default().remove(first).clone());
            assert_eq!((refusals(&world), world.brushes().count() + world.entities().len()), (vec![], most));
        }
    });
}

#[test]
fn many_brushes_that_only_touch_and_many_cuts_that_do_not_cross_pass_no_limit() {
    capped(40, 1024, || {
        let planks = (0..3000).map(|n| format!("box {} 0 20 0.015625 1 90\n", f64::from(n) / 64.0));
        let holes =
            (0..22_500).map(|n| format!("sub cyl {} {} 9 2 2 18 8 {n}\n", n % 150 * 8 - 600, n / 150 * 8 - 600));
        let world =
            World::from_text(&format!("box 0 0 0 1300 8 1300\n{}", String::from_iter(planks.chain(holes)))).unwrap();
        assert_eq!(refusals(&world), [""; 0]);
        assert!(
            world.solid_at(DVec3::ZERO).is_none()
                && world.brushes().next().unwrap().carved().faces().len() > 8 * 22_500
        );
    });
}

#[test]
fn the_search_for_overlapping_lights_says_when_it_gives_up() {
    capped(40, 1024, || {
        // Small lights lie on the very edge of many large ones.
        let edge = |n: i32| Vec2::from_angle(n as f32) * 20.0;
        let lights = (0..30_000)
            .map(|n| format!("light point 0 0 0 9 9 9 1 20\nlight point {} {} 0 9 9 9 1 0.02\n", edge(n).x, edge(n).y));
        let world = World::from_text(&String::from_iter(lights)).unwrap();
        let perf = audit::run(&world, &AuditOptions { perf: true, ..AuditOptions::default() }).perf.unwrap();
        assert_says(&[perf.to_string()], "most lights overlapping: at least 300");
    });
}

#[test]
fn the_finest_spheres_cut_from_each_other() {
    capped(40, 1024, || {
        _ = survive(halved_if_quick(4), |n, random| format!("{} sph {} 3 256", ["add", "sub"][n % 2], near(random)))
    });
}

#[test]
fn the_largest_hulls_on_one_spot() {
    capped(40, 1024, || {
        survive(halved_if_quick(40), |n, random| {
            let point = |_| Vec3::from_array([(); 3].map(|()| random.f32() - 0.5)).normalize() * 4.0 + 6.0;
            let points = (0..limits::HULL_POINTS).map(point).map(|p| format!(" {} {} {}", p.x, p.y, p.z));
            format!("{} hull{}", ["add", "sub"][n % 2], String::from_iter(points))
        });
    });
}

#[test]
fn ten_thousand_of_each_entity_on_one_spot() {
    capped(90, 1024, || {
        for line in [
            "pickup Coin 0 0 1",
            "pickup Key 5 0 1",
            "npc Walker 5 0 0",
            "zone water -9 -9 0 9 9 9",
            "trigger t -9 -9 0 9 9 9",
            "portal Nowhere 5 5 0 9 9 9",
            "playerstart 0 0 0",
            "door GameData/Models/door.glb 2 0 0 0",
            "Mesh.Static GameData/Models/door.glb 5 0 0 0",
            "ParticleEmitter fire 5 0 1 3e38 3e38",
            "WindZone -9 -9 0 9 9 9 1 0 0 1",
            "light directional 1 1 1 255 255 255 1",
            "PathNode a 5 0 0 next=a",
            "skybox a.png",
            "heightmap a.png a.png 0 0 -9 1 99 1",
        ] {
            assert_says(&survive(10_000, |_, _| line.into()), "repeats an earlier statement");
        }
    });
}

#[test]
fn path_nodes_and_portals_may_go_round_in_circles() {
    capped(40, 512, || {
        let site = Site::new();
        let ring: String =
            (0..5000).map(|n| format!("PathNode n{n} 20 20 0 9 next=n{},n{n},n0\n", (n + 1) % 5000)).collect();
        let world = site.open(&format!("{FLOOR}npc Walker 20 20 0\nPathNode self 20 20 0 next=self loop\n{ring}"));
        findings(&world);
        assert_eq!(stand(&world, 600).0.steps(), 600);

        // The player arrives inside the portal that leads back.
        site.write("Worlds/Away/World.ozone", format!("{FLOOR}portal Home -2 -2 0 2 2 4 0 0 0 1"));
        for (target, last) in [("Away", "Away"), ("Home", "Home")] {
            let world = site.open(&format!("{FLOOR}portal {target} -2 -2 0 2 2 4 0 0 0 1"));
            findings(&world);
            let tally = stand(&world, 600).0.tally().clone();
            assert_eq!((&*tally.world, tally.steps), (last, 599));
        }
        assert_eq!(stand(&scripted(&site, "on_enter", "change_world Home", ""), 100).0.steps(), 100);

        let mission =
            |name, next| format!("entity {name} : mission {{ stats {{ world = Home next = {next} objectives = o }} }}");
        site.write("a.ozls", mission("a", "b")).write("b.ozls", mission("b", "a"));
        site.write("o.ozls", "entity o : objective { actions { on_complete {\nobjective o = 0\nobjective o = 1\n} } }");
        assert!(stand(&scripted(&site, "on_tick", "objective o += 1", ""), 100).0.steps() > 0);
    });
}

#[test]
fn a_script_that_loops_over_any_command_is_stopped_or_stays_cheap() {
    capped(60, 512, || {
        let (site, long) = (Site::new(), "x".repeat(limits::SCRIPT_WORD_BYTES - 2));
        let crowd = "npc Walker 25 25 0\ndoor GameData/Models/door.glb 20 -20 0 0 name=gate\n".repeat(200);
        for command in [
            "spawn_pawn Walker 20 0 20",
            "spawn_pickup Coin 20 1 20",
            "spawn_projectile 1 0 999 10000",
            "grant_item Coin 10000",
            "grant_item Medkit 10000\nconsume",
            "give_xp 2000000000",
            "teleport 0 -0.5 0",
            "apply_area_damage 999 0",
            "open_door gate\nclose_door gate",
            "change_world Nowhere",
            "spawn_pawn Nobody 0 0 0",
            &format!("say \"{long}\""),
            &format!("play_sound \"{long}\""),
            &format!("set_skybox \"{long}\""),
            &format!("${long} += 1"),
            &format!("if (1 > 2{}) {{ }}", " || $a > 2".repeat(50_000)),
        ] {
            println!("{command:.40}");
            let world = scripted(&site, "on_tick", &format!("again:\n{command}\ngoto again"), &crowd);
            assert_eq!(world.problems(), []);
            assert_says(&stand(&world, 3).1, "the script `t` is stopped");
        }
    });
}

#[test]
fn many_scripts_that_each_keep_to_their_limit_share_another() {
    capped(20, 512, || {
        let site = Site::new();
        let busy = "$n = 0\nagain:\n$n += 1\nif ($n < 10000) {\ngoto again\n}";
        site.write("w.ozls", format!("entity Walker : pawn {{ actions {{ on_tick {{\n{busy}\n}} }} }}"));
        let messages = |count| stand(&site.open(&(FLOOR.to_owned() + &"npc Walker 25 25 0\n".repeat(count))), 3).1;
        assert_eq!(messages(10), [""; 0]);
        assert_says(&messages(1000), "`Walker` is stopped: scripts passed the limit of 1000000");
    });
}

#[test]
fn a_file_just_past_a_limit_is_refused_by_its_name() {
    capped(30, 1024, || {
        let site = Site::new();
        let file = site.write("Worlds/Home/World.ozone", "").path("Worlds/Home/World.ozone");
        let refusal = || [WorldSource::File(file.clone()).open().err().unwrap().to_string()];
        File::create(&file).unwrap().set_len(limits::FILE_BYTES + 1).unwrap();
        assert_says(&refusal(), "limit of 256 MiB");
        site.write("Worlds/Home/World.ozone", "box 0 0 0\n".repeat(limits::STATEMENTS + 1));
        assert_says(&refusal(), "limit of 2000000 statements");
        site.write("Worlds/Home/World.ozone", "\n".repeat(limits::LINES + 1));
        assert_says(&refusal(), "limit of 8000000 lines");

        site.picture("hills.png", &image::RgbaImage::new(limits::HEIGHTMAP_SIDE + 1, 2));
        for (line, limit) in [
            ("cyl 0 0 0 1 1 1 257", "is 256"),
            ("sph 0 0 0 1 257", "is 256"),
            (&format!("hull{}", " 1 2 3".repeat(1025)), "1024 points"),
            ("box 65536.01 0 0", "is 65536"),
            ("box 0 0 0 inf", "finite"),
            ("light point 0 0 NaN 1 1 1 1", "finite"),
            ("heightmap hills.png a.png 0 0 0 1 9 1", "2049 pixels"),
        ] {
            assert_says(&findings(&site.open(&format!("{FLOOR}{line}"))), limit);
        }
        for (body, limit) in [
            ("if (1 < 2) {\n".repeat(65) + &"}\n".repeat(65), "limit of 64"),
            ("#".repeat(limits::SCRIPT_BYTES), "limit of 1 MiB"),
            (format!("say {}", "x".repeat(4097)), "limit of 4096 bytes"),
            ("grant_item Coin 10001".into(), "to 10000"),
            ("teleport 0 0 65537".into(), "limit of 65536"),
        ] {
            assert_says(&findings(&scripted(&site, "on_enter", &body, "")), limit);
        }
        let comment = ";".repeat((1 << 20) + 1);
        assert_says(&findings(&site.write("PawnDefs/a.cfg", &comment).open(FLOOR)), "limit of 1 MiB");
        assert_says(&Settings::load(&site.path("PawnDefs/a.cfg")).1, "limit of 1 MiB");
        let recording = |steps: u32| Recording::from_text(&format!("ozone-recording 1\nwalk {steps},0,0,0,0,0\nend"));
        assert!(recording(5_184_000).is_ok() && recording(5_184_001).is_err());
    });
}
