use std::sync::LazyLock;

use super::keywords::choose;
use crate::assets::{
    import,
    model::Model,
    root::{DataRoot, Location},
    store::AssetStore,
};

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

pub fn stand_in(path: &str) -> Model {
    /// Apart from any world's, so that no world's files or limits can make it fail.
    static BUNDLED: LazyLock<AssetStore> = LazyLock::new(|| AssetStore::new(DataRoot::bundled("")));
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
        let store = AssetStore::new(DataRoot::bundled(""));
        for (words, StandInModel { name, scale }) in MODELS {
            let file = Location { is_bundled: true, path: format!("Models/{name}.glb") };
            let height = import::read_model(&store, &file).unwrap().bounds().max.z * f64::from(*scale);
            for word in words.split(' ') {
                assert!((stand_in(&format!("{word}_1.obj")).bounds().max.z - height).abs() < 1e-4, "{word}");
            }
        }
    }
}
