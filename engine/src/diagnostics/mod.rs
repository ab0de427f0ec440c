//! Measuring frames: one profiler, overlay model, benchmark driver and set of switches for every program.

mod bench;
mod command;
mod counters;
mod frame;
mod frame_table;
mod names;
mod overlay;
pub mod profiler;
mod recorder;
mod statistics;
mod summary;
mod switches;
mod table_reader;

pub use bench::{Bench, BenchArgs, MAX_BENCH_FRAMES};
pub use command::{PerfState, perf_command};
pub use counters::{BUILT_IN_COUNTERS, OTHER_COUNTERS};
pub use frame::{Frame, ScopeCost, Stutter};
pub use frame_table::{Column, FrameTable, FrameView};
pub use names::CallSite;
pub use overlay::{Overlay, OverlayLine, Tone};
pub use recorder::{HISTORY, Profiler};
pub use statistics::{Percentiles, is_stutter, mean, percentile};
pub use switches::{Switches, System};
pub use table_reader::TableError;

/// The scope that covers time spent blocked on the GPU.
pub const GPU_WAIT: &str = "frame.gpuWait";
