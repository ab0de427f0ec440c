//! Stand-ins for missing art, chosen from the bundled set by the words in its name, so that a world without its files
//! still looks like what it is.

use std::sync::{Arc, LazyLock};

use super::{Assets, DataRoot, Image, Location, Model, import};

/// Words, and the bundled textures that suit them. The first row that fits counts.
const TEXTURES: &[(&str, &[&str])] = &[
    ("sky cloud", &["Base/clouds"]),
    ("waterfall foam", &["Highland/falls"]),
    ("lava magma", &["Foundry/lava"]),
    ("acid slime", &["Base/slime"]),
    ("water river lake pool sea", &["Base/water"]),
    ("flame", &["Base/flame"]),
    ("snow frost ice", &["Base/snow"]),
    ("street road cobble", &["Base/cobbles"]),
    ("bark trunk", &["Base/bark"]),
    ("pine tree leaf leaves needle palm bush hedge", &["Base/needles"]),
    ("grass moss jungle lawn", &["Base/grass"]),
    ("sandstone egypt pyramid temple", &["Base/sandstone"]),
    ("sand desert dune", &["Base/sand"]),
    ("dirt mud soil ground", &["Base/dirt"]),
    ("gravel pebble", &["Highland/shingle"]),
    ("rock cliff cave", &["Base/rock"]),
    ("crate", &["Base/crate"]),
    ("wood plank board", &["Base/planks"]),
    ("brick", &["Base/brick"]),
    ("concrete cement", &["Base/concrete"]),
    ("plaster stucco", &["Base/plaster"]),
    ("roof slate", &["Base/roof"]),
    ("marble", &["Base/tiles"]),
    ("light lamp glow neon", &["Spire/light"]),
    ("circuit mecha efx", &["Spire/circuit"]),
    ("tech panel", &["Spire/hull", "Spire/hull_dark"]),
    ("checker tread", &["Foundry/tread"]),
    ("rust", &["Foundry/rust"]),
    ("metal steel iron industrial", &["Base/metal", "Foundry/plates"]),
    ("floor paving", &["Highland/flagstones"]),
];
/// For anything else. Their patterns are large, since a box repeats its image 16 times unless told otherwise.
const WALLS: &[&str] = &["Base/concrete", "Base/sandstone", "Base/metal", "Highland/flagstones"];

/// A bundled model, by its path below `Models`, and the scale that it is shown at.
#[derive(Clone, Copy)]
struct StandInModel {
    name: &'static str,
    scale: f32,
}

const fn bundled(name: &'static str, scale: f32) -> StandInModel {
    StandInModel { name, scale }
}

/// Words, and the model that suits them.
const MODELS: &[(&str, StandInModel)] = &[
    ("stump roots", bundled("Props/stump", 0.7)),
    ("log", bundled("Props/log", 1.0)),
    ("bush shrub", bundled("Props/bush", 0.8)),
    ("dead", bundled("Props/dead_tree", 1.0)),
    ("pine fir spruce", bundled("Props/pine", 0.85)),
    ("tree palm birch oak", bundled("Props/birch", 0.8)),
    ("fern plant", bundled("Props/fern", 1.0)),
    ("flower", bundled("Props/flowers", 1.0)),
    ("grass", bundled("Props/grass", 1.0)),
    ("barrel", bundled("Props/barrel", 1.0)),
    ("statue", bundled("Props/statue", 1.0)),
    ("column pillar", bundled("Props/column_broken", 1.0)),
    ("building house hut", bundled("Props/shed", 1.0)),
    ("rifle gun weapon", bundled("Weapons/rifle_01", 1.0)),
    ("med medkit", bundled("Items/Medkit", 1.0)),
];
/// For anything else, which is a rock.
const ROCK_SCALES: &[(&str, f32)] = &[("8m large", 2.0), ("4m medium", 1.0)];
const SMALL_ROCK_SCALE: f32 = 0.5;

/// A cap and a side.
type SkyImages = LazyLock<[Arc<Image>; 2]>;

static DAY: SkyImages = LazyLock::new(|| sky_named("highland"));
static EVENING: SkyImages = LazyLock::new(|| sky_named("evening"));
static NIGHT: SkyImages = LazyLock::new(|| sky_named("night"));
static SMOKE: SkyImages = LazyLock::new(|| sky_named("ember"));
static SKIES: [(&str, &SkyImages); 3] =
    [("evening dusk dawn sunset", &EVENING), ("night space stars", &NIGHT), ("hell fire smoke", &SMOKE)];

/// A word of up to this many letters must stand alone, or `office` would be ice.
const SHORT_WORD: usize = 3;

/// The first row with a word that is in the file's name, or else in its folder's.
fn choose<'a, T>(rows: &'a [(&str, T)], path: &str) -> Option<&'a T> {
    path.to_lowercase().rsplit(['/', '\\']).take(2).find_map(|name| {
        let is_in = |word: &str| {
            let mut parts = name.split(|letter: char| !letter.is_alphanumeric());
            parts.any(|part| if word.len() > SHORT_WORD { part.contains(word) } else { part == word })
        };
        rows.iter().find(|(words, _)| words.split(' ').any(is_in)).map(|(_, choice)| choice)
    })
}

fn bundled_image(name: &str) -> Image {
    let path = format!("Tex/{name}.png");
    Image::decode(&path, ozone_game_data::file(&path).expect("stand-ins are bundled"))
        .expect("bundled images are sound")
}

fn sky_named(name: &str) -> [Arc<Image>; 2] {
    ["cap", "side"].map(|face| Arc::new(bundled_image(&format!("Sky/{name}_{face}"))))
}

pub fn image(path: &str) -> Image {
    let choices = choose(TEXTURES, path).unwrap_or(&WALLS);
    // Names that differ only in a number should look different.
    let choice = path.bytes().map(usize::from).sum::<usize>() % choices.len();
    bundled_image(choices[choice]).standing_in_for(path)
}

/// The cap and the side that stand in for a sky whose image at `path` is missing.
fn sky(path: &str) -> &'static [Arc<Image>; 2] {
    choose(&SKIES, path).copied().unwrap_or(&DAY)
}

impl Image {
    /// The cap and the side of a sky that is made of these. A whole bundled sky stands in for a missing image.
    pub(crate) fn sky(faces: [Arc<Self>; 2]) -> [Arc<Self>; 2] {
        [0, 1].map(|face| match faces[face].stands_for() {
            Some(path) => sky(path)[face].clone(),
            None => faces[face].clone(),
        })
    }
}

pub fn model(path: &str) -> Model {
    /// Apart from any world's, so that no world's files or limits can make it fail.
    static BUNDLED: LazyLock<Assets> = LazyLock::new(|| Assets::new(DataRoot::bundled("")));
    let rock = || bundled("Props/boulder", choose(ROCK_SCALES, path).copied().unwrap_or(SMALL_ROCK_SCALE));
    let StandInModel { name, scale } = choose(MODELS, path).copied().unwrap_or_else(rock);
    let file = Location { is_bundled: true, path: format!("Models/{name}.glb") };
    import::read_model(&BUNDLED, &file).expect("bundled models are sound").scaled(scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_leads_to_its_own_bundled_file() {
        for (words, textures) in TEXTURES {
            for word in words.split(' ') {
                let stand_in = image(&format!("Tex/old_{}_02.PNG", word.to_uppercase()));
                assert!(textures.iter().any(|name| bundled_image(name).pixels() == stand_in.pixels()), "{word}");
            }
        }
        let assets = Assets::new(DataRoot::bundled(""));
        for (words, StandInModel { name, scale }) in MODELS {
            let height = assets.model(&format!("GameData/Models/{name}.glb")).asset.bounds().max.z * f64::from(*scale);
            for word in words.split(' ') {
                assert!((model(&format!("{word}_1.obj")).bounds().max.z - height).abs() < 1e-4, "{word}");
            }
        }
    }

    #[test]
    fn the_name_counts_before_the_folder_and_a_short_word_must_stand_alone() {
        let chosen = |path| choose(TEXTURES, path).map(|textures| textures[0]);
        assert_eq!(chosen(r"Egypt\wall_01.png"), Some("Base/sandstone"));
        assert_eq!(chosen("Egypt/deepwater.png"), Some("Base/water"));
        assert_eq!(chosen("Snowfield/Tex/office.png"), None);
        assert!(Arc::ptr_eq(&sky("Sky/sky_evening.png")[1], &EVENING[1]) && Arc::ptr_eq(&sky("gone.png")[1], &DAY[1]));
    }
}
