//! The brushes of a wire pane: each as it was drawn, with none of the edges that cuts leave on it.

use eframe::egui::Color32;
use glam::{DVec2, DVec3};
use ozone_engine::{
    document::{LineId, Op},
    geometry::Aabb,
    profile_scope,
    render::OverlayMesh,
    world::{Brush, Contents},
};
use rustc_hash::FxHashSet;

use super::outlines::tinted;
use crate::{
    edit::{Z_AXIS, box_edges},
    session::{Session, is_skybox},
    ui::theme,
    view::Viewport,
};

/// In points. A brush that would show smaller is left out, so a pane's cost follows its size and not the world's.
const SMALLEST: f64 = 1.5;
const SOLID: Color32 = Color32::from_rgb(170, 180, 196);
const MOVER: Color32 = Color32::from_rgb(130, 150, 255);
const LIQUID: Color32 = Color32::from_rgb(70, 150, 220);
const SOLID_ALPHA: u8 = 200;
/// Pink is the louder colour, and a carved level has much of it.
const CUTTER_ALPHA: u8 = 125;
/// Of what cannot be picked: outside the slice or the open instance.
const FAINT_ALPHA: u8 = 45;

pub fn mesh(session: &Session, viewport: &Viewport, hidden: &FxHashSet<LineId>) -> OverlayMesh {
    profile_scope!("ed.sketch");
    let frustum = viewport.frustum(DVec2::ZERO, viewport.size);
    let is_seen = |bounds: &Aabb| {
        let scale = viewport.scale_at_depth(bounds.distance_squared(viewport.camera.eye).sqrt());
        bounds.size().max_element() >= SMALLEST * scale && frustum.may_see(bounds)
    };
    let is_in_slice = |brush: &Brush| viewport.slice.is_none_or(|slice| slice.holds(&brush.bounds()));
    let mut brushes = Vec::from_iter(session.world().brushes_matching(is_seen).filter(|brush| {
        // From the side, the other storeys show where the slice is.
        let is_drawn = is_in_slice(brush) || viewport.flat_axis() != Some(Z_AXIS);
        is_drawn && !is_skybox(brush) && !hidden.contains(&brush.line())
    }));
    // The edges of a cutter often lie on a solid's, and say more.
    brushes.sort_by_key(|brush| brush.op() != Op::Add);
    let mut mesh = OverlayMesh::on_top();
    for brush in brushes {
        let is_faint = !is_in_slice(brush) || session.owner(brush.line()).is_none();
        let alpha = if brush.op() == Op::Add { SOLID_ALPHA } else { CUTTER_ALPHA };
        edges(&mut mesh, brush, viewport, tinted(colour(session, brush), if is_faint { FAINT_ALPHA } else { alpha }));
    }
    mesh
}

fn colour(session: &Session, brush: &Brush) -> Color32 {
    match brush.contents() {
        _ if brush.op() != Op::Add => theme::CUTTER,
        _ if !brush.is_drawn() => theme::GOOD,
        _ if !session.is_editable(brush.line()) => theme::INSTANCE,
        _ if brush.is_mover() => MOVER,
        Contents::Liquid => LIQUID,
        _ => SOLID,
    }
}

fn edges(mesh: &mut OverlayMesh, brush: &Brush, viewport: &Viewport, colour: [u8; 4]) {
    if brush.is_upright_box() {
        // A 2D pane sees one side of it.
        let min = brush.bounds().min;
        let is_seen = |(from, to): &(DVec3, DVec3)| {
            viewport.flat_axis().is_none_or(|axis| from[axis] == min[axis] && to[axis] == min[axis])
        };
        return box_edges(brush.bounds()).filter(is_seen).for_each(|(from, to)| mesh.line(from, to, colour));
    }
    let faces = brush.whole().faces();
    for (from, to) in faces.iter().flat_map(|face| face.polygon.edges()) {
        // Two faces share each edge of a solid, and run along it in opposite ways.
        if faces.len() == 1 || from.to_array() < to.to_array() {
            mesh.line(from, to, colour);
        }
    }
}
