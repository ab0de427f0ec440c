//! The draws into shadow maps of one frame. They are listed first, so that their data is uploaded once.

use std::ops::Range;

use glam::DVec4;

use crate::{
    camera::{Camera, Frustum, Lens},
    gl::{DepthMap, GlError, Gpu, Purpose, Rect, Span, Stream, VertexArray},
    profile_count, profile_scope,
    render::{
        View,
        mesh::{Kind, Role},
        painter::{Painter, Run, Source},
        props::Casters,
        scene::Scene,
        uniforms::Uniforms,
        vertex::Vertex,
    },
    world::Pass,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Map {
    Sun,
    Lamps,
}

/// A part of a map, and the light's view of it.
pub struct Patch {
    pub map: Map,
    pub layer: usize,
    pub viewport: Rect,
    pub area: Rect,
    pub camera: Camera,
    /// What can cast into the area.
    pub volume: Frustum,
    /// Moving ones are drawn over what is there, and the others after clearing it.
    pub casters: Casters,
}

enum Step {
    Copy {
        from_layer: usize,
        to_layer: usize,
        area: Rect,
    },
    Draw {
        layer: usize,
        viewport: Rect,
        area: Rect,
        clears: bool,
        uniforms: usize,
        solid: Range<usize>,
        masked: Range<usize>,
        props: Range<usize>,
    },
}

pub struct Passes {
    steps: Vec<(Map, Step)>,
    indices: Vec<u32>,
    /// The batch and the triangle of each masked caster of the patch being listed.
    masked_triangles: Vec<(usize, [u32; 3])>,
    masked: Vec<Run>,
    stream: Stream,
    positions: VertexArray,
    vertices: VertexArray,
}

impl Passes {
    pub fn new(gpu: &Gpu) -> Result<Self, GlError> {
        let (steps, indices, masked_triangles, masked) = Default::default();
        let (stream, positions, vertices) = (Stream::new(gpu, None)?, VertexArray::new(gpu)?, VertexArray::new(gpu)?);
        Ok(Self { steps, indices, masked_triangles, masked, stream, positions, vertices })
    }

    pub fn clear(&mut self) {
        self.steps.clear();
        self.indices.clear();
        self.masked.clear();
    }

    pub fn copy(&mut self, from_layer: usize, to_layer: usize, area: Rect) {
        self.steps.push((Map::Sun, Step::Copy { from_layer, to_layer, area }));
    }

    pub fn add(&mut self, patch: Patch, scene: &mut Scene, view: &View, uniforms: &mut Vec<Uniforms>) {
        let (first_index, first_masked, clears) =
            (self.indices.len(), self.masked.len(), patch.casters != Casters::Moving);
        if clears {
            self.list_brushes(&patch, scene, view);
            scene.terrains.list_casters(view, &patch.volume, &mut self.indices);
        }
        let solid = first_index..self.indices.len();
        self.masked_triangles.sort_unstable();
        for group in self.masked_triangles.chunk_by(|a, b| a.0 == b.0) {
            let start = self.indices.len();
            self.indices.extend(group.iter().flat_map(|(_, triangle)| triangle));
            self.masked.push(Run { batch: group[0].0, is_lamp_lit: false, indices: start..self.indices.len() });
        }
        self.masked_triangles.clear();

        let (props, masked) =
            (scene.props.list_casters(view, &patch.volume, patch.casters), first_masked..self.masked.len());
        if clears || !props.is_empty() {
            let Patch { map, layer, viewport, area, .. } = patch;
            self.steps.push((
                map,
                Step::Draw { layer, viewport, area, clears, uniforms: uniforms.len(), solid, masked, props },
            ));
            uniforms.push(Uniforms::for_depth(&patch.camera));
        }
    }

    /// Only faces that the light shines on cast. So a lamp inside its fitting, or inside a wall, still lights the room.
    fn list_brushes(&mut self, patch: &Patch, scene: &Scene, view: &View) {
        let light: DVec4 = match patch.camera.lens {
            Lens::Perspective(_) => patch.camera.eye.extend(1.0),
            Lens::Orthographic(_) => (-patch.camera.forward()).extend(0.0),
        };
        let (light, materials) = (light.as_vec4(), &scene.store.materials);
        let shows_buried = view.hidden.is_some_and(|hidden| !hidden.is_empty());
        for chunk in
            scene.chunks.index.matching(|bounds| patch.volume.may_see(bounds)).map(|at| &scene.chunks.stored[at])
        {
            let groups = chunk.groups.iter().filter(|(bounds, _)| patch.volume.may_see(bounds));
            let pieces = groups
                .flat_map(|(_, places)| &chunk.pieces[places.start as usize..places.end as usize])
                .filter(|piece| matches!(piece.kind, Kind::Brush | Kind::Section) && piece.is_lasting(view));
            for piece in pieces.filter(|piece| patch.volume.may_see(&piece.bounds) && !view.hides(piece.brush)) {
                let fans = chunk.fans[piece.fans()].iter().filter(|fan| shows_buried || fan.role != Role::Buried);
                for fan in fans.filter(|fan| materials.casts_shadow(fan.material)) {
                    let batch = materials.batch_id(fan.material);
                    let key = &materials.batches()[batch].key;
                    match key.pass {
                        _ if fan.plane.dot(light) <= 0.0 && !key.is_two_sided && !piece.is_sheet => {}
                        Pass::Masked => self.masked_triangles.extend(fan.triangles().map(|triangle| (batch, triangle))),
                        _ => fan.triangles().for_each(|triangle| self.indices.extend_from_slice(&triangle)),
                    }
                }
            }
        }
    }

    pub fn upload(&mut self) -> Result<(), GlError> {
        self.stream.write(&self.indices).map(drop)
    }

    pub fn draw(
        &mut self,
        kind: Map,
        map: &DepthMap,
        painter: &mut Painter,
        scene: &mut Scene,
        blocks: &Stream,
    ) -> Result<(), GlError> {
        profile_scope!("shadow.draw");
        let store = &scene.store;
        for (_, step) in self.steps.iter().filter(|(map, _)| *map == kind) {
            match step {
                Step::Copy { from_layer, to_layer, area } => map.copy(*from_layer, *to_layer, *area),
                Step::Draw { layer, viewport, area, clears, uniforms, solid, masked, props } => {
                    profile_count!("shadow.texels", if *clears { area.size().element_product() as usize } else { 0 });
                    map.aim(*layer, *viewport, *area, *clears);
                    blocks.bind_as_uniforms(Uniforms::bytes_of(*uniforms));
                    if !solid.is_empty() {
                        store.vertices.point_at_positions::<Vertex>(&mut self.positions).index(self.stream.buffer());
                        painter.draw_depth(
                            None,
                            &self.positions,
                            Span::of(None, solid),
                            Source::Brushes,
                            Purpose::Shadow,
                        )?;
                    }
                    for run in &self.masked[masked.clone()] {
                        store.vertices.point::<Vertex>(&mut self.vertices).index(self.stream.buffer());
                        let masked = Some((&store.materials, run.batch));
                        painter.draw_depth(
                            masked,
                            &self.vertices,
                            Span::of(None, &run.indices),
                            Source::Brushes,
                            Purpose::Shadow,
                        )?;
                    }
                    scene.props.draw(painter, store, props.clone(), Purpose::Shadow)?;
                }
            }
        }
        Ok(())
    }
}
