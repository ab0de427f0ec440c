//! The value of one argument, read from and written to its token.

use std::fmt;

use glam::DVec3;

use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Number,
    /// A coordinate or a size, which has a limit.
    Length,
    Integer,
    Segments,
    Flags,
    /// 0 or 1.
    Switch,
    Pair,
    Vector,
    Name,
    /// Separated by commas.
    Names,
    /// Words for the player to read.
    Text,
    Image,
    Model,
    Sound,
    /// Any other word is kept, with a warning.
    Choice(&'static [&'static str]),
    /// Any of these words, separated by commas. Another is kept, with a warning.
    Choices(&'static [&'static str]),
}

impl Type {
    pub fn is_path(self) -> bool {
        matches!(self, Self::Image | Self::Model | Self::Sound)
    }

    pub fn is_text(self) -> bool {
        self.is_path() || matches!(self, Self::Name | Self::Names | Self::Text | Self::Choice(_) | Self::Choices(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Number(f64),
    /// A pair leaves `z` at zero.
    Vector(DVec3),
    Text(&'a str),
}

#[derive(Debug, PartialEq)]
pub(super) enum ValueError {
    /// Names what was expected.
    Unreadable(&'static str),
    PastLimit(String),
}

/// The items of a list that commas separate.
pub fn list_items(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

pub(super) fn number(text: &str) -> Result<f64, ValueError> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.abs() <= f64::from(f32::MAX) => Ok(number),
        Ok(_) => Err(ValueError::PastLimit("numbers must be finite".into())),
        Err(_) => Err(ValueError::Unreadable("a number")),
    }
}

pub(super) fn vector(text: &str, counts: &[usize], expected: &'static str) -> Result<DVec3, ValueError> {
    let inner = text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).unwrap_or(text);
    if !counts.contains(&inner.split(',').count()) {
        return Err(ValueError::Unreadable(expected));
    }
    let mut vector = DVec3::ZERO;
    for (axis, part) in inner.split(',').enumerate() {
        vector[axis] = number(part).map_err(|error| match error {
            ValueError::Unreadable(_) => ValueError::Unreadable(expected),
            past_limit => past_limit,
        })?;
    }
    Ok(vector)
}

impl<'a> Value<'a> {
    pub(super) fn read(kind: Type, text: &'a str) -> Result<Self, ValueError> {
        let within = |number: f64, limit: f64, what: &str| {
            let past = || ValueError::PastLimit(format!("the limit for {what} is {limit}"));
            (number.abs() <= limit).then_some(Self::Number(number)).ok_or_else(past)
        };
        match kind {
            Type::Number => number(text).map(Self::Number),
            Type::Length => within(number(text)?, limits::COORDINATE, "coordinates and sizes"),
            Type::Integer => Ok(Self::Number(number(text)?.trunc())),
            Type::Segments => within(number(text)?.trunc(), limits::SEGMENTS as f64, "slices and segments"),
            Type::Flags => {
                // The original reads a signed integer, so its files spell bit 31 as a negative number.
                let mask = number(text)?.trunc();
                let fits = (f64::from(i32::MIN)..=f64::from(u32::MAX)).contains(&mask);
                fits.then_some(Self::Number(f64::from(mask as i64 as u32)))
                    .ok_or(ValueError::Unreadable("a 32-bit mask"))
            }
            Type::Switch => {
                let is = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
                let on = is(["true", "on", "yes"])
                    || !is(["false", "off", "no"]) && number(text).or(Err(ValueError::Unreadable("0 or 1")))? != 0.0;
                Ok(Self::Number(f64::from(on)))
            }
            Type::Pair => vector(text, &[1, 2], "one or two numbers, as in 1,0.5").map(Self::Vector),
            Type::Vector => vector(text, &[3], "three numbers, as in (1,0.5,0)").map(Self::Vector),
            Type::Name | Type::Names | Type::Text | Type::Choice(_) | Type::Choices(_) => Ok(Self::Text(text)),
            Type::Image | Type::Model | Type::Sound => Ok(Self::Text(text)),
        }
    }
}

/// The token that reads back as this value, if text holds no quote or control character.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns -0 into 0.
        match *self {
            Self::Number(number) => write!(f, "{}", number + 0.0),
            Self::Vector(v) => write!(f, "({},{},{})", v.x + 0.0, v.y + 0.0, v.z + 0.0),
            Self::Text(text) => {
                let is_plain = !text.is_empty()
                    && !text.starts_with(['#', '('])
                    && !text.contains(|c: char| c.is_whitespace() || c == '=');
                if is_plain { f.write_str(text) } else { write!(f, "\"{text}\"") }
            }
        }
    }
}
