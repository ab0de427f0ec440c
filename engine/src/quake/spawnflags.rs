//! The bits of an entity's `spawnflags`. Most have their meaning in one class only.

/// On easy, normal and hard.
pub const NOT_IN_SKILL: [u32; 3] = [256, 512, 1024];
pub const NOT_IN_DEATHMATCH: u32 = 2048;

pub const DOOR_STARTS_OPEN: u32 = 1;
pub const DOOR_UNLINKED: u32 = 4;
pub const DOOR_GOLD_KEY: u32 = 8;
pub const DOOR_SILVER_KEY: u32 = 16;
pub const DOOR_TOGGLES: u32 = 32;

pub const SECRET_DOOR_ONCE: u32 = 1;
pub const SECRET_DOOR_LEFT: u32 = 2;
pub const SECRET_DOOR_DOWN: u32 = 4;
pub const SECRET_DOOR_UNSHOOTABLE: u32 = 8;
pub const SECRET_DOOR_SHOOTABLE: u32 = 16;

pub const PLAT_LOW_TRIGGER: u32 = 1;
pub const TRIGGER_UNTOUCHABLE: u32 = 1;
pub const COUNTER_SILENT: u32 = 1;
pub const TELEPORT_PLAYERS_ONLY: u32 = 1;
pub const TELEPORT_SILENT: u32 = 2;
pub const PUSH_ONCE: u32 = 1;
pub const EXIT_NO_INTERMISSION: u32 = 1;
pub const SHOOTER_SUPERSPIKE: u32 = 1;
pub const SHOOTER_LASER: u32 = 2;
pub const MONSTER_AMBUSH: u32 = 1;
pub const LIGHT_STARTS_OFF: u32 = 1;
