//! Draws the brush faces of one pane, but for the blended ones.

use super::encoder::{DrawEncoder, DrawInput, VertexSource};
use crate::{
    gl::{DrawList, DrawPurpose, GlError, Gpu, GpuBuffer, StreamBuffer, VertexArray},
    profile_scope,
    render::{
        culling::brushes::VisibleBrushes,
        resources::{features::Features, materials::BatchKey, runs::BatchRun, store::GpuStore, vertex::Vertex},
        strategy::FrameParams,
    },
    world::Pass,
};

/// Two ways to read the vertex arena through one buffer of indices.
pub struct ArenaArrays {
    pub whole: VertexArray,
    pub positions: VertexArray,
}

impl ArenaArrays {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self { whole: VertexArray::new(gpu)?, positions: VertexArray::new(gpu)? })
    }

    pub fn attach(&mut self, store: &GpuStore, indices: &GpuBuffer) {
        store.vertices.attach_lit(&mut self.whole).index(indices);
        store.vertices.attach_positions::<Vertex>(&mut self.positions).index(indices);
    }
}

/// A pane's lists of brushes, on the GPU.
pub struct BrushBuffers {
    pub face_indices: StreamBuffer,
    pub chunk_commands: DrawList,
    face_arrays: ArenaArrays,
    chunk_arrays: ArenaArrays,
}

impl BrushBuffers {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self {
            face_indices: StreamBuffer::new(gpu, None)?,
            chunk_commands: DrawList::new(gpu)?,
            face_arrays: ArenaArrays::new(gpu)?,
            chunk_arrays: ArenaArrays::new(gpu)?,
        })
    }
}

/// Runs, and what they are drawn from.
struct RunSet<'a> {
    runs: &'a [BatchRun],
    /// Where those of plain opaque faces end.
    plain_end: usize,
    list: Option<&'a DrawList>,
    arrays: &'a ArenaArrays,
}

impl RunSet<'_> {
    fn is_plain(&self, run: &BatchRun) -> bool {
        run.range.end <= self.plain_end
    }
}

/// Opaque water and lava are dear to shade, and their sheets mostly run on under the ground.
fn follows_terrain(key: &BatchKey) -> bool {
    key.pass == Pass::Opaque && key.features.contains(Features::FLAGGED)
}

pub struct BrushPass<'a> {
    store: &'a GpuStore,
    all_flashes: usize,
    whole_chunks: Option<RunSet<'a>>,
    faces: RunSet<'a>,
    has_prepass: bool,
}

impl<'a> BrushPass<'a> {
    pub fn new(
        store: &'a GpuStore,
        frame: &FrameParams,
        visible: &'a VisibleBrushes,
        buffers: &'a mut BrushBuffers,
    ) -> Self {
        buffers.face_arrays.attach(store, buffers.face_indices.buffer());
        buffers.chunk_arrays.attach(store, store.indices.buffer());
        let commands = &visible.whole_chunks.commands;
        let whole_chunks = visible.draws_whole_chunks.then_some(RunSet {
            runs: &commands.runs,
            plain_end: commands.plain_items,
            list: Some(&buffers.chunk_commands),
            arrays: &buffers.chunk_arrays,
        });
        let indices = &visible.faces.indices;
        let faces =
            RunSet { runs: &indices.runs, plain_end: indices.plain_items, list: None, arrays: &buffers.face_arrays };
        let all_flashes = visible.visibility.flashes.all().shader_count();
        Self { store, all_flashes, whole_chunks, faces, has_prepass: frame.strategy.has_prepass }
    }

    fn sets(&self) -> impl Iterator<Item = &RunSet<'a>> {
        self.whole_chunks.iter().chain([&self.faces])
    }

    /// The runs are of the indices of the faces.
    pub fn draw_terrain(&self, encoder: &mut DrawEncoder, runs: &[BatchRun]) -> Result<(), GlError> {
        let input = DrawInput { vertices: &self.faces.arrays.whole, source: VertexSource::Terrain, list: None };
        runs.iter().try_for_each(|run| encoder.draw_surfaces(&self.store.materials, input, run))
    }

    /// Draws the depth of the plain opaque faces, if that pays.
    pub fn draw_prepass(&self, encoder: &mut DrawEncoder) -> Result<(), GlError> {
        for set in self.sets().filter(|set| self.has_prepass && set.plain_end > 0) {
            let input = DrawInput { vertices: &set.arrays.positions, source: VertexSource::Brushes, list: set.list };
            encoder.draw_depth(input, 0..set.plain_end, DrawPurpose::Prepass)?;
        }
        Ok(())
    }

    /// It leaves out what [`Self::draw_after_terrain`] draws.
    pub fn draw(&self, encoder: &mut DrawEncoder, pass: Pass) -> Result<(), GlError> {
        self.draw_matching(encoder, |key| key.pass == pass && !follows_terrain(key))
    }

    pub fn draw_after_terrain(&self, encoder: &mut DrawEncoder) -> Result<(), GlError> {
        self.draw_matching(encoder, follows_terrain)
    }

    fn draw_matching(&self, encoder: &mut DrawEncoder, test: impl Fn(&BatchKey) -> bool) -> Result<(), GlError> {
        profile_scope!("ozone.draw");
        for set in self.sets() {
            for run in set.runs.iter().filter(|run| test(self.store.materials.key(run.batch))) {
                self.draw_run(encoder, set, run.clone())?;
            }
        }
        Ok(())
    }

    fn draw_run(&self, encoder: &mut DrawEncoder, set: &RunSet, mut run: BatchRun) -> Result<(), GlError> {
        let is_prepassed = self.has_prepass && set.is_plain(&run);
        let source = if is_prepassed { VertexSource::PrepassedBrushes } else { VertexSource::Brushes };
        let input = DrawInput { vertices: &set.arrays.whole, source, list: set.list };
        // A chunk's static indices know nothing of flashes.
        if set.list.is_some() {
            run.lighting.flashes = self.all_flashes;
        }
        encoder.draw_surfaces(&self.store.materials, input, &run)
    }
}
