//! Carries a texture from face to face without a seam: round corners, and along the bends of an arch.

use std::collections::VecDeque;

use glam::{DMat3, DQuat, DVec3};
use ozone_engine::geometry::Polygon;

use super::{
    face_texture::{FaceTexture, is_parallel},
    tile::TextureTile,
};

/// Points this near are one.
const TOUCHING: f64 = 0.01;
/// The cosine within which the two long sides of a band's piece run the same way.
const BAND: f64 = 0.9;

/// The texture of `from`, continued on another face.
pub fn wrapped(from: &FaceTexture, to: &Polygon) -> TextureTile {
    let tile = from.tile.copy_at(from.polygon.centre());
    let is_flush = from.normal().dot(to.plane.normal) > 0.9999;
    let bent = is_flush.then(|| round_the_bend(tile, &from.polygon, to)).flatten();
    bent.unwrap_or(tile).folded(from.polygon.plane, to.plane)
}

/// Where two pieces of a band meet end to end, as the stones of an arch do, a texture that runs along the one turns
/// to run along the other. It is unbroken on the outside of the bend.
fn round_the_bend(tile: TextureTile, from: &Polygon, to: &Polygon) -> Option<TextureTile> {
    let is_shared = |point: &DVec3| to.points.iter().any(|own| own.distance(*point) < TOUCHING);
    let joint: [DVec3; 2] = Vec::from_iter(from.points.iter().copied().filter(is_shared)).try_into().ok()?;
    let side = |polygon: &Polygon, corner: DVec3| {
        let is_off_the_joint = |point: DVec3| joint.iter().all(|end| end.distance(point) >= TOUCHING);
        let mut edges = polygon.edges().flat_map(|(a, b)| [(a, b), (b, a)]);
        edges.find(|(a, b)| a.distance(corner) < TOUCHING && is_off_the_joint(*b)).map(|(a, b)| b - a)
    };
    let arriving = [-side(from, joint[0])?, -side(from, joint[1])?];
    let leaving = [side(to, joint[0])?, side(to, joint[1])?];
    let is_band = |[a, b]: [DVec3; 2]| a.normalize().dot(b.normalize()) > BAND;
    let length = |end: usize| arriving[end].length() + leaving[end].length();
    let outer = usize::from(length(1) > length(0));
    let runs_along = arriving.iter().any(|side| is_parallel(*side, tile.u) || is_parallel(*side, tile.v));
    let turn = DQuat::from_rotation_arc(arriving[outer].normalize(), leaving[outer].normalize());
    (is_band(arriving) && is_band(leaving) && runs_along)
        .then(|| tile.turned_about(joint[outer], DMat3::from_quat(turn)))
}

/// Spreads the first face's texture over the rest, each from a face that it touches or else from the nearest.
pub fn wrap_all(faces: &mut [FaceTexture]) {
    let mut waiting = Vec::from_iter(1..faces.len());
    let mut done = vec![0];
    let mut queue = VecDeque::from([0]);
    while !waiting.is_empty() {
        let (source, reached) = match queue.pop_front() {
            Some(source) => {
                let touches = |other: &mut usize| share_a_line(&faces[source].polygon, &faces[*other].polygon);
                (source, Vec::from_iter(waiting.extract_if(.., touches)))
            }
            None => {
                let next = waiting.remove(0);
                let gap = |other: &&usize| faces[**other].polygon.centre().distance(faces[next].polygon.centre());
                (*done.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(&0), vec![next])
            }
        };
        for index in reached {
            faces[index].tile = wrapped(&faces[source], &faces[index].polygon);
            done.push(index);
            queue.push_back(index);
        }
    }
}

fn share_a_line(a: &Polygon, b: &Polygon) -> bool {
    if !a.bounds().grown(TOUCHING).touches(&b.bounds()) {
        return false;
    }
    let lies_on = |polygon: &Polygon, point: DVec3| {
        polygon.plane.distance(point).abs() < TOUCHING
            && polygon.edge_planes().all(|edge| edge.distance(point) < TOUCHING)
    };
    let of_a = a.points.iter().filter(|point| lies_on(b, **point));
    let contacts = Vec::from_iter(of_a.chain(b.points.iter().filter(|point| lies_on(a, **point))));
    contacts.iter().any(|point| point.distance(*contacts[0]) > TOUCHING)
}
