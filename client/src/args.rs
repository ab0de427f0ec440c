use std::{io, path::PathBuf};

use clap::{Parser, ValueEnum, ValueHint};
use glam::{DVec3, UVec2};
use ozone_engine::{
    camera::{Pose, numbers},
    diagnostics::{BenchArgs, System},
    limits,
    output::OutputKind,
    world::Difficulty,
};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Phase {
    All,
    Render,
}

/// What `--bench-move` adds to the camera after each frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct CameraMove {
    pub eye: DVec3,
    pub yaw: f64,
}

const AFTER_HELP: &str = "\
A CAM is x,y,z,yaw[,pitch]: the eye with Z up, and degrees, where yaw 90 looks along +X.

Examples:
  ozone                                 Open the title screen
  ozone --world Courtyard               Play one world
  ozone --new-mod mygame                Start a game of your own
  ozone --headless --shot view.png      Take a picture without a display";

/// A retro first-person shooter that plays OZONE worlds
#[derive(Debug, Parser)]
#[command(name = "ozone", version, after_help = AFTER_HELP)]
pub struct ClientArgs {
    /// A .ozone file, its folder, a Quake .map file, or the name of a world in ./GameData/Worlds or of a bundled one
    #[arg(long, value_name = "NAME|PATH")]
    pub world: Option<PathBuf>,
    /// Take art and scripts from this world's folder instead of the file's own
    #[arg(long, value_name = "NAME|PATH")]
    pub world_dir: Option<PathBuf>,
    /// Print the names of the bundled worlds
    #[arg(long)]
    pub list_worlds: bool,
    /// Copy the bundled worlds, scripts and art to FOLDER/GameData, which must not exist yet
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath, exclusive = true)]
    pub new_mod: Option<PathBuf>,
    /// Start here instead of at the world's playerstart
    #[arg(long, value_name = "CAM", allow_hyphen_values = true)]
    pub start: Option<Pose>,
    /// easy, normal or hard. A save and a recording keep their own
    #[arg(long, value_name = "LEVEL", default_value_t, conflicts_with_all = ["load", "replay"])]
    pub difficulty: Difficulty,
    /// Start from this save, in its own world unless --world names another
    #[arg(long, value_name = "SAVE", conflicts_with_all = ["start", "record", "replay"])]
    pub load: Option<PathBuf>,
    /// The settings file [default: ozone.ini in the user's config folder]
    #[arg(long, value_name = "PATH")]
    pub config: Option<PathBuf>,
    /// The folder of the saves [default: saves, beside the settings]
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    pub saves: Option<PathBuf>,
    /// Leave the autosaves as they are
    #[arg(long)]
    pub no_autosave: bool,
    /// Use the low-end render profile
    #[arg(long, overrides_with = "no_period")]
    pub period: bool,
    /// Do not use it, whatever the settings say
    #[arg(long)]
    pub no_period: bool,
    /// Draw everything, in view or not
    #[arg(long, overrides_with = "cull")]
    pub no_cull: bool,
    /// Cull, as by default
    #[arg(long)]
    pub cull: bool,
    /// Run with no display, for --shot, --bench, --replay and --load
    #[arg(long)]
    pub headless: bool,
    /// Keep one fresh line of frame figures in this file
    #[arg(long, value_name = "PATH")]
    pub stats_file: Option<PathBuf>,
    /// Store the input of this run
    #[arg(long, value_name = "FILE", conflicts_with_all = ["replay", "headless", "shot", "bench"])]
    pub record: Option<PathBuf>,
    /// Play stored input back, then print where it ended
    #[arg(long, value_name = "FILE", conflicts_with = "start")]
    pub replay: Option<PathBuf>,

    /// Save a picture and exit
    #[arg(long, value_name = "PNG", help_heading = "Screenshots")]
    pub shot: Option<PathBuf>,
    /// The camera. Several give NAME_1.png, NAME_2.png and so on [default: the player's]
    #[arg(long, value_name = "CAM", allow_hyphen_values = true, requires = "shot", help_heading = "Screenshots")]
    pub shot_cam: Vec<Pose>,
    /// The picture's size
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1280x720", help_heading = "Screenshots")]
    pub shot_res: UVec2,
    /// Run this many frames at 60 Hz first. Several, as in 10,12,14, give numbered pictures of one run
    #[arg(long, value_name = "N", default_value = "0", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(..=1_000_000), help_heading = "Screenshots")]
    pub shot_delay: Vec<u32>,
    /// Include the HUD
    #[arg(long, requires = "shot", help_heading = "Screenshots")]
    pub shot_hud: bool,

    #[command(flatten, next_help_heading = "Benchmarks")]
    pub bench: BenchArgs,
    /// Measure every Nth step of --replay (all if N is left out), and the floor; write them as CSV and exit
    #[arg(
        long,
        value_name = "N",
        num_args = 0..=1,
        default_missing_value = "1",
        value_parser = clap::value_parser!(u64).range(1..),
        requires = "replay",
        conflicts_with_all = ["bench", "bench_warmup", "bench_cam", "bench_move", "bench_phase", "shot", "load", "record", "start"],
    )]
    pub bench_replay: Option<u64>,
    /// The camera [default: the player's]
    #[arg(long, value_name = "CAM", allow_hyphen_values = true)]
    pub bench_cam: Option<Pose>,
    /// Added to the camera after every frame, warm-up included
    #[arg(long, value_name = "DX,DY,DZ,DYAW", value_parser = camera_move, allow_hyphen_values = true)]
    pub bench_move: Option<CameraMove>,
    /// `render` freezes the simulation
    #[arg(long, value_name = "PHASE", default_value = "all")]
    pub bench_phase: Phase,
    /// The frame's size
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1280x720")]
    pub bench_res: UVec2,
    /// Systems to switch off, for screenshots too
    #[arg(long, value_name = "A,B", value_delimiter = ',', ignore_case = true)]
    pub bench_disable: Vec<System>,
}

impl ClientArgs {
    /// Without any of these, the game opens at its title.
    pub fn says_what_to_play(&self) -> bool {
        self.start.is_some()
            || [&self.world, &self.world_dir, &self.load, &self.record, &self.replay].iter().any(|path| path.is_some())
    }

    /// One for each delay and camera: `NAME_1.png` and so on, where there are several. A benchmark takes no shot.
    pub fn shot_files(&self) -> Vec<PathBuf> {
        let Some(file) = self.shot.as_ref().filter(|_| self.bench.bench.is_none()) else { return Vec::new() };
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        match self.shot_delay.len() * self.shot_cam.len().max(1) {
            1 => vec![file.clone()],
            count => (1..=count).map(|number| file.with_file_name(format!("{stem}_{number}.png"))).collect(),
        }
    }

    /// Fails if an output would replace a file of another kind.
    pub fn check_outputs(&self) -> io::Result<()> {
        self.config.iter().try_for_each(|file| OutputKind::Settings.check(file))?;
        self.stats_file.iter().try_for_each(|file| OutputKind::StatsLine.check(file))?;
        self.record.iter().try_for_each(|file| OutputKind::Recording.check(file))?;
        self.shot_files().iter().try_for_each(|file| OutputKind::Png.check(file))
    }
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=limits::IMAGE_SIDE).contains(side));
    let sides = text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.map(UVec2::from).ok_or(format!("a size is like 1280x720, with each side from 1 to {}", limits::IMAGE_SIDE))
}

fn camera_move(text: &str) -> Result<CameraMove, String> {
    match numbers(text)?[..] {
        [x, y, z, yaw] => Ok(CameraMove { eye: DVec3::new(x, y, z), yaw }),
        _ => Err("a move is dx,dy,dz,dyaw".into()),
    }
}
