//! Weapons, pickups and armour.

use glam::{DVec3, Vec3};

use super::Sheet;
use crate::{
    script::{DefinitionKind, Value},
    sim::{EQUIPMENT_SLOTS, event::stock_sound},
};

const MOST_PELLETS: f64 = 256.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pool {
    Health,
    Mana,
    Energy,
    Stamina,
}

/// What using an item adds to a pool.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    pub pool: Pool,
    pub amount: f32,
}

/// Paths are for `Assets::model` and `Assets::image`.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub model: String,
    /// Replaces the model's own images.
    pub texture: Option<String>,
    pub scale: f64,
}

/// How an item shows in the hand.
#[derive(Clone, Debug, PartialEq)]
pub struct ViewModel {
    model: Option<String>,
    texture: Option<String>,
    /// Without one it is fitted to the hand.
    pub scale: Option<f64>,
    /// Rightward, upward and forward of the fist.
    pub offset: DVec3,
    /// Degrees of pitch, yaw and roll.
    pub rotation: DVec3,
}

impl ViewModel {
    fn read(sheet: &Sheet) -> Self {
        let vector = |key| sheet.definition.stat(key).and_then(Value::vector).unwrap_or_default().as_dvec3();
        Self {
            model: sheet.path("viewmodel_mesh"),
            texture: sheet.path("viewmodel_texture"),
            scale: sheet.given("viewmodel_scale").filter(|scale| *scale > 0.0),
            offset: vector("viewmodel_offset").clamp_length_max(10.0),
            rotation: vector("viewmodel_rot"),
        }
    }

    /// The model and the texture, given the look that the item has on the ground.
    pub fn over<'a>(&'a self, look: &'a Look) -> (&'a str, Option<&'a str>) {
        let texture = self.texture.as_deref().or(look.texture.as_deref().filter(|_| self.model.is_none()));
        (self.model.as_deref().unwrap_or(&look.model), texture)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gun {
    pub speed: f64,
    pub lifetime: f64,
    pub pellets: u32,
    /// In degrees: between pellets, or how far a single shot strays.
    pub spread: f64,
    pub colour: Vec3,
}

impl Gun {
    pub const TRACER: Vec3 = Vec3::new(1.0, 0.85, 0.5);

    pub(super) fn read(sheet: &Sheet) -> Self {
        let colour = sheet.definition.stat("projectile_color").and_then(Value::vector);
        Self {
            speed: sheet.amount("projectile_speed", 20.0),
            lifetime: sheet.given("projectile_lifetime").unwrap_or(sheet.amount("lifetime", 2.0)),
            pellets: sheet.amount("projectile_count", 1.0).clamp(1.0, MOST_PELLETS) as u32,
            spread: sheet.amount("spread", 0.0),
            colour: colour.map_or(Self::TRACER, |colour| colour.abs() / colour.abs().max_element().max(1.0)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Attack {
    Gun(Gun),
    Melee { reach: f64, stamina: f32 },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Weapon {
    pub attack: Attack,
    pub damage: f32,
    /// Seconds from one attack to the next.
    pub interval: f64,
    /// `None` never runs out.
    pub magazine: Option<u32>,
    pub reload_seconds: f64,
    pub recoil: f32,
    pub sound: String,
    pub reload_sound: String,
}

impl Weapon {
    fn read(sheet: &Sheet) -> Self {
        let reach = sheet.amount("reach", 0.0);
        let fire_rate = sheet.amount("fire_rate", 0.25);
        let (attack, interval, recoil, sound) = if reach > 0.0 {
            let melee = Attack::Melee { reach, stamina: sheet.amount("stamina_cost", 0.0) as f32 };
            (melee, sheet.amount("swing_speed", fire_rate), 1.0, "swing")
        } else {
            (Attack::Gun(Gun::read(sheet)), fire_rate, 2.0, "pistol")
        };
        Self {
            attack,
            damage: sheet.amount("damage", 10.0) as f32,
            interval,
            magazine: Some(sheet.amount("magazine", 0.0) as u32).filter(|rounds| *rounds > 0 && reach == 0.0),
            reload_seconds: sheet.amount("reload_time", 2.0),
            recoil: sheet.amount("recoil", recoil) as f32,
            sound: sheet.path("fire_sound").or(sheet.path("swing_sound")).unwrap_or(stock_sound(sound)),
            reload_sound: sheet.path("reload_sound").unwrap_or(stock_sound("reload")),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ItemKind {
    Weapon(Weapon),
    /// It takes effect as it is collected.
    Instant(Effect),
    /// It waits on the hotbar until it is used. One with no effect has only its script.
    Consumable(Option<Effect>),
    /// `slot` indexes [`EQUIPMENT_SLOTS`]. `speed` is a share of the walking speed.
    Worn {
        slot: u8,
        defense: f32,
        health: f32,
        mana: f32,
        speed: f64,
    },
    Coins(u32),
    /// It stays in the backpack through a death.
    Key,
    /// Only its script and its objectives notice it.
    Quest,
    /// It goes to the backpack and does nothing there.
    Keepsake,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ItemType {
    pub name: String,
    /// The name to show.
    pub title: String,
    pub kind: ItemKind,
    pub look: Look,
    /// Each with the player level from which it shows, in rising order.
    variants: Vec<(u32, Look)>,
    pub view_model: ViewModel,
    pub icon: Option<String>,
    /// It beats the pickup's own time. Zero is never.
    pub respawn_seconds: Option<f64>,
    pub pickup_sound: String,
}

impl ItemType {
    pub(super) fn read(sheet: &Sheet) -> Option<Self> {
        let name = sheet.definition.name.clone();
        let kind = kind_of(sheet).filter(|_| name != "Player")?;
        let (folder, sound) = match kind {
            ItemKind::Weapon(_) => ("Weapons", "pickup_weapon"),
            ItemKind::Instant(_) => ("Items", "pickup_health"),
            ItemKind::Coins(_) => ("Items", "pickup_coin"),
            ItemKind::Key => ("Items", "pickup_key"),
            _ => ("Items", "pickup"),
        };
        let look = Look {
            model: sheet.path("mesh").unwrap_or(format!("GameData/Models/{folder}/{name}.glb")),
            texture: sheet.path("texture"),
            scale: sheet.amount("mesh_scale", 1.0),
        };
        let variants = sheet.definition.variants.iter().filter_map(|variant| {
            let path = |key| variant.text(key).map(|written| sheet.rooted(written));
            let model = path("mesh_override").unwrap_or(look.model.clone());
            let texture = path("texture_override").or(look.texture.clone());
            Some((variant.name.strip_prefix("lvl")?.parse().ok()?, Look { model, texture, ..look }))
        });
        let mut variants: Vec<(u32, Look)> = variants.collect();
        variants.sort_by_key(|(level, _)| *level);
        Some(Self {
            title: sheet.text("title").unwrap_or(&name).to_owned(),
            name,
            kind,
            look,
            variants,
            view_model: ViewModel::read(sheet),
            icon: sheet.path("icon"),
            respawn_seconds: sheet.given("respawn_time"),
            pickup_sound: sheet.path("pickup_sound").unwrap_or(stock_sound(sound)),
        })
    }

    pub fn weapon(&self) -> Option<&Weapon> {
        if let ItemKind::Weapon(weapon) = &self.kind { Some(weapon) } else { None }
    }

    /// The highest variant that a player of this level has reached.
    pub fn look_at(&self, level: u32) -> &Look {
        self.variants.iter().rfind(|(from, _)| *from <= level).map_or(&self.look, |(_, look)| look)
    }
}

fn kind_of(sheet: &Sheet) -> Option<ItemKind> {
    let category = sheet.text("pickup_category").unwrap_or(&sheet.definition.name).to_lowercase();
    let pools = [("health", Pool::Health), ("mana", Pool::Mana), ("energy", Pool::Energy), ("stamina", Pool::Stamina)];
    let pool = pools.into_iter().find(|(name, _)| category.starts_with(name));
    let effect = pool.map(|(_, pool)| Effect { pool, amount: sheet.amount("value", 25.0) as f32 });
    Some(match (sheet.definition.kind, category.as_str()) {
        (DefinitionKind::Weapon, _) => ItemKind::Weapon(Weapon::read(sheet)),
        (DefinitionKind::Armor | DefinitionKind::Upgrade, _) => {
            let slot = EQUIPMENT_SLOTS.iter().position(|slot| Some(*slot) == sheet.text("equip_slot"));
            ItemKind::Worn {
                slot: slot.unwrap_or(0) as u8,
                defense: sheet.amount("defense", 0.0) as f32,
                health: sheet.amount("max_health_bonus", 0.0) as f32,
                mana: sheet.amount("max_mana_bonus", 0.0) as f32,
                speed: sheet.amount("move_speed_bonus", 0.0).min(4.0),
            }
        }
        (DefinitionKind::Consumable, _) => ItemKind::Consumable(effect),
        (DefinitionKind::Pickup, "coin") => ItemKind::Coins(sheet.amount("value", 1.0) as u32),
        (DefinitionKind::Pickup, "key") => ItemKind::Key,
        (DefinitionKind::Pickup, "quest") => ItemKind::Quest,
        (DefinitionKind::Pickup, _) => effect.map_or(ItemKind::Keepsake, ItemKind::Instant),
        _ => return None,
    })
}
