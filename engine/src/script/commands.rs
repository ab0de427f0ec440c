//! Reads each command's arguments.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::{
    LightSwitch, ScriptAction,
    cursor::{BAD_VALUE, Cursor, ParseResult, ScriptToken},
    expressions::{additive_update, operand, update},
};
use crate::{camera::Pose, limits};

const DEFAULT_RESPAWN_SECONDS: f32 = 30.0;
const FLAGS: RangeInclusive<u32> = 0..=63;

type CommandParser = fn(&mut Cursor) -> ParseResult<ScriptAction>;

/// Each command as a user writes it, which is also the hint for a mistake, and the reader of its arguments.
const COMMANDS: &[(&str, CommandParser)] = &[
    ("stop", |_| Ok(ScriptAction::Stop)),
    ("end", |_| Ok(ScriptAction::Stop)),
    ("say \"text\"", |c| text(c).map(ScriptAction::Say)),
    ("msg \"text\"", |c| text(c).map(ScriptAction::Msg)),
    ("set_fog r g b density", |c| Ok(ScriptAction::SetFog { colour: colour(c)?, density: amount(c, "the density")? })),
    ("set_ambient r g b", |c| colour(c).map(ScriptAction::SetAmbient)),
    ("set_skybox \"path\"", |c| text(c).map(ScriptAction::SetSkybox)),
    ("set_skyside \"path\"", |c| text(c).map(ScriptAction::SetSkySide)),
    ("restore_fog", |_| Ok(ScriptAction::RestoreFog)),
    ("restore_ambient", |_| Ok(ScriptAction::RestoreAmbient)),
    ("restore_skybox", |_| Ok(ScriptAction::RestoreSkybox)),
    ("play_sound \"path\"", |c| text(c).map(ScriptAction::PlaySound)),
    ("playerstat name op value", |c| {
        Ok(ScriptAction::PlayerStat { name: c.name("a stat")?.lower_case(), update: update(c)?, value: operand(c)? })
    }),
    ("heal amount", |c| operand(c).map(ScriptAction::Heal)),
    ("damage amount", |c| operand(c).map(ScriptAction::Damage)),
    ("wtflag flag value", |c| Ok(ScriptAction::WriteFlag { flag: flag(c)?, value: operand(c)? })),
    ("toggle_flag flag", |c| flag(c).map(ScriptAction::ToggleFlag)),
    ("rtflag flag", |c| flag(c).map(ScriptAction::ReadFlag)),
    ("set_worldflag name value", |c| Ok(ScriptAction::SetWorldFlag { name: text(c)?, value: operand(c)? })),
    ("get_worldflag name", |c| text(c).map(ScriptAction::GetWorldFlag)),
    ("spawn_pawn \"Name\" x height y", |c| Ok(ScriptAction::SpawnPawn { name: text(c)?, position: position(c)? })),
    ("spawn_pickup \"Name\" x height y [respawn]", |c| {
        let name = text(c)?;
        let position = position(c)?;
        let respawn = optional(c, |c| number(c, "the respawn time"))?.unwrap_or(DEFAULT_RESPAWN_SECONDS);
        Ok(ScriptAction::SpawnPickup { name, position, respawn })
    }),
    ("teleport x height y", |c| position(c).map(ScriptAction::Teleport)),
    ("change_world \"Name\"", |c| text(c).map(ScriptAction::ChangeWorld)),
    ("epilogue \"text\"", |c| text(c).map(ScriptAction::Epilogue)),
    ("credit \"role\" \"name\"", |c| Ok(ScriptAction::Credit { role: text(c)?, name: text(c)? })),
    ("camera \"x,y,z,yaw,pitch\" seconds", |c| {
        Ok(ScriptAction::Camera { pose: pose(c)?, seconds: amount(c, "the duration")? })
    }),
    ("end_game", |_| Ok(ScriptAction::EndGame)),
    ("open_door \"name\"", |c| text(c).map(ScriptAction::OpenDoor)),
    ("close_door \"name\"", |c| text(c).map(ScriptAction::CloseDoor)),
    ("fire \"name\" [delay]", |c| {
        Ok(ScriptAction::Fire { name: text(c)?, delay: optional(c, |c| amount(c, "the delay"))?.unwrap_or(0.0) })
    }),
    ("light_on \"name\"", |c| Ok(ScriptAction::SwitchLights(text(c)?, LightSwitch::On))),
    ("light_off \"name\"", |c| Ok(ScriptAction::SwitchLights(text(c)?, LightSwitch::Off))),
    ("toggle_light \"name\"", |c| Ok(ScriptAction::SwitchLights(text(c)?, LightSwitch::Toggle))),
    ("objective id op value", |c| {
        Ok(ScriptAction::Objective { id: text(c)?, update: additive_update(c)?, value: operand(c)? })
    }),
    ("give_xp amount", |c| operand(c).map(ScriptAction::GiveXp)),
    ("grant_item \"Name\" [count]", |c| Ok(ScriptAction::GrantItem { name: text(c)?, count: count(c)? })),
    ("alert_npcs radius", |c| amount(c, "the radius").map(ScriptAction::AlertNpcs)),
    ("apply_area_damage radius damage", |c| {
        Ok(ScriptAction::AreaDamage { radius: amount(c, "the radius")?, damage: number(c, "the damage")? })
    }),
    ("spawn_projectile speed damage life [count] [spread]", |c| {
        Ok(ScriptAction::SpawnProjectile {
            speed: number(c, "the speed")?,
            damage: number(c, "the damage")?,
            lifetime: amount(c, "the life")?,
            count: count(c)?,
            spread: optional(c, |c| amount(c, "the spread"))?.unwrap_or(0.0),
        })
    }),
    ("set_cooldown seconds", |c| amount(c, "the cooldown").map(ScriptAction::SetCooldown)),
    ("consume", |_| Ok(ScriptAction::Consume)),
    ("emit_event \"topic\" [value]", |c| Ok(ScriptAction::EmitEvent { topic: text(c)?, value: optional(c, operand)? })),
    ("play_clip \"Clip\"", |c| text(c).map(ScriptAction::PlayClip)),
];

fn name_of(usage: &str) -> &str {
    usage.split_once(' ').map_or(usage, |(name, _)| name)
}

/// Reads the rest of the statement that starts with `name`.
pub(super) fn command(cursor: &mut Cursor, name: &ScriptToken) -> ParseResult<ScriptAction> {
    let Some((usage, read)) = COMMANDS.iter().find(|(usage, _)| name.is(name_of(usage))) else {
        let known = COMMANDS.iter().map(|(usage, _)| name_of(usage));
        let fault = name.warning("script-unknown-command", format!("unknown command `{}`", name.text));
        return Err(fault.suggest(name.text, known.chain(["var", "if", "else", "endif", "goto", "jump"])));
    };
    read(cursor)
        .and_then(|action| end_of_statement(cursor).map(|()| action))
        .map_err(|fault| if fault.hint.is_some() { fault } else { fault.hint(format!("write `{usage}`")) })
}

pub(super) fn end_of_statement(cursor: &mut Cursor) -> ParseResult<()> {
    if cursor.at_statement_end() { Ok(()) } else { Err(cursor.expected("the end of the statement")) }
}

fn optional<T>(cursor: &mut Cursor, read: fn(&mut Cursor) -> ParseResult<T>) -> ParseResult<Option<T>> {
    if cursor.at_statement_end() { Ok(None) } else { read(cursor).map(Some) }
}

fn text(cursor: &mut Cursor) -> ParseResult<String> {
    Ok(cursor.text("a string")?.text.to_owned())
}

fn pose(cursor: &mut Cursor) -> ParseResult<Pose> {
    let token = cursor.text("a camera")?;
    token.text.parse().map_err(|cause: String| token.error(BAD_VALUE, cause))
}

fn number(cursor: &mut Cursor, what: &str) -> ParseResult<f32> {
    cursor.word(what)?.number(what)
}

/// A number that is not negative.
pub(super) fn amount(cursor: &mut Cursor, what: &str) -> ParseResult<f32> {
    let token = cursor.text(what)?;
    let number = token.number(what)?;
    if number < 0.0 { Err(token.error(BAD_VALUE, format!("{what} cannot be negative"))) } else { Ok(number) }
}

fn whole_number(cursor: &mut Cursor, what: &str, range: RangeInclusive<u32>) -> ParseResult<u32> {
    let token = cursor.word(what)?;
    token.text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let (first, last) = range.into_inner();
        token.error(BAD_VALUE, format!("expected {what} from {first} to {last}, found `{}`", token.text))
    })
}

fn flag(cursor: &mut Cursor) -> ParseResult<u8> {
    Ok(whole_number(cursor, "a flag number", FLAGS)? as u8)
}

fn count(cursor: &mut Cursor) -> ParseResult<u32> {
    Ok(optional(cursor, |cursor| whole_number(cursor, "a count", 0..=limits::SCRIPT_COUNT))?.unwrap_or(1))
}

fn colour(cursor: &mut Cursor) -> ParseResult<Vec3> {
    let start = cursor.here();
    let colour = Vec3::new(number(cursor, "red")?, number(cursor, "green")?, number(cursor, "blue")?);
    check_colour(cursor, &start, colour);
    Ok(colour)
}

/// Warns of a colour, written from `start` to the cursor, that is probably on a scale of 255.
pub(super) fn check_colour(cursor: &mut Cursor, start: &ScriptToken, colour: Vec3) {
    if colour.min_element() < 0.0 || colour.max_element() > 1.0 {
        let fault = cursor.since(start).warning("script-colour-range", "a script's colours run from 0 to 1");
        cursor.report(start.line, fault);
    }
}

fn position(cursor: &mut Cursor) -> ParseResult<Vec3> {
    let start = cursor.here();
    let x = number(cursor, "x")?;
    let height = number(cursor, "the height")?;
    let y = number(cursor, "y")?;
    let position = Vec3::new(x, y, height);
    if f64::from(position.abs().max_element()) > limits::COORDINATE {
        let message = format!("the position is beyond the limit of {}", limits::COORDINATE);
        return Err(cursor.since(&start).error(BAD_VALUE, message));
    }
    Ok(position)
}
