//! Repeating the selection round a point that is clicked.

use anyhow::{Context, Result, ensure};
use glam::DVec3;

use super::{
    SnappedPoint, Tool, ToolContext, ToolPreview, ToolResponse, ToolView,
    handles::{Handle, circle},
};
use crate::{
    edit::{
        box_edges,
        lock::TextureKeeper,
        tidy,
        transform::{TURN_AXES, Transform},
    },
    input::Pointer,
    options::CircleSettings,
};

/// That one click adds.
const MOST_LINES: usize = 50_000;

/// What takes the original to each copy.
fn steps(settings: CircleSettings, centre: SnappedPoint) -> impl Iterator<Item = [Transform; 2]> {
    let CircleSettings { count, degrees, rise } = settings;
    let gaps = if degrees % 360.0 == 0.0 { count } else { count - 1 };
    let axis = centre.axis();
    (1..count).map(move |index| {
        let degrees = tidy(degrees * index as f64 / gaps as f64);
        let rise = DVec3::AXES[axis] * rise * index as f64;
        [Transform::Turn { pivot: centre.point, axis, degrees }, Transform::Move(rise)]
    })
}

pub struct CircleTool;

impl Tool for CircleTool {
    fn click(&mut self, context: &mut ToolContext, at: Pointer, _: Option<&Handle>) -> Result<ToolResponse> {
        let (settings, centre) = (context.options.circle, context.view().surface_under(at.at));
        let originals = context.session.selected();
        originals.first().context("select what is to be repeated first")?;
        ensure!(originals.len() * settings.count <= MOST_LINES, "the limit for one circle is {MOST_LINES} things");
        let assets = context.session.world().assets().clone();
        // Each copy is to look like the original.
        let textures = TextureKeeper { assets: &assets, is_locked: true };
        context.session.step("Repeat round a circle", |session| {
            let mut all = originals.clone();
            for transforms in steps(settings, centre) {
                session.select(originals.iter().copied());
                session.duplicate();
                let copies = session.selected();
                session.change("Rotate", &copies, |_, line| {
                    transforms.into_iter().try_for_each(|transform| textures.transform(line, transform))
                })?;
                all.extend(copies);
            }
            session.select(all);
            Ok(ToolResponse::Leave)
        })
    }

    fn preview(&self, view: &ToolView, at: Pointer) -> Option<ToolPreview> {
        let bounds = view.session.selection_bounds().filter(|_| view.session.has_selection())?;
        let centre = view.surface_under(at.at);
        let spoke = (bounds.centre() - centre.point).reject_from_normalized(centre.normal);
        let ring =
            Vec::from_iter(circle(centre.point, TURN_AXES[centre.axis()].map(|a| DVec3::AXES[a] * spoke.length())));
        let mut edges = Vec::from_iter(ring.windows(2).map(|ends| [ends[0], ends[1]]));
        for [turn, rise] in steps(view.options.circle, centre) {
            edges.extend(box_edges(bounds).map(|(from, to)| [from, to].map(|end| rise.point(turn.point(end)))));
        }
        Some(ToolPreview::Copies { centre, edges })
    }
}
