//! The table that says which of Quake's point entities becomes which of our statements.

use std::sync::{LazyLock, OnceLock};

use glam::DVec3;
use serde::Deserialize;

use super::{
    map::MapEntity,
    names::{MapNames, with_skills},
    spawnflags::MONSTER_AMBUSH,
    statement::StatementText,
    units::{self, UNITS, rounded, spaced},
};
use crate::{
    document::{ArgId, Kind, parse_line},
    world::NO_NAME,
};

/// Quake's player starts with a shotgun, and its levels hand out shells to suit.
pub const FIRST_WEAPON: &str = "scattergun";
const TABLE: &str = "Import/quake.csv";
/// From the origin of a player or a monster down to its feet, in Quake's units.
const ORIGIN_HEIGHT: f64 = 24.0;
/// From the corner of a box of health or ammunition to its middle.
const HALF_BOX: DVec3 = DVec3::new(16.0, 16.0, 0.0);
/// Quake lifts an item this far before it drops it.
const ITEM_LIFT: f64 = 6.0;
/// Of a pickup's middle above its floor, in our units.
const PICKUP_HEIGHT: f64 = 0.8;

#[derive(Deserialize)]
pub struct ClassRow {
    pub class: String,
    /// The row counts only for an entity that has all of these.
    pub spawnflags: Option<u32>,
    anchor: ClassAnchor,
    statement: String,
    /// What its statement places: the kind, and the type or else the path.
    #[serde(skip)]
    subject: OnceLock<Option<(Kind, String)>>,
}

/// How a statement's position follows from the entity's origin.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ClassAnchor {
    Origin,
    Feet,
    Item,
    Box,
    Crate,
}

static ROWS: LazyLock<Vec<ClassRow>> = LazyLock::new(|| {
    let table = ozone_game_data::file(TABLE).expect("the table is bundled");
    let reader = csv::ReaderBuilder::new().comment(Some(b'#')).trim(csv::Trim::All).from_reader(table);
    reader.into_deserialize().collect::<Result<_, _>>().expect("every import reads the bundled table")
});

impl ClassRow {
    pub fn named(class: &str, spawnflags: u32) -> Option<&'static Self> {
        ROWS.iter().find(|row| row.class == class && row.spawnflags.is_none_or(|flags| spawnflags & flags == flags))
    }

    /// The first whose statement is of this kind, with this type or path.
    pub fn giving(kind: Kind, name: &str) -> Option<&'static Self> {
        ROWS.iter().find(|row| row.gives(kind, name))
    }

    pub fn gives(&self, kind: Kind, name: &str) -> bool {
        self.subject().is_some_and(|(own_kind, own_name)| *own_kind == kind && own_name.eq_ignore_ascii_case(name))
    }

    /// Whether its statement alone leads back to its class.
    pub(super) fn is_first_of_its_kind(&self) -> bool {
        self.subject().and_then(|(kind, name)| Self::giving(*kind, name)).is_some_and(|first| first.class == self.class)
    }

    fn subject(&self) -> Option<&(Kind, String)> {
        let read = || {
            let text = self.statement.replace("{position}", "0 0 0").replace("{yaw}", "0");
            let statement = parse_line(&text).statement?;
            let id = [ArgId::Type, ArgId::Path].into_iter().find(|id| statement.kind().schema().arg(*id).is_some());
            Some((statement.kind(), id.map_or("", |id| statement.text(id)).to_owned()))
        };
        self.subject.get_or_init(read).as_ref()
    }

    /// In Quake's coordinates, for a statement at this position.
    pub fn origin_for(&self, position: DVec3) -> DVec3 {
        let on_floor = units::to_quake(position - DVec3::Z * PICKUP_HEIGHT);
        match self.anchor {
            ClassAnchor::Origin => units::to_quake(position),
            ClassAnchor::Feet => units::to_quake(position) + DVec3::Z * ORIGIN_HEIGHT,
            ClassAnchor::Item => on_floor,
            ClassAnchor::Box => on_floor - HALF_BOX,
            ClassAnchor::Crate => units::to_quake(position) - HALF_BOX,
        }
    }

    /// `drop_from` says how far below a point the floor is. A row without a statement stands for nothing.
    pub(super) fn statement(
        &self,
        entity: &MapEntity,
        names: &MapNames,
        drop_from: impl Fn(DVec3) -> Option<f64>,
    ) -> Option<String> {
        let dropped = |origin: DVec3| {
            let lifted = units::point(origin + DVec3::Z * ITEM_LIFT);
            lifted + DVec3::Z * (PICKUP_HEIGHT - drop_from(lifted).unwrap_or(ITEM_LIFT / UNITS))
        };
        let position = match self.anchor {
            ClassAnchor::Origin => units::point(entity.origin()),
            ClassAnchor::Feet => units::point(entity.origin() - DVec3::Z * ORIGIN_HEIGHT),
            ClassAnchor::Item => dropped(entity.origin()),
            ClassAnchor::Box => dropped(entity.origin() + HALF_BOX),
            ClassAnchor::Crate => dropped(entity.origin() + HALF_BOX) - DVec3::Z * PICKUP_HEIGHT,
        };
        let yaw = rounded(units::yaw(entity.angles().y), 3);
        let text =
            StatementText(self.statement.replace("{position}", &spaced(position)).replace("{yaw}", &yaw.to_string()));
        let text = match self.subject()?.0 {
            Kind::Npc => {
                let patrol = entity.text("target").filter(|name| names.is_path(name)).unwrap_or(NO_NAME);
                let text = text.value(ArgId::Patrol, patrol).word(ArgId::Deaf, entity.has_flag(MONSTER_AMBUSH));
                names.named(names.firing(text, entity), entity)
            }
            Kind::Pickup => names.named(names.firing(text, entity), entity),
            Kind::StaticMesh => names.named(text, entity),
            Kind::AudioEmitter => with_skills(text, entity),
            _ => text,
        };
        Some(text.0)
    }
}

/// It lies at the start, so the player has it from the first step.
pub fn first_weapon(start: &MapEntity) -> String {
    let feet = units::point(start.origin() - DVec3::Z * ORIGIN_HEIGHT);
    format!("pickup {FIRST_WEAPON} {} 0", spaced(feet + DVec3::Z * PICKUP_HEIGHT))
}
