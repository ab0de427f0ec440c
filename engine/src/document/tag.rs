//! The comment in which the editor keeps a statement's group and lock. Every other reader skips it.

use std::{fmt, str::FromStr};

const PREFIX: &str = "# editor:";

/// The comment directly above a statement, as in `# editor: locked group=East stairs`. Each member of a group has
/// its own, so grouping never changes the order that CSG depends on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tag {
    pub is_locked: bool,
    pub group: Option<String>,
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
