//! The names of worlds, NPCs, items and missions that a world or a script may use.

use std::ops::Range;

use crate::{
    assets::Assets,
    problem::Fault,
    script::{DefinitionKind, ReferenceKind},
    sim::DefinitionRegistry,
    world::WORLD_FILE,
};

/// The known names of one kind of thing.
pub struct KnownNames {
    rule: &'static str,
    noun: &'static str,
    hint: &'static str,
    names: Vec<String>,
}

impl KnownNames {
    /// `None` for files and clips, which are not known by a name of the game's.
    pub fn of(kind: ReferenceKind, assets: &Assets) -> Option<Self> {
        const DEFINE_IT: &str = "define it in an .ozls file";
        let scripted = |noun, kind| {
            let names = assets.scripts().all().filter(|found| found.kind == kind).map(|found| found.name.clone());
            Self { rule: "missing-definition", noun, hint: DEFINE_IT, names: names.collect() }
        };
        Some(match kind {
            ReferenceKind::World => Self {
                rule: "missing-world",
                noun: "world",
                hint: "a world is a folder in GameData/Worlds that holds a World.ozone",
                names: world_names(assets),
            },
            ReferenceKind::Pawn => Self {
                rule: "unknown-npc",
                noun: "NPC",
                hint: "define it in a .cfg file in GameData/Pawn/PawnDefs",
                names: DefinitionRegistry::of(assets).pawns().map(|pawn| pawn.name.clone()).collect(),
            },
            ReferenceKind::Item => Self {
                rule: "unknown-item",
                noun: "item",
                hint: DEFINE_IT,
                names: DefinitionRegistry::of(assets).items().map(|item| item.name.clone()).collect(),
            },
            ReferenceKind::Objective => scripted("objective", DefinitionKind::Objective),
            ReferenceKind::Mission => scripted("mission", DefinitionKind::Mission),
            ReferenceKind::Sector => scripted("sector", DefinitionKind::Sector),
            ReferenceKind::Mesh | ReferenceKind::Texture | ReferenceKind::Sound | ReferenceKind::Clip => return None,
        })
    }

    /// Sorted, each once.
    pub fn into_names(mut self) -> Vec<String> {
        self.names.sort_by_key(|name| name.to_lowercase());
        self.names.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
        self.names
    }

    /// `None` if the name is known.
    pub fn fault(&self, name: &str, span: Range<usize>) -> Option<Fault> {
        let known = || self.names.iter().map(String::as_str);
        (!known().any(|known| known.eq_ignore_ascii_case(name))).then(|| {
            let fault = Fault::warning(self.rule, span, format!("there is no {} `{name}`", self.noun));
            fault.hint(self.hint).suggest(name, known())
        })
    }
}

fn world_names(assets: &Assets) -> Vec<String> {
    let is_worlds = |folder: &str| folder.eq_ignore_ascii_case("Worlds");
    let files = assets.root().all_files(|folder| is_worlds(&folder.path) || is_worlds(folder.folder()));
    let worlds = files.iter().filter(|file| file.name().eq_ignore_ascii_case(WORLD_FILE));
    let beside = assets.root().files_in(assets.root().world_folder());
    let maps = beside.iter().filter(|file| file.has_extension("map")).filter_map(|file| file.name().rsplit_once('.'));
    let worlds = worlds.filter_map(|file| file.folder().split_once('/')).map(|(_, name)| name);
    worlds.chain(maps.map(|(name, _)| name)).map(str::to_owned).collect()
}
