//! An NPC's `.cfg` file: `key=value` lines with `;` or `#` comments, and a section for each attack.

use std::{path::Path, sync::Arc};

use super::{
    Definition, DefinitionKind, Property, Variant,
    pawn_keys::{ATTACK_KEYS, ATTACK_KINDS, FILE_KEYS, KeyGroup, PLAIN_ATTACK_KEYS},
};
use crate::{
    limits,
    problem::{Fault, Problem},
    text::Assigned,
};

/// The lines so far.
#[derive(Default)]
struct PawnReader {
    stats: Vec<Property>,
    attacks: Vec<Variant>,
    section: PawnSection,
}

#[derive(Clone, Copy, Default)]
enum PawnSection {
    #[default]
    File,
    /// With the keys of its kind.
    Attack(&'static [KeyGroup]),
    /// Its heading was refused, and so its keys are passed over.
    Refused,
}

/// The keys become stats, and each `[attack KIND]` section a variant of that name. A bad line is reported and skipped,
/// and with no `name` the file's own counts.
pub fn parse_pawn(file: &Arc<Path>, text: &str) -> (Definition, Vec<Problem>) {
    let mut reader = PawnReader::default();
    let mut problems = Vec::new();
    let is_too_long = text.len() > limits::SCRIPT_BYTES;
    if is_too_long {
        let message = format!("the file is larger than the limit of {} MiB", limits::SCRIPT_BYTES >> 20);
        problems.push(Fault::error("limit", 0..0, message).at(file, 1, ""));
    }
    for (line, source) in (1..).zip(if is_too_long { "" } else { text }.lines()) {
        match reader.read_line(line, source) {
            Ok(()) => {}
            Err(fault) if problems.len() < limits::SCRIPT_PROBLEMS => problems.push(fault.at(file, line, source)),
            Err(_) => {
                let message = format!("the limit for a file is {} problems", limits::SCRIPT_PROBLEMS);
                problems.push(Fault::error("limit", 0..0, message).at(file, line, source));
                break;
            }
        }
    }
    for (line, message) in reader.conflicts() {
        let source = text.lines().nth(line - 1).unwrap_or_default();
        problems.push(Fault::warning("bad-value", 0..source.len(), message).at(file, line, source));
    }
    let PawnReader { stats, attacks, .. } = reader;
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
        variants: attacks,
    };
    (definition, problems)
}

impl PawnReader {
    fn read_line(&mut self, line: usize, text: &str) -> Result<(), Fault> {
        let trimmed = text.trim();
        if trimmed.is_empty() || trimmed.starts_with(['#', ';']) || trimmed.starts_with("//") {
            return Ok(());
        }
        if trimmed.starts_with('[') {
            return self.start_section(line, text);
        }
        match (self.section, self.attacks.last_mut()) {
            (PawnSection::Attack(own), Some(attack)) => attack.keys.extend(entry(line, text, &[ATTACK_KEYS, own])?),
            (PawnSection::Refused, _) => {}
            _ => self.stats.extend(entry(line, text, &[FILE_KEYS])?),
        }
        Ok(())
    }

    /// Any heading but an attack's means nothing, as in the original's files.
    fn start_section(&mut self, line: usize, text: &str) -> Result<(), Fault> {
        let heading = text.trim_start().trim_start_matches('[').split([']', ';']).next().unwrap_or_default();
        let mut words = heading.split_whitespace();
        self.section = PawnSection::File;
        let (Some(first), Some(word)) = (words.next(), words.next()) else { return Ok(()) };
        let kinds = || ATTACK_KINDS.iter().map(|(kind, _)| *kind);
        let known = ATTACK_KINDS.iter().find(|(kind, _)| kind.eq_ignore_ascii_case(word));
        let is_attack = first.eq_ignore_ascii_case("attack");
        if !is_attack && known.is_none() {
            return Ok(());
        }
        self.section = PawnSection::Refused;
        let span = 0..text.len();
        let Some((kind, keys)) = known else {
            let message =
                format!("`{word}` is no kind of attack; the kinds are {}", Vec::from_iter(kinds()).join(", "));
            return Err(Fault::error("bad-value", span, message).suggest(word, kinds()));
        };
        if !is_attack {
            return Err(Fault::error("bad-value", span, format!("expected `[attack {kind}]`")));
        }
        if self.attacks.len() == limits::NPC_ATTACKS {
            return Err(Fault::error(
                "limit",
                span,
                format!("the limit for an NPC is {} attacks", limits::NPC_ATTACKS),
            ));
        }
        self.attacks.push(Variant { name: (*kind).to_owned(), line, keys: Vec::new() });
        self.section = PawnSection::Attack(keys);
        Ok(())
    }

    /// Lines that are each sound, and that do not work together.
    fn conflicts(&self) -> Vec<(usize, String)> {
        let plain =
            self.stats.iter().filter(|stat| !self.attacks.is_empty() && PLAIN_ATTACK_KEYS.contains(&&*stat.key));
        let unused =
            plain.map(|stat| (stat.line, format!("`{}` has no effect beside an `[attack]` section", stat.key)));
        let mut conflicts = Vec::from_iter(unused.take(limits::SCRIPT_PROBLEMS));
        for attack in &self.attacks {
            let number = |key: &str| attack.keys.iter().rfind(|entry| entry.key == key)?.value.number();
            for (low, high) in [("min_range", "range"), ("first_phase", "last_phase"), ("lock", "windup")] {
                if number(low).zip(number(high)).is_some_and(|(low, high)| low > high) {
                    conflicts.push((attack.line, format!("this attack's `{low}` is more than its `{high}`")));
                }
            }
            if attack.name == "summon" && attack.text("pawn").is_none() {
                conflicts.push((attack.line, "this attack needs a `pawn` to summon".to_owned()));
            }
        }
        conflicts
    }
}

fn entry(line: usize, text: &str, tables: &[&[KeyGroup]]) -> Result<Option<Property>, Fault> {
    let Some((key, value)) = text.split_once('=').filter(|(key, _)| !key.contains(';')) else {
        return Err(Fault::error("bad-value", 0..text.len(), "expected `key=value`"));
    };
    let span = key.len() + 1..text.len();
    let word = key.trim();
    let value = match Assigned::read(value.trim_start()) {
        Assigned { value, is_quoted: true, .. } => value,
        Assigned { value, .. } => value.split(';').next().unwrap_or_default().trim_end(),
    };
    let known = || tables.iter().copied().flatten().flat_map(|(kind, keys)| keys.iter().map(|key| (*key, *kind)));
    let Some((key, kind)) = known().find(|(known, _)| known.eq_ignore_ascii_case(word)) else {
        let fault = Fault::warning("unknown-key", 0..key.len(), format!("unknown key `{word}`"));
        let is_among = |(_, keys): &KeyGroup| keys.iter().any(|key| key.eq_ignore_ascii_case(word));
        return Err(match (FILE_KEYS.iter().any(is_among), ATTACK_KEYS.iter().any(is_among)) {
            (true, _) => fault.hint("this attack has no such key; the NPC's own keys go above its first attack"),
            (_, true) => fault.hint("it goes under a heading such as `[attack melee]`"),
            _ => fault.suggest(word, known().map(|(key, _)| key)),
        });
    };
    if value.is_empty() {
        return Ok(None);
    }
    if value.len() > limits::SCRIPT_WORD_BYTES {
        let message = format!("the limit for a value is {} bytes", limits::SCRIPT_WORD_BYTES);
        return Err(Fault::error("limit", span, message));
    }
    let refusal = || Fault::error("bad-value", span, format!("`{key}` takes {}, not `{value}`", kind.wanted()));
    Ok(Some(Property { key: key.to_owned(), value: kind.read(value).ok_or_else(refusal)?, line }))
}
