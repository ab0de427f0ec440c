//! The textures of a painted heightmap. A vertex's material says how much shows of each, so paint needs no larger
//! vertex, and a triangle that shows one texture is drawn by the same shader as unpainted ground.

use rustc_hash::FxHashMap;

use super::quadtree::CellRect;
use crate::{
    render::{
        error::RenderError,
        resources::{
            materials::{Materials, WHOLE_SHARE},
            vertex::Vertex,
        },
    },
    world::{TERRAIN_LAYERS, Terrain, main_layer_of},
};

/// How much shows of each texture, out of [`WHOLE_SHARE`].
type CoarseShares = [u8; TERRAIN_LAYERS];

pub struct TerrainMaterials {
    pub(super) unpainted: u16,
    /// For the triangles that show one texture.
    pub plain_batch: usize,
    /// For those that show several.
    pub mixing_batch: usize,
    known: FxHashMap<CoarseShares, u16>,
}

/// For each vertex of a tile, a bit for each texture that shows there. It is empty if the tile is not painted.
pub struct TileLayers(Vec<u8>);

impl TileLayers {
    /// Whether several textures show between three vertices, which count from the tile's first.
    #[inline]
    pub fn mixes(&self, corners: [u32; 3]) -> bool {
        let shown = || corners.iter().fold(0, |shown, corner| shown | self.0[*corner as usize]);
        !self.0.is_empty() && !shown().is_power_of_two()
    }
}

impl TerrainMaterials {
    pub fn new(terrain: &Terrain, materials: &mut Materials) -> Result<Self, RenderError> {
        let can_be_painted = (1..TERRAIN_LAYERS).any(|layer| terrain.layer(layer).is_some());
        let unpainted = if can_be_painted {
            materials.id_of_mix(terrain, [WHOLE_SHARE, 0, 0, 0])?
        } else {
            materials.id(terrain.material())?
        };
        let plain_batch = materials.batch_id(unpainted);
        let mixing_batch = if can_be_painted { materials.mixing_batch(plain_batch) } else { plain_batch };
        Ok(Self { unpainted, plain_batch, mixing_batch, known: FxHashMap::default() })
    }

    /// Gives a tile's vertices their materials.
    pub fn paint(
        &mut self,
        terrain: &Terrain,
        tile: usize,
        vertices: &mut [Vertex],
        materials: &mut Materials,
    ) -> Result<TileLayers, RenderError> {
        let mut layers = Vec::new();
        if terrain.is_tile_painted(tile) {
            for (at, vertex) in CellRect::of_tile(terrain, tile).vertices().zip(vertices) {
                let shares = coarse(terrain.shares(at));
                vertex.material = match self.known.get(&shares) {
                    Some(known) => *known,
                    None => *self.known.entry(shares).or_insert(materials.id_of_mix(terrain, shares)?),
                };
                layers.push((0..TERRAIN_LAYERS).map(|layer| u8::from(shares[layer] > 0) << layer).sum());
            }
        }
        Ok(TileLayers(layers))
    }
}

/// The largest takes up what rounding the others leaves.
fn coarse(shares: [u8; TERRAIN_LAYERS]) -> CoarseShares {
    let (main, total) = (main_layer_of(shares), shares.into_iter().map(u32::from).sum::<u32>());
    let mut coarse = shares.map(|share| ((u32::from(share) * u32::from(WHOLE_SHARE) + total / 2) / total) as u8);
    coarse[main] = 0;
    coarse[main] = WHOLE_SHARE - coarse.iter().sum::<u8>();
    coarse
}
