//! `ozone --new-mod`, and the game that `docs/modding.md` makes with it.

use std::{collections::BTreeMap, fs, path::Path};

use ozone_engine::{
    assets::{Assets, DataRoot},
    files,
    sim::Campaign,
};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::{
    pages::{Page, project},
    printed, refusal, run,
};

fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    files.map(|file| (file.strip_prefix(folder).unwrap().display().to_string(), fs::read(file).unwrap())).collect()
}

#[test]
fn a_new_mod_is_all_the_bundled_data_and_nothing_else() {
    let folder = TempDir::new().unwrap();
    printed(run(folder.path(), "ozone", ["--new-mod", "deep/my game"]));
    let mut data = contents(&project().join("game_data"));
    data.retain(|path, _| !["Cargo.toml", "build.rs", "src/lib.rs"].contains(&path.as_str()));
    assert!(contents(&folder.path().join("deep/my game/GameData")) == data);
    assert_eq!(contents(folder.path()).len(), data.len());
}

#[test]
fn a_new_mod_replaces_nothing() {
    for (taken, cause) in
        [("mod/GameData/mine.txt", "is already there"), ("mod/GameData", "is already there"), ("mod", "cannot write")]
    {
        let folder = TempDir::new().unwrap();
        files::write(&folder.path().join(taken), b"mine").unwrap();
        assert!(refusal(run(folder.path(), "ozone", ["--new-mod", "mod"])).contains(cause));
        assert_eq!(contents(folder.path()), [(taken.to_owned(), b"mine".to_vec())].into());
    }
}

#[test]
fn the_manuals_mod_is_clean_and_is_the_new_game() {
    let folder = TempDir::new().unwrap();
    printed(run(folder.path(), "ozone", ["--new-mod", "."]));
    for block in Page::read("docs/modding.md").blocks {
        block.file.inspect(|file| files::write(&folder.path().join(file), block.text.as_bytes()).unwrap());
    }
    printed(run(folder.path(), "worldcheck", ["Vault", "--deny-warnings"]));
    let campaign = Campaign::of(&Assets::new(DataRoot::above(&folder.path().join("GameData")).unwrap())).unwrap();
    assert_eq!(Vec::from_iter(campaign.levels.iter().map(|level| level.source.name())), ["Vault"]);
}
