//! Everything that is kept on disk: the world, its backups and the settings.

mod autosave;
mod file;
mod flow;
mod preferences;

pub use autosave::{Autosave, Backup};
pub use file::WorldFile;
pub use flow::{Answer, Intent, Purpose, Question};
