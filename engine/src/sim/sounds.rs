//! The built-in sounds, by name.

/// The sounds that the rules and the bundled definitions play. Each is the file `GameData/Sounds/<name>.wav`.
#[rustfmt::skip]
pub const SOUNDS: &[&str] = &[
    "step", "jump", "land", "splash", "hurt", "death", "respawn", "level_up", "portal", "objective", "secret",
    "pistol", "rifle", "shotgun", "smg", "automag", "flux", "swing", "reload", "equip", "denied", "impact", "hit",
    "pickup", "pickup_weapon", "pickup_health", "pickup_coin", "pickup_key", "drop",
    "door_move", "door_stop", "door_locked", "door_unlock", "button", "break", "explosion", "slam",
    "teleport", "jump_pad",
    "machete", "revolver", "scattergun", "chaingun", "grenade_launcher", "rocket_launcher", "railgun",
    "dry_fire", "blade_hit", "grenade_bounce", "pickup_ammo", "pickup_armor", "powerup", "powerup_ending",
    "ricochet", "gasp", "drown", "checkpoint",
    "npc_alert", "npc_windup", "npc_strike", "npc_shot", "npc_death",
];

pub(super) fn built_in_sound(name: &str) -> String {
    debug_assert!(SOUNDS.contains(&name), "`{name}` is not among the sounds");
    format!("GameData/Sounds/{name}.wav")
}
