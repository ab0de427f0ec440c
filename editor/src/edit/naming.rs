//! Names for things that have none yet.

use ozone_engine::document::{ArgId, Kind, Statement};

use super::catalogue;

/// A name that says what the thing is, such as `walker1` or `light1`.
pub fn suggested_name(statement: &Statement) -> String {
    let is_given = |id| statement.field_of(None, id).is_some();
    let noun = match statement.kind() {
        Kind::Npc | Kind::Pickup => statement.text(ArgId::Type),
        Kind::StaticMesh | Kind::SkeletalMesh => catalogue::stem(statement.text(ArgId::Path)),
        Kind::PointLight | Kind::SpotLight => "light",
        Kind::Instance => statement.text(ArgId::Prefab),
        Kind::Portal => "exit",
        Kind::ParticleEmitter => "particles",
        kind if !kind.is_brush() => kind.schema().keyword.rsplit(' ').next().unwrap_or_default(),
        _ if is_given(ArgId::Target) && is_given(ArgId::MoveOn) => "button",
        _ if is_given(ArgId::Move) || is_given(ArgId::Turn) => "door",
        _ => "brush",
    };
    noun.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).chain(['1']).collect()
}
