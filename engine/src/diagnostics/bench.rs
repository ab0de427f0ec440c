//! Counts a benchmark's frames and writes its table.

use std::{io, path::PathBuf};

use clap::value_parser;

use super::profiler;
use crate::output::{OutputFile, OutputKind};

/// Keeps the table within the size of file that the tools read.
pub const MAX_BENCH_FRAMES: i64 = 500_000;

#[derive(Clone, Debug, clap::Args)]
pub struct BenchArgs {
    /// Measure N frames (600 if N is left out), write them as CSV, print a summary and exit
    #[arg(
        long,
        visible_alias = "bench-frames",
        value_name = "N",
        num_args = 0..=1,
        default_missing_value = "600",
        overrides_with = "bench",
        value_parser = value_parser!(u32).range(1..=MAX_BENCH_FRAMES),
    )]
    pub bench: Option<u32>,

    /// Frames to draw and discard before measuring
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u32).range(0..=MAX_BENCH_FRAMES))]
    pub bench_warmup: u32,

    /// Where the benchmark writes its frames
    #[arg(long, value_name = "PATH", default_value = "System/perf_frames.csv")]
    pub bench_csv: PathBuf,
}

/// A benchmark under way on this thread's profiler.
pub struct Bench {
    frames: u32,
    warmup: u32,
    drawn: u32,
    file: OutputFile,
}

impl Bench {
    /// `None` without `--bench`. The CSV is opened now, so that a bad path does not waste the run.
    pub fn start(args: &BenchArgs) -> io::Result<Option<Self>> {
        let Some(frames) = args.bench else { return Ok(None) };
        let file = OutputFile::create(&args.bench_csv, OutputKind::FrameTable)?;
        profiler::set_enabled(true);
        profiler::keep_all_frames(true);
        profiler::reset();
        Ok(Some(Self { frames, warmup: args.bench_warmup, drawn: 0, file }))
    }

    /// Call after every [`profiler::end_frame`]. True once the last frame has been measured.
    pub fn frame_done(&mut self) -> bool {
        self.drawn += 1;
        if self.drawn == self.warmup {
            profiler::reset();
        }
        self.drawn >= self.warmup + self.frames
    }

    /// Writes the CSV and returns the summary. A run that was cut short is an error and leaves any older CSV alone.
    pub fn finish(self, phase: Option<&str>, metadata: &[(&str, String)]) -> io::Result<String> {
        let measured = self.drawn.saturating_sub(self.warmup);
        if measured < self.frames {
            return Err(io::Error::other(format!("the benchmark stopped after {measured} of {} frames", self.frames)));
        }
        // The original names what it measured before the `frames=` line.
        let (mut all, rest): (Vec<_>, Vec<_>) =
            metadata.iter().cloned().partition(|(key, _)| matches!(*key, "world" | "document" | "views"));
        all.extend([("frames", measured.to_string()), ("warmup", self.warmup.to_string())]);
        all.extend(phase.map(|phase| ("phase", phase.to_owned())));
        all.extend(rest);
        let (table, summary) = profiler::with(|profiler| (profiler.frame_table(&all), profiler.summary()));
        profiler::keep_all_frames(false);
        let reply = format!("{summary}\nwrote {}", self.file.path().display());
        self.file.finish(&table.to_csv())?;
        Ok(reply)
    }
}
