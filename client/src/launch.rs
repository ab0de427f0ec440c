//! The game that the command line asks for.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ozone_engine::{
    assets::{Assets, DataRoot},
    camera::Pose,
    sim::{Campaign, Recording, Save},
    world::{Difficulty, WorldSource},
};

use crate::{
    args::ClientArgs,
    demo::{self, Demo},
    game::Game,
    level::{Level, LoadPhase},
};

/// The campaign of `./GameData`, or else the bundled one.
pub fn campaign() -> Option<Campaign> {
    let root = DataRoot::above(Path::new("GameData")).unwrap_or_else(|_| DataRoot::bundled(""));
    Campaign::of(&Assets::new(root))
}

/// Where a new game begins.
pub fn first_world(campaign: Option<&Campaign>) -> WorldSource {
    campaign.map(|campaign| campaign.levels[0].source.clone()).unwrap_or_default()
}

pub struct LaunchRequest {
    pub level: Level,
    start: Option<Pose>,
    difficulty: Difficulty,
    save: Option<(PathBuf, Save)>,
    pub replay: Option<Recording>,
    record: Option<PathBuf>,
}

impl LaunchRequest {
    /// It refuses what it can without loading the world.
    pub fn of(args: &ClientArgs) -> Result<Self> {
        let replay = args.replay.as_deref().map(demo::read).transpose()?;
        let save = args.load.as_deref().map(Save::read).transpose()?;
        let remembered = replay.as_ref().map(|recording| &recording.world).or(save.as_ref().map(|save| &save.world));
        let source = match (&args.world, remembered, &args.world_dir) {
            (None, Some(world), _) => WorldSource::remembered(world, None)?,
            (Some(name), ..) | (.., Some(name)) => WorldSource::find(name, None)?,
            (None, None, None) => WorldSource::default(),
        };
        Ok(Self {
            level: Level { source, art: args.world_dir.clone() },
            start: replay.as_ref().map_or(args.start, |recording| recording.start),
            difficulty: replay.as_ref().map_or(args.difficulty, |recording| recording.difficulty),
            record: args.record.clone(),
            save: args.load.clone().zip(save),
            replay,
        })
    }

    pub fn load(self, on_phase: impl Fn(LoadPhase)) -> Result<Game> {
        if let Some((file, save)) = self.save {
            return Game::resume(self.level, None, file, &save, on_phase);
        }
        let mut game = Game::begin(self.level, None, self.start, self.difficulty, on_phase)?;
        if let Some(recording) = self.replay {
            if recording.checksum != Recording::checksum_of(&game.world) {
                log::warn!("{} has changed since the recording, so the replay may stray", game.world.file().display());
            }
            game.demo = Demo::play(recording);
        } else if let Some(file) = &self.record {
            let mut recording = Recording::new(&game.level.argument(), &game.world, self.start);
            recording.difficulty = self.difficulty;
            game.demo = Demo::record(recording, file)?;
        }
        Ok(game)
    }
}
