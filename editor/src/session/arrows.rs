//! Every wire as an arrow between two places.

use glam::DVec3;
use ozone_engine::{document::LineId, world::WireKind};
use rustc_hash::FxHashMap;

use super::Session;

/// Where many things signal a name that many have, the arrows meet in the middle instead of joining every pair.
const MOST_PAIRS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArrowEnd {
    /// `None` where arrows meet.
    pub line: Option<LineId>,
    pub at: DVec3,
    /// Of a ball around the thing.
    pub radius: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ArrowTip {
    Thing(ArrowEnd),
    Script,
    /// Nothing has the name.
    Missing,
}

#[derive(Clone, Debug, PartialEq)]
pub struct WireArrow {
    pub from: ArrowEnd,
    pub to: ArrowTip,
    pub kind: WireKind,
    pub name: String,
    /// In seconds.
    pub delay: f64,
}

impl Session {
    /// At an entity's icon, or in the middle of a brush.
    pub fn arrow_end(&self, line: LineId) -> Option<ArrowEnd> {
        let bounds = self.bounds(line)?;
        let at = self.markers.get(line).map_or(bounds.centre(), |marker| marker.anchor);
        Some(ArrowEnd { line: Some(line), at, radius: bounds.size().length() / 2.0 })
    }

    pub fn wire_arrows(&self) -> Vec<WireArrow> {
        let wiring = self.world.wiring();
        let mut source_counts = FxHashMap::<_, usize>::default();
        wiring.wires().for_each(|wire| *source_counts.entry((wire.kind, &wire.to)).or_default() += 1);
        let mut known_ends = FxHashMap::default();
        let mut arrows = Vec::new();
        for (source, wire) in wiring.objects().iter().flat_map(|own| own.wires.iter().map(move |wire| (own, wire))) {
            let Some(from) = self.arrow_end(source.line) else { continue };
            let is_fired = matches!(wire.kind, WireKind::Target | WireKind::Remove);
            let delay = if is_fired { source.outputs.delay } else { 0.0 };
            let arrow = |from, to| WireArrow { from, to, kind: wire.kind, name: wire.to.clone(), delay };
            let ends: &Vec<ArrowEnd> = known_ends.entry((wire.kind, &wire.to)).or_insert_with(|| {
                let ends = Vec::from_iter(wiring.ends(wire).filter_map(|end| self.arrow_end(end.line)));
                let sources = source_counts[&(wire.kind, &wire.to)];
                if sources == 1 || ends.len() == 1 || sources * ends.len() <= MOST_PAIRS {
                    return ends;
                }
                let at = ends.iter().map(|end| end.at).sum::<DVec3>() / ends.len() as f64;
                let junction = ArrowEnd { line: None, at, radius: 0.0 };
                arrows.extend(ends.into_iter().map(|end| arrow(junction, ArrowTip::Thing(end))));
                vec![junction]
            });
            arrows.extend(ends.iter().map(|end| arrow(from, ArrowTip::Thing(*end))));
            if self.reaches_script(wire.kind, &wire.to) {
                arrows.push(arrow(from, ArrowTip::Script));
            } else if ends.is_empty() {
                arrows.push(arrow(from, ArrowTip::Missing));
            }
        }
        arrows
    }
}
