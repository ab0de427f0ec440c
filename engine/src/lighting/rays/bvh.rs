//! A bounding volume hierarchy with four children to a node, which one SIMD test tries together.

use glam::{Vec3, Vec4};

use crate::geometry::Aabb;

/// Boxes grow by this much, so that no ray slips between two that only share an edge.
const PADDING: f64 = 1e-3;
/// Set in a child that is an item and not a node.
const ITEM: u32 = 1 << 31;
const BINS: usize = 12;
/// Below this depth items are halved by count, which bounds the recursion however they lie.
const DEEPEST_BY_AREA: usize = 24;

#[derive(Clone, Copy)]
pub struct LightRay {
    pub origin: Vec3,
    pub direction: Vec3,
    pub inverse: Vec3,
}

impl LightRay {
    /// Distances along it are in lengths of `direction`.
    #[inline]
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        const TINY: Vec3 = Vec3::splat(1e-20);
        // Zero times infinity would make the slab test NaN.
        let inverse = Vec3::select(direction.abs().cmplt(TINY), TINY, direction).recip();
        Self { origin, direction, inverse }
    }

    #[inline]
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }
}

/// A ray, laid out for testing four boxes.
struct Slabs {
    origin: [Vec4; 3],
    inverse: [Vec4; 3],
    /// Along each axis, whether it meets the greater side of a box first.
    is_falling: [bool; 3],
}

#[derive(Clone, Copy)]
struct BvhNode {
    /// For each axis, the lesser and the greater sides of the children. An empty slot is inside out.
    sides: [[Vec4; 2]; 3],
    children: [u32; 4],
}

impl BvhNode {
    #[inline(always)]
    fn span(&self, slabs: &Slabs, axis: usize) -> (Vec4, Vec4) {
        let first = usize::from(slabs.is_falling[axis]);
        let entry = (self.sides[axis][first] - slabs.origin[axis]) * slabs.inverse[axis];
        let exit = (self.sides[axis][1 - first] - slabs.origin[axis]) * slabs.inverse[axis];
        (entry, exit)
    }

    fn set_child_bounds(&mut self, slot: usize, bounds: &BuildItem) {
        for (axis, [low, high]) in self.sides.iter_mut().enumerate() {
            low[slot] = bounds.min[axis];
            high[slot] = bounds.max[axis];
        }
    }

    fn enclosing(&self) -> BuildItem {
        let min = Vec3::from(self.sides.map(|[low, _]| low.min_element()));
        let max = Vec3::from(self.sides.map(|[_, high]| high.max_element()));
        BuildItem { min: min.extend(0.0), max: max.extend(0.0), id: 0 }
    }

    fn child_bounds(&self, slot: usize) -> Aabb {
        let [x, y, z] = &self.sides;
        let corner = |side: usize| Vec3::new(x[side][slot], y[side][slot], z[side][slot]).as_dvec3();
        Aabb { min: corner(0), max: corner(1) }
    }
}

#[derive(Default)]
pub struct Bvh {
    nodes: Vec<BvhNode>,
}

impl Bvh {
    /// Items are known by their place among the boxes.
    pub fn new(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        let mut items: Vec<BuildItem> =
            boxes.into_iter().zip(0..).map(|(bounds, id)| BuildItem::new(bounds, id)).collect();
        let mut bvh = Self::default();
        if !items.is_empty() {
            bvh.build(&mut items, 0);
            bvh.nodes.shrink_to_fit();
        }
        bvh
    }

    /// The same tree around items that have moved a little. `new_bounds` gives `None` for one that has not.
    pub fn refitted(&self, new_bounds: impl Fn(usize) -> Option<Aabb>) -> Self {
        let mut nodes = self.nodes.clone();
        let mut has_changed = vec![false; nodes.len()];
        // A node comes before its children, and the root, which is nobody's child, marks an empty slot.
        for at in (0..nodes.len()).rev() {
            for (slot, child) in nodes[at].children.into_iter().enumerate().filter(|(_, child)| *child != 0) {
                let is_item = child & ITEM != 0;
                let bounds = if is_item {
                    new_bounds((child & !ITEM) as usize).map(|bounds| BuildItem::new(bounds, 0))
                } else {
                    has_changed[child as usize].then(|| nodes[child as usize].enclosing())
                };
                if let Some(bounds) = bounds {
                    nodes[at].set_child_bounds(slot, &bounds);
                    has_changed[at] = true;
                }
            }
        }
        Self { nodes }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Offers each item whose box the ray enters within `reach`, with the distance of that. `visit` may shorten the
    /// reach, and ends the search by returning true. With `IN_ORDER`, near boxes come first.
    #[inline]
    pub fn trace<const IN_ORDER: bool>(
        &self,
        ray: &LightRay,
        reach: &mut f32,
        visit: &mut impl FnMut(usize, f32, &mut f32) -> bool,
    ) -> bool {
        let (origin, inverse) = (ray.origin, ray.inverse);
        let slabs = Slabs {
            origin: [Vec4::splat(origin.x), Vec4::splat(origin.y), Vec4::splat(origin.z)],
            inverse: [Vec4::splat(inverse.x), Vec4::splat(inverse.y), Vec4::splat(inverse.z)],
            is_falling: [inverse.x < 0.0, inverse.y < 0.0, inverse.z < 0.0],
        };
        !self.is_empty() && self.trace_node::<IN_ORDER>(0, &slabs, reach, visit)
    }

    fn trace_node<const IN_ORDER: bool>(
        &self,
        node: u32,
        slabs: &Slabs,
        reach: &mut f32,
        visit: &mut impl FnMut(usize, f32, &mut f32) -> bool,
    ) -> bool {
        let node = &self.nodes[node as usize];
        let (x, y, z) = (node.span(slabs, 0), node.span(slabs, 1), node.span(slabs, 2));
        let entries = x.0.max(y.0).max(z.0.max(Vec4::ZERO));
        let exits = x.1.min(y.1).min(z.1.min(Vec4::splat(*reach)));
        let mut entered = entries.cmple(exits).bitmask();
        let entries = entries.to_array();
        while entered != 0 {
            let mut slot = entered.trailing_zeros() as usize & 3;
            if IN_ORDER {
                let mut others = entered & (entered - 1);
                while others != 0 {
                    let other = others.trailing_zeros() as usize & 3;
                    slot = if entries[other] < entries[slot] { other } else { slot };
                    others &= others - 1;
                }
                if entries[slot] > *reach {
                    return false;
                }
            }
            entered &= !(1 << slot);
            let child = node.children[slot];
            let is_done = if child & ITEM != 0 {
                visit((child & !ITEM) as usize, entries[slot], reach)
            } else {
                self.trace_node::<IN_ORDER>(child, slabs, reach, visit)
            };
            if is_done {
                return true;
            }
        }
        false
    }

    /// Offers each item whose box touches the one between two corners.
    #[inline]
    pub fn touching(&self, min: Vec3, max: Vec3, visit: &mut impl FnMut(usize)) {
        if !self.is_empty() {
            self.touching_node(0, min, max, visit);
        }
    }

    fn touching_node(&self, node: u32, min: Vec3, max: Vec3, visit: &mut impl FnMut(usize)) {
        let node = &self.nodes[node as usize];
        let overlaps = |[low, high]: [Vec4; 2], min, max| low.cmple(Vec4::splat(max)) & high.cmpge(Vec4::splat(min));
        let [x, y, z] = node.sides;
        let mut touched = (overlaps(x, min.x, max.x) & overlaps(y, min.y, max.y) & overlaps(z, min.z, max.z)).bitmask();
        while touched != 0 {
            let child = node.children[touched.trailing_zeros() as usize & 3];
            touched &= touched - 1;
            if child & ITEM != 0 {
                visit((child & !ITEM) as usize);
            } else {
                self.touching_node(child, min, max, visit);
            }
        }
    }

    /// Offers each item whose box passes `test`, which every box around a passing one must pass too.
    pub fn matching(&self, test: &impl Fn(&Aabb) -> bool, visit: &mut impl FnMut(usize)) {
        let mut open = smallvec::SmallVec::<[&BvhNode; 64]>::from_iter(self.nodes.first());
        while let Some(node) = open.pop() {
            for (slot, child) in node.children.into_iter().enumerate() {
                let bounds = node.child_bounds(slot);
                if bounds.is_empty() || !test(&bounds) {
                    continue;
                }
                if child & ITEM != 0 {
                    visit((child & !ITEM) as usize);
                } else {
                    open.push(&self.nodes[child as usize]);
                }
            }
        }
    }

    /// Returns the new node's place.
    fn build(&mut self, items: &mut [BuildItem], depth: usize) -> u32 {
        let place = self.nodes.len();
        self.nodes.push(BvhNode { sides: [[Vec4::INFINITY, Vec4::NEG_INFINITY]; 3], children: [0; 4] });
        let mut parts: smallvec::SmallVec<[&mut [BuildItem]; 4]> = smallvec::smallvec![items];
        while parts.len() < 4
            && let Some(largest) = (0..parts.len()).filter(|at| parts[*at].len() > 1).max_by_key(|at| parts[*at].len())
        {
            let part = parts.swap_remove(largest);
            let middle = partition(part, depth < DEEPEST_BY_AREA);
            let (first, second) = part.split_at_mut(middle);
            parts.extend([first, second]);
        }
        for (slot, part) in parts.into_iter().enumerate() {
            let all = part.iter().fold(BuildItem::NONE, BuildItem::union);
            let child = if let [item] = part { item.id | ITEM } else { self.build(part, depth + 1) };
            let node = &mut self.nodes[place];
            node.children[slot] = child;
            node.set_child_bounds(slot, &all);
        }
        place as u32
    }
}

#[derive(Clone, Copy)]
struct BuildItem {
    min: Vec4,
    max: Vec4,
    id: u32,
}

impl BuildItem {
    const NONE: Self = Self { min: Vec4::INFINITY, max: Vec4::NEG_INFINITY, id: 0 };

    fn new(bounds: Aabb, id: u32) -> Self {
        // Far from the origin, rounding to f32 takes more than the padding gives.
        let bounds = bounds.grown(PADDING + 2e-7 * bounds.min.abs().max(bounds.max.abs()).max_element());
        Self { min: bounds.min.as_vec3().extend(0.0), max: bounds.max.as_vec3().extend(0.0), id }
    }

    #[inline]
    fn union(self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max), id: self.id }
    }

    fn half_area(&self) -> f32 {
        let size = self.max - self.min;
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}

/// Reorders at least two items into two parts, by the surface area heuristic, and returns where the second starts.
fn partition(items: &mut [BuildItem], by_area: bool) -> usize {
    let centre = |item: &BuildItem| item.min + item.max;
    let low = items.iter().map(centre).fold(Vec4::INFINITY, Vec4::min);
    let spread = items.iter().map(centre).fold(Vec4::NEG_INFINITY, Vec4::max) - low;
    let axis = spread.truncate().max_position();
    if !by_area || items.len() <= 4 || spread[axis] < 1e-6 {
        let half = items.len() / 2;
        items.select_nth_unstable_by(half, |a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
        return half;
    }
    let scale = BINS as f32 / spread[axis];
    let bin_of = |item: &BuildItem| (((centre(item)[axis] - low[axis]) * scale) as usize).min(BINS - 1);
    let mut bins = [(BuildItem::NONE, 0_usize); BINS];
    for item in items.iter() {
        let (bounds, count) = &mut bins[bin_of(item)];
        *bounds = bounds.union(item);
        *count += 1;
    }
    let side_cost = |bins: &[(BuildItem, usize)]| {
        let bounds = bins.iter().map(|(bounds, _)| bounds).fold(BuildItem::NONE, BuildItem::union);
        bounds.half_area() * bins.iter().map(|(_, count)| *count as f32).sum::<f32>()
    };
    // The first and the last bin both hold an item, so neither side is ever empty.
    let costs = (1..BINS).map(|split| (side_cost(&bins[..split]) + side_cost(&bins[split..]), split));
    let split = costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1, |(_, split)| split);
    let mut second = 0;
    for at in 0..items.len() {
        if bin_of(&items[at]) < split {
            items.swap(at, second);
            second += 1;
        }
    }
    second
}
