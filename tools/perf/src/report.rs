//! `ozone-perf report`.

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use ozone_engine::{
    cli::printable,
    output::{OutputFile, OutputKind},
};

use crate::{
    html,
    run::BenchRun,
    terminal::{self, count, table},
    views,
};

#[derive(clap::Args)]
pub struct ReportArgs {
    /// A frame table from `--bench` or `/perf csv`
    csv: PathBuf,

    /// Also write a self-contained page with plots; without PATH, beside the CSV
    #[arg(long, value_name = "PATH")]
    html: Option<Option<PathBuf>>,

    /// How many scopes, stutters and views to list
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u16).range(1..))]
    top: u16,
}

pub fn run(args: &ReportArgs) -> Result<ExitCode> {
    let run = BenchRun::load(&args.csv)?;
    let mut sections = sections(&run, args.top.into());
    if let Some(path) = &args.html {
        let path = path.clone().unwrap_or_else(|| args.csv.with_extension("html"));
        let file = OutputFile::create(&path, OutputKind::Html)?;
        let file_name = args.csv.file_name().unwrap_or_default().to_string_lossy();
        let page = html::page(&run, run.subject().unwrap_or(&file_name), args.top.into());
        file.finish(page.as_bytes())?;
        sections.push(format!("wrote {}", path.display()));
    }
    terminal::print(&sections)?;
    Ok(ExitCode::SUCCESS)
}

fn sections(run: &BenchRun, top: usize) -> Vec<String> {
    let settings: Vec<_> = run.settings().map(|(key, value)| printable(&format!("{key:<11} {value}"))).collect();
    let scopes = run.scopes();
    let stutters = run.stutters();
    let scope_rows = scopes.iter().take(top).map(|scope| {
        let [mean, p95, max] = [scope.mean, scope.spread.p95, scope.spread.max].map(|ms| format!("{ms:.3}"));
        [scope.column.name.clone(), mean, p95, max, format!("{:.1}%", run.share(scope))]
    });
    let counter_rows = run
        .counters()
        .into_iter()
        .map(|counter| [counter.column.name.clone(), count(counter.mean), count(counter.spread.max)]);
    let stutter_rows = stutters.iter().take(top).map(|slow| {
        [slow.frame.to_string(), format!("{:.2}", slow.ms), format!("{:.1}x", slow.times_median), slow.blame()]
    });
    vec![
        settings.join("\n"),
        format!("frames: {}, stutters: {}\n{}", run.table.ms.len(), stutters.len(), run.frame_ms),
        table(["scope", ">mean ms", ">p95 ms", ">max ms", ">of frame"], scope_rows) + &more(scopes.len(), top),
        table(["counter", ">mean", ">max"], counter_rows),
        table(["stutter at frame", ">ms", ">of median", "rose most"], stutter_rows) + &more(stutters.len(), top),
        views::slowest(run, "slowest view at step", top),
    ]
}

fn more(total: usize, shown: usize) -> String {
    if total > shown { format!("\n... and {} more (--top {total} lists all)", total - shown) } else { String::new() }
}
