//! Reads the `entity` block: its keys, stats, variants and hooks.

use std::{path::Path, sync::Arc};

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::{
    Definition, DefinitionKind, Property, PropertyValue, Variant,
    commands::{amount, check_colour},
    cursor::{BAD_VALUE, Cursor, ParseResult, REPEATED, ScriptToken},
    hooks::hook,
};

type ValueParser = fn(&mut Cursor) -> ParseResult<PropertyValue>;

const TOP_LEVEL_KEYS: &[(&str, ValueParser)] = &[
    ("mesh", text),
    ("texture", text),
    ("icon", text),
    ("skybox", text),
    ("music", text),
    ("mesh_type", text),
    ("anim_idle", text),
    ("anim_patrol", text),
    ("anim_chase", text),
    ("anim_return", text),
    ("anim_death", text),
    ("anim_speed", number),
    ("movement_speed", number),
    ("fog_color", colour),
    ("fog_density", number),
    ("ambient_light", colour),
    // Real worlds carry these two, to no effect.
    ("reverb_mix", number),
    ("reverb_decay", number),
];
const VARIANT_KEYS: &[(&str, ValueParser)] = &[("mesh_override", text), ("texture_override", text)];
/// The stats that take one of a few words.
const CHOICES: [(&str, &[&str]); 3] = [
    ("flash", &["star", "fireball", "rings", "smoke", "none"]),
    ("trail", &["tracer", "smoke", "fire", "rail", "none"]),
    ("power", &["damage", "protection", "breath"]),
];
const SECTIONS: [&str; 3] = ["stats", "actions", "variants"];

pub(super) fn definition(cursor: &mut Cursor, file: &Arc<Path>) -> Option<Definition> {
    let (mut definition, open) = header(cursor, file).map_err(|fault| cursor.report(cursor.line(), fault)).ok()?;
    let mut names = SeenNames::default();
    cursor.block(&open, |cursor| item(cursor, &mut definition, &mut names));
    if cursor.seek_token() {
        let start = cursor.take_while(|character| !character.is_whitespace())?;
        let fault = start.warning("script-trailing-text", "text after the definition is ignored");
        cursor.report(start.line, fault.hint("a file holds one entity; is there a `}` too many above?"));
    }
    Some(definition)
}

fn header<'a>(cursor: &mut Cursor<'a>, file: &Arc<Path>) -> ParseResult<(Definition, ScriptToken<'a>)> {
    cursor.seek_token();
    let line = cursor.line();
    cursor.keyword("entity").ok_or_else(|| cursor.expected("`entity \"name\" : type {`"))?;
    cursor.seek_token();
    let name = cursor.text("the entity's name")?;
    if name.text.is_empty() {
        return Err(name.error(BAD_VALUE, "the entity's name is empty"));
    }
    cursor.seek_token();
    cursor.expect(":")?;
    cursor.seek_token();
    let word = cursor.name("the entity's type")?;
    let kinds = DefinitionKind::KEYWORDS;
    let (_, kind) = kinds.into_iter().find(|(keyword, _)| word.is(keyword)).ok_or_else(|| {
        let fault = word.error("script-unknown-type", format!("unknown entity type `{}`", word.text));
        fault.suggest(word.text, kinds.map(|(keyword, _)| keyword))
    })?;
    let definition = Definition {
        name: name.text.to_owned(),
        kind,
        file: file.clone(),
        line,
        keys: Vec::new(),
        stats: Vec::new(),
        hooks: Vec::new(),
        variants: Vec::new(),
    };
    Ok((definition, cursor.opening_brace()?))
}

/// The names given so far, each with the kind of thing that it names.
#[derive(Default)]
struct SeenNames(FxHashSet<(&'static str, String)>);

impl SeenNames {
    fn warn_if_repeated(&mut self, cursor: &mut Cursor, kind: &'static str, name: &ScriptToken) {
        if !self.0.insert((kind, name.lower_case())) {
            let message = format!("the {kind} `{}` is given again; the last one counts", name.text);
            cursor.report(name.line, name.warning(REPEATED, message));
        }
    }
}

fn item(cursor: &mut Cursor, definition: &mut Definition, names: &mut SeenNames) -> ParseResult<()> {
    let word = cursor.name("a key, `stats`, `actions` or `variants`")?;
    if !SECTIONS.iter().any(|section| word.is(section)) {
        definition.keys.push(entry(cursor, &word, reader_for(&word, TOP_LEVEL_KEYS, &SECTIONS)?)?);
        names.warn_if_repeated(cursor, "key", &word);
        return Ok(());
    }
    let open = cursor.opening_brace()?;
    cursor.block(&open, |cursor| {
        match word.lower_case().as_str() {
            "stats" => {
                let key = cursor.name("a stat's name")?;
                let stat = entry(cursor, &key, stat)?;
                check_choice(cursor, &key, &stat.value);
                definition.stats.push(stat);
                names.warn_if_repeated(cursor, "stat", &key);
            }
            "actions" => {
                let name = cursor.name("a hook's name")?;
                definition.hooks.push(hook(cursor, &name)?);
                names.warn_if_repeated(cursor, "hook", &name);
            }
            _ => {
                let name = cursor.text("a variant's name")?;
                definition.variants.push(variant(cursor, &name)?);
                names.warn_if_repeated(cursor, "variant", &name);
            }
        }
        Ok(())
    });
    Ok(())
}

fn check_choice(cursor: &mut Cursor, key: &ScriptToken, value: &PropertyValue) {
    if let Some((name, choices)) = CHOICES.iter().find(|(name, _)| key.is(name))
        && let Some(word) = value.text()
        && !choices.iter().any(|choice| choice.eq_ignore_ascii_case(word))
    {
        let fault = key.warning(BAD_VALUE, format!("`{word}` is no {name}"));
        cursor.report(key.line, fault.hint(format!("give one of {}", choices.join(", "))));
    }
}

fn variant(cursor: &mut Cursor, name: &ScriptToken) -> ParseResult<Variant> {
    let open = cursor.opening_brace()?;
    let mut keys = Vec::new();
    let mut names = SeenNames::default();
    cursor.block(&open, |cursor| {
        let key = cursor.name("a key")?;
        keys.push(entry(cursor, &key, reader_for(&key, VARIANT_KEYS, &[])?)?);
        names.warn_if_repeated(cursor, "key", &key);
        Ok(())
    });
    Ok(Variant { name: name.text.to_owned(), line: name.line, keys })
}

fn reader_for(key: &ScriptToken, keys: &[(&str, ValueParser)], other_words: &[&str]) -> ParseResult<ValueParser> {
    keys.iter().find(|(known, _)| key.is(known)).map(|(_, read)| *read).ok_or_else(|| {
        let known = keys.iter().map(|(known, _)| *known).chain(other_words.iter().copied());
        key.warning("script-unknown-key", format!("unknown key `{}`", key.text)).suggest(key.text, known)
    })
}

fn entry(cursor: &mut Cursor, key: &ScriptToken, read: ValueParser) -> ParseResult<Property> {
    cursor.expect("=")?;
    Ok(Property { key: key.lower_case(), value: read(cursor)?, line: key.line })
}

fn text(cursor: &mut Cursor) -> ParseResult<PropertyValue> {
    Ok(PropertyValue::Text(cursor.text("a value")?.text.to_owned()))
}

fn number(cursor: &mut Cursor) -> ParseResult<PropertyValue> {
    amount(cursor, "the value").map(PropertyValue::Number)
}

fn colour(cursor: &mut Cursor) -> ParseResult<PropertyValue> {
    let start = cursor.here();
    let colour = vector(cursor)?;
    check_colour(cursor, &start, colour);
    Ok(PropertyValue::Vector(colour))
}

fn stat(cursor: &mut Cursor) -> ParseResult<PropertyValue> {
    if cursor.rest().starts_with('(') {
        return vector(cursor).map(PropertyValue::Vector);
    }
    let is_quoted = cursor.rest().starts_with('"');
    let token = cursor.text("a value")?;
    // Counting `1,5` and `10,` as numbers gets them reported, instead of passing as text.
    let looks_like_a_number = token.text.replacen(',', "", 1).parse().is_ok_and(f32::is_finite);
    if looks_like_a_number {
        return token.number("the stat").map(PropertyValue::Number);
    }
    if !is_quoted && is_mistyped_number(token.text) {
        let fault = token.warning(BAD_VALUE, format!("`{}` is read as text, not as a number", token.text));
        cursor.report(token.line, fault.hint("write a number bare, and text between quotes"));
    }
    Ok(PropertyValue::Text(token.text.to_owned()))
}

/// As in `0.5f`, `10;`, `50%`, or with a typesetter's minus.
fn is_mistyped_number(text: &str) -> bool {
    const MOST_STRAY_BYTES: usize = 3;
    let digits = text.trim_start_matches(['\u{2212}', '\u{2013}']).trim_end_matches(|c: char| !c.is_ascii_digit());
    text.len() <= digits.len() + MOST_STRAY_BYTES && digits.parse::<f32>().is_ok()
}

fn vector(cursor: &mut Cursor) -> ParseResult<Vec3> {
    let mut component = |before| {
        cursor.expect(before)?;
        let token = cursor.take_while(|character| !character.is_whitespace() && !",(){}".contains(character));
        token.ok_or_else(|| cursor.expected("a number"))?.number("a component")
    };
    let components = component("(").and_then(|x| Ok(Vec3::new(x, component(",")?, component(",")?)));
    let vector = components.and_then(|vector| cursor.expect(")").map(|_| vector));
    vector.map_err(|fault| fault.hint("write three numbers as `(0.1, 0.2, 0.3)`"))
}
