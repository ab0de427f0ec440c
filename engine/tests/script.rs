//! The `.ozls` parser, through its public face.

use std::{fs, path::Path, sync::Arc};

use glam::vec3;
use ozone_engine::{
    limits,
    problem::{Problem, Severity},
    script::{self, *},
};

const CANNON: &str = r#"// A weapon that uses most of the language.
entity "cannon" : weapon {
    mesh = "cannon #2.glb"   # beside this file
    anim_speed=1.5
    fog_color = ( 0.1,0.2 , 0.3 )
    stats { damage = 12 fire_sound = "GameData/boom.wav" tags = a,b viewmodel_offset = (1, -2, 3) reach = "2.5" }
    variants {
        "lvl2" { mesh_override = big.glb }
    }
    actions {
        on_fire {
            var heat = 0
        again:
            $heat += 1
            if ($heat < 3 && $ammo > 0) {
                play_sound "click.wav"
                goto again
            } else {
                say "too hot } // still text"
            }
        }
        on_weapon_hit { spawn_pawn "Crab" 1 2 3 }
    }
}
"#;

fn parse(text: &str) -> (Option<Definition>, Vec<Problem>) {
    script::parse(&Arc::from(Path::new("test.ozls")), text)
}

fn clean(text: &str) -> Definition {
    let (definition, problems) = parse(text);
    assert_eq!(problems, []);
    definition.unwrap()
}

/// Puts `body` in a hook, from line 2 on.
fn in_hook(body: &str) -> String {
    format!("entity \"e\" : trigger {{ actions {{ on_enter {{\n{body}\n}} }} }}")
}

fn actions_of(definition: &Definition) -> Vec<ScriptAction> {
    definition.hook("on_enter").unwrap().iter().map(|statement| statement.action.clone()).collect()
}

fn actions(body: &str) -> Vec<ScriptAction> {
    actions_of(&clean(&in_hook(body)))
}

/// The branches and messages of a body, without lines or conditions: `if(a|b) c`.
fn shape(body: &[ScriptStatement]) -> String {
    let describe = |statement: &ScriptStatement| match &statement.action {
        ScriptAction::If { then, otherwise, .. } => format!("if({}|{})", shape(then), shape(otherwise)),
        ScriptAction::Say(text) => text.clone(),
        other => format!("{other:?}"),
    };
    body.iter().map(describe).collect::<Vec<_>>().join(" ")
}

fn variable(name: &str) -> Operand {
    Operand::Variable(name.to_owned())
}

#[test]
fn keys_stats_variants_and_hooks_are_read() {
    let cannon = clean(CANNON);
    assert_eq!((cannon.name.as_str(), cannon.kind, cannon.line), ("cannon", DefinitionKind::Weapon, 2));
    assert_eq!(cannon.text("mesh"), Some("cannon #2.glb"));
    assert_eq!(cannon.number("anim_speed"), Some(1.5));
    assert_eq!(cannon.colour("fog_color"), Some(vec3(0.1, 0.2, 0.3)));
    assert_eq!((cannon.stat_number("damage"), cannon.stat_number("reach")), (Some(12.0), Some(2.5)));
    assert_eq!(cannon.stat("tags").unwrap().list().collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!(cannon.stat("viewmodel_offset"), Some(&PropertyValue::Vector(vec3(1.0, -2.0, 3.0))));
    assert_eq!(cannon.variants[0].text("mesh_override"), Some("big.glb"));
    let fire = cannon.event_hook("weapon", "fire").unwrap();
    assert_eq!(fire.iter().map(|statement| statement.line).collect::<Vec<_>>(), [12, 13, 14, 15]);
    assert!(shape(fire).ends_with("|too hot } // still text)"));
    assert_eq!(cannon.event_hook("weapon", "hit").unwrap()[0].line, 22);
}

#[test]
fn every_command_has_its_typed_action() {
    use {Operand::*, ScriptAction::*};
    let text = str::to_owned;
    let take_away = Update::By(Arithmetic::Subtract);
    let cases = [
        ("stop", Stop),
        ("end", Stop),
        ("say \"hi there\"", Say(text("hi there"))),
        ("msg \"\" # nothing", Msg(text(""))),
        ("set_fog 0.1 0.2 .3 4e-3", SetFog { colour: vec3(0.1, 0.2, 0.3), density: 0.004 }),
        ("set_ambient 1 0 0.5", SetAmbient(vec3(1.0, 0.0, 0.5))),
        ("set_skybox \"a\\b.png\"", SetSkybox(text("a\\b.png"))),
        ("restore_fog", RestoreFog),
        ("restore_ambient", RestoreAmbient),
        ("restore_skybox", RestoreSkybox),
        ("play_sound \"a.wav\"", PlaySound(text("a.wav"))),
        ("playerstat mana -= $n", PlayerStat { name: text("mana"), update: take_away, value: variable("n") }),
        ("heal 5", Heal(Integer(5))),
        ("damage 2.5", Damage(Float(2.5))),
        ("wtflag 63 -1", WriteFlag { flag: 63, value: Integer(-1) }),
        ("toggle_flag 0", ToggleFlag(0)),
        ("rtflag 7", ReadFlag(7)),
        ("set_worldflag door 1", SetWorldFlag { name: text("door"), value: Integer(1) }),
        ("get_worldflag door", GetWorldFlag(text("door"))),
        ("spawn_pawn \"Crab\" 1 9 2", SpawnPawn { name: text("Crab"), position: vec3(1.0, 2.0, 9.0) }),
        ("spawn_pickup Kit 1 9 2", SpawnPickup { name: text("Kit"), position: vec3(1.0, 2.0, 9.0), respawn: 30.0 }),
        ("spawn_pickup Kit 0 0 0 5", SpawnPickup { name: text("Kit"), position: vec3(0.0, 0.0, 0.0), respawn: 5.0 }),
        ("teleport -1 9 2", Teleport(vec3(-1.0, 2.0, 9.0))),
        ("change_world \"Cave\"", ChangeWorld(text("Cave"))),
        ("objective crabs -= 1", Objective { id: text("crabs"), update: take_away, value: Integer(1) }),
        ("give_xp 10", GiveXp(Integer(10))),
        ("grant_item \"Key\"", GrantItem { name: text("Key"), count: 1 }),
        ("grant_item \"Key\" 3", GrantItem { name: text("Key"), count: 3 }),
        ("alert_npcs 30", AlertNpcs(30.0)),
        ("apply_area_damage 4 20", AreaDamage { radius: 4.0, damage: 20.0 }),
        ("spawn_projectile 9 8 7", SpawnProjectile { speed: 9.0, damage: 8.0, lifetime: 7.0, count: 1, spread: 0.0 }),
        ("spawn_projectile 9 8 7 6 5", SpawnProjectile { speed: 9., damage: 8., lifetime: 7., count: 6, spread: 5. }),
        ("set_cooldown 0.5", SetCooldown(0.5)),
        ("consume", Consume),
        ("emit_event \"a.b\" 2", EmitEvent { topic: text("a.b"), value: Some(Integer(2)) }),
        ("play_clip \"Wave\"", PlayClip(text("Wave"))),
        ("var n = 3.", Var { name: text("n"), value: Expression::Operand(Float(3.0)) }),
        (
            "$n -= $m / -2",
            Assign {
                name: text("n"),
                update: take_away,
                value: Expression::Binary(variable("m"), Arithmetic::Divide, Integer(-2)),
            },
        ),
    ];
    for (source, action) in cases {
        assert_eq!(actions(source), [action], "{source}");
    }
    assert_eq!(actions("jump end\nend:"), [Goto(text("end")), Label(text("end"))]);
}

#[test]
fn and_binds_tighter_than_or_unless_parentheses_say_otherwise() {
    let condition = |text: &str| match actions(&format!("if {text} {{ }}")).remove(0) {
        ScriptAction::If { condition, .. } => condition,
        other => panic!("{other:?}"),
    };
    let [a, b, c] = [("a", Comparison::LessOrEqual), ("b", Comparison::NotEqual), ("c", Comparison::Greater)]
        .map(|(name, comparison)| move || Condition::Compare(variable(name), comparison, Operand::Integer(-1)));
    assert_eq!(condition("($a<=-1||$b!=-1&&$c>-1)"), Condition::Any(vec![a(), Condition::All(vec![b(), c()])]));
    assert_eq!(
        condition("(($a <= -1 || $b != -1) && $c > -1)"),
        Condition::All(vec![Condition::Any(vec![a(), b()]), c()])
    );
}

#[test]
fn both_forms_of_if_nest_in_each_other() {
    for (source, expected) in [
        ("IF { say a } else { say b }\nsay c", "if(a|b) c"),
        ("IF\n{\nsay a\n}\nelse\n{\nsay b\n}\nsay c", "if(a|b) c"),
        ("IF\nsay a\nelse\nsay b\nendif\nsay c", "if(a|b) c"),
        ("IF\nIF { say a }\nelse\nsay b\nendif", "if(if(a|)|b)"),
        ("IF {\nIF\nsay a\nendif\n} else { say b }", "if(if(a|)|b)"),
        ("IF { say a } else IF { say b } else { say c }", "if(a|if(b|c))"),
        ("IF\nsay a\nelse IF\nsay b\nendif\nsay c", "if(a|if(b|)) c"),
        ("IF\nsay a\nelse\nIF\nsay b\nendif\nsay c\nendif", "if(a|if(b|) c)"),
    ] {
        let definition = clean(&in_hook(&source.replace("IF", "if ($x == 1)")));
        assert_eq!(shape(definition.hook("on_enter").unwrap()), expected, "{source}");
    }
}

#[test]
fn a_bad_statement_is_reported_once_at_its_column_and_its_neighbours_stay() {
    for (bad, column, says) in [
        ("  set_fgo 1 1 1 1", 3, "warning: unknown command `set_fgo` (did you mean `set_fog`?)"),
        ("sya \"x\"", 1, "did you mean `say`?"),
        ("set_fog 1 1 1", 14, "write `set_fog r g b density`"),
        ("set_fog 1 1 1 0,5", 15, "found `0,5`"),
        ("set_fog 1 1 1 nan", 15, "found `nan`"),
        ("set_fog 1 1 1 -1", 15, "cannot be negative"),
        ("heal 4x", 6, "found `4x`"),
        ("heal 99999999999", 6, "32-bit"),
        ("heal n", 6, "did you mean `$n`?"),
        ("say \"é\" more", 9, "found `more`"),
        ("say \"open", 5, "no closing"),
        ("wtflag 64 1", 8, "from 0 to 63"),
        ("teleport 0 1e9 0", 10, "limit of 65536"),
        ("objective a *= 2", 13, "`-=`"),
        ("n = 3", 1, "did you mean `$n`?"),
        ("$n = 1 + 2 + 3", 12, "end of the statement"),
        ("goto nowhere", 6, "no label `nowhere`"),
        ("endif", 1, "belongs to no `if`"),
        ("if ($a = 1) { say x } else { say y }", 8, "`==`"),
        ("if $a == 1\nsay x\nendif", 4, "parentheses"),
        ("while ($a < 1) {\nsay \"}\"\n}", 1, "unknown command `while`"),
    ] {
        let (definition, problems) = parse(&in_hook(&format!("say before\n{bad}\nsay after")));
        assert_eq!(shape(definition.unwrap().hook("on_enter").unwrap()), "before after", "{bad}");
        let [problem] = problems.as_slice() else { panic!("{bad}: {problems:#?}") };
        assert_eq!((problem.line, problem.column()), (3, column), "{problem}");
        assert!(problem.to_string().contains(says), "{problem}");
    }
}

#[test]
fn a_bad_item_loses_only_itself() {
    for (bad, says) in [
        ("fog_colour = (1, 1, 1)", "did you mean `fog_color`?"),
        ("fog_color = (1, 1)", "three numbers"),
        ("fog_color = 0.5", "three numbers"),
        ("fog_density = 0,5", "with a point"),
        ("stats { damage = 1,5 }", "with a point"),
        ("stat {\ndamage = 1\n}", "did you mean `stats`?"),
        ("mesh", "expected `=`"),
    ] {
        let (definition, problems) = parse(&format!("entity \"e\" : light {{\n{bad}\nicon = i.png\n}}"));
        let definition = definition.unwrap();
        assert_eq!((definition.keys.len(), definition.stats.len(), definition.text("icon")), (1, 0, Some("i.png")));
        assert_eq!(problems.len(), 1, "{problems:#?}");
        assert!(problems[0].line == 2 && problems[0].to_string().contains(says), "{}", problems[0]);
    }
}

#[test]
fn likely_mistakes_warn_and_are_kept() {
    for (text, rule) in [
        (in_hook("if ($a) { stop }"), "script-bare-condition"),
        (in_hook("set_ambient 255 128 0"), "script-colour-range"),
        (in_hook("stop") + "\nentity \"second\" : pawn { }", "script-trailing-text"),
        (in_hook("say old }\non_enter { stop"), "script-repeated"),
        (in_hook("stop }\non_exti { stop"), "script-unknown-hook"),
    ] {
        let (definition, problems) = parse(&text);
        let found: Vec<_> = problems.iter().map(|problem| (problem.fault.severity, problem.fault.rule)).collect();
        assert_eq!(found, [(Severity::Warning, rule)]);
        assert!(matches!(actions_of(&definition.unwrap())[..], [ref only] if !matches!(only, ScriptAction::Say(_))));
    }
}

#[test]
fn a_bad_entity_line_gives_no_definition() {
    for (text, says) in [("", "expected `entity"), ("entity \"e\" : skyzon {}", "`skyzone`?"), ("entity e pawn", "`:`")]
    {
        let (definition, problems) = parse(text);
        assert_eq!(definition, None);
        assert!(problems[0].to_string().contains(says), "{}", problems[0]);
    }
}

#[test]
fn a_cut_off_file_keeps_what_it_has_and_names_the_open_brace() {
    let (definition, problems) = parse("entity \"e\" : trigger {\nactions {\non_enter {\nsay kept\n");
    assert_eq!(actions_of(&definition.unwrap()), [ScriptAction::Say("kept".to_owned())]);
    let messages: Vec<_> = problems.iter().map(Problem::to_string).collect();
    assert_eq!(messages, ["test.ozls:3:10: error: the file ends before this `{` is closed"]);
}

#[test]
fn how_an_editor_saves_the_file_changes_nothing() {
    for saved in [
        format!("\u{feff}{CANNON}"),
        CANNON.replace('\n', "\r\n"),
        CANNON.replace('\n', "  \n"),
        CANNON.replace("    ", "\t").replace(" = ", "\t=\t"),
        CANNON.trim_end().to_owned(),
    ] {
        assert_eq!(clean(&saved), clean(CANNON));
    }
}

#[test]
fn nesting_is_allowed_up_to_the_limit_and_refused_past_it() {
    let nestings: [fn(usize) -> String; 4] = [
        |depth| "if (1 < 2) {\n".repeat(depth) + &"}\n".repeat(depth),
        |depth| "if (1 < 2)\n".repeat(depth) + &"endif\n".repeat(depth),
        |depth| "if (1 < 2) { } else ".repeat(depth) + "{ }",
        |depth| format!("if {}1 < 2{} {{ }}", "(".repeat(depth), ")".repeat(depth)),
    ];
    for nested in nestings {
        assert_eq!(actions(&nested(limits::SCRIPT_NESTING)).len(), 1);
        for depth in [limits::SCRIPT_NESTING + 1, 40_000] {
            let (definition, problems) = parse(&in_hook(&nested(depth)));
            assert_eq!((definition, problems.len()), (None, 1));
            assert!(problems[0].fault.message.contains("limit of 64"), "{}", problems[0]);
        }
    }
}

#[test]
fn huge_and_hopeless_files_are_refused_by_name_of_the_limit() {
    for (body, says) in [("stop\n".repeat(300_000), "limit of 1 MiB"), ("what\n".repeat(5000), "limit of 200")] {
        let (definition, problems) = parse(&in_hook(&body));
        assert_eq!(definition, None);
        assert!(problems.last().unwrap().fault.message.contains(says));
    }
}

#[test]
fn references_list_every_path_and_name_with_its_line() {
    use ReferenceKind::*;
    let listed = |text: &str| -> Vec<_> {
        clean(text).references().iter().map(|found| (found.line, found.kind, found.target.to_owned())).collect()
    };
    let owned = |(line, kind, target): (usize, ReferenceKind, &str)| (line, kind, target.to_owned());
    let in_cannon = [
        (3, Mesh, "cannon #2.glb"),
        (6, Sound, "GameData/boom.wav"),
        (8, Mesh, "big.glb"),
        (16, Sound, "click.wav"),
        (22, Pawn, "Crab"),
    ];
    assert_eq!(listed(CANNON), in_cannon.map(owned));
    assert_eq!(
        listed("entity \"m\" : mission { stats { world = Cave objectives = a,b next = \"\" mode = solo } }"),
        [(1, World, "Cave"), (1, Objective, "a"), (1, Objective, "b")].map(owned)
    );
    assert_eq!(listed("entity \"o\" : objective { stats { type = collect target = Key } }"), [owned((1, Item, "Key"))]);
    assert_eq!(listed("entity \"o\" : objective { stats { target = * } }"), []);
}

#[test]
fn mutated_scripts_never_panic_and_their_problems_point_into_the_text() {
    let pieces =
        ["{", "}", "\"", "(", ")", "\n", "\r", "$", "é", "\u{a0}", "#", "=", "else", "endif", "if (", ":", "-"];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..5000 {
        let mut characters: Vec<char> = CANNON.chars().collect();
        for _ in 0..random.usize(1..8) {
            let start = random.usize(..=characters.len());
            let end = characters.len().min(start + random.usize(..12));
            characters.splice(start..end, random.choice(pieces).unwrap().chars());
        }
        let text: String = characters.into_iter().collect();
        let (definition, problems) = parse(&text);
        assert!(definition.is_some() || !problems.is_empty(), "{text}");
        for problem in problems {
            assert_eq!(text.lines().nth(problem.line - 1), Some(problem.source.as_str()));
            assert!(problem.source.get(problem.fault.span.clone()).is_some(), "{problem}");
        }
    }
}

#[test]
fn real_scripts_have_no_problems() {
    let Ok(worlds) = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/upstream/GameData/Worlds"))
    else {
        return println!("skipped: the real worlds are not at ../shared");
    };
    let files = worlds.flat_map(|world| fs::read_dir(world.unwrap().path()).unwrap()).map(|file| file.unwrap().path());
    let scripts: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "ozls")).collect();
    assert!(!scripts.is_empty());
    for path in scripts {
        assert!(clean(&fs::read_to_string(&path).unwrap()).hook("on_enter").is_some(), "{}", path.display());
    }
}
