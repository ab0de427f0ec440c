//! Light for all that stands still, computed by rays on the processor. It knows nothing of GL.
//!
//! The renderer hands over its surfaces in [`LightRegion`]s. [`Lighting`] decides which of them to light and how
//! finely, `bake` traces each against a `LightScene`, and a [`Lightmap`] holds the result in layers. What moves is lit
//! by probes.

mod bake;
mod cache;
mod changes;
mod chart;
mod detail;
mod digest;
mod entry;
mod gains;
mod jobs;
mod lamps;
mod layers;
mod lightmap;
mod packing;
mod plan;
mod probes;
mod rays;
mod region;
mod sampling;
mod scene;
mod scheduler;
mod shelves;
mod shown;
mod survey;
mod texel;

pub use cache::LightCache;
pub use changes::LightChanges;
pub use chart::{Chart, FaceChart, TerrainChart, TexelGrid, VertexRun};
pub use detail::Viewer;
pub use gains::LightState;
pub use jobs::BakedLight;
pub use layers::LUMA;
pub use lightmap::Lightmap;
pub use packing::ChartPacking;
pub use region::{LightRegion, PropBox, Receivers, group_charts, group_props};
pub use sampling::spread;
pub use scheduler::{LightProgress, LightWait, Lighting, RegionId};
pub use shelves::ShelfPacker;
pub use shown::{MainSun, ShownLight};
pub use survey::{ChangingLayer, LightGroup, LightSurvey};
pub use texel::{BRIGHTEST, LightCube, LightTexel, to_bytes};
