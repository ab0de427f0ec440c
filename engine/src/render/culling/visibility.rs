//! Finds the pieces and props that a view may see, from near to far.
//!
//! Occlusion needs no depth buffer and no compile step. Things are visited in order of their nearest depth, and a
//! visible opaque brush covers its pixels only once the visit has passed its farthest. So whatever lies wholly under
//! covered pixels is behind them. What terrain hides is found apart, by the [`Horizon`].

use std::{cmp::Reverse, collections::BinaryHeap};

use either::Either;

use super::{
    flashes::VisibleFlashes, horizon::Horizon, lod::LodTolerance, occlusion_buffer::OcclusionBuffer,
    projector::side_facing, small_objects::SmallObjectFilter,
};
use crate::{
    camera::Frustum,
    diagnostics::System,
    geometry::Aabb,
    profile_scope,
    render::{
        scene::{
            GpuScene,
            groups::CullGroup,
            mesh::{EDGE_ON_MARGIN, Fan, MeshPiece, Occluder, PieceKind},
            props::Props,
            stored_chunk::StoredChunk,
        },
        strategy::FrameParams,
        view::{View, sort_key},
    },
    world::Prop,
};

/// What props, terrain and sprites are grown by before they are tested, for the driver's rounding.
const ROUNDING_MARGIN: f64 = 0.1;

/// Which pieces are sought.
#[derive(Clone, Copy, PartialEq)]
pub enum PieceQuery {
    All,
    /// All, unless there are more than this many.
    AtMost(usize),
    /// Those with faces that their chunk's static indices lack.
    Dynamic,
}

/// A piece, by its chunk's place in the scene and its own in the chunk.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PieceRef {
    pub chunk: u32,
    pub piece: u32,
}

impl PieceRef {
    pub fn resolve(self, scene: &GpuScene) -> (&StoredChunk, &MeshPiece) {
        let chunk = &scene.chunks.stored[self.chunk as usize];
        (chunk, &chunk.pieces[self.piece as usize])
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct VisiblePiece {
    /// As a sort key.
    far_depth: u32,
    pub place: PieceRef,
    /// If it is a box, a bit for each side that is known not to show.
    hidden_sides: u8,
}

impl VisiblePiece {
    pub fn is_hidden(&self, fan: &Fan) -> bool {
        self.hidden_sides != 0 && self.hidden_sides >> side_facing(fan.plane.truncate()) & 1 == 1
    }
}

#[derive(Clone, Copy)]
enum CullNode {
    PieceGroup {
        chunk: u32,
        group: u32,
    },
    Piece(PieceRef),
    /// A visible piece that the visit has passed, and that now covers its pixels.
    Occluder(PieceRef),
    /// The same for one of the view's movers.
    MoverOccluder(u32),
    PropGroup(u32),
    Prop(u32),
}

/// Gives the nearest node first.
#[derive(Default)]
struct NodeQueue {
    /// A depth's sort key in the high half, and a place in `nodes` in the low half.
    order: BinaryHeap<Reverse<u64>>,
    nodes: Vec<CullNode>,
}

impl NodeQueue {
    fn clear(&mut self) {
        self.order.clear();
        self.nodes.clear();
    }

    fn push(&mut self, depth: u32, node: CullNode) {
        self.order.push(Reverse(u64::from(depth) << 32 | self.nodes.len() as u64));
        self.nodes.push(node);
    }

    fn pop(&mut self) -> Option<CullNode> {
        self.order.pop().map(|Reverse(key)| self.nodes[key as u32 as usize])
    }
}

#[derive(Default)]
pub struct Visibility {
    /// By their farthest depth. Floors and walls end far away, so they come after what stands in front of them, and
    /// fewer pixels are shaded twice.
    pub pieces: Vec<VisiblePiece>,
    /// The world's own, near to far.
    pub props: Vec<usize>,
    pub flashes: VisibleFlashes,
    /// How many groups, pieces and props were found hidden.
    pub occluded: usize,
    /// How many of the pieces have fewer slices than their brush.
    pub coarse: usize,
    frustum: Option<Frustum>,
    occludes: bool,
    queue: NodeQueue,
    occlusion: OcclusionBuffer,
    horizon: Horizon,
}

impl Visibility {
    /// For whatever else is drawn or lights what is. It is false only for a box of which no pixel shows.
    pub fn may_see(&self, bounds: &Aabb) -> bool {
        self.is_in_frustum(bounds)
            && !self.horizon.hides(bounds)
            && !(self.occludes && self.occlusion.hides_at_its_depth(bounds))
    }

    /// The same for a box that vertices lie on.
    pub fn may_see_mesh(&self, bounds: &Aabb) -> bool {
        self.may_see(&bounds.grown(ROUNDING_MARGIN))
    }

    pub fn is_in_frustum(&self, bounds: &Aabb) -> bool {
        self.frustum.as_ref().is_none_or(|frustum| frustum.may_see(bounds))
    }

    /// False if it found too many, and gave up.
    pub fn find(&mut self, scene: &GpuScene, frame: &FrameParams, query: PieceQuery) -> bool {
        profile_scope!("ozone.cull");
        self.start(frame, query);
        self.horizon.find(scene, frame);
        self.queue_groups(scene, frame.view, query);
        self.queue_movers(frame.view);
        let mut small_objects = SmallObjectFilter::of(frame);
        let tolerance = LodTolerance::new(frame);
        let view = frame.view;
        while let Some(node) = self.queue.pop() {
            match node {
                CullNode::PieceGroup { chunk, group } => {
                    self.visit_piece_group(scene, view, chunk, group, query, |piece| {
                        is_shown(piece, view)
                            && piece.errors.contains(&tolerance.within(view, &piece.bounds))
                            && !small_objects.as_mut().is_some_and(|filter| filter.is_repeat(piece))
                    });
                }
                CullNode::Piece(place) => self.visit_piece(scene, frame, place),
                CullNode::Occluder(place) => self.draw_occluder(scene, view, place),
                CullNode::MoverOccluder(at) => self.draw_mover(view, &view.movers[at as usize]),
                CullNode::PropGroup(group) => self.visit_prop_group(&scene.props, frame, group),
                CullNode::Prop(at) => {
                    if !self.hides(&scene.props.bounds(at as usize)) {
                        self.props.push(at as usize);
                    }
                }
            }
            if query == PieceQuery::AtMost(self.pieces.len()) {
                return false;
            }
        }
        self.pieces.sort_unstable();
        self.flashes = VisibleFlashes::new(view, |reach| self.may_see(reach));
        true
    }

    fn start(&mut self, frame: &FrameParams, query: PieceQuery) {
        let camera = &frame.view.camera;
        self.frustum = frame.strategy.culls_by_frustum.then(|| camera.frustum(frame.aspect));
        self.occludes = frame.strategy.culls_occluded && query != PieceQuery::Dynamic;
        if self.occludes {
            self.occlusion.clear(camera, frame.size, frame.view.is_multisampled());
        }
        self.queue.clear();
        self.pieces.clear();
        self.props.clear();
        self.occluded = 0;
        self.coarse = 0;
    }

    fn queue_groups(&mut self, scene: &GpuScene, view: &View, query: PieceQuery) {
        let frustum = self.frustum.as_ref();
        let may_see = |bounds: &Aabb| frustum.is_none_or(|frustum| frustum.may_see(bounds));
        for at in scene.chunks.index.matching(may_see) {
            let chunk = &scene.chunks.stored[at];
            for (number, group) in (0..).zip(&chunk.groups) {
                if sought_pieces(chunk, group, query).next().is_some() && may_see(&group.bounds.with_cull_margin()) {
                    let node = CullNode::PieceGroup { chunk: at as u32, group: number };
                    self.queue.push(view.near_to_far(&group.bounds), node);
                }
            }
        }
        for (number, group) in (0..).zip(&scene.props.groups) {
            if may_see(&group.bounds.with_cull_margin()) {
                self.queue.push(view.near_to_far(&group.bounds), CullNode::PropGroup(number));
            }
        }
    }

    fn queue_movers(&mut self, view: &View) {
        for (at, prop) in (0..).zip(view.movers).filter(|(_, prop)| self.occludes && is_occluder(prop)) {
            if self.frustum.as_ref().is_none_or(|frustum| frustum.may_see(&prop.bounds())) {
                self.queue.push(sort_key(depth_past(&prop.bounds(), view)), CullNode::MoverOccluder(at));
            }
        }
    }

    /// A triangle that is turned away covers nothing.
    fn draw_mover(&mut self, view: &View, prop: &Prop) {
        if self.occlusion.hides(&prop.bounds()) {
            return;
        }
        let depth = depth_past(&prop.bounds(), view) as f32;
        for (part, _) in prop.parts().filter(|(_, material)| material.is_opaque()) {
            for triangle in part.indices.chunks(3) {
                let corner = |index: &u32| prop.to_world(part.vertices[*index as usize].position.as_dvec3());
                self.occlusion.cover(triangle.iter().map(corner), depth);
            }
        }
    }

    fn visit_piece_group(
        &mut self,
        scene: &GpuScene,
        view: &View,
        chunk: u32,
        group: u32,
        query: PieceQuery,
        mut is_wanted: impl FnMut(&MeshPiece) -> bool,
    ) {
        let stored = &scene.chunks.stored[chunk as usize];
        let group = &stored.groups[group as usize];
        if self.hides(&group.bounds) {
            return;
        }
        let is_all_in_view = self.frustum.as_ref().is_none_or(|frustum| frustum.holds(&group.bounds.corners()));
        for at in sought_pieces(stored, group, query) {
            let piece = &stored.pieces[at as usize];
            let is_in_view = is_all_in_view || self.is_in_frustum(&piece.bounds.with_cull_margin());
            // Most of what is hidden is so already, and then takes no turn in the queue.
            if is_in_view && is_wanted(piece) && !self.hides(&piece.bounds) {
                self.queue.push(view.near_to_far(&piece.bounds), CullNode::Piece(PieceRef { chunk, piece: at }));
            }
        }
    }

    fn visit_piece(&mut self, scene: &GpuScene, frame: &FrameParams, place: PieceRef) {
        let (view, (_, piece)) = (frame.view, place.resolve(scene));
        let hidden_sides = if self.occludes && frame.strategy.culls_hidden_faces && piece.cover == Occluder::Box {
            self.occlusion.hidden_sides(&piece.bounds)
        } else {
            (!self.occludes || !self.occlusion.hides(&piece.bounds)).then_some(0)
        };
        let Some(hidden_sides) = hidden_sides else {
            self.occluded += 1;
            return;
        };
        self.pieces.push(VisiblePiece { far_depth: sort_key(view.depths_of(&piece.bounds).end), place, hidden_sides });
        self.coarse += usize::from(piece.kind == PieceKind::Coarse);
        if self.occludes && piece.cover != Occluder::None {
            self.queue.push(sort_key(depth_past(&piece.bounds, view)), CullNode::Occluder(place));
        }
    }

    fn visit_prop_group(&mut self, props: &Props, frame: &FrameParams, group: u32) {
        let group = &props.groups[group as usize];
        if self.hides(&group.bounds) {
            return;
        }
        for at in props_within(props, group, frame, self.frustum.as_ref()) {
            self.queue.push(frame.view.near_to_far(&props.bounds(at)), CullNode::Prop(at as u32));
        }
    }

    fn hides(&mut self, bounds: &Aabb) -> bool {
        let is_hidden = self.horizon.hides(bounds) || self.occludes && self.occlusion.hides(bounds);
        self.occluded += usize::from(is_hidden);
        is_hidden
    }

    fn draw_occluder(&mut self, scene: &GpuScene, view: &View, place: PieceRef) {
        let (chunk, piece) = place.resolve(scene);
        let depth = depth_past(&piece.bounds, view) as f32;
        let Occluder::Fans(start) = piece.cover else { return self.occlusion.cover_box(&piece.bounds, depth) };
        let fans = &chunk.fans[piece.fans()];
        let eye = view.camera.eye.extend(1.0);
        for fan in fans.iter().filter(|fan| fan.plane.as_dvec4().dot(eye) > f64::from(EDGE_ON_MARGIN)) {
            self.occlusion.cover(chunk.occluder_outline(piece, start, fan), depth);
        }
    }
}

/// The places of a group's props that the view shows, and that a volume may hold.
pub fn props_within(
    props: &Props,
    group: &CullGroup,
    frame: &FrameParams,
    volume: Option<&Frustum>,
) -> impl Iterator<Item = usize> {
    let members = if frame.view.switches.on(System::Props) { group.of(&props.members) } else { &[] };
    members.iter().copied().filter(move |at| {
        let placed = &props.placed[*at];
        let is_dropped = frame.view.hides(placed.line) || frame.strategy.drops_repeated_props && placed.is_repeat;
        !is_dropped && volume.is_none_or(|volume| volume.may_see(&placed.prop.bounds().with_cull_margin()))
    })
}

/// Doors and lifts hide what is behind them, if they are plain enough for that to pay.
pub fn is_occluder(mover: &Prop) -> bool {
    const MOST_TRIANGLES: usize = 200;
    mover.mover_id().is_some() && mover.model().rig().is_none() && mover.model().triangle_count() <= MOST_TRIANGLES
}

/// A little beyond a box, for what the depth buffer cannot tell apart.
fn depth_past(bounds: &Aabb, view: &View) -> f64 {
    const RELATIVE_MARGIN: f64 = 1.002;
    const MARGIN: f64 = 0.01;
    view.depths_of(bounds).end.max(0.0) * RELATIVE_MARGIN + MARGIN
}

fn sought_pieces(chunk: &StoredChunk, group: &CullGroup, query: PieceQuery) -> impl Iterator<Item = u32> {
    let all = group.members.clone();
    if query != PieceQuery::Dynamic {
        return Either::Left(all);
    }
    let [start, end] = [all.start, all.end].map(|end| chunk.dynamic_pieces.partition_point(|place| *place < end));
    Either::Right(chunk.dynamic_pieces[start..end].iter().copied())
}

/// In the game a moving brush is drawn as a prop, and a quantum brush only while nobody looks at it.
fn is_shown(piece: &MeshPiece, view: &View) -> bool {
    let is_left_out =
        view.observer.is_some_and(|cone| piece.is_mover || piece.is_quantum && cone.may_see(&piece.bounds));
    view.shows_brushes && !view.hides(piece.brush) && !is_left_out
}
