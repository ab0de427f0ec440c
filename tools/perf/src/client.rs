//! Finds and runs the `ozone` program.

use std::{
    ffi::{OsStr, OsString},
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail};
use ozone_engine::{
    cli::{find_game, printable},
    diagnostics::{MAX_BENCH_FRAMES, Switches},
};
use wait_timeout::ChildExt;

use crate::run::BenchRun;

/// The cause of a failure is in the last lines of the client's log.
const LOG_LINES: usize = 4;

/// What every run of a matrix has in common.
#[derive(clap::Args)]
pub struct BenchOptions {
    /// Frames to measure in each run
    #[arg(long, value_name = "N", default_value_t = 180)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_BENCH_FRAMES))]
    frames: u32,

    /// Frames to draw and discard first
    #[arg(long, value_name = "N", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u32).range(0..=MAX_BENCH_FRAMES))]
    warmup: u32,

    /// `render` freezes the simulation
    #[arg(long, value_parser = ["all", "render"])]
    phase: Option<String>,

    /// The size of the picture [default: the client's 1280x720]
    #[arg(long, value_name = "WxH")]
    res: Option<String>,

    /// Use the low-end render profile
    #[arg(long)]
    period: bool,
}

pub struct Client {
    program: PathBuf,
    timeout: Duration,
}

impl Client {
    pub fn find(chosen: Option<&Path>, timeout: Duration) -> Result<Self> {
        let program = match chosen {
            Some(path) => which::which(path).ok().with_context(|| format!("{} is not a program", path.display()))?,
            None => find_game().map_err(|error| anyhow!("{error}, or name it with --client"))?,
        };
        Ok(Self { program, timeout })
    }

    pub fn bundled_worlds(&self) -> Result<Vec<OsString>> {
        let list =
            self.run(Command::new(&self.program).arg("--list-worlds")).context("cannot list the bundled worlds")?;
        Ok(list.lines().map(str::trim).filter(|name| !name.is_empty()).map(OsString::from).collect())
    }

    /// Runs with the default settings, so that the user's own cannot sway the result.
    pub fn bench(&self, world: &OsStr, options: &BenchOptions, switches: Switches) -> Result<BenchRun> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let table = folder.path().join("frames.csv");
        let mut command = Command::new(&self.program);
        command.arg("--world").arg(world).arg("--headless").arg("--config").arg(folder.path().join("settings.ini"));
        command.args(["--bench", &options.frames.to_string(), "--bench-warmup", &options.warmup.to_string()]);
        command.arg("--bench-csv").arg(&table);
        command.args(options.phase.iter().flat_map(|phase| ["--bench-phase", phase]));
        command.args(options.res.iter().flat_map(|res| ["--bench-res", res]));
        command.args(options.period.then_some("--period"));
        if switches != Switches::default() {
            command.args(["--bench-disable", &switches.disabled()]);
        }
        self.run(&mut command)?;
        BenchRun::load(&table).context("the client wrote no usable frame table")
    }

    fn run(&self, command: &mut Command) -> Result<String> {
        // Files, since a full pipe would stall the client while it is waited for.
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| folder.path().join(name));
        command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let mut child = command.spawn().with_context(|| format!("cannot start {}", self.program.display()))?;
        let Some(status) = child.wait_timeout(self.timeout)? else {
            child.kill()?;
            child.wait()?;
            bail!("the client was stopped after {} s; allow more with --timeout", self.timeout.as_secs());
        };
        let text = |file| fs::read(file).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        if !status.success() {
            let log = text(stderr)?;
            let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
            let last = lines[lines.len().saturating_sub(LOG_LINES)..].iter();
            let cause: String = last.map(|line| format!("\n  {}", printable(line))).collect();
            bail!("the client failed ({status}){cause}");
        }
        Ok(text(stdout)?)
    }
}
