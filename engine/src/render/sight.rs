//! The brushes that one pane draws. The lists last for as long as they hold.
//!
//! A software rasteriser pays dearly for each triangle, so it is sent only the front faces of brushes that show.
//! A GPU draws whole chunks sooner than the CPU could choose among them, unless occlusion removes nearly all.

use std::hash::BuildHasher;

use glam::UVec2;
use rustc_hash::FxBuildHasher;

use super::{
    Shading, View,
    brushes::{BrushList, Selection},
    painter::{Painter, Run, Source},
    scene::Scene,
    store::Store,
    vertex::Vertex,
    visibility::{Search, Visibility, can_occlude},
    whole_chunks::WholeChunks,
};
use crate::{
    camera::{Camera, Frustum},
    diagnostics::{Switches, System},
    gl::{DrawList, GlError, Gpu, Purpose, Span, Stream, VertexArray},
    profile_count, profile_scope,
    stamp::Stamp,
    world::Pass,
};

/// A GPU draws this many pieces faster than the CPU could find that they are hidden.
const FEW_FOR_A_GPU: usize = 2000;
/// A software rasteriser sets up triangles on this thread and fills them on others. The first indices of a long
/// run are the nearest, and hold enough pixels to keep those busy meanwhile.
const HEAD_START: usize = 3 * 1200;

/// All that the lists depend on, but for the viewpoint.
#[derive(Clone, Copy, PartialEq)]
struct Subject {
    stamps: [Option<Stamp>; 2],
    switches: Switches,
    shading: Shading,
    hidden: u64,
    has_vertex_snap: bool,
    may_draw_whole: bool,
    size: (UVec2, f64),
}

#[derive(Clone, Copy, PartialEq)]
struct Viewpoint {
    camera: Camera,
    observer: Option<Frustum>,
    selection: Selection,
    flashes: u64,
}

pub struct Sight {
    pub pane: usize,
    /// How many pictures have been drawn without it.
    pub idle: usize,
    subject: Option<Subject>,
    viewpoint: Option<Viewpoint>,
    pub visibility: Visibility,
    faces: BrushList,
    face_indices: Stream,
    whole: WholeChunks,
    is_drawing_whole: bool,
    /// For whole vertices and for positions alone: with the faces' indices, and with the arena's.
    arrays: [[VertexArray; 2]; 2],
}

/// Runs, and what they are drawn from.
struct Listed<'a> {
    runs: &'a [Run],
    /// Where those of plain opaque faces end.
    plain_end: usize,
    list: Option<&'a DrawList>,
    arrays: &'a [VertexArray; 2],
}

impl Sight {
    pub fn new(gpu: &Gpu, pane: usize) -> Result<Self, GlError> {
        let (idle, subject, viewpoint, visibility, faces, is_drawing_whole) = Default::default();
        let (face_indices, whole) = (Stream::new(gpu, None)?, WholeChunks::new(gpu)?);
        let pair = || Ok::<_, GlError>([VertexArray::new(gpu)?, VertexArray::new(gpu)?]);
        let arrays = [pair()?, pair()?];
        Ok(Self { pane, idle, subject, viewpoint, visibility, faces, face_indices, whole, is_drawing_whole, arrays })
    }

    /// `size` is that of the picture, and its aspect as shown.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        selection: Selection,
        scene: &mut Scene,
        view: &View,
        size: (UVec2, f64),
    ) -> Result<(), GlError> {
        let subject = Subject {
            stamps: [Some(scene.chunks.stamp), scene.scenery],
            switches: view.switches,
            shading: view.shading,
            hidden: view.hidden_digest(),
            has_vertex_snap: view.look.has_vertex_snap,
            may_draw_whole: selection.suits_ranges()
                && view.switches.on(System::Multidraw)
                && view.look.prefers_whole_chunks.unwrap_or(!gpu.is_software()),
            size,
        };
        let reaches = view.flashes.iter().map(|flash| flash.position.extend(flash.radius.unwrap_or(0.0)));
        let flashes =
            reaches.fold(0, |all, reach| FxBuildHasher.hash_one((all, reach.to_array().map(f64::to_bits), 1)));
        let viewpoint = Viewpoint { camera: view.camera, observer: view.observer, selection, flashes };
        if self.subject.replace(subject) != Some(subject) || !view.switches.on(System::Lazy) {
            self.viewpoint = None;
            self.whole.forget();
        }
        let mut is_reused = self.viewpoint.take() == Some(viewpoint);
        if !is_reused {
            is_reused = self.find(scene, view, &subject)?;
            self.faces.gather(scene, &self.visibility, view, &selection, self.is_drawing_whole);
            self.face_indices.write(&self.faces.indices.items)?;
        }
        self.viewpoint = Some(viewpoint);

        let [fast, per_face, faces] = self.faces.counts;
        profile_count!("cull.reused", usize::from(is_reused));
        profile_count!("cull.occluded", self.visibility.occluded);
        profile_count!("lod.brushes", self.visibility.coarse);
        profile_count!("brush.total", if self.is_drawing_whole { self.whole.brushes } else { fast + per_face });
        profile_count!("brush.world", scene.chunks.brush_count);
        profile_count!("brush.fast", fast);
        profile_count!("brush.perface", per_face);
        profile_count!("draw.faces", faces);
        Ok(())
    }

    /// Says whether the chunks that were found before are drawn again.
    fn find(&mut self, scene: &mut Scene, view: &View, subject: &Subject) -> Result<bool, GlError> {
        if !subject.may_draw_whole {
            self.is_drawing_whole = !self.visibility.find(scene, view, subject.size, Search::All);
            return Ok(false);
        }
        let is_covered = self.whole.covers(&view.camera, subject.size.1);
        if !is_covered {
            self.whole.cull(scene, view, subject.size.1);
            self.is_drawing_whole = self.whole.pieces <= FEW_FOR_A_GPU || !can_occlude(view);
        }
        self.is_drawing_whole = self.is_drawing_whole
            || !self.visibility.find(scene, view, subject.size, Search::AtMost(FEW_FOR_A_GPU / 2));
        if self.is_drawing_whole {
            self.whole.list(scene)?;
            self.visibility.find(scene, view, subject.size, Search::Loose);
        }
        Ok(is_covered && self.is_drawing_whole)
    }

    /// Sky portals, depth if it pays, and then opaque and masked faces.
    pub fn draw_solid(&mut self, painter: &mut Painter, store: &Store, view: &View) -> Result<(), GlError> {
        profile_scope!("world.geometry");
        for ([vertices, positions], indices) in
            self.arrays.iter_mut().zip([self.face_indices.buffer(), store.indices.buffer()])
        {
            store.vertices.point::<Vertex>(vertices).index(indices);
            store.vertices.point_at_positions::<Vertex>(positions).index(indices);
        }
        self.draw(painter, store, view, Pass::Portal)?;
        // Depth first pays where pixels are dear and triangles cheap: under lamps, on a GPU.
        let is_dear = self.lists().any(|l| l.runs.iter().any(|run| run.is_lamp_lit && run.indices.end <= l.plain_end));
        let pays = view.look.prefers_prepass.unwrap_or(is_dear && !painter.gpu.is_software());
        let has_prepass = pays && view.shading == Shading::Lit && view.switches.on(System::Prepass);
        for Listed { plain_end, list, arrays, .. } in self.lists().filter(|listed| has_prepass && listed.plain_end > 0)
        {
            painter.draw_depth(None, &arrays[1], Span::of(list, &(0..plain_end)), Source::Brushes, Purpose::Prepass)?;
        }
        self.draw_runs(painter, store, view, Pass::Opaque, has_prepass)?;
        self.draw(painter, store, view, Pass::Masked)
    }

    pub fn draw(&self, painter: &mut Painter, store: &Store, view: &View, pass: Pass) -> Result<(), GlError> {
        self.draw_runs(painter, store, view, pass, false)
    }

    fn draw_runs(
        &self,
        painter: &mut Painter,
        store: &Store,
        view: &View,
        pass: Pass,
        has_prepass: bool,
    ) -> Result<(), GlError> {
        profile_scope!("ozone.draw");
        for Listed { runs, plain_end, list, arrays } in self.lists() {
            for run in runs.iter().filter(|run| store.materials.batches()[run.batch].key.pass == pass) {
                let is_prepassed = has_prepass && run.indices.end <= plain_end;
                let source = if is_prepassed { Source::PrepassedBrushes } else { Source::Brushes };
                // A chunk's ranges know nothing of flashes.
                let is_lamp_lit = run.is_lamp_lit || list.is_some() && !view.flashes.is_empty();
                let mut rest = Run { is_lamp_lit, ..run.clone() };
                if painter.gpu.is_software()
                    && view.shading != Shading::Wire
                    && list.is_none()
                    && rest.indices.len() > 5 * HEAD_START
                {
                    let head = Run { indices: rest.indices.start..rest.indices.start + HEAD_START, ..rest };
                    painter.draw(&store.materials, &arrays[0], &head, list, source)?;
                    painter.gpu.start_work();
                    rest.indices.start += HEAD_START;
                }
                painter.draw(&store.materials, &arrays[0], &rest, list, source)?;
            }
        }
        Ok(())
    }

    fn lists(&self) -> impl Iterator<Item = Listed<'_>> {
        let (faces, whole, [own, arenas]) = (&self.faces.indices, &self.whole.commands, &self.arrays);
        let whole =
            Listed { runs: &whole.runs, plain_end: whole.plain_items, list: Some(&self.whole.list), arrays: arenas };
        let faces = Listed { runs: &faces.runs, plain_end: faces.plain_items, list: None, arrays: own };
        self.is_drawing_whole.then_some(whole).into_iter().chain([faces])
    }
}
