//! What the names and colours of textures mean for their looks.

use std::sync::Arc;

use ozone_engine::{assets::Image, world::Material};
use tempfile::TempDir;

use crate::{OpenedMap, maps::*};

const TEXTURES: [WadEntry; 10] = [
    ("dull", [16, 16], [1, 223]),
    ("lamp", [16, 16], [223, 224]),
    ("{fence", [16, 16], [1, 255]),
    ("+0fan", [16, 16], [10, 10]),
    ("+1fan", [16, 16], [11, 250]),
    ("+2fan", [16, 16], [12, 12]),
    ("+afan", [16, 16], [13, 13]),
    ("*water", [16, 16], [1, 250]),
    ("*lava", [16, 16], [1, 250]),
    ("sky1", [32, 16], [0, 80]),
];

fn wearing(texture: &str, own_palette: Option<&[u8]>) -> OpenedMap {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "a.wad", wad(&TEXTURES, own_palette));
    write(folder.path(), "palette.lmp", palette(7));
    let text = entity("worldspawn", &[("wad", "a.wad"), ("_wateralpha", "0.5")], &cuboid([0; 3], [64; 3], texture));
    let map = OpenedMap::at(&write(folder.path(), "a.map", text));
    map.assert_well_formed();
    map
}

fn material(texture: &str, own_palette: Option<&[u8]>) -> Material {
    wearing(texture, own_palette).world.brushes().next().unwrap().surface().material.clone()
}

/// For each frame, the palette index of its left and right half, or `None` where that is clear.
fn halves(image: &Arc<Image>) -> Vec<[Option<u8>; 2]> {
    let pixels = image.pixels();
    let index = |x, y| (pixels[(x, y)][3] > 0).then_some(pixels[(x, y)][0]);
    (0..pixels.height()).step_by(16).map(|y| [index(0, y), index(15, y)]).collect()
}

#[test]
fn the_last_32_colours_of_the_shared_palette_are_fullbright() {
    assert_eq!(halves(&material("lamp", None).fullbright.unwrap()), [[None, Some(224)]]);
    assert_eq!(material("lamp", Some(&palette(7))).fullbright, None);
    assert_eq!(["dull", "{fence"].map(|texture| material(texture, None).fullbright), [None, None]);
}

#[test]
fn any_frame_plays_its_whole_animation() {
    let Material { frames, fullbright, frames_a_second, .. } = material("+2fan", None);
    assert_eq!(halves(&frames.unwrap()), [[10, 10], [11, 250], [12, 12]].map(|frame| frame.map(Some)));
    assert_eq!(halves(&fullbright.unwrap()), [[None, None], [None, Some(250)], [None, None]]);
    assert_eq!((frames_a_second, material("+afan", None).frames), (5.0, None));
}

#[test]
fn liquids_ripple_and_water_takes_light_and_the_maps_alpha() {
    for (texture, is_lit, alpha) in [("*water", true, 0.5), ("*lava", false, 1.0)] {
        let material = material(texture, None);
        assert!(material.warp > 0.0 && material.is_lit() == is_lit && material.alpha == alpha, "{texture}");
    }
}

#[test]
fn a_skys_right_half_lies_behind_its_left() {
    let [back, front] = wearing("sky1", None).world.entity_lists().level.sky_layers.clone().unwrap();
    assert_eq!((halves(&back), halves(&front)), (vec![[Some(80); 2]], vec![[None; 2]]));
    assert!(wearing("sky_missing", None).world.entity_lists().level.sky_cap.is_some());
}
