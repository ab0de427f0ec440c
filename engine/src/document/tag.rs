//! The comment in which the editor keeps a statement's group and lock. Every other reader skips it.

use std::{fmt, str::FromStr};

const PREFIX: &str = "# editor:";
/// Between the name of a group and that of one within it.
const NESTING: &str = " > ";

/// The comment directly above a statement, as in `# editor: locked group=East stairs`. Each member of a group has
/// its own, so grouping never changes the order that CSG depends on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tag {
    pub is_locked: bool,
    pub group: Option<String>,
}

impl Tag {
    /// Its groups, from the outermost.
    pub fn path(&self) -> Vec<String> {
        self.group.iter().flat_map(|group| group.split(NESTING)).map(str::to_owned).collect()
    }

    /// Empty names are left out.
    pub fn with_path(self, path: &[String]) -> Self {
        let without_nesting = |name: &String| {
            let words = name.trim_matches([' ', '>']).split(' ');
            Vec::from_iter(words.filter(|word| *word != NESTING.trim())).join(" ")
        };
        let names = Vec::from_iter(path.iter().map(without_nesting).filter(|name| !name.is_empty()));
        Self { group: (!names.is_empty()).then(|| names.join(NESTING)), ..self }
    }
}

impl FromStr for Tag {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let words = text.strip_prefix(PREFIX).ok_or(())?;
        let (words, group) = words.split_once("group=").map_or((words, None), |(words, name)| (words, Some(name)));
        let group = group.map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned);
        Ok(Self { is_locked: words.split_whitespace().any(|word| word == "locked"), group })
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{}", if self.is_locked { " locked" } else { "" })?;
        self.group.iter().try_for_each(|name| write!(f, " group={name}"))
    }
}
