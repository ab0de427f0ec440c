//! Turns scope entries, exits and counts into a history of frames. It reads no clock: callers give it the time.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use super::{
    counters::{BUILT_IN_COUNTERS, OTHER_COUNTERS},
    frame::{Frame, Stutter},
    names::{CallSite, NameSlots, grown_to},
    statistics::{STUTTER_FLOOR_MS, is_stutter, percentile},
};

/// How many frames the ring holds.
pub const HISTORY: usize = 240;
const FRAMES_BEFORE_STUTTERS: usize = 30;
const STUTTER_REPORT_GAP: Duration = Duration::from_secs(1);
/// The newest frame's weight in the smoothed frame time.
const SMOOTHING: f64 = 0.1;

struct OpenScope {
    slot: usize,
    start: Instant,
    children: Duration,
}

pub struct Profiler {
    scopes: NameSlots,
    counters: NameSlots,
    open: Vec<OpenScope>,
    current: Frame,
    frame_start: Option<Instant>,
    frames: VecDeque<Frame>,
    keep_all: bool,
    last_frame_end: Option<Instant>,
    smoothed_ms: f64,
    last_stutter: Option<(Instant, Stutter)>,
}

impl Default for Profiler {
    fn default() -> Self {
        Self {
            scopes: NameSlots::default(),
            counters: NameSlots::starting_with(&BUILT_IN_COUNTERS),
            open: Vec::new(),
            current: Frame::default(),
            frame_start: None,
            frames: VecDeque::new(),
            keep_all: false,
            last_frame_end: None,
            smoothed_ms: 0.0,
            last_stutter: None,
        }
    }
}

impl Profiler {
    /// Whatever was recorded between frames, such as loading, is discarded.
    pub fn begin_frame(&mut self, now: Instant) {
        self.current.scopes.clear();
        self.current.counters.clear();
        self.frame_start = Some(now);
    }

    pub fn enter(&mut self, site: &CallSite, now: Instant) {
        self.open.push(OpenScope { slot: self.scopes.slot(site), start: now, children: Duration::ZERO });
    }

    /// Closes the innermost open scope.
    pub fn leave(&mut self, now: Instant) {
        let Some(scope) = self.open.pop() else { return };
        let elapsed = now - scope.start;
        let time = grown_to(&mut self.current.scopes, scope.slot);
        time.own += elapsed.saturating_sub(scope.children);
        // A scope inside itself is already covered by the outer one.
        if self.open.iter().all(|outer| outer.slot != scope.slot) {
            time.inclusive += elapsed;
        }
        if let Some(parent) = self.open.last_mut() {
            parent.children += elapsed;
        }
    }

    /// Takes some time that has just passed out of the frame, and out of the scopes that are open.
    pub fn leave_out(&mut self, time: Duration) {
        self.open
            .iter_mut()
            .map(|scope| &mut scope.start)
            .chain(&mut self.frame_start)
            .for_each(|start| *start += time);
    }

    pub fn count(&mut self, site: &CallSite, amount: u64) {
        let counter = grown_to(&mut self.current.counters, self.counters.slot(site));
        *counter = counter.saturating_add(amount);
    }

    /// Adds the frame to the history, and returns its stutter report if one is due.
    pub fn end_frame(&mut self, now: Instant) -> Option<&Stutter> {
        self.current.length = now - self.frame_start.take()?;
        let ms = self.current.ms();
        let stutter = self.median_if_stutter(ms, now).map(|median| self.stutter(&self.current, median));
        self.smoothed_ms =
            if self.frames.is_empty() { ms } else { self.smoothed_ms * (1.0 - SMOOTHING) + ms * SMOOTHING };
        self.last_frame_end = Some(now);

        let ring_is_full = !self.keep_all && self.frames.len() >= HISTORY;
        let recycled = if ring_is_full { self.frames.pop_front() } else { None };
        // While the history grows, its room is made here, so that no frame is charged with it.
        let scopes = self.current.scopes.capacity();
        let counters = self.current.counters.capacity();
        let new =
            || Frame { scopes: Vec::with_capacity(scopes), counters: Vec::with_capacity(counters), ..Frame::default() };
        self.frames.push_back(std::mem::replace(&mut self.current, recycled.unwrap_or_else(new)));
        let (_, stutter) = self.last_stutter.insert((now, stutter?));
        Some(stutter)
    }

    fn median_if_stutter(&self, ms: f64, now: Instant) -> Option<f64> {
        let just_reported = self.last_stutter.as_ref().is_some_and(|(at, _)| now - *at < STUTTER_REPORT_GAP);
        if ms <= STUTTER_FLOOR_MS || just_reported || self.frames.len() < FRAMES_BEFORE_STUTTERS {
            return None;
        }
        let mut samples = [0.0; HISTORY];
        let recent = self.recent_frames();
        let samples = &mut samples[..recent.len()];
        samples.iter_mut().zip(recent).for_each(|(sample, frame)| *sample = frame.ms());
        let median = percentile(samples, 0.5);
        is_stutter(ms, median).then_some(median)
    }

    pub(super) fn abandon_frame(&mut self) {
        self.frame_start = None;
    }

    /// Forgets every finished frame. The frame and scopes under way carry on.
    pub fn reset(&mut self) {
        self.frames.clear();
        self.last_frame_end = None;
        self.last_stutter = None;
        self.smoothed_ms = 0.0;
    }

    pub fn keep_all_frames(&mut self, keep: bool) {
        self.keep_all = keep;
        if !keep {
            self.frames.drain(..self.frames.len().saturating_sub(HISTORY));
        }
    }

    /// The whole history, oldest first.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = &Frame> + Clone {
        self.frames.iter()
    }

    /// The last [`HISTORY`] frames at most, oldest first.
    pub fn recent_frames(&self) -> impl ExactSizeIterator<Item = &Frame> + Clone {
        self.frames.range(self.frames.len().saturating_sub(HISTORY)..)
    }

    pub fn last_frame(&self) -> Option<&Frame> {
        self.frames.back()
    }

    pub(super) fn last_frame_end(&self) -> Option<Instant> {
        self.last_frame_end
    }

    pub fn scope_names(&self) -> &[&'static str] {
        &self.scopes.names
    }

    pub fn counter_names(&self) -> &[&'static str] {
        &self.counters.names
    }

    /// A counter's value in the last finished frame; zero if nothing has counted it.
    ///
    /// # Panics
    /// If there is no such counter, since to read it as zero would hide a rename.
    #[track_caller]
    pub fn last_counter(&self, name: &str) -> u64 {
        let slot = self.counters.names.iter().position(|known| *known == name);
        assert!(slot.is_some() || OTHER_COUNTERS.contains(&name), "diagnostics/counters.rs has no counter `{name}`");
        slot.zip(self.last_frame()).map_or(0, |(slot, frame)| frame.counter(slot))
    }

    pub fn smoothed_ms(&self) -> f64 {
        self.smoothed_ms
    }

    pub fn last_stutter(&self) -> Option<&Stutter> {
        self.last_stutter.as_ref().map(|(_, stutter)| stutter)
    }
}
