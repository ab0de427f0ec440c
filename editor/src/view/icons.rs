//! Where entities' icons and labels fall in a pane. They have a size in points, whatever the zoom, so their
//! culling margins are in points too.

use glam::DVec2;

use super::{Ray, Viewport, cast};
use crate::session::{Marker, Session};

pub const ICON_RADIUS: f64 = 10.0;
/// Far away, an icon shrinks to a dot so that it does not bury the level.
pub const DOT_RADIUS: f64 = 2.5;
pub const LABEL_FONT_SIZE: f32 = 10.0;
/// No glyph of the label's font is wider.
const LETTER_WIDTH: f64 = 12.0;
const LABEL_HEIGHT: f64 = 18.0;
const LONGEST_LABEL: usize = 24;
/// In units for each point: the coarsest scales at which an icon is whole, and has its label.
const ICON_SCALE: f64 = 0.3;
const LABEL_SCALE: f64 = 0.09;

/// In 3D, icons shrink and lose their labels this much sooner.
const PERSPECTIVE_SCALE: f64 = 1.5;
/// A model that shows larger than this many points has no icon.
const LARGE_MODEL: f64 = 1.5 * ICON_RADIUS;
/// Lights are often sunk a little into their fittings, so a wall this near an icon does not cover it.
const SUNKEN_DEPTH: f64 = 0.75;

pub struct PlacedIcon<'a> {
    pub marker: &'a Marker,
    pub at: DVec2,
    pub radius: f64,
    /// Centred under the icon.
    pub label: Option<&'a str>,
}

impl<'a> PlacedIcon<'a> {
    /// `None` for one that has no icon now, wherever it is.
    pub fn of(marker: &'a Marker, session: &Session, viewport: &Viewport) -> Option<Self> {
        let is_selected = session.is_selected(marker.line);
        let scale = viewport.scale_at(marker.anchor);
        let scale = if viewport.flat_axis().is_some() { scale } else { scale * PERSPECTIVE_SCALE };
        let is_shown = !session.is_hidden(marker.line)
            && !viewport.slices_away(session, marker.line)
            && (is_selected || !marker.is_drawn());
        let end = marker.label.char_indices().nth(LONGEST_LABEL).map_or(marker.label.len(), |(end, _)| end);
        // The parts of a closed instance lie close together, and their names are made up.
        let label =
            ((is_selected || scale < LABEL_SCALE) && session.is_editable(marker.line)).then(|| &marker.label[..end]);
        // Up close, a model says more than the icon that would cover it.
        let is_plain = viewport.flat_axis().is_none()
            && marker.model.is_some()
            && marker.body.size().max_element() > LARGE_MODEL * scale;
        let radius = match is_selected || scale < ICON_SCALE {
            _ if is_plain => 0.0,
            true => ICON_RADIUS,
            false => DOT_RADIUS,
        };
        let at = viewport.project(marker.anchor).filter(|_| viewport.depth(marker.anchor) <= viewport.camera.far)?;
        is_shown.then_some(Self { marker, at, radius, label })
    }

    /// Whether a wall hides it. Selected ones show through walls.
    pub fn is_covered(&self, session: &Session, viewport: &Viewport) -> bool {
        let eye = viewport.camera.eye;
        let anchor = self.marker.anchor;
        let ray = Ray { origin: eye, direction: (anchor - eye).normalize_or_zero() };
        let reach = eye.distance(anchor) - SUNKEN_DEPTH;
        viewport.flat_axis().is_none()
            && !session.is_selected(self.marker.line)
            && cast::nearest_face(session, ray, reach, &|_| true).is_some()
    }
}

/// How far past the left and top edges, and past the right and bottom ones, an icon can be and still show.
/// The label hangs below, so it is the top edge that needs room for it.
fn margins(letters: Option<usize>) -> [DVec2; 2] {
    let edge = ICON_RADIUS + 3.0;
    let side = edge.max(letters.unwrap_or(0) as f64 * LETTER_WIDTH / 2.0 + 4.0);
    [DVec2::new(side, edge + letters.map_or(0.0, |_| LABEL_HEIGHT)), DVec2::new(side, edge)]
}

/// Every icon of which some part may be in the pane, the farthest first.
pub fn in_pane<'a>(session: &'a Session, viewport: &Viewport) -> Vec<PlacedIcon<'a>> {
    let [before, after] = margins(Some(LONGEST_LABEL));
    let frustum = viewport.frustum(-before, viewport.size + after);
    let near = session.markers().matching(|bounds| frustum.may_see(bounds));
    let mut icons: Vec<PlacedIcon> = near.filter_map(|marker| PlacedIcon::of(marker, session, viewport)).collect();
    icons.retain(|icon| {
        let [before, after] = margins(icon.label.map(|label| label.chars().count()));
        icon.at.cmpge(-before).all() && icon.at.cmple(viewport.size + after).all()
    });
    icons.sort_by(|a, b| viewport.depth(b.marker.anchor).total_cmp(&viewport.depth(a.marker.anchor)));
    icons
}
