//! Selecting without the pointer, grouping, and bringing the selection into view.

use anyhow::{Result, ensure};
use ozone_engine::{
    camera::Pose,
    document::LineId,
    geometry::{Aabb, Sides},
};

use crate::{
    Editor,
    edit::unused_name,
    session::Session,
    view::{Ray, cast},
};

const LOOKING_DOWN: f64 = -35.0;

/// The pose, brought in front of what hides the selection. `None` if that is too near to show it, or in a solid.
fn clear_view(session: &Session, bounds: Aabb, pose: Pose) -> Option<Pose> {
    let (centre, world) = (bounds.centre(), session.world());
    let ray = Ray { origin: centre, direction: (pose.eye - centre).normalize() };
    let wall = cast::nearest_face(session, ray, pose.eye.distance(centre), &|line| !session.is_selected(line));
    let eye = wall.map_or(pose.eye, |wall| ray.at(wall.distance - 0.3));
    let is_buried = world.brushes_touching(Aabb::of([eye])).any(|brush| {
        brush.is_drawn() && !session.is_hidden(brush.line()) && brush.is_solid() && world.is_inside(brush, eye)
    });
    (eye.distance(centre) > 1.0 + bounds.size().length() / 2.0 && !is_buried).then_some(Pose { eye, ..pose })
}

impl Editor {
    pub fn select_touching(&mut self) -> Result<()> {
        let probes: Vec<_> = self.session.selected_brushes().map(|brush| (brush.clone(), brush.region())).collect();
        ensure!(!probes.is_empty(), "select a brush first");
        self.session.select_where(|session, line| {
            let near =
                probes.iter().filter(|(probe, _)| session.bounds(line).is_some_and(|b| b.touches(&probe.bounds())));
            near.into_iter().any(|(probe, region)| match session.world().brush(line) {
                Some(brush) => brush.whole().faces().iter().any(|f| region.clip(&f.polygon, Sides::Either).is_some()),
                None => session.markers().get(line).is_some_and(|marker| probe.contains(marker.bounds.centre(), 0.01)),
            })
        });
        Ok(())
    }

    /// Selects a line, whatever it holds, and shows it.
    pub fn reveal(&mut self, line: LineId) {
        self.finish_drag();
        self.session.begin("Select");
        self.session.set_hidden(&[line], false);
        self.session.select([line]);
        self.session.commit();
        self.frame_selection();
    }

    /// A 3D pane comes no further back than the wall behind it allows, and turns if that leaves it no room.
    pub fn frame_selection(&mut self) {
        let Some(bounds) = self.session.selection_bounds() else { return };
        self.panes.frame(bounds.grown(1.0));
        // In 2D a thing means little without what is around it.
        self.panes.frame_flat(bounds.grown(4.0));
        for pane in self.panes.all.iter_mut().filter(|pane| !pane.is_flat()) {
            let turned = [0.0, 90.0, 270.0, 180.0].map(|turn| {
                let mut turned = pane.clone();
                (turned.pose.yaw, turned.pose.pitch) = ((pane.pose.yaw + turn).rem_euclid(360.0), LOOKING_DOWN);
                turned.frame(bounds.grown(1.0));
                turned.pose
            });
            let mut poses = [pane.pose].into_iter().chain(turned);
            pane.pose = poses.find_map(|pose| clear_view(&self.session, bounds, pose)).unwrap_or(pane.pose);
        }
    }

    pub fn group(&mut self) {
        let taken = self.session.group_names();
        let name = unused_name("Group 1", |name| taken.contains(name));
        self.session.set_group(&self.session.selected(), Some(&name));
    }
}
