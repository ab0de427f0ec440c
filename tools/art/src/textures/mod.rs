//! Every texture below `Tex`, by folder.

pub mod fluids;
mod foliage;
mod gallery;
mod ground;
pub mod ironwork;
pub mod masonry;
mod signs;
pub mod spire;
pub mod timber;

use glam::{DVec2, UVec2};

use crate::{
    encode,
    paint::{
        Canvas,
        Finish::{self, Clean, Weathered},
        Painter, SPAN,
        palette::*,
    },
    recipe::Recipe,
};

/// Its name, its pixels a side, its finish and its painter.
type Texture = (&'static str, u32, Finish, Painter);

const BASE: &[Texture] = &[
    ("banner", 128, Clean, |at| timber::banner(at, CRIMSON)),
    ("bark", 128, Clean, |at| timber::bark(at, WOOD)),
    ("brick", 128, Weathered, |at| masonry::brick(at).stained(SAND, 0.5, 0.12)),
    ("clouds", 128, Clean, fluids::clouds),
    ("cobbles", 128, Clean, masonry::cobbles),
    ("concrete", 128, Weathered, masonry::concrete),
    ("crate", 128, Weathered, timber::wooden_crate),
    ("dirt", 128, Clean, |at| ground::earth(at).shaded(0.9)),
    ("flame", 128, Clean, fluids::flame),
    ("grass", 128, Clean, |at| ground::turf(at, [24, 31, 42])),
    ("grate", 128, Clean, |at| ironwork::grate(at, 32.0, 32.0, 4.5)),
    ("lamp", 128, Clean, ironwork::lamp),
    ("metal", 128, Weathered, |at| ironwork::plates(at, &[(64.0, 2); 2]).stained(STEEL, 0.5, 0.3)),
    ("needles", 128, Clean, foliage::needles),
    ("planks", 128, Clean, |at| timber::planks(at, SPAN / 5.0, WOOD)),
    ("plaster", 128, Clean, masonry::plaster),
    ("rock", 128, Clean, |at| ground::rock(at, STONE, 3, 4)),
    ("roof", 128, Clean, |at| masonry::slates(at, SLATE)),
    ("sand", 128, Clean, ground::sand),
    ("sandstone", 128, Weathered, |at| {
        masonry::laid(at, &[(40.0, 2), (24.0, 3), (40.0, 2), (24.0, 3)], SAND, 0.58, 0.4)
    }),
    ("slime", 128, Clean, |at| fluids::water(at, LIME).shaded(0.8)),
    ("snow", 128, Clean, ground::snow),
    ("stone", 128, Weathered, |at| masonry::laid(at, &[(32.0, 2), (32.0, 3), (32.0, 2), (32.0, 3)], STONE, 0.55, 0.45)),
    ("tiles", 128, Clean, masonry::tiles),
    ("trim", 128, Weathered, masonry::trim),
    ("water", 128, Clean, |at| fluids::water(at, WATER)),
];

const HIGHLAND: &[Texture] = &[
    ("ashlar", 128, Weathered, masonry::ashlar),
    ("ashlar_mossy", 128, Weathered, |at| ground::mossy(at, masonry::ashlar(at), 1.3)),
    ("banner", 128, Clean, |at| timber::banner(at, AZURE)),
    ("beam", 128, Clean, |at| timber::wood(at, WOOD, 0.4, 0.25 * at.facets(6, 3))),
    ("boards", 128, Clean, |at| timber::planks(at, SPAN / 6.0, EARTH).stained(STONE, 0.45, 0.2)),
    ("cliff", 256, Clean, |at| ground::rock(at, STONE, 3, 7)),
    ("cliff_mossy", 256, Clean, |at| ground::mossy(at, ground::rock(at, STONE, 3, 7), -0.5)),
    ("column", 128, Weathered, masonry::column),
    ("cornice", 128, Weathered, masonry::cornice),
    ("door", 128, Weathered, timber::door),
    ("falls", 128, Clean, fluids::falls),
    ("flagstones", 128, Clean, masonry::flagstones),
    ("frieze", 128, Weathered, masonry::frieze),
    ("ivy", 128, Clean, foliage::ivy),
    ("ladder", 128, Clean, |at| timber::ladder(at, |at, height| timber::wood(at, WOOD, 0.5, height))),
    ("lake", 128, Clean, |at| fluids::water(at, WATER).stained(AZURE, 0.55, 0.15)),
    ("meadow", 256, Clean, |at| ground::turf(at, [44, 57, 76])),
    ("mosaic", 128, Clean, masonry::mosaic),
    ("path", 128, Clean, ground::earth),
    ("portcullis", 128, Clean, |at| ironwork::grate(at, SPAN / 5.0, SPAN / 3.0, 3.6)),
    ("rubble", 128, Weathered, masonry::rubble),
    ("scree", 128, Clean, ground::scree),
    ("shingle", 128, Clean, ground::shingle),
    ("slates", 128, Weathered, |at| masonry::slates(at, SLATE).stained(AZURE, 0.4, 0.1)),
    ("timber_frame", 128, Weathered, timber::timber_frame),
    ("window", 128, Clean, fluids::window),
];

const FOUNDRY: &[Texture] = &[
    ("basalt", 256, Clean, |at| ground::rock(at, SOOT, 7, 3).shaded(1.25)),
    ("brick", 128, Weathered, masonry::brick),
    ("brick_sooty", 128, Weathered, |at| masonry::sooty(at, masonry::brick(at))),
    ("chain", 128, Clean, ironwork::chain),
    ("crate", 128, Weathered, ironwork::iron_crate),
    ("crypt", 128, Weathered, |at| {
        masonry::laid(at, &[(24.0, 3), (20.0, 4), (20.0, 3), (24.0, 3), (16.0, 4), (24.0, 2)], TOMB, 0.5, 0.7)
    }),
    ("door", 128, Weathered, ironwork::door),
    ("ember_strip", 128, Clean, ironwork::ember_strip),
    ("firebrick", 128, Weathered, masonry::firebrick),
    ("furnace", 128, Clean, ironwork::furnace),
    ("girder", 128, Weathered, ironwork::girder),
    ("grate", 128, Clean, |at| ironwork::grate(at, 16.0, 32.0, 3.0)),
    ("hazard", 128, Weathered, ironwork::hazard),
    ("ladder", 128, Clean, |at| timber::ladder(at, |at, height| ironwork::iron(at, 0.5, height))),
    ("lamp", 128, Clean, ironwork::lamp),
    ("lava", 128, Clean, fluids::lava),
    ("lavafall", 128, Clean, fluids::lavafall),
    ("machine", 128, Weathered, ironwork::machine),
    ("ossuary", 128, Weathered, masonry::ossuary),
    ("pipes", 128, Clean, ironwork::pipes),
    ("plates", 128, Weathered, |at| ironwork::plates(at, &[(48.0, 2), (32.0, 2), (48.0, 2)])),
    ("ribs", 128, Clean, ironwork::ribs),
    ("rust", 128, Weathered, ironwork::rust),
    ("skull_band", 128, Weathered, masonry::skull_band),
    ("slag", 128, Clean, ground::slag),
    ("tomb_floor", 128, Clean, masonry::tomb_floor),
    ("tread", 128, Clean, ironwork::tread),
    ("vent", 128, Clean, ironwork::vent),
];

const SPIRE: &[Texture] = &[
    ("beam", 128, Clean, fluids::beam),
    ("ceiling", 128, Clean, spire::ceiling),
    ("chevrons", 128, Clean, spire::chevrons),
    ("circuit", 128, Clean, spire::circuit),
    ("conduits", 128, Clean, spire::conduits),
    ("deck", 128, Clean, spire::deck),
    ("door", 128, Clean, spire::door),
    ("field", 128, Clean, spire::field),
    ("glass", 128, Clean, spire::glass),
    ("glyphs", 128, Clean, spire::glyphs),
    ("grate", 128, Clean, spire::grate),
    ("hex", 128, Clean, spire::hex),
    ("hull", 128, Weathered, |at| spire::hull(at, HULL, 0.62)),
    ("hull_dark", 128, Weathered, |at| spire::hull(at, INDIGO, 0.56)),
    ("hull_ribbed", 128, Clean, spire::hull_ribbed),
    ("light", 128, Clean, spire::light),
    ("obsidian", 128, Clean, ground::obsidian),
    ("pad", 128, Clean, spire::pad),
    ("screen", 128, Clean, spire::screen),
    ("strip_amber", 128, Clean, |at| spire::strip(at, FIRE)),
    ("strip_cyan", 128, Clean, |at| spire::strip(at, CYAN)),
    ("strip_violet", 128, Clean, |at| spire::strip(at, VIOLET)),
    ("trim", 128, Clean, spire::trim),
    ("void", 256, Clean, fluids::void),
];

const PLANTS: &[Texture] = &[
    ("birch_bark", 128, Clean, timber::birch_bark),
    ("bough", 128, Clean, |at| foliage::frond(at, PINE, 14.0, 0.45, 0.4)),
    ("fern", 128, Clean, |at| foliage::frond(at, MOSS, 10.0, 0.3, 0.4)),
    ("flowers", 128, Clean, foliage::flowers),
    ("grass", 128, Clean, foliage::grass),
    ("leaves", 128, Clean, |at| foliage::leaves(at, MOSS, 0.48)),
    ("leaves_gold", 128, Clean, |at| foliage::leaves(at, GOLD, 0.52)),
    ("reeds", 128, Clean, foliage::reeds),
];

const PARTICLES: &[Texture] = &[
    ("fire", 128, Clean, foliage::fire),
    ("flame", 64, Clean, |at| fluids::puff(at, 0.9, 0.6)),
    ("mist", 64, Clean, |at| fluids::puff(at, 0.4, 1.9)),
    ("smoke", 64, Clean, |at| fluids::puff(at, 1.0, 1.1)),
    ("spark", 64, Clean, fluids::spark),
];

const SIGNS: &[Texture] = &[
    ("arrow", 128, Clean, |at| signs::arrow(at, DVec2::X)),
    ("arrow_up", 128, Clean, |at| signs::arrow(at, DVec2::NEG_Y)),
    ("danger", 128, Clean, signs::danger),
    ("key", 128, Clean, signs::key),
    ("switch_off", 128, Clean, |at| signs::switch(at, CRIMSON)),
    ("switch_on", 128, Clean, |at| signs::switch(at, LIME)),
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
        textures.iter().map(move |&(name, side, finish, painter)| {
            // Variants of one texture share its seed, so that their joints line up.
            let seed = format!("{folder}{}", name.split('_').next().unwrap_or(name));
            Recipe::new(format!("Tex/{folder}/{name}.png"), move || {
                let canvas = Canvas::paint(&seed, UVec2::splat(side), SPAN / f64::from(side), painter);
                encode::paletted_png(&canvas.baked(finish), 96)
            })
        })
    });
    let plaque = |folder: &str, title: String, note: &'static str| {
        let path = format!("Tex/{folder}/{}.png", title.to_lowercase().replace(['.', ' '], "_"));
        Recipe::new(path, move || encode::paletted_png(&signs::plaque(&title, note), 64))
    };
    let labels = gallery::LABELS.iter().map(move |(title, note)| plaque("Gallery", title.to_string(), note));
    textures.chain(PLAQUES.map(|name| plaque("Signs", name.to_uppercase(), ""))).chain(labels)
}
