//! Finds and runs the `ozone` program.

use std::{
    ffi::{OsStr, OsString},
    fs::{self, File},
    path::{self, Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail};
use ozone_engine::{
    cli::{find_game, printable},
    diagnostics::{MAX_BENCH_FRAMES, Switches, System},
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

    #[command(flatten)]
    pub picture: PictureOptions,
}

#[derive(clap::Args)]
pub struct PictureOptions {
    /// The size of the picture [default: the client's 1280x720]
    #[arg(long, value_name = "WxH")]
    res: Option<String>,

    /// Use the low-end render profile
    #[arg(long)]
    period: bool,

    /// Systems to leave off in every run
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub disable: Vec<System>,
}

#[derive(clap::Args)]
pub struct ClientOptions {
    /// The `ozone` program [default: the one beside this program, or else on PATH]
    #[arg(long, value_name = "PATH")]
    client: Option<PathBuf>,

    /// How long one run may take before it is stopped and counted as failed
    #[arg(long, value_name = "SECONDS", default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

impl ClientOptions {
    pub fn find(&self) -> Result<Client> {
        let program = match &self.client {
            Some(path) => which::which(path).ok().with_context(|| format!("{} is not a program", path.display()))?,
            None => find_game().map_err(|error| anyhow!("{error}, or name it with --client"))?,
        };
        Ok(Client { program, timeout: Duration::from_secs(self.timeout.into()) })
    }
}

pub struct Client {
    program: PathBuf,
    timeout: Duration,
}

impl Client {
    pub fn bundled_worlds(&self) -> Result<Vec<OsString>> {
        let list =
            self.run(Command::new(&self.program).arg("--list-worlds")).context("cannot list the bundled worlds")?;
        Ok(list.lines().map(str::trim).filter(|name| !name.is_empty()).map(OsString::from).collect())
    }

    pub fn bench(&self, world: &OsStr, options: &BenchOptions, switches: Switches) -> Result<BenchRun> {
        let [frames, warmup] = [options.frames, options.warmup].map(|count| count.to_string());
        let mut job = vec!["--bench", &frames, "--bench-warmup", &warmup];
        job.extend(options.phase.iter().flat_map(|phase| ["--bench-phase", phase]));
        self.measure(["--world".as_ref(), world], &job, &options.picture, switches)
    }

    pub fn time_replay(
        &self,
        file: &Path,
        every: u32,
        picture: &PictureOptions,
        switches: Switches,
    ) -> Result<BenchRun> {
        let file = path::absolute(file)?;
        self.measure(["--replay".as_ref(), file.as_ref()], &["--bench-replay", &every.to_string()], picture, switches)
    }

    /// Runs with the default settings, so that the user's own cannot sway the result.
    fn measure(
        &self,
        subject: [&OsStr; 2],
        job: &[&str],
        picture: &PictureOptions,
        switches: Switches,
    ) -> Result<BenchRun> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let table = folder.path().join("frames.csv");
        let mut command = Command::new(&self.program);
        command.args(subject).arg("--headless").arg("--config").arg(folder.path().join("settings.ini"));
        command.arg("--bench-csv").arg(&table).args(job);
        command.args(picture.res.iter().flat_map(|res| ["--bench-res", res]));
        command.args(picture.period.then_some("--period"));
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
