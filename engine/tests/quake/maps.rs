//! Writes maps and WADs, by the formats' descriptions and with none of the importer's code.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// The alignment that TrenchBroom gives a new face in the Standard format.
pub const UNALIGNED: &str = "0 0 0 1 1";

/// Three points of each face of a box, clockwise from outside: -X, +X, -Y, +Y, bottom and top.
pub fn box_planes([x0, y0, z0]: [f64; 3], [x1, y1, z1]: [f64; 3]) -> [[[f64; 3]; 3]; 6] {
    [
        [[x0, y0, z0], [x0, y1, z0], [x0, y0, z1]],
        [[x1, y1, z1], [x1, y1, z1 + 1.0], [x1, y1 + 1.0, z1]],
        [[x0, y0, z0], [x0, y0, z1], [x1, y0, z0]],
        [[x1, y1, z1], [x1 + 1.0, y1, z1], [x1, y1, z1 + 1.0]],
        [[x0, y0, z0], [x1, y0, z0], [x0, y1, z0]],
        [[x1, y1, z1], [x1, y1 + 1.0, z1], [x1 + 1.0, y1, z1]],
    ]
}

pub fn face(points: [[f64; 3]; 3], rest: &str) -> String {
    format!("{}{rest}\n", points.map(|[x, y, z]| format!("( {x} {y} {z} ) ")).concat())
}

/// `rest` follows the points of every face.
pub fn cuboid_with(min: [i32; 3], max: [i32; 3], rest: &str) -> String {
    let faces = box_planes(min.map(f64::from), max.map(f64::from)).map(|points| face(points, rest));
    format!("{{\n{}}}\n", faces.concat())
}

pub fn cuboid(min: [i32; 3], max: [i32; 3], texture: &str) -> String {
    cuboid_with(min, max, &format!("{texture} {UNALIGNED}"))
}

pub fn entity(class: &str, keys: &[(&str, &str)], brushes: &str) -> String {
    let keys: String = keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{{\n\"classname\" \"{class}\"\n{keys}{brushes}}}\n")
}

/// Its top is at 0, and it reaches 400 each way.
pub fn floor() -> String {
    cuboid([-400, -400, -20], [400, 400, 0], "stone")
}

/// A worldspawn that names `art.wad`, with a floor and these brushes, and a start at the origin that faces +X.
pub fn level(brushes: &str) -> String {
    let start = entity("info_player_start", &[("origin", "0 0 24")], "");
    entity("worldspawn", &[("wad", "art.wad")], &(floor() + brushes)) + &start
}

/// A name, a size, and the palette index of the left half and of the right.
pub type WadEntry<'a> = (&'a str, [u32; 2], [u8; 2]);

/// Index `i` is `(i, 255 - i, blue)`.
pub fn palette(blue: u8) -> Vec<u8> {
    (0..=255).flat_map(|index| [index, 255 - index, blue]).collect()
}

/// A WAD2 or, with a palette, a WAD3.
pub fn wad(textures: &[WadEntry], own_palette: Option<&[u8]>) -> Vec<u8> {
    let padded = |name: &str| name.bytes().chain([0, b'?']).chain([0; 16]).take(16).collect::<Vec<u8>>();
    let mut lumps = Vec::new();
    let mut directory = Vec::new();
    for (name, [width, height], halves) in textures {
        let mut lump = padded(name);
        let area = width * height;
        let header = [*width, *height, 40, 40 + area, 40 + area * 5 / 4, 40 + area * 21 / 16];
        lump.extend(header.into_iter().flat_map(u32::to_le_bytes));
        lump.extend((0..area).map(|at| halves[usize::from(at % width >= width / 2)]));
        lump.resize(40 + area as usize * 85 / 64, 0);
        lump.extend(own_palette.iter().flat_map(|colours| [&[0, 1], *colours].concat()));
        directory.extend([12 + lumps.len(), lump.len(), lump.len()].iter().flat_map(|n| (*n as u32).to_le_bytes()));
        directory.extend([if own_palette.is_some() { 0x43 } else { 0x44 }, 0, 0, 0]);
        directory.extend(padded(name));
        lumps.extend(lump);
    }
    let signature = if own_palette.is_some() { b"WAD3" } else { b"WAD2" };
    let numbers = [textures.len(), 12 + lumps.len()].map(|number| (number as u32).to_le_bytes());
    [&signature[..], &numbers.concat(), &lumps, &directory].concat()
}

pub const ART: [WadEntry; 6] = [
    ("STONE", [64, 64], [10, 20]),
    ("wide", [96, 32], [30, 40]),
    ("{fence", [16, 16], [50, 255]),
    ("*water", [64, 64], [60, 60]),
    ("*lava1", [64, 64], [70, 70]),
    ("sky1", [256, 128], [0, 80]),
];

pub fn write(folder: &Path, path: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let file = folder.join(path);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, bytes).unwrap();
    file
}

/// Writes `e1.map` with `art.wad` and a palette beside it.
pub fn write_map(folder: &Path, text: impl AsRef<[u8]>) -> PathBuf {
    write(folder, "art.wad", wad(&ART, None));
    write(folder, "palette.lmp", palette(7));
    write(folder, "e1.map", text)
}
