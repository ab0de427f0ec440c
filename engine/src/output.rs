//! Files that a user names as an output. An output replaces only an empty file or one of its own kind, which is told
//! by the file's first bytes and not by its name.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use crate::{document::parse_line, files::PendingFile, text};

/// Enough to get past the comments at the top of a text file.
const HEAD_BYTES: u64 = 64 << 10;

/// It follows the header of a WAD that an export writes, where no reader looks.
pub const WAD_MARK: &[u8; 16] = b"Made by Ozone\0\0\0";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputKind {
    Png,
    FrameTable,
    Recording,
    StatsLine,
    Html,
    Settings,
    Glb,
    Obj,
    Mtl,
    Wav,
    Ogg,
    World,
    Map,
    /// Only one that an export wrote. Any other is somebody's collection, which no user named as the output.
    Wad,
}

impl OutputKind {
    /// Fails if `path` holds a file of another kind.
    pub fn check(self, path: &Path) -> io::Result<()> {
        // Settings that are damaged are still settings, and are backed up when they are saved.
        let is_ini = self == Self::Settings && has_ini_extension(path);
        if !path.is_file() || is_ini {
            return Ok(());
        }
        let mut head = Vec::new();
        File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head)).map_err(cannot_write(path))?;
        if head.is_empty() || self.recognises(&head) {
            return Ok(());
        }
        let cause = format!("it is not {}, and is left as it is; give another path", self.noun());
        Err(cannot_write(path)(io::Error::new(io::ErrorKind::AlreadyExists, cause)))
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Png => "a PNG image",
            Self::FrameTable => "a frame table",
            Self::Recording => "a recording",
            Self::StatsLine => "a line of frame figures",
            Self::Html => "an HTML page",
            Self::Settings => "a settings file",
            Self::Glb => "a GLB model",
            Self::Obj => "an OBJ model",
            Self::Mtl => "an MTL file",
            Self::Wav => "a WAV sound",
            Self::Ogg => "an Ogg sound",
            Self::World => "an OZONE world",
            Self::Map => "a Quake map",
            Self::Wad => "a WAD that an export wrote",
        }
    }

    fn recognises(self, head: &[u8]) -> bool {
        let text = text::decode(head).unwrap_or_default();
        let mut lines = text.lines().map(str::trim).filter(|line| !is_blank_or_comment(line));
        let first_line = lines.next().unwrap_or_default().to_lowercase();
        let first_word = first_line.split_whitespace().next().unwrap_or_default();
        match self {
            Self::Png => head.starts_with(b"\x89PNG\r\n\x1a\n"),
            Self::FrameTable => {
                let cells = Vec::from_iter(first_line.split([',', ';', '\t']).map(|cell| cell.trim_matches('"')));
                cells.contains(&"frame") && cells.contains(&"ms")
            }
            Self::Recording => first_word == "ozone-recording",
            Self::StatsLine => first_word == "fps:" && lines.next().is_none(),
            Self::Html => first_line.starts_with("<!doctype html") || first_line.starts_with("<html"),
            Self::Settings => first_line.strip_prefix('[').is_some_and(|name| name.starts_with(char::is_alphabetic)),
            Self::Glb => head.starts_with(b"glTF"),
            Self::Obj => ["mtllib", "usemtl", "o", "g", "v"].contains(&first_word),
            Self::Mtl => first_word == "newmtl",
            Self::Wav => head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WAVE"),
            Self::Ogg => head.starts_with(b"OggS"),
            Self::Map => {
                let mut code = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
                code.next().is_some_and(|line| line.starts_with('{')) && text.contains("\"classname\"")
            }
            Self::Wad => head.starts_with(b"WAD2") && head.get(12..).is_some_and(|rest| rest.starts_with(WAD_MARK)),
            // The first bytes of a world may all be comments.
            Self::World => {
                let is_header = ["ozone", "brushes"].contains(&first_word);
                is_header || parse_line(&first_line).kind.is_some() || first_line.is_empty() && text.starts_with('#')
            }
        }
    }
}

/// Through a link, it is the name of the file behind it that counts.
fn has_ini_extension(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ini")))
}

fn is_blank_or_comment(line: &str) -> bool {
    // A spreadsheet quotes a comment that has a comma in it.
    line.is_empty() || line.trim_start_matches('"').starts_with(text::COMMENT_MARKS)
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |cause| io::Error::new(cause.kind(), format!("cannot write {}: {cause}", path.display()))
}

/// An output that is opened before the work, so that a bad path wastes none of it. Its errors name the file.
pub struct OutputFile {
    path: PathBuf,
    kind: OutputKind,
    pending: PendingFile,
}

impl OutputFile {
    pub fn create(path: &Path, kind: OutputKind) -> io::Result<Self> {
        kind.check(path)?;
        let pending = PendingFile::create(path).map_err(cannot_write(path))?;
        Ok(Self { path: path.to_owned(), kind, pending })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn finish(self, bytes: &[u8]) -> io::Result<()> {
        // Another file may have taken the path during a long run.
        self.kind.check(&self.path)?;
        self.pending.finish(bytes).map_err(cannot_write(&self.path))
    }
}

pub fn write(path: &Path, kind: OutputKind, bytes: &[u8]) -> io::Result<()> {
    OutputFile::create(path, kind)?.finish(bytes)
}
