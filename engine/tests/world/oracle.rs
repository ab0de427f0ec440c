//! Random CSG scenes, and what is solid in them. It works from the statements' numbers and uses none of the engine.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use glam::{DMat3, DVec3, dvec3};

use crate::{inputs::pick, point_within};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// Upright boxes on a coarse grid: most faces are coplanar, touching, nested or repeated.
    GridBoxes,
    /// Every primitive on that grid, at quarter and eighth turns.
    Grid,
    Free,
}

pub const LAYOUTS: [Layout; 3] = [Layout::GridBoxes, Layout::Grid, Layout::Free];

/// The middle of every scene. Eight chunks meet here.
pub const MIDDLE: DVec3 = DVec3::splat(-12.0);

/// The points `p` with `normal . p <= offset`.
type HalfSpace = (DVec3, f64);

#[derive(Clone)]
pub struct Solid {
    pub op: &'static str,
    statement: String,
    half_spaces: Vec<HalfSpace>,
}

pub struct Scene(pub Vec<Solid>);

impl Solid {
    pub fn random(random: &mut Rng, layout: Layout) -> Self {
        Self::random_near(random, layout, MIDDLE)
    }

    /// An upright box.
    pub fn block(op: &'static str, centre: DVec3, size: DVec3) -> Self {
        let side = |normal: DVec3| (normal, normal.dot(centre) + normal.abs().dot(size) / 2.0);
        let statement = format!("box {} {} {} {} {} {}", centre.x, centre.y, centre.z, size.x, size.z, size.y);
        Self { op, statement, half_spaces: DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(side).collect() }
    }

    pub fn random_near(random: &mut Rng, layout: Layout, middle: DVec3) -> Self {
        let is_free = layout == Layout::Free;
        let snapped = |point: DVec3| if is_free { point } else { point.round() };
        let size = snapped(point_within(random, 1.4) + 2.0) * 2.0;
        let (mut origin, DVec3 { x: w, y: d, z: h }) = (middle + snapped(point_within(random, 2.4)), size);
        let [yaw, pitch, roll] = [(); 3].map(|()| match layout {
            Layout::GridBoxes => 0.0,
            Layout::Grid => pick(random, &[0.0, 0.0, 0.0, 0.0, 90.0, 180.0, -90.0, 45.0]),
            Layout::Free => random.f64() * 360.0,
        });
        let (at, sides) = (format!("{} {} {}", origin.x, origin.y, origin.z), pick(random, &[3, 4, 6, 8, 12]));
        let (statement, local) = match if layout == Layout::GridBoxes { 0 } else { random.u8(..6) } {
            0 | 1 => {
                let pair = |axis: usize| [1.0, -1.0].map(|sign| (DVec3::AXES[axis] * sign, size[axis] / 2.0));
                (format!("box {at} {w} {h} {d}"), (0..3).flat_map(pair).collect())
            }
            2 => {
                let (top, bottom) = (pick(random, &[0.0, w / 2.0, d / 2.0]), d / 2.0);
                let ends = [(DVec3::Z, 0.0), (DVec3::NEG_Z, h)];
                (
                    format!("cyl {at} {top} {bottom} {h} {sides}"),
                    band(sides, (top, 0.0), (bottom, -h)).chain(ends).collect(),
                )
            }
            3 => {
                let ring = |step: u32| (PI * f64::from(step) / f64::from(sides)).sin_cos();
                let scaled = |(radius, z): (f64, f64)| (radius * w / 2.0, z * w / 2.0);
                let bands = (0..sides).flat_map(|step| band(sides, scaled(ring(step)), scaled(ring(step + 1))));
                (format!("sph {at} {} {sides}", w / 2.0), bands.collect())
            }
            4 => {
                let slopes = [h, -h].map(|h| [(dvec3(h, 0.0, w / 2.0), 0.0), (dvec3(0.0, h, d / 2.0), 0.0)]);
                (format!("pyr {at} {w} {d} {h}"), [slopes.concat(), vec![(DVec3::NEG_Z, h)]].concat())
            }
            _ => {
                let corner = [DVec3::ZERO, DVec3::X * w, DVec3::Y * d, DVec3::Z * h].map(|point| point - size / 2.0);
                let more: Vec<_> = (0..random.u8(..6)).map(|_| snapped(point_within(random, 2.4))).collect();
                let points: Vec<DVec3> = corner.into_iter().chain(more).map(|point| origin + point).collect();
                let numbers: String = points.iter().map(|p| format!(" {} {} {}", p.x, p.y, p.z)).collect();
                let extreme = |choose: fn(DVec3, DVec3) -> DVec3| points.iter().copied().reduce(choose).unwrap();
                origin = (extreme(DVec3::min) + extreme(DVec3::max)) / 2.0;
                (format!("hull{numbers}"), supporting_planes(&Vec::from_iter(points.iter().map(|p| p - origin))))
            }
        };
        let rotation = DMat3::from_rotation_z(-yaw.to_radians())
            * DMat3::from_rotation_x(-pitch.to_radians())
            * DMat3::from_rotation_y(roll.to_radians());
        let placed = |(normal, offset): HalfSpace| {
            let turned = rotation * normal.normalize();
            (turned, offset / normal.length() + turned.dot(origin))
        };
        Self {
            op: pick(random, &["add", "add", "add", "add", "sub", "sub", "sub", "sub", "intersect"]),
            statement: format!("{statement} rot={yaw} pitch={pitch} roll={roll}"),
            half_spaces: local.into_iter().map(placed).collect(),
        }
    }

    pub fn line(&self) -> String {
        format!("{} {}", self.op, self.statement)
    }

    fn holds(&self, point: DVec3) -> bool {
        self.half_spaces.iter().all(|(normal, offset)| normal.dot(point) <= *offset)
    }

    /// Where a line enters and leaves it.
    fn span(&self, origin: DVec3, direction: DVec3) -> Option<[f64; 2]> {
        let mut span = [f64::NEG_INFINITY, f64::INFINITY];
        for (normal, offset) in &self.half_spaces {
            let along = (offset - normal.dot(origin)) / normal.dot(direction);
            span =
                if normal.dot(direction) < 0.0 { [span[0].max(along), span[1]] } else { [span[0], span[1].min(along)] };
        }
        (span[0] < span[1]).then_some(span)
    }
}

/// The sides between an upper and a lower ring, each given as its radius and height.
fn band(sides: u32, upper: (f64, f64), lower: (f64, f64)) -> impl Iterator<Item = HalfSpace> {
    let to_apothem = (PI / f64::from(sides)).cos();
    let (out, up) = (upper.1 - lower.1, (lower.0 - upper.0) * to_apothem);
    (0..sides).map(move |side| {
        let (sin, cos) = (TAU * (f64::from(side) + 0.5) / f64::from(sides)).sin_cos();
        (dvec3(out * cos, out * sin, up), out * upper.0 * to_apothem + up * upper.1)
    })
}

/// Every plane through three of the points that has none in front of it.
fn supporting_planes(points: &[DVec3]) -> Vec<HalfSpace> {
    let triples = points.iter().flat_map(|a| points.iter().flat_map(move |b| points.iter().map(move |c| (a, b, c))));
    let planes = triples.map(|(a, b, c)| ((b - a).cross(c - a), *a)).filter(|(normal, _)| normal.length() > 1e-6);
    let supports = |(normal, on): &(DVec3, DVec3)| points.iter().all(|point| normal.dot(point - on) < 1e-9);
    planes.filter(supports).map(|(normal, on)| (normal, normal.dot(on))).collect()
}

/// A place where a ray crosses some primitive's surface, with a point on either side.
pub struct Crossing {
    pub along: f64,
    pub before: DVec3,
    pub after: DVec3,
}

impl Scene {
    pub fn random(random: &mut Rng, layout: Layout) -> Self {
        let mut solids = vec![Solid { op: "add", ..Solid::random(random, layout) }];
        for _ in 0..pick(random, &[2, 4, 6, 9, 24]) {
            let (new, repeated) = (Solid::random(random, layout), &solids[random.usize(..solids.len())]);
            solids.push(if random.u8(..6) == 0 { Solid { op: new.op, ..repeated.clone() } } else { new });
        }
        Self(solids)
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|solid| solid.line() + "\n").collect()
    }

    pub fn added(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.0.len()).filter(|line| self.0[*line].op == "add")
    }

    /// Runs the statements in order on one point.
    pub fn is_solid(&self, point: DVec3) -> bool {
        self.0.iter().fold(false, |is_solid, solid| match solid.op {
            "add" => is_solid || solid.holds(point),
            "sub" => is_solid && !solid.holds(point),
            _ => is_solid && solid.holds(point),
        })
    }

    /// The first line, from an added brush on, that keeps the point out of what is left of that brush.
    pub fn excluder(&self, added: usize, point: DVec3) -> Option<usize> {
        (added..self.0.len()).find(|line| match self.0[*line].op {
            "add" => *line == added && !self.0[added].holds(point),
            op => self.0[*line].holds(point) == (op == "sub"),
        })
    }

    /// In order. `None` where the ray passes so near an edge that rounding may decide what it meets.
    pub fn crossings(&self, origin: DVec3, direction: DVec3) -> Option<Vec<Crossing>> {
        let mut all: Vec<f64> = self.0.iter().filter_map(|solid| solid.span(origin, direction)).flatten().collect();
        all.retain(|along| *along > 0.0);
        all.sort_by(f64::total_cmp);
        all.dedup_by(|a, b| *a - *b < 1e-9);
        let at = |along: f64| origin + direction * along;
        let crossing = |along: &f64| Crossing { along: *along, before: at(along - 1e-3), after: at(along + 1e-3) };
        let is_clear =
            all.windows(2).all(|pair| pair[1] - pair[0] > 5e-3) && all.first().is_none_or(|first| *first > 5e-3);
        is_clear.then(|| all.iter().map(crossing).collect())
    }
}
