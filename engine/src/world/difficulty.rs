//! How hard the game is, and on which settings an object is there.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::document::{ArgId, Statement};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    Easy,
    #[default]
    Normal,
    Hard,
}

impl Difficulty {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    pub fn is_normal(&self) -> bool {
        *self == Self::Normal
    }

    pub fn name(self) -> &'static str {
        ["easy", "normal", "hard"][self as usize]
    }
}

impl FromStr for Difficulty {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let named = Self::ALL.into_iter().find(|difficulty| difficulty.name().eq_ignore_ascii_case(word));
        named.ok_or_else(|| format!("`{word}` is not easy, normal or hard"))
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The difficulties on which an object is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Difficulties(u8);

impl Difficulties {
    pub const ALL: Self = Self(0b111);

    /// A list with no known word limits nothing.
    pub(super) fn of(statement: &Statement) -> Self {
        if statement.field_of(None, ArgId::Difficulty).is_none() {
            return Self::ALL;
        }
        let listed: Self = statement.list(ArgId::Difficulty).filter_map(|word| word.parse().ok()).collect();
        if listed.0 == 0 { Self::ALL } else { listed }
    }

    pub fn contains(self, difficulty: Difficulty) -> bool {
        self.0 & 1 << difficulty as u8 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Difficulty> {
        Difficulty::ALL.into_iter().filter(move |difficulty| self.contains(*difficulty))
    }
}

impl FromIterator<Difficulty> for Difficulties {
    fn from_iter<I: IntoIterator<Item = Difficulty>>(difficulties: I) -> Self {
        Self(difficulties.into_iter().fold(0, |bits, difficulty| bits | 1 << difficulty as u8))
    }
}

/// As the `difficulty` key spells it.
impl fmt::Display for Difficulties {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.iter().map(Difficulty::name)).join(","))
    }
}
