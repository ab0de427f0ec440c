//! The furnishings of the keep and its crypt.

use glam::{Affine3A, Vec3, dvec2, vec3};

use crate::{
    field::smoothstep,
    models::{
        design::{ModelDesign, design},
        mesh::{Mesh, Point, Smoothing, placed_at},
        paints::*,
        surface::Paint::{self, Baked, Tiled, TiledUnlit},
    },
    paint::{Texel, palette::*},
    textures::{masonry, timber},
};

pub const ALL: &[ModelDesign] = &[
    design("banner", 64, banner),
    design("barrel", 128, barrel),
    design("boat", 0, boat),
    design("bones", 128, bones),
    design("brazier", 128, brazier),
    design("column_broken", 0, broken_column),
    design("lantern", 64, lantern),
    design("sarcophagus", 128, sarcophagus),
    design("statue", 256, statue),
    design("torch", 64, torch),
    design("winch", 256, winch),
];

fn flame(mesh: &mut Mesh, foot: Point, size: f32) -> &mut Mesh {
    let places = (0..3u8).map(|card| placed_at(foot, 1.05 * f32::from(card), size));
    mesh.paint(TiledUnlit("Particles/fire", 1.0))
        .copies(places, |mesh| mesh.card(&[Vec3::ZERO, Vec3::Y], Vec3::X * 0.4, |_| Vec3::Y))
}

fn banner(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(WALNUT).rod([0.0, -0.5, 0.0], [0.0, 7.4, 0.0], 0.18).rod([-1.3, 7.0, 0.12], [1.3, 7.0, 0.12], 0.12);
    mesh.paint(BRASS).lathe([0.0, 7.35, 0.0], Vec3::Y, 4, &[[0.0, 0.12], [0.2, 0.26], [0.65, 0.0]]);
    let hem_to_top = [vec3(0.0, 2.5, 0.35), vec3(0.0, 4.0, 0.18), vec3(0.0, 5.5, 0.3), vec3(0.0, 7.0, 0.2)];
    mesh.paint(Tiled("Highland/banner", 1.0)).card(&hem_to_top, Vec3::X * 1.15, |_| Vec3::Y)
}

fn barrel(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(Baked(|spot| {
        let hoop = f64::from(
            [0.25, 0.8].iter().any(|at| ((spot.position.y - 1.0).abs() - at).abs() < 0.07) && spot.normal.y.abs() < 0.7,
        );
        timber::planks(spot.at, 8.0, WOOD).stained(IRON, 0.36, hoop).raised(hoop)
    }));
    mesh.lathe([0.0; 3], Vec3::Y, 10, &[[0.0, 1.25], [0.6, 1.55], [1.4, 1.55], [2.0, 1.25], [2.0, 1.12], [1.9, 1.1]])
}

fn boat(mesh: &mut Mesh) -> &mut Mesh {
    let section = |(z, half, sheer): (f32, f32, f32)| {
        let side = [(0.55, 0.0), (1.0, sheer), (0.88, sheer), (0.5, 0.2)];
        let side = side.map(|(x, y)| vec3(x * half, y + 0.8 * (sheer - 0.95), z));
        side.into_iter().chain(side.into_iter().rev().map(|point| point.with_x(-point.x))).collect()
    };
    let sections =
        [(-3.0, 0.05, 1.2), (-2.2, 0.85, 1.02), (-0.5, 1.2, 0.95), (1.2, 1.1, 0.98), (2.3, 0.6, 1.1), (3.0, 0.03, 1.3)];
    mesh.paint(Tiled("Highland/boards", 3.0)).loft(&sections.map(section), Smoothing::Lathed, false);
    mesh.paint(Tiled("Highland/beam", 3.0))
        .row([0.0, 0.0, 1.9], 2, |mesh| mesh.block([0.0, 0.72, -1.1], [1.9, 0.1, 0.5]));
    mesh.bar([0.3, 0.82, -1.9], [-0.3, 0.82, 1.9], [0.3, 0.05], [0.09; 2])
}

fn bones(mesh: &mut Mesh) -> &mut Mesh {
    const SKULL: Paint = Baked(|spot| {
        let face = masonry::skull(spot.at, dvec2(spot.position.x, 0.25 - spot.position.y) * 42.0)
            .filter(|_| spot.normal.z > 0.0);
        face.unwrap_or(Texel::new(BONE, 0.55, 3.0))
    });
    mesh.paint(SKULL)
        .detail(2.0)
        .copies([placed_at([0.2, 0.0, 0.4], 0.3, 1.0), placed_at([-0.6, 0.0, -0.3], -0.9, 0.9)], |mesh| {
            mesh.limb(&[[0.0, 0.08, 0.06, 0.24, 0.26], [0.0, 0.25, 0.0, 0.38, 0.42], [0.0, 0.38, 0.0, 0.36, 0.42]])
        });
    let scattered =
        [([0.6, 0.0, -0.3], 0.5), ([0.3, 0.1, -0.4], 1.9), ([-0.4, 0.0, 0.5], 2.6), ([0.0, 0.0, -0.7], 1.2)];
    mesh.detail(1.0).paint(IVORY).copies(scattered.map(|(place, yaw)| placed_at(place, yaw, 1.0)), |mesh| {
        mesh.limb(
            &[(-0.45, 0.125), (-0.33, 0.07), (0.33, 0.06), (0.45, 0.125)]
                .map(|(z, width)| [0.0, 0.06, z, width, width]),
        )
    })
}

fn brazier(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(OLD_IRON).lathe(
        [0.0; 3],
        Vec3::Y,
        8,
        &[[1.2, 0.4], [1.45, 1.3], [1.9, 1.65], [1.9, 1.8], [2.0, 1.8], [2.0, 1.5], [1.8, 1.4]],
    );
    mesh.hoop([0.0, 0.7, 0.0], Vec3::Y, 8, 0.8, [0.12, 0.08]).around(Vec3::Y, 4, |mesh| {
        let leg = [(0.0, 0.85), (0.25, 0.55), (0.75, 0.36), (1.45, 0.66), (2.25, 0.95)];
        mesh.sweep(&leg.map(|(y, z)| [0.0, y, z, 0.16, 0.1]), 4, Smoothing::Flat)
    });
    flame(
        mesh.paint(TiledUnlit("Foundry/lava", 1.5)).lathe([0.0; 3], Vec3::Y, 6, &[[1.8, 1.35], [2.05, 0.6]]),
        [0.0, 1.85, 0.0],
        1.7,
    )
}

fn broken_column(mesh: &mut Mesh) -> &mut Mesh {
    let ring = |height: f32, jag: f32| {
        let corner = |side: u8| {
            Affine3A::from_rotation_y(f32::from(side) * 0.628).transform_point3(vec3(
                0.0,
                height + jag * (f32::from(side * side % 7) / 6.0 - 1.0),
                0.75,
            ))
        };
        (0..10).map(corner).collect()
    };
    mesh.paint(Tiled("Highland/column", 4.0)).loft(&[ring(0.7, 0.0), ring(4.0, 1.0)], Smoothing::Lathed, false);
    mesh.paint(Tiled("Base/rock", 3.0))
        .loft(&[ring(4.0, 1.0), vec![Vec3::Y * 3.5; 10]], Smoothing::Flat, false)
        .block([0.0, 0.1, 0.0], [2.0, 0.8, 2.0]);
    mesh.lathe([0.0; 3], Vec3::Y, 10, &[[0.5, 1.85], [0.7, 1.85], [0.9, 1.45]])
}

fn lantern(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(OLD_IRON).rod([0.0, -1.7, 0.0], [0.0; 3], 0.06).lathe(
        [0.0; 3],
        Vec3::Y,
        6,
        &[[-2.05, 0.8], [-1.75, 0.25], [-1.6, 0.12]],
    );
    mesh.lathe([0.0; 3], Vec3::Y, 6, &[[-3.0, 0.1], [-2.85, 0.52], [-2.78, 0.52]]);
    mesh.around(Vec3::Y, 6, |mesh| mesh.bar([0.0, -2.8, 0.26], [0.0, -2.04, 0.37], [0.05; 2], [0.05; 2]));
    mesh.paint(EMBER).lathe([0.0; 3], Vec3::Y, 6, &[[-2.8, 0.42], [-2.05, 0.6]])
}

/// A knight 5.5 tall who rests his hands on a sword.
fn knight(mesh: &mut Mesh) -> &mut Mesh {
    const ROBE: Paint = Baked(|spot| {
        let fold = (spot.uv.x * 70.0 + 2.0 * spot.at.perlin(4, 3)).sin() * smoothstep(0.75, 0.3, spot.uv.y);
        masonry::worn(spot.at, STONE, 0.58 + 0.06 * fold, 1.2 * fold).stained(MOSS, 0.4, 0.6 * spot.at.patches(4, 0.25))
    });
    const HELM: Paint = Baked(|spot| {
        cut(
            masonry::worn(spot.at, STONE, 0.64, 0.0),
            spot.mark([0.13, 4.98], [0.16, 0.045]).max(spot.mark([0.0, 4.75], [0.04, 0.22])),
        )
    });
    let body =
        [(0.0, 1.6, 1.2), (1.4, 1.3, 0.95), (2.9, 1.0, 0.75), (3.7, 1.35, 0.95), (4.25, 1.35, 0.8), (4.5, 0.5, 0.5)];
    mesh.paint(ROBE).sweep(&body.map(|(y, width, depth)| [0.0, y, 0.0, width, depth]), 10, Smoothing::Smooth);
    mesh.sweep(
        &[[0.0, 0.0, -0.5, 2.0, 0.6], [0.0, 2.6, -0.42, 1.8, 0.5], [0.0, 4.3, -0.22, 1.5, 0.5]],
        8,
        Smoothing::Smooth,
    );
    mesh.paint(HELM)
        .detail(1.8)
        .lathe([0.0; 3], Vec3::Y, 8, &[[4.45, 0.72], [4.6, 0.64], [5.1, 0.68], [5.35, 0.42], [5.5, 0.0]])
        .detail(1.0);
    mesh.paint(MARBLE)
        .bar([0.0, 0.0, 0.8], [0.0, 2.7, 0.8], [0.14, 0.06], [0.32, 0.1])
        .block([0.0, 2.75, 0.8], [1.0, 0.14, 0.16])
        .rod([0.0, 2.8, 0.8], [0.0, 3.5, 0.8], 0.14);
    mesh.sweep(&[[0.0, 2.75, 0.0, 1.12, 0.86], [0.0, 2.98, 0.0, 1.08, 0.84]], 10, Smoothing::Lathed).both_sides(
        |mesh| {
            mesh.sweep(
                &[[0.88, 3.85, 0.0, 0.45, 0.7], [0.8, 4.2, 0.0, 0.62, 0.76], [0.68, 4.42, 0.0, 0.3, 0.45]],
                6,
                Smoothing::Flat,
            );
            mesh.limb(&[
                [0.8, 4.0, 0.0, 0.42, 0.42],
                [0.85, 3.3, 0.2, 0.38, 0.38],
                [0.55, 3.2, 0.55, 0.34, 0.34],
                [0.14, 3.2, 0.78, 0.28, 0.3],
            ])
        },
    )
}

fn statue(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(Tiled("Highland/frieze", 4.0)).block([0.0, 0.5, 0.0], [2.1, 1.4, 2.1]);
    mesh.paint(MARBLE)
        .detail(0.6)
        .block([0.0, 1.3, 0.0], [2.4, 0.4, 2.4])
        .detail(1.0)
        .copies([placed_at([0.0, 1.5, 0.0], 0.0, 1.0)], knight)
}

fn sarcophagus(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(Tiled("Foundry/skull_band", 4.0)).bar([0.0; 3], [0.0, 1.0, 0.0], [1.8, 4.2], [1.8, 4.2]);
    mesh.paint(Tiled("Foundry/tomb_floor", 4.0)).block([0.0, 1.17, 0.0], [2.0, 0.35, 4.4]);
    let lying = Affine3A::from_translation(vec3(0.0, 1.45, 1.9))
        * Affine3A::from_rotation_x(-1.571)
        * Affine3A::from_scale(vec3(0.7, 0.7, 0.45));
    mesh.copies([lying], knight)
}

fn torch(mesh: &mut Mesh) -> &mut Mesh {
    mesh.paint(OLD_IRON).block([0.0, -0.1, 0.04], [0.34, 0.8, 0.08]).bar(
        [0.0, -0.1, 0.0],
        [0.0, 0.0, 0.45],
        [0.08; 2],
        [0.08; 2],
    );
    let lean = vec3(0.0, 0.94, 0.34);
    mesh.lathe([0.0, 0.0, 0.42], lean, 6, &[[0.35, 0.16], [0.5, 0.36], [0.7, 0.44], [0.62, 0.3]]);
    flame(mesh.paint(WALNUT).lathe([0.0, 0.0, 0.42], lean, 7, &[[-0.55, 0.08], [0.4, 0.16]]), [0.0, 0.55, 0.65], 0.95)
}

/// A drum of rope between two trestles, with a spoked wheel at its left.
fn winch(mesh: &mut Mesh) -> &mut Mesh {
    const AXLE: f32 = 1.5;
    mesh.both_sides(|mesh| {
        mesh.paint(WALNUT).block([0.8, 0.13, 0.0], [0.28, 0.26, 2.0]);
        mesh.bar([0.8, 0.2, 0.75], [0.8, AXLE, 0.08], [0.22; 2], [0.2; 2]);
        mesh.bar([0.8, 0.2, -0.75], [0.8, AXLE, -0.08], [0.22; 2], [0.2; 2]);
        mesh.paint(OLD_IRON).block([0.8, AXLE, 0.0], [0.28, 0.4, 0.44]);
        mesh.lathe([0.56, AXLE, 0.0], Vec3::X, 12, &[[0.0, 1.0], [0.07, 1.0]])
    });
    mesh.rod([-1.05, AXLE, 0.0], [1.3, AXLE, 0.0], 0.14);
    mesh.paint(WALNUT).row([0.0, 0.0, 1.5], 2, |mesh| mesh.block([0.0, 0.14, -0.75], [1.5, 0.18, 0.22]));
    mesh.paint(Baked(|spot| cut(cloth(spot, STRAW, 0.6), 0.7 * stripes(spot.position.x + 0.1 * spot.uv.x, 0.1))));
    mesh.lathe([-0.56, AXLE, 0.0], Vec3::X, 12, &[[0.0, 0.68], [1.12, 0.68]]);
    mesh.paint(Baked(|spot| cloth(spot, STRAW, 0.55))).rod([0.2, AXLE, -0.33], [0.2, 0.0, -0.5], 0.09);
    mesh.copies([Affine3A::from_translation(vec3(1.15, AXLE, 0.0))], |mesh| {
        mesh.paint(RED).hoop([0.0; 3], Vec3::X, 14, 1.5, [0.1, 0.11]);
        mesh.paint(BRASS).rod([-0.1, 0.0, 0.0], [0.1, 0.0, 0.0], 0.3);
        mesh.paint(WALNUT).around(Vec3::X, 6, |mesh| mesh.rod([0.0, 0.1, 0.0], [0.0, 1.02, 0.0], 0.09))
    })
}
