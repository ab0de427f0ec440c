//! Reads Valve 220 maps and their WADs by the formats' descriptions, with none of the engine's code.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};

#[derive(Debug, Default)]
pub struct ReadEntity {
    pub keys: BTreeMap<String, String>,
    pub brushes: Vec<ReadBrush>,
}

#[derive(Debug, Default)]
pub struct ReadBrush(pub Vec<ReadFace>);

#[derive(Debug)]
pub struct ReadFace {
    pub points: [DVec3; 3],
    pub texture: String,
    axes: [DVec3; 2],
    offset: DVec2,
    scale: DVec2,
}

impl ReadEntity {
    pub fn key(&self, key: &str) -> &str {
        self.keys.get(key).map_or("", String::as_str)
    }

    pub fn faces(&self) -> impl Iterator<Item = &ReadFace> {
        self.brushes.iter().flat_map(|brush| &brush.0)
    }
}

impl ReadBrush {
    /// Negative inside.
    pub fn distance(&self, point: DVec3) -> f64 {
        self.0.iter().map(|face| face.distance(point)).fold(f64::MIN, f64::max)
    }
}

impl ReadFace {
    pub fn normal(&self) -> DVec3 {
        let [a, b, c] = self.points;
        (a - b).cross(c - b).normalize()
    }

    pub fn distance(&self, point: DVec3) -> f64 {
        self.normal().dot(point - self.points[1])
    }

    pub fn texel(&self, point: DVec3) -> DVec2 {
        DVec2::from(self.axes.map(|axis| axis.dot(point))) / self.scale + self.offset
    }
}

pub fn read(text: &str) -> Vec<ReadEntity> {
    let mut entities: Vec<ReadEntity> = Vec::new();
    let mut depth = 0;
    for line in text.lines().filter(|line| !line.starts_with("//")) {
        match (line, depth) {
            ("{", 0) => entities.push(ReadEntity::default()),
            ("{", _) => entities.last_mut().unwrap().brushes.push(ReadBrush::default()),
            ("}", _) => {}
            (_, 1) => {
                let ["", key, " ", value, ""] = Vec::from_iter(line.split('"'))[..] else { panic!("{line}") };
                entities.last_mut().unwrap().keys.insert(key.into(), value.into());
            }
            _ => entities.last_mut().unwrap().brushes.last_mut().unwrap().0.push(read_face(line)),
        }
        depth += i32::from(line == "{") - i32::from(line == "}");
    }
    assert_eq!(depth, 0);
    entities
}

fn read_face(line: &str) -> ReadFace {
    let words: Vec<&str> = line.split_whitespace().collect();
    assert_eq!(words.len(), 31, "{line}");
    let number = |at: usize| words[at].parse::<f64>().ok().filter(|number| number.is_finite()).expect(line);
    let vector = |at: usize| DVec3::new(number(at), number(at + 1), number(at + 2));
    ReadFace {
        points: [1, 6, 11].map(vector),
        texture: words[15].into(),
        axes: [17, 23].map(vector),
        offset: DVec2::new(number(20), number(26)),
        scale: DVec2::new(number(29), number(30)),
    }
}

pub struct ReadTexture {
    pub size: DVec2,
    pub indices: Vec<u8>,
}

pub fn read_wad(bytes: &[u8]) -> BTreeMap<String, ReadTexture> {
    assert!(bytes.starts_with(b"WAD2"));
    let integer = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    let texture = |entry: usize| {
        let name = &bytes[entry + 16..entry + 32];
        let name = String::from_utf8(name[..name.iter().position(|byte| *byte == 0).unwrap()].to_vec()).unwrap();
        let lump = integer(entry);
        let (width, height) = (integer(lump + 16), integer(lump + 20));
        assert_eq!((bytes[entry + 12], width % 16, height % 16), (0x44, 0, 0));
        assert_eq!(integer(lump + 36) + width * height / 64, integer(entry + 4));
        let indices = bytes[lump + integer(lump + 24)..][..width * height].to_vec();
        (name, ReadTexture { size: DVec2::new(width as f64, height as f64), indices })
    };
    (0..integer(4)).map(|number| texture(integer(8) + 32 * number)).collect()
}
