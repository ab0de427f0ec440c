//! Finds the pieces and props that a view may see, from near to far.
//!
//! Occlusion needs no depth buffer and no compile step. Things are visited in order of their nearest depth, and a
//! visible opaque brush covers its pixels only once the visit has passed its farthest. So whatever lies wholly under
//! covered pixels is behind them.

use std::{cmp::Reverse, collections::BinaryHeap};

use either::Either;
use glam::UVec2;

use super::{
    Shading, View,
    coverage::Coverage,
    detail::Tolerance,
    mesh::{Cover, Kind, Piece},
    scene::Scene,
    specks::Specks,
    stored_chunk::{Ranges, StoredChunk},
    view::sort_key,
};
use crate::{
    camera::{Frustum, Lens},
    diagnostics::System,
    geometry::Aabb,
    profile_scope,
};

/// Which pieces are sought.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    All,
    /// All, unless there are more than this many.
    AtMost(usize),
    /// Those with faces that their chunk's ranges lack.
    Loose,
}

#[derive(Clone, Copy)]
enum Stop {
    Cover(u32, u32),
    Group(u32, u32),
    Piece(u32, u32),
    Props(u32),
    Prop(u32),
}

/// Gives the nearest stop first.
#[derive(Default)]
struct Queue {
    /// A depth's sort key above a place in `stops`.
    order: BinaryHeap<Reverse<u64>>,
    stops: Vec<Stop>,
}

impl Queue {
    fn push(&mut self, depth: u32, stop: Stop) {
        self.order.push(Reverse(u64::from(depth) << 32 | self.stops.len() as u64));
        self.stops.push(stop);
    }

    fn pop(&mut self) -> Option<Stop> {
        self.order.pop().map(|Reverse(key)| self.stops[key as u32 as usize])
    }
}

#[derive(Default)]
pub struct Visibility {
    /// Each one's farthest depth, chunk and place in it, near to far. Floors and walls end far away, so they come
    /// after what stands in front of them, and fewer pixels are shaded twice.
    pub pieces: Vec<(u32, u32, u32)>,
    /// The world's own, near to far.
    pub props: Vec<usize>,
    /// How many chunks, pieces and props were found hidden.
    pub occluded: usize,
    /// How many of the pieces have fewer slices than their brush.
    pub coarse: usize,
    frustum: Option<Frustum>,
    occludes: bool,
    queue: Queue,
    coverage: Coverage,
}

pub fn can_occlude(view: &View) -> bool {
    [System::Batching, System::Cull, System::Occlusion].iter().all(|system| view.switches.on(*system))
        && matches!(view.camera.lens, Lens::Perspective(_))
        && view.shading != Shading::Wire
        && !view.look.has_vertex_snap
}

impl Visibility {
    /// For whatever else is drawn or lights what is. It is false only for a box of which no pixel shows.
    pub fn may_see(&self, bounds: &Aabb) -> bool {
        self.is_in_frustum(bounds) && !(self.occludes && self.coverage.hides_at_its_depth(bounds))
    }

    pub fn is_in_frustum(&self, bounds: &Aabb) -> bool {
        self.frustum.as_ref().is_none_or(|frustum| frustum.may_see(bounds))
    }

    /// False if it found too many, and gave up.
    pub fn find(&mut self, scene: &mut Scene, view: &View, (size, aspect): (UVec2, f64), search: Search) -> bool {
        profile_scope!("ozone.cull");
        let Scene { chunks, lights, props, store, .. } = scene;
        let frustum = view.switches.on(System::Cull).then(|| view.camera.frustum(aspect));
        (self.frustum, self.occludes) = (frustum, search != Search::Loose && can_occlude(view));
        let may_see = |bounds: &Aabb| frustum.as_ref().is_none_or(|frustum| frustum.may_see(bounds));
        self.queue.order.clear();
        self.queue.stops.clear();
        for (at, chunk) in chunks.index.matching(may_see).map(|at| (at as u32, &chunks.stored[at])) {
            for (group, (bounds, _)) in (0..).zip(&chunk.groups) {
                if places(chunk, group, search).next().is_some() && may_see(&bounds.with_cull_margin()) {
                    self.queue.push(view.near_to_far(bounds), Stop::Group(at, group));
                }
            }
        }
        for (at, (bounds, _)) in (0..).zip(&props.groups).filter(|(_, (bounds, _))| may_see(&bounds.with_cull_margin()))
        {
            self.queue.push(view.near_to_far(bounds), Stop::Props(at));
        }
        if self.occludes {
            self.coverage.clear(&view.camera, size);
        }
        self.pieces.clear();
        self.props.clear();
        (self.occluded, self.coarse) = (0, 0);
        let (mut specks, tolerance) = (Specks::of(view, size), Tolerance::new(view, size));
        while let Some(next) = self.queue.pop() {
            match next {
                Stop::Cover(at, place) => self.cover(&chunks.stored[at as usize], place, view),
                Stop::Group(at, group) if !self.hides(&chunks.stored[at as usize].groups[group as usize].0) => {
                    chunks.stored[at as usize].light(lights, store);
                    let chunk = &chunks.stored[at as usize];
                    let is_all_in_view =
                        frustum.as_ref().is_none_or(|frustum| frustum.holds(&chunk.groups[group as usize].0.corners()));
                    for (place, piece) in
                        places(chunk, group, search).map(|place| (place, &chunk.pieces[place as usize]))
                    {
                        if (is_all_in_view || may_see(&piece.bounds.with_cull_margin()))
                            && is_shown(piece, view)
                            && piece.errors.contains(&tolerance.within(view, &piece.bounds))
                            && !specks.as_mut().is_some_and(|specks| specks.repeats(piece))
                        {
                            self.queue.push(view.near_to_far(&piece.bounds), Stop::Piece(at, place));
                        }
                    }
                }
                Stop::Piece(at, place) => {
                    self.visit(&chunks.stored[at as usize].pieces[place as usize], at, place, view)
                }
                Stop::Props(group) if !self.hides(&props.groups[group as usize].0) => {
                    for at in props.within(&props.groups[group as usize], view, frustum.as_ref()) {
                        self.queue.push(view.near_to_far(&props.bounds(at)), Stop::Prop(at as u32));
                    }
                }
                Stop::Prop(at) if !self.hides(&props.bounds(at as usize)) => self.props.push(at as usize),
                Stop::Group(..) | Stop::Props(_) | Stop::Prop(_) => {}
            }
            if search == Search::AtMost(self.pieces.len()) {
                return false;
            }
        }
        self.pieces.sort_unstable();
        true
    }

    fn hides(&mut self, bounds: &Aabb) -> bool {
        let is_hidden = self.occludes && self.coverage.hides(bounds);
        self.occluded += usize::from(is_hidden);
        is_hidden
    }

    fn visit(&mut self, piece: &Piece, chunk: u32, place: u32, view: &View) {
        if !self.hides(&piece.bounds) {
            self.pieces.push((sort_key(view.depths_of(&piece.bounds)[1]), chunk, place));
            self.coarse += usize::from(piece.kind == Kind::Coarse);
            if self.occludes && piece.cover != Cover::None {
                self.queue.push(sort_key(depth_past(piece, view)), Stop::Cover(chunk, place));
            }
        }
    }

    fn cover(&mut self, chunk: &StoredChunk, place: u32, view: &View) {
        let piece = &chunk.pieces[place as usize];
        let depth = depth_past(piece, view) as f32;
        let Cover::Fans(start) = piece.cover else { return self.coverage.cover_box(&piece.bounds, depth) };
        let (fans, eye) = (&chunk.fans[piece.fans()], view.camera.eye.extend(1.0));
        // Single precision must not take a face that is edge on for a front.
        for fan in fans.iter().filter(|fan| fan.plane.as_dvec4().dot(eye) > 0.02) {
            let points = &chunk.outlines[(start + fan.first - fans[0].first) as usize..][..fan.count as usize];
            self.coverage.cover(points[2 * usize::from(fan.is_centred)..].iter().map(|point| point.as_dvec3()), depth);
        }
    }
}

/// A little beyond the piece, for what the depth buffer cannot tell apart.
fn depth_past(piece: &Piece, view: &View) -> f64 {
    view.depths_of(&piece.bounds)[1].max(0.0) * 1.002 + 0.01
}

fn places(chunk: &StoredChunk, group: u32, search: Search) -> impl Iterator<Item = u32> {
    let all = chunk.groups[group as usize].1.clone();
    let Some(Ranges { loose, .. }) = chunk.ranges.as_ref().filter(|_| search == Search::Loose) else {
        return Either::Left(all);
    };
    let [start, end] = [all.start, all.end].map(|end| loose.partition_point(|place| *place < end));
    Either::Right(loose[start..end].iter().copied())
}

fn is_shown(piece: &Piece, view: &View) -> bool {
    let is_observed =
        view.observer.is_some_and(|cone| piece.is_mover || piece.is_quantum && cone.may_see(&piece.bounds));
    !view.hides(piece.brush) && !is_observed
}
