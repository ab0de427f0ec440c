//! Where textures are found, and what their pixels become.

use image::{Rgba, RgbaImage};
use ozone_engine::quake::{Remark, texture_name};
use tempfile::TempDir;

use crate::{OpenedMap, maps::*};

fn wearing(texture: &str, keys: &[(&str, &str)]) -> String {
    entity("worldspawn", keys, &cuboid([0; 3], [64; 3], texture))
}

/// The top left and top right pixels on the first brush.
fn colours(map: &OpenedMap) -> [[u8; 4]; 2] {
    let pixels = map.world.brushes().next().unwrap().surface().material.image.as_ref().unwrap().pixels();
    [pixels[(0, 0)].0, pixels[(pixels.width() - 1, 0)].0]
}

#[test]
fn a_wad_is_found_whatever_has_become_of_its_path() {
    for (written, place) in [
        ("art.wad", "id1/maps/art.wad"),
        ("gone.wad; ../../wads/ART.WAD ;", "wads/art.wad"),
        ("gfx/art.wad", "id1/gfx/art.wad"),
        ("C:\\Quake\\Tools\\Art.wad", "id1/maps/art.wad"),
        ("/home/someone/quake/art.wad", "texture-wads/art.wad"),
        ("\\quake\\id1\\gfx\\art.wad", "id1/gfx/art.wad"),
    ] {
        let folder = TempDir::new().unwrap();
        write(folder.path(), place, wad(&ART, None));
        write(folder.path(), "id1/gfx/palette.lmp", palette(9));
        let map = OpenedMap::at(&write(folder.path(), "id1/maps/a.map", wearing("Stone", &[("wad", written)])));
        assert_eq!(colours(&map), [[10, 245, 9, 255], [20, 235, 9, 255]], "{written}");
    }
}

#[test]
fn the_palette_is_the_wads_own_or_else_the_standard_one() {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "two.wad", wad(&[("a", [16, 16], [0, 15])], None));
    write(folder.path(), "three.wad", wad(&[("a", [16, 16], [0, 15])], Some(&palette(3))));
    let open = |wads| colours(&OpenedMap::at(&write(folder.path(), "a.map", wearing("a", &[("wad", wads)]))));
    assert_eq!(open("three.wad;two.wad"), [[0, 0, 0, 255], [235, 235, 235, 255]]);
    assert_eq!(open("two.wad;three.wad"), [[0, 255, 3, 255], [15, 240, 3, 255]]);
}

#[test]
fn a_fence_has_holes() {
    let [left, right] = colours(&OpenedMap::new(wearing("{fence", &[("wad", "art.wad")])));
    assert_eq!((left, right[3]), ([50, 205, 7, 255], 0));
}

#[test]
fn loose_images_are_found_in_texture_folders() {
    for (texture, place) in [
        ("base/Wall", "textures/base/wall.png"),
        ("*slime", "maps/textures/#slime.TGA"),
        ("\"old wall\"", "maps/old wall.bmp"),
        ("wall", "art/mine/wall.png"),
    ] {
        let folder = TempDir::new().unwrap();
        RgbaImage::from_pixel(8, 4, Rgba([1, 2, 3, 255])).save(write(folder.path(), place, "")).unwrap();
        let map = OpenedMap::at(&write(folder.path(), "maps/a.map", wearing(texture, &[("_tb_textures", "art/mine")])));
        assert_eq!(colours(&map)[0], [1, 2, 3, 255], "{texture}");
    }
}

#[test]
fn what_is_missing_or_damaged_is_named_and_the_level_opens() {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "cut.wad", &wad(&ART, None)[..500]);
    write(folder.path(), "doom.wad", "IWAD........");
    let map = OpenedMap::at(&write(folder.path(), "a.map", wearing("stone", &[("wad", "cut.wad;doom.wad;x/no.wad")])));
    assert_eq!(map.remarks(Remark::MissingWad), [("no.wad", 1)]);
    assert_eq!(map.remarks(Remark::MissingTexture), [("stone", 1)]);
    let unreadable = [("cut.wad (it is cut off)", 1), ("doom.wad (it is not a WAD2 or WAD3 file)", 1)];
    assert_eq!(map.remarks(Remark::Unreadable), unreadable);
    let problems = map.world.problems();
    assert_eq!((problems.len(), problems[0].line), (1, 4), "a problem names the brush's line in the map");
}

#[test]
fn no_name_leads_out_of_the_image_folder() {
    for name in ["../../x", "/etc/x", "c:\\x", "*a#b%23", "a=b", "+0é"] {
        let folder = TempDir::new().unwrap();
        write(folder.path(), "a.wad", wad(&[(name, [16, 16], [1, 1])], None));
        let map = OpenedMap::at(&write(folder.path(), "a.map", wearing(name, &[("wad", "a.wad")])));
        assert_eq!(map.world.problems(), []);
        let stems = map.world.assets().root().imported().paths().map(|path| &path["Tex/a/".len()..path.len() - 4]);
        let stems = Vec::from_iter(stems);
        assert!(!stems.concat().contains(['/', '\\', ':', '.']), "{stems:?}");
        assert!(stems.iter().any(|stem| texture_name(stem) == name), "{stems:?}");
    }
}
