//! A frame's draws into shadow maps and the rain map. All are planned first, so that their data is uploaded once.

use std::ops::Range;

use super::{
    brushes::ArenaArrays,
    encoder::{DrawEncoder, DrawInput, VertexSource},
    props::{PropOutput, PropPass},
};
use crate::{
    camera::Camera,
    gl::{DepthMap, DrawPurpose, GlError, Gpu, Rect, StreamBuffer},
    profile_count, profile_scope,
    render::{
        culling::{
            casters::{CasterDetail, CasterList, CasterQuery, ListedCasters},
            props::PropList,
        },
        resources::{
            features::TextureUnit,
            uniforms::{UniformBlocks, Uniforms},
        },
        scene::GpuScene,
        strategy::FrameParams,
    },
};

/// A part of a depth map, and the camera that draws it.
pub struct DepthView<'a> {
    /// The unit that its map is read from, which also names the map.
    pub map: TextureUnit,
    pub layer: usize,
    pub viewport: Rect,
    /// Only this part of the viewport changes.
    pub area: Rect,
    pub clears: bool,
    pub camera: Camera,
    pub query: CasterQuery<'a>,
}

struct DepthDraw {
    layer: usize,
    viewport: Rect,
    area: Rect,
    clears: bool,
    uniform_block: usize,
    casters: ListedCasters,
    prop_calls: Range<usize>,
}

enum DepthWork {
    Copy { from_layer: usize, to_layer: usize, area: Rect },
    Draw(DepthDraw),
    Publish { layer: usize, area: Rect },
}

struct DepthJob {
    map: TextureUnit,
    work: DepthWork,
}

pub struct DepthMapPass {
    jobs: Vec<DepthJob>,
    casters: CasterList,
    indices: StreamBuffer,
    arrays: ArenaArrays,
}

/// What the owners of depth maps say their needs to.
pub struct DepthPlanner<'a> {
    pub scene: &'a GpuScene,
    pub frame: &'a FrameParams<'a>,
    pub uniforms: &'a mut UniformBlocks,
    pub props: &'a mut PropList,
    pub pass: &'a mut DepthMapPass,
}

impl DepthPlanner<'_> {
    pub fn copy(&mut self, map: TextureUnit, from_layer: usize, to_layer: usize, area: Rect) {
        self.pass.jobs.push(DepthJob { map, work: DepthWork::Copy { from_layer, to_layer, area } });
    }

    /// Has shaders see what has been drawn or copied there.
    pub fn publish(&mut self, map: TextureUnit, layer: usize, area: Rect) {
        self.pass.jobs.push(DepthJob { map, work: DepthWork::Publish { layer, area } });
    }

    pub fn draw(&mut self, view: DepthView) {
        let DepthView { map, layer, viewport, area, clears, camera, query } = view;
        let detail = CasterDetail::new(self.frame, &camera, viewport.size().y);
        let casters = self.pass.casters.add(self.scene, self.frame.view, &query, detail);
        let prop_calls = self.props.list_casters(self.scene, self.frame, &query, detail, &self.pass.casters.portals);
        if clears || !prop_calls.is_empty() {
            let uniform_block = self.uniforms.add(Uniforms::for_depth(&camera));
            let draw = DepthDraw { layer, viewport, area, clears, uniform_block, casters, prop_calls };
            self.pass.jobs.push(DepthJob { map, work: DepthWork::Draw(draw) });
        }
    }
}

impl DepthMapPass {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        Ok(Self {
            jobs: Vec::new(),
            casters: CasterList::default(),
            indices: StreamBuffer::new(gpu, None)?,
            arrays: ArenaArrays::new(gpu)?,
        })
    }

    pub fn clear(&mut self) {
        self.jobs.clear();
        self.casters.clear();
    }

    pub fn upload(&mut self) -> Result<(), GlError> {
        self.indices.write(&self.casters.indices).map(drop)
    }

    /// Does what was planned for one map, and binds it to its unit.
    pub fn draw(
        &mut self,
        encoder: &mut DrawEncoder,
        unit: TextureUnit,
        map: &DepthMap,
        props: &mut PropPass,
        uniforms: &UniformBlocks,
    ) -> Result<(), GlError> {
        profile_scope!("shadow.draw");
        self.arrays.attach(props.store, self.indices.buffer());
        for job in self.jobs.iter().filter(|job| job.map == unit) {
            match &job.work {
                DepthWork::Copy { from_layer, to_layer, area } => map.copy(*from_layer, *to_layer, *area),
                DepthWork::Publish { layer, area } => map.publish(*layer, *area),
                DepthWork::Draw(draw) => {
                    let cleared = if draw.clears { draw.area.size().element_product() as usize } else { 0 };
                    profile_count!("shadow.texels", cleared);
                    map.draw_into(draw.layer, draw.viewport, draw.area, draw.clears);
                    uniforms.bind(draw.uniform_block);
                    self.draw_casters(encoder, draw, props)?;
                }
            }
        }
        map.bind(unit as usize);
        Ok(())
    }

    fn draw_casters(&self, encoder: &mut DrawEncoder, draw: &DepthDraw, props: &mut PropPass) -> Result<(), GlError> {
        let input = |vertices| DrawInput { vertices, source: VertexSource::Brushes, list: None };
        if !draw.casters.outer.is_empty() {
            encoder.draw_depth(input(&self.arrays.positions), draw.casters.outer.clone(), DrawPurpose::Shadow)?;
            encoder.erase_depth(input(&self.arrays.positions), draw.casters.portals.clone())?;
        }
        if !draw.casters.solid.is_empty() {
            encoder.draw_depth(input(&self.arrays.positions), draw.casters.solid.clone(), DrawPurpose::Shadow)?;
        }
        for run in &self.casters.masked_runs[draw.casters.masked.clone()] {
            encoder.draw_masked_depth(&props.store.materials, input(&self.arrays.whole), run)?;
        }
        props.draw(encoder, draw.prop_calls.clone(), PropOutput::DepthMap)
    }
}
