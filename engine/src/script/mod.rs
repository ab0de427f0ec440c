//! `.ozls` files: one entity's definition, with the scripts that its hooks run. `docs/scripting.md` has the language.

mod commands;
mod cursor;
mod definition;
mod expressions;
mod hooks;
mod items;
mod pawn_file;
mod pawn_keys;
mod references;
mod statement;

use std::{path::Path, sync::Arc};

pub use definition::{Definition, DefinitionKind, Hook, Property, PropertyValue, Variant};
pub use pawn_file::parse_pawn;
pub use pawn_keys::{PAWN_SIDES, is_pawn_path_key};
pub use references::{Reference, ReferenceKind};
pub use statement::{
    Arithmetic, Comparison, Condition, Expression, LightSwitch, Operand, ScriptAction, ScriptStatement, Update,
};

use crate::problem::Problem;

/// A bad line is reported and skipped. There is no definition if the `entity` line is bad or a limit is passed.
pub fn parse(file: &Arc<Path>, text: &str) -> (Option<Definition>, Vec<Problem>) {
    let mut cursor = cursor::Cursor::new(file, text);
    let definition = items::definition(&mut cursor, file).filter(|_| !cursor.has_refused());
    (definition, cursor.into_problems())
}
