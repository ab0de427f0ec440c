//! An NPC's `.cfg` file: `key=value` lines with `;` or `#` comments.

use std::{path::Path, sync::Arc};

use super::{Definition, DefinitionKind, Property, PropertyValue};
use crate::{
    limits,
    problem::{Fault, Problem},
    text::Assigned,
};

#[rustfmt::skip]
const NUMBER_KEYS: &[&str] = &[
    "maxHealth", "speed", "aggroRange", "attackRange", "damage", "hover", "hover_amplitude", "hover_speed",
    "model_scale", "anim_speed", "hearRange", "windup", "recovery", "xp",
    "projectile_speed", "projectile_lifetime", "projectile_count", "spread", "width", "height",
    "cone", "hitscan_range", "pierce", "projectile_gravity", "projectile_lift", "bounce", "blast_damage",
    "blast_radius", "knockback",
];
#[rustfmt::skip]
const TEXT_KEYS: &[&str] = &[
    "name", "sprite_path", "scream_path", "model_path", "model_texture", "mesh_type", "animfile",
    "anim_idle", "anim_patrol", "anim_chase", "anim_return", "anim_attack", "anim_death", "blood", "boss_title",
    "projectile_mesh", "trail", "impact_sound",
];

/// The keys become stats. A bad line is reported and skipped, and with no `name` the file's own counts.
pub fn parse_pawn(file: &Arc<Path>, text: &str) -> (Definition, Vec<Problem>) {
    let mut stats = Vec::new();
    let mut problems = Vec::new();
    let is_too_long = text.len() > limits::SCRIPT_BYTES;
    if is_too_long {
        let message = format!("the file is larger than the limit of {} MiB", limits::SCRIPT_BYTES >> 20);
        problems.push(Fault::error("limit", 0..0, message).at(file, 1, ""));
    }
    for (line, source) in (1..).zip(if is_too_long { "" } else { text }.lines()) {
        match entry(line, source) {
            Ok(entry) => stats.extend(entry),
            Err(fault) if problems.len() < limits::SCRIPT_PROBLEMS => problems.push(fault.at(file, line, source)),
            Err(_) => {
                let message = format!("the limit for a file is {} problems", limits::SCRIPT_PROBLEMS);
                problems.push(Fault::error("limit", 0..0, message).at(file, line, source));
                break;
            }
        }
    }
    let name = stats.iter().rfind(|entry| entry.key == "name").and_then(|entry| entry.value.text());
    let name = name.map_or_else(|| file.file_stem().unwrap_or_default().to_string_lossy().into_owned(), Into::into);
    let definition = Definition {
        name,
        kind: DefinitionKind::Pawn,
        file: file.clone(),
        line: 1,
        keys: Vec::new(),
        stats,
        hooks: Vec::new(),
        variants: Vec::new(),
    };
    (definition, problems)
}

fn entry(line: usize, text: &str) -> Result<Option<Property>, Fault> {
    if text.trim().is_empty() || text.trim_start().starts_with(['#', ';', '[']) || text.trim_start().starts_with("//") {
        return Ok(None);
    }
    let Some((key, value)) = text.split_once('=').filter(|(key, _)| !key.contains(';')) else {
        return Err(Fault::error("bad-value", 0..text.len(), "expected `key=value`"));
    };
    let span = key.len() + 1..text.len();
    let word = key.trim();
    let value = match Assigned::read(value.trim_start()) {
        Assigned { value, is_quoted: true, .. } => value,
        Assigned { value, .. } => value.split(';').next().unwrap_or_default().trim_end(),
    };
    let known = || NUMBER_KEYS.iter().chain(TEXT_KEYS).copied();
    let Some(key) = known().find(|known| known.eq_ignore_ascii_case(word)) else {
        return Err(Fault::warning("unknown-key", 0..key.len(), format!("unknown key `{word}`")).suggest(word, known()));
    };
    let value = match value.parse::<f32>() {
        _ if value.is_empty() => return Ok(None),
        _ if value.len() > limits::SCRIPT_WORD_BYTES => {
            return Err(Fault::error(
                "limit",
                span,
                format!("the limit for a value is {} bytes", limits::SCRIPT_WORD_BYTES),
            ));
        }
        _ if TEXT_KEYS.contains(&key) => PropertyValue::Text(value.to_owned()),
        Ok(number) if number.is_finite() && number >= 0.0 => PropertyValue::Number(number),
        _ => {
            let message = format!("`{key}` takes a number, zero or more, written like 12 or 1.5, not `{value}`");
            return Err(Fault::error("bad-value", span, message));
        }
    };
    Ok(Some(Property { key: key.to_owned(), value, line }))
}
