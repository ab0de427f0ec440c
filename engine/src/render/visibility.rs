//! Finds the pieces and props that a view may see, from near to far.
//!
//! Occlusion needs no depth buffer and no compile step. Things are visited in order of their nearest depth, and a
//! visible opaque brush covers its pixels only once the visit has passed its farthest. So whatever lies wholly under
//! covered pixels is behind them.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::UVec2;

use super::{Shading, View, coverage::Coverage, mesh::Piece, scene::Scene, specks::Specks, view::sort_key};
use crate::{
    camera::{Frustum, Lens},
    diagnostics::System,
    document::LineId,
    geometry::Aabb,
    profile_count, profile_scope,
    world::World,
};

/// A GPU draws this many pieces faster than the CPU could find that they are hidden.
const FEW_FOR_A_GPU: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stop {
    Cover(LineId),
    Chunk(u32),
    Piece(u32, u32),
    Prop(u32),
}

#[derive(Default)]
pub struct Visibility {
    /// Each one's farthest depth, chunk and place in it, near to far. Floors and walls end far away, so they come
    /// after what stands in front of them, and fewer pixels are shaded twice.
    pub pieces: Vec<(u32, u32, u32)>,
    pub props: Vec<usize>,
    queue: BinaryHeap<Reverse<(u32, Stop)>>,
    coverage: Coverage,
}

impl Visibility {
    pub fn find(
        &mut self,
        world: &World,
        scene: &mut Scene,
        view: &View,
        frustum: Option<&Frustum>,
        size: UVec2,
        is_software: bool,
    ) {
        profile_scope!("ozone.cull");
        let Scene { chunks, lights, props, .. } = scene;
        let may_see = |bounds: &Aabb| frustum.is_none_or(|frustum| frustum.may_see(bounds));
        let stop = |bounds: &Aabb, stop| Reverse((view.near_to_far(bounds), stop));
        let mut candidates = 0;
        for at in chunks.index.matching(may_see) {
            self.queue.push(stop(&chunks.stored[at].bounds, Stop::Chunk(at as u32)));
            candidates += chunks.stored[at].pieces.len();
        }
        self.queue.extend(props.within(view, frustum).map(|at| stop(&props.bounds(at), Stop::Prop(at as u32))));

        let occludes =
            [System::Batching, System::Cull, System::Occlusion].iter().all(|system| view.switches.on(*system))
                && matches!(view.camera.lens, Lens::Perspective(_))
                && view.shading != Shading::Wire
                && !view.look.has_vertex_snap
                && (is_software || candidates > FEW_FOR_A_GPU);
        if occludes {
            self.coverage.clear(&view.camera, size);
        }
        self.pieces.clear();
        self.props.clear();
        let mut specks = Specks::of(view, size);
        let (mut brushes, mut occluded, mut to_visit) = (0, 0, self.queue.len());
        while let Some(Reverse((_, next))) = self.queue.pop().filter(|_| to_visit > 0) {
            let bounds = match next {
                Stop::Cover(line) => {
                    let faces = world.brush(line).into_iter().flat_map(|brush| brush.drawn().faces());
                    faces.for_each(|face| self.coverage.cover(&face.polygon));
                    continue;
                }
                Stop::Chunk(at) => chunks.stored[at as usize].bounds,
                Stop::Piece(at, place) => chunks.stored[at as usize].pieces[place as usize].bounds,
                Stop::Prop(at) => props.bounds(at as usize),
            };
            to_visit -= 1;
            match next {
                _ if occludes && self.coverage.hides(&bounds) => occluded += 1,
                Stop::Chunk(at) => {
                    chunks.stored[at as usize].light(lights);
                    for (place, piece) in (0..).zip(&chunks.stored[at as usize].pieces) {
                        if may_see(&piece.bounds.with_cull_margin())
                            && is_shown(piece, view)
                            && !specks.as_mut().is_some_and(|specks| specks.repeats(piece))
                        {
                            self.queue.push(stop(&piece.bounds, Stop::Piece(at, place)));
                            to_visit += 1;
                        }
                    }
                }
                Stop::Piece(at, place) => {
                    let piece = &chunks.stored[at as usize].pieces[place as usize];
                    let [_, farthest] = view.depths_of(&bounds);
                    self.pieces.push((sort_key(farthest), at, place));
                    brushes += usize::from(piece.brush.is_some());
                    if let Some(line) = piece.brush.filter(|_| occludes && piece.is_occluder) {
                        // A little more, for what the depth buffer cannot tell apart.
                        let passed = farthest.max(0.0) * 1.002 + 0.01;
                        self.queue.push(Reverse((sort_key(passed), Stop::Cover(line))));
                    }
                }
                Stop::Prop(at) => self.props.push(at as usize),
                Stop::Cover(_) => {}
            }
        }
        self.queue.clear();
        self.pieces.sort_unstable();
        profile_count!("brush.total", brushes);
        profile_count!("brush.world", chunks.brush_count);
        profile_count!("cull.occluded", occluded);
    }
}

fn is_shown(piece: &Piece, view: &View) -> bool {
    let is_observed =
        view.observer.is_some_and(|cone| piece.is_mover || piece.is_quantum && cone.may_see(&piece.bounds));
    !view.hides(piece.brush) && !is_observed
}
