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
    quake::{self, ImportedMap, MapError},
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
    #[error("{}: {cause}", .file.display())]
    BadMap { file: PathBuf, cause: MapError },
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

fn is_named_as_world(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ozone"))
}

/// Through such a link, a stranger's folder could have any file shown in problems, or saved over by the editor.
fn is_disguised(file: &Path) -> bool {
    let leaves =
        |is_kind: fn(&Path) -> bool| is_kind(file) && file.canonicalize().is_ok_and(|target| !is_kind(&target));
    leaves(is_named_as_world) || leaves(quake::is_named_as_map)
}

/// In any letter case, with the usual one first.
fn world_file_in(folder: &Path) -> Option<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let others = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(WORLD_FILE)).map(|entry| entry.path());
    [folder.join(WORLD_FILE)].into_iter().chain(others).find(|file| file.is_file())
}

impl WorldSource {
    /// The worlds that a name can mean: those in the `beside` data root, in `./GameData`, and the bundled ones.
    pub fn all(beside: Option<&Path>) -> Vec<Self> {
        let roots = beside.into_iter().chain([Path::new("GameData")]);
        let folders = roots.flat_map(|root| root.join("Worlds").read_dir()).flatten().flatten();
        let files = folders.filter_map(|folder| world_file_in(&folder.path()));
        let mut worlds: Vec<Self> = files.map(Self::File).chain(ozone_game_data::worlds().map(Self::Bundled)).collect();
        worlds.sort_by_key(Self::name);
        worlds.dedup_by_key(|world| world.name());
        worlds
    }

    /// Every `.ozone` file in or below a folder, by name. To find none is an error. A link counts if it leads
    /// straight to a world, and nothing is searched beyond it.
    pub fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_symlink() && entry.depth() > 0 && entry.path().is_dir() {
                let world = world_file_in(entry.path());
                if world.is_none() {
                    log::warn!("{} is a link, so it is not searched for worlds", entry.path().display());
                }
                files.extend(world);
            } else if is_named_as_world(entry.path()) && entry.path().is_file() {
                files.push(entry.into_path());
            }
        }
        if files.is_empty() {
            return Err(io::Error::other(format!("there is no .ozone file under {}", folder.display())));
        }
        Ok(files)
    }

    /// Takes a file, a world's folder, or the name of one of [`Self::all`].
    pub fn find(name_or_path: &Path, beside: Option<&Path>) -> Result<Self, OpenError> {
        if let Some(file) =
            name_or_path.is_file().then(|| name_or_path.to_owned()).or_else(|| world_file_in(name_or_path))
        {
            return Ok(Self::File(file));
        }
        let name = name_or_path.to_string_lossy().into_owned();
        let worlds = Self::all(beside);
        let names: Vec<String> = worlds.iter().map(Self::name).collect();
        let hint = match nearest(&name, names.iter().map(String::as_str)) {
            _ if name_or_path.is_dir() => format!("that folder has no {WORLD_FILE}"),
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("give the path of a .ozone or .map file, or one of {}", names.join(", ")),
        };
        worlds
            .into_iter()
            .find(|world| world.name().eq_ignore_ascii_case(&name))
            .ok_or(OpenError::NotFound { name, hint })
    }

    /// The world that a save or a recording names. Such a file may be a stranger's, so its path can open nothing but
    /// a `.ozone` or `.map` file. If there is none there, as on another machine, the world is sought by its name.
    pub fn remembered(written: &str, beside: Option<&Path>) -> Result<Self, OpenError> {
        let path = Path::new(written);
        let is_world = (is_named_as_world(path) || quake::is_named_as_map(path)) && path.is_file();
        if let Some(file) = is_world.then(|| path.to_owned()).or_else(|| world_file_in(path)) {
            return Ok(Self::File(file));
        }
        let name = Self::File(written.replace('\\', "/").into()).name();
        let known = Self::all(beside)
            .into_iter()
            .find(|world| [written, &name].iter().any(|name| world.name().eq_ignore_ascii_case(name)));
        let hint =
            "a save or a recording opens only a .ozone file or a known world; start the game with --world and its path";
        known.ok_or_else(|| OpenError::NotFound { name: written.to_owned(), hint: hint.into() })
    }

    /// The world that a portal or a script names, or else a Quake map of that name beside the present
    /// world. Such a name never leads out of the data root.
    pub fn in_root(name: &str, root: &DataRoot) -> Option<Self> {
        let world = root.find(&format!("GameData/Worlds/{name}/{WORLD_FILE}"), "");
        let found = world.or_else(|| root.find(&format!("{name}.map"), root.world_folder()))?.location;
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

    /// The file, if it is a Quake map. Such a world is converted as it is read, and is never written to.
    pub fn map_file(&self) -> Option<&Path> {
        match self {
            Self::File(file) if quake::is_named_as_map(file) => Some(file),
            _ => None,
        }
    }

    /// A map is imported for its images, so [`Self::load`] is quicker where the text is wanted too.
    pub fn data_root(&self) -> Result<DataRoot, OpenError> {
        let images = self.map_file().map(|file| self.import(file)).transpose()?.map(|map| map.images);
        Ok(self.root_on_disk()?.with_imported(images.unwrap_or_default()))
    }

    fn root_on_disk(&self) -> Result<DataRoot, OpenError> {
        match self {
            Self::File(file) => DataRoot::above(file.parent().unwrap_or(file)).map_err(|cause| self.unreadable(cause)),
            Self::Bundled(name) => Ok(DataRoot::bundled(name)),
        }
    }

    pub fn read(&self) -> Result<Document, OpenError> {
        if self.map_file().is_some() { self.load().map(|(document, _)| document) } else { self.read_ozone() }
    }

    /// The text, and where its art is. The summary of an import goes to the log.
    pub fn load(&self) -> Result<(Document, DataRoot), OpenError> {
        let Some(file) = self.map_file() else { return Ok((self.read_ozone()?, self.root_on_disk()?)) };
        let ImportedMap { text, source_lines, images, summary } = self.import(file)?;
        log::info!("{summary}");
        let document = Document::sharing(text.into()).map_err(|cause| self.refused(cause))?;
        Ok((document.with_source_lines(source_lines), self.root_on_disk()?.with_imported(images)))
    }

    fn import(&self, file: &Path) -> Result<ImportedMap, OpenError> {
        if is_disguised(file) {
            return Err(self.unreadable(io::Error::other("it is a link to something that is not a .map file")));
        }
        quake::import(file).map_err(|cause| OpenError::BadMap { file: file.to_owned(), cause })
    }

    fn read_ozone(&self) -> Result<Document, OpenError> {
        let document = match self {
            Self::File(file) if is_disguised(file) => {
                return Err(self.unreadable(io::Error::other("it is a link to something that is not a .ozone file")));
            }
            Self::File(file) => Document::sharing(files::read(file).map_err(|cause| self.unreadable(cause))?.into()),
            Self::Bundled(name) => {
                let bytes = ozone_game_data::file(&format!("Worlds/{name}/{WORLD_FILE}"));
                Document::from_bytes(bytes.ok_or_else(|| self.unreadable(io::ErrorKind::NotFound.into()))?)
            }
        };
        document.map_err(|cause| self.refused(cause))
    }

    pub fn open(&self) -> Result<World, OpenError> {
        let (document, root) = self.load()?;
        Ok(World::new(self.display_path(), document, Arc::new(Assets::new(root))))
    }

    fn refused(&self, cause: DocumentError) -> OpenError {
        OpenError::Refused { file: self.display_path(), cause }
    }

    fn unreadable(&self, cause: io::Error) -> OpenError {
        OpenError::Unreadable { file: self.display_path(), cause }
    }
}
