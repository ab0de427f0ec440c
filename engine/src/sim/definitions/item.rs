//! Weapons, pickups and armour.

use glam::DVec3;

use super::{Ammo, Armor, DefinitionReader, Gun, Powerup, WeaponStyle};
use crate::{
    script::DefinitionKind,
    sim::{
        slot::{EQUIPMENT_SLOTS, HOTBAR_SLOTS},
        sounds::built_in_sound,
    },
};

const LARGEST_VIEW_OFFSET: f64 = 10.0;
const LARGEST_SPEED_BONUS: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pool {
    Health,
    Mana,
    Energy,
    Stamina,
}

/// What using an item adds to a pool.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ItemEffect {
    pub pool: Pool,
    pub amount: f32,
    /// What it can raise the pool to, if that is more than the pool holds.
    pub limit: f32,
}

/// Paths are for `Assets::model` and `Assets::image`.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelRef {
    pub path: String,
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
    pub style: WeaponStyle,
}

impl ViewModel {
    fn read(reader: &DefinitionReader) -> Self {
        let vector = |key| reader.vector(key).unwrap_or_default().as_dvec3();
        Self {
            model: reader.path("viewmodel_mesh"),
            texture: reader.path("viewmodel_texture"),
            scale: reader.number("viewmodel_scale").filter(|scale| *scale > 0.0),
            offset: vector("viewmodel_offset").clamp_length_max(LARGEST_VIEW_OFFSET),
            rotation: vector("viewmodel_rot"),
            style: WeaponStyle::read(reader),
        }
    }

    /// The model and the texture, given the model that the item has on the ground.
    pub fn over<'a>(&'a self, base: &'a ModelRef) -> (&'a str, Option<&'a str>) {
        let texture = self.texture.as_deref().or(base.texture.as_deref().filter(|_| self.model.is_none()));
        (self.model.as_deref().unwrap_or(&base.path), texture)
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
    /// Of a swing that hits an NPC.
    pub hit_sound: Option<String>,
    /// The hotbar slot that is its own, counted from 0.
    pub slot: Option<u8>,
    /// What one attack takes, and what comes with the weapon.
    pub ammo: Option<Ammo>,
    pub ammo_given: Option<Ammo>,
    /// When a weapon runs dry, the one with the highest takes its place.
    pub preference: u32,
    /// How far past an NPC's box a swing still hits. With none, it is the original's wide sweep at NPCs' middles.
    pub swing_width: Option<f64>,
    /// The speed that a swing gives what it hits.
    pub knockback: f64,
}

impl Weapon {
    fn read(reader: &DefinitionReader) -> Self {
        let reach = reader.number_or("reach", 0.0);
        let fire_rate = reader.number_or("fire_rate", 0.25);
        let is_melee = reach > 0.0;
        let attack = if is_melee {
            Attack::Melee { reach, stamina: reader.number_or("stamina_cost", 0.0) as f32 }
        } else {
            Attack::Gun(Gun::read(reader))
        };
        let interval = if is_melee { reader.number_or("swing_speed", fire_rate) } else { fire_rate };
        let recoil = if is_melee { 1.0 } else { 2.0 };
        let sound = if is_melee { "swing" } else { "pistol" };
        Self {
            attack,
            damage: reader.number_or("damage", 10.0) as f32,
            interval,
            magazine: Some(reader.number_or("magazine", 0.0) as u32).filter(|rounds| *rounds > 0 && !is_melee),
            reload_seconds: reader.number_or("reload_time", 2.0),
            recoil: reader.number_or("recoil", recoil) as f32,
            sound: reader.path("fire_sound").or(reader.path("swing_sound")).unwrap_or(built_in_sound(sound)),
            reload_sound: reader.path("reload_sound").unwrap_or(built_in_sound("reload")),
            hit_sound: reader.path("hit_sound"),
            slot: (reader.number_or("weapon_slot", 0.0) as u8)
                .checked_sub(1)
                .filter(|at| usize::from(*at) < HOTBAR_SLOTS),
            ammo: Ammo::read(reader, "ammo_per_shot", 1.0),
            ammo_given: Ammo::read(reader, "ammo_given", 0.0),
            preference: reader.number_or("preference", 0.0) as u32,
            swing_width: reader.number("swing_width"),
            knockback: reader.number_or("knockback", 0.0),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ItemKind {
    Weapon(Box<Weapon>),
    /// It takes effect as it is collected.
    Instant(ItemEffect),
    /// It waits on the hotbar until it is used. One with no effect has only its script.
    Consumable(Option<ItemEffect>),
    /// `slot` indexes [`EQUIPMENT_SLOTS`]. `speed` is a share of the walking speed.
    Worn {
        slot: u8,
        defense: f32,
        health: f32,
        mana: f32,
        speed: f64,
    },
    Ammo(Ammo),
    /// With a `limit` it adds to what is worn, and otherwise it takes its place.
    Armor {
        armor: Armor,
        limit: Option<f32>,
    },
    Powerup(Powerup),
    Coins(u32),
    /// It stays in the backpack through a death.
    Key,
    /// Only its script and its objectives notice it.
    Quest,
    /// It goes to the backpack and does nothing there.
    Inert,
}

/// Another model for an item, which shows from a player level on.
#[derive(Clone, Debug, PartialEq)]
struct LevelVariant {
    level: u32,
    model: ModelRef,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ItemType {
    pub name: String,
    /// The name to show.
    pub title: String,
    pub kind: ItemKind,
    pub model: ModelRef,
    /// By rising level.
    variants: Vec<LevelVariant>,
    pub view_model: ViewModel,
    pub icon: Option<String>,
    /// It beats the pickup's own time. Zero is never.
    pub respawn_seconds: Option<f64>,
    pub pickup_sound: String,
    /// It has an `on_collect`.
    pub is_scripted: bool,
}

impl ItemType {
    pub(super) fn read(reader: &DefinitionReader) -> Option<Self> {
        let name = reader.definition.name.clone();
        let kind = kind_of(reader).filter(|_| name != "Player")?;
        let (folder, sound) = match kind {
            ItemKind::Weapon(_) => ("Weapons", "pickup_weapon"),
            ItemKind::Instant(_) => ("Items", "pickup_health"),
            ItemKind::Ammo(_) => ("Items", "pickup_ammo"),
            ItemKind::Armor { .. } => ("Items", "pickup_armor"),
            ItemKind::Powerup(_) => ("Items", "powerup"),
            ItemKind::Coins(_) => ("Items", "pickup_coin"),
            ItemKind::Key => ("Items", "pickup_key"),
            _ => ("Items", "pickup"),
        };
        let base = ModelRef {
            path: reader.path("mesh").unwrap_or(format!("GameData/Models/{folder}/{name}.glb")),
            texture: reader.path("texture"),
            scale: reader.number_or("mesh_scale", 1.0),
        };
        let variants = reader.definition.variants.iter().filter_map(|variant| {
            let path = |key| variant.text(key).map(|written| reader.resolve_path(written));
            let model = path("mesh_override").unwrap_or(base.path.clone());
            let texture = path("texture_override").or(base.texture.clone());
            let level = variant.name.strip_prefix("lvl")?.parse().ok()?;
            Some(LevelVariant { level, model: ModelRef { path: model, texture, ..base } })
        });
        let mut variants: Vec<LevelVariant> = variants.collect();
        variants.sort_by_key(|variant| variant.level);
        Some(Self {
            title: reader.text("title").unwrap_or(&name).to_owned(),
            name,
            kind,
            model: base,
            variants,
            view_model: ViewModel::read(reader),
            icon: reader.path("icon"),
            respawn_seconds: reader.number("respawn_time"),
            pickup_sound: reader.path("pickup_sound").unwrap_or(built_in_sound(sound)),
            is_scripted: reader.definition.event_hook("item", "collect").is_some(),
        })
    }

    pub fn weapon(&self) -> Option<&Weapon> {
        if let ItemKind::Weapon(weapon) = &self.kind { Some(weapon) } else { None }
    }

    /// Zero unless it is a gun with a magazine.
    pub fn magazine_size(&self) -> u32 {
        self.weapon().and_then(|weapon| weapon.magazine).unwrap_or(0)
    }

    /// What using it adds to a pool.
    pub fn effect(&self) -> Option<ItemEffect> {
        match self.kind {
            ItemKind::Instant(effect) => Some(effect),
            ItemKind::Consumable(effect) => effect,
            _ => None,
        }
    }

    /// The highest variant that a player of this level has reached.
    pub fn model_at(&self, level: u32) -> &ModelRef {
        self.variants.iter().rfind(|variant| variant.level <= level).map_or(&self.model, |variant| &variant.model)
    }
}

fn kind_of(reader: &DefinitionReader) -> Option<ItemKind> {
    let category = reader.text("pickup_category").unwrap_or(&reader.definition.name).to_lowercase();
    let pools = [("health", Pool::Health), ("mana", Pool::Mana), ("energy", Pool::Energy), ("stamina", Pool::Stamina)];
    let pool = pools.into_iter().find(|(name, _)| category.starts_with(name));
    let limit = reader.number("limit").map(|limit| limit as f32);
    let amount = reader.number_or("value", 25.0) as f32;
    let effect = pool.map(|(_, pool)| ItemEffect { pool, amount, limit: limit.unwrap_or(0.0) });
    let supply = (Ammo::read(reader, "value", 25.0).map(ItemKind::Ammo))
        .or(Armor::read(reader).map(|armor| ItemKind::Armor { armor, limit }))
        .or(Powerup::read(reader).map(ItemKind::Powerup));
    Some(match (reader.definition.kind, category.as_str()) {
        (DefinitionKind::Weapon, _) => ItemKind::Weapon(Weapon::read(reader).into()),
        (DefinitionKind::Armor | DefinitionKind::Upgrade, _) => {
            let slot = EQUIPMENT_SLOTS.iter().position(|slot| Some(*slot) == reader.text("equip_slot"));
            ItemKind::Worn {
                slot: slot.unwrap_or(0) as u8,
                defense: reader.number_or("defense", 0.0) as f32,
                health: reader.number_or("max_health_bonus", 0.0) as f32,
                mana: reader.number_or("max_mana_bonus", 0.0) as f32,
                speed: reader.number_or("move_speed_bonus", 0.0).min(LARGEST_SPEED_BONUS),
            }
        }
        (DefinitionKind::Consumable, _) => ItemKind::Consumable(effect),
        (DefinitionKind::Pickup, "coin") => ItemKind::Coins(reader.number_or("value", 1.0) as u32),
        (DefinitionKind::Pickup, "key") => ItemKind::Key,
        (DefinitionKind::Pickup, "quest") => ItemKind::Quest,
        (DefinitionKind::Pickup, _) => supply.or(effect.map(ItemKind::Instant)).unwrap_or(ItemKind::Inert),
        _ => return None,
    })
}
