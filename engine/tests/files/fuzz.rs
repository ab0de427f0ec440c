//! Seeded fuzzers. Each makes files by their grammar, with extreme values, and then damages some of them.
//! `OZONE_SEEDS=100..200` runs those cases alone, and prints their files.

use std::{
    env, fs,
    ops::Range,
    panic::{self, AssertUnwindSafe},
    time::Instant,
};

use fastrand::Rng;
use glam::{UVec2, Vec2};
use ozone_engine::{
    diagnostics::FrameTable,
    document::{Document, Kind, Schema, Type},
    render::{Headless, RenderTarget, Renderer, View},
    settings::Settings,
    sim::{Buttons, Input, Mode, Recording, Save, Simulation},
    text,
    world::{World, WorldSource},
};
use serde_json::{Value, json};

use crate::{
    FLOOR, art,
    cap::capped,
    findings,
    inputs::{is_long, mutated, pick, random_edit},
    play,
    site::Site,
};

fn chosen_seeds() -> Option<Range<u64>> {
    let text = env::var("OZONE_SEEDS").ok()?;
    let (first, end) = text.split_once("..").expect("OZONE_SEEDS is like 100..200");
    Some(first.parse().unwrap()..end.parse().unwrap())
}

/// Runs `count` cases, or 100 times as many in the long form. `prepare` makes what they share.
fn fuzz<F: FnMut(&mut Rng)>(count: u64, prepare: impl FnOnce() -> F) {
    let seeds = chosen_seeds().unwrap_or(0..if is_long() { 100 * count } else { count });
    capped(60 * (seeds.end - seeds.start).div_ceil(count), 1536, || {
        let (mut case, mut failed, mut slowest) = (prepare(), Vec::new(), (0, 0));
        for seed in seeds.clone() {
            // If the cap ends the run, this is the last line.
            println!("seed {seed}");
            let started = Instant::now();
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed))));
            failed.extend(outcome.is_err().then_some(seed));
            slowest = slowest.max((started.elapsed().as_millis(), seed));
        }
        println!("seeds {seeds:?}: the slowest, {}, took {} ms", slowest.1, slowest.0);
        assert_eq!(failed, [0; 0], "these seeds failed");
    });
}

fn shown<T: AsRef<[u8]>>(file: T) -> T {
    if chosen_seeds().is_some_and(|seeds| seeds.count() == 1) {
        println!("{}", String::from_utf8_lossy(file.as_ref()));
    }
    file
}

/// One of some words with spaces between them.
fn word(random: &mut Rng, words: &str) -> String {
    pick(random, &Vec::from_iter(words.split(' '))).to_owned()
}

fn number(random: &mut Rng) -> String {
    match random.u8(..12) {
        0 => word(random, "0 -0 -1 1e-4 0.001 1e-9 1e-30 1e-45 1e-320 90 180 255 256"),
        1 => word(random, "0 65536 -65536 65535.99 4000 -900 2147483647 1e12 3e38 -3e38"),
        2..6 => (random.f32() * 12.0 - 4.0).to_string(),
        _ => random.i32(-2..8).to_string(),
    }
}

/// Flips, drops, repeats and inserts bytes, and may cut the file off.
fn damaged(random: &mut Rng, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut bytes = bytes.as_ref().to_vec();
    for _ in 0..random.usize(1..6) {
        // Headers come first.
        let reach = pick(random, &[64, usize::MAX, usize::MAX]).min(bytes.len());
        let start = random.usize(..=reach);
        let part = start..bytes.len().min(start + random.usize(..9));
        match random.u8(..12) {
            0 => bytes.truncate(start),
            1 => _ = bytes.drain(part),
            2 => _ = bytes.splice(start..start, bytes[part].repeat(random.usize(..40))),
            3 => _ = bytes.splice(part, number(random).bytes()),
            4 | 5 => {
                _ = bytes
                    .splice(start..start, word(random, "\n \r \" # ; , = { } ( ) [ $ \\ / é \u{feff} \u{a0} İ").bytes())
            }
            6 => bytes[part].fill(pick(random, &[0, 0x7F, 0xFF])),
            _ => bytes[part].iter_mut().take(1).for_each(|byte| *byte ^= 1 << random.u8(..8)),
        }
    }
    bytes
}

fn sometimes_damaged(random: &mut Rng, text: String) -> Vec<u8> {
    shown(if random.u8(..4) == 0 { damaged(random, text) } else { text.into_bytes() })
}

const NAMES: &str = "a b Walker Floater Gunner Coin Key Medkit Armor smg_01 Home sound music fire";
const IMAGES: &str = "GameData/Tex/Base/stone.png gone.png dot.png";
const MODELS: &str = "GameData/Models/door.glb GameData/Models/Npc/Walker.glb gone.glb vast.obj speck.obj";

fn site() -> Site {
    let site = Site::new();
    site.image("dot.png", 1)
        .write("vast.obj", "v -16e6 0 0\nv 0 16e6 1\nv 1 0 16e6\nf 1 2 3")
        .write("speck.obj", "v 0 0 0\nf 1 1 1");
    site.write("Worlds/Home/World.ozone", FLOOR);
    site
}

fn value(random: &mut Rng, kind: Type) -> String {
    match kind {
        Type::Segments => word(random, "-1 0 3 4 5 8 12 24"),
        Type::Flags => (random.u32(..) & random.u32(..) & random.u32(..)).to_string(),
        Type::Pair => format!("{},{}", number(random), number(random)),
        Type::Vector => format!("({},{},{})", number(random), number(random), number(random)),
        Type::Choice(choices) => pick(random, choices).to_owned(),
        Type::Choices(choices) => format!("{},{}", pick(random, choices), pick(random, choices)),
        Type::Image => word(random, IMAGES),
        Type::Model => word(random, MODELS),
        Type::Name | Type::Names | Type::Text | Type::Sound => word(random, NAMES),
        Type::Number | Type::Length | Type::Integer | Type::Switch => number(random),
    }
}

/// From the schema, so that new statements and keys are fuzzed unasked.
fn statement(random: &mut Rng) -> String {
    let schemas = &Schema::ALL[..pick(random, &[1, Kind::Hull as usize + 1, Schema::ALL.len(), Schema::ALL.len()])];
    let schema = &schemas[random.usize(..schemas.len())];
    let mut words = vec![word(random, "add add add add sub sub sub intersect"), schema.keyword.to_owned()];
    let places = Vec::from_iter(schema.args().filter(|arg| arg.positional));
    let count = if random.bool() {
        places.len()
    } else {
        random.usize(places.iter().filter(|arg| arg.required).count()..=places.len())
    };
    words.extend(places[..count].iter().map(|arg| value(random, arg.kind)));
    if schema.kind == Kind::Hull {
        words.extend((0..3 * random.usize(4..9)).map(|_| number(random)));
    }
    let keys = Vec::from_iter(schema.args().filter(|arg| arg.keyed));
    for _ in 0..random.usize(..5).min(keys.len()) {
        let arg = pick(random, &keys);
        let face = if arg.per_face && random.u8(..3) == 0 {
            word(random, "facepy_ facenx_ face(1,1,0)_")
        } else {
            String::new()
        };
        words.push(format!("{face}{}={}", arg.name, value(random, arg.kind)));
    }
    if random.u8(..12) == 0 { mutated(random, &words.join(" ")) } else { words.join(" ") }
}

fn inputs(random: &mut Rng, steps: usize) -> Vec<Input> {
    let orders = [
        "",
        "",
        "",
        "next",
        "select 1",
        "use hotbar:0",
        "use backpack:0",
        "drop equipment:0",
        "swap hotbar:0 backpack:1",
    ];
    let mut next = || Input {
        walk: Vec2::new(random.f32() - 0.5, random.f32()),
        look: Vec2::new(random.f32() * 360.0, random.f32() * 60.0 - 40.0),
        buttons: Buttons::from_bits_truncate(random.u32(..) & random.u32(..)),
        mode: if random.u8(..12) == 0 { Mode::Fly } else { Mode::Walk },
        command: pick(random, &orders).parse().ok(),
    };
    (0..steps / 10).flat_map(|_| [next(); 10]).collect()
}

pub struct Screen {
    renderer: Renderer,
    target: RenderTarget,
    _headless: Headless,
}

impl Screen {
    pub fn new() -> Self {
        let headless = Headless::new().unwrap();
        let (renderer, target) = (Renderer::new(headless.gpu()), RenderTarget::new(headless.gpu(), UVec2::splat(16)));
        Self { renderer: renderer.unwrap(), target: target.unwrap(), _headless: headless }
    }

    pub fn draw(&mut self, world: &World, game: &Simulation) {
        let (camera, atmosphere) = (game.camera(1.0, game.look(), 60.0), game.atmosphere(world));
        self.renderer.draw(world, &View::new(camera, &atmosphere), self.target.canvas()).unwrap();
        self.target.read();
    }
}

/// Whatever state play leads to, its save must load.
fn assert_saves(site: &Site, world: &World, game: &Simulation) {
    Save::new("Home", world, game).write(&site.path("a.sav")).unwrap();
    assert!(Save::read(&site.path("a.sav")).unwrap().restore(world).unwrap().simulation == *game);
}

#[test]
fn worlds_are_built_audited_played_drawn_and_edited() {
    fuzz(60, || {
        let (site, mut screen) = (site(), Screen::new());
        move |random| {
            let lines: String = (0..random.usize(1..24)).map(|_| statement(random) + "\n").collect();
            let text = pick(random, &["", FLOOR, FLOOR]).to_owned() + &lines;
            let (bytes, file) = (sometimes_damaged(random, text), site.path("Worlds/Home/World.ozone"));
            fs::write(&file, &bytes).unwrap();
            let Ok(mut world) = WorldSource::File(file).open() else { return assert!(text::check(&bytes).is_err()) };
            findings(&world);
            let mut game = Simulation::new(&world, None);
            play(&world, &mut game, inputs(random, 60));
            screen.draw(&world, &game);
            assert_saves(&site, &world, &game);

            let problems = world.problems();
            let (applied, _) = world.apply(random_edit(random, world.document(), |random| shown(statement(random))));
            game.carry_over(&world, Mode::Walk);
            screen.draw(&world, &game);
            world.apply(applied.undo);
            assert!(world.document().to_bytes() == bytes && world.problems() == problems);
        }
    });
}

#[test]
fn damaged_text_is_read_or_refused_and_problems_point_into_their_lines() {
    fuzz(1500, || {
        |random| {
            let text: String = (0..4).map(|_| statement(random) + "\n").collect();
            let bytes = shown(damaged(random, text));
            let Ok(document) = Document::from_bytes(&bytes) else { return assert!(text::check(&bytes).is_err()) };
            assert_eq!(document.to_bytes(), bytes);
            for text in document.lines().iter().map(|line| line.text()) {
                assert!(
                    ozone_engine::document::parse_line(&text)
                        .faults
                        .iter()
                        .all(|fault| text.get(fault.span.clone()).is_some())
                );
            }
            let kind = word(random, KINDS);
            let script = script(random, "a", &kind);
            let (bytes, file) = (shown(damaged(random, script)), std::path::Path::new("a").into());
            let Ok(text) = text::decode(&bytes) else { return };
            let (definition, problems) = ozone_engine::script::parse(&file, &text);
            assert!(definition.is_some() || !problems.is_empty());
            for problem in problems.into_iter().chain(ozone_engine::script::parse_pawn(&file, &text).1) {
                assert!(problem.source.get(problem.fault.span.clone()).is_some(), "{problem}");
            }
        }
    });
}

const KINDS: &str = "weapon weapon pickup consumable armor upgrade pawn objective mission light";
const HOOKS: &str =
    "enter exit tick fire swing hit reload equip unequip use collect patrol chase return death start complete progress";
const STATS: &str = "damage fire_rate magazine reload_time recoil projectile_speed projectile_lifetime projectile_count spread \
    reach swing_speed stamina_cost amount restore value defense max_health_bonus max_mana_bonus move_speed_bonus respawn_time \
    count xp reward_xp health max_health max_mana max_stamina viewmodel_scale";
const PAWN_KEYS: &str = "maxHealth speed aggroRange attackRange damage hover hover_amplitude hover_speed model_scale anim_speed \
    hearRange windup recovery xp projectile_speed projectile_lifetime projectile_count spread";

/// `N` is a number, `U` one that is not negative, `V` a number or a variable, and `W` a name.
#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "$n = V * V", "$n += V", "$n /= V", "var n = V - V", "stop", "say W", "goto top", "set_fog N N N U", "set_ambient N N N",
    "set_skybox W", "restore_fog", "play_sound W", "playerstat health *= V", "playerstat max_health = V",
    "playerstat max_stamina -= V", "playerstat level = V", "playerstat xp += V", "playerstat coins += V", "heal V", "damage V",
    "wtflag 1 V", "set_worldflag W V", "spawn_pawn W N N N", "spawn_pickup W N N N N", "teleport N N N", "change_world W",
    "open_door W", "close_door W", "objective W += V", "objective W = V", "give_xp V", "grant_item W", "grant_item W 10000",
    "apply_area_damage U N", "spawn_projectile N N U 3 U", "set_cooldown U", "consume", "emit_event W V", "play_clip W",
    "light_on W", "light_off W", "toggle_light W", "epilogue W", "if ( V > V ) { end_game }",
];

fn filled(random: &mut Rng, pattern: &str) -> String {
    let fill = |part| match part {
        "V" if random.bool() => word(random, "$n $health $ammo $damage $flag1"),
        "N" | "V" => number(random),
        "U" => number(random).trim_start_matches('-').to_owned(),
        "W" => word(random, "a b c a b c Walker Coin smg_01 Home"),
        other => other.to_owned(),
    };
    pattern.split(' ').map(fill).collect::<Vec<_>>().join(" ")
}

fn script(random: &mut Rng, name: &str, kind: &str) -> String {
    let mut text = format!("entity {name} : {kind} {{\nstats {{\n");
    for _ in 0..random.usize(..9) {
        text += &format!("{} = {}\n", word(random, STATS), number(random));
        let texts = [
            "world = Home",
            "objectives = W",
            "next = W",
            "type = kill",
            "type = collect",
            "slot = helmet",
            "pickup_category = coin",
            "pickup_category = mana",
            "weapon_type = melee",
        ];
        let pattern = pick(random, &texts);
        text += &(filled(random, pattern) + "\n");
    }
    text += "}\nactions {\n";
    for _ in 0..random.usize(..9) {
        text += &format!("on_{} {{\ntop:\n", word(random, HOOKS));
        for _ in 0..random.usize(1..5) {
            let command = pick(random, COMMANDS);
            let pattern =
                if random.u8(..4) == 0 { &format!("if ( V < V || V == V ) {{\n {command} \n}}") } else { command };
            text += &(filled(random, pattern) + "\n");
        }
        text += "}\n";
    }
    text + "}\n}\n"
}

const ARENA: &str = "add box 9 0 2 1 4 12 name=a move=0,0,3\nzone sky -40 -40 -9 40 40 40 name=z\ntrigger t -2 -2 0 2 2 4\n\
    pickup a 0 0 1 1\npickup b 0 0 1\npickup c 1 0 1\npickup smg_01 0 0 1\npickup Armor 0 0 1\n\
    npc a 3 0 0\nnpc Gunner -6 4 0\nPathNode p 5 -9 0\nportal Home 20 20 0 22 22 4 0 0 0 1\n";

#[test]
fn scripts_and_npc_files_are_audited_and_played() {
    fuzz(30, || {
        let site = site();
        site.write("PawnDefs/a.cfg", "");
        move |random| {
            let kinds = [(); 3].map(|()| word(random, KINDS));
            for (name, kind) in
                [("z", "skyzone"), ("t", "trigger"), ("a", &kinds[0]), ("b", &kinds[1]), ("c", &kinds[2])]
            {
                let text = script(random, name, kind);
                fs::write(site.path(&format!("{name}.ozls")), sometimes_damaged(random, text)).unwrap();
            }
            let stats =
                (0..random.usize(..9)).map(|_| format!("{}={}\n", word(random, PAWN_KEYS), number(random))).collect();
            fs::write(site.path("PawnDefs/a.cfg"), sometimes_damaged(random, stats)).unwrap();
            let world = site.open(&format!("{FLOOR}{ARENA}"));
            findings(&world);
            let mut game = Simulation::new(&world, None);
            play(&world, &mut game, inputs(random, 100));
            assert_saves(&site, &world, &game);
        }
    });
}

/// Changes something at a random place in the tree.
fn tamper(random: &mut Rng, value: &mut Value) {
    match value {
        Value::Object(fields) if !fields.is_empty() && random.u8(..30) > 0 => {
            let at = random.usize(..fields.len());
            tamper(random, fields.values_mut().nth(at).unwrap());
        }
        Value::Array(items) if !items.is_empty() => {
            let at = random.usize(..items.len());
            match random.u8(..12) {
                0 => _ = items.remove(at),
                1 => items.push(items[at].clone()),
                _ => tamper(random, &mut items[at]),
            }
        }
        Value::Bool(flag) => *flag = !*flag,
        Value::String(text) => *text = word(random, &format!("{NAMES} Dead Chase Open Fly \0 ../a ")),
        Value::Number(old) if old.is_f64() => {
            *value = json!(pick(random, &[0.0, -1.0, 0.5, 1e-40, 99.0, 65536.0, 2e9, -2e9, 1e39]))
        }
        Value::Number(_) => *value = json!(pick(random, &[0_i64, 1, 2, 7, 8, 255, 99_999, 2_000_000_000, -1])),
        _ => {
            *value = json!([null, 0, 1, 0.5, -2e9, "a", "z", "Home", ["a", 0.5], [], [[2e9, 0, 0]]])[random.usize(..11)]
                .clone()
        }
    }
}

#[test]
fn a_tampered_save_is_refused_or_plays_on() {
    fuzz(300, || {
        let site = site();
        site.write("PawnDefs/a.cfg", "speed=3").write("a.ozls", "entity a : weapon { stats { magazine = 3 } }");
        site.write("o.ozls", "entity o : objective { stats { type = kill count = 9 } }");
        site.write(
            "z.ozls",
            "entity z : skyzone { actions { on_tick {\n$n += 1\nset_fog 1 1 1 0.1\nobjective o += 0\n} } }",
        );
        let (world, file) = (site.open(&format!("{FLOOR}{ARENA}")), site.path("a.sav"));
        let mut game = Simulation::new(&world, None);
        let trees = [1, 2, 3, 4].map(|seed| {
            play(&world, &mut game, inputs(&mut Rng::with_seed(seed), 50));
            serde_json::to_value(Save::new("Home", &world, &game)).unwrap()
        });
        move |random| {
            let mut tree = trees[random.usize(..trees.len())].clone();
            (0..random.usize(1..4)).for_each(|_| tamper(random, &mut tree["state"]));
            let body =
                if random.u8(..8) == 0 { damaged(random, tree.to_string()) } else { tree.to_string().into_bytes() };
            let header = format!("ozone-save 1 {:08x}\n", crc32fast::hash(&body));
            fs::write(&file, shown([header.as_bytes(), &body].concat())).unwrap();
            if let Ok(mut game) = Save::read(&file).and_then(|save| Ok(save.restore(&world)?.simulation)) {
                play(&world, &mut game, inputs(random, 30));
            }
            _ = &site;
        }
    });
}

#[test]
fn a_recording_is_refused_or_replayed() {
    fuzz(200, || {
        let site = site();
        let world = site.open(&format!("{FLOOR}{ARENA}"));
        move |random| {
            let camera = filled(random, "N , N , N , N , N").replace(' ', "");
            let mut text = format!(
                "ozone-recording 1\nworld Home\n{}",
                if random.bool() { format!("start {camera}\n") } else { String::new() }
            );
            for _ in 0..4 {
                let slots = "hotbar:0 hotbar:7 backpack:0 equipment:0 equipment:1";
                let order = match random.u8(..5) {
                    0 => format!("; select {}", random.u8(..)),
                    1 => format!("; swap {} {}", word(random, slots), word(random, slots)),
                    2 => format!("; {} {}", word(random, "use drop"), word(random, slots)),
                    _ => String::new(),
                };
                let axes = filled(random, "N , N , N , N");
                text += &format!(
                    "{} {},{axes},{}{order}\n",
                    word(random, "walk walk fly noclip"),
                    random.u8(..30),
                    random.u8(..)
                );
            }
            let bytes = sometimes_damaged(random, text + "end\n");
            let Ok(Ok(recording)) = text::decode(&bytes).map(|text| Recording::from_text(&text)) else { return };
            assert_eq!(Recording::from_text(&recording.to_text()).as_ref(), Ok(&recording));
            let mut game = Simulation::new(&world, recording.start);
            play(&world, &mut game, recording.into_inputs().take(200));
            assert_saves(&site, &world, &game);
        }
    });
}

#[test]
fn damaged_art_settings_and_frame_tables_are_read_or_refused() {
    fuzz(400, || {
        let (site, bundled) = (site(), |path| ozone_game_data::file(path).unwrap().to_vec());
        let mut files = Vec::from(["png", "jpg", "bmp", "tga"].map(|kind| (kind, art::encoded(kind, 24, 16))));
        files.extend([
            ("glb", bundled("Models/Npc/Walker.glb")),
            ("glb", bundled("Models/door.glb")),
            ("obj", bundled("Models/pine.obj")),
        ]);
        move |random| {
            let (kind, good) = &files[random.usize(..files.len())];
            let name = format!("a.{kind}");
            fs::write(site.path(&name), damaged(random, good)).unwrap();
            fs::write(site.path("pine.mtl"), damaged(random, bundled("Models/pine.mtl"))).unwrap();
            let assets = art::assets(&site);
            assert!(assets.image(&name).asset.pixels().width() > 0 && assets.model(&name).asset.triangle_count() > 0);

            fs::write(site.path("a.ini"), shown(damaged(random, "; é\n[A]\nb = \"c %41\" ; d\ne=1\n[F]\ng\n")))
                .unwrap();
            let (mut settings, _) = Settings::load(&site.path("a.ini"));
            settings.set("A", "b", "new # one");
            settings.save().unwrap();
            _ = fs::remove_file(site.path("a.ini.bak"));
            assert_eq!(Settings::load(&site.path("a.ini")).0.get("A", "b"), Some("new # one".to_owned()));

            let table =
                shown(damaged(random, "# Ozone\n# frames=2\nframe,ms,scope.a,counter.b\n1,2.5,1,3\n2,1,\"0.5\",4\n"));
            if let Ok(table) = FrameTable::from_csv(&table) {
                assert!(table.scopes.iter().chain(&table.counters).all(|column| column.values.len() == table.ms.len()));
                assert!(table.ms.iter().all(|ms| ms.is_finite()));
            }
        }
    });
}
