//! The SVG plots of the HTML report.

use maud::{Markup, html};

use crate::run::{BenchRun, SlowFrame};

/// One very slow frame would flatten all the others, so the axis stops at this multiple of p95.
const HEADROOM: f64 = 2.0;
const MARKED_STUTTERS: usize = 200;

/// Maps rows and values to a rectangle of the picture.
struct Axes {
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
    rows: usize,
    ceiling: f64,
}

impl Axes {
    /// Each row has a slot of equal width, and this is its left edge.
    fn x(&self, row: f64) -> f64 {
        tenths(self.left + (self.right - self.left) * row / self.rows as f64)
    }

    fn y(&self, value: f64) -> f64 {
        tenths(self.bottom - (self.bottom - self.top) * (value / self.ceiling).min(1.0))
    }

    /// The area under a step line. Where rows share a pixel the largest is drawn, so no spike is lost.
    fn steps(&self, values: &[f64]) -> Markup {
        let per_step = values.len().div_ceil((self.right - self.left) as usize);
        let mut line = String::new();
        for (index, step) in values.chunks(per_step).enumerate() {
            let y = self.y(step.iter().copied().fold(0.0, f64::max));
            let end = index * per_step + step.len();
            let start = if index == 0 { format!("M{} {y}", self.left) } else { format!("V{y}") };
            line += &format!("{start}H{}", self.x(end as f64));
        }
        html! {
            path.area d={ (line) "V" (self.bottom) "H" (self.left) "Z" } {}
            path.line d=(line) {}
        }
    }
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// The smallest of 1, 2 or 5 times a power of ten that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|step| *step >= least).unwrap_or(10.0 * power)
}

pub fn frame_times(run: &BenchRun, stutters: &[SlowFrame]) -> Markup {
    let ms = run.frame_ms;
    let rows = run.table.ms.len();
    let highest = ms.max.min(HEADROOM * ms.p95).max(0.01);
    let ms_step = round_step(highest / 6.0);
    let grid_lines = (highest / ms_step).floor() as usize + 1;
    let axes = Axes { left: 60.0, right: 900.0, top: 24.0, bottom: 250.0, rows, ceiling: ms_step * grid_lines as f64 };
    let decimals = (-ms_step.log10().floor()).max(0.0) as usize;
    let row_step = round_step((rows as f64 / 12.0).max(1.0)) as usize;
    // The labels move apart when the two lines are close.
    let overlap = (14.0 - (axes.y(ms.p50) - axes.y(ms.p95))).max(0.0) / 2.0;
    html! {
        svg.plot viewBox="0 0 940 290" role="img" aria-label="Milliseconds for each frame" {
            @for value in (0..=grid_lines).map(|line| line as f64 * ms_step) {
                line.grid x1=(axes.left) x2=(axes.right) y1=(axes.y(value)) y2=(axes.y(value)) {}
                text x=(axes.left - 8.0) y=(axes.y(value) + 4.0) text-anchor="end" { (format!("{value:.decimals$} ms")) }
            }
            @for row in (row_step - 1..rows).step_by(row_step) {
                text x=(axes.x(row as f64 + 0.5)) y="267" text-anchor="middle" { (run.table.frames[row]) }
            }
            text x=(axes.x(rows as f64 / 2.0)) y="286" text-anchor="middle" { "frame" }
            (axes.steps(&run.table.ms))
            @for (name, value, shift) in [("p50", ms.p50, overlap), ("p95", ms.p95, -overlap)] {
                g class=(name) {
                    line x1=(axes.left) x2=(axes.right) y1=(axes.y(value)) y2=(axes.y(value)) {}
                    text x=(axes.right + 6.0) y=(tenths(axes.y(value) + 4.0 + shift)) { (name) }
                }
            }
            @for slow in stutters.iter().take(MARKED_STUTTERS) {
                circle.stutter cx=(axes.x(slow.row as f64 + 0.5)) cy=(axes.y(slow.ms)) r="4" {
                    title { (format!("Frame {}: {:.1} ms; {}", slow.frame, slow.ms, slow.blame())) }
                }
            }
            @if let Some(worst) = stutters.first() {
                text.worst x=(axes.x(worst.row as f64 + 0.5)) y="14" text-anchor="middle" {
                    (format!("{:.0} ms", worst.ms))
                }
            }
        }
        @if ms.max > axes.ceiling {
            p.note { (format!("Frames above {:.decimals$} ms are cut off at the top of the plot.", axes.ceiling)) }
        }
    }
}

/// A column over the whole run, scaled to its own peak, which must be above zero.
pub fn sparkline(values: &[f64], peak: f64) -> Markup {
    let axes = Axes { left: 0.0, right: 200.0, top: 2.0, bottom: 22.0, rows: values.len(), ceiling: peak };
    html! { svg.spark viewBox="0 0 200 22" aria-hidden="true" { (axes.steps(values)) } }
}
