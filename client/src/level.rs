//! Opening a world to play, and opening it again when its file changes.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Weak, mpsc},
    thread,
    time::Duration,
};

use anyhow::{Result, ensure};
use ozone_engine::{
    assets::{Assets, DataRoot},
    camera::Pose,
    problem::Severity,
    sim::{Save, Simulation},
    world::{World, WorldSource},
};

use crate::game::Game;

/// The parts of opening a level, in their order.
#[derive(Clone, Copy)]
pub enum Chore {
    Reading,
    Building,
    Peopling,
}

#[derive(Clone)]
pub struct Level {
    pub source: WorldSource,
    /// Where its art is sought, if not beside the file.
    pub art: Option<PathBuf>,
}

impl Level {
    /// `tell` hears of each chore as it begins.
    pub fn open(&self, tell: impl Fn(Chore)) -> Result<World> {
        /// The rest would scroll these out of sight.
        const MOST_SHOWN: usize = 20;
        let assets = Arc::new(Assets::new(self.data_root()?));
        let document = self.source.read()?;
        tell(Chore::Building);
        let world = World::new(self.source.display_path(), document, assets);
        let mut problems = world.problems();
        problems.sort_by_key(|problem| problem.fault.severity != Severity::Error);
        problems.iter().take(MOST_SHOWN).for_each(|problem| log::info!("{problem}"));
        if problems.len() > MOST_SHOWN {
            log::warn!("{} more problems; worldcheck lists them all", problems.len() - MOST_SHOWN);
        }
        ensure!(!world.is_empty(), "{}: it has no statement that can be read", world.file().display());
        tell(Chore::Peopling);
        Ok(world)
    }

    /// A new game, from `start` or else from the world's own.
    pub fn begin(self, start: Option<Pose>, tell: impl Fn(Chore)) -> Result<Game> {
        let world = self.open(tell)?;
        let simulation = Simulation::new(&world, start);
        Ok(Game::new(self, world, simulation))
    }

    /// Goes on here with a game that has left another level.
    pub fn enter(self, mut simulation: Simulation, tell: impl Fn(Chore)) -> Result<Game> {
        let world = self.open(tell)?;
        simulation.arrive(&world);
        Ok(Game::new(self, world, simulation))
    }

    pub fn restart(self, mut simulation: Simulation, tell: impl Fn(Chore)) -> Result<Game> {
        let world = self.open(tell)?;
        simulation.restart(&world);
        Ok(Game::new(self, world, simulation))
    }

    pub fn resume(self, save: &Save, tell: impl Fn(Chore)) -> Result<Game> {
        let world = self.open(tell)?;
        let simulation = save.restore(&world)?;
        Ok(Game::new(self, world, simulation))
    }

    fn data_root(&self) -> Result<DataRoot> {
        let own = self.source.data_root()?;
        Ok(match self.art.as_deref() {
            None => own,
            Some(folder) if folder.is_dir() => DataRoot::above(folder)?,
            Some(name) => WorldSource::find(name, own.disk())?.data_root()?,
        })
    }

    /// As `--world` takes it, from any folder.
    pub fn argument(&self) -> String {
        match &self.source {
            WorldSource::File(file) => std::path::absolute(file).unwrap_or(file.clone()).display().to_string(),
            WorldSource::Bundled(name) => (*name).to_owned(),
        }
    }
}

/// Builds each new version of a world on its own thread, so that play goes on meanwhile.
pub struct Watcher {
    versions: mpsc::Receiver<Result<World>>,
    _alive: Arc<()>,
}

impl Watcher {
    pub fn new(level: &Level) -> Self {
        let ((sender, versions), alive) = (mpsc::channel(), Arc::new(()));
        if let WorldSource::File(file) = level.source.clone() {
            let (level, alive, seen) = (level.clone(), Arc::downgrade(&alive), state_of(&file));
            thread::spawn(move || watch(&file, seen, &alive, || _ = sender.send(level.open(|_| {}))));
        }
        Self { versions, _alive: alive }
    }

    pub fn newest(&self) -> Option<Result<World>> {
        self.versions.try_iter().last()
    }
}

type FileState = Option<(std::time::SystemTime, u64)>;

fn state_of(file: &Path) -> FileState {
    fs::metadata(file).and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok()
}

fn watch(file: &Path, mut loaded: FileState, alive: &Weak<()>, reload: impl Fn()) {
    let mut last = loaded;
    while alive.strong_count() > 0 {
        thread::sleep(Duration::from_millis(100));
        let now = state_of(file);
        // A file that is still changing may be half written.
        if std::mem::replace(&mut last, now) == now && now.is_some() && now != loaded {
            loaded = now;
            reload();
        }
    }
}
