//! Surfaces and props are lit in regions: groups that lie together, and are computed, cached and dropped as one.

use std::sync::Arc;

use glam::{DVec3, IVec3};

use super::{chart::Chart, digest};
use crate::{
    geometry::{Aabb, Placement},
    world::{ObjectId, Prop},
};

/// Regions are cells of an octree over the world, so an edit leaves the others as they are.
const WIDEST_CELL: f64 = 64.0;
const NARROWEST_CELL: f64 = 8.0;
/// A cell is split if its charts have more area than this, with each counting for [`CHART_AREA`] more.
const MOST_AREA: f64 = 4000.0;
const CHART_AREA: f64 = 4.0;
const MOST_CHARTS: usize = 2048;
/// What a prop counts for.
const PROP_AREA: f64 = 100.0;

/// A model's bounds, turned and placed.
#[derive(Clone, Copy, Debug)]
pub struct PropBox {
    /// The object that it is, which casts no shadow on it.
    pub object: Option<ObjectId>,
    /// Of its centre.
    pub placement: Placement,
    pub half_size: DVec3,
}

impl PropBox {
    pub fn new(prop: &Prop, object: Option<ObjectId>) -> Self {
        let bounds = prop.model().bounds();
        let placement = Placement { origin: prop.to_world(bounds.centre()), ..*prop.placement() };
        Self { object, placement, half_size: bounds.size() * prop.scale() / 2.0 }
    }

    /// The way that a side of its cube faces, and how far that side is from the centre.
    pub(super) fn side(&self, side: usize) -> (DVec3, f64) {
        let sign = if side.is_multiple_of(2) { 1.0 } else { -1.0 };
        (self.placement.rotation.col(side / 2) * sign, self.half_size[side / 2])
    }

    fn bounds(&self) -> Aabb {
        Aabb::around(self.placement.origin, self.placement.rotation.abs() * self.half_size)
    }
}

pub enum Receivers {
    Charts(Vec<Chart>),
    /// Their lightmap has a row for each, with a texel for each side.
    Props(Vec<PropBox>),
}

type Recompute = Box<dyn Fn() -> Arc<Receivers> + Send + Sync>;

enum ReceiverSource {
    Kept(Arc<Receivers>),
    Deferred(Recompute),
}

pub struct LightRegion {
    pub(super) bounds: Aabb,
    /// Of its receivers' shapes.
    pub(super) digest: u64,
    /// Summed over the rectangles of its charts: their areas, their widths and heights, and their number.
    area: f32,
    sides: f32,
    count: f32,
    pub(super) is_props: bool,
    source: ReceiverSource,
}

impl LightRegion {
    pub fn new(receivers: Receivers) -> Self {
        let (mut area, mut sides) = (0.0, 0.0);
        let (bounds, digest, count) = match &receivers {
            Receivers::Charts(charts) => {
                for extent in charts.iter().map(Chart::extent) {
                    area += extent.element_product() as f32;
                    sides += extent.element_sum() as f32;
                }
                let digest = charts.iter().fold(0, |seed, chart| chart.digest(seed));
                (Aabb::enclosing(charts.iter().map(Chart::bounds)), digest, charts.len())
            }
            Receivers::Props(props) => {
                let digest = props.iter().fold(1, |seed, PropBox { placement, half_size, .. }| {
                    digest::of(&[placement.rotation], digest::of(&[placement.origin, *half_size], seed))
                });
                // Wind takes foliage beyond its box.
                (Aabb::enclosing(props.iter().map(PropBox::bounds)).grown(1.0), digest, props.len())
            }
        };
        let is_props = matches!(receivers, Receivers::Props(_));
        Self {
            bounds,
            digest,
            area,
            sides,
            count: count as f32,
            is_props,
            source: ReceiverSource::Kept(Arc::new(receivers)),
        }
    }

    /// Drops its receivers. `recompute` gives the same ones again, if the region is ever lit.
    pub fn deferred(self, recompute: impl Fn() -> Arc<Receivers> + Send + Sync + 'static) -> Self {
        Self { source: ReceiverSource::Deferred(Box::new(recompute)), ..self }
    }

    pub fn receivers(&self) -> Arc<Receivers> {
        match &self.source {
            ReceiverSource::Kept(receivers) => receivers.clone(),
            ReceiverSource::Deferred(recompute) => recompute(),
        }
    }

    /// About how many texels it has if they are this wide.
    pub fn texel_count(&self, texel: f32) -> f32 {
        self.area / (texel * texel) + 1.5 * self.sides / texel + 3.5 * self.count
    }
}

pub fn group_charts(charts: Vec<Chart>) -> Vec<Receivers> {
    let measured = charts.into_iter().map(|chart| {
        let bounds = chart.bounds();
        let size = bounds.size();
        // Near enough to the area of its rectangle.
        let area = (size.x * size.y).max(size.y * size.z).max(size.z * size.x);
        Member { centre: bounds.centre(), area: area + CHART_AREA, value: chart }
    });
    grouped(measured.collect()).into_iter().map(Receivers::Charts).collect()
}

pub fn group_props(props: impl Iterator<Item = PropBox>) -> Vec<Receivers> {
    let measured = props.map(|prop| Member { centre: prop.placement.origin, area: PROP_AREA, value: prop });
    grouped(measured.collect()).into_iter().map(Receivers::Props).collect()
}

struct Member<T> {
    centre: DVec3,
    area: f64,
    value: T,
}

fn grouped<T>(mut members: Vec<Member<T>>) -> Vec<Vec<T>> {
    let mut lengths = Vec::new();
    split(&mut members, WIDEST_CELL, &mut lengths);
    let mut values = members.into_iter().map(|member| member.value);
    lengths.into_iter().map(|length| values.by_ref().take(length).collect()).collect()
}

/// Reorders the members so that each group is a run, and adds the lengths of the runs.
fn split<T>(members: &mut [Member<T>], width: f64, lengths: &mut Vec<usize>) {
    /// Worlds are built about the origin and the ground, so those lie inside a cell and not between two.
    const OFFSET: f64 = 16.3;
    let cell = |member: &Member<T>| IVec3::to_array(&((member.centre + OFFSET) / width).floor().as_ivec3());
    members.sort_by_cached_key(cell);
    for part in members.chunk_by_mut(|a, b| cell(a) == cell(b)) {
        if part.len() > 1 && width > NARROWEST_CELL && part.iter().map(|member| member.area).sum::<f64>() > MOST_AREA {
            split(part, width / 2.0, lengths);
        } else {
            lengths.extend(part.chunks(MOST_CHARTS).map(<[_]>::len));
        }
    }
}
