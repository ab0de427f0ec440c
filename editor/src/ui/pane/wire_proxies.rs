//! What a wire pane shows in place of terrain and small models, whose own triangles would be a blot that buries
//! the level and costs more to draw than all of it.

use glam::{DVec2, DVec3, UVec2};
use ozone_engine::{
    assets::Model,
    document::{Kind, LineId},
    render::OverlayMesh,
    stamp::Stamp,
    world::{Prop, Terrain, World},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::outlines::{path, tinted};
use crate::{edit::catalogue, ui::theme, view::Viewport};

/// In points. A model that shows larger than this has its own triangles.
const SMALL: f64 = 48.0;
const CONTOUR_STEPS: u32 = 32;

/// Each model's outermost vertices.
#[derive(Default)]
pub struct WireProxies(FxHashMap<Stamp, Vec<DVec3>>);

fn colour(kind: Kind, alpha: u8) -> [u8; 4] {
    tinted(theme::rgb(catalogue::about(kind).colour), alpha)
}

fn furthest(points: impl Iterator<Item = DVec3>, direction: DVec3) -> Option<DVec3> {
    points.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
}

fn extremes(model: &Model) -> Vec<DVec3> {
    let vertices = || model.parts().iter().flat_map(|part| &part.vertices).map(|vertex| vertex.position.as_dvec3());
    crate::edit::around_a_box().filter_map(|direction| furthest(vertices(), direction)).collect()
}

impl WireProxies {
    /// Adds to `hidden` each line that it stands in for.
    pub fn mesh(
        &mut self,
        world: &World,
        viewport: &Viewport,
        has_props: bool,
        hidden: &mut FxHashSet<LineId>,
    ) -> OverlayMesh {
        let mut mesh = OverlayMesh::on_top();
        let scenery = world.entity_lists();
        for (_, terrain) in scenery.terrains.iter().filter(|(line, _)| hidden.insert(*line)) {
            contours(&mut mesh, terrain);
        }
        let frustum = viewport.frustum(DVec2::ZERO, viewport.size);
        let props = scenery.props.iter().chain(&scenery.dynamic_props);
        for (line, prop) in props.filter(|(_, prop)| has_props && frustum.may_see(&prop.bounds())) {
            let bounds = prop.bounds();
            if bounds.size().max_element() < SMALL * viewport.scale_at(bounds.centre()) && hidden.insert(*line) {
                self.silhouette(&mut mesh, prop, viewport);
            }
        }
        mesh
    }

    fn silhouette(&mut self, mesh: &mut OverlayMesh, prop: &Prop, viewport: &Viewport) {
        let extremes = self.0.entry(prop.model().stamp()).or_insert_with(|| extremes(prop.model()));
        let corners = (0..=8).filter_map(|eighth| {
            let on_screen = DVec2::from_angle(f64::from(eighth % 8) * std::f64::consts::FRAC_PI_4);
            let direction = prop.placement().direction_to_local(viewport.camera.axes * on_screen.extend(0.0));
            furthest(extremes.iter().copied(), direction).map(|corner| prop.to_world(corner))
        });
        path(mesh, corners, colour(Kind::StaticMesh, 170));
    }
}

fn contours(mesh: &mut OverlayMesh, terrain: &Terrain) {
    let last = terrain.size() - 1;
    for line in (0..=CONTOUR_STEPS).step_by(2) {
        for order in [|a, b| UVec2::new(a, b), |a, b| UVec2::new(b, a)] {
            let points = (0..=CONTOUR_STEPS).map(|step| terrain.vertex(order(line, step) * last / CONTOUR_STEPS));
            path(mesh, points, colour(Kind::Heightmap, 60));
        }
    }
}
