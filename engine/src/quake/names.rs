//! A map's names, and the keys by which its entities fire, listen and depend on the skill.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{map::MapEntity, spawnflags::NOT_IN_SKILL, statement::StatementText};
use crate::{
    document::ArgId,
    world::{Difficulties, Difficulty, NO_NAME},
};

const NAME_KEYS: [&str; 3] = ["targetname", "target", "killtarget"];
/// A signal does nothing to these in Quake, and would switch ours off.
const DEAF_CLASSES: [&str; 3] = ["trigger_hurt", "trigger_push", "trigger_monsterjump"];

/// Respells the names that a world's line could not hold. Different names stay different.
pub fn respell_names(entities: &mut [MapEntity]) {
    const LONGEST: usize = 64;
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_.-".contains(letter);
    let fits = |name: &str| name.len() <= LONGEST && name != NO_NAME && name.chars().all(is_plain);
    let mut taken: FxHashSet<String> = names_of(entities).filter(|name| fits(name)).map(str::to_owned).collect();
    let mut respelt = FxHashMap::<String, String>::default();
    for entity in entities {
        for key in NAME_KEYS {
            let Some(name) = entity.text(key).filter(|name| !fits(name)) else { continue };
            let number = respelt.len();
            let new = respelt.entry(name.to_owned()).or_insert_with(|| {
                let letters = name.chars().take(LONGEST).map(|letter| if is_plain(letter) { letter } else { '_' });
                let mut new = String::from_iter(letters);
                while new == NO_NAME || !taken.insert(new.clone()) {
                    new = format!("{new}_{number}");
                }
                new
            });
            entity.keys.insert(Cow::Borrowed(key), Cow::Owned(new.clone()));
        }
    }
}

fn names_of<'a>(entities: &'a [MapEntity]) -> impl Iterator<Item = &'a str> {
    entities.iter().flat_map(|entity| NAME_KEYS.into_iter().filter_map(|key| entity.text(key)))
}

/// The skills on which it is there. There are none if it is only for deathmatch.
pub fn skills(entity: &MapEntity) -> Difficulties {
    let flagged = Difficulty::ALL.into_iter().zip(NOT_IN_SKILL);
    flagged.filter(|(_, flag)| !entity.has_flag(*flag)).map(|(skill, _)| skill).collect()
}

/// What the entities of one name are, of those that are in play.
#[derive(Clone, Copy, Default)]
struct NameHolders {
    has_any: bool,
    has_path_corner: bool,
    has_deaf: bool,
}

pub struct MapNames<'a> {
    taken: FxHashSet<&'a str>,
    holders: FxHashMap<&'a str, NameHolders>,
    signalled: FxHashSet<&'a str>,
    removed: FxHashSet<&'a str>,
}

impl<'a> MapNames<'a> {
    pub fn new(entities: &'a [MapEntity], is_in_play: impl Fn(&MapEntity) -> bool) -> Self {
        let mut holders = FxHashMap::<&str, NameHolders>::default();
        for entity in entities {
            let Some(name) = entity.text("targetname") else { continue };
            let holders = holders.entry(name).or_default();
            if is_in_play(entity) {
                holders.has_any = true;
                holders.has_path_corner |= entity.class() == "path_corner";
                holders.has_deaf |= DEAF_CLASSES.contains(&entity.class());
            }
        }
        let given = |key: &str| entities.iter().filter(|e| is_in_play(e)).filter_map(|e| e.text(key)).collect();
        Self { taken: names_of(entities).collect(), holders, signalled: given("target"), removed: given("killtarget") }
    }

    /// One that the map does not use.
    pub fn unused(&self, mut name: String) -> String {
        while self.taken.contains(name.as_str()) {
            name.push('_');
        }
        name
    }

    pub fn is_removed(&self, entity: &MapEntity) -> bool {
        entity.text("targetname").is_some_and(|name| self.removed.contains(name))
    }

    pub fn is_path(&self, name: &str) -> bool {
        self.holders.get(name).is_some_and(|holders| holders.has_path_corner)
    }

    /// For the deaf among the holders of a name that is signalled.
    fn deaf_name(&self, name: &str) -> Option<String> {
        let is_needed = self.signalled.contains(name) && self.holders.get(name).is_some_and(|holders| holders.has_deaf);
        is_needed.then(|| self.unused(format!("{name}_volume")))
    }

    /// Adds its `name` and its `difficulty`.
    pub fn named(&self, text: StatementText, entity: &MapEntity) -> StatementText {
        let name = entity.text("targetname");
        let deaf_name = name.filter(|_| DEAF_CLASSES.contains(&entity.class())).and_then(|name| self.deaf_name(name));
        with_skills(text.optional(ArgId::Name, deaf_name.as_deref().or(name)), entity)
    }

    /// Adds what it fires and removes. A wire to what is only there in deathmatch is left out.
    pub fn wired(&self, text: StatementText, entity: &MapEntity) -> StatementText {
        let is_live = |name: &&str| self.holders.get(*name).is_none_or(|holders| holders.has_any);
        let target = entity.text("target").filter(is_live).filter(|name| !self.is_path(name));
        let removes = entity.text("killtarget").filter(is_live).map(|name| match self.deaf_name(name) {
            Some(deaf) => format!("{name},{deaf}"),
            None => name.to_owned(),
        });
        text.optional(ArgId::Target, target)
            .optional(ArgId::Remove, removes)
            .number(ArgId::Delay, entity.positive("delay"))
    }

    /// As [`Self::wired`], with its message.
    pub fn firing(&self, text: StatementText, entity: &MapEntity) -> StatementText {
        self.wired(text, entity).quoted(ArgId::Message, entity.text("message"))
    }
}

pub fn with_skills(text: StatementText, entity: &MapEntity) -> StatementText {
    let is_limited = |skills: &Difficulties| *skills != Difficulties::ALL && skills.iter().next().is_some();
    text.optional(ArgId::Difficulty, Some(skills(entity)).filter(is_limited))
}
