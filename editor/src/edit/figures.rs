//! The models that the game gives to enemies, pickups and doors.

use glam::DVec3;
use ozone_engine::{
    assets::Assets,
    document::{Kind, Statement},
    geometry::{Aabb, Placement},
    sim::{Look, Stock},
    world::Prop,
};

use super::catalogue::Piece;

pub fn of(statement: &Statement, assets: &Assets, stock: &Stock) -> Option<Prop> {
    let (name, yaw) = match statement.kind() {
        // A model faces along +Y, and someone with a yaw of zero along -Y.
        Kind::Npc => (statement.text("type"), 180.0 - statement.number("yaw")),
        Kind::Pickup => (statement.text("type"), 0.0),
        Kind::Door => (statement.text("path"), statement.number("yaw")),
        _ => return None,
    };
    named(statement.kind(), name, Placement::new(statement.position(), yaw, 0.0, 0.0), assets, stock)
}

/// At the origin, for a browser.
pub fn of_piece(piece: &Piece, assets: &Assets, stock: &Stock) -> Option<Prop> {
    named(piece.kind, piece.name.as_ref()?, Placement::new(DVec3::ZERO, 0.0, 0.0, 0.0), assets, stock)
}

fn named(kind: Kind, name: &str, placement: Placement, assets: &Assets, stock: &Stock) -> Option<Prop> {
    let Look { model, texture, scale } = match kind {
        Kind::Npc => stock.pawn(name)?.look.clone(),
        Kind::Pickup => stock.item(name)?.look.clone(),
        _ => Look { model: name.to_owned(), texture: None, scale: 1.0 },
    };
    Some(Prop::new(assets.model(&model).asset, texture.map(|path| assets.image(&path).asset), placement, scale))
}

/// A prop's own bounds hold every pose of every clip, which is far more than it takes up standing still.
pub fn resting_bounds(prop: &Prop) -> Aabb {
    let vertices = prop.model().parts().iter().flat_map(|part| &part.vertices);
    Aabb::of(vertices.map(|vertex| prop.to_world(vertex.position.as_dvec3())))
}
