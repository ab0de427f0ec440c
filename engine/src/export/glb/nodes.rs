//! Where a node stands. glTF has Y up and is right-handed, so our Y and Z change places, as they do for a model.

use glam::{DMat3, DQuat, DVec3, Vec3Swizzles};
use serde_json::{Value, json};

use crate::geometry::Placement;

pub fn vector(ours: DVec3) -> Value {
    json!(ours.xzy().to_array())
}

pub fn at(position: DVec3) -> Value {
    json!({ "translation": vector(position) })
}

pub fn placed(placement: &Placement, scale: f64) -> Value {
    let swap = DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::Y);
    let mut node = turned(placement.origin, DQuat::from_mat3(&(swap * placement.rotation * swap)));
    node["scale"] = vector(DVec3::splat(scale));
    node
}

/// Lights and cameras look along their -Z, and so do Godot's characters.
pub fn looking(position: DVec3, direction: DVec3) -> Value {
    let DVec3 { x, y, z } = direction;
    let heading = DQuat::from_rotation_y(libm::atan2(-x, -y));
    turned(position, heading * DQuat::from_rotation_x(libm::atan2(z, libm::hypot(x, y))))
}

/// For the yaw of a start or a creature.
pub fn facing(position: DVec3, yaw: f64) -> Value {
    turned(position, DQuat::from_rotation_y(-yaw.rem_euclid(360.0).to_radians()))
}

fn turned(position: DVec3, rotation: DQuat) -> Value {
    let mut node = at(position);
    node["rotation"] = json!(rotation.normalize().to_array());
    node
}
