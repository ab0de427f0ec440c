//! The names of worlds, NPCs, items and missions that a world or a script may use.

use std::ops::Range;

use super::other_file::OtherFile;
use crate::{
    assets::{Assets, Location},
    problem::Fault,
    script::{DefinitionKind, ReferenceKind},
    world::WORLD_FILE,
};

const PAWN_FOLDER: &str = "Pawn/PawnDefs";

/// What the game ships. A world often arrives without the files that define them.
const STOCK_PAWNS: &[&str] = &["Walker", "Skaarj", "Brute", "Floater"];
#[rustfmt::skip]
const STOCK_ITEMS: &[&str] = &[
    "HealthVial", "ManaVial", "EnergyCrystal", "Medkit", "ManaTonic", "Coin", "Key", "Ammo", "Powerup", "PistonPart",
    "pistol_01", "rifle_01", "shotgun_01", "smg_01", "automag", "flux_carbine", "etheral_waver", "selenite_blade",
];

/// The known names of one kind of thing.
pub struct Catalogue {
    rule: &'static str,
    noun: &'static str,
    hint: &'static str,
    names: Vec<String>,
}

impl Catalogue {
    /// `None` for files and clips, which are not known by a name of the game's.
    pub fn of(kind: ReferenceKind, assets: &Assets) -> Option<Self> {
        use DefinitionKind as Defined;
        let defined = |kinds: &[Defined], stock: &[&str]| -> Vec<String> {
            let definitions = assets.scripts().all().filter(|definition| kinds.contains(&definition.kind));
            definitions
                .map(|definition| definition.name.as_str())
                .chain(stock.iter().copied())
                .map(Into::into)
                .collect()
        };
        let scripted = |noun, kind| ("missing-definition", noun, "define it in an .ozls file", defined(&[kind], &[]));
        let (rule, noun, hint, names) = match kind {
            ReferenceKind::World => {
                let hint = "a world is a folder in GameData/Worlds that holds a World.ozone";
                ("missing-world", "world", hint, world_names(assets))
            }
            ReferenceKind::Pawn => {
                let mut names = defined(&[Defined::Pawn], STOCK_PAWNS);
                names.extend(assets.root().files_in(PAWN_FOLDER).iter().filter_map(pawn_name));
                ("unknown-npc", "NPC", "define it in a .cfg file in GameData/Pawn/PawnDefs", names)
            }
            ReferenceKind::Item => {
                let kinds = [Defined::Weapon, Defined::Pickup, Defined::Consumable, Defined::Armor, Defined::Upgrade];
                ("unknown-item", "item", "define it in an .ozls file", defined(&kinds, STOCK_ITEMS))
            }
            ReferenceKind::Objective => scripted("objective", Defined::Objective),
            ReferenceKind::Mission => scripted("mission", Defined::Mission),
            ReferenceKind::Sector => scripted("sector", Defined::Sector),
            ReferenceKind::Mesh | ReferenceKind::Texture | ReferenceKind::Sound | ReferenceKind::Clip => return None,
        };
        Some(Self { rule, noun, hint, names })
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

pub fn hovering_pawns(assets: &Assets) -> Vec<String> {
    let hovers = |location: &&Location| {
        let file = OtherFile::read(assets.root(), location);
        file.is_ok_and(|file| file.entries().any(|(_, key, value)| (key, value) == ("hover", "1")))
    };
    let files = assets.root().files_in(PAWN_FOLDER);
    files.iter().filter(hovers).filter_map(pawn_name).chain(["Floater".into()]).collect()
}

fn pawn_name(file: &Location) -> Option<String> {
    file.name().rsplit_once('.').filter(|_| file.has_extension("cfg")).map(|(name, _)| name.to_owned())
}

fn world_names(assets: &Assets) -> Vec<String> {
    let is_worlds = |folder: &str| folder.eq_ignore_ascii_case("Worlds");
    let files = assets.root().all_files(|folder| is_worlds(&folder.path) || is_worlds(folder.folder()));
    let worlds = files.iter().filter(|file| file.name().eq_ignore_ascii_case(WORLD_FILE));
    worlds.filter_map(|file| file.folder().split_once('/')).map(|(_, name)| name.to_owned()).collect()
}
