//! Selecting without the pointer, grouping, and bringing the selection into view.

use anyhow::{Result, ensure};
use ozone_engine::{document::LineId, geometry::Sides};

use crate::{
    Editor,
    edit::unused_name,
    view::{Ray, cast},
};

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

    /// A 3D pane comes no further back than the wall behind it allows.
    pub fn frame_selection(&mut self) {
        let Some(bounds) = self.session.selection_bounds() else { return };
        self.panes.frame(bounds.grown(1.0));
        // In 2D a thing means little without what is around it.
        self.panes.frame_flat(bounds.grown(4.0));
        for pane in self.panes.all.iter_mut().filter(|pane| !pane.is_flat()) {
            let (centre, eye) = (bounds.centre(), pane.pose.eye);
            let ray = Ray { origin: centre, direction: (eye - centre).normalize() };
            let wall = cast::nearest_face(&self.session, ray, eye.distance(centre), &|l| !self.session.is_selected(l));
            let room = wall.map(|wall| wall.distance - 0.3).filter(|room| *room > 1.0 + bounds.size().length() / 2.0);
            pane.pose.eye = room.map_or(eye, |room| ray.at(room));
        }
    }

    pub fn group(&mut self) {
        let taken = self.session.group_names();
        let name = unused_name("Group 1", |name| taken.contains(name));
        self.session.set_group(&self.session.selected(), Some(&name));
    }
}
