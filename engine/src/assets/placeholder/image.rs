use std::sync::{Arc, LazyLock};

use super::keywords::choose;
use crate::assets::image::Image;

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

/// A cap and a side.
type SkyImages = LazyLock<[Arc<Image>; 2]>;

static DAY: SkyImages = LazyLock::new(|| sky_named("highland"));
static EVENING: SkyImages = LazyLock::new(|| sky_named("evening"));
static NIGHT: SkyImages = LazyLock::new(|| sky_named("night"));
static SMOKE: SkyImages = LazyLock::new(|| sky_named("ember"));
static SKIES: [(&str, &SkyImages); 3] =
    [("evening dusk dawn sunset", &EVENING), ("night space stars", &NIGHT), ("hell fire smoke", &SMOKE)];

fn bundled_image(name: &str) -> Image {
    let path = format!("Tex/{name}.png");
    Image::decode(&path, ozone_game_data::file(&path).expect("stand-ins are bundled"))
        .expect("bundled images are sound")
}

fn sky_named(name: &str) -> [Arc<Image>; 2] {
    ["cap", "side"].map(|face| Arc::new(bundled_image(&format!("Sky/{name}_{face}"))))
}

pub fn stand_in(path: &str) -> Image {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_leads_to_its_own_bundled_file() {
        for (words, textures) in TEXTURES {
            for word in words.split(' ') {
                let stand_in = stand_in(&format!("Tex/old_{}_02.PNG", word.to_uppercase()));
                assert!(textures.iter().any(|name| bundled_image(name).pixels() == stand_in.pixels()), "{word}");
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
