//! Finds a world by its name or its path, and reads it.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use walkdir::WalkDir;

use super::World;
use crate::{
    assets::{Assets, DataRoot},
    document::{Document, DocumentError},
    files,
    problem::nearest,
};

pub const WORLD_FILE: &str = "World.ozone";

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("there is no world `{name}`: {hint}")]
    NotFound { name: String, hint: String },
    #[error("{}: {cause}", .file.display())]
    Unreadable { file: PathBuf, cause: io::Error },
    #[error("{}: {cause}", .file.display())]
    Refused { file: PathBuf, cause: DocumentError },
}

#[derive(Clone, Debug, PartialEq)]
pub enum WorldSource {
    File(PathBuf),
    Bundled(&'static str),
}

impl Default for WorldSource {
    fn default() -> Self {
        Self::Bundled(ozone_game_data::DEFAULT_WORLD)
    }
}

impl WorldSource {
    /// The worlds that a name can mean: those in the `beside` data root, in `./GameData`, and the bundled ones.
    pub fn all(beside: Option<&Path>) -> Vec<Self> {
        let roots = beside.into_iter().chain([Path::new("GameData")]);
        let folders = roots.flat_map(|root| root.join("Worlds").read_dir()).flatten().flatten();
        let files = folders.map(|folder| folder.path().join(WORLD_FILE)).filter(|file| file.is_file());
        let mut worlds: Vec<Self> = files.map(Self::File).chain(ozone_game_data::worlds().map(Self::Bundled)).collect();
        worlds.sort_by_key(Self::name);
        worlds.dedup_by_key(|world| world.name());
        worlds
    }

    /// Every `.ozone` file in or below a folder, by name. To find none is an error.
    pub fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ozone")) && path.is_file() {
                files.push(path);
            }
        }
        if files.is_empty() {
            return Err(io::Error::other(format!("there is no .ozone file under {}", folder.display())));
        }
        Ok(files)
    }

    /// Takes a file, a world's folder, or the name of one of [`Self::all`].
    pub fn find(name_or_path: &Path, beside: Option<&Path>) -> Result<Self, OpenError> {
        if let Some(file) = [name_or_path.to_owned(), name_or_path.join(WORLD_FILE)].into_iter().find(|f| f.is_file()) {
            return Ok(Self::File(file));
        }
        let (name, worlds) = (name_or_path.to_string_lossy().into_owned(), Self::all(beside));
        let names: Vec<String> = worlds.iter().map(Self::name).collect();
        let hint = match nearest(&name, names.iter().map(String::as_str)) {
            _ if name_or_path.is_dir() => format!("that folder has no {WORLD_FILE}"),
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("give the path of a .ozone file, or one of {}", names.join(", ")),
        };
        worlds
            .into_iter()
            .find(|world| world.name().eq_ignore_ascii_case(&name))
            .ok_or(OpenError::NotFound { name, hint })
    }

    /// The world that a portal or a script names. Such a name never leads out of the data root.
    pub fn in_root(name: &str, root: &DataRoot) -> Option<Self> {
        let found = root.find(&format!("GameData/Worlds/{name}/{WORLD_FILE}"), "")?.location;
        if found.is_bundled {
            return ozone_game_data::worlds().find(|own| own.eq_ignore_ascii_case(name)).map(Self::Bundled);
        }
        root.real_path(&found).ok().map(|_| Self::File(root.display_path(&found)))
    }

    /// The name of its folder, or of the file itself if that is not `World.ozone`.
    pub fn name(&self) -> String {
        match self {
            Self::Bundled(name) => (*name).to_owned(),
            Self::File(file) => {
                let file = std::path::absolute(file).unwrap_or_else(|_| file.clone());
                let is_standard = file.file_name().is_some_and(|name| name.eq_ignore_ascii_case(WORLD_FILE));
                let name = if is_standard { file.parent().and_then(Path::file_name) } else { file.file_stem() };
                name.unwrap_or_default().to_string_lossy().into_owned()
            }
        }
    }

    /// The name that problems give its file.
    pub fn display_path(&self) -> PathBuf {
        match self {
            Self::File(file) => file.clone(),
            Self::Bundled(name) => format!("GameData/Worlds/{name}/{WORLD_FILE}").into(),
        }
    }

    pub fn data_root(&self) -> Result<DataRoot, OpenError> {
        match self {
            Self::File(file) => DataRoot::above(file.parent().unwrap_or(file)).map_err(|cause| self.unreadable(cause)),
            Self::Bundled(name) => Ok(DataRoot::bundled(name)),
        }
    }

    pub fn read(&self) -> Result<Document, OpenError> {
        let document = match self {
            Self::File(file) => Document::from_bytes(&files::read(file).map_err(|cause| self.unreadable(cause))?),
            Self::Bundled(name) => {
                let bytes = ozone_game_data::file(&format!("Worlds/{name}/{WORLD_FILE}"));
                Document::from_bytes(bytes.ok_or_else(|| self.unreadable(io::ErrorKind::NotFound.into()))?)
            }
        };
        document.map_err(|cause| OpenError::Refused { file: self.display_path(), cause })
    }

    pub fn open(&self) -> Result<World, OpenError> {
        Ok(World::new(self.display_path(), self.read()?, Arc::new(Assets::new(self.data_root()?))))
    }

    fn unreadable(&self, cause: io::Error) -> OpenError {
        OpenError::Unreadable { file: self.display_path(), cause }
    }
}
