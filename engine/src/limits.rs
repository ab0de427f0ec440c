//! The sizes past which input is refused, so that no file can make work unbounded.

pub const FILE_BYTES: u64 = 256 << 20;
/// Of a file that an export writes. A GLB file can count to twice this.
pub const EXPORT_BYTES: usize = 2 << 30;
pub const SETTINGS_BYTES: u64 = 1 << 20;
pub const STATEMENTS: usize = 2_000_000;
/// Comments and blank lines cost memory too.
pub const LINES: usize = 4 * STATEMENTS;
/// With room for the largest hull and a key for each of its faces.
pub const LINE_TOKENS: usize = 8192;
/// Each problem keeps a copy of its line.
pub const LINE_BYTES: usize = 256 << 10;
/// That the instances of one world place, at any depth. A few short lines can ask for any number.
pub const EXPANDED_STATEMENTS: usize = 250_000;
/// Of those statements, with an allowance for each name and each face.
pub const EXPANDED_BYTES: usize = 256 << 20;
pub const PREFAB_DEPTH: usize = 16;
/// Of an instance's name with those of the instances around it, and of its list of targets.
pub const INSTANCE_NAME_BYTES: usize = 256;
/// Slices of a cylinder, segments of a sphere.
pub const SEGMENTS: usize = 256;
pub const HULL_POINTS: usize = 1024;
/// Of all brushes, before any cut.
pub const FACES: usize = 32_000_000;
/// Of the brushes that have more than `PLAIN_FACES`, of which a short line can ask for thousands.
pub const FINE_FACES: usize = 4_000_000;
pub const PLAIN_FACES: usize = 256;
/// Brushes on one spot. Each is compared with all the others.
pub const PILE: usize = 512;
/// Tests of a point against a plane in cutting a world, and how many more each brush allows, and each of a
/// cutter's first `PLAIN_FACES`.
pub const CLIPPING: usize = 1_000_000_000;
pub const CLIPPING_A_BRUSH: usize = 100_000;
pub const CLIPPING_A_FACE: usize = 8000;
/// Tests of a light against a cell in the search for the spot that most lights reach.
pub const HOTSPOT_TESTS: usize = 200_000_000;
/// The largest coordinate or size, either way from zero.
pub const COORDINATE: f64 = 65_536.0;
pub const IMAGE_SIDE: u32 = 8192;
/// Of an animated image.
pub const FRAMES: u32 = 64;
/// A heightmap spends a vertex on each pixel.
pub const HEIGHTMAP_SIDE: u32 = 2049;
/// Each mesh looks at every wind zone, and each body at every heightmap.
pub const WIND_ZONES: usize = 1024;
pub const HEIGHTMAPS: usize = 1024;
/// Of all heightmaps: four of the largest.
pub const HEIGHTMAP_PIXELS: usize = 17_000_000;
/// Enough to cover them all. A short line unpacks to a thousand samples.
pub const TERRAIN_PATCHES: usize = 20_000;
/// In any pose. It leaves room for a model in millimetres that a world scales down.
pub const MODEL_COORDINATE: f64 = 256.0 * COORDINATE;
pub const MODEL_TRIANGLES: usize = 4_000_000;
/// Of the models in one frame, shadows included. Short lines can place a large model any number of times.
pub const FRAME_TRIANGLES: usize = 500_000_000;
/// All the images and models of one world, decoded. A small file can unpack to a large image.
pub const ART_BYTES: usize = 2 << 30;
/// Further missing files share one.
pub const PLACEHOLDERS: usize = 2048;
pub const SAMPLE_RATES: std::ops::RangeInclusive<u32> = 4000..=192_000;
pub const CHANNELS: u32 = 8;
/// An effect is decoded whole, unlike music.
pub const EFFECT_SECONDS: u32 = 60;
pub const SCRIPT_NESTING: usize = 64;
/// Of a script or an NPC's file.
pub const SCRIPT_BYTES: usize = 1 << 20;
/// Of a name or a string, which a loop may copy many times.
pub const SCRIPT_WORD_BYTES: usize = 4096;
/// Each problem keeps a copy of its line.
pub const SCRIPT_PROBLEMS: usize = 200;
/// Of one kind of NPC.
pub const NPC_ATTACKS: usize = 16;
/// NPCs, pickups or projectiles beyond those that the world file places, each.
pub const SPAWNED: usize = 10_000;
pub const COINS: u32 = 1_000_000_000;
/// Items in one slot.
pub const STACK: u32 = 1_000_000;
/// Statements run by one hook and all the hooks that it sets off.
pub const SCRIPT_STATEMENTS: usize = 100_000;
/// The work of all scripts together in one step, where a plain statement counts 1.
pub const SCRIPT_STEP_WORK: usize = 1_000_000;
/// Items granted or projectiles fired by one command.
pub const SCRIPT_COUNT: u32 = 10_000;
pub const JOINTS: usize = 256;
/// Joints, nodes and tracks, times 30 for each second of each clip.
pub const ANIMATION_SAMPLES: usize = 4_000_000;
/// Of a Quake map.
pub const MAP_ENTITIES: usize = STATEMENTS;
/// The hull of such a brush, with keys for every face, still fits on a line.
pub const MAP_BRUSH_FACES: usize = 512;
pub const TEXTURE_NAME_BYTES: usize = 128;
/// That one map names.
pub const WADS: usize = 256;
/// The pieces of faces over which one map's `_surface` lights are repeated.
pub const SURFACE_LIGHTS: usize = 16_384;
/// Signals that wait for their delay.
pub const DELAYED_SIGNALS: usize = 10_000;
/// Signals heard in one step. Relays that each signal two more would otherwise double without end.
pub const STEP_SIGNALS: usize = 100_000;
