//! The four panes, and how they share the window.

use glam::DVec3;
use ozone_engine::{camera::Pose, geometry::Aabb, sim::start_of};

use super::{EditorPane, Facing, HeightSlice, Viewport};
use crate::session::Session;

/// The 2D panes see at least this far from the origin.
const SHORTEST_REACH: f64 = 4096.0;
/// A small level is framed with this much room around its centre to build in.
const BUILDING_ROOM: f64 = 24.0;
/// With no start, the camera stands back from the level's top corner by this share of its diagonal.
const OVERVIEW_DISTANCE: f64 = 0.3;

/// Rows by columns, in the order of the `layout` setting and `--bench-views`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PaneLayout {
    Single,
    SideBySide,
    Stacked,
    Four,
}

impl PaneLayout {
    pub const ALL: [Self; 4] = [Self::Single, Self::SideBySide, Self::Stacked, Self::Four];

    pub fn count(self) -> usize {
        match self {
            Self::Single => 1,
            Self::SideBySide | Self::Stacked => 2,
            Self::Four => 4,
        }
    }

    pub fn columns(self) -> usize {
        match self {
            Self::Single | Self::Stacked => 1,
            Self::SideBySide | Self::Four => 2,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Panes {
    pub all: [EditorPane; 4],
    pub layout: PaneLayout,
    /// The one that the pointer was last in, which the keys go to.
    pub active: usize,
    pub is_maximised: bool,
    /// Whether the 2D panes pan and zoom together.
    pub is_linked: bool,
    /// The share of the left column and of the top row.
    pub splits: [f32; 2],
    /// What the 2D panes show, if not every height.
    pub slice: Option<HeightSlice>,
    /// How far from the origin the 2D panes see.
    reach: f64,
}

impl Default for Panes {
    fn default() -> Self {
        let all = [Facing::Perspective, Facing::Top, Facing::Front, Facing::Side].map(EditorPane::new);
        Self {
            all,
            layout: PaneLayout::Single,
            active: 0,
            is_maximised: false,
            is_linked: true,
            splits: [0.5; 2],
            slice: None,
            reach: 0.0,
        }
    }
}

impl Panes {
    pub fn viewport(&self, pane: usize) -> Viewport {
        let slice = self.slice.filter(|_| self.all[pane].is_flat());
        Viewport { slice, ..self.all[pane].viewport(self.reach.max(SHORTEST_REACH)) }
    }

    pub fn reach_over(&mut self, bounds: Aabb) {
        self.reach = 2.0 * bounds.min.abs().max(bounds.max.abs()).max_element();
    }

    /// Those in the main window.
    pub fn docked(&self) -> Vec<usize> {
        let docked: Vec<usize> = (0..self.layout.count()).filter(|pane| !self.all[*pane].is_popped_out).collect();
        let alone = docked.iter().copied().find(|pane| *pane == self.active).or(docked.first().copied());
        if self.is_maximised { alone.into_iter().collect() } else { docked }
    }

    pub fn popped_out(&self) -> Vec<usize> {
        (0..self.all.len()).filter(|pane| self.all[*pane].is_popped_out).collect()
    }

    pub fn set_layout(&mut self, layout: PaneLayout) {
        self.layout = layout;
        self.is_maximised = false;
        self.active = self.active.min(layout.count() - 1);
    }

    /// The 3D pane that Play and the bookmarks use.
    pub fn main_3d(&self) -> usize {
        let mut candidates = [self.active].into_iter().chain(self.docked()).chain(self.popped_out());
        candidates.find(|pane| !self.all[*pane].is_flat()).unwrap_or(0)
    }

    /// Moves one pane's camera, and those that are linked to it.
    pub fn move_camera(&mut self, pane: usize, change: impl FnOnce(&mut EditorPane)) {
        change(&mut self.all[pane]);
        let EditorPane { centre, zoom, .. } = self.all[pane];
        if self.is_linked && self.all[pane].is_flat() {
            for other in self.all.iter_mut() {
                other.centre = centre;
                other.zoom = zoom;
            }
        }
    }

    pub fn frame(&mut self, bounds: Aabb) {
        for pane in self.all.iter_mut().filter(|pane| !pane.is_flat()) {
            pane.frame(bounds);
        }
        self.frame_flat(bounds);
    }

    pub fn frame_flat(&mut self, bounds: Aabb) {
        let shown: Vec<usize> = [self.docked(), self.popped_out()].concat();
        let mut widest = None::<f64>;
        for (index, pane) in self.all.iter_mut().enumerate() {
            let mut flat =
                EditorPane { facing: if pane.is_flat() { pane.facing } else { Facing::Top }, ..pane.clone() };
            flat.frame(bounds);
            pane.centre = flat.centre;
            pane.zoom = flat.zoom;
            if pane.is_flat() && shown.contains(&index) {
                widest = Some(widest.unwrap_or(0.0).max(pane.zoom));
            }
        }
        if self.is_linked {
            // With none on show, it suits the smallest of those that a new layout may bring.
            let zoom = widest.unwrap_or_else(|| self.all.iter().map(|pane| pane.zoom).fold(0.0, f64::max));
            for pane in self.all.iter_mut() {
                pane.zoom = zoom;
            }
        }
    }

    /// 3D panes look from the player's start, and the others frame the whole level.
    pub fn reset(&mut self, session: &Session) {
        let bounds = session.level_bounds();
        self.reach_over(bounds);
        let overview = Pose { eye: bounds.max + bounds.size().length() * OVERVIEW_DISTANCE, yaw: 315.0, pitch: -30.0 };
        let pose = session.world().entity_lists().start.map_or(overview, |_| start_of(session.world()));
        for pane in self.all.iter_mut() {
            pane.pose = pose;
        }
        self.frame_flat(bounds.union(&Aabb::around(bounds.centre(), DVec3::splat(BUILDING_ROOM))));
    }
}
