//! What a script remembers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::script::{Arithmetic, Update};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ScriptNumber {
    Integer(i32),
    Float(f32),
}

impl ScriptNumber {
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Integer(number) => number.into(),
            Self::Float(number) => number.into(),
        }
    }

    /// Two integers give an integer, which truncates. Results stop at the ends of their type.
    pub fn combined(self, arithmetic: Arithmetic, other: Self) -> Self {
        let a = self.as_f64();
        let b = other.as_f64();
        let result = match arithmetic {
            Arithmetic::Add => a + b,
            Arithmetic::Subtract => a - b,
            Arithmetic::Multiply => a * b,
            Arithmetic::Divide if b == 0.0 => 0.0,
            Arithmetic::Divide => a / b,
        };
        match (self, other) {
            (Self::Integer(_), Self::Integer(_)) => Self::Integer(result as i32),
            _ => Self::Float((result as f32).clamp(f32::MIN, f32::MAX)),
        }
    }

    pub fn updated(self, update: Update, by: Self) -> Self {
        match update {
            Update::Set => by,
            Update::By(Arithmetic::Divide) if by.as_f64() == 0.0 => self,
            Update::By(arithmetic) => self.combined(arithmetic, by),
        }
    }
}

/// The variables and flags of one instance of a definition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Locals {
    pub variables: BTreeMap<String, ScriptNumber>,
    pub flags: BTreeMap<u8, i32>,
}

impl Locals {
    pub fn flag(&self, flag: u8) -> i32 {
        self.flags.get(&flag).copied().unwrap_or(0)
    }

    pub fn assign(&mut self, name: &str, value: ScriptNumber) {
        // `entry` would copy the name on every assignment.
        match self.variables.get_mut(name) {
            Some(known) => *known = value,
            None => _ = self.variables.insert(name.to_owned(), value),
        }
    }
}
