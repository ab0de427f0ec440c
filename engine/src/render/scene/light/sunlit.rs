//! Which brush faces the main sun reaches, so that the others are drawn without its shadow maps.

use crate::stamp::Stamp;

/// A bit for each vertex of the arena.
pub struct SunlitVertices {
    bits: Vec<u64>,
    stamp: Stamp,
}

impl SunlitVertices {
    pub fn new() -> Self {
        Self { bits: Vec::new(), stamp: Stamp::new() }
    }

    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    pub fn contains(&self, vertex: u32) -> bool {
        self.bits.get(vertex as usize / 64).is_some_and(|word| word >> (vertex % 64) & 1 == 1)
    }

    pub fn set(&mut self, vertex: u32, is_sunlit: bool) {
        if self.contains(vertex) != is_sunlit {
            let word = vertex as usize / 64;
            self.bits.resize(self.bits.len().max(word + 1), 0);
            self.bits[word] ^= 1 << (vertex % 64);
            self.stamp = Stamp::new();
        }
    }
}
