//! Trees, undergrowth and rocks.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3, vec3};

use crate::models::{
    design::{ModelDesign, design},
    mesh::{Mesh, Point, Smoothing, placed_at},
    surface::Paint::{self, Baked, Tiled},
};
use crate::paint::{Texel, palette::WOOD};

pub const ALL: &[ModelDesign] = &[
    design("pine", 0, |mesh| pine(mesh, 13.0, 8, 1.0)),
    design("pine_tall", 0, |mesh| pine(mesh, 19.0, 11, 1.0)),
    design("grove", 0, grove),
    design("birch", 0, birch),
    design("dead_tree", 0, dead_tree),
    design("bush", 0, bush),
    design("fern", 0, fern),
    design("grass", 0, |mesh| tuft(mesh, "Plants/grass", 1.0)),
    design("flowers", 0, |mesh| tuft(mesh, "Plants/flowers", 1.0)),
    design("reeds", 0, |mesh| tuft(mesh, "Plants/reeds", 2.4)),
    design("verge", 0, verge),
    design("boulder", 0, |mesh| rock(mesh, [0.0; 3], [4.0, 2.6, 3.4], 3)),
    design("rocks", 0, rocks),
    design("crag", 0, crag),
    design("log", 64, log),
    design("stump", 64, stump),
];

const BARK: Paint = Tiled("Base/bark", 2.5);
const HEARTWOOD: Paint = Baked(|spot| {
    let rings = (spot.uv - 0.5).length() * 60.0 + 2.0 * spot.at.noise(5);
    Texel::new(WOOD, 0.68 + 0.1 * rings.sin() - 0.3 * spot.at.cracks(5), 0.0)
});

fn signed(random: &mut Rng) -> f32 {
    2.0 * random.f32() - 1.0
}

fn outward(angle: f32) -> Vec3 {
    Quat::from_rotation_y(angle) * Vec3::Z
}

/// A dark cone, hung with whorls of boughs. Its trunk runs `sunk` below the ground, so that it can stand on a slope.
fn pine(mesh: &mut Mesh, height: f32, whorls: u8, sunk: f32) -> &mut Mesh {
    let mut random = Rng::with_seed(whorls.into());
    let lowest = 0.26 * height;
    mesh.paint(BARK).sweep(
        &[[0.0, -sunk, 0.0, 1.4, 1.4], [0.0, 0.9, 0.0, 0.95, 0.95], [0.0, 0.6 * height, 0.0, 0.5, 0.5]],
        6,
        Smoothing::Smooth,
    );
    mesh.paint(Tiled("Base/needles", 3.0)).sweep(
        &[[0.0, height - 0.6, 0.0, 0.0, 0.0], [0.0, lowest + 0.9, 0.0, 2.5, 2.5], [0.0, lowest + 0.6, 0.0, 0.0, 0.0]],
        6,
        Smoothing::Smooth,
    );
    let leader = [Vec3::Y * (height - 1.4), Vec3::Y * (height + 0.7)];
    mesh.paint(Tiled("Plants/bough", 1.0)).around(Vec3::Y, 3, |mesh| mesh.card(&leader, Vec3::X * 0.55, |_| Vec3::Y));
    for whorl in 0..whorls {
        let share = f32::from(whorl) / f32::from(whorls - 1);
        let root = Vec3::Y * (lowest + 1.3 + (height - lowest - 1.8) * share.powf(0.92));
        let count = 7 - (3.0 * share) as u8;
        for bough in 0..count {
            let out =
                outward(TAU * (f32::from(bough) + 0.25 * signed(&mut random)) / f32::from(count) + f32::from(whorl));
            let reach = (3.8 - 2.8 * share) * (1.0 + 0.14 * signed(&mut random));
            let tip = root + out * reach - Vec3::Y * (0.35 * reach + 1.0 + 0.3 * signed(&mut random));
            let across = (out.cross(Vec3::Y) + Vec3::Y * 0.3 * signed(&mut random)) * (0.42 * reach + 0.25);
            mesh.card(&[root, tip], across, |point| point.with_y(0.0) + Vec3::Y * 1.6);
        }
    }
    mesh
}

/// Places that are evenly strewn over a disc, with sizes from 0.75 to 1.25.
fn scattered(count: u8, radius: f32, seed: u8) -> impl Iterator<Item = Affine3A> {
    let mut random = Rng::with_seed(seed.into());
    (0..count).map(move |index| {
        let place = outward(2.4 * f32::from(index) + f32::from(seed))
            * radius
            * ((f32::from(index) + random.f32()) / f32::from(count)).sqrt();
        placed_at(place.into(), TAU * random.f32(), 1.0 + 0.25 * signed(&mut random))
    })
}

/// It is meant to be seen from afar, so its trees have few boughs.
fn grove(mesh: &mut Mesh) -> &mut Mesh {
    mesh.copies(scattered(5, 9.0, 2), |mesh| pine(mesh, 15.0, 5, 7.0))
}

/// A trunk that forks into limbs, and where they end.
fn boughs(mesh: &mut Mesh, height: f32, seed: u64) -> Vec<Vec3> {
    let mut random = Rng::with_seed(seed);
    let top = vec3(0.3, height, 0.0);
    let trunk = [
        (0.0, -1.0, 1.2),
        (0.0, 0.6, 0.75),
        (0.25, 0.35 * height, 0.6),
        (-0.15, 0.65 * height, 0.36),
        (top.x, height, 0.03),
    ];
    mesh.sweep(&trunk.map(|(x, y, width)| [x, y, 0.0, width, width]), 6, Smoothing::Smooth);
    let limbs = (0..8u8).map(|limb| {
        let share = f32::from(limb) / 8.0;
        let out = outward(2.4 * f32::from(limb) + 0.4 * signed(&mut random));
        let root = Vec3::Y * height * (0.34 + 0.45 * share);
        let reach = 2.6 - 1.5 * share;
        let bend = root + (out * 0.6 + Vec3::Y * 0.3) * reach;
        let tip = root + (out + Vec3::Y * 0.9) * reach;
        mesh.horn(&[root.into(), bend.into(), tip.into()], 0.32 - 0.16 * share);
        mesh.horn(&[bend.into(), (bend + (out * 0.4 + out.cross(Vec3::Y) * 0.5 + Vec3::Y * 0.2) * reach).into()], 0.13);
        tip
    });
    limbs.chain([top]).collect()
}

fn dead_tree(mesh: &mut Mesh) -> &mut Mesh {
    boughs(mesh.paint(BARK), 9.0, 5);
    mesh
}

/// Crossed cards about a point, lit as part of a ball about `heart`.
fn clump(mesh: &mut Mesh, middle: Vec3, radius: f32, heart: Vec3, random: &mut Rng) {
    let turn = Quat::from_scaled_axis(vec3(0.7 * signed(random), 3.0 * signed(random), 0.7 * signed(random)));
    for (up, across) in [(Vec3::Y, Vec3::X), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
        let up = turn * up * radius;
        mesh.card(&[middle - up, middle + up], turn * across * radius, |point| {
            (point - heart).normalize_or_zero() + Vec3::Y * 0.8
        });
    }
}

fn birch(mesh: &mut Mesh) -> &mut Mesh {
    let tips = boughs(mesh.paint(Tiled("Plants/birch_bark", 2.5)), 9.5, 3);
    let mut random = Rng::with_seed(4);
    let heart = Vec3::Y * 6.5;
    mesh.paint(Tiled("Plants/leaves_gold", 1.0));
    for middle in tips.into_iter().flat_map(|tip| [tip, tip.lerp(heart, 0.35) - Vec3::Y * 0.8]) {
        clump(mesh, middle, 1.7, heart, &mut random);
    }
    mesh
}

fn bush(mesh: &mut Mesh) -> &mut Mesh {
    let mut random = Rng::with_seed(6);
    mesh.paint(Tiled("Plants/leaves", 1.0));
    for middle in (0..5u8).map(|at| outward(1.26 * f32::from(at)) * 0.7 + Vec3::Y * 0.6).chain([Vec3::Y * 1.25]) {
        clump(mesh, middle, 0.95, Vec3::ZERO, &mut random);
    }
    mesh
}

fn fern(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(Tiled("Plants/fern", 1.0));
    for frond in 0..8u8 {
        let out = outward(2.4 * f32::from(frond));
        let rise = 0.55 + 0.09 * f32::from(frond);
        let spine = [Vec3::ZERO, out * 0.5 + Vec3::Y * rise * 0.8, out * (1.9 - 0.8 * rise) + Vec3::Y * rise];
        mesh.card(&spine, out.cross(Vec3::Y) * 0.42, |point| point.with_y(2.0));
    }
    mesh
}

fn tuft<'a>(mesh: &'a mut Mesh, texture: &'static str, height: f32) -> &'a mut Mesh {
    mesh.paint(Tiled(texture, 1.0)).around(Vec3::Y, 3, |mesh| {
        mesh.card(&[vec3(0.0, -0.15, 0.1), vec3(0.0, height, 0.35)], Vec3::X * 0.75, |_| Vec3::Y)
    })
}

fn verge(mesh: &mut Mesh) -> &mut Mesh {
    mesh.copies(scattered(14, 5.0, 1), |mesh| tuft(mesh, "Plants/grass", 1.0));
    mesh.copies(scattered(5, 4.5, 3), |mesh| tuft(mesh, "Plants/flowers", 1.0)).copies(scattered(2, 4.0, 5), fern)
}

fn rock(mesh: &mut Mesh, foot: Point, size: Point, seed: u64) -> &mut Mesh {
    let mut random = Rng::with_seed(seed);
    let size = Vec3::from(size);
    let rings =
        [(-0.5 / size.y, 0.8), (0.25, 1.0), (0.7, 0.82), (0.96, 0.42), (1.0, 0.0)].map(|(rise, girth): (f32, f32)| {
            let corner = |side: u8| {
                let out = outward(TAU * (f32::from(side) + 0.25 * signed(&mut random)) / 7.0)
                    * (0.46 + 0.07 * signed(&mut random));
                Vec3::from(foot) + (out * girth).with_y(rise + 0.09 * girth * signed(&mut random)) * size
            };
            (0..7).map(corner).collect()
        });
    mesh.paint(Tiled("Highland/cliff", 5.0)).loft(&rings, Smoothing::Flat, true)
}

fn rocks(mesh: &mut Mesh) -> &mut Mesh {
    rock(mesh, [-0.5, 0.0, -0.4], [1.7, 0.8, 1.4], 1);
    rock(mesh, [0.9, 0.0, 0.2], [1.1, 0.5, 1.0], 2);
    rock(mesh, [-0.2, 0.0, 1.0], [0.8, 0.35, 0.7], 4)
}

fn crag(mesh: &mut Mesh) -> &mut Mesh {
    rock(mesh, [-0.4, 0.0, -0.3], [4.4, 10.0, 4.0], 7);
    rock(mesh, [1.4, 0.0, 0.5], [3.2, 6.0, 3.2], 8);
    rock(mesh, [-1.3, 0.0, 1.2], [3.2, 3.0, 2.6], 9)
}

fn log(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(BARK)
        .lathe([-2.95, 0.5, 0.0], Vec3::X, 8, &[[0.0, 1.25], [3.0, 1.1], [5.9, 1.05]])
        .horn(&[[0.8, 0.8, 0.1], [1.4, 1.6, 0.4]], 0.35);
    mesh.paint(HEARTWOOD).both_sides(|mesh| mesh.rod([2.9, 0.5, 0.0], [3.0, 0.5, 0.0], 0.98))
}

fn stump(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(BARK).lathe([0.0; 3], Vec3::Y, 8, &[[-0.5, 1.7], [0.3, 1.2], [1.05, 1.1]]);
    mesh.around(Vec3::Y, 5, |mesh| mesh.horn(&[[0.0, 0.45, 0.35], [0.0, 0.05, 0.75], [0.1, -0.2, 1.2]], 0.45));
    mesh.paint(HEARTWOOD).rod([0.0, 1.0, 0.0], [0.0, 1.1, 0.0], 1.0)
}
