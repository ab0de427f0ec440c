//! The `/perf` console command.

use std::{io, path::Path};

use clap::ValueEnum;

use super::{Profiler, Switches, System, profiler};
use crate::{
    files,
    output::{self, OutputKind},
    problem::nearest,
};

const USAGE: &str = "/perf [expanded | on | off | reset | top | dump | csv [path] | isolate [system [on|off]] | list]";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PerfState {
    pub overlay: bool,
    pub expanded: bool,
    pub switches: Switches,
}

/// Runs `/perf` on the words after it and returns the reply. `dump` and a bare `csv` write into `folder`.
pub fn perf_command(args: &[&str], state: &mut PerfState, folder: &Path) -> Result<String, String> {
    let Some((verb, rest)) = args.split_first() else {
        state.overlay = !state.overlay;
        return Ok(format!("overlay {}", on_or_off(state.overlay)));
    };
    match (verb.to_lowercase().as_str(), rest) {
        ("expanded", []) => {
            state.expanded = !state.expanded;
            state.overlay |= state.expanded;
            Ok(format!("expanded overlay {}", on_or_off(state.expanded)))
        }
        ("on", []) => {
            profiler::reset();
            profiler::set_enabled(true);
            Ok("profiler on, collecting afresh".to_owned())
        }
        ("off", []) => {
            profiler::set_enabled(false);
            Ok("profiler off".to_owned())
        }
        ("reset", []) => {
            profiler::reset();
            Ok("profiler history cleared".to_owned())
        }
        ("top", []) => Ok(profiler::with(Profiler::summary)),
        ("dump", []) => dump(&folder.join("perf_summary.txt")),
        ("csv", []) => write_csv(&folder.join("perf_frames.csv"), state.switches),
        ("csv", words) => write_csv(Path::new(words.join(" ").trim_matches('"')), state.switches),
        ("list" | "isolate", []) => Ok(list(state.switches)),
        ("isolate", [system]) => isolate(system, None, &mut state.switches),
        ("isolate", [system, setting]) => isolate(system, Some(setting), &mut state.switches),
        _ => Err(format!("cannot read `{}`; usage: {USAGE}", args.join(" "))),
    }
}

fn on_or_off(on: bool) -> &'static str {
    if on { "on" } else { "off" }
}

fn dump(path: &Path) -> Result<String, String> {
    let summary = profiler::with(Profiler::summary);
    let earlier = match files::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        other => other,
    };
    earlier
        .and_then(|earlier| files::write(path, &[&earlier, summary.as_bytes(), b"\n\n"].concat()))
        .map_err(|error| format!("cannot append to {}: {error}", path.display()))?;
    Ok(format!("{summary}\nappended to {}", path.display()))
}

fn write_csv(path: &Path, switches: Switches) -> Result<String, String> {
    let frames = profiler::with(|profiler| profiler.frames().len());
    if frames == 0 {
        return Err("no frames recorded; `/perf on` starts collecting".to_owned());
    }
    let metadata = [("frames", frames.to_string()), ("disabled", switches.disabled())];
    let table = profiler::with(|profiler| profiler.frame_table(&metadata));
    output::write(path, OutputKind::FrameTable, &table.to_csv()).map_err(|error| error.to_string())?;
    Ok(format!("wrote {frames} frames to {}", path.display()))
}

fn list(switches: Switches) -> String {
    let describe = |system: System| if switches.on(system) { system.to_string() } else { format!("{system}(off)") };
    format!("systems: {}", System::all().map(describe).collect::<Vec<_>>().join(" "))
}

fn isolate(name: &str, setting: Option<&str>, switches: &mut Switches) -> Result<String, String> {
    let system = System::from_str(name, true).map_err(|_| {
        let names: Vec<_> = System::all().map(|system| system.to_string()).collect();
        match nearest(name, names.iter().map(String::as_str)) {
            Some(meant) => format!("no system is called `{name}`; did you mean `{meant}`?"),
            None => format!("no system is called `{name}`; {}", list(*switches)),
        }
    })?;
    let on = match setting.map(str::to_lowercase).as_deref() {
        None => !switches.on(system),
        Some("on") => true,
        Some("off") => false,
        Some(other) => return Err(format!("expected `on` or `off`, found `{other}`")),
    };
    switches.set(system, on);
    Ok(format!("{system} {}", on_or_off(on)))
}
