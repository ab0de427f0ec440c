//! Worlds and scripts that ask for too much. Each is played, or refused by the name of a limit.

use std::fs::File;

use fastrand::Rng;
use ozone_engine::{
    limits,
    settings::Settings,
    sim::Recording,
    world::{World, WorldSource},
};

use crate::{FLOOR, assert_says, cap::capped, findings, fuzz::Screen, scripted, site::Site, stand};

/// Loads, audits, plays and draws a floor with these lines on it. Returns the findings.
fn survive(count: usize, mut line: impl FnMut(usize, &mut Rng) -> String) -> Vec<String> {
    let mut random = Rng::with_seed(1);
    let lines: String = (0..count).map(|number| line(number, &mut random) + "\n").collect();
    println!("{}", lines.lines().next_back().unwrap());
    let world = World::from_text(&format!("{FLOOR}{lines}")).unwrap();
    let found = findings(&world);
    Screen::new().draw(&world, &stand(&world, 10).0);
    found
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
            let direction = glam::Vec3::from_array([(); 3].map(|()| random.f32() - 0.5)).normalize() * 20.0;
            format!("light point {} {} {} 255 255 255 1 19.9", direction.x, direction.y, direction.z)
        });
        survive(10_000, |n, random| {
            format!("light point {} {} 3 9 9 9 1 {}", random.f32() * 99.0, random.f32() * 99.0, [0.01, 40.0][n % 2])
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
