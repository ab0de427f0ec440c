//! The table that says which of Quake's point entities becomes which of our statements.

use std::sync::LazyLock;

use glam::DVec3;
use serde::Deserialize;

use super::{
    map::MapEntity,
    units::{self, UNITS, rounded, spaced},
};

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
    class: String,
    /// The row counts only for an entity that has all of these.
    spawnflags: Option<u32>,
    anchor: ClassAnchor,
    statement: String,
}

/// How a statement's position follows from the entity's origin.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ClassAnchor {
    Origin,
    Feet,
    Item,
    Box,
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

    /// `drop_from` says how far below a point the floor is.
    pub fn statement(&self, entity: &MapEntity, drop_from: impl Fn(DVec3) -> Option<f64>) -> String {
        let dropped = |origin: DVec3| {
            let lifted = units::point(origin + DVec3::Z * ITEM_LIFT);
            lifted + DVec3::Z * (PICKUP_HEIGHT - drop_from(lifted).unwrap_or(ITEM_LIFT / UNITS))
        };
        let position = match self.anchor {
            ClassAnchor::Origin => units::point(entity.origin()),
            ClassAnchor::Feet => units::point(entity.origin() - DVec3::Z * ORIGIN_HEIGHT),
            ClassAnchor::Item => dropped(entity.origin()),
            ClassAnchor::Box => dropped(entity.origin() + HALF_BOX),
        };
        let angle = entity.number("angle").or(entity.vector("angles").map(|angles| angles.y)).unwrap_or_default();
        let yaw = rounded(units::yaw(angle), 3);
        self.statement.replace("{position}", &spaced(position)).replace("{yaw}", &yaw.to_string())
    }
}
