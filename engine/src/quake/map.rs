//! A `.map` file as it is written, in Quake's coordinates.

use std::borrow::Cow;

use glam::{DVec2, DVec3};
use indexmap::IndexMap;

#[derive(Debug, Default)]
pub struct MapEntity<'a> {
    pub line: u32,
    pub keys: IndexMap<Cow<'a, str>, Cow<'a, str>>,
    pub brushes: Vec<MapBrush<'a>>,
    /// The keywords of the blocks that are not read, such as `patchDef2`, each with its line.
    pub unread_blocks: Vec<(&'a str, u32)>,
}

#[derive(Debug)]
pub struct MapBrush<'a> {
    pub line: u32,
    pub faces: Vec<MapFace<'a>>,
}

#[derive(Debug)]
pub struct MapFace<'a> {
    pub points: [DVec3; 3],
    /// In lower case.
    pub texture: Cow<'a, str>,
    pub alignment: MapAlignment,
    /// Quake 2's content and surface flags.
    pub contents: u32,
    pub surface: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum MapAlignment {
    Standard {
        offset: DVec2,
        degrees: f64,
        scale: DVec2,
    },
    Valve {
        axes: [DVec3; 2],
        offset: DVec2,
        scale: DVec2,
    },
    /// Quake 3's `brushDef`: the rows of a matrix from the face's plane to copies of the image.
    Matrix([DVec3; 2]),
}

impl MapEntity<'_> {
    pub fn class(&self) -> &str {
        self.text("classname").unwrap_or("(no classname)")
    }

    /// An empty value counts as none.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.keys.get(key).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    /// Those that the value starts with.
    pub fn numbers(&self, key: &str) -> impl Iterator<Item = f64> {
        /// Far beyond any meaningful value, and small enough that products stay finite.
        const LARGEST: f64 = 1e9;
        let words = self.text(key).unwrap_or_default().split_whitespace();
        words.map_while(|word| word.parse::<f64>().ok().filter(|number| number.abs() <= LARGEST))
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.numbers(key).next()
    }

    /// Zero means the default, as it does to Quake and its tools.
    pub fn nonzero(&self, key: &str) -> Option<f64> {
        self.number(key).filter(|number| *number != 0.0)
    }

    pub fn positive(&self, key: &str) -> Option<f64> {
        self.number(key).filter(|number| *number > 0.0)
    }

    pub fn vector(&self, key: &str) -> Option<DVec3> {
        let mut numbers = self.numbers(key);
        Some(DVec3::new(numbers.next()?, numbers.next()?, numbers.next()?))
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.number(key).is_some_and(|number| number != 0.0)
    }

    pub fn origin(&self) -> DVec3 {
        self.vector("origin").unwrap_or_default()
    }

    pub fn spawnflags(&self) -> u32 {
        self.number("spawnflags").unwrap_or_default() as u32
    }

    pub fn has_flag(&self, flag: u32) -> bool {
        self.spawnflags() & flag != 0
    }
}
