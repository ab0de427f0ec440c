//! Settings files as people write them, and as the programs write them back.

use std::{fs, path::PathBuf};

use ozone_engine::settings::Settings;
use tempfile::TempDir;

fn file_with(bytes: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("ozone.ini");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

fn loaded(text: &str) -> Settings {
    let (_folder, path) = file_with(text);
    let (settings, warnings) = Settings::load(&path);
    assert_eq!(warnings, [""; 0]);
    settings
}

#[test]
fn names_match_in_any_case_and_fall_back_to_the_flat_section() {
    let settings = loaded("\u{feff}[settings]\r\nwidth=1\r\nheight=2\r\n[WINDOW] ; mine\r\n\tWidth = 800");
    assert_eq!(settings.get("Window", "width"), Some(800));
    assert_eq!(settings.get("Window", "height"), Some(2));
    assert_eq!(settings.get::<u32>("Window", "depth"), None);
}

#[test]
fn flags_take_every_usual_spelling() {
    for (on, off) in [("1", "0"), ("true", "False"), ("ON", "off"), ("yes", "no")] {
        let settings = loaded(&format!("[S]\na={on}\nb={off}\nc=maybe"));
        assert!(settings.flag("S", "a", false) && !settings.flag("S", "b", true));
        assert!(settings.flag("S", "c", true) && !settings.flag("S", "c", false));
    }
}

#[test]
fn numbers_are_clamped_and_unreadable_ones_give_the_default() {
    let settings = loaded("[S]\nlow=-5\nhigh=1e9\nfine=2.5 ; why\ncomma=2,5\nnan=nan");
    let read = ["low", "high", "fine", "comma", "nan", "absent"].map(|key| settings.number("S", key, 7.0, 1.0..=10.0));
    assert_eq!(read, [1.0, 10.0, 2.5, 7.0, 7.0, 7.0]);
}

#[test]
fn typed_comments_end_a_value_but_marks_inside_it_do_not() {
    for (written, value) in [
        ("a b ; note", "a b"),
        ("a\t;note", "a"),
        ("a # note", "a"),
        ("; note", ""),
        ("C#/Maps #2/a;b", "C#/Maps #2/a;b"),
        (r#""C:\new ; old" ; note"#, r"C:\new ; old"),
    ] {
        assert_eq!(loaded(&format!("[S]\nkey = {written}")).get::<String>("S", "key").unwrap(), value);
    }
}

#[test]
fn any_value_survives_a_round_trip() {
    let (_folder, path) = file_with("[S]\ncommented = old ; \"note\"\n");
    let pieces = [" ", ";", "#", "\"", "\n", "\r", "\t", "%", "%20", "=", "[", "]", "\\", "é", "\u{a0}", "a"];
    let mut random = fastrand::Rng::with_seed(3);
    let values: Vec<String> =
        (0..2000).map(|_| (0..random.usize(..6)).map(|_| random.choice(pieces).unwrap()).collect()).collect();
    let (mut settings, _) = Settings::load(&path);
    for (index, value) in values.iter().enumerate() {
        settings.set("S", &index.to_string(), value);
        settings.set("S", "commented", value);
        assert_eq!(settings.get::<String>("S", "commented").as_ref(), Some(value));
    }
    settings.save().unwrap();
    let (settings, warnings) = Settings::load(&path);
    assert_eq!(warnings, [""; 0]);
    for (index, value) in values.iter().enumerate() {
        assert_eq!(settings.get::<String>("S", &index.to_string()).as_ref(), Some(value));
    }
}

#[test]
fn saving_keeps_order_spelling_comments_and_unknown_sections() {
    let (_folder, path) = file_with("; mine\n[Zoo]\nz=1\n# why\na=2\n\n[window]\nWidth=640 ; small\n");
    let (mut settings, _) = Settings::load(&path);
    settings.set("Window", "width", 800);
    settings.set("Window", "height", 600);
    settings.set("Audio", "mute", true);
    settings.save().unwrap();
    assert_eq!(
        fs::read_to_string(&path).unwrap().lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("|"),
        "; mine|[Zoo]|z=1|# why|a=2|[window]|Width=800 ; small|height=600|[Audio]|mute=true"
    );
}

#[test]
fn comments_that_look_alike_or_like_settings_survive_a_save() {
    let text = "[S]\n# ---\n;fov = 60\n;fov = 90\nfov=70\n# ---\n";
    let (_folder, path) = file_with(text);
    Settings::load(&path).0.save().unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap().replace('\r', ""), text);
}

#[test]
fn a_missing_file_is_no_fault_and_saving_makes_its_folder() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("new/ozone.ini");
    let (mut settings, warnings) = Settings::load(&path);
    settings.set("S", "a", 1);
    settings.save().unwrap();
    assert_eq!((warnings.len(), fs::read_to_string(path).unwrap().trim()), (0, "[S]\na=1"));
}

#[test]
fn a_line_without_a_value_is_named_and_the_rest_is_read() {
    let (_folder, path) = file_with("[S]\nfov 90\na=1");
    let (settings, warnings) = Settings::load(&path);
    assert!(warnings.len() == 1 && warnings[0].contains("ozone.ini: `fov 90` is ignored"), "{warnings:?}");
    assert_eq!(settings.get("S", "a"), Some(1));
}

#[test]
fn an_unreadable_file_is_backed_up_once_without_harming_older_backups() {
    for (broken, cause) in [(&b"[S]\na=1\n[Open\n"[..], "line 3"), (b"\xff\xfe[\0S\0]\0", "UTF-16")] {
        let (folder, path) = file_with(broken);
        fs::write(folder.path().join("ozone.ini.bak"), "older").unwrap();
        let (settings, warnings) = Settings::load(&path);
        assert!(warnings[0].contains("ozone.ini") && warnings[0].contains(cause), "{warnings:?}");
        settings.save().unwrap();
        settings.save().unwrap();
        assert_eq!(fs::read(folder.path().join("ozone.ini.bak")).unwrap(), b"older");
        assert_eq!(fs::read(folder.path().join("ozone.ini.bak.bak")).unwrap(), broken);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }
}
