use glam::dvec3;
use ozone_engine::document::{ArgId, FaceRef, Kind, Op, Schema, Side, Value, parse_line};

use crate::{inputs::EVERY_STATEMENT, read};

/// What each line of `EVERY_STATEMENT` calls its values. Those that may be left out show their defaults.
const PLACES: [&str; 38] = [
    "x y z w=2 h=2 d=2 rot=0 slot=0",
    "x y z rTop=1 rBot=1 h=2 slices=16 rot=0 slot=0",
    "x y z r=1 segments=16",
    "x y z w=2 d=2 h=2 slot=0",
    "x y z nx=0 ny=1 nz=0 dist=0",
    "",
    "texture x=0 y=0 z=0 size=512 scale=1",
    "image texture x y z scale sizeX height sizeY=100",
    "edits column row",
    "x y z yaw=0",
    "type x y z respawn=30",
    "type x y z yaw=0",
    "x y z r g b intensity radius=0 effect=0 flare=0 corona=0",
    "x y z tx ty tz r g b intensity radius inner outer=0 effect=0 flare=0 corona=0",
    "x y z r g b intensity=0 flare=0 corona=0",
    "type x1 y1 z1 x2 y2 z2 intensity=1 fogR=178 fogG=178 fogB=204 fogDensity=0.005 fogStart=10 fogEnd=100 \
     ambR=255 ambG=255 ambB=255 ambIntensity=0.1 reverbMix=0 reverbDecay=0",
    "world x1 y1 z1 x2 y2 z2 sx=0 sy=0 sz=0 bidir=0",
    "def x1 y1 z1 x2 y2 z2",
    "path x y z yaw scale=1",
    "path x y z yaw scale=1",
    "type x y z rate=20 life=1 speed=2 spread=12 sizeStart=0.4 sizeEnd=0 r=255 g=180 b=80 rEnd=60 gEnd=20 bEnd=10 \
     gravity=0 radius=0 dirX=0 dirY=1 dirZ=0 yaw=0",
    "name x y z radius=1",
    "x1 y1 z1 x2 y2 z2 dx dy dz strength freq=1",
    "kind x y z",
    "path x y z yaw",
    "id x y z",
    "name x y z",
    "name x y z",
    "dest x1 y1 z1 x2 y2 z2",
    "name x y z yaw=0",
    "x1 y1 z1 x2 y2 z2 vx vy vz",
    "x1 y1 z1 x2 y2 z2 damage=5",
    "x y z dx dy dz",
    "prefab",
    "",
    "prefab x y z yaw=0",
    "mode=0 maxPlayers=0 respawn=0 timeLimitOn=0 minutes=0 scoreLimit=0 friendlyFire=0 skyCap=\"\" skySide=\"\"",
    "type=none density=0 speed=0 r=0 g=0 b=0 windX=0 windY=0",
];

fn line_of(kind: Kind) -> &'static str {
    EVERY_STATEMENT[kind as usize]
}

fn arg_named(name: &str) -> ArgId {
    *ArgId::ALL.iter().find(|id| id.name() == name).unwrap()
}

#[test]
fn every_argument_id_has_a_name_of_its_own_and_a_statement_that_takes_it() {
    for id in ArgId::ALL {
        assert_eq!(arg_named(id.name()), *id);
        assert!(Schema::ALL.iter().any(|schema| schema.arg(*id).is_some()), "{id}");
    }
}

fn shown(line: &str, name: &str) -> String {
    read(line).value(arg_named(name)).unwrap().to_string()
}

#[test]
fn every_statement_takes_its_values_in_order_and_has_its_defaults() {
    assert_eq!(Schema::ALL.len(), EVERY_STATEMENT.len());
    for (schema, places) in Schema::ALL.iter().zip(PLACES) {
        assert_eq!(read(line_of(schema.kind)).kind(), schema.kind);
        assert_eq!(schema.kind.schema().keyword, schema.keyword);
        let mut tokens: Vec<&str> = line_of(schema.kind).split(' ').collect();
        for place in places.split_whitespace().rev() {
            let (name, default) = place.split_once('=').map_or((place, None), |(name, value)| (name, Some(value)));
            assert_eq!(shown(line_of(schema.kind), name), tokens.pop().unwrap(), "{} {name}", schema.keyword);
            let shorter = tokens.join(" ");
            match default {
                Some(default) => assert_eq!(shown(&shorter, name), default, "{} {name}", schema.keyword),
                None => assert_eq!(parse_line(&shorter).faults[0].rule, "missing-value", "{shorter}"),
            }
        }
    }
}

#[test]
fn every_key_is_read() {
    let keys = [
        (Kind::Box, "flags=3 tex=a.png texPath=b.png texSlot=2 uvScaleU=3 uvScaleV=4 uvOffsetU=5 uvOffsetV=6 panU=7"),
        (Kind::Box, "panV=8 alpha=0.5 cutoff=0.25 glow=(1,2,3) glowScale=9 material=m uv=world pitch=10 roll=11"),
        (Kind::Hull, "rot=5 pitch=10 roll=11 tex=a.png"),
        (Kind::Skybox, "scale=9 panU=1 panV=2 topTex=a.png"),
        (Kind::PointLight, "effect=2 flare=0 corona=0 name=n"),
        (Kind::SpotLight, "effect=2 flare=0 corona=0 name=n"),
        (Kind::DirectionalLight, "effect=2 flare=0 corona=0 name=n"),
        (Kind::Zone, "name=n applyFog=0 applyAmbient=0 gravity=-1 jump=2 terminal=3 water_gravity=4 water_drag=0.5"),
        (Kind::Zone, "swim_up=6 ladder_speed=7 fly_mult=8 gravity_vector=(0,1,0)"),
        (Kind::Trigger, "team=2 once=1"),
        (Kind::StaticMesh, "scale=9 tex=a.png material=m anim=a animfile=b.glb speed=2 wind=1 pitch=3 roll=4"),
        (Kind::ParticleEmitter, "rate=-1 life=-2 speed=-3 spread=-4 sizeStart=-5 sizeEnd=-6 r=-7 g=-8 b=-9 rEnd=-10"),
        (Kind::ParticleEmitter, "gEnd=-1 bEnd=-2 gravity=-3 radius=-4 dirX=-5 dirY=-6 dirZ=-7 yaw=-8 tex=a.png"),
        (Kind::PathNode, "radius=9 next=a,b loop=1"),
        (Kind::Door, "key=red anim=open locked=1"),
        (Kind::LevelInfo, "gametype=coop"),
    ];
    for (kind, keys) in keys {
        let line = format!("{} {keys}", line_of(kind));
        for (name, value) in keys.split(' ').filter_map(|key| key.split_once('=')) {
            assert_eq!(shown(&line, name), value, "{line}");
        }
    }
}

#[test]
fn aliases_mean_their_key_on_a_brush_and_on_a_face() {
    let aliases = "surfTex:tex surfTexSlot:texSlot texScaleU:uvScaleU texScaleV:uvScaleV texOffsetU:uvOffsetU \
                   texOffsetV:uvOffsetV surfAlpha:alpha surfCutoff:cutoff surfGlow:glow surfGlowScale:glowScale \
                   surfMaterial:material";
    for (alias, name) in aliases.split(' ').filter_map(|pair| pair.split_once(':')) {
        let value = if name == "glow" { "(1,2,3)" } else { "7" };
        let line = format!("box 0 0 0 {alias}={value} facenx_{alias}={value}");
        for face in [None, Some(FaceRef::Side(Side::Nx))] {
            assert_eq!(read(&line).field_of(face, arg_named(name)).unwrap().value.to_string(), value);
        }
    }
}

#[test]
fn faces_have_names_signs_and_directions() {
    let face = |name: &str| read(&format!("box 0 0 0 face{name}_alpha=0")).fields[3].face.unwrap();
    let names = [("px", "+x"), ("NX", "-X"), ("py", "+y"), ("ny", "-y"), ("pz", "+Z"), ("nz", "-z")];
    for (side, (name, sign)) in Side::ALL.into_iter().zip(names) {
        assert_eq!([face(name), face(sign)], [FaceRef::Side(side); 2]);
    }
    assert_eq!(face("(1,-2,0.5)"), FaceRef::Toward(dvec3(1.0, -2.0, 0.5)));
}

#[test]
fn a_normal_belongs_to_its_largest_component_and_ties_go_to_x_then_up() {
    let normals = [dvec3(1.0, 1.0, 1.0), dvec3(-1.0, 0.0, 1.0), dvec3(0.0, 1.0, -1.0), dvec3(0.5, -0.8, 0.1)];
    assert_eq!(normals.map(Side::facing), [Side::Px, Side::Nx, Side::Ny, Side::Nz]);
}

#[test]
fn prefixes_apply_to_brushes_only() {
    let lines = ["box 0 0 0", "add box 0 0 0", "sub box 0 0 0", "deresc box 0 0 0", "intersect box 0 0 0"];
    assert_eq!(lines.map(|line| read(line).op), [Op::Add, Op::Add, Op::Sub, Op::Sub, Op::Intersect]);
    assert_eq!(read("sub playerstart 0 0 0").op, Op::Add);
}

#[test]
fn letter_case_and_spacing_do_not_matter() {
    assert_eq!(shown("\tSUB  Box 0\t0 0 TEXSCALEU=3 ", "uvScaleU"), "3");
    assert_eq!(read("LIGHT Point 0 0 0 1 1 1 1").kind(), Kind::PointLight);
    assert_eq!(read("zone WATER 0 0 0 1 1 1").text(ArgId::Type), "WATER");
}

#[test]
fn blank_lines_comments_and_headers_are_no_statements() {
    for line in ["", " \t", "# box 0 0 0", "  # indented \"", "OZONE 1.0", "brushes 12"] {
        let parsed = parse_line(line);
        assert!(parsed.statement.is_none() && parsed.faults.is_empty(), "{line}");
    }
}

#[test]
fn a_hash_opens_a_comment_only_at_the_start_of_a_token() {
    let statement = read("box 0 0 0 tex=blue_1#.png # 9 9 9 flags=4");
    assert_eq!(
        (statement.text(ArgId::Tex), statement.number(ArgId::W), statement.number(ArgId::Flags)),
        ("blue_1#.png", 2.0, 0.0)
    );
    assert_eq!(read("levelinfo 0 0 0 0 0 0 0 # no sky").text(ArgId::SkyCap), "");
    assert_eq!(read("box 0 0 0 tex=\"old # brick.png\"").text(ArgId::Tex), "old # brick.png");
}

#[test]
fn an_unclosed_vector_does_not_reach_into_the_comment() {
    let parsed = parse_line("box 0 0 0 glow=(1,1,1 # bright (very)");
    assert_eq!(parsed.statement.unwrap().span, 0..21);
}

#[test]
fn keys_may_stand_among_the_numbers_and_the_last_one_wins() {
    let statement = read("box alpha=0.1 1 2 rot=40 3 4 alpha=0.2 5 6 7");
    assert_eq!(statement.triple([ArgId::W, ArgId::H, ArgId::D]), dvec3(4.0, 5.0, 6.0));
    assert_eq!((statement.number(ArgId::Alpha), statement.number(ArgId::Rot)), (0.2, 40.0));
}

#[test]
fn values_take_each_of_their_spellings() {
    for (keys, name, value) in [
        ("glow=1,0.5,0", "glow", Value::Vector(dvec3(1.0, 0.5, 0.0))),
        ("glow=( 1, 0.5, 0 )", "glow", Value::Vector(dvec3(1.0, 0.5, 0.0))),
        ("pan=2", "pan", Value::Vector(dvec3(2.0, 0.0, 0.0))),
        ("pan=2,3", "pan", Value::Vector(dvec3(2.0, 3.0, 0.0))),
        ("flags=-2147483648", "flags", Value::Number(2_147_483_648.0)),
        ("flags=268435457", "flags", Value::Number(268_435_457.0)),
        ("texSlot=2.9", "texSlot", Value::Number(2.0)),
        ("alpha=+.5e0", "alpha", Value::Number(0.5)),
        ("tex=", "tex", Value::Text("")),
    ] {
        assert_eq!(read(&format!("box 0 0 0 {keys}")).value(arg_named(name)), Some(value), "{keys}");
    }
}

#[test]
fn switches_can_be_bare_or_words() {
    assert!(read("trigger a 0 0 0 1 1 1 once").is_on(ArgId::Once));
    assert!(read("PathNode a 0 0 0 loop 3").is_on(ArgId::Loop));
    assert!(read("portal a 0 0 0 1 1 1 bidir").is_on(ArgId::Bidir));
    assert!(read("portal a 0 0 0 1 1 1 2 2 2 true").is_on(ArgId::Bidir));
    assert!(!read("Mesh.Static a.glb 0 0 0 0 wind=0").is_on(ArgId::Wind));
    assert_eq!(read("levelinfo 0 8 5 false 10 50 false cap.png").text(ArgId::SkyCap), "cap.png");
}
