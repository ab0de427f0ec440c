//! Runs a span buffer over a view's shapes. The picture is cut into bands of rows, which other threads begin on while
//! the frame's own thread does other work.

use std::{
    ops::Range,
    sync::{
        Arc, Mutex, PoisonError, RwLock, RwLockWriteGuard,
        mpsc::{SyncSender, sync_channel},
    },
    thread,
};

use glam::{DVec2, UVec2, Vec3A};

use super::{edge_scan::EdgeScanner, projector::ScreenBox, span_buffer::SpanBuffer};

const BANDS: usize = 12;
const MOST_HELPERS: usize = 3;

/// A face or a box, on the screen.
pub struct ScreenShape {
    pub reach: ScreenBox,
    /// Its corners. A box has none, and hides nothing.
    pub outline: Range<usize>,
    /// One over a face's depth at a pixel, as factors for the column, the row and 1.
    pub nearness: Vec3A,
    /// It is hidden only if all of its reach is.
    pub is_tested_as_box: bool,
}

#[derive(Default)]
pub struct ScreenShapes {
    pub size: UVec2,
    /// A difference in nearness that the depth buffer may not see.
    pub tolerance: f32,
    pub shapes: Vec<ScreenShape>,
    pub corners: Vec<DVec2>,
}

#[derive(Default)]
struct Band {
    is_due: bool,
    scanner: EdgeScanner,
    spans: SpanBuffer,
    /// The places of the shapes that reach into it, and afterwards of those that may show in it.
    members: Vec<u32>,
}

#[derive(Default)]
struct BandedWork {
    shapes: RwLock<ScreenShapes>,
    bands: [Mutex<Band>; BANDS],
}

/// Its threads end when it is dropped. They are its own, since handing work to the shared pool allocates.
#[derive(Default)]
pub struct SpanCuller {
    work: Arc<BandedWork>,
    helpers: Vec<SyncSender<()>>,
}

impl SpanCuller {
    /// To be filled before [`Self::start`].
    pub fn shapes(&self) -> RwLockWriteGuard<'_, ScreenShapes> {
        self.work.shapes.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn start(&mut self) {
        for band in &self.work.bands {
            band.lock().unwrap_or_else(PoisonError::into_inner).is_due = true;
        }
        while self.helpers.len() < MOST_HELPERS.min(rayon::current_num_threads() - 1) {
            let (work, (helper, calls)) = (self.work.clone(), sync_channel(1));
            thread::spawn(move || calls.iter().for_each(|()| work.take_bands()));
            self.helpers.push(helper);
        }
        // One that has not woken since the last call needs no other.
        self.helpers.iter().for_each(|helper| _ = helper.try_send(()));
    }

    /// Does the bands that are left, and gives the place of each shape that may show, once or more.
    pub fn finish(&self, mut visit: impl FnMut(usize)) {
        self.work.take_bands();
        let shapes = self.work.shapes.read().unwrap_or_else(PoisonError::into_inner);
        for (number, band) in self.work.bands.iter().enumerate() {
            let mut band = band.lock().unwrap_or_else(PoisonError::into_inner);
            band.cull(number, &shapes);
            band.members.iter().for_each(|at| visit(*at as usize));
        }
    }
}

impl BandedWork {
    fn take_bands(&self) {
        let shapes = self.shapes.read().unwrap_or_else(PoisonError::into_inner);
        for (number, band) in self.bands.iter().enumerate() {
            if let Ok(mut band) = band.try_lock() {
                band.cull(number, &shapes);
            }
        }
    }
}

impl Band {
    fn cull(&mut self, number: usize, all: &ScreenShapes) {
        if !std::mem::take(&mut self.is_due) {
            return;
        }
        let [first, end] = [number, number + 1].map(|edge| all.size.y * edge as u32 / BANDS as u32);
        let rows_of = |shape: &ScreenShape| shape.reach.rows.start.max(first)..shape.reach.rows.end.min(end);
        self.scanner.resize(all.size.x, first..end);
        self.spans.clear(UVec2::new(all.size.x, end - first), all.tolerance);
        self.members.clear();
        for (at, shape) in (0..).zip(&all.shapes).filter(|(_, shape)| !rows_of(shape).is_empty()) {
            self.members.push(at);
            let face = self.spans.add_face(shape.nearness + Vec3A::Z * (shape.nearness.y * first as f32));
            self.scanner.scan(&all.corners[shape.outline.clone()]);
            let mut hint = 0;
            for (row, columns) in self.scanner.runs() {
                self.spans.insert(face, row - first as usize, columns, &mut hint);
            }
        }
        self.spans.finish();
        let mut face = 0;
        self.members.retain(|at| {
            face += 1;
            let shape = &all.shapes[*at as usize];
            let ScreenBox { columns, nearest, .. } = &shape.reach;
            let hides = |row| self.spans.hides((row - first) as usize, columns.clone(), nearest.recip());
            self.spans.may_show(face) || shape.is_tested_as_box && !rows_of(shape).rev().all(hides)
        });
    }
}
