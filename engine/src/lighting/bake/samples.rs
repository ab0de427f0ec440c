//! Where each texel of a chart takes its sample, so that none is black for lying in a solid and none carries light
//! through a wall.

use glam::{DVec2, IVec2, Vec2, Vec3};

use super::surface::ChartSurface;
use crate::lighting::{
    rays::{LightRay, Link, Occluders, Primitive},
    scene::LightScene,
};

/// A sample's neighbours. Those that are opposite have places that add up to 7.
pub const NEIGHBOURS: [IVec2; 8] = [
    IVec2::new(-1, -1),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
    IVec2::new(-1, 0),
    IVec2::new(1, 0),
    IVec2::new(-1, 1),
    IVec2::new(0, 1),
    IVec2::new(1, 1),
];
/// What hangs or lies this near to a surface hides it, as a banner or a rug does.
const COVER_HEIGHT: f32 = 0.25;
const DIAGONALS: [Vec2; 4] = [Vec2::new(1.0, 1.0), Vec2::new(-1.0, -1.0), Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SampleState {
    Open,
    /// Under a rug, or inside a shut door. It is lit, but next to the open it takes the light there.
    Covered,
    /// Just under terrain, or just inside a prop. It takes the light on the other side of that.
    Behind,
    InSolid,
    /// It colours no part of the chart that shows.
    Unused,
}

#[derive(Clone, Copy)]
pub struct TexelSample {
    pub point: Vec3,
    pub normal: Vec3,
    pub state: SampleState,
    /// Something meets the surface within a texel of it.
    pub is_at_wall: bool,
    /// Something is near enough to darken it.
    pub is_near_wall: bool,
    /// It and all its neighbours lie under another heightmap. Hardly anyone sees it, so it gets direct light alone.
    pub is_underground: bool,
    /// A bit for each neighbour that it cannot see.
    blocked: u8,
    /// A bit for each neighbour whose light is the most that it may show.
    pub limits: u8,
}

impl TexelSample {
    #[inline]
    pub fn is_lit(&self) -> bool {
        matches!(self.state, SampleState::Open | SampleState::Covered | SampleState::Behind)
    }
}

pub struct Samples {
    pub size: IVec2,
    /// Row by row.
    pub all: Vec<TexelSample>,
    has_walls: bool,
}

impl Samples {
    pub fn new(scene: &LightScene, surface: &ChartSurface, ignored: &[u32], darkens_corners: bool) -> Self {
        let size = surface.grid.size().as_ivec2();
        let sample = |at: i32| {
            let place = IVec2::new(at % size.x, at / size.x).as_vec2();
            TexelSample {
                point: surface.point(place),
                normal: surface.normal(place),
                state: if surface.is_used(place) { SampleState::Open } else { SampleState::Unused },
                is_at_wall: false,
                is_near_wall: false,
                is_underground: false,
                blocked: 0,
                limits: 0,
            }
        };
        let mut samples = Self { size, all: (0..size.element_product()).map(sample).collect(), has_walls: false };
        let corner_reach = if darkens_corners { scene.settings.occlusion_reach() } else { 0.0 };
        if surface.plane.is_none() {
            samples.find_underground(&scene.occluders, ignored);
        }
        samples.find_walls(&scene.occluders, surface, ignored, corner_reach);
        samples.leave_solids(&scene.occluders, surface, ignored);
        if samples.has_walls {
            if surface.plane.is_none() {
                samples.enter_corners(&scene.occluders, surface, ignored);
            }
            samples.link(&scene.occluders, ignored);
            samples.find_limits();
        }
        samples
    }

    #[inline]
    pub fn place(&self, at: usize) -> IVec2 {
        IVec2::new(at as i32 % self.size.x, at as i32 / self.size.x)
    }

    #[inline]
    pub fn index(&self, place: IVec2) -> Option<usize> {
        let is_within = (place.x as u32) < self.size.x as u32 && (place.y as u32) < self.size.y as u32;
        is_within.then(|| (place.y * self.size.x + place.x) as usize)
    }

    /// Each with its place in [`NEIGHBOURS`].
    #[inline]
    pub fn neighbours(&self, at: usize) -> impl Iterator<Item = (usize, usize)> {
        let place = self.place(at);
        (0..NEIGHBOURS.len()).filter_map(move |side| Some((side, self.index(place + NEIGHBOURS[side])?)))
    }

    /// The neighbours that are lit and that it can see.
    fn linked(&self, at: usize) -> impl Iterator<Item = usize> {
        let blocked = self.all[at].blocked;
        self.neighbours(at)
            .filter(move |(side, other)| blocked & 1 << side == 0 && self.all[*other].is_lit())
            .map(|(_, other)| other)
    }

    pub fn corners(&self) -> (Vec3, Vec3) {
        let points = self.all.iter().map(|sample| sample.point);
        (points.clone().fold(Vec3::INFINITY, Vec3::min), points.fold(Vec3::NEG_INFINITY, Vec3::max))
    }

    /// Authors lay heightmaps through each other to mix textures, so most of each may be buried.
    fn find_underground(&mut self, occluders: &Occluders, ignored: &[u32]) {
        let (low, high) = self.corners();
        let covers = occluders.terrains_across(low, high, ignored);
        let is_under = |sample: &TexelSample| {
            let point = sample.point.as_dvec3();
            covers.iter().any(|cover| cover.height_at(point.truncate()).is_some_and(|top| top > point.z))
        };
        let under = Vec::from_iter(self.all.iter().map(is_under));
        for at in (0..under.len()).filter(|at| under[*at]) {
            let is_enclosed = self.neighbours(at).all(|(_, other)| under[other]);
            self.all[at].is_underground = is_enclosed;
        }
    }

    /// Marks the samples that need more than the least work.
    fn find_walls(&mut self, occluders: &Occluders, surface: &ChartSurface, ignored: &[u32], corner_reach: f32) {
        if self.all.iter().all(|sample| sample.is_underground) {
            return;
        }
        let wall_reach = 1.05 * surface.spacing();
        let reach = wall_reach.max(corner_reach).max(COVER_HEIGHT);
        let (low, high) = self.corners();
        occluders.primitives_in(low - reach, high + reach, ignored, &mut |primitive: &Primitive| {
            let mut meets_surface = true;
            if let Some(plane) = surface.plane {
                let (nearest, farthest) = primitive.extent_along(plane.normal.as_vec3());
                let offset = plane.offset as f32;
                if farthest < offset - 2e-3 || nearest > offset + corner_reach.max(COVER_HEIGHT) {
                    return;
                }
                meets_surface = nearest <= offset + COVER_HEIGHT;
            }
            let (min, max) = primitive.corners();
            let centre = surface.grid.coordinate(((min + max) / 2.0).as_dvec3());
            let half = DVec2::from(surface.grid.axes.map(|axis| axis.reach(((max - min) / 2.0 + reach).as_dvec3())));
            let first = (centre - half).ceil().as_ivec2().max(IVec2::ZERO);
            let last = (centre + half).floor().as_ivec2().min(self.size - 1);
            for y in first.y..=last.y {
                for x in first.x..=last.x {
                    let sample = &mut self.all[(y * self.size.x + x) as usize];
                    if sample.is_underground {
                        continue;
                    }
                    let gap = (min - sample.point).max(sample.point - max);
                    // Terrain may climb steeply from one sample to the next.
                    let gap =
                        if surface.plane.is_some() { gap } else { gap * Vec3::new(1.0, 1.0, sample.normal.z / 2.0) };
                    sample.is_near_wall |= gap.max_element() < corner_reach;
                    sample.is_at_wall |= meets_surface && gap.max_element() <= wall_reach;
                    self.has_walls |= sample.is_at_wall;
                }
            }
        });
    }

    /// Moves samples that lie beyond a wall or just inside one, and marks those that stay in a solid.
    fn leave_solids(&mut self, occluders: &Occluders, surface: &ChartSurface, ignored: &[u32]) {
        let nudge = 0.04 / surface.spacing();
        for at in 0..self.all.len() {
            let sample = self.all[at];
            if !sample.is_at_wall || sample.state == SampleState::Unused {
                continue;
            }
            let mut place = self.place(at).as_vec2();
            // Beyond the edge is where the next face takes its samples, so one stays there if it can.
            if let Some(inside) = surface.moved_inside(place)
                && occluders.link(surface.point(inside), sample.point, ignored) != Link::Clear
            {
                place = inside;
            }
            let nudged = DIAGONALS
                .iter()
                .map(|diagonal| place + diagonal * nudge)
                .filter(|place| surface.moved_inside(*place).is_none());
            self.settle(at, [place].into_iter().chain(nudged), occluders, surface, ignored);
        }
        // Deep inside a brush no face is near. A sample there is black, and must not pass for one in the open.
        let in_solid = Vec::from_iter((0..self.all.len()).filter(|at| self.all[*at].state == SampleState::InSolid));
        for at in in_solid {
            for side in NEIGHBOURS {
                if let Some(other) = self.index(self.place(at) + side)
                    && !self.all[other].is_at_wall
                    && self.all[other].state == SampleState::Open
                    && occluders.is_in_solid(self.all[other].point, surface.down(), ignored)
                {
                    self.all[other].state = SampleState::Unused;
                }
            }
        }
        // A strip of the chart may show between texels that are all in solids.
        for at in 0..self.all.len() {
            if self.all[at].state == SampleState::InSolid && self.linked(at).next().is_none() {
                let place = self.place(at).as_vec2();
                let aside =
                    [0.25, 0.5].into_iter().flat_map(|share| DIAGONALS.map(|diagonal| place + diagonal * share));
                self.settle(
                    at,
                    aside.map(|place| surface.moved_inside(place).unwrap_or(place)),
                    occluders,
                    surface,
                    ignored,
                );
            }
        }
    }

    /// Terrain is not cut along walls as faces are, so a room's corner may reach between two samples and hold none.
    /// One of the two is then moved into it.
    fn enter_corners(&mut self, occluders: &Occluders, surface: &ChartSurface, ignored: &[u32]) {
        const STEPS: u8 = 16;
        let mut moves = Vec::new();
        for (at, side) in (0..self.all.len()).flat_map(|at| [(at, IVec2::X), (at, IVec2::Y)]) {
            let Some(other) = self.index(self.place(at) + side) else { continue };
            let ends = [self.all[at], self.all[other]];
            if !ends.iter().all(|end| end.is_at_wall && end.state != SampleState::Unused)
                || occluders.link(ends[0].point, ends[1].point, ignored) == Link::Clear
            {
                continue;
            }
            let is_hidden = |point: &Vec3| {
                ends.iter().all(|end| occluders.link(*point, end.point, ignored) == Link::Blocked)
                    && !occluders.is_in_solid(*point, surface.down(), ignored)
                    && !occluders.is_in_door(*point, surface.down())
            };
            let share = |step: u8| f32::from(step) / f32::from(STEPS);
            let mut between =
                (1..STEPS).map(|step| surface.point(self.place(at).as_vec2() + side.as_vec2() * share(step)));
            let moved = if ends[1].state == SampleState::InSolid { other } else { at };
            moves.extend(between.find(is_hidden).map(|point| (moved, point)));
        }
        for (at, point) in moves {
            self.all[at].point = point;
            self.all[at].state = SampleState::Open;
            for side in NEIGHBOURS {
                if let Some(other) = self.index(self.place(at) + side) {
                    self.all[other].is_at_wall = true;
                }
            }
        }
    }

    /// Puts a sample at the first of some places that is not in a solid.
    fn settle(
        &mut self,
        at: usize,
        places: impl Iterator<Item = Vec2>,
        occluders: &Occluders,
        surface: &ChartSurface,
        ignored: &[u32],
    ) {
        let sample = &mut self.all[at];
        let down = surface.down();
        let open = places.map(|place| surface.point(place)).find(|point| !occluders.is_in_solid(*point, down, ignored));
        let is_covered =
            |point| occluders.clearance(&LightRay::new(point, -down), COVER_HEIGHT, ignored) < COVER_HEIGHT;
        sample.point = open.unwrap_or(sample.point);
        sample.state = match open {
            None => SampleState::InSolid,
            Some(point) if occluders.is_in_door(point, down) || is_covered(point) => SampleState::Covered,
            Some(_) => SampleState::Open,
        };
    }

    fn link(&mut self, occluders: &Occluders, ignored: &[u32]) {
        for at in 0..self.all.len() {
            if !self.all[at].is_at_wall || !self.all[at].is_lit() {
                continue;
            }
            for (side, step) in NEIGHBOURS.into_iter().enumerate().skip(NEIGHBOURS.len() / 2) {
                let Some(other) = self.index(self.place(at) + step) else { continue };
                if !self.all[other].is_at_wall || !self.all[other].is_lit() {
                    continue;
                }
                let (from, to) = (self.all[at].point, self.all[other].point);
                let forward = occluders.link(from, to, ignored);
                if forward == Link::Clear {
                    continue;
                }
                for (end, side, link) in [(at, side, forward), (other, 7 - side, occluders.link(to, from, ignored))] {
                    self.all[end].blocked |= 1 << side;
                    if link == Link::FromUnderCover {
                        self.all[end].state = SampleState::Behind;
                    }
                }
            }
        }
    }

    /// A texel colours the surface as far as its neighbours. Where a wall stands between, it shows the lesser light.
    fn find_limits(&mut self) {
        for at in 0..self.all.len() {
            let sample = self.all[at];
            let is_limit = |side: usize, other: usize| {
                let is_open = self.all[other].state == SampleState::Open;
                let is_blocked = sample.blocked & 1 << side != 0;
                match sample.state {
                    SampleState::Unused => false,
                    SampleState::InSolid | SampleState::Covered => is_open,
                    SampleState::Behind => is_open && is_blocked,
                    SampleState::Open => is_open && is_blocked && !self.has_detour(at, other),
                }
            };
            if sample.state != SampleState::Open || sample.blocked != 0 {
                let mut limits = self
                    .neighbours(at)
                    .filter(|(side, other)| is_limit(*side, *other))
                    .map(|(side, _)| 1 << side)
                    .sum();
                if limits == 0 && sample.state == SampleState::InSolid {
                    limits = self
                        .neighbours(at)
                        .filter(|(_, other)| self.all[*other].is_lit())
                        .map(|(side, _)| 1 << side)
                        .sum();
                }
                self.all[at].limits = limits;
            }
        }
    }

    /// Whether a few steps lead round what stands between two neighbours. They are then in one room.
    fn has_detour(&self, from: usize, to: usize) -> bool {
        self.linked(from)
            .any(|first| self.linked(first).any(|second| second == to || self.linked(second).any(|third| third == to)))
    }

    /// A number for each lit sample, which is the same for all that are joined by steps over the open surface.
    pub fn rooms(&self) -> Vec<u32> {
        if self.all.iter().all(|sample| sample.blocked == 0 && sample.state != SampleState::InSolid) {
            return vec![0; self.all.len()];
        }
        let mut rooms = vec![u32::MAX; self.all.len()];
        let mut open = Vec::new();
        for first in 0..self.all.len() {
            if rooms[first] == u32::MAX && self.all[first].is_lit() {
                rooms[first] = first as u32;
                open.push(first);
            }
            while let Some(at) = open.pop() {
                for other in self.linked(at) {
                    if std::mem::replace(&mut rooms[other], first as u32) == u32::MAX {
                        open.push(other);
                    }
                }
            }
        }
        rooms
    }
}
