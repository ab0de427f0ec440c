//! The machines of the foundry and of the spire.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Affine3A, Quat, Vec3, vec3};

use crate::{
    models::{
        design::{ModelDesign, design},
        mesh::{Mesh, Smoothing, placed_at},
        paints::*,
        skeleton::{Bone, KeyedClip, Keyframe, Skeleton},
        surface::Paint::{self, Baked, BakedUnlit, Tiled, TiledUnlit},
    },
    paint::{Texel, palette::*},
    textures::ironwork,
};

pub const ALL: &[ModelDesign] = &[
    design("anvil", 64, anvil),
    design("cage_lamp", 64, cage_lamp),
    design("chain", 64, chain),
    design("console", 128, console),
    design("crucible", 0, crucible),
    design("crystal", 128, crystal),
    design("dish", 128, dish),
    design("drum", 128, drum),
    design("pipe", 0, |mesh| {
        flange(
            flange(mesh.paint(PIPING).rod([-4.0, 0.0, 0.0], [4.0, 0.0, 0.0], 1.0), [-3.85, 0.0, 0.0], Vec3::X),
            [3.85, 0.0, 0.0],
            Vec3::X,
        )
    }),
    design("pipe_bend", 0, pipe_bend),
    design("pod", 128, pod),
    design("pylon", 128, pylon),
    design("shed", 0, shed),
    design("valve", 64, valve),
];

pub struct SpinningDesign {
    pub design: ModelDesign,
    /// For each bone, the axis that it spins about. Its length is the number of turns in one loop.
    pub turns: &'static [Vec3],
}

pub const SPINNING: &[SpinningDesign] = &[
    SpinningDesign { design: design("gear", 0, gear), turns: &[Vec3::Z] },
    SpinningDesign {
        design: design("beacon", 128, beacon),
        turns: &[Vec3::Y, vec3(2.0, 0.0, 0.0), vec3(0.0, 0.0, -3.0), vec3(0.0, -3.0, 0.0)],
    },
];

pub fn spin(turns: &[Vec3]) -> Skeleton {
    const KEYS: u8 = 48;
    let bones = (0..turns.len()).map(|bone| Bone {
        name: format!("Wheel{bone}"),
        parent: (bone > 0).then_some(0),
        position: Vec3::ZERO,
    });
    let key = |key: u8| {
        let rotation = |turn: &Vec3| Quat::from_scaled_axis(turn * TAU * f32::from(key) / f32::from(KEYS));
        Keyframe { root_offset: Vec3::ZERO, rotations: turns.iter().map(rotation).collect() }
    };
    Skeleton {
        bones: bones.collect(),
        clips: vec![KeyedClip { name: "Spin", seconds: 12.0, keys: (0..=KEYS).map(key).collect() }],
    }
}

const PIPING: Paint = Tiled("Foundry/rust", 3.0);
const PLATING: Paint = Tiled("Foundry/plates", 4.0);

fn flange(mesh: &mut Mesh, middle: [f32; 3], axis: Vec3) -> &mut Mesh {
    mesh.paint(PLATING).lathe(middle, axis, 8, &[[-0.15, 1.3], [0.15, 1.3]])
}

fn pipe_bend(mesh: &mut Mesh) -> &mut Mesh {
    let path = [(0.0, 2.0), (0.0, 1.0), (-0.3, 0.3), (-1.0, 0.0), (-2.0, 0.0)];
    mesh.paint(PIPING).sweep(&path.map(|(x, y)| [x, y, 0.0, 1.0, 1.0]), 8, Smoothing::Smooth);
    flange(flange(mesh, [-1.85, 0.0, 0.0], Vec3::X), [0.0, 1.85, 0.0], Vec3::Y)
}

fn shed(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(Tiled("Foundry/brick", 4.0))
        .slab(0.0, 10.0, &[[-4.0, -1.0], [4.0, -1.0], [4.0, 5.0], [0.0, 7.0], [-4.0, 5.0]])
        .block([3.0, 7.5, -1.5], [1.2, 4.0, 1.2]);
    mesh.paint(Tiled("Foundry/ribs", 4.0)).block([0.0, 1.8, 4.0], [3.0, 3.6, 0.2]);
    mesh.around(Vec3::Y, 2, |mesh| mesh.bar([0.0, 7.1, 0.0], [0.0, 4.8, 4.6], [10.6, 0.3], [10.6, 0.3]))
}

fn valve(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(OLD_IRON).lathe([0.0; 3], Vec3::Z, 8, &[[0.0, 0.7], [0.12, 0.7], [0.2, 0.25], [0.6, 0.2]]);
    mesh.paint(RED).hoop([0.0, 0.0, 0.5], Vec3::Z, 12, 1.4, [0.12, 0.13]);
    mesh.around(Vec3::Z, 5, |mesh| mesh.bar([0.0, 0.0, 0.5], [0.0, 0.6, 0.5], [0.1, 0.07], [0.08, 0.07]))
}

fn anvil(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(Tiled("Base/bark", 2.5)).lathe([0.0; 3], Vec3::Y, 8, &[[0.0, 1.15], [0.7, 1.0]]);
    let waist = [(0.7, 1.0, 0.7), (1.0, 0.5, 0.35), (1.3, 1.3, 0.5), (1.6, 1.5, 0.55)];
    mesh.paint(GUNMETAL).sweep(&waist.map(|(y, width, depth)| [0.0, y, 0.0, width, depth]), 4, Smoothing::Flat);
    mesh.horn(&[[0.65, 1.42, 0.0], [1.05, 1.46, 0.0], [1.45, 1.56, 0.0]], 0.32)
}

fn cage_lamp(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(OLD_IRON)
        .block([0.0, 0.0, 0.06], [0.8, 1.2, 0.12])
        .row([0.0, 0.26, 0.0], 3, |mesh| mesh.hoop([0.0, -0.26, 0.24], Vec3::Y, 8, 0.64, [0.05, 0.05]));
    mesh.sweep(
        &[(-0.55, 0.1), (-0.4, 0.55), (0.4, 0.55), (0.55, 0.1)].map(|(y, z)| [0.0, y, z, 0.06, 0.05]),
        4,
        Smoothing::Flat,
    );
    mesh.paint(EMBER).limb(&[[0.0, -0.3, 0.24, 0.5, 0.5], [0.0, 0.3, 0.24, 0.5, 0.5]])
}

fn chain(mesh: &mut Mesh) -> &mut Mesh {
    let links = (0..10u8).map(|link| {
        placed_at([0.0, -0.3 - 0.5 * f32::from(link), 0.0], FRAC_PI_2 * f32::from(link), 1.0)
            * Affine3A::from_scale(vec3(1.0, 1.7, 1.0))
    });
    mesh.paint(OLD_IRON).copies(links, |mesh| {
        mesh.lathe([0.0; 3], Vec3::Z, 6, &[[0.0, 0.18], [-0.05, 0.34], [0.05, 0.34], [0.0, 0.18]])
    });
    mesh.horn(
        &[
            [0.0, -5.0, 0.0],
            [0.0, -5.4, 0.0],
            [0.0, -5.7, -0.25],
            [0.0, -6.0, 0.0],
            [0.0, -5.85, 0.3],
            [0.0, -5.55, 0.32],
        ],
        0.18,
    )
}

fn crucible(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(PLATING).lathe(
        [0.0; 3],
        Vec3::Y,
        10,
        &[[0.0, 2.2], [1.0, 3.2], [3.5, 3.6], [3.5, 4.0], [4.0, 4.0], [4.0, 3.3], [3.5, 3.2]],
    );
    mesh.paint(PIPING).hoop([0.0, 2.2, 0.0], Vec3::Y, 10, 3.75, [0.5, 0.3]).rod([-2.2, 2.2, 0.0], [2.2, 2.2, 0.0], 0.7);
    mesh.paint(TiledUnlit("Foundry/lava", 4.0)).lathe([0.0; 3], Vec3::Y, 10, &[[3.6, 3.3], [3.75, 3.3]])
}

fn drum(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(Baked(|spot| {
        let band = spot.within([-1.0, 1.0], [0.8, 1.2]);
        let paint = 1.0 - spot.at.patches(6, 0.3);
        let warning = band * paint * stripes(spot.uv.x + spot.position.y / 5.0, 0.1);
        ironwork::iron(spot.at, 0.42, 0.0)
            .stained(RUST, 0.5, 0.7 * paint)
            .stained(SOOT, 0.2, band * paint)
            .stained(GOLD, 0.6, warning)
    }));
    let profile = [
        [0.0, 1.58],
        [0.1, 1.5],
        [0.6, 1.5],
        [0.68, 1.6],
        [0.76, 1.5],
        [1.24, 1.5],
        [1.32, 1.6],
        [1.4, 1.5],
        [1.9, 1.5],
        [2.0, 1.58],
        [1.92, 1.4],
    ];
    mesh.lathe([0.0; 3], Vec3::Y, 10, &profile)
}

fn gear(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(PIPING)
        .hoop([0.0; 3], Vec3::Z, 16, 5.1, [0.7, 0.55])
        .around(Vec3::Z, 16, |mesh| mesh.bar([0.0, 2.5, 0.0], [0.0, 3.0, 0.0], [0.62, 0.6], [0.34, 0.6]));
    mesh.paint(PLATING)
        .rod([0.0, 0.0, -0.5], [0.0, 0.0, 0.5], 1.3)
        .around(Vec3::Z, 6, |mesh| mesh.bar([0.0, 0.5, 0.0], [0.0, 2.1, 0.0], [0.55, 0.4], [0.36, 0.4]))
}

fn console(mesh: &mut Mesh) -> &mut Mesh {
    const KEYS: Paint = BakedUnlit(|spot| {
        let key = spot.at.grid(4.0, 4.0);
        Texel::lit(INDIGO, 0.2).glowing(
            if key.at.random(0) > 0.6 { FIRE } else { CYAN },
            0.5 + 0.3 * key.at.random(1),
            key.inset - 0.5,
        )
    });
    mesh.paint(DARK_SHELL).slab(0.0, 2.0, &[[-0.6, 0.0], [0.3, 0.0], [0.65, 1.1], [-0.3, 1.4], [-0.6, 1.4]]).slab(
        0.0,
        2.0,
        &[[-0.65, 1.3], [-0.3, 1.3], [-0.45, 2.4], [-0.65, 2.4]],
    );
    mesh.paint(SHELL)
        .both_sides(|mesh| mesh.slab(1.08, 0.24, &[[-0.7, 0.0], [0.45, 0.0], [0.72, 1.18], [-0.4, 2.3], [-0.7, 2.3]]));
    mesh.paint(KEYS).bar([0.0, 1.16, 0.52], [0.0, 1.37, -0.15], [1.6, 0.04], [1.6, 0.04]);
    mesh.paint(TiledUnlit("Spire/screen", 1.0)).row([0.86, 0.0, 0.0], 2, |mesh| {
        mesh.card(&[vec3(-0.43, 1.48, -0.3), vec3(-0.43, 2.32, -0.42)], Vec3::X * 0.42, |_| Vec3::Z)
    })
}

fn pylon(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(DARK_SHELL).lathe([0.0; 3], Vec3::Y, 6, &[[0.0, 1.3], [0.5, 1.3], [1.1, 0.7]]).row(
        [0.0, 1.1, 0.0],
        3,
        |mesh| mesh.hoop([0.0, 2.0, 0.0], Vec3::Y, 6, 0.7, [0.16, 0.16]),
    );
    mesh.paint(PLASMA).rod([0.0, 1.0, 0.0], [0.0, 4.8, 0.0], 0.38).paint(ICE).lathe(
        [0.0; 3],
        Vec3::Y,
        4,
        &[[4.9, 0.0], [5.3, 0.4], [6.0, 0.0]],
    );
    let fin = [(0.3, 0.55, 0.3), (1.6, 0.42, 0.2), (4.4, 0.42, 0.16), (5.1, 0.62, 0.2), (5.8, 0.5, 0.02)];
    mesh.paint(SHELL)
        .around(Vec3::Y, 3, |mesh| mesh.sweep(&fin.map(|(y, z, depth)| [0.0, y, z, 0.2, depth]), 4, Smoothing::Flat))
}

fn pod(mesh: &mut Mesh) -> &mut Mesh {
    const BREW: Paint = BakedUnlit(|spot| {
        let bubble = spot.at.cells(14, 14);
        let shadow = spot
            .mark([0.0, 2.3], [0.3, 0.75])
            .max(spot.mark([0.0, 3.15], [0.2, 0.24]))
            .max(spot.mark([0.36, 2.3], [0.09, 0.55]));
        Texel::lit(
            CYAN,
            0.62 - 0.3 * spot.uv.y + 0.08 * spot.at.streaks(9, 2) - 0.33 * shadow
                + 0.3 * f64::from(bubble.offset.length() < bubble.at.random(0) * 1.4),
        )
    });
    mesh.paint(SHELL).lathe([0.0; 3], Vec3::Y, 8, &[[0.0, 2.2], [0.5, 2.2], [0.9, 1.8]]).lathe(
        [0.0; 3],
        Vec3::Y,
        8,
        &[[3.7, 1.8], [4.0, 2.1], [4.5, 1.2]],
    );
    mesh.paint(BREW).lathe([0.0; 3], Vec3::Y, 10, &[[0.9, 1.6], [3.7, 1.6]]);
    mesh.paint(DARK_SHELL).around(Vec3::Y, 4, |mesh| mesh.bar([0.64, 0.6, 0.64], [0.64, 3.9, 0.64], [0.2; 2], [0.2; 2]))
}

fn crystal(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(Tiled("Spire/obsidian", 3.0)).lathe([0.0; 3], Vec3::Y, 5, &[[-0.3, 2.1], [0.25, 1.8], [0.5, 0.8]]);
    let shards = [(0.0, 0.08, 1.0), (0.5, 0.5, 0.62), (2.2, 0.42, 0.72), (3.6, 0.65, 0.5), (5.0, 0.55, 0.42)];
    let places = shards.map(|(yaw, lean, size)| {
        placed_at([0.0; 3], yaw, size)
            * Affine3A::from_rotation_translation(Quat::from_rotation_x(lean), Vec3::Z * lean)
    });
    mesh.paint(AMETHYST).copies(places, |mesh| mesh.lathe([0.0; 3], Vec3::Y, 6, &[[0.0, 0.55], [2.6, 0.8], [3.4, 0.0]]))
}

fn dish(mesh: &mut Mesh) -> &mut Mesh {
    let hub = vec3(0.0, 5.2, 0.0);
    let aim = vec3(0.0, 0.6, 0.8);
    mesh.paint(Tiled("Spire/hull_dark", 4.0)).lathe(
        [0.0; 3],
        Vec3::Y,
        6,
        &[[0.0, 3.0], [0.8, 3.0], [1.8, 1.3], [5.2, 0.9]],
    );
    mesh.paint(Tiled("Spire/hull", 4.0)).lathe(
        hub.into(),
        aim,
        12,
        &[[-0.6, 1.4], [0.3, 4.6], [1.5, 7.8], [1.65, 7.6], [0.6, 4.4], [0.25, 1.0]],
    );
    mesh.copies([Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, aim), hub)], |mesh| {
        mesh.paint(DARK_SHELL)
            .around(Vec3::Y, 3, |mesh| mesh.bar([0.0, 1.2, 3.1], [0.0, 3.9, 0.1], [0.14; 2], [0.1; 2]));
        mesh.paint(ICE).lathe([0.0; 3], Vec3::Y, 6, &[[3.3, 0.0], [3.9, 0.6], [4.8, 0.0]])
    })
}

fn beacon(mesh: &mut Mesh) -> &mut Mesh {
    for (bone, axis, diameter) in [(0usize, Vec3::Z, 7.8), (1, Vec3::Y, 6.3), (2, Vec3::X, 4.8)] {
        mesh.on(bone).paint(Tiled("Spire/hull", 3.0)).hoop([0.0; 3], axis, 16, diameter, [0.6, 0.35]);
        mesh.paint(PLASMA).detail(0.3).hoop([0.0; 3], axis, 16, diameter + 0.1, [0.16, 0.45]);
    }
    mesh.on(3usize).paint(AMETHYST).detail(1.0).lathe(
        [0.0; 3],
        Vec3::Y,
        6,
        &[[-1.8, 0.0], [-0.5, 1.9], [0.5, 1.9], [1.8, 0.0]],
    )
}
