//! A program's settings, in an INI file that people also edit by hand.

use std::{
    borrow::Cow,
    cell::Cell,
    error::Error,
    fmt::Display,
    fs, io,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    str::FromStr,
};

use ini::configparser::ini::{Ini, IniDefault, WriteOptions};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::{
    files, limits,
    text::{self, Assigned, COMMENT_MARKS},
};

/// Older files keep every key here.
const FLAT_SECTION: &str = "Settings";

/// Where settings and logs go. For a user without a home, that is the temporary folder.
pub fn user_folder() -> PathBuf {
    directories::BaseDirs::new()
        .map_or_else(std::env::temp_dir, |folders| folders.config_dir().to_owned())
        .join("ozone")
}

#[derive(Clone, Debug)]
pub struct Settings {
    path: PathBuf,
    /// Values as they stand in the file, with their quotes and comments.
    ini: Ini,
    needs_backup: Cell<bool>,
}

impl Settings {
    /// A missing file is no fault. One that cannot be read gives the defaults and a warning.
    pub fn load(path: &Path) -> (Self, Vec<String>) {
        let mut settings = Self { path: path.to_owned(), ini: empty_ini(), needs_backup: Cell::new(false) };
        let warnings = match settings.read() {
            Ok(()) => settings.lines_without_values(),
            Err(cause) => {
                settings.needs_backup.set(true);
                vec![format!("cannot read {}: {cause}; using the default settings", path.display())]
            }
        };
        (settings, warnings)
    }

    fn read(&mut self) -> Result<(), Box<dyn Error>> {
        let bytes = match files::read_up_to(&self.path, limits::SETTINGS_BYTES) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            bytes => bytes?,
        };
        let text = text::decode(&bytes)?;
        let lines = text.lines().enumerate().map(|(number, line)| {
            if line.trim_start().starts_with(COMMENT_MARKS) {
                format!(";{number}={line}\n")
            } else {
                format!("{line}\n")
            }
        });
        self.ini.read(lines.collect())?;
        Ok(())
    }

    fn lines_without_values(&self) -> Vec<String> {
        let entries = self.ini.get_map_ref().values().flatten();
        entries
            .filter(|(key, value)| value.is_none() && !key.starts_with(COMMENT_MARKS))
            .map(|(line, _)| format!("{}: `{line}` is ignored; expected `key = value`", self.path.display()))
            .collect()
    }

    /// Every section and key that has a value, as the file spells them.
    pub fn keys(&self) -> impl Iterator<Item = (&str, &str)> {
        self.ini.get_map_ref().iter().flat_map(|(section, entries)| {
            let keys = entries.iter().filter(|(key, value)| value.is_some() && !key.starts_with(COMMENT_MARKS));
            keys.map(move |(key, _)| (section.as_str(), key.as_str()))
        })
    }

    /// The section and key as the file spells them, and the value as it stands there. The last one counts.
    fn find(&self, section: &str, key: &str) -> Option<(&str, &str, &str)> {
        let sections = self.ini.get_map_ref().iter().rev().filter(|(name, _)| name.eq_ignore_ascii_case(section));
        sections
            .flat_map(|(section, entries)| entries.iter().rev().map(move |(key, value)| (section, key, value)))
            .filter(|(_, name, _)| name.eq_ignore_ascii_case(key))
            .find_map(|(section, key, value)| Some((section.as_str(), key.as_str(), value.as_deref()?)))
    }

    fn read_as<T>(&self, section: &str, key: &str, expected: &str, read: impl Fn(&str) -> Option<T>) -> Option<T> {
        let (section, key, written) = self.find(section, key).or_else(|| self.find(FLAT_SECTION, key))?;
        let text = value_of(written);
        let value = read(&text);
        if value.is_none() {
            log::warn!("{}: [{section}] {key} is `{text}`, not {expected}; using the default", self.path.display());
        }
        value
    }

    /// `None` if the key is missing, or, with a warning in the log, if its value is not a `T`.
    pub fn get<T: FromStr>(&self, section: &str, key: &str) -> Option<T> {
        self.read_as(section, key, "a value that it can take", |text| text.parse().ok())
    }

    pub fn flag(&self, section: &str, key: &str, default: bool) -> bool {
        let read = |text: &str| match text.to_lowercase().as_str() {
            "1" | "true" | "on" | "yes" => Some(true),
            "0" | "false" | "off" | "no" => Some(false),
            _ => None,
        };
        self.read_as(section, key, "`on` or `off`", read).unwrap_or(default)
    }

    /// A value outside `range` is clamped to it.
    pub fn number(&self, section: &str, key: &str, default: f64, range: RangeInclusive<f64>) -> f64 {
        let read = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        let number = self.read_as(section, key, "a number such as 1.5", read);
        number.map_or(default, |number| number.clamp(*range.start(), *range.end()))
    }

    /// Keeps the key's place, spelling and comment if the file has it.
    pub fn set(&mut self, section: &str, key: &str, value: impl Display) {
        let known_section = self.ini.get_map_ref().keys().rfind(|name| name.eq_ignore_ascii_case(section));
        let new = (known_section.map_or(section, String::as_str), key, "");
        let (section, key, old) = self.find(section, key).unwrap_or(new);
        let written = format!("{} {}", quoted_if_needed(value.to_string()), Assigned::read(old).comment);
        let (section, key) = (section.to_owned(), key.to_owned());
        self.ini.set(&section, &key, Some(written.trim_end().to_owned()));
    }

    /// A file that could not be read is first copied to a `.bak` beside it.
    pub fn save(&self) -> io::Result<()> {
        let text = self.ini.pretty_writes(&WriteOptions::new_with_params(false, 0, 1));
        let lines = text.split_inclusive('\n').map(|line| match line.split_once('=') {
            Some((_, comment)) if line.starts_with(';') => comment,
            _ => line,
        });
        let text: String = lines.collect();
        self.back_up_if_needed()
            .and_then(|()| files::write(&self.path, text.as_bytes()))
            .map_err(|error| io::Error::new(error.kind(), format!("cannot save {}: {error}", self.path.display())))
    }

    fn back_up_if_needed(&self) -> io::Result<()> {
        if self.needs_backup.get() && self.path.is_file() {
            let mut backup = self.path.with_added_extension("bak");
            while backup.exists() {
                backup.add_extension("bak");
            }
            fs::copy(&self.path, &backup)?;
            log::warn!("the settings that could not be read are kept in {}", backup.display());
        }
        self.needs_backup.set(false);
        Ok(())
    }
}

/// The parser is told of no comments. It would cut `C#/maps` short, and drop comment lines. Each of those is
/// given to it as the value of a numbered key, so that two which are alike both survive a save.
fn empty_ini() -> Ini {
    let mut syntax = IniDefault::default();
    syntax.case_sensitive = true;
    syntax.comment_symbols.clear();
    syntax.default_section.clear();
    syntax.delimiters = vec!['='];
    Ini::new_from_defaults(syntax)
}

fn value_of(written: &str) -> Cow<'_, str> {
    let Assigned { value, is_quoted, .. } = Assigned::read(written);
    if is_quoted { percent_decode_str(value).decode_utf8_lossy() } else { value.into() }
}

/// Quotes take percent escapes, not backslashes, so that a Windows path typed between them means what it says.
fn quoted_if_needed(value: String) -> String {
    const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b'"');
    // Tried with a comment after it, since `set` may put one there.
    let reads_back = !value.starts_with('"') && value_of(&format!("{value} ;")) == value;
    if reads_back && !value.contains(char::is_control) {
        return value;
    }
    format!("\"{}\"", utf8_percent_encode(&value, ESCAPED))
}
