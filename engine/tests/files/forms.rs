//! Each ordinary form of a file means the same as the clean one, and each doubtful one is named.

#[path = "../inputs/forms.rs"]
mod samples;

use ozone_engine::{
    diagnostics::FrameTable,
    document::Document,
    script::{Definition, ScriptStatement},
    settings::Settings,
    sim::{Recording, Save},
    text,
    world::{World, WorldSource},
};

use self::samples::{CLEAN, as_saved};
use crate::{
    FLOOR, assert_says, findings,
    site::{Site, mark},
    stand,
};

fn utf_16(text: &str) -> [Vec<u8>; 3] {
    let units = |mark: &str, order: fn(u16) -> [u8; 2]| {
        mark.encode_utf16().chain(text.encode_utf16()).flat_map(order).collect()
    };
    [units("\u{feff}", u16::to_le_bytes), units("\u{feff}", u16::to_be_bytes), units("", u16::to_le_bytes)]
}

fn open(site: &Site, bytes: &[u8]) -> Result<World, String> {
    let file = site.write("Worlds/Home/World.ozone", bytes).path("Worlds/Home/World.ozone");
    WorldSource::File(file).open().map_err(|error| error.to_string())
}

/// What is drawn and what a second of play comes to.
fn meaning(world: &World) -> String {
    let mut meaning =
        format!("{:?}\n{:?}\n", world.entity_lists().lights, stand(world, 60).0.npcs().next().unwrap().placement);
    meaning += &format!("{:?} {:?}\n", world.entity_lists().start, world.entity_lists().zones[0].bounds);
    for face in world.brushes().filter(|brush| brush.is_drawn()).flat_map(|brush| world.drawn(brush).faces()) {
        let (material, points) = (world.material(face), &face.polygon.points);
        let pixels = material.image.as_ref().map(|image| crc32fast::hash(image.pixels()));
        meaning += &format!("{points:?} {:?} {:?} {pixels:?}\n", world.mapping(face).uv(points[0]), material.flags);
    }
    meaning
}

#[test]
fn each_form_of_a_world_is_the_same_world_and_is_saved_as_it_came() {
    let site = Site::new();
    let clean = meaning(&site.open(CLEAN));
    for (name, bytes) in samples::worlds() {
        let world = open(&site, &bytes).unwrap();
        assert_eq!(world.problems(), [], "{name}");
        assert!(meaning(&world) == clean, "{name}");
        assert_eq!(world.document().to_bytes(), bytes, "{name}");
    }
}

#[test]
fn files_are_found_by_the_names_that_people_give_them() {
    let site = Site::new();
    let names = [
        ("Tex/wall#2.png", "Tex/wall#2.png"),
        ("Old Tex/my wall #3.png", "\"Old Tex\\my wall #3.png\""),
        ("Tex/Стена.png", "tex/СТЕНА.PNG"),
        ("Tex/壁.png", "Tex/壁.png"),
        ("Tex/cafe\u{301}.png", "Tex/caf\u{e9}.png"),
        ("Tex/\u{c9}t\u{e9}.png", "Tex/e\u{301}te\u{301}.png"),
        ("Tex/a=b (1).png", "\"Tex/a=b (1).png\""),
    ];
    for (number, (file, written)) in (1..).zip(names) {
        let world = site.image(file, number).open(&format!("box 0 0 0 tex={written} # {number}"));
        let face = &world.drawn(world.brushes().next().unwrap()).faces()[0];
        assert_eq!((world.problems(), mark(world.material(face).image.as_ref())), (vec![], Some(number)), "{written}");
    }
    site.write("Worlds/Île 2/world.OZONE", FLOOR);
    let expected = WorldSource::File(site.path("Worlds/Île 2/world.OZONE"));
    for name in [site.path("Worlds/Île 2"), "Île 2".into()] {
        assert_eq!(WorldSource::find(&name, Some(&site.path(""))).unwrap(), expected);
    }
    assert_eq!(WorldSource::in_root("île 2", site.open("").assets().root()), Some(expected));
}

#[test]
fn a_doubtful_line_of_a_world_is_named_with_its_cause() {
    for (line, cause) in [
        ("box 0 0 0 1,5", "did you mean `1.5`?"),
        ("box 0 0 0 1,000.5", "not `1,000.5`"),
        ("box \u{2212}3 0 0", "did you mean `-3`?"),
        ("box 0, 0, 0", "did you mean `0`?"),
        ("box 0 0 0 2.5f", "not `2.5f`"),
        ("box 0 0 0 flags=0x100", "not `0x100`"),
        ("box 0 0 0 alpha=0,5", "did you mean `0.5`?"),
        ("box 0 0 0 rot = 45", "not `rot`"),
        ("box 0 0 0 tex=my wall.png", "no use for `wall.png`"),
        ("box 0 0 0 tex=\u{201c}a.png\u{201d}", "is not in the data root"),
        ("box 0 0 0 // a crate", "a comment starts with #"),
        ("// a crate", "a comment starts with #"),
        ("; a crate", "a comment starts with #"),
        ("box 0 0 0 2#wide", "not `2#wide`"),
    ] {
        assert_says(&Vec::from_iter(World::from_text(line).unwrap().problems().iter().map(ToString::to_string)), cause);
    }
}

#[test]
fn every_reader_names_utf_16_and_binary_files_as_such() {
    let package = b"PACK\x01\0\0\0\x10\0\0\0World.ozone\0box 0 0 0\n".to_vec();
    let files = utf_16("box 0 0 0\n").map(|bytes| (bytes, "it is UTF-16 text; save it as UTF-8"));
    for (bytes, cause) in files.into_iter().chain([(package, "binary package")]) {
        let site = Site::new();
        for name in ["Worlds/Home/a.ozls", "PawnDefs/b.cfg", "c.obj", "d.ini"] {
            site.write(name, &bytes);
        }
        let found = findings(&site.open("Mesh.Static c.obj 0 0 0 0"));
        for file in ["a.ozls", "b.cfg", "c.obj"] {
            assert_says(&Vec::from_iter(found.iter().filter(|finding| finding.contains(file))), cause);
        }
        assert_says(&[open(&site, &bytes).err().unwrap()], cause);
        assert_says(&Settings::load(&site.path("d.ini")).1, cause);
        assert_says(&[Save::read(&site.path("d.ini")).unwrap_err().to_string()], cause);
        assert_says(&[FrameTable::from_csv(&bytes).unwrap_err().to_string()], cause);
        assert!(Document::from_bytes(&bytes).is_err());
    }
}

/// All that a definition says, without its line numbers.
fn gist(definition: &Definition) -> String {
    let entries =
        definition.keys.iter().chain(&definition.stats).map(|entry| format!("{} {:?}", entry.key, entry.value));
    let mut lines = Vec::from_iter(entries.chain([format!("{} {}", definition.name, definition.kind)]));
    for hook in &definition.hooks {
        lines.push(hook.name.clone());
        ScriptStatement::walk(&hook.body, &mut |statement| {
            lines.extend(format!("{:?}", statement.action).split(", then").next().map(str::to_owned));
        });
    }
    lines.join("\n")
}

fn typed<const N: usize>(clean: &str, others: [(&'static str, String); N]) -> Vec<(&'static str, Vec<u8>)> {
    as_saved(clean).into_iter().chain(others.map(|(name, text)| (name, text.into_bytes()))).collect()
}

#[test]
fn each_form_of_a_script_is_the_same_script() {
    const SCRIPT: &str = "// Zoë's\nentity \"1\" : weapon {\nfog_density = 0.000001\nstats {\ndamage = 3\n}\nactions {\n\
        on_fire {\nif ($1 < 0.5)\nsay \"é#2\"\nelse\nplayerstat health += 3\nendif\nstop\n}\n}\n}\n";
    let read_cleanly = |name: &str, bytes: &[u8]| {
        let site = Site::new();
        let world = site.write("a.OZLS", bytes).open("");
        assert_eq!(world.problems(), [], "{name}");
        gist(world.assets().scripts().get("1").unwrap())
    };
    let others = [
        ("tabs", SCRIPT.replace(' ', "\t")),
        ("upper case", SCRIPT.to_ascii_uppercase()),
        ("comments", SCRIPT.replace('\n', " # note {\n  // more }\n")),
        ("braces below", SCRIPT.replace(" {", "\n{")),
        ("no spaces", SCRIPT.replace(" = ", "=").replace(" < ", "<").replace(" : ", ":")),
        ("numbers", SCRIPT.replace("0.000001", "1E-6").replace("0.5", ".5").replace(" 3", " +3")),
    ];
    let clean = read_cleanly("clean", SCRIPT.as_bytes());
    assert!(clean.contains("é#2"));
    for (name, bytes) in typed(SCRIPT, others) {
        assert_eq!(read_cleanly(name, &bytes), clean, "{name}");
    }
    for value in ["1,5", "0.5f", "10;", "50%", "\u{2212}3"] {
        let site = Site::new();
        site.write("Worlds/Home/a.ozls", SCRIPT.replace("damage = 3", &format!("damage = {value}")));
        assert_says(&findings(&site.open(FLOOR)), &format!("`{value}`"));
    }
}

#[test]
fn each_form_of_an_npcs_file_is_the_same_npc() {
    const PAWN: &str = "; speed=9\nname=Zoë\nmodel_path=Old Art/a #2.glb\nspeed=0.5\n";
    let read = |name: &str, bytes: &[u8]| {
        let site = Site::new();
        let world = site.write("PawnDefs/a.cfg", bytes).open(FLOOR);
        assert_eq!(world.problems(), [], "{name}");
        assert_says(&findings(&world), "`Old Art/a #2.glb` is not in the data root");
        gist(world.assets().scripts().pawn_file("zoë").expect(name))
    };
    let others = [
        ("spaces", PAWN.replace('=', " =\t")),
        ("upper case", PAWN.replace("model_path", "MODEL_PATH").replace("name", "Name")),
        ("quotes", PAWN.replace('=', "=\"").replace('\n', "\" ; a=\"b\"\n")),
        ("comments", PAWN.replace('\n', "  # note\n // more\n")),
        ("tight comments", PAWN.replace('\n', ";note\n")),
        ("a section", format!("[Pawn]\n{}", PAWN.replace("0.5", "+.5"))),
    ];
    let clean = read("clean", PAWN.as_bytes());
    for (name, bytes) in typed(PAWN, others) {
        assert_eq!(read(name, &bytes), clean, "{name}");
    }
    let site = Site::new();
    assert_says(&findings(&site.write("PawnDefs/a.cfg", "speed=1,5").open(FLOOR)), "like 12 or 1.5, not `1,5`");
}

#[test]
fn each_form_of_a_settings_file_has_the_same_settings() {
    const INI: &str = "; mine\n[Video]\nfov=0.5\nname=Zoë #2\n";
    let others = [
        ("spaces", INI.replace('=', " = ").replace("Video", " Video ")),
        ("upper case", INI.replace("Video", "VIDEO").replace("fov", "FOV")),
        ("comments", INI.replace('\n', " ; note\n")),
        ("quotes", INI.replace("0.5", "\"5E-1\"")),
    ];
    for (name, bytes) in typed(INI, others) {
        let site = Site::new();
        // The second time, as it was saved.
        site.write("a.ini", bytes);
        for _ in 0..2 {
            let (settings, warnings) = Settings::load(&site.path("a.ini"));
            let values = (settings.number("Video", "fov", 0.0, 0.0..=1.0), settings.get("Video", "name"));
            assert_eq!((warnings, values), (vec![], (0.5, Some("Zoë #2".to_owned()))), "{name}");
            settings.save().unwrap();
        }
    }
}

#[test]
fn saves_and_recordings_survive_being_copied_between_systems() {
    const RECORDING: &str = "ozone-recording 1\nworld Café\nchecksum 00000001\nwalk 2,0,1,90,0,5; next\nend\n";
    for (name, bytes) in as_saved(RECORDING) {
        assert_eq!(Recording::from_text(&text::decode(&bytes).unwrap()).unwrap().to_text(), RECORDING, "{name}");
    }
    for (from, to, cause) in
        [(",5;", ",1.5;", "unknown button"), (",5;", ",-1;", "unknown button"), ("end", "end\nend", "after `end`")]
    {
        assert_says(&[Recording::from_text(&RECORDING.replace(from, to)).unwrap_err().cause], cause);
    }

    let (site, file) = (Site::new(), "a.sav");
    let world = site.open(CLEAN);
    Save::new("Café", &world, &stand(&world, 5).0).write(&site.path(file)).unwrap();
    let save = Save::read(&site.path(file)).unwrap();
    assert_eq!(save.world, "Café");
    for (name, bytes) in as_saved(&std::fs::read_to_string(site.path(file)).unwrap()) {
        assert_eq!(
            Save::read(&site.write(file, bytes).path(file)).map_err(|e| e.to_string()),
            Ok(save.clone()),
            "{name}"
        );
    }
}

#[test]
fn each_form_of_a_frame_table_has_the_same_frames() {
    const TABLE: &str = "# Ozone\n# world=Café\nframe,ms,counter.draws\n1,2.5000,1024\n2,16.2500,7\n";
    let continental = TABLE.replace(',', ";").replace("2.5", "2,5").replace("16.", "16,");
    let others = [
        ("semicolons", TABLE.replace(',', ";")),
        ("tabs", TABLE.replace(',', "\t")),
        ("decimal commas", continental.clone()),
        ("a separator line", format!("sep=;\n{continental}")),
        ("a title", format!("Monday's run,,\n,,\n{TABLE}")),
        ("quotes", TABLE.replace("frame,ms", "\"Frame\",\"MS\"")),
        ("exponents", TABLE.replace("1024", "1.024E+03")),
    ];
    let clean = FrameTable::from_csv(TABLE.as_bytes()).unwrap();
    assert_eq!((clean.ms.as_slice(), clean.get("world")), (&[2.5, 16.25][..], Some("Café")));
    for (name, bytes) in typed(TABLE, others) {
        assert_eq!(FrameTable::from_csv(&bytes).map_err(|error| error.to_string()).as_ref(), Ok(&clean), "{name}");
    }
    for (doubtful, cause) in [
        (continental.replace("1024", "1.024"), "line 4: `counter.draws` is `1.024`, but this table has `,`"),
        (TABLE.replace("1024", "\"1,024\""), "line 4: `counter.draws` is `1,024`, but this table has `.`"),
        (TABLE.replace("2.5", "2,5"), "line 4: the row has 4 values"),
        (format!("0,9.5,1\n{TABLE}"), "line 1: this is not a frame table"),
    ] {
        assert_says(&[FrameTable::from_csv(doubtful.as_bytes()).unwrap_err().to_string()], cause);
    }
}
