//! The profiler and what is built on it. Times are injected, or else not asserted.

use std::{
    fs,
    path::Path,
    time::{Duration, Instant},
};

use clap::Parser;
use ozone_engine::{diagnostics::*, profile_count, profile_scope};

static OUTER: CallSite = CallSite::new("test.outer");
static INNER: CallSite = CallSite::new("test.inner");

/// A profiler with a clock that moves only when told to.
struct Timeline {
    profiler: Profiler,
    now: Instant,
}

impl Timeline {
    fn new() -> Self {
        Self { profiler: Profiler::default(), now: Instant::now() }
    }

    fn wait(&mut self, ms: u64) {
        self.now += Duration::from_millis(ms);
    }

    fn scope(&mut self, site: &CallSite, ms: u64, inside: impl FnOnce(&mut Self)) {
        self.profiler.enter(site, self.now);
        self.wait(ms);
        inside(self);
        self.profiler.leave(self.now);
    }

    fn frame_of(&mut self, work: impl FnOnce(&mut Self)) -> Option<String> {
        self.profiler.begin_frame(self.now);
        work(self);
        self.profiler.end_frame(self.now).map(ToString::to_string)
    }

    /// Returns the stutter reports.
    fn frames(&mut self, lengths: impl IntoIterator<Item = u64>) -> Vec<String> {
        lengths.into_iter().filter_map(|ms| self.frame_of(|time| time.scope(&OUTER, ms, |_| ()))).collect()
    }
}

fn counted_frame(draws: usize) {
    profiler::begin_frame();
    {
        profile_scope!("test.frame");
        profile_count!("draw.calls", draws);
    }
    profiler::end_frame();
}

fn frames_recorded() -> usize {
    profiler::with(|profiler| profiler.frames().len())
}

#[test]
fn self_time_leaves_out_children_and_recursion_counts_once() {
    let mut time = Timeline::new();
    time.frame_of(|time| {
        time.scope(&OUTER, 1, |time| {
            time.scope(&INNER, 2, |time| time.scope(&INNER, 4, |_| ()));
            time.scope(&INNER, 8, |_| ());
        });
        time.wait(16);
    });
    let costs: Vec<_> = time.profiler.scope_costs().iter().map(|c| (c.name, c.inclusive_ms, c.self_ms)).collect();
    assert_eq!(costs, [("test.outer", 15.0, 1.0), ("test.inner", 14.0, 14.0)]);
    assert!(time.profiler.summary().starts_with("1 frame: p50 31.00 ms"));
}

#[test]
fn the_ring_keeps_the_last_240_frames_unless_told_to_keep_all() {
    let mut time = Timeline::new();
    time.frames(1..=300);
    assert!(Overlay::graph(&time.profiler).eq((61..=300).map(|ms| ms as f32)));
    time.profiler.keep_all_frames(true);
    time.frames(301..=400);
    assert_eq!((time.profiler.frames().len(), Overlay::graph(&time.profiler).count()), (340, 240));
}

#[test]
fn a_percentile_is_the_sample_of_nearest_rank() {
    let Percentiles { p50, p95, p99, max } = Percentiles::of((1..=20).rev().map(f64::from));
    assert_eq!([p50, p95, p99, max], [11.0, 19.0, 20.0, 20.0]);
    assert_eq!(Percentiles::of([]), Percentiles::default());
}

#[test]
fn a_stutter_needs_history_33_ms_and_twice_the_median() {
    for (usual, before, slow, expected) in
        [(10, 29, 99, 0), (10, 30, 33, 0), (10, 30, 34, 1), (40, 30, 80, 0), (40, 30, 81, 1)]
    {
        let reports = Timeline::new().frames(vec![usual; before].into_iter().chain([slow]));
        assert_eq!(reports.len(), expected, "{before} frames of {usual}, then {slow}");
    }
}

#[test]
fn stutters_are_reported_at_most_once_a_second_with_their_scopes() {
    let mut time = Timeline::new();
    time.frames([10; 100]);
    let reports = time.frames([50, 900, 100]);
    assert_eq!(reports[0], "STUTTER 50.0ms (median 10.0ms, 5.0x)\n  test.outer 50.00ms (self 50.00ms)");
    assert!(reports.len() == 2 && reports[1].starts_with("STUTTER 100.0ms"));
}

#[test]
fn call_sites_share_a_name_and_each_frame_counts_from_zero() {
    profile_count!("draw.calls", 100);
    profiler::begin_frame();
    profile_count!("draw.calls");
    profile_count!("draw.calls", 2);
    profiler::with(|_| profile_count!("draw.calls"));
    std::thread::spawn(|| profile_count!("draw.calls")).join().unwrap();
    profiler::end_frame();
    assert_eq!(profiler::with(|profiler| profiler.last_counter("draw.calls")), 3);
    counted_frame(1);
    assert_eq!(profiler::with(|profiler| profiler.last_counter("draw.calls")), 1);
}

#[test]
fn a_steady_frame_allocates_nothing() {
    static DRAWS: CallSite = CallSite::new("draw.calls");
    let mut time = Timeline::new();
    let mut frame = || {
        time.frame_of(|time| time.scope(&OUTER, 40, |time| time.profiler.count(&DRAWS, 1)));
    };
    (0..=HISTORY).for_each(|_| frame());
    assert_eq!(allocation_counter::measure(|| (0..500).for_each(|_| frame())).count_total, 0);
}

#[test]
fn the_overlay_holds_its_text_between_refreshes() {
    static BRUSHES: [CallSite; 2] = [CallSite::new("brush.total"), CallSite::new("brush.world")];
    static WAIT: CallSite = CallSite::new(GPU_WAIT);
    let (mut time, mut overlay) = (Timeline::new(), Overlay::default());
    let mut read = |time: &Timeline, expanded, label: &str| {
        let lines = overlay.lines(&time.profiler, expanded);
        lines.into_iter().find(|line| line.label == label).map(|line| (line.value, line.tone))
    };
    time.frame_of(|time| {
        time.profiler.count(&BRUSHES[0], 45);
        time.profiler.count(&BRUSHES[1], 266);
        time.scope(&WAIT, 10, |_| ());
    });
    assert_eq!(read(&time, false, "Brushes").unwrap().0, "45 / 266");
    assert_eq!(read(&time, false, "GPU wait").unwrap().0, "10.00 ms");
    time.frames([110]);
    assert_eq!(read(&time, false, "FPS"), Some(("100.0".to_owned(), Tone::Good)));
    time.frames([220]);
    assert_eq!(read(&time, false, "FPS"), Some(("25.0".to_owned(), Tone::Bad)));
    assert_eq!(read(&time, false, "test.outer"), None);
    assert_eq!(read(&time, true, "test.outer").unwrap().0, "110.00 / 110.00");
}

#[test]
fn the_csv_has_the_documented_form() {
    let mut time = Timeline::new();
    time.frames([8]);
    time.frame_of(|time| time.scope(&INNER, 3, |_| ()));
    let metadata = [("world", "Café"), ("frames", "2"), ("warmup", "0"), ("view", "-1,-2.5")];
    let table = time.profiler.frame_table(&metadata.map(|(key, value)| (key, value.to_owned())));
    let text = String::from_utf8(table.to_csv()).unwrap();
    let lines: Vec<_> = text.lines().collect();
    assert!(lines[0].starts_with("# Ozone build=0."));
    assert_eq!(lines[1..4], ["# world=Café", "# frames=2 warmup=0", "# view=-1,-2.5"]);
    assert!(
        lines[4].starts_with("frame,ms,fps,scope.test.outer,scope.test.inner,counter.draw.calls,counter.draw.faces")
    );
    assert_eq!(lines[5], format!("1,8.0000,125.00,8.0000,0.0000{}", ",0".repeat(23)));
    assert!(lines[6].starts_with("2,3.0000,333.33,0.0000,3.0000,"));
    assert_eq!(FrameTable::from_csv(text.as_bytes()).unwrap(), table);
}

#[test]
fn a_name_can_add_no_row_or_formula_and_reads_back_whole() {
    let mut time = Timeline::new();
    time.frames([8]);
    for name in ["a\n1,2,3", "a,=SUM(A1)", "a; @x,+y,-1-z", "a,\"=1", "100%25", "a\t=1", "a,"] {
        let csv = time.profiler.frame_table(&[("world", name.to_owned())]).to_csv();
        let text = String::from_utf8(csv.clone()).unwrap();
        assert_eq!(text.lines().count(), 4);
        assert!(text.split([',', ';', '\t']).all(|cell| !cell.trim().starts_with(['=', '+', '-', '@', '"'])), "{text}");
        assert_eq!(FrameTable::from_csv(&csv).unwrap().get("world"), Some(name));
    }
}

#[test]
fn a_table_saved_again_by_a_spreadsheet_reads_the_same() {
    let plain = FrameTable::from_csv(b"# AngelEd\n# view=1,2\nframe,ms,scope.a\n1,2.5000,1\n").unwrap();
    let saved = "\u{feff}# AngelEd,,,\r\n\"# view=1\",2,,\r\n,,,\r\n\"scope.a\",ms,frame,\r\n1, 2.5,1,\r\n,,,";
    assert_eq!(FrameTable::from_csv(saved.as_bytes()).unwrap(), plain);
    assert_eq!((plain.program.as_str(), plain.get("view")), ("AngelEd", Some("1,2")));
}

#[derive(Parser)]
struct Program {
    #[command(flatten)]
    bench: BenchArgs,
}

fn bench_args(words: &str, csv: &Path) -> Result<BenchArgs, clap::Error> {
    let words = ["ozone", "--bench-csv", csv.to_str().unwrap()].into_iter().chain(words.split_whitespace());
    Program::try_parse_from(words).map(|program| program.bench)
}

#[test]
fn bench_flags_have_defaults_and_refuse_absurd_counts() {
    let frames = |words| bench_args(words, Path::new("unused.csv")).map(|args| args.bench).ok();
    assert_eq!([frames(""), frames("--bench")], [Some(None), Some(Some(600))]);
    assert_eq!([frames("--bench 5"), frames("--bench --bench-frames 5")], [Some(Some(5)); 2]);
    assert_eq!([frames("--bench 0"), frames("--bench 99999999"), frames("--bench-warmup 99999999")], [None; 3]);
}

#[test]
fn a_benchmark_writes_every_measured_frame_and_no_warm_up() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/frames.csv");
    for warmup in [0, 7] {
        let args = bench_args(&format!("--bench 300 --bench-warmup {warmup}"), &path).unwrap();
        let mut bench = Bench::start(&args).unwrap().unwrap();
        let last = (1..).find(|frame| {
            counted_frame(*frame);
            bench.frame_done()
        });
        assert_eq!(last, Some(warmup + 300));
        let summary = bench.finish(Some("all"), &[("camera", "custom".into()), ("world", "Hall".into())]).unwrap();
        assert!(summary.starts_with("300 frames"));
        let text = fs::read_to_string(&path).unwrap();
        assert!(text.contains(&format!("# world=Hall\n# frames=300 warmup={warmup} phase=all\n# camera=custom\n")));
        let draws = FrameTable::from_csv(text.as_bytes()).unwrap().counter("draw.calls").unwrap().values.clone();
        assert!(draws.into_iter().eq((1..=300).map(|frame| (warmup + frame) as f64)));
    }
}

#[test]
fn a_bad_path_stops_a_benchmark_early_and_an_unfinished_one_keeps_the_old_table() {
    let folder = tempfile::tempdir().unwrap();
    let error = Bench::start(&bench_args("--bench", folder.path()).unwrap()).err().unwrap();
    assert!(error.to_string().starts_with(&format!("cannot write {}", folder.path().display())));

    let path = folder.path().join("frames.csv");
    fs::write(&path, "frame,ms").unwrap();
    let bench = Bench::start(&bench_args("--bench", &path).unwrap()).unwrap().unwrap();
    assert!(bench.finish(None, &[]).unwrap_err().to_string().contains("after 0 of 600 frames"));
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (b"frame,ms".to_vec(), 1));
}

#[test]
fn perf_toggles_the_overlay_and_isolates_systems() {
    let mut state = PerfState::default();
    let mut run = |words: &str| perf_command(&words.split_whitespace().collect::<Vec<_>>(), &mut state, Path::new(""));
    for words in ["", "expanded", "isolate Sky", "isolate lod off", "isolate fx", "isolate fx", "isolate hud on"] {
        run(words).unwrap();
    }
    assert!(run("list").unwrap().contains("skinning sky(off) portals glow postfx"));
    assert!(run("isolate ligths").unwrap_err().contains("did you mean `lights`?"));
    assert!(run("isolate sky maybe").is_err() && run("sideways").unwrap_err().contains("usage"));
    assert!(state.overlay && state.expanded);
    assert_eq!(state.switches.disabled(), "sky,lod");
}

#[test]
fn perf_stops_restarts_and_writes_the_history() {
    let folder = tempfile::tempdir().unwrap();
    let run = |word| perf_command(&[word], &mut PerfState::default(), folder.path());
    assert!(run("csv").unwrap_err().contains("no frames"));
    counted_frame(4);
    run("off").unwrap();
    counted_frame(5);
    for word in ["csv", "dump", "dump"] {
        run(word).unwrap();
    }
    let table = FrameTable::from_csv(&fs::read(folder.path().join("perf_frames.csv")).unwrap()).unwrap();
    assert_eq!(table.counter("draw.calls").unwrap().values, [4.0]);
    assert_eq!(fs::read_to_string(folder.path().join("perf_summary.txt")).unwrap().matches("1 frame:").count(), 2);
    let world = folder.path().join("World.ozone");
    fs::write(&world, "add box 0 0 0").unwrap();
    let refusal = perf_command(&["csv", world.to_str().unwrap()], &mut PerfState::default(), folder.path());
    assert!(refusal.unwrap_err().contains("not a frame table"));
    assert_eq!(fs::read_to_string(&world).unwrap(), "add box 0 0 0");
    run("csv").unwrap();
    run("on").unwrap();
    assert_eq!(frames_recorded(), 0);
    counted_frame(6);
    assert_eq!(frames_recorded(), 1);
}

#[test]
fn a_counter_that_nothing_has_counted_is_zero() {
    assert_eq!(Profiler::default().last_counter("draw.shadow"), 0);
}

#[test]
#[should_panic(expected = "no counter `draw.shadows`")]
fn an_unknown_counter_cannot_be_read() {
    Profiler::default().last_counter("draw.shadows");
}

/// Otherwise a counter that was renamed where it is counted would read as zero, in a frame table too.
#[test]
fn every_listed_counter_is_counted_somewhere() {
    /// The original has these columns. Its NPCs are counted among our props.
    const ALWAYS_ZERO: [&str; 2] = ["pawns.drawn", "pawns.culled"];
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut source = String::new();
    for entry in ["engine/src", "client/src", "editor/src"].iter().flat_map(|dir| walkdir::WalkDir::new(root.join(dir)))
    {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            source.extend(std::fs::read_to_string(path).unwrap().split_whitespace());
        }
    }
    let listed = BUILT_IN_COUNTERS.iter().chain(OTHER_COUNTERS);
    let uncounted = listed.filter(|name| !source.contains(&format!("profile_count!(\"{name}\"")));
    assert_eq!(Vec::from_iter(uncounted.copied()), ALWAYS_ZERO);
}
