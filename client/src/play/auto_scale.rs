//! Dynamic resolution: lowers the render scale while frames are late, and raises it when there is time to spare.

use ozone_engine::diagnostics::percentile;

const SCALES: [f64; 8] = [1.0, 0.8, 0.7, 0.6, 0.5, 0.4, 0.33, 0.25];
/// A picture of fewer lines is too coarse to aim by.
const FEWEST_LINES: f64 = 360.0;
/// Frames are judged by the median of a period, so that a single slow one changes nothing.
const PERIOD_SECONDS: f64 = 0.5;
const PERIOD_FRAMES: usize = 5;
/// As shares of the frame time to hold. The gap between them is the hysteresis.
const LATE: f64 = 1.1;
const SPARE: f64 = 0.85;
/// How long frames must be late before the scale falls.
const FALL_SECONDS: f64 = 1.0;
/// How long there must be time to spare before it rises. A rise that does not hold doubles that.
const RISE_SECONDS: f64 = 2.0;
const MOST_RISE_SECONDS: f64 = 64.0;
const HOLD_SECONDS: f64 = 10.0;
/// Vertical sync hides the time to spare, so a rise is a guess, which waits this many times as long.
const GUESS_FACTOR: f64 = 4.0;
/// A fall must bring the frame time to this share. Otherwise the pixels were not the cause, and it is undone.
const GAIN: f64 = 0.9;
/// Frames up to this many times as long are then accepted, at first for this long.
const TOLERANCE: f64 = 1.25;
const TOLERANCE_SECONDS: f64 = 60.0;

#[derive(Clone, Copy)]
pub struct ScaleGoal {
    pub frame_seconds: f64,
    /// The window's height.
    pub lines: u32,
    pub has_vsync: bool,
}

/// How things stood before the scale began to fall.
#[derive(Clone, Copy)]
struct FallStart {
    level: usize,
    frame_seconds: f64,
}

pub struct AutoScale {
    /// An index into [`SCALES`].
    level: usize,
    period: Vec<f64>,
    period_start: f64,
    /// The sum of all frames so far. The other times are on this clock.
    now: f64,
    last_on_time: f64,
    last_without_spare: f64,
    last_rise: f64,
    rise_seconds: f64,
    fall: Option<FallStart>,
    tolerated_frame_seconds: f64,
    tolerated_until: f64,
    tolerance_seconds: f64,
}

impl Default for AutoScale {
    fn default() -> Self {
        Self {
            level: 0,
            period: Vec::new(),
            period_start: 0.0,
            now: 0.0,
            last_on_time: 0.0,
            last_without_spare: 0.0,
            last_rise: f64::NEG_INFINITY,
            rise_seconds: RISE_SECONDS,
            fall: None,
            tolerated_frame_seconds: 0.0,
            tolerated_until: 0.0,
            tolerance_seconds: TOLERANCE_SECONDS,
        }
    }
}

impl AutoScale {
    pub fn scale(&self) -> f64 {
        SCALES[self.level]
    }

    /// Takes in a frame that lasted `seconds`, and was busy for `busy_seconds` before the frame limit made it sleep.
    pub fn note_frame(&mut self, seconds: f64, busy_seconds: f64, goal: ScaleGoal) {
        let lowest = SCALES.iter().rposition(|scale| scale * f64::from(goal.lines) >= FEWEST_LINES).unwrap_or(0);
        self.level = self.level.min(lowest);
        self.now += seconds;
        self.period.push(busy_seconds);
        if self.now - self.period_start < PERIOD_SECONDS || self.period.len() < PERIOD_FRAMES {
            return;
        }
        self.period_start = self.now;
        let median = percentile(&mut self.period, 0.5);
        self.period.clear();
        let is_tolerated = self.now < self.tolerated_until && median <= self.tolerated_frame_seconds;
        if median > LATE * goal.frame_seconds && !is_tolerated {
            self.last_without_spare = self.now;
            if self.now - self.last_on_time >= FALL_SECONDS {
                self.lower(median, goal, lowest);
            }
        } else {
            self.last_on_time = self.now;
            self.fall = None;
            self.raise_if_spare(median, goal);
        }
    }

    fn lower(&mut self, median: f64, goal: ScaleGoal, lowest: usize) {
        if self.level == lowest {
            if let Some(start) = self.fall.take().filter(|start| median > GAIN * start.frame_seconds) {
                self.undo_fall(start);
            }
            return;
        }
        if self.fall.is_none() {
            self.fall = Some(FallStart { level: self.level, frame_seconds: median });
            self.tolerated_until = 0.0;
            let has_held = self.now - self.last_rise > HOLD_SECONDS;
            self.rise_seconds = if has_held { RISE_SECONDS } else { MOST_RISE_SECONDS.min(2.0 * self.rise_seconds) };
        }
        // At best the time goes with the number of pixels, so no scale above this one would do.
        let may_do = |level: &usize| median * (SCALES[*level] / self.scale()).powi(2) <= LATE * goal.frame_seconds;
        // Under vertical sync, a frame that is only just late takes twice as long.
        let next = (self.level + 1..lowest).find(|level| goal.has_vsync || may_do(level));
        self.level = next.unwrap_or(lowest);
    }

    fn undo_fall(&mut self, start: FallStart) {
        self.level = start.level;
        self.tolerated_frame_seconds = TOLERANCE * start.frame_seconds;
        self.tolerated_until = self.now + self.tolerance_seconds;
        self.tolerance_seconds *= 2.0;
    }

    fn raise_if_spare(&mut self, median: f64, goal: ScaleGoal) {
        let Some(higher) = self.level.checked_sub(1) else { return };
        // Part of a frame's time does not depend on its pixels, so it grows about as their side does.
        let has_spare = median * SCALES[higher] / self.scale() <= SPARE * goal.frame_seconds;
        let may_have_spare = goal.has_vsync && median <= LATE * goal.frame_seconds;
        let wait = if has_spare { self.rise_seconds } else { GUESS_FACTOR * self.rise_seconds };
        if !has_spare && !may_have_spare {
            self.last_without_spare = self.now;
        } else if self.now - self.last_without_spare >= wait {
            self.level = higher;
            self.last_rise = self.now;
            self.last_without_spare = self.now;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOAL: ScaleGoal = ScaleGoal { frame_seconds: 1.0 / 60.0, lines: 720, has_vsync: false };

    /// Plays on a machine whose frames take `fixed_ms` and, at full scale, `pixels_ms` more, give or take a tenth.
    /// Every 50th is a stutter. Returns the scales that it changes to.
    fn play(auto: &mut AutoScale, goal: ScaleGoal, seconds: f64, [fixed_ms, pixels_ms]: [f64; 2]) -> Vec<f64> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut changes = Vec::new();
        let end = auto.now + seconds;
        while auto.now < end {
            let scale = auto.scale();
            let noise = if random.u8(..50) == 0 { 8.0 } else { 0.9 + 0.2 * random.f64() };
            let mut frame = (fixed_ms + pixels_ms * scale * scale) * noise / 1e3;
            if goal.has_vsync {
                frame = (frame * 60.0).ceil() / 60.0;
            }
            auto.note_frame(frame, frame, goal);
            changes.extend(Some(auto.scale()).filter(|new| *new != scale));
        }
        changes
    }

    #[test]
    fn any_steady_load_is_settled_in_seconds_and_stays_so() {
        for pixels_ms in (0..60).map(f64::from) {
            let auto = &mut AutoScale::default();
            play(auto, GOAL, 5.0, [4.0, pixels_ms]);
            let ms = |scale: f64| 4.0 + pixels_ms * scale * scale;
            assert!(ms(auto.scale()) < 19.0 || auto.scale() == 0.5, "{pixels_ms} ms at {}", auto.scale());
            assert!(ms(auto.scale()) > 12.0 || auto.scale() == 1.0, "{pixels_ms} ms at {}", auto.scale());
            // A load at the very edge may still fall once.
            assert!(play(auto, GOAL, 120.0, [4.0, pixels_ms]).len() <= 1, "{pixels_ms} ms");
        }
    }

    #[test]
    fn the_scale_comes_back_after_a_heavy_view() {
        for has_vsync in [false, true] {
            let (auto, goal) = (&mut AutoScale::default(), ScaleGoal { has_vsync, ..GOAL });
            assert_eq!(play(auto, goal, 6.0, [2.0, 50.0]).last(), Some(&0.5));
            assert_eq!(play(auto, goal, 45.0, [2.0, 5.0]), [0.6, 0.7, 0.8, 1.0]);
        }
    }

    #[test]
    fn a_short_spell_of_slow_frames_changes_nothing() {
        let auto = &mut AutoScale::default();
        for (seconds, pixels_ms) in [(3.0, 5.0), (0.4, 40.0), (3.0, 5.0)] {
            assert_eq!(play(auto, GOAL, seconds, [2.0, pixels_ms]), [0.0; 0]);
        }
    }

    #[test]
    fn under_vertical_sync_a_rise_that_fails_is_tried_ever_more_rarely() {
        let (auto, goal) = (&mut AutoScale::default(), ScaleGoal { has_vsync: true, ..GOAL });
        play(auto, goal, 300.0, [2.0, 18.0]);
        assert!(play(auto, goal, 300.0, [2.0, 18.0]).len() <= 4 && auto.scale() >= 0.8);
    }

    #[test]
    fn the_picture_stays_sharp_where_pixels_are_not_the_cause() {
        let auto = &mut AutoScale::default();
        let changes = play(auto, GOAL, 50.0, [25.0, 1.0]);
        assert_eq!(changes.iter().position(|scale| *scale == 1.0), Some(changes.len() - 1));
        assert_eq!(play(auto, GOAL, 5.0, [25.0, 40.0]), [0.5]);
    }

    #[test]
    fn the_least_scale_depends_on_the_window() {
        let auto = &mut AutoScale::default();
        for (lines, least) in [(2160, 0.25), (1080, 0.4), (720, 0.5), (300, 1.0)] {
            play(auto, ScaleGoal { lines, ..GOAL }, 10.0, [1.0, 400.0]);
            assert_eq!(auto.scale(), least);
        }
    }
}
