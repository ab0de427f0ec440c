//! Every texture below `Tex`, by folder.

pub mod fluids;
mod foliage;
mod gallery;
mod ground;
pub mod ironwork;
pub mod masonry;
mod signs;
pub mod spire;
mod sprites;
pub mod timber;

use glam::{DVec2, UVec2};

use crate::{
    encode,
    paint::{
        ReliefImage, SPAN, TexelFn,
        Weathering::{self, Clean, Weathered},
        course,
        palette::*,
    },
    recipe::Recipe,
};

const COLOURS: usize = 96;
const PLAQUE_COLOURS: usize = 64;

struct TextureDesign {
    name: &'static str,
    /// In pixels.
    side: u32,
    weathering: Weathering,
    painter: TexelFn,
}

const fn texture(name: &'static str, side: u32, weathering: Weathering, painter: TexelFn) -> TextureDesign {
    TextureDesign { name, side, weathering, painter }
}

const BASE: &[TextureDesign] = &[
    texture("banner", 128, Clean, |at| timber::banner(at, CRIMSON)),
    texture("bark", 128, Clean, |at| timber::bark(at, WOOD)),
    texture("brick", 128, Weathered, |at| masonry::brick(at).stained(SAND, 0.5, 0.12)),
    texture("clouds", 128, Clean, fluids::clouds),
    texture("cobbles", 128, Clean, masonry::cobbles),
    texture("concrete", 128, Weathered, masonry::concrete),
    texture("crate", 128, Weathered, timber::wooden_crate),
    texture("dirt", 128, Clean, |at| ground::earth(at).shaded(0.9)),
    texture("flame", 128, Clean, fluids::flame),
    texture("grass", 128, Clean, |at| ground::turf(at, [24, 31, 42])),
    texture("grate", 128, Clean, |at| ironwork::grate(at, 32.0, 32.0, 4.5)),
    texture("lamp", 128, Clean, ironwork::lamp),
    texture("metal", 128, Weathered, |at| ironwork::plates(at, &[course(64.0, 2); 2]).stained(STEEL, 0.5, 0.3)),
    texture("needles", 128, Clean, foliage::needles),
    texture("planks", 128, Clean, |at| timber::planks(at, SPAN / 5.0, WOOD)),
    texture("plaster", 128, Clean, masonry::plaster),
    texture("rock", 128, Clean, |at| ground::rock(at, STONE, 3, 4)),
    texture("roof", 128, Clean, |at| masonry::slates(at, SLATE)),
    texture("sand", 128, Clean, ground::sand),
    texture("sandstone", 128, Weathered, |at| {
        masonry::laid(at, &[course(40.0, 2), course(24.0, 3), course(40.0, 2), course(24.0, 3)], SAND, 0.58, 0.4)
    }),
    texture("slime", 128, Clean, |at| fluids::water(at, LIME).shaded(0.8)),
    texture("snow", 128, Clean, ground::snow),
    texture("stone", 128, Weathered, |at| {
        masonry::laid(at, &[course(32.0, 2), course(32.0, 3), course(32.0, 2), course(32.0, 3)], STONE, 0.55, 0.45)
    }),
    texture("tiles", 128, Clean, masonry::tiles),
    texture("trim", 128, Weathered, masonry::trim),
    texture("water", 128, Clean, |at| fluids::water(at, WATER)),
];

const HIGHLAND: &[TextureDesign] = &[
    texture("ashlar", 128, Weathered, masonry::ashlar),
    texture("ashlar_mossy", 128, Weathered, |at| ground::mossy(at, masonry::ashlar(at), 1.3)),
    texture("banner", 128, Clean, |at| timber::banner(at, AZURE)),
    texture("beam", 128, Clean, |at| timber::wood(at, WOOD, 0.4, 0.25 * at.facets(6, 3))),
    texture("boards", 128, Clean, |at| timber::planks(at, SPAN / 6.0, EARTH).stained(STONE, 0.45, 0.2)),
    texture("cliff", 256, Clean, |at| ground::rock(at, STONE, 3, 7)),
    texture("cliff_mossy", 256, Clean, |at| ground::mossy(at, ground::rock(at, STONE, 3, 7), -0.5)),
    texture("column", 128, Weathered, masonry::column),
    texture("cornice", 128, Weathered, masonry::cornice),
    texture("door", 128, Weathered, timber::door),
    texture("falls", 128, Clean, fluids::falls),
    texture("flagstones", 128, Clean, masonry::flagstones),
    texture("frieze", 128, Weathered, masonry::frieze),
    texture("ivy", 128, Clean, foliage::ivy),
    texture("ladder", 128, Clean, |at| timber::ladder(at, |at, height| timber::wood(at, WOOD, 0.5, height))),
    texture("lake", 128, Clean, |at| fluids::water(at, WATER).stained(AZURE, 0.55, 0.15)),
    texture("meadow", 256, Clean, |at| ground::turf(at, [44, 57, 76])),
    texture("mosaic", 128, Clean, masonry::mosaic),
    texture("path", 128, Clean, ground::earth),
    texture("portcullis", 128, Clean, |at| ironwork::grate(at, SPAN / 5.0, SPAN / 3.0, 3.6)),
    texture("rubble", 128, Weathered, masonry::rubble),
    texture("scree", 128, Clean, ground::scree),
    texture("shingle", 128, Clean, ground::shingle),
    texture("slates", 128, Weathered, |at| masonry::slates(at, SLATE).stained(AZURE, 0.4, 0.1)),
    texture("timber_frame", 128, Weathered, timber::timber_frame),
    texture("window", 128, Clean, fluids::window),
];

const FOUNDRY: &[TextureDesign] = &[
    texture("basalt", 256, Clean, |at| ground::rock(at, SOOT, 7, 3).shaded(1.25)),
    texture("brick", 128, Weathered, masonry::brick),
    texture("brick_sooty", 128, Weathered, |at| masonry::sooty(at, masonry::brick(at))),
    texture("chain", 128, Clean, ironwork::chain),
    texture("crate", 128, Weathered, ironwork::iron_crate),
    texture("crypt", 128, Weathered, |at| {
        masonry::laid(
            at,
            &[course(24.0, 3), course(20.0, 4), course(20.0, 3), course(24.0, 3), course(16.0, 4), course(24.0, 2)],
            TOMB,
            0.5,
            0.7,
        )
    }),
    texture("door", 128, Weathered, ironwork::door),
    texture("ember_strip", 128, Clean, ironwork::ember_strip),
    texture("firebrick", 128, Weathered, masonry::firebrick),
    texture("furnace", 128, Clean, ironwork::furnace),
    texture("girder", 128, Weathered, ironwork::girder),
    texture("grate", 128, Clean, |at| ironwork::grate(at, 16.0, 32.0, 3.0)),
    texture("hazard", 128, Weathered, ironwork::hazard),
    texture("ladder", 128, Clean, |at| timber::ladder(at, |at, height| ironwork::iron(at, 0.5, height))),
    texture("lamp", 128, Clean, ironwork::lamp),
    texture("lava", 128, Clean, fluids::lava),
    texture("lavafall", 128, Clean, fluids::lavafall),
    texture("machine", 128, Weathered, ironwork::machine),
    texture("ossuary", 128, Weathered, masonry::ossuary),
    texture("pipes", 128, Clean, ironwork::pipes),
    texture("plates", 128, Weathered, |at| ironwork::plates(at, &[course(48.0, 2), course(32.0, 2), course(48.0, 2)])),
    texture("ribs", 128, Clean, ironwork::ribs),
    texture("rust", 128, Weathered, ironwork::rust),
    texture("skull_band", 128, Weathered, masonry::skull_band),
    texture("slag", 128, Clean, ground::slag),
    texture("tomb_floor", 128, Clean, masonry::tomb_floor),
    texture("tread", 128, Clean, ironwork::tread),
    texture("vent", 128, Clean, ironwork::vent),
];

const SPIRE: &[TextureDesign] = &[
    texture("beam", 128, Clean, fluids::beam),
    texture("ceiling", 128, Clean, spire::ceiling),
    texture("chevrons", 128, Clean, spire::chevrons),
    texture("circuit", 128, Clean, spire::circuit),
    texture("conduits", 128, Clean, spire::conduits),
    texture("deck", 128, Clean, spire::deck),
    texture("door", 128, Clean, spire::door),
    texture("field", 128, Clean, spire::field),
    texture("glass", 128, Clean, spire::glass),
    texture("glyphs", 128, Clean, spire::glyphs),
    texture("grate", 128, Clean, spire::grate),
    texture("hex", 128, Clean, spire::hex),
    texture("hull", 128, Weathered, |at| spire::hull(at, HULL, 0.62)),
    texture("hull_dark", 128, Weathered, |at| spire::hull(at, INDIGO, 0.56)),
    texture("hull_ribbed", 128, Clean, spire::hull_ribbed),
    texture("light", 128, Clean, spire::light),
    texture("obsidian", 128, Clean, ground::obsidian),
    texture("pad", 128, Clean, spire::pad),
    texture("screen", 128, Clean, spire::screen),
    texture("strip_amber", 128, Clean, |at| spire::strip(at, FIRE)),
    texture("strip_cyan", 128, Clean, |at| spire::strip(at, CYAN)),
    texture("strip_violet", 128, Clean, |at| spire::strip(at, VIOLET)),
    texture("trim", 128, Clean, spire::trim),
    texture("void", 256, Clean, fluids::void),
];

const PLANTS: &[TextureDesign] = &[
    texture("birch_bark", 128, Clean, timber::birch_bark),
    texture("bough", 128, Clean, |at| foliage::frond(at, PINE, 14.0, 0.45, 0.4)),
    texture("fern", 128, Clean, |at| foliage::frond(at, MOSS, 10.0, 0.3, 0.4)),
    texture("flowers", 128, Clean, foliage::flowers),
    texture("grass", 128, Clean, foliage::grass),
    texture("leaves", 128, Clean, |at| foliage::leaves(at, MOSS, 0.48)),
    texture("leaves_gold", 128, Clean, |at| foliage::leaves(at, GOLD, 0.52)),
    texture("reeds", 128, Clean, foliage::reeds),
];

const PARTICLES: &[TextureDesign] = &[
    texture("fire", 128, Clean, foliage::fire),
    texture("flame", 64, Clean, |at| fluids::puff(at, 0.9, 0.6)),
    texture("mist", 64, Clean, |at| fluids::puff(at, 0.4, 1.9)),
    texture("smoke", 64, Clean, |at| fluids::puff(at, 1.0, 1.1)),
    texture("spark", 64, Clean, fluids::spark),
];

const SIGNS: &[TextureDesign] = &[
    texture("arrow", 128, Clean, |at| signs::arrow(at, DVec2::X)),
    texture("arrow_up", 128, Clean, |at| signs::arrow(at, DVec2::NEG_Y)),
    texture("danger", 128, Clean, signs::danger),
    texture("key", 128, Clean, signs::key),
    texture("switch_off", 128, Clean, |at| signs::switch(at, CRIMSON)),
    texture("switch_on", 128, Clean, |at| signs::switch(at, LIME)),
];

const PLAQUES: [&str; 7] = ["apogee", "armoury", "crypt", "exit", "foundry", "keep", "lift"];

pub fn recipes() -> impl Iterator<Item = Recipe> {
    let folders = [
        ("Base", BASE),
        ("Highland", HIGHLAND),
        ("Foundry", FOUNDRY),
        ("Spire", SPIRE),
        ("Plants", PLANTS),
        ("Particles", PARTICLES),
        ("Signs", SIGNS),
    ];
    let textures = folders.into_iter().flat_map(|(folder, textures)| {
        textures.iter().map(move |&TextureDesign { name, side, weathering, painter }| {
            // Variants of one texture share its seed, so that their joints line up.
            let seed = format!("{folder}{}", name.split('_').next().unwrap_or(name));
            Recipe::new(format!("Tex/{folder}/{name}.png"), move || {
                let canvas = ReliefImage::paint(&seed, UVec2::splat(side), SPAN / f64::from(side), painter);
                encode::paletted_png(&canvas.baked(weathering), COLOURS)
            })
        })
    });
    let plaque = |folder: &str, title: String, note: &'static str| {
        let path = format!("Tex/{folder}/{}.png", title.to_lowercase().replace(['.', ' '], "_"));
        Recipe::new(path, move || encode::paletted_png(&signs::plaque(&title, note), PLAQUE_COLOURS))
    };
    let labels = gallery::LABELS.iter().map(move |label| plaque("Gallery", label.title.to_owned(), label.note));
    let sprites = Recipe::new("Tex/Particles/sprites.png", || encode::paletted_png(&sprites::sheet(), 256));
    textures.chain([sprites]).chain(PLAQUES.map(|name| plaque("Signs", name.to_uppercase(), ""))).chain(labels)
}
