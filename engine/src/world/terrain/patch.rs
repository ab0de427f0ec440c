//! What has been sculpted, painted and cut in one square of a heightmap, as a line of the world holds it.

use std::fmt::{self, Write};

use glam::UVec2;

use crate::{
    document::{ArgId, Kind, Statement, Value},
    limits,
    problem::Fault,
};

/// Of a patch, in vertices, and of a tile, in cells.
pub const TILE_SIDE: u32 = 32;
const SAMPLES: usize = (TILE_SIDE * TILE_SIDE) as usize;
/// An offset of this much is the heightmap's whole `height`, as white is in a 16-bit image.
pub(super) const FULL_HEIGHT: f64 = 65_535.0;
const PAINT_KEYS: [ArgId; 3] = [ArgId::Paint2, ArgId::Paint3, ArgId::Paint4];

/// The changes at one vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PatchSample {
    /// Added to the image's height.
    pub offset: i32,
    /// How much shows of the second, third and fourth texture, out of 255. The rest is the first.
    pub paint: [u8; 3],
    /// Of the cell that starts here.
    pub is_hole: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TerrainPatch {
    /// The `edits` of the heightmaps that it changes.
    pub name: String,
    /// Its column and row among the patches.
    pub place: UVec2,
    /// Row by row.
    samples: Vec<PatchSample>,
}

impl TerrainPatch {
    pub fn blank(name: &str, place: UVec2) -> Self {
        Self { name: name.to_owned(), place, samples: vec![PatchSample::default(); SAMPLES] }
    }

    pub(in crate::world) fn new(statement: &Statement) -> Result<Self, Fault> {
        let last = limits::HEIGHTMAP_SIDE / TILE_SIDE;
        let coordinate = |id: ArgId| match statement.number(id) {
            number if (0.0..=f64::from(last)).contains(&number) => Ok(number as u32),
            _ => Err(Fault::error("bad-value", statement.span_of(id), format!("`{id}` must be from 0 to {last}"))),
        };
        let place = UVec2::new(coordinate(ArgId::Column)?, coordinate(ArgId::Row)?);
        let mut patch = Self::blank(statement.text(ArgId::Edits), place);
        patch.read(statement, ArgId::Heights, [i32::MIN, i32::MAX], |sample, number| sample.offset = number)?;
        for (layer, id) in PAINT_KEYS.into_iter().enumerate() {
            patch.read(statement, id, [0, 255], |sample, number| sample.paint[layer] = number as u8)?;
        }
        patch.read(statement, ArgId::Holes, [0, 1], |sample, number| sample.is_hole = number != 0)?;
        Ok(patch)
    }

    /// Reads a list such as `0*40,12,31`, where `*` repeats a number. Samples past its end stay zero.
    fn read(
        &mut self,
        statement: &Statement,
        id: ArgId,
        [least, most]: [i32; 2],
        set: impl Fn(&mut PatchSample, i32),
    ) -> Result<(), Fault> {
        let refuse = |message: String| Fault::error("bad-value", statement.span_of(id), message);
        let mut rest = &mut self.samples[..];
        for item in statement.list(id) {
            let (number, count) = item.split_once('*').unwrap_or((item, "1"));
            let number = number.parse::<i32>().ok().filter(|number| (least..=most).contains(number));
            let (number, count) = number.zip(count.parse::<usize>().ok()).ok_or_else(|| {
                refuse(format!("`{item}` is not a whole number from {least} to {most}, or a run such as 0*32"))
            })?;
            let run = rest.split_off_mut(..count);
            let run = run.ok_or_else(|| refuse(format!("`{id}` has more than {SAMPLES} numbers")))?;
            run.iter_mut().for_each(|sample| set(sample, number));
        }
        Ok(())
    }

    /// `at` is a vertex of the heightmap that lies in this patch.
    #[inline]
    pub fn sample(&self, at: UVec2) -> PatchSample {
        self.samples[place_within(at)]
    }

    pub fn is_blank(&self) -> bool {
        self.samples.iter().all(|sample| *sample == PatchSample::default())
    }

    pub(super) fn paints(&self, layer: usize) -> bool {
        self.samples.iter().any(|sample| sample.paint[layer - 1] > 0)
    }

    pub fn sample_mut(&mut self, at: UVec2) -> &mut PatchSample {
        &mut self.samples[place_within(at)]
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, id: ArgId, get: impl Fn(&PatchSample) -> i32) -> fmt::Result {
        let length = self.samples.iter().rposition(|sample| get(sample) != 0).map_or(0, |last| last + 1);
        for (index, run) in self.samples[..length].chunk_by(|a, b| get(a) == get(b)).enumerate() {
            if index == 0 { write!(f, " {id}=") } else { f.write_char(',') }?;
            match run.len() {
                1 => write!(f, "{}", get(&run[0])),
                count => write!(f, "{}*{count}", get(&run[0])),
            }?;
        }
        Ok(())
    }
}

#[inline]
fn place_within(at: UVec2) -> usize {
    (at.y % TILE_SIDE * TILE_SIDE + at.x % TILE_SIDE) as usize
}

/// Its line.
impl fmt::Display for TerrainPatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keyword = Kind::TerrainPatch.schema().keyword;
        write!(f, "{keyword} {} {} {}", Value::Text(&self.name), self.place.x, self.place.y)?;
        self.write(f, ArgId::Heights, |sample| sample.offset)?;
        for (layer, id) in PAINT_KEYS.into_iter().enumerate() {
            self.write(f, id, |sample| sample.paint[layer].into())?;
        }
        self.write(f, ArgId::Holes, |sample| sample.is_hole.into())
    }
}
