//! Maps as other tools save them, and broken ones.

use fastrand::Rng;
use ozone_engine::{
    quake::{self, Remark},
    world::WorldSource,
};
use tempfile::TempDir;

use crate::{
    OpenedMap, forms,
    inputs::{pick, seeds},
    maps::*,
};

const PATCH: &str = "{\npatchDef2\n{\nbase/arch\n( 3 3 0 0 0 )\n(\n( ( 0 0 0 0 0 ) ( 1 0 0 0 0 ) )\n)\n}\n}\n";

fn sample() -> String {
    let valve = cuboid_with([0, 0, 0], [16, 24, 32], "wide [ 0.6 0.8 0.1 3 ] [ 0.2 0.1 -1 0.5 ] 0 0.5 1");
    let brushes = [valve, cuboid([40, 0, 0], [56, 16, 16], "{fence"), cuboid([70, 0, 0], [99, 16, 16], "*water")];
    [
        "// Zoë's map\n".to_owned(),
        level(&(brushes.concat() + PATCH)),
        entity("func_group", &[("_tb_type", "_tb_group"), ("_tb_name", "café"), ("_tb_id", "1")], ""),
        entity("light", &[("origin", "0 0 90"), ("light", "200"), ("_color", "1 0.5 0"), ("_tb_group", "1")], ""),
        entity("item_health", &[("origin", "90 90 9")], ""),
        entity("trigger_once", &[("message", "a // b")], &cuboid([0, 50, 0], [9, 59, 9], "trigger")),
    ]
    .concat()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    let folder = TempDir::new().unwrap();
    quake::import(&write_map(folder.path(), bytes)).err().unwrap().to_string()
}

#[test]
fn a_map_means_the_same_however_it_is_saved_or_typed() {
    let clean = sample();
    let typed = [
        ("tabs", clean.replace(") ", ")\t").replace("\" \"", "\"\t\"")),
        ("tight brackets", clean.replace("( ", "(").replace(" )", ")").replace("[ ", "[").replace(" ]", "]")),
        ("comments", clean.replace('\n', " // } \"\n; {\n")),
        ("exponents", clean.replace("( 0 0 0 )", "( -0 0.000000 6.1e-17 )").replace(" 400 ", " 4E+2 ")),
        ("upper case", clean.replace("stone", "STONE")),
        ("Quake 2's flags", clean.replace(" 1 1\n", " 1 1 0 0 0\n")),
        ("one line for a brush", clean.replace("\n(", " (")),
        ("Ctrl+Z", clean.clone() + "\u{1a}"),
        ("a repeated key", clean.replace("\"light\" \"200\"", "\"light\" \"9\"\n\"light\" \"200\"")),
    ];
    let expected = OpenedMap::new(&clean);
    assert_eq!(expected.world.problems(), []);
    assert_eq!(expected.remarks(Remark::UnreadBlock), [("patchDef2", 1)]);
    for (name, bytes) in forms::as_saved(&clean).into_iter().chain(typed.map(|(name, text)| (name, text.into()))) {
        let map = OpenedMap::new(bytes);
        assert_eq!((map.statements(), &map.summary), (expected.statements(), &expected.summary), "{name}");
        assert!(map.text.contains("group=café\n"), "{name}");
    }
}

#[test]
fn a_backslash_escapes_a_quote_unless_it_ends_a_path() {
    let map = OpenedMap::new(level("") + &entity("note", &[("a", r#"say \"hi\" \"x\""#), ("b", r"C:\maps\")], ""));
    assert!(map.text.contains(r#""a" "say \"hi\" \"x\"" "b" "C:\maps\""#), "{}", map.text);
}

#[test]
fn a_broken_file_gets_its_cause_and_line() {
    let clean = level("");
    for (text, expected) in [
        (clean.replacen("-20", "-2,5", 1), "line 5: expected a number, not `-2,5`"),
        (clean.replacen("-20", "nan", 1), "line 5: expected a number, not `nan`"),
        (clean.replacen(" 1 1\n", " 1\n", 1), "line 5: this face ends too soon"),
        (clean.replace("art.wad\"", "art.wad"), "line 3: a quote is not closed on its line"),
        (clean.replace(" \"art.wad\"", ""), "line 3: this key has no quoted value"),
        (clean.replace("}\n}\n", "}\n"), "line 13: expected a face or the `}` for line 12"),
        (clean.trim_end_matches("}\n").to_owned(), "line 16: the file ends where a key"),
        ("add box 0 0 0\n".into(), "line 1: expected the `{` that opens an entity, not `add`"),
        (String::new(), "line 1: the file has no entity"),
        ("\u{1d}\0\0\0 lumps".into(), "it is a compiled level"),
        (clean.chars().flat_map(|letter| [letter, '\0']).collect(), "it is UTF-16 text"),
    ] {
        let message = refusal(text);
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn a_save_can_name_a_map_but_not_a_link_to_another_kind_of_file() {
    let folder = TempDir::new().unwrap();
    let file = write_map(folder.path(), level(""));
    assert_eq!(WorldSource::remembered(file.to_str().unwrap(), None).unwrap(), WorldSource::File(file));
    let link = folder.path().join("link.map");
    std::os::unix::fs::symlink(write(folder.path(), "notes.txt", "private"), &link).unwrap();
    assert!(WorldSource::File(link).open().err().unwrap().to_string().ends_with("not a .map file"));
}

fn damaged_map(random: &mut Rng, text: &str) -> Vec<u8> {
    const NUMBERS: [&str; 10] = ["0", "-1", "0.001", "33.3", "255", "1e-300", "1e300", "655000", "9e9", "-1e5"];
    const OTHERS: [&str; 12] = ["", "{", "}", "(", "]", "\"", "\\\"", "//", "\n", "é", "brushDef", "\u{2028}box"];
    let mut words: Vec<&str> = text.split(' ').collect();
    for _ in 0..random.usize(1..12) {
        let at = random.usize(..words.len());
        if words[at].parse::<f64>().is_ok() {
            words[at] = pick(random, &NUMBERS);
        } else if random.usize(..12) == 0 {
            words[at] = pick(random, &OTHERS);
        }
    }
    let mut bytes = words.join(" ").into_bytes();
    if random.usize(..8) == 0 {
        damage(random, &mut bytes, usize::MAX);
    }
    bytes
}

/// Changes some bytes within `reach` of either end, and may cut the file off.
fn damage(random: &mut Rng, bytes: &mut Vec<u8>, reach: usize) {
    for _ in 0..random.usize(1..6) {
        let step = random.usize(..reach.min(bytes.len()));
        let at = if random.bool() { step } else { bytes.len() - 1 - step };
        bytes[at] = pick(&mut random.fork(), &[0, 1, 0x7f, 0xff, random.u8(..)]);
    }
    if random.usize(..6) == 0 {
        bytes.truncate(random.usize(..bytes.len()));
    }
}

#[test]
fn damaged_maps_and_wads_are_refused_or_give_a_well_formed_world() {
    let clean = sample();
    let folder = TempDir::new().unwrap();
    let mut opened = 0;
    for mut random in seeds(400) {
        let file = write_map(folder.path(), damaged_map(&mut random, &clean));
        let mut archive = wad(&ART[..3], random.bool().then(|| palette(1)).as_deref());
        damage(&mut random, &mut archive, 64);
        write(folder.path(), "art.wad", archive);
        if quake::import(&file).is_ok() {
            OpenedMap::at(&file).assert_well_formed();
            opened += 1;
        }
    }
    assert!(opened > 100, "only {opened} cases got past the parser");
}
