//! The saves folder. A save is replaced only by a later one of the same game; any other is first copied to `kept/`.

use std::{
    collections::HashSet,
    fs::{self, File},
    hash::{DefaultHasher, Hasher},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result, ensure};
use ozone_engine::{
    files,
    sim::{STEP_SECONDS, Save},
};

use crate::text::display_name;

const EXTENSION: &str = "sav";

/// Only these names become files, so no save lies outside the folder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SaveSlot {
    /// Of its file, and in the console.
    pub name: &'static str,
    pub label: &'static str,
}

const fn slot(name: &'static str, label: &'static str) -> SaveSlot {
    SaveSlot { name, label }
}

pub const QUICK: SaveSlot = slot("quick", "Quick");
pub const AUTO: SaveSlot = slot("auto", "Auto");
const EARLIER: SaveSlot = slot("earlier", "Earlier auto");
pub const MANUAL: [SaveSlot; 6] = [
    slot("slot1", "Slot 1"),
    slot("slot2", "Slot 2"),
    slot("slot3", "Slot 3"),
    slot("slot4", "Slot 4"),
    slot("slot5", "Slot 5"),
    slot("slot6", "Slot 6"),
];

pub fn slots() -> impl Iterator<Item = SaveSlot> {
    [QUICK, AUTO, EARLIER].into_iter().chain(MANUAL)
}

/// A save as a menu lists it.
#[derive(Clone)]
pub struct SaveListing {
    /// The slot that it is in, or was in before it was kept.
    pub slot: SaveSlot,
    pub file: PathBuf,
    /// `None` if the slot is empty.
    pub summary: Option<String>,
}

pub struct Saves {
    folder: PathBuf,
    /// The world in which a new game begins, as a save names it.
    first_world: String,
    /// A file that is newer than this and not in `written` comes from another running game.
    opened: SystemTime,
    /// A hash of each file that this program has written.
    written: HashSet<u64>,
}

/// As `3:07`.
pub fn play_time(steps: u64) -> String {
    let seconds = (steps as f64 * STEP_SECONDS) as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

fn modified(file: &Path) -> Option<SystemTime> {
    fs::metadata(file).and_then(|metadata| metadata.modified()).ok()
}

fn hash_of(file: &Path) -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    hasher.write(&files::read(file)?);
    Ok(hasher.finish())
}

/// The copy keeps the date, by which saves are listed and the newest is found.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    files::write(to, &files::read(from)?)?;
    File::options().write(true).open(to)?.set_modified(fs::metadata(from)?.modified()?)
}

fn listing(slot: SaveSlot, file: PathBuf) -> SaveListing {
    let summary = modified(&file).map(|time| {
        let date = jiff::Zoned::try_from(time).map(|date| date.strftime("%b %-d %H:%M").to_string());
        Save::read(&file).map_or("Cannot be read".into(), |save| {
            format!("{}   {}", date.unwrap_or_default(), display_name(&save.tally().world))
        })
    });
    SaveListing { slot, file, summary }
}

impl Saves {
    pub fn new(folder: PathBuf, first_world: String) -> Self {
        Self { folder, first_world, opened: SystemTime::now(), written: HashSet::new() }
    }

    fn file(&self, slot: SaveSlot) -> PathBuf {
        self.folder.join(slot.name).with_extension(EXTENSION)
    }

    /// Each with the slot that its name begins with.
    fn kept_files(&self) -> impl Iterator<Item = (SaveSlot, PathBuf)> {
        let entries = self.folder.join("kept").read_dir().into_iter().flatten().flatten();
        entries.filter_map(|entry| {
            let name = entry.file_name().into_string().ok().filter(|name| name.ends_with(EXTENSION))?;
            Some((slots().find(|slot| name.starts_with(slot.name))?, entry.path()))
        })
    }

    pub fn list(&self, slots: impl IntoIterator<Item = SaveSlot>) -> Vec<SaveListing> {
        slots.into_iter().map(|slot| listing(slot, self.file(slot))).collect()
    }

    /// The newest first.
    pub fn list_kept(&self) -> Vec<SaveListing> {
        let mut kept: Vec<_> = self.kept_files().map(|(slot, file)| listing(slot, file)).collect();
        kept.sort_by_cached_key(|listing| std::cmp::Reverse(modified(&listing.file)));
        kept
    }

    pub fn kept_count(&self) -> usize {
        self.kept_files().count()
    }

    /// Of any game.
    pub fn newest(&self) -> Option<PathBuf> {
        let files = slots().filter(|slot| *slot != EARLIER).map(|slot| self.file(slot));
        files.filter(|file| file.exists()).max_by_key(|file| modified(file))
    }

    /// One game's newest save from these slots, kept or not. What this program wrote goes before another's.
    pub fn newest_of(&self, playthrough: u32, is_wanted: impl Fn(SaveSlot) -> bool) -> Option<PathBuf> {
        let all = slots().map(|slot| (slot, self.file(slot))).chain(self.kept_files());
        let wanted = all.filter(|(slot, _)| is_wanted(*slot)).map(|(_, file)| file);
        let own = wanted.filter(|file| Save::read(file).is_ok_and(|save| save.playthrough == playthrough));
        own.max_by_key(|file| (self.has_written(file), modified(file)))
    }

    /// The file to load for a slot. A game's quick save stays its own when another game has taken the slot.
    pub fn find(&self, slot: SaveSlot, playthrough: u32) -> Result<PathBuf> {
        let file = self.file(slot);
        // A damaged file is reported, and not passed over for an older one.
        let may_be_anothers = slot == QUICK && Save::read(&file).is_ok();
        let own = may_be_anothers.then(|| self.newest_of(playthrough, |other| other == slot)).flatten();
        ensure!(file.exists(), "nothing is saved as `{}` yet", slot.name);
        Ok(own.unwrap_or(file))
    }

    pub fn write(&mut self, slot: SaveSlot, save: &Save) -> Result<()> {
        let _lock = self.lock();
        if slot == AUTO {
            self.rotate_autosave(save)?;
        } else {
            self.keep_unless_superseded(slot, save)?;
        }
        self.store(slot, save)
    }

    /// To look into some world is no reason to move the autosaves of a game.
    pub fn autosave(&mut self, save: &Save) -> Result<()> {
        let _lock = self.lock();
        let file = self.file(AUTO);
        let holds_a_game = file.exists() && !Save::read(&file).is_ok_and(|old| self.is_visit(&old));
        if holds_a_game && self.is_visit(save) {
            log::info!("{} holds another game, and stays as it is", file.display());
            return Ok(());
        }
        self.rotate_autosave(save)?;
        self.store(AUTO, save)
    }

    /// It only brings the same game's autosave up to date, so the earlier levels' stay.
    pub fn autosave_checkpoint(&mut self, save: &Save) -> Result<()> {
        if Save::read(&self.file(AUTO)).is_ok_and(|old| old.playthrough == save.playthrough && old.world == save.world)
        {
            let _lock = self.lock();
            return self.store(AUTO, save);
        }
        self.autosave(save)
    }

    /// Makes two running games take turns. Where it cannot be had, the write that follows reports why.
    fn lock(&self) -> Option<File> {
        fs::create_dir_all(&self.folder).ok()?;
        let file = File::create(self.folder.join(".lock")).ok()?;
        file.lock().ok().map(|()| file)
    }

    /// The untouched start of a world other than a new game's. Starting that world gives it again.
    fn is_visit(&self, save: &Save) -> bool {
        save.steps() == 0 && save.world != self.first_world
    }

    fn has_written(&self, file: &Path) -> bool {
        hash_of(file).is_ok_and(|hash| self.written.contains(&hash))
    }

    fn store(&mut self, slot: SaveSlot, save: &Save) -> Result<()> {
        let file = self.file(slot);
        save.write(&file)?;
        self.written.extend(hash_of(&file));
        log::info!("saved {}", file.display());
        Ok(())
    }

    /// Nobody asks for an autosave, so the one that it replaces becomes the earlier one.
    fn rotate_autosave(&self, new: &Save) -> Result<()> {
        let file = self.file(AUTO);
        let is_another_start =
            |old: Save| old.steps() == 0 && new.steps() == 0 && (old.world == new.world || self.is_visit(&old));
        if !file.exists() || Save::read(&file).is_ok_and(is_another_start) {
            return Ok(());
        }
        self.keep_unless_superseded(EARLIER, new)?;
        copy(&file, &self.file(EARLIER)).with_context(|| format!("cannot keep {}", file.display()))
    }

    fn keep_unless_superseded(&self, slot: SaveSlot, new: &Save) -> Result<()> {
        let file = self.file(slot);
        let old = Save::read(&file).ok();
        if !file.exists() || old.as_ref().is_some_and(|old| self.is_superseded(slot, old, new)) {
            return Ok(());
        }
        let world =
            old.map_or(String::new(), |old| old.tally().world.replace(|c: char| !c.is_ascii_alphanumeric(), ""));
        let keep = || {
            let name = format!("{}-{world:.40}-{:016x}.{EXTENSION}", slot.name, hash_of(&file)?);
            copy(&file, &self.folder.join("kept").join(name))
        };
        keep().with_context(|| format!("cannot keep {}", file.display()))
    }

    fn is_superseded(&self, slot: SaveSlot, old: &Save, new: &Save) -> bool {
        if old.playthrough != new.playthrough {
            return slot == EARLIER && self.is_visit(old);
        }
        let file = self.file(slot);
        let is_behind = old.steps() <= new.steps();
        if self.has_written(&file) {
            // A player who saves over their own save means to, even after going back.
            is_behind || slot != EARLIER
        } else {
            is_behind && modified(&file).is_some_and(|time| time < self.opened)
        }
    }
}

#[cfg(test)]
mod tests {
    use ozone_engine::{
        sim::{Input, Simulation},
        world::World,
    };
    use tempfile::TempDir;

    use super::*;

    fn save(world_name: &str, playthrough: u32, steps: usize) -> Save {
        let world = World::from_text("add box 0 0 -1 9 1 9").unwrap();
        let mut simulation = Simulation::new(&world, None);
        (0..steps).for_each(|_| _ = simulation.step(&world, &Input::default()));
        let mut save = Save::new(world_name, &world, &simulation);
        save.playthrough = playthrough;
        save
    }

    fn start_program(folder: &TempDir) -> Saves {
        Saves::new(folder.path().to_owned(), "First".into())
    }

    /// As `slot world steps`.
    fn describe(listings: Vec<SaveListing>) -> Vec<String> {
        let lines = listings.iter().filter_map(|listing| {
            let save = Save::read(&listing.file).ok()?;
            Some(format!("{} {} {}", listing.slot.name, save.world, save.steps()))
        });
        let mut lines: Vec<_> = lines.collect();
        lines.sort();
        lines
    }

    /// Game 1 is in its third level.
    fn campaign() -> (TempDir, Saves) {
        let folder = TempDir::new().unwrap();
        let mut saves = start_program(&folder);
        for (world, steps) in [("First", 0), ("Second", 10), ("Third", 20)] {
            saves.autosave(&save(world, 1, steps)).unwrap();
            saves.write(QUICK, &save(world, 1, steps + 5)).unwrap();
        }
        let saves = start_program(&folder);
        (folder, saves)
    }

    const CAMPAIGN: [&str; 3] = ["auto Third 20", "earlier Second 10", "quick Third 25"];

    #[test]
    fn one_game_replaces_its_own_saves_and_keeps_none() {
        let (_folder, mut saves) = campaign();
        assert_eq!(describe(saves.list(slots())), CAMPAIGN);
        saves.write(QUICK, &save("Third", 1, 28)).unwrap();
        saves.write(QUICK, &save("Third", 1, 22)).unwrap();
        saves.autosave(&save("Fourth", 1, 30)).unwrap();
        assert_eq!(describe(saves.list(slots())), ["auto Fourth 30", "earlier Third 20", "quick Third 22"]);
        assert_eq!(saves.kept_count(), 0);
    }

    #[test]
    fn visits_to_other_worlds_touch_no_save() {
        let (_folder, mut saves) = campaign();
        let newest = saves.newest();
        for (playthrough, world) in (2..).zip(["Gallery", "Gallery", "Third"]) {
            saves.autosave(&save(world, playthrough, 0)).unwrap();
        }
        assert_eq!(describe(saves.list(slots())), CAMPAIGN);
        assert_eq!((saves.newest(), saves.kept_count()), (newest, 0));
    }

    #[test]
    fn another_game_keeps_every_save_that_it_displaces() {
        let (_folder, mut saves) = campaign();
        saves.write(MANUAL[0], &save("Third", 1, 26)).unwrap();
        saves.autosave(&save("First", 2, 0)).unwrap();
        saves.autosave(&save("First", 3, 0)).unwrap();
        saves.autosave(&save("Second", 3, 40)).unwrap();
        saves.write(QUICK, &save("Second", 3, 41)).unwrap();
        saves.write(MANUAL[0], &save("Second", 3, 42)).unwrap();
        let kept = ["earlier Second 10", "earlier Third 20", "quick Third 25", "slot1 Third 26"];
        assert_eq!(describe(saves.list_kept()), kept);

        let quick = |playthrough| Save::read(&saves.find(QUICK, playthrough).unwrap()).unwrap().steps();
        assert_eq!([1, 3, 9].map(quick), [25, 41, 41]);
    }

    #[test]
    fn replaying_from_an_old_save_keeps_the_autosaves_that_were_farther_on() {
        let (_folder, mut saves) = campaign();
        saves.autosave(&save("Second", 1, 6)).unwrap();
        saves.autosave(&save("Third", 1, 8)).unwrap();
        assert_eq!(describe(saves.list_kept()), ["earlier Second 10", "earlier Third 20"]);
    }

    #[test]
    fn two_programs_that_go_on_from_one_save_each_keep_their_quick_save() {
        let (folder, mut one) = campaign();
        let mut other = start_program(&folder);
        // A file's date comes from a coarser clock.
        std::thread::sleep(std::time::Duration::from_millis(30));
        one.write(QUICK, &save("Third", 1, 30)).unwrap();
        other.write(QUICK, &save("Third", 1, 40)).unwrap();
        let quick = |saves: &Saves| Save::read(&saves.find(QUICK, 1).unwrap()).unwrap().steps();
        assert_eq!([quick(&one), quick(&other)], [30, 40]);
    }

    #[test]
    fn a_file_that_cannot_be_read_is_kept() {
        let (_folder, mut saves) = campaign();
        fs::write(saves.file(QUICK), "ozone-save 99").unwrap();
        saves.write(QUICK, &save("Third", 1, 30)).unwrap();
        assert_eq!(fs::read_to_string(&saves.list_kept()[0].file).unwrap(), "ozone-save 99");
    }
}
